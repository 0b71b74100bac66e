/* Gradient noise (Perlin, "Improving noise", 2002). Each octave is turned and shifted, so that no lattice shows. */
#include "geometry/noise.h"

#include "base/hash.h"
#include "base/vectors.h"

/* A square of an octave's lattice, with the gradients at its corners by row and column. */
typedef struct {
    double x, z;
    Vec2 gradients[2][2];
} NoiseCell;

KERNEL NoiseCell cell_at(uint64_t channel, Vec2 spot) {
    const int x = floor_to_int(spot.x), z = floor_to_int(spot.z);
    NoiseCell cell;
    cell.x = x;
    cell.z = z;
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 2; column++) {
            const uint64_t bits = hash_pair(channel, x + column, z + row);
            cell.gradients[row][column] = (Vec2){(int32_t)(bits & 0xffff), (int32_t)(bits >> 48)};
        }
    return cell;
}

KERNEL double slope_of(Vec2 gradient, double across, double along) {
    return (gradient.x * across + gradient.z * along) * (2.0 / 65535) - (across + along);
}

KERNEL double ease(double t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

KERNEL double row_value(const Vec2 gradients[2], double u, double v) {
    const double west = slope_of(gradients[0], u, v);
    return west + (slope_of(gradients[1], u - 1, v) - west) * ease(u);
}

/* So far across and down the cell. */
KERNEL double cell_value(const NoiseCell *cell, double u, double v) {
    const double north = row_value(cell->gradients[0], u, v);
    return north + (row_value(cell->gradients[1], u, v - 1) - north) * ease(v);
}

/* Beyond what an int can number, a spot is outside its cell. */
KERNEL double clamped_value(const NoiseCell *cell, Vec2 spot) {
    return cell_value(cell, min_of(max_of(spot.x - cell->x, 0), 1), min_of(max_of(spot.z - cell->z, 0), 1));
}

KERNEL Vec2 in_next_octave(Vec2 spot) {
    return (Vec2){1.6 * spot.x - 1.2 * spot.z + 0.37, 1.2 * spot.x + 1.6 * spot.z + 0.71};
}

/* Stretched to use the whole range, and eased into its ends so that no plateau forms. */
KERNEL double spread(double sum, double squares) {
    const double value = sum / sqrt(squares) * 3;
    return 0.5 + 0.5 * value / sqrt(sqrt(1 + value * value * value * value));
}

double strewi_noise_value(const Noise *noise, uint64_t channel, Vec2 spot) {
    double sum = 0, weight = 1, squares = 0;
    spot = (Vec2){spot.x / noise->size / 2, spot.z / noise->size / 2};
    for (int octave = 0; octave < noise->octaves; octave++) {
        spot = in_next_octave(spot);
        const NoiseCell cell = cell_at(hash_join(channel, (uint64_t)octave), spot);
        sum += weight * clamped_value(&cell, spot);
        squares += weight * weight;
        weight *= noise->roughness;
    }
    return spread(sum, squares);
}

KERNEL int count_outside(const NoiseCell *cell, const double *restrict xs, const double *restrict zs, int count) {
    int64_t outside = 0;
    for (int i = 0; i < count; i++)
        outside += !((xs[i] >= cell->x) & (xs[i] < cell->x + 1) & (zs[i] >= cell->z) & (zs[i] < cell->z + 1));
    return (int)outside;
}

/* Spots that follow one another in one cell share its gradients. */
KERNEL void add_octave(uint64_t channel, double weight, const double *restrict xs, const double *restrict zs, int count,
                       double *restrict sums) {
    enum { STRIDE = 16 };
    for (int first = 0, end = 0; first < count; first = end) {
        const NoiseCell cell = cell_at(channel, (Vec2){xs[first], zs[first]});
        while (end + STRIDE <= count && !count_outside(&cell, xs + end, zs + end, STRIDE))
            end += STRIDE;
        while (end < count && !count_outside(&cell, xs + end, zs + end, 1))
            end++;
        for (int i = first; i < end; i++)
            sums[i] += weight * cell_value(&cell, xs[i] - cell.x, zs[i] - cell.z);
        if (end == first)
            sums[end++] += weight * clamped_value(&cell, (Vec2){xs[first], zs[first]});
    }
}

KERNEL void find_each(const Noise *noise, uint64_t channel, const Vec2 *restrict spots, int count,
                      double *restrict values) {
    double xs[NOISE_VALUES_AT_ONCE], zs[NOISE_VALUES_AT_ONCE], weight = 1, squares = 0;
    const double size = noise->size;
    for (int i = 0; i < count; i++) {
        xs[i] = spots[i].x / size / 2;
        zs[i] = spots[i].z / size / 2;
        values[i] = 0;
    }
    for (int octave = 0; octave < noise->octaves; octave++) {
        for (int i = 0; i < count; i++) {
            const Vec2 spot = in_next_octave((Vec2){xs[i], zs[i]});
            xs[i] = spot.x;
            zs[i] = spot.z;
        }
        add_octave(hash_join(channel, (uint64_t)octave), weight, xs, zs, count, values);
        squares += weight * weight;
        weight *= noise->roughness;
    }
    for (int i = 0; i < count; i++)
        values[i] = spread(values[i], squares);
}

WIDEST_BUILD(find_all, find_each, (const Noise *noise, uint64_t channel, const Vec2 *spots, int count, double *values),
             (noise, channel, spots, count, values))

void strewi_noise_values(const Noise *noise, uint64_t channel, const Vec2 *spots, int count, double *values) {
    if (count == 1)
        *values = strewi_noise_value(noise, channel, *spots);
    else
        find_all(noise, channel, spots, count, values);
}
