#include "lib/points/made.h"

/* Enough for a few rows of a large terrain's chunks, which is the order that windows come in. */
enum { MAX_KEPT_TRIANGLES = 3000000 };

typedef struct WindowMeshes {
    Arena *arena;
    ARRAY(const Mesh *) meshes; /* NULL for a row that shows its entity */
    Table indices;              /* by key */
    int64_t triangle_count;
} WindowMeshes;

static const Mesh *make_mesh(WindowMeshes *kept, Points *points, int row) {
    const Scope *scope = points->scope;
    const int entity = points->picks[row].entity, shown = point_shown_entity(points, row);
    const bool is_made = shown != entity && scope->entities.items[shown].surface;
    LevelEntity made = scope->entities.items[is_made ? shown : entity];
    if (!is_made && !points->stage->make_mesh(kept->arena, points, row, &made))
        return NULL;
    const Mesh *mesh = strewi_mesh_create(kept->arena, scope, &made, scope_entity(scope, entity)->level.name);
    kept->triangle_count += mesh->tree.count;
    return mesh;
}

const Mesh *strewi_point_mesh(Points *points, int row) {
    Window *window = points->window;
    if (!points->stage->make_mesh)
        return strewi_scope_mesh_made(points->scope, points->picks[row].entity);
    if (!window->meshes) {
        Arena *arena = strewi_arena_create(window->arena);
        window->meshes = ALLOCATE(arena, WindowMeshes, 1);
        window->meshes->arena = arena;
    }
    WindowMeshes *kept = window->meshes;
    int index = table_get(&kept->indices, points->keys[row]);
    if (index < 0) {
        const Mesh *made = make_mesh(kept, points, row);
        strewi_table_set(kept->arena, &kept->indices, points->keys[row], index = kept->meshes.count);
        PUSH(kept->arena, kept->meshes, made);
    }
    const Mesh *mesh = kept->meshes.items[index];
    return !mesh ? strewi_scope_mesh_made(points->scope, points->picks[row].entity) : mesh->tree.count ? mesh : NULL;
}

void strewi_window_meshes_trim(Window *window) {
    if (!window->meshes || window->meshes->triangle_count <= MAX_KEPT_TRIANGLES)
        return;
    strewi_arena_destroy(window->meshes->arena);
    window->meshes = NULL;
}
