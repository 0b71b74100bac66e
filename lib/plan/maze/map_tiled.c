/* Taking a map from a file of Tiled's. Each tile has names, and the first that the legend or the built-in words know
 * gives its symbol. */
#include "lib/plan/maze/maze.h"

#include "registry/shapes/tiled/tiled.h"

enum { MAX_KNOWN = 1000000 };

typedef struct {
    Reader *reader;
    Maze *maze;
    const TiledMap *map;
    Arena *scratch;
    int named_count; /* the symbols after these are mixtures */
    Table known;     /* the symbol of a tile on a layer, and of one symbol over another */
} Painting;

static int symbol_named(const Painting *painting, const char *name) {
    for (int i = painting->named_count - 1; *name && i >= 0; i--)
        if (strcmp(painting->maze->symbols.items[i].letter, name) == 0)
            return i;
    return *name ? strewi_built_in_symbol(name) : -1;
}

/* What the tiles of a layer are if they say nothing themselves. */
static int symbol_of_layer(const Painting *painting, int index) {
    int symbol = -1;
    for (; index >= 0 && symbol < 0; index = painting->map->layers.items[index].parent) {
        const TiledLayer *layer = &painting->map->layers.items[index];
        symbol = symbol_named(painting, layer->name);
        symbol = symbol < 0 ? symbol_named(painting, layer->class_name) : symbol;
    }
    return symbol;
}

/* A hidden layer counts if the legend names it, as a map's collision is often kept out of sight. */
static bool is_painted(const Painting *painting, int index) {
    const Symbol *symbols = painting->maze->symbols.items;
    int symbol = symbol_of_layer(painting, index);
    if (symbol >= 0 && symbols[symbol].is_ignored)
        return false;
    for (; index >= 0; index = painting->map->layers.items[index].parent) {
        const TiledLayer *layer = &painting->map->layers.items[index];
        if (strewi_json_get(painting->maze->legend, layer->name))
            return true;
        if (!layer->is_visible)
            return false;
    }
    return true;
}

static bool are_alike(const Symbol *a, const Symbol *b) {
    return a->letter == b->letter && a->zone.given == b->zone.given && a->zone.entity == b->zone.entity &&
           a->hollow == b->hollow && a->stair == b->stair && a->entry == b->entry && a->exit == b->exit;
}

/* Returns -1 after an error. */
static int add_symbol(Painting *painting, Symbol symbol) {
    Maze *maze = painting->maze;
    for (int i = 0; i < maze->symbols.count; i++)
        if (are_alike(&maze->symbols.items[i], &symbol))
            return i;
    if (maze->symbols.count == MAX_SYMBOLS) {
        strewi_error(painting->reader->diagnostics, maze->map->location,
                     "this map's layers make over the limit of %d kinds of cell; let fewer zones and rooms overlap",
                     MAX_SYMBOLS);
        return -1;
    }
    PUSH(painting->reader->arena, maze->symbols, symbol);
    return maze->symbols.count - 1;
}

static int flipped(int direction, uint32_t id) {
    direction = id & TILE_FLIPS_DIAGONALLY ? WEST - direction : direction;
    bool reverses = id & (direction == EAST || direction == WEST ? TILE_FLIPS_X : TILE_FLIPS_Z);
    return reverses ? (direction + 2) % 4 : direction;
}

/* Returns -1 after an error. */
static int symbol_of_tile(Painting *painting, int index, uint32_t id, int x, int z) {
    const TiledLayer *layer = &painting->map->layers.items[index];
    if (painting->known.count > MAX_KNOWN) {
        strewi_error(painting->reader->diagnostics, layer->location,
                     "this map has over the limit of %d different tiles; use fewer", MAX_KNOWN);
        return -1;
    }
    TiledTile tile = strewi_tiled_tile(painting->map, id);
    const char *number = strewi_format(painting->scratch, "%s:%d", tile.tileset ? tile.tileset->name : "", tile.id);
    int symbol = symbol_named(painting, number);
    symbol = symbol < 0 ? symbol_named(painting, tile.class_name) : symbol;
    symbol = symbol < 0 ? symbol_of_layer(painting, index) : symbol;
    if (symbol < 0) {
        strewi_error(painting->reader->diagnostics, layer->location,
                     "the tile at %d,%d of the layer \"%s\" means nothing; give it the class floor or wall in Tiled, "
                     "or add \"%s\" or \"%s\" "
                     "to \"legend\" as \"open\", \"solid\" or \"ignored\"",
                     x, z, layer->name, *tile.class_name ? tile.class_name : number, layer->name);
        return -1;
    }
    Symbol turned = painting->maze->symbols.items[symbol];
    if (turned.stair < 0)
        return symbol;
    turned.stair = flipped(turned.stair, id);
    return add_symbol(painting, turned);
}

/* An open cell over an open cell keeps what the upper one does not say, so an entry may stand in a room. */
static int mix(Painting *painting, int lower, int upper) {
    const Symbol under = painting->maze->symbols.items[lower];
    Symbol over = painting->maze->symbols.items[upper];
    if (over.is_ignored)
        return lower;
    if (over.ground != GROUND_OPEN || under.ground != GROUND_OPEN)
        return upper;
    uint64_t key = hash_pair(1, lower, upper);
    int symbol = table_get(&painting->known, key);
    if (symbol >= 0)
        return symbol;
    if (under.room.given && !over.room.given) {
        over.room = under.room;
        over.letter = under.letter;
        over.within = under.within;
    }
    over.zone = over.zone.given ? over.zone : under.zone;
    over.stair = over.stair >= 0 ? over.stair : under.stair;
    over.hollow = over.hollow > 0 ? over.hollow : under.hollow;
    over.entry |= under.entry;
    over.exit |= under.exit;
    symbol = add_symbol(painting, over);
    if (symbol >= 0)
        strewi_table_set(painting->scratch, &painting->known, key, symbol);
    return symbol;
}

/* `x` and `z` are Tiled's. */
static bool paint(Painting *painting, int x, int z, int tier, int symbol) {
    Maze *maze = painting->maze;
    uint8_t *cell =
        &maze->drawing[(tier * maze->cells[1] + z - painting->map->north) * maze->cells[0] + x - painting->map->west];
    symbol = symbol < 0 ? -1 : mix(painting, *cell, symbol);
    *cell = symbol < 0 ? *cell : (uint8_t)symbol;
    return symbol >= 0;
}

static bool paint_chunk(Painting *painting, int index, const TiledChunk *chunk) {
    for (int i = 0; i < chunk->width * chunk->depth; i++) {
        if (!(chunk->ids[i] & TILE_ID_BITS))
            continue;
        int x = chunk->x + i % chunk->width, z = chunk->z + i / chunk->width;
        uint64_t key = hash_pair(0, index, (int32_t)chunk->ids[i]);
        int symbol = table_get(&painting->known, key);
        if (symbol < 0 && (symbol = symbol_of_tile(painting, index, chunk->ids[i], x, z)) >= 0)
            strewi_table_set(painting->scratch, &painting->known, key, symbol);
        if (!paint(painting, x, z, painting->map->layers.items[index].tier, symbol))
            return false;
    }
    return true;
}

static Vec2 middle_of(const TiledObject *object) {
    Bounds box = object->points.count ? bounds_nowhere() : object->box;
    for (int i = 0; i < object->points.count; i++)
        box = bounds_union(box, (Bounds){object->points.items[i], object->points.items[i]});
    return affine_apply(&object->frame, vec2_between(box.min, box.max, 0.5));
}

/* An object may mark the entry or the exit. */
static bool paint_landmark(Painting *painting, const TiledObject *object) {
    const TiledMap *map = painting->map;
    int symbol = symbol_named(painting, object->name), tier = map->layers.items[object->layer].tier;
    symbol = symbol < 0 ? symbol_named(painting, object->class_name) : symbol;
    const Symbol *symbols = painting->maze->symbols.items;
    if (symbol < 0 || !(symbols[symbol].entry || symbols[symbol].exit) || !object->is_visible ||
        !is_painted(painting, object->layer))
        return true;
    Vec2 middle = middle_of(object);
    int x = floor_to_int(middle.x / map->tile_size.x), z = floor_to_int(middle.z / map->tile_size.z);
    if (x < map->west || z < map->north || x >= map->west + map->width || z >= map->north + map->depth ||
        tier >= painting->maze->tiers)
        return strewi_error(painting->reader->diagnostics, object->location,
                            "this %s is outside the map; move it onto a tile",
                            symbols[symbol].entry ? "entry" : "exit");
    return paint(painting, x, z, tier, symbol);
}

static void check_landmarks(const Painting *painting) {
    const Maze *maze = painting->maze;
    bool has[2] = {maze->layout.entry.given || maze->layout.entry.is_random, maze->layout.exit.given};
    for (int cell = 0; cell < maze->cells[0] * maze->cells[1] * maze->tiers; cell++) {
        const Symbol *symbol = &maze->symbols.items[maze->drawing[cell]];
        bool is_second_entry = symbol->entry && has[0];
        if (is_second_entry || (symbol->exit && has[1])) {
            strewi_error(painting->reader->diagnostics, maze->map->location,
                         "the map has an %s at %d,%d, but the layout already has one; remove one",
                         is_second_entry ? "entry" : "exit", cell % maze->cells[0] + painting->map->west,
                         cell / maze->cells[0] % maze->cells[1] + painting->map->north);
            return;
        }
        has[0] |= symbol->entry;
        has[1] |= symbol->exit;
    }
}

/* A misspelt class would leave its tiles to their layer, in silence. */
static void check_legend(const Painting *painting) {
    const TiledMap *map = painting->map;
    Names names = {0};
    for (int i = 0; i < map->layers.count; i++) {
        PUSH(painting->scratch, names, map->layers.items[i].name);
        PUSH(painting->scratch, names, map->layers.items[i].class_name);
    }
    for (int i = 0; i < map->objects.count; i++) {
        PUSH(painting->scratch, names, map->objects.items[i].name);
        PUSH(painting->scratch, names, map->objects.items[i].class_name);
    }
    for (int i = 0; i < map->tilesets.count; i++) {
        const XmlElement *tileset = map->tilesets.items[i].element;
        for (int j = 1; j < tileset->size; j += tileset[j].size)
            PUSH(painting->scratch, names, strewi_tiled_class(&tileset[j]));
    }
    for (int i = 0; i < painting->named_count; i++) {
        const Symbol *symbol = &painting->maze->symbols.items[i];
        const char *colon = strrchr(symbol->letter, ':');
        Suggestion suggestion = {.misspelt = symbol->letter};
        bool is_known = !symbol->json;
        for (int j = 0; colon && j < map->tilesets.count; j++)
            is_known |= strlen(map->tilesets.items[j].name) == (size_t)(colon - symbol->letter) &&
                        strncmp(map->tilesets.items[j].name, symbol->letter, (size_t)(colon - symbol->letter)) == 0;
        for (int j = 0; j < names.count && !is_known; j++)
            is_known = strcmp(names.items[j], symbol->letter) == 0;
        for (int j = 0; j < names.count && !is_known; j++)
            strewi_suggestion_offer(&suggestion, names.items[j]);
        if (!is_known)
            strewi_warning(painting->reader->diagnostics, symbol->json->key_location,
                           "no class, layer or tile of the map is named \"%s\"%s", symbol->letter,
                           suggestion.best ? strewi_suggestion_text(painting->scratch, &suggestion)
                                           : "; name a tile by its tileset and ID, as in \"dungeon:12\"");
    }
}

static uint64_t hash_drawing(const Maze *maze) {
    uint64_t hash =
        strewi_hash_bytes(maze->drawing, (size_t)maze->cells[0] * (size_t)maze->cells[1] * (size_t)maze->tiers);
    for (const Symbol *symbol = maze->symbols.items; symbol < maze->symbols.items + maze->symbols.count; symbol++)
        hash = hash_pair(hash_join(hash, hash_name(symbol->letter)), symbol->zone.given ? symbol->zone.entity : -1,
                         4 * symbol->stair + 2 * symbol->entry + symbol->exit);
    return hash_pair(hash, maze->cells[0], maze->cells[1]);
}

static void paint_map(Painting *painting) {
    const TiledMap *map = painting->map;
    Maze *maze = painting->maze;
    int tiers = 0, errors = painting->reader->diagnostics->error_count;
    for (int i = 0; i < map->layers.count; i++)
        if (map->layers.items[i].chunks.count && is_painted(painting, i))
            tiers = max_int(tiers, map->layers.items[i].tier + 1);
    if (!tiers)
        strewi_error(painting->reader->diagnostics, maze->map->location,
                     "this map shows no layer of tiles; paint one, or name a hidden one in \"legend\"");
    if (!tiers || !strewi_map_begin(painting->reader, maze, map->width, map->depth, tiers))
        return;
    for (int tier = 0; tier < tiers; tier++)
        for (int z = 0; z < map->depth; z++)
            memset(&maze->drawing[(tier * maze->cells[1] + z) * maze->cells[0]], strewi_built_in_symbol("empty"),
                   (size_t)map->width);
    for (int i = 0; i < map->layers.count; i++) {
        bool goes_on = is_painted(painting, i);
        for (int j = 0; j < map->layers.items[i].chunks.count && goes_on; j++)
            goes_on = paint_chunk(painting, i, &map->layers.items[i].chunks.items[j]);
    }
    for (int i = 0; i < map->objects.count && paint_landmark(painting, &map->objects.items[i]);)
        i++;
    if (errors == painting->reader->diagnostics->error_count)
        check_landmarks(painting);
    maze->layout.map_hash = hash_drawing(maze);
}

void strewi_map_read_tiled(Reader *reader, Maze *maze) {
    MapFile *file = strewi_map_file(reader, maze->map);
    if (file && file->format != MAP_TILED)
        strewi_error(reader->diagnostics, maze->map->location,
                     "a \"map\" must be rows of text, or a .tmx or .tmj file of Tiled's");
    const TiledMap *map = file && file->format == MAP_TILED ? strewi_tiled_read(reader, file) : NULL;
    if (!map)
        return;
    Painting painting = {reader, maze, map, strewi_arena_create(reader->arena), .named_count = maze->symbols.count};
    check_legend(&painting);
    paint_map(&painting);
    strewi_arena_destroy(painting.scratch);
}
