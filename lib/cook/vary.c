/* Poses, materials and data, of placements and of their parts. Each is drawn on a channel of its own. */
#include "lib/cook/steps.h"
#include "lib/edits/edits.h"

#include "base/vectors.h"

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

static inline void set_datum(const Datum *datum, uint64_t bits, Rows *rows, int row) {
    rows->picks[row].drawn |= 1U << datum->name;
    row_data(rows, row)[datum->name] = (float)(datum->form == DATUM_CHANCE  ? unit_of(bits) < datum->chance
                                               : datum->form == DATUM_WHOLE ? draw_whole(datum->whole, bits)
                                                                            : within(datum->range, bits));
}

/* bits_for of consecutive rows. */
static void bits_for_rows(const Varying *varying, const Rows *rows, int first, int count, int channel,
                          uint64_t *restrict bits) {
    uint64_t salted = varying->stage->channels[channel] + varying->salt;
    const uint64_t *keys = rows->keys + first;
    bool grouped = varying->stage->rule->same[channel] || varying->stage->edits.rerolled;
    if (grouped)
        for (int i = 0; i < count; i++)
            bits[i] = bits_for(varying, rows, first + i, channel);
    else
        strewi_draw_all_bits(salted, keys, count, bits);
}

/* `rotation` is the row's yaw. */
static inline Quaternion add_tilt(const Varying *varying, const Rows *rows, int row, Quaternion rotation) {
    return quaternion_multiply(
        rotation, strewi_quaternion_from_angles(
                      draw_vector(varying->variation->rotate, bits_for(varying, rows, row, CHANNEL_ROTATE), false)));
}

static inline Vector draw_offset(const Varying *varying, const Rows *rows, int row) {
    return draw_vector(varying->variation->offset, bits_for(varying, rows, row, CHANNEL_OFFSET), false);
}

static inline Vector draw_scale(const Varying *varying, const Rows *rows, int row) {
    const Variation *variation = varying->variation;
    return draw_vector(variation->scale.axes, bits_for(varying, rows, row, CHANNEL_SCALE), variation->scale.uniform);
}

/* For at most ROWS_AT_ONCE rows. `given` are the data names that an entity's own must not replace. */
static void draw_material_and_data(const Varying *varying, uint32_t given, Rows *rows, int first, int end) {
    const Variation *variation = varying->variation;
    uint64_t bits[ROWS_AT_ONCE];
    for (int row = first; variation->material.count && row < end; row++)
        rows->picks[row].material = (int16_t)strewi_draw_from(varying->cook, &variation->material, -1,
                                                              bits_for(varying, rows, row, CHANNEL_MATERIAL), NULL);
    for (int row = first; rows->data_count && row < end; row++) {
        const Data *own = &cook_entity(varying->cook, rows->picks[row].entity)->data;
        for (int i = 0; i < own->count; i++)
            if (!(given >> own->items[i].name & 1))
                set_datum(&own->items[i], bits_for(varying, rows, row, CHANNEL_DATA + own->items[i].name), rows, row);
    }
    for (int i = 0; i < variation->data.count; i++) {
        const Datum datum = variation->data.items[i];
        int count = end - first;
        bits_for_rows(varying, rows, first, count, CHANNEL_DATA + datum.name, bits);
        for (int j = 0; j < count; j++)
            set_datum(&datum, bits[j], rows, first + j);
    }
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

KERNEL void turn_by(const double *restrict yaws, int count, float *restrict sines, float *restrict cosines) {
    for (int i = 0; i < count; i++) {
        double sine, cosine;
        sine_and_cosine(yaws[i] * 0.5, &sine, &cosine);
        sines[i] = (float)sine + 0.0F;
        cosines[i] = (float)cosine + 0.0F;
    }
}
WIDEST_BUILD(find_turns, turn_by, (const double *yaws, int count, float *sines, float *cosines),
             (yaws, count, sines, cosines))

static void turn_rows(const Varying *varying, Rows *rows, int first, int count) {
    double yaws[ROWS_AT_ONCE] = {0};
    float sines[ROWS_AT_ONCE], cosines[ROWS_AT_ONCE];
    uint64_t bits[ROWS_AT_ONCE];
    bits_for_rows(varying, rows, first, count, CHANNEL_YAW, bits);
    for (int i = 0; i < count; i++)
        yaws[i] = (float)within(varying->variation->yaw, bits[i]);
    find_turns(yaws, count, sines, cosines);
    for (int i = 0; i < count; i++) {
        Quaternion *rotation = &rows->poses[first + i].rotation, turn = {0, sines[i], 0, cosines[i]};
        if (varying->tilts)
            *rotation = quaternion_multiply(*rotation, add_tilt(varying, rows, first + i, turn));
        else if ((rotation->x == 0) & (rotation->y == 0) & (rotation->z == 0) & (rotation->w == 1))
            *rotation = turn;
        else
            *rotation = quaternion_multiply(*rotation, turn);
    }
}

static inline void fit_to_site(const Cook *cook, Rows *rows, int row) {
    const Site *site = &rows->sites[row];
    Pose *pose = &rows->poses[row];
    if (rows->picks[row].turns)
        pose->rotation = quaternion_multiply(pose->rotation, quaternion_from_turns(rows->picks[row].turns));
    if (site->flags & SITE_IS_SLOT) {
        pose->scale.x *= strewi_slot_scale(site, cook_entity(cook, rows->picks[row].entity));
        pose->scale.y *= site->stretch;
    }
    if (site->flags & SITE_MIRRORED)
        pose->scale.x = -pose->scale.x;
}

/* One short loop for each thing that varies runs much faster than one long loop for all. */
static void vary_rows(const Varying *varying, Rows *rows, int first, int end) {
    const Site *sites = rows->sites;
    Pose *poses = rows->poses;
    uint64_t bits[ROWS_AT_ONCE];
    const Range *axes = varying->variation->scale.axes;
    const bool scales = varying->scales, uniform = varying->variation->scale.uniform;
    if (scales)
        bits_for_rows(varying, rows, first, end - first, CHANNEL_SCALE, bits);
    for (int row = first; row < end; row++) {
        poses[row].position = sites[row].position;
        poses[row].rotation = sites[row].rotation;
        poses[row].scale = scales ? draw_vector(axes, bits[row - first], uniform) : vector(1, 1, 1);
    }
    for (int row = first; varying->moves && row < end; row++)
        poses[row].position =
            point_plus(sites[row].position, quaternion_rotate(sites[row].rotation, draw_offset(varying, rows, row)));
    if (varying->yaws || varying->tilts)
        turn_rows(varying, rows, first, end - first);
    /* Scattered points have no slot, turn or mirror. */
    for (int row = first; varying->stage->rule->on != SITE_AREA && row < end; row++)
        fit_to_site(varying->cook, rows, row);
}

static void apply_pin(const Cook *cook, const Pin *pin, Rows *rows, int row, Draws *draws) {
    *draws = (Draws){pin->offset, pin->rotate, pin->scale, (float)pin->yaw};
    rows->picks[row].material = (int16_t)pin->material_entity;
    for (int i = 0; pin->data && i < rows->data_count; i++) {
        const Json *value = strewi_json_get(pin->data, cook->ruleset->data_names.items[i]);
        if (value && value->type == JSON_NUMBER && i != cook->ruleset->lock_datum)
            row_data(rows, row)[i] = (float)lesser(greater(value->number, -1e30), 1e30);
    }
}

/* The draws of a row by itself: a part, or a placement that is pinned or watched. They are those of `pin`, unless that
 * is NULL. */
static Draws draw_alone(const Varying *varying, Rows *rows, int row, const Pin *pin) {
    const Variation *variation = varying->variation;
    Draws draws = {.scale = varying->scales ? draw_scale(varying, rows, row) : vector(1, 1, 1)};
    if (varying->moves)
        draws.offset = draw_offset(varying, rows, row);
    if (varying->yaws)
        draws.yaw = (float)within(variation->yaw, bits_for(varying, rows, row, CHANNEL_YAW));
    if (varying->tilts)
        draws.rotate = draw_vector(variation->rotate, bits_for(varying, rows, row, CHANNEL_ROTATE), false);
    if (pin)
        apply_pin(varying->cook, pin, rows, row, &draws);
    if (rows->keeps_draws)
        rows->draws[row] = draws;
    return draws;
}

static Quaternion rotation_of(const Draws *draws, const Edit *edit) {
    double yaw = draws->yaw + (edit ? edit->turn : 0);
    Quaternion rotation = yaw != 0 ? quaternion_from_yaw(yaw) : NO_ROTATION;
    return draws->rotate.x != 0 || draws->rotate.y != 0 || draws->rotate.z != 0
               ? quaternion_multiply(rotation, strewi_quaternion_from_angles(draws->rotate))
               : rotation;
}

static void pose_pin(const Varying *varying, Rows *rows, int row) {
    const Site *site = &rows->sites[row];
    const Edit *edit = row_edit(varying->cook, rows, row);
    Draws draws = draw_alone(varying, rows, row, edit->keeps_draws ? &edit->pin : NULL);
    rows->poses[row] =
        (Pose){point_plus(point_plus(site->position, quaternion_rotate(site->rotation, draws.offset)), edit->nudge),
               quaternion_multiply(site->rotation, rotation_of(&draws, edit)), draws.scale};
    fit_to_site(varying->cook, rows, row);
}

void strewi_step_vary(Worker *worker, const Stage *stage, Rows *rows) {
    const Cook *cook = worker->cook;
    const Varying varying = varying_of(cook, stage, &stage->rule->variation, 0);
    const bool are_pins = rows == &worker->pins;
    uint32_t given =
        stage->rule->on == SITE_FIXTURE && cook->ruleset->lock_datum >= 0 ? 1U << cook->ruleset->lock_datum : 0;
    for (int first = 0; first < rows->count; first += ROWS_AT_ONCE) {
        int end = least_of(first + ROWS_AT_ONCE, rows->count);
        vary_rows(&varying, rows, first, end);
        if (stage->rule->own_data || are_pins || varying.variation->material.count)
            draw_material_and_data(&varying, given, rows, first, end);
    }
    for (int row = 0; (are_pins || rows->keeps_draws) && row < rows->count; row++)
        if (are_pins)
            pose_pin(&varying, rows, row);
        else if (strewi_watch_sees(worker, stage, rows, row, STEP_COUNT))
            draw_alone(&varying, rows, row, NULL);
    rows->posed = true;
}

/* The pin that lists the parts of a row, given that of the composite which it is in. */
static const Pin *listing_of(const Edit *edit, const Pin *outer) {
    if (!edit || !edit->is_pinned)
        return outer;
    return edit->parts || !edit->keeps_draws || edit->entity >= 0 ? edit->parts : outer;
}

static void add_parts(Worker *worker, const Stage *stage, Rows *rows, int owner, uint64_t salt, uint32_t given,
                      const Pin *listing) {
    const Cook *cook = worker->cook;
    const Entity *entity = cook_entity(cook, rows->picks[owner].entity);
    const bool has_edits = stage->rule->edits.count;
    for (int i = 0; i < entity->parts.count; i++) {
        const Part *part = &entity->parts.items[i];
        Varying varying = varying_of(cook, stage, &part->variation, hash_join(salt, part->slot));
        int row = rows->count;
        strewi_rows_append(rows, rows, owner);
        rows->keys[row] = hash_join(rows->keys[owner], part->slot);
        const Edit *edit = has_edits ? row_edit(cook, rows, row) : NULL;
        int listed = listing ? table_get(&listing->part_indices, rows->keys[row]) : -1;
        const Pin *pin = edit && edit->is_pinned ? edit->keeps_draws ? &edit->pin : NULL
                         : listed >= 0           ? &listing->parts.items[listed]
                                                 : NULL;
        if (part->chance < 1 && !pin && !(edit && edit->is_pinned) &&
            (listing || unit_of(bits_for(&varying, rows, row, CHANNEL_SELECT)) >= part->chance)) {
            rows->count--;
            continue;
        }
        Pick *pick = &rows->picks[row];
        rows->sites[row].deleted_by = row_deleted_by(cook, rows, owner);
        pick->whole = pick->flags & PICK_PART ? pick->whole : owner;
        pick->flags = PICK_PART | (pick->flags & PICK_DELETED);
        pick->open = -1;
        pick->drawn = 0;
        pick->base = (int16_t)part->place.entity;
        pick->entity = strewi_draw_entity(cook, part->place.entity, part->place.varies,
                                          bits_for(&varying, rows, row, CHANNEL_VARIANT), NULL);
        if (edit || pin)
            strewi_part_edit(worker, stage, rows, row, pin);
        edit = pick->flags & PICK_PINNED ? edit : NULL;
        draw_material_and_data(&varying, given, rows, row, row + 1);
        Draws draws = draw_alone(&varying, rows, row, pin);
        rows->poses[row] =
            strewi_pose_within(&rows->poses[owner], draws.offset, rotation_of(&draws, edit), draws.scale);
        if (edit)
            rows->poses[row].position = point_plus(rows->poses[row].position, edit->nudge);
        add_parts(worker, stage, rows, row, varying.salt, given, listing_of(edit, listing));
    }
}

void strewi_step_parts(Worker *worker, const Stage *stage, Rows *rows) {
    uint32_t given = data_bits(&stage->rule->variation.data);
    for (int row = 0, count = stage->rule->has_parts ? rows->count : 0; row < count; row++) {
        add_parts(worker, stage, rows, row, 0, given,
                  rows->picks[row].flags & PICK_PINNED ? row_edit(worker->cook, rows, row)->parts : NULL);
        if (rows->count > MOST_SITES_AT_ONCE) {
            WORKER_FAIL(worker, rule_place(stage->rule, "place"),
                        "rule \"%s\" puts over the limit of %d parts in one neighbourhood; thin it", stage->rule->name,
                        MOST_SITES_AT_ONCE);
            return;
        }
    }
}
