/* Patterns whose variants take their own widths. The items are drawn first, into a pattern that names each of them, and
 * that is fitted like any other. Only the widths are kept: which variant of such a width goes there is drawn later. */
#include "lib/sources/patterns.h"

/* Items of one block, as they are drawn. */
typedef struct {
    ARRAY(PatternItem) items;
    ARRAY(const PatternItem *) written;
    int next;     /* of the written block's items */
    bool is_full; /* a fill with no room for another */
} Drawn;

typedef struct {
    const Scope *scope;
    const Rule *rule;
    Arena *scratch;
    uint64_t channel, key;
    bool is_shared; /* a whole group has one draw */
    const Rows *run;
    const Pattern *pattern;
    Drawn *blocks;
    int64_t rest, count;
} Drawing;

static int64_t width_of(const Scope *scope, const PatternItem *item, int entity) {
    int64_t width =
        (int64_t)floor(min_of(scope_entity(scope, entity)->level.size.x, 1e6) * 1e4 + 0.5) * (MICROMETRES / 10000);
    return width < MICROMETRES / 1000 ? item->width : width;
}

/* The block's next item that is enabled, or NULL if it has none. */
static const PatternItem *next_item(const Drawing *drawing, int block) {
    const PatternBlock *written = &drawing->pattern->blocks[block];
    for (int i = 0; i < written->count; i++) {
        const PatternItem *item =
            &drawing->pattern->items[written->first + drawing->blocks[block].next++ % written->count];
        if (item->width > 0)
            return item;
    }
    return NULL;
}

/* Draws a variant that is no wider than `room` if there is one, or with 0 any. Returns its width. */
static int64_t draw_item(Drawing *drawing, int block, const PatternItem *item, int64_t room) {
    const Scope *scope = drawing->scope;
    Drawn *drawn = &drawing->blocks[block];
    uint64_t bits = draw_bits(drawing->channel,
                              drawing->is_shared ? drawing->key : hash_pair(drawing->key, block, drawn->items.count));
    Constraints constraints = {
        .max_width = room && !drawing->is_shared ? (double)room / MICROMETRES + SLOT_TOLERANCE : 0,
        .left = drawn->items.count ? scope_entity(scope, drawn->items.items[drawn->items.count - 1].entity) : NULL,
        .distinct = drawing->rule->distinct,
        .row = drawing->run};
    int entity = strewi_draw_entity(scope, item->entity, item->varies, bits, &constraints);
    constraints.max_width = 0;
    entity = entity >= 0 ? entity : strewi_draw_entity(scope, item->entity, item->varies, bits, &constraints);
    entity = entity >= 0 ? entity : strewi_draw_some_entity(drawing->run, item->entity, item->varies, bits);
    PatternItem own = {.entity = entity, .width = width_of(scope, item, entity)};
    PUSH(drawing->scratch, drawn->items, own);
    PUSH(drawing->scratch, drawn->written, item);
    drawing->count++;
    return own.width;
}

/* Returns whether they fit the run. */
static bool draw_rigid_items(Drawing *drawing) {
    const Pattern *pattern = drawing->pattern;
    int64_t last = 0;
    for (int block = 0; block < pattern->block_count; block++) {
        const PatternBlock *written = &pattern->blocks[block];
        last = 0;
        for (int i = 0; !written->is_fill && i < written->repeats * written->count && drawing->rest + last >= 0; i++) {
            const PatternItem *item = &pattern->items[written->first + i % written->count];
            if (item->width > 0)
                drawing->rest -= (last = draw_item(drawing, block, item, 0)) * (1 + drawing->rule->symmetric);
        }
    }
    /* The two halves of a symmetric run share their last item. */
    drawing->rest += drawing->rule->symmetric ? last : 0;
    return drawing->rest >= 0;
}

/* The fills take an item each in turn, as in a whole fit. Each ends with one that has no room, for a stretched fit to
 * take or leave. */
static void draw_fills(Drawing *drawing) {
    const Pattern *pattern = drawing->pattern;
    const int copies = 1 + drawing->rule->symmetric;
    for (bool grows = true; grows && drawing->count <= MAX_PIECES;) {
        grows = false;
        for (int block = 0; block < pattern->block_count; block++) {
            Drawn *drawn = &drawing->blocks[block];
            const PatternItem *item =
                pattern->blocks[block].is_fill && !drawn->is_full ? next_item(drawing, block) : NULL;
            if (!item)
                continue;
            int64_t width = copies * draw_item(drawing, block, item, drawing->rest / copies);
            drawn->is_full = width > drawing->rest;
            drawing->rest -= drawn->is_full ? 0 : width;
            grows |= !drawn->is_full;
        }
    }
}

/* One pattern of all that was drawn. `written` gets the item that each of its own stands for. */
static Pattern join_blocks(const Drawing *drawing, const PatternItem **written) {
    Pattern joined = {ALLOCATE(drawing->scratch, PatternItem, drawing->count),
                      ALLOCATE(drawing->scratch, PatternBlock, drawing->pattern->block_count), 0,
                      drawing->pattern->block_count};
    for (int block = 0; block < joined.block_count; block++) {
        const Drawn *drawn = &drawing->blocks[block];
        joined.blocks[block] =
            (PatternBlock){drawing->pattern->blocks[block].is_fill, 1, joined.item_count, drawn->items.count};
        for (int i = 0; i < drawn->items.count; i++) {
            written[joined.item_count] = drawn->written.items[i];
            joined.items[joined.item_count++] = drawn->items.items[i];
        }
    }
    return joined;
}

/* Widths decide where a run's pieces are, so like the heights of buildings they stay while the layout is frozen. */
static uint64_t width_channel(const Scope *scope, const Stage *stage) {
    uint64_t seed =
        hash_join(hash_mix((uint64_t)planned_seed(scope->ruleset, scope->seed)), (uint64_t)stage->rule->seed);
    return hash_join(hash_join(seed, stage->hash), (uint64_t)stage->rule->seeds[CHANNEL_VARIANT]);
}

const Fit *strewi_pattern_fit_variants(Window *window, const Stage *stage, const Patterns *patterns, int64_t length,
                                       const Site *run, const int **variants) {
    const Scope *scope = window->scope;
    const Rule *rule = stage->rule;
    const Group same = (Group)rule->same[CHANNEL_VARIANT];
    const uint64_t group = same == GROUP_COLUMN ? 0 : strewi_group_of(scope, run, same);
    LoneSite lone;
    const Rows row = strewi_lone_site(&lone, window, stage, run);
    lone.key = run->run;
    Drawing drawing = {scope,
                       rule,
                       strewi_arena_create(window->arena),
                       width_channel(scope, stage),
                       group ? group
                             : hash_pair(run->run, run->address.bay, same == GROUP_COLUMN ? 0 : run->address.storey),
                       .is_shared = group != 0,
                       &row};
    bool fits;
    int next = 0;
    do {
        drawing.pattern = &patterns->items[next++];
        drawing.blocks = ALLOCATE(drawing.scratch, Drawn, drawing.pattern->block_count);
        drawing.rest = length;
        drawing.count = 0;
        fits = draw_rigid_items(&drawing);
    } while (!fits && next < patterns->count);
    drawing.rest = fits ? drawing.rest : length;
    draw_fills(&drawing);
    const PatternItem **written = ALLOCATE(drawing.scratch, const PatternItem *, drawing.count);
    Pattern joined = join_blocks(&drawing, written);
    Fit made = strewi_fit(drawing.scratch, &(FitRequest){&joined, 1, rule->fit, rule->symmetric, length, 0});
    Piece *pieces = strewi_pattern_remember(window, 0, (size_t)made.count * sizeof *pieces);
    int *entities = strewi_pattern_remember(window, 0, (size_t)made.count * sizeof *entities);
    for (int i = 0; i < made.count; i++) {
        const PatternItem *item = made.pieces[i].item;
        pieces[i] = made.pieces[i];
        pieces[i].item = item ? written[item - joined.items] : NULL;
        entities[i] = item ? item->entity : -1;
    }
    made.pieces = pieces;
    strewi_arena_destroy(drawing.scratch);
    strewi_fit_check(window, stage, &made);
    *variants = entities;
    return memcpy(strewi_pattern_remember(window, 0, sizeof made), &made, sizeof made);
}
