/* It hashes what was loaded and not the files, whose line ends and exporters differ between machines. */
#include "lib/blob/geometry_hash.h"

#include "base/hash.h"
#include "geometry/forms.h"
#include "kit/model.h"
#include "lib/plan/prefab/prefab.h"

static uint64_t join_floats(uint64_t hash, const float *values, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        hash = hash_number(hash, values[i]);
    return hash;
}

static uint64_t hash_extra(const Json *json) {
    if (!json)
        return 0;
    uint64_t hash = json->type == JSON_STRING                                 ? hash_name(json->text)
                    : json->type == JSON_NUMBER || json->type == JSON_BOOLEAN ? hash_number(0, json->number)
                                                                              : 0;
    for (int i = 0; i < json->count; i++) {
        const Json *item = &json->items[i];
        hash = json->type == JSON_ARRAY ? hash_join(hash, hash_extra(item))
                                        : hash + hash_join(hash_name(item->key), hash_extra(item));
    }
    return hash_join(hash, json->type);
}

static uint64_t join_node(uint64_t hash, const KitModel *model, const KitNode *node) {
    hash = hash_join(hash, hash_name(node->name));
    hash = hash_join(hash, hash_extra(strewi_written(node->extras, "socket")));
    hash = hash_join(hash, hash_extra(strewi_written(node->extras, "marker")));
    for (; node; node = node->parent < 0 ? NULL : &model->nodes[node->parent]) {
        hash = join_floats(hash, node->translation.raw, 3);
        hash = join_floats(hash,
                           (const float[]){node->rotation.x, node->rotation.y, node->rotation.z, node->rotation.w}, 4);
        hash = join_floats(hash, node->scale.raw, 3);
    }
    return hash;
}

uint64_t strewi_join_model(uint64_t hash, const Entity *entity, const KitModel *model) {
    hash = join_floats(hash, model->bounds.min.raw, 3);
    hash = join_floats(hash, model->bounds.max.raw, 3);
    hash = join_floats(hash, entity->import.translation.raw, 3);
    if (model->hulls.count)
        hash = join_floats(join_floats(hash, entity->mesh_bounds.min.raw, 3), entity->mesh_bounds.max.raw, 3);
    for (int i = 0; i < model->node_count; i++)
        if (strewi_prefab_reads_node(&model->nodes[i]))
            hash = join_node(hash, model, &model->nodes[i]);
    return hash;
}

static uint64_t join_outline(uint64_t hash, const Outline *outline) {
    hash = hash_pair(hash, outline->count, outline->closed + 2 * outline->smooth);
    for (int i = 0; i < outline->count; i++)
        hash = hash_number(hash_number(hash, outline->points[i].x), outline->points[i].z);
    return hash;
}

static uint64_t join_terrain(uint64_t hash, const Terrain *terrain) {
    hash = hash_pair(hash, terrain->width, terrain->depth) + terrain->patch_hash;
    if (terrain->heights)
        hash = hash_join(hash, strewi_hash_bytes(terrain->heights, (size_t)terrain->width * (size_t)terrain->depth *
                                                                       sizeof *terrain->heights));
    for (int i = 0; i < terrain->facet_count; i++)
        for (int corner = 0; corner < 3; corner++)
            hash = join_floats(hash, terrain->facets[i][corner].raw, 3);
    return hash;
}

static uint64_t join_mask(uint64_t hash, const struct Mask *mask) {
    const Image *image = &mask->image;
    if (!image->values)
        return hash;
    size_t size = (size_t)image->width * (size_t)image->depth * sizeof *image->values;
    return hash_join(hash_pair(hash, image->width, image->depth), strewi_hash_bytes(image->values, size));
}

static uint64_t join_points(uint64_t hash, const PointSet *points, const uint64_t *ids) {
    for (int i = 0; i < points->count; i++) {
        uint64_t own = hash_number(hash_number(ids[i], points->spots[i].x), points->spots[i].z);
        hash = hash_join(hash, isnan(points->heights[i]) ? own : hash_number(own, points->heights[i]));
    }
    return hash;
}

uint64_t strewi_join_shape(uint64_t hash, const Shape *shape) {
    hash = hash_number(hash_join(hash, shape->type), shape->width);
    for (int i = 0; i < shape->outlines.count; i++) {
        hash = join_outline(hash, &shape->outlines.items[i]);
        hash = shape->outlines.items[i].width > 0 ? hash_number(hash, shape->outlines.items[i].width) : hash;
    }
    hash += shape->property_hash;
    hash = shape->points ? join_points(hash, shape->points, shape->point_ids) : hash;
    hash = shape->terrain ? join_terrain(hash, shape->terrain) : hash;
    return shape->mask ? join_mask(hash, shape->mask) : hash;
}

uint64_t strewi_geometry_hash(const Ruleset *ruleset) {
    uint64_t hash = ruleset->layout ? ruleset->layout->map_hash : 0;
    for (const Entity *entity = ruleset->entities; entity < ruleset->entities + ruleset->entity_count; entity++)
        if (entity->level.model >= 0)
            hash = strewi_join_model(hash, entity, strewi_kit_model(ruleset->kit, entity->level.model));
    for (int i = 0; i < ruleset->shape_count; i++)
        if (!ruleset->shapes[i].is_of_layout)
            hash = strewi_join_shape(hash, &ruleset->shapes[i]);
    return hash;
}
