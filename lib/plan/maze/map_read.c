/* Reading a map in text, and its legend. */
#include "lib/plan/maze/maze.h"

static const char *const ground_names[] = {"open", "solid", "empty", "generated", NULL};
#define AT(member) offsetof(Symbol, member)
static const Field symbol_fields[] = {
    {"cell", &strewi_word_type, AT(ground), .help = "Solid cells with different letters are different buildings.",
     .fallback = "\"open\"", .detail = ground_names},
    {"zone", &strewi_reference_type, AT(zone), .help = "A zone that these cells are in."},
    {"room", &strewi_reference_type, AT(room), .help = "Each patch of this letter is one such room."},
    {"within", &strewi_text_type, AT(within),
     .help = "Another letter, which names a room. These cells are part of the one that they touch."},
    {"hollow", &strewi_number_type, AT(hollow), .help = "Each patch of this letter is a cave, with this share open.",
     .min = LEAST_HOLLOW, .max = 1},
    {"entry", &strewi_boolean_type, AT(entry), .help = "The cell is the entry."},
    {"exit", &strewi_boolean_type, AT(exit), .help = "The cell is the exit."},
};
const Schema strewi_symbol_schema = {"legend", sizeof(Symbol), FIELDS(symbol_fields), .base = NULL};

static const Symbol built_in_symbols[] = {
    {.letter = "?", .ground = GROUND_GENERATED, .stair = -1},
    {.letter = ".", .stair = -1},
    {.letter = "#", .ground = GROUND_SOLID, .stair = -1},
    {.letter = " ", .ground = GROUND_EMPTY, .stair = -1},
    {.letter = "S", .entry = true, .stair = -1},
    {.letter = "E", .exit = true, .stair = -1},
    {.letter = "^", .stair = NORTH},
    {.letter = ">", .stair = EAST},
    {.letter = "v", .stair = SOUTH},
    {.letter = "<", .stair = WEST},
};

int strewi_built_in_symbol(const char *word) {
    static const char *const words[][5] = {{"generated"},
                                           {"open", "floor", "floors", "ground"},
                                           {"solid", "wall", "walls"},
                                           {"empty"},
                                           {"entry", "start"},
                                           {"exit"},
                                           {"stair", "stairs"}};
    for (int i = 0; i < COUNT_OF(built_in_symbols); i++)
        if (strcmp(word, built_in_symbols[i].letter) == 0 ||
            (i < COUNT_OF(words) && strewi_find_word(words[i], word) >= 0))
            return i;
    return -1;
}

/* The ruleset's letters come last, and so win. */
static int find_symbol(const Maze *maze, const char *letter, size_t length) {
    for (int i = maze->symbols.count - 1; i >= 0; i--)
        if (strncmp(maze->symbols.items[i].letter, letter, length) == 0 && !maze->symbols.items[i].letter[length])
            return i;
    return -1;
}

static Symbol read_symbol(Reader *reader, const Json *json) {
    Symbol symbol = {.json = json, .stair = -1};
    bool is_word = json->type == JSON_STRING && strewi_namespace_find(&reader->entities, json->text) < 0;
    if (json->type != JSON_STRING) {
        strewi_read_object(reader, &strewi_symbol_schema, json, &symbol);
        symbol.stair = -1;
    } else if (is_word && strewi_built_in_symbol(json->text) >= 0) {
        symbol = built_in_symbols[strewi_built_in_symbol(json->text)];
        symbol.json = json;
    } else if (is_word && strewi_same_word(json->text, "ignored")) {
        symbol.is_ignored = true;
    } else if (strewi_reference_parse(reader, json->text, json->location, &symbol.room) &&
               reader->ruleset->entities[symbol.room.entity].is_zone) {
        symbol.zone = symbol.room;
        symbol.room.given = false;
    }
    symbol.letter = json->key;
    const Entity *entities = reader->ruleset->entities;
    if (symbol.zone.given && !entities[symbol.zone.entity].is_zone)
        strewi_error(reader->diagnostics, symbol.zone.location, "this is not a zone; give it \"kind\": \"zone\"");
    if (symbol.room.given && (entities[symbol.room.entity].level.blocking || entities[symbol.room.entity].layer ||
                              entities[symbol.room.entity].is_light))
        strewi_error(reader->diagnostics, symbol.room.location,
                     "a legend names zones and rooms; to place this, name a zone here and give a rule \"where\": "
                     "{\"zone\": ...}");
    if (symbol.ground != GROUND_OPEN && (symbol.room.given || symbol.entry || symbol.exit || symbol.hollow > 0))
        strewi_error(reader->diagnostics, json->location, "a room, a cave, the entry and the exit need an open cell");
    return symbol;
}

static void link_within(Reader *reader, const Maze *maze, Symbol *symbol) {
    const Location location = strewi_location_of(symbol->json, "within");
    const int index = find_symbol(maze, symbol->within, strlen(symbol->within));
    if (index < 0 || !maze->symbols.items[index].room.given || maze->symbols.items[index].within)
        strewi_error(reader->diagnostics, location, "\"%s\" is not a letter that names a room in \"legend\"",
                     symbol->within);
    else if (symbol->room.given || symbol->ground != GROUND_OPEN)
        strewi_error(reader->diagnostics, location,
                     "a letter within another's room takes no \"room\" or \"cell\" of its own");
    else
        symbol->room = maze->symbols.items[index].room;
}

static void read_legend(Reader *reader, Maze *maze) {
    for (int i = 0; i < COUNT_OF(built_in_symbols); i++)
        PUSH(reader->arena, maze->symbols, built_in_symbols[i]);
    Namespace letters = strewi_namespace(reader->arena, "", maze->legend);
    for (int i = 0; i < letters.count; i++) {
        const Json *json = letters.items[i];
        size_t length = strlen(json->key);
        Symbol symbol = read_symbol(reader, json);
        bool is_text = !maze->map || maze->map->type != JSON_STRING;
        if (is_text && symbol.is_ignored)
            strewi_error(reader->diagnostics, json->location,
                         "only a tile of a Tiled map can be ignored; write \"empty\" or \"open\"");
        else if (is_text && (!length || (size_t)strewi_character_length(json->key, length) != length))
            strewi_error(reader->diagnostics, json->key_location,
                         "a legend's entry is named by one character of the map");
        else if (maze->symbols.count == MAX_SYMBOLS)
            strewi_error(reader->diagnostics, json->key_location, "a legend may have %d letters",
                         MAX_SYMBOLS - COUNT_OF(built_in_symbols));
        else
            PUSH(reader->arena, maze->symbols, symbol);
        if (symbol.room.given)
            PUSH(reader->arena, maze->layout.rooms, symbol.room);
    }
    for (int i = 0; i < maze->symbols.count; i++)
        if (maze->symbols.items[i].within)
            link_within(reader, maze, &maze->symbols.items[i]);
}

static int count_characters(const char *text) {
    int count = 0;
    for (; *text; text++)
        count += ((unsigned char)*text & 0xc0) != 0x80;
    return count;
}

typedef struct {
    const Json *tiers;
    int tier_count, columns, rows; /* in characters */
    bool draws_walls;
    bool has_entry, has_exit;
} Text;

static bool measure_text(Reader *reader, const Json *map, Text *text) {
    bool tiered = map->count && map->items[0].type == JSON_ARRAY;
    *text = (Text){.tiers = tiered ? map->items : map, .tier_count = tiered ? map->count : 1, .columns = -1};
    text->rows = text->tiers->count;
    for (const Json *tier = text->tiers; tier < text->tiers + text->tier_count; tier++) {
        if (tier->type != JSON_ARRAY || !tier->count || tier->count != text->rows)
            return strewi_error(reader->diagnostics, tier->location,
                                "a map needs rows of text, as many on each tier as on the first");
        for (const Json *row = tier->items; row < tier->items + tier->count; row++) {
            if (row->type != JSON_STRING || !*row->text)
                return strewi_error(reader->diagnostics, row->location, "a map's row must be text, such as \"#..#\"");
            int columns = count_characters(row->text);
            if (text->columns >= 0 && columns != text->columns)
                return strewi_error(reader->diagnostics, row->location,
                                    "this row has %d characters, but the first has %d; fill it out with # or spaces",
                                    columns, text->columns);
            text->columns = columns;
        }
    }
    text->draws_walls = text->tiers->items[0].text[0] == '+' && text->rows > 2 && text->columns > 2;
    if (text->draws_walls && !(text->rows & text->columns & 1))
        return strewi_error(
            reader->diagnostics, map->location,
            "a map that starts with + has walls round every cell, so it needs an odd number of rows and columns");
    return text->tier_count <= MAX_TIERS ||
           strewi_error(reader->diagnostics, map->location, "a map may have %d tiers", MAX_TIERS);
}

static void read_wall(Reader *reader, Maze *maze, char mark, Cell cell, int direction, Location location) {
    WrittenAddress side = {address_of_side(cell, direction), location};
    if (mark == '-' || mark == '|')
        PUSH(reader->arena, maze->closed, side);
    else if (mark != ' ' && mark != '.' && mark != '?')
        strewi_error(reader->diagnostics, location, "between two cells, write - or | for a wall and a space for none");
}

static void read_row(Reader *reader, Maze *maze, Text *text, const Json *row, int line, int tier) {
    for (int column = 0, offset = 0, length; row->text[offset]; column++, offset += length) {
        const char *letter = row->text + offset;
        length = strewi_character_length(letter, 4);
        Cell cell = {column >> text->draws_walls, line >> text->draws_walls, tier};
        if (text->draws_walls && !(column & line & 1)) {
            bool inside = column && line && column < text->columns - 1 && line < text->rows - 1;
            if (inside && (column | line) & 1)
                read_wall(reader, maze, *letter, cell, column & 1 ? NORTH : WEST,
                          (Location){row->location.source, row->location.offset + 1 + offset});
            continue;
        }
        int index =
            text->draws_walls && *letter == ' ' ? find_symbol(maze, ".", 1) : find_symbol(maze, letter, (size_t)length);
        if (index < 0) {
            strewi_error(reader->diagnostics, strewi_json_location_within(row, offset),
                         "%s means nothing on a map; use # . S E or ?, or add it to \"legend\"",
                         *letter == '\t'                ? "a tab"
                         : (unsigned char)*letter < ' ' ? "a control character"
                                                        : strewi_format(reader->arena, "\"%.*s\"", length, letter));
            return;
        }
        const Symbol *symbol = &maze->symbols.items[index];
        if ((symbol->entry && (text->has_entry || maze->layout.entry.given || maze->layout.entry.is_random)) ||
            (symbol->exit && (text->has_exit || maze->layout.exit.given)))
            strewi_error(reader->diagnostics, strewi_json_location_within(row, offset),
                         "the layout already has an %s; remove one", symbol->entry ? "entry" : "exit");
        text->has_entry |= symbol->entry;
        text->has_exit |= symbol->exit;
        maze->drawing[(tier * maze->cells[1] + cell.z) * maze->cells[0] + cell.x] = (uint8_t)index;
    }
}

bool strewi_map_begin(Reader *reader, Maze *maze, int width, int depth, int tiers) {
    if (!maze->cells[0]) {
        maze->cells[0] = width;
        maze->cells[1] = depth;
    }
    maze->tiers = maze->tiers ? maze->tiers : tiers;
    if (width > maze->cells[0] || depth > maze->cells[1] || tiers > maze->tiers)
        return strewi_error(reader->diagnostics, maze->map->location,
                            "the map is %d by %d cells on %d tiers, which is more than \"cells\" and \"tiers\" allow",
                            width, depth, tiers);
    /* Past the limit there is nothing to draw on, and the cook says so. */
    if ((double)maze->cells[0] * maze->cells[1] * maze->tiers > MAX_CELLS)
        return false;
    maze->drawing = ALLOCATE(reader->arena, uint8_t, maze->cells[0] * maze->cells[1] * maze->tiers);
    return true;
}

static void read_text(Reader *reader, Maze *maze) {
    const int errors = reader->diagnostics->error_count;
    Text text;
    if (!measure_text(reader, maze->map, &text) || !strewi_map_begin(reader, maze, text.columns >> text.draws_walls,
                                                                     text.rows >> text.draws_walls, text.tier_count))
        return;
    for (int tier = 0; tier < text.tier_count; tier++)
        for (int line = 0; line < text.rows; line++)
            read_row(reader, maze, &text, &text.tiers[tier].items[line], line, tier);
    for (int tier = 0; tier < text.tier_count && text.draws_walls && errors == reader->diagnostics->error_count; tier++)
        strewi_map_read_gaps(reader, maze, &text.tiers[tier], tier);
}

void strewi_map_read(Reader *reader, Maze *maze) {
    read_legend(reader, maze);
    if (maze->map)
        (maze->map->type == JSON_STRING ? strewi_map_read_tiled : read_text)(reader, maze);
    maze->tiers = max_int(maze->tiers, 1);
}
