/* The search for one tier's pieces: the best of some drawn moves, and then the same for each of its portions. */
#include "lib/plan/floorplan/costs.h"

#include "base/pulse.h"

enum { MAX_DEPTH = 96, FEW_ROOMS = 10 };

/* A forecast, for each room. */
#define HOPELESS 2.0

static double solve(Division *division, const Task *task, int outer_rooms, int depth);

/* The room of a suite that has the need which could not be met. */
static double blame(const Division *division, Verdict verdict) {
    const Suite *suite = &division->suites[verdict.suite];
    for (int i = 0; i < suite->child_count; i++) {
        const Suite *child = &division->suites[division->lists.items[suite->first_child + i]];
        if (verdict.lack == LACK_OUTSIDE_WALL ? !suite->own.exteriors && child->all.exteriors
            : verdict.lack == LACK_FRONT_DOOR
                ? child->all.has_entrance
                : verdict.lack == LACK_SPACE && child->own.min_area > suite->own.min_area) {
            suite = child;
            i = -1;
        }
    }
    building_lacks(division->building, suite->space, verdict.lack);
    return IMPOSSIBLE;
}

static double add_piece(Division *division, int index, int host, const Rectangle *rectangle, Frontage frontage) {
    const Suite *suite = &division->suites[index];
    RoomPiece piece = {*rectangle, 0, suite->space, host < 0 ? -1 : division->suites[host].space, suite->is_passage};
    const Verdict verdict = strewi_piece_judge(division, suite, index != host, &frontage, &piece);
    PUSH(division->building->arena, division->building->pieces, piece);
    return verdict.cost < IMPOSSIBLE ? verdict.cost : blame(division, verdict);
}

/* Returns false after noting a lack. */
static bool choose_move(Division *division, const Task *task, double heat, Move *best) {
    const bool is_one = task->count == 1;
    Move move;
    move.suite = is_one ? division->lists.items[task->first] : task->host;
    move.first = is_one ? division->suites[move.suite].first_child : task->first;
    move.count = is_one ? division->suites[move.suite].child_count : task->count;
    move.mean = is_one ? division->suites[move.suite].mean_child : strewi_suites_mean(division, move.first, move.count);
    const int cuts =
        is_one ? 0 : min_int((task->count > 2 ? 2 : 1) * (task->frontage.count - 1), 8 + min_int(task->count, 24));
    const int pieces = (is_one ? 12 : 4) + 3 * min_int(move.count, 12) + (task->rooms > 40 ? 40 : 0);
    Verdict chosen = {INFINITY, division->lists.items[move.first], LACK_DOORWAY};
    for (int i = 0; i < cuts + pieces; i++) {
        /* No corridor could improve on a good cut. */
        if (i == cuts && chosen.cost < 0.4 + 0.1 * task->rooms)
            break;
        if (!(i < cuts ? strewi_move_cut(division, task, &move, i, cuts) : strewi_move_lay(division, task, &move)))
            continue;
        move.bits = search_draw(division->search);
        Verdict verdict = strewi_move_judge(division, task, &move);
        const double luck = unit_of(move.bits * 0x9e3779b97f4a7c15U);
        verdict.cost += luck * (0.15 + heat * (2 + verdict.cost));
        if (verdict.cost < chosen.cost) {
            chosen = verdict;
            *best = move;
        }
    }
    best->forecast = chosen.cost;
    division->search->work += cuts + pieces;
    strewi_pulse(division->building->arena, (int64_t)(cuts + pieces) * 16 + move.count);
    if (chosen.cost >= IMPOSSIBLE)
        blame(division, chosen);
    return chosen.cost < IMPOSSIBLE;
}

/* Lists the suites that each portion was dealt, from the returned place on. */
static int list_portions(Division *division, const Task *task, Move *move) {
    Integers *lists = &division->lists;
    const int first = lists->count;
    strewi_move_judge(division, task, move);
    RESERVE(division->building->arena, *lists, (int64_t)first + move->count);
    for (int portion = 0; portion < move->portion_count; portion++)
        for (const Hand *hand = division->hands; hand < division->hands + division->hand_count; hand++)
            for (int i = 0; hand->portion == portion && i < hand->count; i++)
                lists->items[lists->count++] = lists->items[hand->first + i];
    return first;
}

static double count_cells(const Division *division, int space, int first_piece) {
    const Building *building = division->building;
    double cells = 0;
    for (int i = first_piece; i < building->pieces.count; i++)
        if (building->pieces.items[i].space == space)
            cells += storey_contents(division->storey, &building->pieces.items[i].rectangle).cells;
    return cells;
}

static double make_move(Division *division, const Task *task, Move *move, int depth) {
    const int first_piece = division->building->pieces.count;
    const bool is_cut = !rectangle_area(&move->piece);
    const int listed = list_portions(division, task, move);
    double cost =
        is_cut ? 0
               : add_piece(division, move->suite, task->host, &move->piece,
                           task->host < 0 ? (Frontage){0}
                                          : strewi_storey_frontage(division->storey, &move->piece, &task->beside));
    cost += STRAY_COST * move->strays;
    for (int i = 0, first = listed; i < move->portion_count && cost < IMPOSSIBLE; first += move->portions[i++].count) {
        const Portion *portion = &move->portions[i];
        const Task inner = {portion->rectangle,
                            is_cut ? task->beside : move->piece,
                            portion->frontage,
                            move->suite,
                            first,
                            portion->count,
                            portion->needs.rooms};
        cost += portion->count ? solve(division, &inner, task->rooms, depth + 1)
                : portion->frontage.count
                    ? add_piece(division, move->suite, move->suite, &portion->rectangle, portion->frontage)
                    : STRAY_COST * portion->contents.cells;
    }
    division->lists.count = listed;
    if (move->suite == task->host || cost >= IMPOSSIBLE)
        return cost;
    const Suite *suite = &division->suites[move->suite];
    return cost + area_cost(count_cells(division, suite->space, first_piece), suite->own.target);
}

/* Keeps the pieces from `middle` on in place of those from `first` on if they cost less, and else drops them. */
static double keep_better(Building *building, int first, int middle, double old_cost, double new_cost) {
    const bool is_better = new_cost < min_of(old_cost, IMPOSSIBLE);
    const int count = building->pieces.count - middle;
    if (is_better)
        memmove(building->pieces.items + first, building->pieces.items + middle, (size_t)count * sizeof(RoomPiece));
    building->pieces.count = is_better ? first + count : middle;
    return is_better ? new_cost : old_cost;
}

static bool has_work_left(const Search *search) {
    return search->work < search->work_limit;
}

/* A task is tried again if it fails, so that a large plan is mended where it went wrong. The largest tasks of few rooms
 * are also tried again if they came out poorly. */
static double solve(Division *division, const Task *task, int outer_rooms, int depth) {
    if (task->rooms == 1)
        return add_piece(division, division->lists.items[task->first], task->host, &task->region, task->frontage);
    const int first = division->building->pieces.count;
    const bool is_polished = task->rooms <= FEW_ROOMS && outer_rooms > FEW_ROOMS;
    const int tries = task->host < 0 ? 1 : is_polished ? 6 : task->rooms > FEW_ROOMS ? 3 : 2;
    const double good = is_polished ? 0.3 * task->rooms : IMPOSSIBLE;
    double cost = IMPOSSIBLE;
    for (int i = 0; i < tries && cost >= good && depth < MAX_DEPTH && has_work_left(division->search); i++) {
        const int middle = division->building->pieces.count;
        Move move = {0};
        if (!choose_move(division, task, division->heat + (cost < IMPOSSIBLE ? 0 : 0.25 * i), &move))
            continue;
        cost = keep_better(division->building, first, middle, cost, make_move(division, task, &move, depth));
        /* The fault then lies further up, and tries within tries would use up all the work. */
        if (move.forecast > HOPELESS * task->rooms && task->rooms > FEW_ROOMS / 2)
            break;
    }
    return cost;
}

/* A room is better entered from the first that it joins than from a later one. */
static double access_cost(const Building *building, int tier) {
    double cost = 0;
    for (int space = building->firsts[tier]; space < building->firsts[tier + 1]; space++) {
        const int parent = building->spaces.items[space].parent;
        const RoomType *type = space_type(building, space);
        if (parent >= 0 && type_joins(type, building->spaces.items[parent].type))
            cost += type->joins.items[0] == building->spaces.items[parent].type ? 0 : type->count.max > 1 ? 0.5 : 0.1;
    }
    return cost;
}

bool strewi_building_divide(Building *building, int tier, int tries) {
    const int count = building->firsts[tier + 1] - building->firsts[tier], first = building->pieces.count;
    Division division = {building, building->search, &building->search->storeys[tier], .heat = building->heat};
    division.suites = ALLOCATE(building->arena, Suite, count + 1);
    division.hands = ALLOCATE(building->arena, Hand, count + 1);
    Task task = {{{0, 0}, {division.storey->size[0], division.storey->size[1]}}, .host = -1, .count = 1};
    strewi_storey_trim(division.storey, &task.region);
    double cost = IMPOSSIBLE;
    /* A poor plan earns more tries, and so does none. */
    for (int i = 0; i < tries * (cost < 0.5 * count ? 1 : 2) + (cost < IMPOSSIBLE ? 0 : 4 + 2 * tier) &&
                    has_work_left(building->search);
         i++) {
        const int root = strewi_building_draw_access(building, tier), middle = building->pieces.count;
        building->search->work += count;
        if (root < 0)
            return false;
        task.rooms = strewi_suites_gather(&division, tier, root);
        const double tried = solve(&division, &task, 0, 0) + access_cost(building, tier);
        cost = keep_better(building, first, middle, cost, tried);
    }
    building->cost += cost;
    return cost < IMPOSSIBLE;
}
