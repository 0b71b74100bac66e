/* A named node for each placement. What a chunk's nodes have in common is put into text once and then copied. */
#include "exporters/gltf/gltf.h"

/* One of the nodes below each placement of an actor. Children are numbered from the placement's own node. */
typedef struct {
    Writer text; /* all but its children and its closing brace */
    Integers children;
} Part;

static void write_light_cone(Writer *text, const Light *light) {
    const double radians = 3.14159265358979323846 / 180, narrowest = 0.01;
    double outer = lesser(greater(light->outer_cone, narrowest), 90);
    write_text(text, ",\"spot\":{\"innerConeAngle\":");
    strewi_write_number(text, greater(lesser(light->inner_cone, outer - narrowest), 0) * radians);
    write_text(text, ",\"outerConeAngle\":");
    strewi_write_number(text, outer * radians);
    write_text(text, "}");
}

static int light_index(Gltf *gltf, Arena *scratch, const LevelEntity *entity) {
    const Light *light = &entity->light;
    float color[4];
    strewi_linear_color(entity->color, color);
    Writer text = {.arena = scratch};
    write_text(&text, "{\"name\":");
    strewi_write_string(&text, entity->name);
    strewi_write_format(&text, ",\"type\":\"%s\",\"color\":[", light_type_name(light));
    strewi_write_floats(&text, color, 3);
    strewi_write_format(&text, "],\"intensity\":%s", NUMBER_TEXT(light->intensity));
    if (light->range > 0 && light->type != LIGHT_DIRECTIONAL)
        strewi_write_format(&text, ",\"range\":%s", NUMBER_TEXT(greater(light->range, 1e-6)));
    if (light->type == LIGHT_SPOT)
        write_light_cone(&text, light);
    strewi_write_format(&text, ",\"extras\":{\"shadows\":%s,\"source_size\":%s}}", light->shadows ? "true" : "false",
                        NUMBER_TEXT(light->source_size));
    strewi_gltf_use(gltf, "KHR_lights_punctual", false);
    return strewi_gltf_intern(gltf, LIST_LIGHTS, &text);
}

/* Writes a field unless its first three values are all `usual`. */
static inline void write_unusual(Writer *writer, const char *before, const float *values, int count, float usual) {
    if (values[0] == usual && values[1] == usual && values[2] == usual)
        return;
    write_text(writer, before);
    strewi_write_floats(writer, values, count);
    write_text(writer, "]");
}

static void write_transform(Writer *writer, const float *translation, const float *rotation, const float *scale) {
    write_unusual(writer, ",\"translation\":[", translation, 3, 0);
    write_unusual(writer, ",\"rotation\":[", rotation, 4, 0);
    write_unusual(writer, ",\"scale\":[", scale, 3, 1);
}

static void describe_tree(Gltf *gltf, Arena *scratch, const KitModel *tree, const Chunk *chunk, Part *parts) {
    for (int i = 0; i < tree->node_count; i++) {
        const KitNode *node = &tree->nodes[i];
        const float rotation[4] = {node->rotation.x, node->rotation.y, node->rotation.z, node->rotation.w};
        Writer *text = &parts[i + 1].text;
        text->arena = scratch;
        write_text(text, ",\n{\"name\":");
        strewi_write_string(text, node->name);
        if (node->mesh)
            strewi_write_format(text, ",\"mesh\":%d", strewi_gltf_mesh(gltf, node->mesh, chunk));
        write_transform(text, node->translation.raw, rotation, node->scale.raw);
        if (node->extras) {
            write_text(text, ",\"extras\":");
            strewi_write_json(text, node->extras);
        }
        PUSH(scratch, parts[node->parent + 1].children, i + 1);
    }
}

/* The text of a placement's node, up to its key. */
static void describe_placement(Gltf *gltf, const Chunk *chunk, bool has_mesh, Writer *text) {
    const LevelEntity *entity = &gltf->export.level->entities[chunk->entity];
    write_text(text, "{\"name\":");
    strewi_write_string(text, entity->name);
    if (has_mesh)
        strewi_write_format(text, ",\"mesh\":%d", strewi_gltf_entity_mesh(gltf, chunk));
    if (entity->light.type != LIGHT_NONE)
        strewi_write_format(text, ",\"extensions\":{\"KHR_lights_punctual\":{\"light\":%d}}",
                            light_index(gltf, text->arena, entity));
    write_text(text, ",\"extras\":{\"rule\":");
    strewi_write_string(text, chunk->rule);
    write_text(text, ",\"key\":\"");
}

static void write_data(const Gltf *gltf, const Chunk *chunk, size_t placement) {
    const Level *level = gltf->export.level;
    bool any = false;
    for (int i = 0; i < level->data_count; i++) {
        if (!chunk->data[i])
            continue;
        write_text(gltf->json, any ? "," : "\",\"data\":{");
        strewi_write_string(gltf->json, level->data_names[i]);
        write_text(gltf->json, ":");
        strewi_write_number(gltf->json, chunk->data[i][placement]);
        any = true;
    }
    write_text(gltf->json, any ? "}}" : "\"}");
}

static void finish_node(Writer *json, const Part *part, int64_t root) {
    for (int i = 0; i < part->children.count; i++) {
        write_text(json, i ? "," : ",\"children\":[");
        strewi_write_number(json, (double)(root + part->children.items[i]));
    }
    write_text(json, part->children.count ? "]}" : "}");
}

/* Ends the root's node and writes those below it. */
static void finish_tree(Writer *json, const Part *parts, int size, int64_t root) {
    finish_node(json, &parts[0], root);
    for (int part = 1; part < size; part++) {
        strewi_write(json, parts[part].text.bytes, parts[part].text.used);
        finish_node(json, &parts[part], root);
    }
}

int64_t strewi_gltf_begin_nodes(Gltf *gltf, int count, int size) {
    int64_t first = gltf->node_count;
    write_text(gltf->json, first ? ",\n" : ",\n\"nodes\":[\n");
    PUSH(gltf->arena, gltf->roots, (GltfRoots){first, count, size});
    gltf->node_count += (int64_t)count * size;
    return first;
}

void strewi_gltf_write_nodes(Gltf *gltf, const Chunk *chunk) {
    const LevelEntity *entity = &gltf->export.level->entities[chunk->entity];
    const KitModel *tree = strewi_tree_of(gltf->export.kit, entity);
    int size = 1 + (tree ? tree->node_count : 0);
    Arena *scratch = strewi_arena_create(gltf->arena);
    Part *parts = ALLOCATE(scratch, Part, size);
    parts[0].text.arena = scratch;
    describe_placement(gltf, chunk, !tree && entity_is_visible(entity), &parts[0].text);
    if (tree)
        describe_tree(gltf, scratch, tree, chunk, parts);
    Writer *json = gltf->json;
    int64_t root = strewi_gltf_begin_nodes(gltf, chunk->count, size);
    for (size_t i = 0; i < (size_t)chunk->count; i++, root += size) {
        write_text(json, i ? ",\n" : "");
        strewi_write(json, parts[0].text.bytes, parts[0].text.used);
        strewi_write_key(json, chunk->keys[i]);
        write_data(gltf, chunk, i);
        write_transform(json, chunk->translations + i * 3, chunk->rotations + i * 4, chunk->scales + i * 3);
        finish_tree(json, parts, size, root);
    }
    strewi_arena_destroy(scratch);
}

void strewi_gltf_write_model(Gltf *gltf, const Chunk *chunk, bool keeps_tree) {
    const LevelEntity *entity = &gltf->export.level->entities[chunk->entity];
    const KitModel *tree = keeps_tree ? strewi_tree_of(gltf->export.kit, entity) : NULL;
    int size = 1 + (tree ? tree->node_count : 0);
    Part *parts = ALLOCATE(gltf->arena, Part, size);
    int64_t root = strewi_gltf_begin_nodes(gltf, 1, size);
    write_text(gltf->json, "{\"name\":");
    strewi_write_string(gltf->json, entity->name);
    if (tree)
        describe_tree(gltf, gltf->arena, tree, chunk, parts);
    else
        strewi_write_format(gltf->json, ",\"mesh\":%d", strewi_gltf_entity_mesh(gltf, chunk));
    finish_tree(gltf->json, parts, size, root);
}
