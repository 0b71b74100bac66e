/* A walk's navmesh and faults on a plan. */
#ifndef STREW_EXPORTERS_SVG_NAVMESH_H
#define STREW_EXPORTERS_SVG_NAVMESH_H

#include "exporters/svg/canvas.h"
#include "level/navmesh.h"

/* The ground that its triangles and marks cover. */
Bounds strewi_svg_navmesh_region(const Level *level, const Navmesh *navmesh);
void strewi_svg_navmesh(const Canvas *canvas, const Level *level, const Navmesh *navmesh, int tier);
void strewi_svg_faults(const Canvas *canvas, const LevelLayout *layout, const Navmesh *navmesh, int tier);
/* A ring round what is at fault, or a cross on the cause. */
void strewi_svg_fault_sign(Writer *out, Vec2 at, Color color, bool is_cause);

#endif
