#ifndef STREW_BASE_SPACE_SURFACE_H
#define STREW_BASE_SPACE_SURFACE_H

#include <stdbool.h>
#include <stdint.h>

/* The material of a pitched roof's gables. */
#define GABLE_MATERIAL "gable"

/* Consecutive triangles of one material. */
typedef struct {
    const char *material; /* its name in the mesh that they were made from, or "" */
    int first_index, index_count;
} SurfacePart;

/* Triangles that Strew made itself, such as a greybox. Front faces wind anticlockwise. */
typedef struct {
    int vertex_count, index_count;
    float *positions, *normals, *uvs; /* 3, 3 and 2 for each vertex */
    uint32_t *indices;
    /* The rest is for triangles that were made from an entity's mesh. */
    float *tangents, *colors; /* 4 for each vertex, as in glTF; NULL if that mesh has none */
    SurfacePart *parts;
    int part_count;
    bool is_roof; /* pitched. Its first part has its entity's name, and any gables are a second */
} Surface;

#endif
