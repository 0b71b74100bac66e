/* Laying patterns and stacks along runs. */
#include "lib/cook/steps.h"
#include "lib/sites/runs.h"

typedef struct {
    Worker *worker;
    const Stage *stage;
    Region region;
    Rows *pieces;
    const Run *run;
    const Course *course; /* NULL on the grid */
    Site site;            /* what all of its pieces share */
    Spot start;
    double length;
    bool is_inside; /* all of the run is in the region */
    bool is_aloft;  /* the storey is too high up to step into */
    bool counts;    /* this window owns the run */
    /* For its left end and its right. */
    uint8_t topologies[2];
    double trims[2];
    Site corners[2]; /* only for stacks, and where pieces can jut */
    bool has_corner[2];
    double cramped; /* from the left end */
} Laying;

static void find_grid_end(Laying *laying, int end) {
    const Cook *cook = laying->worker->cook;
    const Run *run = laying->run;
    int along = (run->side + 1) & 3;
    Cell vertex = side_start(
        (Cell){run->x + end * run->count * step_x(along), run->z + end * run->count * step_z(along), run->tier},
        run->side);
    int index = vertex_index(cook, vertex.x, vertex.z, vertex.tier);
    int arms = vertex_arms(cook->walls, cook->walls->natural, index, 0) |
               vertex_arms(cook->walls, cook->walls->taken, index, 0);
    enum { C = TOPOLOGY_CORNER, E = TOPOLOGY_CAP, S = TOPOLOGY_STRAIGHT };
    static const uint8_t topologies[16] = {C, E, E, C, E, S, C, C, E, C, S, C, C, C, C, C};
    laying->topologies[end] = topologies[arms];
    if (laying->stage->plain && !end && arms >> opposite(run->side) & 1)
        laying->cramped = laying->stage->rule->bounds.most.z;
    if (cook->trims.count)
        laying->trims[end] =
            most_of(table_get(&cook->trims, address_hash((Address){vertex.x, vertex.z, ANY_INDEX, ANY_INDEX, run->tier,
                                                                   ADDRESS_CORNER, 0},
                                                         SITE_CORNER)),
                    0) /
            1e4;
    if (laying->stage->has_trims) {
        int behind =
            laying->site.behind + end * (run->count - 1) * (step_x(along) + step_z(along) * cook->plan.grid.width);
        laying->has_corner[end] = strewi_grid_corner(cook, vertex, laying->site.block, behind, &laying->corners[end]);
    }
}

static void find_course_end(Laying *laying, int end) {
    const Cook *cook = laying->worker->cook;
    const Course *course = laying->course;
    laying->topologies[end] = TOPOLOGY_STRAIGHT;
    laying->has_corner[end] = course->corners[end] >= 0;
    if (!laying->has_corner[end])
        return;
    const Outline *outline = &laying->stage->shape->outlines.items[course->outline];
    int side = course->corners[laying->stage->shape->type == SHAPE_POLYGON && !outline->inside_on_left];
    Site *corner = &laying->corners[end];
    *corner = strewi_shape_corner(cook, laying->stage, course->outline, course->corners[end],
                                  course->address.z - side + course->corners[end]);
    laying->topologies[end] = corner->topology == TOPOLOGY_END ? TOPOLOGY_CAP
                              : corner->topology == TOPOLOGY_I ? TOPOLOGY_STRAIGHT
                                                               : TOPOLOGY_CORNER;
    laying->has_corner[end] = corner->topology != TOPOLOGY_I;
    laying->trims[end] = most_of(table_get(&cook->trims, site_id(cook, corner->address, SITE_CORNER)), 0) / 1e4;
    if (!end && corner->topology == TOPOLOGY_INNER)
        laying->cramped = laying->stage->rule->bounds.most.z;
}

/* Whether an opening anywhere in this stretch of a run would lead round a lock. */
static bool is_sealed(const Laying *laying, double from, double to) {
    const Plan *plan = &laying->worker->cook->plan;
    const Site *site = &laying->site;
    if (!plan->region_of || site->type != SITE_WALL || laying->is_aloft)
        return false;
    if (laying->course || site->cell < 0 || site->back != BEHIND_FLOOR)
        return laying->course && laying->course->is_sealed;
    int along = (laying->run->side + 1) & 3, step = step_x(along) + step_z(along) * plan->grid.width;
    for (int i = (int)((from + 1e-3) / plan->grid.cell); i < laying->run->count && i * plan->grid.cell < to - 1e-3; i++)
        if (parts_regions(plan, site->cell + i * step, site->behind + i * step))
            return true;
    return false;
}

static void check_spaces(const Laying *laying, const Fit *fit, double offset, int64_t length) {
    double radius = laying->worker->cook->ruleset->agent.radius;
    for (int i = 0; i <= fit->count; i++) {
        double from = i ? (double)(fit->pieces[i - 1].start + fit->pieces[i - 1].width) / MICROMETRES : 0;
        double to = (double)(i < fit->count ? fit->pieces[i].start : length) / MICROMETRES;
        /* A space at an end meets that of the next run. */
        if (to - from >= (i && i < fit->count ? 2 : 1) * radius && is_sealed(laying, offset + from, offset + to))
            WORKER_FAIL(laying->worker, rule_place(laying->stage->rule, "fit"),
                        "the spaces between the pieces at %s lead round a lock; use another \"fit\"",
                        site_name(laying->worker, &laying->site));
    }
}

static void set_course_piece(const Laying *laying, Site *site, Spot from, Spot to) {
    const Stage *stage = laying->stage;
    double ground = laying->course->ground, chord = spot_distance(from, to);
    site->rotation = strewi_rotation_along(from, to);
    if (stage->shape && !stands_level(stage)) {
        double left = strewi_wall_ground(stage, 0, from), right = strewi_wall_ground(stage, 0, to),
               middle = strewi_wall_ground(stage, 0, site->anchor);
        bool sloped = stage->rule->follow == FOLLOW_SLOPED;
        ground = lesser(sloped ? (left + right) / 2 : lesser(left, right), middle);
        Quaternion roll = strewi_rotation_along((Spot){0, 0}, (Spot){chord, left - right});
        site->rotation =
            sloped ? quaternion_multiply(site->rotation, (Quaternion){0, 0, roll.y, roll.w}) : site->rotation;
        chord = sloped ? sqrt(chord * chord + (left - right) * (left - right)) : chord;
    }
    site->position.y += ground;
    site->width = (float)chord;
}

/* On a long wall of the grid, the first piece that could be on a side that the region touches. */
static int first_piece(const Laying *laying, const Fit *fit, double offset, double *last_distance) {
    int along = (laying->run->side + 1) & 3, first = 0, sign = step_x(along) + step_z(along);
    *last_distance = INFINITY;
    if (fit->count < 16 || laying->course || laying->stage->minds_neighbours)
        return 0;
    double least = along & 1 ? laying->region.least.x - laying->start.x : laying->region.least.z - laying->start.z;
    double most = along & 1 ? laying->region.most.x - laying->start.x : laying->region.most.z - laying->start.z;
    double cell = laying->worker->cook->plan.grid.cell,
           from = (lesser(least * sign, most * sign) - offset - 2 * cell) * MICROMETRES;
    *last_distance = greater(least * sign, most * sign) + cell;
    for (int last = fit->count; last - first > 1;) {
        int middle = (first + last) / 2;
        *((double)fit->pieces[middle].start <= from ? &first : &last) = middle;
    }
    return first;
}

static Pick piece_pick(const Laying *laying, const Piece *piece) {
    const Rule *rule = laying->stage->rule;
    if (!piece->item && !rule->filler.given)
        WORKER_FAIL(laying->worker, rule_place(rule, "fit"),
                    "whole pieces leave %s m of the run at %s open; give the rule a \"filler\", or another \"fit\"",
                    NUMBER_TEXT((double)piece->width / MICROMETRES), site_name(laying->worker, &laying->site));
    return piece->item          ? pick_of(piece->item->entity, piece->item->varies)
           : rule->filler.given ? pick_of(rule->filler.entity, rule->filler.varies)
                                : NO_PICK;
}

/* `offset` is where the fit starts on its run. */
static void lay_fit(const Laying *restrict laying, const Fit *restrict fit, double offset) {
    const Stage *stage = laying->stage;
    const LevelLayout *grid = &laying->worker->cook->plan.grid;
    const Course *course = laying->course;
    const int along = (laying->run->side + 1) & 3, x = step_x(along), z = step_z(along), count = fit->count;
    const int last_side = course ? 0 : laying->run->count - 1, step = x + z * grid->width;
    const int cell_step = laying->site.cell >= 0 ? step : 0, behind_step = laying->site.behind >= 0 ? step : 0;
    const double cramped = stage->plain ? laying->cramped : -INFINITY, inverse_cell = 1 / grid->cell;
    const bool takes_all = stage->minds_neighbours || laying->is_inside,
               may_seal = is_sealed(laying, 0, laying->length);
    const int topologies[4] = {TOPOLOGY_STRAIGHT, laying->topologies[0], laying->topologies[1],
                               most_of(laying->topologies[0], laying->topologies[1])};
    double last_distance;
    for (int i = first_piece(laying, fit, offset, &last_distance), side = -1, bay = 0; i < count; i++) {
        const Piece *piece = &fit->pieces[i];
        double from = offset + (double)piece->start * 1e-6, width = (double)piece->width * 1e-6,
               middle = offset + (double)(2 * piece->start + piece->width) * 5e-7;
        if (middle > last_distance)
            break;
        Spot left = {0, 0}, right = {0, 0}, anchor = {laying->start.x + x * middle, laying->start.z + z * middle};
        if (course) {
            left = strewi_course_at(course, from);
            right = strewi_course_at(course, from + width);
            anchor = (Spot){(left.x + right.x) / 2, (left.z + right.z) / 2};
        }
        int own_side = least_of((int)(middle * inverse_cell + 1e-9), last_side);
        bay = own_side == side ? bay + 1 : 0;
        side = own_side;
        Pick pick = piece_pick(laying, piece);
        if (!(takes_all || region_holds(&laying->region, anchor)) || pick.entity < 0)
            continue;
        Site *restrict site = rows_add(laying->pieces, 0, pick);
        *site = laying->site;
        site->anchor = anchor;
        site->position.x = anchor.x;
        site->position.z = anchor.z;
        site->address.x += side * x;
        site->address.z += side * z;
        site->address.bay = bay;
        site->cell += side * cell_step;
        site->behind += side * behind_step;
        site->width = (float)width;
        site->bays = course ? count : most_of((int)(1 / (width * inverse_cell) + 0.5), bay + 1);
        site->flags |= (i ? SITE_FOLLOWS : 0) | (from < cramped ? SITE_CRAMPED : 0) |
                       (may_seal && is_sealed(laying, from, from + site->width) ? SITE_SEALED : 0);
        site->topology = (uint8_t)topologies[(i == 0) + 2 * (i + 1 == count)];
        if (course)
            set_course_piece(laying, site, left, right);
    }
}

static void lay_patterns(const Laying *laying, const Patterns *patterns, const double trims[2]) {
    const Stage *stage = laying->stage;
    const Rule *rule = stage->rule;
    int64_t length = (int64_t)((laying->length - trims[0] - trims[1]) * MICROMETRES + 0.5);
    if (length < 1000)
        return;
    int mode = rule->fit == FIT_DEFAULT && laying->course ? FIT_STRETCH : rule->fit;
    Fit fit = strewi_cached_fit(laying->worker, stage,
                                (FitRequest){patterns->items, patterns->count, mode, rule->symmetric, length, 0});
    laying->worker->tallies[stage->index].fell_back += fit.fell_back && laying->counts;
    if (rule->on == SITE_DOORWAY && stage->is_wall && laying->site.address.storey <= 0)
        strewi_doorway_check_fit(laying->worker, stage, &laying->site, &fit);
    if (mode == FIT_SPACE && stage->is_wall)
        check_spaces(laying, &fit, trims[0], length);
    lay_fit(laying, &fit, trims[0]);
}

static double storey_trim(const Laying *laying, const Storey *storey, int end) {
    const Entity *entity = cook_entity(laying->worker->cook, storey->entity);
    const Site *corner = &laying->corners[end];
    if (!laying->has_corner[end] || entity->widest_trim <= laying->trims[end] ||
        storey->bottom + storey->height <= corner->height + 1e-4)
        return laying->trims[end];
    Pick pick = strewi_choice_pick(laying->worker, laying->stage, &entity->cap, corner);
    bool fits = pick.entity >= 0 && strewi_draw_entity(laying->worker->cook, pick.entity, pick.flags & PICK_VARIES, 0,
                                                       &(Constraints){.site = corner}) >= 0;
    return fits ? greater(cook_entity(laying->worker->cook, pick.entity)->trim, laying->trims[end])
                : laying->trims[end];
}

static void lay_stack(Laying *laying, Region region) {
    const Cook *cook = laying->worker->cook;
    Site *site = &laying->site;
    Fit stack = strewi_stack_fit(laying->worker, laying->stage, site->block, 0);
    int neighbour = laying->course ? -1 : plan_block(&cook->plan, site->cell);
    double hidden = neighbour >= 0 ? cook->plan.blocks.items[neighbour].top + 1e-4 : 0, ground = site->position.y;
    double lowest = 2 * lesser(laying->stage->rule->bounds.least.y, 0) - laying->stage->rule->edited_reach;
    Region whole = laying->course ? region : laying->worker->whole_regions[laying->stage->index],
           reach = region_around(site->anchor, laying->length / 2 + 1e-3);
    site->storeys = (int16_t)stack.count;
    laying->worker->tallies[laying->stage->index].fell_back += stack.fell_back && laying->counts;
    for (int i = 0; i < stack.count && (double)stack.length / MICROMETRES > hidden; i++) {
        Storey storey = strewi_stack_storey(cook, laying->stage, site->block, &stack, i);
        const Entity *entity = cook_entity(cook, storey.entity);
        bool is_party = neighbour >= 0 && storey.bottom < hidden - 2e-4 && entity->party.count;
        if (!is_party && storey.bottom + storey.height <= hidden)
            continue;
        /* Of a wall that is only an obstacle here, the upper storeys are never looked at. */
        laying->region = ground + storey.bottom + lowest >= laying->stage->highest ? whole : region;
        if (region_is_empty(region_meet(laying->region, reach)))
            continue;
        laying->is_inside = !laying->course && region_covers(laying->region, reach);
        laying->is_aloft =
            storey.bottom + laying->stage->rule->variation.offset[1].least > cook->ruleset->agent.height / 2;
        site->address.storey = (int16_t)i;
        site->position.y = ground + storey.bottom;
        site->height = (float)storey.height;
        site->stretch = storey.stretch;
        const Patterns *patterns = is_party                   ? &entity->party
                                   : entity_is_storey(entity) ? &entity->pattern
                                                              : &entity->alone[storey.varies];
        if (patterns->count)
            lay_patterns(laying, patterns,
                         (double[2]){storey_trim(laying, &storey, 0), storey_trim(laying, &storey, 1)});
    }
}

void strewi_runs_lay(Worker *worker, const Stage *stage, Region region, const Rows *sites, Rows *pieces) {
    const Runs *runs = stage->source;
    double cell = worker->cook->plan.grid.cell;
    Laying laying = {worker, stage, region, .pieces = pieces};
    for (int row = 0; row < sites->count; row++) {
        const Run *run = laying.run = &runs->runs.items[sites->sites[row].item];
        Cell start = side_start((Cell){run->x, run->z, 0}, run->side);
        laying.course = run->count ? NULL : &runs->courses.items[run->x];
        laying.site = sites->sites[row];
        laying.site.flags |= SITE_IS_SLOT;
        laying.site.host = row_draw_key(worker->cook, stage, sites, row, CHANNEL_SELECT);
        laying.site.position.y = laying.course ? 0 : laying.site.position.y;
        laying.start = (Spot){start.x * cell, start.z * cell};
        laying.length = laying.course ? course_length(laying.course) : run->count * cell;
        laying.counts = region_holds(&worker->window, laying.site.anchor);
        laying.is_inside = laying.is_aloft = false;
        laying.cramped = laying.trims[0] = laying.trims[1] = 0;
        for (int end = 0; end < 2; end++)
            (laying.course ? find_course_end : find_grid_end)(&laying, end);
        if (stage->rule->stack.count)
            lay_stack(&laying, region);
        else
            lay_patterns(&laying, &stage->rule->pattern, laying.trims);
    }
    strewi_rows_key(worker->cook, stage, pieces);
}
