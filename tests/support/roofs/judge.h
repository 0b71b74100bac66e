/* Judges a roof by its triangles alone. It shares no code with the library. */
#ifndef STREW_TESTS_SUPPORT_ROOFS_JUDGE_H
#define STREW_TESTS_SUPPORT_ROOFS_JUDGE_H

#include "geometry/roof/roof.h"

/* What is wrong with the roof of a piece of a polygon, or NULL. */
const char *roof_fault(const Surface *roof, const Shape *polygon, int piece, Vec2 pivot, RoofStyle style);

#endif
