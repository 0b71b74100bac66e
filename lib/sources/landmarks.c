/* The few places that the plan itself knows: rooms, stairs, markers, entry, exit, the route and junctions. */
#include "lib/sources/patterns.h"
#include "lib/sources/sources.h"

/* Faces the way that the route goes on, or at its end the way that it came. */
static Site route_site(const Plan *plan, SiteType type, int step) {
    const Integers *route = &plan->grid.route;
    int cell = route->count ? route->items[step] : type == SITE_EXIT ? plan->grid.exit : plan->grid.entry;
    Site site = strewi_cell_site(plan, type, cell);
    if (route->count > 1) {
        Point next = layout_position(&plan->grid, route->items[step + 1 < route->count ? step + 1 : step - 1]);
        site.rotation = quaternion_from_yaw(yaw_towards(next.x - site.position.x, next.z - site.position.z));
    }
    return site;
}

static Site posed_site(const Plan *plan, SiteType type, int cell, const Transform *transform, int item) {
    Site site = strewi_cell_site(plan, type, cell);
    site.position = transform->position;
    site.anchor = vec2_of(transform->position);
    site.rotation = transform->rotation;
    site.item = item;
    return site;
}

static bool is_ladder(const LevelLayout *grid, const Stair *stair) {
    return (grid->cells[stair->flight] & OPEN_SIDES) != 1 << opposite(stair->direction) ||
           (grid->cells[stair->well] & OPEN_SIDES) != 1 << stair->direction;
}

static void prepare_rooms(Scope *scope, Window *window, Stage *stage) {
    Points *points = strewi_listed_begin(window, stage);
    for (int i = 0; i < scope->plan->rooms.count; i++) {
        const Room *room = &scope->plan->rooms.items[i];
        strewi_listed_add(points, posed_site(scope->plan, SITE_ROOM, room->middle, &room->transform, i),
                          hash_join(room->id, site_salt(SITE_ROOM)), NO_PICK);
    }
    strewi_listed_end(stage);
}

static int room_addresses(const Scope *scope, const Site *site, int index, Address *address) {
    const Integers *cells = &scope->plan->grid.rooms.items[site->item].cells;
    *address = address_of_cell(layout_cell(&scope->plan->grid, cells->items[index]));
    return cells->count;
}

static void prepare_markers(Scope *scope, Window *window, Stage *stage) {
    Points *points = strewi_listed_begin(window, stage);
    for (int i = 0; i < scope->plan->markers.count; i++) {
        const Marker *marker = &scope->plan->markers.items[i];
        strewi_listed_add(points, posed_site(scope->plan, SITE_MARKER, marker->cell, &marker->transform, i), marker->id,
                          NO_PICK);
    }
    strewi_listed_end(stage);
}

static uint64_t marker_layer_id(const Scope *scope, const Site *site, Address address) {
    (void)scope;
    (void)address;
    return (uint64_t)site->item;
}

/* A flight's front is its foot. */
static void prepare_stairs(Scope *scope, Window *window, Stage *stage) {
    const LevelLayout *grid = &scope->plan->grid;
    Points *points = strewi_listed_begin(window, stage);
    for (int i = 0; i < grid->stairs.count; i++) {
        const Stair *stair = &grid->stairs.items[i];
        Transform transform =
            transform_at(layout_position(grid, stair->flight), turns_to_face(opposite(stair->direction)));
        Site *site =
            strewi_listed_add(points, posed_site(scope->plan, SITE_STAIR, stair->flight, &transform, i), 0, NO_PICK);
        site->topology = is_ladder(grid, stair) ? TOPOLOGY_LADDER : site->topology;
    }
    strewi_listed_end(stage);
}

static void prepare_gate(Scope *scope, Window *window, Stage *stage) {
    int step = stage->type == SITE_EXIT ? scope->plan->grid.route.count - 1 : 0;
    strewi_listed_add(strewi_listed_begin(window, stage), route_site(scope->plan, stage->type, step), 0, NO_PICK);
    strewi_listed_end(stage);
}

static void prepare_route(Scope *scope, Window *window, Stage *stage) {
    Points *points = strewi_listed_begin(window, stage);
    int count = scope->plan->grid.route.count;
    Fit fit = {0};
    if (stage->rule->pattern.count && count)
        fit = *strewi_pattern_fit(window, stage, &stage->rule->pattern, FIT_STRETCH, (int64_t)count * MICROMETRES);
    window->stages[stage->index].tally.fell_back = fit.fell_back;
    for (int step = 0, piece = 0, drawn_for = -1, zone = -1; step < count; step++) {
        while (piece + 1 < fit.count && fit.pieces[piece + 1].start <= (int64_t)step * MICROMETRES + MICROMETRES / 2)
            piece++;
        /* A stretch of the route draws its zone once. */
        const PatternItem *item = fit.count ? fit.pieces[piece].item : NULL;
        uint64_t bits = hash_join(stage->channels[CHANNEL_VARIANT], (uint64_t)piece);
        const Site site = route_site(scope->plan, SITE_ROUTE, step);
        LoneSite lone;
        const Rows row = strewi_lone_site(&lone, window, stage, &site);
        lone.key = bits;
        if (item && piece != drawn_for)
            zone = strewi_draw_entity(scope, item->entity, item->varies, bits, &(Constraints){.row = &row});
        drawn_for = piece;
        strewi_listed_add(points, site, 0, item && zone >= 0 ? pick_of(scope->ruleset, zone, false) : NO_PICK);
    }
    strewi_listed_end(stage);
}

/* Whether a rule places pieces that are open on some sides. Anything else faces one street squarely. */
static bool places_arms(const Scope *scope, const Rule *rule) {
    bool has_arms = false;
    for (int i = 0; i < rule->place.map.count; i++)
        has_arms |= strewi_topology_sides(rule->place.map.items[i].topology) > 0;
    for (int i = 0; i < scope->ruleset->entity_count; i++)
        has_arms |= rule->places[i] && scope_entity(scope, i)->open > 0;
    return has_arms;
}

static void prepare_junctions(Scope *scope, Window *window, Stage *stage) {
    const Plan *plan = scope->plan;
    const bool has_arms = places_arms(scope, stage->rule);
    Points *points = strewi_listed_begin(window, stage);
    for (int cell = 0; cell < plan->grid.cell_count; cell++) {
        if (!plan_is_open(plan, cell))
            continue;
        Site site = strewi_cell_site(plan, stage->type, cell);
        site.position.y += stage->type == SITE_CEILING ? plan->grid.height : 0;
        if (has_arms)
            site.rotation = quaternion_from_yaw(strewi_junction_yaw(plan, cell) + 90 * site.turns);
        strewi_listed_add(points, site, 0, NO_PICK);
    }
    strewi_listed_end(stage);
}

const SiteSource strewi_room_source = {prepare_rooms, strewi_listed_list, .addresses = room_addresses};
const SiteSource strewi_marker_source = {prepare_markers, strewi_listed_list, .layer_id = marker_layer_id};
const SiteSource strewi_stair_source = {prepare_stairs, .list = strewi_listed_list};
const SiteSource strewi_gate_source = {prepare_gate, .list = strewi_listed_list};
const SiteSource strewi_route_source = {prepare_route, .list = strewi_listed_list};
const SiteSource strewi_junction_source = {prepare_junctions, .list = strewi_listed_list};
