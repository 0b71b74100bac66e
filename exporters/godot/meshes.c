/* The resources beside a scene. A MultiMesh cannot take its mesh from a .glb, so meshes are in Godot's own format. */
#include "exporters/godot/godot.h"

#include "base/hash.h"

enum { MAX_SURFACES = 256 };

/* Many meshes are bent from one, so their materials are files, each named after its content. Returns the id of that,
 * or -1 after an error. */
static int share_material(SideFiles *files, Externals *externals, const Preview *preview, bool has_vertex_colors) {
    Arena *scratch = externals->text.arena;
    const Dialect *dialect = externals->dialect;
    Externals textures = {.dialect = dialect, .text.arena = scratch};
    Writer properties = {.arena = scratch};
    strewi_godot_write_material(&properties, &textures, preview, has_vertex_colors);
    write_text(&textures.text, "\n[resource]\n");
    strewi_write(&textures.text, properties.bytes, properties.used);
    const char *path,
        *name = strewi_format(scratch, "material-%016llx.tres",
                              (unsigned long long)strewi_hash_bytes(textures.text.bytes, textures.text.used));
    if (strewi_side_file_is_new(files, name, &path)) {
        Writer *file = strewi_side_file_open(files, path);
        if (!file)
            return -1;
        strewi_write_format(file, "[gd_resource type=\"%s\" format=%d]\n", dialect->material, dialect->format);
        strewi_write(file, textures.text.bytes, textures.text.used);
        strewi_outputs_close(file);
    }
    return strewi_godot_external(externals, "Material", name);
}

static bool describe_mesh(SideFiles *files, const Prototype *prototype, KitMesh mesh, Externals *externals,
                          Writer *materials, Writer *surfaces) {
    const Dialect *dialect = externals->dialect;
    if (mesh.primitive_count > MAX_SURFACES)
        return strewi_error(files->export.diagnostics, NOWHERE,
                            "the mesh of \"%s\" has %d materials, and Godot allows %d; join some of them",
                            prototype->entity->name, mesh.primitive_count, MAX_SURFACES);
    for (int i = 0; i < mesh.primitive_count; i++) {
        const KitPrimitive *primitive = &mesh.primitives[i];
        Preview preview;
        if (!strewi_preview(surfaces->arena, files, prototype, primitive, &preview))
            return false;
        for (int use = 0; dialect->version == 4 && use < TEXTURE_COUNT; use++)
            if (preview.textures[use].path &&
                !strewi_godot_set_up_image(files, preview.textures[use].path, use == TEXTURE_NORMAL))
                return false;
        const bool has_colors = strewi_primitive_attribute(primitive, "COLOR_0") != NULL,
                   is_shared = prototype->entity->bent.source != NULL;
        const int material = is_shared ? share_material(files, externals, &preview, has_colors) : i + 1;
        if (material < 0)
            return false;
        if (!is_shared) {
            strewi_godot_open_internal(materials, dialect, dialect->material, material);
            strewi_godot_write_material(materials, externals, &preview, has_colors);
        }
        if (dialect->version == 3)
            strewi_write_format(surfaces, "\nsurfaces/%d = {\n", i);
        else
            write_text(surfaces, i ? ",{\n" : "\n_surfaces = [{\n");
        strewi_godot_write_surface(surfaces, dialect, primitive, &preview);
        write_text(surfaces, "\"material\":");
        strewi_godot_write_reference(surfaces, dialect, is_shared ? "Ext" : "Sub", material);
        write_text(surfaces, "\n}");
    }
    write_text(surfaces, dialect->version == 3 ? "\n" : "]\n");
    return true;
}

/* Writes the mesh of a node, or if that is NULL of a level. */
static const char *write_mesh(SideFiles *files, const Dialect *dialect, const Prototype *prototype, const char *suffix,
                              const KitNode *node, int level) {
    const char *path;
    if (!strewi_side_file_is_new(files, strewi_format(files->export.arena, "%s%s.tres", prototype->name, suffix),
                                 &path))
        return path;
    Arena *scratch = strewi_arena_create(files->export.arena);
    KitMesh mesh = node ? *node->mesh : strewi_lod_mesh(scratch, files->export.kit, prototype->entity, level);
    Externals externals = {.dialect = dialect, .text.arena = scratch};
    Writer materials = {.arena = scratch}, surfaces = {.arena = scratch};
    Writer *file = describe_mesh(files, prototype, mesh, &externals, &materials, &surfaces)
                       ? strewi_side_file_open(files, path)
                       : NULL;
    if (!file)
        return NULL;
    strewi_write_format(file, "[gd_resource type=\"ArrayMesh\" format=%d]\n", dialect->format);
    strewi_write(file, externals.text.bytes, externals.text.used);
    strewi_write(file, materials.bytes, materials.used);
    write_text(file, "\n[resource]\nresource_name = ");
    strewi_write_string(file, prototype->entity->name);
    strewi_write(file, surfaces.bytes, surfaces.used);
    strewi_outputs_close(file);
    strewi_arena_destroy(scratch);
    return path;
}

const char *strewi_godot_mesh(SideFiles *files, const Dialect *dialect, const Prototype *prototype, int level) {
    return write_mesh(files, dialect, prototype, level ? strewi_format(files->export.arena, ".lod%d", level) : "", NULL,
                      level);
}

const char *strewi_godot_node_mesh(SideFiles *files, const Prototype *prototype, const KitModel *tree, int node) {
    return write_mesh(files, &strewi_godot_4, prototype, strewi_format(files->export.arena, ".node%d", node),
                      &tree->nodes[node], 0);
}
