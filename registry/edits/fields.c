/* The fields of an edit file. */
#include "registry/ruleset.h"

static bool read_names(Reader *reader, const Field *field, const Json *json, void *value) {
    for (int i = 0; i < item_count(json); i++) {
        if (item_at(json, i)->type != JSON_STRING)
            return strewi_reject(reader, field, item_at(json, i));
        PUSH(reader->arena, *(Names *)value, item_at(json, i)->text);
    }
    return true;
}
static const FieldType names_type = {"a list of strings", SCHEMA_SEVERAL(SCHEMA_TYPE("string")), read_names};

#define AT(member) offsetof(Pin, member)
static const Field draws_fields[] = {
    {"place", &strewi_text_type, AT(place), .help = "Its entity; by default whichever is drawn."},
    {"offset", &strewi_vector_type, AT(offset), .help = "In the site's frame.", .min = -1e5, .max = 1e5, .unit = "m"},
    {"yaw", &strewi_number_type, AT(yaw), .help = "As in a rule.", .unit = "degrees"},
    {"rotate", &strewi_vector_type, AT(rotate), .help = "As in a rule.", .unit = "degrees"},
    {"scale", &strewi_vector_type, AT(scale), .help = "As in a rule.", .fallback = "[1, 1, 1]", .min = -1e4,
     .max = 1e4},
    {"material", &strewi_text_type, AT(material), .help = "The entity that lends its materials."},
    {"data", &strewi_free_object_type, AT(data), .help = "Its numbers, by name."},
};
static const Schema draws_schema = {"draws", sizeof(Pin), FIELDS(draws_fields), .base = NULL};

static const Field pin_fields[] = {
    {"turns", &strewi_integer_type, AT(turns), .help = "Quarter turns of its cell's frame.", .max = 3},
    {"spot", &strewi_spot_type, AT(spot), .help = "Where it stands, for a piece that was packed along a path."},
    {"heading", &strewi_number_type, AT(heading), .help = "The yaw of that site.", .unit = "degrees"},
    {"parts", &strewi_map_type, AT(parts),
     .help = "What its parts have drawn, by key. A part with a `chance` is there only if it is listed.",
     .detail = &draws_schema},
    {"part", &strewi_boolean_type, AT(is_part), .help = "It is a part of a composite, and is there only if that is."},
    {"by", &strewi_text_type, AT(by), .help = "The frozen region that it belongs to, in a file of Strew 0.1."},
};
static const Schema pin_schema = {"pin", sizeof(Pin), FIELDS(pin_fields), .base = &draws_schema};

#define RULE_HELP "The rule that placed it."
#define AT_HELP "Its address, or for a scattered point `x 1.5, z 2`."
static const Field listed_pin_fields[] = {
    {"rule", &strewi_text_type, AT(rule), .help = RULE_HELP, .required = true},
    {"at", &strewi_text_type, AT(at), .help = AT_HELP},
};
#undef AT
static const Schema listed_pin_schema = {"listed pin", sizeof(Pin), FIELDS(listed_pin_fields), .base = &pin_schema};

#define AT(member) offsetof(Edit, member)
static const Field edit_fields[] = {
    {"rule", &strewi_text_type, AT(rule), .help = RULE_HELP, .required = true},
    {"at", &strewi_text_type, AT(at), .help = AT_HELP},
    {"delete", &strewi_boolean_type, AT(deletes), .help = "Removes it, with all that stands on it."},
    {"swap", &strewi_text_type, AT(swap), .help = "The entity to have instead."},
    {"nudge", &strewi_vector_type, AT(nudge), .help = "Moves it east, up and south.", .min = -1e3, .max = 1e3,
     .unit = "m"},
    {"turn", &strewi_number_type, AT(turn), .help = "Adds to its yaw.", .unit = "degrees"},
    {"reroll", &strewi_integer_type, AT(reroll), .help = "Each number draws its variant, pose and data afresh."},
    {"pin", &strewi_object_type, AT(pin), .help = "Keeps it, with these draws, whatever the seeds and chances are.",
     .detail = &pin_schema},
    {"pins", &strewi_map_type, AT(pins), .help = "What it stands on, by key.", .detail = &listed_pin_schema},
};
#undef AT
const Schema strewi_edit_schema = {"edit", sizeof(Edit), FIELDS(edit_fields), .base = NULL};

#define AT(member) offsetof(RegionEdit, member)
static const Field region_fields[] = {
    {"freeze", &strewi_boolean_type, AT(freeze), .help = "Nothing random is placed there but what is pinned."},
    {"reroll", &strewi_integer_type, AT(reroll), .help = "Each number draws all that is there afresh."},
    {"rule", &strewi_text_type, AT(rule), .help = "Only for this rule."},
    {"order", &strewi_integer_type, AT(order), .help = "Where two regions pin one placement, the higher counts."},
    {"within", &names_type, AT(within), .help = "For a re-roll, the frozen regions that it has pins for."},
    {"unpins", &names_type, AT(unpins), .help = "The keys whose pins from regions of a lower order do not count."},
    {"pins", &strewi_map_type, AT(pins), .help = "What is there, by key.", .detail = &listed_pin_schema},
};
#undef AT
const Schema strewi_region_edit_schema = {"region edit", sizeof(RegionEdit), FIELDS(region_fields), .base = NULL};

#define AT(member) offsetof(LayoutEdit, member)
static const Field layout_fields[] = {
    {"freeze", &strewi_boolean_type, AT(freeze),
     .help = "Every seed has the same layout, rooms, locks, zones and heights of buildings."},
    {"seed", &strewi_seed_type, AT(seed), .help = "The seed that they come from.", .required = true},
};
const Schema strewi_layout_edit_schema = {"layout edit", sizeof(LayoutEdit), FIELDS(layout_fields), .base = NULL};
