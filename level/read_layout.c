#include "level/reader.h"

#include "base/hash.h"
#include "base/text/characters.h"

enum { FARTHEST_CELL = 1000000000 };

static const Json *list_of(LevelReader *reader, const Json *object, const char *key) {
    return strewi_level_optional(reader, object, key, JSON_ARRAY);
}

static int read_count(LevelReader *reader, const Json *object, const char *key) {
    return strewi_level_integer(reader, strewi_level_required(reader, object, key, JSON_NUMBER), 0, INT32_MAX);
}

static int read_cell(LevelReader *reader, const Json *json) {
    const LevelLayout *layout = &reader->file->level.layout;
    const Json *items = strewi_level_tuple(reader, json, 3);
    int x = strewi_level_integer(reader, &items[0], layout->first_x, layout->first_x + layout->width - 1);
    int z = strewi_level_integer(reader, &items[1], layout->first_z, layout->first_z + layout->depth - 1);
    return layout_index(layout, x, z, strewi_level_integer(reader, &items[2], 0, layout->tiers - 1));
}

static int read_cell_or_none(LevelReader *reader, const Json *json) {
    return json && json->type != JSON_NULL ? read_cell(reader, json) : -1;
}

static Integers read_cells(LevelReader *reader, const Json *list) {
    Integers cells = {0};
    list = list->type == JSON_NULL ? list : strewi_level_typed(reader, list, JSON_ARRAY);
    for (int i = 0; i < list->count; i++)
        PUSH(reader->arena, cells, read_cell(reader, &list->items[i]));
    return cells;
}

/* Whether there is one of `letters` for each cell. */
static bool check_rows(LevelReader *reader, const Json *tiers, const char *letters) {
    const LevelLayout *layout = &reader->file->level.layout;
    if (!tiers->count || tiers->count != layout->tiers)
        strewi_level_damaged(reader, tiers, "expected a list of rows for each tier");
    for (int tier = 0; tier < tiers->count; tier++) {
        const Json *rows = strewi_level_typed(reader, &tiers->items[tier], JSON_ARRAY);
        if (rows->count != layout->depth)
            strewi_level_damaged(reader, rows, "the number of rows is not that in \"cells\"");
        for (int z = 0; z < rows->count; z++) {
            const char *row = strewi_level_typed(reader, &rows->items[z], JSON_STRING)->text;
            if (strspn(row, letters) != (size_t)layout->width || row[layout->width])
                strewi_level_damaged(reader, &rows->items[z], "this row has a wrong length or letter");
        }
    }
    return !reader->failed;
}

static char letter_at(const LevelLayout *layout, const Json *tiers, int index) {
    Cell cell = layout_cell(layout, index);
    return tiers->items[cell.tier].items[cell.z - layout->first_z].text[cell.x - layout->first_x];
}

static bool read_grid(LevelReader *reader, const Json *json, LevelLayout *layout) {
    layout->cell = strewi_level_required(reader, json, "cell", JSON_NUMBER)->number;
    layout->height = strewi_level_optional(reader, json, "height", JSON_NUMBER)->number;
    const Json *first = strewi_level_tuple(reader, strewi_level_required(reader, json, "first", JSON_ARRAY), 2);
    layout->first_x = strewi_level_integer(reader, &first[0], -FARTHEST_CELL, FARTHEST_CELL);
    layout->first_z = strewi_level_integer(reader, &first[1], -FARTHEST_CELL, FARTHEST_CELL);
    const Json *size = strewi_level_tuple(reader, strewi_level_required(reader, json, "cells", JSON_ARRAY), 2);
    layout->width = strewi_level_integer(reader, &size[0], 1, FARTHEST_CELL);
    layout->depth = strewi_level_integer(reader, &size[1], 1, FARTHEST_CELL);
    const Json *tiers = strewi_level_required(reader, json, "tiers", JSON_ARRAY),
               *solid = list_of(reader, json, "solid");
    layout->tiers = tiers->count;
    /* After this the number of cells is known to be below the file's size. */
    if (!check_rows(reader, tiers, "#0123456789abcdef") || (solid->count && !check_rows(reader, solid, "#.")))
        return false;
    layout->cell_count = layout->width * layout->depth * layout->tiers;
    layout->cells = ALLOCATE(reader->arena, uint8_t, layout->cell_count);
    for (int i = 0; i < layout->cell_count; i++) {
        char letter = letter_at(layout, tiers, i);
        if (letter != '#')
            layout->cells[i] = (uint8_t)(CELL_OPEN | hexadecimal_digit(letter));
        if (solid->count && letter_at(layout, solid, i) == '#')
            layout->cells[i] |= CELL_SOLID;
    }
    layout->entry = read_cell_or_none(reader, strewi_json_get(json, "entry"));
    layout->exit = read_cell_or_none(reader, strewi_json_get(json, "exit"));
    return true;
}

static const char compass[] = "NESW";

static void read_front_doors(LevelReader *reader, const Json *json, LevelLayout *layout) {
    const Json *doors = list_of(reader, json, "front_doors");
    for (int i = 0; i < doors->count && !reader->failed; i++) {
        const Json *door = strewi_level_typed(reader, &doors->items[i], JSON_OBJECT);
        const int cell = read_cell(reader, strewi_level_required(reader, door, "cell", JSON_ARRAY));
        const char *side = strewi_level_required(reader, door, "side", JSON_STRING)->text;
        if (strspn(side, compass) != 1 || side[1])
            strewi_level_damaged(reader, door, "a front door's \"side\" is one of N, E, S and W");
        else
            PUSH(reader->arena, layout->front_doors, (Side){cell, (int)(strchr(compass, *side) - compass)});
    }
}

static void read_stairs(LevelReader *reader, const Json *json, LevelLayout *layout) {
    const Json *stairs = list_of(reader, json, "stairs");
    const char *directions = strewi_level_optional(reader, json, "stair_directions", JSON_STRING)->text;
    if (strspn(directions, compass) != (size_t)stairs->count)
        strewi_level_damaged(reader, json, "\"stair_directions\" needs one of N, E, S and W for each stair");
    for (int i = 0; i < stairs->count && !reader->failed; i++) {
        const Json *pair = strewi_level_tuple(reader, &stairs->items[i], 2);
        Stair stair = {.flight = read_cell(reader, &pair[0]),
                       .direction = (int)(strchr(compass, directions[i]) - compass)};
        stair.well = read_cell(reader, &pair[1]);
        layout->cells[stair.flight] |= OPEN_UP;
        layout->cells[stair.well] |= OPEN_DOWN;
        PUSH(reader->arena, layout->stairs, stair);
    }
}

static Area read_area(LevelReader *reader, const char *entity, const char *type, const Json *cells) {
    int index = table_get(&reader->entities, hash_name(entity));
    return (Area){entity, type, index < 0 ? (Color){1, 1, 1, 1} : reader->file->level.entities[index].color,
                  read_cells(reader, cells), NULL};
}

static void read_areas(LevelReader *reader, const Json *json, LevelLayout *layout) {
    const Json *rooms = list_of(reader, json, "rooms"),
               *zones = strewi_level_optional(reader, json, "zones", JSON_OBJECT);
    for (int i = 0; i < rooms->count; i++) {
        const Json *room = &rooms->items[i];
        const char *entity = strewi_level_required(reader, room, "entity", JSON_STRING)->text;
        const char *type = strewi_level_required(reader, room, "type", JSON_STRING)->text;
        PUSH(reader->arena, layout->rooms, read_area(reader, entity, type, list_of(reader, room, "cells")));
        if (strewi_json_get(room, "node"))
            layout->rooms.items[i].node = strewi_level_required(reader, room, "node", JSON_STRING)->text;
    }
    for (int i = 0; i < zones->count; i++)
        PUSH(reader->arena, layout->zones, read_area(reader, zones->items[i].key, NULL, &zones->items[i]));
}

static void read_room_links(LevelReader *reader, const Json *list, LevelLayout *layout) {
    static const char ways[] = "NESWUD";
    for (int i = 0; i < list->count && !reader->failed; i++) {
        const Json *json = strewi_level_typed(reader, &list->items[i], JSON_OBJECT);
        const Json *rooms = strewi_level_tuple(reader, strewi_level_required(reader, json, "rooms", JSON_ARRAY), 2),
                   *cells = strewi_level_tuple(reader, strewi_level_required(reader, json, "doorways", JSON_ARRAY), 2);
        const char *sides = strewi_level_required(reader, json, "sides", JSON_STRING)->text;
        if (strspn(sides, ways) != 2 || sides[2] || !layout->rooms.count) {
            strewi_level_damaged(reader, json,
                                 "a link needs two rooms, and two of N, E, S, W, U and D as its \"sides\"");
            return;
        }
        RoomLink link = {.corridor = read_cells(reader, list_of(reader, json, "corridor"))};
        link.is_secret = strewi_level_optional(reader, json, "secret", JSON_BOOLEAN)->number != 0;
        for (int end = 0; end < 2; end++) {
            link.rooms[end] = strewi_level_integer(reader, &rooms[end], 0, layout->rooms.count - 1);
            link.doorways[end] = (Side){read_cell(reader, &cells[end]), (int)(strchr(ways, sides[end]) - ways)};
        }
        PUSH(reader->arena, layout->room_links, link);
    }
}

/* Each entry is a door, and those of one lock follow one another. */
static void read_locks(LevelReader *reader, const Json *list, bool are_secret, LevelLayout *layout) {
    for (int i = 0; i < list->count; i++) {
        const Json *json = &list->items[i];
        Lock lock = {.id = read_count(reader, json, "id"), .secret = are_secret};
        lock.name = strewi_level_optional(reader, json, "name", JSON_STRING)->text;
        const Json *pair = strewi_level_tuple(reader, strewi_level_required(reader, json, "between", JSON_ARRAY), 2);
        Door door;
        for (int side = 0; side < 2; side++)
            door.between[side] = read_cell(reader, &pair[side]);
        lock.key = read_cell_or_none(reader, strewi_json_get(json, "key"));
        lock.optional = lock.key < 0 || strewi_level_optional(reader, json, "optional", JSON_BOOLEAN)->number != 0;
        lock.consumed = strewi_level_optional(reader, json, "consumed", JSON_BOOLEAN)->number != 0;
        if (!i || layout->locks.items[layout->locks.count - 1].id != lock.id)
            PUSH(reader->arena, layout->locks, lock);
        Doors *doors = &layout->locks.items[layout->locks.count - 1].doors;
        PUSH(reader->arena, *doors, door);
    }
}

static void read_play(LevelReader *reader, const Json *json, LevelLayout *layout) {
    Table locks = {0};
    for (int i = 0; i < layout->locks.count; i++)
        strewi_table_set(reader->arena, &locks, hash_mix((uint64_t)layout->locks.items[i].id), i);
    const Json *steps = list_of(reader, json, "walkthrough");
    for (int i = 0; i < steps->count; i++) {
        const Json *item = &steps->items[i];
        WalkthroughStep step = {.lock = table_get(&locks, hash_mix((uint64_t)read_count(reader, item, "lock")))};
        step.is_door = strcmp(strewi_level_required(reader, item, "action", JSON_STRING)->text, "open") == 0;
        step.steps = read_count(reader, item, "steps");
        if (step.lock < 0)
            strewi_level_damaged(reader, item, "there is no lock with this id");
        PUSH(reader->arena, layout->walkthrough, step);
    }
    layout->route = read_cells(reader, list_of(reader, json, "route"));
    const Json *figures = strewi_json_get(json, "figures");
    layout->backtracking = figures ? read_count(reader, figures, "backtracking") : 0;
    layout->dead_ends = figures ? read_count(reader, figures, "dead_ends") : 0;
}

static void read_junctions(LevelReader *reader, const Json *list, LevelLayout *layout) {
    if (list->count != layout->cell_count) {
        strewi_level_damaged(reader, list, "expected a junction for each cell");
        return;
    }
    const Json *first = strewi_level_required(reader, &list->items[0], "links", JSON_ARRAY);
    const int count = layout->side_count = first->count % 4 || first->count > MAX_SIDES ? 4 : max_int(first->count, 4);
    layout->junctions = ALLOCATE(reader->arena, Point, list->count);
    layout->links = ALLOCATE(reader->arena, int, (int64_t)list->count *count);
    if (strewi_json_get(&list->items[0], "widths"))
        layout->widths = ALLOCATE(reader->arena, double, (int64_t)list->count *count);
    for (int i = 0; i < list->count && !reader->failed; i++) {
        const Json *json = &list->items[i];
        layout->junctions[i] = strewi_level_point(reader, strewi_level_required(reader, json, "position", JSON_ARRAY));
        const Json *links = strewi_level_required(reader, json, "links", JSON_ARRAY),
                   *widths = layout->widths ? strewi_level_required(reader, json, "widths", JSON_ARRAY) : links;
        if (links->count != count || widths->count != count) {
            strewi_level_damaged(reader, json, "expected the same 4, 8, 12 or 16 sides for each junction");
            return;
        }
        for (int side = 0; side < count; side++) {
            layout->links[i * count + side] = read_cell_or_none(reader, &links->items[side]);
            if (layout->widths)
                layout->widths[i * count + side] =
                    strewi_level_typed(reader, &widths->items[side], JSON_NUMBER)->number;
        }
    }
}

void strewi_level_read_layout(LevelReader *reader, const Json *json) {
    LevelLayout *layout = &reader->file->level.layout;
    if (!read_grid(reader, json, layout))
        return;
    read_stairs(reader, json, layout);
    read_front_doors(reader, json, layout);
    read_areas(reader, json, layout);
    read_room_links(reader, list_of(reader, json, "links"), layout);
    read_locks(reader, list_of(reader, json, "locks"), false, layout);
    read_locks(reader, list_of(reader, json, "shortcuts"), false, layout);
    read_locks(reader, list_of(reader, json, "secrets"), true, layout);
    read_play(reader, json, layout);
    layout->street_width = strewi_level_optional(reader, json, "street_width", JSON_NUMBER)->number;
    if (strewi_json_get(json, "junctions"))
        read_junctions(reader, list_of(reader, json, "junctions"), layout);
}
