/* What the files of this folder share. */
#ifndef STREW_LIB_CLEARANCE_WALKABLE_STEPS_H
#define STREW_LIB_CLEARANCE_WALKABLE_STEPS_H

#include "lib/clearance/walkable/walkable.h"

static inline bool is_in_way_here(const Walkable *walkable, const Claim *claim) {
    return claim_in_way(claim, walkable->first.tier * walkable->plan->grid.height,
                        walkable->window->scope->floor_height, &walkable->plan->ruleset->agent);
}

/* All that can be in the way on the space's tier, or stand in one of its cells. */
static inline const ClaimList *obstacles_on_tier(const Walkable *walkable, Bounds region) {
    const LevelLayout *grid = &walkable->plan->grid;
    const Agent *agent = &walkable->plan->ruleset->agent;
    const int tier = walkable->first.tier;
    const double floor = tier * grid->height, slack = agent->step + fabs(walkable->window->scope->floor_height) + 1e-3;
    return strewi_obstacles_between(
        walkable->window, walkable->stage, region,
        (Range){tier ? floor - slack : -INFINITY,
                tier < grid->tiers - 1 ? floor + max_of(grid->height, agent->height + slack) : INFINITY});
}

/* Holds the middle of a side, the centre of its cell, and all that could touch a pixel between them. */
static inline Bounds lane_bounds(const Walkable *walkable, Vec2 gate) {
    Vec2 centre = vec2_of(layout_centre(&walkable->plan->grid, walkable->first));
    return bounds_grow(bounds_union((Bounds){gate, gate}, (Bounds){centre, centre}),
                       walkable_margin(walkable->plan->ruleset) + walkable->raster.pixel);
}

static inline Bounds space_bounds(const Walkable *walkable) {
    const Raster *raster = &walkable->raster;
    const double cell = walkable->plan->grid.cell;
    return (Bounds){raster->origin, {raster->origin.x + raster->width * cell, raster->origin.z + raster->depth * cell}};
}

static inline bool has_pixel(const Bitmap *bitmaps, const Gate *gate) {
    return bitmaps[gate->slot].rows[gate->z] >> gate->x & 1;
}

/* gates.c */

/* Sets a slot's `beyond`, and adds its gates. */
void strewi_gates_add(Walkable *walkable, int slot);

/* drawing.c */

/* Sets `free`. */
void strewi_walkable_draw(Walkable *walkable);
/* Floods from some gates until it has reached all of `group`, or can go no farther. Returns whether it has. */
bool strewi_walkable_flood(Walkable *walkable, const Bitmap *free, const Gate *starts, int start_count, int group);
/* Floods from all gates, with no margin to spare and over what is stepped over. It draws everything afresh, so it is
 * only for a goal that seems to be out of reach. `candidate` may be NULL. */
void strewi_walkable_flood_exactly(Walkable *walkable, const Claim *candidate);
/* Something may stand on a centre by right, and the agent then only has to get next to it. */
void strewi_gate_move_to_free_pixel(const Bitmap *free, Gate *gate);
/* Sets the `group` of each. */
void strewi_gates_group(Walkable *walkable);

/* goals.c */

/* The slot of the cell that a goal stands in, or -1 if that is not in this space. */
int strewi_goal_slot(const Walkable *walkable, const Claim *claim);
/* Gives a goal the claim of what it stands on, if anything. */
void strewi_goal_stand(const Walkable *walkable, Goal *goal);
/* Whatever else is placed. */
bool strewi_goal_is_beyond_reach(const Walkable *walkable, const Claim *own, const Goal *goal);
bool strewi_goal_is_by_a_lane(const Walkable *walkable, const Goal *goal);
/* By the last flood. Nothing is reached through a wall. */
bool strewi_goal_is_reached(const Walkable *walkable, const Goal *goal);
/* Lists those of earlier stages. One that is out of reach already is no candidate's fault. */
void strewi_goals_find(Walkable *walkable);

#endif
