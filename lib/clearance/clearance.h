/* What is solid, what overlaps, and whether the agent gets through. */
#ifndef STREW_LIB_CLEARANCE_CLEARANCE_H
#define STREW_LIB_CLEARANCE_CLEARANCE_H

#include "lib/clearance/claim.h"
#include "lib/points/window.h"

/* solids.c */

/* Whether an entity stops the agent where no rule makes it a wall: structure does if it is too tall to step on. */
static inline bool entity_is_solid(const Ruleset *ruleset, const Entity *entity) {
    return entity->level.blocking ||
           (entity->layer == LAYER_STRUCTURE && entity->bounds.max.y > ruleset->agent.height / 2);
}

/* Whether a row must have its space to itself. */
static inline bool point_blocks(const Points *points, int row) {
    return points->stage->rule->blocks && scope_entity(points->scope, points->picks[row].entity)->level.blocking;
}

/* That space. */
Claim strewi_point_claim(const Points *points, int row);

/* What a row puts in the way of later stages. Returns the count. */
enum { MAX_SOLID_CLAIMS = 3 };
int strewi_solid_claims(const Points *points, int row, Claim *claims);

/* Sets MARK_COVERED under the solid parts of the rooms of a plan that is being made. */
void strewi_furniture_mark(Plan *plan);

/* obstacles.c */

typedef ARRAY(Claim) ClaimList;

/* Forgets the obstacles of the last window. */
void strewi_obstacles_clear(Window *window);

/* The solids of the stages before this one whose bounds touch a region. The list lasts until the next call. */
const ClaimList *strewi_obstacles_find(Window *window, const Stage *stage, Bounds region);

/* Marks in `keep` the rows that overlap none, and sets the others' `rivals` to a stage. */
void strewi_obstacles_judge(Points *points);

/* ways.c */

/* Prepares what the ways need of the plan, and checks that the agent fits between the walls. Returns false after an
 * error. */
bool strewi_ways_prepare(Scope *scope, Diagnostics *diagnostics);

/* Holds every placement of this reach that can affect the verdict on one in the region. */
Bounds strewi_ways_surroundings(const Scope *scope, Bounds region, double reach);

/* Marks in `keep` the rows that cut no way. With `given`, those claims and the pinned rows are there first, and only
 * the rows that share a space with one are judged. */
void strewi_ways_judge(Points *points, const ClaimList *given);

/* passages.c */

/* Fails the window if a wall piece opens a way round a lock, or closes a doorway. */
void strewi_passages_check(Points *points);

/* The same if a flight blocks a ladder. */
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
