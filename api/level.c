/* Reading a cooked level. An index out of range gives zeros. */
#include "api/objects.h"

_Static_assert((int)STREW_NORTH == OPEN_NORTH && (int)STREW_WEST == OPEN_WEST && (int)STREW_DOWN == OPEN_DOWN &&
                   (int)STREW_SOLID == CELL_SOLID,
               "cells are handed out as they are");

_Static_assert(sizeof(CrossSection) == 10 * sizeof(float) && sizeof(StrewPart) == sizeof(SurfacePart),
               "sections and parts are handed out as they are");

static bool within(int index, int count) {
    return index >= 0 && index < count;
}

uint64_t strew_level_hash(const StrewLevel *level) {
    return level->level.hash;
}

int64_t strew_level_seed(const StrewLevel *level) {
    return level->level.seed;
}

int64_t strew_placement_count(const StrewLevel *level) {
    return level->level.placement_count;
}

void strew_level_origin(const StrewLevel *level, double origin[3]) {
    origin[0] = level->level.origin.x;
    origin[1] = level->level.origin.y;
    origin[2] = level->level.origin.z;
}

int strew_entity_count(const StrewLevel *level) {
    return level->level.entity_count;
}

StrewEntity strew_entity(const StrewLevel *level, int index) {
    if (!within(index, level->level.entity_count))
        return (StrewEntity){0};
    const LevelEntity *entity = &level->level.entities[index];
    Surface surface = entity->surface ? *entity->surface : (Surface){0};
    const Bend *bend = entity->bent.bends;
    return (StrewEntity){entity->name,
                         entity->kind,
                         entity->mesh,
                         entity->spawn == SPAWN_ACTOR,
                         entity->light.type != LIGHT_NONE,
                         entity->blocking,
                         {entity->size.x, entity->size.y, entity->size.z},
                         {entity->color.red, entity->color.green, entity->color.blue, entity->color.alpha},
                         surface.vertex_count,
                         surface.index_count,
                         surface.positions,
                         surface.normals,
                         surface.uvs,
                         surface.indices,
                         bend ? entity->bent.source_index : -1,
                         surface.tangents,
                         surface.colors,
                         (const StrewPart *)surface.parts,
                         surface.part_count,
                         bend ? bend->pose[0] : NULL,
                         bend ? &bend->curve.sections->along : NULL,
                         bend ? bend->curve.count : 0};
}

static bool write_json(Writer *writer, Diagnostics *diagnostics, const void *json) {
    (void)diagnostics;
    strewi_write_json(writer, json);
    return true;
}

char *strew_entity_json(const StrewLevel *level, int index) {
    const Json nothing = {.type = JSON_OBJECT};
    if (within(index, level->level.entity_count) && level->level.entities[index].bent.source)
        index = level->level.entities[index].bent.source_index;
    return strewi_call_for_text(NULL, write_json,
                                within(index, level->ruleset->entity_count) ? level->ruleset->entities[index].json
                                                                            : &nothing);
}

int strew_data_count(const StrewLevel *level) {
    return level->level.data_count;
}

const char *strew_data_name(const StrewLevel *level, int index) {
    return within(index, level->level.data_count) ? level->level.data_names[index] : NULL;
}

double strew_data_total(const StrewLevel *level, int index) {
    return within(index, level->level.data_count) ? level->level.totals[index] : 0;
}

StrewLayout strew_layout(const StrewLevel *level) {
    const LevelLayout *grid = &level->level.layout;
    return (StrewLayout){grid->cell,        grid->height,       grid->first_x,   grid->first_z,     grid->width,
                         grid->depth,       grid->tiers,        grid->cells,     grid->side_count,  grid->links,
                         grid->widths,      grid->street_width, grid->entry,     grid->exit,        grid->route.items,
                         grid->route.count, grid->backtracking, grid->dead_ends, grid->rooms.count, grid->zones.count,
                         grid->locks.count};
}

static StrewArea area_at(const Area *areas, int count, int index) {
    return within(index, count) ? (StrewArea){areas[index].entity, areas[index].type, areas[index].cells.items,
                                              areas[index].cells.count, areas[index].node}
                                : (StrewArea){0};
}

StrewArea strew_room(const StrewLevel *level, int index) {
    return area_at(level->level.layout.rooms.items, level->level.layout.rooms.count, index);
}

StrewArea strew_zone(const StrewLevel *level, int index) {
    return area_at(level->level.layout.zones.items, level->level.layout.zones.count, index);
}

StrewLock strew_lock(const StrewLevel *level, int index) {
    if (!within(index, level->level.layout.locks.count))
        return (StrewLock){0};
    const Lock *lock = &level->level.layout.locks.items[index];
    const int *cells = (const int *)lock->doors.items;
    return (StrewLock){lock->id,     lock->name, {cells[0], cells[1]}, lock->key, lock->optional, lock->consumed,
                       lock->secret, cells,      lock->doors.count};
}
