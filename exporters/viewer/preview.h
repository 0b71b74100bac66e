/* A level in the form that the viewer reads (viewer/src/level/preview.ts). It is no format for users: the page and
 * the library that writes for it are always of one build.
 *
 *   two 32-bit sizes   of the header and of the arrays, both multiples of 8
 *   header             JSON, which names each array as [offset, count]
 *   arrays             chunks' columns and the layout's lists, as they are in memory
 *   meshes             a .glb with a node for each look, whose number is the node's key
 *
 * A look is an entity's mesh with one set of materials: look N is entity N with its own, and those with a rule's
 * `material` follow. The meshes come last so that they can be left off for a page that already has them. */
#ifndef STREW_EXPORTERS_VIEWER_PREVIEW_H
#define STREW_EXPORTERS_VIEWER_PREVIEW_H

#include "exporters/exporter.h"
#include "level/diff.h"

typedef struct Preview Preview;

typedef struct {
    const char *bytes;
    size_t size, size_without_meshes;
    uint64_t meshes; /* a hash of them */
} PreviewBytes;

/* Gives an error and returns false if so many placements are more than the viewer can show. */
bool strewi_preview_fits(Diagnostics *diagnostics, int64_t placement_count);

/* With `whole_kit`, or if nothing is placed, the meshes include those that nothing places. All is kept in memory. */
Preview *strewi_preview_begin(const Export *export, bool whole_kit);
bool strewi_preview_add(Preview *preview, const Chunk *chunk);
/* `diff` may be NULL; it is from the level that the page shows. `failure` is JSON for a cook that failed, or NULL.
 * Returns false after an error. */
bool strewi_preview_end(Preview *preview, const Diff *diff, const char *failure, PreviewBytes *result);

#endif
