/* A floor plan's cells: written, or those within a shape. */
#include "lib/plan/floorplan/storey.h"

/* Cells that a shape's sharp corner leaves apart from the rest are dropped, if they are no more than this. */
enum { MAX_STRAY_CELLS = 3 };

static Location location_of(const Floorplan *floorplan) {
    return strewi_location_of(floorplan->layout.json, floorplan->shape ? "shape" : "cells");
}

static bool check_size(Reader *reader, const Floorplan *floorplan, double width, double depth) {
    return width * depth * floorplan->tiers <= MAX_FLOORPLAN_CELLS ||
           strewi_error(reader->diagnostics, location_of(floorplan),
                        "%s by %s cells on %d tiers are over a floor plan's limit of %d cells", NUMBER_TEXT(width),
                        NUMBER_TEXT(depth), floorplan->tiers, MAX_FLOORPLAN_CELLS);
}

/* A hundredth of a cell may stick out, so that an outline along the grid keeps the cells beside it. */
static bool holds_cell(const Shape *shape, Vec2 middle, double size) {
    const double reach = 0.49 * size;
    if (!strewi_shape_contains(shape, middle))
        return false;
    double clearance = strewi_shape_edge_distance(shape, middle, size);
    bool holds = clearance >= reach;
    for (int i = 0; i < 4 && holds && clearance < 0.75 * size; i++)
        holds = strewi_shape_contains(shape,
                                      (Vec2){middle.x + (i & 1 ? reach : -reach), middle.z + (i & 2 ? reach : -reach)});
    return holds;
}

static void face_side_zero(Floorplan *floorplan, const Outline *outline) {
    const Vec2 from = outline->points[0], to = outline->points[1];
    const double sign = outline->inside_on_left ? 1 : -1, x = (from.z - to.z) * sign, z = (to.x - from.x) * sign;
    floorplan->front = fabs(x) > fabs(z) ? (x > 0 ? EAST : WEST) : z > 0 ? SOUTH : NORTH;
    floorplan->frontage[0] = from;
    floorplan->frontage[1] = to;
    floorplan->has_fixed_front = true;
}

static bool read_shape(Reader *reader, Floorplan *floorplan) {
    const Location location = location_of(floorplan);
    const int index = strewi_fixed_shape_require(reader, floorplan->shape, location, 1U << SHAPE_POLYGON);
    const Shape *shape = index >= 0 ? &reader->ruleset->shapes[index] : NULL;
    if (!shape || !shape->name)
        return false;
    const double size = reader->ruleset->grid.cell, west = floor(shape->bounds.min.x / size + 0.5),
                 north = floor(shape->bounds.min.z / size + 0.5);
    const double width = floor(shape->bounds.max.x / size + 0.5) - west,
                 depth = floor(shape->bounds.max.z / size + 0.5) - north;
    if (!check_size(reader, floorplan, max_of(width, 1), max_of(depth, 1)))
        return false;
    if (max_of(fabs(west), fabs(north)) > 1e9)
        return strewi_error(reader->diagnostics, location, "\"%s\" is over a billion cells from the origin; move it",
                            shape->name);
    Footprint *footprint = &floorplan->footprint;
    *footprint = (Footprint){(int)width, (int)depth, 1, ALLOCATE(reader->arena, uint8_t, (int64_t)(width * depth))};
    floorplan->first_x = (int)west;
    floorplan->first_z = (int)north;
    bool any = false;
    for (int z = 0, cell = 0; z < footprint->depth; z++)
        for (int x = 0; x < footprint->width; x++, cell++) {
            footprint->cells[cell] = holds_cell(shape, (Vec2){(west + x + 0.5) * size, (north + z + 0.5) * size}, size);
            any |= footprint->cells[cell];
        }
    if (!any)
        return strewi_error(reader->diagnostics, location,
                            "no whole cell of %s m lies within \"%s\"; make it larger, or lower \"cell\" in \"grid\"",
                            NUMBER_TEXT(size), shape->name);
    if (!floorplan->has_fixed_front)
        face_side_zero(floorplan, &shape->outlines.items[shape->outlines.items[0].piece]);
    return true;
}

static void repeat_on_tiers(Reader *reader, Floorplan *floorplan) {
    Footprint *footprint = &floorplan->footprint;
    const int size = footprint->width * footprint->depth;
    uint8_t *cells = ALLOCATE(reader->arena, uint8_t, (int64_t)size * floorplan->tiers);
    memset(cells, 1, (size_t)size * (size_t)floorplan->tiers);
    for (int tier = 0; tier < floorplan->tiers && footprint->cells; tier++)
        memcpy(cells + (ptrdiff_t)tier * size, footprint->cells + (ptrdiff_t)min_int(tier, footprint->tiers - 1) * size,
               (size_t)size);
    footprint->cells = cells;
    footprint->tiers = floorplan->tiers;
}

static const char *name_cell(Reader *reader, const Floorplan *floorplan, int cell, int tier) {
    const int width = max_int(floorplan->footprint.width, 1);
    return strewi_address_text(
        reader->arena, reader->ruleset,
        address_of_cell((Cell){floorplan->first_x + cell % width, floorplan->first_z + cell / width, tier}));
}

static bool check_joined(Reader *reader, Floorplan *floorplan, const Storey *storey, int tier) {
    const Rectangle whole = {{0, 0}, {storey->size[0], storey->size[1]}};
    const int size = rectangle_area(&whole), total = storey_contents(storey, &whole).cells;
    const Flood *flood = storey->flood;
    for (int cell = 0, first = 0, before = flood->stamp; cell < size; cell++) {
        if (!storey->cells[cell] || flood->stamps[cell] > before)
            continue;
        strewi_storey_flood(storey, &whole, cell);
        if (floorplan->shape && flood->count <= MAX_STRAY_CELLS && 2 * flood->count < total) {
            for (int i = 0; i < flood->count; i++)
                floorplan->footprint.cells[tier * size + flood->cells[i]] = 0;
        } else if (floorplan->areas[tier]) {
            const char *one = name_cell(reader, floorplan, first, tier);
            return strewi_error(reader->diagnostics, location_of(floorplan),
                                "the footprint is in pieces, as no cells lead from %s to %s; join them", one,
                                name_cell(reader, floorplan, cell, tier));
        } else {
            floorplan->areas[tier] = flood->count;
            first = cell;
        }
    }
    return floorplan->areas[tier] ||
           strewi_error(reader->diagnostics, location_of(floorplan), "tier %d of the footprint has no cell%s", tier,
                        floorplan->shape ? "s that lie together; make it wider" : "; mark its cells with .");
}

bool strewi_floorplan_read_footprint(Reader *reader, Floorplan *floorplan) {
    const Json *json = floorplan->layout.json;
    Footprint *footprint = &floorplan->footprint;
    if (!floorplan->shape == !footprint->width)
        return strewi_error(reader->diagnostics, strewi_location_of(json, floorplan->shape ? "shape" : "type"),
                            "a floor plan needs either \"cells\": [width, depth], or the \"shape\" of its outline");
    if (floorplan->tiers && floorplan->tiers < footprint->tiers)
        return strewi_error(reader->diagnostics, strewi_location_of(json, "tiers"),
                            "\"cells\" has %d tiers, which is more than this; remove it", footprint->tiers);
    floorplan->tiers = max_int(max_int(floorplan->tiers, footprint->tiers), 1);
    floorplan->has_fixed_front = strewi_written(json, "front") != NULL;
    floorplan->front = floorplan->has_fixed_front ? floorplan->front : SOUTH;
    if (floorplan->shape ? !read_shape(reader, floorplan)
                         : !check_size(reader, floorplan, footprint->width, footprint->depth))
        return false;
    repeat_on_tiers(reader, floorplan);
    Arena *scratch = strewi_arena_create(reader->arena);
    const Storey *storeys = strewi_storeys_make(scratch, footprint);
    bool is_sound = true;
    for (int tier = 0; tier < floorplan->tiers && is_sound; tier++)
        is_sound = check_joined(reader, floorplan, &storeys[tier], tier);
    strewi_arena_destroy(scratch);
    return is_sound;
}
