/* Runs as a source of sites. */
#include "lib/sites/runs.h"

#include "lib/cook/steps.h"
#include "lib/edits/edits.h"

enum { RUNS_IN_A_BUCKET = 48, RUNS_IN_A_BATCH = 2048 };

static Site course_site(const Cook *cook, const Stage *stage, const Course *course) {
    double length = course_length(course), near = lesser(length / 2, 0.01);
    Spot middle = strewi_course_at(course, length / 2);
    Point position = {middle.x, stage->shape ? strewi_wall_ground(stage, course->ground, middle) : course->ground,
                      middle.z};
    Site site = site_at((SiteType)stage->rule->on, course->address, position,
                        strewi_rotation_along(strewi_course_at(course, length / 2 - near),
                                              strewi_course_at(course, length / 2 + near)));
    site_set_cell(&cook->plan, &site, course->cell);
    site.behind = course->behind;
    site.block = course->block;
    site.width = site.length = (float)length;
    site.back = stage->shape && stage->shape->type == SHAPE_POLYGON ? BEHIND_BLOCK : BEHIND_FLOOR;
    site.flags =
        stage->rule->sides == 2 && !(site.back == BEHIND_BLOCK && stage->rule->stack.count) ? SITE_HAS_BACK : 0;
    return site;
}

static inline void set_grid_site(const Cook *cook, const Stage *stage, const Run *run, Site *site) {
    const Plan *plan = &cook->plan;
    const LevelLayout *grid = &plan->grid;
    Cell cell = {run->x, run->z, run->tier}, start = side_start(cell, run->side);
    int along = (run->side + 1) & 3,
        behind = layout_index(grid, cell.x + step_x(run->side), cell.z + step_z(run->side), cell.tier);
    int block = plan_block(plan, behind);
    Point middle = {(start.x + step_x(along) * run->count * 0.5) * grid->cell, run->tier * grid->height,
                    (start.z + step_z(along) * run->count * 0.5) * grid->cell};
    site_begin(site, (SiteType)stage->rule->on, address_of_side(cell, run->side), middle,
               quaternion_from_turns(turns_to_face(opposite(run->side))));
    site_set_cell(plan, site, layout_index(grid, cell.x, cell.z, cell.tier));
    site->behind = behind;
    site->block = block;
    site->back = plan_is_open(plan, behind) ? BEHIND_FLOOR : block >= 0 ? BEHIND_BLOCK : BEHIND_NOTHING;
    site->width = (float)(run->count * grid->cell);
    site->length = (float)(run->whole * grid->cell);
    site->flags = run->both ? SITE_HAS_BACK : 0;
}

Site strewi_run_site(const Cook *cook, const Stage *stage, const Runs *runs, Run run) {
    Site site;
    if (!run.count)
        return course_site(cook, stage, &runs->courses.items[run.x]);
    set_grid_site(cook, stage, &run, &site);
    return site;
}

bool strewi_run_offer(Cook *cook, const Stage *stage, Runs *runs, Run run, bool add) {
    Site site = strewi_run_site(cook, stage, runs, run);
    if (runs->finds_pins) {
        int pinner = strewi_side_pinned_by(cook, stage, site.address);
        bool is_pinned = pinner >= 0 && cook->stages.items[pinner].rule == stage->rule;
        if (is_pinned && add)
            PUSH(cook->arena, runs->runs, run);
        return is_pinned;
    }
    int step = strewi_failed_clause(cook, stage->terrain, &stage->rule->where, &site, NULL);
    if (step >= 0 && cook->watch && cook->watch->kind == WATCH_ADDRESS &&
        strewi_address_names(cook->watch->address, site.address, 0))
        PUSH(cook->arena, cook->watch->sightings, (Sighting){stage->index, step, -1, .site = site, .pick = NO_PICK});
    if (step >= 0)
        cook->worker->tallies[stage->index].dropped[step]++;
    else if (add)
        PUSH(cook->arena, runs->runs, run);
    return step < 0;
}

static Region course_region(const Course *course) {
    Region region = ground_nowhere();
    for (int i = 0; i < course->count; i++)
        region = region_join(region, region_around(course->points[i], 1e-3));
    return region;
}

static inline Region run_region(const Cook *cook, const Runs *runs, const Run *run) {
    if (!run->count)
        return course_region(&runs->courses.items[run->x]);
    double cell = cook->plan.grid.cell;
    Cell start = side_start((Cell){run->x, run->z, 0}, run->side);
    int x = start.x + step_x((run->side + 1) & 3) * run->count, z = start.z + step_z((run->side + 1) & 3) * run->count;
    return (Region){{least_of(start.x, x) * cell, least_of(start.z, z) * cell},
                    {(most_of(start.x, x) + 1e-6) * cell, (most_of(start.z, z) + 1e-6) * cell}};
}

/* Pieces for each metre of run, roughly. */
static double pieces_per_metre(const Cook *cook, const Stage *stage) {
    const Rule *rule = stage->rule;
    double width = 0, height = 0;
    for (int i = 0; i < rule->bases.count; i++) {
        width += cook_entity(cook, rule->bases.items[i].entity)->level.size.x / (double)rule->bases.count;
        height += cook_entity(cook, rule->bases.items[i].entity)->level.size.y / (double)rule->bases.count;
    }
    double storeys = rule->has_storeys                ? rule->storeys.most
                     : rule->has_height && height > 0 ? greater(rule->height.most / height, 1)
                                                      : 1;
    return stage->lays && width > 0 ? storeys / width : 1 / cook->ruleset->grid.cell;
}

static void index_runs(Cook *cook, Stage *stage) {
    Runs *runs = stage->source;
    double length = 0;
    stage->bounds = runs->runs.count && !runs->courses.count ? strewi_layout_bounds(&cook->plan) : ground_nowhere();
    for (int i = 0; i < runs->runs.count; i++) {
        const Run *run = &runs->runs.items[i];
        length += run->count ? run->count * cook->plan.grid.cell : course_length(&runs->courses.items[run->x]);
        if (!run->count)
            stage->bounds = region_join(stage->bounds, region_grow(run_region(cook, runs, run), 1));
    }
    stage->density = runs->runs.count ? length * pieces_per_metre(cook, stage) / region_area(stage->bounds) : 0;
    strewi_buckets_reset(&runs->buckets, stage->bounds, 1e-3, runs->runs.count / RUNS_IN_A_BUCKET + 1);
    for (int i = runs->runs.count - 1; i >= 0; i--)
        strewi_buckets_add(&runs->buckets, i, run_region(cook, runs, &runs->runs.items[i]));
}

/* For each piece that juts out, the flattest of the same height, and of those the nearest in width. */
static void find_plain_pieces(Cook *cook, Stage *stage) {
    const Rule *rule = stage->rule;
    int *plain = memset(ALLOCATE(cook->arena, int, cook->ruleset->entity_count), 0xff,
                        (size_t)cook->ruleset->entity_count * sizeof(int));
    for (int i = 0; i < cook->ruleset->entity_count; i++) {
        const Entity *entity = cook_entity(cook, i);
        double best = INFINITY;
        for (int j = 0; rule->places[i] && j < rule->bases.count + entity->instead.given; j++) {
            int index = j < rule->bases.count ? rule->bases.items[j].entity : entity->instead.entity;
            index = strewi_draw_entity(cook, index, false, 0, NULL);
            const Entity *other = cook_entity(cook, index);
            double score =
                j < rule->bases.count ? fabsf(other->level.size.x - entity->level.size.x) + 1e-9 * index : -1;
            bool alike = j == rule->bases.count ||
                         (rule->stack.count && other->gap[0] <= 0 &&
                          fabsf(other->level.size.y - entity->level.size.y) < 0.1 * entity->level.size.y);
            if (alike && entity->bounds.most.z - other->bounds.most.z > 0.1 * entity->level.size.x && score < best) {
                best = score;
                plain[i] = index;
                stage->plain = plain;
            }
        }
    }
}

void strewi_runs_find(Cook *cook, const Stage *stage, Runs *runs) {
    (stage->shape                      ? strewi_shape_runs
     : stage->rule->on == SITE_DOORWAY ? strewi_doorway_runs
                                       : strewi_wall_runs)(cook, stage, runs);
}

static void prepare(Cook *cook, Stage *stage) {
    Runs *runs = stage->source = ALLOCATE(cook->arena, Runs, 1);
    runs->buckets.arena = cook->arena;
    strewi_walls_find(cook);
    strewi_runs_find(cook, stage, runs);
    if (!stage->is_wall && stage->edits.pinned && stage->rule->where.count)
        strewi_pinned_runs(cook, stage, runs);
    stage->filtered = true;
    index_runs(cook, stage);
    if (stage->lays && stage->rule->on != SITE_DOORWAY)
        find_plain_pieces(cook, stage);
}

static inline void add_run(const Cook *cook, const Stage *stage, int index, Rows *rows) {
    const Runs *runs = stage->source;
    const Run *run = &runs->runs.items[index];
    Site *site = rows_add(rows, 0, NO_PICK);
    if (run->count)
        set_grid_site(cook, stage, run, site);
    else
        *site = course_site(cook, stage, &runs->courses.items[run->x]);
    site->item = index;
    site->flags |= !stage->lays && stage->is_wall ? SITE_IS_SLOT : 0;
}

static void name_runs(const Cook *cook, const Stage *stage, Rows *rows) {
    for (int row = 0; row < rows->count; row++) {
        Site *site = &rows->sites[row];
        site->run = site_id(cook, site->address, (SiteType)site->type);
        rows->ranks[row] = rows->keys[row] = stage_key(stage, site->run);
    }
}

static void add_runs(Worker *worker, const Stage *stage, Region region, Rows *rows, bool for_pins) {
    const Runs *runs = stage->source;
    BucketSearch search = buckets_search(&runs->buckets, region);
    for (int index; (index = buckets_next(&search)) >= 0;) {
        Region shared = region_meet(region, run_region(worker->cook, runs, &runs->runs.items[index]));
        /* A run that crosses buckets counts in the one where it enters the region. */
        if (region_is_empty(shared) || !buckets_is_at(&search, shared.least) ||
            runs->runs.items[index].for_pins != for_pins)
            continue;
        add_run(worker->cook, stage, index, rows);
        rows->count -= !stage->lays && !region_holds(&region, rows->sites[rows->count - 1].anchor);
    }
    name_runs(worker->cook, stage, rows);
}

static void add_sites(Worker *worker, const Stage *stage, Region region, Rows *rows) {
    add_runs(worker, stage, region, rows, false);
}

static void add_pinned_sites(Worker *worker, const Stage *stage, Region region, Rows *rows) {
    add_runs(worker, stage, region, rows, true);
}

/* Which runs a stage has decides what is left for the next, so it is settled here and not in the windows. */
static void keep_selected(Cook *cook, Stage *stage) {
    Runs *runs = stage->source;
    Worker *worker = cook->worker;
    int count = 0;
    worker->window = ground_everywhere();
    worker->watch = cook->watch;
    for (int first = 0; first < runs->runs.count; first += RUNS_IN_A_BATCH) {
        rows_clear(&worker->rows);
        for (int i = first; i < least_of(first + RUNS_IN_A_BATCH, runs->runs.count); i++)
            add_run(cook, stage, i, &worker->rows);
        name_runs(cook, stage, &worker->rows);
        strewi_step_select(worker, stage, &worker->rows);
        for (int row = 0; row < worker->rows.count; row++)
            runs->runs.items[count++] = runs->runs.items[worker->rows.sites[row].item];
    }
    worker->watch = NULL;
    runs->runs.count = count;
}

static void check_headroom(Cook *cook, const Stage *stage, int lower, int upper) {
    const Plan *plan = &cook->plan;
    if (plan_block(plan, lower) >= 0 && plan_block(plan, upper) >= 0 &&
        plan->blocks.items[plan_block(plan, upper)].top > 0 &&
        plan->blocks.items[plan_block(plan, lower)].top > plan->grid.height + 1e-3)
        WORKER_FAIL(cook->worker, rule_place(stage->rule, "stack"),
                    "the building at %s is higher than its tier, and rises into the one above; leave the cells above "
                    "it empty, or give the rule a \"tier\" in \"where\"",
                    strewi_plan_name(plan, lower, -1));
}

static void raise_top(Cook *cook, const Stage *stage, const Run *run) {
    const Runs *runs = stage->source;
    const LevelLayout *grid = &cook->plan.grid;
    int x = run->x + step_x(run->side), z = run->z + step_z(run->side),
        cell = run->count ? layout_index(grid, x, z, run->tier) : -1;
    int block = run->count ? plan_block(&cook->plan, cell) : runs->courses.items[run->x].block;
    if (block < 0)
        return;
    Fit stack = stage->rule->stack.count ? strewi_stack_fit(cook->worker, stage, block, 0) : (Fit){0};
    double top = stage->rule->stack.count ? (double)stack.length / MICROMETRES
                                          : cook_entity(cook, stage->rule->bases.items[0].entity)->level.size.y;
    Block *building = &cook->plan.blocks.items[block];
    building->top = greater(building->top, top);
    building->storeys = most_of(building->storeys, stack.count);
    if (stack.count && run->count && grid->tiers > 1) {
        check_headroom(cook, stage, layout_index(grid, x, z, run->tier - 1), cell);
        check_headroom(cook, stage, cell, layout_index(grid, x, z, run->tier + 1));
    }
}

static void take_runs(Cook *cook, const Stage *stage, int first) {
    Runs *runs = stage->source;
    Walls *walls = cook->walls;
    for (int i = first; i < runs->runs.count; i++) {
        const Run *run = &runs->runs.items[i];
        if (run->count)
            strewi_walls_take(cook, run, walls->taken);
        else
            strewi_table_set(cook->arena, &walls->taken_courses,
                             site_id(cook, runs->courses.items[run->x].address, (SiteType)stage->rule->on),
                             (int)(stage->rule - cook->ruleset->rules.items));
        if (run->count && runs->taken)
            strewi_walls_take(cook, run, runs->taken);
        walls->any_taken |= run->count && stage->rule->on == SITE_WALL;
        if (cook->plan.blocks.count && stage->rule->bases.count)
            raise_top(cook, stage, run);
    }
}

static void settle(Cook *cook, Stage *stage) {
    Runs *runs = stage->source;
    const Rule *rule = stage->rule;
    if (!stage->is_wall)
        return;
    bool selects = stage->choosy || stage->manual_part || rule->chance < 1;
    if (selects)
        keep_selected(cook, stage);
    bool yields = !stage->manual && strewi_runs_yield(cook, stage, runs);
    stage->selected = true;
    if (rule->stack.count)
        runs->taken =
            ALLOCATE(cook->arena, uint8_t, (int64_t)cook->walls->width * cook->walls->depth * cook->plan.grid.tiers);
    take_runs(cook, stage, 0);
    int count = runs->runs.count;
    if (stage->edits.pinned && (selects || rule->where.count) && (!stage->manual || rule->mode == MODE_MANUAL)) {
        strewi_pinned_runs(cook, stage, runs);
        take_runs(cook, stage, count);
    }
    if (selects || yields || runs->runs.count > count)
        index_runs(cook, stage);
}

const SiteSource strewi_run_source = {prepare, add_sites, strewi_runs_lay, settle, .pinned_sites = add_pinned_sites};
