/* Poses, materials and data, of placements and of their parts. Each is drawn on a channel of its own. */
#include "lib/cook/steps.h"

/* A variation, with what it leaves alone worked out once. */
typedef struct {
    const Cook *cook;
    const Stage *stage;
    const Variation *variation;
    uint64_t salt; /* tells parts apart where `same` gives them one key */
    bool moves, yaws, tilts, scales;
} Varying;

static bool all_are(const Range *ranges, int count, double value) {
    for (int i = 0; i < count; i++)
        if (ranges[i].least != value || ranges[i].most != value)
            return false;
    return true;
}

static Varying varying_of(const Cook *cook, const Stage *stage, const Variation *variation, uint64_t salt) {
    return (Varying){cook,
                     stage,
                     variation,
                     salt,
                     !all_are(variation->offset, 3, 0),
                     !all_are(&variation->yaw, 1, 0),
                     !all_are(variation->rotate, 3, 0),
                     !all_are(variation->scale.axes, 3, 1)};
}

static inline uint64_t bits_for(const Varying *varying, const Rows *rows, int row, int channel) {
    return draw_bits(varying->stage->channels[channel] + varying->salt,
                     row_draw_key(varying->cook, varying->stage, rows, row, channel));
}

static inline double within(Range range, uint64_t bits) {
    return range.least + (range.most - range.least) * unit_of(bits);
}

static inline Vector draw_vector(const Range *ranges, uint64_t bits, bool uniform) {
    float x = (float)within(ranges[0], bits);
    return uniform ? vector(x, x, x)
                   : vector(x, (float)within(ranges[1], bits << 21), (float)within(ranges[2], bits << 42));
}

static void draw_data(const Varying *varying, const Data *data, uint32_t given, Rows *rows, int row) {
    for (int i = 0; i < data->count; i++) {
        const Datum *datum = &data->items[i];
        uint64_t bits = bits_for(varying, rows, row, CHANNEL_DATA + datum->name);
        if (!(given >> datum->name & 1))
            row_data(rows, row)[datum->name] = (float)(datum->form == DATUM_CHANCE  ? unit_of(bits) < datum->chance
                                                       : datum->form == DATUM_WHOLE ? draw_whole(datum->whole, bits)
                                                                                    : within(datum->range, bits));
    }
}

/* In the frame of whatever the row stands on. */
typedef struct {
    Vector offset, scale;
    Quaternion rotation;
} Local;

/* `given` are the data names that the entity's own must not replace. */
static inline Local vary_row(const Varying *varying, uint32_t given, Rows *rows, int row) {
    const Variation *variation = varying->variation;
    Local local = {vector(0, 0, 0), vector(1, 1, 1), NO_ROTATION};
    if (varying->moves)
        local.offset = draw_vector(variation->offset, bits_for(varying, rows, row, CHANNEL_OFFSET), false);
    if (varying->yaws)
        local.rotation = quaternion_from_yaw(within(variation->yaw, bits_for(varying, rows, row, CHANNEL_YAW)));
    if (varying->tilts)
        local.rotation = quaternion_multiply(
            local.rotation, strewi_quaternion_from_angles(
                                draw_vector(variation->rotate, bits_for(varying, rows, row, CHANNEL_ROTATE), false)));
    if (varying->scales)
        local.scale =
            draw_vector(variation->scale.axes, bits_for(varying, rows, row, CHANNEL_SCALE), variation->scale.uniform);
    if (variation->material.count)
        rows->picks[row].material = (int16_t)strewi_draw_from(varying->cook, &variation->material, -1,
                                                              bits_for(varying, rows, row, CHANNEL_MATERIAL), NULL);
    if (rows->data_count) {
        draw_data(varying, &cook_entity(varying->cook, rows->picks[row].entity)->data, given, rows, row);
        draw_data(varying, &variation->data, 0, rows, row);
    }
    return local;
}

Pose strewi_pose_within(const Pose *outer, Vector offset, Quaternion rotation, Vector scale) {
    Vector stretch = outer->scale;
    Pose pose = {point_plus(outer->position, quaternion_rotate(outer->rotation, glms_vec3_mul(offset, stretch))),
                 .scale = stretch};
    if (rotation.w != 1) {
        /* A mirror reverses the turns that it does not face. */
        Vector signs = glms_vec3_sign(stretch);
        rotation = (Quaternion){rotation.x * signs.y * signs.z, rotation.y * signs.x * signs.z,
                                rotation.z * signs.x * signs.y, rotation.w};
        pose.scale = glms_vec3_mul(strewi_scale_within(rotation, glms_vec3_abs(stretch)), signs);
    }
    pose.rotation = quaternion_multiply(outer->rotation, rotation);
    pose.scale = glms_vec3_mul(pose.scale, scale);
    return pose;
}

float strewi_slot_scale(const Site *site, const Entity *entity) {
    /* Slots are measured to a tenth of a millimetre, and a piece that fills its slot is left exactly as it is. */
    float width = entity->level.size.x;
    return site->width > 0 && width > 0 && fabsf(site->width - width) > 6e-5F ? site->width / width : 1;
}

void strewi_step_vary(Worker *worker, const Stage *stage, Rows *rows) {
    const Cook *cook = worker->cook;
    Varying varying = varying_of(cook, stage, &stage->rule->variation, 0);
    for (int row = 0; row < rows->count; row++) {
        const Site *site = &rows->sites[row];
        Local local = vary_row(
            &varying,
            stage->rule->on == SITE_FIXTURE && cook->ruleset->lock_datum >= 0 ? 1U << cook->ruleset->lock_datum : 0,
            rows, row);
        Pose *pose = &rows->poses[row];
        pose->position = varying.moves ? point_plus(site->position, quaternion_rotate(site->rotation, local.offset))
                                       : site->position;
        pose->rotation =
            varying.yaws || varying.tilts ? quaternion_multiply(site->rotation, local.rotation) : site->rotation;
        if (rows->picks[row].turns)
            pose->rotation = quaternion_multiply(pose->rotation, quaternion_from_turns(rows->picks[row].turns));
        pose->scale = local.scale;
        if (site->flags & SITE_IS_SLOT) {
            pose->scale.x *= strewi_slot_scale(site, cook_entity(cook, rows->picks[row].entity));
            pose->scale.y *= site->stretch;
        }
        if (site->flags & SITE_MIRRORED)
            pose->scale.x = -pose->scale.x;
    }
    rows->posed = true;
}

static void add_parts(Worker *worker, const Stage *stage, Rows *rows, int owner, uint64_t salt, uint32_t given) {
    const Cook *cook = worker->cook;
    const Entity *entity = cook_entity(cook, rows->picks[owner].entity);
    for (int i = 0; i < entity->parts.count; i++) {
        const Part *part = &entity->parts.items[i];
        Varying varying = varying_of(cook, stage, &part->variation, hash_join(salt, part->slot));
        int row = rows->count;
        strewi_rows_append(rows, rows, owner);
        rows->keys[row] = hash_join(rows->keys[owner], part->slot);
        if (part->chance < 1 && unit_of(bits_for(&varying, rows, row, CHANNEL_SELECT)) >= part->chance) {
            rows->count--;
            continue;
        }
        Pick *pick = &rows->picks[row];
        pick->whole = pick->flags & PICK_PART ? pick->whole : owner;
        pick->flags = PICK_PART;
        pick->base = (int16_t)part->place.entity;
        pick->entity = strewi_draw_entity(cook, part->place.entity, part->place.varies,
                                          bits_for(&varying, rows, row, CHANNEL_VARIANT), NULL);
        Local local = vary_row(&varying, given, rows, row);
        rows->poses[row] = strewi_pose_within(&rows->poses[owner], local.offset, local.rotation, local.scale);
        add_parts(worker, stage, rows, row, varying.salt, given);
    }
}

void strewi_step_parts(Worker *worker, const Stage *stage, Rows *rows) {
    uint32_t given = 0;
    for (int i = 0; i < stage->rule->variation.data.count; i++)
        given |= 1U << stage->rule->variation.data.items[i].name;
    for (int row = 0, count = stage->rule->has_parts ? rows->count : 0; row < count; row++)
        add_parts(worker, stage, rows, row, 0, given);
}
