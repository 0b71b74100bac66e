#ifndef STREW_GEOMETRY_NOISE_H
#define STREW_GEOMETRY_NOISE_H

#include "base/space/bounds.h"

typedef struct {
    double size, roughness;
    int octaves;
} Noise;

/* From 0 to 1. */
double strewi_noise_value(const Noise *noise, uint64_t channel, Vec2 spot);

#endif
