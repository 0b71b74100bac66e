/* Compiling the formulas of a rule, and of the entities that it places, for its own sites. */
#ifndef STREW_REGISTRY_RULES_FORMULAS_H
#define STREW_REGISTRY_RULES_FORMULAS_H

#include "registry/ruleset.h"

/* For a rule that has its bases and hosts. Its settings get the bounds of their formulas. */
void strewi_rule_compile(Reader *reader, Rule *rule);

/* Adds those of the entities that its edits bring in, to a copy of what it has without edits. */
void strewi_rule_compile_edits(Reader *reader, Rule *rule);

void strewi_lock_compile(Reader *reader, LockDemand *lock);

/* Asks for a clamp wherever a formula has no bounds and they matter. Every rule must be linked. */
void strewi_rule_check_bounds(Reader *reader, const Rule *rule);

#endif
