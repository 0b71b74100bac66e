/* The cells that every tier's hall has in common: a flight between its two landings, and a lane that leads past it.
 * With more than two tiers, the flights go to and fro on either side of the lane. */
#include "lib/plan/floorplan/building.h"

enum { STAIR_LENGTH = 3, CANDIDATES = 6 };

/* Each cell stands for two places: one whose flights run along each axis. */
static bool find_place(const Floorplan *floorplan, int place, Rectangle *stairwell) {
    const Footprint *footprint = &floorplan->footprint;
    const int axis = place & 1, x = place / 2 % footprint->width, z = place / 2 / footprint->width;
    *stairwell = (Rectangle){{x, z}, {x, z}};
    stairwell->max[axis] += STAIR_LENGTH;
    stairwell->max[!axis] += min_int(floorplan->tiers, 3);
    for (int tier = 0; tier < floorplan->tiers; tier++)
        for (int i = 0, width = rectangle_size(stairwell, 0); i < rectangle_area(stairwell); i++)
            if (!footprint_has(footprint, x + i % width, z + i / width, tier))
                return false;
    return true;
}

/* The first place that fits from this one on, or -1. */
static int next_place(const Floorplan *floorplan, int start, Rectangle *stairwell) {
    const int count = 2 * floorplan->footprint.width * floorplan->footprint.depth;
    for (int i = 0; i < count; i++)
        if (find_place(floorplan, (start + i) % count, stairwell))
            return (start + i) % count;
    return -1;
}

bool strewi_stairwell_fits(const Floorplan *floorplan) {
    Rectangle stairwell;
    return floorplan->tiers < 2 || next_place(floorplan, 0, &stairwell) >= 0;
}

/* Stairs serve best in the middle, with the way from the front door straight ahead of them. */
static double rate_place(const Building *building, const Rectangle *stairwell, int axis) {
    const Storey *ground = building->search->storeys;
    const int inward = !(building->front & 1);
    double cost = axis == inward ? 0 : 0.15;
    for (int i = 0; i < 2; i++) {
        const double offset = (double)(stairwell->min[i] + stairwell->max[i]) / ground->size[i] - 1;
        const double forward = building->front == SOUTH || building->front == EAST ? 0.25 : -0.25;
        cost += fabs(i == inward ? offset - forward : offset) * 0.5;
    }
    return cost;
}

static void mark_stairs(const Building *building) {
    const int tiers = building->search->floorplan->tiers;
    Storey *storeys = building->search->storeys;
    for (Storey *storey = storeys; storey < storeys + tiers; storey++) {
        for (int z = storey->stairs.min[1]; z < storey->stairs.max[1]; z++)
            for (int x = storey->stairs.min[0]; x < storey->stairs.max[0]; x++)
                storey->cells[z * storey->size[0] + x] &= (uint8_t)~STOREY_STAIR;
        storey->stairs = building->stairwell;
    }
    for (int tier = 0; tier + 1 < tiers; tier++) {
        storeys[tier].cells[building->flights[tier & 1].cell] |= STOREY_STAIR;
        storeys[tier + 1].cells[building->flights[tier & 1].cell] |= STOREY_STAIR;
    }
}

void strewi_building_draw_stairwell(Building *building) {
    Search *search = building->search;
    const Storey *ground = search->storeys;
    int axis = 0;
    double least = INFINITY;
    for (int i = 0, count = search_unit(search) < building->heat ? 1 : CANDIDATES; i < count; i++) {
        Rectangle stairwell = {{0, 0}, {0, 0}};
        int place = next_place(search->floorplan, search_between(search, 0, 2 * ground->size[0] * ground->size[1] - 1),
                               &stairwell);
        double cost = rate_place(building, &stairwell, place & 1);
        if (cost < least) {
            least = cost;
            building->stairwell = stairwell;
            axis = place & 1;
        }
    }
    const Rectangle *stairwell = &building->stairwell;
    const int lane = search_between(search, 0, 1);
    /* The first flight climbs away from the front door, if it runs that way. */
    const int climb =
        axis == !(building->front & 1) ? opposite(building->front) : !axis + 2 * search_between(search, 0, 1);
    for (int i = 0; i < 2; i++)
        building->flights[i] = (Side){storey_cell(ground, axis, stairwell->min[axis] + 1,
                                                  lane == i ? stairwell->min[!axis] : stairwell->max[!axis] - 1),
                                      i ? opposite(climb) : climb};
    mark_stairs(building);
}
