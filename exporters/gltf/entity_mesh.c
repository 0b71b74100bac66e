#include "exporters/gltf/entity_mesh.h"

#include "exporters/gltf/gltf.h"

const char *strewi_entity_mesh(SideFiles *files, int entity, int material, MeshForm form) {
    Export export = files->export;
    if (!entity_is_visible(&export.level->entities[entity]))
        return "";
    const char *name = strewi_format(export.arena, "%s.glb", strewi_side_name(files, entity, material)), *path;
    if (!strewi_side_file_is_new(files, name, &path))
        return path;
    export.arena = strewi_arena_create(export.arena);
    export.path = strewi_side_file_on_disk(files, path);
    export.options = (ExportOptions){0};
    Gltf *gltf = strewi_glb_format.begin(&export);
    if (!gltf)
        return NULL;
    strewi_gltf_write_model(gltf, &(Chunk){.entity = entity, .material = material}, form == MESH_TREE);
    bool written = strewi_glb_format.end(gltf);
    strewi_outputs_close(gltf->file);
    strewi_arena_destroy(export.arena);
    return written ? path : NULL;
}
