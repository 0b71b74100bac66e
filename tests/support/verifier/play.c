/* A state is the set of doors that are open. An open door stays open and lets the player both ways, and holding a key
 * never hurts, so in each state the player has every key in reach that has not been spent. */
#include "tests/support/verifier.h"

#include "tests/test.h"

static void reach(const Subject *subject, const Places *places, unsigned open, bool *reached) {
    memset(reached, 0, (size_t)places->count);
    reached[places->entry] = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (int i = 0; i < subject->lock_count; i++)
            for (int j = 0; j < subject->locks[i].door_count && open >> i & 1; j++)
                if (reached[places->near[i][j]] != reached[places->far[i][j]])
                    grew = reached[places->near[i][j]] = reached[places->far[i][j]] = true;
    }
}

static bool reaches_any(const StrewLock *lock, const int *sides, const bool *reached) {
    for (int i = 0; i < lock->door_count; i++)
        if (reached[sides[i]])
            return true;
    return false;
}

static bool can_open(const Subject *subject, const Places *places, unsigned open, const bool *reached, int door) {
    const StrewLock *lock = &subject->locks[door];
    const bool is_behind = reaches_any(lock, places->far[door], reached);
    if (lock->key < 0 && !lock->secret)
        return is_behind;
    if (!is_behind && !reaches_any(lock, places->near[door], reached))
        return false;
    if (lock->secret)
        return true;
    if (!lock->consumed)
        return reached[places->key[door]];
    int held = 0;
    for (int i = 0; i < subject->lock_count; i++)
        if (strcmp(subject->locks[i].name, lock->name) == 0)
            held += reached[places->key[i]] - (int)(open >> i & 1);
    return held > 0;
}

static const char *judge_state(const Subject *subject, const Places *places, unsigned open, const bool *reached) {
    unsigned required = 0;
    for (int i = 0; i < subject->lock_count; i++) {
        const StrewLock *lock = &subject->locks[i];
        required |= (unsigned)(lock->key >= 0 && !lock->optional) << i;
        if (lock->key >= 0 && !(open >> i & 1) && reaches_any(lock, places->far[i], reached))
            return "a door can be walked around";
    }
    if (reached[places->exit] && required & ~open)
        return "the exit can be reached without a required lock";
    return !reached[places->exit] && !(required & ~open) ? "the exit is out of reach with every required door open"
                                                         : NULL;
}

const char *verify_play(const Subject *subject, const Places *places) {
    unsigned all = (1U << subject->lock_count) - 1, optional = 0;
    bool *states = calloc((size_t)all + 1, 1), *reached = malloc((size_t)places->count), skips_optional = false;
    assert_true(states && reached);
    for (int i = 0; i < subject->lock_count; i++)
        optional |= (unsigned)(subject->locks[i].optional || subject->locks[i].key < 0) << i;
    const char *fault = NULL;
    states[0] = true;
    /* Opening a door makes the number larger, so one pass meets each state after all that lead to it. */
    for (unsigned open = 0; open <= all && !fault; open++) {
        if (!states[open])
            continue;
        reach(subject, places, open, reached);
        fault = judge_state(subject, places, open, reached);
        skips_optional |= reached[places->exit] && !(open & optional);
        bool moves = open == all;
        for (int i = 0; i < subject->lock_count; i++)
            if (!(open >> i & 1) && can_open(subject, places, open, reached, i))
                moves = states[open | 1U << i] = true;
        fault = fault || moves ? fault : "the player can be stranded";
    }
    free(states);
    free(reached);
    return fault || skips_optional ? fault : "the exit needs an optional lock";
}

static bool has_way_back(const Subject *subject, int cell, int way, int count) {
    const StrewLayout *layout = &subject->layout;
    int x = cell % layout->width, z = cell / layout->width % layout->depth, other = subject_step(subject, cell, way);
    if (layout->links) {
        for (int side = 0; side < layout->side_count && other >= 0 && other < count; side++)
            if (subject_is_open(subject, other, side) && subject_step(subject, other, side) == cell)
                return true;
        return false;
    }
    bool leaves =
        (bool[]){z == 0, x == layout->width - 1, z == layout->depth - 1, x == 0, other >= count, other < 0}[way];
    return !leaves && subject->cells[other] >> (way < 4 ? way ^ 2 : way ^ 1) & 1;
}

static const char *join_cells(const Subject *subject, int *parents, int count) {
    int doors = 0;
    for (int cell = 0; cell < count; cell++)
        for (int way = 0; way < 6 || way < subject->layout.side_count; way++) {
            if (!subject_is_open(subject, cell, way))
                continue;
            int other = subject_step(subject, cell, way);
            if (!has_way_back(subject, cell, way, count) ||
                !(subject->cells[cell] & subject->cells[other] & STREW_OPEN))
                return "a side is open from one cell only";
            if (subject_lock_from(subject, cell, other) >= 0 || subject_lock_from(subject, other, cell) >= 0)
                doors++;
            else
                join_sets(parents, cell, other);
        }
    for (int i = 0; i < subject->lock_count; i++)
        doors -= 2 * subject->locks[i].door_count;
    return !doors ? NULL : "a door has no open side of its own";
}

const char *verify_plan(const Subject *subject) {
    const StrewLayout *layout = &subject->layout;
    Places places = {.count = layout->width * layout->depth * layout->tiers};
    int *parents = calloc((size_t)places.count, sizeof(int));
    assert_non_null(parents);
    for (int cell = 0; cell < places.count; cell++)
        parents[cell] = cell;
    const char *fault = join_cells(subject, parents, places.count);
    places.entry = set_of(parents, layout->entry);
    places.exit = layout->exit < 0 || subject->is_draft ? places.entry : set_of(parents, layout->exit);
    for (int i = 0; i < subject->lock_count; i++) {
        const StrewLock *lock = &subject->locks[i];
        for (int j = 0; j < lock->door_count; j++) {
            places.near[i][j] = set_of(parents, lock->doors[2 * j]);
            places.far[i][j] = set_of(parents, lock->doors[2 * j + 1]);
        }
        places.key[i] = lock->key < 0 ? -1 : set_of(parents, lock->key);
    }
    free(parents);
    return fault ? fault : verify_play(subject, &places);
}

const char *verify_ways(const Subject *subject) {
    const char *fault = verify_plan(subject);
    return fault ? fault : verify_dressing(subject);
}

void assert_finishable(const Cooked *cooked) {
    double radius = fmin(strew_layout(cooked->level).cell / 10, 0.4);
    Shapes *shapes = shapes_measure(cooked, STREW_SCRATCH_FOLDER, 4.5 * radius);
    Subject subject = subject_of(cooked, shapes, radius);
    const char *fault = verify_ways(&subject);
    fault = fault ? fault : verify_spacing(&subject);
    subject_free(&subject);
    shapes_free(shapes);
    if (fault)
        fail_msg("seed %d: %s", (int)strew_level_seed(cooked->level), fault);
}
