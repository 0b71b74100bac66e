/* The shape field table, and which fields go with which form of shape. */
#include "registry/shapes/shapes.h"

#include "base/files/file.h"
#include "registry/dead_fields.h"
#include "registry/ruleset.h"
#include "registry/shapes/derived/derived.h"

#include <string.h>

#define LARGEST_SHAPE_FILE (INT64_C(256) << 20)

static bool read_spot(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->type != JSON_ARRAY || json->count != 2 || json->items[0].type != JSON_NUMBER ||
        json->items[1].type != JSON_NUMBER)
        return strewi_error(reader->diagnostics, json->location,
                            "a point of \"%s\" must be two numbers, as in [10, 25]%s", field->name,
                            json->count == 3 ? "; leave out the height" : "");
    Vec2 spot = {json->items[0].number, json->items[1].number};
    double limit = field->max > 0 ? field->max : FARTHEST_SPOT;
    if (fabs(spot.x) > limit || fabs(spot.z) > limit)
        return strewi_error(reader->diagnostics, json->location, "this point is over the limit of %s from the origin",
                            NUMBER_TEXT(limit));
    *(Vec2 *)value = spot;
    return true;
}
#define TWO_ITEMS "\"type\":\"array\",\"minItems\":2,\"maxItems\":2"
const FieldType strewi_spot_type = {"[x, z]", TWO_ITEMS, read_spot};

static bool read_origin(Reader *reader, const Field *field, const Json *json, void *value) {
    WrittenOrigin *origin = value;
    origin->is_middle = json->type == JSON_STRING && strewi_same_word(json->text, "middle");
    return origin->is_middle || (json->type == JSON_ARRAY ? read_spot(reader, field, json, &origin->position)
                                                          : strewi_reject(reader, field, json));
}
static const FieldType origin_type = {"a position of the file, or \"middle\"",
                                      SCHEMA_EITHER(TWO_ITEMS, SCHEMA_TYPE("string")), read_origin};

static bool read_bounds(Reader *reader, const Field *field, const Json *json, void *value) {
    Segment corners;
    if (json->type != JSON_ARRAY || json->count != 2 || json->items[0].type != JSON_ARRAY)
        return strewi_reject(reader, field, json);
    if (!read_spot(reader, field, &json->items[0], &corners.from) ||
        !read_spot(reader, field, &json->items[1], &corners.to))
        return false;
    *(Bounds *)value = segment_bounds(corners);
    return !bounds_are_empty(bounds_grow(*(Bounds *)value, -0.0005)) ||
           strewi_error(reader->diagnostics, json->location, "these bounds hold no ground; give two opposite corners");
}
static const FieldType bounds_type = {"two opposite corners, [[x, z], [x, z]]", TWO_ITEMS, read_bounds};

static bool keep_list(Reader *reader, const Field *field, const Json *json, void *value) {
    *(const Json **)value = json;
    return (json->type == JSON_ARRAY && (json->count ? json->items[0].type == JSON_ARRAY : field->min == 0)) ||
           strewi_reject(reader, field, json);
}
static const FieldType lines_type = {"a list of points, [[x, z], ...], or a list of such lists", "\"type\":\"array\"",
                                     keep_list};

static bool keep_points(Reader *reader, const Field *field, const Json *json, void *value) {
    *(const Json **)value = json;
    return json->type == JSON_ARRAY || (json->type == JSON_BOOLEAN && json->number != 0) ||
           strewi_reject(reader, field, json);
}
static const FieldType points_type = {"a list of points, [[x, z], [x, y, z], ...], or true",
                                      "\"type\":[\"array\",\"boolean\"]", keep_points};

static bool keep_names(Reader *reader, const Field *field, const Json *json, void *value) {
    Json *list = ALLOCATE(reader->arena, Json, 1);
    *list = (Json){.type = JSON_ARRAY, .count = item_count(json), .location = json->location};
    if (!list->count)
        return strewi_reject(reader, field, json);
    list->items = strewi_copy(reader->arena, item_at(json, 0), (size_t)list->count * sizeof(Json));
    for (int i = 0; i < list->count; i++)
        if (list->items[i].type != JSON_STRING && list->items[i].type != JSON_NUMBER)
            return strewi_reject(reader, field, &list->items[i]);
    *(const Json **)value = list;
    return true;
}
static const FieldType names_type = {"a name or a list of them", "\"type\":[\"string\",\"number\",\"array\"]",
                                     keep_names};

#define METRES .max = FARTHEST_SPOT, .unit = "m"
#define SIGNED_METRES .min = -FARTHEST_SPOT, METRES

#define AT(member) offsetof(WrittenNoise, member)
static const Field noise_fields[] = {
    {"size", &strewi_number_type, AT(noise.size),
     .help = "About how wide its patches or hills are. A bare value means this.", .min = 0.01, METRES,
     .required = true},
    {"octaves", &strewi_integer_type, AT(noise.octaves), .help = "Layers of detail, each half the size of the last.",
     .fallback = "3", .min = 1, .max = 10},
    {"roughness", &strewi_number_type, AT(noise.roughness), .help = "The strength of each layer against the last.",
     .fallback = "0.5", .max = 1},
    {"seed", &strewi_seed_type, AT(seed),
     .help = "Without one, a mask follows the level's seed; a terrain never does."},
};
#undef AT
static const Schema noise_schema = {"noise", sizeof(WrittenNoise), FIELDS(noise_fields), .shorthand = "size"};

#define AT(member) offsetof(Circle, member)
static const Field circle_fields[] = {
    {"center", &strewi_spot_type, AT(center), .help = "Its middle.", .fallback = "[0, 0]", .unit = "m"},
    {"radius", &strewi_number_type, AT(radius), .help = "A bare value means this.", .min = 0.01, METRES,
     .required = true},
};
#undef AT
static const Schema circle_schema = {"circle", sizeof(Circle), FIELDS(circle_fields), .shorthand = "radius"};

#define AT(member) offsetof(WrittenHill, hill.member)
static const Field hill_fields[] = {
    {"center", &strewi_spot_type, AT(center), .help = "Its middle.", .unit = "m", .required = true},
    {"radius", &strewi_range_type, AT(radius), .help = "Of its foot, or of its level top and its foot.", .min = 0.01,
     METRES, .required = true},
    {"height", &strewi_number_type, AT(height), .help = "The altitude of its top; a low one makes a hollow.",
     SIGNED_METRES, .required = true},
};
#undef AT
static const Schema hill_schema = {"hill", sizeof(WrittenHill), FIELDS(hill_fields), .base = NULL};

static bool keep_text(Reader *reader, const Field *field, const Json *json, void *value) {
    *(const Json **)value = json;
    return json->type == JSON_STRING || strewi_reject(reader, field, json);
}
static const FieldType terrain_type = {"a path, or \"noise\"", "\"type\":\"string\"", keep_text};

static const FieldType name_type = {"a shape's name", "\"type\":\"string\"", keep_text};

static bool keep_avoided(Reader *reader, const Field *field, const Json *json, void *value) {
    for (int i = 0; json->type != JSON_OBJECT && i < item_count(json); i++)
        if (item_at(json, i)->type != JSON_STRING)
            return strewi_reject(reader, field, item_at(json, i));
    *(const Json **)value = json;
    return true;
}
static const FieldType avoid_type = {"{shape: distance}, a shape's name, or a list of names",
                                     "\"type\":[\"object\",\"string\",\"array\"]", keep_avoided};

static const char *const channel_names[] = {"brightness", "red", "green", "blue", "alpha", NULL};
static const char *const byte_orders[] = {"little", "big", NULL};
static const char *const first_columns[] = {"west", "east", NULL};
static const char *const first_sides[] = {"north", "south", NULL};
static const char *const unit_names[] = {"default", "degrees", "metres", NULL};

#define AT(member) offsetof(WrittenShape, member)
static const Field shape_fields[] = {
    {"polygon", &lines_type, AT(polygon), .min = 1, .unit = "m",
     .help = "An outline in either winding, or several: one inside another is a hole."},
    {"holes", &lines_type, AT(holes), .help = "Outlines to cut out of a polygon or circle.", .unit = "m"},
    {"circle", &strewi_object_type, AT(circle), .help = "A round polygon.", .detail = &circle_schema},
    {"path", &lines_type, AT(path), .help = "A line, or several.", .min = 1, .unit = "m"},
    {"points", &points_type, AT(points), .unit = "m",
     .help = "Places for `\"on\": \"point\"`. Two numbers stand on the terrain. With a `file`, `true` takes its points "
             "and leaves its lines."},
    {"heights", &strewi_boolean_type, AT(heights), .fallback = "true",
     .help = "False stands a file's points on the terrain, whatever heights it gives them."},
    {"width", &strewi_widths_type, AT(width), .max = 1e4, .unit = "m",
     .help =
         "Of a path; or of each typed line; or of a file's lines by `property=value`, `property=*`, name or `*`. It "
         "makes a file's closed outlines a path too. By default 0, or an SVG's stroke width. Lots take a range."},
    {"closed", &strewi_boolean_type, AT(closed),
     .help = "Joins a path's last point to its first, and makes a file's open lines a polygon."},
    {"smooth", &strewi_boolean_type, AT(smooth), .help = "Draws a curve through the points."},
    {"level", &strewi_number_type, AT(level), SIGNED_METRES,
     .help = "Lifts a terrain; or a polygon, a path or points above the terrain, or above 0 where there is none. With "
             "`flatten`, it raises or sinks the ground."},
    {"flatten", &strewi_number_type, AT(flatten), .max = 1e4, .unit = "m",
     .help = "Cuts and fills the terrain to a path or a polygon, and blends it back over this distance."},
    {"grade", &strewi_number_type, AT(grade), .help = "The steepest that a path runs.", .min = 0.1, .max = 60,
     .unit = "degrees"},
    {"via", &lines_type, AT(via), .help = "Waypoints that Strew finds a smooth path through.", .min = 1, .unit = "m"},
    {"avoid", &avoid_type, AT(avoid), .help = "What lots or a path with `via` keep away from, and how far.",
     .unit = "m"},
    {"contour", &name_type, AT(contour), .help = "A mask or a terrain. This is the polygon where it is above `value`."},
    {"value", &strewi_number_type, AT(value), .help = "Of a contour: a mask's value, or a terrain's altitude.",
     .fallback = "0.5", SIGNED_METRES},
    {"lots", &name_type, AT(lots), .help = "A polygon or a terrain, in which rectangles are laid along `front`."},
    {"front", &name_type, AT(front), .help = "The path that lots face with their side 0."},
    {"depth", &strewi_range_type, AT(depth), .help = "Of a lot, from the path's edge.", .min = 0.1, .max = 1e4,
     .unit = "m"},
    {"inset", &strewi_number_type, AT(inset), .help = "Taken from every side of a lot.", .max = 1e4, .unit = "m"},
    {"seed", &strewi_seed_type, AT(seed), .help = "Keeps lots as they are, whatever the level's seed is."},
    {"file", &strewi_path_type, AT(file),
     .help = "An SVG, GeoJSON, Tiled, CSV or Houdini `.geo` file that holds a polygon, a path or points."},
    {"pick", &names_type, AT(pick),
     .help = "Parts of the file: an SVG's ids, labels or layers; a GeoJSON feature's or a row's id, name, "
             "`property=value` or "
             "`property=*`; a Tiled map's layers, names or classes."},
    {"units", &strewi_word_type, AT(units), .detail = unit_names,
     .help = "Of GeoJSON or a CSV map. By default `degrees`, unless its numbers or its `crs` say otherwise."},
    {"origin", &origin_type, AT(origin), .max = 1e8,
     .help = "The GeoJSON position that becomes 0, 0. By default another shape's, or else the first position in the "
             "ruleset's files."},
    {"scale", &strewi_number_type, AT(scale), .help = "Metres for each unit of the points, the file or the mesh.",
     .fallback = "1", .min = 1e-6, .max = 1e6},
    {"offset", &strewi_spot_type, AT(offset), .help = "Moves it, after `scale`.", .unit = "m"},
    {"terrain", &terrain_type, AT(terrain),
     .help = "A 16-bit PNG, `.r16` or `.raw` heightmap, tiles as `land_x*_y*.png`, a `.glb` or `.gltf`, or `noise`. On "
             "a path or a "
             "polygon, which of several terrains it lies on."},
    {"pixels", &strewi_pair_type, AT(format.pixels), .min = 2, .max = LARGEST_IMAGE,
     .help = "Across and down a raw heightmap, or each of its tiles. By default it is square."},
    {"byte_order", &strewi_word_type, AT(format.byte_order), .detail = byte_orders,
     .help = "Of a raw heightmap. Unity calls them Windows and Mac."},
    {"first_row", &strewi_word_type, AT(format.first_row), .detail = first_sides,
     .help = "Where a heightmap's first row lies. Unity writes `south` first."},
    {"first_column", &strewi_word_type, AT(format.first_column), .detail = first_columns,
     .help = "Where a heightmap's rows start. A `.raw` that Strew wrote for Unity has `east` first."},
    {"first_tile", &strewi_word_type, AT(format.first_tile), .detail = first_sides,
     .help = "Where the tiles of the lowest y lie. By default their seams decide."},
    {"shared_edges", &strewi_boolean_type, AT(format.shared_edges),
     .help = "Whether tiles repeat the row that they meet in. By default their seams decide."},
    {"nodes", &names_type, AT(nodes), .help = "The nodes of a terrain's mesh to keep."},
    {"bounds", &bounds_type, AT(bounds), .unit = "m",
     .help = "The ground that an image, a noise terrain or an SVG's page covers. The top of an image is north."},
    {"height", &strewi_range_type, AT(height), SIGNED_METRES,
     .help = "The altitudes of black and white, or of the noise's ends. One number means from 0."},
    {"hills", &strewi_list_type, AT(hills), .help = "Round rises, hollows and level ground, applied in order.",
     .detail = &hill_schema},
    {"resolution", &strewi_number_type, AT(resolution), .min = 0.01, METRES,
     .help = "Between the samples of a noise terrain. By default there are 128 steps along its longer side, or without "
             "`bounds` 32 across a hill. A mesh terrain that has it becomes a heightmap."},
    {"mask", &strewi_path_type, AT(mask), .help = "A PNG: white is 1, and black, clear or outside `bounds` is 0."},
    {"channel", &strewi_word_type, AT(channel), .help = "Of an image.", .detail = channel_names},
    {"noise", &strewi_object_type, AT(noise), .help = "An endless mask, or with `terrain` its heights.",
     .detail = &noise_schema},
    {"levels", &strewi_range_type, AT(levels), .fallback = "[0, 1]", .max = 1,
     .help = "The values of a mask that become 0 and 1. One number gives a hard edge."},
    {"invert", &strewi_boolean_type, AT(invert),
     .help = "Swaps a mask's 0 and 1, after `levels`. A contour then holds what is below its `value`."},
};
const Schema strewi_shape_schema = {"shape", sizeof(WrittenShape), FIELDS(shape_fields), .base = NULL};

const Source *strewi_shape_file(Reader *reader, const Json *name) {
    Source *source = ALLOCATE(reader->arena, Source, 1);
    source->path = strewi_document_path(reader->arena, reader->diagnostics, reader->document, name, NULL);
    if (!source->path)
        return NULL;
    const char *problem = NULL;
    PUSH(reader->arena, reader->ruleset->inputs, source->path);
    source->text = strewi_file_read(reader->arena, source->path, LARGEST_SHAPE_FILE, &source->size, &problem);
    if (!source->text) {
        strewi_error(reader->diagnostics, name->location, "cannot read \"%s\": %s", source->path, problem);
        return NULL;
    }
    return source;
}

/* A form of shape: the fields that it must have, the first of which chooses it, and those that it may. */
typedef struct {
    const char *noun;
    const char *needs[5], *takes[16];
    bool (*read)(Reader *reader, const WrittenShape *written, Shape *shape);
    const Derivation *derivation; /* in place of `read` */
} Form;

enum { NOISE_TERRAIN, MESH_TERRAIN, HEIGHTMAP };
#define PLACING "level", "scale", "offset"
#define FLATTENING "flatten", "terrain"
static const Form forms[] = {
    {"a terrain of noise",
     {"terrain", "noise", "height"},
     {"bounds", "level", "hills", "resolution"},
     .read = strewi_terrain_read},
    {"a terrain from a mesh", {"terrain"}, {PLACING, "nodes", "resolution"}, .read = strewi_terrain_read},
    {"a heightmap",
     {"terrain", "bounds", "height"},
     {"level", "hills", "channel", "pixels", "byte_order", "first_row", "first_column", "first_tile", "shared_edges"},
     .read = strewi_terrain_read},
    {"a polygon", {"polygon"}, {PLACING, FLATTENING, "holes", "smooth"}, .read = strewi_outlines_read},
    {"a circle", {"circle"}, {PLACING, FLATTENING, "holes"}, .read = strewi_outlines_read},
    {"a path", {"path"}, {PLACING, FLATTENING, "width", "closed", "smooth", "grade"}, .read = strewi_outlines_read},
    {"a path by waypoints",
     {"via"},
     {FLATTENING, "level", "width", "closed", "grade", "avoid"},
     .derivation = &strewi_road_derivation},
    {"a contour",
     {"contour"},
     {FLATTENING, "level", "value", "bounds", "invert"},
     .derivation = &strewi_contour_derivation},
    {"a row of lots",
     {"lots", "front", "width", "depth"},
     {FLATTENING, "level", "inset", "avoid", "seed"},
     .derivation = &strewi_lots_derivation},
    {"a shape from a file",
     {"file"},
     {PLACING, FLATTENING, "grade", "pick", "width", "closed", "bounds", "units", "origin", "points", "heights"},
     .read = strewi_outlines_read},
    {"a list of points", {"points"}, {PLACING}, .read = strewi_points_read},
    {"a mask image", {"mask", "bounds"}, {"channel", "levels", "invert"}, .read = strewi_mask_read},
    {"a noise mask", {"noise"}, {"levels", "invert"}, .read = strewi_mask_read},
};

static const Form *form_of(const WrittenShape *written) {
    for (int i = HEIGHTMAP + 1; i < COUNT_OF(forms); i++)
        if (shape_has(written, forms[i].needs[0]) &&
            (!written->terrain || strewi_find_word(forms[i].takes, "terrain") >= 0))
            return &forms[i];
    if (written->terrain)
        return &forms[strewi_same_word(written->terrain->text, "noise") ? NOISE_TERRAIN
                      : strewi_terrain_is_mesh(written->terrain)        ? MESH_TERRAIN
                                                                        : HEIGHTMAP];
    return NULL;
}

/* Lots have a width too, but not one for each line. */
static const FieldType *type_in(const Form *form, const Field *field) {
    return form->derivation == &strewi_lots_derivation && field->type == &strewi_widths_type ? &strewi_range_type
                                                                                             : field->type;
}

static void check_form(Reader *reader, const Json *json, const Form *form) {
    for (const Json *item = json->items; item < json->items + json->count; item++)
        if (strewi_find_word(form->needs, item->key) < 0 && strewi_find_word(form->takes, item->key) < 0)
            strewi_error(reader->diagnostics, item->key_location, "\"%s\" does not go with %s; remove it", item->key,
                         form->noun);
    for (const Field *field = shape_fields; field < shape_fields + COUNT_OF(shape_fields); field++)
        if (strewi_find_word(form->needs, field->name) >= 0 && !strewi_written(json, field->name))
            strewi_error(reader->diagnostics, strewi_location_of(json, field->name), "%s needs \"%s\": %s", form->noun,
                         field->name, field->detail ? "a size in metres" : type_in(form, field)->description);
}

static void check_effects(Reader *reader, const WrittenShape *written, const Form *form) {
    if (!written->via && !shape_has(written, "flatten"))
        strewi_fields_refuse(reader, written->json, form > &forms[HEIGHTMAP] ? "grade terrain" : "",
                             "without \"flatten\", which cuts and fills the ground");
    if (written->noise.json && written->noise.noise.octaves == 1)
        strewi_fields_refuse(reader, written->noise.json, "roughness", "with one octave");
    for (int i = 0; i < written->hills.count && shape_has(written, "bounds"); i++) {
        const Hill *hill = &written->hills.items[i].hill;
        if (bounds_are_empty(bounds_intersection(bounds_around(hill->center, hill->radius.max), written->bounds)))
            strewi_fields_refuse(reader, written->hills.items[i].json, "center",
                                 "here: the hill is outside the terrain's \"bounds\"");
    }
}

bool strewi_shape_read(Reader *reader, const Json *json, Shape *shape) {
    int errors = reader->diagnostics->error_count;
    WrittenShape written;
    strewi_read_object(reader, &strewi_shape_schema, json, &written);
    if (errors != reader->diagnostics->error_count)
        return false;
    *shape = (Shape){.name = json->key,
                     .location = json->key_location,
                     .written_hash = strewi_json_hash(json),
                     .level = written.level};
    const Form *form = form_of(&written);
    if (!form)
        return strewi_error(
            reader->diagnostics, shape->location,
            "a shape needs one of polygon, circle, path, via, contour, lots, points, file, terrain, mask or noise");
    check_form(reader, json, form);
    if (errors == reader->diagnostics->error_count)
        check_effects(reader, &written, form);
    if (errors != reader->diagnostics->error_count || (form->read && !form->read(reader, &written, shape)))
        return false;
    if (form->derivation || shape_has(&written, "flatten"))
        strewi_recipe_add(reader, &written, form->derivation, shape);
    if (shape->type == SHAPE_POLYGON)
        strewi_fields_refuse(reader, json, "grade", "on a polygon, which is level");
    return true;
}
