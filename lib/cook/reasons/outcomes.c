#include "lib/cook/reasons/outcomes.h"

#include "lib/clearance/clearance.h"
#include "lib/cook/reasons/reasons.h"
#include "lib/cook/stages.h"
#include "lib/cook/windows.h"
#include "lib/points/draws.h"
#include "lib/points/source.h"

#include <stdlib.h>

typedef struct {
    Arena *arena;
    Inquiry inquiry;
    const Stage *stage; /* that is being swept */
    Outcome *outcomes;  /* by step and kind */
} Collector;

static int compare_order(const void *a, const void *b) {
    const Example *first = a, *second = b;
    return (first->order > second->order) - (first->order < second->order);
}

static int compare_reading(const void *a, const void *b) {
    const Point *first = &((const Example *)a)->position, *second = &((const Example *)b)->position;
    double difference = first->z != second->z ? first->z - second->z : first->x - second->x;
    return difference != 0 ? difference < 0 ? -1 : 1 : compare_order(a, b);
}

static void trim_examples(Outcome *outcome, int max) {
    if (outcome->examples.count <= max)
        return;
    qsort(outcome->examples.items, (size_t)outcome->examples.count, sizeof(Example), compare_order);
    outcome->examples.count = max;
    outcome->last_order = outcome->examples.items[max - 1].order;
}

static Example example_of(Arena *arena, Points *points, int row, int step, uint64_t order) {
    Site site = point_site(points, row);
    Example example = {points->keys[row],
                       order,
                       strewi_site_name(arena, points->scope->ruleset, &site),
                       step < STEP_COUNT ? strewi_drop_reason(arena, points, row, step) : NULL,
                       points->columns & COLUMN_PICK ? points->picks[row].entity : -1,
                       .position = site.position};
    if (step >= STEP_OVERLAP) {
        example.position = points->transforms[row].position;
        example.has_claim = point_blocks(points, row);
        example.claim = strewi_point_claim(points, row);
    }
    return example;
}

/* Both stages of a rule see each of its sites, and a pinned site has a second row. Only one of them counts. */
static bool speaks_for_site(const Inquiry *inquiry, Points *points, int row, int step) {
    const Stage *stage = points->stage;
    uint8_t flags = points->columns & COLUMN_PICK ? points->picks[row].flags : 0;
    if (flags & PICK_PART)
        return false;
    if (step == STEP_COUNT || flags & PICK_PINNED)
        return true;
    const Edit *edit = stage->edits.pinned ? point_edit(points, row) : NULL;
    if ((edit && edit->is_pinned) || stage->rule->origin == ORIGIN_CAPS)
        return false;
    if (stage->manual)
        return inquiry->stage || stage->rule->mode != MODE_BOTH || step > STEP_DEMAND;
    return inquiry->stage || !stage->manual_part ||
           table_get(&stage->manual_part->chosen, point_draw_key(points, row, CHANNEL_SELECT)) < 0;
}

static void note_rows(void *context, Points *points, int step) {
    Collector *collector = context;
    const Inquiry *inquiry = &collector->inquiry;
    if (points->stage->index != collector->stage->index)
        return;
    points_need(points, COLUMN_KEY | COLUMN_ANCHOR | COLUMN_ADDRESS | (inquiry->group ? COLUMN_SITE : 0));
    for (int row = 0; row < points->count; row++) {
        if ((step < STEP_COUNT && points->keep[row]) ||
            !bounds_contain(&points->window->bounds, points->anchors[row]) ||
            (inquiry->group &&
             strewi_group_of(points->scope, &points->sites[row], (Group)points->stage->rule->per) != inquiry->group) ||
            !speaks_for_site(inquiry, points, row, step))
            continue;
        Outcome *outcome = &collector->outcomes[step * MAX_KINDS + point_cause(points, row, step)];
        /* What a source drops has no key. */
        uint64_t order = hash_join(points->keys[row], packed_address_hash(points->addresses[row], 0));
        if (!outcome->count++) {
            outcome->last_order = UINT64_MAX;
            outcome->cause = step < STEP_COUNT ? strewi_cause_text(collector->arena, points->stage, step,
                                                                   point_cause(points, row, step))
                                               : NULL;
        }
        if (order > outcome->last_order)
            continue;
        Example example = example_of(collector->arena, points, row, step, order);
        PUSH(collector->arena, outcome->examples, example);
        if (outcome->examples.count > 2 * inquiry->max_examples)
            trim_examples(outcome, inquiry->max_examples);
    }
}

static void note_placed(void *context, Points *points) {
    note_rows(context, points, STEP_COUNT);
}

/* What a source finds depends on the stages before it, and on none after, so those are prepared afresh. */
void strewi_source_observe(const Cook *cook, const Stage *stage, Observer observer) {
    if (!stage_has(stage, SITES_ARE_FILTERED) || !stage->rule->where.count)
        return;
    Arena *scratch = strewi_arena_create(cook->arena);
    Diagnostics muted = {.muted = true, .goes_on = true};
    Cook *early = strewi_cook_create(scratch, &muted, cook->ruleset, cook->plan, cook->seed);
    early->tiled = cook->tiled;
    for (int i = 0; i < stage->index; i++)
        early->scope->stages.items[i].left_out = cook->scope->stages.items[i].left_out;
    strewi_edits_index(early->scope);
    if (strewi_stages_prepare(early, stage->index)) {
        early->window->bounds = bounds_everywhere();
        early->window->observer = observer;
        stage->source->prepare(early->scope, early->window, &early->scope->stages.items[stage->index]);
    }
    strewi_arena_destroy(scratch);
}

Outcomes strewi_outcomes_find(Cook *cook, Inquiry inquiry) {
    enum { OUTCOME_COUNT = (STEP_COUNT + 1) * MAX_KINDS };
    Collector collector = {cook->arena, inquiry, .outcomes = ALLOCATE(cook->arena, Outcome, OUTCOME_COUNT)};
    Observer observer = {note_rows, .context = &collector};
    for (int i = 0; i < cook->scope->stages.count; i++) {
        Stage *stage = &cook->scope->stages.items[i];
        if (inquiry.stage ? stage != inquiry.stage : stage->rule->name_index != inquiry.name_index)
            continue;
        collector.stage = stage;
        strewi_source_observe(cook, stage, observer);
        cook->window->observer = observer;
        strewi_stage_sweep(cook, stage, inquiry.region, (Wanted){.visit = note_placed, .context = &collector});
        cook->window->observer = (Observer){0};
    }
    Outcomes outcomes = {0};
    for (int i = 0; i < OUTCOME_COUNT; i++) {
        Outcome *outcome = &collector.outcomes[i];
        if (!outcome->count)
            continue;
        outcome->step = i / MAX_KINDS;
        outcome->kind = i % MAX_KINDS;
        trim_examples(outcome, inquiry.max_examples);
        qsort(outcome->examples.items, (size_t)outcome->examples.count, sizeof(Example), compare_reading);
        PUSH(cook->arena, outcomes, *outcome);
    }
    return outcomes;
}

const char *strewi_example_text(Arena *arena, const Example *example) {
    return strewi_format(arena, "; for example, at %s %s", example->address, example->reason);
}
