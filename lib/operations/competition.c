/* Competition for space. A verdict rests only on rows of lower rank, so taking more sites never costs one that was
 * there; and it takes a fixed number of rounds, so it never reaches past the halo. */
#include "lib/clearance/clearance.h"
#include "lib/operations/figures.h"
#include "lib/operations/operations.h"

enum { ROUNDS = 4 };
/* A layer is as high as so many contenders. */
enum { LAYER_HEIGHTS = 3 };
enum { UNDECIDED, WON, LOST };

/* What one row asks of the others of its rule. */
typedef struct {
    Claim claim;
    union {
        Claim cells;    /* where the rule has footprints */
        Claim clearing; /* otherwise, if it `keeps_clear` */
    };
    Vec2 spot;
    double height; /* 0 unless sites are on meshes */
    float spacing; /* half of the least distance */
    bool blocks, keeps_clear;
    uint8_t tier, state;
    uint64_t rank, key;
} Contender;

/* Buckets are flat, and the points of a tall host would all be in a few. So each layer of height is moved to a place of
 * its own in them. */
typedef struct {
    Buckets buckets;
    double inverse_height; /* of a layer; 0 if there is only one */
    double max_shift;
} Layers;

typedef struct Crowd {
    ARRAY(Contender) contenders;
    Integers opponents; /* for each row, the last that it met */
    Layers all, winners;
} Crowd;

static Contender contender_of(const Points *points, int row) {
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    const Entity *entity = scope_entity(scope, points->picks[row].entity);
    const Spacing *spacing = &stage->rule->spacing;
    double distance = spacing->by_size ? (entity->spacing > 0 ? entity->spacing : entity->level.size.x) *
                                             fabsf(points->transforms[row].scale.x)
                                       : spacing->distance;
    const bool has_height = stage_has(stage, SITES_ARE_ON_MESHES);
    Contender contender = {.spot = vec2_of(points->transforms[row].position),
                           .height = has_height ? points->transforms[row].position.y : 0,
                           .spacing = (float)(distance / 2),
                           .blocks = point_blocks(points, row),
                           .tier = has_height ? 0 : address_unpack(points->addresses[row]).tier,
                           .rank = points->ranks[row],
                           .key = points->keys[row]};
    if (contender.blocks)
        contender.claim = strewi_point_claim(points, row);
    contender.keeps_clear =
        contender.blocks && !stage->rule->has_footprints && strewi_point_clearing(points, row, &contender.clearing);
    if (stage->rule->has_footprints) {
        const Site *site = &points->sites[row];
        float half = (float)scope->plan->grid.cell / 2;
        Vector corner =
            vector((float)max_int(entity->cells.width, 1) * half, 0, (float)max_int(entity->cells.depth, 1) * half);
        contender.cells = strewi_claim_of((Box){glms_vec3_negate(corner), corner},
                                          &(Transform){site->position, site->rotation, vector(1, 1, 1)});
    }
    return contender;
}

static Bounds contender_bounds(const Stage *stage, const Contender *contender) {
    Bounds region = bounds_around(contender->spot, contender->spacing);
    region = contender->blocks ? bounds_union(region, claim_bounds(&contender->claim, 0)) : region;
    return stage->rule->has_footprints || contender->keeps_clear
               ? bounds_union(region, claim_bounds(&contender->cells, 0))
               : region;
}

static Range contender_heights(const Contender *contender) {
    Range heights = {contender->height - contender->spacing, contender->height + contender->spacing};
    return contender->blocks
               ? (Range){min_of(heights.min, contender->claim.bottom), max_of(heights.max, contender->claim.top)}
               : heights;
}

/* Returns the first layer that a contender is in. */
static inline int layers_of(const Layers *layers, const Contender *contender, int *last) {
    if (layers->inverse_height <= 0)
        return *last = 0;
    Range heights = contender_heights(contender);
    *last = floor_to_int(heights.max * layers->inverse_height);
    return floor_to_int(heights.min * layers->inverse_height);
}

static inline Bounds in_layer(const Layers *layers, Bounds region, int layer) {
    if (!layer)
        return region;
    uint64_t bits = hash_mix((uint64_t)layer);
    double x = unit_of(bits) * layers->max_shift, z = unit_of(bits << 32) * layers->max_shift;
    return (Bounds){{region.min.x + x, region.min.z + z}, {region.max.x + x, region.max.z + z}};
}

static inline double square_between(const Contender *a, const Contender *b) {
    double x = a->spot.x - b->spot.x, y = a->height - b->height, z = a->spot.z - b->spot.z;
    return x * x + z * z + y * y;
}

static inline bool is_in_clearing(const Contender *a, const Contender *b) {
    return b->keeps_clear && a->blocks && claims_conflict(&a->claim, &b->clearing);
}

static bool conflict(const Stage *stage, const Contender *a, const Contender *b) {
    double min = (double)a->spacing + b->spacing;
    return (square_between(a, b) < min * min * (1 - 1e-6) && a->tier == b->tier) ||
           (a->blocks && b->blocks && strewi_claims_overlap(&a->claim, &b->claim)) ||
           (stage->rule->has_footprints && strewi_claims_overlap(&a->cells, &b->cells)) || is_in_clearing(a, b) ||
           is_in_clearing(b, a);
}

/* For two that conflict. An overlap comes first, as no `spacing` would cure it. */
static Conflict conflict_of(const Stage *stage, const Contender *a, const Contender *b) {
    bool may_differ = stage->rule->has_footprints || a->spacing + b->spacing > 0;
    if (is_in_clearing(a, b) || is_in_clearing(b, a))
        return strewi_claims_overlap(&a->claim, &b->claim) ? CONFLICT_OVERLAP : CONFLICT_CLEARING;
    if (a->blocks && b->blocks && (!may_differ || strewi_claims_overlap(&a->claim, &b->claim)))
        return CONFLICT_OVERLAP;
    return stage->rule->has_footprints && strewi_claims_overlap(&a->cells, &b->cells) ? CONFLICT_CELLS
                                                                                      : CONFLICT_SPACING;
}

/* A row of lower rank that conflicts with this one and has won, or unless `only_winners`, that still may; or -1. */
static int opponent_of(const Stage *stage, const Layers *layers, const Contender *all, int row, bool only_winners) {
    const Contender *own = &all[row];
    const Bounds region = contender_bounds(stage, own);
    for (int last, layer = layers_of(layers, own, &last); layer <= last; layer++) {
        BucketSearch search = buckets_search(&layers->buckets, in_layer(layers, region, layer));
        for (int i; (i = buckets_next(&search)) >= 0;) {
            const Contender *other = &all[i];
            if ((only_winners ? other->state == WON : other->state != LOST) &&
                (other->rank != own->rank ? other->rank < own->rank : other->key < own->key) &&
                conflict(stage, own, other))
                return i;
        }
    }
    return -1;
}

/* Adds the rows that are not parts, from `first` on. Returns all contenders. */
static Contender *list_contenders(Points *points, int first) {
    Window *window = points->window;
    if (!window->crowd) {
        window->crowd = ALLOCATE(window->arena, Crowd, 1);
        window->crowd->all.buckets.arena = window->crowd->winners.buckets.arena = window->arena;
    }
    Crowd *crowd = window->crowd;
    crowd->contenders.count = first;
    if (points->count)
        points_need(points, COLUMN_RANK | COLUMN_ADDRESS);
    for (int row = 0; row < points->count && !(points->picks[row].flags & PICK_PART); row++)
        PUSH(window->arena, crowd->contenders, contender_of(points, row));
    RESERVE(window->arena, crowd->opponents, crowd->contenders.count);
    return crowd->contenders.items;
}

static void put_first(Contender *contender) {
    contender->rank = contender->key = 0;
    contender->state = WON;
}

static const Layers *index_contenders(Layers *layers, const Stage *stage, const Contender *all, int count,
                                      bool only_winners) {
    Bounds bounds = bounds_nowhere();
    const bool has_layers = stage_has(stage, SITES_ARE_ON_MESHES);
    double size = 0, height = 0;
    Range heights = {INFINITY, -INFINITY};
    for (int i = 0; i < count; i++) {
        Bounds region = contender_bounds(stage, &all[i]);
        bounds = bounds_union(bounds, region);
        size += (region.max.x - region.min.x) / count;
        if (!has_layers)
            continue;
        Range own = contender_heights(&all[i]);
        heights = (Range){min_of(heights.min, own.min), max_of(heights.max, own.max)};
        height += (own.max - own.min) / count;
    }
    height = LAYER_HEIGHTS * height + 1e-3;
    layers->inverse_height = heights.max - heights.min > 2 * height ? 1 / height : 0;
    layers->max_shift = layers->inverse_height > 0 ? size * sqrt(count) : 0;
    bounds.max = (Vec2){bounds.max.x + layers->max_shift, bounds.max.z + layers->max_shift};
    strewi_buckets_reset(&layers->buckets, bounds, 1.5 * size + 1e-3, 2 * count + 16);
    for (int i = 0; i < count; i++)
        for (int last, layer = layers_of(layers, &all[i], &last);
             layer <= last && (!only_winners || all[i].state == WON); layer++)
            strewi_buckets_add(&layers->buckets, i, in_layer(layers, contender_bounds(stage, &all[i]), layer));
    return layers;
}

static void drop_losers(Points *points, const Contender *all, const int *opponents) {
    for (int row = 0; row < points->count; row++) {
        points->keep[row] = all[row].state == WON;
        if (!points->keep[row])
            points->rivals[row] = (int)conflict_of(points->stage, &all[row], &all[opponents[row]]);
    }
    strewi_points_narrow(points, STEP_CROWD);
}

/* Where winners are rare, each row would search through a great many others before it met one. */
static void lose_to_winners(const Points *points, Contender *all, int count) {
    enum { RARE_WINNERS = 16 };
    Crowd *crowd = points->window->crowd;
    int winners = 0, undecided = 0;
    for (int i = 0; i < count; i++) {
        winners += all[i].state == WON;
        undecided += all[i].state == UNDECIDED;
    }
    const Layers *layers = undecided > RARE_WINNERS * winners
                               ? index_contenders(&crowd->winners, points->stage, all, count, true)
                               : &crowd->all;
    for (int row = 0; row < points->count; row++)
        if (all[row].state == UNDECIDED &&
            (crowd->opponents.items[row] = opponent_of(points->stage, layers, all, row, true)) >= 0)
            all[row].state = LOST;
}

static void thin_crowd(Points *points) {
    const Window *window = points->window;
    const Stage *stage = points->stage;
    if (!points->count)
        return;
    Points *manual = stage->manual_part ? window_hosts(window, stage->manual_part->index) : NULL;
    Contender *all = list_contenders(points, 0);
    all = manual && manual->count ? list_contenders(manual, points->count) : all;
    int count = window->crowd->contenders.count;
    for (int i = points->count; i < count; i++)
        put_first(&all[i]);
    const Layers *layers = index_contenders(&window->crowd->all, stage, all, count, false);
    int *opponents = window->crowd->opponents.items;
    for (int round = 0; round < ROUNDS; round++) {
        if (round || manual)
            lose_to_winners(points, all, count);
        for (int row = 0; row < points->count; row++)
            if (all[row].state == UNDECIDED && (opponents[row] = opponent_of(stage, layers, all, row, false)) < 0)
                all[row].state = WON;
    }
    drop_losers(points, all, opponents);
}

const char *strewi_crowd_figures(Arena *arena, Points *points, int row) {
    const int opponent = points->window->crowd->opponents.items[row];
    const Contender *all = points->window->crowd->contenders.items, *own = &all[row], *other = &all[opponent];
    bool is_manual = opponent >= points->count;
    Points *others = is_manual ? window_hosts(points->window, points->stage->manual_part->index) : points;
    int index = opponent - (is_manual ? points->count : 0);
    const char *name = strewi_point_name(arena, others, index, points->stage), *text;
    if (points->rivals[row] == CONFLICT_SPACING)
        text = strewi_format(arena, "it would be within the \"spacing\" of %s (wanted %s m, found %s m)", name,
                             FIGURE_TEXT((double)own->spacing + other->spacing),
                             FIGURE_TEXT(sqrt(square_between(own, other))));
    else if (points->rivals[row] == CONFLICT_CLEARING)
        text = strewi_format(arena,
                             is_in_clearing(own, other) ? "it would stand in what %s keeps clear"
                                                        : "%s stands in what it must keep clear",
                             name);
    else if (points->rivals[row] == CONFLICT_OVERLAP)
        text = strewi_overlap_text(arena, points, row, &own->claim, others, index, &other->claim);
    else if (points->picks[row].flags & PICK_PINNED)
        text = strewi_overlap_text(arena, points, row, &own->cells, others, index, &other->cells);
    else
        text = strewi_format(arena, "its \"cells\" would overlap those of %s", name);
    return other->state == WON ? text : strewi_format(arena, "%s, which came first and is left out in its turn", text);
}

/* A verdict can cross so many conflicts in its rounds. */
static double crowd_reach(const Stage *stage) {
    return (2 * ROUNDS - 1) * stage->conflict;
}

enum { PLACED = COLUMN_KEY | COLUMN_PICK | COLUMN_TRANSFORM };

APPLIES(crowds, stage->conflict > 0)
const Operation strewi_thin_crowd = {crowds, thin_crowd, PLACED, .reach = crowd_reach};

/* Among pins, `spacing` does not count. */
static void part_pins(Points *pins) {
    if (pins->count < 2)
        return;
    Contender *all = list_contenders(pins, 0);
    for (int row = 0; row < pins->count; row++)
        all[row].spacing = 0;
    const Layers *layers = index_contenders(&pins->window->crowd->all, pins->stage, all, pins->count, false);
    int *opponents = pins->window->crowd->opponents.items;
    for (int row = 0; row < pins->count; row++)
        if ((opponents[row] = opponent_of(pins->stage, layers, all, row, false)) < 0)
            all[row].state = WON;
    drop_losers(pins, all, opponents);
}

APPLIES(takes_space, rule->blocks || rule->has_footprints)
const Operation strewi_part_pins = {takes_space, part_pins, .reads = PLACED};

void strewi_crowd_round_pins(Points *points) {
    if (points->stage->pin_conflict <= 0 || !points->count)
        return;
    Contender *all = list_contenders(points, 0);
    for (int row = 0; row < points->count; row++)
        if (points->picks[row].flags & PICK_PINNED)
            put_first(&all[row]);
    const Layers *layers = index_contenders(&points->window->crowd->all, points->stage, all, points->count, false);
    for (int row = 0; row < points->count; row++) {
        int pin = all[row].state == WON ? -1 : opponent_of(points->stage, layers, all, row, true);
        points->keep[row] = pin < 0;
        points->rivals[row] = pin >= 0 ? table_get(&points->scope->ruleset->edits.indices, points->keys[pin]) : -1;
    }
    strewi_points_narrow(points, STEP_PIN);
}
