/* What makes a plan good. A cost of 1 is about one room that is three times as long as it is wide. */
#include "lib/plan/floorplan/division.h"

#define AREA_WEIGHT 5.0
#define BRANCH_COST 0.3      /* a further piece of a passage */
#define WING_COST 0.7        /* the same for any other room */
#define CORRIDOR_WEIGHT 0.5  /* for each room's worth of cells that branches take */
#define SLIVER_COST 0.5      /* for each cell of a room that is one cell wide */
#define RAGGED_COST 0.25     /* the footprint takes a bite out of a room */
#define STRAY_COST 0.6       /* for each cell that is cut off, and goes to some neighbour */
#define WINDOWLESS_COST 0.25 /* a room that does not ask for an outside wall has none */
#define UNLIKELY 12.0

double strewi_area_cost(double cells, double target) {
    return AREA_WEIGHT * (cells - target) * (cells - target) / (cells * target);
}

static double aspect_cost(double width, double depth) {
    const double excess = max_of(max_of(width, depth) / min_of(width, depth) - 1.35, 0);
    return 0.7 * excess * excess / (1 + 0.15 * excess);
}

/* Of a room whose proportions are its own choice, and not those that `min_cells` asks for. */
static double shape_cost(const Suite *suite, double width, double depth) {
    const int *min_cells = suite->own.min_cells;
    const double shorter = min_of(width, depth), longer = max_of(width, depth);
    const double cost = aspect_cost(shorter, max_of(shorter, longer * min_cells[0] / min_cells[1]));
    if (suite->is_passage)
        return shorter <= suite->corridor_width + 1 ? 0 : 0.1 * min_of(cost, 10);
    return cost + (shorter < 1.5 && suite->own.target > 2.5 ? SLIVER_COST * (longer - 1) : 0);
}

static Verdict check_needs(const Needs *needs, const Rectangle *rectangle, Contents contents, int suite) {
    const Lack lack = contents.cells < needs->min_area || !rectangle_holds(rectangle, needs->min_cells) ? LACK_SPACE
                      : contents.outside_walls < needs->exteriors ? LACK_OUTSIDE_WALL
                      : needs->has_entrance && !contents.fronts   ? LACK_FRONT_DOOR
                                                                  : LACK_COUNT;
    return (Verdict){lack == LACK_COUNT ? 0 : IMPOSSIBLE, suite, lack};
}

static double ragged_cost(const Rectangle *rectangle, int cells) {
    const int area = rectangle_area(rectangle);
    return cells < area ? RAGGED_COST + 2.0 * (area - cells) / area : 0;
}

/* A stair against a wall leaves the hall in one piece. */
static double stair_cost(const Division *division, const Rectangle *piece) {
    const Side *flight = division->building->flights;
    const int across = flight->direction & 1, width = division->storey->size[0];
    const int place = across ? flight->cell / width : flight->cell % width;
    return rectangle_area(&division->storey->stairs) && place > piece->min[across] && place < piece->max[across] - 1;
}

static double first_piece_cost(const Suite *suite, const Rectangle *piece, Contents contents) {
    return shape_cost(suite, rectangle_size(piece, 0), rectangle_size(piece, 1)) + ragged_cost(piece, contents.cells) +
           (contents.outside_walls || suite->is_passage ? 0 : WINDOWLESS_COST);
}

static double further_piece_cost(const Suite *suite, const Rectangle *piece, int cells) {
    const int shorter = min_int(rectangle_size(piece, 0), rectangle_size(piece, 1));
    const double room = (suite->all.target - suite->own.target) / (suite->all.rooms - 1);
    return ragged_cost(piece, cells) + (shorter < suite->corridor_width ? UNLIKELY : 0) +
           (suite->is_passage ? BRANCH_COST + CORRIDOR_WEIGHT * cells / room
                              : WING_COST + (shorter < 2 ? SLIVER_COST * cells : 0));
}

/* Takes the largest patch of a ragged piece that can be entered. */
static void flood_piece(const Storey *storey, const Frontage *frontage, RoomPiece *piece) {
    const Flood *flood = storey->flood;
    const int before = flood->stamp, width = rectangle_size(&piece->rectangle, 0);
    int most = 0;
    for (int i = 0; i < (frontage->count ? frontage->to - frontage->from : rectangle_area(&piece->rectangle)); i++) {
        const int cell = frontage->count ? storey_cell(storey, frontage->axis, frontage->from + i, frontage->line)
                                         : storey_cell(storey, 0, piece->rectangle.min[0] + i % width,
                                                       piece->rectangle.min[1] + i / width);
        if (flood->stamps[cell] > before || !(frontage->count ? frontage_is_open(storey, frontage, frontage->from + i)
                                                              : storey_has_floor(storey, cell)))
            continue;
        strewi_storey_flood(storey, &piece->rectangle, cell);
        piece->first = flood->count > most ? cell : piece->first;
        most = max_int(most, flood->count);
    }
    if (flood->stamps[piece->first] != flood->stamp)
        strewi_storey_flood(storey, &piece->rectangle, piece->first);
}

Verdict strewi_piece_judge(const Division *division, const Suite *suite, bool is_first, const Frontage *frontage,
                           RoomPiece *piece) {
    const Storey *storey = division->storey;
    const Rectangle *rectangle = &piece->rectangle;
    const int index = (int)(suite - division->suites);
    const bool has_stairs = is_first && piece->parent < 0 && rectangle_area(&storey->stairs);
    Contents contents = storey_contents(storey, rectangle);
    double cost = has_stairs ? stair_cost(division, rectangle) : 0;
    piece->first = storey_cell(storey, 0, rectangle->min[0], rectangle->min[1]);
    if (contents.cells < rectangle_area(rectangle)) {
        const Flood *flood = storey->flood;
        flood_piece(storey, frontage, piece);
        division->search->work += rectangle_area(rectangle) / 4;
        const int stairs = !has_stairs ? 0
                                       : !storey_has_floor(storey, division->building->flights[0].cell) +
                                             !storey_has_floor(storey, division->building->flights[1].cell);
        const int strays = contents.cells - stairs - flood->count;
        /* Its parts were told that they could be entered from any of it. */
        if (strays && suite->child_count)
            cost += UNLIKELY;
        if (has_stairs &&
            flood->stamps[storey_cell(storey, 0, storey->stairs.min[0], storey->stairs.min[1])] != flood->stamp)
            return (Verdict){IMPOSSIBLE, index, LACK_STAIRS};
        if (is_first && !strewi_flood_holds(storey, rectangle, suite->own.min_cells))
            return (Verdict){IMPOSSIBLE, index, LACK_SPACE};
        cost += STRAY_COST * strays + (suite->is_passage ? 0 : SLIVER_COST * strewi_flood_count_slivers(storey));
        contents = (Contents){flood->count + stairs, 0, 0};
        for (int i = 0; i < flood->count; i++) {
            contents.outside_walls += (storey->cells[flood->cells[i]] & STOREY_OUTSIDE_WALL) != 0;
            contents.fronts += (storey->cells[flood->cells[i]] & STOREY_FRONT) != 0;
        }
    }
    Verdict verdict = is_first ? check_needs(&suite->own, rectangle, contents, index) : (Verdict){0, index, LACK_COUNT};
    verdict.cost += cost + (is_first ? first_piece_cost(suite, rectangle, contents)
                                     : further_piece_cost(suite, rectangle, contents.cells));
    if (!suite->child_count)
        verdict.cost += strewi_area_cost(contents.cells, suite->own.target);
    return verdict;
}

/* Of a suite in a rectangle of about this size. */
static double outline_cost(const Suite *suite, double width, double depth) {
    if (!suite->child_count)
        return shape_cost(suite, width, depth);
    /* Many rooms can fill a long strip, if it is as deep as a row or two of them. */
    const double shorter = min_of(width, depth), rows = min_of(sqrt(suite->all.rooms / 2.0), 2.2);
    const double needed = rows * sqrt(width * depth / suite->all.rooms);
    return shorter >= needed ? 0 : suite->all.rooms * 0.5 * aspect_cost(shorter * shorter, needed * needed);
}

/* Of suites side by side, each with some of the frontage. */
static double row_cost(const Division *division, const Move *move, int index) {
    const Portion *part = &move->parts[index];
    const int axis = part->frontage.axis, length = rectangle_size(&part->rectangle, axis),
              deepest = rectangle_size(&part->rectangle, !axis);
    const double depth = (double)part->contents.cells / length, scale = length / part->needs.target;
    double cost = 0, last_cost = 0, last_target = 0, inner = 0;
    int needed = 0;
    for (int i = 0, rank = 0; i < move->count; i++) {
        if (division->dealt[i] != index)
            continue;
        const Suite *suite = &division->suites[division->lists.items[move->first + i]];
        const int *min_cells = suite->all.min_cells;
        const int narrowest = max_int(min_cells[deepest < min_cells[1]], (suite->all.min_area + deepest - 1) / deepest);
        const double width = max_of(suite->all.target * scale, narrowest);
        last_cost = suite->all.target == last_target ? last_cost : outline_cost(suite, width, depth);
        last_target = suite->all.target;
        cost += last_cost;
        needed += narrowest;
        /* Those at the ends need only one side of it. */
        inner += rank++ < 2 ? 1 : max_of(0.85 * width, narrowest);
    }
    /* What overhangs the frontage at either end can only go to one suite. */
    const double largest = min_of(part->needs.target / part->count * 1.5, part->needs.target) * scale;
    const int overhang =
        max_int(part->frontage.from - part->rectangle.min[axis], part->rectangle.max[axis] - part->frontage.to) + 1;
    if (overhang > largest)
        cost += strewi_area_cost(overhang, largest) * 2;
    if (needed > length || part->frontage.count < part->count)
        return IMPOSSIBLE;
    return cost + (inner > part->frontage.count ? UNLIKELY * (inner - part->frontage.count) : 0);
}

/* Of suites along corridors that lead in from the frontage. Sets the cells that those take. */
static double corridors_cost(const Suite *host, const Portion *part, double *cells) {
    const int axis = part->frontage.axis, width = host->corridor_width;
    const double deepest = rectangle_size(&part->rectangle, !axis), length = part->contents.cells / deepest;
    const double area = (double)part->contents.cells / part->count, side = sqrt(area);
    const double rows = max_of(floor(length / (1.1 * side + width / 2.0) + 0.5), 1), corridors = floor((rows + 1) / 2);
    const double depth = (length - corridors * width) / rows;
    *cells = corridors * width * max_of(deepest - 0.7 * side, 1);
    if (depth < part->needs.min_cells[0] * 0.5 || part->contents.cells - width < part->needs.min_area)
        return IMPOSSIBLE;
    const double left = max_of(part->contents.cells - *cells, 1),
                 room = (host->all.target - host->own.target) / (host->all.rooms - 1);
    return corridors * (host->is_passage ? BRANCH_COST : WING_COST) + CORRIDOR_WEIGHT * *cells / room +
           part->count * (0.1 + aspect_cost(depth, left / part->count / depth)) +
           (left < part->needs.min_area || depth < part->needs.min_cells[0] ? UNLIKELY : 0) +
           (rows > 2 && 2 * part->needs.exteriors > part->needs.rooms ? part->needs.exteriors * (1 - 2 / rows) : 0);
}

/* Adds to `corridors` the cells that its host will take of it. */
static Verdict judge_part(const Division *division, const Move *move, int index, int largest, double *corridors) {
    const Portion *part = &move->parts[index];
    const Suite *suite = &division->suites[largest];
    Verdict verdict = check_needs(&part->needs, &part->rectangle, part->contents, largest);
    if (verdict.cost > 0)
        return verdict;
    const int rooms = part->needs.rooms, cells = part->contents.cells;
    verdict.cost = rooms * strewi_area_cost(cells, part->needs.target);
    verdict.lack = LACK_DOORWAY;
    if (rooms == 1) {
        verdict.cost += first_piece_cost(suite, &part->rectangle, part->contents);
        return verdict;
    }
    if (part->count == 1) {
        verdict.cost += outline_cost(suite, rectangle_size(&part->rectangle, 0), rectangle_size(&part->rectangle, 1));
    } else {
        double taken;
        double branched = corridors_cost(&division->suites[move->suite], part, &taken);
        branched += rooms * strewi_area_cost(max_of(cells - taken, 1), part->needs.target);
        verdict.cost += row_cost(division, move, index);
        *corridors += branched < verdict.cost ? taken : 0;
        verdict.cost = min_of(verdict.cost, branched);
    }
    /* A corner of the building gives a room more outside wall than it needs. */
    const double wanted = part->needs.exteriors * 0.7 * sqrt((double)cells / rooms);
    if (part->needs.exteriors > 1 && wanted > part->contents.outside_walls)
        verdict.cost += 3 * part->needs.exteriors * (1 - part->contents.outside_walls / wanted);
    verdict.cost += 0.1 * rooms + 0.5 * ragged_cost(&part->rectangle, cells);
    return verdict;
}

/* Each suite, the largest first, goes to the part that it leaves least full. Sets the first suite of each. */
static Verdict deal(Division *division, Move *move, int firsts[4]) {
    double weights[4];
    for (int i = 0; i < move->part_count; i++) {
        move->parts[i].count = 0;
        move->parts[i].needs = (Needs){0};
        weights[i] = 1.0 / move->parts[i].contents.cells;
    }
    const double noise = (0.25 + division->heat) / 256 * min_of(1, 6.0 / move->count);
    uint64_t bits = 0;
    for (int i = 0; i < move->count; i++) {
        const int index = division->lists.items[move->first + i];
        const Needs *needs = &division->suites[index].all;
        Verdict objection = {IMPOSSIBLE, index, LACK_DOORWAY};
        int best = -1;
        double least = INFINITY;
        bits = i & 1 ? bits >> 32 : hash_join(move->bits, (uint64_t)i);
        for (int j = 0; j < move->part_count; j++) {
            const Portion *part = &move->parts[j];
            if (part->is_annex || !part->frontage.count)
                continue;
            const Contents left = {part->contents.cells - part->needs.min_area,
                                   part->contents.outside_walls - part->needs.exteriors, part->contents.fronts};
            const Verdict verdict = check_needs(needs, &part->rectangle, left, index);
            const double load = (part->needs.target + needs->target * (move->count > 8 ? 0.5 : 0.7)) * weights[j] +
                                noise * (double)(bits >> 8 * j & 255);
            objection = verdict.cost > 0 && (objection.lack == LACK_DOORWAY || verdict.lack > objection.lack)
                            ? verdict
                            : objection;
            if (verdict.cost <= 0 && load < least) {
                least = load;
                best = j;
            }
        }
        if (best < 0)
            return objection;
        division->dealt[i] = (uint8_t)best;
        firsts[best] = move->parts[best].count++ ? firsts[best] : index;
        needs_add(&move->parts[best].needs, needs);
    }
    return (Verdict){0, 0, LACK_COUNT};
}

Verdict strewi_move_judge(Division *division, const Task *task, Move *move) {
    const Suite *suite = &division->suites[move->suite];
    const bool is_cut = !rectangle_area(&move->piece), is_first = move->suite != task->host;
    const Contents contents = storey_contents(division->storey, &move->piece);
    Verdict total = is_first ? check_needs(&suite->own, &move->piece, contents, move->suite) : (Verdict){0};
    int firsts[4] = {0};
    division->search->work += move->count + 2;
    if (total.cost > 0 || (total = deal(division, move, firsts)).cost > 0)
        return total;
    double cells = contents.cells;
    for (int i = 0; i < move->part_count; i++) {
        const Portion *part = &move->parts[i];
        if (!part->count && is_cut)
            return (Verdict){IMPOSSIBLE, division->lists.items[move->first + move->count - 1], LACK_SPACE};
        if (part->count) {
            const Verdict verdict = judge_part(division, move, i, firsts[i], &cells);
            if (verdict.cost >= IMPOSSIBLE)
                return verdict;
            total.cost += verdict.cost;
        } else {
            cells += part->contents.cells;
            total.cost += part->frontage.count ? further_piece_cost(suite, &part->rectangle, part->contents.cells)
                                               : STRAY_COST * part->contents.cells;
        }
    }
    if (is_first)
        total.cost += first_piece_cost(suite, &move->piece, contents) + strewi_area_cost(cells, suite->own.target) +
                      (task->host < 0 ? stair_cost(division, &move->piece) : 0);
    else if (!is_cut)
        total.cost += further_piece_cost(suite, &move->piece, contents.cells);
    return total;
}
