#include "lib/explain/report.h"

#include "lib/cook/reasons/outcomes.h"
#include "lib/cook/watch.h"

/* The commonest kind of cause of a step. */
static int main_kind(const Tally *tally, int step) {
    int best = 0;
    for (int kind = 1; kind < MAX_KINDS; kind++)
        best = tally_count(tally, step, kind) > tally_count(tally, step, best) ? kind : best;
    return best;
}

/* Only one window is cooked again for it. */
static const char *example_text(Cook *cook, const Stage *stage, const Tally *tally, int step, int kind) {
    Outcomes outcomes = {0};
    if (!cook->diagnostics->muted)
        outcomes = strewi_outcomes_find(
            cook, (Inquiry){stage->rule->name_index,
                            tally->last_step == step + 1 ? tally->last_window : bounds_nowhere(), .max_examples = 1});
    for (int i = 0; i < outcomes.count; i++)
        if (outcomes.items[i].step == step && outcomes.items[i].kind == kind &&
            strcmp(outcomes.items[i].cause, outcomes.items[i].examples.items[0].reason) != 0)
            return strewi_example_text(cook->arena, &outcomes.items[i].examples.items[0]);
    return "";
}

static void warn_of_drops(Cook *cook, const Stage *stage, const Tally *tally, int step) {
    const Rule *rule = stage->rule;
    int kind = main_kind(tally, step);
    double count = (double)tally_count(tally, step, kind), all = (double)tally->dropped[step];
    strewi_warning(cook->diagnostics,
                   step < STEP_CLAUSES ? rule->where.items[step].location : rule->variation.json->key_location,
                   "rule \"%s\" placed nothing: %s of its sites went because %s%s", rule->name,
                   all == 1 ? "the last"
                            : strewi_format(cook->arena, "%s of the last %s", count < all ? NUMBER_TEXT(count) : "each",
                                            NUMBER_TEXT(all)),
                   strewi_cause_text(cook->arena, stage, step, kind), example_text(cook, stage, tally, step, kind));
}

static void warn_of_empty(Cook *cook, const Stage *stage, const Tally *tally) {
    const Rule *rule = stage->rule;
    int step = strewi_last_step(tally);
    bool switched_off = (rule->has_chance && rule->chance == 0) || (rule->has_count && rule->count.min == 0) ||
                        (rule->has_budget && rule->budget == 0);
    if (step == STEP_FROZEN || step == STEP_PIN || switched_off)
        return;
    if (step < 0 && stage_has(stage, SITES_ARE_HOSTED))
        strewi_warning(cook->diagnostics, rule_location(rule, rule->where.count ? "where" : "on"),
                       "rule \"%s\" placed nothing: no rule placed %s for it to stand on%s", rule->name,
                       stage_has(stage, SITES_ARE_FACES) ? "a wall piece" : "anything",
                       rule->where.count ? "; check the \"entity\" or \"rule\" that it asks for" : "");
    else if (step < 0)
        strewi_warning(cook->diagnostics, rule_location(rule, "on"),
                       "rule \"%s\" placed nothing: the level has no %s sites%s", rule->name,
                       strewi_site_names[stage->type],
                       stage_has(stage, SITES_ARE_SIDES) ? " that earlier rules have left" : "");
    else if (step == STEP_DEMAND && rule->per)
        strewi_warning(cook->diagnostics, rule_location(rule, "per"),
                       "rule \"%s\" placed nothing: none of its sites is in a %s", rule->name,
                       strewi_group_names[rule->per]);
    else
        warn_of_drops(cook, stage, tally, step);
}

static void report_rule(Cook *cook, const Stage *stage, const Tally *tally, RuleReports *reports) {
    const Rule *rule = stage->rule;
    RuleReport report = {
        rule->name, tally->placed,
        .drops = strewi_allocate(cook->arena, STEP_COUNT + STEPS_WITH_KINDS * MAX_KINDS, sizeof *report.drops)};
    for (int step = 0; step < STEP_COUNT; step++)
        for (int kind = 0; tally->dropped[step] && kind < MAX_KINDS; kind++)
            if (tally_count(tally, step, kind)) {
                report.drops[report.drop_count].reason = strewi_cause_text(cook->arena, stage, step, kind);
                report.drops[report.drop_count++].count = tally_count(tally, step, kind);
            }
    PUSH(cook->arena, *reports, report);
    /* A tile or a draft is only a part of a level. */
    if (!tally->placed && !cook->tiled && !cook->plan->may_be_lost && rule->origin == ORIGIN_WRITTEN)
        warn_of_empty(cook, stage, tally);
    if (tally->rigid_lost)
        strewi_warning(
            cook->diagnostics, rule_location(rule, "pattern"),
            "rule \"%s\" has no space for %s rigid piece%s of its pattern, such as \"%s\"; give it a \"count\" "
            "to take only walls where all of them stand, or run strew why RULESET \"%s\"",
            rule->name, NUMBER_TEXT((double)tally->rigid_lost), tally->rigid_lost == 1 ? "" : "s",
            scope_entity(cook->scope, tally->rigid_entity)->level.name, rule->name);
    if (tally->fell_back)
        strewi_warning(cook->diagnostics, rule_location(rule, rule->stack.count ? "stack" : "pattern"),
                       "rule \"%s\" has %s run%s too %s for its pattern's rigid items, which a fill took whole; "
                       "give a list of patterns that ends with a shorter one",
                       rule->name, NUMBER_TEXT((double)tally->fell_back), tally->fell_back == 1 ? "" : "s",
                       rule->stack.count ? "short or too low" : "short");
}

static void report(Cook *cook, RuleReports *reports) {
    if (!cook->tiled)
        strewi_edits_report(cook, NULL);
    int name_count = 0;
    for (int i = 0; i < cook->scope->stages.count; i++)
        name_count = max_int(name_count, cook->scope->stages.items[i].rule->name_index + 1);
    Tally *sums = ALLOCATE(cook->arena, Tally, name_count);
    const Stage **named = ALLOCATE(cook->arena, const Stage *, name_count);
    for (int i = 0; i < cook->scope->stages.count; i++) {
        const Stage *stage = &cook->scope->stages.items[i];
        int name = stage->rule->name_index;
        Tally tally = cook->window->stages[i].tally;
        /* Both parts of a rule see the same sites, and caps have none of their wall rule's filters. */
        if ((stage->manual && stage->rule->mode == MODE_BOTH) || stage->rule->origin == ORIGIN_CAPS)
            tally = (Tally){.placed = tally.placed,
                            .fell_back = tally.fell_back,
                            .rigid_lost = tally.rigid_lost,
                            .rigid_entity = tally.rigid_entity};
        strewi_tally_add(&sums[name], &tally);
        named[name] = named[name] && stage->rule->origin != ORIGIN_WRITTEN ? named[name] : stage;
    }
    for (int name = 0; name < name_count; name++)
        if (named[name])
            report_rule(cook, named[name], &sums[name], reports);
}

bool strewi_cook(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const CookRequest *request, Sink sink,
                 Level *level, RuleReports *reports) {
    int first = diagnostics->count;
    Failure failure = {0};
    CookRequest noted = *request;
    noted.failure = &failure;
    noted.delivers = true;
    Cook *cook = strewi_cook_prepare(arena, diagnostics, ruleset, &noted);
    bool cooked = cook && strewi_cook_level(cook, request, sink, level);
    if (cooked && !request->plan_only)
        report(cook, reports);
    if (!cook || cook->has_failed) {
        failure = cook ? cook->failure : failure;
        if (request->failure)
            *request->failure = failure;
        if (failure.is_known)
            strewi_failure_advise(arena, diagnostics, first, failure.rule);
        strewi_edits_blame(arena, diagnostics, first, ruleset, request);
    }
    return cooked;
}

Cook *strewi_cook_salvage(Arena *arena, const Ruleset *ruleset, const CookRequest *request) {
    Diagnostics *muted = ALLOCATE(arena, Diagnostics, 1);
    *muted = (Diagnostics){.muted = true, .goes_on = true};
    return strewi_cook_prepare(arena, muted, ruleset, request);
}
