/* Every mark is one flat square, stretched and turned: an entity for each colour, and a placement for each stroke. */
#include "level/overlay.h"

#include "base/hash.h"
#include "base/text/text.h"
#include "level/drawing.h"

enum { MAX_RULER_NUMBERS = 40 };
/* The order of the entities that every overlay has. Those of the areas follow. */
enum { INK_ROUTE, INK_ENTRY, INK_EXIT, INK_STAIR, INK_ADDRESS, INK_LOCK, INK_AREA = INK_LOCK + LOCK_COLOR_COUNT };

typedef struct {
    Arena *arena;
    Sink inner;
    const Level *source;
    Level level;
    const LevelLayout *layout;
    double unit; /* metres across a cell or a street */
    Chunk chunk;
    uint64_t stroke_count;
    bool stopped;
} Overlay;

/* A unit square in the ground plane that faces up. */
static const Surface *square(Arena *arena) {
    static const float positions[] = {-0.5F, 0, -0.5F, -0.5F, 0, 0.5F, 0.5F, 0, -0.5F, 0.5F, 0, 0.5F},
                       normals[] = {0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0}, uvs[] = {0, 0, 0, 1, 1, 0, 1, 1};
    static const uint32_t indices[] = {0, 1, 2, 2, 1, 3};
    Surface surface = {4,
                       COUNT_OF(indices),
                       strewi_copy(arena, positions, sizeof positions),
                       strewi_copy(arena, normals, sizeof normals),
                       strewi_copy(arena, uvs, sizeof uvs),
                       .indices = strewi_copy(arena, indices, sizeof indices)};
    return strewi_copy(arena, &surface, sizeof surface);
}

static const char *free_name(const Overlay *overlay, const char *name) {
    for (int i = 0; i < overlay->source->entity_count; i++)
        if (strcmp(overlay->source->entities[i].name, name) == 0)
            return free_name(overlay, strewi_format(overlay->arena, "%s_", name));
    return name;
}

static void add_entities(Overlay *overlay, const AreaGroups *groups) {
    static const char *const names[] = {"route", "entry", "exit", "stair", "address"};
    static const uint32_t colors[] = {ROUTE_HEX, ENTRY_HEX, EXIT_HEX, STAIR_HEX, 0x20242c};
    static const MaterialOverride unlit = {"*", {.alpha = -1}, {.alpha = -1}, -1, -1, -1, 1, 1, -1};
    Arena *arena = overlay->arena;
    int own = overlay->source->entity_count, added = INK_AREA + groups->count;
    LevelEntity *entities = ALLOCATE(arena, LevelEntity, own + added);
    for (int i = 0; i < own; i++)
        entities[i] = overlay->source->entities[i];
    const Surface *surface = square(arena);
    for (int ink = 0; ink < added; ink++) {
        const AreaGroup *group = ink >= INK_AREA ? &groups->items[ink - INK_AREA] : NULL;
        const char *name = group ? strewi_format(arena, "%s.%s", group->type ? "room" : "zone", group->entity)
                           : ink >= INK_LOCK ? strewi_format(arena, "lock.%d", ink - INK_LOCK + 1)
                                             : names[ink];
        Color color = group             ? group->color
                      : ink >= INK_LOCK ? strewi_strong_color(ink - INK_LOCK)
                                        : color_from_hex(colors[ink]);
        color.alpha = group ? 0.6F : 1;
        entities[own + ink] =
            (LevelEntity){.name = free_name(overlay, strewi_format(arena, OVERLAY_RULE_NAME ".%s", name)),
                          .kind = OVERLAY_RULE_NAME,
                          .size = vector(1, 0, 1),
                          .color = color,
                          .model = -1,
                          .surface = surface,
                          .materials = &unlit,
                          .material_count = 1};
    }
    overlay->level.entities = entities;
    overlay->level.entity_count = own + added;
}

static void flush(Overlay *overlay) {
    if (overlay->chunk.count && !overlay->stopped)
        overlay->stopped = !overlay->inner.chunk(overlay->inner.state, &overlay->chunk);
    overlay->chunk.count = 0;
}

static void use_ink(Overlay *overlay, int ink) {
    int entity = overlay->source->entity_count + ink;
    if (entity != overlay->chunk.entity)
        flush(overlay);
    overlay->chunk.entity = entity;
}

/* A band from one point to another, which goes on by `overrun` at each end. An upright one is level across. */
static void stroke(Overlay *overlay, Point from, Point to, double width, double overrun) {
    Chunk *chunk = &overlay->chunk;
    if (chunk->count == MAX_CHUNK_PLACEMENTS)
        flush(overlay);
    double run = vec2_distance(vec2_of(from), vec2_of(to)), rise = to.y - from.y;
    double yaw = run > 0 ? yaw_towards(to.x - from.x, to.z - from.z) : 0;
    float pitch = rise != 0 ? (float)-yaw_towards(rise, run) : 0;
    Quaternion rotation = strewi_quaternion_from_angles(vector(pitch, (float)yaw, 0));
    Point origin = overlay->level.origin;
    Vector middle = vector((float)((from.x + to.x) / 2 - origin.x), (float)((from.y + to.y) / 2 - origin.y),
                           (float)((from.z + to.z) / 2 - origin.z));
    Vector scale = vector((float)width, 1, (float)(sqrt(run * run + rise * rise) + 2 * overrun));
    int i = chunk->count++;
    chunk->keys[i] = hash_join(hash_name(OVERLAY_RULE_NAME), overlay->stroke_count++);
    memcpy(chunk->translations + i * 3, middle.raw, sizeof middle.raw);
    memcpy(chunk->rotations + i * 4, &rotation, sizeof rotation);
    memcpy(chunk->scales + i * 3, scale.raw, sizeof scale.raw);
}

static void line(Overlay *overlay, Point from, Point to, double width) {
    stroke(overlay, from, to, width, width / 2);
}

static Point shifted(Point point, double x, double y, double z) {
    return (Point){point.x + x, point.y + y, point.z + z};
}

/* Marks on the floor lie in layers, clear of a kit's paving and of one another. */
static Point on_floor(const Overlay *overlay, int cell, int layer) {
    return shifted(layout_position(overlay->layout, cell), 0, overlay->unit * (0.06 + layer * 0.01), 0);
}

/* In seven segments, centred, and upright on a plan with north at the top. */
static void write_number(Overlay *overlay, Point centre, int number, double height) {
    static const uint8_t digits[] = {0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f}, minus = 0x40;
    static const int8_t segments[7][4] = {{-1, -2, 1, -2}, {1, -2, 1, 0},   {1, 0, 1, 2}, {-1, 2, 1, 2},
                                          {-1, 0, -1, 2},  {-1, -2, -1, 0}, {-1, 0, 1, 0}};
    char text[NUMBER_TEXT_SIZE];
    int length = (int)strlen(strewi_number_text(text, number));
    double step = height / 4;
    for (int i = 0; i < length; i++) {
        Point at = shifted(centre, (i - (length - 1) / 2.0) * step * 3.2 - (text[i] == '1') * step, 0, 0);
        for (int segment = 0; segment < 7; segment++) {
            const int8_t *ends = segments[segment];
            if ((text[i] == '-' ? minus : digits[text[i] - '0']) >> segment & 1)
                line(overlay, shifted(at, ends[0] * step, 0, ends[1] * step),
                     shifted(at, ends[2] * step, 0, ends[3] * step), step * 0.6);
        }
    }
}

static void draw_areas(Overlay *overlay, const AreaGroups *groups) {
    const LevelLayout *layout = overlay->layout;
    for (int i = 0; i < groups->count; i++) {
        const AreaGroup *group = &groups->items[i];
        int layer = group->type != NULL;
        use_ink(overlay, INK_AREA + i);
        for (int j = 0; j < group->strips.count; j++) {
            Strip strip = group->strips.items[j];
            line(overlay, on_floor(overlay, strip.cell, layer), on_floor(overlay, strip.cell + strip.length - 1, layer),
                 layout->cell);
        }
        for (int j = 0; layout->junctions && j < group->cells.count; j++) {
            Point junction = on_floor(overlay, group->cells.items[j], layer);
            line(overlay, junction, junction, overlay->unit);
        }
    }
}

static void draw_route(Overlay *overlay) {
    const LevelLayout *layout = overlay->layout;
    Integers turns = strewi_route_turns(overlay->arena, layout);
    use_ink(overlay, INK_ROUTE);
    for (int i = 1; i < turns.count; i++)
        line(overlay, on_floor(overlay, turns.items[i - 1], 3), on_floor(overlay, turns.items[i], 3),
             overlay->unit * 0.14);
    use_ink(overlay, INK_STAIR);
    for (int i = 0; i < layout->stairs.count; i++) {
        Point foot = on_floor(overlay, layout->stairs.items[i].flight, 2);
        int direction = layout->stairs.items[i].direction;
        double x = ((direction == 1) - (direction == 3)) * layout->cell / 2;
        double z = ((direction == 2) - (direction == 0)) * layout->cell / 2;
        stroke(overlay, shifted(foot, -x, 0, -z), shifted(foot, x, layout->height, z), overlay->unit / 2, 0);
    }
}

/* A pad on the floor and a post that rises over the walls. Returns the post's top. */
static Point draw_post(Overlay *overlay, Point foot, double pad) {
    Point top = shifted(foot, 0, max_of(overlay->layout->height, overlay->unit / 2) * 1.1, 0);
    line(overlay, foot, foot, overlay->unit * pad);
    stroke(overlay, foot, top, overlay->unit * 0.08, 0);
    return top;
}

/* Returns the top of its post. */
static Point draw_door(Overlay *overlay, const Door *way) {
    double unit = overlay->unit, half = layout_way_width(overlay->layout, way->between[0], way->between[1]) / 2;
    Vec2 onward;
    Point door = shifted(strewi_door_position(overlay->layout, way, &onward), 0, unit * 0.1, 0);
    Point top = draw_post(overlay, door, 0.1);
    double x = onward.z * half, z = -onward.x * half;
    stroke(overlay, shifted(door, -x, 0, -z), shifted(door, x, 0, z), unit * 0.36, 0);
    stroke(overlay, shifted(top, -x, 0, -z), shifted(top, x, 0, z), unit * 0.3, 0);
    return top;
}

static void draw_lock(Overlay *overlay, const Lock *lock) {
    const double unit = overlay->unit;
    const Point top = draw_door(overlay, lock->doors.items);
    for (int i = 1; i < lock->doors.count; i++)
        line(overlay, top, draw_door(overlay, &lock->doors.items[i]), unit * 0.04);
    if (lock->key < 0)
        return;
    Point key = draw_post(overlay, on_floor(overlay, lock->key, 5), 0.4);
    write_number(overlay, shifted(key, 0, 0, -unit * 0.55), lock->id, unit * 0.45);
    line(overlay, key, top, unit * 0.04);
}

static void draw_landmarks(Overlay *overlay) {
    const LevelLayout *layout = overlay->layout;
    const int ends[] = {layout->entry, layout->exit};
    for (int i = 0; i < COUNT_OF(ends); i++) {
        use_ink(overlay, INK_ENTRY + i);
        if (ends[i] >= 0)
            draw_post(overlay, on_floor(overlay, ends[i], 4), 0.6);
    }
    for (int i = 0; i < layout->locks.count; i++) {
        use_ink(overlay, INK_LOCK + strewi_lock_color(layout, i));
        draw_lock(overlay, &layout->locks.items[i]);
    }
}

static void draw_rulers(Overlay *overlay) {
    const LevelLayout *layout = overlay->layout;
    int step = strewi_ruler_step((double)max_int(layout->width, layout->depth) / MAX_RULER_NUMBERS);
    double height = layout->cell * step * 0.35, margin = layout->cell / 2 + height * 2;
    use_ink(overlay, INK_ADDRESS);
    for (int x = layout->first_x; x < layout->first_x + layout->width; x++)
        if (x % step == 0)
            write_number(overlay, shifted(layout_centre(layout, (Cell){x, layout->first_z, 0}), 0, 0, -margin), x,
                         height);
    for (int z = layout->first_z; z < layout->first_z + layout->depth; z++)
        if (z % step == 0)
            write_number(overlay, shifted(layout_centre(layout, (Cell){layout->first_x, z, 0}), -margin, 0, 0), z,
                         height);
}

static bool begin(void *state, const Level *level) {
    Overlay *overlay = state;
    Arena *arena = overlay->arena;
    const LevelLayout *layout = overlay->layout = &level->layout;
    overlay->source = level;
    overlay->level = *level;
    if (!layout->cell_count)
        return overlay->inner.begin(overlay->inner.state, &overlay->level);
    AreaGroups groups = strewi_area_groups(arena, layout);
    add_entities(overlay, &groups);
    if (!overlay->inner.begin(overlay->inner.state, &overlay->level))
        return false;
    overlay->unit = layout->junctions ? layout->street_width : layout->cell;
    overlay->chunk = (Chunk){.rule = OVERLAY_RULE_NAME,
                             .material = -1,
                             .keys = ALLOCATE(arena, uint64_t, MAX_CHUNK_PLACEMENTS),
                             .translations = ALLOCATE(arena, float, MAX_CHUNK_PLACEMENTS * 3),
                             .rotations = ALLOCATE(arena, float, MAX_CHUNK_PLACEMENTS * 4),
                             .scales = ALLOCATE(arena, float, MAX_CHUNK_PLACEMENTS * 3)};
    draw_areas(overlay, &groups);
    draw_route(overlay);
    draw_landmarks(overlay);
    if (!layout->junctions)
        draw_rulers(overlay);
    flush(overlay);
    return !overlay->stopped;
}

static bool pass_chunk(void *state, const Chunk *chunk) {
    Overlay *overlay = state;
    return overlay->inner.chunk(overlay->inner.state, chunk);
}

Sink strewi_overlay_sink(Arena *arena, Sink inner) {
    Overlay *overlay = ALLOCATE(arena, Overlay, 1);
    overlay->arena = arena;
    overlay->inner = inner;
    return (Sink){overlay, begin, pass_chunk};
}

void strewi_overlay_finish(Sink overlay) {
    Overlay *state = overlay.state;
    if (!state->source)
        return;
    state->level.hash = state->source->hash;
    state->level.placement_count = state->source->placement_count;
    memcpy(state->level.totals, state->source->totals, sizeof state->level.totals);
}
