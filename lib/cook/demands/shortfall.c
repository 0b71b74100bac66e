/* The error for a `count` or a `budget` that cannot be met. */
#include "lib/cook/demands/demands.h"

bool strewi_shortfall_report(const Census *census, int group, double wanted, double got) {
    Cook *cook = census->cook;
    Stage *stage = census->stage;
    const Rule *rule = stage->rule;
    int sites = census->groups.items[group].count;
    Tally tally = {0};
    strewi_stage_sweep(cook, stage, stage->bounds, (Wanted){.tally = &tally});
    tally.dropped[STEP_DEMAND] = 0;
    int step = strewi_last_step(&tally);
    return strewi_error(
        cook->diagnostics, rule_location(rule, rule->has_budget ? "budget" : "count"),
        "rule \"%s\" demands %s%s%s, but only %s could be %s on its %d site%s%s%s; ask for less, or give it more sites",
        rule->name, rule->has_budget ? "a budget of " : "", NUMBER_TEXT(wanted),
        strewi_census_group_text(census, group), NUMBER_TEXT(got), rule->has_budget ? "spent" : "placed", sites,
        sites == 1 ? "" : "s", step >= 0 ? ", and another is ruled out when " : "",
        step >= 0 ? strewi_step_reason(census->arena, cook, stage, step, -1) : "");
}
