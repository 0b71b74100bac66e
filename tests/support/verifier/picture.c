/* The ground is drawn first, and then all that stops the agent on it, grown by its radius. */
#include "tests/support/verifier/picture.h"

#include "tests/test.h"

enum { PIXELS_IN_A_RADIUS = 4, MARGIN_RADII = 8 };

int subject_cell(const Subject *subject, Position position) {
    const StrewLayout *layout = &subject->layout;
    int x = (int)floor(position.x / layout->cell) - layout->first_x,
        z = (int)floor(position.z / layout->cell) - layout->first_z;
    int tier = (int)floor((position.y + subject->step) / layout->height);
    int cell = (tier * layout->depth + z) * layout->width + x;
    bool is_inside = x >= 0 && x < layout->width && z >= 0 && z < layout->depth && tier >= 0 && tier < layout->tiers;
    return is_inside && subject->cells[cell] & STREW_OPEN ? cell : -1;
}

static Pixels pixels_between(const Picture *picture, double min_x, double min_z, double max_x, double max_z) {
    return (Pixels){(int)fmax((min_x - picture->x) / picture->pixel, 0),
                    (int)fmax((min_z - picture->z) / picture->pixel, 0),
                    (int)fmin((max_x - picture->x) / picture->pixel + 1, picture->width),
                    (int)fmin((max_z - picture->z) / picture->pixel + 1, picture->depth)};
}

Pixels picture_pixels(const Picture *picture, const Solid *solid, double reach) {
    double x = reach + solid->half_width * fabs(solid->axis_x) + solid->half_depth * fabs(solid->axis_z);
    double z = reach + solid->half_width * fabs(solid->axis_z) + solid->half_depth * fabs(solid->axis_x);
    return pixels_between(picture, solid->x - x, solid->z - z, solid->x + x, solid->z + z);
}

static void lay_floor(Picture *picture, const Solid *floor, int tier) {
    const double reach = 1e-3;
    Pixels pixels = picture_pixels(picture, floor, reach);
    for (int z = pixels.first_z; z < pixels.end_z; z++)
        for (int x = pixels.first_x; x < pixels.end_x; x++)
            if (solid_distance(floor, picture_position(picture, x, z, tier)) <= reach)
                picture->pixels[picture_index(picture, x, z, tier)] = 0;
}

/* In a town the highest facet is the ground. On a grid, one is ground where it is within a step of a tier. */
static void lay_facet(Picture *picture, const Facet *facet) {
    const Subject *subject = picture->subject;
    const Position a = facet->corners[0], b = facet->corners[1], c = facet->corners[2];
    double area = (b.x - a.x) * (c.z - a.z) - (c.x - a.x) * (b.z - a.z);
    if (fabs(area) < 1e-9)
        return;
    double east = ((b.y - a.y) * (c.z - a.z) - (c.y - a.y) * (b.z - a.z)) / area;
    double south = ((c.y - a.y) * (b.x - a.x) - (b.y - a.y) * (c.x - a.x)) / area;
    /* A town's cliffs are judged to a degree. */
    bool is_steep = atan(hypot(east, south)) * 45 / atan(1) > subject->slope + (picture->is_strict ? -1 : 1);
    Pixels pixels = pixels_between(picture, fmin(a.x, fmin(b.x, c.x)), fmin(a.z, fmin(b.z, c.z)),
                                   fmax(a.x, fmax(b.x, c.x)), fmax(a.z, fmax(b.z, c.z)));
    for (int z = pixels.first_z; z < pixels.end_z; z++)
        for (int x = pixels.first_x; x < pixels.end_x; x++) {
            Position at = picture_position(picture, x, z, 0);
            double u = ((at.x - a.x) * (c.z - a.z) - (c.x - a.x) * (at.z - a.z)) / area;
            double v = ((b.x - a.x) * (at.z - a.z) - (at.x - a.x) * (b.z - a.z)) / area;
            double height = a.y + east * (at.x - a.x) + south * (at.z - a.z);
            int tier = picture->grounds ? 0 : (int)floor(height / subject->layout.height + 0.5);
            if (u < -1e-6 || v < -1e-6 || u + v > 1 + 1e-6 || tier < 0 || tier >= subject->layout.tiers)
                continue;
            int index = picture_index(picture, x, z, tier);
            if (picture->grounds && height > picture->grounds[index]) {
                picture->grounds[index] = (float)height;
                picture->pixels[index] = is_steep ? PIXEL_BLOCKED : 0;
            } else if (!picture->grounds && fabs(height - tier * subject->layout.height) <= subject->step) {
                picture->pixels[index] = 0;
            }
        }
}

static void lay_cells(Picture *picture) {
    const Subject *subject = picture->subject;
    const StrewLayout *layout = &subject->layout;
    for (int cell = 0; cell < layout->width * layout->depth * layout->tiers; cell++) {
        Position at = subject_position(subject, cell);
        if (subject->cells[cell] & STREW_OPEN &&
            (!subject->has_floors || subject->cells[cell] & (STREW_UP | STREW_DOWN) ||
             (subject->has_prefabs && subject->rooms[cell])))
            lay_floor(picture, &(Solid){.x = at.x, at.z, 1, 0, layout->cell / 2, layout->cell / 2},
                      cell / (layout->width * layout->depth));
    }
    for (const Solid *solid = subject->solids; solid < subject->solids + subject->solid_count; solid++)
        for (int tier = 0; solid->type == SOLID_FLOOR && tier < layout->tiers; tier++)
            if (fabs(solid->top - tier * layout->height) <= subject->height / 2)
                lay_floor(picture, solid, tier);
}

/* Spreads the ground, or the lack of it, by so many pixels from each edge. */
static void spread(Picture *picture, size_t count, uint32_t value, double reach) {
    const int width = picture->width, depth = picture->depth, most = (int)reach;
    uint32_t *before = malloc(count * sizeof *before);
    assert_non_null(before);
    memcpy(before, picture->pixels, count * sizeof *before);
    for (int index = 0; index < (int)count; index++) {
        if (before[index] != value)
            continue;
        int x = index % width, z = index / width % depth;
        if ((!x || before[index - 1] == value) && (x == width - 1 || before[index + 1] == value) &&
            (!z || before[index - width] == value) && (z == depth - 1 || before[index + width] == value))
            continue;
        for (int south = z < most ? -z : -most; south <= most && z + south < depth; south++)
            for (int east = x < most ? -x : -most; east <= most && x + east < width; east++)
                if (east * east + south * south <= reach * reach)
                    picture->pixels[index + south * width + east] = value;
    }
    free(before);
}

/* The agent steps over a crack that is narrower than its radius, and keeps that radius from an edge. */
static void lay_ground(Picture *picture, size_t count) {
    const Subject *subject = picture->subject;
    bool is_shown = false;
    for (int i = 0; i < subject->facet_count; i++)
        is_shown |= !subject->facets[i].is_roof;
    if (subject->junctions && !is_shown)
        return;
    picture->grounds = subject->junctions ? malloc(count * sizeof(float)) : NULL;
    for (size_t i = 0; i < count; i++) {
        picture->pixels[i] = PIXEL_BLOCKED;
        if (picture->grounds)
            picture->grounds[i] = -INFINITY;
    }
    if (!subject->junctions)
        lay_cells(picture);
    for (int i = 0; i < subject->facet_count; i++)
        if (!subject->facets[i].is_roof)
            lay_facet(picture, &subject->facets[i]);
    double crack = picture->grounds ? 0 : PIXELS_IN_A_RADIUS / 2.0 + (picture->is_strict ? -1 : 1);
    /* The corner of a cliff may be lower than a step, so the lenient picture keeps no distance from cliffs. */
    if (picture->grounds && !picture->is_strict)
        return;
    spread(picture, count, 0, crack);
    spread(picture, count, PIXEL_BLOCKED, crack + PIXELS_IN_A_RADIUS + (picture->is_strict ? 1.5 : -1.5));
}

/* On a slope, the ground under the agent's middle is not that under the solid. */
static void paint(Picture *picture, const Solid *solid, uint32_t bits) {
    const Subject *subject = picture->subject;
    double radius = subject->radius + (picture->is_strict ? 0.5 : -0.71) * picture->pixel;
    double slack = (picture->grounds ? subject->radius / 2 : 1e-3) * (picture->is_strict ? -1 : 1);
    Pixels pixels = picture_pixels(picture, solid, radius);
    for (int tier = 0; tier < subject->layout.tiers; tier++)
        for (int z = pixels.first_z; z < pixels.end_z; z++)
            for (int x = pixels.first_x; x < pixels.end_x; x++) {
                Position at = picture_position(picture, x, z, tier);
                if (solid->top > at.y + subject->step + slack && solid->bottom < at.y + subject->height - slack &&
                    solid_distance(solid, at) < radius)
                    picture->pixels[picture_index(picture, x, z, tier)] |= bits;
            }
}

static void paint_line(Picture *picture, Position from, Position to, double bottom, double top) {
    double length = hypot(to.x - from.x, to.z - from.z);
    paint(picture,
          &(Solid){.x = (from.x + to.x) / 2,
                   (from.z + to.z) / 2,
                   (to.x - from.x) / length,
                   (to.z - from.z) / length,
                   length / 2,
                   0,
                   bottom,
                   top},
          PIXEL_BLOCKED);
}

static void paint_closed_sides(Picture *picture) {
    const Subject *subject = picture->subject;
    const StrewLayout *layout = &subject->layout;
    for (int cell = 0; cell < layout->width * layout->depth * layout->tiers; cell++)
        for (int side = 0; side < 4 && subject->cells[cell] & STREW_OPEN; side++) {
            Position at = subject_position(subject, cell), ends[2];
            for (int i = 0, corner = side; i < 2; i++, corner = (side + 1) % 4)
                ends[i] = (Position){at.x + layout->cell * (corner == 1 || corner == 2 ? 0.5 : -0.5), at.y,
                                     at.z + layout->cell * (corner >= 2 ? 0.5 : -0.5)};
            if (!(subject->cells[cell] >> side & 1))
                paint_line(picture, ends[0], ends[1], at.y, at.y + layout->height);
        }
}

static bool is_same_spot(Position a, Position b) {
    return hypot(a.x - b.x, a.z - b.z) < 1e-3 && fabs(a.y - b.y) < 1e-3;
}

/* A block's outline is the edges of its roof that no other triangle has. */
static void paint_blocks(Picture *picture) {
    const Subject *subject = picture->subject;
    const Facet *end = subject->facets + subject->facet_count;
    for (const Facet *facet = subject->facets; facet < end; facet++)
        for (int i = 0; i < 3 && facet->is_roof; i++) {
            Position from = facet->corners[i], to = facet->corners[(i + 1) % 3];
            bool is_shared = is_same_spot(from, to);
            for (const Facet *other = subject->facets; other < end && !is_shared; other++)
                for (int j = 0; j < 3 && other->is_roof; j++)
                    is_shared |= is_same_spot(other->corners[j], to) && is_same_spot(other->corners[(j + 1) % 3], from);
            if (!is_shared)
                paint_line(picture, from, to, -INFINITY, INFINITY);
        }
}

/* There is ground all round the outermost solids, so that a hole in a town's ring leads somewhere. */
static Picture frame(const Subject *subject) {
    const StrewLayout *layout = &subject->layout;
    double min[2] = {INFINITY, INFINITY}, max[2] = {-INFINITY, -INFINITY};
    int cell_count = layout->width * layout->depth;
    for (int i = 0; i < cell_count + subject->solid_count + 3 * subject->facet_count; i++) {
        const Solid *solid =
            i >= cell_count && i < cell_count + subject->solid_count ? &subject->solids[i - cell_count] : NULL;
        int corner = i - cell_count - subject->solid_count;
        if ((solid && solid->type != SOLID_WALL) || (corner >= 0 && !subject->facets[corner / 3].is_roof))
            continue;
        Position at = solid         ? (Position){solid->x, 0, solid->z}
                      : corner >= 0 ? subject->facets[corner / 3].corners[corner % 3]
                                    : subject_position(subject, i);
        double reach = MARGIN_RADII * subject->radius + (solid                ? solid->half_width
                                                         : subject->junctions ? subject->street_width
                                                                              : layout->cell / 2);
        for (int axis = 0; axis < 2; axis++) {
            min[axis] = fmin(min[axis], (axis ? at.z : at.x) - reach);
            max[axis] = fmax(max[axis], (axis ? at.z : at.x) + reach);
        }
    }
    double pixel = subject->radius / PIXELS_IN_A_RADIUS;
    return (Picture){subject,
                     .x = min[0],
                     min[1],
                     pixel,
                     (int)((max[0] - min[0]) / pixel) + 1,
                     .depth = (int)((max[1] - min[1]) / pixel) + 1};
}

Picture picture_draw(const Subject *subject, bool is_strict) {
    Picture picture = frame(subject);
    size_t count = (size_t)picture.width * (size_t)picture.depth * (size_t)subject->layout.tiers;
    picture.is_strict = is_strict;
    picture.pixels = calloc(count, sizeof(uint32_t));
    assert_non_null(picture.pixels);
    lay_ground(&picture, count);
    if (!subject->has_walls)
        (subject->junctions ? paint_blocks : paint_closed_sides)(&picture);
    for (const Solid *solid = subject->solids; solid < subject->solids + subject->solid_count; solid++)
        if (solid->type <= SOLID_PROP || (solid->type == SOLID_DOOR && solid->lock))
            paint(&picture, solid, solid->type == SOLID_DOOR ? 1U << (solid->lock - 1) : PIXEL_BLOCKED);
    return picture;
}

void picture_free(Picture *picture) {
    free(picture->pixels);
    free(picture->grounds);
}
