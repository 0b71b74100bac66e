/* Doors and keys that are placed by hand, and the reasons why one would break the level. */
#include "lib/plan/locks/tree.h"

static int find_reachable(const Tree *tree, WrittenAddress written) {
    int cell = strewi_plan_open_cell(tree->plan, written);
    if (cell < 0 || tree->plan->steps[cell] >= 0)
        return cell;
    strewi_error(tree->plan->diagnostics, written.location, "no way leads from the entry to cell %s",
                 strewi_plan_name(tree->plan, cell, -1));
    return -1;
}

static bool place_door(Tree *tree, Draft *draft) {
    Plan *plan = tree->plan;
    WrittenAddress written = draft->manual->door;
    int cell = find_reachable(tree, written), direction = written.address.side;
    if (cell < 0)
        return false;
    const char *name = strewi_plan_name(plan, cell, direction);
    if (!(plan_sides(plan, cell) >> direction & 1))
        return strewi_error(plan->diagnostics, written.location, "side %s is a wall; a door needs an open side", name);
    int other = plan_through(plan, cell, direction);
    draft->door = tree->parents[other] == cell ? other : cell;
    if ((tree->parents[other] != cell && tree->parents[cell] != other) || !(tree->flags[draft->door] & TREE_BRIDGE))
        return strewi_error(
            plan->diagnostics, written.location,
            "a door at %s could be walked around, as another way joins its two sides; move it, or close that way",
            name);
    if (!plan_is_square(plan) && !strewi_side_is_flanked(plan, cell, direction))
        return strewi_error(plan->diagnostics, written.location,
                            "a door at %s could be walked around, as another street overlaps the middle of this one; "
                            "move it, or make the street longer",
                            name);
    if (tree->flags[draft->door] & TREE_DOOR)
        return strewi_error(plan->diagnostics, written.location, "side %s already has a door", name);
    if (plan->marks[draft->door] & MARK_BETWEEN_STARTS)
        return strewi_error(plan->diagnostics, written.location,
                            "a door at %s would stand between the entry and a start; move it, or keep them on one side",
                            name);
    if (draft->demand->optional && plan->marks[draft->door] & MARK_ROUTE) {
        plan->wanted_branch = plan->exit_is_free ? draft->door : -1;
        return strewi_error(plan->diagnostics, written.location,
                            "the exit lies behind %s, so this lock cannot be \"optional\"", name);
    }
    tree->flags[draft->door] |= TREE_DOOR;
    return true;
}

static bool place_key(Tree *tree, Draft *draft) {
    const Plan *plan = tree->plan;
    draft->key = find_reachable(tree, draft->manual->key);
    if (draft->key < 0)
        return false;
    if (tree->flags[draft->key] & TREE_KEY || plan_is_stair(plan, draft->key))
        return strewi_error(plan->diagnostics, draft->manual->key.location, "cell %s already holds a %s",
                            strewi_plan_name(plan, draft->key, -1), plan_is_stair(plan, draft->key) ? "stair" : "key");
    tree->flags[draft->key] |= TREE_KEY;
    return true;
}

bool strewi_locks_place_manual(Tree *tree) {
    bool placed = true, any = false;
    for (int i = 0; i < tree->drafts.count; i++) {
        Draft *draft = &tree->drafts.items[i];
        any |= draft->manual != NULL;
        if (draft->manual && draft->manual->door.location.source)
            placed &= place_door(tree, draft);
        if (draft->manual && draft->manual->key.location.source)
            placed &= place_key(tree, draft);
    }
    if (any && placed)
        strewi_tree_shut_off(tree);
    return placed;
}

static const char *door_name(const Plan *plan, const Lock *lock) {
    return strewi_plan_name(plan, lock->between[0], strewi_plan_way(plan, lock->between[0], lock->between[1]));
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
            if (!open[i + 1] && open[plan->region_of[lock->between[0]]] && open[plan->region_of[lock->key]])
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
        PUSH(tree->arena, cells, plan->grid.locks.items[region - 1].key);
        PUSH(tree->arena, cells, plan->grid.locks.items[region - 1].between[0]);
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
        int key_region = plan->region_of[lock->key];
        Location door = manual->door.location.source ? manual->door.location : manual->json->location;
        if (manual->key.location.source && !open[key_region])
            strewi_error(plan->diagnostics, manual->key.location,
                         "this key can never be reached: it lies behind %s at %s; move it before that door",
                         strewi_region_leads_to(plan, i + 1, key_region) ? "its own door"
                                                                         : "a door that cannot be opened,",
                         door_name(plan, strewi_region_leads_to(plan, i + 1, key_region)
                                             ? lock
                                             : &plan->grid.locks.items[key_region - 1]));
        else if (lock->consumed && !strewi_region_leads_to(plan, key_region, plan->region_of[lock->between[0]]))
            strewi_error(plan->diagnostics, manual->key.location,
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
                         "a key that the exit needs lies behind %s, so this lock cannot be \"optional\"",
                         door_name(plan, lock));
    }
    return errors == plan->diagnostics->error_count;
}
