/* What each stage needs of the others, and how far that reaches. Every metre here is cooked twice at a window's edge.
 */
#include "lib/clearance/clearance.h"
#include "lib/cook/stages.h"
#include "lib/cook/windows.h"
#include "lib/operations/operations.h"
#include "lib/points/host_mesh.h"

enum { FEW_SITES = 64 };

static bool on_whole_cells(const Stage *stage) {
    return stage_has(stage, SITES_ARE_CELLS) && !stage->rule->divide[0];
}

/* Along X or Z. The frames of the grid turn only by quarters, so there a box's corners reach no farther than its sides.
 */
static double own_reach(const Scope *scope, const Stage *stage, double edited_reach) {
    const Rule *rule = stage->rule;
    double x = max_of(-rule->bounds.min.x, rule->bounds.max.x), z = max_of(-rule->bounds.min.z, rule->bounds.max.z);
    bool square = on_whole_cells(stage) || stage_has(stage, SITES_ARE_SQUARE);
    /* A piece is stretched to less than twice its width, but for one that takes a whole side. */
    double stretch = rule_lays(rule) || rule->replaces ? 2 : 1;
    /* A mitre slants a piece's ends. */
    x = x * stretch + (stage_has(stage, SITES_BEND | SITES_ARE_ON_BENDS) ? MITRE_LIMIT * z : 0);
    double reach = square ? max_of(x, z) : sqrt(x * x + z * z);
    /* So is a storey in height, which a tilt turns sideways. */
    reach *= rule->stack.count && !all_are(rule->variation.rotate, 3, 0) ? 2 : 1;
    bool slotted = rule->replaces || stage_has(stage, SITES_ARE_OPEN | SITES_ARE_PLANNED) || rule->filler.given;
    reach = slotted ? max_of(reach, max_of(scope->ruleset->grid.cell, plan_widest_side(scope->plan))) : reach;
    if (rule->align > 0 || rule->follow == FOLLOW_SLOPED || stage_has(stage, SITES_MAY_TILT))
        reach += max_of(-rule->bounds.min.y, rule->bounds.max.y);
    /* What rests has the middle of its base where its pivot would be. */
    if (stage_seats(stage)) {
        for (int axis = 0; axis < 3; axis++)
            reach += max_of(fabs(rule->variation.offset[axis].min), fabs(rule->variation.offset[axis].max));
        reach += max_of(-rule->bounds.min.y, 0);
    }
    /* What lines a wall is moved out by its depth and to the wall's face, and looks at the doorways beside that. */
    if (stage_has(stage, SITES_LINE_WALLS))
        reach += rule->bounds.max.z - rule->bounds.min.z + scope->ruleset->grid.cell;
    /* Furniture is moved by its bounds, and may slide. */
    if (stage_is_fitted(stage)) {
        const double width = rule->bounds.max.x - rule->bounds.min.x, depth = rule->bounds.max.z - rule->bounds.min.z;
        reach = max_of(reach, sqrt(width * width + depth * depth)) + fabs(rule->setback) +
                (rule->on == SITE_AROUND || rule->against > AGAINST_CORNER
                     ? 0
                     : slide_limit(scope, max_of(width, depth)) + scope->ruleset->grid.cell / 4);
    }
    reach += rule->keeps_clear + 2 * rule->seating;
    double footprint = 0;
    for (int i = 0; stage->rule->has_footprints && i < scope->ruleset->entity_count; i++)
        if (rule->places[i])
            footprint =
                max_of(footprint, max_int(scope_entity(scope, i)->cells.width, scope_entity(scope, i)->cells.depth) *
                                      scope->ruleset->grid.cell);
    return max_of(reach, stretch * edited_reach) + footprint;
}

/* The farthest apart that two of the rule's placements can be and still be too near. */
static double spacing_of(const Scope *scope, const Rule *rule) {
    double spacing = rule->spacing.distance;
    for (int i = 0; rule->spacing.by_size && i < scope->ruleset->entity_count; i++) {
        const Entity *entity = scope_entity(scope, i);
        if (rule->places[i])
            spacing = max_of(
                spacing, (entity->spacing > 0 ? entity->spacing : entity->level.size.x) *
                             max_of(fabs(rule->variation.scale.axes[0].min), fabs(rule->variation.scale.axes[0].max)));
    }
    return spacing;
}

static void set_conflicts(const Scope *scope, Stage *stage) {
    const Rule *rule = stage->rule;
    double spacing = spacing_of(scope, rule);
    double reach = stage->host_reach + own_reach(scope, stage, 0);
    bool moves = stage->rule->has_footprints || rule_moves_sideways(rule) || stage_has(stage, SITES_ARE_FURNITURE);
    bool one_layer =
        scope->plan->grid.tiers == 1 || rule->bounds.max.y - rule->bounds.min.y <= scope->plan->grid.height;
    /* The least distance that its sites keep by themselves. */
    double apart =
        rule_packs(rule) && (one_layer || stage->shape || !scope->plan->grid.cell_count) ? rule->spacing.distance
        : stage_has(stage, SITES_ARE_GATES)                                              ? INFINITY
        : on_whole_cells(stage) && one_layer && !stage_has(stage, SITES_ARE_STACKED)     ? scope->ruleset->grid.cell
                                                                                         : 0;
    /* The boxes of bent pieces overlap wherever those meet. */
    double conflict = max_of((rule->blocks && !rule->bend) || rule->has_footprints ? 2 * reach : 0,
                             spacing > 0 ? spacing + 2 * (moves ? reach : stage->host_reach) : 0);
    stage->pin_conflict = stage->edits.pinned && conflict > 0 ? spacing + 2 * stage->reach : 0;
    stage->conflict = conflict > apart && !stage->proven ? conflict : 0;
}

static Bounds with_spaces(const Scope *scope, const Stage *stage, Bounds region) {
    return stage->rule->blocks && !stage->proven && scope->plan->grid.cell_count
               ? strewi_ways_surroundings(scope, region, stage->reach)
               : region;
}

Bounds strewi_stage_neighbourhood(const Scope *scope, const Stage *stage, Bounds region) {
    region = with_spaces(scope, stage, region);
    if (stage->proven || (stage->pin_conflict <= 0 && !(stage->rule->blocks && scope->reservations)))
        return region;
    /* The winners are judged once more round the pins, which are first judged among themselves. */
    Bounds wide = bounds_grow(with_spaces(scope, stage, bounds_grow(region, stage->pin_conflict)), stage->pin_conflict);
    return strewi_pins_near(scope, stage, wide) || strewi_reserved_near(scope, stage, wide) ? wide : region;
}

static void add_need(Scope *scope, Stage *stage, const Stage *other, double reach) {
    PUSH(scope->arena, stage->needs, (Need){other->index, reach, false});
    stage->depth = max_of(stage->depth, reach + other->depth);
}

/* A wall is only known once every override has had its turn. */
static void add_feed(Scope *scope, Stage *stage, Stage *other, double reach, const Integers *overrides) {
    other->links.feeds = true;
    add_need(scope, stage, other, reach);
    for (int i = 0; other->rule->is_wall && i < overrides->count; i++) {
        const Stage *override = &scope->stages.items[overrides->items[i]];
        if (strewi_is_host(scope, override->rule, other->rule))
            add_need(scope, stage, override, reach + override->halo);
    }
}

/* A point may be anywhere on its host, so each window cooks the hosts from far round it. Where those have many points
 * each, that is little work, and windows need only be so large that their own points are as much. */
static void add_host_meshes(Scope *scope, Stage *stage, Stage *other, const Integers *overrides) {
    const double depth = stage->depth, points = stage_ground_density(stage), hosts = stage_ground_density(other);
    stage->depth = 0;
    add_feed(scope, stage, other, stage_extent(other) + stage_host_margin(stage), overrides);
    /* The hosts may be all on a little of that ground. */
    const double all = bounds_area(other->bounds), near = 4 * stage->depth * stage->depth;
    const double share = points > 0 && near > 0 ? sqrt(hosts * min_of(all / near, 1) / points) : 1;
    /* What lines a wall is judged for the ways each time that it is cooked, which is never little work. */
    stage->depth = max_of(depth, stage->depth * (stage_has(other, SITES_LINE_WALLS) ? 1 : min_of(share, 1)));
}

/* Each window cooks all of the other's placements. Unless those are few, there must be few windows. */
static void add_whole_feed(Scope *scope, Stage *stage, Stage *other, const Integers *overrides) {
    const double depth = stage->depth, area = bounds_area(other->bounds);
    if (bounds_are_empty(other->bounds) || bounds_are_empty(stage->bounds))
        return;
    add_feed(scope, stage, other, INFINITY, overrides);
    stage->depth = area * stage_ground_density(other) < MIN_SITES
                       ? depth
                       : max_of(depth, vec2_distance(other->bounds.min, other->bounds.max) / 2);
}

/* `near` holds every anchor whose placement is judged together with one of the stage's. */
static void link_to(Scope *scope, Stage *stage, Stage *other, Bounds near, const Integers *overrides) {
    const Rule *rule = stage->rule;
    double distance = rule_looks(rule) ? strewi_looks_for(scope, rule, other->rule) : -1;
    const bool is_on_mesh = stage_has(stage, SITES_ARE_ON_MESHES) && strewi_is_host(scope, rule, other->rule);
    if (is_on_mesh)
        add_host_meshes(scope, stage, other, overrides);
    /* A formula also measures from parts, and from the middle of a footprint. */
    const double start = (rule->formulas.measured.count && (rule->has_parts || rule->has_footprints)) ||
                                 stage_has(stage, SITES_ARE_FURNITURE)
                             ? stage->reach
                             : stage->host_reach;
    if (distance == INFINITY)
        add_whole_feed(scope, stage, other, overrides);
    else if (distance > 0 || (distance >= 0 && !is_on_mesh))
        add_feed(scope, stage, other, distance > 0 ? distance + other->reach + start : 0, overrides);
    if (rule->layer != LAYER_NONE && strewi_share_layer(stage, other)) {
        add_need(scope, stage, other,
                 rule->has_footprints || other->rule->has_footprints ? stage->reach + other->reach
                 : rule->divide[0] || other->rule->divide[0]         ? scope->ruleset->grid.cell
                                                                     : 0);
        stage->links.yields_layer = other->links.claims_layer = true;
    }
    if (strewi_share_ground(stage, other))
        add_need(scope, stage, other, 0);
    if (rule->blocks && !stage->proven && other->links.is_obstacle &&
        !bounds_are_empty(bounds_intersection(bounds_grow(near, stage->reach + other->reach), other->bounds))) {
        int index = stage->needs.count;
        add_feed(scope, stage, other, stage->reach + other->reach, overrides);
        stage->needs.items[index].as_obstacle = true;
    }
    if (other == stage->manual_part && stage->conflict > 0)
        add_feed(scope, stage, other, spacing_of(scope, rule) + 2 * stage->reach, overrides);
}

void strewi_stage_link(Scope *scope, Stage *stage) {
    const Rule *rule = stage->rule;
    for (const Stage *other = scope->stages.items;
         rule->hosts.count && !stage_has(stage, SITES_ARE_ON_MESHES) && other < stage; other++)
        stage->host_reach =
            strewi_is_host(scope, rule, other->rule) ? max_of(stage->host_reach, other->reach) : stage->host_reach;
    stage->reach = stage->host_reach + own_reach(scope, stage, rule->edited_reach);
    set_conflicts(scope, stage);
    stage->room_reach = 0;
    for (int i = 0; rule->blocks && !stage_has(stage, SITES_ARE_ON_MESHES) && stage->room_reach <= 0 &&
                    i < scope->polygon_rooms.count;
         i++)
        if (!bounds_are_empty(
                bounds_intersection(scope->plan->blocks.items[scope->polygon_rooms.items[i]].bounds, stage->bounds)))
            stage->room_reach = scope->widest_polygon_room + stage->reach;
    stage->needs.count = 0;
    stage->depth = 0;
    Integers overrides = scope->overrides;
    while (overrides.count && overrides.items[overrides.count - 1] >= stage->index)
        overrides.count--;
    Bounds near =
        bounds_are_empty(stage->bounds) ? stage->bounds : strewi_stage_neighbourhood(scope, stage, stage->bounds);
    bool has_needs = rule_looks(rule) || rule->blocks || stage->manual_part || strewi_share_layer(stage, stage) ||
                     stage_has(stage, SITES_ARE_CUT);
    for (Stage *other = scope->stages.items; has_needs && other < stage; other++) {
        bool claimed = other->links.claims_layer;
        if (other->rule->marks_zones)
            continue;
        link_to(scope, stage, other, near, &overrides);
        if (other->links.claims_layer != claimed)
            strewi_stage_compile(scope, other);
    }
    strewi_stage_compile(scope, stage);
    stage->depth += stage->halo + (stage->rule->blocks && !stage->proven && scope->plan->grid.cell_count
                                       ? scope->plan->grid.cell + 2 * stage->reach
                                       : 0);
    /* Few windows will meet such a stage, so it should not make them all large. */
    if (bounds_area(stage->bounds) * stage_ground_density(stage) < FEW_SITES &&
        bounds_area(stage->bounds) < stage->depth * stage->depth)
        stage->depth = 0;
}

void strewi_stages_find_obstacles(Scope *scope) {
    const LevelLayout *grid = &scope->plan->grid;
    double highest = -INFINITY;
    bool later_blocker = false;
    for (int i = 0; i < scope->stages.count; i++)
        if (scope->stages.items[i].rule->replaces)
            PUSH(scope->arena, scope->overrides, i);
    for (int i = scope->stages.count - 1; i >= 0; i--) {
        Stage *stage = &scope->stages.items[i];
        const Rule *rule = stage->rule;
        bool grounded = !stage->shape && plan_is_square(scope->plan) && stage_has(stage, SITES_ARE_ON_FLOORS);
        if (stage->rule->blocks)
            highest = max_of(highest, grounded ? (grid->tiers - 1) * grid->height +
                                                     max_of(max_of(rule->bounds.max.y, rule->edited_reach),
                                                            scope->ruleset->agent.height)
                                               : INFINITY);
        stage->highest = highest;
        stage->links.is_obstacle &= later_blocker;
        later_blocker |= stage->rule->blocks;
    }
}
