#include "exporters/json/json.h"

#include "base/files/file.h"
#include "base/files/resolve.h"
#include "exporters/tuples.h"
#include "kit/model.h"

static void write_tree_field(Writer *writer, const char *name, const Json *json) {
    if (json) {
        write_field(writer, name);
        strewi_write_json(writer, json);
    }
}

static void write_model(Writer *writer, const Export *export, int index) {
    const KitModel *model = strewi_kit_model(export->kit, index);
    write_string_field(
        writer, "mesh",
        strewi_path_relative(export->arena, strewi_path_folder(export->arena, export->path),
                             strewi_path_join(export->arena, export->kit_base ? export->kit_base : "", model->path)));
    for (int i = 0; i < model->mesh_nodes.count; i++)
        strewi_write_format(writer, i ? ",%d" : ",\"mesh_nodes\":[%d", model->mesh_nodes.items[i]);
    write_text(writer, "]");
}

static void write_lods(Writer *writer, const Export *export, const LevelEntity *entity) {
    for (int i = 0; i < entity->lod_count; i++) {
        const Lod *lod = &entity->lods[i];
        write_text(writer, i ? ",{\"distance\":" : ",\"lods\":[{\"distance\":");
        strewi_write_number(writer, lod->distance);
        write_number_field(writer, "screen_size", lod->screen_size);
        if (!entity->bent.source)
            write_model(writer, export, lod->model);
        if (lod->share > 0)
            write_number_field(writer, "share", lod->share);
        write_text(writer, i + 1 < entity->lod_count ? "}" : "}]");
    }
}

static void write_hulls(Writer *writer, Hulls hulls) {
    for (int i = 0; i < hulls.count; i++) {
        const Hull *hull = &hulls.items[i];
        write_text(writer, i ? ",{\"indices\":[" : ",\"hulls\":[{\"indices\":[");
        strewi_write_indices(writer, hull->indices, hull->index_count);
        write_text(writer, "]");
        strewi_json_write_floats_field(writer, "positions", hull->positions, (int64_t)hull->vertex_count * 3);
        write_boolean_field(writer, "convex", hull->convex);
        write_text(writer, i + 1 < hulls.count ? "}" : "}]");
    }
}

static void write_surface(Writer *writer, const Surface *surface) {
    write_text(writer, ",\"surface\":{\"indices\":[");
    strewi_write_indices(writer, surface->indices, surface->index_count);
    write_text(writer, "]");
    strewi_json_write_floats_field(writer, "positions", surface->positions, (int64_t)surface->vertex_count * 3);
    strewi_json_write_floats_field(writer, "normals", surface->normals, (int64_t)surface->vertex_count * 3);
    strewi_json_write_floats_field(writer, "uvs", surface->uvs, (int64_t)surface->vertex_count * 2);
    if (surface->tangents)
        strewi_json_write_floats_field(writer, "tangents", surface->tangents, (int64_t)surface->vertex_count * 4);
    if (surface->colors)
        strewi_json_write_floats_field(writer, "colors", surface->colors, (int64_t)surface->vertex_count * 4);
    for (int i = 0; i < surface->part_count; i++) {
        const SurfacePart *part = &surface->parts[i];
        strewi_write_format(writer, "%s{\"first\":%d,\"count\":%d", i ? "," : ",\"parts\":[", part->first_index,
                            part->index_count);
        write_string_field(writer, "material", part->material);
        write_text(writer, i + 1 < surface->part_count ? "}" : "}]");
    }
    write_text(writer, "}");
}

static void write_material(Writer *writer, const Kit *kit, const MaterialOverride *changes) {
    write_text(writer, "{\"material\":");
    strewi_write_string(writer, changes->material);
    if (changes->color.alpha >= 0)
        strewi_json_write_color_field(writer, "color", changes->color);
    if (changes->texture >= 0)
        write_string_field(writer, "texture", strewi_kit_image(kit, changes->texture)->name);
    if (changes->metallic >= 0)
        write_number_field(writer, "metallic", changes->metallic);
    if (changes->roughness >= 0)
        write_number_field(writer, "roughness", changes->roughness);
    if (changes->emissive.alpha >= 0)
        strewi_json_write_color_field(writer, "emissive", changes->emissive);
    if (changes->emissive_strength >= 0)
        write_number_field(writer, "emissive_strength", changes->emissive_strength);
    if (changes->unlit >= 0)
        write_boolean_field(writer, "unlit", changes->unlit);
    if (changes->double_sided >= 0)
        write_boolean_field(writer, "double_sided", changes->double_sided);
    write_text(writer, "}");
}

void strewi_json_write_light_field(Writer *writer, const Light *light) {
    static const char *const types[] = {"", "point", "spot", "directional"};
    strewi_write_format(writer, ",\"light\":{\"type\":\"%s\"", types[light->type]);
    write_number_field(writer, "intensity", light->intensity);
    write_number_field(writer, "range", light->range);
    write_number_field(writer, "source_size", light->source_size);
    if (light->type == LIGHT_SPOT) {
        write_number_field(writer, "inner_cone", light->inner_cone);
        write_number_field(writer, "outer_cone", light->outer_cone);
    }
    write_boolean_field(writer, "shadows", light->shadows);
    write_text(writer, "}");
}

static void write_entity(Writer *writer, const Export *export, const LevelEntity *entity, bool bent_surfaces) {
    const bool is_piece = entity->bent.source && entity->surface, has_triangles = bent_surfaces || !is_piece;
    write_text(writer, ":{\"kind\":");
    strewi_write_string(writer, entity->kind);
    write_string_field(writer, "spawn", entity->spawn == SPAWN_ACTOR ? "actor" : "instanced");
    strewi_json_write_floats_field(writer, "size", entity->size.raw, 3);
    strewi_json_write_color_field(writer, "color", entity->color);
    write_boolean_field(writer, "blocking", entity->blocking);
    write_boolean_field(writer, "intangible", entity->intangible);
    write_string_field(writer, "collision", strewi_collision_names[entity->collision]);
    if (entity->cull_distance > 0)
        write_number_field(writer, "cull_distance", entity->cull_distance);
    if (entity->model >= 0)
        write_model(writer, export, entity->model);
    write_lods(writer, export, entity);
    if (has_triangles)
        write_hulls(writer, entity->hulls);
    write_tree_field(writer, "nodes", entity->nodes);
    for (int i = 0; i < entity->material_count; i++) {
        write_text(writer, i ? "," : ",\"materials\":[");
        write_material(writer, export->kit, &entity->materials[i]);
    }
    write_text(writer, entity->material_count ? "]" : "");
    if (entity->light.type != LIGHT_NONE)
        strewi_json_write_light_field(writer, &entity->light);
    write_tree_field(writer, "bind", entity->bind);
    write_tree_field(writer, "properties", entity->properties);
    if (entity->bent.source)
        write_string_field(writer, "source", entity->bent.source->name);
    if (is_piece)
        strewi_json_write_bend_field(writer, export->kit, entity);
    if (entity->surface && has_triangles)
        write_surface(writer, entity->surface);
    write_text(writer, "}");
}

void strewi_json_write_entities(Writer *writer, const Export *export, int first, int end, bool bent_surfaces) {
    write_text(writer, "{");
    for (int i = first; i < end; i++) {
        write_text(writer, i > first ? ",\n" : "\n");
        strewi_write_string(writer, export->level->entities[i].name);
        write_entity(writer, export, &export->level->entities[i], bent_surfaces);
    }
    write_text(writer, "\n}");
}
