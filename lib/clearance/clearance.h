/* What is solid, what overlaps, and whether the agent gets through. */
#ifndef STREW_LIB_CLEARANCE_CLEARANCE_H
#define STREW_LIB_CLEARANCE_CLEARANCE_H

#include "lib/clearance/claim.h"
#include "lib/clearance/faults.h"
#include "lib/points/bent.h"

/* How near the agent's middle must come to a goal. */
static inline double agent_reach(const Agent *agent) {
    return 2 * agent->radius;
}

/* Whether the agent on this ground neither steps over a claim nor passes under it. A prop that is exactly a step high
 * stops it. */
static inline bool claim_stops_agent(const Claim *claim, double ground, const Agent *agent) {
    return claim->top > ground + agent->step + (claim->structural ? 1e-4 : -1e-4) &&
           claim->bottom < ground + agent->height - 1e-4;
}

/* Whether a goal is neither too high nor too deep for the agent on this ground. What it stands on may be itself. */
static inline bool goal_is_at_hand(const Claim *goal, const Claim *support, double ground, const Agent *agent) {
    const double reach = agent_reach(agent);
    const double bottom = goal->bottom <= support->top + reach ? min_of(goal->bottom, support->bottom) : goal->bottom;
    return bottom <= ground + agent->height + reach && goal->top >= ground - reach;
}

/* What nothing is reached through. The box of a mesh holds its pillars too, and a lever may hang between those. */
static inline Claim wall_core(const Entity *entity, Claim claim) {
    claim.half_depth = entity->mesh || entity->parts.count ? 0 : claim.half_depth;
    return claim;
}

/* Whether the agent must reach a goal in a cell, which is -1 off the grid. A shape may lie beside the layout, and a
 * game that can be lost has parts that nothing leads to. */
static inline bool goal_is_judged(const Plan *plan, const Stage *stage, int cell) {
    return plan->may_be_lost ? plan_is_open(plan, cell) && plan->steps[cell] >= 0
                             : !stage->shape || plan_is_open(plan, cell);
}

/* Whether it places the walls of the layout. */
static inline bool stage_lays_walls(const Scope *scope, const Stage *stage) {
    return stage_takes_sides(stage) && !stage_has(stage, SITES_ARE_OPEN) &&
           stage->rule->shape == scope->ruleset->blocks_shape;
}

static inline bool stage_lays_floors(const Stage *stage) {
    return stage->rule->layer == LAYER_STRUCTURE && stage_has(stage, SITES_ARE_UNDERFOOT) &&
           stage_has(stage, SITES_ARE_CELLS);
}

/* bodies.c */

/* In metres: a floor as thin as a plain greybox counts as no height. */
#define THIN_FLOOR 0.051

/* Only a plain box is known to be walked on its top. A mesh may have kerbs, walls or a roof. */
static inline bool entity_has_flat_top(const Entity *entity) {
    return entity->level.surface && !entity->treads && !entity->parts.count;
}

/* What the agent meets of an entity, in the standard pose. */
typedef struct Body {
    Box own;       /* without its parts; empty if it is only those */
    Box parts;     /* holds those of its parts that stop the agent, under every draw; may be empty */
    bool has_leaf; /* some part of it is a door */
    bool has_goal; /* it is a goal, or some part may be */
    bool is_measured;
} Body;

/* Sets the scope's `bodies` and `floor_height`. */
void strewi_bodies_measure(Scope *scope);

/* Whether an entity stops the agent as a part of another. */
static inline bool part_stops_agent(const Entity *entity) {
    return !entity->level.intangible && !entity->treads && entity->layer != LAYER_DOOR;
}

/* Whether a stage's entity is a goal of its own. The plan's keys, and a start on the entry, have their cells' centres.
 */
bool strewi_is_goal(const Scope *scope, const Stage *stage, int entity);

/* solids.c */

/* Whether an entity stops the agent where no rule makes it a wall: structure does if it is too tall to step on. */
static inline bool entity_is_solid(const Ruleset *ruleset, const Entity *entity) {
    return entity->level.blocking ||
           (entity->layer == LAYER_STRUCTURE && entity->bounds.max.y > ruleset->agent.height / 2);
}

/* Whether a row must have its space to itself. */
static inline bool point_blocks(const Points *points, int row) {
    const Rule *rule = points->stage->rule;
    return rule->blocks && rule_blocks_with(rule, scope_entity(points->scope, points->picks[row].entity));
}

/* The claim of a box in a row's standard pose, bent as the row is. */
static inline Claim point_box_claim(const Points *points, int row, Box box) {
    if (!stage_has(points->stage, SITES_BEND))
        return strewi_claim_of(box, &points->transforms[row]);
    Transform transform = points->transforms[row];
    strewi_point_bend_box(points, row, &box, &transform);
    return strewi_claim_of(box, &transform);
}

/* The space of a whole row. */
Claim strewi_point_claim(const Points *points, int row);

static inline bool clearing_is_goal(const Entity *entity) {
    return entity->keep_clear[0] > 0 && entity->keep_clear[1] <= 0;
}

/* What its entity keeps clear before its front. Returns false if that is nothing. */
bool strewi_point_clearing(const Points *points, int row, Claim *clearing);

/* What a row puts in the way of later stages. Returns the count. */
enum { MAX_SOLID_CLAIMS = 5 };
int strewi_solid_claims(const Points *points, int row, Claim *claims);

/* The cell of the square grid that a claim stands in, or -1. */
int strewi_claim_cell(const Plan *plan, const Claim *claim);

/* Sets MARK_COVERED under the solid parts of the rooms of a plan that is being made. */
void strewi_furniture_mark(Plan *plan);

/* obstacles.c */

typedef ARRAY(Claim) ClaimList;

/* Forgets the obstacles of the last window. */
void strewi_obstacles_clear(Window *window);

/* The solids of the stages before this one whose bounds touch a region. Those that are wholly above or below the
 * heights may be left out. The list lasts until the next call. */
const ClaimList *strewi_obstacles_between(Window *window, const Stage *stage, Bounds region, Range heights);
/* At any height. */
const ClaimList *strewi_obstacles_find(Window *window, const Stage *stage, Bounds region);

/* Marks in `keep` the rows that overlap none, and sets the others' `rivals` to a stage. */
void strewi_obstacles_judge(Points *points);

/* furniture/shelter.c */

/* Whether a row takes no ground from the agent that its host has not taken already, and need not be reached. */
bool strewi_is_sheltered(const Points *points, int row, const Claim *claim);

/* lanes.c */

/* Sets the scope's `lanes`, for streets. */
void strewi_lanes_lay(Scope *scope);

/* Whatever their heights are. */
bool strewi_crosses_street(const Scope *scope, const Claim *claim);
bool strewi_crosses_lane(const Scope *scope, const Claim *claim, int cell);

/* ways.c */

/* Prepares what the ways need of the plan and the stages. */
void strewi_ways_prepare(Scope *scope);

/* Whether a claim is let through, for the proof to judge: it is placed by hand where a way may lead round it. */
bool strewi_may_cut(const Scope *scope, const Claim *claim);

/* Holds every placement of this reach that can affect the verdict on one in the region. */
Bounds strewi_ways_surroundings(const Scope *scope, Bounds region, double reach);

/* Marks in `keep` the rows that cut no way, and sets the others' `rivals` to a WayFault. With `given`, those claims and
 * the pinned rows are there first, and only the rows that share a space with one are judged. */
void strewi_ways_judge(Points *points, const ClaimList *given);

/* ladders.c: fails the window if a flight blocks a ladder. */

void strewi_ladders_check(Points *points);

/* reservations.c */

/* The space of a pin that blocks. */
typedef struct {
    Claim claim;
    int edit;
    uint64_t host;   /* which it may overlap */
    bool is_on_gate; /* it covers the entry or the exit by right */
} Reservation;

/* What pins take from the stages before theirs. */
typedef struct Reservations {
    ARRAY(Reservation) items;
    Buckets buckets;
    Fate *fates;                   /* for each edit, with nothing random in its way */
    Table slot_stages, slot_edits; /* keyed as Window.layers is */
} Reservations;

/* Indexes the items. */
void strewi_reservations_index(Reservations *reserved);

/* Whether a later stage has reserved space in a region. */
bool strewi_reserved_near(const Scope *scope, const Stage *stage, Bounds region);

#endif
