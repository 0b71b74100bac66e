#include "tests/support/furniture/judge.h"

#include "tests/test.h"

#include <ctype.h>
#include <stdio.h>

/* Metres. */
#define SLACK 0.004
#define PIXEL 0.04
#define AGENT_HEIGHT 1.8

typedef struct {
    double x, z;
} Spot;

typedef struct {
    const Placed *placed;
    const Wish *wish; /* NULL for structure */
    Spot middle, front;
    double half_width, half_depth, bottom, top;
} Block;

typedef struct {
    const Brief *brief;
    StrewLayout layout;
    Block *blocks, *end;
    int *rooms; /* by cell */
} Scene;

static const char *fault(const Block *block, const char *what, const Block *other) {
    static char text[256];
    (void)snprintf(text, sizeof text, "%s at %.3f, %.3f, %.3f %s %s", block->placed->entity, block->middle.x,
                   block->bottom, block->middle.z, what, other ? other->placed->entity : "");
    return text;
}

static Spot spot_of(const Block *block, double across, double forwards) {
    return (Spot){block->middle.x + across * block->front.z + forwards * block->front.x,
                  block->middle.z - across * block->front.x + forwards * block->front.z};
}

static double distance_to(const Block *block, Spot spot) {
    const double x = spot.x - block->middle.x, z = spot.z - block->middle.z;
    const double across = fabs(x * block->front.z - z * block->front.x) - block->half_width,
                 forwards = fabs(x * block->front.x + z * block->front.z) - block->half_depth;
    return across <= 0     ? forwards > 0 ? forwards : 0
           : forwards <= 0 ? across
                           : sqrt(across * across + forwards * forwards);
}

static double half_span(const Block *block, Spot axis) {
    return block->half_depth * fabs(axis.x * block->front.x + axis.z * block->front.z) +
           block->half_width * fabs(axis.x * block->front.z - axis.z * block->front.x);
}

static bool overlap(const Block *a, const Block *b, double slack) {
    const Spot axes[] = {a->front, {a->front.z, -a->front.x}, b->front, {b->front.z, -b->front.x}};
    bool is_apart = a->bottom > b->top - SLACK || b->bottom > a->top - SLACK;
    for (int i = 0; i < 4 && !is_apart; i++)
        is_apart = fabs((a->middle.x - b->middle.x) * axes[i].x + (a->middle.z - b->middle.z) * axes[i].z) >
                   half_span(a, axes[i]) + half_span(b, axes[i]) - slack;
    return !is_apart;
}

static bool is_named(const Block *block, const char *entity) {
    return strcmp(block->placed->entity, entity) == 0;
}

/* It is turned back by its rule's yaw, so that its back is the side that should be on the wall. */
static Block block_of(const Placed *placed, const Wish *wish) {
    double ahead[3];
    placed_point(placed, 0, 0, 1, ahead);
    Block block = {
        placed,
        wish,
        {placed->position[0], placed->position[2]},
        {(ahead[0] - placed->position[0]) / placed->scale[2], (ahead[2] - placed->position[2]) / placed->scale[2]},
        fabs((double)placed->size[0] * placed->scale[0]) / 2,
        (double)placed->size[2] * placed->scale[2] / 2,
        placed->position[1],
        placed->position[1] + (double)placed->size[1] * placed->scale[1]};
    for (int i = 0; wish && i < wish->quarter_turns; i++) {
        const double half_width = block.half_depth;
        block.front = (Spot){-block.front.z, block.front.x};
        block.half_depth = block.half_width;
        block.half_width = half_width;
    }
    return block;
}

static int tier_of(const Scene *scene, const Block *block) {
    return scene->layout.width ? (int)((block->bottom + 0.01) / scene->layout.height) : 0;
}

static double floor_under(const Scene *scene, const Block *block) {
    return tier_of(scene, block) * scene->layout.height;
}

/* -1 where there is no floor. */
static int cell_of(const Scene *scene, Spot spot, int tier) {
    const StrewLayout *layout = &scene->layout;
    const int x = (int)floor(spot.x / layout->cell) - layout->first_x,
              z = (int)floor(spot.z / layout->cell) - layout->first_z;
    const int cell = (tier * layout->depth + z) * layout->width + x;
    return x >= 0 && z >= 0 && x < layout->width && z < layout->depth && layout->cells[cell] & STREW_OPEN ? cell : -1;
}

static bool is_in_wall(const Scene *scene, const Block *piece, Spot spot) {
    for (const Block *block = scene->blocks; block < scene->end; block++)
        if (!block->wish && block->bottom < piece->top && block->top > piece->bottom + SLACK &&
            !is_named(block, "Post") && !(piece->wish->hang > 0 && is_named(block, "Window")) &&
            distance_to(block, spot) < SLACK)
            return true;
    return false;
}

static bool touches_wall(const Scene *scene, const Block *piece, double across, double forwards) {
    Block moved = *piece;
    moved.middle = spot_of(piece, across, forwards);
    for (const Block *block = scene->blocks; block < scene->end; block++)
        if (!block->wish && overlap(&moved, block, SLACK / 2))
            return true;
    return false;
}

static const char *judge_back(const Scene *scene, const Block *piece) {
    const double setback = piece->wish->setback;
    if (!touches_wall(scene, piece, 0, -setback - 2 * SLACK))
        return fault(piece, "does not touch a wall", NULL);
    if (setback > 0 && touches_wall(scene, piece, 0, -setback + SLACK) && !scene->brief->is_curved &&
        is_in_wall(scene, piece, spot_of(piece, 0, -piece->half_depth - setback + 2 * SLACK)))
        return fault(piece, "is not set back", NULL);
    for (int i = -2; i <= 2 && !scene->brief->is_curved; i++)
        if (!is_in_wall(scene, piece, spot_of(piece, i * (piece->half_width - 0.01) / 2, -piece->half_depth - setback)))
            return fault(piece, "has a part of its back on no wall", NULL);
    if (piece->wish->stance == IN_CORNER && !touches_wall(scene, piece, 2 * SLACK, 0) &&
        !touches_wall(scene, piece, -2 * SLACK, 0))
        return fault(piece, "touches no second wall", NULL);
    return NULL;
}

static bool is_seated(const Block *chair, const Block *table) {
    const double alignment = fabs(chair->front.x * table->front.x + chair->front.z * table->front.z);
    const double reach = chair->half_depth + chair->wish->setback;
    return (alignment < 1e-4 || alignment > 1 - 1e-4) && fabs(chair->bottom - table->bottom) < SLACK &&
           distance_to(table, spot_of(chair, 0, reach + SLACK)) == 0 &&
           distance_to(table, spot_of(chair, 0, reach - SLACK)) > 0;
}

static bool is_supported(const Block *piece, const Block *table) {
    bool is_on = fabs(piece->bottom - table->top) < SLACK;
    for (int i = 0; i < 4; i++)
        is_on &= distance_to(table, spot_of(piece, i & 1 ? piece->half_width : -piece->half_width,
                                            i & 2 ? piece->half_depth : -piece->half_depth)) < SLACK;
    return is_on;
}

static const char *judge_stance(const Scene *scene, const Block *piece) {
    const Wish *wish = piece->wish;
    const double floor = floor_under(scene, piece);
    if (scene->layout.width && cell_of(scene, piece->middle, tier_of(scene, piece)) < 0)
        return fault(piece, "is in no room", NULL);
    if (wish->stance == AT_TABLE || wish->stance == ON_TABLE) {
        for (const Block *table = scene->blocks; table < scene->end; table++)
            if (strcmp(table->placed->rule, "tables") == 0 &&
                (wish->stance == AT_TABLE ? is_seated(piece, table) : is_supported(piece, table)))
                return NULL;
        return fault(piece, "is out of place at every table", NULL);
    }
    const double error = wish->stance == ON_CEILING ? piece->top - floor - scene->brief->ceiling
                         : wish->hang > 0           ? (piece->bottom + piece->top) / 2 - floor - wish->hang
                                                    : piece->bottom - floor;
    if (fabs(error) > SLACK)
        return fault(piece, "is at the wrong height", NULL);
    return wish->stance == AT_WALL || wish->stance == IN_CORNER ? judge_back(scene, piece) : NULL;
}

/* `way` is 1 for the space before it, and -1 for that behind. */
static const char *judge_clearing(const Scene *scene, const Block *owner, double way, double depth, double from) {
    Block space = *owner;
    space.middle = spot_of(owner, 0, way * (owner->half_depth + depth / 2));
    space.half_depth = depth / 2;
    space.bottom = floor_under(scene, owner) + from;
    space.top = floor_under(scene, owner) + AGENT_HEIGHT;
    for (const Block *block = scene->blocks; block < scene->end; block++)
        if ((owner->wish || block->wish) && overlap(&space, block, SLACK))
            return fault(owner, "is not kept clear of", block);
    return NULL;
}

static const char *judge_block(const Scene *scene, const Block *block) {
    const double *sill = scene->brief->sill;
    if (is_named(block, "Window") && sill[0] > 0) {
        const char *found = judge_clearing(scene, block, 1, sill[0], sill[1]);
        return found ? found : judge_clearing(scene, block, -1, sill[0], sill[1]);
    }
    if (!block->wish)
        return NULL;
    for (const Block *other = scene->blocks; other < scene->end; other++)
        if (other != block && overlap(block, other, SLACK) &&
            !(block->wish->stance == AT_TABLE && block->wish->setback < 0 && is_seated(block, other)) &&
            !(other->wish && other->wish->stance == AT_TABLE && other->wish->setback < 0 && is_seated(other, block)))
            return fault(block, "overlaps", other);
    const char *found = judge_stance(scene, block);
    return found || block->wish->keep_clear <= 0 ? found : judge_clearing(scene, block, 1, block->wish->keep_clear, 0);
}

typedef enum { FREE, BLOCKED, REACHED } Pixel;

/* Where the middle of the agent can be on one tier. It is slimmer by what the pixels could miss. */
typedef struct {
    Spot origin;
    int width, depth;
    Pixel *pixels;
} Flood;

static int pixel_of(const Flood *flood, Spot spot) {
    return (int)((spot.z - flood->origin.z) / PIXEL + 0.5) * flood->width +
           (int)((spot.x - flood->origin.x) / PIXEL + 0.5);
}

static void paint(Flood *flood, const Block *block, double radius) {
    const Spot reach = {half_span(block, (Spot){1, 0}) + radius, half_span(block, (Spot){0, 1}) + radius};
    const int first = pixel_of(flood, (Spot){block->middle.x - reach.x, block->middle.z - reach.z}),
              last = pixel_of(flood, (Spot){block->middle.x + reach.x, block->middle.z + reach.z});
    for (int z = first / flood->width; z <= last / flood->width; z++)
        for (int x = first % flood->width; x <= last % flood->width; x++)
            if (distance_to(block, (Spot){flood->origin.x + x * PIXEL, flood->origin.z + z * PIXEL}) < radius)
                flood->pixels[z * flood->width + x] = BLOCKED;
}

static Flood flood_of(const Scene *scene, int tier) {
    const double radius = scene->brief->radius - 0.75 * PIXEL, floor = tier * scene->layout.height;
    Spot min = {INFINITY, INFINITY}, max = {-INFINITY, -INFINITY};
    for (const Block *block = scene->blocks; block < scene->end; block++) {
        const double reach = block->half_width + block->half_depth + radius + 0.2;
        min = (Spot){fmin(min.x, block->middle.x - reach), fmin(min.z, block->middle.z - reach)};
        max = (Spot){fmax(max.x, block->middle.x + reach), fmax(max.z, block->middle.z + reach)};
    }
    Flood flood = {min, (int)((max.x - min.x) / PIXEL) + 2, .depth = (int)((max.z - min.z) / PIXEL) + 2};
    assert_true(flood.width > 0 && flood.depth > 0);
    flood.pixels = calloc((unsigned)(flood.width * flood.depth), sizeof *flood.pixels);
    assert_non_null(flood.pixels);
    for (const Block *block = scene->blocks; block < scene->end; block++) {
        if (block->bottom >= floor + AGENT_HEIGHT || block->top <= floor + SLACK)
            continue;
        const bool is_frame = is_named(block, "Frame");
        Block part = *block;
        const double gap = scene->brief->gap * block->placed->scale[0];
        part.half_width = is_frame ? (block->half_width - gap / 2) / 2 : block->half_width;
        for (int side = is_frame ? -1 : 1; side <= 1; side += 2) {
            part.middle = spot_of(block, side * (block->half_width - part.half_width), 0);
            paint(&flood, &part, radius);
        }
    }
    return flood;
}

/* A pixel in this state, within `slack` of a spot along both axes; or -1. */
static int find_pixel(const Flood *flood, Pixel state, Spot spot, double slack) {
    const int middle = pixel_of(flood, spot), reach = (int)(slack / PIXEL);
    for (int z = -reach; z <= reach; z++)
        for (int x = -reach; x <= reach; x++)
            if (flood->pixels[middle + z * flood->width + x] == state)
                return middle + z * flood->width + x;
    return -1;
}

static bool is_reached(const Flood *flood, Spot spot, double slack) {
    return find_pixel(flood, REACHED, spot, slack) >= 0;
}

static void spread(Flood *flood, int start) {
    if (start < 0)
        return;
    const int size = flood->width * flood->depth, steps[] = {-1, 1, -flood->width, flood->width};
    int *queue = malloc(sizeof *queue * (size_t)size), count = 0;
    assert_non_null(queue);
    queue[count++] = start;
    flood->pixels[queue[0]] = REACHED;
    for (int next = 0; next < count; next++)
        for (int i = 0; i < 4; i++) {
            const int pixel = queue[next] + steps[i];
            if (pixel >= 0 && pixel < size && flood->pixels[pixel] == FREE) {
                flood->pixels[pixel] = REACHED;
                queue[count++] = pixel;
            }
        }
    free(queue);
}

static Spot middle_of(const StrewLayout *layout, int cell) {
    const int row = cell / layout->width % layout->depth;
    return (Spot){(layout->first_x + cell % layout->width + 0.5) * layout->cell,
                  (layout->first_z + row + 0.5) * layout->cell};
}

/* The entry, or upstairs the head of the stairs. With no layout, it is before the first piece that must be reached. */
static Spot start_of(const Scene *scene, int tier) {
    const StrewLayout *layout = &scene->layout;
    for (const Block *block = scene->blocks; !layout->width && block < scene->end; block++)
        if (block->wish && block->wish->keep_clear > 0)
            return spot_of(block, 0, block->half_depth + scene->brief->radius);
    assert_true(layout->width > 0);
    int cell = tier ? tier * layout->width * layout->depth : layout->entry;
    while (tier && !(layout->cells[cell] & STREW_DOWN))
        cell++;
    return middle_of(layout, cell);
}

/* Whether the agent gets onto the threshold that is halfway along a step from the middle of a cell. */
static bool is_crossed(const Flood *flood, Spot middle, Spot step) {
    for (int i = -19; i < 20; i++)
        if (is_reached(flood, (Spot){middle.x + step.x / 2 + step.z * i / 40, middle.z + step.z / 2 + step.x * i / 40},
                       0))
            return true;
    return false;
}

static const char *judge_doorways(const Scene *scene, const Flood *flood, int tier) {
    static const Spot ways[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    static char text[64];
    const StrewLayout *layout = &scene->layout;
    const int cells = layout->width * layout->depth;
    for (int cell = tier * cells; cell < (tier + 1) * cells; cell++)
        for (int side = 0; side < 4; side++) {
            const Spot middle = middle_of(layout, cell),
                       way = {ways[side].x * layout->cell, ways[side].z * layout->cell};
            const int other = cell_of(scene, (Spot){middle.x + way.x, middle.z + way.z}, tier);
            if (layout->cells[cell] >> side & 1 && (other < 0 || scene->rooms[other] != scene->rooms[cell]) &&
                !is_crossed(flood, middle, way)) {
                (void)snprintf(text, sizeof text, "the doorway of cell %d, side %d, is cut off", cell, side);
                return text;
            }
        }
    return NULL;
}

static const char *judge_reach(const Scene *scene, int tier) {
    Flood flood = flood_of(scene, tier);
    spread(&flood, find_pixel(&flood, FREE, start_of(scene, tier), scene->brief->radius / 2));
    const char *found = judge_doorways(scene, &flood, tier);
    for (const Block *block = scene->blocks; block < scene->end && !found; block++)
        if (block->wish && block->wish->keep_clear > 0 && tier_of(scene, block) == tier &&
            !is_reached(&flood, spot_of(block, 0, block->half_depth + scene->brief->radius), scene->brief->radius / 2))
            found = fault(block, "cannot be reached", NULL);
    free(flood.pixels);
    return found;
}

static Scene scene_of(const Cooked *cooked, const Brief *brief) {
    const StrewLayout layout = strew_layout(cooked->level);
    Scene scene = {brief, layout, .blocks = calloc((size_t)cooked->count + 1, sizeof(Block))};
    scene.rooms = calloc((size_t)(layout.width * layout.depth * layout.tiers) + 1, sizeof(int));
    assert_true(scene.blocks && scene.rooms);
    for (int room = 0; room < layout.room_count; room++)
        for (int i = 0; i < strew_room(cooked->level, room).cell_count; i++)
            scene.rooms[strew_room(cooked->level, room).cells[i]] = room + 1;
    scene.end = scene.blocks;
    for (const Placed *placed = cooked->placed; placed < cooked->placed + cooked->count; placed++) {
        const Wish *wish = brief->wishes;
        while (wish->rule && strcmp(wish->rule, placed->rule) != 0)
            wish++;
        if (wish->rule || isupper((unsigned char)placed->entity[0]))
            *scene.end++ = block_of(placed, wish->rule ? wish : NULL);
        else
            assert_string_equal(placed->entity, "slab");
    }
    return scene;
}

const char *furniture_fault(const Cooked *cooked, const Brief *brief) {
    const Scene scene = scene_of(cooked, brief);
    const char *found = NULL;
    for (const Block *block = scene.blocks; block < scene.end && !found; block++)
        found = judge_block(&scene, block);
    for (int tier = 0; tier < (scene.layout.width ? scene.layout.tiers : 1) && !found; tier++)
        found = judge_reach(&scene, tier);
    free(scene.blocks);
    free(scene.rooms);
    return found;
}
