#include "tests/support/random_games.h"

#include "tests/test.h"

#include <stdio.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

const char *const game_names[GAME_TYPE_COUNT] = {"drawn", "thin",  "blocks", "tiers",    "rooms",
                                                 "walk",  "draft", "town",   "hill town"};

static const char entities[] =
    "'slab': {'kind': 'floor'}, 'earth': {'kind': 'floor'}, 'roof': {'kind': 'ceiling'}, 'flight': {'kind': 'stair'},\n"
    "'tile': {'kind': 'floor', 'size': [2, 0.05, 2]},\n"
    "'Short': {'kind': 'wall', 'size': [1, 4, 0.3]},\n"
    "'Arch': {'kind': 'wall', 'size': [4, 4, 0.3], 'gap': [<<1.3|2>>, 2.8], 'instead': 'Wall'},\n"
    "'Frame': {'kind': 'wall', 'size': [4, 4, <<0.3|0.8>>], 'gap': [2, 2.8]}, 'post': {'kind': 'cap', 'size': "
    "[<<0.4|0.9|1.6>>, 4, 0.6]},\n"
    "'gate': {'kind': 'door'<<|, 'size': [2, 3, 0.2]|, 'size': [3.4, 3, 0.5]>>}, 'leaf': {'kind': 'door', 'size': [2, "
    "2.8, 0.1]},\n"
    "'framed': {'kind': 'door', 'parts': ['Frame', 'leaf']}, 'key': {'kind': 'key'}, 'player': {'kind': 'start'},\n"
    "'chest': {'kind': 'chest'}, 'coin': {'kind': 'loot'}, 'lever': {'kind': 'lever'}, 'guard': {'kind': 'enemy'},\n"
    "'crate': {'kind': 'prop'}, 'bench': {'kind': 'prop', 'size': [<<2|2.8>>, 0.9, 0.5]}, 'rug': {'kind': 'prop', "
    "'size': [1.5, 0.1, 1]},\n"
    "'boulder': {'kind': 'prop', 'size': [<<1.8|2.4|3.2>>, 2, <<1.2|2.4>>]}, 'vase': {'size': [0.4, 0.8, 0.4]},\n"
    "'junk': {'variants': {'crate': 4, 'bench': 2, 'boulder': 1, 'rug': 1}},\n"
    "'table': {'kind': 'prop', 'size': [1.8, 0.9, 1.2], 'color': '#806040', 'parts': [{'place': 'coin', 'offset': "
    "[[-0.5, 0.5], 0.9, 0], 'chance': 0.7}]},\n"
    "'pile': {'kind': 'prop', 'parts': ['crate', {'place': 'crate', 'offset': [[1.1, 1.8], 0, [-0.5, 0.5]], 'chance': "
    "0.7}]},\n"
    "'Shelved': {'kind': 'wall', 'size': [4, 4, 0.2], 'color': '#808080', 'parts': [{'place': 'crate', 'offset': [[-1, "
    "1], 0, <<0.7|1.5>>]<<|, 'chance': 0.5>>}]},\n"
    "'hall': {'kind': 'room', 'cells': [3, 3]}, 'nook': {'kind': 'room', 'cells': [2, 2]},\n";

#define STREETS                                                                                                        \
    "'type': 'streets', 'cells': [3, <<2|3>>], 'width': <<3|4>>, 'jitter': <<0|0.6|1>>, 'loops': <<0|0.4>>, "          \
    "'setback': <<0|0.5>><<|, 'outer': 3|, 'outer': 3|, 'outer': 3, 'lot': 1>>"

static const char *const layouts[GAME_TYPE_COUNT] = {
    "'type': 'drawn', <<'map': ['S..#..', '.#.#hh', '...?hh', '#.??.E'], 'legend': {'h': 'hall'}|"
    "'map': ['S....E', '#.#.#.', '#.#. .']|'map': ['S...#.', '....#.', '....#.', '#.###.', '#...E.']|"
    "'map': ['S...', '....', '..E.'], 'closed': ['1,0/E', '1,1/E', '2,1/S', '0,1/S']>>",
    "'type': 'maze', 'cells': [<<4|5|6>>, <<4|5>>], 'loops': <<0|0.2|0.6>><<|, 'rooms': {'nook': 1}|, 'rooms': "
    "{'hall': 1}>><<||, 'entry': 'random'>>",
    "'type': 'maze', 'walls': 'blocks', 'cells': [7, <<5|7>>], 'loops': <<0|0.3>><<|, 'rooms': {'hall': 1}>>",
    "'type': 'maze', 'cells': [<<4|5>>, 4], 'tiers': <<2|2|3>>, 'stairs': <<1|1|2>>, 'loops': <<0|0.3>><<|, 'rooms': "
    "{'nook': 1}>>",
    "'type': 'rooms', 'start': 'den', 'rooms': {'den': <<1|2>>, 'passage': <<2|3>>, 'cell': 2<<||, 'tower': 1>>}"
    "<<|, 'sockets': {'*': {'door': 'leaf', 'chance': 0.5}}|, 'sockets': {'*': {'door': 'framed', 'plug': 'Wall'}}|, "
    "'sockets': {'*': {'plug': 'Arch'}}>>"
    "<<|||, 'margin': {'cells': 1}>>",
    "'type': 'walk', 'cells': [3, 4], 'modules': <<5|6>><<|, 'normal': 'module'|, 'normal': 'module'>>",
    "'type': 'draft', 'cells': [3, 4], 'start': 'module', 'rooms': {'module': {'weight': 1}}, 'goal': {'room': "
    "'module'}, "
    "'moves': ['1,3/N'<<|, '1,2/E'|, '1,2/N'|, '1,3/W', '1,2/N'>>]<<|, 'doors': {'open': 'leaf', 'closed': 'gate'}>>",
    STREETS,
    STREETS,
};

static const char *const prefabs[] = {
    ("'den': {'kind': 'room', 'cells': [2, 2], 'sockets': {'0,0/N': 'd', '0,0/W': 'd', '1,1/S': 'd', '1,1/E': 'd'}, "
     "'markers': {'spot': ['1,0', [-2.5, 0, 2.5]]}"),
    "'passage': {'kind': 'room', 'cells': [1, 2], 'mirror': true, 'sockets': {'0,0/N': 'd', '0,1/S': 'd'}",
    "'cell': {'kind': 'room', 'cells': [1, 1], 'sockets': {'0,0/N': 'd'}, 'markers': {'spot': [[1, 0, 1]]}",
    "'tower': {'kind': 'room', 'cells': [2, 3, 2], 'sockets': {'1,2/S': 'd', '1,0,1/N': 'd'}, 'stairs': ['0,1/N']",
    "'module': {'kind': 'room', 'cells': <<[1, 1]|[3, 3]>>, 'markers': {'spot': [[1, 0, -1]]}",
};

#define NEAR "'offset': [[-1.2, 1.2], 0, [-1.2, 1.2]]"
#define TURNED "'yaw': [0, 360]"

static const char *const locks[] = {
    "'iron': {'door': '<<gate|gate|framed>>', 'key': '<<key|key|lever>>', 'count': <<1|1|2>>}",
    "'small': {'door': 'gate', 'key': 'key', 'consumed': true, 'count': <<1|2>>}",
    "'side': {'door': '<<gate|framed>>', 'key': 'key', 'optional': true}",
    "'back': {'door': 'gate', 'shortcut': true}",
};

/* Each # is the shape, in a town. */
static const char *const common_rules[] = {
    "'spawn': {'place': 'player', <<'on': 'entry'|'on': 'entry'|'on': 'floor', 'count': 1>>}",
    "'prize': {'on': 'exit', 'place': '<<chest|guard|lever>>'}",
    "'chests': {'on': 'area', #'place': 'chest', " TURNED
    ", <<'count': 2|'count': [1, 4]|'density': 0.02>><<|, 'priority': 1>>}",
    "'coins': {'on': 'area', #'place': 'coin', <<'count': 3|'density': 0.04>>}",
    "'junk': {'on': 'area', #'place': '<<junk|junk|crate|bench>>', " TURNED
    ", 'density': <<0.05|0.2|0.6|1.5>><<|, 'scale': [0.8, 1.5]>>}",
    "'heaps': {'on': 'area', #'place': <<'pile', 'count': 2|'table', 'count': 2|'pile', 'density': 0.3|'table', "
    "'density': 0.05|"
    "'boulder', 'density': 0.05|'boulder', 'density': 0.3>>, " TURNED "}",
    "'guards': {'on': 'floor', 'place': '<<guard|boulder|bench>>', <<'chance': 0.5|'count': 3|'budget': 4>><<|, " NEAR
    ">>}",
    "'vases': {'on': 'area', #'place': 'vase', 'density': 0.1}",
    "'posts': {'on': 'corner', 'place': 'post'<<|, 'chance': 0.5>>}",
};

static const char *const grid_rules[] = {
    "'frames': {'on': 'doorway', 'place': '<<Frame|Frame|framed|leaf>>'<<|, 'chance': 0.5>>}",
    "'rows': {'on': 'floor', 'divide': [<<2, 2|3, 3>>], 'place': '<<crate|chest|coin>>', 'chance': <<0.1|0.5>>}",
};

static const char *const wall_dressing[] = {
    "'arches': {'on': 'face', 'place': 'Arch', 'chance': <<0.1|0.4>>}",
    "'shelves': {'on': 'face', 'place': '<<crate|bench|chest|lever>>', 'offset': [0, 0, <<0.7|1.2>>], <<'chance': "
    "0.4|'count': 2>>}",
};

static void add(Dice *dice, RandomGame *game, const char *text) {
    char expanded[4000];
    size_t used = 0;
    for (bool is_colour = false; *text; is_colour = *text++ == '\'') {
        const char *shape = game->type >= GAME_TOWN ? "'shape': 'streets', " : "";
        bool is_shape = *text == '#' && text[1] == '\'' && text[2] == 'p' && !is_colour;
        used += (size_t)snprintf(expanded + used, sizeof expanded - used, "%s", is_shape ? shape : (char[]){*text, 0});
        assert_true(used < sizeof expanded);
    }
    expanded[used] = 0;
    random_text_add(dice, &game->level, expanded);
}

/* Adds each entry one time in `rarity`. */
static void add_some(Dice *dice, RandomGame *game, const char *const *entries, int count, int rarity) {
    for (int i = 0; i < count; i++)
        if (!dice_roll(dice, rarity)) {
            add(dice, game, entries[i]);
            add(dice, game, ",\n");
        }
}

static void add_prefabs(Dice *dice, RandomGame *game) {
    for (int i = 0; i < COUNT_OF(prefabs); i++) {
        add(dice, game, prefabs[i]);
        int parts = dice_roll(dice, 3);
        add(dice, game, parts ? ", 'parts': [" : "");
        for (int j = 0; j < parts; j++)
            add(dice, game,
                "{'place': '<<crate|bench|boulder|chest|table|Short>>', " NEAR "<<|, " TURNED
                ">><<|, 'chance': 0.6|, 'chance': 0.6>>}, ");
        add(dice, game, parts ? "]},\n" : "},\n");
    }
}

static void add_walls(Dice *dice, RandomGame *game) {
    if (game->type >= GAME_TOWN)
        add(dice, game,
            "'walls': {'on': 'wall', <<'pattern': '<Wall>'|'pattern': '<Wall>'|'stack': '<Wall>', 'storeys': [1, 2]>>");
    else
        add(dice, game,
            "'walls': {'on': 'wall', <<'place': 'Wall'|'pattern': '<Wall>'|'pattern': '<Wall>'|'place': 'Shelved'>>");
    if (!game->has_stairs && !dice_roll(dice, 3))
        add(dice, game,
            ", <<'chance': 0.9|'chance': 0.6|'offset': [0, 0, [-0.4, 0.4]]|'offset': [[-0.5, 0.5], 0, 0]|'yaw': [-12, "
            "12]|"
            "'scale': [[0.7, 1], 1, 1]|'scale': [1, 1, [1, 4]]|'offset': [0, 0, 0.8]>>");
    add(dice, game, "},\n");
    add_some(dice, game, wall_dressing, COUNT_OF(wall_dressing), 4);
}

static void add_structure(Dice *dice, RandomGame *game) {
    bool is_town = game->type >= GAME_TOWN;
    if (game->has_walls)
        add_walls(dice, game);
    /* Floors that are too large would take the headroom of a stair. */
    if (game->has_floors && !game->has_stairs && !dice_roll(dice, 6))
        add(dice, game, "'floors': {'on': 'floor', 'place': 'slab', 'scale': 1.6},\n");
    else if (game->has_floors)
        add(dice, game,
            "'floors': {'on': 'floor', 'place': <<'slab'|'slab'|'slab'|'slab', 'chance': 0.9|"
            "'tile', 'divide': [2, 2], 'chance': 0.9|'slab', 'scale': 0.95>>},\n");
    if (game->has_stairs)
        add(dice, game, "'stairs': {'on': 'stair', 'place': 'flight'<<|||, 'chance': 0.7>>},\n");
    if (game->type == GAME_HILL_TOWN || (!is_town && !dice_roll(dice, 6)))
        add(dice, game, "'land': {'on': 'floor', 'shape': 'land', 'place': 'earth'},\n");
    if (is_town && !game->has_walls)
        add(dice, game, "'roofs': {'on': 'block', 'place': 'roof', 'offset': [0, 30, 0]},\n");
}

void random_game(Dice *dice, GameType type, const char *edits, RandomGame *game) {
    static const double radii[] = {0.4, 0.4, 0.4, 0.3, 0.55};
    bool has_prefabs = type >= GAME_ROOMS && type <= GAME_DRAFT, is_town = type >= GAME_TOWN;
    *game = (RandomGame){.type = type, .radius = radii[dice_roll(dice, COUNT_OF(radii))]};
    game->has_walls = dice_roll(dice, 5);
    game->has_floors = !is_town && dice_roll(dice, 3);
    game->has_stairs = (type == GAME_TIERS || type == GAME_ROOMS) && dice_roll(dice, 2);
    (void)snprintf(game->level.text, sizeof game->level.text,
                   "{'strew': 1, 'seed': %d, 'edits': '%s', 'agent': {'radius': 0.%d},%s\n'layout': {",
                   dice_roll(dice, 1000), edits, (int)(game->radius * 100 + 0.5),
                   is_town ? " 'grid': {'cell': 12}," : "");
    add(dice, game, layouts[type]);
    add(dice, game, "},\n'shapes': {'land': {");
    add(dice, game,
        type == GAME_HILL_TOWN ? "'terrain': 'noise', 'noise': <<25|60>>, 'resolution': 2, 'bounds': [[-20, -20], [54, "
                                 "54]], 'height': <<2|6|12>>"
                               : "'polygon': [[<<-2|6>>, -2], [22, -2], [22, 14], [-2, 14]]");
    add(dice, game, "}},\n'locks': {\n");
    add_some(dice, game, locks, type != GAME_DRAFT, dice_roll(dice, 4) ? 1 : 1000);
    add_some(dice, game, locks + 1, type == GAME_DRAFT ? 0 : COUNT_OF(locks) - 1, 7);
    add(dice, game, "},\n'entities': {\n");
    add(dice, game, entities);
    /* A thick or a posed wall can bury the last treads of a stair, which only triangles show. */
    add(dice, game,
        game->has_stairs ? "'Wall': {'kind': 'wall', 'size': [<<4|2>>, 4, 0.2]},\n"
                         : "'Wall': {'kind': 'wall', 'size': [<<4|2|4>>, 4, <<0.2|0.2|0.5|1>>]},\n");
    if (has_prefabs)
        add_prefabs(dice, game);
    add(dice, game, "},\n'rules': {\n");
    add_structure(dice, game);
    add_some(dice, game, common_rules, COUNT_OF(common_rules), 2 + dice_roll(dice, 2));
    add_some(dice, game, grid_rules, is_town ? 0 : COUNT_OF(grid_rules), 3);
    if (has_prefabs && dice_roll(dice, 2))
        add(dice, game, "'spots': {'on': 'marker', 'place': '<<chest|lever|boulder>>'<<|, 'chance': 0.6>>},\n");
    add(dice, game, "}}\n");
    for (char *quote = game->level.text; (quote = strchr(quote, '\''));)
        *quote = '"';
}

const char *random_replacement(Dice *dice, const char *entity) {
    static const char *const walls[] = {"Wall", "Arch", "Frame", "Short", "Shelved"};
    static const char *const doors[] = {"gate", "leaf", "framed"};
    static const char *const things[] = {"crate", "bench", "boulder", "chest", "table", "pile", "coin", "vase"};
    for (int i = 0; i < COUNT_OF(doors); i++)
        if (strcmp(entity, doors[i]) == 0)
            return doors[dice_roll(dice, COUNT_OF(doors))];
    return *entity <= 'Z' ? walls[dice_roll(dice, COUNT_OF(walls))] : things[dice_roll(dice, COUNT_OF(things))];
}
