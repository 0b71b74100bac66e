/* Judges walls from the level's cells and the placements' boxes alone. */
#ifndef STREW_TESTS_SUPPORT_WALLS_H
#define STREW_TESTS_SUPPORT_WALLS_H

#include "tests/support/cooking.h"

/* How many placements whose entity's name starts with a capital have a point inside their box, grown by a millimetre
 * in depth. With `facing` from 0 (north) to 3, only those whose front is that way. */
int pieces_at(const Cooked *cooked, double x, double y, double z, int facing);

/* Fails the test unless, at this height above the floor, every closed side of an open cell is covered by exactly one
 * piece all along, and every open side by none, apart from `margin` at each end. A `skin` must face its cell. */
void assert_closed(const Cooked *cooked, double height, double margin, bool skin);

#endif
