/* An object of a map. What it does not say itself, it takes from its template, and its class also from its tile. */
#include "registry/shapes/tiled/tiled.h"

#include "registry/shapes/svg/svg.h"

typedef struct {
    const XmlElement *own, *template_object, *template_root;
} Instance;

static const XmlElement *with_attribute(const Instance *instance, const char *name) {
    return strewi_xml_attribute(instance->own, name) || !instance->template_object ? instance->own
                                                                                   : instance->template_object;
}

static double number_of(TiledReading *reading, const Instance *instance, const char *name) {
    return strewi_tiled_number(reading, with_attribute(instance, name), name, 0);
}

/* TMX marks a form with a child, and JSON with that or with `true`. Returns -1 if there is no mark. */
static int form_of(const XmlElement *element) {
    static const char *const names[] = {"rectangle", "ellipse", "capsule", "polygon", "polyline", "point", "text"};
    for (int form = TILED_ELLIPSE; form < COUNT_OF(names); form++)
        if (strewi_xml_child(element, names[form]) || strcmp(strewi_tiled_text(element, names[form]), "true") == 0)
            return form;
    return -1;
}

/* TMX has one child with all the points, and JSON a child for each. */
static void read_points(TiledReading *reading, const XmlElement *element, TiledObject *object) {
    for (const XmlElement *child = element + 1; child < element + element->size; child += child->size) {
        if (strcmp(child->tag, object->form == TILED_POLYGON ? "polygon" : "polyline") != 0)
            continue;
        const char *text = strewi_xml_attribute(child, "points");
        Vec2 spot;
        if (!text) {
            spot.x = strewi_tiled_number(reading, child, "x", 0);
            spot.z = strewi_tiled_number(reading, child, "y", 0);
            PUSH(reading->arena, object->points, spot);
        }
        while (text && *(text += strspn(text, " \t\r\n"))) {
            if (!strewi_svg_number(&text, &spot.x) || !strewi_svg_number(&text, &spot.z)) {
                strewi_error(reading->reader->diagnostics, child->location,
                             "these points are malformed; save the map again from Tiled");
                return;
            }
            PUSH(reading->arena, object->points, spot);
        }
    }
    reading->point_count += object->points.count;
    if (reading->point_count > MAX_SHAPE_POINTS)
        strewi_error(reading->reader->diagnostics, object->location,
                     "this map's objects have over the limit of %d points; simplify them", MAX_SHAPE_POINTS);
}

/* A template numbers its tile by a tileset of its own. */
static TiledTile tile_of(TiledReading *reading, const Instance *instance, Tileset *own) {
    uint32_t id = (uint32_t)max_of(number_of(reading, instance, "gid"), 0) & TILE_ID_BITS;
    const XmlElement *element = strewi_xml_child(instance->template_root, "tileset");
    if (!element || with_attribute(instance, "gid") == instance->own)
        return strewi_tiled_tile(reading->map, id);
    *own = strewi_tileset_read(reading, element);
    TiledTile tile = {own, (int)id - (int)own->first_id, ""};
    for (int i = 1; own->element && i < own->element->size; i += own->element[i].size)
        if (strcmp(own->element[i].tag, "tile") == 0 &&
            strewi_tiled_number(reading, &own->element[i], "id", -1) == tile.id)
            tile.class_name = strewi_tiled_class(&own->element[i]);
    return tile;
}

/* A tile hangs from its bottom left corner, unless its tileset says otherwise. */
static void place_tile(TiledReading *reading, const Instance *instance, TiledObject *object) {
    static const char *const alignments[] = {"topleft", "top",        "topright", "left",        "center",
                                             "right",   "bottomleft", "bottom",   "bottomright", NULL};
    enum { BOTTOM_LEFT = 6 };
    Tileset own;
    TiledTile tile = tile_of(reading, instance, &own);
    const XmlElement *tileset = tile.tileset ? tile.tileset->element : NULL;
    int alignment = strewi_find_word(alignments, strewi_tiled_text(tileset, "objectalignment"));
    alignment = alignment < 0 ? BOTTOM_LEFT : alignment;
    int column = alignment % 3, row = alignment / 3;
    Vec2 size = object->box.max;
    size.x = size.x != 0 ? size.x : strewi_tiled_number(reading, tileset, "tilewidth", 0);
    size.z = size.z != 0 ? size.z : strewi_tiled_number(reading, tileset, "tileheight", 0);
    Vec2 corner = {-size.x * column / 2, -size.z * row / 2};
    object->box = (Bounds){corner, vec2_plus(corner, size, 1)};
    object->class_name = *object->class_name ? object->class_name : tile.class_name;
}

void strewi_tiled_object_read(TiledReading *reading, const XmlElement *element, int layer) {
    Instance instance = {.own = element};
    if (strewi_xml_attribute(element, "template")) {
        instance.template_root = strewi_tiled_follow(reading, element, "template");
        instance.template_object = strewi_xml_child(instance.template_root, "object");
        if (instance.template_root && !instance.template_object)
            strewi_error(reading->reader->diagnostics, element->location,
                         "this object's template holds no object; detach it in Tiled");
    }
    const XmlElement *formed = form_of(element) >= 0 || !instance.template_object ? element : instance.template_object;
    TiledObject object = {.name = strewi_tiled_text(with_attribute(&instance, "name"), "name"),
                          .class_name =
                              strewi_tiled_class(*strewi_tiled_class(element) ? element : instance.template_object),
                          .id = strewi_tiled_text(element, "id"),
                          .element = element,
                          .template_object = instance.template_object,
                          .location = element->location,
                          .layer = layer,
                          .is_visible = strewi_tiled_is_visible(with_attribute(&instance, "visible")),
                          .form = (TiledForm)max_int(form_of(formed), TILED_RECTANGLE)};
    double sine, cosine;
    sine_and_cosine(number_of(reading, &instance, "rotation"), &sine, &cosine);
    object.frame = (Affine){{cosine, sine}, {-sine, cosine}, reading->map->layers.items[layer].offset};
    object.frame.origin.x += strewi_tiled_number(reading, element, "x", 0);
    object.frame.origin.z += strewi_tiled_number(reading, element, "y", 0);
    object.box.max.x = number_of(reading, &instance, "width");
    object.box.max.z = number_of(reading, &instance, "height");
    if (object.form == TILED_POLYGON || object.form == TILED_POLYLINE)
        read_points(reading, formed, &object);
    if (number_of(reading, &instance, "gid") != 0)
        place_tile(reading, &instance, &object);
    /* Before Tiled had points, a click made a rectangle of no size. */
    if (object.form < TILED_POLYGON && bounds_are_empty(object.box))
        object.form = TILED_POINT;
    PUSH(reading->arena, reading->map->objects, object);
}
