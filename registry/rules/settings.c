#include "registry/ruleset.h"

/* A density or budget of 0 would count as not written, so it is this instead. */
#define LEAST_AMOUNT 1e-12

static Variation *owner_of(const Field *field, void *value) {
    return (Variation *)(void *)((char *)value - field->offset);
}

static Setting setting_of(const Field *field) {
    static const char *const names[ALL_SETTINGS] = {
        [SETTING_OFFSET] = "offset",   [SETTING_ROTATE] = "rotate", [SETTING_SCALE] = "scale",
        [SETTING_YAW] = "yaw",         [SETTING_CHANCE] = "chance", [SETTING_DENSITY] = "density",
        [SETTING_COUNT] = "count",     [SETTING_BUDGET] = "budget", [SETTING_HEIGHT] = "height",
        [SETTING_STOREYS] = "storeys", [SETTING_PITCH] = "pitch",   [SETTING_OVERHANG] = "overhang",
        [SETTING_GABLE] = "gable"};
    int setting = 0;
    while (!names[setting] || strcmp(names[setting], field->name) != 0)
        setting++;
    return (Setting)setting;
}

void strewi_setting_bound(Variation *owner, Setting setting, Range bounds) {
    const Formula *formula = owner->formulas[setting];
    const Range limits = {max_of(formula->limits.min, setting < POSE_SETTINGS ? -INFINITY : least_of(setting)),
                          formula->limits.max},
                range = {min_of(max_of(bounds.min, limits.min), limits.max),
                         min_of(max_of(bounds.max, limits.min), limits.max)};
    void *value = (char *)owner + formula->offset;
    if (setting == SETTING_CHANCE || setting == SETTING_DENSITY || setting == SETTING_BUDGET)
        *(double *)value = setting == SETTING_CHANCE ? min_of(range.max, 0.999) : max_of(range.max, LEAST_AMOUNT);
    else
        *(Range *)value = range;
    if (setting == SETTING_SCALE && owner->scale.uniform)
        owner->scale.axes[1] = owner->scale.axes[2] = range;
}

static bool read_axis(Reader *reader, const Field *field, const FieldType *type, const Json *json, void *value,
                      int axis) {
    Variation *owner = owner_of(field, value);
    const Setting setting = (Setting)((int)setting_of(field) + axis);
    Formula *formula = NULL;
    bool read = strewi_drawn_read(reader, field, type, json, axis ? (Range *)value + axis : value, &formula);
    owner->formulas[setting] = formula;
    if (formula) {
        /* A chance, a density or a demand that is too low only means none. */
        formula->limits.min = setting >= POSE_SETTINGS ? -INFINITY : formula->limits.min;
        formula->limits.max = setting == SETTING_CHANCE || setting == SETTING_GABLE ? INFINITY : formula->limits.max;
        formula->offset = field->offset + (size_t)axis * sizeof(Range);
        strewi_setting_bound(owner, setting, formula->bounds);
    } else if (read && setting == SETTING_DENSITY) {
        *(double *)value = max_of(*(double *)value, LEAST_AMOUNT);
    }
    return read;
}

static bool read_number(Reader *reader, const Field *field, const Json *json, void *value) {
    return read_axis(reader, field, &strewi_number_type, json, value, 0);
}
const FieldType strewi_drawn_number_type = {"a number or a formula", SCHEMA_NUMBER, read_number};

static bool read_range(Reader *reader, const Field *field, const Json *json, void *value) {
    return read_axis(reader, field, &strewi_range_type, json, value, 0);
}
const FieldType strewi_drawn_range_type = {"a number, [min, max] or a formula", SCHEMA_RANGE(SCHEMA_NUMBER),
                                           read_range};

static bool read_whole(Reader *reader, const Field *field, const Json *json, void *value) {
    return read_axis(reader, field, &strewi_whole_range_type, json, value, 0);
}
const FieldType strewi_drawn_whole_type = {"a whole number, [min, max] or a formula", SCHEMA_RANGE(SCHEMA_WHOLE),
                                           read_whole};

static bool read_flag(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->type == JSON_BOOLEAN)
        *(Range *)value = (Range){json->number, json->number};
    return json->type == JSON_BOOLEAN ||
           (json->type == JSON_ARRAY ? strewi_reject(reader, field, json) : read_range(reader, field, json, value));
}
const FieldType strewi_drawn_flag_type = {"true, false, a chance or a formula",
                                          SCHEMA_EITHER(SCHEMA_TYPE("boolean"), SCHEMA_NUMBER), read_flag};

static bool read_ranges(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->type != JSON_ARRAY || json->count != 3)
        return strewi_reject(reader, field, json);
    bool read = true;
    for (int axis = 0; axis < 3; axis++)
        read &= read_axis(reader, field, &strewi_range_type, &json->items[axis], value, axis);
    return read;
}
const FieldType strewi_drawn_ranges_type = {"[x, y, z], each a number, [min, max] or a formula",
                                            SCHEMA_TUPLE(3, SCHEMA_RANGE(SCHEMA_NUMBER)), read_ranges};

static bool read_scale(Reader *reader, const Field *field, const Json *json, void *value) {
    Scale *scale = value;
    const Formula *const *formulas = owner_of(field, value)->formulas + SETTING_SCALE;
    scale->uniform = json->type != JSON_ARRAY || json->count != 3;
    if (!(scale->uniform ? read_range : read_ranges)(reader, field, json, value))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        const int own = scale->uniform ? 0 : axis;
        scale->axes[axis] = scale->axes[own];
        if (!formulas[own] && !strewi_scale_check(reader, json, scale->axes[axis]))
            return false;
    }
    return true;
}
const FieldType strewi_drawn_scale_type = {
    "a number, [min, max], a formula, or [x, y, z] of those",
    SCHEMA_EITHER(SCHEMA_RANGE(SCHEMA_NUMBER), SCHEMA_TUPLE(3, SCHEMA_RANGE(SCHEMA_NUMBER))), read_scale};
