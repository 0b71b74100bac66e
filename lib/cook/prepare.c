/* What a stage works out once for the whole level, before any job. */
#include "lib/clearance/clearance.h"
#include "lib/cook/demands/demands.h"
#include "lib/cook/stages.h"
#include "lib/operations/operations.h"

/* More than any file or engine could take; the limit keeps a slip of the finger from running for days. */
#define MAX_SITES 2e10

/* Points that all overlap one another take time by the square of their number. */
enum { MAX_RIVALS = 20000 };
static bool check_size(Cook *cook, const Stage *stage, bool sweeps) {
    const Rule *rule = stage->rule;
    int errors = cook->diagnostics->error_count;
    double area = bounds_area(stage->bounds);
    if (area == INFINITY && sweeps)
        strewi_error(cook->diagnostics, rule_location(rule, "on"),
                     "rule \"%s\" has no bounds, so it cannot count its sites; give %s", rule->name,
                     stage->shape ? "its terrain \"bounds\"" : "it a \"shape\"");
    if (stage->depth == INFINITY)
        strewi_error(cook->diagnostics, rule_location(rule, "on"),
                     "rule \"%s\" would look at all of a rule that has no end; give its \"toward\" a reach in metres, "
                     "as in toward('trees', 50)",
                     rule->name);
    else if (area < INFINITY && area * stage_ground_density(stage) > MAX_SITES && (sweeps || !cook->tiled))
        strewi_error(cook->diagnostics, rule_location(rule, "on"),
                     "rule \"%s\" has about %s sites, over the limit of %s; thin it, or cook a tile at a time",
                     rule->name, NUMBER_TEXT(floor(area * stage_ground_density(stage))), NUMBER_TEXT(MAX_SITES));
    else if (strewi_sites_at_once(stage) > MAX_SITES_AT_ONCE)
        strewi_error(cook->diagnostics, rule_location(rule, "on"),
                     "rule \"%s\" must weigh about %s sites against one another, over the limit of %d; thin it, or "
                     "lower its spacing, sizes, offsets or distances",
                     rule->name, NUMBER_TEXT(floor(strewi_sites_at_once(stage))), MAX_SITES_AT_ONCE);
    else if (stage_has(stage, SITES_ARRIVE) &&
             stage->density * min_of(area, stage->conflict * stage->conflict) > MAX_RIVALS)
        strewi_error(cook->diagnostics, rule_location(rule, "on"),
                     "each point of rule \"%s\" would compete for its space with over %d others; thin it, or give it a "
                     "wider \"spacing\" and no \"density\"",
                     rule->name, MAX_RIVALS);
    return errors == cook->diagnostics->error_count;
}

static void select_sites(Points *points) {
    strewi_operations_run(points, PHASE_SELECT, PHASE_SELECT);
}

static void collect(void *cook, Points *points) {
    points->stage->source->collect(((Cook *)cook)->scope, points);
}

/* A source may drop sites here, where no window owns them. */
static void watch_everywhere(Cook *cook) {
    cook->window->bounds = bounds_everywhere();
    cook->window->observer = watch_observer(cook->watch);
}

static bool finish_source(Cook *cook, Stage *stage) {
    watch_everywhere(cook);
    strewi_stage_compile(cook->scope, stage);
    bool collects = stage->source->finish && stage->source->finish(cook->scope, cook->window, stage, select_sites);
    cook->window->observer = (Observer){0};
    strewi_stage_compile(cook->scope, stage);
    return !collects || strewi_stage_sweep(cook, stage, stage->bounds, (Wanted){.visit = collect, .context = cook});
}

bool strewi_stage_prepare(Cook *cook, Stage *stage) {
    const Rule *rule = stage->rule;
    Window *window = cook->window;
    window->points.stage = stage;
    watch_everywhere(cook);
    stage->source->prepare(cook->scope, window, stage);
    window->observer = (Observer){0};
    if (!rule->marks_zones)
        strewi_stage_link(cook->scope, stage);
    bool demands = (!stage->edits.only_pins || stage_takes_sides(stage)) &&
                   (stage->manual || rule->every[0] || rule->has_count || rule->has_budget);
    bool ready = check_size(cook, stage, demands) && !window->failure &&
                 (!demands || strewi_demands_meet(cook, stage)) && finish_source(cook, stage);
    return window->failure ? strewi_error(cook->diagnostics, window->failure_location, "%s", window->failure) : ready;
}

bool strewi_stages_prepare(Cook *cook, int count) {
    strewi_ways_prepare(cook->scope);
    strewi_stages_find_obstacles(cook->scope);
    for (int i = 0; i < count; i++) {
        Stage *stage = &cook->scope->stages.items[i];
        bool is_idle = stage->edits.only_pins && !stage->edits.pinned && !stage->rule->is_wall;
        if (!is_idle && (stage->rule->marks_zones || strewi_stage_prepare(cook, stage)))
            continue;
        if (!is_idle && !strewi_cook_fails(cook, stage, NULL))
            return false;
        stage->bounds = bounds_nowhere();
    }
    return true;
}
