/* Ways over a low wall. The graph of the proof lies on the ground, but a prop that is a step high is a stair to
 * whatever is a step higher, and the tops of walls join. So where such tops border several lock regions, none may be
 * climbed. */
#include "lib/clearance/proof/state.h"

#include <stdlib.h>

static bool has_low_barriers(const Proof *proof, const Stage *stage) {
    const Rule *rule = stage->rule;
    if (!(rule->is_wall || rule->origin == ORIGIN_DOORS) || rule->stack.count)
        return false;
    for (int i = 0; i < proof->scope->ruleset->entity_count; i++) {
        const double top = scope_entity(proof->scope, i)->bounds.max.y * rule->variation.scale.axes[1].min +
                           rule->variation.offset[1].min;
        if (rule->places[i] && top < proof->level + proof->agent->height)
            return true;
    }
    return false;
}

Regions strewi_proof_regions_to_climb(Proof *proof, Integers *stages) {
    const Scope *scope = proof->scope;
    bool is_needed = false;
    /* On terrain, what a lock depends on has been raised over the agent's head. */
    for (int i = 0; proof->plan->region_of && !proof->terrain && i < scope->stages.count; i++)
        is_needed |= has_low_barriers(proof, &scope->stages.items[i]);
    Regions all = {0};
    if (is_needed)
        PUSH(proof->arena, all, bounds_grow(proof->bounds, strewi_stages_with_solids(proof, stages)));
    return all;
}

void strewi_proof_gather_ledges(void *context, Points *points) {
    Proof *proof = context;
    points_need(points, COLUMN_ANCHOR);
    for (int row = 0; row < points->count; row++) {
        if (!bounds_contain(&points->window->bounds, points->anchors[row]) || points->picks[row].flags & PICK_DELETED)
            continue;
        Solid solids[MAX_ROW_SOLIDS];
        for (int i = strewi_row_solids(proof, points, row, solids); i--;) {
            const Claim *claim = &solids[i].claim;
            const Placement placement = strewi_placement_of(proof, points, row);
            const double ground = ground_height(proof, claim->centre, placement.address.tier);
            if (solids[i].role == SOLID_FLOOR && solids[i].surface <= ground + THIN_FLOOR)
                continue;
            const bool is_structure = placement.standing == STANDING_STRUCTURE || solids[i].role != SOLID_BARRIER ||
                                      (placement.is_wall && !(points->picks[row].flags & PICK_PART));
            if (claim->bottom < ground + 2 * proof->agent->height)
                PUSH(proof->arena, proof->ledges,
                     (Ledge){*claim, placement, claim->top - ground,
                             is_structure && solids[i].role != SOLID_FLOOR &&
                                 claim_stops_agent(claim, ground, proof->agent)});
        }
    }
}

typedef struct {
    const Proof *proof;
    const Ledge *ledges;
    Buckets buckets;
    bool *is_closed; /* it is met, or cannot be stood on */
    /* By ledge that is met: the wall that it leads onto, and what gives way first from there to it, or -1. */
    int *walls, *weakest;
    Integers met; /* of the tops that join the one being searched */
} Search;

/* A navmesh rounds heights, so no lock rests on a rise that is only just over a step. */
static double highest_rise(const Proof *proof) {
    return 1.1 * proof->agent->step;
}

static bool is_low(const Proof *proof, const Ledge *ledge) {
    return ledge->height <= highest_rise(proof) + THIN_FLOOR;
}

static bool can_be_stood_on(const Search *search, const Ledge *ledge) {
    const double headroom = search->proof->agent->height;
    if (ledge->height <= 0 || ledge->height >= headroom)
        return false;
    BucketSearch near = buckets_search(&search->buckets, bounds_around(ledge->claim.centre, 0));
    for (int i; (i = buckets_next(&near)) >= 0;) {
        const Ledge *other = &search->ledges[i];
        if (other->claim.top > ledge->claim.top + search->proof->agent->step &&
            other->claim.bottom < ledge->claim.top + headroom &&
            strewi_claim_distance(&other->claim, ledge->claim.centre) <= 0)
            return false;
    }
    return true;
}

static void meet(Search *search, int index, int from) {
    const Ledge *ledges = search->ledges;
    const int before = from < 0 ? -1 : search->weakest[from];
    search->is_closed[index] = true;
    search->walls[index] = ledges[index].is_barrier ? index : search->walls[from];
    search->weakest[index] = ledges[index].is_barrier ? -1
                             : before >= 0 && ledges[before].placement.standing < ledges[index].placement.standing
                                 ? before
                                 : index;
    PUSH(search->proof->arena, search->met, index);
}

static void meet_neighbours(Search *search, int index) {
    /* The agent crosses a crack as wide as its radius, and a navmesh rounds that too. */
    const float crack = (float)(1.5 * search->proof->agent->radius);
    const Claim *own = &search->ledges[index].claim;
    Claim reach = *own;
    reach.half_width += crack;
    reach.half_depth += crack;
    reach.bottom = -INFINITY;
    reach.top = INFINITY;
    BucketSearch near = buckets_search(&search->buckets, claim_bounds(&reach, 0));
    for (int i; (i = buckets_next(&near)) >= 0;) {
        const Claim *other = &search->ledges[i].claim;
        if (!search->is_closed[i] && fabsf(other->top - own->top) <= highest_rise(search->proof) &&
            strewi_claims_overlap(&reach, other))
            meet(search, i, index);
    }
}

static bool joins_regions(const Search *search) {
    const Proof *proof = search->proof;
    const Plan *plan = proof->plan;
    int first = -1;
    for (int i = 0; i < search->met.count; i++) {
        const Ledge *ledge = &search->ledges[search->met.items[i]];
        const Claim *claim = &ledge->claim;
        for (int side = -1; ledge->is_barrier && side <= 1; side += 2) {
            const double out = side * (claim->half_depth + proof->agent->radius);
            const Vec2 spot = {claim->centre.x - out * claim->axis_z, claim->centre.z + out * claim->axis_x};
            const int cell = strewi_plan_cell_at(plan, spot, ledge->placement.address.tier);
            if (!plan_is_open(plan, cell) ? proof->has_ground_outside : first >= 0 && plan->region_of[cell] != first)
                return true;
            first = plan_is_open(plan, cell) ? plan->region_of[cell] : first;
        }
    }
    return false;
}

static bool take_step_away(Verdict *verdict, const Search *search, int index) {
    const Proof *proof = verdict->proof;
    const Ledge *step = &search->ledges[search->weakest[index]], *wall = &search->ledges[search->walls[index]];
    if (verdict->may_yield && step->placement.standing <= STANDING_PIN) {
        strewi_yield(verdict, &step->placement, WAY_BYPASS);
        return true;
    }
    const Stage *stage = &proof->scope->stages.items[step->placement.stage];
    strewi_verdict_point(verdict, stage, step->claim.centre, step->placement.address.tier);
    return strewi_error(verdict->diagnostics, stage->rule->variation.json->key_location,
                        "%s is a step up onto %s, which is %s m high, and that leads round a lock; move it away, or "
                        "raise the walls",
                        strewi_placement_text(proof, &step->placement), strewi_placement_text(proof, &wall->placement),
                        FIGURE_TEXT(wall->height));
}

/* The windows of a sweep must not decide which of two props gives way. */
static int compare_ledges(const void *a, const void *b) {
    const uint64_t first = ((const Ledge *)a)->placement.own_key, second = ((const Ledge *)b)->placement.own_key;
    return (first > second) - (first < second);
}

bool strewi_proof_judge_climbs(Verdict *verdict) {
    Proof *proof = verdict->proof;
    const int count = proof->ledges.count;
    if (!count)
        return true;
    qsort(proof->ledges.items, (size_t)count, sizeof *proof->ledges.items, compare_ledges);
    Search search = {proof,
                     proof->ledges.items,
                     {.arena = proof->arena},
                     ALLOCATE(proof->arena, bool, count),
                     ALLOCATE(proof->arena, int, count),
                     .weakest = ALLOCATE(proof->arena, int, count)};
    strewi_buckets_reset(&search.buckets, proof->bounds, proof->size, 2 * min_int(count, 1 << 24) + 16);
    for (int i = 0; i < count; i++)
        strewi_buckets_add(&search.buckets, i, claim_bounds(&search.ledges[i].claim, 0));
    for (int i = 0; i < count; i++)
        search.is_closed[i] = !can_be_stood_on(&search, &search.ledges[i]);
    for (int first = 0; first < count; first++) {
        if (search.is_closed[first] || !search.ledges[first].is_barrier)
            continue;
        search.met.count = 0;
        meet(&search, first, -1);
        for (int i = 0; i < search.met.count; i++)
            meet_neighbours(&search, search.met.items[i]);
        if (!joins_regions(&search))
            continue;
        for (int i = 0; i < search.met.count; i++) {
            const int index = search.met.items[i];
            if (search.weakest[index] >= 0 && is_low(proof, &search.ledges[index]) &&
                !take_step_away(verdict, &search, index))
                return false;
        }
    }
    return true;
}
