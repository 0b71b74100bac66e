/* The steps that turn a stage's sites into placements, in their order. Each narrows or fills a block of rows. */
#ifndef STREW_LIB_COOK_STEPS_H
#define STREW_LIB_COOK_STEPS_H

#include "base/vectors.h"
#include "lib/cook/worker.h"

/* A window and its halo are cooked whole, and a site takes a few hundred bytes. */
enum { MOST_SITES_AT_ONCE = 20000000 };
/* About how many sites of a linked stage one window must hold, for how far they affect one another. */
double strewi_sites_at_once(const Stage *stage);

/* `where`. */
void strewi_step_filter(Worker *worker, const Stage *stage, Rows *rows);
/* The step of the first clause that a site fails, or -1. `data` may be NULL for a site with no host. */
int strewi_failed_clause(const Cook *cook, const Shape *terrain, const Filter *filter, const Site *site,
                         const float *data);

/* `avoid`, `near`, `mask` and `clump`. */
void strewi_step_proximity(Worker *worker, const Stage *stage, Rows *rows);

/* Ranks the rows, and applies `chance` and what the demands have settled. */
void strewi_step_select(Worker *worker, const Stage *stage, Rows *rows);

/* Gives each row its entity, turned to fit. */
void strewi_step_choose(Worker *worker, const Stage *stage, Rows *rows);
/* Its two halves. The first leaves the entity -1 where there is none, and the second is for a row that has one. */
void strewi_draw_entities(Worker *worker, const Stage *stage, Rows *rows);
void strewi_turn_to_fit(const Cook *cook, const Stage *stage, Rows *rows, int row);
/* What a choice has for a site. Its entity is -1 if that is nothing. */
Pick strewi_choice_pick(Worker *worker, const Stage *stage, const Choice *choice, const Site *site);

/* What a drawn entity must be like. All zeros allow anything. */
typedef struct {
    const Site *site;
    double most_cost;
    const Entity *left, *right; /* its neighbours on a run */
    bool distinct;
    bool replaces;    /* it takes the slot of a wall piece */
    const int *plain; /* for each entity, a flatter one that stands in for it, or -1 */
} Constraints;
/* The variant of an entity, or the entity itself, for random `bits`; or -1 if none meets the constraints, which may be
 * NULL. */
int strewi_draw_entity(const Cook *cook, int entity, bool varies, uint64_t bits, const Constraints *constraints);
bool strewi_in_family(const Cook *cook, Reference reference, const Entity *entity);
/* The least in a pool wins. */
KERNEL float variant_score(const Variant *variant, uint64_t bits) {
    uint64_t mixed = (bits ^ variant->hash) * 0x9e3779b97f4a7c15U;
    return exponential_of((uint32_t)((mixed ^ mixed >> 32) * 0xbf58476d1ce4e5b9U >> 32)) * variant->inverse_weight;
}

/* As strewi_draw_entity, from any pool. */
int strewi_draw_from(const Cook *cook, const Pool *pool, int owner, uint64_t bits, const Constraints *constraints);

enum { ROWS_AT_ONCE = 256 };
/* strewi_draw_from without constraints, for each of up to ROWS_AT_ONCE draws. */
void strewi_draw_many(const Cook *cook, const Pool *pool, int owner, const uint64_t *bits, int count, int *entities);

/* Finds room for entities of several cells, and drops sites whose layer an earlier stage holds. */
void strewi_step_vacancy(Worker *worker, const Stage *stage, Rows *rows);
/* Sets a value for each slot that a row holds: its layer of its site, or of each of its cells. */
void strewi_slots_hold(Arena *arena, Table *layers, int value, const Cook *cook, const Stage *stage, const Rows *rows,
                       int row);
/* A slot that the row needs and that a table of slots to stages has, or 0. */
uint64_t strewi_held_slot(const Cook *cook, const Stage *stage, const Table *layers, const Rows *rows, int row);

/* Varies the rows, stands them on their terrain and checks their passages. */
void strewi_step_pose(Worker *worker, const Stage *stage, Rows *rows);
/* Draws poses, materials and data. */
void strewi_step_vary(Worker *worker, const Stage *stage, Rows *rows);
/* Fails the cook if a posed wall piece opens a way round a lock, or closes a doorway; or if a flight blocks a ladder.
 */
void strewi_step_passages(Worker *worker, const Stage *stage, const Rows *rows);
/* Adds a row for each part of a composite, after all the others. Rows must not be narrowed afterwards. */
void strewi_step_parts(Worker *worker, const Stage *stage, Rows *rows);
/* The scale in width that fits an entity into a site's slot. */
float strewi_slot_scale(const Site *site, const Entity *entity);
/* A pose within another, which may be stretched and mirrored. */
Pose strewi_pose_within(const Pose *outer, Vector offset, Quaternion rotation, Vector scale);

/* Drops rows that overlap an obstacle, come too near one of their own, or cut a way. */
void strewi_step_claims(Worker *worker, const Stage *stage, Rows *rows);
/* The same for pins, among which `spacing` does not count. */
void strewi_step_pin_claims(Worker *worker, const Stage *stage, Rows *pins);
/* Drops rows that come too near a pinned one among them. */
void strewi_step_crowd_pins(Worker *worker, const Stage *stage, Rows *rows);
/* What a row must have to itself if it blocks. */
Claim strewi_row_claim(const Cook *cook, const Stage *stage, const Rows *rows, int row);
/* What a row puts in the way of later stages. Returns the count. */
enum { MOST_SOLID_CLAIMS = 3 };
int strewi_solid_claims(const Cook *cook, const Stage *stage, const Rows *rows, int row, Claim *claims);

/* Lists the claims of the rows in `worker->nearby`, in the same order. */
void strewi_ways_begin(Worker *worker, const Stage *stage, const Rows *rows);
/* Marks in `keep` the rows that cut no way. With `after_pins`, the pinned rows and any claims that were added after the
 * rows' are there first, and only the rows that share a space with one are judged. */
void strewi_ways_judge(Worker *worker, const Stage *stage, Rows *rows, bool after_pins);
/* Prepares what the ways need of the plan, and checks that the agent fits between the walls. Returns false after an
 * error. */
bool strewi_ways_prepare(Cook *cook);
/* Holds every placement of this reach that can affect the verdict on one in the region. */
Region strewi_ways_surroundings(const Cook *cook, Region region, double reach);

/* Whether a wall piece, scaled into a site's slot, may have an opening that the agent could use. */
static inline bool entity_lets_through(const Cook *cook, const Entity *entity, const Site *site) {
    return entity->widest_gap * strewi_slot_scale(site, entity) >= 2 * cook->ruleset->agent.radius;
}

#endif
