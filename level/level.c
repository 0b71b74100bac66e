#include "level/level.h"

#include "base/hash.h"
#include "base/vectors.h"

static uint64_t hash_point(uint64_t hash, Point point) {
    const double values[] = {point.x + 0.0, point.y + 0.0, point.z + 0.0};
    for (int i = 0; i < 3; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        hash = hash_join(hash, bits);
    }
    return hash;
}

/* Only what the level file's rows hold, so that a level that is read back has the same hash. */
static uint64_t hash_cells(uint64_t hash, const LevelLayout *layout) {
    for (int first = 0; first < layout->cell_count; first += 8) {
        uint64_t word = 0;
        for (int i = first; i < first + 8 && i < layout->cell_count; i++)
            word =
                word << 8 | (layout->cells[i] & (layout->cells[i] & CELL_OPEN ? CELL_OPEN | OPEN_SIDES : CELL_SOLID));
        hash = hash_join(hash, word);
    }
    return hash;
}

void strewi_level_hash_layout(Level *level) {
    const LevelLayout *layout = &level->layout;
    level->hash = 0;
    level->placement_count = 0;
    if (!layout->cell_count)
        return;
    uint64_t hash = hash_point(0, (Point){layout->cell, layout->height, 0});
    hash = hash_pair(hash_pair(hash, layout->first_x, layout->first_z), layout->width, layout->depth);
    hash = hash_cells(hash_pair(hash, layout->entry, layout->exit), layout);
    for (int i = 0; layout->junctions && i < layout->cell_count; i++)
        hash = hash_point(hash, layout->junctions[i]);
    for (int i = 0; layout->links && i < layout->cell_count; i++)
        for (int side = 0; side < 4; side++)
            hash = hash_pair(hash, side, layout_street(layout, i, side));
    /* These are summed, since the order of a ruleset's fields must not show. */
    for (int i = 0; i < layout->stairs.count; i++)
        hash += hash_pair(1, layout->stairs.items[i].flight, layout->stairs.items[i].direction);
    for (int i = 0; i < layout->locks.count; i++) {
        const Lock *lock = &layout->locks.items[i];
        hash += hash_pair(hash_pair(2, lock->between[0], lock->between[1]), lock->id, lock->key);
    }
    level->hash = hash;
}

/* Adding zero turns -0 into 0. */
KERNEL uint32_t float_bits(float value) {
    uint32_t bits;
    value += 0.0F;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* One term of NH (Black and others, 1999), whose narrow products become vector code. Only a NaN could make a factor 0.
 */
KERNEL uint64_t product_of(float first, float second, uint32_t first_salt, uint32_t second_salt) {
    return (uint64_t)(float_bits(first) + first_salt) * (float_bits(second) + second_salt);
}

KERNEL void sum_transforms(uint64_t names, const Chunk *chunk, uint64_t *total) {
    const float *translations = chunk->translations, *rotations = chunk->rotations, *scales = chunk->scales;
    const uint64_t *keys = chunk->keys;
    uint64_t sum = 0;
    for (ptrdiff_t i = 0, count = chunk->count; i < count; i++)
        sum += hash_mix((names ^ keys[i]) + product_of(translations[3 * i], rotations[4 * i], 0x3779b9, 0x4a7c15) +
                        product_of(translations[3 * i + 1], rotations[4 * i + 1], 0x58476d, 0x64e5b9) +
                        product_of(translations[3 * i + 2], rotations[4 * i + 2], 0x5049bb, 0x3111eb) +
                        product_of(scales[3 * i], rotations[4 * i + 3], 0x243f6b, 0x13198b) +
                        product_of(scales[3 * i + 1], scales[3 * i + 2], 0x299f31, 0x6c4e6d));
    *total += sum;
}
WIDEST_BUILD(hash_transforms, sum_transforms, (uint64_t names, const Chunk *chunk, uint64_t *total),
             (names, chunk, total))

static uint64_t hash_data(uint64_t name, const Chunk *chunk, const float *values) {
    uint64_t sum = 0;
    for (int i = 0; i < chunk->count; i++)
        sum += hash_join(name ^ chunk->keys[i], float_bits(values[i]));
    return sum;
}

/* Rounded sums depend on their order, so these are exact: every float is a whole number of 2^-150, kept here in digits
 * of base 65536. Returns the sum so far. */
static double add_exactly(int64_t digits[SUM_DIGITS], const float *values, int count) {
    for (int i = 0; i < count; i++) {
        uint64_t bits = float_bits(values[i]), exponent = bits >> 23 & 255;
        uint64_t mantissa = exponent ? (bits & 0x7fffff) | 0x800000 : (bits & 0x7fffff) * 2;
        int64_t amount = (int64_t)(mantissa << exponent % 16);
        digits[exponent / 16] += bits >> 31 ? -amount : amount;
    }
    for (int i = 0; i < SUM_DIGITS - 1; i++) {
        int64_t kept = (int64_t)((uint64_t)digits[i] & 0xffff);
        digits[i + 1] += (digits[i] - kept) / 65536;
        digits[i] = kept;
    }
    double sum = 0;
    for (int i = SUM_DIGITS - 1; i >= 0; i--)
        sum = sum * 65536 + (double)digits[i];
    return sum * 0x1p-150;
}

void strewi_level_tally(Level *level, const Chunk *chunk) {
    uint64_t names = hash_join(hash_name(level->entities[chunk->entity].name),
                               chunk->material < 0 ? 0 : hash_name(level->entities[chunk->material].name));
    hash_transforms(names, chunk, &level->hash);
    level->placement_count += chunk->count;
    for (int i = 0; i < level->data_count; i++)
        if (chunk->data[i])
            level->hash += hash_data(hash_name(level->data_names[i]), chunk, chunk->data[i]);
}

void strewi_level_total(Level *level, int datum, const float *values, int count) {
    level->totals[datum] = add_exactly(level->exact_totals[datum], values, count);
}
