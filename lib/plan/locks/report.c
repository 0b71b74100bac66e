/* The one reason why a random door or key has no place. */
#include "lib/plan/locks/tree.h"

bool strewi_hindrance_report(const Tree *tree, const LockDemand *demand, Hindrance hindrance, const char *stretch) {
    static const char *const causes[] = {
        [HINDRANCE_NO_SIDE] = "is inside a room or at a stair; make the layout larger",
        [HINDRANCE_LOOP] = "can be walked around, and no 8 doors together cut the way; close some other ways",
        [HINDRANCE_OVERLAP] = "is a street whose middle another street overlaps; make the streets longer or narrower",
        [HINDRANCE_NAMED] = "is named by a rule's \"at\"; move that, or name the door with \"at\"",
        [HINDRANCE_STARTS] = "lies between the entry and a start; keep them closer together",
        [HINDRANCE_DOOR] = "has another lock's door; make the layout larger"};
    Diagnostics *diagnostics = tree->plan->diagnostics;
    const char *name = demand->json->key;
    Location location = strewi_location_of(demand->json, demand->where.count ? "where" : "count");
    if (hindrance == HINDRANCE_WHERE && demand->where.count)
        return strewi_error(diagnostics, location,
                            "lock \"%s\" needs a door %s, and no cell there passes \"where\"; widen it", name, stretch);
    if (hindrance == HINDRANCE_WHERE)
        return strewi_error(diagnostics, location,
                            "lock \"%s\" needs a door %s, and the entry and the exit are both at %s; part them", name,
                            stretch, strewi_plan_name(tree->plan, tree->plan->grid.entry, -1));
    return strewi_error(diagnostics, location, "lock \"%s\" needs a door %s, and every side there%s %s", name, stretch,
                        demand->where.count ? " that passes \"where\"" : "", causes[hindrance]);
}

bool strewi_key_report(const Tree *tree, const Draft *draft, int end) {
    const LockDemand *demand = draft->demand;
    int passing = 0, keys = 0;
    for (int i = 0; i < tree->fork_starts[end]; i++)
        if (tree_passes(tree, &demand->key_where, tree->by_fork[i])) {
            passing++;
            keys += (tree->flags[tree->by_fork[i]] & TREE_KEY) != 0;
        }
    bool is_written = draft->written.count, is_filtered = demand->key_where.count;
    Location location = is_written ? manual_lock_location(draft->manual)
                                   : strewi_location_of(demand->json, is_filtered ? "key_where" : "count");
    const char *name = demand->json->key, *door = is_written ? "this door" : "its door";
    if (!passing)
        return strewi_error(tree->plan->diagnostics, location,
                            "lock \"%s\" needs a key before %s, and no cell there passes \"key_where\"; widen it", name,
                            door);
    return strewi_error(tree->plan->diagnostics, location,
                        "lock \"%s\" needs a key before %s, and there is no free cell there%s; %s%s", name, door,
                        is_filtered ? " that passes \"key_where\"" : "",
                        fewer_or(keys && !is_written ? tree_count_drafts(tree, demand) : 1),
                        is_filtered  ? "widen the filter"
                        : is_written ? "move the door farther from the entry"
                                     : "make the layout larger");
}
