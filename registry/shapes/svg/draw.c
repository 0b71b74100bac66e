/* Draws the figures of an SVG file. Its x is east and its y south, in the units of its viewBox. */
#include "registry/shapes/svg/svg.h"

enum { DEEPEST_ELEMENT = 200, MAX_VISITS = 4000000 };

typedef struct {
    Reader *reader;
    Arena *scratch;
    const WrittenShape *written;
    const Source *source;
    Drawing *drawing;
    const XmlElement *root;
    const SvgStyle *styles;
    int visits;
    Table ids;
    bool *picked, *holds_pick; /* by element */
    Integers unpainted;        /* the strokes with neither fill nor line that are not picked by name, in order */
} Svg;

/* What an element inherits. */
typedef struct {
    Affine frame;
    double stroke_width;
    Fill fill;
    bool stroked, picked, visible;
    int depth;
} Context;

static bool is_word(const char *value, const char *word) {
    return value && strcmp(value, word) == 0;
}

/* In user units, at CSS's 96 to the inch. A percentage is of `whole`. */
static double length_from(const char *text, double whole, double fallback) {
    static const struct {
        const char *unit;
        double size;
    } units[] = {{"mm", 96 / 25.4}, {"cm", 96 / 2.54}, {"in", 96}, {"pt", 96.0 / 72}, {"pc", 16}};
    double value;
    if (!text || !strewi_svg_number(&text, &value))
        return fallback;
    for (int i = 0; i < COUNT_OF(units); i++)
        if (strncmp(text, units[i].unit, 2) == 0)
            return value * units[i].size;
    return *text == '%' ? value * whole / 100 : value;
}

static bool view_box(const XmlElement *element, Bounds *box) {
    const char *text = strewi_xml_attribute(element, "viewBox");
    Vec2 size;
    if (!text || !strewi_svg_number(&text, &box->min.x) || !strewi_svg_number(&text, &box->min.z) ||
        !strewi_svg_number(&text, &size.x) || !strewi_svg_number(&text, &size.z))
        return false;
    box->max = vec2_plus(box->min, size, 1);
    return !bounds_are_empty(*box);
}

static Bounds page_of(const Svg *svg) {
    const XmlElement *root = svg->root;
    Bounds page;
    return view_box(root, &page) ? page
                                 : (Bounds){{0, 0},
                                            {length_from(strewi_xml_attribute(root, "width"), 0, 0),
                                             length_from(strewi_xml_attribute(root, "height"), 0, 0)}};
}

static Vec2 pair_of(const Svg *svg, const XmlElement *element, const char *x, const char *y, double fallback) {
    Bounds page = page_of(svg);
    return (Vec2){length_from(strewi_xml_attribute(element, x), page.max.x - page.min.x, fallback),
                  length_from(strewi_xml_attribute(element, y), page.max.z - page.min.z, fallback)};
}

static Vec2 radii_of(const Svg *svg, const XmlElement *element) {
    Vec2 radii =
        strewi_xml_attribute(element, "r") ? pair_of(svg, element, "r", "r", 0) : pair_of(svg, element, "rx", "ry", -1);
    return (Vec2){radii.x < 0 ? radii.z : radii.x, radii.z < 0 ? radii.x : radii.z};
}

static bool draw_figure(Svg *svg, const XmlElement *element, const Context *context) {
    static const char *const tags[] = {"rect", "circle", "ellipse", "polygon", "polyline", "path", "line", NULL};
    enum { RECT, CIRCLE, ELLIPSE, POLYGON, POLYLINE, PATH, LINE };
    int tag = strewi_find_word(tags, element->tag);
    if (tag < 0)
        return true;
    Drawing *drawing = svg->drawing;
    const Affine *frame = &context->frame;
    int first = drawing->strokes.count;
    drawing->figure++;
    draw_feature(drawing, (int)(element - svg->root));
    drawing->fill = context->fill;
    drawing->location = element->location;
    if (context->stroked)
        drawing->width = max_of(drawing->width, context->stroke_width *
                                                    sqrt(fabs(vec2_side((Vec2){0, 0}, frame->across, frame->down))));
    Vec2 radii = radii_of(svg, element);
    if (tag == RECT) {
        Vec2 corner = pair_of(svg, element, "x", "y", 0);
        strewi_draw_rounded(drawing, frame,
                            (Bounds){corner, vec2_plus(corner, pair_of(svg, element, "width", "height", 0), 1)}, radii);
    } else if (tag <= ELLIPSE) {
        Vec2 center = pair_of(svg, element, "cx", "cy", 0);
        strewi_draw_rounded(drawing, frame, (Bounds){vec2_plus(center, radii, -1), vec2_plus(center, radii, 1)}, radii);
    } else if (tag == LINE) {
        strewi_draw_line(drawing, affine_apply(frame, pair_of(svg, element, "x1", "y1", 0)));
        strewi_draw_line(drawing, affine_apply(frame, pair_of(svg, element, "x2", "y2", 0)));
    } else {
        const char *data = strewi_xml_attribute(element, tag == PATH ? "d" : "points");
        const char *fault = data ? strewi_svg_path(drawing, frame, data, tag == PATH ? 0 : 'M') : NULL;
        if (fault)
            return strewi_error(svg->reader->diagnostics, element->location,
                                "the data of this <%s> is malformed from its character %d; draw it again", element->tag,
                                (int)(fault - data) + 1);
    }
    strewi_draw_end(drawing, tag <= POLYGON);
    if (!context->fill.is_area && !context->stroked && !svg->picked[element - svg->root] &&
        drawing->strokes.count == first + 1)
        PUSH(svg->scratch, svg->unpainted, first);
    return true;
}

/* A clone's own, or else its original's, or else the page's. */
static double viewport_size(const XmlElement *element, const XmlElement *content, const char *name, double page) {
    return length_from(strewi_xml_attribute(element, name), page,
                       length_from(strewi_xml_attribute(content, name), page, page));
}

/* The share of the spare room that lies before a viewBox. */
static double alignment(const char *fit, const char *start, const char *end) {
    return strstr(fit, start) ? 0 : strstr(fit, end) ? 1 : 0.5;
}

/* A clone or an inner <svg> starts a frame of its own at its x and y, and fits any viewBox to its size. */
static void enter_viewport(const Svg *svg, const XmlElement *element, const XmlElement *content, Affine *frame) {
    Bounds page = page_of(svg), box;
    Vec2 origin = pair_of(svg, element, "x", "y", 0), scale = {1, 1};
    Vec2 size = {viewport_size(element, content, "width", page.max.x - page.min.x),
                 viewport_size(element, content, "height", page.max.z - page.min.z)};
    if (size.x > 0 && size.z > 0 && view_box(content, &box)) {
        const char *fit = strewi_xml_attribute(content, "preserveAspectRatio");
        fit = fit ? fit : "";
        scale = (Vec2){size.x / (box.max.x - box.min.x), size.z / (box.max.z - box.min.z)};
        if (!strstr(fit, "none"))
            scale.x = scale.z = strstr(fit, "slice") ? max_of(scale.x, scale.z) : min_of(scale.x, scale.z);
        Vec2 share = {alignment(fit, "xMin", "xMax"), alignment(fit, "YMin", "YMax")};
        origin = (Vec2){origin.x + size.x * share.x - (box.min.x + (box.max.x - box.min.x) * share.x) * scale.x,
                        origin.z + size.z * share.z - (box.min.z + (box.max.z - box.min.z) * share.z) * scale.z};
    }
    *frame = affine_within(frame, (Affine){{scale.x, 0}, {0, scale.z}, origin});
}

static void apply_style(const char *const *style, Context *context) {
    if (style[SVG_VISIBILITY])
        context->visible = is_word(style[SVG_VISIBILITY], "visible");
    if (style[SVG_FILL])
        context->fill.is_area = !is_word(style[SVG_FILL], "none");
    if (style[SVG_FILL_RULE])
        context->fill.rule = is_word(style[SVG_FILL_RULE], "evenodd") ? FILL_EVEN_ODD : FILL_NONZERO;
    if (style[SVG_STROKE])
        context->stroked = !is_word(style[SVG_STROKE], "none");
    context->stroke_width = length_from(style[SVG_STROKE_WIDTH], 0, context->stroke_width);
}

static bool visit(Svg *svg, int index, Context context, bool cloned);

static bool visit_clone(Svg *svg, const XmlElement *element, Context context) {
    const char *link = strewi_xml_attribute(element, "href") ? strewi_xml_attribute(element, "href")
                                                             : strewi_xml_attribute(element, "xlink:href");
    int original = link && link[0] == '#' ? table_get(&svg->ids, hash_name(link + 1)) : -1;
    if (original < 0)
        return strewi_error(svg->reader->diagnostics, element->location,
                            "this clone's original is not in the file; unlink or delete the clone");
    if (strcmp(svg->root[original].tag, "svg") == 0)
        context.frame.origin = affine_apply(&context.frame, pair_of(svg, &svg->root[original], "x", "y", 0));
    enter_viewport(svg, element, &svg->root[original], &context.frame);
    return visit(svg, original, context, true);
}

static bool visit(Svg *svg, int index, Context context, bool cloned) {
    static const char *const groups[] = {"svg", "g", "a", "switch", NULL};
    const XmlElement *element = &svg->root[index];
    const char *const *style = svg->styles[index].values;
    if (++context.depth > DEEPEST_ELEMENT || ++svg->visits > MAX_VISITS)
        return strewi_error(svg->reader->diagnostics, element->location,
                            "groups and clones nest too deeply here, or a clone holds itself; ungroup them");
    /* What is hidden counts only if it, or something in it, is picked by name. */
    if (!svg->holds_pick[index] && (!context.picked || is_word(style[SVG_DISPLAY], "none")))
        return true;
    context.picked |= svg->picked[index];
    const char *transform = strewi_xml_attribute(element, "transform");
    if (style[SVG_TRANSFORM] && !is_word(style[SVG_TRANSFORM], "none"))
        return strewi_error(svg->reader->diagnostics, element->location,
                            "a transform in \"style\" is not read; write it as an attribute, or save as plain SVG");
    if (transform && !strewi_svg_transform(transform, &context.frame))
        return strewi_error(svg->reader->diagnostics, element->location,
                            "this element's transform is malformed; use matrix, translate, scale, rotate or skew");
    apply_style(style, &context);
    context.visible |= svg->picked[index];
    if (strcmp(element->tag, "use") == 0)
        return !context.picked || visit_clone(svg, element, context);
    if (index > 0 && !cloned && strcmp(element->tag, "svg") == 0)
        enter_viewport(svg, element, element, &context.frame);
    bool group = strewi_find_word(groups, element->tag) >= 0 || (cloned && strcmp(element->tag, "symbol") == 0);
    for (int child = index + 1; child < index + element->size; child = child + svg->root[child].size)
        if ((group || svg->holds_pick[child]) && !visit(svg, child, context, false))
            return false;
    return !context.picked || !context.visible || draw_figure(svg, element, &context);
}

static bool find_picks(Svg *svg) {
    /* Inkscape, Illustrator and Affinity each keep a name that is no valid id in an attribute of their own. */
    static const char *const naming[] = {"inkscape:label", "data-name", "serif:id", "id"};
    const Json *pick = svg->written->pick;
    int pick_count = pick ? pick->count : 0;
    bool *matched = ALLOCATE(svg->scratch, bool, pick_count), found = true;
    svg->picked = ALLOCATE(svg->scratch, bool, svg->root->size);
    svg->holds_pick = ALLOCATE(svg->scratch, bool, svg->root->size);
    Names names = {0};
    for (int kind = 0; kind < COUNT_OF(naming); kind++)
        for (int i = 0; i < svg->root->size; i++) {
            const char *name = strewi_xml_attribute(&svg->root[i], naming[kind]);
            if (!name)
                continue;
            PUSH(svg->scratch, names, name);
            if (kind == COUNT_OF(naming) - 1 && table_get(&svg->ids, hash_name(name)) < 0)
                strewi_table_set(svg->scratch, &svg->ids, hash_name(name), i);
            for (int j = 0; j < pick_count; j++) {
                const Json *item = &pick->items[j];
                bool same = strcmp(name, item->type == JSON_STRING ? item->text : NUMBER_TEXT(item->number)) == 0;
                matched[j] |= same;
                svg->picked[i] |= same;
            }
            for (int above = i; svg->picked[i] && above >= 0 && !svg->holds_pick[above];
                 above -= max_int(svg->root[above].above, 1))
                svg->holds_pick[above] = true;
        }
    for (int j = 0; j < pick_count; j++)
        found &= matched[j] || strewi_pick_missed(svg->reader, &pick->items[j], svg->source, &names);
    return found;
}

static bool draw_page(Svg *svg) {
    const WrittenShape *written = svg->written;
    Context context = {.frame = {{written->scale, 0}, {0, written->scale}, written->offset},
                       .stroke_width = 1,
                       .fill = {FILL_NONZERO, .is_area = true},
                       .picked = !written->pick,
                       .visible = true};
    if (shape_has(written, "bounds")) {
        Bounds page = page_of(svg), bounds = written->bounds;
        if (bounds_are_empty(page))
            return strewi_error(svg->reader->diagnostics, strewi_location_of(written->json, "bounds"),
                                "\"%s\" has no viewBox or size to lay over these bounds; use \"scale\"",
                                svg->source->path);
        Vec2 scale = {(bounds.max.x - bounds.min.x) / (page.max.x - page.min.x),
                      (bounds.max.z - bounds.min.z) / (page.max.z - page.min.z)};
        Vec2 origin = {bounds.min.x - page.min.x * scale.x, bounds.min.z - page.min.z * scale.z};
        context.frame = affine_within(&context.frame, (Affine){{scale.x, 0}, {0, scale.z}, origin});
    }
    return visit(svg, 0, context, false);
}

/* Illustrator and others mark the artboard with an unseen rectangle, which would swallow all that is drawn on it. */
static void drop_frames(const Svg *svg) {
    Drawing *drawing = svg->drawing;
    Stroke *strokes = drawing->strokes.items;
    bool *is_unpainted = ALLOCATE(svg->scratch, bool, drawing->strokes.count);
    for (int i = 0; i < svg->unpainted.count; i++)
        is_unpainted[svg->unpainted.items[i]] = true;
    Bounds painted = bounds_nowhere();
    for (int i = 0; i < drawing->strokes.count; i++)
        if (!is_unpainted[i])
            painted = bounds_union(painted, outline_bounds(&strokes[i].outline));
    if (painted.min.x > painted.max.x)
        return;
    int kept = 0;
    for (int i = 0; i < drawing->strokes.count; i++) {
        const Outline *outline = &strokes[i].outline;
        if (!is_unpainted[i] || !outline->closed || outline->count != 4 ||
            !bounds_cover(outline_bounds(outline), painted))
            strokes[kept++] = strokes[i];
    }
    drawing->strokes.count = kept;
}

static bool parse(Svg *svg, MapFile *file) {
    Diagnostics *diagnostics = svg->reader->diagnostics;
    if (!file->tried_tree)
        file->tree = strewi_xml_parse(strewi_map_files(svg->reader)->arena, diagnostics, svg->source,
                                      "save it again as a plain SVG");
    file->tried_tree = true;
    svg->root = file->tree;
    if (!svg->root)
        return false;
    if (strcmp(svg->root->tag, "svg") != 0)
        return strewi_error(diagnostics, (Location){svg->source, 0}, "this file has no <svg>; save it as an SVG");
    svg->styles = strewi_svg_styles(svg->scratch, diagnostics, svg->root);
    return svg->styles != NULL;
}

bool strewi_svg_draw(Reader *reader, const WrittenShape *written, MapFile *file, Drawing *drawing) {
    Svg svg = {reader, strewi_arena_create(reader->arena), written, &file->source, .drawing = drawing};
    bool drawn = parse(&svg, file) && find_picks(&svg) && draw_page(&svg);
    if (drawn && svg.unpainted.count)
        drop_frames(&svg);
    strewi_arena_destroy(svg.scratch);
    return drawn;
}
