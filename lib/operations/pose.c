/* Offsets, turns and scales. Each is drawn on a channel of its own, or given by a formula. */
#include "base/vectors.h"
#include "lib/operations/operations.h"
#include "lib/points/evaluate.h"

/* By Setting, for a batch of rows. */
typedef struct {
    bool moves, turns, tilts, scales; /* only those have values */
    float values[POSE_SETTINGS][DRAWS_AT_ONCE];
} Poses;

KERNEL void each_within(Range range, const uint64_t *restrict bits, int count, int shift, float *restrict values) {
    for (int i = 0; i < count; i++)
        values[i] = number_within(range, bits[i] << shift);
}

WIDEST_BUILD(all_within, each_within, (Range range, const uint64_t *bits, int count, int shift, float *values),
             (range, bits, count, shift, values))

static void draw_axes(const Rows *rows, const Variation *variation, Setting first, int count, Channel channel,
                      const Range *ranges, Poses *poses) {
    uint64_t bits[DRAWS_AT_ONCE];
    bool has_bits = false;
    for (int axis = 0; axis < count; axis++) {
        const Formula *formula = variation->formulas[(int)first + axis];
        float *values = poses->values[(int)first + axis];
        if (formula) {
            double results[DRAWS_AT_ONCE];
            formula_evaluate(rows, formula, results);
            for (int i = 0; i < rows->count; i++)
                values[i] = (float)results[i];
            continue;
        }
        if (!has_bits)
            strewi_rows_draw(rows, (int)channel, bits);
        has_bits = true;
        all_within(ranges[axis], bits, rows->count, axis * AXIS_BITS, values);
    }
}

/* All of them before any is applied, as formulas read the sites' frames. */
static void draw_poses(const Rows *rows, const Variation *variation, Poses *poses) {
    poses->moves = !all_are(variation->offset, 3, 0);
    poses->turns = variation_turns(variation);
    poses->tilts = !all_are(variation->rotate, 3, 0);
    poses->scales = !all_are(variation->scale.axes, 3, 1);
    if (poses->moves)
        draw_axes(rows, variation, SETTING_OFFSET, 3, CHANNEL_OFFSET, variation->offset, poses);
    if (poses->turns)
        draw_axes(rows, variation, SETTING_YAW, 1, CHANNEL_YAW, &variation->yaw, poses);
    if (poses->tilts)
        draw_axes(rows, variation, SETTING_ROTATE, 3, CHANNEL_ROTATE, variation->rotate, poses);
    if (poses->scales)
        draw_axes(rows, variation, SETTING_SCALE, variation->scale.uniform ? 1 : 3, CHANNEL_SCALE,
                  variation->scale.axes, poses);
}

static inline Vector vector_at(const Poses *poses, Setting first, int index, bool uniform) {
    return vector(poses->values[first][index], poses->values[first + !uniform][index],
                  poses->values[(int)first + 2 * !uniform][index]);
}

static Draws draws_at(const Poses *poses, const Variation *variation, int index) {
    return (Draws){poses->moves ? vector_at(poses, SETTING_OFFSET, index, false) : vector(0, 0, 0),
                   poses->tilts ? vector_at(poses, SETTING_ROTATE, index, false) : vector(0, 0, 0),
                   poses->scales ? vector_at(poses, SETTING_SCALE, index, variation->scale.uniform) : vector(1, 1, 1),
                   poses->turns ? poses->values[SETTING_YAW][index] : 0};
}

Draws strewi_row_draws(const Rows *row, const Variation *variation) {
    Poses poses;
    draw_poses(row, variation, &poses);
    return draws_at(&poses, variation, 0);
}

KERNEL void move_each(const Poses *restrict poses, int count, Transform *restrict transforms) {
    Quaternion rotations[DRAWS_AT_ONCE];
    float moves[3][DRAWS_AT_ONCE];
    for (int i = 0; i < count; i++)
        rotations[i] = transforms[i].rotation;
    for (int i = 0; i < count; i++) {
        Vector move = quaternion_rotate(rotations[i], vector_at(poses, SETTING_OFFSET, i, false));
        moves[0][i] = move.x;
        moves[1][i] = move.y;
        moves[2][i] = move.z;
    }
    for (int i = 0; i < count; i++)
        transforms[i].position = point_plus(transforms[i].position, vector(moves[0][i], moves[1][i], moves[2][i]));
}

WIDEST_BUILD(move_all, move_each, (const Poses *poses, int count, Transform *transforms), (poses, count, transforms))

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

static void turn(const Poses *poses, int count, Transform *transforms) {
    const bool tilts = poses->tilts;
    float sines[DRAWS_AT_ONCE], cosines[DRAWS_AT_ONCE];
    turn_all(poses->values[SETTING_YAW], count, sines, cosines);
    for (int i = 0; i < count; i++) {
        Quaternion *rotation = &transforms[i].rotation, own = {0, sines[i], 0, cosines[i]};
        if (tilts)
            own = quaternion_multiply(own, strewi_quaternion_from_angles(vector_at(poses, SETTING_ROTATE, i, false)));
        *rotation = is_no_rotation(rotation) ? own : quaternion_multiply(*rotation, own);
    }
}

static void drop_vanished(Points *points) {
    for (int row = 0; row < points->count; row++)
        points->keep[row] = !scale_vanishes(points->transforms[row].scale);
    strewi_drop_unfilled(points);
}

static void pose(Points *points) {
    const Variation *variation = &points->stage->rule->variation;
    const bool uniform = variation->scale.uniform, notes = points->window->keeps_draws;
    Poses poses;
    points_need(points, notes ? COLUMN_DRAWS : 0);
    EACH_BATCH(points, batch) {
        Transform *transforms = points->transforms + batch.first;
        draw_poses(&batch, variation, &poses);
        if (poses.moves)
            move_all(&poses, batch.count, transforms);
        if (poses.turns)
            turn(&poses, batch.count, transforms);
        for (int i = 0; poses.scales && i < batch.count; i++)
            transforms[i].scale = vector_at(&poses, SETTING_SCALE, i, uniform);
        for (int i = 0; notes && i < batch.count; i++)
            points->draws[batch.first + i] = draws_at(&poses, variation, i);
    }
    if (variation_may_vanish(variation))
        drop_vanished(points);
}

APPLIES(has_pose, variation_poses(&rule->variation))
const Operation strewi_pose = {has_pose, pose, COLUMN_KEY, .writes = COLUMN_TRANSFORM};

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

Draws strewi_row_vary(const Rows *row, const Variation *variation, uint32_t given, const Pin *pin) {
    Points *points = row->points;
    Draws draws =
        pin ? (Draws){pin->offset, pin->rotate, pin->scale, (float)pin->yaw} : strewi_row_draws(row, variation);
    /* What is pinned is there, whatever its formula says. */
    if (points->picks[row->first].flags & PICK_PINNED && scale_vanishes(draws.scale))
        draws.scale = vector(1, 1, 1);
    strewi_row_dress(row, variation, given, pin);
    if (points->columns & COLUMN_DRAWS)
        points->draws[row->first] = draws;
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
        const Rows own = one_row(pins, row);
        Draws draws = strewi_row_vary(&own, variation, planned_data(pins), edit->keeps_draws ? &edit->pin : NULL);
        pins->transforms[row] = (Transform){
            point_plus(point_plus(site->position, quaternion_rotate(site->rotation, draws.offset)), edit->nudge),
            quaternion_multiply(site->rotation, strewi_draws_rotation(&draws, edit)), draws.scale};
    }
    operation_run(&strewi_fit_arms, pins);
    operation_run(&strewi_fit_slot, pins);
}

const Operation strewi_pose_pins = {operation_always, pose_pins, COLUMN_SITE | COLUMN_KEY | COLUMN_ANCHOR,
                                    .writes = COLUMN_TRANSFORM | COLUMN_PICK | COLUMN_DATA | COLUMN_DRAWN};
