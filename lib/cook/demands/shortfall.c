/* The error for a `count` or a `budget` that cannot be met. */
#include "lib/cook/demands/rooms.h"
#include "lib/cook/reasons/outcomes.h"

static const char *sites_text(Arena *arena, int64_t count) {
    return strewi_format(arena, "%s site%s", NUMBER_TEXT((double)count), count == 1 ? "" : "s");
}

/* The commonest cause among the sites that were tried, or if none was, the last. */
static bool tells_more(const Outcome *outcome, const Outcome *other) {
    return other->step <= STEP_DEMAND || outcome->count > other->count;
}

static const char *causes_text(Arena *arena, const Stage *stage, const Outcomes *outcomes) {
    int count = outcomes->count - (outcomes->count && !outcomes->items[outcomes->count - 1].cause);
    if (!outcomes->count)
        return strewi_format(arena, "the level has no %s sites for it", strewi_site_names[stage->type]);
    if (!count)
        return strewi_format(arena, "it has only %s", sites_text(arena, outcomes->items[0].count));
    const char *text = "";
    const Outcome *shown = &outcomes->items[0];
    for (int i = 0; i < count; i++) {
        const Outcome *outcome = &outcomes->items[i];
        text = strewi_format(arena, "%s%sat %s %s", text,
                             !i              ? ""
                             : i < count - 1 ? ", "
                                             : ", and ",
                             sites_text(arena, outcome->count), outcome->cause);
        shown = tells_more(outcome, shown) ? outcome : shown;
    }
    return strewi_format(arena, "%s%s", text, strewi_example_text(arena, &shown->examples.items[0]));
}

bool strewi_shortfall_report(const Census *census, int group, double wanted, double got) {
    Cook *cook = census->cook;
    Arena *arena = census->arena;
    const Stage *stage = census->stage;
    const Rule *rule = stage->rule;
    const CandidateGroup *own = &census->groups.items[group];
    if (rule->per && rule->per != GROUP_LEVEL && own->count)
        demand_fails_at(census, &census->candidates.items[own->first]);
    Outcomes outcomes = {0};
    if (!cook->diagnostics->muted)
        outcomes =
            strewi_outcomes_find(cook, (Inquiry){rule->name_index, stage->bounds, 1, stage, rule->per ? own->id : 0});
    const bool is_furniture = cook->ruleset->furnishes && rule->blocks && own->count && !cook->diagnostics->muted;
    const char *space = is_furniture ? strewi_space_text(census, &census->candidates.items[own->first]) : "";
    return strewi_error(
        cook->diagnostics, rule_location(rule, rule->has_budget ? "budget" : "count"),
        "rule \"%s\" demands %s%s%s, but %s could be %s: %s%s%s", rule->name, rule->has_budget ? "a budget of " : "",
        NUMBER_TEXT(wanted), strewi_census_group_text(census, group),
        got > 0 ? strewi_format(arena, "only %s", NUMBER_TEXT(got)) : "none", rule->has_budget ? "spent" : "placed",
        space, causes_text(arena, stage, &outcomes),
        got > 0 ? strewi_format(arena, "; ask for at most %s, or give it more sites", NUMBER_TEXT(got)) : "");
}
