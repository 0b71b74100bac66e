/* Resolving `at`: addresses, and positions among the filtered sites. */
#include "lib/cook/demands/demands.h"
#include "lib/cook/reasons/outcomes.h"
#include "lib/points/source.h"

typedef struct {
    Census *census;
    NamedSites *named;
    Table firsts;  /* a place, to the first entry of "at" that names it */
    int *nexts;    /* for each entry, the next of the same place, or -1 */
    Table indices; /* an entry and a group, to the best match so far */
    ARRAY(double) misfits;
} Search;

static uint64_t place_hash(Address address) {
    address.bay = address.storey = ANY_INDEX;
    return address_hash(address_canonical(address), 0);
}

/* With "per": "room", an address counts from the room's north-west cell as it was modelled. */
static Address within_room(const Plan *plan, Address address, int room_index) {
    const Room *room = &plan->rooms.items[room_index];
    double cell = plan->grid.cell, half = address.kind == ADDRESS_CORNER ? 0 : 0.5;
    Quaternion undo = plan_is_square(plan) ? quaternion_inverse(room->transform.rotation) : NO_ROTATION;
    Vector size = quaternion_rotate(
        undo, vector((float)(room->max.x - room->min.x + 1), 0, (float)(room->max.z - room->min.z + 1)));
    Vector offset = quaternion_rotate(undo, vector((float)(address.x + half - room->transform.position.x / cell), 0,
                                                   (float)(address.z + half - room->transform.position.z / cell)));
    Vector side = quaternion_rotate(undo, vector((float)step_x(address.side), 0, (float)step_z(address.side)));
    address.x = floor_to_int(offset.x * room->transform.scale.x + fabsf(size.x) / 2 - half + 0.5);
    address.z = floor_to_int(offset.z + fabsf(size.z) / 2 - half + 0.5);
    address.tier = (uint8_t)(address.tier - room->min.tier);
    if (address.kind == ADDRESS_SIDE && address.side <= WEST)
        address.side = (fabsf(side.x) > 0.5F ? side.x * room->transform.scale.x > 0 ? EAST : WEST
                        : side.z > 0         ? SOUTH
                                             : NORTH) &
                       3;
    return address;
}

/* How badly a site suits an address of its place, or -1 if it does not. What is not written is taken to mean the face
 * towards the named cell, tall enough for what is placed, as low and as near the middle as can be. */
static double misfit(const Stage *stage, const Site *site, Address address, Address written) {
    int bay = written.bay < 0 && written.bay != ANY_INDEX ? written.bay + site->bays : written.bay;
    if ((bay != ANY_INDEX && bay != address.bay) ||
        (written.storey != ANY_INDEX && written.storey != max_int(address.storey, 0) && !stage_lays(stage)))
        return -1;
    double wanted = stage->rule->replaces && !stage_lays(stage) ? stage->rule->bounds.max.y : 0;
    return 1e6 * (address.side != written.side) + 1e4 * (site->height < 0.75 * wanted) +
           10.0 * max_int(address.storey, 0) +
           (site->bays ? fabs(address.bay - (site->bays - 1) / 2.0) / site->bays : 0);
}

static void match_site(Search *search, const Stage *stage, Points *points, int row, Address true_address) {
    Census *census = search->census;
    const Site *site = &points->sites[row];
    int room = stage->rule->per == GROUP_ROOM ? plan_room(census->cook->plan, site->cell) : -1;
    Address address = room >= 0 && true_address.kind <= ADDRESS_CORNER
                          ? within_room(census->cook->plan, true_address, room)
                          : true_address;
    for (int entry = table_get(&search->firsts, place_hash(address)); entry >= 0; entry = search->nexts[entry]) {
        const WrittenAddress *written = &stage->rule->at.items[entry];
        double score = misfit(stage, site, address, written->address);
        int group = room >= 0 ? strewi_census_group(census, site) : 0;
        int index = table_get(&search->indices, hash_pair(0, entry, group));
        if (score < 0 || (index >= 0 && score >= search->misfits.items[index]))
            continue;
        if (index < 0) {
            strewi_table_set(census->arena, &search->indices, hash_pair(0, entry, group), index = search->named->count);
            PUSH(census->arena, *search->named, (Named){0});
            PUSH(census->arena, search->misfits, 0);
        }
        search->misfits.items[index] = score;
        search->named->items[index] =
            (Named){{point_draw_key(points, row, CHANNEL_SELECT), .anchor = site->anchor,
                     .height = (float)site->position.y, .cell = site->cell, .deleted_by = site->deleted_by},
                    written,
                    true_address};
    }
}

static void match_rows(void *context, Points *points) {
    const Stage *stage = points->stage;
    points_need(points, COLUMN_SITE | COLUMN_KEY);
    Search *search = context;
    for (int row = 0; row < points->count; row++) {
        const Site *site = &points->sites[row];
        if (stage->rule->per == GROUP_ROOM)
            strewi_census_group(search->census, site);
        Address address;
        for (int i = 0, count = 1; i < count; i++) {
            count = site_addresses(points->scope, stage, site, i, &address);
            match_site(search, stage, points, row, address);
        }
    }
}

static Bounds region_of(const Cook *cook, const Stage *stage, Address address) {
    if (address.kind == ADDRESS_SHAPE || !plan_is_square(cook->plan) || stage->rule->per == GROUP_ROOM ||
        (stage->source->addresses && !stage_has(stage, SITES_ARE_OPEN | SITES_ARE_LAID)) ||
        (stage_has(stage, SITES_ARE_OPEN) && cook->plan->wide_doorways.count))
        return stage->bounds;
    double cell = cook->ruleset->grid.cell;
    return bounds_around((Vec2){(address.x + 0.5) * cell, (address.z + 0.5) * cell}, 0.6 * cell);
}

/* Looks for a dropped site at an address that counts from a room. */
typedef struct {
    const Census *census;
    Address written;
    uint64_t group;
    const char *reason;
} RoomSearch;

static void match_dropped(void *context, Points *points, int step) {
    RoomSearch *search = context;
    const Cook *cook = search->census->cook;
    if (points->stage->index != search->census->stage->index)
        return;
    points_need(points, COLUMN_SITE);
    for (int row = 0; row < points->count && !search->reason; row++) {
        const Site *site = &points->sites[row];
        if (points->keep[row] || stage_group_id(cook->scope, points->stage, site) != search->group)
            continue;
        Address address;
        for (int i = 0, count = 1; i < count && !search->reason; i++) {
            count = site_addresses(points->scope, points->stage, site, i, &address);
            if (address.kind <= ADDRESS_CORNER &&
                strewi_address_names(search->written,
                                     within_room(cook->plan, address, plan_room(cook->plan, site->cell)), site->bays))
                search->reason = strewi_drop_reason(search->census->arena, points, row, step);
        }
    }
}

static const char *reason_in_room(const Census *census, Address written, int group) {
    Cook *cook = census->cook;
    RoomSearch search = {census, written, census->groups.items[group].id, NULL};
    strewi_source_observe(cook, census->stage, (Observer){match_dropped, .context = &search});
    cook->window->observer = (Observer){match_dropped, .context = &search};
    strewi_stage_sweep(cook, census->stage, census->stage->bounds, (Wanted){.sites_only = true});
    cook->window->observer = (Observer){0};
    return search.reason;
}

static bool report_address(const Census *census, const WrittenAddress *written, int group) {
    Cook *cook = census->cook;
    Stage *stage = census->stage;
    const Rule *rule = stage->rule;
    const char *name = strewi_address_text(census->arena, cook->ruleset, written->address);
    bool relative = rule->per == GROUP_ROOM;
    const char *place = relative ? strewi_census_group_text(census, group) : "";
    const char *reason = cook->diagnostics->muted ? NULL
                         : relative               ? reason_in_room(census, written->address, group)
                                    : strewi_watch_reason(cook, stage, region_of(cook, stage, written->address),
                                                          (Watch){WATCH_ADDRESS, .address = written->address});
    if (reason)
        return strewi_error(cook->diagnostics, written->location, "rule \"%s\" cannot use %s%s: %s", rule->name, name,
                            place, reason);
    return strewi_error(cook->diagnostics, written->location, "rule \"%s\" finds no %s site at %s%s; %s", rule->name,
                        strewi_site_names[stage->type], name, place,
                        relative ? "with \"per\": \"room\", an address counts from the room's north-west cell"
                                 : "cook with -o plan.svg to see the addresses");
}

static bool resolve_addresses(Census *census, bool quiet, NamedSites *named) {
    Stage *stage = census->stage;
    const Addresses *at = &stage->rule->at;
    Search search = {census, named, .nexts = ALLOCATE(census->arena, int, at->count)};
    Bounds region = bounds_nowhere();
    for (int i = 0; i < at->count; i++) {
        Address address = at->items[i].address;
        if (address.kind == ADDRESS_ANCHOR)
            continue;
        search.nexts[i] = table_get(&search.firsts, place_hash(address));
        strewi_table_set(census->arena, &search.firsts, place_hash(address), i);
        region = bounds_union(region, region_of(census->cook, stage, address));
    }
    bool found = strewi_stage_sweep(census->cook, stage, region,
                                    (Wanted){.sites_only = true, .visit = match_rows, .context = &search});
    for (int i = 0; i < at->count && !quiet; i++)
        for (int group = 0; at->items[i].address.kind != ADDRESS_ANCHOR &&
                            group < (stage->rule->per == GROUP_ROOM ? census->groups.count : 1);
             group++)
            if (table_get(&search.indices, hash_pair(0, i, group)) < 0) {
                found = report_address(census, &at->items[i], group);
                break;
            }
    return found;
}

static bool resolve_anchor(Census *census, const WrittenAddress *written, bool quiet, NamedSites *named) {
    for (int i = 0; i < census->groups.count; i++) {
        const CandidateGroup *group = &census->groups.items[i];
        int index = written->address.x < 0 ? written->address.x + group->count : written->address.x;
        if (index >= 0 && index < group->count)
            PUSH(census->arena, *named,
                 (Named){census->candidates.items[group->first + index], written, written->address});
        else if (!quiet)
            return strewi_error(census->cook->diagnostics, written->location,
                                "rule \"%s\" has %d site%s%s, so there is none at index %d; indices start at 0",
                                census->stage->rule->name, group->count, group->count == 1 ? "" : "s",
                                strewi_census_group_text(census, i), written->address.x);
    }
    return true;
}

bool strewi_manual_resolve(Census *census, bool quiet, NamedSites *named) {
    const Addresses *at = &census->stage->rule->at;
    bool found = resolve_addresses(census, quiet, named), counted = false;
    for (int i = 0; i < at->count; i++) {
        if (at->items[i].address.kind != ADDRESS_ANCHOR)
            continue;
        if (!counted && !strewi_census_take(census))
            return false;
        if (!counted)
            strewi_census_sort(census);
        counted = true;
        found &= resolve_anchor(census, &at->items[i], quiet, named);
    }
    return found;
}
