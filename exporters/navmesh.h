/* Writing a walk's navmesh: as a glTF file of its own, or drawn on the level's plan. */
#ifndef STREW_EXPORTERS_NAVMESH_H
#define STREW_EXPORTERS_NAVMESH_H

#include "exporters/exporter.h"

/* Returns false after an error. */
bool strewi_navmesh_format_known(Diagnostics *diagnostics, const char *path);
/* Writes the export's `navmesh` to a path of a known format. The chunks are the level's. */
bool strewi_navmesh_write(const Export *export, const Chunk *chunks, int chunk_count);

#endif
