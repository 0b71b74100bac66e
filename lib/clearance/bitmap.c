#include "lib/clearance/bitmap.h"

#include "registry/address.h"

/* Narrows a span of x to where |x * slope + offset| is below `half`. */
static void narrow_span(double slope, double offset, double half, double *min, double *max) {
    if (fabs(slope) < 1e-6) {
        *max = fabs(offset) < half ? *max : -INFINITY;
        return;
    }
    double first = (-half - offset) / slope, second = (half - offset) / slope;
    *min = max_of(*min, min_of(first, second));
    *max = min_of(*max, max_of(first, second));
}

/* The span of x, from the claim's centre, that is within `margin` of it on the line `z` from that centre. */
static Range span_within(const Claim *claim, double margin, double z) {
    Range span = {INFINITY, -INFINITY};
    for (int deeper = 0; deeper < 2; deeper++) {
        double min = -INFINITY, max = INFINITY;
        narrow_span(claim->axis_x, z * claim->axis_z, claim->half_width + (deeper ? 0 : margin), &min, &max);
        narrow_span(-claim->axis_z, z * claim->axis_x, claim->half_depth + (deeper ? margin : 0), &min, &max);
        span = min < max ? (Range){min_of(span.min, min), max_of(span.max, max)} : span;
    }
    /* The agent is round, so it slips between two corners that a square would not. */
    for (int corner = 0; corner < 4 && margin > 0; corner++) {
        double along = corner & 1 ? claim->half_width : -claim->half_width;
        double across = corner & 2 ? claim->half_depth : -claim->half_depth;
        double x = along * claim->axis_x - across * claim->axis_z;
        double away = z - along * claim->axis_z - across * claim->axis_x, square = margin * margin - away * away;
        span = square > 0 ? (Range){min_of(span.min, x - sqrt(square)), max_of(span.max, x + sqrt(square))} : span;
    }
    return span;
}

enum { SOME_SET = 1, SOME_CLEAR = 2 };

/* Says what it found. `erased` is NULL, or `bitmaps` itself. */
static inline int visit(const Raster *raster, const Bitmap *bitmaps, Bitmap *erased, const Claim *claim,
                        double margin) {
    double size = raster->pixel, inverse = 1 / size;
    Vec2 origin = raster->origin, centre = {claim->centre.x - origin.x, claim->centre.z - origin.z};
    Bounds region = claim_bounds(claim, max_of(margin, 0));
    int width = raster->width * BITMAP_PIXELS, depth = raster->depth * BITMAP_PIXELS;
    int first_z = floor_to_int((region.min.z - origin.z) * inverse),
        last_z = floor_to_int((region.max.z - origin.z) * inverse);
    int found = first_z >= 0 && last_z < depth ? 0 : SOME_CLEAR;
    /* Along the straight part of a claim that is square to the grid, every row is the same. */
    double straight =
        fabsf(claim->axis_x * claim->axis_z) < 1e-6 ? (region.max.z - region.min.z) / 2 - fabs(margin) - 1e-4 : 0;
    Range middle = span_within(claim, margin, 0);
    for (int z = max_int(first_z, 0); z <= min_int(last_z, depth - 1); z++) {
        double offset = (z + 0.5) * size - centre.z;
        Range covered = fabs(offset) < straight ? middle : span_within(claim, margin, offset);
        if (covered.min >= covered.max)
            continue;
        int first = floor_to_int((centre.x + covered.min) * inverse + 0.5),
            end = floor_to_int((centre.x + covered.max) * inverse + 0.5);
        found |= first >= 0 && end <= width ? 0 : SOME_CLEAR;
        first = max_int(first, 0);
        end = min_int(end, width);
        for (int column = first / BITMAP_PIXELS; column * BITMAP_PIXELS < end && first < end; column++) {
            int from = max_int(first - column * BITMAP_PIXELS, 0),
                to = min_int(end - column * BITMAP_PIXELS, BITMAP_PIXELS);
            int index = z / BITMAP_PIXELS * raster->width + column;
            uint32_t span = (uint32_t)((((uint64_t)1 << (to - from)) - 1) << from),
                     word = bitmaps[index].rows[z % BITMAP_PIXELS];
            found |= (word & span ? SOME_SET : 0) | (~word & span ? SOME_CLEAR : 0);
            if (erased)
                erased[index].rows[z % BITMAP_PIXELS] = word & ~span;
        }
    }
    return found;
}

void strewi_raster_erase(const Raster *raster, Bitmap *bitmaps, const Claim *claim, double margin) {
    visit(raster, bitmaps, bitmaps, claim, margin);
}

bool strewi_raster_has_all(const Raster *raster, const Bitmap *bitmaps, const Claim *claim, double margin) {
    return !(visit(raster, bitmaps, NULL, claim, margin) & SOME_CLEAR);
}

bool strewi_raster_has_any(const Raster *raster, const Bitmap *bitmaps, const Claim *claim, double margin) {
    return visit(raster, bitmaps, NULL, claim, margin) & SOME_SET;
}

bool strewi_bitmap_flood(Bitmap *reached, const Bitmap *free, const Bitmap *const beyond[4]) {
    static const Bitmap none;
    const uint32_t *outer[4], *open = free->rows;
    for (int direction = 0; direction < 4; direction++)
        outer[direction] = (beyond[direction] ? beyond[direction] : &none)->rows;
    uint32_t *rows = reached->rows;
    bool grew = false;
    for (int i = 0; i < 2 * BITMAP_PIXELS; i++) {
        int z = i < BITMAP_PIXELS ? i : 2 * BITMAP_PIXELS - 1 - i;
        uint32_t seeds = (z ? rows[z - 1] : outer[NORTH][BITMAP_PIXELS - 1]) |
                         (z + 1 < BITMAP_PIXELS ? rows[z + 1] : outer[SOUTH][0]) |
                         outer[WEST][z] >> (BITMAP_PIXELS - 1) | outer[EAST][z] << (BITMAP_PIXELS - 1);
        if (seeds & open[z] & ~rows[z]) {
            rows[z] = !(open[z] & ~(seeds | rows[z])) ? open[z] : spread_bits(seeds | rows[z], open[z]);
            grew = true;
        }
    }
    return grew;
}

void strewi_raster_shut_gap(const Raster *raster, Bitmap *bitmaps, const Claim *a, const Claim *b, double radius) {
    Claim lines[MAX_GAP_LINES];
    for (int i = strewi_claims_gap(a, b, 2 * radius - 1e-4, lines); i--;)
        strewi_raster_erase(raster, bitmaps, &lines[i], raster_margin(raster, 0));
}
