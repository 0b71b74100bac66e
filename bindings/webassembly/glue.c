#include "glue.h"

#include <string.h>

#define FILL(row, ...)                                                                                                 \
    do {                                                                                                               \
        const double values[LONGEST_ROW] = {__VA_ARGS__};                                                              \
        memcpy(row, values, sizeof values);                                                                            \
    } while (0)

static double address(const void *pointer) {
    return (double)(uintptr_t)pointer;
}

StrewRuleset *glue_load(const char *path, const char *const *sets, int set_count, StrewDiagnostics *diagnostics) {
    return strew_load_file(path, &(StrewLoadOptions){.sets = sets, .set_count = set_count}, diagnostics);
}

static StrewCookOptions cook_options(bool has_seed, int64_t seed, bool has_tile, int tile_x, int tile_z) {
    return (StrewCookOptions){
        .has_seed = has_seed, .seed = seed, .threads = 1, .has_tile = has_tile, .tile_x = tile_x, .tile_z = tile_z};
}

StrewLevel *glue_cook(const StrewRuleset *ruleset, bool has_seed, int64_t seed, bool has_tile, int tile_x, int tile_z,
                      StrewDiagnostics *diagnostics) {
    StrewCookOptions options = cook_options(has_seed, seed, has_tile, tile_x, tile_z);
    return strew_cook(ruleset, &options, diagnostics);
}

bool glue_export(const StrewLevel *level, const char *const *paths, int path_count, bool instanced, bool compress,
                 bool merge, double simplify, int godot_version, bool overlay, bool lods,
                 StrewDiagnostics *diagnostics) {
    StrewExportOptions options = {.instanced = instanced,
                                  .compress = compress,
                                  .merge = merge,
                                  .simplify = simplify,
                                  .godot_version = godot_version,
                                  .overlay = overlay,
                                  .lods = lods};
    return strew_export(level, paths, path_count, &options, diagnostics);
}

_Static_assert(STREW_DELETE == 0 && STREW_SWAP == 1 && STREW_NUDGE == 2 && STREW_PIN == 3 && STREW_REROLL == 4 &&
                   STREW_FREEZE == 5 && STREW_CLEAR == 6 && STREW_UNDO == 7,
               "edits.mjs has this order");

char *glue_edit(const StrewRuleset *ruleset, bool has_seed, int64_t seed, bool has_tile, int tile_x, int tile_z,
                StrewAction action, const char *const *texts, bool has_rule, double east, double up, double south,
                double turn, StrewDiagnostics *diagnostics) {
    StrewCookOptions options = cook_options(has_seed, seed, has_tile, tile_x, tile_z);
    StrewEdit edit = {.action = action,
                      .target = action == STREW_UNDO ? NULL : texts[0],
                      .entity = action == STREW_SWAP ? texts[1] : NULL,
                      .nudge = {east, up, south},
                      .turn = turn,
                      .rule = has_rule ? texts[2] : NULL,
                      .undo = action == STREW_UNDO ? texts[1] : NULL};
    return strew_edit(ruleset, &options, &edit, diagnostics);
}

void glue_diagnostic(double *row, const StrewDiagnostics *diagnostics, int index) {
    StrewDiagnostic item = strew_diagnostic(diagnostics, index);
    FILL(row, item.is_error, address(item.file), item.line, item.column, address(item.message), address(item.text));
}

void glue_level(double *row, const StrewLevel *level) {
    double origin[3];
    strew_level_origin(level, origin);
    FILL(row, (double)strew_level_seed(level), (double)strew_placement_count(level), strew_entity_count(level),
         strew_batch_count(level), strew_data_count(level), origin[0], origin[1], origin[2]);
}

void glue_batch(double *row, const StrewLevel *level, int index) {
    StrewBatch batch = strew_batch(level, index);
    FILL(row, address(batch.rule), batch.entity, batch.material, batch.mirrored, batch.count, address(batch.keys),
         address(batch.translations), address(batch.rotations), address(batch.scales), address(batch.data));
}

void glue_entity(double *row, const StrewLevel *level, int index) {
    StrewEntity entity = strew_entity(level, index);
    FILL(row, address(entity.name), address(entity.kind), address(entity.mesh), entity.is_actor, entity.is_light,
         entity.blocking, entity.size[0], entity.size[1], entity.size[2], entity.color[0], entity.color[1],
         entity.color[2], entity.color[3], entity.vertex_count, entity.index_count, address(entity.positions),
         address(entity.normals), address(entity.uvs), address(entity.indices),
         address(strew_entity(level, entity.source).name), address(entity.tangents), address(entity.colors),
         entity.part_count, address(entity.pose), address(entity.sections), entity.section_count);
}

void glue_part(double *row, const StrewLevel *level, int entity, int index) {
    StrewPart part = strew_entity(level, entity).parts[index];
    FILL(row, address(part.material), part.first_index, part.index_count);
}

void glue_layout(double *row, const StrewLevel *level) {
    StrewLayout layout = strew_layout(level);
    FILL(row, layout.cell, layout.height, layout.first_x, layout.first_z, layout.width, layout.depth, layout.tiers,
         address(layout.cells), address(layout.links), layout.entry, layout.exit, address(layout.route),
         layout.route_count, layout.room_count, layout.zone_count, layout.lock_count, layout.side_count,
         address(layout.widths), layout.street_width);
}

void glue_area(double *row, const StrewLevel *level, int index, bool is_room) {
    StrewArea area = is_room ? strew_room(level, index) : strew_zone(level, index);
    FILL(row, address(area.entity), address(area.type), address(area.cells), area.cell_count, address(area.node));
}

void glue_lock(double *row, const StrewLevel *level, int index) {
    StrewLock lock = strew_lock(level, index);
    FILL(row, lock.id, address(lock.name), lock.between[0], lock.between[1], lock.key, lock.optional, lock.consumed,
         lock.secret, address(lock.doors), lock.door_count);
}
