/* Floods a picture of the dressed level from the start, and opens the doors one at a time from the entry outwards. A
 * lenient picture shows what is out of reach, and behind which door each key really lies. A strict one shows the ways
 * round a door. So neither raises a false alarm. */
#include "tests/support/verifier/picture.h"

#include "tests/test.h"

#include <stdio.h>

enum { UNREACHED = 0, WAITING = 255 };

typedef struct {
    const Subject *subject;
    Picture picture;
    int count;
    uint8_t *stages; /* for each pixel, how many doors were open when it was reached, plus one */
    int *stack, stacked;
    int *waiting, waiting_count; /* pixels that a shut door keeps the agent from */
    uint32_t open;
    int stage;
    bool *is_climbed; /* by cell */
} Flood;

typedef struct {
    int order[MAX_VERIFIED_LOCKS], count; /* of the locks that lead somewhere new */
    bool *is_joined;                      /* by cell: the plan has a way there */
    int *places; /* by cell: 0, or the number in that order of the last door on its way, from 1 */
} Route;

static void join_from(const Subject *subject, Route *route, int *queue, int first, int place) {
    int queued = 0;
    for (int next = -1; next < queued; next++)
        for (int way = 0; way < 6 || way < subject->layout.side_count; way++) {
            int cell = next < 0 ? first : queue[next];
            int other = next >= 0 && subject_is_open(subject, cell, way) ? subject_step(subject, cell, way) : cell;
            if (route->is_joined[other] || subject_lock_from(subject, cell, other) >= 0 ||
                subject_lock_from(subject, other, cell) >= 0)
                continue;
            route->places[other] = place;
            route->is_joined[queue[queued++] = other] = true;
        }
}

static Route find_route(const Subject *subject) {
    size_t count = (size_t)subject->layout.width * (size_t)subject->layout.depth * (size_t)subject->layout.tiers;
    Route route = {.is_joined = calloc(count, 1), calloc(count, sizeof(int))};
    int *queue = calloc(count, sizeof(int));
    assert_true(route.is_joined && route.places && queue);
    join_from(subject, &route, queue, subject->layout.entry, 0);
    for (int i = 0; i < subject->lock_count; i++) {
        const StrewLock *lock = &subject->locks[i];
        if ((lock->key < 0 && !lock->secret) || !route.is_joined[lock->doors[0]] || route.is_joined[lock->doors[1]])
            continue;
        route.order[route.count++] = i;
        for (int j = 0; j < lock->door_count; j++)
            join_from(subject, &route, queue, lock->doors[2 * j + 1], route.count);
        i = -1;
    }
    free(queue);
    return route;
}

static Flood flood_of(const Subject *subject, bool is_strict) {
    Flood flood = {subject, picture_draw(subject, is_strict), .stage = 1};
    flood.count = flood.picture.width * flood.picture.depth * subject->layout.tiers;
    flood.stages = calloc((size_t)flood.count, 1);
    flood.stack = malloc((size_t)flood.count * sizeof(int));
    flood.waiting = malloc((size_t)flood.count * sizeof(int));
    flood.is_climbed =
        calloc((size_t)subject->layout.width * (size_t)subject->layout.depth * (size_t)subject->layout.tiers, 1);
    assert_true(flood.stages && flood.stack && flood.waiting && flood.is_climbed);
    return flood;
}

static void flood_free(Flood *flood) {
    picture_free(&flood->picture);
    free(flood->stages);
    free(flood->stack);
    free(flood->waiting);
    free(flood->is_climbed);
}

static bool is_reached(const Flood *flood, int pixel) {
    return flood->stages[pixel] != UNREACHED && flood->stages[pixel] != WAITING;
}

static void enter(Flood *flood, int pixel) {
    uint32_t bits = flood->picture.pixels[pixel];
    if (flood->stages[pixel] != UNREACHED || bits & PIXEL_BLOCKED)
        return;
    flood->stages[pixel] = bits & ~flood->open ? WAITING : (uint8_t)flood->stage;
    if (bits & ~flood->open)
        flood->waiting[flood->waiting_count++] = pixel;
    else
        flood->stack[flood->stacked++] = pixel;
}

/* Where the agent may stand to count as being at something. */
typedef struct {
    Solid box;
    double reach; /* with no wall between; at 0 it must stand in the box */
    int tier;
} Spot;

static bool crosses(const Solid *wall, Position from, Position to) {
    double start[2], end[2], first = 0, last = 0.99;
    solid_local(wall, from, start);
    solid_local(wall, to, end);
    for (int axis = 0; axis < 2; axis++) {
        double half = axis ? wall->half_depth : wall->half_width, run = end[axis] - start[axis];
        if (fabs(run) < 1e-12 && fabs(start[axis]) > half)
            return false;
        if (fabs(run) < 1e-12)
            continue;
        first = fmax(first, fmin((-half - start[axis]) / run, (half - start[axis]) / run));
        last = fmin(last, fmax((-half - start[axis]) / run, (half - start[axis]) / run));
    }
    return first < last;
}

static bool is_behind_a_side(const Subject *subject, Position from, Position to) {
    to.y = from.y;
    int cell = subject_cell(subject, from), other = subject_cell(subject, to);
    bool is_open = cell == other;
    for (int side = 0; side < 4 && cell >= 0 && other >= 0; side++)
        is_open |= subject->cells[cell] >> side & 1 && subject_step(subject, cell, side) == other;
    return !is_open;
}

static bool is_at(const Flood *flood, const Spot *spot, Position at) {
    const Subject *subject = flood->subject;
    const Solid *box = &spot->box;
    if (solid_distance(box, at) > spot->reach)
        return false;
    if (spot->reach == 0 || box->type == SOLID_DOOR)
        return true;
    if (box->bottom > at.y + subject->height + spot->reach || box->top < at.y - spot->reach)
        return false;
    double local[2];
    solid_local(box, at, local);
    double along = fmax(fmin(local[0], box->half_width), -box->half_width);
    double across = fmax(fmin(local[1], box->half_depth), -box->half_depth);
    Position nearest = {box->x + along * box->axis_x - across * box->axis_z, 0,
                        box->z + along * box->axis_z + across * box->axis_x};
    for (const Solid *wall = subject->solids; wall < subject->solids + subject->solid_count; wall++)
        if (wall->type == SOLID_WALL && wall->bottom < at.y + subject->height / 2 &&
            wall->top > at.y + subject->height / 2 && crosses(wall, at, nearest))
            return false;
    return subject->has_walls || subject->junctions || !is_behind_a_side(subject, at, nearest);
}

/* The first stage at which the agent was at a spot, or UNREACHED. */
static int stage_at(const Flood *flood, const Spot *spot) {
    const Picture *picture = &flood->picture;
    Pixels pixels = picture_pixels(picture, &spot->box, spot->reach);
    int first = WAITING;
    for (int z = pixels.first_z; z < pixels.end_z; z++)
        for (int x = pixels.first_x; x < pixels.end_x; x++) {
            int stage = flood->stages[picture_index(picture, x, z, spot->tier)];
            if (stage != UNREACHED && stage < first && is_at(flood, spot, picture_position(picture, x, z, spot->tier)))
                first = stage;
        }
    return first == WAITING ? UNREACHED : first;
}

/* With `lenient`, only where that flood had been with as many doors open. */
static void enter_spot(Flood *flood, const Spot *spot, const Flood *lenient) {
    const Picture *picture = &flood->picture;
    Pixels pixels = picture_pixels(picture, &spot->box, spot->reach);
    for (int z = pixels.first_z; z < pixels.end_z; z++)
        for (int x = pixels.first_x; x < pixels.end_x; x++) {
            int pixel = picture_index(picture, x, z, spot->tier);
            if (!picture->pixels[pixel] &&
                (!lenient || (is_reached(lenient, pixel) && lenient->stages[pixel] <= flood->stage)) &&
                is_at(flood, spot, picture_position(picture, x, z, spot->tier)))
                enter(flood, pixel);
        }
}

static Spot cell_spot(const Subject *subject, int cell, double half, double reach) {
    Position at = subject_position(subject, cell);
    return (Spot){
        {.x = at.x, at.z, 1, 0, half, half, at.y, at.y}, reach, cell / (subject->layout.width * subject->layout.depth)};
}

/* A stair's model is trusted, and so are a ladder and a prefab's own stair. */
static bool can_climb(const Subject *subject, int flight, int well) {
    int below = subject->cells[flight] & 15, above = subject->cells[well] & 15;
    bool can = !subject->has_stairs || below & (below - 1) || above & (above - 1) ||
               (below << 2 | below >> 2) % 16 != above || (subject->has_prefabs && subject->rooms[flight]);
    for (const Solid *solid = subject->solids; solid < subject->solids + subject->solid_count && !can; solid++)
        can = solid->type == SOLID_STAIR &&
              subject_cell(subject, (Position){solid->x, solid->bottom, solid->z}) == flight;
    return can;
}

static void climb(Flood *flood) {
    const Subject *subject = flood->subject;
    const StrewLayout *layout = &subject->layout;
    for (int cell = 0; cell < layout->width * layout->depth * layout->tiers; cell++) {
        if (!(subject->cells[cell] & STREW_UP) || flood->is_climbed[cell])
            continue;
        int well = subject_step(subject, cell, 4);
        Spot ends[2] = {cell_spot(subject, cell, layout->cell / 4, 0), cell_spot(subject, well, layout->cell / 4, 0)};
        flood->is_climbed[cell] = stage_at(flood, &ends[0]) || stage_at(flood, &ends[1]);
        for (int i = 0; i < 2 && flood->is_climbed[cell] && can_climb(subject, cell, well); i++)
            enter_spot(flood, &ends[i], NULL);
    }
}

static void spread(Flood *flood) {
    const int width = flood->picture.width, depth = flood->picture.depth;
    while (flood->stacked) {
        int pixel = flood->stack[--flood->stacked], x = pixel % width, z = pixel / width % depth;
        const int steps[4] = {x ? -1 : 0, x < width - 1, z ? -width : 0, z < depth - 1 ? width : 0};
        for (int i = 0; i < 4; i++)
            enter(flood, pixel + steps[i]);
        if (!flood->stacked)
            climb(flood);
    }
}

static void open_doors(Flood *flood, uint32_t locks) {
    int count = flood->waiting_count;
    flood->open |= locks;
    flood->stage++;
    flood->waiting_count = 0;
    for (int i = 0; i < count; i++) {
        flood->stages[flood->waiting[i]] = UNREACHED;
        enter(flood, flood->waiting[i]);
    }
    spread(flood);
}

/* A strip before (`end` 0) or behind one of a lock's doors. */
static Spot door_spot(const Subject *subject, int lock, int door, int end) {
    const int *between = subject->locks[lock].doors + 2 * door;
    Position own = subject_position(subject, between[end]), other = subject_position(subject, between[!end]);
    double length = hypot(own.x - other.x, own.z - other.z), x = (own.x - other.x) / length,
           z = (own.z - other.z) / length;
    double width = subject_width(subject, between[0], between[1]), thickness = 0;
    for (const Solid *leaf = subject->solids; leaf < subject->solids + subject->solid_count; leaf++)
        if (leaf->type == SOLID_DOOR && leaf->lock == lock + 1 &&
            (subject->locks[lock].door_count == 1 ||
             solid_distance(leaf, (Position){(own.x + other.x) / 2, 0, (own.z + other.z) / 2}) < width / 4))
            thickness =
                fmax(thickness, (leaf->x - (own.x + other.x) / 2) * x + (leaf->z - (own.z + other.z) / 2) * z +
                                    leaf->half_width * fabs(leaf->axis_x * x + leaf->axis_z * z) + leaf->half_depth);
    double half = 1.25 * subject->radius, out = fmin(thickness, width / 4) + half;
    return (Spot){{.x = (own.x + other.x) / 2 + out * x,
                   (own.z + other.z) / 2 + out * z,
                   z,
                   -x,
                   width / 2 - subject->radius,
                   half},
                  0,
                  cell_spot(subject, between[end], 0, 0).tier};
}

static Spot thing_spot(const Subject *subject, const Solid *thing) {
    double tier = subject->junctions ? 0 : floor((thing->bottom + subject->step) / subject->layout.height);
    return (Spot){*thing, 2.25 * subject->radius, (int)fmin(fmax(tier, 0), subject->layout.tiers - 1)};
}

/* A prop that a spot stands on or in, from `*next` on. A wall too may cover the start or the exit. */
static bool next_support(const Subject *subject, const Spot *spot, int *next, Spot *support) {
    while (*next < subject->solid_count) {
        const Solid *prop = &subject->solids[(*next)++];
        if ((prop->type == SOLID_PROP ||
             (prop->type == SOLID_WALL && spot->box.half_width == 0 && prop->top > spot->box.bottom + subject->step)) &&
            solid_distance(prop, (Position){spot->box.x, 0, spot->box.z}) < 0.05 &&
            prop->bottom < spot->box.bottom + subject->step && prop->top > spot->box.bottom - subject->step) {
            *support = (Spot){*prop, spot->reach, spot->tier};
            return true;
        }
    }
    return false;
}

static int stage_of_goal(const Flood *flood, Spot spot) {
    int first = stage_at(flood, &spot);
    Spot support;
    for (int next = 0; first != 1 && next_support(flood->subject, &spot, &next, &support);) {
        int stage = stage_at(flood, &support);
        first = stage && (!first || stage < first) ? stage : first;
    }
    return first;
}

/* The player stands right on the start if there is room, and otherwise beside what covers it. */
static void begin(Flood *flood, const Flood *lenient) {
    const Subject *subject = flood->subject;
    Spot start = cell_spot(subject, subject->layout.entry, 0, 0), support;
    for (const Solid *solid = subject->solids; solid < subject->solids + subject->solid_count; solid++)
        if (solid->is_start)
            start = thing_spot(subject, solid);
    start.box.half_width = start.box.half_depth = 0;
    start.reach = flood->picture.pixel;
    enter_spot(flood, &start, lenient);
    if (!flood->stacked) {
        start.reach = 2.25 * subject->radius;
        enter_spot(flood, &start, lenient);
        for (int next = 0; next_support(subject, &start, &next, &support);)
            enter_spot(flood, &support, lenient);
    }
    spread(flood);
}

static const char *out_of_reach(const char *name, const Solid *box) {
    static char text[200];
    (void)snprintf(text, sizeof text, "%s is out of reach, at [%.1f, %.1f, %.1f]", name, box->x, box->bottom, box->z);
    return text;
}

/* The level does not say how far its outer blocks go, so this is within the bounds of its streets. */
static bool is_in_town(const Subject *subject, const Solid *solid) {
    unsigned sides = 0;
    double reach = subject->street_width / 2;
    for (int cell = 0; cell < subject->layout.width * subject->layout.depth; cell++) {
        Position at = subject->junctions[cell];
        sides |= (at.x - reach < solid->x ? 1U : 0) | (at.x + reach > solid->x ? 2U : 0) |
                 (at.z - reach < solid->z ? 4U : 0) | (at.z + reach > solid->z ? 8U : 0);
    }
    return sides == 15;
}

/* A door of no lock counts if it stands on the side between two cells that the plan joins. */
static bool is_goal(const Subject *subject, const Route *route, const Solid *solid) {
    if (solid->lock || !(solid->is_goal || solid->type == SOLID_DOOR))
        return false;
    if (subject->junctions)
        return is_in_town(subject, solid);
    Position ends[2];
    for (int i = 0; i < 2; i++) {
        double out = solid->type == SOLID_DOOR ? subject->layout.cell * (i - 0.5) : 0;
        ends[i] = (Position){solid->x - out * solid->axis_z, solid->bottom, solid->z + out * solid->axis_x};
    }
    double across = (fabs(solid->axis_z) > 0.5 ? solid->x : solid->z) / subject->layout.cell;
    if (solid->type == SOLID_DOOR && fabs(across - floor(across + 0.5)) > 0.25)
        return false;
    int cell = subject_cell(subject, ends[0]);
    if (solid->type == SOLID_DOOR || subject->is_draft)
        return cell >= 0 && route->is_joined[cell] && !is_behind_a_side(subject, ends[0], ends[1]);
    return true;
}

/* Fills in where the keys and the exit really are: a place is a stage less one. */
static const char *find_goals(const Flood *flood, const Route *route, Places *places) {
    const Subject *subject = flood->subject;
    const StrewLayout *layout = &subject->layout;
    if (layout->exit >= 0 && route->is_joined[layout->exit]) {
        Spot exit = cell_spot(subject, layout->exit, 0, 2.25 * subject->radius);
        if (!stage_of_goal(flood, exit))
            return out_of_reach("the exit", &exit.box);
        places->exit = route->places[layout->exit];
    }
    for (int i = 0; i < subject->lock_count; i++) {
        const StrewLock *lock = &subject->locks[i];
        places->key[i] = -1;
        for (int j = 0; j < lock->door_count; j++) {
            Spot door = door_spot(subject, i, j, lock->key < 0 && !lock->secret);
            int stage = stage_at(flood, &door);
            places->near[i][j] = route->places[lock->doors[2 * j]];
            places->far[i][j] = route->places[lock->doors[2 * j + 1]];
            if (!stage || (lock->key >= 0 && stage > places->far[i][j]))
                return out_of_reach("a door", &door.box);
        }
    }
    for (const Solid *solid = subject->solids; solid < subject->solids + subject->solid_count; solid++) {
        bool is_key = solid->lock && solid->is_goal;
        int stage = is_key || is_goal(subject, route, solid) ? stage_of_goal(flood, thing_spot(subject, solid)) : 1;
        if (!stage)
            return out_of_reach(solid->entity, solid);
        if (is_key)
            places->key[solid->lock - 1] = stage - 1;
    }
    for (int i = 0; i < subject->lock_count; i++)
        if (subject->locks[i].key >= 0 && places->key[i] < 0)
            return "a lock has no key";
    return NULL;
}

static bool is_behind_a_shut_door(const Flood *flood, const Route *route) {
    for (int i = 0; i < route->count; i++)
        for (int j = 0; j < flood->subject->locks[route->order[i]].door_count; j++) {
            Spot behind = door_spot(flood->subject, route->order[i], j, 1);
            behind.box.half_width /= 2;
            if (!(flood->open >> route->order[i] & 1) && stage_at(flood, &behind))
                return true;
        }
    return false;
}

/* The strict picture may lack a way that the agent just fits, so it is also entered on both sides of each door. */
static bool has_bypass(const Flood *lenient, const Route *route) {
    Flood flood = flood_of(lenient->subject, true);
    begin(&flood, lenient);
    bool has = false;
    for (int i = 0; i < 2 * route->count && !has; i++) {
        if (i & 1)
            open_doors(&flood, 1U << route->order[i / 2]);
        for (int j = 0; j < flood.subject->locks[route->order[i / 2]].door_count; j++) {
            Spot spot = door_spot(flood.subject, route->order[i / 2], j, i & 1);
            spot.box.half_width /= 4;
            enter_spot(&flood, &spot, lenient);
        }
        spread(&flood);
        has = is_behind_a_shut_door(&flood, route);
    }
    flood_free(&flood);
    return has;
}

/* Shortcuts and spare secret doors stay shut, as nothing may depend on one. */
const char *verify_dressing(const Subject *subject) {
    Route route = find_route(subject);
    Flood flood = flood_of(subject, false);
    begin(&flood, NULL);
    for (int i = 0; i < route.count; i++)
        open_doors(&flood, 1U << route.order[i]);
    Places places = {.count = route.count + 1};
    const char *fault = route.count && has_bypass(&flood, &route) ? "a door can be walked around" : NULL;
    fault = fault ? fault : find_goals(&flood, &route, &places);
    flood_free(&flood);
    free(route.is_joined);
    free(route.places);
    return fault ? fault : verify_play(subject, &places);
}
