/* How the streets of a junction lie: to each other, and to a square piece or a room that stands there. */
#include "lib/plan/streets/streets.h"

static Segment street_of(const Plan *plan, int cell, int side) {
    return (Segment){vec2_of(plan->grid.junctions[cell]), vec2_of(plan->grid.junctions[plan_beside(plan, cell, side)])};
}

/* Whether no other street of this end covers the edges of this one so far that the agent could pass a gate. */
static bool is_clear_of_neighbours(const Plan *plan, int cell, int side) {
    const Segment own = street_of(plan, cell, side);
    const Vec2 heading = vec2_direction(own.from, own.to);
    const Vec2 beyond = vec2_plus(vec2_between(own.from, own.to, 0.5), heading, 2 * plan->ruleset->agent.radius);
    for (unsigned others = plan_sides(plan, cell) & ~(1U << side); others; others &= others - 1)
        for (int hand = -1; hand <= 1; hand += 2) {
            const Vec2 edge = vec2_plus(beyond, vec2_left(heading), hand * plan_side_width(plan, cell, side) / 2);
            if (vec2_distance(segment_nearest(street_of(plan, cell, lowest_way(others)), edge), edge) <
                plan_side_width(plan, cell, lowest_way(others)) / 2)
                return false;
        }
    return true;
}

bool strewi_side_is_flanked(const Plan *plan, int cell, int side) {
    const int other = plan_beside(plan, cell, side);
    return is_clear_of_neighbours(plan, cell, side) &&
           is_clear_of_neighbours(plan, other, strewi_plan_way(plan, other, cell));
}

/* The open side of the compass that is `shift` such sides clockwise from one. */
static int shifted_side(const Plan *plan, int cell, int side, int shift) {
    while (shift) {
        side = (side + 1) & 3;
        shift -= plan->grid.cells[cell] >> side & 1;
    }
    return side;
}

/* The sum of the streets' headings, each turned as would bring its arm to the south. A wider street pulls harder. */
static Vec2 pull_of(const Plan *plan, int cell, int shift) {
    Vec2 pull = {0, 0};
    for (unsigned sides = plan->grid.cells[cell] & OPEN_SIDES; sides; sides &= sides - 1) {
        const int side = lowest_way(sides), arm = shifted_side(plan, cell, side, shift);
        const Segment street = street_of(plan, cell, side);
        const Vec2 heading = vec2_direction(street.from, street.to), out = {step_x(arm), step_z(arm)};
        pull = vec2_plus(pull, (Vec2){vec2_dot(heading, vec2_left(out)), vec2_dot(heading, out)},
                         layout_street_width(&plan->grid, cell, side));
    }
    return pull;
}

/* Sides go by the compass, so where a T lies askew its stem may not be on the middle one. */
static int best_shift(const Plan *plan, int cell) {
    int best = 0;
    double strongest = 0;
    for (int shift = 0; shift < 3 && count_sides(plan->grid.cells[cell]) == 3; shift++) {
        const Vec2 pull = pull_of(plan, cell, shift);
        best = vec2_dot(pull, pull) > strongest ? shift : best;
        strongest = max_of(strongest, vec2_dot(pull, pull));
    }
    return best;
}

static double yaw_of(Vec2 pull) {
    return pull.x == 0 && pull.z >= 0 ? 0 : yaw_towards(pull.x, pull.z);
}

double strewi_junction_yaw(const Plan *plan, int cell) {
    return yaw_of(pull_of(plan, cell, best_shift(plan, cell)));
}

Vec2 strewi_junction_arm(const Plan *plan, int cell, int side) {
    const Segment street = street_of(plan, cell, side);
    if (side > WEST)
        return vec2_direction(street.from, street.to);
    double sine, cosine;
    sine_and_cosine(strewi_junction_yaw(plan, cell) +
                        90 * turns_to_face(shifted_side(plan, cell, side, best_shift(plan, cell))),
                    &sine, &cosine);
    return (Vec2){sine, cosine};
}

/* The quarter turns that bring the most of a room's open sides to streets, and of those its front if it can. */
static int best_turns(int open, unsigned sides) {
    int best = 0, best_score = -1;
    for (int turns = 0; turns < 4; turns++) {
        const int score = 2 * count_sides((unsigned)turn_mask(max_int(open, 0), turns) & sides) +
                          ((unsigned)turn_mask(OPEN_SOUTH, turns) & sides ? 1 : 0);
        best = score > best_score ? turns : best;
        best_score = max_int(best_score, score);
    }
    return best;
}

static double nearest_allowed(const Json *yaws, double wanted) {
    double nearest = wanted, least = INFINITY;
    for (int i = 0; yaws->type != JSON_STRING && i < item_count(yaws); i++) {
        const double yaw = item_at(yaws, i)->number, circles = (yaw - wanted) / 360;
        const double miss = fabs(circles - floor(circles + 0.5));
        nearest = miss < least || (miss == least && yaw < nearest) ? yaw : nearest;
        least = min_of(least, miss);
    }
    return nearest;
}

void strewi_streets_turn_rooms(Plan *plan) {
    for (int i = 0; i < plan->rooms.count; i++) {
        Room *room = &plan->rooms.items[i];
        const Entity *entity = &plan->ruleset->entities[room->entity];
        const Integers *cells = &plan->grid.rooms.items[i].cells;
        const bool has_turns = strewi_written(entity->json, "turns") != NULL;
        if (!has_turns && !entity->appears && !entity->parts.count && !entity->variants.count)
            continue;
        Vec2 pull = {0, 0};
        for (int j = 0; j < cells->count; j++)
            pull = vec2_plus(pull, pull_of(plan, cells->items[j], 0), 1);
        /* A room of several junctions has a long side, which a quarter turn would put across them. */
        const double yaw = cells->count > 1
                               ? yaw_of(pull)
                               : strewi_junction_yaw(plan, room->middle) +
                                     90 * best_turns(entity->open, plan->grid.cells[room->middle] & OPEN_SIDES);
        room->transform.rotation =
            quaternion_from_yaw(has_turns ? nearest_allowed(entity->prefab.turns.json, yaw) : yaw);
    }
}
