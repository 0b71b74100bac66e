/* A contact sheet: small plans of many levels on one SVG page. */
#ifndef STREW_EXPORTERS_SVG_SHEET_H
#define STREW_EXPORTERS_SVG_SHEET_H

#include "base/text/writer.h"
#include "level/level.h"

/* One level's tiers side by side under a title and a caption, as markup that lives in `arena`. It needs no other card
 * and keeps nothing of the layout, so cards can be made on any thread while their levels exist. A `layout` that is NULL
 * or has no cells, as for a seed that failed, gives only the words. */
const char *strewi_svg_card(Arena *arena, const LevelLayout *layout, const char *title, const char *caption);

/* Writes a whole page of cards, in reading order. */
void strewi_svg_sheet(Writer *out, const char *title, const char *const *cards, int count);

#endif
