/* The ground near a path, as loops to merge: a rectangle for each edge, and a fan for each joint and end. Neighbours
 * share their points exactly, so no crack opens between them. */
#include "geometry/plane.h"

#define FAN_STEP 12.0

static Spot left_of(Segment edge) {
    return spot_left(spot_direction(edge.from, edge.to));
}

/* From the direction `first`, turning left to `last`. */
static void add_fan(Arena *arena, Segments *edges, Spot centre, Spot first, Spot last, double degrees, double reach) {
    Spot points[20] = {centre, spot_plus(centre, first, reach)};
    int count = 2, steps = floor_to_int(degrees / FAN_STEP) + 1;
    for (int i = 1; i < steps; i++) {
        double sine, cosine;
        sine_and_cosine(degrees * i / steps, &sine, &cosine);
        points[count++] = spot_plus(spot_plus(centre, first, reach * cosine), spot_left(first), reach * sine);
    }
    points[count++] = spot_plus(centre, last, reach);
    strewi_edges_add_loop(arena, edges, points, count, false);
}

static Spot opposite(Spot direction) {
    return (Spot){-direction.x, -direction.z};
}

void strewi_edges_add_band(Arena *arena, Segments *edges, Segment line, double reach, bool hole) {
    Spot left = left_of(line);
    const Spot band[6] = {line.from, spot_plus(line.from, left, reach), spot_plus(line.to, left, reach),
                          line.to,   spot_plus(line.to, left, -reach),  spot_plus(line.from, left, -reach)};
    strewi_edges_add_loop(arena, edges, band, COUNT_OF(band), hole);
}

void strewi_edges_add_stroke(Arena *arena, Segments *edges, const Shape *path, double reach) {
    for (const Outline *line = path->outlines.items; line < path->outlines.items + path->outlines.count; line++)
        for (int count = outline_edge_count(line), i = 0; i < count; i++) {
            Segment edge = outline_edge(line, i), next = outline_edge(line, (i + 1) % count);
            Spot left = left_of(edge), right = opposite(left);
            strewi_edges_add_band(arena, edges, edge, reach, false);
            if (!line->closed && i == 0)
                add_fan(arena, edges, edge.from, left, right, 180, reach);
            if (!line->closed && i == count - 1) {
                add_fan(arena, edges, edge.to, right, left, 180, reach);
                continue;
            }
            double turn = strewi_turn_at(edge.from, edge.to, next.to);
            if (turn > 0)
                add_fan(arena, edges, edge.to, right, opposite(left_of(next)), turn, reach);
            else
                add_fan(arena, edges, edge.to, left_of(next), left, -turn, reach);
        }
}
