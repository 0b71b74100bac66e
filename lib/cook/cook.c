#include "lib/cook/cook.h"

#include "base/pulse.h"
#include "lib/cook/jobs.h"
#include "lib/cook/report.h"
#include "lib/cook/settle.h"
#include "lib/edits/blame.h"

Region strewi_request_region(const Ruleset *ruleset, const CookRequest *request) {
    if (!request->has_tile)
        return ground_everywhere();
    return (Region){{request->tile_x * ruleset->tile, request->tile_z * ruleset->tile},
                    {(request->tile_x + 1.0) * ruleset->tile, (request->tile_z + 1.0) * ruleset->tile}};
}

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Ruleset *ruleset;
    const CookRequest *request;
    Cook *cook; /* NULL after an error */
} Preparation;

static void prepare(void *context) {
    Preparation *preparation = context;
    const CookRequest *request = preparation->request;
    Cook *cook =
        request->planned
            ? strewi_cook_copy(preparation->arena, preparation->diagnostics, preparation->ruleset, request->planned)
            : strewi_cook_plan(preparation->arena, preparation->diagnostics, preparation->ruleset, request->seed);
    if (!cook)
        return;
    cook->tiled = request->has_tile;
    cook->watch = request->watch;
    if (request->plan)
        *request->plan = &cook->plan;
    if (request->plan_only || strewi_cook_settle(cook))
        preparation->cook = cook;
}

static bool preparation_goes_on(void *context) {
    const CookRequest *request = ((const Preparation *)context)->request;
    return !request->progress || request->progress(request->context, 0);
}

Cook *strewi_cook_prepare(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const CookRequest *request) {
    Preparation preparation = {arena, diagnostics, ruleset, request, NULL};
    return strewi_with_pulse(arena, prepare, preparation_goes_on, &preparation) ? preparation.cook : NULL;
}

static bool check_ends(const Cook *cook, Region region) {
    for (const Stage *stage = cook->stages.items; stage < cook->stages.items + cook->stages.count; stage++)
        if (!stage->rule->marks_zones && region_area(region_meet(stage->bounds, region)) == INFINITY)
            return strewi_error(
                cook->diagnostics, rule_place(stage->rule, "on"),
                "rule \"%s\" scatters without end; give it a \"shape\", or cook one tile with --tile X,Z",
                stage->rule->name);
    return true;
}

static bool cook_level(Cook *cook, const CookRequest *request, Sink sink, Level *level, RuleReports *reports) {
    const Ruleset *ruleset = cook->ruleset;
    Region region = strewi_request_region(ruleset, request);
    *level = (Level){request->seed,
                     request->has_tile ? (Point){region.least.x, 0, region.least.z} : (Point){0, 0, 0},
                     cook->entities.items,
                     cook->entities.count,
                     ruleset->data_names.items,
                     ruleset->data_names.count,
                     .layout = cook->plan.grid};
    strewi_level_hash_layout(level);
    if (request->plan_only)
        return sink.begin(sink.state, level);
    if (!check_ends(cook, region) || !sink.begin(sink.state, level) ||
        !strewi_cook_windows(cook, request, region, (Audience){level, .sink = sink}))
        return false;
    strewi_report(cook, reports);
    return true;
}

bool strewi_cook(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const CookRequest *request, Sink sink,
                 Level *level, RuleReports *reports) {
    int first = diagnostics->count;
    Cook *cook = strewi_cook_prepare(arena, diagnostics, ruleset, request);
    if (cook && cook_level(cook, request, sink, level, reports))
        return true;
    if (!cook || cook->has_failed)
        strewi_edits_blame(arena, diagnostics, first, ruleset, request);
    return false;
}
