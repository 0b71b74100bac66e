/* Drawing ways to go on: a cut across a frontage, or a piece of a room with portions round it. */
#include "lib/plan/floorplan/division.h"

/* The small choices of one move come from few hashes, as most of the search's time would otherwise go on those. */
typedef struct {
    Search *search;
    uint64_t bits;
    int left;
} Dice;

static int roll(Dice *dice, int count) {
    if (count > 256)
        return search_between(dice->search, 0, count - 1);
    if (!dice->left--) {
        dice->bits = search_draw(dice->search);
        dice->left = 4;
    }
    dice->bits >>= dice->left < 4 ? 12 : 0;
    return (int)(dice->bits & 4095) * count >> 12;
}

static double roll_between(Dice *dice, double min, double max) {
    return min + (max - min) * roll(dice, 256) / 255;
}

static int rounded(double value) {
    return (int)(min_of(value, MAX_FLOORPLAN_CELLS) + 0.5);
}

static void add_portion(const Division *division, Move *move, const Rectangle *rectangle, const Rectangle *beside) {
    if (!rectangle_area(rectangle))
        return;
    Portion *portion = &move->portions[move->portion_count];
    portion->rectangle = *rectangle;
    portion->contents = storey_contents(division->storey, rectangle);
    if (!portion->contents.cells)
        return;
    const int cells = portion->contents.cells;
    if (cells < rectangle_area(rectangle))
        strewi_storey_trim(division->storey, &portion->rectangle);
    portion->frontage = strewi_storey_frontage(division->storey, &portion->rectangle, beside);
    if (portion->frontage.count && cells < rectangle_area(&portion->rectangle) &&
        strewi_storey_keep_near(division->storey, &portion->rectangle, &portion->frontage)) {
        strewi_storey_trim(division->storey, &portion->rectangle);
        portion->contents = storey_contents(division->storey, &portion->rectangle);
        move->strays += cells - portion->contents.cells;
    }
    portion->is_annex = false;
    move->portion_count++;
}

/* The next place from one on, and round again, where the footprint steps in or out. */
static int find_step(const Storey *storey, const Task *task, int start) {
    const int axis = task->frontage.axis, first = task->frontage.from + 1, count = task->frontage.to - first;
    for (int i = 0; i < count; i++) {
        const int place = first + (start - first + i) % count;
        const int step = storey_count_slice(storey, task->region, axis, place) -
                         storey_count_slice(storey, task->region, axis, place - 1);
        if (step > 2 || step < -2)
            return place;
    }
    return start;
}

/* Only some widths suit rooms that are near their least size, so few places are all tried, and of many, a run of
 * neighbours in the middle. That also keeps the search shallow. */
static int draw_cut(const Division *division, const Task *task, int index, int count) {
    const int first = task->frontage.from + 1, places = task->frontage.to - first,
              run = task->count > 4 ? count / 2 : 0;
    if (places <= count)
        return first + index % places;
    if (index < run)
        return first + (places - run) / 2 + index;
    const int stratum = index - run, strata = count - run, margin = task->count > 12 ? places / 8 : 0;
    const int place =
        first + margin + (int)((stratum + search_unit(division->search)) * (places - 2 * margin) / strata);
    const bool is_ragged = storey_contents(division->storey, &task->region).cells < rectangle_area(&task->region);
    return is_ragged && index % 3 == 0 ? find_step(division->storey, task, place) : place;
}

bool strewi_move_cut(Division *division, const Task *task, Move *move, int index, int count) {
    const int axis = task->frontage.axis;
    Rectangle halves[2] = {task->region, task->region};
    halves[0].max[axis] = halves[1].min[axis] = draw_cut(division, task, index, count);
    move->piece = (Rectangle){{0, 0}, {0, 0}};
    move->portion_count = move->strays = 0;
    for (int i = 0; i < 2; i++)
        add_portion(division, move, &halves[i], &task->beside);
    return move->portion_count == 2;
}

static void include_cell(const Storey *storey, Rectangle *rectangle, int cell) {
    const int place[2] = {cell % storey->size[0], cell / storey->size[0]};
    const bool is_empty = !rectangle_area(rectangle);
    for (int axis = 0; axis < 2; axis++) {
        rectangle->min[axis] = is_empty ? place[axis] : min_int(rectangle->min[axis], place[axis]);
        rectangle->max[axis] = is_empty ? place[axis] + 1 : max_int(rectangle->max[axis], place[axis] + 1);
    }
}

/* Takes in a cell that may have the front door, straight ahead if there is one. */
static void reach_front(const Division *division, Dice *dice, Rectangle *piece) {
    const Storey *storey = division->storey;
    const int axis = division->building->front & 1;
    const bool is_empty = !rectangle_area(piece);
    const int start =
        is_empty ? roll(dice, storey->size[axis]) : piece->min[axis] + roll(dice, rectangle_size(piece, axis));
    for (int i = 0; i < 2 * storey->size[axis]; i++) {
        Rectangle line = {{0, 0}, {storey->size[0], storey->size[1]}};
        line.min[axis] = start + (i & 1 ? -(i + 1) / 2 : i / 2);
        line.max[axis] = line.min[axis] + 1;
        if (line.min[axis] < 0 || line.max[axis] > storey->size[axis] || !storey_contents(storey, &line).fronts)
            continue;
        if (!storey->is_plain)
            strewi_storey_trim(storey, &line);
        const bool is_last = division->building->front == SOUTH || division->building->front == EAST;
        include_cell(storey, piece,
                     storey_cell(storey, axis, line.min[axis], is_last ? line.max[!axis] - 1 : line.min[!axis]));
        return;
    }
}

/* The cells that the piece must have. */
static bool draw_core(const Division *division, const Task *task, const Suite *suite, Dice *dice, Rectangle *piece) {
    const Storey *storey = division->storey;
    const Frontage *frontage = &task->frontage;
    *piece = (Rectangle){{0, 0}, {0, 0}};
    if (task->host >= 0) {
        const int along = frontage->from + roll(dice, frontage->to - frontage->from), axis = frontage->axis;
        piece->min[axis] = along;
        piece->max[axis] = along + 1;
        piece->min[!axis] = frontage->line;
        piece->max[!axis] = frontage->line + 1;
        return frontage_is_open(storey, frontage, along);
    }
    *piece = storey->stairs;
    if (suite->own.has_entrance)
        reach_front(division, dice, piece);
    for (int i = 0; i < 32 && !rectangle_area(piece); i++) {
        const int cell = roll(dice, storey->size[0] * storey->size[1]);
        if (storey->cells[cell])
            include_cell(storey, piece, cell);
    }
    return rectangle_area(piece);
}

/* Stretches a piece along an axis to a size, within limits. No strip is left that is too narrow for a room. */
static void stretch(Dice *dice, Rectangle *piece, int axis, const Rectangle *limits, int size, int narrowest) {
    const int low = limits->min[axis], high = limits->max[axis];
    size = min_int(max_int(size, rectangle_size(piece, axis)), high - low);
    const int first = max_int(low, piece->max[axis] - size), last = min_int(piece->min[axis], high - size);
    int start = first + roll(dice, last - first + 1);
    start = start - low < narrowest && first == low ? low : start;
    start = high - size - start < narrowest && last == high - size ? last : start;
    piece->min[axis] = start - low < narrowest ? low : start;
    piece->max[axis] = high - size - start < narrowest ? high : start + size;
}

/* How far a piece can go along an axis before the footprint narrows it. */
static Rectangle find_run(const Storey *storey, const Rectangle *region, const Rectangle *piece, int axis) {
    const int width = rectangle_size(piece, !axis);
    Rectangle run = *piece;
    while (run.min[axis] > region->min[axis] && storey_count_slice(storey, run, axis, run.min[axis] - 1) == width)
        run.min[axis]--;
    while (run.max[axis] < region->max[axis] && storey_count_slice(storey, run, axis, run.max[axis]) == width)
        run.max[axis]++;
    return run;
}

/* Each corner of the region goes to the portion before it or after it, so the portions may also form a pinwheel. */
static void add_surroundings(const Division *division, const Rectangle *region, Move *move, int corners) {
    const Rectangle *piece = &move->piece;
    move->portion_count = move->strays = 0;
    for (int side = 0; side < 4; side++) {
        const int axis = side & 1, end = side >> 1;
        Rectangle portion = *piece;
        portion.min[axis] = end ? piece->max[axis] : region->min[axis];
        portion.max[axis] = end ? region->max[axis] : piece->min[axis];
        if ((corners >> (end << axis) & 1) == axis)
            portion.min[!axis] = region->min[!axis];
        if ((corners >> (end << axis | 1 << !axis) & 1) == axis)
            portion.max[!axis] = region->max[!axis];
        add_portion(division, move, &portion, piece);
    }
}

typedef enum { FORM_CORRIDOR, FORM_SLAB, FORM_BLOCK, FORM_ANY } Form;

static Form draw_form(Dice *dice, const Suite *suite, bool is_first) {
    const int eighths = roll(dice, 8);
    if (!is_first)
        return eighths ? FORM_CORRIDOR : FORM_ANY;
    if (suite->is_passage)
        return eighths < (suite->child_count > 6 ? 6 : 3) ? FORM_CORRIDOR : eighths < 7 ? FORM_BLOCK : FORM_ANY;
    return eighths < 4 ? FORM_SLAB : eighths < 6 ? FORM_BLOCK : FORM_ANY;
}

bool strewi_move_lay(Division *division, const Task *task, Move *move) {
    Dice dice = {division->search, 0, 0};
    const Suite *suite = &division->suites[move->suite];
    const Rectangle *region = &task->region;
    const bool is_first = move->suite != task->host;
    Rectangle *piece = &move->piece;
    if (!draw_core(division, task, suite, &dice, piece))
        return false;
    const Form form = draw_form(&dice, suite, is_first);
    const int along = is_first || !roll(&dice, 4) ? roll(&dice, 2) : !task->frontage.axis, across = !along;
    const int cells = storey_contents(division->storey, region).cells, *min_cells = suite->own.min_cells;
    const double area = cells * suite->own.target / suite->all.target * roll_between(&dice, 0.8, 1.25);
    const int narrowest = division->suites[division->lists.items[move->first + move->count - 1]].all.min_cells[0];

    int width = form == FORM_CORRIDOR ? suite->corridor_width
                : form == FORM_SLAB   ? rounded(area / rectangle_size(region, along))
                : form == FORM_BLOCK  ? rounded(sqrt(area) * roll_between(&dice, 0.6, 1.1))
                                      : 1 + roll(&dice, rectangle_size(region, across));
    width = max_int(width, max_int(is_first ? min_cells[0] : 1, suite->corridor_width));
    stretch(&dice, piece, across, region, width, narrowest);
    width = rectangle_size(piece, across);

    const bool is_whole = cells == rectangle_area(region);
    const Rectangle run = is_whole || !roll(&dice, 4) ? *region : find_run(division->storey, region, piece, along);
    int length = rectangle_size(&run, along);
    if (form == FORM_CORRIDOR) {
        /* A corridor may stop short of either end by the depth of a room. */
        const double depth = sqrt((double)cells / move->count) * roll_between(&dice, 0.6, 1.3);
        length -= rounded(depth * roll(&dice, task->host < 0 ? 3 : 2));
    } else if (form != FORM_SLAB) {
        length = form == FORM_BLOCK ? rounded(area / width) : 1 + roll(&dice, length);
    }
    stretch(&dice, piece, along, &run, max_int(length, is_first ? min_cells[width < min_cells[1]] : 1), narrowest);

    add_surroundings(division, region, move, roll(&dice, 16));
    if (is_first && form == FORM_ANY && move->portion_count > 1)
        move->portions[roll(&dice, move->portion_count)].is_annex = true;
    return move->portion_count > 0;
}
