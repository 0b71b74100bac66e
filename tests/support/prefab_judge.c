#include "tests/support/prefab_judge.h"

#include "lib/cook/cook.h"
#include "tests/test.h"

static const int steps_x[] = {0, 1, 0, -1}, steps_z[] = {-1, 0, 1, 0};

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

/* The names of the written socket between two cells, or NULL. */
static const Json *socket_between(const Plan *plan, const Room *room, int cell, int other) {
    const Entity *entity = &plan->ruleset->entities[room->entity];
    const Json *sockets = strewi_json_get(entity->json, "sockets");
    for (int i = 0; i < sockets->count; i++) {
        char *rest;
        int x = (int)strtol(sockets->items[i].key, &rest, 10), z = (int)strtol(rest + 1, &rest, 10);
        int tier = *rest == ',' ? (int)strtol(rest + 1, &rest, 10) : 0, side = (int)(strchr("NESW", rest[1]) - "NESW");
        if (cell_under(plan, room, &entity->cells, x, z, tier) == cell &&
            cell_under(plan, room, &entity->cells, x + steps_x[side], z + steps_z[side], tier) == other)
            return sockets->items[i].type == JSON_OBJECT ? strewi_json_get(&sockets->items[i], "name")
                                                         : &sockets->items[i];
    }
    return NULL;
}

static void assert_sockets_meet(const Plan *plan, const Room *rooms[2], int cell, int other) {
    for (int i = 0; i < 2; i++)
        if (!strewi_json_get(plan->ruleset->entities[rooms[i]->entity].json, "sockets"))
            return;
    const Json *first = socket_between(plan, rooms[0], cell, other),
               *second = socket_between(plan, rooms[1], other, cell);
    assert_non_null(first);
    assert_non_null(second);
    bool shared = false;
    for (int i = 0; i < item_count(first); i++)
        for (int j = 0; j < item_count(second); j++)
            shared |= strcmp(item_at(first, i)->text, item_at(second, j)->text) == 0;
    assert_true(shared);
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

static int cell_beyond(const LevelLayout *grid, int cell, int way) {
    Cell at = layout_cell(grid, cell);
    return way < 4 ? layout_index(grid, at.x + steps_x[way], at.z + steps_z[way], at.tier)
                   : layout_index(grid, at.x, at.z, at.tier + (way == 4 ? 1 : -1));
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
            assert_true(owners[cell] && owners[other]);
            assert_sockets_meet(
                plan, (const Room *[2]){&plan->rooms.items[owners[cell] - 1], &plan->rooms.items[owners[other] - 1]},
                cell, other);
            PUSH(arena, neighbours[owners[cell] - 1], owners[other] - 1);
            links++;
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
