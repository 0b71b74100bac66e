/* Turns placements into boxes. Sizes and openings come from the triangles, never from what the ruleset says of them. */
#include "kit/model.h"
#include "tests/support/files.h"
#include "tests/support/verifier.h"
#include "tests/test.h"

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <stdio.h>

/* Of the default agent. */
#define STEPS_IN_A_HEIGHT 4.5

typedef struct {
    bool counts, is_goal, is_start;
    SolidType type;
    double min[3], max[3];
    double left, right; /* of an opening round x = 0; there is none unless left < right */
    double lintel;      /* the lowest point above the agent at x = 0 */
} Measured;

struct Shapes {
    double agent_height;
    int count;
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
        if (min[1] >= height && min[0] <= 0 && max[0] >= 0)
            shape->lintel = fmin(shape->lintel, min[1]);
        if (max[1] > height / STEPS_IN_A_HEIGHT && min[1] < height) {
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

static bool has_text(const cJSON *fields, const char *name, const char *text) {
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItem(fields, name));
    return value && strcmp(value, text) == 0;
}

static bool is_set(const cJSON *fields, const char *name) {
    return cJSON_IsTrue(cJSON_GetObjectItem(fields, name));
}

/* The level does not say what a ruleset's own kind is derived from, but only a wall has `sides`. */
static SolidType type_of(StrewEntity entity, const cJSON *fields) {
    if (is_set(fields, "passable"))
        return entity.blocking ? SOLID_PICKUP : SOLID_DECOR;
    if (has_text(fields, "layer", "door"))
        return SOLID_DOOR;
    if (strcmp(entity.kind, "wall") == 0 || strcmp(entity.kind, "cap") == 0 || cJSON_HasObjectItem(fields, "sides"))
        return SOLID_WALL;
    return strcmp(entity.kind, "floor") == 0   ? SOLID_FLOOR
           : strcmp(entity.kind, "stair") == 0 ? SOLID_STAIR
           : entity.blocking                   ? SOLID_PROP
                                               : SOLID_DECOR;
}

static Measured measure(const StrewLevel *level, int index, const cJSON *fields, const char *folder, double height) {
    StrewEntity entity = strew_entity(level, index);
    Measured shape = {.type = type_of(entity, fields),
                      .is_goal = is_set(fields, "reachable"),
                      .is_start = is_set(fields, "start"),
                      .min = {INFINITY, INFINITY, INFINITY},
                      .max = {-INFINITY, -INFINITY, -INFINITY},
                      .left = -INFINITY,
                      .right = INFINITY,
                      .lintel = INFINITY};
    shape.counts = shape.type != SOLID_DECOR || shape.is_goal || shape.is_start;
    if (shape.counts && entity.mesh)
        add_mesh(&shape, level, index, folder, height);
    add_triangles(&shape, entity.positions, entity.indices, entity.index_count, height);
    shape.counts &= shape.min[0] < shape.max[0];
    if (shape.type != SOLID_WALL || isinf(shape.left) || isinf(shape.right))
        shape.left = shape.right = 0;
    return shape;
}

Shapes *shapes_measure(const Cooked *cooked, const char *folder, double agent_height) {
    Shapes *shapes = calloc(1, sizeof(Shapes) + (size_t)strew_entity_count(cooked->level) * sizeof(Measured));
    assert_non_null(shapes);
    shapes->agent_height = agent_height;
    /* After the ruleset's own entities come the surfaces that the cook made, which have no fields. */
    for (bool is_own = true; is_own && shapes->count < strew_entity_count(cooked->level); shapes->count += is_own) {
        char *text = strew_entity_json(cooked->level, shapes->count);
        cJSON *fields = cJSON_Parse(text);
        is_own = cJSON_GetArraySize(fields) || !strchr(strew_entity(cooked->level, shapes->count).name, '/');
        if (is_own)
            shapes->entities[shapes->count] = measure(cooked->level, shapes->count, fields, folder, agent_height);
        cJSON_Delete(fields);
        strew_text_free(text);
    }
    return shapes;
}

void shapes_free(Shapes *shapes) {
    free(shapes);
}

/* Takes the piece's extent across, and its bottom. */
static void add_solid(Subject *subject, const Placed *placed, const Measured *shape, const double part[3], int lock) {
    double corner[3], across[3], opposite[3];
    placed_point(placed, part[0], part[2], shape->min[2], corner);
    placed_point(placed, part[1], part[2], shape->min[2], across);
    placed_point(placed, part[1], shape->max[1], shape->max[2], opposite);
    double width = hypot(across[0] - corner[0], across[2] - corner[2]);
    if (width > 0)
        subject->solids[subject->solid_count++] = (Solid){shape->type,
                                                          placed->entity,
                                                          lock,
                                                          (corner[0] + opposite[0]) / 2,
                                                          (corner[2] + opposite[2]) / 2,
                                                          (across[0] - corner[0]) / width,
                                                          (across[2] - corner[2]) / width,
                                                          width / 2,
                                                          hypot(opposite[0] - across[0], opposite[2] - across[2]) / 2,
                                                          fmin(corner[1], across[1]),
                                                          opposite[1],
                                                          shape->is_goal,
                                                          shape->is_start};
}

static void add_piece(Subject *subject, const Placed *placed, const Measured *shape, int lock) {
    const double *min = shape->min, *max = shape->max;
    bool opens = shape->left < shape->right;
    add_solid(subject, placed, shape, (double[]){min[0], opens ? shape->left : max[0], min[1]}, lock);
    if (opens)
        add_solid(subject, placed, shape, (double[]){shape->right, max[0], min[1]}, lock);
    if (opens && shape->lintel < max[1])
        add_solid(subject, placed, shape, (double[]){shape->left, shape->right, shape->lintel}, lock);
    subject->has_walls |= shape->type == SOLID_WALL && !opens && strcmp(placed->rule, "layout") != 0;
    subject->has_floors |= shape->type == SOLID_FLOOR;
    subject->has_stairs |= shape->type == SOLID_STAIR;
}

static void add_facets(Subject *subject, const Placed *placed, StrewEntity surface) {
    bool is_roof = strcmp(surface.kind, "ceiling") == 0;
    if (!is_roof && strcmp(surface.kind, "floor") != 0)
        return;
    Facet *facets =
        realloc(subject->facets, (size_t)(subject->facet_count + surface.index_count / 3 + 1) * sizeof(Facet));
    assert_non_null(facets);
    subject->facets = facets;
    for (int i = 0; i < surface.index_count; i++) {
        const float *local = surface.positions + 3 * (size_t)surface.indices[i];
        double world[3];
        placed_point(placed, local[0], local[1], local[2], world);
        facets[subject->facet_count].corners[i % 3] = (Position){world[0], world[1], world[2]};
        facets[subject->facet_count].is_roof = is_roof;
        subject->facet_count += i % 3 == 2;
    }
}

/* What stands on a door or a key inherits its data, but is placed by another rule. */
static int lock_of(const Subject *subject, const Placed *placed, int datum) {
    int id = datum < 0 ? 0 : (int)placed->data[datum];
    const char *name = id >= 1 && id <= subject->lock_count ? subject->locks[id - 1].name : NULL;
    return name && strcmp(name, placed->rule) == 0 ? id : 0;
}

static void add_solids(Subject *subject, const Cooked *cooked, const Shapes *shapes) {
    int datum = subject->lock_count ? cooked_datum(cooked, "lock") : -1;
    for (int i = 0; i < strew_batch_count(cooked->level); i++) {
        StrewBatch batch = strew_batch(cooked->level, i);
        for (int j = 0; j < batch.count; j++) {
            const Placed *placed = cooked_find(cooked, batch.keys[j]);
            if (batch.entity >= shapes->count)
                add_facets(subject, placed, strew_entity(cooked->level, batch.entity));
            else if (shapes->entities[batch.entity].counts)
                add_piece(subject, placed, &shapes->entities[batch.entity], lock_of(subject, placed, datum));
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
    subject->junctions = calloc((size_t)count, sizeof(Position));
    assert_true(subject->junctions && subject->street_width > 0);
    for (int cell = 0; cell < count; cell++) {
        const cJSON *position = cJSON_GetObjectItem(cJSON_GetArrayItem(junctions, cell), "position");
        subject->junctions[cell] = (Position){cJSON_GetNumberValue(cJSON_GetArrayItem(position, 0)),
                                              cJSON_GetNumberValue(cJSON_GetArrayItem(position, 1)),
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
                       .solids = calloc(3 * (size_t)cooked->count + 1, sizeof(Solid)),
                       .radius = agent_radius,
                       .height = shapes->agent_height,
                       .step = shapes->agent_height / STEPS_IN_A_HEIGHT,
                       .slope = 50};
    assert_true(subject.cells && subject.rooms && subject.solids);
    assert_between(layout.lock_count, 0, MAX_VERIFIED_LOCKS);
    memcpy(subject.cells, layout.cells, count);
    for (int i = 0; i < layout.lock_count; i++) {
        subject.locks[i] = strew_lock(cooked->level, i);
        assert_between(subject.locks[i].door_count, 1, MAX_VERIFIED_DOORS);
    }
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
    free(subject->facets);
    free(subject->junctions);
}

/* What solids may share, as kits are modelled no more exactly. */
#define TOLERANCE 0.01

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

const char *verify_spacing(const Subject *subject) {
    const Solid *end = subject->solids + subject->solid_count;
    for (const Solid *a = subject->solids; a < end; a++)
        for (const Solid *b = subject->solids; b < end && (a->type == SOLID_PROP || a->type == SOLID_PICKUP); b++)
            if (a != b && b->type <= SOLID_DOOR &&
                fabs(a->x - b->x) < a->half_width + a->half_depth + b->half_width + b->half_depth && overlap(a, b))
                return "two things that block overlap";
    return NULL;
}
