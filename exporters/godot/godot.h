/* A Godot scene being written. Private to exporters/godot/. docs/godot.md describes the result. */
#ifndef STREW_EXPORTERS_GODOT_GODOT_H
#define STREW_EXPORTERS_GODOT_GODOT_H

#include "exporters/preview.h"
#include "exporters/tuples.h"

/* What Godot 3 and 4 spell differently. */
typedef struct {
    int version, format;
    const char *suffix; /* of the names of 3D classes */
    const char *quote;  /* round a resource's id */
    const char *array;  /* the start of the name of a packed array */
    const char *float_array;
    const char *plain_node, *texture, *material;
    const char *open_metadata, *close_metadata;
} Dialect;

/* The files that a scene or resource refers to. Start with the first two fields, and the arena of `text`. */
typedef struct {
    const Dialect *dialect;
    Writer text; /* their [ext_resource] lines */
    Table ids;
} Externals;

/* resources.c */

extern const Dialect strewi_godot_3, strewi_godot_4;

/* The id of a file, which is added if it is new. A path without "res://" starts from the referring file's folder. */
int strewi_godot_external(Externals *externals, const char *type, const char *path);
/* `kind` is "Ext" or "Sub". */
void strewi_godot_write_reference(Writer *writer, const Dialect *dialect, const char *kind, int id);
void strewi_godot_open_internal(Writer *writer, const Dialect *dialect, const char *type, int id);
/* `before`, then "(1,2,3)", then `after`. */
void strewi_godot_write_floats(Writer *writer, const char *before, const float *values, int64_t count,
                               const char *after);

/* meshes.c: these write a side file once, and return its path, or NULL after an error. The entity must be visible. */

const char *strewi_godot_mesh(SideFiles *files, const Dialect *dialect, const Prototype *prototype);
/* The entity's triangles as a collision shape, mirrored in X if asked. */
const char *strewi_godot_shape(SideFiles *files, const Dialect *dialect, const Prototype *prototype, bool mirrored);

/* surfaces.c */

/* The fields of a surface that hold its geometry, each followed by a comma. */
void strewi_godot_write_surface(Writer *writer, const Dialect *dialect, const KitPrimitive *primitive,
                                const Preview *preview);

/* materials.c */

/* The properties of a material for a resource in the side folder. */
void strewi_godot_write_material(Writer *writer, Externals *externals, const Preview *preview, bool has_vertex_colors);
/* The class of an entity's light, without the dialect's suffix. */
const char *strewi_godot_light_class(const Light *light);
void strewi_godot_write_light(Writer *writer, const Dialect *dialect, const LevelEntity *entity);

#endif
