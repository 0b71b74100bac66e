/* Transforms, materials and data. Each is drawn on a channel of its own. */
#include "base/vectors.h"
#include "lib/operations/operations.h"

KERNEL float within(Range range, uint64_t bits) {
    return (float)(range.min + (range.max - range.min) * unit_of(bits));
}

/* The three axes share one draw. */
enum { AXIS_BITS = 21 };

static inline Vector vector_within(const Range *ranges, uint64_t bits, bool uniform) {
    float x = within(ranges[0], bits);
    return uniform ? vector(x, x, x)
                   : vector(x, within(ranges[1], bits << AXIS_BITS), within(ranges[2], bits << 2 * AXIS_BITS));
}

KERNEL void each_within(Range range, const uint64_t *restrict bits, int count, int shift, float *restrict values) {
    for (int i = 0; i < count; i++)
        values[i] = within(range, bits[i] << shift);
}

WIDEST_BUILD(all_within, each_within, (Range range, const uint64_t *bits, int count, int shift, float *values),
             (range, bits, count, shift, values))

/* Up to DRAWS_AT_ONCE consecutive rows, with their draws on one channel. */
typedef struct {
    int first, count;
    uint64_t bits[DRAWS_AT_ONCE];
} Batch;

/* Start with a `first` and a `count` of 0. Returns false after the last rows. */
static bool next_batch(Points *points, int channel, Batch *batch) {
    batch->first += batch->count;
    batch->count = min_int(points->count - batch->first, DRAWS_AT_ONCE);
    strewi_points_draw(points, channel, 0, batch->first, batch->count, batch->bits);
    return batch->count;
}

#define EACH_BATCH(points, channel, batch)                                                                             \
    for ((batch).first = (batch).count = 0; next_batch(points, channel, &(batch));)

KERNEL void move_each(const Range *ranges, const uint64_t *restrict bits, int count, Transform *restrict transforms) {
    Quaternion rotations[DRAWS_AT_ONCE];
    float moves[3][DRAWS_AT_ONCE];
    for (int i = 0; i < count; i++)
        rotations[i] = transforms[i].rotation;
    for (int i = 0; i < count; i++) {
        Vector move = quaternion_rotate(rotations[i], vector_within(ranges, bits[i], false));
        moves[0][i] = move.x;
        moves[1][i] = move.y;
        moves[2][i] = move.z;
    }
    for (int i = 0; i < count; i++)
        transforms[i].position = point_plus(transforms[i].position, vector(moves[0][i], moves[1][i], moves[2][i]));
}

WIDEST_BUILD(move_all, move_each, (const Range *ranges, const uint64_t *bits, int count, Transform *transforms),
             (ranges, bits, count, transforms))

static void offset(Points *points) {
    Batch batch;
    EACH_BATCH(points, CHANNEL_OFFSET, batch) {
        move_all(points->stage->rule->variation.offset, batch.bits, batch.count, points->transforms + batch.first);
    }
}

APPLIES(has_offset, !all_are(rule->variation.offset, 3, 0))
const Operation strewi_offset = {has_offset, offset, COLUMN_KEY, .writes = COLUMN_TRANSFORM};

KERNEL void turn_each(const float *restrict yaws, int count, float *restrict sines, float *restrict cosines) {
    for (int i = 0; i < count; i++) {
        Quaternion turn = quaternion_from_yaw(yaws[i]);
        sines[i] = turn.y + 0.0F;
        cosines[i] = turn.w + 0.0F;
    }
}

WIDEST_BUILD(turn_all, turn_each, (const float *yaws, int count, float *sines, float *cosines),
             (yaws, count, sines, cosines))

static inline bool is_no_rotation(const Quaternion *rotation) {
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): only a shortcut */
    return memcmp(rotation, &NO_ROTATION, sizeof *rotation) == 0;
}

static void turn(Points *points) {
    const Variation *variation = &points->stage->rule->variation;
    const bool tilts = !all_are(variation->rotate, 3, 0);
    Batch batch;
    EACH_BATCH(points, CHANNEL_YAW, batch) {
        Transform *transforms = points->transforms + batch.first;
        float yaws[DRAWS_AT_ONCE], sines[DRAWS_AT_ONCE], cosines[DRAWS_AT_ONCE];
        all_within(variation->yaw, batch.bits, batch.count, 0, yaws);
        turn_all(yaws, batch.count, sines, cosines);
        if (tilts)
            strewi_points_draw(points, CHANNEL_ROTATE, 0, batch.first, batch.count, batch.bits);
        for (int i = 0; i < batch.count; i++) {
            Quaternion *rotation = &transforms[i].rotation, own = {0, sines[i], 0, cosines[i]};
            if (tilts)
                own = quaternion_multiply(
                    own, strewi_quaternion_from_angles(vector_within(variation->rotate, batch.bits[i], false)));
            *rotation = is_no_rotation(rotation) ? own : quaternion_multiply(*rotation, own);
        }
    }
}

APPLIES(has_turn, variation_turns(&rule->variation))
const Operation strewi_turn = {has_turn, turn, COLUMN_KEY, .writes = COLUMN_TRANSFORM};

static void scale(Points *points) {
    const Scale *range = &points->stage->rule->variation.scale;
    Batch batch;
    EACH_BATCH(points, CHANNEL_SCALE, batch) {
        Transform *transforms = points->transforms + batch.first;
        float values[3][DRAWS_AT_ONCE];
        for (int axis = 0; axis < (range->uniform ? 1 : 3); axis++)
            all_within(range->axes[axis], batch.bits, batch.count, axis * AXIS_BITS, values[axis]);
        const float *y = values[range->uniform ? 0 : 1], *z = values[range->uniform ? 0 : 2];
        for (int i = 0; i < batch.count; i++)
            transforms[i].scale = vector(values[0][i], y[i], z[i]);
    }
}

APPLIES(has_scale, !all_are(rule->variation.scale.axes, 3, 1))
const Operation strewi_scale = {has_scale, scale, COLUMN_KEY, .writes = COLUMN_TRANSFORM};

static void fit_slot(Points *points) {
    const Entity *entities = points->scope->ruleset->entities;
    const Points own = *points;
    for (int row = 0; row < own.count && !own.fill_their_slots; row++) {
        const Entity *entity = &entities[own.picks[row].entity];
        const Slot slot = own.slots[row];
        const int flags = own.flags[row];
        /* Most pieces fit as they are, and then their transforms need not be touched. */
        if (fabsf(slot.width - entity->level.size.x) <= SLOT_TOLERANCE && slot.stretch == 1 && !(flags & SITE_MIRRORED))
            continue;
        Vector *scale = &own.transforms[row].scale;
        if (flags & SITE_IS_SLOT) {
            scale->x *= slot_scale(slot.width, entity);
            scale->y *= slot.stretch;
        }
        if (flags & SITE_MIRRORED)
            scale->x = -scale->x;
    }
}

APPLIES(has_slots, stage_has(stage, SITES_HAVE_SLOTS))
const Operation strewi_fit_slot = {has_slots, fit_slot, COLUMN_SLOT | COLUMN_FLAGS | COLUMN_PICK,
                                   .writes = COLUMN_TRANSFORM};

static void draw_materials(Points *points, const Pool *pool, int first, int count, const uint64_t *bits) {
    int materials[DRAWS_AT_ONCE];
    strewi_draw_many(points->scope, pool, -1, bits, count, materials);
    for (int i = 0; i < count; i++)
        points->picks[first + i].material = (int16_t)materials[i];
}

static void material(Points *points) {
    Batch batch;
    EACH_BATCH(points, CHANNEL_MATERIAL, batch) {
        draw_materials(points, &points->stage->rule->variation.material, batch.first, batch.count, batch.bits);
    }
}

APPLIES(has_material, rule->variation.material.count)
const Operation strewi_material = {has_material, material, COLUMN_KEY, .writes = COLUMN_PICK};

KERNEL void draw_values(const Datum *datum, const uint64_t *restrict bits, int count, int stride,
                        float *restrict values, uint32_t *restrict drawn) {
    const Datum own = *datum;
    for (int i = 0; i < count; i++) {
        values[i * stride] = own.form == DATUM_CHANCE  ? (float)(unit_of(bits[i]) < own.chance)
                             : own.form == DATUM_WHOLE ? (float)draw_whole(own.whole, bits[i])
                                                       : within(own.range, bits[i]);
        drawn[i] |= 1U << own.name;
    }
}

WIDEST_BUILD(draw_all_values, draw_values,
             (const Datum *datum, const uint64_t *bits, int count, int stride, float *values, uint32_t *drawn),
             (datum, bits, count, stride, values, drawn))

static inline uint64_t point_bits(Points *points, int row, int channel, uint64_t salt) {
    return draw_bits(points->stage->channels[channel] + salt, point_draw_key(points, row, channel));
}

static void draw_row_data(Points *points, int row, const Data *data, uint64_t salt, uint32_t given) {
    for (const Datum *datum = data->items; data->count && datum < data->items + data->count; datum++) {
        uint64_t bits = point_bits(points, row, CHANNEL_DATA + datum->name, salt);
        if (!(given >> datum->name & 1))
            draw_values(datum, &bits, 1, 0, point_data(points, row) + datum->name, points->drawn + row);
    }
}

/* The plan numbers its own doors and keys. */
static uint32_t planned_data(const Points *points) {
    int lock = points->scope->ruleset->lock_datum;
    return stage_has(points->stage, SITES_ARE_PLANNED) && lock >= 0 ? 1U << lock : 0;
}

static void data(Points *points) {
    const Rule *rule = points->stage->rule;
    const Data *own = &rule->variation.data;
    const uint32_t given = planned_data(points) | data_bits(own);
    for (int row = 0; rule->own_data & ~given && row < points->count; row++)
        draw_row_data(points, row, &scope_entity(points->scope, points->picks[row].entity)->data, 0, given);
    Batch batch;
    for (int i = 0; i < own->count; i++)
        EACH_BATCH(points, CHANNEL_DATA + own->items[i].name, batch) {
            draw_all_values(&own->items[i], batch.bits, batch.count, points->scope->ruleset->data_names.count,
                            point_data(points, batch.first) + own->items[i].name, points->drawn + batch.first);
        }
}

APPLIES(has_data, rule->own_data)
const Operation strewi_data = {has_data, data, COLUMN_KEY | COLUMN_PICK, .writes = COLUMN_DATA | COLUMN_DRAWN};

void strewi_point_dress(Points *points, int row, const Variation *variation, uint64_t salt, uint32_t given) {
    if (variation->material.count)
        draw_materials(points, &variation->material, row, 1,
                       &(uint64_t){point_bits(points, row, CHANNEL_MATERIAL, salt)});
    draw_row_data(points, row, &scope_entity(points->scope, points->picks[row].entity)->data, salt, given);
    draw_row_data(points, row, &variation->data, salt, 0);
}

Draws strewi_point_draws(Points *points, int row, const Variation *variation, uint64_t salt) {
    Draws draws = {.scale = vector(1, 1, 1)};
    if (!all_are(variation->scale.axes, 3, 1))
        draws.scale = vector_within(variation->scale.axes, point_bits(points, row, CHANNEL_SCALE, salt),
                                    variation->scale.uniform);
    if (!all_are(variation->offset, 3, 0))
        draws.offset = vector_within(variation->offset, point_bits(points, row, CHANNEL_OFFSET, salt), false);
    if (!all_are(&variation->yaw, 1, 0))
        draws.yaw = within(variation->yaw, point_bits(points, row, CHANNEL_YAW, salt));
    if (!all_are(variation->rotate, 3, 0))
        draws.rotate = vector_within(variation->rotate, point_bits(points, row, CHANNEL_ROTATE, salt), false);
    return draws;
}

Draws strewi_point_redraw(Points *points, int row, const Variation *variation, uint64_t salt, const Pin *pin) {
    Draws draws = pin ? (Draws){pin->offset, pin->rotate, pin->scale, (float)pin->yaw}
                      : strewi_point_draws(points, row, variation, salt);
    if (pin)
        points->picks[row].material = (int16_t)pin->material_entity;
    for (int i = 0; pin && pin->values && i < points->scope->ruleset->data_names.count; i++)
        point_data(points, row)[i] = isnan(pin->values[i]) ? point_data(points, row)[i] : pin->values[i];
    if (points->columns & COLUMN_DRAWS)
        points->draws[row] = draws;
    return draws;
}

Quaternion strewi_draws_rotation(const Draws *draws, const Edit *edit) {
    double yaw = draws->yaw + (edit ? edit->turn : 0);
    Quaternion rotation = yaw != 0 ? quaternion_from_yaw(yaw) : NO_ROTATION;
    return draws->rotate.x != 0 || draws->rotate.y != 0 || draws->rotate.z != 0
               ? quaternion_multiply(rotation, strewi_quaternion_from_angles(draws->rotate))
               : rotation;
}

static void pose_pins(Points *pins) {
    const Variation *variation = &pins->stage->rule->variation;
    points_need(pins, pins->window->keeps_draws ? COLUMN_DRAWS : 0);
    for (int row = 0; row < pins->count; row++) {
        const Site *site = &pins->sites[row];
        const Edit *edit = point_edit(pins, row);
        strewi_point_dress(pins, row, variation, 0, planned_data(pins));
        Draws draws = strewi_point_redraw(pins, row, variation, 0, edit->keeps_draws ? &edit->pin : NULL);
        pins->transforms[row] = (Transform){
            point_plus(point_plus(site->position, quaternion_rotate(site->rotation, draws.offset)), edit->nudge),
            quaternion_multiply(site->rotation, strewi_draws_rotation(&draws, edit)), draws.scale};
    }
    operation_run(&strewi_fit_arms, pins);
    operation_run(&strewi_fit_slot, pins);
}

const Operation strewi_pose_pins = {operation_always, pose_pins, COLUMN_SITE | COLUMN_KEY | COLUMN_ANCHOR,
                                    .writes = COLUMN_TRANSFORM | COLUMN_PICK | COLUMN_DATA | COLUMN_DRAWN};
