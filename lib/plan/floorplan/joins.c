/* Which types of room lead to which, and which is each tier's hall. */
#include "lib/plan/floorplan/floorplan.h"

static int require_type(Reader *reader, const Floorplan *floorplan, const char *name, Location location) {
    Namespace names = strewi_namespace(reader->arena, "room", strewi_written(floorplan->layout.json, "rooms"));
    return strewi_namespace_require(reader, &names, name, location);
}

static bool read_joins(Reader *reader, Floorplan *floorplan, int index) {
    RoomType *type = &floorplan->rooms.items[index];
    for (int i = 0; type->written_joins && i < item_count(type->written_joins); i++) {
        const Json *name = item_at(type->written_joins, i);
        int other = require_type(reader, floorplan, name->text, name->location);
        if (other < 0)
            return false;
        if (!type_joins(type, other))
            PUSH(reader->arena, type->joins, other);
        floorplan->rooms.items[other].is_named |= other != index;
    }
    bool has_company = !type->written_joins;
    for (int i = 0; i < type->joins.count; i++)
        has_company |=
            floorplan->rooms.items[type->joins.items[i]].count.max > (type->joins.items[i] == index) ||
            (floorplan->tiers > 1 && !strewi_written(floorplan->rooms.items[type->joins.items[i]].json, "count"));
    return has_company || !type->count.max ||
           strewi_error(reader->diagnostics, type->written_joins->location,
                        "there is no other such room for \"%s\" to join; name another, or raise a \"count\"",
                        type->json->key);
}

static bool read_entrance(Reader *reader, Floorplan *floorplan) {
    const Reference *entrance = &floorplan->entrance;
    floorplan->entrance_type = -1;
    for (int i = 0; i < floorplan->rooms.count && entrance->given; i++)
        if (floorplan->rooms.items[i].entity == entrance->entity)
            floorplan->entrance_type = i;
    if (!entrance->given)
        return true;
    if (floorplan->entrance_type < 0)
        return strewi_error(reader->diagnostics, entrance->location, "\"%s\" is not among \"rooms\"; add it there",
                            reader->ruleset->entities[entrance->entity].level.name);
    const RoomType *type = &floorplan->rooms.items[floorplan->entrance_type];
    return (type->count.min > 0 && type_may_be_on(type, 0)) ||
           strewi_error(reader->diagnostics, strewi_location_of(type->json, type->count.min > 0 ? "tier" : "count"),
                        "\"%s\" is the entrance, so there must be one on tier 0", type->json->key);
}

static bool may_share_a_tier(const RoomType *first, const RoomType *second) {
    return first->tier.min <= second->tier.max && second->tier.min <= first->tier.max;
}

static bool joins_only_by_stairs(const Floorplan *floorplan, const RoomType *type) {
    for (int i = 0; i < type->joins.count; i++)
        if (may_share_a_tier(type, &floorplan->rooms.items[type->joins.items[i]]))
            return false;
    return true;
}

/* How well a type would serve as a tier's hall, or below 0 if it cannot. */
static double rate_as_hall(const Floorplan *floorplan, int index, int tier) {
    const RoomType *type = &floorplan->rooms.items[index];
    const bool is_counted = strewi_written(type->json, "count") != NULL,
               is_entrance = index == floorplan->entrance_type;
    const int taken = type->hall_count + (is_entrance && tier && floorplan->halls[0] != index);
    if (!type_may_be_on(type, tier) || (is_counted && taken >= type->count.min))
        return -1;
    bool is_stranded = !tier && type->joins.count && !joins_only_by_stairs(floorplan, type);
    for (int i = 0; i < type->joins.count; i++)
        is_stranded &= !type_may_be_on(&floorplan->rooms.items[type->joins.items[i]], tier);
    if (is_stranded)
        return 0;
    const bool goes_on = tier ? floorplan->halls[tier - 1] == index : is_entrance;
    double rating = 0;
    for (const RoomType *other = floorplan->rooms.items; other < floorplan->rooms.items + floorplan->rooms.count;
         other++) {
        if (other == type || !(other->joins.count ? type_joins(other, index) : goes_on))
            continue;
        if (!other->joins.count)
            rating += type_may_be_on(other, tier) * other->count.max;
        else if (joins_only_by_stairs(floorplan, other))
            rating += type_may_be_on(other, tier + 1) || type_may_be_on(other, tier - 1) ? 1e7 : 0;
        else if (type_may_be_on(other, tier))
            rating += other->count.max * (other->joins.items[0] == index ? 2 : 1);
    }
    /* The halls of a hundred flats are joined as often as their corridor, but each of them by few. */
    rating /= max_of(type->count.max / (type->tier.max - type->tier.min + 1), 1);
    rating += type->joins.count && joins_only_by_stairs(floorplan, type) ? 1e7 : 0;
    /* Where nothing is joined, one small room is more likely a landing than one of several is. */
    return rating + (goes_on ? 1.5 : is_entrance) + (type->joins.count ? 0.1 : 0.5) / (type->count.max + type->share);
}

static bool choose_halls(Reader *reader, Floorplan *floorplan) {
    for (int tier = 0; tier < floorplan->tiers; tier++) {
        double best = -1;
        for (int i = 0; i < floorplan->rooms.count; i++) {
            double rating = rate_as_hall(floorplan, i, tier);
            floorplan->halls[tier] = rating > best ? i : floorplan->halls[tier];
            best = max_of(best, rating);
        }
        if (best < 0)
            return strewi_error(reader->diagnostics, strewi_location_of(floorplan->layout.json, "rooms"),
                                "no room is sure to be on tier %d; add one, or raise a \"count\"", tier);
        floorplan->rooms.items[floorplan->halls[tier]].hall_count++;
    }
    for (int i = 0; i < floorplan->rooms.count; i++) {
        RoomType *type = &floorplan->rooms.items[i];
        const int needed = type->hall_count + (i == floorplan->entrance_type && floorplan->halls[0] != i);
        if (!strewi_written(type->json, "count") && needed > 1)
            type->count = (Range){needed, needed};
    }
    return true;
}

static void join_by_default(Reader *reader, Floorplan *floorplan, int index) {
    RoomType *type = &floorplan->rooms.items[index];
    for (int choice = 0; choice < 2; choice++)
        for (int i = 0; i < floorplan->rooms.count; i++) {
            const RoomType *other = &floorplan->rooms.items[i];
            /* A room that joins this one lies beyond it, as a bathroom does beyond its bedroom. */
            bool is_way_in = (other->is_named && i != index && !(other->written_joins && type_joins(other, index))) ||
                             i == floorplan->entrance_type;
            if (choice ? is_way_in && !other->hall_count : other->hall_count > 0)
                PUSH(reader->arena, type->joins, i);
        }
}

/* The next type to be reached. One whose own joins are all in comes first, and one that is merely named last. */
static int find_next(const Floorplan *floorplan, const bool *is_in) {
    int found = -1, best = 0;
    for (int i = 0; i < floorplan->rooms.count; i++) {
        const RoomType *type = &floorplan->rooms.items[i];
        int joined = 0, rating = 0;
        for (int j = 0; j < type->joins.count; j++)
            joined += is_in[type->joins.items[j]];
        for (int j = 0; j < floorplan->order.count && !is_in[i] && !joined && !rating; j++)
            rating = type_joins(&floorplan->rooms.items[floorplan->order.items[j]], i);
        if (joined)
            rating = 2 + type->is_named + 2 * (joined == type->joins.count);
        if (!is_in[i] && rating > best) {
            found = i;
            best = rating;
        }
    }
    return found;
}

static bool order_types(Reader *reader, Floorplan *floorplan) {
    bool is_in[MAX_ROOM_TYPES] = {false};
    for (int tier = 0; tier < floorplan->tiers; tier++) {
        int first = !tier && floorplan->entrance_type >= 0 ? floorplan->entrance_type : floorplan->halls[tier];
        for (int next = is_in[first] ? -1 : first; next >= 0; next = find_next(floorplan, is_in)) {
            is_in[next] = true;
            PUSH(reader->arena, floorplan->order, next);
        }
    }
    for (int i = 0; i < floorplan->rooms.count; i++)
        if (!is_in[i])
            return strewi_error(reader->diagnostics, strewi_location_of(floorplan->rooms.items[i].json, "joins"),
                                "no chain of \"joins\" leads from room \"%s\" to \"%s\"; add one that does",
                                floorplan->rooms.items[i].json->key,
                                floorplan->rooms.items[floorplan->order.items[0]].json->key);
    return true;
}

bool strewi_floorplan_link_rooms(Reader *reader, Floorplan *floorplan) {
    bool is_sound = read_entrance(reader, floorplan);
    for (int i = 0; i < floorplan->rooms.count; i++)
        is_sound &= read_joins(reader, floorplan, i);
    if (!is_sound || !choose_halls(reader, floorplan))
        return false;
    for (int i = 0; i < floorplan->rooms.count; i++)
        if (!floorplan->rooms.items[i].written_joins)
            join_by_default(reader, floorplan, i);
    return order_types(reader, floorplan);
}
