#include "tests/support/flow/flows.h"

#define MIDDLES(north, east, south, west)                                                                              \
    {1, 0, 0, 'N', north, 1}, {2, 1, 0, 'E', east, 1}, {1, 2, 0, 'S', south, 1}, {                                     \
        0, 1, 0, 'W', west, 1                                                                                          \
    }

/* clang-format off */
const TestRoom test_rooms[] = {
    {"den", "[2,2]", 2, 2, {{0}}},
    {"cell", "[3,3]", 3, 3, {{0}}},
    {"ell", "['.....','.....','...##','...##']", 5, 4, {{0}}},
    {"tall", "[4,3,2]", 4, 3, {{0}}},
    {"cross", "[3,3]", 3, 3, {MIDDLES("d", "d", "d", "d")}},
    {"passage", "[1,4]", 1, 4, {{0, 0, 0, 'N', "d", 1}, {0, 3, 0, 'S', "d", 1}}},
    {"hall", "[5,4]", 5, 4, {{1, 0, 0, 'N', "d", 1}, {3, 0, 0, 'N', "d", 1}, {4, 2, 0, 'E', "d", 1},
                             {2, 3, 0, 'S', "d", 1}, {0, 1, 0, 'W', "d", 1}}},
    {"valve", "[3,3]", 3, 3, {MIDDLES("pipe>", "pipe>", "pipe<", "pipe<")}},
    {"nave", "[4,4]", 4, 4, {{1, 0, 0, 'N', "arch", 2}, {3, 1, 0, 'E', "arch", 2}, {1, 3, 0, 'S', "arch", 2},
                             {0, 1, 0, 'W', "arch", 2}}},
    {"loft", "[3,3]", 3, 3, {MIDDLES("d", "d", "d", "d"), {0, 0, 0, 'U', "hatch", 1}, {2, 2, 0, 'D', "hatch", 1}}},
    {"turret", "[3,3]", 3, 3, {{0, 0, 0, 'U', "hatch", 1}, {2, 2, 0, 'D', "hatch", 1}}},
    {"stairwell", "[2,3,2]", 2, 3, {{0, 2, 0, 'S', "d", 1}, {1, 0, 1, 'N', "d", 1}}},
    {0}};
/* clang-format on */

static void add(Arena *arena, Names *parts, const char *part) {
    PUSH(arena, *parts, part);
}

static const char *join(Arena *arena, const Names *parts) {
    size_t size = 0;
    for (int i = 0; i < parts->count; i++)
        size += strlen(parts->items[i]);
    char *text = strewi_allocate(arena, (int64_t)size + 1, 1), *end = text;
    for (int i = 0; i < parts->count; end += strlen(parts->items[i++]))
        memcpy(end, parts->items[i], strlen(parts->items[i]) + 1);
    return text;
}

static void add_kit(Arena *arena, Names *parts) {
    for (const TestRoom *room = test_rooms; room->name; room++) {
        add(arena, parts,
            strewi_format(arena, "'%s':{'kind':'room','mirror':true,'cells':%s,", room->name, room->cells));
        for (const TestSocket *socket = room->sockets; socket->name; socket++)
            add(arena, parts,
                strewi_format(arena, "%s'%d,%d,%d/%c':{'name':'%s'%s},", socket == room->sockets ? "'sockets':{" : "",
                              socket->x, socket->z, socket->tier, socket->side, socket->name,
                              socket->width > 1 ? ",'width':2" : ""));
        add(arena, parts, room->sockets[0].name ? "}}," : "},");
    }
}

const char *flow_text(Arena *arena, const TestFlow *flow, const char *rest) {
    Names parts = {0};
    add(arena, &parts,
        strewi_format(arena, "{'layout':{'type':'flow','entry':'n0','corridors':[%d,%d],%s'nodes':{", flow->shortest,
                      flow->longest, flow->tiers ? strewi_format(arena, "'tiers':%d,", flow->tiers) : ""));
    for (int i = 0; i < flow->nodes.count; i++) {
        const TestNode *node = &flow->nodes.items[i];
        add(arena, &parts,
            strewi_format(arena, "'n%d':{'room':%s,'count':[%d,%d],%s%s},", i, node->rooms, node->min_count,
                          node->max_count, node->tier < 0 ? "" : strewi_format(arena, "'tier':%d,", node->tier),
                          node->chance > 0 ? strewi_format(arena, "'chance':%s", NUMBER_TEXT(node->chance)) : ""));
    }
    add(arena, &parts, "},'links':[");
    for (int i = 0; i < flow->links.count; i += 2)
        add(arena, &parts, strewi_format(arena, "['n%d','n%d'],", flow->links.items[i], flow->links.items[i + 1]));
    add(arena, &parts, "]},'entities':{");
    add_kit(arena, &parts);
    add(arena, &parts,
        strewi_format(arena, "'slab':{'kind':'floor'},'Wall':{'kind':'wall'},'flight':{'kind':'stair'}},%s}", rest));
    return join(arena, &parts);
}
