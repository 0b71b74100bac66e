/* A .usda layer being written. Private to exporters/usd/. docs/usd.md describes the result. */
#ifndef STREW_EXPORTERS_USD_USD_H
#define STREW_EXPORTERS_USD_USD_H

#include "exporters/preview.h"
#include "exporters/tuples.h"

typedef struct {
    SideFiles files;
    Writer *file;
    const char **data_names; /* plain, by the level's data names */
    Writer materials;        /* their prims, which come last */
    Table known_materials;
    Writer orientations; /* one chunk's, as text */
    float *reordered;    /* room for one chunk's rotations */
} Usd;

/* usd.c */

/* In double quotes. */
void strewi_usd_write_string(Writer *writer, const char *text);
/* A line that declares one value: `declaration = 1`, or `declaration = (1,2,3)` if `width` is over 1. */
void strewi_usd_write_value(Writer *writer, const char *declaration, const float *values, int width);
/* A line that declares an array, with `ending` after it. */
void strewi_usd_write_array(Writer *writer, const char *declaration, const float *values, int width, int count,
                            const char *ending);
#define PER_VERTEX " (interpolation = \"vertex\")"
/* The operations of a prim. The rotation is x, y, z, w. */
void strewi_usd_write_transform(Writer *writer, const float *translation, const float *rotation, const float *scale);

/* prototypes.c */

/* The prim that a prototype's placements refer to. Returns false after an error. */
bool strewi_usd_write_prototype(Usd *usd, const Prototype *prototype);

/* materials.c */

/* The name of a material's prim below /Level/Materials, which is added if it is new. */
const char *strewi_usd_material(Usd *usd, Arena *scratch, const Preview *preview, bool has_vertex_colors);
/* The primvar of a set of UVs. */
const char *strewi_usd_uv_name(int set);

#endif
