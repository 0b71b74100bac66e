#include "lib/clearance/walkable.h"

static double pixel_size(const Walkable *walkable) {
    return walkable->plan->grid.cell / CELL_PIXELS;
}

static Vec2 origin_of(const Walkable *walkable) {
    return (Vec2){walkable->first.x * walkable->plan->grid.cell, walkable->first.z * walkable->plan->grid.cell};
}

static bool in_way(const Walkable *walkable, const Claim *claim) {
    return claim_in_way(claim, walkable->first.tier * walkable->plan->grid.height, &walkable->plan->ruleset->agent);
}

/* Narrows a span of x to where |x * slope + offset| is below `half`. */
static void narrow_span(double slope, double offset, double half, double *min, double *max) {
    if (fabs(slope) < 1e-6) {
        *max = fabs(offset) < half ? *max : -INFINITY;
        return;
    }
    double first = (-half - offset) / slope, second = (half - offset) / slope;
    *min = max_of(*min, min_of(first, second));
    *max = min_of(*max, max_of(first, second));
}

/* The span of x, from the claim's centre, that is within `margin` of it on the line `z` from that centre. */
static Range span_within(const Claim *claim, double margin, double z) {
    Range span = {INFINITY, -INFINITY};
    for (int deeper = 0; deeper < 2; deeper++) {
        double min = -INFINITY, max = INFINITY;
        narrow_span(claim->axis_x, z * claim->axis_z, claim->half_width + (deeper ? 0 : margin), &min, &max);
        narrow_span(-claim->axis_z, z * claim->axis_x, claim->half_depth + (deeper ? margin : 0), &min, &max);
        span = min < max ? (Range){min_of(span.min, min), max_of(span.max, max)} : span;
    }
    /* The agent is round, so it slips between two corners that a square would not. */
    for (int corner = 0; corner < 4 && margin > 0; corner++) {
        double along = corner & 1 ? claim->half_width : -claim->half_width;
        double across = corner & 2 ? claim->half_depth : -claim->half_depth;
        double x = along * claim->axis_x - across * claim->axis_z;
        double away = z - along * claim->axis_z - across * claim->axis_x, square = margin * margin - away * away;
        span = square > 0 ? (Range){min_of(span.min, x - sqrt(square)), max_of(span.max, x + sqrt(square))} : span;
    }
    return span;
}

/* Clears the pixels whose centres are within the claim grown by `margin`. Returns whether all of them were free and
 * away from the space's edge. */
static bool erase(const Walkable *walkable, Bitmap *bitmap, const Claim *claim, double margin, bool only_look) {
    double size = pixel_size(walkable), inverse = 1 / size;
    Vec2 origin = origin_of(walkable), centre = {claim->centre.x - origin.x, claim->centre.z - origin.z};
    Bounds region = claim_bounds(claim, max_of(margin, 0));
    int width = walkable->width * CELL_PIXELS, depth = walkable->depth * CELL_PIXELS;
    int first_z = floor_to_int((region.min.z - origin.z) * inverse),
        last_z = floor_to_int((region.max.z - origin.z) * inverse);
    bool alone = first_z >= 0 && last_z < depth;
    /* Along the straight part of a claim that is square to the grid, every row is the same. */
    double straight =
        fabsf(claim->axis_x * claim->axis_z) < 1e-6 ? (region.max.z - region.min.z) / 2 - fabs(margin) - 1e-4 : 0;
    Range middle = span_within(claim, margin, 0);
    for (int z = max_int(first_z, 0); z <= min_int(last_z, depth - 1); z++) {
        double offset = (z + 0.5) * size - centre.z;
        Range covered = fabs(offset) < straight ? middle : span_within(claim, margin, offset);
        if (covered.min >= covered.max)
            continue;
        int first = floor_to_int((centre.x + covered.min) * inverse + 0.5),
            end = floor_to_int((centre.x + covered.max) * inverse + 0.5);
        alone &= first >= 0 && end <= width;
        first = max_int(first, 0);
        end = min_int(end, width);
        for (int column = first / CELL_PIXELS; column * CELL_PIXELS < end && first < end; column++) {
            int from = max_int(first - column * CELL_PIXELS, 0), to = min_int(end - column * CELL_PIXELS, CELL_PIXELS);
            uint32_t span = (uint32_t)((((uint64_t)1 << (to - from)) - 1) << from);
            uint32_t *word = &bitmap->rows[z / CELL_PIXELS * walkable->width + column][z % CELL_PIXELS];
            alone &= (*word & span) == span;
            *word &= only_look ? UINT32_MAX : ~span;
        }
    }
    return alone;
}

static bool has_door(const Plan *plan, int cell, int direction) {
    return plan->doors && plan->doors[cell] >> direction & 1;
}

/* The slot beyond an open side, or -1 if that is not in this space. A door parts even a room, as it may be shut. */
static int slot_beyond(const Walkable *walkable, int slot, int direction) {
    int x = slot % walkable->width + step_x(direction), z = slot / walkable->width + step_z(direction);
    bool inside =
        x >= 0 && x < walkable->width && z >= 0 && z < walkable->depth && walkable->cells[z * walkable->width + x] >= 0;
    int cell = walkable->cells[slot];
    return inside && walkable->plan->grid.cells[cell] >> direction & 1 && !has_door(walkable->plan, cell, direction)
               ? z * walkable->width + x
               : -1;
}

static bool clear_of_structure(const Walkable *walkable, Vec2 spot) {
    double radius = walkable->plan->ruleset->agent.radius;
    const ClaimList *near = strewi_obstacles_find(walkable->window, walkable->stage, bounds_around(spot, radius));
    for (int i = 0; i < near->count; i++) {
        const Claim *claim = &near->items[i];
        if (claim->structural && !claim->passable && in_way(walkable, claim) &&
            strewi_claim_distance(claim, spot) < radius - 1e-4)
            return false;
    }
    return true;
}

/* Holds the middle of a side, the centre of its cell, and all that could touch a pixel between them. */
static Bounds lane_bounds(const Walkable *walkable, Vec2 gate) {
    Vec2 centre = vec2_of(layout_centre(&walkable->plan->grid, walkable->first));
    return bounds_grow(bounds_union((Bounds){gate, gate}, (Bounds){centre, centre}),
                       walkable_margin(walkable->plan->ruleset) + pixel_size(walkable));
}

static bool lane_is_free(const Walkable *walkable, Vec2 gate) {
    const ClaimList *near = strewi_obstacles_find(walkable->window, walkable->stage, lane_bounds(walkable, gate));
    for (int i = 0; i < near->count; i++)
        if (!near->items[i].passable && in_way(walkable, &near->items[i]))
            return false;
    return true;
}

/* A side's gate is the clear spot nearest its middle, which both of its cells find alike. */
static void add_side_gate(Walkable *walkable, int slot, int direction) {
    const LevelLayout *grid = &walkable->plan->grid;
    Cell cell = layout_cell(grid, walkable->cells[slot]);
    bool along_x = direction == NORTH || direction == SOUTH;
    int edge = direction == EAST || direction == SOUTH;
    for (int i = 0; i < CELL_PIXELS - 1; i++) {
        int pixel = CELL_PIXELS / 2 + (i & 1 ? -(i + 1) / 2 : i / 2);
        double share = (double)pixel / CELL_PIXELS;
        Vec2 spot = {(cell.x + (along_x ? share : edge)) * grid->cell,
                     (cell.z + (along_x ? edge : share)) * grid->cell};
        walkable->has_lanes = walkable->has_lanes && lane_is_free(walkable, spot);
        if (walkable->has_lanes || clear_of_structure(walkable, spot)) {
            walkable->gates[walkable->gate_count++] = (Gate){
                spot, slot, along_x ? pixel : edge * (CELL_PIXELS - 1), along_x ? edge * (CELL_PIXELS - 1) : pixel,
                -1,   0};
            return;
        }
    }
}

/* The agent must be able to stand before a door that is shut. */
static void add_door_gate(Walkable *walkable, int slot, int direction) {
    const Plan *plan = walkable->plan;
    double size = pixel_size(walkable);
    int inset = min_int(floor_to_int(2.2 * plan->ruleset->agent.radius / size), CELL_PIXELS / 4);
    int x = CELL_PIXELS / 2 + step_x(direction) * (CELL_PIXELS / 2 - inset);
    int z = CELL_PIXELS / 2 + step_z(direction) * (CELL_PIXELS / 2 - inset);
    Cell cell = layout_cell(&plan->grid, walkable->cells[slot]);
    walkable->gates[walkable->gate_count++] =
        (Gate){{cell.x * plan->grid.cell + x * size, cell.z * plan->grid.cell + z * size},
               slot,
               x - (direction == EAST),
               z - (direction == SOUTH),
               -1,
               0};
}

void strewi_walkable_begin(Walkable *walkable, Window *window, const Stage *stage, int cell, int room) {
    const Plan *plan = window->scope->plan;
    const LevelLayout *grid = &plan->grid;
    Cell last = room >= 0 ? plan->rooms.items[room].max : layout_cell(grid, cell);
    walkable->plan = plan;
    walkable->window = window;
    walkable->stage = stage;
    walkable->first = room >= 0 ? plan->rooms.items[room].min : last;
    walkable->width = last.x - walkable->first.x + 1;
    walkable->depth = last.z - walkable->first.z + 1;
    walkable->gate_count = walkable->waiting_count = 0;
    walkable->has_lanes = room < 0 && !(plan->doors && plan->doors[cell]) && !(plan->marks[cell] & MARK_GATE);
    walkable->drawn = walkable->grouped = false;
    int count = walkable->width * walkable->depth;
    for (int slot = 0; slot < count; slot++) {
        int index = layout_index(grid, walkable->first.x + slot % walkable->width,
                                 walkable->first.z + slot / walkable->width, last.tier);
        walkable->cells[slot] = room < 0 || plan_room(plan, index) == room ? index : -1;
    }
    for (int slot = 0; slot < count; slot++) {
        int index = walkable->cells[slot];
        for (int direction = 0; index >= 0 && direction < 4; direction++) {
            if (grid->cells[index] >> direction & 1 && slot_beyond(walkable, slot, direction) < 0)
                add_side_gate(walkable, slot, direction);
            if (has_door(plan, index, direction))
                add_door_gate(walkable, slot, direction);
        }
        if (index >= 0 && plan->marks[index] & MARK_GATE)
            walkable->gates[walkable->gate_count++] =
                (Gate){vec2_of(layout_position(grid, index)), slot, CELL_PIXELS / 2, CELL_PIXELS / 2, index, 0};
    }
}

static void draw(Walkable *walkable) {
    const Plan *plan = walkable->plan;
    const Ruleset *ruleset = plan->ruleset;
    int count = walkable->width * walkable->depth;
    int thickness = min_int(floor_to_int(ruleset->agent.radius / pixel_size(walkable) + 0.5), CELL_PIXELS / 2 - 1);
    for (int slot = 0; slot < count; slot++) {
        int open = walkable->cells[slot] >= 0 ? plan->grid.cells[walkable->cells[slot]] : -1;
        uint32_t word = open < 0 ? 0
                                 : UINT32_MAX << (open & OPEN_WEST ? 0 : thickness) &
                                       UINT32_MAX >> (open & OPEN_EAST ? 0 : thickness);
        for (int z = 0; z < CELL_PIXELS; z++)
            walkable->free.rows[slot][z] =
                (z < thickness && !(open & OPEN_NORTH)) || (z >= CELL_PIXELS - thickness && !(open & OPEN_SOUTH))
                    ? 0
                    : word;
    }
    Vec2 origin = origin_of(walkable);
    Bounds space = {origin,
                    {origin.x + walkable->width * plan->grid.cell, origin.z + walkable->depth * plan->grid.cell}};
    const ClaimList *near =
        strewi_obstacles_find(walkable->window, walkable->stage, bounds_grow(space, 1.5 * walkable_margin(ruleset)));
    for (int i = 0; i < near->count; i++) {
        const Claim *claim = &near->items[i];
        /* Structure gets half a pixel back, so that a doorway which just fits the agent stays open here. */
        double margin =
            claim->structural ? ruleset->agent.radius - pixel_size(walkable) / 2 - 1e-4 : walkable_margin(ruleset);
        if (!claim->passable && in_way(walkable, claim) &&

            !bounds_are_empty(bounds_intersection(space, claim_bounds(claim, 1.5 * margin))))
            erase(walkable, &walkable->free, claim, margin, false);
    }
    for (int i = 0; i < walkable->waiting_count; i++)
        erase(walkable, &walkable->free, walkable->waiting[i], walkable_margin(ruleset), false);
    walkable->has_lanes = false;
    walkable->drawn = true;
}

/* Spreads the set bits of a word along the runs of `free` that they are in. */
static inline uint32_t spread(uint32_t bits, uint32_t free) {
    uint32_t up = bits & free, down = up, up_free = free, down_free = free;
    for (int shift = 1; shift < CELL_PIXELS; shift *= 2) {
        up |= up_free & up << shift;
        down |= down_free & down >> shift;
        up_free &= up_free << shift;
        down_free &= down_free >> shift;
    }
    return up | down;
}

/* One pass down a cell and one up. Returns whether it reached anything new. */
static bool flood_cell(Walkable *walkable, const Bitmap *free, int slot) {
    static const uint32_t none[CELL_PIXELS];
    const uint32_t *beyond[4], *open = free->rows[slot];
    for (int direction = 0; direction < 4; direction++) {
        int other = slot_beyond(walkable, slot, direction);
        beyond[direction] = other >= 0 ? walkable->reached.rows[other] : none;
    }
    uint32_t *rows = walkable->reached.rows[slot];
    bool grew = false;
    for (int i = 0; i < 2 * CELL_PIXELS; i++) {
        int z = i < CELL_PIXELS ? i : 2 * CELL_PIXELS - 1 - i;
        uint32_t seeds = (z ? rows[z - 1] : beyond[NORTH][CELL_PIXELS - 1]) |
                         (z + 1 < CELL_PIXELS ? rows[z + 1] : beyond[SOUTH][0]) | beyond[WEST][z] >> (CELL_PIXELS - 1) |
                         beyond[EAST][z] << (CELL_PIXELS - 1);
        if (seeds & open[z] & ~rows[z]) {
            rows[z] = !(open[z] & ~(seeds | rows[z])) ? open[z] : spread(seeds | rows[z], open[z]);
            grew = true;
        }
    }
    return grew;
}

static bool has_pixel(const Bitmap *bitmap, const Gate *gate) {
    return bitmap->rows[gate->slot][gate->z] >> gate->x & 1;
}

/* Floods from one gate until it has reached all of `group`, or can go no farther. Returns whether it has. */
static bool flood(Walkable *walkable, const Bitmap *free, const Gate *start, int group) {
    int count = walkable->width * walkable->depth;
    memset(walkable->reached.rows, 0, (size_t)count * sizeof walkable->reached.rows[0]);
    walkable->reached.rows[start->slot][start->z] = spread(1U << start->x, free->rows[start->slot][start->z]);
    for (int pass = 0, grew = true; grew; pass++) {
        grew = false;
        for (int i = 0; i < count; i++) {
            int slot = pass & 1 ? count - 1 - i : i;
            grew |= walkable->cells[slot] >= 0 && flood_cell(walkable, free, slot);
        }
        bool all = true;
        for (int i = 0; i < walkable->gate_count; i++)
            all &= walkable->gates[i].group != group || has_pixel(&walkable->reached, &walkable->gates[i]);
        if (all)
            return true;
    }
    return false;
}

/* Something may stand on a centre by right, and the agent then only has to get next to it. */
static void move_to_free_pixel(const Bitmap *free, Gate *gate) {
    Gate nearest = *gate, other = *gate;
    for (int i = 0, min = INT32_MAX; i < CELL_PIXELS * CELL_PIXELS; i++) {
        other.x = i % CELL_PIXELS;
        other.z = i / CELL_PIXELS;
        int distance = (other.x - gate->x) * (other.x - gate->x) + (other.z - gate->z) * (other.z - gate->z);
        if (distance < min && has_pixel(free, &other)) {
            min = distance;
            nearest = other;
        }
    }
    *gate = nearest;
}

static void group_gates(Walkable *walkable) {
    Gate *gates = walkable->gates;
    for (int i = 0; i < walkable->gate_count; i++) {
        gates[i].group = -1;
        if (!has_pixel(&walkable->free, &gates[i]))
            move_to_free_pixel(&walkable->free, &gates[i]);
    }
    for (int i = 0; i < walkable->gate_count; i++) {
        if (gates[i].group >= 0)
            continue;
        flood(walkable, &walkable->free, &gates[i], -1);
        for (int j = i; j < walkable->gate_count; j++)
            gates[j].group = j == i || has_pixel(&walkable->reached, &gates[j]) ? i : gates[j].group;
    }
    walkable->grouped = true;
}

bool strewi_walkable_try(Walkable *walkable, const Claim *claim, int own_cell) {
    double margin = walkable_margin(walkable->plan->ruleset);
    for (const Gate *gate = walkable->gates; gate < walkable->gates + walkable->gate_count; gate++)
        if ((gate->centre_of >= 0 ? gate->centre_of != own_cell : !claim->passable) &&
            strewi_claim_distance(claim, gate->spot) < margin)
            return false;
    if (claim->passable || walkable->gate_count < 2)
        return true;
    /* While the lanes are free all gates are joined, and there is no need for a bitmap. */
    bool keeps_lanes = walkable->has_lanes && walkable->waiting_count < MAX_WAITING;
    for (int i = 0; i < walkable->gate_count && keeps_lanes; i++)
        keeps_lanes = bounds_are_empty(
            bounds_intersection(claim_bounds(claim, 1e-6), lane_bounds(walkable, walkable->gates[i].spot)));
    if (keeps_lanes) {
        walkable->waiting[walkable->waiting_count++] = claim;
        return true;
    }
    if (!walkable->drawn)
        draw(walkable);
    /* An island with free ground all round it parts nothing. */
    if (own_cell < 0 && erase(walkable, &walkable->free, claim, margin + 2.5 * pixel_size(walkable), true)) {
        bool covers = false;
        for (int i = 0; i < walkable->gate_count; i++)
            covers |= strewi_claim_distance(claim, walkable->gates[i].spot) < 1.5 * margin + 2 * pixel_size(walkable);
        if (!covers) {
            erase(walkable, &walkable->free, claim, margin, false);
            return true;
        }
    }
    if (!walkable->grouped)
        group_gates(walkable);
    size_t size = (size_t)(walkable->width * walkable->depth) * sizeof walkable->free.rows[0];
    memcpy(walkable->tried.rows, walkable->free.rows, size);
    erase(walkable, &walkable->tried, claim, margin, false);
    for (int i = 0; i < walkable->gate_count; i++)
        if (own_cell >= 0 && walkable->gates[i].centre_of == own_cell)
            move_to_free_pixel(&walkable->tried, &walkable->gates[i]);
    for (int i = 0; i < walkable->gate_count; i++)
        if (walkable->gates[i].group == i && has_pixel(&walkable->free, &walkable->gates[i]) &&
            !flood(walkable, &walkable->tried, &walkable->gates[i], i))
            return false;
    memcpy(walkable->free.rows, walkable->tried.rows, size);
    return true;
}
