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

static bool read_socket(Reader *reader, const KitNode *node, WrittenSocket *socket) {
    const Json *extra = strewi_written(node->extras, "socket");
    strewi_read_object(reader, &strewi_socket_schema, extra, socket);
    for (char *name = extra ? NULL : after_prefix(reader->arena, node, "socket_"), *next; name; name = next) {
        if ((next = strchr(name, '+')))
            *next++ = '\0';
        if (*name)
            PUSH(reader->arena, socket->names, name);
    }
    return socket->names.count > 0;
}

/* `written_count` sockets come from the ruleset, and take the place of a node's. */
static void add_socket(PrefabReader *reading, const KitNode *node, const WrittenSocket *socket, Vector offset,
                       int written_count) {
    const Grid *grid = &reading->reader->ruleset->grid;
    const Prefab *prefab = reading->prefab;
    Vec2 spot = {offset.x / grid->cell + prefab->footprint.width / 2.0,
                 offset.z / grid->cell + prefab->footprint.depth / 2.0};
    Cell under = {floor_to_int(spot.x), floor_to_int(spot.z), floor_to_int(offset.y / grid->height + 0.1)};
    /* No two sides have their middles this near one spot. */
    const double reach = 0.35;
    for (int direction = 0; direction < 4; direction++) {
        Vec2 middle = {under.x + 0.5 + step_x(direction) * 0.5, under.z + 0.5 + step_z(direction) * 0.5};
        bool inside = prefab_has(prefab, under);
        if (vec2_distance(spot, middle) > reach || inside == prefab_has(prefab, cell_beside(under, direction)))
            continue;
        Cell cell = inside ? under : cell_beside(under, direction);
        int outwards = inside ? direction : opposite(direction);
        const Socket *same = strewi_prefab_socket(prefab, cell, outwards);
        if (!same || same - prefab->sockets.items >= written_count)
            strewi_prefab_add_socket(reading, socket, cell, outwards, reading->entity->mesh->location);
        return;
    }
    strewi_error(
        reading->reader->diagnostics, reading->entity->mesh->location,
        "node \"%s\" is at [%s, %s, %s], which is not the middle of a cell's side on the outline of room \"%s\", "
        "%d by %d cells of %s m round its pivot; move the node, or correct \"cells\" or \"import\"",
        node->name, NUMBER_TEXT(offset.x), NUMBER_TEXT(offset.y), NUMBER_TEXT(offset.z), prefab->name,
        prefab->footprint.width, prefab->footprint.depth, NUMBER_TEXT(grid->cell));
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
