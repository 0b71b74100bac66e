/* The triangles of a cooked level's floors, as a user of the public interface sees them, and plain geometry to judge
 * them by. */
#ifndef STREW_TESTS_LANDSCAPE_GROUND_H
#define STREW_TESTS_LANDSCAPE_GROUND_H

#include "base/text/text.h"
#include "tests/arena_fixture.h"
#include "tests/support/cooking.h"
#include "tests/support/random_levels.h"

#define GROUNDS                                                                                                        \
    "'entities': {'earth': {'kind': 'floor'}, 'paint': {'color': '#336699'}, 'tuft': {'size': [0.1, 0.1, 0.1]}}"

typedef struct {
    double corners[3][3]; /* in the world */
    const float *normals[3];
    const char *rule, *mesh;
} Face;

/* With an index by squares of BIN metres, which wraps round. */
enum { BINS = 64, BIN = 2 };
typedef struct {
    ARRAY(Face) faces;
    Integers (*bins)[BINS];
} Faces;

static inline int bin_of(double value) {
    return (int)((int64_t)floor(value / BIN) & (BINS - 1));
}

static inline void add_face(Faces *faces, Face face) {
    double min[3] = {INFINITY, INFINITY, INFINITY}, max[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < 9; i++) {
        min[i % 3] = fmin(min[i % 3], face.corners[i / 3][i % 3]);
        max[i % 3] = fmax(max[i % 3], face.corners[i / 3][i % 3]);
    }
    const int across = (int)fmin(floor(max[0] / BIN) - floor(min[0] / BIN) + 1, BINS),
              down = (int)fmin(floor(max[2] / BIN) - floor(min[2] / BIN) + 1, BINS);
    for (int z = 0; z < down; z++)
        for (int x = 0; x < across; x++)
            PUSH(arena, faces->bins[(bin_of(min[2]) + z) % BINS][(bin_of(min[0]) + x) % BINS], faces->faces.count);
    PUSH(arena, faces->faces, face);
}

/* Of the rules whose names start so. They must turn and scale nothing. */
static inline Faces faces_of(const Cooked *cooked, const char *prefix) {
    Faces faces = {.bins = strewi_allocate(arena, BINS, sizeof *faces.bins)};
    double origin[3];
    strew_level_origin(cooked->level, origin);
    for (int i = 0; i < strew_batch_count(cooked->level); i++) {
        const StrewBatch batch = strew_batch(cooked->level, i);
        const StrewEntity entity = strew_entity(cooked->level, batch.entity);
        for (int first = 0; strncmp(batch.rule, prefix, strlen(prefix)) == 0 && first < entity.index_count;
             first += 3) {
            Face face = {.rule = batch.rule, .mesh = entity.name};
            for (int j = 0; j < 9; j++) {
                const size_t vertex = entity.indices[first + j / 3];
                face.corners[j / 3][j % 3] =
                    origin[j % 3] + batch.translations[j % 3] + entity.positions[3 * vertex + (size_t)(j % 3)];
                face.normals[j / 3] = entity.normals + 3 * vertex;
            }
            add_face(&faces, face);
        }
    }
    return faces;
}

/* Twice the area from above, which is positive for anticlockwise. */
static inline double turning(const double a[3], const double b[3], double x, double z) {
    return (b[2] - a[2]) * (x - a[0]) - (b[0] - a[0]) * (z - a[2]);
}

static inline double face_area(const Face *face) {
    return turning(face->corners[0], face->corners[1], face->corners[2][0], face->corners[2][2]) / 2;
}

static inline double total_area(const Faces *faces) {
    double area = 0;
    for (int i = 0; i < faces->faces.count; i++)
        area += face_area(&faces->faces.items[i]);
    return area;
}

static inline double face_height(const Face *face, double x, double z) {
    double height = 0;
    for (int i = 0; i < 3; i++)
        height += face->corners[i][1] * turning(face->corners[(i + 1) % 3], face->corners[(i + 2) % 3], x, z);
    return height / (2 * face_area(face));
}

static inline double face_slope(const Face *face) {
    const double x = face->corners[0][0], z = face->corners[0][2], y = face->corners[0][1];
    return atan(hypot(face_height(face, x + 1, z) - y, face_height(face, x, z + 1) - y)) * 180 / 3.14159265358979323846;
}

/* Returns how many hold a spot, and sets `found` to one of them. */
static inline int faces_at(const Faces *faces, double x, double z, const Face **found) {
    const Integers *bin = &faces->bins[bin_of(z)][bin_of(x)];
    int count = 0;
    *found = NULL;
    for (int i = 0; i < bin->count; i++) {
        const Face *face = &faces->faces.items[bin->items[i]];
        if (turning(face->corners[0], face->corners[1], x, z) >= 0 &&
            turning(face->corners[1], face->corners[2], x, z) >= 0 &&
            turning(face->corners[2], face->corners[0], x, z) >= 0) {
            *found = face;
            count++;
        }
    }
    return count;
}

/* To the nearest of `count` - 1 segments. */
static inline double line_distance(const double (*points)[2], int count, double x, double z) {
    double least = INFINITY;
    for (int i = 1; i < count; i++) {
        const double *a = points[i - 1], across = points[i][0] - a[0], down = points[i][1] - a[1];
        const double share =
            fmin(fmax(((x - a[0]) * across + (z - a[1]) * down) / (across * across + down * down), 0), 1);
        least = fmin(least, hypot(x - a[0] - share * across, z - a[1] - share * down));
    }
    return least;
}

static inline const char *points_text(const double (*points)[2], int count) {
    const char *text = "";
    for (int i = 0; i < count; i++)
        text = strewi_format(arena, "%s%s[%.17g, %.17g]", text, i ? ", " : "", points[i][0], points[i][1]);
    return strewi_format(arena, "[%s]", text);
}

#endif
