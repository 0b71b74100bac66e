/* The resources beside a scene. A MultiMesh cannot take its mesh from a .glb, so meshes are in Godot's own format. */
#include "exporters/godot/godot.h"

enum { MAX_SURFACES = 256 };

static bool describe_mesh(SideFiles *files, const Prototype *prototype, Externals *externals, Writer *materials,
                          Writer *surfaces) {
    const Dialect *dialect = externals->dialect;
    KitMesh mesh = strewi_mesh_of(surfaces->arena, files->export.kit, prototype->entity);
    if (mesh.primitive_count > MAX_SURFACES)
        return strewi_error(files->export.diagnostics, NOWHERE,
                            "the mesh of \"%s\" has %d materials, and Godot allows %d; join some of them",
                            prototype->entity->name, mesh.primitive_count, MAX_SURFACES);
    for (int i = 0; i < mesh.primitive_count; i++) {
        const KitPrimitive *primitive = &mesh.primitives[i];
        Preview preview;
        if (!strewi_preview(surfaces->arena, files, prototype, primitive, &preview))
            return false;
        strewi_godot_open_internal(materials, dialect, dialect->material, i + 1);
        strewi_godot_write_material(materials, externals, &preview,
                                    strewi_primitive_attribute(primitive, "COLOR_0") != NULL);
        if (dialect->version == 3)
            strewi_write_format(surfaces, "\nsurfaces/%d = {\n", i);
        else
            write_text(surfaces, i ? ",{\n" : "\n_surfaces = [{\n");
        strewi_godot_write_surface(surfaces, dialect, primitive, &preview);
        write_text(surfaces, "\"material\":");
        strewi_godot_write_reference(surfaces, dialect, "Sub", i + 1);
        write_text(surfaces, "\n}");
    }
    write_text(surfaces, dialect->version == 3 ? "\n" : "]\n");
    return true;
}

const char *strewi_godot_mesh(SideFiles *files, const Dialect *dialect, const Prototype *prototype) {
    const char *path;
    if (!strewi_side_file_is_new(files, strewi_format(files->export.arena, "%s.tres", prototype->name), &path))
        return path;
    Arena *scratch = strewi_arena_create(files->export.arena);
    Externals externals = {.dialect = dialect, .text.arena = scratch};
    Writer materials = {.arena = scratch}, surfaces = {.arena = scratch};
    Writer *file =
        describe_mesh(files, prototype, &externals, &materials, &surfaces) ? strewi_side_file_open(files, path) : NULL;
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

const char *strewi_godot_shape(SideFiles *files, const Dialect *dialect, const Prototype *prototype, bool mirrored) {
    Arena *arena = files->export.arena;
    const char *path, *name = strewi_format(arena, "%s.%sshape.tres", files->entity_names[prototype->index],
                                            mirrored ? "mirrored." : "");
    if (!strewi_side_file_is_new(files, name, &path))
        return path;
    Writer *file = strewi_side_file_open(files, path);
    if (!file)
        return NULL;
    /* Godot 3 always collides with both sides of a triangle. */
    strewi_write_format(
        file, "[gd_resource type=\"ConcavePolygonShape%s\" format=%d]\n\n[resource]\n%sdata = %sVector3Array(",
        dialect->suffix, dialect->format, dialect->version == 3 ? "" : "backface_collision = true\n", dialect->array);
    KitMesh mesh = strewi_mesh_of(arena, files->export.kit, prototype->entity);
    const char *separator = "";
    for (const KitPrimitive *primitive = mesh.primitives; primitive < mesh.primitives + mesh.primitive_count;
         primitive++)
        for (int i = 0; primitive->corners == 3 && i < primitive->index_count; i++, separator = ",") {
            /* A mirror already turns the winding into Godot's. */
            int from = !mirrored && i % 3 ? i + 3 - 2 * (i % 3) : i;
            const float *position = primitive->attributes[0].values + (size_t)primitive->indices[from] * 3;
            write_text(file, separator);
            strewi_write_exact_floats(file, (float[]){mirrored ? -position[0] : position[0], position[1], position[2]},
                                      3);
        }
    write_text(file, ")\n");
    strewi_outputs_close(file);
    return path;
}
