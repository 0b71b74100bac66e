#include "lib/explain/candidates.h"

#include "base/pulse.h"
#include "lib/cook/reasons/outcomes.h"
#include "lib/cook/reasons/reasons.h"

/* For each outcome. Text lists all sites if there are few, and otherwise some examples. */
enum { MAX_IN_JSON = 1000, MAX_IN_TEXT = 60, EXAMPLES_IN_TEXT = 5 };

typedef struct {
    Cook *cook;
    const CookRequest *request;
    Inquiry inquiry;
    Outcomes outcomes;
} Search;

static void run_search(void *context) {
    Search *search = context;
    search->outcomes = strewi_outcomes_find(search->cook, search->inquiry);
}

static bool search_goes_on(void *context) {
    const CookRequest *request = ((const Search *)context)->request;
    return !request->progress || request->progress(request->context, 1);
}

bool strewi_rule_has_end(const Cook *cook, const CookRequest *request, int name_index) {
    for (int i = 0; i < cook->scope->stages.count; i++) {
        const Stage *stage = &cook->scope->stages.items[i];
        if (stage->rule->name_index == name_index &&
            bounds_area(bounds_intersection(stage->bounds, strewi_request_bounds(cook->ruleset, request))) == INFINITY)
            return false;
    }
    return true;
}

static int64_t site_count(const Outcomes *outcomes, bool only_placed) {
    int64_t count = 0;
    for (int i = 0; i < outcomes->count; i++)
        count += only_placed && outcomes->items[i].cause ? 0 : outcomes->items[i].count;
    return count;
}

static void write_outcome_text(Writer *writer, const Scope *scope, const Outcome *outcome, int max_shown) {
    const int count = outcome->examples.count, shown = min_int(count, max_shown);
    strewi_write_format(writer, "\n%lld %s%s\n", (long long)outcome->count, outcome->cause ? "left out: " : "placed",
                        outcome->cause ? outcome->cause : "");
    for (int i = 0; i < shown; i++) {
        const Example *example = &outcome->examples.items[i * count / shown];
        if (!outcome->cause)
            strewi_write_format(writer, "  %-12s %s, key %016llx\n", example->address,
                                scope->entities.items[example->entity].name, (unsigned long long)example->key);
        else if (strcmp(example->reason, outcome->cause) != 0)
            strewi_write_format(writer, "  %-12s %s\n", example->address, example->reason);
        else
            strewi_write_format(writer, "  %s\n", example->address);
    }
    if (shown < outcome->count)
        strewi_write_format(writer, "  and %lld more\n", (long long)(outcome->count - shown));
}

static void write_as_text(Writer *writer, const Cook *cook, const Rule *rule, const Outcomes *outcomes) {
    int64_t count = site_count(outcomes, false);
    strewi_write_format(
        writer, "rule %s, %s: %lld site%s, %lld placed\n", rule->name,
        strewi_location_text(writer->arena, rule->variation.json ? rule->variation.json->key_location : NOWHERE),
        (long long)count, count == 1 ? "" : "s", (long long)site_count(outcomes, true));
    /* Those that got farthest say most. */
    for (int i = outcomes->count - 1; i >= 0; i--)
        write_outcome_text(writer, cook->scope, &outcomes->items[i],
                           count <= MAX_IN_TEXT ? MAX_IN_TEXT : EXAMPLES_IN_TEXT);
}

static void write_point(Writer *writer, Point point) {
    const double values[] = {point.x, point.y, point.z};
    for (int i = 0; i < COUNT_OF(values); i++) {
        write_text(writer, i ? "," : "[");
        strewi_write_exact(writer, floor(values[i] * 1e4 + 0.5) / 1e4);
    }
    write_text(writer, "]");
}

/* Bits 0, 1 and 2 of a corner's index say on which side it is in width, height and depth. */
static void write_corners(Writer *writer, const Claim *claim) {
    for (int corner = 0; corner < 8; corner++) {
        double along = corner & 1 ? claim->half_width : -claim->half_width,
               across = corner & 4 ? claim->half_depth : -claim->half_depth;
        write_text(writer, corner ? "," : ",\"box\":[");
        write_point(writer, (Point){claim->centre.x + along * claim->axis_x - across * claim->axis_z,
                                    corner & 2 ? claim->top : claim->bottom,
                                    claim->centre.z + along * claim->axis_z + across * claim->axis_x});
    }
    write_text(writer, "]");
}

static void write_example_json(Writer *writer, const Scope *scope, const Example *example) {
    strewi_write_format(writer, "{\"key\":\"%016llx\",\"address\":", (unsigned long long)example->key);
    strewi_write_string(writer, example->address);
    write_text(writer, ",\"entity\":");
    strewi_write_string(writer, example->entity >= 0 ? scope->entities.items[example->entity].name : "");
    write_text(writer, ",\"reason\":");
    strewi_write_string(writer, example->reason ? example->reason : "");
    write_text(writer, ",\"position\":");
    write_point(writer, example->position);
    if (example->has_claim)
        write_corners(writer, &example->claim);
    write_text(writer, "}");
}

static void write_as_json(Writer *writer, const Cook *cook, const Rule *rule, const Outcomes *outcomes) {
    write_text(writer, "{\"rule\":");
    strewi_write_string(writer, rule->name);
    write_text(writer, ",\"outcomes\":[");
    for (int i = outcomes->count - 1; i >= 0; i--) {
        const Outcome *outcome = &outcomes->items[i];
        strewi_write_format(writer, "\n{\"placed\":%s,\"tried\":%s,\"cause\":", outcome->cause ? "false" : "true",
                            outcome->step > STEP_DEMAND ? "true" : "false");
        strewi_write_string(writer, outcome->cause ? outcome->cause : "");
        strewi_write_format(writer, ",\"count\":%lld,\"sites\":[", (long long)outcome->count);
        for (int j = 0; j < outcome->examples.count; j++) {
            write_text(writer, j ? ",\n" : "\n");
            write_example_json(writer, cook->scope, &outcome->examples.items[j]);
        }
        write_text(writer, i ? "]}," : "]}");
    }
    write_text(writer, "]}\n");
}

bool strewi_candidates_write(Writer *writer, Diagnostics *diagnostics, Cook *cook, const CookRequest *request,
                             const Rule *rule, bool as_json) {
    if (!strewi_rule_has_end(cook, request, rule->name_index))
        return strewi_error(diagnostics, rule_location(rule, "on"),
                            "rule \"%s\" has sites without end; ask about one tile with --tile X,Z", rule->name);
    Search search = {cook, request,
                     .inquiry = {rule->name_index, strewi_request_bounds(cook->ruleset, request),
                                 .max_examples = as_json ? MAX_IN_JSON : MAX_IN_TEXT}};
    if (!strewi_with_pulse(cook->arena, run_search, search_goes_on, &search))
        return false;
    (as_json ? write_as_json : write_as_text)(writer, cook, rule, &search.outcomes);
    return true;
}

bool strewi_failure_write(Writer *writer, Cook *cook, const CookRequest *request) {
    const Failure *failure = &cook->failure;
    bool has_candidates = failure->rule && strewi_rule_has_end(cook, request, failure->rule->name_index);
    write_text(writer, "{");
    if (failure->has_spot) {
        write_text(writer, "\"spot\":");
        write_point(writer, failure->spot);
        write_text(writer, has_candidates ? "," : "");
    }
    write_text(writer, has_candidates ? "\"candidates\":" : "");
    if (has_candidates && !strewi_candidates_write(writer, cook->diagnostics, cook, request, failure->rule, true))
        return false;
    write_text(writer, "}");
    return true;
}
