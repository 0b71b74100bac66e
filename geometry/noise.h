#ifndef STREW_GEOMETRY_NOISE_H
#define STREW_GEOMETRY_NOISE_H

#include "base/space/bounds.h"

typedef struct {
    double size, roughness;
    int octaves;
} Noise;

/* From 0 to 1. */
double strewi_noise_value(const Noise *noise, uint64_t channel, Vec2 spot);

enum { NOISE_VALUES_AT_ONCE = 256 };

/* The same bits for up to so many spots, and several times sooner if each is close to the one before. */
void strewi_noise_values(const Noise *noise, uint64_t channel, const Vec2 *spots, int count, double *values);

#endif
