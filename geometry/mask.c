#include "geometry/forms.h"

#include "base/hash.h"

/* Blends between the centres of pixels. */
static double image_value(const Image *image, Bounds bounds, Vec2 spot) {
    double x = (spot.x - bounds.min.x) / (bounds.max.x - bounds.min.x) * image->width - 0.5;
    double z = (spot.z - bounds.min.z) / (bounds.max.z - bounds.min.z) * image->depth - 0.5;
    int column = floor_to_int(x), row = floor_to_int(z);
    int west = max_int(column, 0), east = min_int(column + 1, image->width - 1);
    const uint16_t *north = image->values + (ptrdiff_t)max_int(row, 0) * image->width;
    const uint16_t *south = image->values + (ptrdiff_t)min_int(row + 1, image->depth - 1) * image->width;
    double upper = north[west] + (north[east] - north[west]) * (x - column);
    double lower = south[west] + (south[east] - south[west]) * (x - column);
    return (upper + (lower - upper) * (z - row)) / UINT16_MAX;
}

double strewi_mask_value(const Shape *shape, int64_t seed, Vec2 spot) {
    const Mask *mask = shape->mask;
    double value = 0;
    if (!mask->image.values)
        value = strewi_noise_value(&mask->noise,
                                   hash_join(mask->channel, (uint64_t)(mask->own_seed ? mask->seed : seed)), spot);
    else if (bounds_contain(&shape->bounds, spot))
        value = image_value(&mask->image, shape->bounds, spot);
    Range levels = mask->levels;
    value = value >= levels.max ? 1 : value <= levels.min ? 0 : (value - levels.min) / (levels.max - levels.min);
    return mask->invert ? 1 - value : value;
}
