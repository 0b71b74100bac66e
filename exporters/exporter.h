/* What every output format implements. A format is one file or folder here and a row in formats.c. */
#ifndef STREW_EXPORTERS_EXPORTER_H
#define STREW_EXPORTERS_EXPORTER_H

#include "base/files/outputs.h"
#include "kit/kit.h"
#include "level/navmesh.h"

/* All zeros are the defaults. A format ignores the options that are not for it. */
typedef struct {
    bool instanced;    /* glTF: EXT_mesh_gpu_instancing in place of a node for each placement */
    bool compress;     /* glTF: EXT_meshopt_compression */
    bool merge;        /* glTF: bake nearby placements into a few meshes */
    bool lods;         /* glTF: detail levels, as MSFT_lod */
    double simplify;   /* glTF: the share of triangles to keep, up to 1; 0 keeps all */
    int godot_version; /* 3 or 4; 0 means 4 */
    /* HTML: the viewer, to which the level is added */
    const char *viewer_page;
} ExportOptions;

/* One output. All of it lives until the export ends. */
typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Outputs *outputs; /* every file is opened through this; the caller commits */
    const char *path;
    const Level *level;
    const Kit *kit; /* read-only, and may be shared with other threads */
    ExportOptions options;
    const char *kit_base;   /* where the kit's relative paths start; NULL for the current folder */
    const char *about;      /* for the viewer: JSON that tells of the ruleset */
    const Navmesh *navmesh; /* for the plan to draw, or NULL */
    Writer *notes;          /* gets lines that whoever imports the file must read; or NULL */
} Export;

/* Chunks stream through: a format keeps as little of them as it can. After reporting an error `begin` returns NULL and
 * the others false. */
typedef struct {
    const char *extension; /* with its dot */
    void *(*begin)(const Export *export);
    bool (*chunk)(void *state, const Chunk *chunk);
    bool (*end)(void *state);
} Format;

extern const Format strewi_json_format, strewi_glb_format, strewi_gltf_format, strewi_svg_format;
extern const Format strewi_html_format;
extern const Format strewi_strew_format, strewi_usd_format, strewi_godot_format, strewi_geo_format, strewi_csv_format;

extern const Format strewi_png_format, strewi_r16_format, strewi_raw_format;

/* Whether a format reads the triangles of the meshes that the cook made. */
bool strewi_format_reads_meshes(const Format *format);

/* The format that the path's extension names, in any letter case. Returns NULL after an error that lists the known
 * ones. */
const Format *strewi_format_for(Arena *arena, Diagnostics *diagnostics, const char *path);

#endif
