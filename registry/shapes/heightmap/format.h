/* What a ruleset says of a heightmap's files, where they cannot say it themselves. */
#ifndef STREW_REGISTRY_SHAPES_HEIGHTMAP_FORMAT_H
#define STREW_REGISTRY_SHAPES_HEIGHTMAP_FORMAT_H

#include <stdbool.h>

typedef enum { BYTES_LITTLE, BYTES_BIG } ByteOrder;
typedef enum { FIRST_NORTH, FIRST_SOUTH } FirstSide;
typedef enum { FIRST_WEST, FIRST_EAST } FirstColumn;

/* All zeros where nothing is written. */
typedef struct {
    int pixels[2];
    int byte_order, first_row, first_column, first_tile;
    bool shared_edges;
} HeightmapFormat;

#endif
