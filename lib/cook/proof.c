/* Preparing a level until the guarantee holds. What the proof finds in the way is left out, and as that can change what
 * later rules place, all is prepared and proved again. */
#include "lib/clearance/proof/proof.h"
#include "lib/cook/stages.h"
#include "lib/cook/windows.h"

enum { MAX_ROUNDS = 48 };

static bool sweep(Cook *cook, Regions regions, Integers stages, void (*visit)(void *proof, Points *points),
                  Proof *proof) {
    return !regions.count || !stages.count ||
           strewi_sweep(cook, regions.items, regions.count,
                        (Wanted){stages.items, stages.count, .visit = visit, .context = proof});
}

static bool prove_ground(Cook *cook, Arena *scratch, Verdict *verdict) {
    const Scope *scope = cook->scope;
    Proof *proof = verdict->proof;
    for (const Stage *stage = scope->stages.items; stage < scope->stages.items + scope->stages.count; stage++)
        if (!sweep(cook, strewi_proof_regions_to_doubt(proof, stage),
                   strewi_stage_with_overrides(scratch, scope, stage), strewi_proof_doubt, proof))
            return false;
    Integers solid = {0}, sought = {0};
    Regions regions = strewi_proof_regions_to_gather(proof, &solid);
    if (!regions.count)
        return true;
    if (!sweep(cook, regions, solid, strewi_proof_gather, proof))
        return false;
    regions = strewi_proof_walk(proof, &sought);
    return sweep(cook, regions, sought, strewi_proof_gather_targets, proof) && strewi_proof_judge(verdict);
}

static bool prove(Cook *cook, Arena *scratch, Verdict *verdict) {
    Proof *proof = verdict->proof = strewi_proof_begin(scratch, cook->scope);
    if (!proof)
        return true;
    if (!prove_ground(cook, scratch, verdict))
        return false;
    if (verdict->yields.count)
        return true;
    Integers solid = {0};
    const Regions regions = strewi_proof_regions_to_climb(proof, &solid);
    return sweep(cook, regions, solid, strewi_proof_gather_ledges, proof) && strewi_proof_judge_climbs(verdict);
}

/* Zones were counted while the plan was made, and their stages come first. */
static void start_afresh(Cook *cook, Arena *arena, const Yields *yields) {
    const Cook *fresh = strewi_cook_create(arena, cook->diagnostics, cook->ruleset, cook->plan, cook->seed);
    for (int i = 0; i < fresh->scope->stages.count && fresh->scope->stages.items[i].rule->marks_zones; i++)
        fresh->window->stages[i].tally = cook->window->stages[i].tally;
    fresh->window->goes_on = cook->window->goes_on;
    cook->failure = (Failure){0};
    cook->arena = arena;
    cook->scope = fresh->scope;
    cook->window = fresh->window;
    cook->fates = fresh->fates;
    for (int i = 0; i < yields->count; i++)
        strewi_table_set(arena, &cook->scope->stages.items[yields->items[i].stage].left_out, yields->items[i].key,
                         (int)yields->items[i].fault);
}

static void take_advice(Cook *cook, const Cook *unedited) {
    for (int i = 0; unedited && i < cook->scope->stages.count; i++)
        for (int j = 0; j < unedited->scope->stages.count; j++) {
            Stage *stage = &cook->scope->stages.items[i];
            const Stage *other = &unedited->scope->stages.items[j];
            if (other->rule - unedited->ruleset->rules.items == stage->rule - cook->ruleset->rules.items &&
                other->manual == stage->manual)
                stage->advice = (Advice){strewi_table_copy(cook->arena, &other->advice.turns),
                                         strewi_table_copy(cook->arena, &other->advice.sliding), other->advice.density};
        }
}

/* Rooms are arranged without the edits, so that pinning what is there changes nothing. NULL if there is no need. */
static const Cook *arrange_unedited(const Cook *cook) {
    const Edits *edits = &cook->ruleset->edits;
    if (!cook->ruleset->furnishes || !(edits->edits.count || edits->regions.count))
        return NULL;
    Diagnostics *quiet = ALLOCATE(cook->arena, Diagnostics, 1);
    quiet->muted = true;
    const Ruleset *ruleset = strewi_ruleset_with_edits(cook->arena, quiet, cook->ruleset, NULL);
    Cook *unedited = ruleset ? strewi_cook_create(cook->arena, quiet, ruleset, cook->plan, cook->seed) : NULL;
    if (unedited) {
        unedited->tiled = cook->tiled;
        strewi_stages_settle(unedited);
    }
    return unedited;
}

/* Adds what must give way to `all`, and returns whether there was any. Otherwise it sets `holds`. */
static bool run_round(Cook *cook, const Cook *unedited, Arena *arena, bool may_yield, Yields *all, bool *holds) {
    take_advice(cook, unedited);
    strewi_edits_index(cook->scope);
    strewi_pins_reserve(cook);
    if (!(*holds = strewi_stages_prepare(cook, cook->scope->stages.count)))
        return false;
    Arena *scratch = strewi_arena_create(cook->arena);
    Verdict verdict = {.diagnostics = cook->diagnostics, may_yield};
    bool is_judged = prove(cook, scratch, &verdict);
    *holds = is_judged || strewi_cook_fails(cook, verdict.stage, cook->window->failure ? NULL : &verdict.spot);
    for (int i = 0; i < verdict.yields.count; i++)
        PUSH(arena, *all, verdict.yields.items[i]);
    strewi_arena_destroy(scratch);
    return is_judged && verdict.yields.count;
}

bool strewi_stages_settle(Cook *cook) {
    Arena *arena = cook->arena, *own = NULL;
    Diagnostics *diagnostics = cook->diagnostics, *said = ALLOCATE(arena, Diagnostics, 1);
    strewi_diagnostics_clear_later(arena, said);
    const Diagnostics blank = {.muted = diagnostics->muted, .goes_on = diagnostics->goes_on};
    const Cook *unedited = arrange_unedited(cook);
    Yields yields = {0};
    bool holds = false;
    cook->diagnostics = said;
    *said = blank;
    for (int round = 1; run_round(cook, unedited, arena, round < MAX_ROUNDS, &yields, &holds); round++) {
        Arena *earlier = own;
        start_afresh(cook, own = strewi_arena_create(arena), &yields);
        strewi_arena_destroy(earlier);
        strewi_diagnostics_clear(said);
        *said = blank;
    }
    cook->diagnostics = diagnostics;
    const int errors = diagnostics->error_count, warnings = diagnostics->warning_count;
    for (int i = 0; i < said->count; i++)
        strewi_diagnostics_copy(diagnostics, &said->items[i]);
    diagnostics->error_count = errors + said->error_count;
    diagnostics->warning_count = warnings + said->warning_count;
    diagnostics->out_of_memory |= said->out_of_memory;
    return holds;
}
