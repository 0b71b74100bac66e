#include "exporters/bent/join.h"

#include "base/hash.h"
#include "kit/bend/bend.h"

#include <stdlib.h>

/* A slice then turns by 11 degrees at most, in a piece that goes round a right angle. */
enum { SLICES = 8 };

typedef struct {
    uint64_t key;
    const LevelEntity *entity;
    Vector translation;
    Quaternion rotation;
} BentPiece;

typedef struct PieceGroup {
    const char *name;
    JoinedChunk joined;
    ARRAY(BentPiece) pieces;
} PieceGroup;

typedef ARRAY(LevelEntity) Entities;

static PieceGroup *group_of(Joiner *joiner, const Export *export, const Chunk *chunk, ptrdiff_t index, SplineFit fit) {
    const Level *level = export->level;
    const char *source = level->entities[chunk->entity].bent.source->name;
    const int x = floor_to_int((level->origin.x + chunk->translations[3 * index]) / SQUARE_METRES),
              z = floor_to_int((level->origin.z + chunk->translations[3 * index + 2]) / SQUARE_METRES);
    uint64_t id = hash_pair(hash_join(hash_name(chunk->rule), hash_name(source)) + fit, x, z);
    id = hash_join(id, chunk->material < 0 ? 0 : hash_name(level->entities[chunk->material].name));
    for (int i = 0; i < level->data_count; i++)
        id = chunk->data[i] ? hash_number(id + hash_name(level->data_names[i]), chunk->data[i][index]) : id;
    if (table_get(&joiner->indices, id) < 0) {
        PieceGroup group = {
            strewi_format(export->arena, "%s joined %d,%d %016llx", source, x, z, (unsigned long long)id),
            .joined = {{strewi_format(export->arena, "%s", chunk->rule), .material = chunk->material, .count = 1},
                       fit}};
        for (int i = 0; i < level->data_count; i++)
            group.joined.chunk.data[i] =
                chunk->data[i] ? strewi_copy(export->arena, chunk->data[i] + index, sizeof(float)) : NULL;
        strewi_table_set(export->arena, &joiner->indices, id, joiner->groups.count);
        PUSH(export->arena, joiner->groups, group);
    }
    return &joiner->groups.items[table_get(&joiner->indices, id)];
}

bool strewi_joiner_add(Joiner *joiner, const Export *export, const Chunk *chunk) {
    const LevelEntity *entity = &export->level->entities[chunk->entity];
    /* What has been joined already has no surface. */
    if (!entity->bent.source || !entity->surface)
        return false;
    const SplineFit fit = joiner->minds_splines ? strewi_spline_of(export->kit, entity).fit : SPLINE_NONE;
    for (ptrdiff_t i = 0; i < chunk->count; i++) {
        BentPiece piece = {chunk->keys[i], .entity = entity};
        memcpy(piece.translation.raw, chunk->translations + 3 * i, sizeof piece.translation.raw);
        memcpy(&piece.rotation, chunk->rotations + 4 * i, sizeof piece.rotation);
        PieceGroup *group = group_of(joiner, export, chunk, i, fit);
        PUSH(export->arena, group->pieces, piece);
    }
    return true;
}

static int compare_pieces(const void *a, const void *b) {
    const uint64_t first = ((const BentPiece *)a)->key, second = ((const BentPiece *)b)->key;
    return (first > second) - (first < second);
}

static Bend bend_from(Arena *arena, const BentPiece *piece, Vector pivot) {
    Bend bend = *piece->entity->bent.bends;
    Curve *curve = &bend.curve;
    curve->sections = strewi_copy(arena, curve->sections, (size_t)curve->count * sizeof(CrossSection));
    for (CrossSection *section = curve->sections; section < curve->sections + curve->count; section++)
        *section = (CrossSection){section->along,
                                  glms_vec3_add(quaternion_rotate(piece->rotation, section->position),
                                                glms_vec3_sub(piece->translation, pivot)),
                                  quaternion_rotate(piece->rotation, section->across),
                                  quaternion_rotate(piece->rotation, section->tangent)};
    return bend;
}

/* No piece may lose its detail, or vanish, before its own distance. */
static void put_off_changes(Arena *arena, LevelEntity *entity) {
    const double across = sqrt((double)glms_vec3_dot(entity->size, entity->size));
    Lod *lods = entity->lod_count ? strewi_copy(arena, entity->lods, (size_t)entity->lod_count * sizeof(Lod)) : NULL;
    for (int i = 0; i < entity->lod_count; i++) {
        lods[i].distance += across / 2;
        lods[i].screen_size = across / lods[i].distance;
    }
    entity->lods = lods;
    entity->cull_distance += entity->cull_distance > 0 ? across / 2 : 0;
}

static LevelEntity join(const Export *export, PieceGroup *group) {
    Arena *arena = export->arena;
    const int count = group->pieces.count;
    qsort(group->pieces.items, (size_t)count, sizeof(BentPiece), compare_pieces);
    const BentPiece *pieces = group->pieces.items;
    LevelEntity entity = *pieces->entity;
    Box pivots = box_empty(), bounds = box_empty();
    for (int i = 0; i < count; i++)
        pivots = box_join(pivots, (Box){pieces[i].translation, pieces[i].translation});
    const Vector pivot = glms_vec3_center(pivots.min, pivots.max);
    const Box source = strewi_source_bounds(export->kit, &entity);
    Bend *bends = ALLOCATE(arena, Bend, count);
    for (int i = 0; i < count; i++) {
        bends[i] = bend_from(arena, &pieces[i], pivot);
        bounds = box_join(bounds, strewi_curve_bounds(&bends[i].curve, strewi_bend_straight_bounds(&bends[i], source)));
    }
    entity.name = group->name;
    entity.surface = NULL;
    entity.bent.bends = bends;
    entity.bent.count = count;
    entity.size = glms_vec3_sub(bounds.max, bounds.min);
    if (entity.hulls.count)
        entity.hulls = strewi_hulls_bend(arena, entity.bent.source->hulls, bends, count);
    put_off_changes(arena, &entity);
    Chunk *chunk = &group->joined.chunk;
    chunk->keys = strewi_copy(arena, &pieces->key, sizeof pieces->key);
    chunk->translations = strewi_copy(arena, pivot.raw, sizeof pivot.raw);
    chunk->rotations = strewi_copy(arena, (float[]){0, 0, 0, 1}, 4 * sizeof(float));
    chunk->scales = strewi_copy(arena, (float[]){1, 1, 1}, 3 * sizeof(float));
    return entity;
}

/* It is bent along a straight line that leaves each point where it was. */
static LevelEntity slice(const Export *export, const LevelEntity *piece, int axis) {
    const Box box = strewi_source_bounds(export->kit, piece);
    const Vector ahead = vector(axis == 0, 0, axis != 0), across = vector(-ahead.z, 0, ahead.x);
    const Bend bend = {{{ahead.x, 0, across.x}, {0, 1, 0}, {ahead.z, 0, across.z}, {0, 0, 0}},
                       {ALLOCATE(export->arena, CrossSection, SLICES + 1), SLICES + 1, false}};
    for (int i = 0; i <= SLICES; i++) {
        const float along = box.min.raw[axis] + (box.max.raw[axis] - box.min.raw[axis]) * (float)i / SLICES;
        bend.curve.sections[i] = (CrossSection){along, glms_vec3_scale(ahead, along), across, ahead};
    }
    LevelEntity entity = *piece->bent.source;
    entity.name = strewi_format(export->arena, "%s sliced along %c", entity.name, 'X' + axis);
    entity.bent =
        (Bent){piece->bent.source, piece->bent.source_index, strewi_copy(export->arena, &bend, sizeof bend), 1};
    return entity;
}

static void add_sliced(const Export *export, const PieceGroup *group, Table *known, Entities *entities,
                       Joined *joined) {
    const int material = group->joined.chunk.material;
    for (int i = 0; group->joined.fit != SPLINE_NONE && i < group->pieces.count; i++) {
        const LevelEntity *piece = group->pieces.items[i].entity;
        const int axis = strewi_spline_of(export->kit, piece).axis;
        const uint64_t mesh = hash_pair(0, piece->bent.source_index, axis), look = hash_pair(mesh, material, 0);
        if (table_get(known, mesh) < 0) {
            strewi_table_set(export->arena, known, mesh, entities->count);
            PUSH(export->arena, *entities, slice(export, piece, axis));
        }
        if (table_get(known, look) < 0) {
            strewi_table_set(export->arena, known, look, 0);
            PUSH(export->arena, joined->sliced, (SlicedMesh){table_get(known, mesh), material, axis});
        }
    }
}

Joined strewi_joiner_end(Joiner *joiner, const Export *export) {
    Joined joined = {.level = export->level};
    Entities entities = {0};
    Table known = {0};
    if (!joiner->groups.count)
        return joined;
    for (int i = 0; i < export->level->entity_count; i++)
        PUSH(export->arena, entities, export->level->entities[i]);
    for (PieceGroup *group = joiner->groups.items; group < joiner->groups.items + joiner->groups.count; group++) {
        group->joined.chunk.entity = entities.count;
        PUSH(export->arena, entities, join(export, group));
        PUSH(export->arena, joined.chunks, group->joined);
    }
    for (int i = 0; i < joiner->groups.count; i++)
        add_sliced(export, &joiner->groups.items[i], &known, &entities, &joined);
    Level *level = strewi_copy(export->arena, export->level, sizeof *level);
    level->entities = entities.items;
    level->entity_count = entities.count;
    joined.level = level;
    return joined;
}
