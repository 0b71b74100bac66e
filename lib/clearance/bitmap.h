/* Where the agent's middle can be, as a bit for each pixel of some squares of ground. */
#ifndef STREW_LIB_CLEARANCE_BITMAP_H
#define STREW_LIB_CLEARANCE_BITMAP_H

#include "lib/clearance/claim.h"

enum { BITMAP_PIXELS = 32 };

/* One square: a word for each row, with the west in the lowest bit. */
typedef struct {
    uint32_t rows[BITMAP_PIXELS];
} Bitmap;

/* With this word in each row. */
static inline Bitmap bitmap_of(uint32_t word) {
    Bitmap bitmap;
    for (int z = 0; z < BITMAP_PIXELS; z++)
        bitmap.rows[z] = word;
    return bitmap;
}

/* Where some bitmaps lie, side by side in reading order. */
typedef struct {
    Vec2 origin;
    double pixel;
    int width, depth; /* in bitmaps */
} Raster;

/* The centre of a pixel. */
static inline Vec2 raster_spot(const Raster *raster, int x, int z) {
    return (Vec2){raster->origin.x + (x + 0.5) * raster->pixel, raster->origin.z + (z + 0.5) * raster->pixel};
}

/* Solids that are drawn with this margin are a little too small, so that no way that an agent of this radius fits is
 * lost between the pixels. */
static inline double raster_margin(const Raster *raster, double radius) {
    return max_of(radius - 0.71 * raster->pixel, 0.51 * raster->pixel);
}

/* That lets the agent slide too far down a wedge, so it reaches for a thing only from what this margin leaves. */
static inline double raster_standing_margin(const Raster *raster, double radius) {
    return radius - raster->pixel / 8;
}

/* Erases lines across the gap between two claims, if that agent does not fit it. */
void strewi_raster_shut_gap(const Raster *raster, Bitmap *bitmaps, const Claim *a, const Claim *b, double radius);

/* Each of these three takes the pixels whose centres are within `margin` of a claim. */

void strewi_raster_erase(const Raster *raster, Bitmap *bitmaps, const Claim *claim, double margin);
/* Whether all are on the raster and set. */
bool strewi_raster_has_all(const Raster *raster, const Bitmap *bitmaps, const Claim *claim, double margin);
bool strewi_raster_has_any(const Raster *raster, const Bitmap *bitmaps, const Claim *claim, double margin);

/* Spreads the set bits of a word along the runs of `free` that they are in. */
static inline uint32_t spread_bits(uint32_t bits, uint32_t free) {
    uint32_t up = bits & free, down = up, up_free = free, down_free = free;
    for (int shift = 1; shift < BITMAP_PIXELS; shift *= 2) {
        up |= up_free & up << shift;
        down |= down_free & down >> shift;
        up_free &= up_free << shift;
        down_free &= down_free >> shift;
    }
    return up | down;
}

/* Grows `reached` over `free`, in one pass down and one up, and from what is reached `beyond` each side, where that is
 * not NULL. Returns whether it grew. */
bool strewi_bitmap_flood(Bitmap *reached, const Bitmap *free, const Bitmap *const beyond[4]);

#endif
