/* The agent steps over a crack that is narrower than its radius, and keeps its radius from any other edge, and from a
 * drop. A square is drawn with half of each neighbour round it, as four bitmaps. */
#include "lib/clearance/proof/state.h"

enum { SAMPLE_PIXELS = 4, BORDER = BITMAP_PIXELS / 2, WIDE_PIXELS = 2 * BITMAP_PIXELS };

static bool is_paved(const Proof *proof, Vec2 spot, int tier) {
    for (int i = 0; i < proof->paving.count; i++) {
        const Stage *stage = proof->paving.items[i].stage;
        const GroundTest *test = proof->paving.items[i].test;
        double height = stage->shape->level + (stage->terrain ? strewi_terrain_height(stage->terrain, spot, NULL) : 0);
        if (fabs(height - tier_floor(proof, tier)) <= proof->agent->step && strewi_shape_contains(stage->shape, spot) &&
            (!test || test->covers(test, spot)))
            return true;
    }
    return false;
}

static const Solid *next_floor(const Proof *proof, int *link) {
    while (*link) {
        const Solid *solid = &proof->solids.items[proof->solid_links.items[*link - 1].item];
        *link = proof->solid_links.items[*link - 1].next;
        if (solid->role == SOLID_FLOOR && !proof->placements.items[solid->placement].is_deleted)
            return solid;
    }
    return NULL;
}

/* How far each floor is grown to close the cracks. One that is left must be a pixel wide to show. */
static double crack_margin(const Proof *proof, bool is_lenient) {
    return is_lenient
               ? proof->agent->radius / 2
               : max_of((proof->agent->radius - proof->size / BITMAP_PIXELS) / 2, proof->agent->radius * FLOOR_SLACK);
}

static void erase_floors(const Proof *proof, const Square *square, const Raster *raster, double margin, Bitmap *holes) {
    const LevelLayout *grid = &proof->plan->grid;
    int link = square->first_solid;
    for (const Solid *floor; (floor = next_floor(proof, &link));)
        strewi_raster_erase(raster, holes, &floor->claim, margin);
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

static uint64_t wide_row(const Bitmap *bitmaps, int z) {
    const Bitmap *west = z < BITMAP_PIXELS ? bitmaps : bitmaps + 2;
    return west[0].rows[z % BITMAP_PIXELS] | (uint64_t)west[1].rows[z % BITMAP_PIXELS] << BITMAP_PIXELS;
}

/* Takes away the ground along the edge of a floor, where what lies beside it is over a step lower. Ground that no
 * floor lays is at the tier's own height. */
static void cut_drop(const Proof *proof, const Square *square, const Raster *raster, const Solid *floor,
                     uint64_t *rows) {
    const double margin = crack_margin(proof, false), step = proof->agent->step + 1e-4;
    const double plain = tier_floor(proof, square->tier);
    Bitmap own[4], near[4], lower[4]; /* each is what those floors leave bare */
    memset(own, 0xff, sizeof own);
    memset(near, 0xff, sizeof near);
    memset(lower, 0xff, sizeof lower);
    strewi_raster_erase(raster, own, &floor->claim, margin);
    int link = square->first_solid;
    for (const Solid *other; (other = next_floor(proof, &link));)
        strewi_raster_erase(raster, floor->surface - other->claim.top > step ? lower : near, &other->claim, margin);
    for (int z = 0; z < WIDE_PIXELS; z++) {
        const uint64_t row = ~wide_row(own, z);
        const uint64_t round =
            row << 1 | row >> 1 | ~wide_row(own, max_int(z - 1, 0)) | ~wide_row(own, min_int(z + 1, WIDE_PIXELS - 1));
        const uint64_t plain_drops = floor_is_near(floor, plain, step) ? 0 : wide_row(lower, z);
        rows[z] &= ~(round & wide_row(near, z) & (~wide_row(lower, z) | plain_drops));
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

const Solid *strewi_uneven_floor(const Proof *proof, const Square *square) {
    const Solid *found = NULL;
    double most = proof->agent->step / 2 + 1e-4;
    int link = square->first_solid;
    for (const Solid *floor; (floor = next_floor(proof, &link));) {
        const double own = fabs(floor_rise(proof, floor, square->tier));
        found = own > most ? floor : found;
        most = max_of(most, own);
    }
    return found;
}

Bitmap strewi_ground_find(const Proof *proof, const Square *square, bool is_lenient) {
    const bool is_town = !plan_is_square(proof->plan);
    /* No lock may rest on a slope, as one that is only just too steep is climbed at its corners. */
    if (is_town ? !proof->terrain || is_lenient : !proof->floors && !proof->walls)
        return bitmap_of(UINT32_MAX);
    Raster raster = square_raster(proof, square);
    raster = (Raster){{raster.origin.x - proof->size / 2, raster.origin.z - proof->size / 2}, raster.pixel, 2, 2};
    const double margin = is_town ? 0 : crack_margin(proof, is_lenient);
    const double reach =
        min_of(max_of((proof->agent->radius + margin) / raster.pixel + (is_lenient ? -0.75 : 0.25), 0), BORDER);
    Bitmap holes[4];
    uint64_t rows[WIDE_PIXELS];
    memset(holes, 0xff, sizeof holes);
    if (!is_town)
        erase_floors(proof, square, &raster, margin, holes);
    for (int z = 0; z < WIDE_PIXELS; z++)
        rows[z] = ~wide_row(holes, z);
    if (is_town || proof->paving.count)
        add_samples(proof, square, &raster, (int)reach, rows);
    const bool is_uneven = strewi_uneven_floor(proof, square);
    int link = is_uneven ? square->first_solid : 0;
    for (const Solid *floor; (floor = next_floor(proof, &link));)
        cut_drop(proof, square, &raster, floor, rows);
    return shrink(rows, reach);
}
