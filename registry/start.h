/* The rules that place a start, which is where the player begins and so is the layout's entry. They must be linked. */
#ifndef STREW_REGISTRY_START_H
#define STREW_REGISTRY_START_H

#include "registry/ruleset.h"

/* Whether it may place a start, also as a part or by a hand edit. */
bool strewi_rule_holds_start(const Ruleset *ruleset, const Rule *rule);

/* Whether it is written to put a start on a layout. Such a rule goes before all props. */
bool strewi_rule_places_start(const Ruleset *ruleset, const Rule *rule);

/* Whether its sites are the entry, or stand on what is placed there. */
bool strewi_rule_follows_entry(const Ruleset *ruleset, const Rule *rule);

/* A bit for each Channel that decides where the rule's start stands. Those are drawn from the plan's seed. */
unsigned strewi_start_channels(const Ruleset *ruleset, const Rule *rule);

/* Whether a start may stand anywhere but on the entry's own spot. The plan then depends on every rule and hand edit. */
bool strewi_starts_shape_plan(const Ruleset *ruleset);

/* Reports each rule that would decide the entry by something that the entry decides. Returns false if there is one. */
bool strewi_starts_check(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset);

#endif
