/* Runs as a source of sites. */
#include "lib/sources/walls/runs.h"

#include "lib/points/clauses.h"

enum { USUAL_STOREYS = 8 };

enum { RUNS_IN_A_GROUP = 16, RUNS_IN_A_BATCH = 2048 };

static Site line_site(const Scope *scope, const Stage *stage, const WallLine *line) {
    const Polyline *path = &line->path;
    double length = polyline_length(path), near = min_of(length / 2, 0.01);
    Vec2 middle = strewi_polyline_at(path, length / 2);
    Point position = {middle.x, stage->shape ? strewi_wall_ground(stage, line->ground, middle) : line->ground,
                      middle.z};
    Site site = site_at(stage->type, line->address, position,
                        strewi_rotation_along(strewi_polyline_at(path, length / 2 - near),
                                              strewi_polyline_at(path, length / 2 + near)));
    site_set_cell(scope->plan, &site, line->cell);
    site.behind = line->behind;
    site.block = line->block;
    site.width = site.length = (float)length;
    site.stretch = (float)line->stretch;
    site.back = stage->shape && stage->shape->type == SHAPE_POLYGON ? BEHIND_BLOCK : BEHIND_FLOOR;
    site.flags =
        stage->rule->sides == 2 && !(site.back == BEHIND_BLOCK && (stage->rule->stack.count || stage->shape->is_cave))
            ? SITE_HAS_BACK
            : 0;
    return site;
}

Site strewi_run_site(const Scope *scope, const Stage *stage, const Runs *runs, const Run *run) {
    if (!run->count)
        return line_site(scope, stage, &runs->lines.items[run->line]);
    const Plan *plan = scope->plan;
    const LevelLayout *grid = &plan->grid;
    Cell cell = {run->x, run->z, run->tier}, start = side_start(cell, run->side);
    int along = (run->side + 1) & 3;
    Point middle = {(start.x + step_x(along) * run->count * 0.5) * grid->cell, run->tier * grid->height,
                    (start.z + step_z(along) * run->count * 0.5) * grid->cell};
    Site site = site_at(stage->type, address_of_side(cell, run->side), middle,
                        quaternion_from_turns(turns_to_face(opposite(run->side))));
    site_set_cell(plan, &site, layout_index(grid, cell.x, cell.z, cell.tier));
    site.behind = run_behind(grid, run);
    site.block = plan_block(plan, site.behind);
    site.back = plan_is_open(plan, site.behind) ? BEHIND_FLOOR : site.block >= 0 ? BEHIND_BLOCK : BEHIND_NOTHING;
    site.width = (float)(run->count * grid->cell);
    site.length = (float)(run->whole * grid->cell);
    site.flags = run->both ? SITE_HAS_BACK : 0;
    return site;
}

bool strewi_run_passes(Window *window, const Stage *stage, const Runs *runs, Run run) {
    const Scope *scope = window->scope;
    Site site = strewi_run_site(scope, stage, runs, &run);
    if (runs->finds_pins) {
        int pinner = strewi_side_pinned_by(scope, stage, site.address);
        return pinner >= 0 && scope->stages.items[pinner].rule == stage->rule;
    }
    int step = strewi_failed_clause(window, stage, &stage->rule->where, &site);
    if (step >= 0)
        window->stages[stage->index].tally.dropped[step]++;
    if (step >= 0 && window->observer.dropped) {
        strewi_points_begin(&window->spare, stage, NULL, WHOLE_SITES);
        *points_add(&window->spare, 0, NO_PICK) = site;
        window->spare.keep[0] = false;
        window->observer.dropped(window->observer.context, &window->spare, step);
    }
    return step < 0;
}

void strewi_run_offer(Window *window, const Stage *stage, Runs *runs, Run run) {
    if (strewi_run_passes(window, stage, runs, run))
        PUSH(window->scope->arena, runs->runs, run);
}

void strewi_line_offer(Window *window, const Stage *stage, Runs *runs, WallLine line) {
    line.stretch = 1;
    if (stage_has(stage, SITES_ARE_OPEN) && stage->rule->is_wall)
        strewi_frame_stand(window, stage, &line);
    PUSH(window->scope->arena, runs->lines, line);
    strewi_run_offer(window, stage, runs, (Run){.line = runs->lines.count - 1});
}

void strewi_runs_find(Window *window, const Stage *stage, Runs *runs) {
    (stage->shape                       ? strewi_shape_runs
     : stage_has(stage, SITES_ARE_OPEN) ? strewi_doorway_runs
                                        : strewi_wall_runs)(window, stage, runs);
}

/* The vertices at the two ends of a run of the grid. */
static inline CellSpan run_span(const Run *run) {
    int side = run->side, back = side >> 1, down = side & 1;
    int x = run->x + ((side + 1) >> 1 & 1) - (back & !down) * run->count,
        z = run->z + back - (back & down) * run->count;
    return (CellSpan){x, z, x + !down * run->count, z + down * run->count};
}

static Bounds line_bounds(const WallLine *line) {
    Bounds bounds = bounds_nowhere();
    for (int i = 0; i < line->path.count; i++)
        bounds = bounds_union(bounds, bounds_around(line->path.points[i], 1e-3));
    return bounds;
}

/* Adds the length of the runs too. */
static Bounds group_bounds(const Scope *scope, const Runs *runs, int first, int end, double *length) {
    Bounds bounds = bounds_nowhere();
    for (int i = first; runs->lines.count && i < end; i++) {
        bounds = bounds_union(bounds, line_bounds(&runs->lines.items[runs->runs.items[i].line]));
        *length += polyline_length(&runs->lines.items[runs->runs.items[i].line].path);
    }
    if (runs->lines.count)
        return bounds;
    CellSpan all = run_span(&runs->runs.items[first]);
    double cell = scope->plan->grid.cell;
    int sides = 0;
    for (int i = first; i < end; i++) {
        CellSpan span = run_span(&runs->runs.items[i]);
        all = (CellSpan){min_int(all.first_x, span.first_x), min_int(all.first_z, span.first_z),
                         max_int(all.last_x, span.last_x), max_int(all.last_z, span.last_z)};
        sides += runs->runs.items[i].count;
    }
    *length += sides * cell;
    return (Bounds){{all.first_x * cell, all.first_z * cell}, {(all.last_x + 1e-6) * cell, (all.last_z + 1e-6) * cell}};
}

/* Consecutive runs of the grid are neighbours, but the sides of shapes may lie anywhere. */
static int group_size(const Runs *runs) {
    return runs->lines.count ? 1 : RUNS_IN_A_GROUP;
}

/* Pieces for each metre of run, roughly. */
static double pieces_per_metre(const Scope *scope, const Stage *stage) {
    const Rule *rule = stage->rule;
    double width = 0, height = 0;
    for (int i = 0; i < rule->bases.count; i++) {
        width += scope_entity(scope, rule->bases.items[i].entity)->level.size.x / (double)rule->bases.count;
        height += scope_entity(scope, rule->bases.items[i].entity)->level.size.y / (double)rule->bases.count;
    }
    /* The bounds of a formula may be far above its values. */
    const bool is_open = rule->variation.formulas[SETTING_STOREYS] || rule->variation.formulas[SETTING_HEIGHT];
    double storeys = is_open                          ? USUAL_STOREYS
                     : rule->has_storeys              ? rule->storeys.max
                     : rule->has_height && height > 0 ? max_of(rule->height.max / height, 1)
                                                      : 1;
    return stage_lays(stage) && width > 0 ? storeys / width : 1 / scope->ruleset->grid.cell;
}

static void index_runs(Scope *scope, Stage *stage) {
    Runs *runs = stage->state;
    strewi_runs_find_free_ends(scope, stage, runs);
    int size = group_size(runs), count = (runs->runs.count + size - 1) / size;
    double length = 0;
    runs->bounds = strewi_resize(scope->arena, runs->bounds, count, sizeof(Bounds));
    stage->bounds = count && !runs->lines.count ? strewi_plan_bounds(scope->plan) : bounds_nowhere();
    for (int i = 0; i < count; i++) {
        runs->bounds[i] = group_bounds(scope, runs, i * size, min_int((i + 1) * size, runs->runs.count), &length);
        stage->bounds =
            runs->lines.count ? bounds_union(stage->bounds, bounds_grow(runs->bounds[i], 1)) : stage->bounds;
    }
    /* A narrow variant is stretched to the slot of its base, which is under twice that one's width. */
    for (int i = 0; stage_lays(stage) && i < stage->rule->bases.count; i++)
        stage_allow_for(stage, max_of(scope_entity(scope, stage->rule->bases.items[i].entity)->level.size.x,
                                      scope->ruleset->grid.cell));
    stage->density = count ? length * pieces_per_metre(scope, stage) / bounds_area(stage->bounds) : 0;
    strewi_buckets_reset(&runs->groups, stage->bounds, 1e-3, count / 32 + 1);
    for (int i = 0; i < count; i++)
        strewi_buckets_add(&runs->groups, i, runs->bounds[i]);
}

/* For each piece that juts out, the flattest of the same height, and of those the nearest in width. */
static void find_plain_pieces(Scope *scope, Stage *stage) {
    const Rule *rule = stage->rule;
    int *plain = memset(ALLOCATE(scope->arena, int, scope->ruleset->entity_count), 0xff,
                        (size_t)scope->ruleset->entity_count * sizeof(int));
    for (int i = 0; i < scope->ruleset->entity_count; i++) {
        const Entity *entity = scope_entity(scope, i);
        double best = INFINITY;
        for (int j = 0; rule->places[i] && j < rule->bases.count + entity->instead.given; j++) {
            int index = j < rule->bases.count ? rule->bases.items[j].entity : entity->instead.entity;
            index = strewi_draw_entity(scope, index, false, 0, NULL);
            const Entity *other = scope_entity(scope, index);
            double score =
                j < rule->bases.count ? fabsf(other->level.size.x - entity->level.size.x) + 1e-9 * index : -1;
            bool alike = j == rule->bases.count ||
                         (rule->stack.count && other->gap[0] <= 0 &&
                          fabsf(other->level.size.y - entity->level.size.y) < 0.1 * entity->level.size.y);
            if (alike && entity->bounds.max.z - other->bounds.max.z > 0.1 * entity->level.size.x && score < best) {
                best = score;
                plain[i] = index;
                stage->plain = plain;
            }
        }
    }
}

static bool has_trims(const Scope *scope, const Rule *rule) {
    const Ruleset *ruleset = scope->ruleset;
    bool has_caps = rule + 1 < ruleset->rules.items + ruleset->rules.count && rule[1].origin == ORIGIN_CAPS;
    for (int i = 0; has_caps && i < ruleset->entity_count; i++)
        if (ruleset->entities[i].widest_trim > 0)
            return true;
    return false;
}

/* A piece may be stretched to any width, and whatever it has beyond its own width is stretched too. */
static bool keeps_to_sides(const Scope *scope, const Stage *stage) {
    const Rule *rule = stage->rule;
    const Range *scale = &rule->variation.scale.axes[0];
    bool keeps = rule->is_wall && stage_stays_square(stage) && !rule->has_parts && scale->min >= -1 && scale->max <= 1;
    for (int i = 0; keeps && i < scope->ruleset->entity_count; i++) {
        const Entity *entity = scope_entity(scope, i);
        keeps =
            !rule->places[i] || max_of(-entity->bounds.min.x, entity->bounds.max.x) <= 0.5001 * entity->level.size.x;
    }
    return keeps;
}

static void prepare(Scope *scope, Window *window, Stage *stage) {
    Runs *runs = stage->state = ALLOCATE(scope->arena, Runs, 1);
    *runs = (Runs){.groups = {.arena = scope->arena},
                   .keeps_to_sides = keeps_to_sides(scope, stage),
                   .has_trims = has_trims(scope, stage->rule)};
    strewi_walls_find(scope);
    strewi_runs_find(window, stage, runs);
    if (stage_has(stage, SITES_LINE_WALLS))
        strewi_linings_prepare(scope, stage, runs);
    if (!stage->rule->is_wall && stage->edits.pinned && stage->rule->where.count)
        strewi_pinned_runs(window, stage, runs);
    strewi_runs_measure_doors(scope, window, stage, runs);
    index_runs(scope, stage);
    if (stage_lays(stage) && !stage_has(stage, SITES_ARE_OPEN))
        find_plain_pieces(scope, stage);
}

/* The span of a row's item is its run. */
static void describe(const Points *points, int first, int count, Site *sites) {
    const Stage *stage = points->stage;
    const Runs *runs = stage->state;
    for (Site *site = sites; site < sites + count; site++, first++) {
        *site = strewi_run_site(points->scope, stage, runs, &runs->runs.items[points->items[first].span]);
        site->run = site_id(points->scope, site->address, stage->type);
        site->flags |= !stage_lays(stage) && stage->rule->is_wall ? SITE_IS_SLOT : 0;
        if (runs->door_widths && runs->door_widths[points->items[first].span] > 0) {
            site->width = runs->door_widths[points->items[first].span];
            site->flags |= SITE_IS_SLOT;
        }
    }
}

static void make(Points *points, unsigned columns) {
    if (points->stage->selection == SELECT_IN_SOURCE && columns & COLUMN_RANK)
        strewi_points_rank_by_key(points);
}

static const Describer describer = {describe, make};

/* Runs come in the order in which they were found, whatever the region. */
static void list_some(Points *points, Bounds region, bool for_pins) {
    const Runs *runs = points->stage->state;
    Integers *groups = &points->window->numbers;
    BucketSearch search = buckets_search(&runs->groups, region);
    groups->count = 0;
    for (int group; (group = buckets_next(&search)) >= 0;) {
        Bounds shared = bounds_intersection(region, runs->bounds[group]);
        /* A group that crosses buckets counts in the one where it enters the region. */
        if (!bounds_are_empty(shared) && buckets_is_at(&search, shared.min))
            PUSH(points->window->arena, *groups, group);
    }
    strewi_integers_sort(groups);

    const int size = group_size(runs);
    const bool is_off_grid = runs->lines.count;
    CellSpan held = is_off_grid ? (CellSpan){0} : strewi_lattice_span(&points->scope->plan->grid, region, 0);
    strewi_points_begin(points, points->stage, &describer, COLUMN_ITEM);
    strewi_points_reserve(points, (int64_t)groups->count * size);
    Item *item = points->items;
    for (int i = 0; i < groups->count; i++)
        for (int index = groups->items[i] * size, end = min_int(index + size, runs->runs.count); index < end; index++) {
            const Run *run = &runs->runs.items[index];
            CellSpan span = run_span(run);
            bool touches = (span.last_x >= held.first_x) & (span.first_x <= held.last_x) &
                           (span.last_z >= held.first_z) & (span.first_z <= held.last_z);
            *item = (Item){index, 0};
            item += (touches | is_off_grid) & (run->for_pins == for_pins);
        }
    points->count = (int)(item - points->items);
    if (!stage_lays(points->stage))
        strewi_points_clip(points, region);
}

static void list(Points *points, Bounds region) {
    list_some(points, region, false);
}

static void list_pinned(Points *points, Bounds region) {
    list_some(points, region, true);
}

/* Which runs a stage has decides what is left for the next, so it is selected here and not in the windows. */
static void keep_selected(Window *window, Stage *stage, Selector *select) {
    Runs *runs = stage->state;
    Points *points = &window->spare;
    int count = 0;
    for (int first = 0; first < runs->runs.count; first += RUNS_IN_A_BATCH) {
        strewi_points_begin(points, stage, &describer, COLUMN_ITEM);
        strewi_points_reserve(points, RUNS_IN_A_BATCH);
        for (int i = first; i < min_int(first + RUNS_IN_A_BATCH, runs->runs.count); i++)
            points->items[points->count++] = (Item){i, 0};
        select(points);
        for (int row = 0; row < points->count; row++)
            runs->runs.items[count++] = runs->runs.items[points->items[row].span];
    }
    runs->runs.count = count;
}

static void check_headroom(Window *window, const Stage *stage, int lower, int upper) {
    const Scope *scope = window->scope;
    const Plan *plan = scope->plan;
    if (scope_building(scope, plan_block(plan, upper)).top > 0 &&
        scope_building(scope, plan_block(plan, lower)).top > plan->grid.height + 1e-3)
        WINDOW_FAIL(
            window, rule_location(stage->rule, "stack"),
            "the building at %s is higher than its tier, and rises into the one above; leave the cells above "
            "it empty, or give the rule a \"tier\" in \"where\"",
            strewi_address_text(window->arena, scope->ruleset, address_of_cell(layout_cell(&plan->grid, lower))));
}

static void raise_building(Scope *scope, Window *window, const Stage *stage, const Run *run) {
    const Rule *rule = stage->rule;
    const LevelLayout *grid = &scope->plan->grid;
    int cell = run->count ? run_behind(grid, run) : -1;
    WallLine *lines = ((const Runs *)stage->state)->lines.items;
    int block = run->count ? plan_block(scope->plan, cell) : lines[run->line].block;
    if (block < 0)
        return;
    const Stack *stack = rule->stack.count ? stack_of(window, stage, block) : NULL;
    scope->buildings =
        scope->buildings ? scope->buildings : ALLOCATE(scope->arena, Building, scope->plan->blocks.count);
    Building *building = &scope->buildings[block];
    double height = stack ? stack->height : strewi_wall_height(window, stage, block);
    building->top = max_of(building->top, height);
    if (!stack && !run->count && scope_entity(scope, rule->bases.items[0].entity)->level.size.y > 0)
        lines[run->line].stretch = height / scope_entity(scope, rule->bases.items[0].entity)->level.size.y;
    building->storeys = max_int(building->storeys, stack ? stack->count : 0);
    if (stack && stack->count && run->count && grid->tiers > 1) {
        Cell at = layout_cell(grid, cell);
        check_headroom(window, stage, layout_index(grid, at.x, at.z, at.tier - 1), cell);
        check_headroom(window, stage, cell, layout_index(grid, at.x, at.z, at.tier + 1));
    }
}

/* All the walls of a building that is raised for a lock go up with it, whichever rule has them. */
static void raise_again(Scope *scope, Window *window, const Stage *last) {
    for (const Stage *stage = scope->stages.items; stage <= last; stage++) {
        const Runs *runs = stage->state;
        if (!stage_takes_sides(stage) || stage->shape != last->shape || !stage->rule->bases.count)
            continue;
        for (int i = 0; i < runs->runs.count; i++)
            raise_building(scope, window, stage, &runs->runs.items[i]);
    }
}

static void take_runs(Scope *scope, Window *window, const Stage *stage, int first) {
    Runs *runs = stage->state;
    Walls *walls = scope->walls;
    strewi_walls_take(scope, runs, first, walls->taken);
    if (runs->taken)
        strewi_walls_take(scope, runs, first, runs->taken);
    walls->any_taken |= first < runs->runs.count && stage_has(stage, SITES_ARE_SQUARE);
    for (int i = first; runs->lines.count && i < runs->runs.count; i++)
        strewi_table_set(scope->arena, &walls->taken_sides,
                         site_id(scope, runs->lines.items[runs->runs.items[i].line].address, stage->type),
                         (int)(stage->rule - scope->ruleset->rules.items));
    for (int i = first; scope->plan->blocks.count && stage->rule->bases.count && i < runs->runs.count; i++)
        raise_building(scope, window, stage, &runs->runs.items[i]);
    if (strewi_buildings_raise_for_locks(scope, window, stage, first))
        raise_again(scope, window, stage);
}

static bool finish(Scope *scope, Window *window, Stage *stage, Selector *select) {
    Runs *runs = stage->state;
    const Rule *rule = stage->rule;
    if (!rule->is_wall)
        return false;
    bool selects = stage->has_chosen || stage->manual_part || rule->chance < 1;
    if (selects)
        keep_selected(window, stage, select);
    bool yields = !stage->manual && strewi_runs_yield(scope, stage, runs);
    runs->takes_all &= !selects && !yields;
    stage->selection = SELECT_IN_SOURCE;
    if (rule->stack.count && !stage->shape)
        runs->taken = ALLOCATE(scope->arena, uint8_t, walls_size(scope));
    take_runs(scope, window, stage, 0);
    int count = runs->runs.count;
    if (stage->edits.pinned && (selects || rule->where.count) && (!stage->manual || rule->mode == MODE_MANUAL)) {
        strewi_pinned_runs(window, stage, runs);
        take_runs(scope, window, stage, count);
    }
    if (selects || yields || runs->runs.count > count)
        index_runs(scope, stage);
    return false;
}

static int side_addresses(const Scope *scope, const Site *site, int index, Address *address) {
    const Plan *plan = scope->plan;
    if (site->type == SITE_DOORWAY && plan->wide_doorways.count && site->cell >= 0) {
        const Doorway doorway = strewi_plan_doorway(plan, site->cell, address->side);
        const Cell cell = layout_cell(&plan->grid, doorway_cell(plan, doorway, index));
        address->x = cell.x;
        address->z = cell.z;
        return doorway.width;
    }
    address->x += index * step_x((address->side + 1) & 3);
    address->z += index * step_z((address->side + 1) & 3);
    bool is_run = site->type == SITE_WALL && address->kind == ADDRESS_SIDE && !(site->flags & SITE_IS_SLOT);
    return is_run ? floor_to_int(site->width / plan->grid.cell + 0.5) : 1;
}

static uint64_t hash_runs(const Scope *scope, const Stage *stage) {
    _Static_assert(sizeof(Run) == 4 * sizeof(int) + 4, "a run has no padding");
    const Runs *runs = stage->state;
    uint64_t hash = strewi_hash_bytes(runs->runs.items, (size_t)runs->runs.count * sizeof(Run));
    for (int i = 0; i < runs->lines.count; i++)
        hash = hash_number(hash_number(hash_join(hash, site_id(scope, runs->lines.items[i].address, stage->type)),
                                       runs->lines.items[i].ground),
                           runs->lines.items[i].stretch);
    if (runs->door_widths)
        hash = hash_join(hash, strewi_hash_bytes(runs->door_widths, (size_t)runs->runs.count * sizeof(float)));
    if (scope->walls->least_heights)
        hash = hash_join(
            hash, strewi_hash_bytes(scope->walls->least_heights, (size_t)scope->plan->blocks.count * sizeof(double)));
    return hash;
}

const SiteSource strewi_run_source = {prepare,
                                      list,
                                      strewi_runs_lay,
                                      list_pinned,
                                      finish,
                                      .addresses = side_addresses,
                                      strewi_walls_may_touch,
                                      .hash = hash_runs,
                                      .line = strewi_run_line,
                                      .span = strewi_line_span};
