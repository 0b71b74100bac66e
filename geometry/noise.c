/* Gradient noise (Perlin, "Improving noise", 2002). Each octave is turned and shifted, so that no lattice shows. */
#include "geometry/noise.h"

#include "base/hash.h"

static double slope_at(uint64_t channel, int x, int z, double across, double along) {
    uint64_t bits = hash_pair(channel, x, z);
    return ((double)(int32_t)(bits & 0xffff) * across + (double)(int32_t)(bits >> 48) * along) * (2.0 / 65535) -
           (across + along);
}

static double ease(double t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

static double octave_value(uint64_t channel, Vec2 spot) {
    int x = floor_to_int(spot.x), z = floor_to_int(spot.z);
    double u = min_of(max_of(spot.x - x, 0), 1), v = min_of(max_of(spot.z - z, 0), 1), rows[2];
    for (int row = 0; row < 2; row++) {
        double west = slope_at(channel, x, z + row, u, v - row);
        rows[row] = west + (slope_at(channel, x + 1, z + row, u - 1, v - row) - west) * ease(u);
    }
    return rows[0] + (rows[1] - rows[0]) * ease(v);
}

double strewi_noise_value(const Noise *noise, uint64_t channel, Vec2 spot) {
    double sum = 0, weight = 1, squares = 0;
    spot = (Vec2){spot.x / noise->size / 2, spot.z / noise->size / 2};
    for (int octave = 0; octave < noise->octaves; octave++) {
        spot = (Vec2){1.6 * spot.x - 1.2 * spot.z + 0.37, 1.2 * spot.x + 1.6 * spot.z + 0.71};
        sum += weight * octave_value(hash_join(channel, (uint64_t)octave), spot);
        squares += weight * weight;
        weight *= noise->roughness;
    }
    /* Stretched to use the whole range, and eased into its ends so that no plateau forms. */
    double value = sum / sqrt(squares) * 3;
    return 0.5 + 0.5 * value / sqrt(sqrt(1 + value * value * value * value));
}
