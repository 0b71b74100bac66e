#ifndef STREW_BASE_SPACE_SURFACE_H
#define STREW_BASE_SPACE_SURFACE_H

#include <stdint.h>

/* Triangles that Strew made itself, such as a greybox. Front faces wind anticlockwise. */
typedef struct {
    int vertex_count, index_count;
    float *positions, *normals, *uvs; /* 3, 3 and 2 for each vertex */
    uint32_t *indices;
} Surface;

#endif
