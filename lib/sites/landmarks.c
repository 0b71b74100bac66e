/* The few places that the plan itself knows: rooms, stairs, markers, entry, exit, the route and junctions. */
#include "lib/cook/steps.h"
#include "lib/sites/runs.h"

static Site *add_site(const Stage *stage, Rows *rows, Site site, uint64_t id) {
    Site *added = rows_add(rows, stage_key(stage, id ? id : address_hash(site.address, site.type)), NO_PICK);
    *added = site;
    return added;
}

/* Faces the way that the route goes on, or at its end the way that it came. */
static Site route_site(const Plan *plan, SiteType type, int step) {
    const Integers *route = &plan->grid.route;
    int cell = route->count ? route->items[step] : type == SITE_EXIT ? plan->grid.exit : plan->grid.entry;
    Site site = strewi_cell_site(plan, type, cell);
    if (route->count > 1) {
        Point next = layout_position(&plan->grid, route->items[step + 1 < route->count ? step + 1 : step - 1]);
        site.rotation = quaternion_from_yaw(strewi_yaw_towards(next.x - site.position.x, next.z - site.position.z));
    }
    return site;
}

static void list_route(Cook *cook, const Stage *stage, Rows *rows) {
    const Plan *plan = &cook->plan;
    const Patterns *patterns = &stage->rule->pattern;
    int count = plan->grid.route.count;
    Fit fit = {0};
    if (patterns->count && count)
        fit = strewi_cached_fit(
            cook->worker, stage,
            (FitRequest){patterns->items, patterns->count, FIT_STRETCH, false, (int64_t)count * MICROMETRES, 0});
    cook->worker->tallies[stage->index].fell_back = fit.fell_back;
    for (int step = 0, piece = 0; step < count; step++) {
        add_site(stage, rows, route_site(plan, SITE_ROUTE, step), 0);
        while (piece + 1 < fit.count && fit.pieces[piece + 1].start <= (int64_t)step * MICROMETRES + MICROMETRES / 2)
            piece++;
        /* A stretch of the route draws its zone once. */
        if (fit.count)
            rows->picks[step] =
                pick_of(strewi_draw_entity(cook, fit.pieces[piece].item->entity, fit.pieces[piece].item->varies,
                                           hash_join(stage->channels[CHANNEL_VARIANT], (uint64_t)piece), NULL),
                        false);
    }
}

static Site posed_site(const Plan *plan, SiteType type, int cell, const Pose *pose, int item) {
    Site site = strewi_cell_site(plan, type, cell);
    site.position = pose->position;
    site.anchor = spot_of(pose->position);
    site.rotation = pose->rotation;
    site.item = item;
    return site;
}

static bool is_ladder(const LevelLayout *grid, const Stair *stair) {
    return (grid->cells[stair->flight] & OPEN_SIDES) != 1 << opposite(stair->direction) ||
           (grid->cells[stair->well] & OPEN_SIDES) != 1 << stair->direction;
}

static void list_landmarks(Cook *cook, Stage *stage) {
    const Plan *plan = &cook->plan;
    const LevelLayout *grid = &plan->grid;
    SiteType on = (SiteType)stage->rule->on;
    Rows *rows = strewi_listed_begin(cook, stage);
    for (int i = 0; on == SITE_ROOM && i < plan->rooms.count; i++)
        add_site(stage, rows, posed_site(plan, on, plan->rooms.items[i].middle, &plan->rooms.items[i].pose, i),
                 hash_join(plan->rooms.items[i].id, on));
    for (int i = 0; on == SITE_MARKER && i < plan->markers.count; i++)
        add_site(stage, rows, posed_site(plan, on, plan->markers.items[i].cell, &plan->markers.items[i].pose, i),
                 plan->markers.items[i].id);
    /* A flight's front is its foot. */
    for (int i = 0; on == SITE_STAIR && i < grid->stairs.count; i++) {
        Pose pose = pose_at(layout_position(grid, grid->stairs.items[i].flight),
                            turns_to_face(opposite(grid->stairs.items[i].direction)));
        Site *site = add_site(stage, rows, posed_site(plan, on, grid->stairs.items[i].flight, &pose, i), 0);
        site->topology = is_ladder(grid, &grid->stairs.items[i]) ? TOPOLOGY_LADDER : site->topology;
    }
    if (on == SITE_ENTRY || on == SITE_EXIT)
        add_site(stage, rows, route_site(plan, on, on == SITE_EXIT ? grid->route.count - 1 : 0), 0);
    if (on == SITE_ROUTE)
        list_route(cook, stage, rows);
    for (int cell = 0; (on == SITE_FLOOR || on == SITE_CEILING) && cell < grid->cell_count; cell++)
        if (plan_is_open(plan, cell))
            add_site(stage, rows, strewi_cell_site(plan, on, cell), 0)->position.y +=
                on == SITE_CEILING ? grid->height : 0;
    strewi_listed_end(cook, stage);
}

const SiteSource strewi_landmark_source = {list_landmarks, .sites = strewi_listed_sites};
