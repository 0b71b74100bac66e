#include "registry/entities/sides.h"

#include "registry/dead_fields.h"
#include "registry/document.h"

static bool check_part(Reader *reader, const Part *part, bool has_host) {
    const Json *json = part->variation.json;
    const Formula *const *formulas = part->variation.formulas;
    if (!part_has_side(part) || part->side == PART_TOP)
        strewi_fields_refuse(reader, json, "setback",
                             part_has_side(part) ? "on \"top\"; use \"offset\"" : "without a \"side\"");
    if (!part_has_side(part))
        return false;
    if (!has_host)
        return strewi_error(reader->diagnostics, strewi_location_of(json, "side"),
                            "this part has nothing to be beside; list first the part that the others go round, with "
                            "no \"side\", or give the composite a \"mesh\"");
    if (formulas[SETTING_OFFSET] || formulas[SETTING_OFFSET + 1] || formulas[SETTING_OFFSET + 2] ||
        formulas[SETTING_YAW])
        return strewi_error(
            reader->diagnostics, strewi_location_of(json, "side"),
            "a \"side\" adds to \"offset\" and \"yaw\", so those cannot be formulas; use numbers or ranges");
    return true;
}

static void shift(Range *range, double by) {
    *range = (Range){range->min + by, range->max + by};
}

/* As it is turned and scaled, but before its own offset. */
static Box posed_bounds(const Part *part, Box box) {
    Variation variation = part->variation;
    memset(variation.offset, 0, sizeof variation.offset);
    return strewi_variation_bounds(&variation, box);
}

/* `row` is the width of all the parts on its side, and `before` that of those which are listed before it. */
static Vector place_of(const Part *part, Box box, Box host, float row, float before) {
    const Vector middle = glms_vec3_center(host.min, host.max);
    const float gap = (float)part->setback;
    const Vector centred = vector(middle.x - row / 2 + before - box.min.x, host.min.y - box.min.y, 0);
    switch (part->side) {
    case PART_LEFT:
        return vector(host.min.x - before - gap - box.max.x, centred.y, host.min.z - box.min.z);
    case PART_RIGHT:
        return vector(host.max.x + before + gap - box.min.x, centred.y, host.min.z - box.min.z);
    case PART_FRONT:
        return vector(centred.x, centred.y, host.max.z + gap - box.min.z);
    case PART_BACK:
        return vector(centred.x, centred.y, host.min.z - gap - box.max.z);
    default:
        return vector(centred.x, host.max.y - box.min.y, middle.z - (box.min.z + box.max.z) / 2);
    }
}

static float room_for(const Part *part, Box box) {
    return box.max.x - box.min.x + (part->side == PART_LEFT || part->side == PART_RIGHT ? (float)part->setback : 0);
}

void strewi_parts_arrange(Reader *reader, Entity *entity, Box own, const Box *bounds) {
    Part *parts = entity->parts.items;
    const Box host =
        !box_is_empty(own) || part_has_side(parts) ? own : strewi_variation_bounds(&parts->variation, bounds[0]);
    float rows[PART_SIDE_COUNT] = {0}, taken[PART_SIDE_COUNT] = {0};
    Integers placed = {0};
    for (int i = 0; i < entity->parts.count; i++) {
        if (!check_part(reader, &parts[i], !box_is_empty(host)) || box_is_empty(bounds[i]))
            continue;
        shift(&parts[i].variation.yaw, parts[i].side == PART_FRONT ? 180 : 0);
        rows[parts[i].side] += room_for(&parts[i], posed_bounds(&parts[i], bounds[i]));
        PUSH(reader->arena, placed, i);
    }
    for (int i = 0; i < placed.count; i++) {
        Part *part = &parts[placed.items[i]];
        const Box box = posed_bounds(part, bounds[placed.items[i]]);
        const Vector place = place_of(part, box, host, rows[part->side], taken[part->side]);
        for (int axis = 0; axis < 3; axis++)
            shift(&part->variation.offset[axis], place.raw[axis]);
        taken[part->side] += room_for(part, box);
    }
}
