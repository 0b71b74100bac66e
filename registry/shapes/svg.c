/* Draws the figures of an SVG file. Its x is east and its y south, in the units of its viewBox. */
#include "registry/shapes/svg.h"

#include "base/hash.h"

#include <expat.h>

enum { DEEPEST_ELEMENT = 200, MAX_VISITS = 4000000 };

typedef struct {
    const char *tag;
    const char **attributes; /* names and values in turn, then NULL */
    int parent, end;         /* `end` follows its last descendant */
    Location location;
} Element;

typedef struct {
    Reader *reader;
    Arena *scratch;
    const WrittenShape *written;
    const Source *source;
    Drawing *drawing;
    XML_Parser parser;
    ARRAY(Element) elements;
    int open, visits;
    Table ids;
    bool *picked, *holds_pick; /* by element */
} Svg;

/* What an element inherits. */
typedef struct {
    Affine frame;
    double stroke_width;
    bool stroked, picked;
    int depth;
} Context;

static const char *without_prefix(const char *name) {
    return strchr(name, ':') ? strchr(name, ':') + 1 : name;
}

static const char *copy_text(Svg *svg, const char *text) {
    return strewi_copy(svg->scratch, text, strlen(text));
}

static void XMLCALL open_element(void *state, const char *tag, const char **attributes) {
    Svg *svg = state;
    int count = XML_GetSpecifiedAttributeCount(svg->parser);
    Element element = {copy_text(svg, without_prefix(tag)),
                       ALLOCATE(svg->scratch, const char *, count + 1),
                       svg->open,
                       0,
                       {svg->source, (int)XML_GetCurrentByteIndex(svg->parser)}};
    for (int i = 0; i < count; i++)
        element.attributes[i] = copy_text(svg, attributes[i]);
    svg->open = svg->elements.count;
    PUSH(svg->scratch, svg->elements, element);
}

static void XMLCALL close_element(void *state, const char *tag) {
    Svg *svg = state;
    (void)tag;
    svg->elements.items[svg->open].end = svg->elements.count;
    svg->open = svg->elements.items[svg->open].parent;
}

static void release_parser(void *parser) {
    XML_ParserFree(parser);
}

static bool parse(Svg *svg) {
    svg->parser = XML_ParserCreate(NULL);
    if (!svg->parser)
        strewi_arena_exhausted(svg->scratch);
    strewi_arena_defer(svg->scratch, release_parser, svg->parser);
    XML_SetUserData(svg->parser, svg);
    XML_SetElementHandler(svg->parser, open_element, close_element);
    if (XML_Parse(svg->parser, svg->source->text, svg->source->size, XML_TRUE) != XML_STATUS_OK)
        return strewi_error(
            svg->reader->diagnostics, (Location){svg->source, max_int((int)XML_GetCurrentByteIndex(svg->parser), 0)},
            "this is not sound XML (%s); save it again as a plain SVG", XML_ErrorString(XML_GetErrorCode(svg->parser)));
    return (svg->elements.count && strcmp(svg->elements.items[0].tag, "svg") == 0) ||
           strewi_error(svg->reader->diagnostics, (Location){svg->source, 0},
                        "this file has no <svg>; save it as an SVG");
}

static const char *attribute(const Element *element, const char *name) {
    for (const char **pair = element->attributes; *pair; pair += 2)
        if (strcmp(*pair, name) == 0)
            return pair[1];
    return NULL;
}

/* A property's value from `style` or else its attribute. More may follow it. */
static const char *property(const Element *element, const char *name) {
    size_t length = strlen(name);
    for (const char *at = attribute(element, "style"); at; at = strchr(at, ';')) {
        at += strspn(at, "; \t\r\n");
        const char *colon = strncmp(at, name, length) == 0 ? at + length + strspn(at + length, " ") : "";
        if (*colon == ':')
            return colon + 1 + strspn(colon + 1, " ");
    }
    return attribute(element, name);
}

static bool is_none(const char *value) {
    return value && strncmp(value, "none", 4) == 0;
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

static bool view_box(const Element *element, Bounds *box) {
    const char *text = attribute(element, "viewBox");
    Vec2 size;
    if (!text || !strewi_svg_number(&text, &box->min.x) || !strewi_svg_number(&text, &box->min.z) ||
        !strewi_svg_number(&text, &size.x) || !strewi_svg_number(&text, &size.z))
        return false;
    box->max = vec2_plus(box->min, size, 1);
    return !bounds_are_empty(*box);
}

static Bounds page_of(const Svg *svg) {
    const Element *root = svg->elements.items;
    Bounds page;
    return view_box(root, &page)
               ? page
               : (Bounds){{0, 0},
                          {length_from(attribute(root, "width"), 0, 0), length_from(attribute(root, "height"), 0, 0)}};
}

static Vec2 pair_of(const Svg *svg, const Element *element, const char *x, const char *y, double fallback) {
    Bounds page = page_of(svg);
    return (Vec2){length_from(attribute(element, x), page.max.x - page.min.x, fallback),
                  length_from(attribute(element, y), page.max.z - page.min.z, fallback)};
}

/* A rectangle with round corners, which also serves for an ellipse. */
static void draw_rounded(Drawing *drawing, const Affine *frame, Bounds box, Vec2 radii) {
    if (bounds_are_empty(box))
        return;
    Vec2 half = {(box.max.x - box.min.x) / 2, (box.max.z - box.min.z) / 2};
    radii = radii.x > 0 && radii.z > 0 ? (Vec2){min_of(radii.x, half.x), min_of(radii.z, half.z)} : (Vec2){0, 0};
    for (int corner = 0; corner < 4; corner++) {
        bool east = corner == 1 || corner == 2, south = corner >= 2;
        Affine round = affine_within(frame, (Affine){{radii.x, 0},
                                                     {0, radii.z},
                                                     {east ? box.max.x - radii.x : box.min.x + radii.x,
                                                      south ? box.max.z - radii.z : box.min.z + radii.z}});
        static const Vec2 ends[5] = {{-1, 0}, {0, -1}, {1, 0}, {0, 1}, {-1, 0}};
        strewi_draw_line(drawing, affine_apply(&round, ends[corner]));
        if (radii.x > 0)
            strewi_draw_arc(drawing, round.origin, round.across, round.down, 180 + 90 * corner, 90);
        strewi_draw_line(drawing, affine_apply(&round, ends[corner + 1]));
    }
}

static Vec2 radii_of(const Svg *svg, const Element *element) {
    Vec2 radii = attribute(element, "r") ? pair_of(svg, element, "r", "r", 0) : pair_of(svg, element, "rx", "ry", -1);
    return (Vec2){radii.x < 0 ? radii.z : radii.x, radii.z < 0 ? radii.x : radii.z};
}

static bool draw_figure(Svg *svg, const Element *element, const Context *context) {
    static const char *const tags[] = {"rect", "circle", "ellipse", "polygon", "polyline", "path", "line", NULL};
    enum { RECT, CIRCLE, ELLIPSE, POLYGON, POLYLINE, PATH, LINE };
    int tag = strewi_find_word(tags, element->tag);
    if (tag < 0)
        return true;
    Drawing *drawing = svg->drawing;
    const Affine *frame = &context->frame;
    drawing->figure++;
    drawing->location = element->location;
    if (context->stroked)
        drawing->width = max_of(drawing->width, context->stroke_width *
                                                    sqrt(fabs(vec2_side((Vec2){0, 0}, frame->across, frame->down))));
    Vec2 radii = radii_of(svg, element);
    if (tag == RECT) {
        Vec2 corner = pair_of(svg, element, "x", "y", 0);
        draw_rounded(drawing, frame,
                     (Bounds){corner, vec2_plus(corner, pair_of(svg, element, "width", "height", 0), 1)}, radii);
    } else if (tag <= ELLIPSE) {
        Vec2 center = pair_of(svg, element, "cx", "cy", 0);
        draw_rounded(drawing, frame, (Bounds){vec2_plus(center, radii, -1), vec2_plus(center, radii, 1)}, radii);
    } else if (tag == LINE) {
        strewi_draw_line(drawing, affine_apply(frame, pair_of(svg, element, "x1", "y1", 0)));
        strewi_draw_line(drawing, affine_apply(frame, pair_of(svg, element, "x2", "y2", 0)));
    } else {
        const char *data = attribute(element, tag == PATH ? "d" : "points");
        const char *fault = data ? strewi_svg_path(drawing, frame, data, tag == PATH ? 0 : 'M') : NULL;
        if (fault)
            return strewi_error(svg->reader->diagnostics, element->location,
                                "the data of this <%s> is malformed from its character %d; draw it again", element->tag,
                                (int)(fault - data) + 1);
    }
    strewi_draw_end(drawing, tag <= POLYGON);
    return true;
}

/* A clone or an inner <svg> starts a frame of its own at its x and y, and centres any viewBox in its size. */
static void enter_viewport(const Svg *svg, const Element *element, const Element *content, Affine *frame) {
    Vec2 origin = pair_of(svg, element, "x", "y", 0), size = pair_of(svg, element, "width", "height", 0);
    double scale = 1;
    Bounds box;
    if (size.x > 0 && size.z > 0 && view_box(content, &box)) {
        scale = min_of(size.x / (box.max.x - box.min.x), size.z / (box.max.z - box.min.z));
        origin = vec2_plus(vec2_plus(origin, size, 0.5), vec2_between(box.min, box.max, 0.5), -scale);
    }
    *frame = affine_within(frame, (Affine){{scale, 0}, {0, scale}, origin});
}

static bool visit(Svg *svg, int index, Context context, bool cloned);

static bool visit_clone(Svg *svg, const Element *element, Context context) {
    const char *link = attribute(element, "href") ? attribute(element, "href") : attribute(element, "xlink:href");
    int original = link && link[0] == '#' ? table_get(&svg->ids, hash_name(link + 1)) : -1;
    if (original < 0)
        return strewi_error(svg->reader->diagnostics, element->location,
                            "this clone's original is not in the file; unlink or delete the clone");
    enter_viewport(svg, element, &svg->elements.items[original], &context.frame);
    return visit(svg, original, context, true);
}

static bool visit(Svg *svg, int index, Context context, bool cloned) {
    static const char *const groups[] = {"svg", "g", "a", "switch", NULL};
    const Element *element = &svg->elements.items[index];
    if (++context.depth > DEEPEST_ELEMENT || ++svg->visits > MAX_VISITS)
        return strewi_error(svg->reader->diagnostics, element->location,
                            "groups and clones nest too deeply here, or a clone holds itself; ungroup them");
    /* What is hidden counts only if it, or something in it, is picked by name. */
    if (!svg->holds_pick[index] && (!context.picked || is_none(property(element, "display"))))
        return true;
    context.picked |= svg->picked[index];
    const char *transform = attribute(element, "transform"), *stroke = property(element, "stroke");
    if (property(element, "transform") != transform && !is_none(property(element, "transform")))
        return strewi_error(svg->reader->diagnostics, element->location,
                            "a transform in \"style\" is not read; write it as an attribute, or save as plain SVG");
    if (transform && !strewi_svg_transform(transform, &context.frame))
        return strewi_error(svg->reader->diagnostics, element->location,
                            "this element's transform is malformed; use matrix, translate, scale, rotate or skew");
    context.stroked = stroke ? !is_none(stroke) : context.stroked;
    context.stroke_width = length_from(property(element, "stroke-width"), 0, context.stroke_width);
    if (strcmp(element->tag, "use") == 0)
        return !context.picked || visit_clone(svg, element, context);
    if (index > 0 && strcmp(element->tag, "svg") == 0)
        enter_viewport(svg, element, element, &context.frame);
    bool group = strewi_find_word(groups, element->tag) >= 0 || (cloned && strcmp(element->tag, "symbol") == 0);
    for (int child = index + 1; child < element->end; child = svg->elements.items[child].end)
        if ((group || svg->holds_pick[child]) && !visit(svg, child, context, false))
            return false;
    return !context.picked || draw_figure(svg, element, &context);
}

static bool find_picks(Svg *svg) {
    /* Inkscape, Illustrator and Affinity each keep a name that is no valid id in an attribute of their own. */
    static const char *const naming[] = {"inkscape:label", "data-name", "serif:id", "id"};
    const Json *pick = svg->written->pick;
    int pick_count = pick ? pick->count : 0;
    bool *matched = ALLOCATE(svg->scratch, bool, pick_count), found = true;
    svg->picked = ALLOCATE(svg->scratch, bool, svg->elements.count);
    svg->holds_pick = ALLOCATE(svg->scratch, bool, svg->elements.count);
    Names names = {0};
    for (int kind = 0; kind < COUNT_OF(naming); kind++)
        for (int i = 0; i < svg->elements.count; i++) {
            const char *name = attribute(&svg->elements.items[i], naming[kind]);
            if (!name)
                continue;
            PUSH(svg->scratch, names, name);
            if (kind == COUNT_OF(naming) - 1)
                strewi_table_set(svg->scratch, &svg->ids, hash_name(name), i);
            for (int j = 0; j < pick_count; j++) {
                const Json *item = &pick->items[j];
                bool same = strcmp(name, item->type == JSON_STRING ? item->text : NUMBER_TEXT(item->number)) == 0;
                matched[j] |= same;
                svg->picked[i] |= same;
            }
            for (int above = i; svg->picked[i] && above >= 0 && !svg->holds_pick[above];
                 above = svg->elements.items[above].parent)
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
                       .picked = !written->pick};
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

bool strewi_svg_draw(Reader *reader, const WrittenShape *written, const Source *source, Drawing *drawing) {
    Svg svg = {.reader = reader,
               .scratch = strewi_arena_create(reader->arena),
               .written = written,
               .source = source,
               .drawing = drawing,
               .open = -1};
    bool drawn = parse(&svg) && find_picks(&svg) && draw_page(&svg);
    strewi_arena_destroy(svg.scratch);
    return drawn;
}
