/* The .tscn format. A scene lists its files, then its MultiMeshes, then its nodes, and a chunk adds to all three, so
 * the last two wait in spools. */
#include "exporters/godot/scene.h"

#include "base/files/file.h"
#include "exporters/bindings.h"
#include "exporters/spool.h"

enum { MANY_NODES = 100000, JOLT_BODIES = 10240 };

static void *begin(const Export *export) {
    Scene *scene = ALLOCATE(export->arena, Scene, 1);
    scene->files = strewi_side_files(export, "_godot");
    scene->file = strewi_outputs_open(export->outputs, export->path);
    if (!scene->file)
        return NULL;
    scene->dialect = scene->externals.dialect = export->options.godot_version == 3 ? &strewi_godot_3 : &strewi_godot_4;
    scene->externals.text.arena = scene->multimeshes.arena = scene->nodes.arena = scene->repeated.arena = export->arena;
    scene->values = ALLOCATE(export->arena, float, (int64_t)MAX_CHUNK_PLACEMENTS *(TRANSFORM_FLOATS + CUSTOM_FLOATS));
    Point origin = export->level->origin;
    strewi_write_format(&scene->nodes, "\n[node name=\"Level\" type=\"%s\"]\n", scene->dialect->plain_node);
    strewi_godot_place_node(scene, &(Matrix){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {origin.x, origin.y, origin.z}}});
    strewi_godot_open_node(scene, "Instances", scene->dialect->plain_node, ".");
    strewi_godot_open_node(scene, "Actors", scene->dialect->plain_node, ".");
    strewi_godot_open_node(scene, "Collision", scene->dialect->plain_node, ".");
    return scene;
}

static bool is_mesh_file(const char *path) {
    static const char *const extensions[] = {".tres", ".res", ".mesh", ".obj", NULL};
    return strewi_find_word(extensions, strewi_path_extension(path)) >= 0;
}

static bool add_chunk(void *state, const Chunk *chunk) {
    Scene *scene = state;
    const Export *export = &scene->files.export;
    if (strewi_joiner_add(&scene->joiner, export, chunk))
        return true;
    const Prototype *prototype = strewi_side_prototype(&scene->files, chunk);
    const LevelEntity *entity = prototype->entity;
    const char *bound = strewi_binding_of(export, entity, "godot");
    if (!bound)
        return false;
    if (is_mesh_file(bound) && entity_stands_alone(entity))
        return strewi_error(
            export->diagnostics, strewi_json_get(entity->bind, "godot")->location,
            "\"%s\" is an actor or a light, so it cannot be bound to a mesh; bind it to a scene, such as a .tscn",
            entity->name);
    bool is_instanced = *bound ? is_mesh_file(bound) : entity_is_visible(entity) && !entity_stands_alone(entity);
    if (*bound && chunk->material >= 0 &&
        !(is_instanced && strewi_json_get(export->level->entities[chunk->material].bind, "godot")))
        strewi_warning(export->diagnostics, NOWHERE,
                       "the material \"%s\" does not show on \"%s\", which is bound; bind the material too, and the "
                       "entity to a mesh",
                       export->level->entities[chunk->material].name, entity->name);
    Arena *scratch = strewi_arena_create(export->arena);
    bool written = (is_instanced ? strewi_godot_write_instances : strewi_godot_write_actors)(scene, scratch, chunk,
                                                                                             prototype, bound);
    strewi_arena_destroy(scratch);
    return written && strewi_godot_spill(scene);
}

static void warn_of_size(const Scene *scene) {
    const Export *export = &scene->files.export;
    if (scene->dialect->version == 3 && scene->shape_count > MANY_NODES)
        strewi_warning(export->diagnostics, NOWHERE,
                       "\"%s\" has %lld collision shapes, so Godot will load it slowly; cook it in tiles with --tile, "
                       "or give entities \"collision\": \"none\"",
                       export->path, (long long)scene->shape_count);
    if (scene->dialect->version == 3)
        return;
    if (scene->node_count > MANY_NODES)
        strewi_warning(export->diagnostics, NOWHERE,
                       "\"%s\" has %lld nodes, so Godot will load it slowly; cook it in tiles with --tile, or have "
                       "fewer actors and lights, and no \"packed\": false",
                       export->path, (long long)scene->node_count);
    if (scene->body_count > JOLT_BODIES)
        strewi_warning(export->diagnostics, NOWHERE,
                       "\"%s\" has %lld bodies, and Godot's Jolt Physics allows %d by default; raise the project's "
                       "physics/jolt_physics_3d/limits/max_bodies, or cook it in tiles with --tile",
                       export->path, (long long)scene->body_count, JOLT_BODIES);
}

static bool add_joined(Scene *scene) {
    const Joined joined = strewi_joiner_end(&scene->joiner, &scene->files.export);
    if (joined.chunks.count)
        strewi_side_files_extend(&scene->files, joined.level);
    for (int i = 0; i < joined.chunks.count; i++)
        if (!add_chunk(scene, &joined.chunks.items[i].chunk))
            return false;
    return true;
}

static bool end(void *state) {
    Scene *scene = state;
    if (!add_joined(scene) || !strewi_godot_end_instances(scene))
        return false;
    strewi_godot_end_collision(scene);
    warn_of_size(scene);
    strewi_write_format(scene->file, "[gd_scene format=%d]\n", scene->dialect->format);
    strewi_spool_append(scene->file, &scene->externals.text);
    strewi_spool_append(scene->file, &scene->multimeshes);
    strewi_spool_append(scene->file, &scene->nodes);
    return true;
}

const Format strewi_godot_format = {".tscn", begin, add_chunk, end};
