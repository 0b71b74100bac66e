/* Demands that no search could meet. Each check takes the most hopeful counts, so it never refuses what could work. */
#include "lib/plan/rooms/rooms.h"

typedef struct {
    Reader *reader;
    const Rooms *layout;
    uint64_t *offered; /* by section: the names of the sockets that can come free in it */
    double *depths;    /* by section: the most steps to a room that grows from it */
} Checker;

/* With "partial", the search runs all the same and shows how far it gets. */
static void complain(const Checker *checker, Location location, const char *text) {
    if (checker->layout->partial)
        strewi_warning(checker->reader->diagnostics, location, "%s", text);
    else
        strewi_error(checker->reader->diagnostics, location, "%s", text);
}

/* The names of the sockets that the room has left once it is entered by one with any of these names. */
static uint64_t names_beyond(const PrefabDemand *demand, uint64_t offered) {
    uint64_t all = 0, others = 0;
    int entrances = 0;
    for (int i = 0; i < demand->prefab->sockets.count; i++) {
        const Socket *socket = &demand->prefab->sockets.items[i];
        all |= socket->names;
        others |= socket->mates & offered ? 0 : socket->names;
        entrances += (socket->mates & offered) != 0;
    }
    return demand->dead_end || !entrances ? 0 : entrances == 1 ? others : all;
}

static uint64_t find_offered(const Checker *checker, const Section *section) {
    uint64_t offered = section->parent < 0 ? prefab_socket_names(section->entrance.prefab)
                                           : names_beyond(&section->entrance, checker->offered[section->parent]);
    for (uint64_t before = 0; before != offered;) {
        before = offered;
        for (int i = 0; i < section->rooms.count; i++)
            if (section->rooms.items[i].room.count.max > 0)
                offered |= names_beyond(&section->rooms.items[i], offered);
    }
    return offered;
}

static const PrefabDemand *find_other_with(const Section *host, const PrefabDemand *demand, uint64_t names) {
    for (int i = -1; i < host->rooms.count; i++) {
        const PrefabDemand *other = i < 0 ? &host->entrance : &host->rooms.items[i];
        if (other->prefab != demand->prefab && other->room.count.max > 0 && prefab_socket_names(other->prefab) & names)
            return other;
    }
    return NULL;
}

static bool check_mate(const Checker *checker, int host_index, const PrefabDemand *demand) {
    Arena *arena = checker->reader->arena;
    const Section *host = checker->layout->sections.items[host_index];
    const char *name = demand->prefab->name;
    uint64_t names = prefab_socket_mates(demand->prefab);
    if (names & checker->offered[host_index] || demand->room.count.max == 0)
        return true;
    const PrefabDemand *other = find_other_with(host, demand, names);
    const char *wanted = strewi_socket_names_text(arena, &checker->layout->prefabs, names);
    const char *where = host_index ? strewi_format(arena, " of wing \"%s\"", host->json->key) : "";
    complain(checker, names ? demand->prefab->sockets.items[0].location : demand->room.json->key_location,
             !names ? strewi_format(arena,
                                    "room \"%s\" has no socket to be joined by; give it \"sockets\", as in "
                                    "{\"0,0/N\": \"plain\"}",
                                    name)
             : !other
                 ? strewi_format(arena, "\"%s\" needs a %s socket, and no other room%s has one; give one that name",
                                 name, wanted, where)
                 : strewi_format(arena,
                                 "\"%s\" needs a %s socket, and none can come free: \"%s\" has one, but %s; give a "
                                 "room that leads on such a socket",
                                 name, wanted, other->prefab->name,
                                 other->dead_end ? "is a dead end"
                                 : other == &host->entrance ||
                                         prefab_socket_mates(other->prefab) & checker->offered[host_index]
                                     ? "is entered by it"
                                     : "cannot be reached itself"));
    return false;
}

static void check_depth(const Checker *checker, int host_index, const PrefabDemand *demand, bool counted) {
    double depth = checker->depths[host_index] - (counted && demand_leads_on(demand));
    if (demand->room.count.min > 0 && (demand->room.steps.min > depth || demand->room.steps.max < 1))
        complain(checker, strewi_location_of(demand->room.json, "steps"),
                 strewi_format(checker->reader->arena,
                               "\"%s\" can only be from 1 to %d steps in, even with every room that leads on in one "
                               "line; change \"steps\", or add such rooms",
                               demand->prefab->name, (int)depth));
}

/* Each room but the start takes a socket of another. */
static void check_socket_count(const Checker *checker, int index) {
    const Section *section = checker->layout->sections.items[index];
    double spare = section->entrance.prefab->sockets.count - (index > 0), ends = 0;
    for (int i = 0; i < section->rooms.count; i++) {
        const PrefabDemand *demand = &section->rooms.items[i];
        if (demand_leads_on(demand))
            spare += demand->room.count.max * (demand->prefab->sockets.count - 2);
        else
            ends += demand->room.count.min;
    }
    for (int i = 1; i < checker->layout->sections.count; i++)
        ends += checker->layout->sections.items[i]->parent == index ? checker->layout->sections.items[i]->count.min : 0;
    if (ends > spare)
        complain(checker, strewi_location_of(section->json, "rooms"),
                 strewi_format(checker->reader->arena,
                               "%s, and the other rooms leave at most %d free; %sadd rooms with three sockets or more",
                               ends > 1 ? strewi_format(checker->reader->arena,
                                                        "%d dead ends and wings each need a socket", (int)ends)
                                        : "a dead end or wing needs a socket",
                               (int)spare, fewer_or(ends)));
}

static void check_section(const Checker *checker, int index) {
    const Section *section = checker->layout->sections.items[index];
    checker->offered[index] = find_offered(checker, section);
    double leading_on = 1;
    for (int i = 0; i < section->rooms.count; i++)
        leading_on += demand_leads_on(&section->rooms.items[i]) ? section->rooms.items[i].room.count.max : 0;
    checker->depths[index] = min_of(leading_on, section->size.max) + (index ? checker->depths[section->parent] : 0);
    if (index && (section->count.max == 0 || !check_mate(checker, section->parent, &section->entrance)))
        return;
    if (index)
        check_depth(checker, section->parent, &section->entrance, false);
    bool mated = true;
    for (int i = 0; i < section->rooms.count; i++)
        mated &= check_mate(checker, index, &section->rooms.items[i]);
    for (int i = 0; mated && i < section->rooms.count; i++)
        check_depth(checker, index, &section->rooms.items[i], leading_on <= section->size.max);
    if (mated)
        check_socket_count(checker, index);
}

static void check_area(const Checker *checker) {
    const Rooms *layout = checker->layout;
    double area = 0, *copies = ALLOCATE(checker->reader->arena, double, layout->sections.count);
    double most = 0; /* of one room */
    int tiers = strewi_prefab_layout_climbs(&layout->prefabs) ? layout->tiers : 1;
    for (int i = 0; i < layout->sections.count; i++) {
        const Section *section = layout->sections.items[i];
        copies[i] = i ? copies[section->parent] * section->count.min : 1;
        for (int j = -1; j < section->rooms.count; j++) {
            const PrefabDemand *demand = j < 0 ? &section->entrance : &section->rooms.items[j];
            area += copies[i] * demand->room.count.min * demand->prefab->cells.count;
            most = max_of(most, copies[i] * demand->room.count.min);
            tiers = demand->prefab->footprint.tiers > 1 ? layout->tiers : tiers;
        }
    }
    double space = layout->cells[0] ? (double)layout->cells[0] * layout->cells[1] * tiers : MAX_CELLS;
    if (area > min_of(space, MAX_CELLS))
        complain(checker, strewi_location_of(layout->core.json, layout->cells[0] ? "cells" : "rooms"),
                 strewi_format(checker->reader->arena, "the rooms take at least %s cells, and there are %s; %s%s",
                               NUMBER_TEXT(area), NUMBER_TEXT(min_of(space, MAX_CELLS)), fewer_or(most),
                               space < MAX_CELLS ? "make \"cells\" larger" : "make them smaller"));
}

static void check_by_hand(const Checker *checker, Table *cells, const Piece *piece, Location location) {
    Reader *reader = checker->reader;
    int other = -1;
    for (int i = 0; i < piece->prefab->cells.count; i++) {
        uint64_t hash = cell_hash(0, piece_cell(piece, piece->prefab->cells.items[i].cell));
        other = max_int(other, table_get(cells, hash));
        strewi_table_set(reader->arena, cells, hash, piece->prefab->entity);
    }
    bool is_held = strewi_rooms_hold(checker->layout, piece);
    if (other >= 0)
        strewi_error(reader->diagnostics, location, "here room \"%s\" overlaps room \"%s\"; move it",
                     piece->prefab->name, reader->ruleset->entities[other].level.name);
    else if (!is_held || piece->origin.tier + piece->prefab->footprint.tiers > checker->layout->tiers)
        strewi_error(reader->diagnostics, location,
                     "room \"%s\" sticks out of the layout's \"%s\"; move it, or make that larger", piece->prefab->name,
                     is_held ? "tiers" : "cells");
}

void strewi_rooms_check_demands(Reader *reader, const Rooms *rooms) {
    Checker checker = {reader, rooms, ALLOCATE(reader->arena, uint64_t, rooms->sections.count),
                       ALLOCATE(reader->arena, double, rooms->sections.count)};
    if (!rooms->start.prefab->sockets.count && (rooms->core.size.max > 1 || rooms->wings.count)) {
        strewi_error(reader->diagnostics, rooms->core.first_room.location,
                     "nothing can grow from room \"%s\"; give it \"sockets\", as in {\"0,0/N\": \"plain\"}",
                     rooms->start.prefab->name);
        return;
    }
    for (int i = 0; i < rooms->sections.count; i++)
        check_section(&checker, i);
    check_area(&checker);
    Table cells = {0};
    check_by_hand(&checker, &cells, &rooms->start,
                  rooms->at.location.source ? rooms->at.location : rooms->core.first_room.location);
    for (int i = 0; i < rooms->core.rooms.count; i++) {
        const PrefabDemand *demand = &rooms->core.rooms.items[i];
        for (int j = 0; j < demand->room.at.count; j++) {
            Piece piece = piece_by_hand(demand->prefab, demand->room.at.items[j]);
            check_by_hand(&checker, &cells, &piece, demand->room.at.items[j].location);
            if (!demand->prefab->sockets.count && rooms->partial)
                strewi_error(reader->diagnostics, demand->room.at.items[j].location,
                             "a room that is placed by hand needs a socket; give it one");
        }
    }
}
