/* The objects of a map as shapes. A tile is a cell of the grid, so that they line up with a layout of the same map. */
#include "registry/shapes/tiled/tiled.h"

#include "registry/ruleset.h"
#include "registry/shapes/points/points.h"

static bool has_outline(const TiledObject *object) {
    return object->form < TILED_POINT;
}

typedef struct {
    const Json *pick;
    bool *matched;
    Names names;
    Arena *arena;
} Picking;

static bool is_named(Picking *picking, const char *name) {
    bool named = false;
    for (int i = 0; picking->pick && *name && i < picking->pick->count; i++) {
        const Json *item = &picking->pick->items[i];
        if (strcmp(name, item->type == JSON_STRING ? item->text : NUMBER_TEXT(item->number)) == 0)
            named = picking->matched[i] = true;
    }
    if (picking->pick && *name)
        PUSH(picking->arena, picking->names, name);
    return named;
}

static void draw_object(const TiledObject *object, const Affine *page, Drawing *drawing) {
    Affine frame = affine_within(page, object->frame);
    Vec2 half = {(object->box.max.x - object->box.min.x) / 2, (object->box.max.z - object->box.min.z) / 2};
    double round = object->form == TILED_CAPSULE ? min_of(half.x, half.z) : 0;
    drawing->figure++;
    drawing->location = object->location;
    drawing->fill = (Fill){FILL_EVEN_ODD, .is_area = object->form != TILED_POLYLINE};
    if (object->form < TILED_POLYGON)
        strewi_draw_rounded(drawing, &frame, object->box, object->form == TILED_ELLIPSE ? half : (Vec2){round, round});
    for (int i = 0; i < object->points.count; i++)
        strewi_draw_line(drawing, affine_apply(&frame, object->points.items[i]));
    strewi_draw_end(drawing, drawing->fill.is_area);
}

static void draw_point(const TiledObject *object, const Affine *page, const WrittenShape *written, Drawing *drawing) {
    drawing->location = object->location;
    strewi_draw_point(drawing, written, object->frame.origin, affine_apply(page, object->frame.origin), NAN);
}

bool strewi_tiled_draw(Reader *reader, const WrittenShape *written, MapFile *file, Drawing *drawing) {
    const TiledMap *map = strewi_tiled_read(reader, file);
    if (!map)
        return false;
    const Json *pick = written->pick;
    Picking picking = {pick, ALLOCATE(drawing->arena, bool, pick ? pick->count : 0), .arena = drawing->arena};
    /* What is hidden counts only if it is picked by name. */
    bool *shown = ALLOCATE(drawing->arena, bool, map->layers.count);
    for (int i = 0; i < map->layers.count; i++) {
        const TiledLayer *layer = &map->layers.items[i];
        shown[i] = is_named(&picking, layer->name);
        shown[i] |= is_named(&picking, layer->class_name);
        shown[i] |= layer->is_visible && (layer->parent < 0 ? !pick : shown[layer->parent]);
    }
    double cell = reader->ruleset->grid.cell * written->scale;
    Affine page = {{cell / map->tile_size.x, 0},
                   {0, cell / map->tile_size.z},
                   vec2_plus(written->offset, (Vec2){map->west, map->north}, -cell)};
    Integers figures = {0}, points = {0};
    for (int i = 0; i < map->objects.count; i++) {
        const TiledObject *object = &map->objects.items[i];
        bool picked = is_named(&picking, object->name);
        picked |= is_named(&picking, object->class_name) && object->is_visible;
        picked |= is_named(&picking, object->id);
        if (object->form != TILED_TEXT && (picked || (object->is_visible && shown[object->layer])))
            PUSH(drawing->arena, *(has_outline(object) ? &figures : &points), i);
    }
    const Integers *drawn = drawing->has_only_points || !figures.count ? &points : &figures;
    int lowest = MAX_TIERS, highest = -1;
    for (int i = 0; i < drawn->count; i++) {
        const TiledObject *object = &map->objects.items[drawn->items[i]];
        draw_feature(drawing, drawn->items[i]);
        if (drawn == &points)
            draw_point(object, &page, written, drawing);
        else
            draw_object(object, &page, drawing);
        lowest = min_int(lowest, map->layers.items[object->layer].tier);
        highest = max_int(highest, map->layers.items[object->layer].tier);
    }
    for (int i = 0; pick && i < pick->count; i++)
        if (!picking.matched[i])
            return strewi_pick_missed(reader, &pick->items[i], map->source, &picking.names);
    drawing->level = max_int(highest, 0) * reader->ruleset->grid.height;
    return lowest >= highest || shape_has(written, "level") ||
           strewi_error(reader->diagnostics, written->file->location,
                        "the objects of \"%s\" lie on tiers %d and %d, but a shape is level; name the layers of each "
                        "tier apart, or give the shape a \"level\"",
                        written->json->key, lowest, highest);
}

/* The object layers of one name. */
typedef struct {
    const char *name;
    int tier;
    bool is_line, is_plain; /* plain layers lie on one tier, and hold only lines or only figures */
} Namesakes;

static bool is_mentioned(const Json *json, const char *name) {
    bool mentioned =
        (json->type == JSON_STRING && strcmp(json->text, name) == 0) || (json->key && strcmp(json->key, name) == 0);
    for (int i = 0; i < json->count && !mentioned; i++)
        mentioned = is_mentioned(&json->items[i], name);
    return mentioned;
}

static Json shape_of_layer(Arena *arena, const Json *file, const char *layer) {
    Json pick = {JSON_STRING, .text = strewi_copy(arena, layer, strlen(layer)), .location = file->location,
                 .key_location = file->location};
    Json shape = {JSON_OBJECT, .key = pick.text, .location = file->location, .key_location = file->location};
    strewi_json_append(arena, &shape, "file", *file);
    strewi_json_append(arena, &shape, "pick", pick);
    return shape;
}

void strewi_shapes_imply(Reader *reader, const Json *layout, Json *shapes) {
    const Json *name = strewi_written(layout, "map");
    MapFile *file = name && name->type == JSON_STRING ? strewi_map_file(reader, name) : NULL;
    const TiledMap *map = file && file->format == MAP_TILED ? strewi_tiled_read(reader, file) : NULL;
    if (!map)
        return;
    Arena *scratch = strewi_arena_create(reader->arena);
    Namesakes *names = ALLOCATE(scratch, Namesakes, map->layers.count);
    Table indices = {0};
    for (int i = 0; i < map->objects.count; i++) {
        const TiledObject *object = &map->objects.items[i];
        const TiledLayer *layer = &map->layers.items[object->layer];
        if (!has_outline(object) || !object->is_visible || !*layer->name)
            continue;
        int index = table_get(&indices, hash_name(layer->name));
        if (index < 0) {
            index = indices.count;
            strewi_table_set(scratch, &indices, hash_name(layer->name), index);
            names[index] = (Namesakes){layer->name, layer->tier, object->form == TILED_POLYLINE, true};
        }
        names[index].is_plain &=
            names[index].tier == layer->tier && names[index].is_line == (object->form == TILED_POLYLINE);
    }
    Json all = {JSON_OBJECT, .items = ALLOCATE(reader->arena, Json, shapes->count + indices.count)};
    for (; all.count < shapes->count; all.count++)
        all.items[all.count] = shapes->items[all.count];
    /* A layer that makes no plain shape is worth a message only if the ruleset wants it. */
    for (int i = 0; i < indices.count; i++)
        if (!strewi_json_get(shapes, names[i].name) &&
            (names[i].is_plain || is_mentioned(reader->ruleset->json, names[i].name)))
            all.items[all.count++] = shape_of_layer(reader->arena, name, names[i].name);
    strewi_arena_destroy(scratch);
    *shapes = all;
}
