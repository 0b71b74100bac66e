/* Competition for space. A verdict rests only on rows of lower rank, so taking more sites never costs one that was
 * there; and it takes a fixed number of rounds, so it never reaches past the halo. */
#include "lib/cook/steps.h"

enum { ROUNDS = 4 };
enum { UNDECIDED, WON, LOST };

static void add_obstacle(Worker *worker, const Stage *stage, const Rows *rows, int row) {
    const Entity *entity = cook_entity(worker->cook, rows->picks[row].entity);
    Box boxes[3] = {entity->bounds};
    int count = 1;
    if (entity->gap[0] > 0) {
        /* Two jambs and a lintel. Nothing should stand in the opening, but the agent may pass. */
        boxes[1] = boxes[2] = boxes[0];
        boxes[1].most.x = (float)-entity->gap[0] / 2;
        boxes[2].least.x = (float)entity->gap[0] / 2;
        count = 3;
    }
    for (int i = 0; i < count; i++) {
        Claim claim = strewi_claim_of(boxes[i], &rows->poses[row]);
        claim.key = row_whole_key(rows, row);
        claim.stage = stage->index;
        claim.structural = !stage->blocks;
        claim.passable = count > 1 ? i == 0
                                   : entity->passable || stage->rule->layer == LAYER_DOOR ||
                                         stage->rule->on == SITE_STAIR || stage->rule->origin == ORIGIN_KEYS;
        if (claim.bottom < stage->highest && claim.half_width >= 0)
            strewi_claims_add(&worker->obstacles, &claim, 0);
    }
}

/* A composite that is solid as a whole stands for its parts. A prefab room is only its parts. */
static bool is_solid(const Cook *cook, const Stage *stage, const Rows *rows, int row) {
    const Entity *entity = cook_entity(cook, rows->picks[row].entity);
    const Rule *rule = stage->rule;
    if (!(rows->picks[row].flags & PICK_PART))
        return rule->origin != ORIGIN_ROOMS &&
               (entity->level.blocking || stage->is_wall || rule->layer == LAYER_DOOR || rule->origin == ORIGIN_KEYS);
    /* Among parts, structure is a wall if it is too tall to step on. */
    return !is_solid(cook, stage, rows, rows->picks[row].whole) && entity->appears &&
           (entity->level.blocking ||
            (entity->layer == LAYER_STRUCTURE && entity->bounds.most.y > cook->ruleset->agent.height / 2));
}

static void gather_obstacles(Worker *worker, int before) {
    const Cook *cook = worker->cook;
    for (; worker->obstacle_stages < before; worker->obstacle_stages++) {
        const Stage *stage = &cook->stages.items[worker->obstacle_stages];
        const Rows *rows = &worker->kept[stage->index];
        double lowest = stage->rule->bounds.least.y - stage->rule->variation.offset[1].least;
        for (int row = 0; stage->is_obstacle && row < rows->count; row++)
            if (rows->sites[row].position.y + 2 * lesser(lowest, 0) + stage->rule->variation.offset[1].least <
                    stage->highest &&
                !(rows->picks[row].flags & PICK_REPLACED) && is_solid(cook, stage, rows, row))
                add_obstacle(worker, stage, rows, row);
    }
}

static bool row_blocks(const Cook *cook, const Stage *stage, const Rows *rows, int row) {
    return stage->blocks && cook_entity(cook, rows->picks[row].entity)->level.blocking;
}

static Claim row_claim(const Cook *cook, const Rows *rows, int row) {
    const Entity *entity = cook_entity(cook, rows->picks[row].entity);
    Claim claim = strewi_claim_of(entity->bounds, &rows->poses[row]);
    claim.passable = entity->passable || !entity->level.blocking;
    return claim;
}

static void keep_clear(Worker *worker, const Stage *stage, Rows *rows) {
    const Claims *obstacles = &worker->obstacles;
    for (int row = 0; row < rows->count; row++) {
        Claim claim = row_claim(worker->cook, rows, row);
        BucketSearch search = buckets_search(&obstacles->buckets, claim_region(&claim, 0));
        int rival = -1;
        for (int i; rival < 0 && row_blocks(worker->cook, stage, rows, row) && (i = buckets_next(&search)) >= 0;) {
            const Claim *other = &obstacles->claims.items[i];
            if (other->key != rows->sites[row].host && strewi_claims_overlap(&claim, other))
                rival = other->stage;
        }
        rows->rivals[row] = rival;
        rows->keep[row] = rival < 0;
    }
    strewi_rows_narrow(worker, stage, rows, STEP_OVERLAP);
}

/* What one row asks of the others of its rule. */
typedef struct Contender {
    Claim claim, cells;
    Spot spot;
    float spacing; /* half of the least distance */
    bool blocks;
    uint8_t tier, state;
    uint64_t rank, key;
} Contender;

static Contender contender_of(const Cook *cook, const Stage *stage, const Rows *rows, int row) {
    const Entity *entity = cook_entity(cook, rows->picks[row].entity);
    const Site *site = &rows->sites[row];
    const Spacing *spacing = &stage->rule->spacing;
    double distance = spacing->by_size ? (entity->spacing > 0 ? entity->spacing : entity->level.size.x) *
                                             fabsf(rows->poses[row].scale.x)
                                       : spacing->distance;
    Contender contender = {.spot = spot_of(rows->poses[row].position),
                           .spacing = (float)(distance / 2),
                           .blocks = row_blocks(cook, stage, rows, row),
                           .tier = site->address.tier,
                           .rank = rows->ranks[row],
                           .key = rows->keys[row]};
    if (contender.blocks)
        contender.claim = row_claim(cook, rows, row);
    if (stage->has_footprints) {
        float half = (float)cook->plan.grid.cell / 2;
        Vector corner =
            vector((float)most_of(entity->cells.width, 1) * half, 0, (float)most_of(entity->cells.depth, 1) * half);
        contender.cells = strewi_claim_of((Box){glms_vec3_negate(corner), corner},
                                          &(Pose){site->position, site->rotation, vector(1, 1, 1)});
    }
    return contender;
}

static Region contender_region(const Stage *stage, const Contender *contender) {
    Region region = region_around(contender->spot, contender->spacing);
    region = contender->blocks ? region_join(region, claim_region(&contender->claim, 0)) : region;
    return stage->has_footprints ? region_join(region, claim_region(&contender->cells, 0)) : region;
}

static bool conflict(const Stage *stage, const Contender *a, const Contender *b) {
    double x = a->spot.x - b->spot.x, z = a->spot.z - b->spot.z, least = (double)a->spacing + b->spacing;
    return (x * x + z * z < least * least * (1 - 1e-6) && a->tier == b->tier) ||
           (a->blocks && b->blocks && strewi_claims_overlap(&a->claim, &b->claim)) ||
           (stage->has_footprints && strewi_claims_overlap(&a->cells, &b->cells));
}

/* Whether a row conflicts with one of lower rank that has won, or unless `only_winners`, that still may. */
static bool is_opposed(const Stage *stage, const Buckets *buckets, const Contender *all, int row, bool only_winners) {
    const Contender *own = &all[row];
    BucketSearch search = buckets_search(buckets, contender_region(stage, own));
    for (int i; (i = buckets_next(&search)) >= 0;) {
        const Contender *other = &all[i];
        if ((only_winners ? other->state == WON : other->state != LOST) &&
            (other->rank != own->rank ? other->rank < own->rank : other->key < own->key) && conflict(stage, own, other))
            return true;
    }
    return false;
}

static void thin_crowd(Worker *worker, const Stage *stage, Rows *rows) {
    const Rows *manual = stage->manual_part ? &worker->kept[stage->manual_part->index] : NULL;
    RESERVE(worker->arena, worker->contenders, rows->count + (manual ? manual->count : 0));
    Contender *all = worker->contenders.items;
    int count = 0;
    for (; count < rows->count; count++)
        all[count] = contender_of(worker->cook, stage, rows, count);
    for (int row = 0; manual && row < manual->count && !(manual->picks[row].flags & PICK_PART); row++, count++) {
        all[count] = contender_of(worker->cook, stage, manual, row);
        all[count].rank = all[count].key = 0;
        all[count].state = WON;
    }
    Region bounds = ground_nowhere();
    double size = 0;
    for (int i = 0; i < count; i++) {
        Region region = contender_region(stage, &all[i]);
        bounds = region_join(bounds, region);
        size += (region.most.x - region.least.x) / count;
    }
    Buckets *buckets = &worker->nearby.buckets;
    strewi_buckets_reset(buckets, bounds, 1.5 * size + 1e-3, 2 * count + 16);
    for (int i = 0; i < count; i++)
        strewi_buckets_add(buckets, i, contender_region(stage, &all[i]));
    for (int round = 0; round < ROUNDS; round++) {
        for (int row = 0; (round || manual) && row < rows->count; row++)
            if (all[row].state == UNDECIDED && is_opposed(stage, buckets, all, row, true))
                all[row].state = LOST;
        for (int row = 0; row < rows->count; row++)
            if (all[row].state == UNDECIDED && !is_opposed(stage, buckets, all, row, false))
                all[row].state = WON;
    }
    for (int row = 0; row < rows->count; row++)
        rows->keep[row] = all[row].state == WON;
    strewi_rows_narrow(worker, stage, rows, STEP_CROWD);
}

void strewi_step_claims(Worker *worker, const Stage *stage, Rows *rows) {
    if (stage->proven)
        return;
    if (stage->blocks && rows->count) {
        gather_obstacles(worker, stage->index);
        if (worker->obstacles.claims.count)
            keep_clear(worker, stage, rows);
    }
    if (stage->crowds && rows->count)
        thin_crowd(worker, stage, rows);
    if (stage->blocks && worker->cook->plan.grid.cell_count && rows->count) {
        worker->nearby.claims.count = 0;
        for (int row = 0; row < rows->count; row++)
            PUSH(worker->arena, worker->nearby.claims, row_claim(worker->cook, rows, row));
        strewi_ways_judge(worker, stage, rows);
        strewi_rows_narrow(worker, stage, rows, STEP_WAY);
    }
}
