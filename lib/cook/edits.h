/* Hand edits inside the pipeline. Only a stage that is `edited` comes here. */
#ifndef STREW_LIB_COOK_EDITS_H
#define STREW_LIB_COOK_EDITS_H

#include "lib/cook/worker.h"

/* The edit of a row, or NULL. */
const Edit *strewi_edit_of(const Cook *cook, const Rows *rows, int row);
bool strewi_region_holds(const Cook *cook, const RegionName *region, const Site *site);
/* Whether a region that applies to the stage has frozen the site. */
bool strewi_edits_freeze(const Cook *cook, const Stage *stage, const Site *site);

/* What the re-rolled regions that hold a site add to its draws; 0 if there is none. */
uint64_t strewi_edits_reroll(const Cook *cook, const Stage *stage, const Site *site);

/* Before a step narrows the rows: keeps those that are pinned, if it is a step of chance, and notes edits that are
 * lost. */
void strewi_edits_narrow(Worker *worker, const Stage *stage, Rows *rows, int step);
/* Ranks pinned rows first, and drops the others from frozen regions. */
void strewi_edits_select(Worker *worker, const Stage *stage, Rows *rows);
/* Gives a row whose entity is chosen the one that its edit has, and marks it if it is deleted. */
void strewi_edit_choose(Worker *worker, const Stage *stage, Rows *rows, int row);
/* Replaces a row's draws, material and data with those of its edit. */
void strewi_edit_draws(const Cook *cook, const Edit *edit, Rows *rows, int row, Draws *draws);

/* Why an edit of a placement would break the promise that the level can be finished, or NULL. */
const char *strewi_edit_objection(const Cook *cook, const Stage *stage, const Site *site, Pick pick, const Edit *edit);
/* Warns of each edit that the whole level did not use. */
void strewi_edits_report(Cook *cook);

#endif
