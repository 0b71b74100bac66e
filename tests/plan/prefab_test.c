/* Sockets, markers and footprints that come from a room's mesh file. */
#include "tests/kit_fixture.h"
#include "tests/support/prefab_judge.h"

/* The triangle, stretched to 8 by 4 m and laid flat, with the nodes beside it. */
static const char *room_text(const char *nodes, int node_count, const char *fields) {
    const char *children = "1";
    for (int i = 0; i < node_count; i++)
        children = strewi_format(arena, "%s,%d", children, i + 2);
    save_gltf("room.gltf",
              strewi_format(arena,
                            "'nodes':[{'translation':[100,0,0],'children':[%s]},{'mesh':0,'name':'socket_mesh',"
                            "'translation':[-4,0,-2],'rotation':[0.70710678,0,0,0.70710678],'scale':[8,2,1]},%s]",
                            children, nodes));
    return strewi_format(arena,
                         "{'layout':{'type':'rooms','start':'room','rooms':{'nook':[1,3]},'partial':true},'entities':{"
                         "'room':{'kind':'room','mesh':'prefab/room.gltf','import':{'pivot':'bottom'%s},"
                         "'nook':{'kind':'room','cells':[1,1],'sockets':{'0,0/S':'b'}},'bricks':{'kind':'wall'}}}",
                         fields);
}

/* The names of the socket on a side, each followed by a space. */
static const char *names_on(const Plan *plan, int x, int z, int direction) {
    int index = table_get(&plan->socket_sides, side_hash((Cell){x, z, 0}, direction));
    const char *text = "";
    for (int i = 0; index >= 0 && i < plan->socket_names.items[index].count; i++)
        text = strewi_format(arena, "%s%s ", text, plan->socket_names.items[index].items[i]);
    return text;
}

#define NODES                                                                                                          \
    "{'name':'SOCKET_a+c.001','translation':[-2,0,-2]},{'name':'socket_b','translation':[4.1,1,0]},"                   \
    "{'name':'any','translation':[2,0,2],'extras':{'socket':{'name':'d','plug':'bricks'}}},"                           \
    "{'name':'marker_loot','translation':[-3,1,1],'rotation':[0,0.70710678,0,0.70710678]},"                            \
    "{'name':'marker_loot','translation':[3,0,1]},{'translation':[0,0,0],'extras':{'marker':'patrol'}}"

static void nodes_and_extras_give_sockets_and_markers(void **state) {
    (void)state;
    const Plan *plan = make_plan(arena, load_ruleset(arena, room_text(NODES, 6, "}")), 0);
    assert_int_equal(plan->grid.rooms.items[0].cells.count, 2);
    assert_string_equal(names_on(plan, 0, 0, NORTH), "a c ");
    assert_string_equal(names_on(plan, 1, 0, EAST), "b ");
    assert_string_equal(names_on(plan, 1, 0, SOUTH), "d ");
    assert_string_equal(names_on(plan, 0, 0, WEST), "");
    assert_int_equal(plan->room_of[layout_index(&plan->grid, 2, 0, 0)], 2);
    assert_string_equal(fixture_on(plan, layout_index(&plan->grid, 1, 0, 0), SOUTH), "bricks");
    const Marker *markers = plan->markers.items;
    assert_int_equal(plan->markers.count, 3);
    assert_string_equal(markers[0].type, "loot");
    assert_string_equal(markers[2].type, "patrol");
    assert_true(markers[0].id != markers[1].id);
    assert_near(markers[0].transform.position.x, 1, 1e-4);
    assert_near(markers[0].transform.position.y, 1, 1e-4);
    assert_near(markers[0].transform.position.z, 3, 1e-4);
    assert_near(quaternion_rotate(markers[0].transform.rotation, vector(0, 0, 1)).x, 1, 1e-5);
    assert_int_equal(markers[1].cell, layout_index(&plan->grid, 1, 0, 0));
}

static void nodes_follow_the_import_and_yield_to_written_sockets(void **state) {
    (void)state;
    const Plan *plan =
        make_plan(arena, load_ruleset(arena, room_text(NODES, 6, ",'front':'-Z'},'sockets':{'0,0/N':'e'}")), 0);
    assert_string_equal(names_on(plan, 1, 0, SOUTH), "a c ");
    assert_string_equal(names_on(plan, 0, 0, WEST), "b ");
    assert_string_equal(names_on(plan, 0, 0, NORTH), "e ");
}

static void nodes_give_directed_wide_and_vertical_sockets(void **state) {
    (void)state;
    room_text("{'name':'socket_way>*2.001','translation':[0,0,-2]},"
              "{'translation':[0,0,2],'extras':{'socket':{'name':'arch','width':2}}},"
              "{'name':'socket_hatch','translation':[-2.1,3.8,0]},"
              "{'translation':[2,0,0],'extras':{'socket':{'name':'pit>'}}}",
              4, "}");
    const Plan *plan = make_plan(
        arena,
        load_ruleset(
            arena, "{'grid':{'cell':4,'height':4},'layout':{'type':'rooms','start':'room','rooms':{'lane':1,'porch':1,"
                   "'loft':1,'cellar':1}},'entities':{"
                   "'room':{'kind':'room','mesh':'prefab/room.gltf','import':{'pivot':'bottom'}},"
                   "'lane':{'kind':'room','cells':[2,1],'sockets':{'0,0/S':{'name':'way<','width':2}}},"
                   "'porch':{'kind':'room','cells':[1,2],'sockets':{'0,0/E':{'name':'arch','width':2}}},"
                   "'loft':{'kind':'room','cells':[1,1],'sockets':{'D':'hatch'}},"
                   "'cellar':{'kind':'room','cells':[1,1],'sockets':{'U':'pit<'}}}}"),
        0);
    const LevelLayout *grid = &plan->grid;
    assert_int_equal(grid->cells[layout_index(grid, 0, 0, 1)],
                     CELL_OPEN | OPEN_NORTH | OPEN_EAST | OPEN_SOUTH | OPEN_UP);
    assert_int_equal(grid->cells[layout_index(grid, 1, 0, 1)],
                     CELL_OPEN | OPEN_NORTH | OPEN_WEST | OPEN_SOUTH | OPEN_DOWN);
    static const struct {
        Cell cell;
        const char *room;
    } expected[] = {{{0, -1, 1}, "lane"}, {{1, -1, 1}, "lane"}, {{0, 1, 1}, "porch"},
                    {{1, 1, 1}, "porch"}, {{0, 0, 2}, "loft"},  {{1, 0, 0}, "cellar"}};
    for (int i = 0; i < COUNT_OF(expected); i++) {
        int room = plan_room(plan, layout_index(grid, expected[i].cell.x, expected[i].cell.z, expected[i].cell.tier));
        assert_true(room >= 0);
        assert_string_equal(grid->rooms.items[room].entity, expected[i].room);
    }
}

static void a_node_off_the_outline_is_an_error(void **state) {
    (void)state;
    assert_contains(plan_error(arena, room_text("{'name':'socket_b','translation':[0,0,2]}", 1, "}")),
                    "node \"socket_b\" is at [0, 0, 2], which is not the middle of a cell's side");
    assert_contains(plan_error(arena, room_text("{'name':'socket_b*2','translation':[2,0,2]}", 1, "}")),
                    "is not the middle of 2 sides in a line");
    assert_contains(plan_error(arena, room_text("{'extras':{'socket':5}}", 1, "}")), "must be a name or a list");
}

int main(void) {
    test_folder = "prefab";
    const struct CMUnitTest tests[] = {
        TEST(nodes_and_extras_give_sockets_and_markers),
        TEST(nodes_follow_the_import_and_yield_to_written_sockets),
        TEST(nodes_give_directed_wide_and_vertical_sockets),
        TEST(a_node_off_the_outline_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
