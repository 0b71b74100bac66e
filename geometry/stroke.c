/* The ground near a path, as loops to merge: a rectangle for each edge, and a fan for each joint and end. Neighbours
 * share their points exactly, so no crack opens between them. */
#include "geometry/plane.h"

#define FAN_STEP 12.0

static Vec2 left_of(Segment edge) {
    return vec2_left(vec2_direction(edge.from, edge.to));
}

/* From the direction `first`, turning left to `last`. */
static void add_fan(Arena *arena, Segments *edges, Vec2 centre, Vec2 first, Vec2 last, double degrees, double reach) {
    Vec2 points[20] = {centre, vec2_plus(centre, first, reach)};
    int count = 2, steps = floor_to_int(degrees / FAN_STEP) + 1;
    for (int i = 1; i < steps; i++) {
        double sine, cosine;
        sine_and_cosine(degrees * i / steps, &sine, &cosine);
        points[count++] = vec2_plus(vec2_plus(centre, first, reach * cosine), vec2_left(first), reach * sine);
    }
    points[count++] = vec2_plus(centre, last, reach);
    strewi_edges_add_loop(arena, edges, points, count, false);
}

static Vec2 opposite(Vec2 direction) {
    return (Vec2){-direction.x, -direction.z};
}

void strewi_edges_add_band(Arena *arena, Segments *edges, Segment line, double reach, bool hole) {
    Vec2 left = left_of(line);
    const Vec2 band[6] = {line.from, vec2_plus(line.from, left, reach), vec2_plus(line.to, left, reach),
                          line.to,   vec2_plus(line.to, left, -reach),  vec2_plus(line.from, left, -reach)};
    strewi_edges_add_loop(arena, edges, band, COUNT_OF(band), hole);
}

void strewi_edges_add_stroke(Arena *arena, Segments *edges, const Shape *path, double widest_reach) {
    for (const Outline *line = path->outlines.items; line < path->outlines.items + path->outlines.count; line++)
        for (int count = outline_edge_count(line), i = 0; i < count; i++) {
            double reach = widest_reach - (path->width - shape_line_width(path, line)) / 2;
            Segment edge = outline_edge(line, i), next = outline_edge(line, (i + 1) % count);
            Vec2 left = left_of(edge), right = opposite(left);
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
