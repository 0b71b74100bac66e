/* Turns placements into boxes. Sizes and openings come from the triangles, never from what the ruleset says of them. */
#include "kit/model.h"
#include "tests/support/files.h"
#include "tests/support/verifier.h"
#include "tests/test.h"

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <stdio.h>

typedef struct {
    bool counts;
    SolidType type;
    double min[3], max[3];
    double left, right; /* of an opening round x = 0; there is none unless left < right */
} Measured;

struct Shapes {
    double agent_height;
    Measured entities[];
};

static void add_triangles(Measured *shape, const float *positions, const uint32_t *indices, int count, double height) {
    for (int first = 0; first < count; first += 3) {
        double min[3] = {INFINITY, INFINITY, INFINITY}, max[3] = {-INFINITY, -INFINITY, -INFINITY};
        for (int i = 0; i < 9; i++) {
            double value = positions[3 * (size_t)indices[first + i / 3] + (size_t)(i % 3)];
            shape->min[i % 3] = fmin(shape->min[i % 3], min[i % 3] = fmin(min[i % 3], value));
            shape->max[i % 3] = fmax(shape->max[i % 3], max[i % 3] = fmax(max[i % 3], value));
        }
        if (max[1] > STEP_HEIGHT && min[1] < height) {
            shape->left = min[0] < 0 ? fmax(shape->left, fmin(max[0], 0)) : shape->left;
            shape->right = max[0] > 0 ? fmin(shape->right, fmax(min[0], 0)) : shape->right;
        }
    }
}

static void add_mesh(Measured *shape, const StrewLevel *level, int entity, const char *folder, double height) {
    const char *mesh = strew_entity(level, entity).mesh;
    char path[1024], *text = strew_entity_json(level, entity);
    assert_between(snprintf(path, sizeof path, "%s/%s", folder, mesh), 1, sizeof path - 1);
    Arena *arena = strewi_arena_create(NULL);
    Diagnostics diagnostics = {0};
    Names inputs = {0};
    Source source = {"", text, (int)strlen(text)};
    const Json *nodes = strewi_json_get(strewi_json_parse(arena, &diagnostics, &source), "nodes");
    Kit *kit = strewi_kit_create(arena, &inputs);
    int model =
        strewi_kit_load_model(kit, &diagnostics, NOWHERE, mesh[0] == '/' || mesh[1] == ':' ? mesh : path, nodes);
    assert_true(model >= 0);
    const KitMesh *baked = &strewi_kit_model(kit, model)->baked;
    for (const KitPrimitive *part = baked->primitives; part < baked->primitives + baked->primitive_count; part++)
        add_triangles(shape, part->attributes[0].values, part->indices, part->index_count, height);
    strewi_diagnostics_clear(&diagnostics);
    strewi_arena_destroy(arena);
    strew_text_free(text);
}

/* The level does not say what a ruleset's own kind is derived from, but only a wall has `sides`. */
static bool is_wall_piece(const StrewLevel *level, int index) {
    const char *kind = strew_entity(level, index).kind;
    char *text = strew_entity_json(level, index);
    cJSON *fields = cJSON_Parse(text);
    bool is_wall = strcmp(kind, "wall") == 0 || strcmp(kind, "cap") == 0 || cJSON_HasObjectItem(fields, "sides");
    cJSON_Delete(fields);
    strew_text_free(text);
    return is_wall;
}

Shapes *shapes_measure(const Cooked *cooked, const char *folder, double agent_height) {
    int count = strew_entity_count(cooked->level);
    Shapes *shapes = calloc(1, sizeof(Shapes) + (size_t)count * sizeof(Measured));
    assert_non_null(shapes);
    shapes->agent_height = agent_height;
    for (int i = 0; i < count; i++) {
        StrewEntity entity = strew_entity(cooked->level, i);
        bool is_wall = is_wall_piece(cooked->level, i);
        bool is_door = strcmp(entity.kind, "door") == 0;
        bool is_pickup = strcmp(entity.kind, "key") == 0 || strcmp(entity.kind, "start") == 0;
        Measured *shape = &shapes->entities[i];
        *shape = (Measured){is_wall || is_door || entity.blocking,
                            is_wall     ? SOLID_WALL
                            : is_door   ? SOLID_DOOR
                            : is_pickup ? SOLID_PICKUP
                                        : SOLID_PROP,
                            {INFINITY, INFINITY, INFINITY},
                            {-INFINITY, -INFINITY, -INFINITY},
                            -INFINITY,
                            INFINITY};
        if (shape->counts && entity.mesh)
            add_mesh(shape, cooked->level, i, folder, agent_height);
        add_triangles(shape, entity.positions, entity.indices, entity.index_count, agent_height);
        shape->counts &= shape->min[0] <= shape->max[0];
        if (!is_wall || isinf(shape->left) || isinf(shape->right))
            shape->left = shape->right = 0;
    }
    return shapes;
}

void shapes_free(Shapes *shapes) {
    free(shapes);
}

static void add_solid(Subject *subject, const Placed *placed, const Measured *shape, double from, double to, int lock) {
    double corner[3], across[3], opposite[3];
    placed_point(placed, from, shape->min[1], shape->min[2], corner);
    placed_point(placed, to, shape->min[1], shape->min[2], across);
    placed_point(placed, to, shape->max[1], shape->max[2], opposite);
    double width = hypot(across[0] - corner[0], across[2] - corner[2]);
    subject->solids[subject->solid_count++] = (Solid){shape->type,
                                                      placed->entity,
                                                      lock,
                                                      (corner[0] + opposite[0]) / 2,
                                                      (corner[2] + opposite[2]) / 2,
                                                      (across[0] - corner[0]) / width,
                                                      (across[2] - corner[2]) / width,
                                                      width / 2,
                                                      hypot(opposite[0] - across[0], opposite[2] - across[2]) / 2,
                                                      corner[1],
                                                      opposite[1]};
}

static void add_solids(Subject *subject, const Cooked *cooked, const Shapes *shapes) {
    int datum = subject->lock_count ? cooked_datum(cooked, "lock") : -1;
    for (int i = 0; i < strew_batch_count(cooked->level); i++) {
        StrewBatch batch = strew_batch(cooked->level, i);
        const Measured *shape = &shapes->entities[batch.entity];
        for (int j = 0; j < batch.count && shape->counts; j++) {
            const Placed *placed = cooked_find(cooked, batch.keys[j]);
            int lock = datum < 0 ? 0 : (int)placed->data[datum];
            bool opens = shape->left < shape->right;
            add_solid(subject, placed, shape, shape->min[0], opens ? shape->left : shape->max[0], lock);
            if (opens)
                add_solid(subject, placed, shape, shape->right, shape->max[0], lock);
        }
    }
}

/* strew.h does not give the positions of junctions, but the level file does. */
static void read_junctions(Subject *subject, const StrewLevel *level) {
    char path[1024];
    assert_between(
        snprintf(path, sizeof path, "%s/town-%016" PRIx64 ".json", STREW_SCRATCH_FOLDER, strew_level_hash(level)), 1,
        sizeof path - 1);
    assert_true(strew_export(level, (const char *[]){path}, 1, NULL, NULL));
    cJSON *file = cJSON_Parse(must_read(path, NULL));
    assert_int_equal(remove(path), 0);
    const cJSON *layout = cJSON_GetObjectItem(file, "layout"), *junctions = cJSON_GetObjectItem(layout, "junctions");
    int count = subject->layout.width * subject->layout.depth;
    assert_int_equal(cJSON_GetArraySize(junctions), count);
    subject->street_width = cJSON_GetNumberValue(cJSON_GetObjectItem(layout, "street_width"));
    subject->junctions = calloc((size_t)count, sizeof(Junction));
    assert_true(subject->junctions && subject->street_width > 0);
    for (int cell = 0; cell < count; cell++) {
        const cJSON *position = cJSON_GetObjectItem(cJSON_GetArrayItem(junctions, cell), "position");
        assert_near(cJSON_GetNumberValue(cJSON_GetArrayItem(position, 1)), 0, 0);
        subject->junctions[cell] = (Junction){cJSON_GetNumberValue(cJSON_GetArrayItem(position, 0)),
                                              cJSON_GetNumberValue(cJSON_GetArrayItem(position, 2))};
    }
    cJSON_Delete(file);
}

Subject subject_of(const Cooked *cooked, const Shapes *shapes, double agent_radius) {
    StrewLayout layout = strew_layout(cooked->level);
    size_t count = (size_t)layout.width * (size_t)layout.depth * (size_t)layout.tiers;
    Subject subject = {layout,
                       malloc(count),
                       calloc(count, sizeof(int)),
                       .lock_count = layout.lock_count,
                       .solids = calloc(2 * (size_t)cooked->count + 1, sizeof(Solid)),
                       .radius = agent_radius,
                       .height = shapes->agent_height};
    assert_true(subject.cells && subject.rooms && subject.solids);
    assert_between(layout.lock_count, 0, MAX_VERIFIED_LOCKS);
    memcpy(subject.cells, layout.cells, count);
    for (int i = 0; i < layout.lock_count; i++)
        subject.locks[i] = strew_lock(cooked->level, i);
    for (int i = 0; i < layout.room_count; i++) {
        StrewArea room = strew_room(cooked->level, i);
        for (int j = 0; j < room.cell_count; j++)
            subject.rooms[room.cells[j]] = i + 1;
    }
    if (layout.links)
        read_junctions(&subject, cooked->level);
    add_solids(&subject, cooked, shapes);
    return subject;
}

void subject_free(Subject *subject) {
    free(subject->cells);
    free(subject->rooms);
    free(subject->solids);
    free(subject->junctions);
}
