/* The key to a plan, as a column of signs and words. */
#ifndef STREW_EXPORTERS_SVG_LEGEND_H
#define STREW_EXPORTERS_SVG_LEGEND_H

#include "exporters/svg/footprints.h"

/* Writes it down from `corner` and returns its far corner. */
Spot strewi_svg_legend(Writer *out, Spot corner, const AreaGroups *groups, const Footprints *footprints);

#endif
