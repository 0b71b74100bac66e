/* Detail levels and cull distances as the visibility ranges of Godot 4. Godot 3 has none. */
#include "exporters/godot/godot.h"

double strewi_godot_nearest_change(const Dialect *dialect, const LevelEntity *entity, int lod_count) {
    return dialect->version == 3 ? 0 : lod_count ? entity->lods[0].distance : entity->cull_distance;
}

void strewi_godot_write_range(Writer *writer, const LevelEntity *entity, int level, int lod_count, double slack) {
    double end = level < lod_count ? entity->lods[level].distance : entity->cull_distance;
    if (level)
        strewi_write_format(writer, "visibility_range_begin = %s\n",
                            NUMBER_TEXT(entity->lods[level - 1].distance + slack));
    if (end > 0)
        strewi_write_format(writer, "visibility_range_end = %s\n", NUMBER_TEXT(end + slack));
}

Box strewi_godot_lods_bounds(const Kit *kit, const LevelEntity *entity) {
    const Bent *bent = &entity->bent;
    Box bounds = strewi_kit_bounds(kit, (bent->source ? bent->source : entity)->model), laid = box_empty();
    for (int i = 0; i < entity->lod_count; i++)
        bounds = box_join(bounds, strewi_kit_bounds(kit, entity->lods[i].model));
    for (const Bend *bend = bent->bends; bent->source && bend < bent->bends + bent->count; bend++)
        laid = box_join(laid, strewi_curve_bounds(&bend->curve, strewi_bend_straight_bounds(bend, bounds)));
    return bent->source ? laid : bounds;
}

void strewi_godot_write_bounds(Writer *writer, Box box) {
    Vector size = glms_vec3_sub(box.max, box.min);
    strewi_godot_write_floats(writer, "custom_aabb = AABB",
                              (float[]){box.min.x, box.min.y, box.min.z, size.x, size.y, size.z}, 6, "\n");
}
