/* Judging a piece that is laid, by the cells that it really has. */
#include "lib/plan/floorplan/costs.h"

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
        /* Its portions were told that they could be entered from any of it. */
        if (strays && suite->child_count)
            return (Verdict){IMPOSSIBLE, index, LACK_DOORWAY};
        if (has_stairs &&
            flood->stamps[storey_cell(storey, 0, storey->stairs.min[0], storey->stairs.min[1])] != flood->stamp)
            return (Verdict){IMPOSSIBLE, index, LACK_STAIRS};
        if (is_first && !strewi_flood_holds(storey, rectangle, suite->own.min_cells))
            return (Verdict){IMPOSSIBLE, index, LACK_SPACE};
        cost += STRAY_COST * strays + (suite->is_passage ? 0 : SLIVER_COST * strewi_flood_count_slivers(storey));
        contents = (Contents){.cells = flood->count + stairs};
        for (int i = 0; i < flood->count; i++) {
            contents.outside_walls += (storey->cells[flood->cells[i]] & STOREY_OUTSIDE_WALL) != 0;
            contents.fronts += (storey->cells[flood->cells[i]] & STOREY_FRONT) != 0;
        }
    }
    Verdict verdict = is_first ? check_needs(&suite->own, rectangle, contents, index) : (Verdict){0, index, LACK_COUNT};
    verdict.cost += cost + (is_first ? first_piece_cost(suite, rectangle, contents)
                                     : further_piece_cost(suite, rectangle, contents));
    if (!suite->child_count)
        verdict.cost += area_cost(contents.cells, suite->own.target);
    return verdict;
}
