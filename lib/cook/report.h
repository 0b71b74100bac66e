/* What a finished cook has to say about its rules. */
#ifndef STREW_LIB_COOK_REPORT_H
#define STREW_LIB_COOK_REPORT_H

#include "lib/cook/cook.h"
#include "lib/cook/stage.h"

void strewi_tally_add(Tally *sum, const Tally *tally);
/* Turns the tallies of the cook's own worker into reports, by name, and warns of what a user would not expect. */
void strewi_report(Cook *cook, RuleReports *reports);

#endif
