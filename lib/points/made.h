/* Meshes that are made for single placements, such as the floor of a shape. Each is a pure function of the scope and
 * its row, so it is made only where it is needed: for the level by lib/cook/made/meshes.c, and for a window here. */
#ifndef STREW_LIB_POINTS_MADE_H
#define STREW_LIB_POINTS_MADE_H

#include "lib/points/window.h"
#include "lib/scope/meshes.h"

/* The triangles that one of a stage's final rows shows, or NULL if it has none or is no host of points. They last
 * until the window is cooked again. */
const Mesh *strewi_point_mesh(Points *points, int row);

/* Frees the meshes that a window has made, if they have become many. */
void strewi_window_meshes_trim(Window *window);

#endif
