/* The samples of a lattice: kept or worked out from its landform, and then replaced where it has been cut and filled.
 */
#include "geometry/terrain.h"

enum { SAMPLES_AT_ONCE = NOISE_VALUES_AT_ONCE };

static double hill_share(const Hill *hill, Vec2 spot) {
    double top = hill->radius.min < hill->radius.max ? hill->radius.min : 0;
    double t = min_of(max_of((hill->radius.max - vec2_distance(spot, hill->center)) / (hill->radius.max - top), 0), 1);
    return t * t * (3 - 2 * t);
}

/* The spots run from west to east along one row. */
static void raise_spots(const Landform *form, const Vec2 *spots, int count, float *heights) {
    double values[SAMPLES_AT_ONCE];
    if (form->noise.octaves)
        strewi_noise_values(&form->noise, form->channel, spots, count, values);
    for (int i = 0; i < count; i++) {
        double value = form->noise.octaves ? values[i] : heights[i];
        values[i] = form->height.min + (form->height.max - form->height.min) * value;
    }
    for (int j = 0; j < form->hills.count; j++) {
        const Hill *hill = &form->hills.items[j];
        if (fabs(spots->z - hill->center.z) > hill->radius.max || hill->center.x < spots->x - hill->radius.max ||
            hill->center.x > spots[count - 1].x + hill->radius.max)
            continue;
        for (int i = 0; i < count; i++)
            values[i] += (hill->height - values[i]) * hill_share(hill, spots[i]);
    }
    for (int i = 0; i < count; i++)
        heights[i] = (float)(values[i] + form->level);
}

double strewi_terrain_rough_height(const Shape *shape, Vec2 spot) {
    const Terrain *terrain = shape->terrain;
    if (terrain->heights || terrain->facets || terrain->patches.count)
        return strewi_terrain_height(shape, spot, NULL);
    float height = 0;
    raise_spots(&terrain->landform, &spot, 1, &height);
    return height;
}

static void raise_row(const Terrain *terrain, int column, int row, int count, float *heights) {
    for (int done = 0; done < count; done += SAMPLES_AT_ONCE) {
        const int some = min_int(count - done, SAMPLES_AT_ONCE);
        Vec2 spots[SAMPLES_AT_ONCE];
        for (int i = 0; i < some; i++)
            spots[i] = terrain_sample_spot(terrain, column + done + i, row);
        raise_spots(&terrain->landform, spots, some, heights + done);
    }
}

void strewi_terrain_raise(const Terrain *terrain, float *heights) {
    for (int row = 0; row < terrain->depth; row++)
        raise_row(terrain, 0, row, terrain->width, heights + (ptrdiff_t)row * terrain->width);
}

/* All of it lies on the lattice. */
static void read_row(const Terrain *terrain, int column, int row, int count, float *heights) {
    for (int done = 0, some; done < count; done += some) {
        const int first = column + done, within = first & (PATCH_SQUARES - 1);
        const int patch = table_get(&terrain->patch_indices, patch_id(patch_of(first), patch_of(row)));
        some = terrain->patches.count ? min_int(count - done, PATCH_SQUARES - within) : count;
        const float *kept = patch >= 0 ? &terrain->patches.items[patch]->heights[row & (PATCH_SQUARES - 1)][within]
                            : terrain->heights ? terrain->heights + (ptrdiff_t)row * terrain->width + first
                                               : NULL;
        if (kept)
            memcpy(heights + done, kept, (size_t)some * sizeof(float));
        else
            raise_row(terrain, first, row, some, heights + done);
    }
}

void strewi_terrain_samples(const Shape *shape, SampleWindow window, float *heights) {
    const Terrain *terrain = shape->terrain;
    int first = window.column, last = window.column + window.width - 1;
    if (terrain->width) {
        first = min_int(max_int(first, 0), terrain->width - 1);
        last = min_int(max_int(last, 0), terrain->width - 1);
    }
    const int start = min_int(max_int(first - window.column, 0), window.width - 1), end = start + last - first + 1;
    for (int row = window.row; row < window.row + window.depth; row++, heights += window.width) {
        read_row(terrain, first, terrain->width ? min_int(max_int(row, 0), terrain->depth - 1) : row, end - start,
                 heights + start);
        for (int i = 0; i < start; i++)
            heights[i] = heights[start];
        for (int i = end; i < window.width; i++)
            heights[i] = heights[end - 1];
    }
}

static Range widened(Range range, double height) {
    return (Range){min_of(range.min, height), max_of(range.max, height)};
}

Range strewi_terrain_range(const Shape *shape) {
    const Terrain *terrain = shape->terrain;
    const Landform *form = &terrain->landform;
    Range range = {INFINITY, -INFINITY};
    for (int i = 0; i < 3 * terrain->facet_count; i++)
        range = widened(range, terrain->facets[i / 3][i % 3].y);
    if (terrain->facets)
        return range;
    range = widened(widened(range, form->height.min + form->level), form->height.max + form->level);
    for (int i = 0; i < form->hills.count; i++)
        range = widened(range, form->hills.items[i].height + form->level);
    for (int i = 0; i < terrain->patches.count; i++)
        for (int j = 0; j < PATCH_SAMPLES * PATCH_SAMPLES; j++)
            range = widened(range, terrain->patches.items[i]->heights[j / PATCH_SAMPLES][j % PATCH_SAMPLES]);
    return range;
}
