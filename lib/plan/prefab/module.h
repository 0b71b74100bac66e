/* Modules: prefabs of one square size on a coarser grid, with their sockets in the middle of their sides, and at most
 * one each in their ceiling and their floor. */
#ifndef STREW_LIB_PLAN_PREFAB_MODULE_H
#define STREW_LIB_PLAN_PREFAB_MODULE_H

#include "lib/plan/prefab/assembly.h"

/* Makes the layout one of modules, and takes their size from this room if it is the first to have "cells". Call it for
 * every room before any strewi_module_get. */
void strewi_module_measure(const Reader *reader, PrefabLayout *layout, Reference reference);
/* As strewi_prefab_get, and reports a room that is not such a module. */
const Prefab *strewi_module_get(Reader *reader, PrefabLayout *layout, Reference reference, int exits);
/* Gives the plan a grid for so many modules across, deep and up. Returns false after an error. */
bool strewi_module_grid(Plan *plan, const PrefabLayout *layout, const int modules[2], int tiers);

/* The module's socket that faces a way in this orientation, or NULL. */
const Socket *strewi_module_socket(const Prefab *module, int orientation, int way);
/* The mask of the ways that have one. */
int strewi_module_exits(const Prefab *module, int orientation);
/* Whether a module joins the one that lies beyond it that way. */
bool strewi_modules_join(const Piece *from, int way, const Piece *to);

/* `spot` counts modules. */
static inline Piece module_piece(const PrefabLayout *layout, const Prefab *module, int orientation, Cell spot) {
    return piece_at(
        module, orientation,
        (Cell){spot.x * layout->module_size, spot.z * layout->module_size, spot.tier * layout->module_tiers});
}

/* The first cell of a socket of this width in the middle of a module's side. */
static inline Cell module_door_cell(int size, int width, int direction) {
    Cell end = {direction == EAST ? size - 1 : 0, direction == SOUTH ? size - 1 : 0, 0};
    return cell_along(end, direction, (size - width) / 2);
}

#endif
