/* Doors and keys that are placed by hand, and the reasons why one would break the level. */
#include "lib/plan/locks/tree.h"

static bool check_reachable(const Plan *plan, int cell, Location location) {
    return plan->steps[cell] >= 0 || strewi_error(plan->diagnostics, location, "no way leads from the entry to cell %s",
                                                  strewi_plan_name(plan, cell, -1));
}

static bool is_held(const Plan *plan, const Door *door) {
    for (int i = 0; i < plan->held_locks.count; i++)
        EACH_DOOR (held, plan->held_locks.items[i].doors)
            if (passage_hash(held->between[0], held->between[1]) == passage_hash(door->between[0], door->between[1]))
                return true;
    return false;
}

bool strewi_locks_check_sides(const Tree *tree) {
    const Plan *plan = tree->plan;
    bool holds = true;
    Table taken = {0};
    for (int i = 0; i < tree->drafts.count; i++) {
        const Draft *draft = &tree->drafts.items[i];
        EACH_DOOR (door, draft->written) {
            const Location location = manual_lock_location(draft->manual);
            const int cell = door->between[0], side = plan_door_side(plan, door);
            const uint64_t hash = passage_hash(cell, door->between[1]);
            const bool is_open = plan_sides(plan, cell) >> side & 1;
            if (!check_reachable(plan, cell, location))
                holds = false;
            else if (is_open ? table_get(&taken, hash) >= 0 : is_held(plan, door))
                holds = strewi_error(plan->diagnostics, location, "%s %s already has a door",
                                     strewi_door_link(plan, door) < 0 ? "side" : "link", strewi_door_text(plan, door));
            else if (!is_open)
                holds = strewi_error(plan->diagnostics, location, "side %s is a wall; a door needs an open side",
                                     strewi_plan_name(plan, cell, side));
            else if (!plan_is_square(plan) && !strewi_side_is_flanked(plan, cell, side))
                holds = strewi_error(
                    plan->diagnostics, location,
                    "a door at %s could be walked around, as another street overlaps the middle of this one; "
                    "move it, or make the street longer",
                    strewi_plan_name(plan, cell, side));
            strewi_table_set(tree->arena, &taken, hash, 0);
        }
    }
    return holds;
}

static bool place_door(Tree *tree, Draft *draft) {
    Plan *plan = tree->plan;
    const Location location = manual_lock_location(draft->manual);
    const int *between = draft->written.items[0].between;
    const bool leads_on = tree->parents[between[1]] == between[0];
    draft->door = between[leads_on];
    Door single;
    const bool is_in_tree = tree->parents[draft->door] == between[!leads_on];
    const Doors doors = is_in_tree ? strewi_tree_doors(tree, draft->door, &single) : (Doors){0};
    /* Only other secret doors lead round a secret one. */
    if (doors.count != draft->written.count || !(tree->flags[draft->door] & TREE_BRIDGE || draft->demand->secret))
        return strewi_way_round_report(tree, draft);
    EACH_DOOR (door, doors)
        if (plan->marks[door->between[1]] & MARK_BETWEEN_STARTS)
            return strewi_error(
                plan->diagnostics, location,
                "a door at %s would stand between the entry and a start; move it, or keep them on one side",
                strewi_written_doors_text(plan, draft->manual));
    if (draft->demand->optional && tree_is_route(tree, draft->door)) {
        plan->wanted_branch = plan->exit_is_free ? draft->door : -1;
        return strewi_error(plan->diagnostics, location, "the exit lies behind %s, so this lock cannot be \"%s\"",
                            strewi_written_doors_text(plan, draft->manual), optional_word(draft->demand));
    }
    tree->flags[draft->door] |= TREE_DOOR;
    return true;
}

/* The best cell of the node's rooms. In a room that has none free, the key may lie beside what else is there. */
static int find_key_in_node(const Tree *tree, const Draft *draft) {
    const Plan *plan = tree->plan;
    const int node = draft->manual->key.node;
    int best = -1;
    double best_score = -1;
    for (int room = plan->nodes[node].first; room < plan->nodes[node].first + plan->nodes[node].count; room++)
        for (int i = 0; i < plan->grid.rooms.items[room].cells.count; i++) {
            const int cell = plan->grid.rooms.items[room].cells.items[i];
            if (!plan_has_floor(plan, cell) || plan->steps[cell] < 0 || tree->flags[cell] & TREE_KEY)
                continue;
            const double score = strewi_tree_key_score(tree, draft, cell);
            best = score > best_score ? cell : best;
            best_score = max_of(score, best_score);
        }
    if (best < 0)
        strewi_error(plan->diagnostics, draft->manual->key.cell.location,
                     "node \"%s\" has no free cell for this key; give it a larger room, or name another",
                     plan->ruleset->layout->nodes.items[node]->key);
    return best;
}

static bool place_key(Tree *tree, Draft *draft) {
    const Plan *plan = tree->plan;
    const WrittenKey *written = &draft->manual->key;
    draft->key = written->is_node ? find_key_in_node(tree, draft) : strewi_plan_open_cell(plan, written->cell);
    if (draft->key < 0 || !check_reachable(plan, draft->key, written->cell.location))
        return false;
    if (tree->flags[draft->key] & TREE_KEY || plan_is_stair(plan, draft->key))
        return strewi_error(plan->diagnostics, written->cell.location, "cell %s already holds a %s",
                            strewi_plan_name(plan, draft->key, -1), plan_is_stair(plan, draft->key) ? "stair" : "key");
    tree->flags[draft->key] |= TREE_KEY;
    return true;
}

bool strewi_locks_place_manual(Tree *tree) {
    bool placed = true, any = false;
    for (int i = 0; i < tree->drafts.count; i++) {
        Draft *draft = &tree->drafts.items[i];
        any |= draft->manual != NULL;
        if (draft->manual && draft->written.count)
            placed &= place_door(tree, draft);
        if (draft->manual && key_is_written(draft->manual))
            placed &= place_key(tree, draft);
    }
    if (any && placed)
        strewi_tree_shut_off(tree);
    return placed;
}

static const char *door_name(const Plan *plan, const Lock *lock) {
    return strewi_door_text(plan, lock->doors.items);
}

/* Opens every door whose key can be fetched, and returns the regions that are then open. */
static bool *open_regions(const Tree *tree) {
    const Plan *plan = tree->plan;
    bool *open = ALLOCATE(tree->arena, bool, tree->drafts.count + 1);
    open[0] = true;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < tree->drafts.count; i++) {
            const Lock *lock = &plan->grid.locks.items[i];
            if (!open[i + 1] && open[plan_region_before(plan, i + 1)] &&
                (lock->key < 0 || open[plan->region_of[lock->key]]))
                changed = open[i + 1] = true;
        }
    }
    return open;
}

/* The regions that lie on the way to the exit, or to the key of another that does. */
static bool *needed_regions(const Tree *tree) {
    const Plan *plan = tree->plan;
    bool *needed = ALLOCATE(tree->arena, bool, tree->drafts.count + 1);
    Integers cells = {0};
    PUSH(tree->arena, cells, plan->grid.exit);
    while (cells.count) {
        int region = plan->region_of[cells.items[--cells.count]];
        if (region <= 0 || needed[region])
            continue;
        needed[region] = true;
        const Lock *lock = &plan->grid.locks.items[region - 1];
        if (lock->key >= 0)
            PUSH(tree->arena, cells, lock->key);
        PUSH(tree->arena, cells, lock->doors.items[0].between[0]);
    }
    return needed;
}

bool strewi_locks_check_manual(const Tree *tree) {
    const Plan *plan = tree->plan;
    int errors = plan->diagnostics->error_count;
    bool *open = open_regions(tree), *needed = needed_regions(tree);
    for (int i = 0; i < tree->drafts.count; i++) {
        const ManualLock *manual = tree->drafts.items[i].manual;
        const Lock *lock = &plan->grid.locks.items[i];
        if (!manual)
            continue;
        int key_region = lock->key < 0 ? 0 : plan->region_of[lock->key];
        Location door = manual_lock_location(manual);
        if (key_is_written(manual) && !open[key_region])
            strewi_error(plan->diagnostics, manual->key.cell.location,
                         "this key can never be reached: it lies behind %s at %s; move it before that door",
                         strewi_region_leads_to(plan, i + 1, key_region) ? "its own door"
                                                                         : "a door that cannot be opened,",
                         door_name(plan, strewi_region_leads_to(plan, i + 1, key_region)
                                             ? lock
                                             : &plan->grid.locks.items[key_region - 1]));
        else if (lock->consumed && !strewi_region_leads_to(plan, key_region, plan_region_before(plan, i + 1)))
            strewi_error(plan->diagnostics, manual->key.cell.location,
                         "the door at %s can be reached before this key, so a player could spend another key there and "
                         "be stranded; "
                         "move this one before the door",
                         door_name(plan, lock));
        else if (!lock->optional && !needed[i + 1])
            strewi_error(plan->diagnostics, door,
                         "the exit can be reached without the door at %s; move it onto the way there, or mark the lock "
                         "\"optional\"",
                         door_name(plan, lock));
        else if (lock->optional && needed[i + 1])
            strewi_error(plan->diagnostics, door,
                         "a key that the exit needs lies behind %s, so this lock cannot be \"%s\"",
                         door_name(plan, lock), optional_word(tree->drafts.items[i].demand));
    }
    return errors == plan->diagnostics->error_count;
}
