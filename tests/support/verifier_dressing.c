/* The dressed level as a picture of where the agent's middle can be. The layout gives only the ground: what stops the
 * agent is what was placed. Solids grow by the radius less half a pixel's diagonal, so a way that is just wide enough
 * is always found, and one that is two pixels too narrow never is. */
#include "tests/support/verifier.h"

#include "tests/test.h"

enum { PIXELS = 48, BLOCKED = -1 };
/* What solids may share, as kits are modelled no more exactly. */
#define TOLERANCE 0.01

typedef struct {
    const Subject *subject;
    int width, depth; /* in pixels; the tiers follow one another down the picture */
    uint8_t *blocked;
    int *labels, *parents, label_count;
} Picture;

static double extent_along(const Solid *solid, double x, double z) {
    return solid->half_width * fabs(solid->axis_x * x + solid->axis_z * z) +
           solid->half_depth * fabs(solid->axis_x * z - solid->axis_z * x);
}

static bool overlap(const Solid *a, const Solid *b) {
    const double axes[4][2] = {
        {a->axis_x, a->axis_z}, {-a->axis_z, a->axis_x}, {b->axis_x, b->axis_z}, {-b->axis_z, b->axis_x}};
    bool meet = a->bottom < b->top - TOLERANCE && b->bottom < a->top - TOLERANCE;
    for (int i = 0; i < 4 && meet; i++)
        meet = fabs((a->x - b->x) * axes[i][0] + (a->z - b->z) * axes[i][1]) <
               extent_along(a, axes[i][0], axes[i][1]) + extent_along(b, axes[i][0], axes[i][1]) - TOLERANCE;
    return meet;
}

static const char *find_overlap(const Subject *subject) {
    const Solid *end = subject->solids + subject->solid_count;
    for (const Solid *a = subject->solids; a < end; a++)
        for (const Solid *b = subject->solids; b < end && (a->type == SOLID_PROP || a->type == SOLID_PICKUP); b++)
            if (a != b && fabs(a->x - b->x) < a->half_width + a->half_depth + b->half_width + b->half_depth &&
                overlap(a, b))
                return "two things that block overlap";
    return NULL;
}

static void paint(Picture *picture, const Solid *solid, int tier) {
    const StrewLayout *layout = &picture->subject->layout;
    double pixel = layout->cell / PIXELS, radius = picture->subject->radius - 0.71 * pixel;
    double x = solid->x - layout->first_x * layout->cell, z = solid->z - layout->first_z * layout->cell;
    double reach_x = extent_along(solid, 1, 0) + radius, reach_z = extent_along(solid, 0, 1) + radius;
    int first = (int)fmax((x - reach_x) / pixel, 0), end = (int)fmin((x + reach_x) / pixel + 1, picture->width);
    for (int row = (int)fmax((z - reach_z) / pixel, 0); row < picture->depth && row * pixel < z + reach_z; row++) {
        uint8_t *blocked = picture->blocked + ((ptrdiff_t)tier * picture->depth + row) * picture->width;
        for (int column = first; column < end; column++) {
            double to_x = (column + 0.5) * pixel - x, to_z = (row + 0.5) * pixel - z;
            double along = fabs(to_x * solid->axis_x + to_z * solid->axis_z) - solid->half_width;
            double across = fabs(to_z * solid->axis_x - to_x * solid->axis_z) - solid->half_depth;
            along = along > 0 ? along : 0;
            across = across > 0 ? across : 0;
            blocked[column] |= along * along + across * across < radius * radius;
        }
    }
}

static void paint_all(Picture *picture, bool doors) {
    const Subject *subject = picture->subject;
    for (const Solid *solid = subject->solids; solid < subject->solids + subject->solid_count; solid++)
        for (int tier = 0; tier < subject->layout.tiers; tier++) {
            double floor = tier * subject->layout.height;
            if ((doors ? solid->type == SOLID_DOOR && solid->lock : solid->type <= SOLID_PROP) &&
                solid->top > floor + STEP_HEIGHT && solid->bottom < floor + subject->height)
                paint(picture, solid, tier);
        }
}

static bool same_space(const Subject *subject, int cell, int other) {
    return subject->rooms[cell] && subject->rooms[cell] == subject->rooms[other];
}

static int pixel_of(const Picture *picture, int cell, int x, int z) {
    int width = picture->subject->layout.width;
    return (cell / width * PIXELS + z) * picture->width + cell % width * PIXELS + x;
}

/* Gives each stretch of free pixels in a row a number, and joins it to those that it touches. */
static void label_cell(Picture *picture, int cell, bool joins_west, bool joins_north) {
    bool open = picture->subject->cells[cell] & STREW_OPEN;
    for (int z = 0; z < PIXELS; z++) {
        int *labels = picture->labels + pixel_of(picture, cell, 0, z), current = BLOCKED, above = BLOCKED;
        const uint8_t *blocked = picture->blocked + pixel_of(picture, cell, 0, z);
        for (int x = 0; x < PIXELS; x++) {
            if (!open || blocked[x]) {
                labels[x] = current = above = BLOCKED;
                continue;
            }
            if (current == BLOCKED) {
                current = picture->label_count++;
                picture->parents[current] = current;
            }
            labels[x] = current;
            if (!x && joins_west && labels[-1] != BLOCKED)
                join_sets(picture->parents, current, labels[-1]);
            if ((z || joins_north) && labels[x - picture->width] != above &&
                (above = labels[x - picture->width]) != BLOCKED)
                join_sets(picture->parents, current, above);
        }
    }
}

/* With `apart`, each room and each other cell is labelled on its own. */
static void label(Picture *picture, bool apart) {
    const Subject *subject = picture->subject;
    int width = subject->layout.width, depth = subject->layout.depth;
    picture->label_count = 0;
    for (int cell = 0; cell < width * depth * subject->layout.tiers; cell++)
        label_cell(picture, cell, cell % width && (!apart || same_space(subject, cell, cell - 1)),
                   cell / width % depth && (!apart || same_space(subject, cell, cell - width)));
}

static int place_at(Picture *picture, int pixel) {
    return picture->labels[pixel] == BLOCKED ? BLOCKED : set_of(picture->parents, picture->labels[pixel]);
}

/* The pixel of a cell that lies `inset` from a side, at `along` on it. */
static int side_pixel(const Picture *picture, int cell, int side, int along, int inset) {
    int across = side == 0 || side == 3 ? inset : PIXELS - 1 - inset;
    return pixel_of(picture, cell, side & 1 ? across : along, side & 1 ? along : across);
}

/* Each place counts the ways out of its space that it leads through, and one must have them all. */
static const char *find_cut_way(Picture *picture) {
    const Subject *subject = picture->subject;
    int count = subject->layout.width * subject->layout.depth * subject->layout.tiers;
    typedef struct {
        int ways, last_way;
    } Patch;
    typedef struct {
        int ways, max_joined;
    } Space;
    Patch *places = calloc((size_t)picture->label_count + 1, sizeof(Patch));
    Space *spaces = calloc(2 * (size_t)count + 1, sizeof(Space));
    assert_true(places && spaces);
    for (int way = 0; way < 4 * count; way++) {
        int cell = way / 4, side = way % 4, other = subject_step(subject, cell, side);
        if (!(subject->cells[cell] >> side & 1) || same_space(subject, cell, other))
            continue;
        Space *space = &spaces[subject->rooms[cell] ? count + subject->rooms[cell] : cell];
        space->ways++;
        for (int along = 0; along < PIXELS; along++) {
            int own = place_at(picture, side_pixel(picture, cell, side, along, 0));
            if (own == BLOCKED || place_at(picture, side_pixel(picture, other, side ^ 2, along, 0)) == BLOCKED ||
                places[own].last_way == way + 1)
                continue;
            places[own].last_way = way + 1;
            if (++places[own].ways > space->max_joined)
                space->max_joined = places[own].ways;
        }
    }
    bool cut = false;
    for (int i = 0; i <= 2 * count; i++)
        cut |= spaces[i].max_joined < spaces[i].ways;
    free(places);
    free(spaces);
    return cut ? "an open way is cut" : NULL;
}

static int centre_place(Picture *picture, int cell) {
    return place_at(picture, pixel_of(picture, cell, PIXELS / 2, PIXELS / 2));
}

/* Where the agent stands when it has walked straight up to a shut door. */
static int door_place(Picture *picture, int cell, int other) {
    int side = 0, place = BLOCKED;
    while (side < 3 && subject_step(picture->subject, cell, side) != other)
        side++;
    for (int inset = 0; inset < PIXELS / 2 && place == BLOCKED; inset++)
        place = place_at(picture, side_pixel(picture, cell, side, PIXELS / 2, inset));
    return place;
}

static bool is_placed(const Subject *subject, SolidType type, int lock, int cell, int other) {
    const StrewLayout *layout = &subject->layout;
    double x = (layout->first_x + (cell % layout->width + other % layout->width + 1) / 2.0) * layout->cell;
    int row = cell / layout->width, other_row = other / layout->width, tier = row / layout->depth;
    double z = (layout->first_z + (row % layout->depth + other_row % layout->depth + 1) / 2.0) * layout->cell;
    for (const Solid *solid = subject->solids; solid < subject->solids + subject->solid_count; solid++)
        if (solid->type == type && solid->lock == lock && hypot(solid->x - x, solid->z - z) < layout->cell / 4 &&
            (int)((solid->bottom + solid->top) / 2 / layout->height) == tier)
            return true;
    return false;
}

static const char *find_places(Picture *picture, Places *places) {
    const Subject *subject = picture->subject;
    for (int cell = 0; cell < subject->layout.width * subject->layout.depth * subject->layout.tiers; cell++) {
        if (!(subject->cells[cell] & STREW_UP))
            continue;
        int flight = centre_place(picture, cell), well = centre_place(picture, subject_step(subject, cell, 4));
        if (flight == BLOCKED || well == BLOCKED)
            return "a stair is covered";
        join_sets(picture->parents, flight, well);
    }
    *places = (Places){picture->label_count, centre_place(picture, subject->layout.entry),
                       .exit = centre_place(picture, subject->layout.exit)};
    if (places->entry == BLOCKED || places->exit == BLOCKED)
        return "the entry or the exit is covered";
    for (int i = 0; i < subject->lock_count; i++) {
        const StrewLock *lock = &subject->locks[i];
        if (!is_placed(subject, SOLID_DOOR, lock->id, lock->between[0], lock->between[1]) ||
            (lock->key >= 0 && !is_placed(subject, SOLID_PICKUP, lock->id, lock->key, lock->key)))
            return "a door or key is not where its lock says";
        places->near[i] = door_place(picture, lock->between[0], lock->between[1]);
        places->far[i] = door_place(picture, lock->between[1], lock->between[0]);
        places->key[i] = lock->key < 0 ? 0 : centre_place(picture, lock->key);
        if (places->near[i] == BLOCKED || places->far[i] == BLOCKED || places->key[i] == BLOCKED)
            return "a door or key is covered";
    }
    return NULL;
}

static const char *walk(Picture *picture) {
    paint_all(picture, false);
    label(picture, true);
    const char *fault = find_cut_way(picture);
    if (fault)
        return fault;
    paint_all(picture, true);
    label(picture, false);
    Places places;
    fault = find_places(picture, &places);
    return fault ? fault : verify_play(picture->subject, &places);
}

const char *verify_dressing(const Subject *subject) {
    assert_null(subject->junctions);
    const char *fault = find_overlap(subject);
    Picture picture = {subject, subject->layout.width * PIXELS, .depth = subject->layout.depth * PIXELS};
    size_t count = (size_t)picture.width * (size_t)picture.depth * (size_t)subject->layout.tiers;
    picture.blocked = calloc(count, 1);
    picture.labels = calloc(count, sizeof(int));
    picture.parents = calloc(count / 2, sizeof(int));
    assert_true(picture.blocked && picture.labels && picture.parents);
    fault = fault ? fault : walk(&picture);
    free(picture.blocked);
    free(picture.labels);
    free(picture.parents);
    return fault;
}
