/* What a `budget` pays for, and how little each of its pools can cost. */
#ifndef STREW_LIB_SCOPE_BUDGET_H
#define STREW_LIB_SCOPE_BUDGET_H

#include "lib/scope/scope.h"

/* By entity: whether a rule's budget pays for it where it is a part of a room. */
bool *strewi_budget_charges(Arena *arena, const Scope *scope, const Rule *rule);
/* The quoted names of those that `rooms` may bring. */
const char *strewi_budget_parts_text(Arena *arena, const Scope *scope, const Rule *rooms, const bool *charged);
/* By entity: the least that anything costs in the entries of a map that can draw it. */
double *strewi_budget_least_costs(Arena *arena, const Scope *scope, const Choice *place);

#endif
