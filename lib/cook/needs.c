/* What each stage needs of the others, and how far that reaches. Every metre here is cooked twice at a window's edge.
 */
#include "lib/cook/steps.h"
#include "lib/edits/edits.h"

enum {
    ROUNDS_REACH = 7, /* conflicts that a verdict can cross in the rounds of competition.c */
    FEW_SITES = 64
};

static bool on_whole_cells(const Cook *cook, const Rule *rule) {
    return (ON(FLOOR) | ON(CEILING) | ON(BLOCK)) >> rule->on & 1 && rule->shape < 0 && !rule->divide[0] &&
           !cook->plan.grid.junctions;
}

/* Along X or Z. The frames of the grid turn only by quarters, so there a box's corners reach no farther than its sides.
 */
static double own_reach(const Cook *cook, const Stage *stage, double edited_reach) {
    const Rule *rule = stage->rule;
    double x = greater(-rule->bounds.least.x, rule->bounds.most.x),
           z = greater(-rule->bounds.least.z, rule->bounds.most.z);
    bool square = on_whole_cells(cook, rule) || (rule->on == SITE_WALL && rule->shape < 0);
    /* A piece is stretched to less than twice its width, but for one that takes a whole side. */
    double stretch = rule_lays(rule) || rule->replaces ? 2 : 1;
    x *= stretch;
    double reach = square ? greater(x, z) : sqrt(x * x + z * z);
    bool slotted = rule->replaces || rule->on == SITE_DOORWAY || rule->on == SITE_FIXTURE || rule->filler.given;
    reach = slotted ? greater(reach, greater(cook->ruleset->grid.cell, cook->plan.street_span)) : reach;
    if (rule->align > 0 || rule->follow == FOLLOW_SLOPED || rule->on == SITE_PLACEMENT)
        reach += greater(-rule->bounds.least.y, rule->bounds.most.y);
    double footprint = 0;
    for (int i = 0; stage->has_footprints && i < cook->ruleset->entity_count; i++)
        if (rule->places[i])
            footprint =
                greater(footprint, most_of(cook_entity(cook, i)->cells.width, cook_entity(cook, i)->cells.depth) *
                                       cook->ruleset->grid.cell);
    return greater(reach, stretch * edited_reach) + footprint;
}

/* The farthest apart that two of the rule's placements can be and still be too near. */
static double spacing_of(const Cook *cook, const Rule *rule) {
    double spacing = rule->spacing.distance;
    for (int i = 0; rule->spacing.by_size && i < cook->ruleset->entity_count; i++) {
        const Entity *entity = cook_entity(cook, i);
        if (rule->places[i])
            spacing = greater(spacing, (entity->spacing > 0 ? entity->spacing : entity->level.size.x) *
                                           greater(fabs(rule->variation.scale.axes[0].least),
                                                   fabs(rule->variation.scale.axes[0].most)));
    }
    return spacing;
}

static void set_halo(const Cook *cook, Stage *stage, double host_reach) {
    const Rule *rule = stage->rule;
    double spacing = spacing_of(cook, rule);
    double reach = host_reach + own_reach(cook, stage, 0);
    bool moves = stage->has_footprints || rule->variation.offset[0].least != 0 || rule->variation.offset[0].most != 0 ||
                 rule->variation.offset[2].least != 0 || rule->variation.offset[2].most != 0;
    bool one_layer = cook->plan.grid.tiers == 1 || rule->bounds.most.y - rule->bounds.least.y <= cook->plan.grid.height;
    /* The least distance that its sites keep by themselves. */
    double apart = rule_packs(rule) && (one_layer || stage->shape || !cook->plan.grid.cell_count)
                       ? rule->spacing.distance
                   : rule->on == SITE_ENTRY || rule->on == SITE_EXIT                     ? INFINITY
                   : on_whole_cells(cook, rule) && one_layer && rule->on != SITE_CEILING ? cook->ruleset->grid.cell
                                                                                         : 0;
    double conflict = greater(stage->blocks || stage->has_footprints ? 2 * reach : 0,
                              spacing > 0 ? spacing + 2 * (moves ? reach : host_reach) : 0);
    stage->pin_conflict = stage->edits.pinned && conflict > 0 ? spacing + 2 * stage->reach : 0;
    stage->crowds = conflict > apart && !stage->proven;
    stage->conflict = stage->crowds ? conflict : 0;
    stage->halo = ROUNDS_REACH * stage->conflict + (rule->replaces && stage->lays ? host_reach : 0);
}

static Region with_spaces(const Cook *cook, const Stage *stage, Region region) {
    return stage->blocks && !stage->proven && cook->plan.grid.cell_count
               ? strewi_ways_surroundings(cook, region, stage->reach)
               : region;
}

Region strewi_stage_neighbourhood(const Cook *cook, const Stage *stage, Region region) {
    region = with_spaces(cook, stage, region);
    if (stage->proven || (stage->pin_conflict <= 0 && !(stage->blocks && cook->reservations)))
        return region;
    /* The winners are judged once more round the pins, which are first judged among themselves. */
    Region wide = region_grow(with_spaces(cook, stage, region_grow(region, stage->pin_conflict)), stage->pin_conflict);
    return strewi_pins_near(cook, stage, wide) || strewi_reserved_near(cook, stage, wide) ? wide : region;
}

Region strewi_stage_surroundings(const Cook *cook, const Stage *stage, Region region) {
    if (region_is_empty(region = region_meet(region, stage->bounds)))
        return region;
    return region_meet(region_grow(strewi_stage_neighbourhood(cook, stage, region), stage->halo), stage->bounds);
}

static void add_need(Cook *cook, Stage *stage, const Stage *other, double reach) {
    PUSH(cook->arena, stage->needs, (Need){other->index, reach, false});
    stage->depth = greater(stage->depth, reach + other->depth);
    int first = least_of(stage->family, other->family), second = most_of(stage->family, other->family);
    for (int i = second; first != second && i < cook->stages.count; i++)
        cook->stages.items[i].family = cook->stages.items[i].family == second ? first : cook->stages.items[i].family;
}

/* A wall is only known once every override has had its turn. */
static void add_feed(Cook *cook, Stage *stage, Stage *other, double reach) {
    other->feeds = true;
    add_need(cook, stage, other, reach);
    for (const Stage *between = other + 1; other->is_wall && between < stage; between++)
        if (between->rule->replaces && strewi_is_host(cook, between->rule, other->rule))
            add_need(cook, stage, between, reach + between->halo);
}

static int layered_site(const Rule *rule) {
    return rule->origin == ORIGIN_DOORS || rule->origin == ORIGIN_SOCKET_DOORS ? SITE_DOORWAY : rule->on;
}

bool strewi_share_layer(const Rule *later, const Rule *earlier) {
    static const unsigned by_layer = ~(ON(WALL) | ON(AREA) | ON(PATH));
    int on = layered_site(later);
    return later->layer != LAYER_NONE && later->layer == earlier->layer && on == layered_site(earlier) &&
           by_layer >> on & 1 && !later->replaces && !(on == SITE_DOORWAY && later->layer == LAYER_STRUCTURE);
}

static void link_to(Cook *cook, Stage *stage, Stage *other, double host_reach) {
    const Rule *rule = stage->rule;
    double distance = strewi_looks_for(cook, rule, other->rule);
    if (distance >= 0)
        add_feed(cook, stage, other, distance > 0 ? distance + other->reach + host_reach : 0);
    if (strewi_share_layer(rule, other->rule)) {
        add_need(cook, stage, other,
                 stage->has_footprints || other->has_footprints ? stage->reach + other->reach
                 : rule->divide[0] || other->rule->divide[0]    ? cook->ruleset->grid.cell
                                                                : 0);
        stage->yields_layer = other->claims_layer = true;
    }
    if (stage->blocks && !stage->proven && other->is_obstacle) {
        int index = stage->needs.count;
        add_feed(cook, stage, other, stage->reach + other->reach);
        stage->needs.items[index].as_obstacle = true;
    }
    if (other == stage->manual_part && stage->crowds)
        add_feed(cook, stage, other, spacing_of(cook, rule) + 2 * stage->reach);
}

void strewi_stage_link(Cook *cook, Stage *stage) {
    double host_reach = 0;
    for (const Stage *other = cook->stages.items; other < stage; other++)
        host_reach = strewi_is_host(cook, stage->rule, other->rule) ? greater(host_reach, other->reach) : host_reach;
    stage->reach = host_reach + own_reach(cook, stage, stage->rule->edited_reach);
    set_halo(cook, stage, host_reach);
    stage->needs.count = 0;
    stage->depth = 0;
    for (Stage *other = cook->stages.items; other < stage; other++)
        if (!other->rule->marks_zones)
            link_to(cook, stage, other, host_reach);
    stage->depth +=
        stage->halo +
        (stage->blocks && !stage->proven && cook->plan.grid.cell_count ? cook->plan.grid.cell + 2 * stage->reach : 0);
    /* Few windows will meet such a stage, so it should not make them all large. */
    if (region_area(stage->bounds) * stage->density < FEW_SITES &&
        region_area(stage->bounds) < stage->depth * stage->depth)
        stage->depth = 0;
}

void strewi_stages_find_obstacles(Cook *cook) {
    const LevelLayout *grid = &cook->plan.grid;
    double highest = -INFINITY;
    bool later_blocker = false;
    for (int i = cook->stages.count - 1; i >= 0; i--) {
        Stage *stage = &cook->stages.items[i];
        const Rule *rule = stage->rule;
        bool grounded = rule->shape < 0 && !grid->junctions &&
                        ((ON(FLOOR) | ON(ROOM) | ON(ENTRY) | ON(EXIT) | ON(ROUTE) | ON(AREA)) >> rule->on & 1);
        if (stage->blocks)
            highest = greater(highest, grounded ? (grid->tiers - 1) * grid->height +
                                                      greater(greater(rule->bounds.most.y, rule->edited_reach),
                                                              cook->ruleset->agent.height)
                                                : INFINITY);
        stage->highest = highest;
        stage->is_obstacle &= later_blocker;
        later_blocker |= stage->blocks;
    }
}
