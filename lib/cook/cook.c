#include "lib/cook/cook.h"

#include "base/pulse.h"
#include "lib/cook/made/terrains.h"
#include "lib/cook/origin.h"
#include "lib/cook/retained/retained.h"
#include "lib/cook/stages.h"

Bounds strewi_request_bounds(const Ruleset *ruleset, const CookRequest *request) {
    if (!request->has_tile)
        return bounds_everywhere();
    return (Bounds){{request->tile_x * ruleset->tile, request->tile_z * ruleset->tile},
                    {(request->tile_x + 1.0) * ruleset->tile, (request->tile_z + 1.0) * ruleset->tile}};
}

bool strewi_cook_fails(Cook *cook, const Stage *stage, const Point *spot) {
    /* An error in a window may have been gone past. */
    const Stage *first = cook->window->failed_stage ? cook->window->failed_stage : stage;
    if (!cook->failure.is_known)
        cook->failure =
            (Failure){true, false, first ? first->rule : NULL, spot && first == stage, spot ? *spot : (Point){0, 0, 0}};
    return cook->diagnostics->goes_on;
}

void strewi_failure_advise(Arena *arena, Diagnostics *diagnostics, int first, const Rule *rule) {
    while (first < diagnostics->count && !diagnostics->items[first].is_error)
        first++;
    if (first < diagnostics->count)
        strewi_diagnostics_amend(
            diagnostics, first,
            rule ? strewi_format(arena, "; to see each site, run strew view, or strew why RULESET \"%s\"", rule->name)
                 : "; to see what is there, run strew view, or strew why RULESET ADDRESS");
}

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Ruleset *ruleset;
    const CookRequest *request;
    Cook *cook; /* NULL after an error */
} Preparation;

/* Zones were counted while the plan was made, and their stages come first. */
static Cook *share_plan(const Preparation *preparation, const Cook *planned) {
    Cook *cook = strewi_cook_create(preparation->arena, preparation->diagnostics, preparation->ruleset, planned->plan,
                                    preparation->request->seed);
    cook->plan_is_silent = planned->plan_is_silent;
    for (int i = 0; i < cook->scope->stages.count && cook->scope->stages.items[i].rule->marks_zones; i++)
        cook->window->stages[i].tally = planned->window->stages[i].tally;
    return cook;
}

static Cook *make_plan(const Preparation *preparation) {
    const CookRequest *request = preparation->request;
    const Cook *planned = request->retained
                              ? strewi_retained_plan(request->retained, preparation->ruleset, request->seed)
                              : request->planned;
    if (planned)
        return share_plan(preparation, planned);
    int warnings = preparation->diagnostics->warning_count;
    Cook *cook = strewi_cook_plan(preparation->arena, preparation->diagnostics, preparation->ruleset, request->seed);
    if (cook)
        cook->plan_is_silent = warnings == preparation->diagnostics->warning_count;
    return cook;
}

static void prepare(void *context) {
    Preparation *preparation = context;
    const CookRequest *request = preparation->request;
    Cook *cook = make_plan(preparation);
    if (!cook && request->failure)
        request->failure->is_in_plan = true;
    if (!cook)
        return;
    cook->tiled = request->has_tile;
    cook->watch = request->watch;
    /* The cook's own window and arena may not last. */
    if (cook->watch && !cook->watch->arena)
        cook->watch->arena = preparation->arena;
    if (request->plan)
        *request->plan = cook->plan;
    cook->window->goes_on = cook->diagnostics->goes_on;
    bool is_ready = request->plan_only || strewi_stages_settle(cook);
    if (is_ready && !request->plan_only) {
        if (request->delivers)
            is_ready = strewi_meshes_make(cook, request);
        is_ready = is_ready && (!request->retained || strewi_retained_compare(request->retained, cook, request));
    }
    if (cook->window->failed_stage)
        strewi_cook_fails(cook, NULL, NULL);
    if (request->failure)
        *request->failure = cook->failure;
    preparation->cook = is_ready ? cook : NULL;
}

static bool preparation_goes_on(void *context) {
    const CookRequest *request = ((const Preparation *)context)->request;
    return !request->progress || request->progress(request->context, 0);
}

Cook *strewi_cook_prepare(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const CookRequest *request) {
    Preparation preparation = {arena, diagnostics, ruleset, request, NULL};
    return strewi_with_pulse(arena, prepare, preparation_goes_on, &preparation) ? preparation.cook : NULL;
}

static bool check_ends(const Cook *cook, Bounds region) {
    for (const Stage *stage = cook->scope->stages.items; stage < cook->scope->stages.items + cook->scope->stages.count;
         stage++)
        if (!stage->rule->marks_zones && bounds_area(bounds_intersection(stage->bounds, region)) == INFINITY)
            return strewi_error(cook->diagnostics, rule_location(stage->rule, "on"),
                                "rule \"%s\" %s, or cook one tile with --tile X,Z", stage->rule->name,
                                stage->shape ? "covers a terrain without end; give that \"bounds\""
                                             : "scatters without end; give it a \"shape\"");
    return true;
}

bool strewi_cook_level(Cook *cook, const CookRequest *request, Sink sink, Level *level) {
    const Ruleset *ruleset = cook->ruleset;
    Bounds region = strewi_request_bounds(ruleset, request);
    *level = (Level){request->seed,
                     strewi_cook_origin(cook, request),
                     cook->scope->entities.items,
                     cook->scope->entities.count,
                     ruleset->data_names.items,
                     ruleset->data_names.count,
                     .layout = cook->plan->grid};
    strewi_level_hash_layout(level);
    if (request->plan_only)
        return sink.begin(sink.state, level);
    level->terrains = strewi_terrain_source(cook->arena, cook->scope, request->has_tile ? &region : NULL);
    OutputCache cache = {request->retained, strewi_retained_recall, strewi_retained_keep};
    return check_ends(cook, region) && sink.begin(sink.state, level) &&
           strewi_cook_windows(cook, request, region,
                               (Destination){level, sink, .cache = request->retained ? &cache : NULL});
}
