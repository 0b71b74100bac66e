/* Competition for space. A verdict rests only on rows of lower rank, so taking more sites never costs one that was
 * there; and it takes a fixed number of rounds, so it never reaches past the halo. */
#include "lib/cook/steps.h"

enum { ROUNDS = 4 };
enum { UNDECIDED, WON, LOST };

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

int strewi_solid_claims(const Cook *cook, const Stage *stage, const Rows *rows, int row, Claim *claims) {
    if (!is_solid(cook, stage, rows, row))
        return 0;
    const Entity *entity = cook_entity(cook, rows->picks[row].entity);
    Box boxes[MOST_SOLID_CLAIMS] = {entity->bounds};
    int box_count = 1, count = 0;
    if (entity->gap[0] > 0) {
        /* Two jambs and a lintel. Nothing should stand in the opening, but the agent may pass. */
        boxes[1] = boxes[2] = boxes[0];
        boxes[1].most.x = (float)-entity->gap[0] / 2;
        boxes[2].least.x = (float)entity->gap[0] / 2;
        box_count = 3;
    }
    for (int i = 0; i < box_count; i++) {
        Claim claim = strewi_claim_of(boxes[i], &rows->poses[row]);
        claim.key = row_whole_key(rows, row);
        claim.stage = stage->index;
        claim.structural = !stage->blocks;
        claim.passable = box_count > 1 ? i == 0
                                       : entity->passable || stage->rule->layer == LAYER_DOOR ||
                                             stage->rule->on == SITE_STAIR || stage->rule->origin == ORIGIN_KEYS;
        if (claim.bottom < stage->highest && claim.half_width >= 0)
            claims[count++] = claim;
    }
    return count;
}

static void gather_obstacles(Worker *worker, int before) {
    const Cook *cook = worker->cook;
    for (; worker->obstacle_stages < before; worker->obstacle_stages++) {
        const Stage *stage = &cook->stages.items[worker->obstacle_stages];
        const Rows *rows = &worker->kept[stage->index];
        double lowest = stage->rule->bounds.least.y - stage->rule->variation.offset[1].least;
        double bottom = 2 * lesser(lowest, 0) + stage->rule->variation.offset[1].least - stage->rule->edited_reach;
        for (int row = 0; stage->is_obstacle && row < rows->count; row++) {
            if (rows->sites[row].position.y + bottom >= stage->highest || rows->picks[row].flags & PICK_REPLACED)
                continue;
            Claim claims[MOST_SOLID_CLAIMS];
            for (int i = 0, count = strewi_solid_claims(cook, stage, rows, row, claims); i < count; i++)
                strewi_claims_add(&worker->obstacles, &claims[i], 0);
        }
    }
}

static bool row_blocks(const Cook *cook, const Stage *stage, const Rows *rows, int row) {
    return stage->blocks && cook_entity(cook, rows->picks[row].entity)->level.blocking;
}

Claim strewi_row_claim(const Cook *cook, const Stage *stage, const Rows *rows, int row) {
    const Entity *entity = cook_entity(cook, rows->picks[row].entity);
    Claim claim = strewi_claim_of(entity->bounds, &rows->poses[row]);
    claim.key = rows->keys[row];
    claim.stage = stage->index;
    claim.passable = entity->passable || !entity->level.blocking;
    return claim;
}

static void keep_clear(Worker *worker, const Stage *stage, Rows *rows) {
    const Claims *obstacles = &worker->obstacles;
    gather_obstacles(worker, stage->index);
    if (!obstacles->claims.count)
        return;
    for (int row = 0; row < rows->count; row++) {
        Claim claim = strewi_row_claim(worker->cook, stage, rows, row);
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
        contender.claim = strewi_row_claim(cook, stage, rows, row);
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

/* A row of lower rank that conflicts with this one and has won, or unless `only_winners`, that still may; or -1. */
static int opponent_of(const Stage *stage, const Buckets *buckets, const Contender *all, int row, bool only_winners) {
    const Contender *own = &all[row];
    BucketSearch search = buckets_search(buckets, contender_region(stage, own));
    for (int i; (i = buckets_next(&search)) >= 0;) {
        const Contender *other = &all[i];
        if ((only_winners ? other->state == WON : other->state != LOST) &&
            (other->rank != own->rank ? other->rank < own->rank : other->key < own->key) && conflict(stage, own, other))
            return i;
    }
    return -1;
}

static Contender *list_contenders(Worker *worker, const Stage *stage, const Rows *rows, int spare) {
    RESERVE(worker->arena, worker->contenders, rows->count + spare);
    for (int row = 0; row < rows->count; row++)
        worker->contenders.items[row] = contender_of(worker->cook, stage, rows, row);
    return worker->contenders.items;
}

static void put_first(Contender *contender) {
    contender->rank = contender->key = 0;
    contender->state = WON;
}

static const Buckets *index_contenders(Worker *worker, const Stage *stage, const Contender *all, int count) {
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
    return buckets;
}

static void thin_crowd(Worker *worker, const Stage *stage, Rows *rows) {
    const Rows *manual = stage->manual_part ? &worker->kept[stage->manual_part->index] : NULL;
    Contender *all = list_contenders(worker, stage, rows, manual ? manual->count : 0);
    int count = rows->count;
    for (int row = 0; manual && row < manual->count && !(manual->picks[row].flags & PICK_PART); row++, count++) {
        all[count] = contender_of(worker->cook, stage, manual, row);
        put_first(&all[count]);
    }
    const Buckets *buckets = index_contenders(worker, stage, all, count);
    for (int round = 0; round < ROUNDS; round++) {
        for (int row = 0; (round || manual) && row < rows->count; row++)
            if (all[row].state == UNDECIDED && opponent_of(stage, buckets, all, row, true) >= 0)
                all[row].state = LOST;
        for (int row = 0; row < rows->count; row++)
            if (all[row].state == UNDECIDED && opponent_of(stage, buckets, all, row, false) < 0)
                all[row].state = WON;
    }
    for (int row = 0; row < rows->count; row++)
        rows->keep[row] = all[row].state == WON;
    strewi_rows_narrow(worker, stage, rows, STEP_CROWD);
}

static void keep_ways(Worker *worker, const Stage *stage, Rows *rows) {
    if (!stage->blocks || !worker->cook->plan.grid.cell_count || !rows->count)
        return;
    strewi_ways_begin(worker, stage, rows);
    strewi_ways_judge(worker, stage, rows, false);
    strewi_rows_narrow(worker, stage, rows, STEP_WAY);
}

void strewi_step_claims(Worker *worker, const Stage *stage, Rows *rows) {
    if (stage->proven)
        return;
    if (stage->blocks && rows->count)
        keep_clear(worker, stage, rows);
    if (stage->crowds && rows->count)
        thin_crowd(worker, stage, rows);
    keep_ways(worker, stage, rows);
}

void strewi_step_pin_claims(Worker *worker, const Stage *stage, Rows *pins) {
    if (stage->blocks && pins->count)
        keep_clear(worker, stage, pins);
    if ((stage->blocks || stage->has_footprints) && pins->count > 1) {
        Contender *all = list_contenders(worker, stage, pins, 0);
        for (int row = 0; row < pins->count; row++)
            all[row].spacing = 0;
        const Buckets *buckets = index_contenders(worker, stage, all, pins->count);
        for (int row = 0; row < pins->count; row++)
            pins->keep[row] = opponent_of(stage, buckets, all, row, false) < 0;
        strewi_rows_narrow(worker, stage, pins, STEP_CROWD);
    }
    keep_ways(worker, stage, pins);
}

void strewi_step_crowd_pins(Worker *worker, const Stage *stage, Rows *rows) {
    if (stage->pin_conflict <= 0 || !rows->count)
        return;
    Contender *all = list_contenders(worker, stage, rows, 0);
    for (int row = 0; row < rows->count; row++)
        if (rows->picks[row].flags & PICK_PINNED)
            put_first(&all[row]);
    const Buckets *buckets = index_contenders(worker, stage, all, rows->count);
    for (int row = 0; row < rows->count; row++) {
        int pin = all[row].state == WON ? -1 : opponent_of(stage, buckets, all, row, true);
        rows->keep[row] = pin < 0;
        rows->rivals[row] = pin >= 0 ? table_get(&worker->cook->ruleset->edits.indices, rows->keys[pin]) : -1;
    }
    strewi_rows_narrow(worker, stage, rows, STEP_PIN);
}
