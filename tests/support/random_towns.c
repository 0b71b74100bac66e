/* Random rulesets with buildings, streets and landscapes. A change here changes tests/fixtures/random-hashes.txt. */
#include "tests/support/random_levels.h"

#include <stdio.h>
#include <string.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

static const char building_entities[] =
    "'slab': {'kind': 'floor', 'variants': ['slab', 'worn']}, 'worn': {'kind': 'floor'},"
    "'edge': {'kind': 'floor'}, 'bend': {'kind': 'floor', 'open': 'ES'}, 'lid': {'kind': 'ceiling'},"
    "'Base': {'kind': 'wall', 'size': [<<3|2|6>>, 0.6, 0.3]}, 'Panel': {'kind': 'wall', 'size': [1.5, 2.9, 0.3]},"
    "'Window': {'kind': 'wall', 'size': [<<3|3|2.2>>, 2.9, 0.3], 'variants': {'Window': 4, 'Boarded': 1, "
    "'old*': <<0|1>>}<<||, 'data': {'lit': {'chance': 0.5}}>>},"
    "'old': {'variants': ['Boarded', 'Hatch']}, 'Hatch': {'kind': 'wall', 'size': [2, 2.9, 0.3]<<||, 'beside': "
    "['Window', 'Panel'], 'instead': 'Panel'>>},"
    "'Boarded': {'kind': 'wall', 'size': [3, 2.9, 0.3]<<|||, 'sides': 1>>},"
    "'Balcony': {'kind': 'wall', 'size': [3, 2.9, 1.2]<<||, 'parts': [{'place': 'pot', 'chance': 0.5, 'offset': [[-1, "
    "1], 1, 0.4]}]>>},"
    "'Arch': {'kind': 'wall', 'size': [3, 2.9, 0.3], 'gap': 2, 'instead': 'Boarded'},"
    "'Wall': {'kind': 'wall', 'size': [<<3|6|2>>, 3, 0.3], 'variants': ['Wall', 'Boarded']<<|||, 'sides': 1>>},"
    "'quoin': {'kind': 'cap', 'size': [0.4, 2.9, 0.4]<<||, 'trim': 0.2>>},"
    "'post': {'kind': 'cap', 'size': [0.4, 3, 0.4], 'variants': ['post', 'square']<<||, 'trim': 0.2>>},"
    "'square': {'kind': 'cap', 'size': [0.4, 3, 0.4]<<|, 'angles': [80, 100]>>},"
    "'Plinth': {'kind': 'storey', 'pattern': '<Base>'<<|, 'cap': 'quoin'>>},"
    "'Flats': {'kind': 'storey', 'pattern': <<'[Panel]<Window*>[Panel]'|['[Panel]2<Window*>[Arch]', '<Panel>']>>"
    "<<|, 'party': '<Panel>'>><<|, 'cap': {'outer': 'quoin'}|, 'cap': 'quoin'>><<||, 'ceiling': true>>"
    "<<||, 'variants': ['Flats', 'Balconies']>>},"
    "'Balconies': {'kind': 'storey', 'pattern': '[Panel]<Window*-Balcony>[Panel]'<<|, 'cap': 'quoin'>>},";

static const char other_entities[] =
    "'lamp': {'kind': 'prop', 'size': [0.3, 5, 0.3]}, 'pot': {'size': [0.3, 0.3, 0.3], 'layer': 'pots'},"
    "'crate': {'kind': 'prop', 'size': [1, 1, 0.8], 'cost': 1, 'variants': ['crate', 'cart']},"
    "'cart': {'kind': 'prop', 'size': [2.4, 1.2, 1.2], 'cost': 2<<||, 'parts': [{'place': 'pot', 'offset': [0, 1.2, "
    "0], 'scale': [0.5, 1], 'data': {'age': [0, 9]}}]>>},"
    "'snow': {'kind': 'decor', 'variants': {'drift': 3, 'pot': 1}}, 'drift': {'kind': 'decor', 'size': [2, 0.3, 1.5]},"
    "'glow': {'kind': 'light'}, 'stall': {'kind': 'trap', 'cells': [2, 1]}, 'flight': {'kind': 'stair'},"
    "'tree': {'kind': 'prop', 'size': [1, 5, 1], 'spacing': 3, 'variants': ['tree', 'sapling']},"
    "'sapling': {'kind': 'prop', 'size': [0.4, 2, 0.4], 'spacing': 2}, 'Rail': {'size': [2, 1, 0.1], 'variants': "
    "['Rail', 'Board']},"
    "'Board': {'size': [1.5, 1, 0.1]}, 'house': {'kind': 'prop', 'size': [7, 5, 6], 'variants': ['house', 'cart']},"
    "'grey': {'kind': 'material', 'color': '#808080'}, 'mint': {'kind': 'material', 'color': '#80c0a0'},"
    "'rich': {'kind': 'zone', 'variants': ['rich', 'poor']}, 'poor': {'kind': 'zone'},"
    "'court': {'kind': 'room', 'cells': [3, 3]}, 'player': {'kind': 'start'},"
    "'gate': {'kind': 'door', 'size': [<<6|2>>, 3, 0.2]}, 'key': {'kind': 'key'}},";

static const char *const layouts[] = {
    "{'type': 'maze', 'cells': [<<9|15|41>>, <<11|33>>], 'walls': 'blocks', 'loops': <<0|0.2>>, 'rooms': {'court': "
    "1}<<|, 'lot': [3, 2]>><<|, 'outside': true>><<||, 'buildings': {'0,0': 7}>>}",
    "{'type': 'maze', 'cells': [<<8|50>>, <<9|40>>], 'loops': <<0|0.3>>, 'rooms': {'court': 2}<<|||, 'tiers': 2>>}",
    "{'type': 'streets', 'cells': [<<4|7>>, 5], 'jitter': <<0|1>>, 'loops': 0.5, 'width': 5, 'setback': 1, 'outer': "
    "8}"};

#define FACADES                                                                                                        \
    "'stack': <<'[Plinth]<Flats-Balconies>'|'[Plinth]<Flats*>'|'[Flats]<Panel>'>>, <<'storeys': [2, 5]|'height': "     \
    "9.3|'height': [7, 14]>><<||, 'symmetric': true|, 'distinct': true|, 'fit': 'stretch'>>"                           \
    "<<||, 'material': ['grey', 'mint'], 'same': {'material': 'block', 'variant': 'column'}|, 'same': {'variant': "    \
    "'storey'}>><<|, 'data': {'wear': [0, 1]}>>"

/* Each list starts with what the rules of `on_walls` stand on. */
static const char *const grid_rules[] = {
    "'walls': {'on': 'wall', " FACADES "}",
    "'walls': {'on': 'wall', 'pattern': <<'<Wall*>'|'[Panel]<Window*>'|'<Wall-Arch>'>><<||, 'fit': 'whole', 'filler': "
    "'Panel'|, 'offset': [0, 0, [0, 0.1]]|, 'yaw': [-1, 1], 'scale': [1, [1, 1.2], 1]>>}",
    "'ground': {'on': 'floor', 'place': <<'slab*'|{'room': 'worn', 'L': 'bend', 'other': 'slab*'}>><<||, 'divide': [2, "
    "3]|, 'same': {'variant': 'room'}>>}",
    "'roofs': {'on': 'block', <<'place': 'slab'|'place': {'outer': 'bend', 'side': 'edge', 'other': 'slab'}, 'divide': "
    "[2, 2], 'rise': 1|'place': 'crate', 'chance': 0.2>>}",
    "'lids': {'on': 'ceiling', 'place': 'lid'<<|, 'where': {'room': '*'}>>}",
    "'rugs': {'on': 'floor', 'priority': 1, 'place': {'outer': 'bend', 'other': 'edge'}, 'where': <<{'room': "
    "'court'}|{'route': true}>>}",
    "'posts': {'on': 'corner', <<'place': 'post*'|'place': {'end': 'post', 'outer': 'quoin'}|'stack': '<quoin>'>><<|, "
    "'chance': 0.7|, 'where': {'topology': ['outer', 'T']}>>}",
    "'fronts': {'on': 'wall', 'priority': 1, 'pattern': '<Boarded>', <<'where': {'facing': 'N'}|'chance': 0.3|'every': "
    "5|'where': {'behind': 'floor', 'length': [12, 99]}>>}",
    "'frames': {'on': 'doorway', <<'place': 'Arch'|'pattern': '<Panel>[Arch]<Panel>'>>}",
    "'lamps': {'on': 'floor', 'place': 'lamp', 'where': {'topology': <<'L'|['U', 'T']>>}, 'offset': "
    "<<[-2.2, 0, -2.2]|[[-2.6, 2.6], 0, [-2.6, 2.6]]|[0, 0, -2.7]>>}",
    "'crates': {'on': <<'floor'|'area'>>, 'place': 'crate*', 'yaw': [0, 360], <<'density': 0.02|'density': 0.005|"
    "'count': 9|'budget': 4, 'per': 'room'>><<|, 'offset': [[-2, 2], 0, [-2, 2]]>>}",
    "'drifts': {'on': 'floor', 'place': 'snow*', 'chance': 0.6, 'offset': [[-2, 2], 0, [-2, 2]], 'yaw': [0, 360], "
    "'scale': [0.7, 1.3]<<|, 'where': {'not': {'topology': 'I'}}|, 'where': {'any': [{'steps': [0, 9]}, {'tier': "
    "1}]}|, 'rotate': [[-5, 5], 0, 3]>>}",
    "'stalls': {'on': 'floor', 'place': 'stall', 'chance': 0.2}, 'pots': {'on': 'floor', 'place': 'pot', 'chance': "
    "0.1<<|, 'divide': [3, 3], 'where': {'bay': [0, 3]}>>}",
    "'quarters': {<<'on': 'floor', 'place': 'rich*', 'count': 4, 'spread': 6|'on': 'route', 'pattern': "
    "'<rich>[poor]3'|'on': 'room', 'place': 'rich'>>},"
    "'gold': {'on': 'floor', 'place': 'pot', 'where': {'zone': 'rich'}, 'scale': [-1, 1, <<1|-1>>]}",
    "'play': {'on': 'floor', 'place': 'cart', 'where': {'room': 'court'}, 'per': 'room', 'at': [<<4|'1,0'>>]}",
    "'spawn': {'on': 'entry', 'place': 'player'}, 'flights': {'on': 'stair', 'place': {'ladder': 'pot', 'other': "
    "'flight'}}",
    "'trail': {'on': 'route', 'place': 'pot', 'every': 4, 'yaw': 90}",
};

static const char *const street_rules[] = {
    "'walls': {'on': 'wall', 'shape': 'blocks', " FACADES "}",
    "'walls': {'on': 'wall', 'shape': 'blocks', 'pattern': '<Wall*>'<<|, 'chance': 0.8>>}",
    "'paving': {'on': 'floor', 'shape': 'streets', 'place': 'worn'}",
    "'roofs': {'on': 'block', 'shape': 'blocks', 'place': 'edge'}",
    "'posts': {'on': 'corner', 'shape': 'blocks', <<'place': 'post*'|'stack': '<quoin>'>>}",
    "'crossings': {'on': 'floor', 'place': <<'pot'|'crate*'>>, 'offset': [2, 0, 2]<<|, 'where': {'topology': 'T'}>>}",
    "'lamps': {'on': 'path', 'shape': 'streets', 'place': 'lamp', 'step': 9, 'setback': <<-0.5|-2.4>>}",
    "'crates': {'on': 'area', 'shape': 'streets', 'place': 'crate*', 'yaw': [0, 360], <<'density': 0.02|'count': "
    "9>><<|, 'where': {'steps': [1, 4]}>>}",
    "'frames': {'on': 'doorway', 'pattern': '<Panel>[Arch]<Panel>'}",
};

/* On flat ground these would be refused. */
static void blank_terrain_fields(char *text) {
    static const char *const fields[] = {", 'follow': 'sloped'", ", 'follow': 'level'", ", 'follow': 'stepped'",
                                         ", 'align': 0.7", ", 'where': {'slope': [0, 9]}"};
    for (int i = 0; i < COUNT_OF(fields); i++)
        for (char *at; (at = strstr(text, fields[i]));)
            memset(at, ' ', strlen(fields[i]));
}

static const char *const land_rules[] = {
    "'walls': {'on': 'wall', 'shape': 'keep', " FACADES "}",
    "'walls': {'on': 'wall', 'shape': <<'keep'|'road'>>, 'pattern': '<Wall*>'<<|, 'follow': 'sloped'|, 'follow': "
    "'level'|, 'fit': 'space'>>}",
    "'ground': {'on': 'floor', 'shape': <<'field'|'road'>>, 'place': 'worn'}",
    "'roofs': {'on': 'block', 'shape': 'keep', 'place': 'edge'}",
    "'posts': {'on': 'corner', 'shape': 'keep', <<'place': 'post*'|'place': 'lamp', 'offset': [-1, 0, -1]>>}",
    "'trees': {'on': 'area', 'shape': 'field', 'place': 'tree*', 'yaw': [0, 360], 'scale': [0.8, 1.3], <<'spacing': "
    "5|'spacing': 'size'|'density': 0.03|'count': 40>><<|, 'mask': 'glades'|, 'avoid': {'road': [1, 6], 'keep': "
    "2}|, 'where': {'slope': [0, 9]}>>},"
    "'moss': {'on': 'area', 'shape': 'field', 'place': 'snow*', 'density': 0.1, <<'near': {'trees': [1, 4]}|'clump': "
    "{'radius': [4, 10]}|'where': {'mask.glades': [0.5, 1]}|'where': {'inside': 'keep'}>><<|, 'align': 0.7|, 'follow': "
    "'stepped'|, 'offset': [[-1, 1], 0.1, 0]>>}",
    "'grass': {'on': 'area', 'shape': <<'field'|'road'>>, 'place': 'pot', 'density': <<0.3|0.004>><<|, 'chance': "
    "0.5|, 'where': {'altitude': [0, 3]}>><<|, 'same': 'cell', 'yaw': [0, 90]>>}",
    "'rails': {'on': 'path', 'shape': <<'road'|'keep'>>, 'pattern': '[Board]<Rail*>', <<'fit': 'stretch'|'fit': "
    "'whole', 'filler': 'Board'>><<|, 'side': 'center'|, 'setback': 0.5|, 'distinct': true>>}",
    "'houses': {'on': 'path', 'shape': 'road', 'pattern': '<house*>', 'setback': 3<<|, 'distinct': true|, 'scale': "
    "[0.9, 1.1]>>}",
    "'lamps': {'on': 'path', 'shape': 'road', 'place': 'lamp', 'step': 11, 'side': <<'alternate'|'left'|'both'>><<|, "
    "'clearance': 4|, 'every': 2>>}",
};

static const char *const on_walls[] = {
    "'lit': {'on': 'placement', 'place': 'glow', 'offset': [0, 1.5, 0.4], 'chance': 0.3, 'where': <<{'entity': "
    "'Boarded'}|{'entity': 'Window*', 'storey': [1, -1, 2]}|{'rule': 'walls', 'bay': 0}|{'entity': 'pot'}>><<|, "
    "'same': 'storey'>>}",
    "'doors': {'on': 'face', 'place': <<'Arch'|'Hatch'>>, 'where': {'storey': [0, 1]}, <<'chance': 0.1|'count': 1, "
    "'per': 'block'|'count': 3, 'same': 'column'>>}",
    "'shafts': {'on': 'face', 'stack': '<Panel>', 'chance': 0.1}",
    "'signs': {'on': 'face', 'place': <<'pot'|'crate'>>, 'offset': [0, 0, 0.7], 'chance': 0.1<<|, 'where': "
    "{'topology': 'corner'}|, 'where': {'storey': 0, 'facing': ['E', 'S']}>>}",
};

static void add_some(Dice *dice, RandomLevel *level, const char *const *rules, int count, int one_in) {
    for (int i = 0; i < count; i++)
        if (!dice_roll(dice, one_in)) {
            random_text_add(dice, level, rules[i]);
            random_text_add(dice, level, ",");
        }
}

static void add_rules(Dice *dice, RandomLevel *level, const char *const *rules, int count) {
    random_text_add(dice, level, "'rules': {");
    add_some(dice, level, rules + !dice_roll(dice, 3), 1, 1);
    add_some(dice, level, rules + 2, count - 2, 2 + dice_roll(dice, 2));
    add_some(dice, level, on_walls, COUNT_OF(on_walls), 3);
    random_text_add(dice, level, "}}");
}

void random_town(Dice *dice, const char *edits, RandomLevel *level) {
    static const int layout_of[] = {0, 0, 0, 1, 1, 2, -1, -1};
    int layout = layout_of[dice_roll(dice, COUNT_OF(layout_of))];
    *level = (RandomLevel){0};
    snprintf(level->text, sizeof level->text, "{'tile': 40, 'edits': '%s', 'grid': {'cell': %d}, 'entities': {", edits,
             layout == 2 ? 21 : 6);
    random_text_add(dice, level, building_entities);
    random_text_add(dice, level, other_entities);
    if (layout < 0) {
        random_text_add(
            dice, level,
            "'shapes': {'field': {'polygon': [[-30, -20], [<<70|220>>, -10], [120, 130], [0, 90]]}, 'keep': "
            "<<{'polygon': "
            "[[10, 40], [37, 42], [36, 55], [25, 53], [24, 70], [9, 68]]}|{'circle': {'center': [30, 60], 'radius': "
            "12}}>>, 'road': {'path': [[-20, 5], [30, 20], [60, 10], [100, 70]], 'width': 4<<|, 'smooth': true>>},"
            "'glades': {'noise': 30, 'levels': [0.3, 0.6]}<<|, 'land': {'terrain': 'noise', 'noise': 50, 'height': 7, "
            "'bounds': [[-40, -40], [240, 140]], 'hills': [{'center': [25, 55], 'radius': [9, 30], 'height': 9}]}>>},");
        add_rules(dice, level, land_rules, COUNT_OF(land_rules));
        if (!strstr(level->text, "'terrain'"))
            blank_terrain_fields(level->text);
        return;
    }
    random_text_add(dice, level, "'layout': ");
    random_text_add(dice, level, layouts[layout]);
    random_text_add(dice, level, "<<,|,|, 'locks': {'iron': {'door': 'gate', 'key': 'key'}},>>");
    if (layout == 2)
        add_rules(dice, level, street_rules, COUNT_OF(street_rules));
    else
        add_rules(dice, level, grid_rules, COUNT_OF(grid_rules));
}
