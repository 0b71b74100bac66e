/* The value of one fact at the site of every placement. Nothing is stored: the rules that have it are cooked again. */
#ifndef STREW_LIB_EXPLAIN_READINGS_H
#define STREW_LIB_EXPLAIN_READINGS_H

#include "base/text/writer.h"
#include "lib/cook/cook.h"

/* Start with all zeros. */
typedef struct {
    ARRAY(uint64_t) keys;
    ARRAY(double) values; /* for each key: a number, or if there are texts an index among those */
    Names texts;
} Readings;

/* Writes the facts that the sites of some rule have, as a JSON list of {"name", "unit", "help"}. */
void strewi_facts_write(Writer *writer, const Ruleset *ruleset);

/* Reads one of those facts, in as much of the level as cooks. A placement whose site lacks it is left out, and one that
 * an override replaces is not. Returns false after an error, or if `progress` said to stop. */
bool strewi_readings_take(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const CookRequest *request,
                          const char *name, Readings *readings);

#endif
