/* Pitched roofs, for those who explain them. */
#ifndef STREW_LIB_SOURCES_SLABS_ROOFS_H
#define STREW_LIB_SOURCES_SLABS_ROOFS_H

#include "lib/points/window.h"

/* The row that a roof's formulas are worked out for: its building, with the draws of its site, which has this key. */
Rows strewi_roof_row(LoneSite *lone, Window *window, const Stage *stage, const Site *site, uint64_t key);

#endif
