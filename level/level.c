#include "level/level.h"

#include "base/hash.h"
#include "base/vectors.h"

const char *const strewi_collision_names[] = {"none", "box", "hulls", "triangles", NULL};

/* The power 2.4 is a square times a fifth root. Newton's method finds that with the same bits everywhere. */
static float linear_of(float encoded) {
    double value = min_of(max_of(encoded, 0), 1);
    if (value <= 0.04045)
        return (float)(value / 12.92);
    double base = (value + 0.055) / 1.055, square = base * base, root = 1;
    for (int i = 0; i < 12; i++)
        root = (4 * root + square / (root * root * root * root)) / 5;
    return (float)(square * root);
}

void strewi_linear_color(Color color, float *linear) {
    linear[0] = linear_of(color.red);
    linear[1] = linear_of(color.green);
    linear[2] = linear_of(color.blue);
    linear[3] = (float)min_of(max_of(color.alpha, 0), 1);
}

static uint64_t hash_point(uint64_t hash, Point point) {
    return hash_number(hash_number(hash_number(hash, point.x), point.y), point.z);
}

/* Only what the level file's rows hold, so that a level that is read back has the same hash. */
static uint64_t hash_cells(uint64_t hash, const LevelLayout *layout) {
    static const uint8_t counted[2] = {CELL_SOLID, CELL_OPEN | OPEN_SIDES};
    for (int first = 0; first < layout->cell_count; first += 8) {
        uint64_t word = 0;
        for (int i = first; i < first + 8 && i < layout->cell_count; i++)
            word = word << 8 | (layout->cells[i] & counted[(layout->cells[i] & CELL_OPEN) != 0]);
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
        for (int side = 0; side < layout->side_count; side++) {
            hash = hash_pair(hash, side, layout_street(layout, i, side));
            if (layout->widths && layout_street(layout, i, side) >= 0)
                hash = hash_number(hash, layout_street_width(layout, i, side));
        }
    /* These are summed, since the order of a ruleset's fields must not show. */
    for (int i = 0; i < layout->stairs.count; i++)
        hash += hash_pair(1, layout->stairs.items[i].flight, layout->stairs.items[i].direction);
    for (int i = 0; i < layout->front_doors.count; i++)
        hash += hash_pair(3, layout->front_doors.items[i].cell, layout->front_doors.items[i].direction);
    for (int i = 0; i < layout->locks.count; i++) {
        const Lock *lock = &layout->locks.items[i];
        EACH_DOOR (door, lock->doors)
            hash += hash_pair(hash_pair(lock->secret ? 5 : 2, door->between[0], door->between[1]), lock->id, lock->key);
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

KERNEL void sum_data(uint64_t name, const Chunk *chunk, const float *values, uint64_t *total) {
    const uint64_t *keys = chunk->keys;
    uint64_t sum = 0;
    for (int i = 0, count = chunk->count; i < count; i++)
        sum += hash_join(name ^ keys[i], float_bits(values[i]));
    *total += sum;
}

WIDEST_BUILD(hash_data, sum_data, (uint64_t name, const Chunk *chunk, const float *values, uint64_t *total),
             (name, chunk, values, total))

uint64_t strewi_chunk_hash(const Level *level, const Chunk *chunk) {
    uint64_t hash = 0, names = hash_join(hash_name(level->entities[chunk->entity].name),
                                         chunk->material < 0 ? 0 : hash_name(level->entities[chunk->material].name));
    hash_transforms(names, chunk, &hash);
    for (int i = 0; i < level->data_count; i++)
        if (chunk->data[i])
            hash_data(hash_name(level->data_names[i]), chunk, chunk->data[i], &hash);
    return hash;
}

void strewi_level_tally(Level *level, const Chunk *chunk) {
    level->hash += strewi_chunk_hash(level, chunk);
    level->placement_count += chunk->count;
}

static void add_digits(ExactSum *sum, const ExactSum *other) {
    for (int i = 0; i < SUM_DIGITS; i++)
        sum->digits[i] += other->digits[i];
    for (int i = 0; i < SUM_DIGITS - 1; i++) {
        int64_t kept = (int64_t)((uint64_t)sum->digits[i] & 0xffff);
        sum->digits[i + 1] += (sum->digits[i] - kept) / 65536;
        sum->digits[i] = kept;
    }
}

/* Every float is a whole number of 2^-150, kept here in digits of base 65536. A float adds to one digit. */
KERNEL uint32_t digit_of(uint32_t bits) {
    return bits >> 27 & 15;
}

/* Values of one name are mostly of one size, so it takes a pass for each digit that any of them has. */
KERNEL void sum_each(const float *restrict values, int count, ExactSum *restrict sum) {
    uint32_t digits = 0;
    for (int i = 0; i < count; i++)
        digits |= (uint32_t)(values[i] != 0) << digit_of(float_bits(values[i]));
    for (uint32_t digit = 0; digits >> digit; digit++) {
        int64_t total = 0;
        for (int i = 0, end = digits >> digit & 1 ? count : 0; i < end; i++) {
            uint32_t bits = float_bits(values[i]), exponent = bits >> 23 & 255;
            uint32_t mantissa = (bits & 0x7fffff) + (exponent ? 0x800000 : bits & 0x7fffff);
            int64_t amount = (int64_t)((uint64_t)(digit_of(bits) == digit ? mantissa : 0) << exponent % 16);
            total += bits >> 31 ? -amount : amount;
        }
        sum->digits[digit] = total;
    }
}

WIDEST_BUILD(sum_all, sum_each, (const float *values, int count, ExactSum *sum), (values, count, sum))

void strewi_sum_add(ExactSum *sum, const float *values, int count) {
    enum { VALUES_BEFORE_A_CARRY = 1 << 20 };
    for (int first = 0; first < count; first += VALUES_BEFORE_A_CARRY) {
        ExactSum part = {0};
        sum_all(values + first, min_int(count - first, VALUES_BEFORE_A_CARRY), &part);
        add_digits(sum, &part);
    }
}

void strewi_level_total(Level *level, int datum, const ExactSum *sum) {
    add_digits(&level->exact_totals[datum], sum);
    double total = 0;
    for (int i = SUM_DIGITS - 1; i >= 0; i--)
        total = total * 65536 + (double)level->exact_totals[datum].digits[i];
    level->totals[datum] = total * 0x1p-150;
}
