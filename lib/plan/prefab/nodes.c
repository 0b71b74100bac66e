/* Sockets and markers that an artist placed in a room's mesh file: empty nodes named "socket_NAME" or "marker_TYPE",
 * and any node whose extras have "socket" or "marker". */
#include "kit/matrix.h"
#include "kit/model.h"
#include "lib/plan/prefab/prefab.h"

enum { PREFIX_LENGTH = sizeof "socket_" - 1 };

/* Whether the node is empty, and its name is the prefix in any letter case and then more. */
static bool has_prefix(const KitNode *node, const char prefix[PREFIX_LENGTH + 1]) {
    char start[PREFIX_LENGTH + 1] = "";
    if (node->mesh || strlen(node->name) <= PREFIX_LENGTH)
        return false;
    memcpy(start, node->name, PREFIX_LENGTH);
    return strewi_same_word(start, prefix);
}

bool strewi_prefab_reads_node(const KitNode *node) {
    return has_prefix(node, "socket_") || has_prefix(node, "marker_") || strewi_written(node->extras, "socket") ||
           strewi_written(node->extras, "marker");
}

/* What follows the prefix, without a suffix such as the ".001" of a copy; or NULL. */
static char *after_prefix(Arena *arena, const KitNode *node, const char prefix[PREFIX_LENGTH + 1]) {
    size_t rest = has_prefix(node, prefix) ? strcspn(node->name + PREFIX_LENGTH, ".") : 0;
    return rest ? strewi_copy(arena, node->name + PREFIX_LENGTH, rest) : NULL;
}

/* Cuts an ending such as "*2" off a node's name. Returns that width, or 1. */
static int take_width(char *names) {
    char *star = names ? strrchr(names, '*') : NULL;
    size_t digits = star ? strspn(star + 1, "0123456789") : 0;
    if (!digits || digits > 2 || star[1] == '0' || star[1 + digits])
        return 1;
    *star = '\0';
    return digits == 1 ? star[1] - '0' : (star[1] - '0') * 10 + star[2] - '0';
}

static bool read_socket(Reader *reader, const KitNode *node, WrittenSocket *socket) {
    const Json *extra = strewi_written(node->extras, "socket");
    strewi_read_object(reader, &strewi_socket_schema, extra, socket);
    char *names = extra ? NULL : after_prefix(reader->arena, node, "socket_");
    socket->width = extra ? socket->width : take_width(names);
    for (char *name = names, *next; name; name = next) {
        if ((next = strchr(name, '+')))
            *next++ = '\0';
        if (*name)
            PUSH(reader->arena, socket->names, name);
    }
    return socket->names.count > 0;
}

/* A place in a room: in cells from its north-west corner, and in tiers. */
typedef struct {
    Vec2 spot;
    double height;
} NodePlace;

typedef struct {
    Cell cell;
    int direction; /* -1 if there is none */
} OuterSide;

/* No two sides have their middles this near one spot. */
static const double NODE_REACH = 0.35;

/* The first side of a stretch of the outline, so many cells wide, whose middle is near the place. */
static OuterSide find_side(const Prefab *prefab, NodePlace place, int width) {
    for (int direction = 0; direction < 4; direction++) {
        double back = (width - 1) / 2.0;
        Vec2 spot = {place.spot.x - (direction & 1 ? 0 : back), place.spot.z - (direction & 1 ? back : 0)};
        Cell under = {floor_to_int(spot.x), floor_to_int(spot.z), floor_to_int(place.height + 0.1)};
        Vec2 middle = {under.x + 0.5 + step_x(direction) * 0.5, under.z + 0.5 + step_z(direction) * 0.5};
        bool inside = prefab_has(prefab, under);
        if (vec2_distance(spot, middle) <= NODE_REACH && inside != prefab_has(prefab, cell_beside(under, direction)))
            return inside ? (OuterSide){under, direction}
                          : (OuterSide){cell_beside(under, direction), opposite(direction)};
    }
    return (OuterSide){.direction = -1};
}

/* The same for the middle of a cell's top or bottom. */
static OuterSide find_ceiling_or_floor(const Prefab *prefab, NodePlace place) {
    Cell above = {floor_to_int(place.spot.x), floor_to_int(place.spot.z), floor_to_int(place.height + 0.5)},
         below = cell_beside(above, DOWN);
    if (vec2_distance(place.spot, (Vec2){above.x + 0.5, above.z + 0.5}) > NODE_REACH ||
        fabs(place.height - above.tier) > NODE_REACH || prefab_has(prefab, above) == prefab_has(prefab, below))
        return (OuterSide){.direction = -1};
    return prefab_has(prefab, above) ? (OuterSide){above, DOWN} : (OuterSide){below, UP};
}

/* `written_count` sockets come from the ruleset, and take the place of a node's. */
static void add_socket(PrefabReader *reading, const KitNode *node, const WrittenSocket *socket, Vector offset,
                       int written_count) {
    const Grid *grid = &reading->reader->ruleset->grid;
    const Prefab *prefab = reading->prefab;
    const NodePlace place = {
        {offset.x / grid->cell + prefab->footprint.width / 2.0, offset.z / grid->cell + prefab->footprint.depth / 2.0},
        offset.y / grid->height};
    OuterSide side = find_side(prefab, place, socket->width);
    side = side.direction < 0 && socket->width == 1 ? find_ceiling_or_floor(prefab, place) : side;
    if (side.direction < 0) {
        strewi_error(
            reading->reader->diagnostics, reading->entity->mesh->location,
            "node \"%s\" is at [%s, %s, %s], which is not the middle of %s on the outline of room \"%s\", %d by "
            "%d cells of %s m round its pivot; move the node, or correct \"cells\" or \"import\"",
            node->name, NUMBER_TEXT(offset.x), NUMBER_TEXT(offset.y), NUMBER_TEXT(offset.z),
            socket->width > 1 ? strewi_format(reading->reader->arena, "%d sides in a line", socket->width)
                              : "a cell's side, top or bottom",
            prefab->name, prefab->footprint.width, prefab->footprint.depth, NUMBER_TEXT(grid->cell));
        return;
    }
    for (int i = 0; i < socket->width; i++) {
        const Socket *same = strewi_prefab_socket(prefab, cell_along(side.cell, side.direction, i), side.direction);
        if (same && same - prefab->sockets.items < written_count)
            return;
    }
    strewi_prefab_add_socket(reading, socket, side.cell, side.direction, reading->entity->mesh->location);
}

static const char *marker_type(Reader *reader, const KitNode *node) {
    static const Field field = {.name = "marker", .type = &strewi_text_type};
    const Json *extra = strewi_written(node->extras, "marker");
    const char *type = extra ? NULL : after_prefix(reader->arena, node, "marker_");
    if (extra)
        strewi_text_type.read(reader, &field, extra, &type);
    return type;
}

void strewi_prefab_read_nodes(PrefabReader *reading) {
    Reader *reader = reading->reader;
    const Entity *entity = reading->entity;
    if (entity->level.model < 0)
        return;
    const KitModel *model = strewi_kit_model(reader->ruleset->kit, entity->level.model);
    Matrix *frames = ALLOCATE(reader->arena, Matrix, model->node_count);
    Matrix import = strewi_matrix_compose(entity->import.translation, entity->import.rotation, entity->import.factors);
    int written_count = reading->prefab->sockets.count;
    for (int i = 0; i < model->node_count; i++) {
        const KitNode *node = &model->nodes[i];
        Matrix own = strewi_matrix_compose(node->translation, node->rotation, node->scale);
        frames[i] = strewi_matrix_multiply(node->parent < 0 ? &import : &frames[node->parent], &own);
        PrefabMarker marker = {.type = marker_type(reader, node)};
        Vector scale;
        strewi_matrix_decompose(&frames[i], &marker.offset, &marker.rotation, &scale);
        WrittenSocket socket;
        if (read_socket(reader, node, &socket))
            add_socket(reading, node, &socket, marker.offset, written_count);
        if (marker.type)
            strewi_prefab_add_marker(reading, marker, node->name, entity->mesh->location);
    }
}
