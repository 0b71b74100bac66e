#include "lib/plan/floorplan/storey.h"

#include "geometry/plane.h"

static bool is_inside(const Storey *storey, int x, int z) {
    return x >= 0 && x < storey->size[0] && z >= 0 && z < storey->size[1] && storey->cells[z * storey->size[0] + x];
}

static void add_up(Storey *storey) {
    const int width = storey->size[0];
    for (int z = 0; z < storey->size[1]; z++) {
        Contents row = {0}, *above = storey->sums + (ptrdiff_t)z * (width + 1) + 1, *below = above + width + 1;
        for (int x = 0; x < width; x++) {
            uint8_t cell = storey->cells[z * width + x];
            row.cells += cell != 0;
            row.outside_walls += (cell & STOREY_OUTSIDE_WALL) != 0;
            row.fronts += (cell & STOREY_FRONT) != 0;
            row.corners += (cell & STOREY_CORNER) != 0;
            below[x] = (Contents){above[x].cells + row.cells, above[x].outside_walls + row.outside_walls,
                                  above[x].fronts + row.fronts, above[x].corners + row.corners};
        }
    }
}

Storey *strewi_storeys_make(Arena *arena, const Footprint *footprint) {
    const int width = footprint->width, depth = footprint->depth, size = width * depth;
    Storey *storeys = ALLOCATE(arena, Storey, footprint->tiers);
    Flood *flood = ALLOCATE(arena, Flood, 1);
    flood->cells = ALLOCATE(arena, int, size);
    flood->stamps = ALLOCATE(arena, int, size);
    flood->runs = ALLOCATE(arena, int, width);
    for (int tier = 0; tier < footprint->tiers; tier++) {
        Storey *storey = &storeys[tier];
        *storey = (Storey){{width, depth}, .flood = flood};
        storey->cells = strewi_copy(arena, footprint->cells + (ptrdiff_t)tier * size, (size_t)size);
        storey->sums = ALLOCATE(arena, Contents, (int64_t)(width + 1) * (depth + 1));
        storey->is_plain = !memchr(storey->cells, 0, (size_t)size);
        for (int z = 0; z < depth; z++)
            for (int x = 0; x < width; x++) {
                const bool ends_row = !is_inside(storey, x - 1, z) || !is_inside(storey, x + 1, z),
                           ends_column = !is_inside(storey, x, z - 1) || !is_inside(storey, x, z + 1);
                if (is_inside(storey, x, z) && (ends_row || ends_column))
                    storey->cells[z * width + x] |= STOREY_OUTSIDE_WALL | (ends_row && ends_column ? STOREY_CORNER : 0);
            }
        add_up(storey);
    }
    return storeys;
}

/* The first cell that is met on the way in along one row or column, or -1. */
static int outermost_cell(const Storey *storey, int direction, int along) {
    const int axis = direction & 1, depth = storey->size[!axis];
    for (int i = 0; i < depth; i++) {
        int cell = storey_cell(storey, axis, along, direction == NORTH || direction == WEST ? i : depth - 1 - i);
        if (storey->cells[cell])
            return cell;
    }
    return -1;
}

/* Whether the outside wall on one side of a cell is three cells long or more, and so no mere step in the outline. */
static bool has_straight_wall(const Storey *storey, int cell, int direction) {
    int length = 1;
    for (int along = (direction + 1) & 3, i = 0; i < 2; i++, along = opposite(along))
        for (int x = cell % storey->size[0] + step_x(along), z = cell / storey->size[0] + step_z(along);
             length < 3 && is_inside(storey, x, z) && !is_inside(storey, x + step_x(direction), z + step_z(direction));
             x += step_x(along), z += step_z(along))
            length++;
    return length >= 3;
}

void strewi_storey_set_front(Storey *ground, const Floorplan *floorplan, double cell_size, int direction,
                             bool is_choosy) {
    const int width = ground->size[0], length = ground->size[direction & 1];
    const Segment side = {floorplan->frontage[0], floorplan->frontage[1]};
    for (int cell = 0; cell < width * ground->size[1]; cell++)
        ground->cells[cell] &= (uint8_t)~STOREY_FRONT;
    /* A side 0 that is too short to have cells of its own only gives the direction. */
    enum { ON_STRAIGHT_WALL, ON_SIDE, ANYWHERE };
    const bool has_side = vec2_distance(floorplan->frontage[0], floorplan->frontage[1]) > 0;
    for (int latitude = is_choosy ? ON_STRAIGHT_WALL : ON_SIDE, found = 0; !found; latitude++)
        for (int along = 0; along < length; along++) {
            int cell = outermost_cell(ground, direction, along), row = cell / width;
            Vec2 middle = {(floorplan->first_x + cell % width + 0.5) * cell_size,
                           (floorplan->first_z + row + 0.5) * cell_size};
            const bool is_on_side =
                !has_side || vec2_distance(middle, segment_nearest(side, middle)) < 1.75 * cell_size;
            if (cell >= 0 && (latitude == ANYWHERE ||
                              (is_on_side && (latitude == ON_SIDE || has_straight_wall(ground, cell, direction))))) {
                ground->cells[cell] |= STOREY_FRONT;
                found++;
            }
        }
    add_up(ground);
}

void strewi_storey_trim(const Storey *storey, Rectangle *rectangle) {
    for (int axis = 0; axis < 2; axis++) {
        while (!storey_count_slice(storey, *rectangle, axis, rectangle->min[axis]))
            rectangle->min[axis]++;
        while (!storey_count_slice(storey, *rectangle, axis, rectangle->max[axis] - 1))
            rectangle->max[axis]--;
    }
}

bool strewi_storey_keep_near(const Storey *storey, Rectangle *rectangle, const Frontage *frontage) {
    const int axis = !frontage->axis, step = frontage->outward < 0 ? 1 : -1;
    for (int i = 1; i < rectangle_size(rectangle, axis); i++) {
        const int place = frontage->line + i * step;
        if (!storey_count_slice(storey, *rectangle, axis, place)) {
            *(step > 0 ? &rectangle->max[axis] : &rectangle->min[axis]) = place + (step < 0);
            return true;
        }
    }
    return false;
}

bool strewi_storey_holds(const Storey *storey, const Rectangle *rectangle, const int size[2]) {
    for (int turn = 0; turn < (size[0] == size[1] ? 1 : 2); turn++)
        for (int z = rectangle->min[1]; z + size[!turn] <= rectangle->max[1]; z++)
            for (int x = rectangle->min[0]; x + size[turn] <= rectangle->max[0]; x++)
                if (storey_contents(storey, &(Rectangle){{x, z}, {x + size[turn], z + size[!turn]}}).cells ==
                    size[0] * size[1])
                    return true;
    return false;
}

Frontage strewi_storey_frontage(const Storey *storey, const Rectangle *rectangle, const Rectangle *from) {
    const int axis = rectangle->min[0] >= from->max[0] || rectangle->max[0] <= from->min[0], across = !axis;
    const bool is_after = rectangle->min[across] == from->max[across];
    Frontage frontage = {axis,
                         is_after ? rectangle->min[across] : rectangle->max[across] - 1,
                         max_int(rectangle->min[axis], from->min[axis]),
                         min_int(rectangle->max[axis], from->max[axis]),
                         0,
                         (is_after ? -1 : 1) * (axis ? 1 : storey->size[0])};
    if (!is_after && rectangle->max[across] != from->min[across])
        return frontage;
    if (storey->is_plain && !rectangle_has(from, storey->stairs.min[0], storey->stairs.min[1])) {
        frontage.count = max_int(frontage.to - frontage.from, 0);
        return frontage;
    }
    for (int along = frontage.from, end = frontage.to; along < end; along++)
        if (frontage_is_open(storey, &frontage, along)) {
            frontage.from = frontage.count++ ? frontage.from : along;
            frontage.to = along + 1;
        }
    return frontage;
}

void strewi_storey_flood(const Storey *storey, const Rectangle *rectangle, int first) {
    Flood *flood = storey->flood;
    const int width = storey->size[0];
    flood->stamps[first] = ++flood->stamp;
    flood->cells[0] = first;
    flood->count = 1;
    for (int head = 0; head < flood->count; head++) {
        const int x = flood->cells[head] % width, z = flood->cells[head] / width;
        for (int side = 0; side < 4; side++) {
            int next = (z + step_z(side)) * width + x + step_x(side);
            if (rectangle_has(rectangle, x + step_x(side), z + step_z(side)) && storey_has_floor(storey, next) &&
                flood->stamps[next] != flood->stamp) {
                flood->stamps[next] = flood->stamp;
                flood->cells[flood->count++] = next;
            }
        }
    }
}

static bool holds_unturned(const Storey *storey, const Rectangle *rectangle, int width, int depth) {
    const Flood *flood = storey->flood;
    memset(flood->runs + rectangle->min[0], 0, (size_t)rectangle_size(rectangle, 0) * sizeof(int));
    for (int z = rectangle->min[1]; z < rectangle->max[1]; z++)
        for (int x = rectangle->min[0], columns = 0; x < rectangle->max[0]; x++) {
            int cell = z * storey->size[0] + x;
            bool counts = flood->stamps[cell] == flood->stamp || storey->cells[cell] & STOREY_STAIR;
            flood->runs[x] = counts ? flood->runs[x] + 1 : 0;
            columns = flood->runs[x] >= depth ? columns + 1 : 0;
            if (columns >= width)
                return true;
        }
    return false;
}

bool strewi_flood_holds(const Storey *storey, const Rectangle *rectangle, const int size[2]) {
    return holds_unturned(storey, rectangle, size[0], size[1]) || holds_unturned(storey, rectangle, size[1], size[0]);
}

int strewi_flood_count_slivers(const Storey *storey) {
    const Flood *flood = storey->flood;
    const int width = storey->size[0];
    int count = 0;
    for (int i = 0; i < flood->count; i++) {
        const int cell = flood->cells[i], x = cell % width, z = cell / width;
        bool could = false, does = false;
        for (int corner = 0; corner < 4 && !does; corner++) {
            const int east = corner & 1 ? 1 : -1, south = corner & 2 ? 1 : -1;
            if (!is_inside(storey, x + east, z) || !is_inside(storey, x, z + south) ||
                !is_inside(storey, x + east, z + south))
                continue;
            could = true;
            does = flood->stamps[cell + east] == flood->stamp && flood->stamps[cell + south * width] == flood->stamp &&
                   flood->stamps[cell + south * width + east] == flood->stamp;
        }
        count += could && !does;
    }
    return count;
}
