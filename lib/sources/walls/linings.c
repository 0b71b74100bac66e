/* Runs that are lined with furniture. One goes from corner to corner of its room, past the doors and whatever is
 * behind it, and its pattern is laid on the stretches that are free. */
#include "lib/sources/walls/runs.h"

#include "lib/points/draws.h"

/* The least share of its width that a fill is squeezed to, beside a door. */
#define NARROWEST_FILL 0.75

static bool is_straight_sided(const Stage *stage) {
    const Shape *shape = stage->shape;
    bool is_straight = shape->type == SHAPE_POLYGON && !stage->terrain && !rule_moves_sideways(stage->rule);
    for (int i = 0; is_straight && i < shape->outlines.count; i++)
        for (int j = 0; j < shape->outlines.items[i].count; j++)
            is_straight &= strewi_outline_has_corner(&shape->outlines.items[i], j);
    return is_straight;
}

bool strewi_lines_walls(const Ruleset *ruleset, const Plan *plan, const Stage *stage) {
    const Rule *rule = stage->rule, *rules = ruleset->rules.items;
    bool has_walls = false;
    if (rule->on != SITE_WALL || !rule->pattern.count || !rule->unedited.blocking || rule->is_wall || rule->bend)
        return false;
    for (const Rule *other = rules; other < rules + ruleset->rules.count; other++)
        has_walls |= other->on == SITE_WALL && other->is_wall && !other->stack.count && other->shape == rule->shape;
    return has_walls && (stage->shape ? is_straight_sided(stage) : plan_is_square(plan));
}

static uint64_t start_id(int cell, int side) {
    return hash_pair(0, cell, side);
}

static int first_cell(const Plan *plan, const Run *run) {
    return layout_index(&plan->grid, run->x, run->z, run->tier);
}

/* Returns whether another run went on where this one ended, or after a doorway. */
static bool take_next(const Plan *plan, Runs *runs, const Table *starts, Run *run) {
    const int along = (run->side + 1) & 3, room = plan_room(plan, first_cell(plan, run));
    int cell = first_cell(plan, run) + (run->count - 1) * (step_x(along) + step_z(along) * plan->grid.width);
    for (int doors = 0; side_is_open(plan, cell, along); doors++) {
        cell = plan_beside(plan, cell, along);
        if (!plan_is_open(plan, cell) || plan_room(plan, cell) != room)
            return false;
        const int next = table_get(starts, start_id(cell, run->side));
        if (next >= 0) {
            run->count += doors + runs->runs.items[next].count;
            run->whole = max_int(run->whole, run->count);
            runs->runs.items[next].count = 0;
            return true;
        }
        if (room < 0 || !side_is_doorway(plan, cell, run->side))
            return false;
    }
    return false;
}

static void join_runs(const Scope *scope, Runs *runs) {
    Arena *scratch = strewi_arena_create(scope->arena);
    Run *items = runs->runs.items;
    Table starts = {0};
    int count = 0;
    for (int i = 0; i < runs->runs.count; i++)
        strewi_table_set(scratch, &starts, start_id(first_cell(scope->plan, &items[i]), items[i].side), i);
    for (int i = 0; i < runs->runs.count; i++)
        for (bool grows = items[i].count; grows;)
            grows = take_next(scope->plan, runs, &starts, &items[i]);
    for (int i = 0; i < runs->runs.count; i++)
        if (items[i].count)
            items[count++] = items[i];
    runs->runs.count = count;
    strewi_arena_destroy(scratch);
}

/* The first fill of the last pattern, as a pattern of its own. Patterns are remembered by where their items are, so it
 * has a copy of those. */
static const Patterns *fill_of(Scope *scope, const Rule *rule) {
    const Pattern *last = &rule->pattern.items[rule->pattern.count - 1];
    const PatternBlock *block = last->blocks;
    while (!block->is_fill)
        block++;
    Patterns *fill = ALLOCATE(scope->arena, Patterns, 1);
    fill->count = 1;
    fill->items = ALLOCATE(scope->arena, Pattern, 1);
    *fill->items =
        (Pattern){strewi_copy(scope->arena, last->items + block->first, (size_t)block->count * sizeof(PatternItem)),
                  strewi_copy(scope->arena, &(PatternBlock){true, 1, 0, block->count}, sizeof *block), block->count, 1};
    return fill;
}

void strewi_linings_prepare(Scope *scope, Stage *stage, Runs *runs) {
    if (!stage->shape)
        join_runs(scope, runs);
    runs->fill = fill_of(scope, stage->rule);
    stage->longest_run = 0;
    for (int i = 0; i < runs->runs.count; i++)
        stage->longest_run =
            max_of(stage->longest_run, strewi_run_site(scope, stage, runs, &runs->runs.items[i]).width);
}

/* What is laid on one stretch. */
typedef struct {
    const Fit *fit;      /* or NULL */
    const int *variants; /* or NULL */
} Laid;

static Laid fit_to(Window *window, const Stage *stage, const Patterns *patterns, const Site *run, Range stretch) {
    const int64_t length = (int64_t)((stretch.max - stretch.min) * 1e4 + 0.5) * (MICROMETRES / 10000);
    Laid laid = {NULL, NULL};
    laid.fit = stage->rule->true_widths
                   ? strewi_pattern_fit_variants(window, stage, patterns, length, run, &laid.variants)
                   : strewi_pattern_fit(window, stage, patterns, stage->rule->fit, length);
    return laid;
}

static bool is_rigid(const Patterns *patterns, const PatternItem *item) {
    for (const Pattern *pattern = patterns->items; pattern < patterns->items + patterns->count; pattern++)
        for (const PatternBlock *block = pattern->blocks; block < pattern->blocks + pattern->block_count; block++)
            for (int i = 0; !block->is_fill && i < block->count; i++)
                if (item == &pattern->items[block->first + i])
                    return true;
    return false;
}

static void move_to(const Plan *plan, const Site *run, const Lining *lining, double along, Site *site) {
    const Vector way = quaternion_rotate(run->rotation, vector(1, 0, 0));
    const Address last = site->address;
    site->anchor = (Vec2){run->anchor.x + way.x * along, run->anchor.z + way.z * along};
    site->position = (Point){site->anchor.x - way.z * lining->face, run->position.y + lining->floor,
                             site->anchor.z + way.x * lining->face};
    if (run->address.kind == ADDRESS_SIDE) {
        const int sides = floor_to_int((along + run->width / 2) / plan->grid.cell), right = (run->address.side + 1) & 3;
        site->address.x = run->address.x + sides * step_x(right);
        site->address.z = run->address.z + sides * step_z(right);
        site->cell = layout_index(&plan->grid, site->address.x, site->address.z, site->address.tier);
        site->behind = plan_beside(plan, site->cell, run->address.side);
    }
    site->address.bay = last.x == site->address.x && last.z == site->address.z ? max_int(last.bay + 1, 0) : 0;
}

bool strewi_run_line(Points *sites, int row, const Lining *lining, Points *pieces) {
    Window *window = sites->window;
    const Stage *stage = sites->stage;
    const Rule *rule = stage->rule;
    const Patterns *fill = ((const Runs *)stage->state)->fill;
    const Site run = point_site(sites, row);
    int longest = 0, rigid_count = 0;
    for (int i = 1; i < lining->count; i++)
        longest = lining->stretches[i].max - lining->stretches[i].min >
                          lining->stretches[longest].max - lining->stretches[longest].min + 1e-4
                      ? i
                      : longest;
    if (!lining->count)
        return false;
    const Laid whole = fit_to(window, stage, &rule->pattern, &run, lining->stretches[longest]);
    if (whole.fit->fell_back && rule->has_count && !stage->manual)
        return false;
    points_share(sites)->tally.fell_back += whole.fit->fell_back && bounds_contain(&window->bounds, run.anchor);
    for (int i = 0; i < whole.fit->count; i++)
        rigid_count += is_rigid(&rule->pattern, whole.fit->pieces[i].item);
    Site site = run;
    site.host = point_draw_key(sites, row, CHANNEL_SELECT);
    site.stretch = 1;
    site.topology = TOPOLOGY_STRAIGHT;
    for (int i = 0; i < lining->count; i++) {
        const Range stretch = lining->stretches[i];
        if ((i != longest || !rigid_count) &&
            (stretch.max - stretch.min) * MICROMETRES < NARROWEST_FILL * (double)fill->items->items->width)
            continue;
        const Laid laid = i == longest ? whole : fit_to(window, stage, fill, &run, stretch);
        for (int j = 0; j < laid.fit->count; j++) {
            const Piece *piece = &laid.fit->pieces[j];
            const Pick pick = strewi_piece_pick(sites->scope, stage, piece, laid.variants ? laid.variants[j] : -1);
            if (pick.entity < 0)
                continue;
            move_to(sites->scope->plan, &run, lining, stretch.min + (double)(2 * piece->start + piece->width) * 5e-7,
                    &site);
            site.width = (float)((double)piece->width * 1e-6);
            site.bays = stage->shape
                            ? laid.fit->count
                            : max_int((int)(sites->scope->plan->grid.cell / site.width + 0.5), site.address.bay + 1);
            site.flags = SITE_IS_SLOT | (j ? SITE_FOLLOWS : 0);
            site.item = lining_item(rigid_count, is_rigid(&rule->pattern, piece->item));
            *points_add(pieces, stage_key(stage, site_id(sites->scope, site.address, stage->type)), pick) = site;
            /* A demand tries several runs at once, and the first must not lose a piece to another. */
            const uint64_t yields = !site_is_rigid(&site), rank = sites->ranks[row] >> 1;
            pieces->ranks[pieces->count - 1] = rule->has_count ? rank << 1 | yields : yields << 63 | rank;
        }
    }
    return true;
}
