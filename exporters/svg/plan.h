/* Drawing one tier of a layout. */
#ifndef STREW_EXPORTERS_SVG_PLAN_H
#define STREW_EXPORTERS_SVG_PLAN_H

#include "exporters/svg/canvas.h"
#include "level/flow_graph.h"

/* The ground that a layout covers. */
Bounds strewi_svg_layout_region(const LevelLayout *layout);

/* Floors, buildings, zones, rooms and walls; or streets. */
void strewi_svg_ground(const Canvas *canvas, const LevelLayout *layout, const AreaGroups *groups, int tier);
/* What lies over that: stairs, the route, room names, doors, keys, the entry and the exit. */
void strewi_svg_marks(const Canvas *canvas, const LevelLayout *layout, int tier);

/* Two of those marks: a flow's links, which go under the route, and its nodes. */
void strewi_svg_flow_ways(const Canvas *canvas, const LevelLayout *layout, const FlowGraph *graph, int tier);
void strewi_svg_flow_nodes(const Canvas *canvas, const LevelLayout *layout, const FlowGraph *graph, int tier,
                           double sign_size);

/* The signs of a plan, which its legend repeats. `size` is about their radius in pixels; a `number` of 0 is left out.
 */
void strewi_svg_end_sign(Writer *out, Vec2 at, double size, bool is_exit);
void strewi_svg_key_sign(Writer *out, Vec2 at, double size, Color color, int number);
void strewi_svg_door_sign(Writer *out, Vec2 at, Vec2 onward, double size, Color color, const Lock *lock, int number);
void strewi_svg_way_sign(Writer *out, Vec2 at, WayKind kind);
/* It climbs towards `direction`. */
void strewi_svg_stair_sign(Writer *out, Vec2 at, double size, int direction, bool is_well);

/* A cell as rulesets spell it. */
const char *strewi_svg_address(Arena *arena, const LevelLayout *layout, int cell);

#endif
