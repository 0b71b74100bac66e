/* Which other rules a rule stands on or measures to, and what follows from that for either. */
#ifndef STREW_REGISTRY_RULES_HOSTS_H
#define STREW_REGISTRY_RULES_HOSTS_H

#include "registry/ruleset.h"

/* Sets `hosts`, once every rule knows what it places. */
void strewi_rule_find_hosts(Reader *reader, Rule *rule);

/* For a rule on `around`: makes its hosts stand free, and later, once it has its bounds, leave room for it. */
void strewi_rule_centre_hosts(Rule *rules, const Rule *rule);
void strewi_rule_leave_seating(Rule *rules, const Rule *rule);

/* Sets `goes_on_top`. */
void strewi_rule_find_tops(Reader *reader, Rule *rule);

/* Reports a distance to an entity that there is nothing to measure to. */
void strewi_proximity_check(Reader *reader, const Rule *rule, const Proximity *proximity);

/* Gives a rule the data of its hosts, and reports rules that depend on each other. `states` has a byte for each rule,
 * at first 0. */
void strewi_rule_follow(Reader *reader, uint8_t *states, int index);

#endif
