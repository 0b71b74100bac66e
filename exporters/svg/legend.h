/* The key to a plan, as a column of signs and words. */
#ifndef STREW_EXPORTERS_SVG_LEGEND_H
#define STREW_EXPORTERS_SVG_LEGEND_H

#include "exporters/svg/footprints.h"

/* Writes it down from `corner` and returns its far corner. `navmesh` may be NULL. */
Vec2 strewi_svg_legend(Writer *out, Vec2 corner, const AreaGroups *groups, const Footprints *footprints,
                       const Navmesh *navmesh);

#endif
