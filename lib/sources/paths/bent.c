/* Pieces that are bent along a path. They are fitted to the line that they are on, which beside a bend is longer or
 * shorter than the path, from each corner or opening to the next. */
#include "lib/sources/paths/paths.h"

/* Metres. */
#define SHORTEST_STRETCH 1e-3

static void add_stretch(const Roadway *roadway, int hand, const Spine *spine, Range stretch, int *bay) {
    const Stage *stage = roadway->stage;
    const int64_t length = (int64_t)((stretch.max - stretch.min) * MICROMETRES) + 1;
    const int *variants;
    if (stretch.max - stretch.min < SHORTEST_STRETCH)
        return;
    const Fit fit = strewi_path_fit(roadway, hand, length, *bay, &variants);
    for (int i = 0; i < fit.count; i++, ++*bay) {
        const Piece *piece = &fit.pieces[i];
        const Pick pick = strewi_piece_pick(roadway->scope, stage, piece, variants ? variants[i] : -1);
        const double from = stretch.min + (double)piece->start / MICROMETRES,
                     to = min_of(stretch.min + (double)(piece->start + piece->width) / MICROMETRES, stretch.max);
        if (pick.entity < 0 || to - from < SHORTEST_STRETCH)
            continue;
        const Vec2 middle =
            vec2_between(strewi_polyline_at(&spine->line, from), strewi_polyline_at(&spine->line, to), 0.5);
        const SpineSpan span = hand > 0 ? (SpineSpan){spine, to, from} : (SpineSpan){spine, from, to};
        Site *site = strewi_path_add_site(roadway, *bay, hand, middle, (Vec2){1, 0}, pick);
        strewi_span_stand(stage, span, 0, site);
        PUSH(roadway->scope->arena, *roadway->spans, span);
        site->item = roadway->spans->count;
        site->flags |= SITE_IS_SLOT | SITE_FOLLOWS;
    }
}

void strewi_path_add_bent(const Roadway *roadway, int hand, const Breaks *breaks, int *bay) {
    Arena *arena = roadway->scope->arena, *scratch = strewi_arena_create(arena);
    const Parallel parallel =
        strewi_parallel_line(scratch, &roadway->middle, roadway->is_closed, hand * roadway->offset);
    Spine *spine = ALLOCATE(arena, Spine, 1);
    if (parallel.line.count)
        *spine = strewi_spine_make(arena, &parallel.line, roadway->is_closed, NULL, NULL,
                                   strewi_stage_profile(roadway->scope, roadway->stage, hand > 0));
    double from = 0;
    for (int i = 0, edge = 0, point = 0; parallel.line.count && i <= breaks->count; i++) {
        const Break *opening = i < breaks->count ? &breaks->items[i] : NULL;
        if (opening && opening->is_joined)
            continue;
        const double to = !opening            ? polyline_length(&spine->line)
                          : opening->from > 0 ? strewi_parallel_distance(&parallel, opening->from, &edge)
                                              : 0;
        for (; spine->line.distances[point] < to; point++)
            if (spine->joints[point].is_corner && spine->line.distances[point] > from) {
                add_stretch(roadway, hand, spine, (Range){from, spine->line.distances[point]}, bay);
                from = spine->line.distances[point];
            }
        add_stretch(roadway, hand, spine, (Range){from, to}, bay);
        from = opening && opening->to < polyline_length(&roadway->middle) - SHORTEST_STRETCH
                   ? strewi_parallel_distance(&parallel, opening->to, &edge)
                   : INFINITY;
    }
    strewi_arena_destroy(scratch);
}

/* A pin that has stayed where the path once was has none. */
SpineSpan strewi_path_span(Window *window, const Stage *stage, const Site *site) {
    (void)window;
    return site->item > 0 ? stage->spans.items[site->item - 1] : (SpineSpan){0};
}
