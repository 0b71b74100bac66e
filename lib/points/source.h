/* Where a stage's sites come from. */
#ifndef STREW_LIB_POINTS_SOURCE_H
#define STREW_LIB_POINTS_SOURCE_H

#include "lib/points/window.h"

/* Runs a stage's selection on points. */
typedef void Selector(Points *points);

/* What is free before a run, in the axes of its site. */
typedef struct {
    const Range *stretches; /* from left to right */
    int count;
    double face, floor; /* how far out and how high its pieces stand */
} Lining;

/* Says where a floor that is cut has ground, for one thread. */
typedef struct GroundTest {
    bool (*covers)(const struct GroundTest *test, Vec2 spot);
} GroundTest;

typedef struct SiteSource {
    /* Sets the stage's bounds, its density and whatever `list` needs. Every earlier stage is ready. */
    void (*prepare)(Scope *scope, Window *window, Stage *stage);

    /* Begins the points, which have their stage, and adds the sites whose anchors the region holds; or the runs that
     * touch it. */
    void (*list)(Points *points, Bounds region);

    /* The rest may be NULL. */

    /* For a rule with a pattern or a stack: begins `pieces`, and adds at least those that the region holds. */
    void (*lay)(Points *sites, Bounds region, Points *pieces);

    /* As `list`, for the places of pins that are still in the plan, and that `list` may leave out. */
    void (*list_pinned)(Points *points, Bounds region);

    /* Runs once the stage's demands are met, for what later stages must know. If it returns true, `collect` then gets
     * all of the stage's placements. */
    bool (*finish)(Scope *scope, Window *window, Stage *stage, Selector *select);
    void (*collect)(Scope *scope, Points *points);

    /* For a site that several addresses name: sets the one of this index, and returns their count. */
    int (*addresses)(const Scope *scope, const Site *site, int index, Address *address);

    /* Returns false only if nothing that the stage places can touch a region. As an obstacle, it is then left alone
     * until some region may. */
    bool (*may_touch)(const Scope *scope, const Stage *stage, Bounds region);

    /* For sites that arrive: the density above which a row is there. It reads ranks. */
    double (*arrival)(const Points *points, int row);

    /* Likewise for a pin, which has no rank; or 0 if this seed never has a point on that very site. */
    double (*density_for)(const Points *points, int row);

    /* Changes the ranks, which are draws, so that the sites which suit a piece best go first. */
    void (*prefer)(Points *points);

    /* What the layers of a site are held by, if not by its address. */
    uint64_t (*layer_id)(const Scope *scope, const Site *site, Address address);

    /* Of what `prepare` and `finish` have made, where that does not follow from the rule and the plan. */
    uint64_t (*hash)(const Scope *scope, const Stage *stage);

    /* For SITES_ARE_CUT: whether anything is left of a row. It reads keys and sites. */
    bool (*has_ground)(Points *points, int row);
    /* Likewise, for spots within its shape. What was deleted by hand has none. */
    const GroundTest *(*ground_test)(Arena *arena, const Scope *scope, const Stage *stage);

    /* In place of `lay`, for SITES_LINE_WALLS: adds the pieces of one run to points that have WHOLE_SITES and ranks.
     * Returns false, having added none, if there is too little room. */
    bool (*line)(Points *sites, int row, const Lining *lining, Points *pieces);

    /* For a rule that bends: the span of a piece's site. */
    SpineSpan (*span)(Window *window, const Stage *stage, const Site *site);
} SiteSource;

/* Sets one of the addresses that name a site, such as the sides of a run, and returns their count. */
static inline int site_addresses(const Scope *scope, const Stage *stage, const Site *site, int index,
                                 Address *address) {
    *address = site->address;
    return stage->source->addresses ? stage->source->addresses(scope, site, index, address) : 1;
}

#endif
