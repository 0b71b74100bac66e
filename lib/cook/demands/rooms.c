#include "lib/cook/demands/rooms.h"

#include "lib/clearance/furniture/arrangement.h"
#include "lib/cook/demands/trial.h"
#include "lib/cook/stages.h"
#include "lib/operations/operations.h"

#include <stdlib.h>

/* Half the width of a place that is neither a room nor a polygon, in cells. */
enum { OPEN_REACH = 12 };
enum { FEWEST_POINTS = 128, MAX_TRIED = 2048, TIDY_ATTEMPTS = 32 };

/* A stage whose demand takes part. */
typedef struct {
    Stage *stage;
    Stage before;             /* as it was */
    Advice advice;            /* as it will be */
    Table placed;             /* the select keys of what it had in this place, */
    ARRAY(uint64_t) old_keys; /* and the same as a list */
    ARRAY(uint64_t) new_keys;
    double wanted; /* here, unless it demands by room */
} Member;

struct Rearrangement {
    Arena *arena, *scratch; /* the second lasts for one place */
    Cook *cook;
    ARRAY(Member) members; /* the last has fallen short */
    ARRAY(Member *) present;
    const Place *place;
    Census census;
    Table survivors;
    Tally tally; /* of the last sweep */
    int errors;
};

Place strewi_place_of(const Scope *scope, const Candidate *candidate) {
    const Plan *plan = scope->plan;
    const double cell = scope->ruleset->grid.cell;
    Place place = {plan_room(plan, candidate->cell), candidate->tier,
                   bounds_around(candidate->anchor, OPEN_REACH * cell)};
    if (place.room >= 0) {
        const Room *room = &plan->rooms.items[place.room];
        place.bounds =
            (Bounds){{room->min.x * cell, room->min.z * cell}, {(room->max.x + 1) * cell, (room->max.z + 1) * cell}};
    }
    for (int i = 0; candidate->cell < 0 && i < plan->blocks.count; i++) {
        const Bounds bounds = bounds_grow(plan->blocks.items[i].bounds, 1e-3);
        if (bounds_contain(&bounds, candidate->anchor) && bounds_area(bounds) < bounds_area(place.bounds))
            place.bounds = bounds;
    }
    place.bounds = bounds_grow(place.bounds, 1e-3);
    return place;
}

/* A window that keeps the floor before it clear may have to make way too. */
static bool can_move(const Stage *stage) {
    return !stage_is_structure(stage) || (stage->rule->replaces && stage->rule->keeps_clear > 0);
}

bool strewi_stage_is_arranged(const Stage *stage) {
    const Rule *rule = stage->rule;
    return rule->has_count && !stage->manual && !rule->every[0] && !rule->same[CHANNEL_SELECT] && !stage_lays(stage) &&
           can_move(stage) && !stage->places_start &&
           (rule->blocks || rule->replaces || stage_has(stage, SITES_ARE_FURNITURE));
}

/* A demand for the whole level must keep what it has in other rooms. */
static void favour_winners(void *context, Points *points) {
    Member *member = context;
    for (int row = 0; row < points->count; row++)
        strewi_table_set(points->scope->arena, &member->advice.turns, strewi_point_select_key(points, row), 1);
}

Rearrangement *strewi_rearrangement_begin(Arena *arena, Cook *cook, Stage *stage) {
    Rearrangement *all = ALLOCATE(arena, Rearrangement, 1);
    *all = (Rearrangement){arena, .cook = cook, .errors = cook->diagnostics->error_count};
    for (Stage *other = cook->scope->stages.items; other <= stage; other++) {
        if (!strewi_stage_is_arranged(other) || !(other->has_chosen || other == stage))
            continue;
        Member member = {other, *other, .advice = other->advice};
        member.advice.turns = strewi_table_copy(cook->scope->arena, &other->advice.turns);
        if (other < stage && !stage_demands_by_room(other) &&
            !strewi_stage_sweep(cook, other, other->bounds,
                                (Wanted){.visit_unedited = favour_winners, .context = &member}))
            return NULL;
        PUSH(arena, all->members, member);
    }
    return all;
}

static void restore(Scope *scope, Member *member) {
    Stage *stage = member->stage;
    const Stage *before = &member->before;
    stage->has_chosen = before->has_chosen;
    stage->chosen = before->chosen;
    stage->proven = before->proven;
    stage->settled = before->settled;
    stage->offsets = before->offsets;
    stage->advice = before->advice;
    stage->density = before->density;
    stage->is_confined = false;
    strewi_stage_link(scope, stage);
}

static bool sweep_place(Rearrangement *all, const Integers *stages, void (*visit)(void *context, Points *points)) {
    return strewi_sweep(all->cook, &all->place->bounds, 1,
                        (Wanted){stages->items, stages->count, .visit_unedited = visit, .context = all,
                                 .is_one_window = true, .tally = &all->tally});
}

static void note_old(void *context, Points *points) {
    Rearrangement *all = context;
    Member *member = all->members.items;
    while (member->stage != points->stage)
        member++;
    for (int row = 0; row < points->count; row++) {
        const Site site = point_site(points, row);
        if (!place_holds(points->scope->plan, all->place, &site))
            continue;
        strewi_table_set(all->scratch, &member->placed, strewi_point_select_key(points, row), 0);
        PUSH(all->scratch, member->old_keys, strewi_point_select_key(points, row));
    }
}

/* Finds the members that have something in the place. The others have nothing anywhere, while it is searched. */
static bool find_present(Rearrangement *all, double wanted) {
    Scope *scope = all->cook->scope;
    Member *last = &all->members.items[all->members.count - 1];
    Integers stages = {0};
    for (Member *member = all->members.items; member <= last; member++) {
        restore(scope, member);
        member->placed = (Table){0};
        memset(&member->old_keys, 0, sizeof member->old_keys);
        memset(&member->new_keys, 0, sizeof member->new_keys);
        if (member < last)
            PUSH(all->scratch, stages, member->stage->index);
    }
    if (stages.count && !sweep_place(all, &stages, note_old))
        return false;
    all->present.count = 0;
    for (Member *member = all->members.items; member <= last; member++) {
        Stage *stage = member->stage;
        member->wanted = member < last ? member->old_keys.count : wanted;
        stage->chosen = stage->settled = stage->advice.turns = (Table){0};
        memset(&stage->offsets, 0, sizeof stage->offsets);
        stage->has_chosen = stage->proven = stage->is_confined = true;
        if (member->old_keys.count || member == last) {
            PUSH(all->arena, all->present, member);
            if (stage_has(stage, SITES_ARRIVE) && stage->rule->density <= 0)
                stage->density = stage_has(stage, SITES_ARE_ON_MESHES)
                                     ? stage->density
                                     : max_of(stage->density, FEWEST_POINTS / bounds_area(all->place->bounds));
        }
        strewi_stage_link(scope, stage);
    }
    return true;
}

static int compare_ranks(const void *a, const void *b) {
    const Candidate *first = a, *second = b;
    return first->rank != second->rank ? first->rank < second->rank ? -1 : 1
                                       : (first->key > second->key) - (first->key < second->key);
}

/* The first attempts, and then every other one, lean towards the sites that suit the piece. */
static void order_group(const Member *member, Candidate *candidates, int count, int attempt) {
    for (int i = 0; !attempt && i < count; i++)
        candidates[i].rank = table_get(&member->placed, candidates[i].key) >= 0 ? 0 : candidates[i].rank;
    qsort(candidates, (size_t)count, sizeof *candidates, compare_ranks);
    for (int i = 0; attempt && i < count; i++)
        candidates[i].rank = (hash_join(candidates[i].key, (uint64_t)attempt) >> 32) *
                             (uint64_t)(attempt <= TIDY_ATTEMPTS || hash_mix((uint64_t)attempt) & 1 ? i + 2 : 1);
    if (attempt)
        qsort(candidates, (size_t)count, sizeof *candidates, compare_ranks);
}

static void note_survivors(void *context, Points *points) {
    Rearrangement *all = context;
    for (int row = 0; row < points->count; row++) {
        strewi_table_set(all->scratch, &all->survivors, strewi_point_select_key(points, row), 0);
        strewi_place_settle(all->scratch, all->census.stage, points, row);
    }
}

static int wanted_in(const Census *census, const Member *member, int group) {
    return (int)(stage_demands_by_room(member->stage) ? strewi_group_wanted(member->stage, &census->groups.items[group])
                                                      : member->wanted);
}

/* Tries so many sites for each that is wanted. Returns how many are still missing, and sets `has_more` if there are
 * others to try. */
static int try_sites(Rearrangement *all, Member *member, int sites_for_each, bool *has_more) {
    const Census *census = &all->census;
    Stage *stage = member->stage;
    strewi_table_clear(&stage->chosen);
    strewi_table_clear(&stage->advice.turns);
    strewi_table_clear(&all->survivors);
    *has_more = false;
    for (int i = 0; i < census->groups.count; i++) {
        const CandidateGroup *group = &census->groups.items[i];
        const int count =
            (int)min_of(min_of(group->count, MAX_TRIED), (double)sites_for_each * wanted_in(census, member, i));
        *has_more |= count < min_int(group->count, MAX_TRIED) && count;
        for (int j = 0; j < count; j++) {
            demand_choose(census, all->scratch, &census->candidates.items[group->first + j], 0);
            strewi_table_set(all->scratch, &stage->advice.turns, census->candidates.items[group->first + j].key, j + 1);
        }
    }
    int missing = !sweep_place(all, &(Integers){&stage->index, 1, 1}, note_survivors);
    member->new_keys.count = 0;
    for (int i = 0; i < census->groups.count; i++) {
        const CandidateGroup *group = &census->groups.items[i];
        int left = wanted_in(census, member, i);
        for (const Candidate *next = census->candidates.items + group->first;
             left && next < census->candidates.items + group->first + group->count; next++)
            if (table_get(&all->survivors, next->key) >= 0) {
                PUSH(all->scratch, member->new_keys, next->key);
                left--;
            }
        missing += left;
    }
    return missing;
}

static bool has_failed(const Rearrangement *all) {
    return all->errors != all->cook->diagnostics->error_count;
}

static bool place_demand(void *context, int index, int attempt) {
    Rearrangement *all = context;
    Scope *scope = all->cook->scope;
    Member *member = all->present.items[index];
    Stage *stage = all->census.stage = member->stage;
    if (has_failed(all))
        return false;
    stage->has_chosen = stage->proven = false;
    strewi_table_clear(&stage->advice.turns);
    strewi_stage_link(scope, stage);
    bool has_more = strewi_census_take(&all->census);
    for (int i = 0; has_more && i < all->census.groups.count; i++)
        order_group(member, all->census.candidates.items + all->census.groups.items[i].first,
                    all->census.groups.items[i].count, attempt);
    stage->has_chosen = true;
    int missing = 1;
    for (int sites = 2; missing && has_more && !has_failed(all); sites *= 6)
        missing = try_sites(all, member, sites, &has_more);
    strewi_table_clear(&stage->chosen);
    for (int i = 0; i < member->new_keys.count; i++)
        strewi_table_set(all->scratch, &stage->chosen, member->new_keys.items[i], 0);
    stage->proven = true;
    strewi_stage_link(scope, stage);
    return !missing;
}

/* A piece that fits nowhere in the empty room needs no search. */
static bool is_hopeless(Rearrangement *all) {
    const Member *last = all->present.items[all->present.count - 1];
    return !rule_looks(last->stage->rule) && !place_demand(all, all->present.count - 1, 0) && !last->new_keys.count &&
           !all->tally.dropped[STEP_CROWD];
}

/* What lines the walls stays as it is, but is cooked at each step of the search, and its halo is many rooms wide. */
static void confine_linings(const Rearrangement *all, bool is_confined) {
    Scope *scope = all->cook->scope;
    for (Stage *stage = scope->stages.items; stage < all->members.items[all->members.count - 1].stage; stage++)
        if (stage_has(stage, SITES_LINE_WALLS)) {
            stage->is_confined = is_confined;
            strewi_stage_link(scope, stage);
        }
}

bool strewi_rearrange(Rearrangement *all, const Place *place, double wanted) {
    Arena *arena = all->cook->scope->arena, *last = all->scratch;
    all->scratch = strewi_arena_create(all->arena);
    all->place = place;
    all->survivors = (Table){0};
    all->census = (Census){all->cook, .arena = all->scratch, .place = place};
    confine_linings(all, true);
    const bool is_found = find_present(all, wanted) && !is_hopeless(all) &&
                          strewi_arrangement_find(&(Arrangement){all->present.count, place_demand, all});
    confine_linings(all, false);
    strewi_arena_destroy(last);
    for (int i = 0; is_found && i < all->present.count; i++) {
        Member *member = all->present.items[i];
        for (int j = 0; j < member->old_keys.count; j++)
            strewi_table_set(arena, &member->advice.turns, member->old_keys.items[j], 0);
        for (int j = 0; j < member->new_keys.count; j++)
            strewi_table_set(arena, &member->advice.turns, member->new_keys.items[j], 1);
        if (stage_has(member->stage, SITES_ARRIVE))
            member->advice.density = max_of(member->advice.density, member->stage->density);
    }
    return is_found;
}

bool strewi_rearrangement_end(Rearrangement *all, bool takes_advice) {
    Cook *cook = all->cook;
    Stage *last = all->members.items[all->members.count - 1].stage;
    bool is_met = all->errors == cook->diagnostics->error_count;
    for (int i = 0; i < all->members.count; i++) {
        restore(cook->scope, &all->members.items[i]);
        if (takes_advice)
            all->members.items[i].stage->advice = all->members.items[i].advice;
    }
    /* What stands on a piece that has moved, or keeps clear of it, must choose again too. */
    for (Stage *stage = all->members.items[0].stage; takes_advice && is_met && stage <= last; stage++) {
        if (stage < last && (!stage->has_chosen || stage->selection != SELECT_IN_WINDOWS || !can_move(stage)))
            continue;
        strewi_demands_forget(cook->scope, stage);
        is_met = stage == last || strewi_demands_meet(cook, stage);
        strewi_stage_compile(cook->scope, stage);
    }
    return is_met;
}
