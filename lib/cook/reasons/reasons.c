#include "lib/cook/reasons/reasons.h"

#include "lib/clearance/faults.h"
#include "lib/operations/edit/edit.h"
#include "lib/operations/figures.h"
#include "lib/points/clauses.h"
#include "lib/points/refusal.h"

_Static_assert((int)WAY_FAULT_COUNT <= (int)MAX_KINDS, "a tally counts each kind");

Location strewi_edit_location(const Scope *scope, int step, int rival) {
    return rival < 0             ? NOWHERE
           : step == STEP_FROZEN ? scope->ruleset->edits.regions.items[rival].json->key_location
           : step == STEP_PIN    ? edit_location(scope_edit(scope, rival))
                                 : NOWHERE;
}

const char *strewi_location_text(Arena *arena, Location location) {
    return location.source ? strewi_format(arena, "%s:%d", location.source->path, strewi_location_line(location)) : "";
}

static const char *demand_cause(const Stage *stage) {
    const Rule *rule = stage->rule;
    if (stage->manual)
        return "\"at\" does not name it";
    if (rule->has_count)
        return rule->every[0] ? "\"every\" and \"count\" take other sites" : "\"count\" takes other sites";
    if (rule->has_budget)
        return rule->every[0] ? "\"every\" and \"budget\" take other sites" : "\"budget\" takes other sites";
    return rule->every[0] ? "\"every\" skips it" : "\"at\" has taken it";
}

const char *strewi_cause_text(Arena *arena, const Stage *stage, int step, int kind) {
    static const char *const causes[STEP_COUNT] = {
        [STEP_AVOID] = "it is too near something in \"avoid\"",
        [STEP_NEAR] = "it is too far from something in \"near\"",
        [STEP_MASK] = "its draw is above the \"mask\"",
        [STEP_CLUMP] = "it is outside every \"clump\"",
        [STEP_BARE] = "none of its ground both passes the rule's filters and is left by earlier layers",
        [STEP_COVERED] = "earlier layers cover all of its ground",
        [STEP_UNDERGROUND] = "it is not \"exposed\": it is in the ground",
        [STEP_ENCLOSED] = "it is not \"exposed\": it is inside another host",
        [STEP_DENSITY] = "the \"density\" there is too low for it",
        [STEP_CHANCE] = "its draw is above the \"chance\"",
        [STEP_OBJECTION] = "its pin cannot stand there",
        [STEP_FOOTPRINT] = "there are not enough free cells for the entity's \"cells\"",
        [STEP_BERTH] = "no stretch of the wall there is free for it",
        [STEP_SEATS] = "it would leave no room for what goes round it",
        [STEP_SHORT_RUN] = "too little of the wall is free for the \"pattern\"",
        [STEP_BROKEN_RUN] = "a rigid piece of the \"pattern\" cannot stand on that wall",
        [STEP_LAYER] = "it already holds an entity of the same layer",
        [STEP_FROZEN] = "it is in a frozen region",
        [STEP_PIN] = "it is in the way of a pin",
        [STEP_OVERLAP] = "it would overlap something that blocks"};
    static const char *const conflicts[] = {
        [CONFLICT_OVERLAP] = "it would overlap another of the same rule",
        [CONFLICT_CELLS] = "its \"cells\" would overlap those of another of the same rule",
        [CONFLICT_CLEARING] = "it and another of the same rule would not both have their \"keep_clear\"",
        [CONFLICT_SPACING] = "it would be within the \"spacing\" of another of the same rule"};
    static const char *const rests[] = {[REST_STEEP] = "the surface is too steep to rest on",
                                        [REST_CRAMPED] = "it would cut into its host",
                                        [REST_UNSUPPORTED] = "not all of its base would be supported"};
    if (step < STEP_CLAUSES)
        return strewi_format(arena, "it does not pass \"%s\" in \"where\"", stage->rule->where.items[step].name);
    return step == STEP_DEMAND  ? demand_cause(stage)
           : step == STEP_MAP   ? strewi_refusal_text((Refusal)kind)
           : step == STEP_CROWD ? conflicts[kind]
           : step == STEP_REST  ? rests[kind]
           : step == STEP_WAY   ? strewi_way_fault_text(kind)
                                : causes[step];
}

const char *strewi_step_reason(Arena *arena, const Scope *scope, const Stage *stage, int step, int rival) {
    if (step == STEP_OBJECTION)
        return strewi_objection_text((Objection)rival);
    const char *cause = strewi_cause_text(arena, stage, step, step_has_kinds(step) ? rival : 0);
    if (rival < 0 || step_has_kinds(step))
        return cause;
    if (step == STEP_FROZEN || step == STEP_PIN)
        return strewi_format(arena, "%s, from %s", cause,
                             strewi_location_text(arena, strewi_edit_location(scope, step, rival)));
    return strewi_format(arena, "%s, from rule \"%s\"", cause, scope->stages.items[rival].rule->name);
}

static const char *demand_figures(Arena *arena, Points *points, int row) {
    const Stage *stage = points->stage;
    const Rule *rule = stage->rule;
    Site site = point_site(points, row);
    if (stage->manual_part && table_get(&stage->manual_part->chosen, point_draw_key(points, row, CHANNEL_SELECT)) >= 0)
        return "\"at\" has taken it";
    if (!stage->manual && rule->per && !strewi_group_of(points->scope, &site, (Group)rule->per))
        return strewi_format(arena, "it is in no %s, which \"per\" counts by", strewi_group_names[rule->per]);
    return NULL;
}

static const char *refusal_figures(Arena *arena, Points *points, int row) {
    const Pick *pick = &points->picks[row];
    Site site = point_site(points, row);
    const Entity *base = pick->base >= 0 ? scope_entity(points->scope, pick->base) : NULL;
    if (points->rivals[row] >= REFUSAL_WEIGHTS)
        return NULL;
    if (!base)
        return !points->stage->rule->place.map.count ? NULL
               : site.type == SITE_MARKER ? strewi_format(arena, "\"place\" has no piece for a marker of type %s",
                                                          points->scope->plan->markers.items[site.item].type)
                                          : strewi_format(arena, "\"place\" has no piece for its topology, %s",
                                                          strewi_topology_names[site.topology]);
    const char *name =
        strewi_format(arena, pick->flags & PICK_VARIES ? "each variant of \"%s\"" : "\"%s\"", base->level.name);
    switch (points->rivals[row]) {
    case REFUSAL_DOORWAY:
        return strewi_format(arena, "it would close a doorway, as %s has no \"gap\" that the agent fits through", name);
    case REFUSAL_ONE_SIDE:
        return strewi_format(arena, "%s has one side, and the wall that it would replace is seen from both", name);
    case REFUSAL_LOCK:
        return strewi_format(arena, "the gap in %s would lead round a lock", name);
    case REFUSAL_ANGLE:
        return strewi_format(arena, "the \"angles\" of %s leave out its corner, of %s degrees", name,
                             FIGURE_TEXT(site.angle));
    case REFUSAL_COST:
        return strewi_format(arena, "%s costs more than the %s that is left of the \"budget\"", name,
                             FIGURE_TEXT(strewi_point_max_cost(points, row)));
    default:
        return NULL;
    }
}

static const char *footprint_figures(Arena *arena, const Points *points, int row) {
    const Entity *entity = scope_entity(points->scope, points->picks[row].entity);
    return strewi_format(arena, "there are not enough free cells for the \"cells\" of \"%s\", %d by %d",
                         entity->level.name, entity->cells.width, entity->cells.depth);
}

static const char *berth_figures(Arena *arena, Points *points, int row) {
    const Site site = point_site(points, row);
    if (site_lacks_corner(points->stage->rule, &site))
        return "this wall ends in no corner";
    const BerthFigures figures = strewi_berth_figures(points, row);
    return strewi_format(arena,
                         "\"%s\" needs %s m of wall%s, %s m deep, and the longest free stretch of this wall is %s m",
                         scope_entity(points->scope, points->picks[row].entity)->level.name, FIGURE_TEXT(figures.width),
                         points->stage->rule->against == AGAINST_CORNER ? " in the corner" : " near here",
                         FIGURE_TEXT(figures.depth), FIGURE_TEXT(figures.longest));
}

/* NULL where the cause says it all. */
static const char *figures_of(Arena *arena, Points *points, int row, int step) {
    switch (step) {
    case STEP_AVOID:
    case STEP_NEAR:
        return strewi_distance_figures(arena, points, row, step == STEP_NEAR);
    case STEP_MASK:
        return strewi_mask_figures(arena, points, row);
    case STEP_UNDERGROUND:
    case STEP_ENCLOSED:
        return strewi_burial_figures(arena, points, row, step);
    case STEP_CHANCE:
        return strewi_chance_figures(arena, points, row);
    case STEP_DEMAND:
        return demand_figures(arena, points, row);
    case STEP_MAP:
        return refusal_figures(arena, points, row);
    case STEP_FOOTPRINT:
        return footprint_figures(arena, points, row);
    case STEP_BERTH:
        return berth_figures(arena, points, row);
    case STEP_REST:
        return strewi_rest_figures(arena, points, row);
    case STEP_OVERLAP:
        return strewi_overlap_figures(arena, points, row);
    case STEP_CROWD:
        return strewi_crowd_figures(arena, points, row);
    default:
        return step < STEP_CLAUSES ? strewi_clause_figures(arena, points, row, step) : NULL;
    }
}

const char *strewi_drop_reason(Arena *arena, Points *points, int row, int step) {
    points_need(points, COLUMN_KEY);
    const char *figures = figures_of(arena, points, row, step);
    return figures ? figures
                   : strewi_step_reason(arena, points->scope, points->stage, step, point_rival(points, row, step));
}
