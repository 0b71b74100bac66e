/* A map's size, tilesets and layers. */
#include "registry/shapes/tiled/tiled.h"

#include "registry/ruleset.h"

enum { DEEPEST_GROUP = 24, MAX_LAYERS = 4096, MAX_TILESETS = 4096 };

static bool is_tagged(const XmlElement *element, const char *tag) {
    return strcmp(element->tag, tag) == 0;
}

static int whole_number(TiledReading *reading, const XmlElement *element, const char *name, int min, int max) {
    double value = strewi_tiled_number(reading, element, name, 0);
    if (value >= min && value <= max && value == floor(value))
        return (int)value;
    strewi_error(reading->reader->diagnostics, element->location,
                 "\"%s\" must be a whole number within the limits of %d and %d",
                 strcmp(name, "value") == 0 ? strewi_tiled_text(element, "name") : name, min, max);
    return min;
}

Tileset strewi_tileset_read(TiledReading *reading, const XmlElement *element) {
    Tileset tileset = {element, .first_id = (uint32_t)whole_number(reading, element, "firstgid", 1, TILE_ID_BITS)};
    if (strewi_xml_attribute(element, "source"))
        tileset.element = strewi_tiled_follow(reading, element, "source");
    tileset.name = strewi_tiled_text(tileset.element, "name");
    return tileset;
}

static void add_tileset(TiledReading *reading, const XmlElement *element) {
    TiledMap *map = reading->map;
    Tileset tileset = strewi_tileset_read(reading, element);
    if (map->tilesets.count == MAX_TILESETS)
        strewi_error(reading->reader->diagnostics, element->location, "this is past the limit of %d tilesets in a map",
                     MAX_TILESETS);
    for (int i = 1; tileset.element && i < tileset.element->size; i += tileset.element[i].size)
        if (is_tagged(&tileset.element[i], "tile") && *strewi_tiled_class(&tileset.element[i]))
            strewi_table_set(
                reading->arena, &map->tiles,
                hash_pair(0, map->tilesets.count, whole_number(reading, &tileset.element[i], "id", 0, TILE_ID_BITS)),
                i);
    PUSH(reading->arena, map->tilesets, tileset);
}

TiledTile strewi_tiled_tile(const TiledMap *map, uint32_t global_id) {
    int index = map->tilesets.count - 1;
    global_id &= TILE_ID_BITS;
    while (index >= 0 && map->tilesets.items[index].first_id > global_id)
        index--;
    if (index < 0)
        return (TiledTile){NULL, (int)global_id, ""};
    const Tileset *tileset = &map->tilesets.items[index];
    int id = (int)(global_id - tileset->first_id), element = table_get(&map->tiles, hash_pair(0, index, id));
    return (TiledTile){tileset, id, element < 0 ? "" : strewi_tiled_class(&tileset->element[element])};
}

static void cover(TiledMap *map, int x, int z) {
    int east = max_int(map->west + map->width, x + 1), south = max_int(map->north + map->depth, z + 1);
    map->west = min_int(map->west, x);
    map->north = min_int(map->north, z);
    map->width = east - map->west;
    map->depth = south - map->north;
}

/* An offset of part of a tile only nudges the picture, so tiles go to the nearest cell. */
static int tiles_in(double pixels, double size) {
    return floor_to_int(min_of(max_of(pixels / size, -FARTHEST_TILE), FARTHEST_TILE) + 0.5);
}

static void read_chunk(TiledReading *reading, TiledLayer *layer, const XmlElement *place, const XmlElement *format,
                       const XmlElement *holder) {
    TiledMap *map = reading->map;
    TiledChunk chunk = {.x = tiles_in(layer->offset.x, map->tile_size.x),
                        .z = tiles_in(layer->offset.z, map->tile_size.z)};
    chunk.x += whole_number(reading, place, "x", -FARTHEST_TILE, FARTHEST_TILE);
    chunk.z += whole_number(reading, place, "y", -FARTHEST_TILE, FARTHEST_TILE);
    chunk.width = whole_number(reading, place, "width", 1, FARTHEST_TILE);
    chunk.depth = whole_number(reading, place, "height", 1, FARTHEST_TILE);
    reading->tile_count += (int64_t)chunk.width * chunk.depth;
    if (reading->tile_count > MAX_TILED_TILES)
        strewi_error(reading->reader->diagnostics, place->location,
                     "this map has over the limit of %d tiles on all its layers; merge layers, or split it",
                     MAX_TILED_TILES);
    if (!tiled_goes_on(reading) ||
        !strewi_tiled_decode(reading->arena, reading->reader->diagnostics, format, holder, &chunk))
        return;
    for (int z = 0; z < chunk.depth; z++)
        for (int x = 0; x < chunk.width; x++)
            if (chunk.ids[z * chunk.width + x] & TILE_ID_BITS)
                cover(map, chunk.x + x, chunk.z + z);
    PUSH(reading->arena, layer->chunks, chunk);
}

/* JSON has on the layer itself what TMX has in <data>. */
static void read_tiles(TiledReading *reading, TiledLayer *layer, const XmlElement *element, bool is_infinite) {
    const XmlElement *data = strewi_xml_child(element, "data") ? strewi_xml_child(element, "data") : element;
    if (!is_infinite && !strewi_xml_child(data, "chunk")) {
        /* In JSON the layer's properties are its children too, and are no tiles. */
        XmlElement holder = *data;
        holder.size = 1;
        read_chunk(reading, layer, element, data, data == element ? &holder : data);
    }
    for (int i = 1; i < data->size && tiled_goes_on(reading); i += data[i].size)
        if (is_tagged(&data[i], "chunk"))
            read_chunk(reading, layer, &data[i], data, &data[i]);
}

static int tier_of(TiledReading *reading, const XmlElement *element, int fallback) {
    const XmlElement *list =
        strewi_xml_child(element, "properties") ? strewi_xml_child(element, "properties") : element;
    for (int i = 1; i < list->size; i += list[i].size)
        if (is_tagged(&list[i], "property") && strewi_same_word(strewi_tiled_text(&list[i], "name"), "tier"))
            return whole_number(reading, &list[i], "value", 0, MAX_TIERS - 1);
    return fallback;
}

static void read_layers(TiledReading *reading, const XmlElement *owner, int parent, int depth, bool is_infinite) {
    static const char *const kinds[] = {"layer", "tilelayer", "objectgroup", "group", NULL};
    enum { OBJECTS = 2, GROUP };
    TiledMap *map = reading->map;
    for (const XmlElement *element = owner + 1; element < owner + owner->size && tiled_goes_on(reading);
         element += element->size) {
        const char *type = is_tagged(element, "layer") ? strewi_xml_attribute(element, "type") : NULL;
        int kind = strewi_find_word(kinds, type ? type : element->tag), index = map->layers.count;
        if (kind < 0)
            continue;
        if (index == MAX_LAYERS || depth == DEEPEST_GROUP) {
            strewi_error(reading->reader->diagnostics, element->location,
                         "this is past the limit of %d layers, in groups at most %d deep; merge some", MAX_LAYERS,
                         DEEPEST_GROUP);
            return;
        }
        TiledLayer layer = {
            strewi_tiled_text(element, "name"), strewi_tiled_text(element, "class"), element, element->location, parent,
            strewi_tiled_is_visible(element),   .holds_objects = kind == OBJECTS};
        layer.tier = tier_of(reading, element, parent < 0 ? 0 : map->layers.items[parent].tier);
        layer.offset = parent < 0 ? (Vec2){0, 0} : map->layers.items[parent].offset;
        layer.offset.x += strewi_tiled_number(reading, element, "offsetx", 0);
        layer.offset.z += strewi_tiled_number(reading, element, "offsety", 0);
        if (kind < OBJECTS)
            read_tiles(reading, &layer, element, is_infinite);
        PUSH(reading->arena, map->layers, layer);
        if (kind == GROUP)
            read_layers(reading, element, index, depth + 1, is_infinite);
        for (int i = 1; kind == OBJECTS && i < element->size && tiled_goes_on(reading); i += element[i].size)
            if (is_tagged(&element[i], "object"))
                strewi_tiled_object_read(reading, &element[i], index);
    }
}

static bool read_map(TiledReading *reading, const XmlElement *root) {
    Diagnostics *diagnostics = reading->reader->diagnostics;
    TiledMap *map = reading->map;
    const char *orientation = strewi_xml_attribute(root, "orientation"),
               *infinite = strewi_tiled_text(root, "infinite");
    if (!orientation)
        return strewi_error(diagnostics, root->location,
                            "this file holds no map of Tiled's; name a map, and not a tileset or a world");
    if (strcmp(orientation, "orthogonal") != 0)
        return strewi_error(
            diagnostics, root->location,
            "this map is %.40s, but cells are square; in Tiled's Map Properties, set Orientation to Orthogonal",
            orientation);
    bool is_infinite = strcmp(infinite, "1") == 0 || strcmp(infinite, "true") == 0;
    map->tile_size.x = whole_number(reading, root, "tilewidth", 1, FARTHEST_TILE);
    map->tile_size.z = whole_number(reading, root, "tileheight", 1, FARTHEST_TILE);
    map->width = is_infinite ? 1 : whole_number(reading, root, "width", 1, FARTHEST_TILE);
    map->depth = is_infinite ? 1 : whole_number(reading, root, "height", 1, FARTHEST_TILE);
    for (int i = 1; i < root->size && tiled_goes_on(reading); i += root[i].size)
        if (is_tagged(&root[i], "tileset"))
            add_tileset(reading, &root[i]);
    read_layers(reading, root, -1, 0, is_infinite);
    return tiled_goes_on(reading);
}

const TiledMap *strewi_tiled_read(Reader *reader, MapFile *file) {
    if (file->tried_tiled)
        return file->tiled;
    file->tried_tiled = true;
    Arena *arena = strewi_map_files(reader)->arena;
    TiledReading reading = {reader, arena, ALLOCATE(arena, TiledMap, 1), .errors = reader->diagnostics->error_count};
    reading.map->source = &file->source;
    const XmlElement *root = strewi_tiled_tree(reader, file);
    file->tiled = root && read_map(&reading, root) ? reading.map : NULL;
    return file->tiled;
}
