#include "lib/scope/maps.h"

enum { NORTH_EAST = 16, SOUTH_EAST = 32, SOUTH_WEST = 64 };

static const MapEntry *find_entry(const Choice *choice, int topology) {
    for (int i = 0; i < choice->map.count; i++)
        if (choice->map.items[i].topology == topology)
            return &choice->map.items[i];
    return NULL;
}

static bool turns_into(int open, int mask) {
    return open == mask || turn_mask(open, 1) == mask || turn_mask(open, 2) == mask || turn_mask(open, 3) == mask;
}

/* The entry for a tile that knows its diagonal neighbours, and the sides that such a piece has by default. */
static const MapEntry *find_by_diagonals(const Choice *choice, int mask, int *open) {
    static const struct {
        int topology, open;
    } classes[] = {{TOPOLOGY_CENTER, 255},
                   {TOPOLOGY_SIDE, OPEN_EAST | OPEN_SOUTH | OPEN_WEST | SOUTH_EAST | SOUTH_WEST},
                   {TOPOLOGY_OUTER, OPEN_EAST | OPEN_SOUTH | SOUTH_EAST},
                   {TOPOLOGY_INNER, OPEN_SIDES | NORTH_EAST | SOUTH_EAST | SOUTH_WEST}};
    for (int i = 0; i < choice->map.count; i++)
        if (choice->map.items[i].topology == TOPOLOGY_MASK && turns_into(*open = choice->map.items[i].mask, mask))
            return &choice->map.items[i];
    for (int i = 0; i < COUNT_OF(classes); i++)
        if (turns_into(*open = classes[i].open, mask))
            return find_entry(choice, classes[i].topology);
    return NULL;
}

static const MapEntry *find_for_site(const Choice *choice, const Site *site, int *open) {
    const MapEntry *entry = site->topology == TOPOLOGY_ROOM ? find_entry(choice, TOPOLOGY_ROOM) : NULL;
    *open = -1;
    if (entry)
        return entry;
    if (site->flags & SITE_HAS_DIAGONALS && (entry = find_by_diagonals(choice, site->mask, open)))
        return entry;
    Site plain;
    site_set_mask(&plain, site->mask);
    bool is_room = site->topology == TOPOLOGY_ROOM;
    /* What a kit may have in place of the exact shape, best first. */
    const int keys[] = {is_room ? TOPOLOGY_OTHER : site_hand(site), is_room ? TOPOLOGY_OTHER : site->topology,
                        site->type == SITE_CORNER || is_room ? plain.topology : site->topology,
                        site->flags & SITE_HAS_DIAGONALS && plain.topology == TOPOLOGY_X ? TOPOLOGY_CENTER
                                                                                         : TOPOLOGY_OTHER,
                        TOPOLOGY_OTHER};
    for (int i = 0; i < COUNT_OF(keys) && !entry; i++)
        entry = find_entry(choice, keys[i]);
    *open = entry ? strewi_topology_sides(entry->topology) : -1;
    return entry;
}

static const MapEntry *find_for_marker(const Choice *choice, const char *type) {
    const MapEntry *other = NULL;
    for (const MapEntry *entry = choice->map.items; entry < choice->map.items + choice->map.count; entry++) {
        if (entry->marker && strcmp(entry->marker->key, type) == 0)
            return entry;
        other = entry->marker ? other : entry;
    }
    return other;
}

Pick strewi_choice_pick(const Scope *scope, const Choice *choice, const Site *site, bool *is_missing) {
    Reference reference = choice->reference;
    int open = -1;
    if (choice->map.count) {
        const MapEntry *entry = choice->by_marker ? find_for_marker(choice, scope->plan->markers.items[site->item].type)
                                                  : find_for_site(choice, site, &open);
        *is_missing = !entry;
        reference = entry ? entry->reference : (Reference){0};
    }
    if (!reference.given)
        return NO_PICK;
    Pick pick = pick_of(scope->ruleset, reference.entity, reference.varies);
    int own = scope_entity(scope, reference.entity)->open;
    pick.open = (int16_t)(own >= 0 ? own : open);
    return pick;
}
