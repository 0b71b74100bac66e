/* A prefab's sockets, and the names that they have in a layout. */
#include "lib/plan/prefab/prefab.h"

enum { MAX_SOCKETS = 1024 };

static const char *name_text(Arena *arena, const SocketName *name) {
    const char *form = name->width > 1   ? strewi_format(arena, "%d-cell ", name->width)
                       : name->climb > 0 ? "ceiling "
                       : name->climb < 0 ? "floor "
                                         : "";
    return strewi_format(arena, "%s%s\"%s\"", form, name->has_stair ? "stair " : "", name->text);
}

const char *strewi_socket_names_text(Arena *arena, const PrefabLayout *layout, uint64_t names) {
    const char *texts[MAX_SOCKET_NAMES + 1] = {0};
    for (int i = 0, count = 0; i < layout->socket_names.count; i++)
        if (names >> i & 1)
            texts[count++] = name_text(arena, &layout->socket_names.items[i]);
    return strewi_list_words(arena, texts);
}

uint64_t strewi_socket_names_called(Arena *arena, const PrefabLayout *layout, const char *key) {
    uint64_t names = 0;
    for (int i = 0; i < layout->socket_names.count; i++) {
        const char *text = layout->socket_names.items[i].text;
        names |= (uint64_t)(strcmp(text, key) == 0 || strcmp(strewi_socket_stem(arena, text), key) == 0) << i;
    }
    return names & layout->given_names;
}

bool strewi_prefab_layout_climbs(const PrefabLayout *layout) {
    for (int i = 0; i < layout->socket_names.count; i++)
        if (layout->socket_names.items[i].climb)
            return true;
    return false;
}

/* Returns the name's bit, or 0 after an error. */
static uint64_t add_name(PrefabReader *reading, SocketName name, Location location) {
    PrefabLayout *layout = reading->layout;
    for (int i = 0; i < layout->socket_names.count; i++) {
        const SocketName *known = &layout->socket_names.items[i];
        if (strcmp(known->text, name.text) == 0 && known->width == name.width && known->climb == name.climb &&
            known->has_stair == name.has_stair)
            return (uint64_t)1 << i;
    }
    if (layout->socket_names.count == MAX_SOCKET_NAMES)
        return strewi_error(reading->reader->diagnostics, location,
                            "%s is past the limit of %d socket names in a layout",
                            name_text(reading->reader->arena, &name), MAX_SOCKET_NAMES);
    PUSH(reading->reader->arena, layout->socket_names, name);
    return (uint64_t)1 << (layout->socket_names.count - 1);
}

const Socket *strewi_prefab_socket(const Prefab *prefab, Cell cell, int direction) {
    for (int i = 0; i < prefab->sockets.count; i++) {
        const Socket *socket = &prefab->sockets.items[i];
        int along = direction & 1 ? cell.z - socket->cell.z : cell.x - socket->cell.x;
        if (socket->direction == direction && along >= 0 && along < socket->width &&
            cell_equals(cell_along(socket->cell, direction, along), cell))
            return socket;
    }
    return NULL;
}

/* Why one of the cells of a socket cannot have it, or NULL. */
static const char *find_objection(const Prefab *prefab, Cell cell, int direction, bool is_first) {
    const Socket *other = strewi_prefab_socket(prefab, cell, direction);
    if (!prefab_has(prefab, cell))
        return is_first        ? "is not on one of its cells"
               : direction & 1 ? "runs south past the end of that side"
                               : "runs east past the end of that side";
    if (prefab_has(prefab, cell_beside(cell, direction)))
        return !is_first           ? "runs into the room's own cells"
               : direction == UP   ? "is inside it, not in its top"
               : direction == DOWN ? "is inside it, not in its bottom"
                                   : "is inside it, not on an outer side";
    if (other)
        return is_first && cell_equals(other->cell, cell) ? "is given twice" : "overlaps another";
    return prefab->sockets.count == MAX_SOCKETS ? "is past the limit of 1024 in a room" : NULL;
}

static bool check_socket(const PrefabReader *reading, const Socket *socket) {
    Reader *reader = reading->reader;
    const Prefab *prefab = reading->prefab;
    const char *side =
        strewi_address_text(reader->arena, reader->ruleset, address_of_side(socket->cell, socket->direction));
    if (socket->direction >= UP ? socket->width > 1 : socket->has_stair)
        return strewi_error(reader->diagnostics, socket->location, "socket %s of room \"%s\" %s", side, prefab->name,
                            socket->direction >= UP
                                ? "is a way up or down, which is one cell across; remove its \"width\""
                                : "is on a side, and only one that ends in /U or /D has a \"stair\"; remove that");
    for (int i = 0; i < socket->width; i++) {
        const char *objection =
            find_objection(prefab, cell_along(socket->cell, socket->direction, i), socket->direction, !i);
        if (objection)
            return strewi_error(
                reader->diagnostics, socket->location,
                "socket %s of room \"%s\" %s; the room is %d by %d cells, counted from 0,0 in the north-west", side,
                prefab->name, objection, prefab->footprint.width, prefab->footprint.depth);
    }
    return true;
}

void strewi_prefab_add_socket(PrefabReader *reading, const WrittenSocket *written, Cell cell, int direction,
                              Location location) {
    Reader *reader = reading->reader;
    Socket socket = {.cell = cell,
                     .direction = direction,
                     .width = written->width,
                     .has_stair = strewi_written(written->fitting.json, "stair") != NULL,
                     .climbs_towards = written->stair,
                     .fitting = written->fitting,
                     .location = location};
    if (!check_socket(reading, &socket))
        return;
    for (int i = 0; i < written->names.count; i++) {
        SocketName name = {written->names.items[i], socket.width, step_tier(direction), socket.has_stair};
        SocketName mate = {strewi_socket_mate(reader->arena, name.text), name.width, -name.climb, name.has_stair};
        uint64_t bit = add_name(reading, name, location);
        socket.names |= bit;
        socket.mates |= bit ? add_name(reading, mate, location) : 0;
    }
    reading->layout->given_names |= socket.names;
    strewi_prefab_list_fitting(reader, reading->layout, &socket.fitting);
    PUSH(reader->arena, reading->prefab->sockets, socket);
}

void strewi_prefab_turn_ladders(Prefab *prefab) {
    for (int i = 0; i < prefab->sockets.count; i++) {
        Socket *socket = &prefab->sockets.items[i];
        for (int side = WEST; side >= NORTH && socket->direction >= UP && !socket->has_stair; side--)
            if (!prefab_has(prefab, cell_beside(socket->cell, side)) &&
                !strewi_prefab_socket(prefab, socket->cell, side))
                socket->climbs_towards = side;
    }
}

void strewi_prefab_check_mates(Reader *reader, const PrefabLayout *layout) {
    uint64_t reported = 0;
    for (int i = 0; i < layout->layout.rooms.count && layout->prefabs; i++) {
        const Prefab *prefab = layout->prefabs[layout->layout.rooms.items[i].entity];
        for (int j = 0; prefab && j < prefab->sockets.count; j++) {
            const Socket *socket = &prefab->sockets.items[j];
            if (socket->mates & layout->given_names || !(socket->mates & ~reported))
                continue;
            reported |= socket->mates;
            strewi_warning(
                reader->diagnostics, socket->location,
                "socket %s of room \"%s\" can never be joined: it needs a %s socket, and no room of the layout has one",
                strewi_address_text(reader->arena, reader->ruleset, address_of_side(socket->cell, socket->direction)),
                prefab->name, strewi_socket_names_text(reader->arena, layout, socket->mates));
        }
    }
}
