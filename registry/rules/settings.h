/* The numbers of a rule or a part that a formula may give for each site. */
#ifndef STREW_REGISTRY_RULES_SETTINGS_H
#define STREW_REGISTRY_RULES_SETTINGS_H

#include "base/hash.h"
#include "registry/fields.h"

/* The first three are X, and Y and Z follow each. */
typedef enum {
    SETTING_OFFSET = 0,
    SETTING_ROTATE = 3,
    SETTING_SCALE = 6,
    SETTING_YAW = 9,
    POSE_SETTINGS,
    SETTING_CHANCE = POSE_SETTINGS,
    SETTING_DENSITY,
    SETTING_COUNT,
    SETTING_BUDGET,
    SETTING_HEIGHT,
    SETTING_STOREYS,
    SETTING_PITCH,
    SETTING_OVERHANG,
    SETTING_GABLE,
    ALL_SETTINGS
} Setting;

/* What a lower result counts as, for a setting that is no pose. */
static inline double least_of(Setting setting) {
    return setting == SETTING_STOREYS ? 1 : setting == SETTING_HEIGHT ? 0.001 : 0;
}

/* Those that are drawn once for each building share a channel. */
static inline uint64_t building_salt(Setting setting) {
    return setting == SETTING_PITCH      ? hash_name("pitch")
           : setting == SETTING_OVERHANG ? hash_name("overhang")
           : setting == SETTING_GABLE    ? hash_name("gable")
                                         : 0;
}

/* The axes of a vector share one draw. */
enum { AXIS_BITS = 21 };

/* As the types of fields.h and strewi_scale_type, for an object that starts with a Variation, which gets the formulas.
 */
extern const FieldType strewi_drawn_number_type, strewi_drawn_range_type, strewi_drawn_whole_type,
    strewi_drawn_ranges_type, strewi_drawn_scale_type;
/* The same for true, false or a chance. Its value is a Range. */
extern const FieldType strewi_drawn_flag_type;

struct Variation;

/* Gives a setting the bounds of its formula as its range, within the field's limits. A density is then above 0 and a
 * chance below 1, so that they count as given. */
void strewi_setting_bound(struct Variation *owner, Setting setting, Range bounds);

#endif
