/* A dressed town as a picture of where the agent's middle can be. The layout gives only the junctions, their links and
 * the width of a street: what stops the agent is what was placed. As in verifier_dressing.c, solids grow by the radius
 * less half a pixel's diagonal, so a way that is just wide enough is always found. */
#include "tests/support/verifier.h"

#include "tests/test.h"

enum { PIXELS_IN_A_RADIUS = 3, BLOCKED = -1 };
/* How far a door or key may be from where its lock says, in metres. */
#define TOLERANCE 0.25

typedef struct {
    Junction from, to;
} Street;

typedef struct {
    Junction min, max;
} Bounds;

typedef struct {
    const Subject *subject;
    Junction origin;
    double pixel;
    int width, depth;
    int *parents; /* disjoint sets of the free pixels; BLOCKED for the others */
} Picture;

/* Columns and rows of a picture. The ends are exclusive. */
typedef struct {
    int first_x, first_z, end_x, end_z;
} Pixels;

static Bounds bounds_around(Junction point, double reach) {
    return (Bounds){{point.x - reach, point.z - reach}, {point.x + reach, point.z + reach}};
}

static Bounds bounds_join(Bounds a, Bounds b) {
    return (Bounds){{fmin(a.min.x, b.min.x), fmin(a.min.z, b.min.z)}, {fmax(a.max.x, b.max.x), fmax(a.max.z, b.max.z)}};
}

static Bounds street_bounds(Street street, double reach) {
    return bounds_join(bounds_around(street.from, reach), bounds_around(street.to, reach));
}

static double distance_to_street(Street street, Junction point) {
    double x = street.to.x - street.from.x, z = street.to.z - street.from.z;
    double to_x = point.x - street.from.x, to_z = point.z - street.from.z;
    double along = (to_x * x + to_z * z) / (x * x + z * z);
    along = along < 0 ? 0 : along > 1 ? 1 : along;
    return sqrt((to_x - along * x) * (to_x - along * x) + (to_z - along * z) * (to_z - along * z));
}

static double distance_to_solid(const Solid *solid, Junction point) {
    double x = point.x - solid->x, z = point.z - solid->z;
    double along = fmax(fabs(x * solid->axis_x + z * solid->axis_z) - solid->half_width, 0);
    double across = fmax(fabs(z * solid->axis_x - x * solid->axis_z) - solid->half_depth, 0);
    return sqrt(along * along + across * across);
}

static Pixels pixels_in(const Picture *picture, Bounds bounds) {
    return (Pixels){(int)fmax((bounds.min.x - picture->origin.x) / picture->pixel, 0),
                    (int)fmax((bounds.min.z - picture->origin.z) / picture->pixel, 0),
                    (int)fmin((bounds.max.x - picture->origin.x) / picture->pixel + 1, picture->width),
                    (int)fmin((bounds.max.z - picture->origin.z) / picture->pixel + 1, picture->depth)};
}

static Junction centre_of(const Picture *picture, int x, int z) {
    return (Junction){picture->origin.x + (x + 0.5) * picture->pixel, picture->origin.z + (z + 0.5) * picture->pixel};
}

/* Starts with every pixel free, or with none. */
static Picture picture_of(const Subject *subject, Bounds bounds, bool is_free) {
    double pixel = subject->radius / PIXELS_IN_A_RADIUS;
    Picture picture = {subject, bounds.min, pixel, (int)((bounds.max.x - bounds.min.x) / pixel) + 1,
                       .depth = (int)((bounds.max.z - bounds.min.z) / pixel) + 1};
    picture.parents = calloc((size_t)picture.width * (size_t)picture.depth, sizeof(int));
    assert_non_null(picture.parents);
    for (int i = 0; i < picture.width * picture.depth; i++)
        picture.parents[i] = is_free ? i : BLOCKED;
    return picture;
}

static void free_street(Picture *picture, Street street) {
    double reach = picture->subject->street_width / 2;
    Pixels pixels = pixels_in(picture, street_bounds(street, reach));
    for (int z = pixels.first_z; z < pixels.end_z; z++)
        for (int x = pixels.first_x; x < pixels.end_x; x++)
            if (distance_to_street(street, centre_of(picture, x, z)) <= reach)
                picture->parents[z * picture->width + x] = z * picture->width + x;
}

static void block_solid(Picture *picture, const Solid *solid) {
    if (solid->top <= STEP_HEIGHT || solid->bottom >= picture->subject->height)
        return;
    double radius = picture->subject->radius - 0.71 * picture->pixel;
    Pixels pixels = pixels_in(
        picture, bounds_around((Junction){solid->x, solid->z}, solid->half_width + solid->half_depth + radius));
    for (int z = pixels.first_z; z < pixels.end_z; z++)
        for (int x = pixels.first_x; x < pixels.end_x; x++)
            if (distance_to_solid(solid, centre_of(picture, x, z)) < radius)
                picture->parents[z * picture->width + x] = BLOCKED;
}

static void block_solids(Picture *picture, bool doors_are_shut) {
    const Subject *subject = picture->subject;
    for (const Solid *solid = subject->solids; solid < subject->solids + subject->solid_count; solid++)
        if (solid->type <= SOLID_PROP || (doors_are_shut && solid->type == SOLID_DOOR && solid->lock))
            block_solid(picture, solid);
}

static void join_free_pixels(Picture *picture) {
    int *parents = picture->parents, width = picture->width;
    for (int i = 0; i < width * picture->depth; i++) {
        if (parents[i] != BLOCKED && i % width && parents[i - 1] != BLOCKED)
            join_sets(parents, i, i - 1);
        if (parents[i] != BLOCKED && i >= width && parents[i - width] != BLOCKED)
            join_sets(parents, i, i - width);
    }
}

static int place_at(Picture *picture, int x, int z) {
    int pixel = z * picture->width + x;
    return picture->parents[pixel] == BLOCKED ? BLOCKED : set_of(picture->parents, pixel);
}

static int place_of(Picture *picture, Junction point) {
    Pixels pixels = pixels_in(picture, bounds_around(point, 0));
    return place_at(picture, pixels.first_x, pixels.first_z);
}

/* Whether the agent can walk between all the junctions. A prop may stand on one, so half a street away is near enough.
 */
static bool are_joined(Picture *picture, const Junction *junctions, int count) {
    double reach = picture->subject->street_width / 2;
    uint8_t *reached =
        calloc((size_t)picture->width * (size_t)picture->depth, 1); /* by place, a bit for each junction */
    assert_non_null(reached);
    bool joined = false;
    for (int i = 0; i < count; i++) {
        Pixels pixels = pixels_in(picture, bounds_around(junctions[i], reach));
        for (int z = pixels.first_z; z < pixels.end_z; z++)
            for (int x = pixels.first_x; x < pixels.end_x; x++) {
                Junction centre = centre_of(picture, x, z);
                int place = place_at(picture, x, z);
                if (place == BLOCKED || hypot(centre.x - junctions[i].x, centre.z - junctions[i].z) > reach)
                    continue;
                reached[place] |= (uint8_t)(1 << i);
                joined |= reached[place] == (1 << count) - 1;
            }
    }
    free(reached);
    return joined;
}

/* Whether the agent can walk from a junction to each neighbour, and between those, without leaving these streets. */
static bool can_pass_junction(const Subject *subject, int cell) {
    Junction junctions[5] = {subject->junctions[cell]};
    int count = 1;
    Bounds bounds = bounds_around(junctions[0], subject->street_width / 2);
    for (int side = 0; side < 4; side++)
        if (subject->cells[cell] >> side & 1) {
            junctions[count] = subject->junctions[subject_step(subject, cell, side)];
            bounds = bounds_join(bounds, bounds_around(junctions[count++], subject->street_width / 2));
        }
    if (count == 1)
        return true;
    Picture picture = picture_of(subject, bounds, false);
    for (int i = 1; i < count; i++)
        free_street(&picture, (Street){junctions[0], junctions[i]});
    block_solids(&picture, false);
    join_free_pixels(&picture);
    bool joined = are_joined(&picture, junctions, count);
    free(picture.parents);
    return joined;
}

static Street street_of(const Subject *subject, const StrewLock *lock) {
    return (Street){subject->junctions[lock->between[0]], subject->junctions[lock->between[1]]};
}

static const Solid *find_solid(const Subject *subject, SolidType type, int lock) {
    for (const Solid *solid = subject->solids; solid < subject->solids + subject->solid_count; solid++)
        if (solid->type == type && solid->lock == lock)
            return solid;
    return NULL;
}

/* Where the agent stands when it has walked up the middle of the street, from a junction to a shut gate. */
static Junction before_gate(const Subject *subject, const Solid *gate, Junction from) {
    double share = (gate->half_depth + 1.5 * subject->radius) / hypot(from.x - gate->x, from.z - gate->z);
    return (Junction){gate->x + share * (from.x - gate->x), gate->z + share * (from.z - gate->z)};
}

static const char *check_lock(const Subject *subject, const StrewLock *lock) {
    const Solid *gate = find_solid(subject, SOLID_DOOR, lock->id), *key = find_solid(subject, SOLID_PICKUP, lock->id);
    Street street = street_of(subject, lock);
    if (!gate || distance_to_street(street, (Junction){gate->x, gate->z}) > TOLERANCE ||
        (lock->key >= 0 && (!key || distance_to_solid(key, subject->junctions[lock->key]) > TOLERANCE)))
        return "a gate or key is not where its lock says";
    /* The gate must close the street alone, with no help from a prop that happens to stand beside it. */
    Picture picture = picture_of(subject, street_bounds(street, subject->street_width / 2), false);
    free_street(&picture, street);
    block_solid(&picture, gate);
    join_free_pixels(&picture);
    bool is_passed = place_of(&picture, street.from) == place_of(&picture, street.to);
    free(picture.parents);
    return is_passed ? "a gate does not stand across its street" : NULL;
}

const char *verify_streets(const Subject *subject) {
    assert_non_null(subject->junctions);
    for (int cell = 0; cell < subject->layout.width * subject->layout.depth; cell++)
        if (!can_pass_junction(subject, cell))
            return "an open street is cut";
    const char *fault = NULL;
    for (int i = 0; i < subject->lock_count && !fault; i++)
        fault = check_lock(subject, &subject->locks[i]);
    return fault;
}

static const char *find_places(Picture *picture, Places *places) {
    const Subject *subject = picture->subject;
    *places = (Places){picture->width * picture->depth, place_of(picture, subject->junctions[subject->layout.entry]),
                       .exit = place_of(picture, subject->junctions[subject->layout.exit])};
    if (places->entry == BLOCKED || places->exit == BLOCKED)
        return "the entry or the exit is covered";
    for (int i = 0; i < subject->lock_count; i++) {
        const StrewLock *lock = &subject->locks[i];
        const Solid *gate = find_solid(subject, SOLID_DOOR, lock->id);
        assert_non_null(gate);
        Street street = street_of(subject, lock);
        places->near[i] = place_of(picture, before_gate(subject, gate, street.from));
        places->far[i] = place_of(picture, before_gate(subject, gate, street.to));
        places->key[i] = lock->key < 0 ? 0 : place_of(picture, subject->junctions[lock->key]);
        if (places->near[i] == BLOCKED || places->far[i] == BLOCKED || places->key[i] == BLOCKED)
            return "a gate or key is covered";
    }
    return NULL;
}

const char *verify_walled_town(const Subject *subject) {
    assert_non_null(subject->junctions);
    /* There is ground all round the outermost solids, so a hole in the ring leads somewhere. */
    Bounds bounds = bounds_around(subject->junctions[0], 0);
    for (int cell = 0; cell < subject->layout.width * subject->layout.depth; cell++)
        bounds = bounds_join(bounds, bounds_around(subject->junctions[cell], subject->street_width));
    for (const Solid *solid = subject->solids; solid < subject->solids + subject->solid_count; solid++)
        bounds = bounds_join(bounds, bounds_around((Junction){solid->x, solid->z},
                                                   solid->half_width + solid->half_depth + 2 * subject->radius));
    Picture picture = picture_of(subject, bounds, true);
    block_solids(&picture, true);
    join_free_pixels(&picture);
    Places places;
    const char *fault = find_places(&picture, &places);
    free(picture.parents);
    return fault ? fault : verify_play(subject, &places);
}
