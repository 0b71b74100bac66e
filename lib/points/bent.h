/* Rows that are bent. Their transforms stay those of straight pieces in the frames of their sites, and their sites'
 * curves say where each point of that goes. */
#ifndef STREW_LIB_POINTS_BENT_H
#define STREW_LIB_POINTS_BENT_H

#include "lib/points/source.h"

/* An actor's nodes must be free to move, and a light has a place of its own. */
static inline bool entity_can_bend(const Entity *entity) {
    return entity->level.spawn != SPAWN_ACTOR && !entity->is_light;
}

/* Whether a row follows the curve of its site, if that has one. A part that does not has been moved onto it. */
static inline bool point_bends(const Points *points, int row) {
    const Pick *pick = &points->picks[row];
    return stage_has(points->stage, SITES_BEND) &&
           (pick->flags & PICK_PART ? pick->flags & PICK_BENT
                                    : entity_can_bend(scope_entity(points->scope, pick->entity)));
}

/* How far a hand has moved a row, or the composite that it is in. */
Vector strewi_point_nudge(const Points *points, int row);

/* The frame of the curve of a row that bends, with its nudge. A bent mesh is placed by this. */
Transform strewi_point_bend_frame(const Points *points, int row);

/* Returns false if the row is as it would be without a curve. The curve lasts until the window is asked for another. */
bool strewi_point_curve(const Points *points, int row, Transform *frame, Curve *curve);

/* A transform in the world, as seen from the frame of a curve. */
Transform strewi_transform_in_frame(const Transform *frame, const Transform *transform);

/* If a row is bent, it changes a box in its standard pose, and its transform, to ones that hold the bent box. */
void strewi_point_bend_box(const Points *points, int row, Box *box, Transform *transform);

/* As Stage.make_mesh. */
bool strewi_point_bend_mesh(Arena *arena, Points *points, int row, LevelEntity *entity);

#endif
