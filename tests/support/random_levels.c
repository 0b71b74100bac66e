#include "tests/support/random_levels.h"

#include "tests/test.h"

#include <stdio.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

int dice_roll(Dice *dice, int count) {
    dice->state = dice->state * 6364136223846793005U + 1442695040888963407U;
    uint64_t bits = (dice->state ^ dice->state >> 29) * 0xbf58476d1ce4e5b9U;
    return (int)((bits >> 32) * (uint64_t)count >> 32);
}

double dice_between(Dice *dice, double min, double max) {
    return min + (max - min) * dice_roll(dice, 1001) / 1000;
}

static void add(RandomLevel *level, const char *text) {
    size_t used = strlen(level->text);
    assert_true(used + strlen(text) < sizeof level->text);
    memcpy(level->text + used, text, strlen(text) + 1);
}

void random_text_add(Dice *dice, RandomLevel *level, const char *text) {
    for (const char *open; (open = strstr(text, "<<")); text = strstr(open, ">>") + 2) {
        char piece[1000];
        int count = 1;
        snprintf(piece, sizeof piece, "%.*s", (int)(open - text), text);
        add(level, piece);
        const char *choice = open + 2, *close = strstr(open, ">>");
        for (const char *letter = choice; letter < close; letter++)
            count += *letter == '|';
        for (int skipped = dice_roll(dice, count); skipped > 0; skipped--)
            choice = strchr(choice, '|') + 1;
        const char *bar = strchr(choice, '|');
        snprintf(piece, sizeof piece, "%.*s", (int)((bar && bar < close ? bar : close) - choice), choice);
        add(level, piece);
    }
    add(level, text);
}

static const char entities[] =
    "'entities': {'slab': {'kind': 'floor', 'variants': ['slab', 'worn']}, 'worn': {'kind': 'floor'},"
    "'mosaic': {'kind': 'floor'}, 'straight': {'kind': 'floor', 'open': 'NS'},"
    "'Wall': {'kind': 'wall', 'size': [<<4|2>>, 4, 0.2], 'variants': ['Wall', 'Cracked']},"
    "'Cracked': {'kind': 'wall'<<||, 'beside': ['Wall']>>}, 'Panel': {'kind': 'wall', 'size': [2, 4, 0.3]},"
    "'Window': {'kind': 'wall', 'size': [4, 4, 0.4]}, 'Arch': {'kind': 'wall', 'gap': 2, 'instead': 'Cracked'},"
    "'Frame': {'kind': 'wall', 'gap': 2.4}, 'Low': {'kind': 'wall', 'size': [4, 2, 0.3]},"
    "'post': {'kind': 'cap'}, 'pillar': {'kind': 'cap', 'size': [0.5, 4, 0.5]<<|, 'trim': 0.25>>},"
    "'gate': {'kind': 'door'}, 'key': {'kind': 'key'}, 'player': {'kind': 'start'}, 'moss': {'kind': 'material', "
    "'color': '#306030'},"
    "'dust': {'kind': 'material', 'color': '#a09070'},"
    "'solid_crate': {'kind': 'prop', 'size': [0.8, 0.8, 0.8], 'variants': ['solid_crate', 'solid_barrel']},"
    "'solid_barrel': {'kind': 'prop', 'size': [0.6, 1, 0.6]}, 'solid_rock': {'kind': 'prop', 'size': [1.6, 1, 1.3]},"
    "'solid_bush': {'kind': 'prop', 'size': [0.7, 0.7, 0.7]}, 'on_shelf': {'kind': 'prop', 'size': [1, 1, 0.6]},"
    "'solid_rat': {'kind': 'enemy', 'size': [0.5, 0.4, 0.5], 'cost': 1, 'data': {'xp': {'whole': [1, 5]}}},"
    "'solid_orc': {'kind': 'enemy', 'size': [1, 2, 1], 'cost': 2, 'data': {'xp': 20}},"
    "'solid_ogre': {'kind': 'enemy', 'size': [1.5, 3, 1.5], 'cost': 3.5},"
    "'solid_bat': {'kind': 'enemy', 'size': [0.4, 0.4, 0.4], 'cost': <<0|1>>},"
    "'foe': {'variants': ['solid_rat', 'solid_orc', 'solid_ogre', 'solid_bat']}, 'solid_chest': {'kind': 'chest'},"
    "'solid_house': {'kind': 'prop', 'size': [3, 3, 2], 'variants': ['solid_house', 'solid_hut']},"
    "'solid_hut': {'kind': 'prop', 'size': [2, 2, 2]}, 'Fence': {'size': [2, 1, 0.1]},"
    "'on_torch': {'size': [0.2, 0.5, 0.2]}, 'on_flame': {'size': [0.1, 0.1, 0.1]}, 'on_candle': {'size': [0.1, 0.2, "
    "0.1]},"
    "'on_cup': {'size': [0.1, 0.1, 0.1], 'variants': ['on_cup', 'on_candle']},"
    "'on_tray': {'color': '#808080', 'size': [0.3, 0.05, 0.3], 'parts': [{'place': 'on_cup*', 'chance': 0.6, 'yaw': "
    "[0, 360]}]},"
    "'on_stool': {'kind': 'prop', 'size': [0.4, 0.5, 0.4]}, 'gem': {'size': [0.3, 0.3, 0.3], 'layer': 'loot'},"
    "'coin': {'size': [0.2, 0.1, 0.2], 'layer': 'loot'}, 'grass': {'size': [0.3, 0.3, 0.3]}, 'Banner': {'kind': "
    "'decor', 'size': [2, 1, 0.05]},"
    "'table': {'kind': 'prop', 'color': '#806040', 'size': [1, 0.8, 0.8], 'parts': [{'place': 'on_tray', 'chance': "
    "0.7, 'offset': [[-0.3, 0.3], 0.8, 0]},"
    "{'place': 'on_candle', 'offset': [0, 0.8, 0.2]}]},"
    "'camp': {'size': [0.3, 0.3, 0.3], 'parts': [{'place': 'on_stool', 'offset': [[0.3, 0.6], 0, 0], 'chance': 0.7}, "
    "'on_flame']},"
    "'pit': {'kind': 'trap', 'cells': [2, 1]}, 'spikes': {'kind': 'trap'},"
    "'hall': {'kind': 'room', 'cells': [3, 2]},"
    "'den': {'kind': 'room', 'cells': [2, 2], 'sockets': {'0,0/N': 'd', '0,0/W': 'd', '1,1/S': 'd', '1,1/E': 'd'},"
    "'markers': {'spot': ['1,0']}, 'parts': [{'place': 'on_stool', 'chance': 0.6, 'offset': [[-0.4, 0.4], 0, 0]}, "
    "'on_candle']},"
    "'nook': {'kind': 'room', 'cells': [2, 1], 'sockets': {'0,0/W': 'd', '1,0/S': 'd'}}},";

#define LOOSE "'offset': [[-1.2, 1.2], 0, [-1.2, 1.2]], 'yaw': [0, 360]"

/* The first is the ground, and the next the walls. */
static const char *const grid_rules[] = {
    "'ground': {'on': 'floor', 'place': <<'slab*'|'slab'|{'I': 'straight', 'other': 'slab*'}>>}",
    "'walls': {'on': 'wall', 'pattern': '<Wall*>'<<|, 'distinct': true|, 'material': ['moss', 'dust']>>}",
    "'mosaics': {'on': 'floor', 'place': 'mosaic', 'priority': 1, <<'chance': 0.2|'count': 2|'where': {'topology': "
    "'U'}>>}",
    "'panels': {'on': 'wall', 'pattern': '<Panel>', 'priority': 1, <<'chance': 0.4|'where': {'length': [8, "
    "99]}|'count': 2>>}",
    "'frames': {'on': 'doorway', 'place': 'Frame'<<|, 'chance': 0.5>>}",
    "'posts': {'on': 'corner', 'place': 'post'}",
    "'pillars': {'on': 'corner', 'place': 'pillar', 'priority': 1, 'chance': 0.3}",
    "'crates': {'on': 'floor', 'place': 'solid_crate*', <<'count': 3|'count': [2, 6]|'count': 1, 'per': "
    "'room'|'chance': "
    "0.4|'chance': 0.5, 'where': {'topology': ['U', 'L']}|'count': 3, 'spacing': 6>>, " LOOSE "},"
    "'windows': {'on': 'face', 'place': 'Window', 'chance': <<0.3|0.6>>, 'avoid': {'crates': 1.5}}",
    "'arches': {'on': 'face', 'place': 'Arch', <<'chance': 0.2|'count': 2>>}",
    "'columns': {'on': 'face', 'stack': '<Low>', 'chance': 0.2}",
    "'shelves': {'on': 'face', 'place': 'on_shelf', 'offset': [0, 0, <<0.55|0.3>>], <<'chance': 0.4|'count': "
    "2|'every': 4>>}",
    "'torches': {'on': 'face', 'place': 'on_torch', 'offset': [[-0.5, 0.5], 2, 0.2], 'data': {'heat': [0, 1]}, "
    "<<'chance': 0.3|'count': 3|'chance': 0.6, 'where': {'entity': 'Wall'}|'at': [0, -1], 'chance': 0.1>>},"
    "'flames': {'on': 'placement', 'place': 'on_flame', 'where': {'rule': 'torches'<<|, 'data.heat': [0.3, 1]>>}, "
    "'scale': [1, 2]}",
    "'banners': {'on': 'wall', 'pattern': '<Banner>', 'offset': [0, 3, 0.2], <<'chance': 0.4|'count': 2|'where': "
    "{'steps': [0, 3]}>>}",
    "'foes': {'on': <<'floor'|'area'>>, 'place': 'foe', <<'budget': 7|'budget': 4, 'per': 'room'>>, 'yaw': [0, 360]}",
    "'pits': {'on': 'floor', 'place': 'pit', <<'count': 2|'chance': 0.2>>}, 'spikes': {'on': 'floor', 'place': "
    "'spikes', 'chance': 0.3}",
    "'gems': {'on': 'floor', 'place': 'gem', <<'count': [1, 5]|'every': 3|'chance': 0.3, 'same': 'room'|'at': [1], "
    "'count': 2>>},"
    "'coins': {'on': 'floor', 'place': 'coin', 'chance': 0.3<<|, 'divide': [2, 2]>>}",
    "'spawn': {'on': 'entry', 'place': 'player'}, 'prize': {'on': 'exit', 'place': 'solid_chest'}",
    "'altars': {'on': 'room', 'place': 'solid_barrel', 'offset': [[-1, 1], 0, 1]<<|, 'chance': 0.7>>}",
    "'statues': {'on': 'floor', 'place': 'solid_barrel', 'at': [2], 'offset': [1.2, 0, 1.2]}",
};

/* Each # is the rule's shape, if it has one. */
static const char *const scatter_rules[] = {
    "'rocks': {'on': 'area', #'place': 'solid_rock', 'yaw': [0, 360], <<'count': 4|'count': [1, 6]|'density': "
    "0.03|'spacing': 7>>}",
    "'bushes': {'on': 'area', #'place': 'solid_bush', 'scale': [0.8, 1.5], <<'density': 0.12|'density': 0.2, "
    "'spacing': "
    "2|'spacing': 4|'count': 10, 'spacing': 1.5|'density': 0.1, 'rotate': [[-9, 9], 0, 0]>>}",
    "'tables': {'on': 'area', #'place': 'table', 'yaw': [0, 360], <<'count': 2|'density': 0.02>>},"
    "'candles': {'on': 'placement', 'place': 'on_candle', 'offset': [[-0.2, 0.2], 0.9, 0], 'chance': 0.7, 'where': "
    "<<{'rule': 'tables'}|{'entity': 'on_tray'}>>},"
    "'stools': {'on': 'placement', 'place': 'on_stool', 'where': {'rule': 'tables'}, 'offset': [1.1, 0, 0], 'chance': "
    "0.6},"
    "'grass': {'on': 'area', #'place': 'grass', 'density': 0.05, <<'avoid'|'near'>>: {'tables': 3}}",
    "'camps': {'on': 'area', #'place': 'camp', 'yaw': [0, 360], <<'count': 2|'density': 0.02, 'priority': 2>>}",
};

static const char *const road_rules[] = {
    "'houses': {'on': 'path', 'shape': 'road', 'pattern': '<solid_house*>', 'setback': 1}",
    "'fences': {'on': 'path', 'shape': 'road', 'pattern': '<Fence>', 'fit': 'stretch', 'chance': 0.7, 'setback': 0.2}",
    "'lamps': {'on': 'path', 'shape': 'road', 'place': 'solid_barrel', 'step': 5, 'chance': 0.6, 'setback': 0.6}",
    "'ring': {'on': 'wall', 'shape': 'field', 'pattern': '<Wall*>'}",
    "'screens': {'on': 'wall', 'shape': 'field', 'pattern': '<Panel>', 'chance': 0.4, 'priority': 1}",
};

static void add_rule(Dice *dice, RandomLevel *level, const char *rule, const char *shape) {
    char text[2000];
    size_t used = 0;
    for (; *rule; rule++)
        used += (size_t)snprintf(text + used, sizeof text - used, "%s", *rule == '#' ? shape : (char[]){*rule, 0});
    random_text_add(dice, level, text);
    add(level, ",");
}

static void add_layout(Dice *dice, RandomLevel *level, int type) {
    static const char *const layouts[] = {
        "'layout': {'type':'drawn', 'map':['S.....','..#...','..#.aa','....aa','.....E'], 'legend':{'a':'hall'}},",
        "'layout': {'type': 'maze', 'cells': [6, 5], 'seed': <<1|2|3>>, 'loops': <<0|0.3>>, 'rooms': {'hall': 1}},",
        "'layout': {'type': 'maze', 'cells': [6, 5], 'loops': <<0|0.3>>, 'rooms': {'hall': 1}},",
        "'layout': {'type': 'rooms', 'start': 'den', 'seed': <<1|2>>, 'rooms': {'den': 3, 'nook': 2}},",
        "'layout': {'type': 'rooms', 'start': 'den', 'rooms': {'den': 3, 'nook': 2}},",
        "'layout': {'type': 'maze', 'cells': [5, 4], 'tiers': 2, 'seed': 1, 'rooms': {'hall': 1}},"};
    random_text_add(dice, level, layouts[type]);
    if (type && !dice_roll(dice, 3))
        add(level, "'locks': {'iron': {'door': 'gate', 'key': 'key'}},");
    level->has_one_plan = type != 2 && type != 4;
    level->has_rooms = true;
    level->first_cell = type == 3 || type == 4 ? -3 : 0;
    level->cells = type == 3 || type == 4 ? 8 : 6;
}

void random_level(Dice *dice, const char *edits, RandomLevel *level) {
    int type = dice_roll(dice, 7), share = 2 + dice_roll(dice, 3);
    bool is_outdoors = type == 6;
    *level = (RandomLevel){.has_one_plan = true, .cells = 6};
    snprintf(level->text, sizeof level->text, "{'tile': 12, 'edits': '%s',", edits);
    random_text_add(dice, level, entities);
    if (is_outdoors)
        random_text_add(
            dice, level,
            "'shapes': {'field': {'polygon': [[0, 0], [24, 0], [24, 24], [0, 24]]}, 'road': {'path': [[1, 6], [12, "
            "9], [23, 8]], 'width': 2}<<|, 'land': {'terrain': 'noise', 'noise': 20, 'height': 2, 'bounds': [[-4, "
            "-4], [28, 28]]}>>},");
    else
        add_layout(dice, level, type);
    add(level, "'rules': {");
    for (int i = 0; i < COUNT_OF(grid_rules) && !is_outdoors; i++)
        if (i < 2 ? dice_roll(dice, 8) > 0 : !dice_roll(dice, share))
            add_rule(dice, level, grid_rules[i], "");
    for (int i = 0; i < COUNT_OF(road_rules) && is_outdoors; i++)
        if (dice_roll(dice, 2))
            add_rule(dice, level, road_rules[i], "");
    for (int i = 0; i < COUNT_OF(scatter_rules); i++)
        if (dice_roll(dice, is_outdoors ? 4 : 2))
            add_rule(dice, level, scatter_rules[i], is_outdoors ? "'shape': 'field', " : "");
    add(level, "}}");
    bool has_posts = strstr(level->text, "'posts'") || strstr(level->text, "'pillars'");
    level->has_moving_walls =
        (strstr(level->text, "'trim'") && strstr(level->text, "'pillars'")) ||
        (has_posts && (!strstr(level->text, "'walls'") || strstr(level->text, "'Frame', 'chance'"))) ||
        (strstr(level->text, "'at': [0, -1]") && !strstr(level->text, "'walls'")) ||
        (strstr(level->text, "'screens'") && !strstr(level->text, "'ring'"));
}
