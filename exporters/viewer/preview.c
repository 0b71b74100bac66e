#include "exporters/viewer/preview.h"

#include "base/files/file.h"
#include "base/hash.h"
#include "base/table.h"
#include "exporters/json/json.h"
#include "level/flow_graph.h"

/* Browsers give a page about this much in one piece. */
enum { MAX_PLACEMENTS = 20000000 };
/* Of each kind of change. Any more are only counted. */
enum { MAX_CHANGES_SHOWN = 5000 };

typedef struct {
    int entity, material;
    bool placed;
} Look;

struct Preview {
    Export export;
    bool whole_kit;
    int64_t placement_count;
    Writer header, arrays;
    ARRAY(Look) looks;
    Table look_by_pair;
};

static void pad(Writer *writer) {
    strewi_write(writer, "        ", -writer->used & 7);
}

/* Starts an array, and writes the header's field for it. */
static void begin_array(Preview *preview, const char *name, int64_t count) {
    pad(&preview->arrays);
    strewi_write_format(&preview->header, ",\"%s\":[%lld,%lld]", name, (long long)preview->arrays.used,
                        (long long)count);
}

static void write_array(Preview *preview, const char *name, const void *items, int64_t count, size_t size) {
    begin_array(preview, name, count);
    strewi_write(&preview->arrays, items, (size_t)count * size);
}

bool strewi_preview_fits(Diagnostics *diagnostics, int64_t placement_count) {
    return placement_count <= MAX_PLACEMENTS ||
           strewi_error(diagnostics, NOWHERE,
                        "the viewer shows at most %d placements; look at a smaller level or at one tile",
                        MAX_PLACEMENTS);
}

Preview *strewi_preview_begin(const Export *export, bool whole_kit) {
    Arena *arena = export->arena;
    Preview *preview = ALLOCATE(arena, Preview, 1);
    *preview = (Preview){.export = *export, .whole_kit = whole_kit, .header.arena = arena, .arrays.arena = arena};
    for (int i = 0; i < export->level->entity_count; i++)
        PUSH(arena, preview->looks, (Look){i, -1, false});
    write_text(&preview->header, "{\"chunks\":[");
    return preview;
}

static int look_of(Preview *preview, const Chunk *chunk) {
    uint64_t pair = hash_pair(0, chunk->entity, chunk->material);
    int look = chunk->material < 0 ? chunk->entity : table_get(&preview->look_by_pair, pair);
    if (look < 0) {
        look = preview->looks.count;
        strewi_table_set(preview->export.arena, &preview->look_by_pair, pair, look);
        PUSH(preview->export.arena, preview->looks, (Look){chunk->entity, chunk->material, true});
    }
    preview->looks.items[look].placed = true;
    return look;
}

bool strewi_preview_add(Preview *preview, const Chunk *chunk) {
    Writer *header = &preview->header, *arrays = &preview->arrays;
    size_t column = (size_t)chunk->count * sizeof(float);
    write_text(header, preview->placement_count ? ",{\"rule\":" : "{\"rule\":");
    preview->placement_count += chunk->count;
    if (!strewi_preview_fits(preview->export.diagnostics, preview->placement_count))
        return false;
    strewi_write_string(header, chunk->rule);
    strewi_write_format(header, ",\"entity\":%d,\"look\":%d", chunk->entity, look_of(preview, chunk));
    write_boolean_field(header, "mirrored", chunk->mirrored);
    write_array(preview, "span", chunk->keys, chunk->count, sizeof *chunk->keys);
    strewi_write(arrays, chunk->translations, 3 * column);
    strewi_write(arrays, chunk->rotations, 4 * column);
    strewi_write(arrays, chunk->scales, 3 * column);
    write_text(header, ",\"data\":[");
    for (int i = 0, written = 0; i < preview->export.level->data_count; i++) {
        if (!chunk->data[i])
            continue;
        strewi_write_format(header, written++ ? ",%d" : "%d", i);
        strewi_write(arrays, chunk->data[i], column);
    }
    write_text(header, "]}");
    return true;
}

static void begin_named(Writer *header, int index, const char *name) {
    write_text(header, index ? ",{\"name\":" : "{\"name\":");
    strewi_write_string(header, name);
}

static void write_color(Writer *header, Color color) {
    strewi_json_write_floats_field(header, "color", (float[]){color.red, color.green, color.blue}, 3);
}

static void write_entities(Writer *header, const Level *level) {
    write_text(header, ",\"entities\":[");
    for (int i = 0; i < level->entity_count; i++) {
        const LevelEntity *entity = &level->entities[i];
        /* To whoever looks at it or edits it, a bent piece is what the ruleset has named. */
        entity = entity->bent.source ? entity->bent.source : entity;
        begin_named(header, i, entity->name);
        write_string_field(header, "kind", entity->kind);
        strewi_json_write_floats_field(header, "size", entity->size.raw, 3);
        write_color(header, entity->color);
        /* Its folders would tell whoever is sent the page about the sender's machine. */
        if (entity->mesh)
            write_string_field(header, "mesh", strewi_path_name(entity->mesh));
        if (entity->light.type != LIGHT_NONE)
            strewi_json_write_light_field(header, &entity->light);
        write_text(header, "}");
    }
    write_text(header, "],\"data\":[");
    for (int i = 0; i < level->data_count; i++) {
        write_text(header, i ? "," : "");
        strewi_write_string(header, level->data_names[i]);
    }
    write_text(header, "]");
}

static void write_areas(Preview *preview, const char *name, const Area *areas, int count) {
    Writer *header = &preview->header;
    strewi_write_format(header, ",\"%s\":[", name);
    for (int i = 0; i < count; i++) {
        begin_named(header, i, areas[i].entity);
        if (areas[i].type)
            write_string_field(header, "type", areas[i].type);
        write_color(header, areas[i].color);
        write_array(preview, "cells", areas[i].cells.items, areas[i].cells.count, sizeof(int));
        write_text(header, "}");
    }
    write_text(header, "]");
}

static void write_flow(Preview *preview, const LevelLayout *layout) {
    Writer *header = &preview->header;
    const FlowGraph graph = strewi_flow_graph(preview->export.arena, layout);
    write_text(header, ",\"nodes\":[");
    for (int i = 0; i < graph.nodes.count; i++) {
        begin_named(header, i, graph.nodes.items[i].label);
        strewi_write_format(header, ",\"cell\":%d}", graph.nodes.items[i].cell);
    }
    write_text(header, "],\"ways\":[");
    for (int i = 0; i < graph.ways.count; i++) {
        const FlowWay *way = &graph.ways.items[i];
        strewi_write_format(header, "%s{\"kind\":\"%s\"", i ? "," : "", strewi_way_names[way->kind]);
        write_array(preview, "cells", way->cells.items, way->cells.count, sizeof(int));
        write_text(header, "}");
    }
    write_text(header, "]");
}

static void write_layout(Preview *preview, const LevelLayout *layout) {
    Writer *header = &preview->header;
    strewi_write_format(header, ",\"layout\":{\"first\":[%d,%d],\"size\":[%d,%d,%d]", layout->first_x, layout->first_z,
                        layout->width, layout->depth, layout->tiers);
    strewi_write_format(header, ",\"entry\":%d,\"exit\":%d,\"backtracking\":%d", layout->entry, layout->exit,
                        layout->backtracking);
    write_number_field(header, "cell", layout->cell);
    write_number_field(header, "height", layout->height);
    write_array(preview, "cells", layout->cells, layout->cell_count, 1);
    write_array(preview, "route", layout->route.items, layout->route.count, sizeof(int));
    if (layout->junctions) {
        write_array(preview, "junctions", layout->junctions, 3 * (int64_t)layout->cell_count, sizeof(double));
        const int count = layout->cell_count * layout->side_count;
        int *links = ALLOCATE(preview->export.arena, int, count);
        float *widths = ALLOCATE(preview->export.arena, float, count);
        for (int i = 0; i < count; i++) {
            links[i] = layout_street(layout, i / layout->side_count, i % layout->side_count);
            widths[i] = (float)layout_street_width(layout, i / layout->side_count, i % layout->side_count);
        }
        write_array(preview, "links", links, count, sizeof(int));
        write_array(preview, "widths", widths, count, sizeof(float));
    }
    write_areas(preview, "rooms", layout->rooms.items, layout->rooms.count);
    write_areas(preview, "zones", layout->zones.items, layout->zones.count);
    write_flow(preview, layout);
    write_text(header, ",\"locks\":[");
    for (int i = 0; i < layout->locks.count; i++) {
        const Lock *lock = &layout->locks.items[i];
        begin_named(header, i, lock->name);
        strewi_write_format(header, ",\"id\":%d,\"key\":%d,\"doors\":[", lock->id, lock->key);
        EACH_DOOR (door, lock->doors)
            strewi_write_format(header, "%s[%d,%d]", door > lock->doors.items ? "," : "", door->between[0],
                                door->between[1]);
        write_text(header, "]");
        write_boolean_field(header, "secret", lock->secret);
        write_boolean_field(header, "optional", lock->optional);
        write_text(header, "}");
    }
    write_text(header, "]}");
}

/* The .glb of a level that has each look once, at the origin, as one baked mesh. */
static bool write_meshes(const Preview *preview, Writer *file) {
    Export export = preview->export;
    Level level = *export.level;
    LevelEntity *entities = strewi_copy(export.arena, level.entities, (size_t)level.entity_count * sizeof *entities);
    for (int i = 0; i < level.entity_count; i++) {
        entities[i].spawn = SPAWN_INSTANCED;
        entities[i].light.type = LIGHT_NONE;
    }
    level.entities = entities;
    Outputs outputs = {.arena = export.arena, .diagnostics = export.diagnostics, .memory = file};
    export.level = &level;
    export.outputs = &outputs;
    export.options = (ExportOptions){0};
    void *gltf = strewi_glb_format.begin(&export);
    for (int i = 0; gltf && i < preview->looks.count; i++) {
        Look look = preview->looks.items[i];
        Chunk chunk = {.rule = "",
                       .entity = look.entity,
                       .material = look.material,
                       .count = 1,
                       .keys = &(uint64_t){(uint64_t)i},
                       .translations = (float[]){0, 0, 0},
                       .rotations = (float[]){0, 0, 0, 1},
                       .scales = (float[]){1, 1, 1}};
        if ((look.placed || preview->whole_kit) && !strewi_glb_format.chunk(gltf, &chunk))
            return false;
    }
    return gltf && strewi_glb_format.end(gltf);
}

static void write_hash_field(Writer *header, const char *name, uint64_t hash) {
    strewi_write_format(header, ",\"%s\":\"", name);
    strewi_write_key(header, hash);
    write_text(header, "\"");
}

static void write_changes(Preview *preview, const Diff *diff) {
    static const char *const names[] = {
        [CHANGE_ADDED] = "added", [CHANGE_REMOVED] = "removed", [CHANGE_SWAPPED] = "swapped", [CHANGE_MOVED] = "moved"};
    for (int kind = 0; kind < COUNT_OF(names); kind++) {
        int left = min_int(diff->counts[kind], MAX_CHANGES_SHOWN);
        strewi_write_format(&preview->header, "%s\"%s\":{\"count\":%d", kind ? "," : ",\"changes\":{", names[kind],
                            diff->counts[kind]);
        begin_array(preview, "keys", left);
        for (int rule = 0; rule < diff->rules.count; rule++)
            for (int i = 0; i < diff->rules.items[rule].changes[kind].count && left; i++, left--)
                strewi_write(&preview->arrays, &diff->rules.items[rule].changes[kind].items[i].key, sizeof(uint64_t));
        write_text(&preview->header, "}");
    }
    write_text(&preview->header, "}");
}

bool strewi_preview_end(Preview *preview, const Diff *diff, const char *failure, PreviewBytes *result) {
    const Level *level = preview->export.level;
    Writer *header = &preview->header, *all = &preview->arrays, meshes = {.arena = preview->export.arena};
    preview->whole_kit |= !preview->placement_count;
    if (!write_meshes(preview, &meshes))
        return false;
    result->meshes = strewi_hash_bytes(meshes.bytes, meshes.used);

    strewi_write_format(header, "],\"seed\":%lld,\"about\":%s", (long long)level->seed, preview->export.about);
    write_hash_field(header, "hash", level->hash);
    write_hash_field(header, "meshes", result->meshes);
    write_boolean_field(header, "whole_kit", preview->whole_kit);
    write_field(header, "origin");
    strewi_json_write_point(header, level->origin);
    write_entities(header, level);
    if (level->layout.cell_count)
        write_layout(preview, &level->layout);
    if (diff)
        write_changes(preview, diff);
    if (failure) {
        write_field(header, "failure");
        write_text(header, failure);
    }
    write_text(header, "}");
    pad(header);
    pad(all);

    const uint32_t sizes[2] = {(uint32_t)header->used, (uint32_t)all->used};
    strewi_writer_open_gap(all, 0, (int64_t)(sizeof sizes + header->used));
    strewi_writer_patch(all, 0, sizes, sizeof sizes);
    strewi_writer_patch(all, sizeof sizes, header->bytes, header->used);
    result->size_without_meshes = all->used;
    strewi_write(all, meshes.bytes, meshes.used);
    result->bytes = all->bytes;
    result->size = all->used;
    return true;
}
