#include "tests/support/prefab_judge.h"

#include "lib/cook/cook.h"
#include "tests/test.h"

static const char way_letters[] = "NESWUD";
/* By way, and then for staying put. */
static const int steps_x[] = {0, 1, 0, -1, 0, 0, 0}, steps_z[] = {-1, 0, 1, 0, 0, 0, 0};

int seed_count(void) {
    const char *wanted = getenv("STREW_SEEDS");
    return wanted ? (int)strtol(wanted, NULL, 10) : 200;
}

static void require(const void *result, Diagnostics *diagnostics, int seed) {
    if (!result)
        print_error("seed %d: %s", seed, diagnostics->items[0].text);
    strewi_diagnostics_clear(diagnostics);
    assert_non_null(result);
}

const Ruleset *try_ruleset(Arena *arena, Diagnostics *diagnostics, const char *text) {
    char *json = strewi_format(arena, "{'strew':1,%s", text + 1);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    DocumentRequest request = {.path = STREW_SCRATCH_FOLDER "/prefabs.jsonc", .text = json, .size = strlen(json)};
    return strewi_ruleset_load(arena, diagnostics, &request, strewi_layout_types);
}

const Ruleset *load_ruleset(Arena *arena, const char *text) {
    Diagnostics diagnostics = {0};
    const Ruleset *ruleset = try_ruleset(arena, &diagnostics, text);
    require(ruleset, &diagnostics, 0);
    return ruleset;
}

const Ruleset *load_ruleset_file(Arena *arena, const char *path, const char *set) {
    Diagnostics diagnostics = {0};
    DocumentRequest request = {.path = path, .sets = &set, .set_count = set != NULL};
    const Ruleset *ruleset = strewi_ruleset_load(arena, &diagnostics, &request, strewi_layout_types);
    require(ruleset, &diagnostics, 0);
    return ruleset;
}

Plan *try_plan(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, int seed) {
    Cook *cook = strewi_cook_plan(arena, diagnostics, ruleset, seed);
    return cook ? (Plan *)cook->plan : NULL; /* tests spoil it, to try their judges */
}

Plan *make_plan(Arena *arena, const Ruleset *ruleset, int seed) {
    Diagnostics diagnostics = {0};
    Plan *plan = try_plan(arena, &diagnostics, ruleset, seed);
    require(plan, &diagnostics, seed);
    return plan;
}

const char *plan_error(Arena *arena, const char *text) {
    Diagnostics diagnostics = {0};
    const Ruleset *ruleset = try_ruleset(arena, &diagnostics, text);
    assert_true(!ruleset || !try_plan(arena, &diagnostics, ruleset, 0));
    assert_true(diagnostics.count > 0 && diagnostics.items[0].line > 0);
    const char *message = strewi_format(arena, "%s", diagnostics.items[0].message);
    strewi_diagnostics_clear(&diagnostics);
    return message;
}

/* The index of the cell that holds the centre of a room's own cell, or -1. */
static int cell_under(const Plan *plan, const Room *room, const Footprint *footprint, int x, int z, int tier) {
    const LevelLayout *grid = &plan->grid;
    double yaw = 2 * atan2((double)room->transform.rotation.y, (double)room->transform.rotation.w);
    double across = (x + 0.5 - footprint->width / 2.0) * room->transform.scale.x,
           along = z + 0.5 - footprint->depth / 2.0;
    return layout_index(grid,
                        (int)floor(room->transform.position.x / grid->cell + across * cos(yaw) + along * sin(yaw)),
                        (int)floor(room->transform.position.z / grid->cell - across * sin(yaw) + along * cos(yaw)),
                        (int)lround(room->transform.position.y / grid->height) + tier);
}

/* A written socket, in the room's own cells. */
typedef struct {
    const Json *names, *stair;
    int x, z, tier, way, width;
} OwnSocket;

static OwnSocket parse_socket(const Json *json) {
    const bool is_object = json->type == JSON_OBJECT;
    const Json *width = is_object ? strewi_json_get(json, "width") : NULL;
    OwnSocket socket = {is_object ? strewi_json_get(json, "name") : json,
                        is_object ? strewi_json_get(json, "stair") : NULL, .width = width ? (int)width->number : 1};
    char *rest;
    if (json->key[1]) {
        socket.x = (int)strtol(json->key, &rest, 10);
        socket.z = (int)strtol(rest + 1, &rest, 10);
        socket.tier = *rest == ',' ? (int)strtol(rest + 1, &rest, 10) : 0;
    }
    socket.way = (int)(strchr(way_letters, json->key[strlen(json->key) - 1]) - way_letters);
    return socket;
}

/* One of the cells that have the socket; or with `way` from 0, its neighbour that way in the room's own frame. */
static int socket_cell(const Plan *plan, const Room *room, const OwnSocket *socket, int index, int way) {
    const bool runs_south = socket->way == 1 || socket->way == 3;
    const int step = way < 0 ? 6 : way;
    return cell_under(plan, room, &plan->ruleset->entities[room->entity].cells,
                      socket->x + index * !runs_south + steps_x[step], socket->z + index * runs_south + steps_z[step],
                      socket->tier + (way == 4) - (way == 5));
}

/* The written socket between two cells. Returns which of its cells that is, or -1 if there is none. */
static int socket_between(const Plan *plan, const Room *room, int cell, int other, OwnSocket *socket) {
    const Json *sockets = strewi_json_get(plan->ruleset->entities[room->entity].json, "sockets");
    for (int i = 0; i < sockets->count; i++) {
        *socket = parse_socket(&sockets->items[i]);
        for (int j = 0; j < socket->width; j++)
            if (socket_cell(plan, room, socket, j, -1) == cell &&
                socket_cell(plan, room, socket, j, socket->way) == other)
                return j;
    }
    return -1;
}

static bool names_mate(const char *first, const char *second) {
    size_t last = strlen(first) - 1;
    if (!strchr("<>", first[last]))
        return strcmp(first, second) == 0;
    return strlen(second) == last + 1 && memcmp(first, second, last) == 0 && first[last] + second[last] == '<' + '>';
}

static void assert_mates(const OwnSocket *first, const OwnSocket *second) {
    bool mates = false;
    for (int i = 0; i < item_count(first->names); i++)
        for (int j = 0; j < item_count(second->names); j++)
            mates |= names_mate(item_at(first->names, i)->text, item_at(second->names, j)->text);
    assert_true(mates && first->width == second->width && !first->stair == !second->stair);
}

static int cell_beyond(const LevelLayout *grid, int cell, int way) {
    Cell at = layout_cell(grid, cell);
    return layout_index(grid, at.x + steps_x[way], at.z + steps_z[way], at.tier + (way == 4) - (way == 5));
}

/* The plan must list it once. A flight is open at its foot alone, and its well at its head, as its room was turned. */
static void assert_climbs(const Plan *plan, const Room *room, const OwnSocket *socket, int cell) {
    const LevelLayout *grid = &plan->grid;
    int count = 0;
    for (int i = 0; i < grid->stairs.count; i++) {
        const Stair *stair = &grid->stairs.items[i];
        if ((socket->way == 4 ? stair->flight : stair->well) != cell)
            continue;
        count++;
        assert_int_equal(cell_beyond(grid, stair->flight, 4), stair->well);
        if (!socket->stair)
            continue;
        int own = (int)(strchr(way_letters, *socket->stair->text) - way_letters), back = socket->way == 4 ? 2 : 0;
        assert_int_equal(cell_beyond(grid, cell, stair->direction ^ back),
                         socket_cell(plan, room, socket, 0, own ^ back));
        assert_int_equal(grid->cells[cell] & 15 & ~(1 << (stair->direction ^ back)), 0);
    }
    assert_int_equal(count, 1);
}

/* Returns whether this way is the first of the link that it is part of. */
static bool assert_sockets_meet(const Plan *plan, const Room *rooms[2], int cell, int way) {
    const int other = cell_beyond(&plan->grid, cell, way);
    for (int i = 0; i < 2; i++)
        if (!strewi_json_get(plan->ruleset->entities[rooms[i]->entity].json, "sockets"))
            return true;
    OwnSocket first = {0}, second = {0}, again = {0};
    const int index = socket_between(plan, rooms[0], cell, other, &first);
    assert_true(index >= 0 && socket_between(plan, rooms[1], other, cell, &second) >= 0);
    assert_mates(&first, &second);
    for (int i = 0; i < first.width; i++) {
        int own = socket_cell(plan, rooms[0], &first, i, -1);
        assert_true(plan->grid.cells[own] >> way & 1);
        assert_true(socket_between(plan, rooms[1], cell_beyond(&plan->grid, own, way), own, &again) >= 0);
        assert_ptr_equal(again.names, second.names);
    }
    if (way >= 4)
        assert_climbs(plan, rooms[0], &first, cell);
    return index == 0;
}

/* Each end that has sockets has one there, which is open whole; and if both have, they mate. */
static void assert_corridor_mates(const Plan *plan, const RoomLink *link) {
    OwnSocket ends[2] = {{0}};
    for (int end = 0; end < 2; end++) {
        const Room *room = &plan->rooms.items[link->rooms[end]];
        const Side side = link->doorways[end];
        if (!strewi_json_get(plan->ruleset->entities[room->entity].json, "sockets"))
            continue;
        assert_true(socket_between(plan, room, side.cell, cell_beyond(&plan->grid, side.cell, side.direction),
                                   &ends[end]) >= 0);
        for (int i = 0; i < ends[end].width; i++)
            assert_true(plan->grid.cells[socket_cell(plan, room, &ends[end], i, -1)] >> side.direction & 1);
    }
    if (ends[0].names && ends[1].names)
        assert_mates(&ends[0], &ends[1]);
}

JudgedSockets list_sockets(Arena *arena, const Plan *plan) {
    const LevelLayout *grid = &plan->grid;
    JudgedSockets list = {0};
    for (int i = 0; i < plan->rooms.count; i++) {
        const Room *room = &plan->rooms.items[i];
        const Json *sockets = strewi_json_get(plan->ruleset->entities[room->entity].json, "sockets");
        for (int j = 0; sockets && j < sockets->count; j++) {
            const OwnSocket own = parse_socket(&sockets->items[j]);
            const int cell = socket_cell(plan, room, &own, 0, -1);
            const double yaw = 2 * atan2((double)room->transform.rotation.y, (double)room->transform.rotation.w),
                         across = steps_x[own.way] * (double)room->transform.scale.x, along = steps_z[own.way];
            const int x = (int)lround(across * cos(yaw) + along * sin(yaw)),
                      z = (int)lround(along * cos(yaw) - across * sin(yaw));
            int way = own.way < 4 ? 0 : own.way;
            while (steps_x[way] != x || steps_z[way] != z)
                way++;
            const Point first = layout_position(grid, cell),
                        last = layout_position(grid, socket_cell(plan, room, &own, own.width - 1, -1));
            PUSH(arena, list,
                 (JudgedSocket){item_at(own.names, 0)->text,
                                i,
                                way,
                                own.width,
                                grid->cells[cell] >> way & 1,
                                {(first.x + last.x + x * grid->cell) / 2, first.y + (way == 4) * grid->height,
                                 (first.z + last.z + z * grid->cell) / 2}});
        }
    }
    return list;
}

/* For each cell, the index of the room that claims it, plus one. */
static int *claim_cells(Arena *arena, const Plan *plan) {
    int *owners = ALLOCATE(arena, int, plan->grid.cell_count);
    for (int i = 0; i < plan->rooms.count; i++) {
        const Room *room = &plan->rooms.items[i];
        Footprint footprint = plan->ruleset->entities[room->entity].cells;
        if (!footprint.cells)
            footprint = (Footprint){room->max.x - room->min.x + 1, room->max.z - room->min.z + 1, 1, NULL};
        for (int own = 0; own < footprint.width * footprint.depth * footprint.tiers; own++) {
            if (footprint.cells && !footprint.cells[own])
                continue;
            int row = own / footprint.width;
            int cell =
                cell_under(plan, room, &footprint, own % footprint.width, row % footprint.depth, row / footprint.depth);
            assert_true(cell >= 0);
            assert_int_equal(owners[cell], 0);
            assert_true(footprint.tiers > 1 || plan->grid.cells[cell] & CELL_OPEN);
            owners[cell] = i + 1;
        }
    }
    return owners;
}

Verdict judge_plan(Arena *arena, const Plan *plan) {
    const LevelLayout *grid = &plan->grid;
    const int *owners = claim_cells(arena, plan);
    Verdict verdict = {ALLOCATE(arena, JudgedRoom, plan->rooms.count), plan->rooms.count, 0};
    Integers *neighbours = ALLOCATE(arena, Integers, plan->rooms.count), queue = {0};
    int links = 0;
    for (int cell = 0; cell < grid->cell_count; cell++)
        for (int way = 0; way < 6; way++) {
            assert_true(!grid->cells[cell] || plan->room_of[cell] == owners[cell]);
            if (!(grid->cells[cell] >> way & 1))
                continue;
            int other = cell_beyond(grid, cell, way);
            assert_true(other >= 0 && grid->cells[other] & CELL_OPEN &&
                        grid->cells[other] >> (way < 4 ? way ^ 2 : way ^ 1) & 1);
            if (owners[other] == owners[cell])
                continue;
            if (!owners[cell] || !owners[other]) {
                assert_true(grid->room_links.count > 0);
                continue;
            }
            const Room *rooms[2] = {&plan->rooms.items[owners[cell] - 1], &plan->rooms.items[owners[other] - 1]};
            if (!assert_sockets_meet(plan, rooms, cell, way))
                continue;
            PUSH(arena, neighbours[owners[cell] - 1], owners[other] - 1);
            links++;
        }
    for (int i = 0; i < grid->room_links.count; i++) {
        const RoomLink *link = &grid->room_links.items[i];
        if (!link->corridor.count)
            continue;
        assert_corridor_mates(plan, link);
        for (int end = 0; end < 2; end++, links++)
            PUSH(arena, neighbours[link->rooms[end]], link->rooms[!end]);
    }
    for (int i = 0; i < verdict.room_count; i++)
        verdict.rooms[i] = (JudgedRoom){grid->rooms.items[i].entity, i ? -1 : 0, neighbours[i].count};
    PUSH(arena, queue, 0);
    for (int head = 0; head < queue.count; head++)
        for (int i = 0, room = queue.items[head]; i < neighbours[room].count; i++) {
            int next = neighbours[room].items[i];
            if (verdict.rooms[next].steps < 0) {
                verdict.rooms[next].steps = verdict.rooms[room].steps + 1;
                PUSH(arena, queue, next);
            }
        }
    verdict.loops = links / 2 - (queue.count - 1);
    return verdict;
}

void assert_all_reachable(Arena *arena, const Plan *plan) {
    const LevelLayout *grid = &plan->grid;
    bool *seen = ALLOCATE(arena, bool, grid->cell_count);
    Integers pending = {0};
    PUSH(arena, pending, grid->entry);
    while (pending.count) {
        int cell = pending.items[--pending.count];
        for (int way = 0; way < 6 && !seen[cell]; way++)
            if (grid->cells[cell] >> way & 1)
                PUSH(arena, pending, cell_beyond(grid, cell, way));
        seen[cell] = true;
    }
    for (int cell = 0; cell < grid->cell_count; cell++)
        assert_true(seen[cell] == ((grid->cells[cell] & CELL_OPEN) != 0));
}

int count_rooms(const Verdict *verdict, const char *name) {
    int count = 0;
    for (int i = 0; i < verdict->room_count; i++)
        count += strcmp(verdict->rooms[i].name, name) == 0;
    return count;
}

const char *fixture_on(const Plan *plan, int cell, int direction) {
    Point centre = layout_position(&plan->grid, cell);
    const char *found = NULL;
    for (int i = 0; i < plan->fixtures.count; i++) {
        const Fixture *fixture = &plan->fixtures.items[i];
        Point at = fixture->transform.position;
        if (fabs(at.x - centre.x - steps_x[direction] * plan->grid.cell / 2) + fabs(at.y - centre.y) +
                fabs(at.z - centre.z - steps_z[direction] * plan->grid.cell / 2) >
            1e-6)
            continue;
        assert_null(found);
        found = plan->ruleset->entities[fixture->reference.entity].level.name;
    }
    return found;
}
