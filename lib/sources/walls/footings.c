/* What a lock depends on reaches, on terrain, from below the ground to over the agent's head. What does so already is
 * left exactly as it is. Single pieces of a wall are fitted later, once they are drawn: see lib/operations/seal.c. */
#include "lib/sources/walls/elevation.h"

/* Metres. */
#define TOLERANCE 1e-4

static Relief relief_at(const Shape *terrain, Vec2 from, Vec2 to, double height) {
    return strewi_terrain_relief(terrain, (Point){from.x, height, from.z}, (Point){to.x, height, to.z});
}

Footing strewi_street_footing(const Scope *scope, const Transform *side, double width, Barrier barrier) {
    const Agent *agent = &scope->ruleset->agent;
    Footing footing = {side->position.y, 1};
    if (plan_is_square(scope->plan) || only_terrain(scope->ruleset) < 0 || barrier.height <= 0)
        return footing;
    const Shape *terrain = &scope->plan->shapes[only_terrain(scope->ruleset)];
    Vector along = quaternion_rotate(side->rotation, vector(1, 0, 0));
    Vec2 middle = vec2_of(side->position), direction = {along.x, along.z};
    double half = width / 2;
    Relief whole =
        relief_at(terrain, vec2_plus(middle, direction, -half), vec2_plus(middle, direction, half), footing.ground);
    Relief way = relief_at(terrain, vec2_plus(middle, direction, -agent->radius),
                           vec2_plus(middle, direction, agent->radius), footing.ground);
    bool leaks = -whole.lowest > agent->step || whole.highest + agent->height > barrier.height + TOLERANCE;
    bool stoops = barrier.gap_height > 0 && way.highest + agent->height > barrier.gap_height + TOLERANCE;
    if (!(barrier.is_locked && leaks) && !stoops)
        return footing;
    footing.ground += whole.lowest;
    footing.stretch = max_of((whole.highest - whole.lowest + agent->height) / barrier.height, 1);
    if (barrier.gap_height > 0)
        footing.stretch =
            max_of(footing.stretch, (way.highest - whole.lowest + agent->height + agent->step) / barrier.gap_height);
    return footing;
}

/* The lowest frame that a stage may put on a doorway, and its lowest gap. */
static Barrier lowest_frame(Window *window, const Stage *stage, bool is_locked) {
    const Rule *rule = stage->rule;
    const Stack *stack = rule->stack.count ? stack_of(window, stage, -1) : NULL;
    double height = INFINITY, gap = INFINITY;
    for (int i = 0; i < window->scope->ruleset->entity_count; i++) {
        const Entity *entity = scope_entity(window->scope, i);
        height = rule->places[i] && entity->level.size.y > 0 ? min_of(height, entity->level.size.y) : height;
        gap = rule->places[i] && entity->gap[1] > 0 ? min_of(gap, entity->gap[1]) : gap;
    }
    if (stack)
        return (Barrier){stack->height, stack->count && gap < INFINITY ? gap * stack->storeys[0].stretch : 0,
                         is_locked};
    return (Barrier){height < INFINITY ? height : 0, gap < INFINITY ? gap : 0, is_locked};
}

void strewi_frame_stand(Window *window, const Stage *stage, WallLine *line) {
    const Plan *plan = window->scope->plan;
    Transform side = strewi_plan_side_transform(plan, line->cell, line->address.side);
    bool is_locked = plan->doors && plan->doors[line->cell] >> line->address.side & 1;
    Footing footing = strewi_street_footing(window->scope, &side, plan_side_width(plan, line->cell, line->address.side),
                                            lowest_frame(window, stage, is_locked));
    line->ground = footing.ground;
    line->stretch = footing.stretch;
}

bool strewi_station_meets_ground(const Scope *scope, const Stage *stage, const WallLine *line, const Station *station,
                                 double height) {
    Chord chord = strewi_station_chord(stage, line, station);
    Relief relief = strewi_terrain_relief(stage->terrain, chord.left, chord.right);
    double tall = scope->ruleset->agent.height;
    return station->bottom <= relief.highest + tall / 2 && station->bottom + height >= relief.lowest + tall / 2;
}

/* How high a line's wall must be, from the feet of its pieces. */
static double needed_height(Window *window, const Stage *stage, const WallLine *line) {
    double highest = -INFINITY;
    for (int i = 1; stands_level(stage) && i < line->path.count; i++)
        highest = max_of(
            highest, relief_at(stage->terrain, line->path.points[i - 1], line->path.points[i], line->ground).highest);
    if (!stands_level(stage)) {
        RunShape shape = {0, polyline_length(&line->path), stack_of(window, stage, line->block), .hidden = -1};
        const Elevation *elevation = elevation_of(window, stage, &shape);
        for (int i = 0; i < elevation->count; i++) {
            Chord chord = strewi_station_chord(stage, line, &elevation->stations[i]);
            highest = max_of(highest, strewi_terrain_relief(stage->terrain, chord.left, chord.right).highest);
        }
    }
    return highest + window->scope->ruleset->agent.height - min_of(stage->rule->variation.offset[1].min, 0);
}

bool strewi_buildings_raise_for_locks(Scope *scope, Window *window, const Stage *stage, int first) {
    const Runs *runs = stage->state;
    const Rule *rule = stage->rule;
    Walls *walls = scope->walls;
    if (!stage->terrain || !runs->lines.count || !rule->bases.count || !(rule->stack.count || stands_level(stage)))
        return false;
    bool raises = false;
    for (int i = first; i < runs->runs.count; i++) {
        const WallLine *line = &runs->lines.items[runs->runs.items[i].line];
        double needed = line->is_sealed ? needed_height(window, stage, line) : 0;
        if (needed <= 0 || needed <= strewi_wall_height(window, stage, line->block) + TOLERANCE)
            continue;
        if (!walls->least_heights)
            walls->least_heights = ALLOCATE(scope->arena, double, scope->plan->blocks.count);
        /* Whole centimetres, so that buildings share their fits. */
        walls->least_heights[line->block] = max_of(walls->least_heights[line->block], (floor(needed * 100) + 1) / 100);
        raises = true;
    }
    if (raises)
        strewi_stacks_forget(window);
    return raises;
}

double strewi_wall_height(Window *window, const Stage *stage, int block) {
    const Rule *rule = stage->rule;
    if (rule->stack.count)
        return stack_of(window, stage, block)->height;
    double own = scope_entity(window->scope, rule->bases.items[0].entity)->level.size.y;
    return stands_level(stage) ? max_of(own, least_height(window->scope, block)) : own;
}
