/* What looks at the whole level: `at`, `every`, `count` and `budget`. Each is resolved once, into the stage's table of
 * chosen sites, so that windows stay independent. */
#ifndef STREW_LIB_COOK_DEMANDS_DEMANDS_H
#define STREW_LIB_COOK_DEMANDS_DEMANDS_H

#include "lib/cook/watch.h"
#include "lib/cook/windows.h"
#include "lib/points/draws.h"

/* A site that has passed the filters, or with `same` the first of its group. */
typedef struct {
    uint64_t key, rank; /* its select key */
    Vec2 anchor;
    float height;
    int group, tier;
    int cell;
    int deleted_by; /* as its site's */
} Candidate;

typedef struct {
    uint64_t id;
    Address address;  /* of its first site, for messages */
    Point position;   /* likewise */
    double wanted;    /* what a formula demands of it */
    int first, count; /* its candidates, once they are grouped */
} CandidateGroup;

/* A room; or else a polygon's piece, or some open ground. */
typedef struct {
    int room, tier;
    Bounds bounds;
} Place;

static inline bool place_holds(const Plan *plan, const Place *place, const Site *site) {
    return bounds_contain(&place->bounds, site->anchor) && plan_room(plan, site->cell) == place->room &&
           (place->room >= 0 || site->address.tier == place->tier);
}

/* Start with {cook, stage, arena}. */
typedef struct {
    Cook *cook;
    Stage *stage;
    Arena *arena;
    ARRAY(Candidate) candidates; /* group by group */
    ARRAY(CandidateGroup) groups;
    Table group_indices, seen;
    const Place *place; /* that it keeps to, or NULL */
    int64_t hosts;      /* that should each be a group, while those are sought */
    int hosts_found;    /* when that was last asked */
} Census;

/* Lists the stage's selected sites, afresh. Without `per` there is one group, even if it is empty. Returns false after
 * an error. */
bool strewi_census_take(Census *census);
/* Sorts each group's candidates into reading order. */
void strewi_census_sort(Census *census);
/* Of a `count` or a `budget`, or NULL. */
static inline const Formula *demand_formula(const Stage *stage) {
    const Rule *rule = stage->rule;
    return stage->manual ? NULL : rule->variation.formulas[rule->has_budget ? SETTING_BUDGET : SETTING_COUNT];
}
/* What a `count` or a `budget` demands of a group. */
double strewi_group_wanted(const Stage *stage, const CandidateGroup *group);
/* The index of a site's group, which is added if it is new; or -1 if it is in none. */
int strewi_census_group(Census *census, const Site *site);
/* " in the room at 3,4", or "" without `per`. */
const char *strewi_census_group_text(const Census *census, int group);

/* Resolves `at` into the stage's chosen sites, and lists them. If `quiet`, it leaves out what it cannot find; otherwise
 * it returns false after an error. */
typedef struct {
    Candidate candidate;
    const WrittenAddress *written;
    Address address;
} Named;
typedef ARRAY(Named) NamedSites;
bool strewi_manual_resolve(Census *census, bool quiet, NamedSites *named);

/* Makes a candidate one of the stage's chosen sites. `arena` is that of the table of those. */
static inline void demand_choose(const Census *census, Arena *arena, const Candidate *candidate, int limit) {
    Stage *stage = census->stage;
    strewi_table_set(arena, &stage->chosen, candidate->key, limit);
    if (stage_has(stage, SITES_ARE_FURNITURE))
        strewi_table_set(census->cook->arena, &stage->chosen_cells, hash_mix((uint64_t)candidate->cell), 0);
}

/* Notes the candidate as the place of the error that is about to be given. */
static inline void demand_fails_at(const Census *census, const Candidate *candidate) {
    strewi_cook_fails(census->cook, census->stage,
                      &(Point){candidate->anchor.x, candidate->height, candidate->anchor.z});
}

/* Says why a group got less than its `count` or `budget` wanted. Returns false. */
bool strewi_shortfall_report(const Census *census, int group, double wanted, double got);

/* Meets the demands of a stage that has some. Returns false after an error that says what ran out, unless the cook
 * goes on: the stage then keeps every site that it tried. */
bool strewi_demands_meet(Cook *cook, Stage *stage);

/* Makes a stage as it was before that, but for its advice. */
void strewi_demands_forget(Scope *scope, Stage *stage);

#endif
