/* The facts of a site. `where`, formulas, `why` and the reference all read this table, and lib/points/facts.c has a
 * function for each row. Clauses are tested in this order, so cheap facts come first.
 *
 *     FACT(constant, function, name in a ruleset, type, sites that have it, column that it reads, words, unit,
 *          min, max, help)
 *
 * A `measure` is a number that is rounded before it is compared, and an `index` may also count from the end. */
#ifndef STREW_REGISTRY_RULES_FACTS_H
#define STREW_REGISTRY_RULES_FACTS_H

#define EVERY_SITE 0xffffffffU
#define ON_WALLS (ON(WALL) | ON(AGAINST) | ON(FACE) | ON(DOORWAY) | ON(PATH) | ON(PLACEMENT))
#define ON_HOSTS (ON(FACE) | ON(PLACEMENT))
#define OF_HOSTS (ON_HOSTS | ON(SURFACE) | ON(AROUND))

/* clang-format off */
#define EACH_FACT(FACT) \
    FACT(TOPOLOGY, topology, "topology", words, EVERY_SITE, SITE, strewi_topology_names, NULL, 0, 1, \
         "The shape of the cell, corner or face.") \
    FACT(ZONE, zone, "zone", names, EVERY_SITE, SITE, NULL, NULL, 0, 1, "A zone that the cell is in.") \
    FACT(ROOM, room, "room", names, EVERY_SITE, SITE, NULL, NULL, 0, 1, \
         "The name or type of the cell's room; `*` is any room.") \
    FACT(NODE, node, "node", names, EVERY_SITE, SITE, NULL, NULL, 0, 1, \
         "In a flow, the node of the cell's room; `*` is any, and a corridor has none.") \
    FACT(TIER, tier, "tier", number, EVERY_SITE, SITE, NULL, NULL, 0, MAX_TIERS - 1, \
         "The floor of the layout, from 0.") \
    FACT(STREETS, streets, "streets", number, EVERY_SITE, SITE, NULL, NULL, 0, MAX_SIDES, \
         "How many streets meet at the junction; on the grid, how many sides of the cell are open.") \
    FACT(STEPS, steps, "steps", number, EVERY_SITE, SITE, NULL, NULL, -1, INFINITY, \
         "The distance from the entry: in rooms for prefabs, otherwise in cells.") \
    FACT(ROUTE, route, "route", flag, EVERY_SITE, SITE, NULL, NULL, 0, 1, \
         "Whether the cell is on the shortest way from entry to exit.") \
    FACT(BLOCK, block, "block", cells, ON_WALLS | ON(BLOCK) | ON(CORNER), SITE, NULL, NULL, 0, 1, \
         "The building that has this cell.") \
    FACT(SOCKET, socket, "socket", names, ON(DOORWAY) | ON(WALL) | ON_HOSTS, SITE, NULL, NULL, 0, 1, \
         "The name of a prefab's socket on this side; `*` is any.") \
    FACT(LOCKED, locked, "locked", flag, ON(DOORWAY) | ON_HOSTS, SITE, NULL, NULL, 0, 1, \
         "Whether the side has a lock's door.") \
    FACT(MARKER, marker, "marker", names, ON(MARKER) | ON(PLACEMENT), SITE, NULL, NULL, 0, 1, \
         "The type of the marker.") \
    FACT(STOREY, storey, "storey", index, ON_HOSTS | ON(CEILING), SITE, NULL, NULL, 0, INFINITY, \
         "The place in the stack, from 0; -1 is the top.") \
    FACT(BAY, bay, "bay", index, ON_HOSTS | ON(FLOOR) | ON(CEILING) | ON(BLOCK), SITE, NULL, NULL, 0, INFINITY, \
         "The piece's index on its side, or the sub-cell's.") \
    FACT(SIDE, side, "side", number, ON(WALL) | ON_HOSTS, SITE, NULL, NULL, -1, INFINITY, \
         "Which side of its polygon's piece, from 0, which is the front of a lot; -1 off a shape.") \
    FACT(FACING, facing, "facing", words, ON_WALLS | ON(STAIR) | ON(AROUND), TRANSFORM, facing_names, NULL, 0, 1, \
         "The nearest compass direction of the front.") \
    FACT(LENGTH, length, "length", measure, ON_WALLS, SITE, NULL, "m", 0, INFINITY, \
         "The length of the wall from corner to corner.") \
    FACT(BEHIND, behind, "behind", words, ON_WALLS, SITE, behind_names, NULL, 0, 1, "What is at the wall's back.") \
    FACT(ANGLE, angle, "angle", measure, ON(CORNER) | ON(PLACEMENT), SITE, NULL, "degrees", 0, 360, \
         "Between a corner's two walls, on the inside.") \
    FACT(SLOPE, slope, "slope", number, EVERY_SITE, TRANSFORM, NULL, "degrees", 0, 180, \
         "Of the terrain; on a surface, of the triangle, from 0 facing up to 180 facing down.") \
    FACT(MATERIAL, material, "material", names, ON(SURFACE), CONTACT, NULL, NULL, 0, 1, \
         "The name of the triangle's material in its mesh file; a greybox's is that of its entity.") \
    FACT(COLOR, color, "color.NAME", measure, ON(SURFACE), CONTACT, NULL, NULL, 0, 1, \
         "The `red`, `green`, `blue` or `alpha` of the vertex colour, or else of the material; linear, from 0 to 1.") \
    FACT(ALTITUDE, altitude, "altitude", measure, EVERY_SITE, TRANSFORM, NULL, "m", -INFINITY, INFINITY, \
         "Of the site.") \
    FACT(X, x, "x", number, EVERY_SITE, TRANSFORM, NULL, "m", -INFINITY, INFINITY, "Of the site, towards the east.") \
    FACT(Y, y, "y", number, EVERY_SITE, TRANSFORM, NULL, "m", -INFINITY, INFINITY, \
         "Of the site, upwards; the same as `altitude`.") \
    FACT(Z, z, "z", number, EVERY_SITE, TRANSFORM, NULL, "m", -INFINITY, INFINITY, "Of the site, towards the south.") \
    FACT(INSIDE, inside, "inside", names, EVERY_SITE, TRANSFORM, NULL, NULL, 0, 1, "A shape that holds the site.") \
    FACT(MASK, mask, "mask.NAME", number, EVERY_SITE, TRANSFORM, NULL, NULL, 0, 1, \
         "The value of a mask image or of noise, from 0 to 1.") \
    FACT(RULE, rule, "rule", names, OF_HOSTS, HOST, NULL, NULL, 0, 1, "The rule that placed the host.") \
    FACT(ENTITY, entity, "entity", names, OF_HOSTS, HOST, NULL, NULL, 0, 1, \
         "The host: `A` itself, or `A*` for its family. It may be a composite's part.") \
    FACT(DATA, data, "data.NAME", measure, OF_HOSTS, DATA, NULL, NULL, -INFINITY, INFINITY, \
         "A per-instance number of the host.")
/* clang-format on */

#endif
