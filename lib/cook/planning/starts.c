/* The entry is where a start stands, but starts are placed on a finished plan, whose locks and loops follow from the
 * entry. So the starts are cooked on one plan, the plan is made again from there, and they are cooked once more to see
 * that they have stayed. That is the real pipeline each time, so any rule may place a start. */
#include "lib/cook/planning/planning.h"
#include "lib/cook/stages.h"
#include "lib/cook/windows.h"
#include "registry/start.h"

#include <stdlib.h>

enum { MAX_ROUNDS = 4, MAX_PLANNED_DRAWS = 12, FEWEST_DRAWS = 16, MAX_DRAWS = 400, DRAW_BUDGET_CELLS = 2000000 };

typedef struct {
    const Rule *rule;
    bool follows_entry;
    int cell; /* or -1 */
    Point position;
} Start;
typedef ARRAY(Start) Starts;

int64_t strewi_starts_seed(const Ruleset *ruleset, int64_t seed) {
    return ruleset->layout && strewi_written(ruleset->layout->json, "seed") ? ruleset->layout->seed
                                                                            : planned_seed(ruleset, seed);
}

typedef struct {
    Arena *arena;
    Starts *starts;
} Finder;

/* A start that is deleted by hand counts, as a deletion changes nothing else. */
static void note_starts(void *context, Points *points) {
    Finder *finder = context;
    const Scope *scope = points->scope;
    bool follows_entry = strewi_rule_follows_entry(scope->ruleset, points->stage->rule);
    points_need(points, COLUMN_ANCHOR);
    for (int row = 0; row < points->count; row++) {
        Point position = points->transforms[row].position;
        if (points->picks[row].entity >= 0 && scope_entity(scope, points->picks[row].entity)->is_start &&
            !(points->picks[row].flags & PICK_REPLACED) &&
            bounds_contain(&points->window->bounds, points->anchors[row]))
            PUSH(finder->arena, *finder->starts,
                 (Start){points->stage->rule, follows_entry, strewi_plan_cell_under(scope->plan, position), position});
    }
}

static int compare_starts(const void *a, const void *b) {
    const Start *first = a, *second = b;
    return first->cell != second->cell ? first->cell - second->cell
                                       : first->rule->name_index - second->rule->name_index;
}

/* The proof of the guarantee never leaves out a start as such, but it may leave out a pin, or what a start is in or on.
 */
static bool may_give_way(const Ruleset *ruleset) {
    for (int i = 0; i < ruleset->rules.count; i++) {
        const Rule *rule = &ruleset->rules.items[i];
        if ((rule->edits.count || rule_looks(rule) || (rule->has_parts && rule->origin == ORIGIN_WRITTEN)) &&
            strewi_rule_holds_start(ruleset, rule))
            return true;
    }
    return false;
}

/* Returns NULL if the stages up to the last with a start do not cook. A fault of a later one must not move a start. */
static Cook *prepare_starts(Arena *arena, const Ruleset *ruleset, const Plan *plan, int64_t seed, Integers *stages) {
    Diagnostics *muted = ALLOCATE(arena, Diagnostics, 1);
    muted->muted = true;
    Cook *cook = strewi_cook_create(arena, muted, ruleset, plan, seed);
    cook->tiled = true;
    for (int i = 0; i < cook->scope->stages.count; i++)
        if (strewi_rule_holds_start(ruleset, cook->scope->stages.items[i].rule))
            PUSH(arena, *stages, i);
    if (may_give_way(ruleset)) {
        Cook *proved = strewi_cook_create(arena, muted, ruleset, plan, seed);
        proved->tiled = true;
        if (strewi_stages_settle(proved))
            return proved;
    }
    strewi_edits_index(cook->scope);
    strewi_pins_reserve(cook);
    return strewi_stages_prepare(cook, stages->count ? stages->items[stages->count - 1] + 1 : 0) ? cook : NULL;
}

/* Lists them in reading order. Returns false if they do not cook. */
static bool find_starts(Arena *arena, const Ruleset *ruleset, const Plan *plan, int64_t seed, Starts *starts) {
    Arena *scratch = strewi_arena_create(arena);
    Integers stages = {0};
    Cook *cook = prepare_starts(scratch, ruleset, plan, seed, &stages);
    bool cooks = cook != NULL;
    starts->count = 0;
    for (int i = 0; cooks && i < stages.count; i++) {
        Stage *stage = &cook->scope->stages.items[stages.items[i]];
        cooks = strewi_stage_sweep(cook, stage, stage->bounds,
                                   (Wanted){.visit = note_starts, .context = &(Finder){arena, starts}});
    }
    strewi_arena_destroy(scratch);
    if (starts->count)
        qsort(starts->items, (size_t)starts->count, sizeof(Start), compare_starts);
    return cooks;
}

typedef enum { NO_FAULT, FAULT_NO_FLOOR, FAULT_AWAY, FAULT_CUT_OFF, FAULT_LOCKED, FAULT_TAKEN } FaultKind;

typedef struct {
    FaultKind kind;
    const Start *start;
} Fault;

static bool holds_entry(const Plan *plan, const Start *start) {
    return start->follows_entry || start->cell == plan->grid.entry;
}

static bool holds_key(const Plan *plan, int cell) {
    for (int i = 0; plan->marks[cell] & MARK_GATE && i < plan->grid.locks.count; i++)
        if (plan->grid.locks.items[i].key == cell)
            return true;
    return false;
}

static bool is_in_a_block(const Plan *plan, const Start *start) {
    return !plan_is_square(plan) &&
           strewi_shape_contains(&plan->shapes[plan->ruleset->blocks_shape], vec2_of(start->position));
}

/* One that is placed on the entry and then moved need only stay before the locks. */
static Fault find_fault(const Plan *plan, const Starts *starts) {
    bool is_entered = !starts->count;
    for (int i = 0; i < starts->count; i++) {
        const Start *start = &starts->items[i];
        if ((!start->follows_entry && !plan_has_floor(plan, start->cell)) || is_in_a_block(plan, start))
            return (Fault){FAULT_NO_FLOOR, start};
        is_entered |= holds_entry(plan, start);
    }
    if (!is_entered)
        return (Fault){FAULT_AWAY, starts->items};
    for (int i = 0; i < starts->count; i++) {
        const Start *start = &starts->items[i];
        if (!plan_is_open(plan, start->cell))
            continue;
        if (plan->steps[start->cell] < 0)
            return (Fault){FAULT_CUT_OFF, start};
        if (plan->region_of && plan->region_of[start->cell] > 0)
            return (Fault){FAULT_LOCKED, start};
        if (!holds_entry(plan, start) && !plan->brief.starts.count &&
            (start->cell == plan->grid.exit || holds_key(plan, start->cell)))
            return (Fault){FAULT_TAKEN, start};
    }
    return (Fault){NO_FAULT, NULL};
}

/* The cells of the starts, with the entry first. There are none if the layout lets no start be the entry. */
static Integers list_cells(Arena *arena, const Plan *plan, const Starts *starts) {
    int entry = -1, best = 0;
    for (int i = 0; i < starts->count; i++) {
        const Start *start = &starts->items[i];
        int score = holds_entry(plan, start) ? 3
                    : !strewi_plan_may_enter(plan, start->cell)
                        ? 0
                        : 1 + (plan_room(plan, start->cell) >= 0 &&
                               plan_room(plan, start->cell) == plan_room(plan, plan->grid.entry));
        entry = score <= best ? entry : score == 3 ? plan->grid.entry : start->cell;
        best = max_int(best, score);
    }
    Integers cells = {0};
    if (entry >= 0)
        PUSH(arena, cells, entry);
    for (int i = 0; cells.count && i < starts->count; i++)
        if (starts->items[i].cell != entry && starts->items[i].cell != cells.items[cells.count - 1] &&
            plan_is_open(plan, starts->items[i].cell))
            PUSH(arena, cells, starts->items[i].cell);
    return cells;
}

/* Whether a start is somewhere that another draw should replace: off the floor, cut off, or on a fixed exit. */
static bool is_stray(const Plan *plan, const Starts *starts) {
    for (int i = 0; i < starts->count; i++) {
        int cell = starts->items[i].cell;
        if (!starts->items[i].follows_entry &&
            (!plan_has_floor(plan, cell) || is_in_a_block(plan, &starts->items[i]) || plan->steps[cell] < 0 ||
             (cell == plan->grid.exit && !plan->exit_is_free)))
            return true;
    }
    return !starts->count;
}

static bool are_drawn(const Ruleset *ruleset) {
    for (int i = 0; i < ruleset->rules.count; i++) {
        const Rule *rule = &ruleset->rules.items[i];
        if ((rule_selects_at_random(rule) || (ON(AREA) | ON(SURFACE) | ON(AGAINST)) >> rule->on & 1 ||
             rule_moves_sideways(rule)) &&
            strewi_start_channels(ruleset, rule))
            return true;
    }
    return false;
}

typedef struct {
    Planner *planner;
    const Ruleset *ruleset; /* the planner's, or that without its hand edits */
    int64_t seed;
    Starts starts; /* on the last plan that was looked at */
} Settler;

static bool look_at(Settler *settler, const Plan *plan) {
    return find_starts(settler->planner->arena, settler->ruleset, plan, settler->seed, &settler->starts);
}

static bool same_cells(const Integers *a, const Integers *b) {
    return a->count == b->count && (!a->count || memcmp(a->items, b->items, (size_t)a->count * sizeof(int)) == 0);
}

/* Plans from the brief's starts, and again from wherever they then go. Returns whether they came to rest. */
static bool follow_starts(Settler *settler, Brief *brief) {
    for (int round = 1;; round++) {
        Cook *cook = strewi_plan_try(settler->planner, brief);
        if (!cook)
            return false;
        bool found = look_at(settler, cook->plan) && settler->starts.count;
        bool rests = found && !find_fault(cook->plan, &settler->starts).kind;
        Integers cells = found ? list_cells(settler->planner->arena, cook->plan, &settler->starts) : (Integers){0};
        bool goes_on = !rests && cells.count && !same_cells(&cells, &brief->starts);
        if (goes_on && round == MAX_ROUNDS)
            strewi_planner_note_lack(settler->planner, cook->plan);
        strewi_arena_destroy(cook->arena);
        if (!goes_on || round == MAX_ROUNDS)
            return rests;
        brief->starts = cells;
    }
}

/* Draws the starts on a survey, which has been looked at, until a plan can be made from them. */
static bool draw_starts(Settler *settler, Plan *survey, Brief *brief) {
    const Brief first = *brief;
    /* A draft is planned again after each move, and its start must not wander. */
    bool may_draw = !survey->may_be_lost && are_drawn(survey->ruleset);
    int draws = max_int(FEWEST_DRAWS, min_int(MAX_DRAWS, DRAW_BUDGET_CELLS / survey->grid.cell_count));
    int plans = may_draw && !settler->planner->is_on_spare ? MAX_PLANNED_DRAWS : 2;
    for (int draw = 0, planned = 0; planned < plans; draw++) {
        Brief next = first;
        next.start_seed = draw && may_draw ? hash_join(first.start_seed, (uint64_t)draw) : first.start_seed;
        survey->brief.start_seed = next.start_seed;
        if (draw && !look_at(settler, survey))
            return false;
        if (may_draw && draw < draws && is_stray(survey, &settler->starts))
            continue;
        next.starts = list_cells(settler->planner->arena, survey, &settler->starts);
        next.spares_starts = planned > 0;
        bool rests = next.starts.count && follow_starts(settler, &next);
        *brief = rests || !planned++ ? next : *brief;
        if (rests || !next.starts.count)
            return rests;
    }
    return false;
}

static bool settle(Settler *settler, Brief *brief) {
    Cook *cook = strewi_plan_try(settler->planner, brief);
    bool found = cook && look_at(settler, cook->plan), was_made = found;
    /* A hand edit may take a start away, and the entry then stays. */
    bool rests = found && (settler->starts.count || settler->ruleset->edits.edits.count) &&
                 !find_fault(cook->plan, &settler->starts).kind;
    if (!rests && !(found && settler->starts.count)) {
        strewi_arena_destroy(cook ? cook->arena : NULL);
        cook = strewi_plan_try(settler->planner, &(Brief){brief->seed, brief->start_seed, .is_survey = true});
        found = cook && look_at(settler, cook->plan);
    }
    if (!rests && found)
        rests = settler->starts.count ? draw_starts(settler, (Plan *)cook->plan, brief) : was_made;
    strewi_arena_destroy(cook ? cook->arena : NULL);
    return rests;
}

/* The hand edits come second, and begin from the plan without them. So a pin of a start changes nothing. */
bool strewi_starts_settle(Planner *planner, Brief *brief) {
    const Edits *edits = &planner->ruleset->edits;
    const Brief first = *brief;
    const bool is_edited = edits->edits.count || edits->regions.count;
    Settler settler = {
        planner,
        is_edited ? strewi_ruleset_with_edits(planner->arena, &(Diagnostics){.muted = true}, planner->ruleset, NULL)
                  : planner->ruleset,
        .seed = strewi_starts_seed(planner->ruleset, planner->seed)};
    bool rests = settle(&settler, brief);
    if (!is_edited || (!rests && planner->spares))
        return rests;
    *brief = rests ? *brief : first;
    settler.ruleset = planner->ruleset;
    return settle(&settler, brief);
}

static bool report_away(const Cook *cook, const Start *start, Location location, const char *place) {
    const Plan *plan = cook->plan;
    const char *rule = start->rule->name, *entry = strewi_plan_name(plan, plan->grid.entry, -1);
    if (strewi_plan_may_enter(plan, start->cell))
        return strewi_error(
            cook->diagnostics, location,
            strewi_starts_seed(cook->ruleset, cook->seed) != cook->seed
                ? "on this seed rule \"%s\" puts the start at %s, but the layout is kept with its entry "
                  "at %s; pin the start there"
                : "rule \"%s\" moves the start to %s once the level is planned from %s, as what it "
                  "looks at changes with the entry; give it a simpler \"where\", or \"at\"",
            rule, place, entry);
    if (!plan->written_entry.source)
        return strewi_error(cook->diagnostics, location,
                            "rule \"%s\" puts the start at %s, but a draft begins in room \"%s\"; keep it there with "
                            "\"where\": {\"room\": ...}",
                            rule, place, plan->grid.rooms.items[0].entity);
    return strewi_error(cook->diagnostics, plan->written_entry,
                        "this puts the entry at %s, but rule \"%s\" puts the start at %s; remove this, or give that "
                        "rule \"on\": \"entry\"",
                        entry, rule, place);
}

static bool report(const Cook *cook, Fault fault) {
    const Plan *plan = cook->plan;
    const Start *start = fault.start;
    const char *rule = start->rule->name, *entry = strewi_plan_name(plan, plan->grid.entry, -1);
    Location location = start->rule->variation.json->key_location;
    const char *place =
        start->cell >= 0 && !is_in_a_block(plan, start)
            ? strewi_plan_name(plan, start->cell, -1)
            : strewi_format(cook->arena, "[%s, %s]", NUMBER_TEXT(start->position.x), NUMBER_TEXT(start->position.z));
    switch (fault.kind) {
    case FAULT_NO_FLOOR:
        return strewi_error(cook->diagnostics, location,
                            "rule \"%s\" puts the start at %s, where the layout has %s; move it, or give the entity "
                            "\"start\": false if the player does not begin there",
                            rule, place,
                            !plan_is_square(plan)             ? "a block"
                            : plan_is_open(plan, start->cell) ? "a stair"
                                                              : "no floor");
    case FAULT_CUT_OFF:
        return strewi_error(cook->diagnostics, location,
                            "rule \"%s\" puts a start at %s, and no way leads there from the entry at %s; move it",
                            rule, place, entry);
    case FAULT_LOCKED:
        return strewi_error(cook->diagnostics, location,
                            "rule \"%s\" puts a start at %s, behind a door of lock \"%s\"; move it nearer the entry at "
                            "%s",
                            rule, place, plan->grid.locks.items[plan->region_of[start->cell] - 1].name, entry);
    case FAULT_AWAY:
        return report_away(cook, start, location, place);
    default:
        return true;
    }
}

bool strewi_starts_verify(const Cook *cook) {
    Arena *scratch = strewi_arena_create(cook->arena);
    Starts starts = {0};
    /* If the stages do not cook, the cook itself will say why. */
    Fault fault = find_starts(scratch, cook->ruleset, cook->plan, cook->seed, &starts) ? find_fault(cook->plan, &starts)
                                                                                       : (Fault){NO_FAULT, NULL};
    bool is_sound = !fault.kind || report(cook, fault);
    strewi_arena_destroy(scratch);
    return is_sound;
}
