/* The agent steps over a crack that is narrower than its radius, and keeps its radius from any other edge. A square is
 * drawn with half of each neighbour round it, as four bitmaps. */
#include "lib/clearance/proof/state.h"

enum { SAMPLE_PIXELS = 4, BORDER = BITMAP_PIXELS / 2, WIDE_PIXELS = 2 * BITMAP_PIXELS };

static bool is_paved(const Proof *proof, Vec2 spot, int tier) {
    for (int i = 0; i < proof->paving.count; i++) {
        const Stage *stage = &proof->scope->stages.items[proof->paving.items[i]];
        double height = stage->shape->level + (stage->terrain ? strewi_terrain_height(stage->terrain, spot, NULL) : 0);
        if (fabs(height - tier_floor(proof, tier)) <= proof->agent->step && strewi_shape_contains(stage->shape, spot))
            return true;
    }
    return false;
}

/* Each grown by half of the agent's radius, which closes the cracks. */
static void erase_floors(const Proof *proof, const Square *square, const Raster *raster, Bitmap *holes) {
    const LevelLayout *grid = &proof->plan->grid;
    const double margin = proof->agent->radius / 2;
    for (int link = square->first_solid; link; link = proof->solid_links.items[link - 1].next) {
        const Solid *solid = &proof->solids.items[proof->solid_links.items[link - 1].item];
        if (solid->role == SOLID_FLOOR && !proof->placements.items[solid->placement].is_deleted)
            strewi_raster_erase(raster, holes, &solid->claim, margin);
    }
    const Vec2 far = {raster->origin.x + 2 * proof->size, raster->origin.z + 2 * proof->size};
    const CellSpan span = strewi_cell_span(grid, (Bounds){raster->origin, far}, 0);
    for (int z = span.first_z; z <= span.last_z; z++)
        for (int x = span.first_x; x <= span.last_x; x++) {
            const int cell = layout_index(grid, x, z, square->tier);
            const Claim floor = {vec2_of(layout_position(grid, cell)), 1, 0, .half_width = (float)grid->cell / 2,
                                 (float)grid->cell / 2};
            if (plan_is_open(proof->plan, cell) && strewi_plan_gives_floor(proof, cell))
                strewi_raster_erase(raster, holes, &floor, margin);
        }
}

static bool is_ground_at(const Proof *proof, const Square *square, const Raster *raster, double x, double z) {
    const Vec2 spot = {raster->origin.x + x * raster->pixel, raster->origin.z + z * raster->pixel};
    return plan_is_square(proof->plan) ? is_paved(proof, spot, square->tier) : !strewi_is_steep(proof, spot);
}

/* Only as far round the square as an edge can be felt, and pixel by pixel only where there is one. */
static void add_samples(const Proof *proof, const Square *square, const Raster *raster, int reach, uint64_t *rows) {
    const int first = BORDER - reach, span = WIDE_PIXELS - 2 * first, steps = span / SAMPLE_PIXELS + 1;
    int found = 0;
    for (int z = 0; z <= steps; z++)
        for (int x = 0; x <= steps; x++)
            found +=
                is_ground_at(proof, square, raster, first + (double)span * x / steps, first + (double)span * z / steps);
    for (int z = first; found && z < first + span; z++) {
        rows[z] = found == (steps + 1) * (steps + 1) ? UINT64_MAX : rows[z];
        for (int x = first; x < first + span && rows[z] != UINT64_MAX; x++)
            rows[z] |= (uint64_t)is_ground_at(proof, square, raster, x + 0.5, z + 0.5) << x;
    }
}

/* Keeps the pixels of the square that have ground all round them, as far as `reach` pixels. */
static Bitmap shrink(const uint64_t *rows, double reach) {
    Bitmap kept = bitmap_of(UINT32_MAX);
    for (int away = -(int)reach; away <= (int)reach; away++)
        for (int z = 0, across = (int)sqrt(reach * reach - away * away); z < BITMAP_PIXELS; z++) {
            uint64_t row = rows[BORDER + z + away];
            for (int i = 0; i < across && row != UINT64_MAX; i++)
                row &= row << 1 & row >> 1;
            kept.rows[z] &= (uint32_t)(row >> BORDER);
        }
    return kept;
}

Bitmap strewi_ground_find(const Proof *proof, const Square *square) {
    const bool is_town = !plan_is_square(proof->plan);
    if (is_town ? !proof->terrain : !proof->floors && !proof->walls)
        return bitmap_of(UINT32_MAX);
    Raster raster = square_raster(proof, square);
    raster = (Raster){{raster.origin.x - proof->size / 2, raster.origin.z - proof->size / 2}, raster.pixel, 2, 2};
    const double reach = min_of((is_town ? 1 : 1.5) * proof->agent->radius / raster.pixel, BORDER);
    Bitmap holes[4];
    uint64_t rows[WIDE_PIXELS];
    memset(holes, 0xff, sizeof holes);
    if (!is_town)
        erase_floors(proof, square, &raster, holes);
    for (int z = 0; z < WIDE_PIXELS; z++) {
        const Bitmap *west = z < BITMAP_PIXELS ? holes : holes + 2;
        rows[z] = ~(west[0].rows[z % BITMAP_PIXELS] | (uint64_t)west[1].rows[z % BITMAP_PIXELS] << BITMAP_PIXELS);
    }
    if (is_town || proof->paving.count)
        add_samples(proof, square, &raster, (int)reach, rows);
    return shrink(rows, max_of(reach - 0.5, 0));
}
