/* Judging a move before its portions are divided: dealing the suites, and foreseeing how they will fit. */
#include "lib/plan/floorplan/costs.h"

/* With more suites than this, a portion is judged by their mean. */
enum { FEW_SUITES = 6 };

/* For each room. Little can be foreseen of a ragged portion, so plain ones are better. */
#define RAGGED_DOUBT 0.3
/* For each step in an outline, and each cell of a room's least width beyond the first. */
#define STEP_WASTE 2.0

/* How much of a row's length a suite takes at the least. */
static int narrowest_in_row(const Needs *needs, int depth) {
    return max_int(needs->min_cells[depth < needs->min_cells[1]], (needs->min_area + depth - 1) / depth);
}

/* Corridors side by side, with a row of suites along each of their walls but perhaps the last. */
typedef struct {
    double rows, corridors, depth, length; /* the last two are those of a row */
    double capacity;                       /* in suites */
} Comb;

/* Of the combs whose suites are about as wide as they are deep, the one that holds `count` best. */
static Comb fit_comb(double cells, double breadth, int corridor_width, const Needs *mean, double count) {
    const double side = sqrt(cells / count);
    const double natural = max_of(floor(breadth / (1.1 * side + corridor_width / 2.0) + 0.5), 1);
    Comb best = {0};
    for (int i = 0; i < 3 && best.capacity < 1.04 * count; i++) {
        Comb comb = {natural + (i == 2 ? -1 : i), .length = cells / breadth};
        comb.corridors = floor((comb.rows + 1) / 2);
        comb.depth = (breadth - comb.corridors * corridor_width) / max_of(comb.rows, 1);
        if (comb.rows >= 1 && comb.depth >= mean->min_cells[0])
            comb.capacity = comb.rows * floor(comb.length / narrowest_in_row(mean, (int)comb.depth));
        best = !i || comb.capacity > best.capacity ? comb : best;
    }
    return best;
}

/* Nearly full, a comb of several corridors leaves no freedom where it is cut. */
static double safe_capacity(const Comb *comb) {
    return comb->capacity * (comb->rows > 2 ? 0.94 : 1);
}

/* Of a suite in a rectangle of about this size. */
static double outline_cost(const Suite *suite, double width, double depth) {
    if (!suite->child_count)
        return shape_cost(suite, width, depth);
    if (suite->child_count > 2 * FEW_SUITES) {
        const double breadth = max_of(floor(min_of(width, depth) + 0.05), 1);
        const Comb comb = fit_comb(breadth * max_of(width, depth), breadth, suite->corridor_width, &suite->mean_child,
                                   suite->child_count);
        return comb.corridors * BRANCH_COST + 0.5 * UNLIKELY * max_of(suite->child_count - safe_capacity(&comb), 0);
    }
    /* Many rooms can fill a long strip, if it is as deep as a row or two of them. */
    const double shorter = min_of(width, depth), rows = min_of(sqrt(suite->all.rooms / 2.0), 2.2);
    const double needed = rows * sqrt(width * depth / suite->all.rooms);
    return shorter >= needed ? 0 : suite->all.rooms * 0.5 * aspect_cost(shorter * shorter, needed * needed);
}

/* Of suites side by side, each with some of the frontage. */
static double row_cost(const Division *division, const Move *move, int index) {
    const Portion *portion = &move->portions[index];
    const Frontage *frontage = &portion->frontage;
    const int axis = frontage->axis, length = rectangle_size(&portion->rectangle, axis),
              deepest = rectangle_size(&portion->rectangle, !axis);
    const double depth = (double)portion->contents.cells / length, scale = length / portion->needs.target;
    double cost = 0, inner = 0, largest = 0;
    int needed = 0, ends = 2;
    if (frontage->count < portion->count)
        return IMPOSSIBLE;
    for (const Hand *hand = division->hands; hand < division->hands + division->hand_count; hand++) {
        if (hand->portion != index)
            continue;
        const Suite *suite = &division->suites[division->lists.items[hand->first]];
        const int narrowest = narrowest_in_row(&suite->all, deepest), at_ends = min_int(ends, hand->count);
        const double width = max_of(suite->all.target * scale, narrowest);
        cost += hand->count * outline_cost(suite, width, depth);
        needed += hand->count * narrowest;
        /* Those at the ends need only one side of it. */
        inner += at_ends + (hand->count - at_ends) * max_of(0.85 * width, narrowest);
        ends -= at_ends;
        largest = max_of(largest, width);
    }
    if (needed > length)
        return IMPOSSIBLE;
    /* What overhangs the frontage at either end can only go to one suite. */
    const int before = frontage->from - portion->rectangle.min[axis],
              after = portion->rectangle.max[axis] - frontage->to;
    if (max_int(before, after) + 1 > largest)
        cost += 2 * area_cost(max_int(before, after) + 1, largest);
    return cost + (inner > frontage->count ? UNLIKELY * (inner - frontage->count) : 0);
}

/* Corridors lead in from the frontage, unless that is a short part of a long side. */
static int corridor_axis(const Portion *portion) {
    const int axis = portion->frontage.axis, length = rectangle_size(&portion->rectangle, axis);
    return 3 * portion->frontage.count < length && length > rectangle_size(&portion->rectangle, !axis) ? axis : !axis;
}

/* A ragged portion is taken as if it were straightened out. */
static Comb comb_of(const Move *move, const Suite *host, const Portion *portion, double count) {
    const double cells = portion->contents.cells;
    double breadth = cells / rectangle_size(&portion->rectangle, corridor_axis(portion));
    if (cells < 0.8 * rectangle_area(&portion->rectangle))
        breadth = min_of(breadth, 2.2 * cells / portion->contents.outside_walls);
    return fit_comb(portion->usable, breadth, host->corridor_width, &move->mean, count);
}

/* Of suites along corridors. Sets the cells that those take. */
static double comb_cost(const Move *move, const Suite *host, const Portion *portion, double *taken) {
    const int width = host->corridor_width, count = portion->count;
    const Needs *needs = &portion->needs;
    const double cells = portion->contents.cells;
    const Comb comb = comb_of(move, host, portion, count);
    *taken = comb.corridors * width * max_of(comb.length - 0.7 * sqrt(cells / count), 1);
    if (comb.depth < needs->min_cells[0] * 0.5 || cells - width < needs->min_area)
        return IMPOSSIBLE;
    const double left = max_of(portion->usable - *taken, 1);
    const double excess = count - safe_capacity(&comb);
    return comb.corridors * (host->is_passage ? BRANCH_COST : WING_COST) + CORRIDOR_WEIGHT * *taken / mean_room(host) +
           count * (0.1 + aspect_cost(comb.depth, left / count / comb.depth)) +
           needs->rooms * area_cost(left, needs->target) +
           (left < needs->min_area || comb.depth < needs->min_cells[0] ? UNLIKELY : 0) +
           (count > FEW_SUITES / 2 && excess > 0 ? 0.5 * UNLIKELY * excess : 0) +
           (comb.rows > 2 && 2 * needs->exteriors > count ? needs->exteriors * (1 - 2 / comb.rows) * 3 : 0);
}

/* Adds to `corridors` the cells that its host will take of it. */
static Verdict judge_portion(const Division *division, const Move *move, int index, double *corridors) {
    const Portion *portion = &move->portions[index];
    const Rectangle *rectangle = &portion->rectangle;
    const Suite *suite = &division->suites[portion->largest];
    const int rooms = portion->needs.rooms, cells = portion->contents.cells, exteriors = portion->needs.exteriors;
    Verdict verdict = {rooms * area_cost(portion->usable, portion->needs.target), portion->largest, LACK_DOORWAY};
    if (cells < rectangle_area(rectangle) && !strewi_storey_holds(division->storey, rectangle, suite->own.min_cells))
        return (Verdict){IMPOSSIBLE, portion->largest, LACK_SPACE};
    if (rooms == 1) {
        verdict.cost += first_piece_cost(suite, rectangle, portion->contents);
        return verdict;
    }
    if (portion->count == 1) {
        verdict.cost += outline_cost(suite, rectangle_size(rectangle, 0), rectangle_size(rectangle, 1));
    } else {
        double taken = 0;
        verdict.cost += row_cost(division, move, index);
        const double comb =
            verdict.cost > BRANCH_COST ? comb_cost(move, &division->suites[move->suite], portion, &taken) : IMPOSSIBLE;
        *corridors += comb < verdict.cost ? taken : 0;
        verdict.cost = min_of(verdict.cost, comb);
    }
    /* A corner of the building gives a room more outside wall than it needs. */
    const double wanted = max_of(exteriors * 0.6 * sqrt((double)cells / rooms), portion->needs.facade);
    if (exteriors > 1 && wanted > portion->contents.outside_walls)
        verdict.cost += 2 * UNLIKELY * exteriors * (1 - portion->contents.outside_walls / wanted);
    verdict.cost +=
        0.1 * rooms + (0.5 + RAGGED_DOUBT * (rooms > FEW_SUITES ? rooms : 0)) * ragged_cost(rectangle, cells);
    return verdict;
}

/* How many of the move's suites a portion can hold, in a row or along corridors. */
static double find_capacity(const Division *division, const Move *move, const Portion *portion, double cells) {
    const int axis = portion->frontage.axis, depth = rectangle_size(&portion->rectangle, !axis);
    const double count = max_of(move->count * portion->usable / cells, 1);
    const Comb comb = comb_of(move, &division->suites[move->suite], portion, count);
    const int narrowest = narrowest_in_row(&move->mean, depth);
    const int row =
        min_int(rectangle_size(&portion->rectangle, axis), portion->frontage.count + 2 * narrowest - 2) / narrowest;
    const bool is_shallow = depth * depth < 3 * portion->contents.cells / count && 2 * row > count;
    const double capacity = is_shallow ? row : max_of(row, safe_capacity(&comb));
    /* Each suite that needs an outside wall takes its own width of one. */
    return move->mean.facade ? min_of(capacity, (double)portion->contents.outside_walls / move->mean.facade) : capacity;
}

/* Suites that are alike are dealt by the handful, so a deal of thousands costs little more than one of dozens. */
static int size_hand(const Division *division, int first, int left) {
    const int *list = division->lists.items + first;
    int count = 1;
    while (2 * count <= left / 6 && division->suites[list[2 * count - 1]].kind == division->suites[list[0]].kind)
        count *= 2;
    return count;
}

/* Returns the portion that the hand leaves least full, or -1 with the reason. */
static int choose_portion(const Move *move, const Needs *needs, int count, const double *handicaps,
                          Verdict *objection) {
    int best = -1;
    double least = INFINITY;
    for (int i = 0; i < move->portion_count; i++) {
        const Portion *portion = &move->portions[i];
        if (portion->is_annex || !portion->frontage.count)
            continue;
        const Contents left = {portion->contents.cells - portion->needs.min_area,
                               portion->contents.outside_walls - portion->needs.exteriors,
                               .fronts = portion->contents.fronts};
        const Verdict verdict = check_needs(needs, &portion->rectangle, left, objection->suite);
        const double load = (portion->needs.target + needs->target * (move->count > 8 ? 0.5 : 0.7)) / portion->usable +
                            handicaps[i] + (portion->count + count > portion->capacity ? 1 : 0);
        if (verdict.cost > 0 && (objection->lack == LACK_DOORWAY || verdict.lack > objection->lack))
            *objection = verdict;
        if (verdict.cost <= 0 && load < least) {
            least = load;
            best = i;
        }
    }
    return best;
}

static Verdict deal(Division *division, Move *move) {
    double cells = 0;
    for (Portion *portion = move->portions; portion < move->portions + move->portion_count; portion++) {
        const Contents *contents = &portion->contents;
        const int steps =
            move->count > FEW_SUITES && contents->cells < rectangle_area(&portion->rectangle) ? contents->corners : 0;
        portion->usable =
            max_of(contents->cells - STEP_WASTE * steps * (move->mean.min_cells[0] - 1), contents->cells / 2.0);
        cells += portion->usable;
    }
    for (Portion *portion = move->portions; portion < move->portions + move->portion_count; portion++) {
        portion->count = 0;
        portion->needs = (Needs){0};
        portion->capacity = move->count > FEW_SUITES ? find_capacity(division, move, portion, cells) : INFINITY;
    }
    const double noise = (0.25 + division->heat) / 256 * (move->count > FEW_SUITES ? 1.0 / move->count : 1);
    division->hand_count = 0;
    for (int i = 0, count; i < move->count; i += count) {
        const int index = division->lists.items[move->first + i];
        const uint64_t bits = hash_join(move->bits, (uint64_t)i);
        double handicaps[4];
        for (int j = 0; j < 4; j++)
            handicaps[j] = noise * (int)(bits >> 8 * j & 255);
        count = size_hand(division, move->first + i, move->count - i);
        Needs needs = division->suites[index].all;
        needs.target *= count;
        needs.rooms *= count;
        needs.min_area *= count;
        needs.exteriors *= count;
        needs.facade *= count;
        Verdict objection = {IMPOSSIBLE, index, LACK_DOORWAY};
        const int chosen = choose_portion(move, &needs, count, handicaps, &objection);
        if (chosen < 0)
            return objection;
        Portion *portion = &move->portions[chosen];
        division->hands[division->hand_count++] = (Hand){move->first + i, count, chosen};
        portion->largest = portion->count ? portion->largest : index;
        portion->count += count;
        needs_add(&portion->needs, &needs);
    }
    return (Verdict){0, 0, LACK_COUNT};
}

Verdict strewi_move_judge(Division *division, const Task *task, Move *move) {
    const Suite *suite = &division->suites[move->suite];
    const bool is_cut = !rectangle_area(&move->piece), is_first = move->suite != task->host;
    const Contents contents = storey_contents(division->storey, &move->piece);
    Verdict total = is_first ? check_needs(&suite->own, &move->piece, contents, move->suite) : (Verdict){0};
    if (total.cost > 0)
        return total;
    total = deal(division, move);
    division->search->work += division->hand_count + 2;
    total.cost += STRAY_COST * move->strays;
    double cells = contents.cells;
    for (int i = 0; i < move->portion_count && total.cost < IMPOSSIBLE; i++) {
        const Portion *portion = &move->portions[i];
        if (!portion->count && is_cut)
            return (Verdict){IMPOSSIBLE, division->lists.items[move->first + move->count - 1], LACK_SPACE};
        /* A corridor that gives no more frontage than there was leads nowhere. */
        if (!is_first && portion->count == move->count && portion->frontage.count <= task->frontage.count)
            return (Verdict){IMPOSSIBLE, portion->largest, LACK_SPACE};
        if (portion->count) {
            const double before = total.cost;
            total = judge_portion(division, move, i, &cells);
            total.cost += before;
        } else {
            cells += portion->contents.cells;
            total.cost += portion->frontage.count ? further_piece_cost(suite, &portion->rectangle, portion->contents)
                                                  : STRAY_COST * portion->contents.cells;
        }
    }
    if (is_first)
        total.cost += first_piece_cost(suite, &move->piece, contents) + area_cost(cells, suite->own.target) +
                      (task->host < 0 ? stair_cost(division, &move->piece) : 0);
    else if (!is_cut)
        total.cost += further_piece_cost(suite, &move->piece, contents);
    return total;
}
