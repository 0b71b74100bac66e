/* Settles what a file's numbers measure, and which position is the level's origin. Both rest on how the file begins
 * where they can, so that a level stays put while the file grows. */
#include "registry/shapes/geojson/geojson.h"

#include "base/files/file.h"
#include "registry/shapes/points/csv.h"

#define GLOBE ((Bounds){{-180, -90}, {180, 90}})
/* In degrees, about a town and about the farthest that a shape can reach. */
#define TOWN_SPAN 0.1
#define LEVEL_SPAN 9.0
/* Metres that begin nearer than this to their own origin keep it. */
#define LOCAL_REACH 1e5
/* In degrees, there is nothing but sea this near to 0, 0. */
#define SEA_REACH 4.0
/* The share by which a shape far from the origin may be stretched without a warning. */
#define MAX_STRETCH 0.01

typedef struct Anchor {
    const GeoFile *file;
    Crs crs;
    Vec2 position;
} Anchor;

static const Crs plain_degrees = {CRS_DEGREES, .code = 4326}, plain_metres = {CRS_GRID, .unit = 1};

/* Of the first two places that differ, other than 0, 0. */
static Bounds first_points(const GeoFile *file) {
    Bounds bounds = bounds_nowhere();
    for (int i = 0; i < file->positions.count && !(bounds.min.x < bounds.max.x || bounds.min.z < bounds.max.z); i++)
        if (!vec2_equals(file->positions.items[i], (Vec2){0, 0}))
            bounds = bounds_union(bounds, bounds_around(file->positions.items[i], 0));
    return bounds.min.x <= bounds.max.x ? bounds : bounds_around((Vec2){0, 0}, 0);
}

/* Of the first line or ring that has some length, or else of the first position. */
static Bounds first_bounds(const GeoFile *file) {
    if (file->has_only_points)
        return first_points(file);
    for (const GeoPart *part = file->parts.items; part < file->parts.items + file->parts.count; part++) {
        Bounds bounds = bounds_nowhere();
        for (int i = part->first; i < part->first + part->count && part->kind != GEO_POINTS; i++)
            bounds = bounds_union(bounds, (Bounds){file->positions.items[i], file->positions.items[i]});
        if (bounds.min.x < bounds.max.x || bounds.min.z < bounds.max.z)
            return bounds;
    }
    return bounds_around(file->positions.items[0], 0);
}

static Crs guess_crs(const GeoFile *file, bool *is_guess) {
    Bounds first = first_bounds(file);
    double width = first.max.x - first.min.x;
    /* A street may cross the antimeridian. */
    double span = max_of(width > 360 - TOWN_SPAN ? 360 - width : width, first.max.z - first.min.z);
    if (file->lean != LEAN_TO_DEGREES) {
        *is_guess = file->lean == LEAN_TO_METRES && span > 0 && span < TOWN_SPAN && bounds_cover(GLOBE, file->bounds);
        return *is_guess ? plain_degrees : plain_metres;
    }
    if (!bounds_cover(GLOBE, first) || (span >= TOWN_SPAN && !bounds_cover(GLOBE, file->bounds)))
        return plain_metres;
    Vec2 whole = {file->bounds.max.x - file->bounds.min.x, file->bounds.max.z - file->bounds.min.z};
    *is_guess = span >= 1 || (span >= TOWN_SPAN && max_of(whole.x, whole.z) >= LEVEL_SPAN);
    bool is_at_sea = bounds_cover(bounds_around((Vec2){0, 0}, SEA_REACH), bounds_around(first.min, 0));
    return span >= LEVEL_SPAN || (*is_guess && is_at_sea) ? plain_metres : plain_degrees;
}

/* Its kind is CRS_UNKNOWN after an error. */
static Crs crs_of(Reader *reader, const WrittenShape *written, const GeoFile *file, bool *is_guess) {
    Crs crs = file->crs_name ? strewi_crs_named(file->crs_name) : (Crs){.kind = CRS_UNKNOWN};
    if (written->units != UNITS_DEFAULT)
        return written->units == UNITS_DEGREES ? plain_degrees : crs.unit == 1 ? crs : plain_metres;
    if (!file->crs_name)
        return guess_crs(file, is_guess);
    Location location = {file->json.source, file->crs_offset};
    if (crs.kind == CRS_UNKNOWN) {
        strewi_error(reader->diagnostics, location,
                     "the \"crs\" %s is not one that Strew can lay out true to scale; export the file in WGS 84 "
                     "(EPSG:4326), or add "
                     "\"units\": \"metres\" and any \"scale\" to take its numbers as they are",
                     file->crs_name);
    } else if (crs.kind == CRS_DEGREES && !bounds_cover((Bounds){{-360, -90}, {360, 90}}, first_bounds(file))) {
        strewi_error(reader->diagnostics, location,
                     "the \"crs\" %s is in degrees, but the file's positions are off the globe; put longitude first, "
                     "or add \"units\": \"metres\"",
                     file->crs_name);
        crs.kind = CRS_UNKNOWN;
    }
    return crs;
}

/* The first part after the figure of `part`, or from the start with -1. A point at 0, 0 is an address that was not
 * found, and is passed over. The count of parts if there is none. */
static int next_figure(const GeoFile *file, int part) {
    const GeoPart *parts = file->parts.items;
    int next = part + 1;
    while (next < file->parts.count &&
           ((part >= 0 && parts[next].figure == parts[part].figure) ||
            (parts[next].kind == GEO_POINTS && vec2_equals(file->positions.items[parts[next].first], (Vec2){0, 0}))))
        next++;
    return next;
}

/* Whether a later figure begins near enough to share a level with this one. */
static bool has_company(const Crs *crs, const GeoFile *file, int part) {
    bool is_degrees = crs->kind == CRS_DEGREES;
    for (int other = part; other < file->parts.count && (other = next_figure(file, other)) < file->parts.count;) {
        Vec2 gap = vec2_plus(file->positions.items[file->parts.items[other].first],
                             file->positions.items[file->parts.items[part].first], -1);
        if (max_of(fabs(is_degrees ? longitude_wrapped(gap.x) : gap.x), fabs(gap.z)) <
            (is_degrees ? LEVEL_SPAN : FARTHEST_SPOT))
            return true;
    }
    return false;
}

/* A stray figure that comes first is passed over, or it would put the whole town out of reach. */
static Vec2 first_position(const Crs *crs, const GeoFile *file) {
    int first = next_figure(file, -1);
    if (first == file->parts.count)
        return file->positions.items[0];
    int second = next_figure(file, first);
    bool is_stray = !has_company(crs, file, first) && has_company(crs, file, second);
    return file->positions.items[file->parts.items[is_stray ? second : first].first];
}

static bool is_local(const Crs *crs, const GeoFile *file) {
    return crs->kind == CRS_GRID && !crs->code &&
           bounds_cover(bounds_around((Vec2){0, 0}, LOCAL_REACH), bounds_around(first_position(crs, file), 0));
}

static Vec2 origin_of(const WrittenShape *written, const Crs *crs, const GeoFile *file) {
    if (shape_has(written, "origin") && !written->origin.is_middle)
        return written->origin.position;
    return written->origin.is_middle && file->bounds.min.x <= file->bounds.max.x
               ? vec2_between(file->bounds.min, file->bounds.max, 0.5)
               : first_position(crs, file);
}

/* NULL if the file is no map. */
static const GeoFile *map_of(Reader *reader, MapFile *source) {
    const CsvFile *table = source->format == MAP_CSV ? strewi_csv_read(reader, source) : NULL;
    return table && csv_is_map(table)      ? &table->map
           : source->format == MAP_GEOJSON ? strewi_geojson_read(reader, source)
                                           : NULL;
}

/* An origin that a shape writes, or else the first position of the file whose name comes first. Picks, the names of
 * shapes and the folders that hold the files then play no part. */
static const Anchor *find_anchor(Reader *reader) {
    MapFiles *files = strewi_map_files(reader);
    if (files->anchor)
        return files->anchor;
    Anchor *anchor = ALLOCATE(files->arena, Anchor, 1);
    files->anchor = anchor;
    for (int i = 0; i < reader->shapes.count; i++) {
        if (!strewi_written(reader->shapes.items[i], "file"))
            continue;
        WrittenShape written;
        strewi_read_object(reader, &strewi_shape_schema, reader->shapes.items[i], &written);
        MapFile *source = written.file ? strewi_map_file(reader, written.file) : NULL;
        const GeoFile *file = source ? map_of(reader, source) : NULL;
        if (!file || !file->positions.count)
            continue;
        Crs crs = crs_of(reader, &written, file, &(bool){false});
        if (crs.kind == CRS_UNKNOWN || is_local(&crs, file))
            continue;
        bool is_written = shape_has(&written, "origin");
        if (is_written || !anchor->file ||
            strcmp(strewi_path_name(source->source.path), strewi_path_name(anchor->file->json.source->path)) < 0)
            *anchor = (Anchor){file, crs, origin_of(&written, &crs, file)};
        if (is_written)
            break;
    }
    return anchor;
}

/* Metres without a `crs` are taken to be on the grid of the other files. */
static bool are_one_grid(const Crs *a, const Crs *b) {
    return a->kind == CRS_GRID && b->kind == CRS_GRID && a->unit == b->unit &&
           (a->code == b->code || !a->code || !b->code);
}

static const char *crs_text(Arena *arena, const Crs *crs) {
    return crs->kind == CRS_DEGREES ? "degrees"
           : crs->code              ? strewi_format(arena, "EPSG:%d", crs->code)
                                    : "metres with no \"crs\"";
}

bool strewi_projection_choose(Reader *reader, const WrittenShape *written, const GeoFile *file,
                              Projection *projection) {
    *projection = (Projection){.offset = written->offset};
    Crs crs = projection->from = crs_of(reader, written, file, &projection->is_guess);
    if (crs.kind == CRS_UNKNOWN)
        return false;
    Anchor anchor = {file, crs, origin_of(written, &crs, file)};
    if (!shape_has(written, "origin") && is_local(&crs, file))
        anchor.position = (Vec2){0, 0};
    else if (!shape_has(written, "origin"))
        anchor = *find_anchor(reader);
    if (!are_one_grid(&crs, &anchor.crs) && !(crs_is_on_globe(&crs) && crs_is_on_globe(&anchor.crs)))
        return strewi_error(reader->diagnostics, written->file->location,
                            "this file is in %s, and cannot be lined up with \"%s\", which is in %s; export both in "
                            "WGS 84 (EPSG:4326), or give each its own \"origin\"",
                            crs_text(reader->arena, &crs), anchor.file->json.source->path,
                            crs_text(reader->arena, &anchor.crs));
    bool is_grid = anchor.crs.kind == CRS_GRID;
    projection->to = are_one_grid(&crs, &anchor.crs) ? crs : is_grid ? anchor.crs : plain_degrees;
    projection->origin = is_grid ? anchor.position : strewi_crs_to_degrees(&anchor.crs, anchor.position);
    Vec2 size = is_grid ? (Vec2){anchor.crs.unit, anchor.crs.unit} : strewi_degree_size(projection->origin.z);
    projection->scale = (Vec2){written->scale * size.x, written->scale * size.z};
    return true;
}

Vec2 strewi_project(const Projection *projection, Vec2 position) {
    const Crs *from = &projection->from, *to = &projection->to;
    if (from->kind != to->kind || from->zone != to->zone) {
        position = strewi_crs_to_degrees(from, position);
        position = to->zone ? strewi_crs_to_zone(to->zone, position) : position;
    }
    double east = position.x - projection->origin.x;
    east = to->kind == CRS_DEGREES && fabs(position.x) <= 360 ? longitude_wrapped(east) : east;
    return (Vec2){east * projection->scale.x + projection->offset.x,
                  (projection->origin.z - position.z) * projection->scale.z + projection->offset.z};
}

void strewi_projection_warn(Reader *reader, const WrittenShape *written, const Projection *projection, Bounds bounds) {
    Diagnostics *diagnostics = reader->diagnostics;
    Location location = written->file->location;
    bool is_degrees = projection->to.kind == CRS_DEGREES;
    if (projection->is_guess) {
        strewi_warning(diagnostics, location,
                       "this file's numbers could be degrees or metres, and are read as %s; add \"units\": \"degrees\" "
                       "or \"metres\"",
                       is_degrees ? "degrees" : "metres");
    } else if (is_degrees && bounds.min.z <= bounds.max.z) {
        double north = (projection->offset.z - (bounds.min.z + bounds.max.z) / 2) / projection->scale.z;
        double stretch =
            strewi_degree_size(projection->origin.z).x / max_of(strewi_degree_size(projection->origin.z + north).x, 1);
        if (fabs(stretch - 1) > MAX_STRETCH)
            strewi_warning(diagnostics, location,
                           "this shape lies so far %s of the origin that its widths are %d%% out; give it an "
                           "\"origin\" near its latitude, %s",
                           north > 0 ? "north" : "south", floor_to_int(fabs(stretch - 1) * 100 + 0.5),
                           NUMBER_TEXT(projection->origin.z + north));
    }
}
