/* What the sources of floors and roofs that are made to a shape share. */
#ifndef STREW_LIB_SOURCES_SLABS_SLABS_H
#define STREW_LIB_SOURCES_SLABS_SLABS_H

#include "geometry/ground/surface.h"
#include "lib/sources/sources.h"

/* Metres. Exactly on the terrain, a floor would flicker with it. */
#define DRAPE_LIFT 0.02

/* slabs.c */

/* The site of a mesh that is measured from `pivot`. */
Site strewi_slab_site(const Scope *scope, const Stage *stage, int side, Vec2 pivot);

/* A stage's `name_mesh`: names an entity after its row's site, and takes from it what suits only a piece of a kit.
 * Returns false for a part, which keeps its own mesh. */
bool strewi_slab_name(Arena *arena, Points *points, int row, LevelEntity *entity);

/* Gives it its mesh. */
void strewi_slab_show(Arena *arena, Surface surface, LevelEntity *entity);

/* Widens a stage's extent to a mesh within these bounds, whose site is anchored and has its pivot as given. */
void strewi_slab_allow_for(Stage *stage, Bounds bounds, Vec2 anchor, Vec2 pivot);

/* How far above or below its pivot a stage's mesh may be, if that can be turned sideways; otherwise 0. */
double strewi_slab_tilted_height(const Stage *stage);

/* stencils.c: the ground that passes a stage's filters, for one thread. */
Stencil strewi_stencil_of(Arena *arena, Window *window, const Stage *stage);

/* layers.c: false for a stage that is cut, if its one site was not selected. */
bool strewi_layer_is_laid(const Stage *stage);

/* The key of the one site that a stage has for all of a path or terrain. */
static inline uint64_t whole_slab_key(const Scope *scope, const Stage *stage) {
    const Address address = {stage->rule->shape, 0, ANY_INDEX, ANY_INDEX, 0, ADDRESS_SHAPE, 0};
    return stage_key(stage, site_id(scope, address, stage->type));
}

#endif
