/* Turns the closed strokes of a file into ground. A figure that is sound keeps its points. Any other is traced afresh,
 * by its fill rule or as walls less their courtyards. */
#include "registry/shapes/drawing.h"

enum { MAX_FIGURE_CROSSINGS = 10000, MAX_CROSSINGS = 1000000 };

void strewi_flaws_report(Reader *reader, const Drawing *drawing, const char *name) {
    static const struct {
        const char *noun, *flaw, *remedy;
    } texts[FLAW_COUNT] = {
        [FLAW_OPEN] = {"ring", "left open", "mended by closing"},
        [FLAW_REPEAT] = {"ring", "with a repeated point", "mended by dropping the repeat"},
        [FLAW_SPIKE] = {"ring", "with a spike", "mended by cutting it off"},
        [FLAW_BOW_TIE] = {"ring", "crossed or pinched like a bow tie", "mended by filling each loop"},
        [FLAW_COURTYARD] = {"polygon", "with a courtyard that touches or crosses a wall", "mended by cutting it out"},
        [FLAW_NO_AREA] = {"outline", "with no area", "left out"},
        [FLAW_TANGLE] = {"figure", "with over the limit of 10000 crossings", "left out"},
        [FLAW_MALFORMED] = {"feature", "with malformed geometry", "left out"},
        [FLAW_FAR] = {"figure", "over the limit of 1000 km from the origin", "left out"},
        [FLAW_FAR_POINT] = {"point", "over the limit of 1000 km from the origin", "left out"},
        [FLAW_PLACELESS] = {"row", "with no place, or only totals", "left out"}};
    for (int flaw = 0; flaw < FLAW_COUNT; flaw++) {
        int count = drawing->flaws[flaw].count;
        if (count)
            strewi_warning(reader->diagnostics, drawing->flaws[flaw].first, "\"%s\" has %d %s%s %s%s; %s", name, count,
                           texts[flaw].noun, count > 1 ? "s" : "", texts[flaw].flaw,
                           count > 1 ? ", of which this is the first" : "", texts[flaw].remedy);
    }
}

/* Work on one figure. */
typedef struct {
    Drawing *drawing;
    Arena *scratch;
    const Stroke *strokes;
    int count;
    Outlines outlines;
} Tracing;

static void add_edges(Arena *arena, Segments *edges, const Outline *outline, bool reversed) {
    for (int i = 0; i < outline->count; i++) {
        Segment edge = outline_edge(outline, i);
        PUSH(arena, *edges, reversed ? (Segment){edge.to, edge.from} : edge);
    }
}

static bool trace(Tracing *tracing, const Segments *edges, FillRule rule, Outlines *outlines) {
    if (strewi_loops_fill(tracing->scratch, edges, rule, MAX_FIGURE_CROSSINGS, outlines))
        return true;
    note_flaw(tracing->drawing, FLAW_TANGLE, tracing->strokes->location);
    return false;
}

/* Adds sound outlines for a ring, with the ground that it encloses on their right. */
static bool mend_ring(Tracing *tracing, const Stroke *stroke, Outlines *outlines) {
    Outline ring = stroke->outline;
    if (strewi_outlines_nest(tracing->scratch, &ring, 1)) {
        PUSH(tracing->scratch, *outlines, ring);
        return true;
    }
    Segments edges = {0};
    add_edges(tracing->scratch, &edges, &ring, false);
    int before = outlines->count;
    if (!trace(tracing, &edges, FILL_NONZERO, outlines))
        return false;
    note_flaw(tracing->drawing,
              outlines->count == before         ? FLAW_NO_AREA
              : strewi_outline_has_spike(&ring) ? FLAW_SPIKE
                                                : FLAW_BOW_TIE,
              stroke->location);
    return true;
}

static bool mend_rings(Tracing *tracing) {
    Outlines rings = {0};
    Segments edges = {0};
    for (const Stroke *stroke = tracing->strokes; stroke < tracing->strokes + tracing->count; stroke++) {
        int before = rings.count;
        if (!mend_ring(tracing, stroke, &rings))
            return false;
        if (!rings.count && !stroke->fill.is_courtyard && stroke->fill.is_area)
            return false;
        for (int i = before; i < rings.count; i++)
            add_edges(tracing->scratch, &edges, &rings.items[i],
                      rings.items[i].inside_on_left != stroke->fill.is_courtyard);
    }
    if (!rings.count)
        return false;
    if (tracing->count == 1 || strewi_outlines_nest(tracing->scratch, rings.items, rings.count)) {
        tracing->outlines = rings;
        return true;
    }
    note_flaw(tracing->drawing, FLAW_COURTYARD, tracing->strokes[1].location);
    return trace(tracing, &edges, FILL_POSITIVE, &tracing->outlines);
}

static bool apply_rule(Tracing *tracing) {
    Segments edges = {0};
    for (int i = 0; i < tracing->count; i++)
        add_edges(tracing->scratch, &edges, &tracing->strokes[i].outline, false);
    return trace(tracing, &edges, tracing->strokes->fill.rule, &tracing->outlines);
}

/* Whether nesting alone gives the ground. Under the nonzero rule, a hole must wind against its piece. */
static bool is_sound(Arena *arena, Outline *outlines, int count, FillRule rule) {
    bool sound = strewi_outlines_nest(arena, outlines, count);
    for (int i = 0; i < count && sound && rule == FILL_NONZERO; i++)
        sound = outlines[i].inside_on_left == outlines[outlines[i].piece].inside_on_left;
    return sound;
}

static Figure figure_of(Drawing *drawing, const Stroke *strokes, int count) {
    Figure figure = {ALLOCATE(drawing->arena, Outline, count), count, strokes->feature};
    bool smooth = false;
    for (int i = 0; i < count; i++) {
        figure.outlines[i] = strokes[i].outline;
        smooth |= strokes[i].outline.smooth;
    }
    if (is_sound(drawing->arena, figure.outlines, count, strokes->fill.rule))
        return figure;
    Tracing tracing = {drawing, strewi_arena_create(drawing->arena), strokes, .count = count};
    bool traced = strokes->fill.rule == FILL_POSITIVE ? mend_rings(&tracing) : apply_rule(&tracing);
    if (traced && !tracing.outlines.count)
        note_flaw(drawing, FLAW_NO_AREA, strokes->location);
    for (int i = 0; i < count; i++)
        drawing->total -= strokes[i].outline.count;
    figure =
        (Figure){ALLOCATE(drawing->arena, Outline, tracing.outlines.count), tracing.outlines.count, strokes->feature};
    for (int i = 0; i < figure.count; i++) {
        Outline outline = tracing.outlines.items[i];
        outline.points = strewi_copy(drawing->arena, outline.points, (size_t)outline.count * sizeof(Vec2));
        outline.smooth = smooth;
        figure.outlines[i] = outline;
        drawing->total += outline.count;
    }
    strewi_arena_destroy(tracing.scratch);
    return figure;
}

typedef ARRAY(Figure) Figures;

/* Returns false if they cross too often. */
static bool list_figures(Drawing *drawing, Figures *figures) {
    const Stroke *strokes = drawing->strokes.items;
    bool is_tangled = false;
    for (int first = 0, end = 0; first < drawing->strokes.count && !is_tangled; first = end) {
        while (end < drawing->strokes.count && strokes[end].figure == strokes[first].figure)
            end++;
        Figure figure = figure_of(drawing, strokes + first, end - first);
        if (figure.count)
            PUSH(drawing->arena, *figures, figure);
        is_tangled = drawing->total > MAX_SHAPE_POINTS ||
                     drawing->flaws[FLAW_TANGLE].count > MAX_CROSSINGS / MAX_FIGURE_CROSSINGS;
    }
    return !is_tangled;
}

void strewi_drawing_part(Arena *arena, Drawing *drawing, Shape *shape) {
    Figures figures = {0};
    list_figures(drawing, &figures);
    strewi_shape_part(arena, shape, figures.items, figures.count);
}

bool strewi_drawing_fill(Reader *reader, Drawing *drawing, Shape *shape) {
    Figures figures = {0};
    if (!list_figures(drawing, &figures) ||
        (figures.count && !strewi_figures_unite(reader->arena, figures.items, figures.count, MAX_CROSSINGS, shape)))
        return strewi_error(reader->diagnostics, shape->location,
                            "the outlines of this shape have over the limit of %d crossings; simplify or merge them",
                            MAX_CROSSINGS);
    return shape->outlines.count ||
           strewi_error(reader->diagnostics, shape->location,
                        "the outlines of this shape leave no ground; draw some that do, or add \"width\" for a path");
}
