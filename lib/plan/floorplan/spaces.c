/* The rooms of one attempt: how many of each type are on each tier, and how large they should be. */
#include "lib/plan/floorplan/building.h"

typedef struct {
    Building *building;
    const Floorplan *floorplan;
    const int *counts;
    int (*placed)[MAX_TIERS]; /* for each type */
    double loads[MAX_TIERS];  /* the cells that its rooms want */
    double cells_per_share;
} Tiers;

static void place(Tiers *tiers, int type, int tier, int count) {
    const RoomType *room = &tiers->floorplan->rooms.items[type];
    tiers->placed[type][tier] += count;
    tiers->loads[tier] += count * max_of(room->share * tiers->cells_per_share, type_min_area(room));
}

static int count_placed(const Tiers *tiers, int type) {
    int count = 0;
    for (int tier = 0; tier < tiers->floorplan->tiers; tier++)
        count += tiers->placed[type][tier];
    return count;
}

/* 2 if a room that it joins is there, 1 if one that joins it is, and else 0. */
static int rate_access(const Tiers *tiers, int type, int tier) {
    const Floorplan *floorplan = tiers->floorplan;
    const RoomType *room = &floorplan->rooms.items[type];
    int rating = 0;
    for (int other = 0; other < floorplan->rooms.count && type_may_be_on(room, tier); other++)
        if (tiers->placed[other][tier])
            rating = max_int(rating, type_joins(room, other) ? 2 : type_joins(&floorplan->rooms.items[other], type));
    return rating;
}

/* If there are two bedrooms to each flat, they go where the flats are. */
static bool follow_first_join(Tiers *tiers, int type) {
    const RoomType *room = &tiers->floorplan->rooms.items[type];
    const int leader = room->joins.items[0], leaders = tiers->counts[leader];
    bool follows = leaders > 0 && leaders > tiers->floorplan->rooms.items[leader].hall_count &&
                   !count_placed(tiers, type) && leaders == count_placed(tiers, leader) &&
                   tiers->counts[type] % leaders == 0;
    for (int tier = 0; tier < tiers->floorplan->tiers; tier++)
        follows &= !tiers->placed[leader][tier] || type_may_be_on(room, tier);
    for (int tier = 0; tier < tiers->floorplan->tiers && follows; tier++)
        place(tiers, type, tier, tiers->placed[leader][tier] * (tiers->counts[type] / leaders));
    return follows;
}

/* Each goes to the emptiest tier that it can be reached on. Returns false if there is none. */
static bool spread(Tiers *tiers, int type) {
    const Floorplan *floorplan = tiers->floorplan;
    const int left = tiers->counts[type] - count_placed(tiers, type);
    int ratings[MAX_TIERS], best = 0;
    if (left <= 0 || follow_first_join(tiers, type))
        return true;
    for (int tier = 0; tier < floorplan->tiers; tier++) {
        ratings[tier] = rate_access(tiers, type, tier);
        best = max_int(best, ratings[tier]);
    }
    for (int i = 0; i < left && best; i++) {
        int emptiest = 0;
        double least = INFINITY;
        for (int tier = 0; tier < floorplan->tiers; tier++) {
            double load = tiers->loads[tier] / floorplan->areas[tier];
            load += tiers->building->heat * search_unit(tiers->building->search) / (left + 1);
            if (ratings[tier] == best && load < least) {
                emptiest = tier;
                least = load;
            }
        }
        place(tiers, type, emptiest, 1);
    }
    return best;
}

/* Returns a type that no way leads to, or -1. */
static int place_all(Tiers *tiers) {
    const Floorplan *floorplan = tiers->floorplan;
    for (int tier = 0; tier < floorplan->tiers; tier++)
        place(tiers, floorplan->halls[tier], tier, 1);
    if (floorplan->entrance_type >= 0 && floorplan->entrance_type != floorplan->halls[0])
        place(tiers, floorplan->entrance_type, 0, 1);
    /* Rooms that have no choice go first, so that the others fill what is left. */
    int lost = -1;
    for (int round = 0; round < 3; round++)
        for (int i = 0; i < floorplan->order.count; i++) {
            const int type = floorplan->order.items[i];
            const Range *range = &floorplan->rooms.items[type].tier;
            if ((round || range->min == range->max) && !spread(tiers, type) && round == 2 && lost < 0)
                lost = type;
        }
    return lost;
}

/* A room that its share would leave too small gets its least area, and the others share the rest. */
static void set_targets(Building *building, int tier) {
    const int first = building->firsts[tier], end = building->firsts[tier + 1];
    double cells_per_share = INFINITY;
    for (int round = 0; round <= building->search->floorplan->rooms.count; round++) {
        double cells = building->search->floorplan->areas[tier], shares = 0;
        for (int space = first; space < end; space++) {
            const RoomType *type = space_type(building, space);
            bool is_least = type->share * cells_per_share < type_min_area(type);
            cells -= is_least ? type_min_area(type) : 0;
            shares += is_least ? 0 : type->share;
        }
        if (shares <= 0 || cells / shares >= cells_per_share)
            break;
        cells_per_share = cells / shares;
    }
    for (int space = first; space < end; space++) {
        const RoomType *type = space_type(building, space);
        building->spaces.items[space].target = max_of(type->share * cells_per_share, type_min_area(type));
    }
}

static Misfit list_tier(const Tiers *tiers, int tier) {
    Building *building = tiers->building;
    const Floorplan *floorplan = tiers->floorplan;
    double needed = 0, most = 0;
    int largest = -1;
    for (int i = 0; i < floorplan->order.count; i++) {
        const int type = floorplan->order.items[i];
        const double area = (double)tiers->placed[type][tier] * type_min_area(&floorplan->rooms.items[type]);
        building->halls[tier] = type == floorplan->halls[tier] ? building->spaces.count : building->halls[tier];
        building->entrance = type == floorplan->entrance_type && !tier ? building->spaces.count : building->entrance;
        for (int j = 0; j < tiers->placed[type][tier]; j++)
            PUSH(building->arena, building->spaces, (Space){type, tier, .parent = -1});
        needed += area;
        largest = area > most ? type : largest;
        most = max_of(most, area);
    }
    building->firsts[tier + 1] = building->spaces.count;
    set_targets(building, tier);
    return (Misfit){needed > floorplan->areas[tier] ? largest : -1, tier, (int)min_of(needed, INT32_MAX)};
}

Misfit strewi_building_list_spaces(Building *building, const int *counts) {
    const Floorplan *floorplan = building->search->floorplan;
    Tiers tiers = {building, floorplan, counts,
                   .placed = strewi_allocate(building->arena, floorplan->rooms.count, sizeof *tiers.placed)};
    double shares = 0;
    for (int i = 0; i < floorplan->rooms.count; i++)
        shares += counts[i] * floorplan->rooms.items[i].share;
    for (int tier = 0; tier < floorplan->tiers; tier++)
        tiers.cells_per_share += floorplan->areas[tier] / shares;
    Misfit misfit = {place_all(&tiers), -1, 0};
    building->entrance = -1;
    for (int tier = 0; tier < floorplan->tiers && misfit.type < 0; tier++)
        misfit = list_tier(&tiers, tier);
    return misfit;
}
