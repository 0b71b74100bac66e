/* The sites of one rule, and what ruled each out. */
#ifndef STREW_LIB_EXPLAIN_CANDIDATES_H
#define STREW_LIB_EXPLAIN_CANDIDATES_H

#include "base/text/writer.h"
#include "lib/cook/cook.h"

/* Writes the answer of `why` for a rule of a prepared cook. Returns false after an error, or if `progress` said to
 * stop. */
bool strewi_candidates_write(Writer *writer, Diagnostics *diagnostics, Cook *cook, const CookRequest *request,
                             const Rule *rule, bool as_json);

/* Writes a JSON object for the viewer: the "spot" of a salvaged cook's failure, and as "candidates" that answer for its
 * rule. Either may be missing. Returns false if `progress` said to stop. */
bool strewi_failure_write(Writer *writer, Cook *cook, const CookRequest *request);

/* Whether a request covers a bounded part of the rules of that name. Otherwise none of it is cooked. */
bool strewi_rule_has_end(const Cook *cook, const CookRequest *request, int name_index);

#endif
