/* The layout `floorplan`. The judge reads only the finished grid, and the test's own list of rooms. */
#include "tests/arena_fixture.h"
#include "tests/support/cooking.h"
#include "tests/support/prefab_judge.h"

enum { MAX_KINDS = 8, WIDEST = 40 };

typedef struct {
    const char *name;
    int count;
    double share;
    int min_cells[2];
    bool exterior;
    unsigned joins; /* a bit for each kind */
    int tier;       /* plus one, or 0 for any */
} Kind;

/* The first kind is the entrance. */
typedef struct {
    int width, depth, tiers;
    char rows[WIDEST][WIDEST + 1]; /* empty for a whole rectangle */
    Kind kinds[MAX_KINDS];
} House;

typedef struct {
    int rooms, oblongs, slivers, near_share; /* the last three leave out rooms that others join */
    int doorways, by_corner;
} Looks;

static const House target = {11, 9, 1,
                             .kinds = {{"hall", 1, 1, {2, 2}, .joins = 0},
                                       {"living", 1, 3.5, {4, 4}, true, .joins = 1},
                                       {"kitchen", 1, 1.5, {3, 3}, .joins = 3},
                                       {"bedroom", 2, 2, {3, 3}, true, .joins = 3}}};

static int count_kinds(const House *house) {
    int count = 0;
    while (count < MAX_KINDS && house->kinds[count].name)
        count++;
    return count;
}

static const char *write_kind(Arena *scratch, const House *house, const Kind *kind) {
    const char *joins = "";
    for (int i = 0; i < count_kinds(house); i++)
        if (kind->joins >> i & 1)
            joins = strewi_format(scratch, "%s'%s',", joins, house->kinds[i].name);
    return strewi_format(scratch, "'%s':{'count':%d,'share':%g,'min_cells':[%d,%d],'exterior':%s%s%s},", kind->name,
                         kind->count, kind->share, kind->min_cells[0], kind->min_cells[1],
                         kind->exterior ? "true" : "false",
                         *joins ? strewi_format(scratch, ",'joins':[%s]", joins) : "",
                         kind->tier ? strewi_format(scratch, ",'tier':%d", kind->tier - 1) : "");
}

static const char *write_house(Arena *scratch, const House *house) {
    const char *cells = house->rows[0][0] ? "" : strewi_format(scratch, "%d,%d", house->width, house->depth);
    const char *rooms = "", *entities = "";
    for (int z = 0; z < house->depth && house->rows[0][0]; z++)
        cells = strewi_format(scratch, "%s'%s',", cells, house->rows[z]);
    for (int i = 0; i < count_kinds(house); i++) {
        rooms = strewi_format(scratch, "%s%s", rooms, write_kind(scratch, house, &house->kinds[i]));
        entities = strewi_format(scratch, "%s'%s':{'kind':'room'},", entities, house->kinds[i].name);
    }
    return strewi_format(scratch,
                         "{'grid':{'cell':1.2,'height':2.6},'layout':{'type':'floorplan','cells':[%s],'tiers':%d,"
                         "'entrance':'%s','rooms':{%s}},'entities':{%s}}",
                         cells, house->tiers, house->kinds[0].name, rooms, entities);
}

static int room_at(const Plan *plan, int x, int z, int tier) {
    return plan_room(plan, layout_index(&plan->grid, x, z, tier));
}

static int kind_of(const Plan *plan, const House *house, int room) {
    int kind = 0;
    while (house->kinds[kind].name && strcmp(house->kinds[kind].name, plan->grid.rooms.items[room].entity) != 0)
        kind++;
    return kind;
}

static bool has_block(const Plan *plan, int room, Cell corner, int width, int depth) {
    for (int i = 0; i < width * depth; i++)
        if (room_at(plan, corner.x + i % width, corner.z + i / width, corner.tier) != room)
            return false;
    return true;
}

/* Without leaving it, and without using a stair. */
static int count_joined_cells(Arena *scratch, const Plan *plan, int room, bool *seen) {
    const Integers *cells = &plan->grid.rooms.items[room].cells;
    Integers queue = {0};
    PUSH(scratch, queue, cells->items[0]);
    seen[cells->items[0]] = true;
    for (int head = 0; head < queue.count; head++)
        for (int side = 0; side < 4; side++) {
            int next = plan_beside(plan, queue.items[head], side);
            if (plan->grid.cells[queue.items[head]] >> side & 1 && plan_room(plan, next) == room && !seen[next]) {
                seen[next] = true;
                PUSH(scratch, queue, next);
            }
        }
    return queue.count;
}

static bool is_by_corner(const Plan *plan, int cell, int side) {
    return plan_room(plan, plan_beside(plan, cell, (side + 1) & 3)) != plan_room(plan, cell) ||
           plan_room(plan, plan_beside(plan, cell, (side + 3) & 3)) != plan_room(plan, cell);
}

static void judge_room(const Plan *plan, const House *house, int room, Looks *looks) {
    const int own = kind_of(plan, house, room);
    const Kind *kind = &house->kinds[own];
    const Integers *cells = &plan->grid.rooms.items[room].cells;
    const Room *bounds = &plan->rooms.items[room];
    bool fits = false, is_wide = false, is_outside = false, is_joined = false, is_hub = !own;
    double shares = 0;
    for (int i = 0; i < count_kinds(house); i++) {
        is_hub |= house->kinds[i].joins >> own & 1;
        shares += house->kinds[i].count * house->kinds[i].share;
    }
    for (int i = 0; i < cells->count; i++) {
        const int cell = cells->items[i];
        const Cell at = layout_cell(&plan->grid, cell);
        assert_true(at.tier == bounds->min.tier && (!kind->tier || at.tier == kind->tier - 1));
        fits = fits || has_block(plan, room, at, kind->min_cells[0], kind->min_cells[1]) ||
               has_block(plan, room, at, kind->min_cells[1], kind->min_cells[0]);
        is_wide = is_wide || has_block(plan, room, at, 2, 2);
        for (int way = 0; way < WAY_COUNT; way++) {
            is_outside |= way < 4 && plan_room(plan, plan_beside(plan, cell, way)) < 0;
            const int other = plan->grid.cells[cell] >> way & 1 ? plan_room(plan, plan_through(plan, cell, way)) : room;
            assert_true(other >= 0);
            if (other == room)
                continue;
            const int beyond = kind_of(plan, house, other);
            is_joined |= kind->joins >> beyond & 1 || way == DOWN;
            assert_true(way >= 4 || !kind->joins || !house->kinds[beyond].joins || kind->joins >> beyond & 1 ||
                        house->kinds[beyond].joins >> own & 1);
            assert_true(way >= 4 || !plan_is_stair(plan, cell));
            assert_true(is_hub || beyond != own || way >= 4);
            looks->doorways += !is_hub;
            looks->by_corner += !is_hub && is_by_corner(plan, cell, way);
        }
    }
    assert_true(fits);
    assert_true(is_outside || !kind->exterior);
    assert_true(is_joined || !kind->joins);
    const double ratio = cells->count / (plan->order.count * kind->share / shares);
    looks->rooms += !is_hub;
    looks->oblongs +=
        !is_hub && cells->count == (bounds->max.x - bounds->min.x + 1) * (bounds->max.z - bounds->min.z + 1);
    looks->slivers += !is_hub && !is_wide;
    looks->near_share += !is_hub && ratio > 0.7 && ratio < 1.4;
}

static void judge_house(Arena *scratch, const Plan *plan, const House *house, Looks *looks) {
    const LevelLayout *grid = &plan->grid;
    int counts[MAX_KINDS] = {0};
    bool *seen = ALLOCATE(scratch, bool, grid->cell_count);
    for (int cell = 0; cell < grid->cell_count; cell++) {
        const Cell at = layout_cell(grid, cell);
        const bool belongs = !house->rows[0][0] || house->rows[at.z][at.x] == '.';
        assert_true(plan_is_open(plan, cell) == belongs && (plan_room(plan, cell) >= 0) == belongs);
    }
    for (int room = 0; room < plan->rooms.count; room++) {
        counts[kind_of(plan, house, room)]++;
        assert_int_equal(count_joined_cells(scratch, plan, room, seen), grid->rooms.items[room].cells.count);
        judge_room(plan, house, room, looks);
    }
    for (int i = 0; i < count_kinds(house); i++)
        assert_int_equal(counts[i], house->kinds[i].count);
    assert_all_reachable(scratch, plan);
    assert_int_equal(grid->stairs.count, house->tiers - 1);
    assert_int_equal(grid->front_doors.count, 1);
    const Side door = grid->front_doors.items[0];
    assert_true(door.cell == grid->entry && plan_has_floor(plan, door.cell) && !layout_cell(grid, door.cell).tier);
    assert_int_equal(kind_of(plan, house, plan_room(plan, door.cell)), 0);
    for (int cell = door.cell; (cell = plan_beside(plan, cell, door.direction)) >= 0;)
        assert_false(plan_is_open(plan, cell));
}

static void judge_seeds(const House *house, int first, int count, Looks *looks) {
    Arena *outer = strewi_arena_create(arena);
    const char *text = write_house(outer, house);
    const Ruleset *ruleset = try_ruleset(outer, &diagnostics, text);
    for (int seed = first; seed < first + count; seed++) {
        Arena *scratch = strewi_arena_create(outer);
        const Plan *plan = ruleset ? try_plan(scratch, &diagnostics, ruleset, seed) : NULL;
        if (!plan) {
            print_error("seed %d: %s\n%s\n", seed, diagnostics.items[0].message, text);
            fail();
        }
        judge_house(scratch, plan, house, looks);
        strewi_arena_destroy(scratch);
    }
    strewi_arena_destroy(outer);
}

static void a_house_is_sound_and_plausible_on_every_seed(void **state) {
    (void)state;
    Looks looks = {0};
    judge_seeds(&target, 0, seed_count(), &looks);
    assert_int_equal(looks.slivers, 0);
    assert_between(looks.oblongs, 0.95 * looks.rooms, looks.rooms);
    assert_between(looks.near_share, 0.95 * looks.rooms, looks.rooms);
    assert_between(looks.by_corner, 0.85 * looks.doorways, looks.doorways);
}

static int draw(uint64_t *bits, int min, int max) {
    *bits = hash_join(*bits, 0);
    return min + index_of(*bits, max - min + 1);
}

/* A rectangle, an L, a U, a ring round a court, an ellipse or a rectangle with a corner cut off. Returns its area. */
static int draw_footprint(uint64_t *bits, House *house, int form) {
    const int width = house->width, depth = house->depth;
    const int arm = draw(bits, 5, max_int(width / 2, 5)), base = draw(bits, 5, max_int(depth / 2, 5));
    const int flip = draw(bits, 0, 1);
    int area = 0;
    for (int i = 0; i < width * depth; i++) {
        const int x = i % width, z = flip ? depth - 1 - i / width : i / width;
        const double across = (2.0 * x + 1) / width - 1, along = (2.0 * z + 1) / depth - 1;
        const bool is_out = form == 4   ? across * across + along * along > 1
                            : form == 5 ? x + z < min_int(width, depth) / 2
                                        : form && x >= arm && z >= base && (form < 2 || x < width - arm) &&
                                              (form < 3 || z < depth - base);
        house->rows[i / width][x] = is_out ? '#' : '.';
        area += !is_out;
    }
    return area;
}

/* The rooms' least areas come to no more than half of each tier. */
static House draw_house(int seed) {
    static const char *const names[MAX_KINDS] = {"hall", "a", "b", "c", "d", "e", "f", "g"};
    uint64_t bits = (uint64_t)seed;
    House house = {.tiers = draw(&bits, 0, 2) ? 1 : 2};
    house.tiers += house.tiers > 1 ? draw(&bits, 0, 1) : 0;
    house.width = draw(&bits, 8, 24);
    house.depth = draw(&bits, 8, 18);
    const int form = draw(&bits, 0, 5);
    int free = draw_footprint(&bits, &house, form) / 2 - 9, rooms = 0;
    house.kinds[0] = (Kind){"hall", house.tiers, 1.5, {1, 1}, .joins = 0};
    house.kinds[0].min_cells[0] = house.kinds[0].min_cells[1] = draw(&bits, 1, 2);
    for (int i = 1, last = draw(&bits, 1, MAX_KINDS - 1); i <= last; i++) {
        Kind kind = {names[i], .count = draw(&bits, 0, 2) ? 1 : 2};
        kind.count += kind.count > 1 ? draw(&bits, 0, 3) : 0;
        kind.min_cells[0] = draw(&bits, 1, 4);
        kind.min_cells[1] = draw(&bits, 2, 4);
        kind.share = draw(&bits, 2, 8) / 2.0;
        kind.exterior = !draw(&bits, 0, 2);
        kind.joins = draw(&bits, 0, 3) ? 1U << draw(&bits, 0, i - 1) : 0;
        kind.joins |= kind.joins && (kind.count > 1 || draw(&bits, 0, 1));
        kind.tier = kind.joins <= 1 && !draw(&bits, 0, 2) ? draw(&bits, 1, house.tiers) : 0;
        free -= kind.count * max_int(kind.min_cells[0], 2) * kind.min_cells[1];
        rooms += kind.count;
        if (free < 0 || rooms > 16)
            break;
        house.kinds[i] = kind;
    }
    return house;
}

static void random_rooms_fill_random_footprints(void **state) {
    (void)state;
    Looks looks = {0};
    for (int seed = 0; seed < seed_count(); seed++) {
        const House house = draw_house(seed);
        judge_seeds(&house, seed, 1, &looks);
    }
    assert_between(looks.slivers, 0, 0.02 * looks.rooms);
}

static void a_thousand_rooms_line_their_corridors(void **state) {
    (void)state;
    const Kind office = {"office", 1000, 1, {3, 3}, .joins = 1},
               bedroom = {"bedroom", 1000, 1, {3, 3}, true, .joins = 1};
    const House houses[] = {{150, 105, 1, .kinds = {{"corridor", 1, 220, {1, 1}, .joins = 0}, office}},
                            {84, 10, 20, .kinds = {{"corridor", 20, 12, {1, 1}, .joins = 0}, bedroom}},
                            {42, 18, 20,
                             .kinds = {{"corridor", 20, 9, {1, 1}, .joins = 0},
                                       {"hall", 200, 0.7, {1, 1}, .joins = 1},
                                       {"living", 200, 3, {3, 4}, true, .joins = 2},
                                       {"bedroom", 200, 2, {3, 3}, true, .joins = 2},
                                       {"bath", 200, 0.7, {2, 2}, .joins = 2},
                                       {"kitchen", 200, 1, {2, 2}, .joins = 6}}}};
    for (int i = 0; i < COUNT_OF(houses); i++) {
        Looks looks = {0};
        judge_seeds(&houses[i], 0, 1 + seed_count() / 500, &looks);
        assert_between(looks.near_share, 0.75 * looks.rooms, looks.rooms);
    }
}

#define ROOMS "'hall':{'kind':'room'},'den':{'kind':'room'},'bed':{'kind':'room'}"

static const char *write_layout(const char *fields) {
    return strewi_format(arena, "{'grid':{'cell':1},'layout':{'type':'floorplan',%s},'entities':{" ROOMS "}}", fields);
}

static void the_front_door_is_on_side_0_of_a_shape(void **state) {
    (void)state;
    static const char *const outlines[] = {"[-3,2],[9,2],[9,14],[-3,14]", "[9,14],[9,2],[-3,2],[-3,14]",
                                           "[9,14],[-3,14],[-3,2],[9,2]", "[-3,2],[-3,14],[9,14],[9,2]"};
    for (int side = 0; side < 4; side++) {
        const Ruleset *ruleset = load_ruleset(
            arena,
            strewi_format(arena,
                          "{'grid':{'cell':1},'shapes':{'site':{'polygon':[%s],'holes':[[2,7],[4,7],[4,9],[2,9]]}},"
                          "'layout':{'type':'floorplan','shape':'site','entrance':'hall','rooms':{'hall':1,"
                          "'den':{'share':3},'bed':[2,4]}},'entities':{" ROOMS "}}",
                          outlines[side]));
        for (int seed = 0; seed < 10; seed++) {
            const Plan *plan = make_plan(arena, ruleset, seed);
            assert_int_equal(plan->order.count, 12 * 12 - 4);
            assert_true(room_at(plan, -3, 2, 0) >= 0 && room_at(plan, 3, 8, 0) < 0);
            assert_int_equal(plan->grid.front_doors.items[0].direction, side);
            assert_int_equal(plan_beside(plan, plan->grid.entry, side), -1);
        }
    }
}

static void a_hall_without_a_count_is_on_every_tier_unless_a_landing_is(void **state) {
    (void)state;
    const Plan *plan = make_plan(
        arena, load_ruleset(arena, write_layout("'cells':[9,8,3],'entrance':'hall','rooms':{'hall':{},'bed':6}")), 0);
    assert_int_equal(plan->rooms.count, 9);
    plan =
        make_plan(arena,
                  load_ruleset(arena, write_layout("'cells':[9,8],'tiers':2,'entrance':'hall','rooms':{'hall':{},"
                                                   "'den':{'tier':1,'joins':'hall'},'bed':{'count':3,'joins':'den'}}")),
                  0);
    assert_int_equal(plan->rooms.count, 5);
    assert_string_equal(plan->grid.rooms.items[plan_room(plan, plan->grid.stairs.items[0].well)].entity, "den");
}

static void what_cannot_be_built_is_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'rooms':{'hall':1}", "needs either \"cells\""},
        {"'cells':['..#..'],'rooms':{'hall':1}", "no cells lead from 0,0 to 3,0"},
        {"'cells':[4,4],'rooms':{'hall':1,'bed':{'count':2,'min_cells':3}}", "at least 19 cells, most of all \"bed\""},
        {"'cells':[9,4],'rooms':{'hall':1,'bed':{'min_cells':5}}", "5 by 5 cells for room \"bed\" fit nowhere"},
        {"'cells':[9,9],'rooms':{'hall':1,'bed':{'count':40,'exterior':true}}", "only 32 cells have one"},
        {"'cells':[9,9],'rooms':{'hall':1,'bed':{'joins':'hal'}}", "hall"},
        {"'cells':[9,9],'entrance':'den','rooms':{'hall':1}", "is not among \"rooms\""},
        {"'cells':[9,9],'front':'N','rooms':{'hall':1}", "does nothing without an \"entrance\""},
        {"'cells':[9,9],'rooms':{'hall':{'tier':1}}", "the top tier is 0"},
        {"'cells':[9,1,2],'rooms':{'hall':2}", "the stairs need 2 by 3 cells"},
        {"'cells':[9,9,2],'rooms':{'hall':1}", "no room is sure to be on tier 1"},
        {"'cells':[9,9],'rooms':{}", "no room is sure to be on tier 0"},
        {"'cells':[9,9],'entrance':'hall','rooms':{'hall':{'count':2,'joins':'hall'},'den':{'joins':'bed'},'bed':{'"
         "joins':'den'}}",
         "no chain"},
        {"'cells':[5,5],'rooms':{'hall':1,'bed':{'count':2,'min_cells':3}}", "room \"bed\" most often lacked space"}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_contains(plan_error(arena, write_layout(cases[i][0])), cases[i][1]);
}

static void locks_and_stairs_keep_the_guarantee(void **state) {
    (void)state;
    for (int seed = 0; seed < 20; seed++) {
        Cooked cooked = cook_text(
            seed,
            "{'grid':{'cell':1.5,'height':2.6},'agent':{'radius':0.3},'layout':{'type':'floorplan','cells':[10,8,2],"
            "'entrance':'hall','rooms':{'hall':{},'den':{'share':3},'bed':{'count':5,'share':2}}},"
            "'locks':{'brass':{'door':'leaf','key':'key'}},'entities':{" ROOMS ",'slab':{'kind':'floor'},"
            "'Wall':{'kind':'wall'},'Frame':{'kind':'wall','gap':1},'leaf':{'kind':'door'},'key':{'kind':'key'},"
            "'steps':{'kind':'stair'},'me':{'kind':'start'}},'rules':{'floors':{'on':'floor','place':'slab'},"
            "'walls':{'on':'wall','place':'Wall'},'stairs':{'on':'stair','place':'steps'},'spawn':{'on':'entry',"
            "'place':'me'},'front':{'on':'doorway','place':'Frame','where':{'behind':'nothing'}}}}");
        assert_int_equal(cooked_count(&cooked, "front", NULL), 1);
        assert_int_equal(cooked_count(&cooked, "brass", NULL), 2);
        cooked_free(&cooked);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_house_is_sound_and_plausible_on_every_seed),
        TEST(random_rooms_fill_random_footprints),
        TEST(a_thousand_rooms_line_their_corridors),
        TEST(the_front_door_is_on_side_0_of_a_shape),
        TEST(a_hall_without_a_count_is_on_every_tier_unless_a_landing_is),
        TEST(what_cannot_be_built_is_named),
        TEST(locks_and_stairs_keep_the_guarantee),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
