/* The SVG plan, its contact sheet and the overlay, from levels that are built by hand. */
#include "base/files/file.h"
#include "base/hash.h"
#include "exporters/exporter.h"
#include "exporters/svg/sheet.h"
#include "level/overlay.h"
#include "tests/arena_fixture.h"
#include "tests/support/files.h"

#include <expat.h>

typedef struct {
    const char *name, *class, *path, *fill;
} Element;

typedef struct {
    ARRAY(Element) elements;
    Writer text;
    int size;
} Picture;

static void note_element(void *context, const char *name, const char **attributes) {
    Picture *picture = context;
    Element element = {strewi_format(arena, "%s", name), "", "", ""};
    for (; *attributes; attributes += 2) {
        const char **field = !strcmp(*attributes, "class")  ? &element.class
                             : !strcmp(*attributes, "d")    ? &element.path
                             : !strcmp(*attributes, "fill") ? &element.fill
                                                            : NULL;
        if (field)
            *field = strewi_format(arena, "%s", attributes[1]);
    }
    PUSH(arena, picture->elements, element);
}

static void note_text(void *context, const char *text, int length) {
    strewi_write(&((Picture *)context)->text, text, (size_t)length);
}

static Picture parse(const char *bytes, int size) {
    Picture picture = {.text = {.arena = arena}, .size = size};
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetUserData(parser, &picture);
    XML_SetStartElementHandler(parser, note_element);
    XML_SetCharacterDataHandler(parser, note_text);
    enum XML_Status status = XML_Parse(parser, bytes, size, 1);
    XML_ParserFree(parser);
    assert_int_equal(status, XML_STATUS_OK);
    strewi_write(&picture.text, "", 1);
    return picture;
}

static const Element *find(const Picture *picture, const char *class, int index) {
    for (int i = 0; i < picture->elements.count; i++)
        if (!strcmp(picture->elements.items[i].class, class) && !index--)
            return &picture->elements.items[i];
    return NULL;
}

static int count_of(const char *text, char letter) {
    int count = 0;
    for (; *text; text++)
        count += *text == letter;
    return count;
}

static Picture draw(const char *name, const Level *level, const Chunk *chunks, int count) {
    Outputs outputs = {.arena = arena, .diagnostics = &diagnostics};
    const char *path = strewi_format(arena, "%s/plan-%s.svg", STREW_SCRATCH_FOLDER, name);
    void *state = strewi_svg_format.begin(&(Export){arena, &diagnostics, &outputs, path, .level = level});
    assert_non_null(state);
    for (int i = 0; i < count; i++)
        assert_true(strewi_svg_format.chunk(state, &chunks[i]));
    assert_true(strewi_svg_format.end(state) && strewi_outputs_commit(&outputs));
    int size;
    const char *bytes = must_read(path, &size);
    return parse(bytes, size);
}

/* Every cell opens east or south at random, so all lead to the last one. */
static Level maze_of(int width, int depth, int tiers, uint64_t seed) {
    Level level = {.layout = {4, 3, -2, 5, width, depth, tiers, width * depth * tiers, .exit = width * depth - 1}};
    LevelLayout *layout = &level.layout;
    uint8_t *cells = layout->cells = ALLOCATE(arena, uint8_t, layout->cell_count);
    for (int i = 0; i < layout->cell_count; i++) {
        bool last_column = i % width == width - 1, last_row = i / width % depth == depth - 1;
        bool east = last_row || (!last_column && hash_join(seed, (uint64_t)i) & 1);
        cells[i] |= CELL_OPEN;
        if (last_column && last_row)
            continue;
        cells[i] |= east ? OPEN_EAST : OPEN_SOUTH;
        cells[i + (east ? 1 : width)] |= east ? OPEN_WEST : OPEN_NORTH;
    }
    for (int i = 0; i <= layout->exit; i += cells[i] & OPEN_EAST ? 1 : width)
        PUSH(arena, layout->route, i);
    return level;
}

static Level dungeon_of(const char *room_name) {
    Level level = maze_of(12, 9, 2, 1);
    LevelLayout *layout = &level.layout;
    const int *route = layout->route.items;
    Area room = {room_name, "boss", {1, 0.8F, 0.5F, 1}, {0}, NULL};
    for (int i = 0; i < 6; i++)
        PUSH(arena, room.cells, 20 + i % 3 + i / 3 * 12);
    PUSH(arena, layout->rooms, room);
    PUSH(arena, layout->stairs, (Stair){62, 62 + 108, 1});
    PUSH(arena, layout->locks,
         (Lock){1,
                "iron",
                {strewi_copy(arena, &(Door){{route[4], route[5]}}, sizeof(Door)), 1, 1},
                36,
                false,
                false,
                false});
    PUSH(arena, layout->locks,
         (Lock){2,
                "gold",
                {strewi_copy(arena, &(Door){{route[11], route[12]}}, sizeof(Door)), 1, 1},
                150,
                false,
                false,
                false});
    PUSH(arena, layout->locks,
         (Lock){3,
                "bolt",
                {strewi_copy(arena, &(Door){{route[15], route[16]}}, sizeof(Door)), 1, 1},
                -1,
                true,
                false,
                false});
    for (int i = 0; i < 4; i++)
        PUSH(arena, layout->walkthrough, (WalkthroughStep){i % 2, i / 2, i * 5});
    return level;
}

static void walls_are_exactly_the_closed_sides(void **state) {
    (void)state;
    enum { WIDTH = 13, DEPTH = 7 };
    for (uint64_t seed = 0; seed < 20; seed++) {
        Level level = maze_of(WIDTH, DEPTH, 1, seed);
        Picture picture = draw("walls", &level, NULL, 0);
        int drawn[2][DEPTH + 1][WIDTH + 1] = {0};
        for (char *at = strewi_format(arena, "%s", find(&picture, "walls", 0)->path); *at;) {
            long x = strtol(at + 1, &at, 10), z = strtol(at, &at, 10);
            bool down = *at == 'V';
            for (long end = strtol(at + 1, &at, 10); (down ? z : x) < end; x += !down, z += down)
                drawn[down][z][x]++;
        }
        for (int i = 0; i < WIDTH * DEPTH; i++) {
            int x = i % WIDTH, z = i / WIDTH;
            int closed = drawn[0][z][x] + 2 * drawn[1][z][x + 1] + 4 * drawn[0][z + 1][x] + 8 * drawn[1][z][x];
            assert_int_equal(closed, ~level.layout.cells[i] & OPEN_SIDES);
        }
    }
}

static void doors_and_keys_match_in_colour_across_tiers(void **state) {
    (void)state;
    Level level = dungeon_of("vault");
    Picture picture = draw("dungeon", &level, NULL, 0);
    assert_true(find(&picture, "tier", 1) && !find(&picture, "tier", 2) && find(&picture, "stair", 1));
    assert_true(find(&picture, "door", 2) && !find(&picture, "key", 2));
    assert_true(find(&picture, "key", 1) > find(&picture, "tier", 1));
    /* A sign's group holds a title, and then a key; or a bar and a plate. */
    for (int i = 0; i < 2; i++)
        assert_string_equal(find(&picture, "door", i)[3].fill, find(&picture, "key", i)[2].fill);
    assert_string_not_equal(find(&picture, "key", 0)[2].fill, find(&picture, "key", 1)[2].fill);
    assert_contains(picture.text.bytes, "key 2 (gold) at 4,8,1");
}

static void names_stay_text(void **state) {
    (void)state;
    Level level = dungeon_of("<script>&'\"\xd0\xb7\xd0\xb0\xd0\xbb%s\x01\xff");
    assert_contains(draw("names", &level, NULL, 0).text.bytes, "<script>&'\"\xd0\xb7\xd0\xb0\xd0\xbb%s??");
}

static void a_million_cells_stay_small(void **state) {
    (void)state;
    Level level = maze_of(1000, 1000, 1, 2);
    assert_between(draw("million", &level, NULL, 0).size, 1e5, 7e5);
}

static void each_street_is_drawn_once(void **state) {
    (void)state;
    Point junctions[] = {{0, 0, 0}, {80, 0, 10}, {30, 0, 60}};
    int links[] = {1, 2, -1, -1, 0, 2, -1, -1, 0, 1, -1, -1};
    uint8_t cells[] = {CELL_OPEN | 3, CELL_OPEN | 3, CELL_OPEN | 3};
    Level level = {.layout = {4, 3, 0, 0, 3, 1, 1, 3, cells, 0, 2, junctions, 4, links, NULL, 6, .dead_ends = 0}};
    Picture picture = draw("streets", &level, NULL, 0);
    assert_int_equal(count_of(find(&picture, "streets", 0)->path, 'M'), 3);
}

static Chunk scatter(int entity, int count, uint64_t seed) {
    Chunk chunk = {"scatter", entity, -1, false, count, .keys = ALLOCATE(arena, uint64_t, count)};
    chunk.translations = ALLOCATE(arena, float, count * 3);
    chunk.rotations = ALLOCATE(arena, float, count * 4);
    chunk.scales = ALLOCATE(arena, float, count * 3);
    for (int i = 0; i < count * 3; i++) {
        chunk.translations[i] = (float)unit_of(hash_join(seed, (uint64_t)i)) * 500;
        chunk.rotations[i / 3 * 4 + 3] = chunk.scales[i] = 1;
    }
    return chunk;
}

static void the_commonest_entity_is_thinned_and_rare_ones_are_whole(void **state) {
    (void)state;
    const LevelEntity entities[] = {{.name = "grass", .model = -1}, {.name = "well", .size.y = 2, .model = -1}};
    Chunk chunks[21] = {scatter(1, 50, 99)};
    for (int i = 1; i < COUNT_OF(chunks); i++)
        chunks[i] = scatter(0, 10000, (uint64_t)i << 32);
    Picture picture = draw("scatter", &(Level){.entities = entities, .entity_count = 2}, chunks, COUNT_OF(chunks));
    assert_between(count_of(find(&picture, "entity", 0)->path, 'M'), 9000, 24000);
    assert_int_equal(count_of(find(&picture, "entity", 1)->path, 'M'), 50);
    assert_contains(picture.text.bytes, "200000, 1 in 16 shown");
    draw("empty", &(Level){0}, NULL, 0);
}

static void a_sheet_has_a_card_for_each_seed(void **state) {
    (void)state;
    Level level = dungeon_of("vault");
    const char *cards[] = {strewi_svg_card(arena, &level.layout, "Seed 1", "route 19"),
                           strewi_svg_card(arena, NULL, "Seed 2", "failed: a < b")};
    Writer out = {.arena = arena};
    strewi_svg_sheet(&out, "crypt", cards, 2);
    Picture picture = parse(out.bytes, (int)out.used);
    assert_true(find(&picture, "card", 1) > find(&picture, "walls", 1) && find(&picture, "walls", 1));
    assert_contains(picture.text.bytes, "failed: a < b");
}

typedef struct {
    const Level *level;
    int own_count;
    double route_length;
    bool has_key;
} Seen;

static bool see_level(void *state, const Level *level) {
    ((Seen *)state)->level = level;
    return true;
}

static bool see_chunk(void *state, const Chunk *chunk) {
    Seen *seen = state;
    const char *name = seen->level->entities[chunk->entity].name;
    seen->own_count += !strcmp(name, "well") * chunk->count;
    for (int i = 0; i < chunk->count; i++) {
        if (!strcmp(name, "overlay.route"))
            seen->route_length += chunk->scales[i * 3 + 2] - chunk->scales[i * 3];
        /* The first key is in cell -2,8. */
        seen->has_key |=
            !strcmp(name, "overlay.lock.1") && chunk->translations[i * 3] == -6 && chunk->translations[i * 3 + 2] == 34;
    }
    return true;
}

static void the_overlay_adds_the_plan_and_keeps_the_hash(void **state) {
    (void)state;
    Level level = dungeon_of("vault");
    level.entities = &(LevelEntity){.name = "well", .model = -1};
    level.entity_count = 1;
    Seen seen = {0};
    Sink sink = strewi_overlay_sink(arena, (Sink){&seen, see_level, see_chunk});
    Chunk chunk = scatter(0, 5, 1);
    assert_true(sink.begin(sink.state, &level) && sink.chunk(sink.state, &chunk));
    assert_true(level.hash == 0 && level.entity_count == 1);
    level.hash = 77;
    strewi_overlay_finish(sink);
    assert_true(seen.level->hash == 77 && seen.own_count == 5 && seen.has_key);
    assert_near(seen.route_length, 19 * 4, 1e-3);
}

/* Five rooms of one cell in a row, with a cell of corridor between each two. */
static void a_flow_shows_its_nodes_and_each_kind_of_link(void **state) {
    (void)state;
    static const char *const nodes[] = {"<a>&'", "wing", "wing", "gate", "boss"};
    Level level = maze_of(9, 1, 1, 0);
    LevelLayout *layout = &level.layout;
    int cells[] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    Door doors[] = {{{3, 4}}, {{5, 4}}};
    for (int i = 0, cell = 0; i < 5; i++, cell += 2) {
        PUSH(arena, layout->rooms, (Area){"hall", "hall", .cells = {cells + cell, 1}, nodes[i]});
        if (i < 4)
            PUSH(arena, layout->room_links,
                 (RoomLink){{i, i + 1}, {{cell, 1}, {cell + 2, 3}}, {cells + cell + 1, 1, 1}, i == 3});
    }
    PUSH(arena, layout->locks, (Lock){1, "iron", {doors, 1, 1}, .key = 0});
    PUSH(arena, layout->locks, (Lock){2, "back", {doors + 1, 1, 1}, .key = -1});
    Picture picture = draw("flow", &level, NULL, 0);
    assert_true(find(&picture, "node", 4) && !find(&picture, "node", 5));
    assert_contains(picture.text.bytes, "open link from <a>&' to wing 1");
    assert_contains(picture.text.bytes, "locked link from wing 1 to wing 2");
    assert_contains(picture.text.bytes, "shortcut link from wing 2 to gate");
    assert_contains(picture.text.bytes, "secret link from gate to boss");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_flow_shows_its_nodes_and_each_kind_of_link),
                                       TEST(walls_are_exactly_the_closed_sides),
                                       TEST(doors_and_keys_match_in_colour_across_tiers),
                                       TEST(names_stay_text),
                                       TEST(a_million_cells_stay_small),
                                       TEST(each_street_is_drawn_once),
                                       TEST(the_commonest_entity_is_thinned_and_rare_ones_are_whole),
                                       TEST(a_sheet_has_a_card_for_each_seed),
                                       TEST(the_overlay_adds_the_plan_and_keeps_the_hash)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
