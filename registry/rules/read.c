/* The rule field table, and reading each rule on its own. */
#include "grammar/fit.h"
#include "registry/ruleset.h"

#include <string.h>

_Static_assert(CHANNEL_COUNT == CHANNEL_DATA + MAX_DATA_NAMES, "each data name has a channel");

const char *const strewi_group_names[] = {"none",   "cell",  "room",  "run",  "column",
                                          "storey", "block", "level", "host", NULL};
const char *const strewi_channel_names[] = {"select",   "variant", "offset", "yaw",  "rotate", "scale",
                                            "material", "height",  "let",    "data", NULL};

/* Reads {channel: value} into an array by channel. "data" sets every data name, unless "data.NAME" says otherwise. */
static bool read_by_channel(Reader *reader, const Field *each, const Json *json, char *values, size_t size) {
    Namespace names = strewi_namespace(reader->arena, "", json);
    for (int i = 0; i < names.count; i++) {
        const Json *item = names.items[i];
        bool named = strncmp(item->key, "data.", 5) == 0;
        int index = named ? strewi_data_name(reader, item->key + 5, item->key_location)
                          : strewi_read_word(reader, strewi_channel_names, item->key, item->key_location, each->name);
        int first = named ? CHANNEL_DATA + index : index,
            last = !named && index == CHANNEL_DATA ? CHANNEL_COUNT - 1 : first;
        for (int channel = first; index >= 0 && channel <= last; channel++)
            each->type->read(reader, each, item, values + (size_t)channel * size);
    }
    return true;
}

static bool read_seeds(Reader *reader, const Field *field, const Json *json, void *value) {
    const Field each = {.name = field->name, .type = &strewi_seed_type};
    return json->type == JSON_OBJECT ? read_by_channel(reader, &each, json, value, sizeof(int64_t))
                                     : strewi_reject(reader, field, json);
}
static const FieldType seeds_type = {
    "{channel: whole number}",
    SCHEMA_TYPE("object") ",\"propertyNames\":{" SCHEMA_EITHER(SCHEMA_WORD, "\"pattern\":\"^data[.]\"") "}",
    read_seeds};

static bool read_same(Reader *reader, const Field *field, const Json *json, void *value) {
    const Field each = {.name = field->name, .type = &strewi_word_type, .detail = strewi_group_names};
    int *groups = value;
    if (json->type == JSON_OBJECT)
        return read_by_channel(reader, &each, json, value, sizeof(int));
    bool read = strewi_word_type.read(reader, &each, json, groups);
    for (int channel = 1; channel < CHANNEL_COUNT; channel++)
        groups[channel] = groups[0];
    return read;
}
static const FieldType same_type = {"a group, or {channel: group}", SCHEMA_EITHER(SCHEMA_WORD, SCHEMA_MAP(SCHEMA_WORD)),
                                    read_same};

bool strewi_proximity_find(Reader *reader, Proximity *proximity) {
    const char *name = proximity->name;
    proximity->shape = strewi_namespace_find(&reader->shapes, name);
    proximity->rule_name = strewi_namespace_find(&reader->rules, name);
    if (proximity->shape >= 0 || proximity->rule_name >= 0)
        return proximity->rule_name >= 0 || strewi_shape_require(reader, name, proximity->location, PLACED_SHAPES) >= 0;
    const size_t length = strlen(name), stem = length - (length && name[length - 1] == '*');
    const int entity = strewi_namespace_find(&reader->entities, strewi_copy(reader->arena, name, stem));
    if (entity >= 0) {
        bool *set = ALLOCATE(reader->arena, bool, reader->ruleset->entity_count);
        strewi_family_mark(reader, (Reference){true, stem < length, entity, proximity->location}, set);
        proximity->entities = set;
        return true;
    }
    Suggestion suggestion = {.misspelt = name};
    for (int i = 0; i < reader->entities.count; i++)
        strewi_suggestion_offer(&suggestion, reader->entities.items[i]->key);
    for (int i = 0; i < reader->shapes.count; i++)
        strewi_suggestion_offer(&suggestion, reader->shapes.items[i]->key);
    for (int i = 0; i < reader->rules.count; i++)
        strewi_suggestion_offer(&suggestion, reader->rules.items[i]->key);
    return strewi_error(reader->diagnostics, proximity->location, "there is no shape, rule or entity \"%s\"%s", name,
                        strewi_suggestion_text(reader->arena, &suggestion));
}

static bool read_proximities(Reader *reader, const Field *field, const Json *json, void *value) {
    const Field each = {.name = field->name, .type = &strewi_drawn_range_type, .max = FARTHEST_DISTANCE};
    if (json->type != JSON_OBJECT)
        return strewi_reject(reader, field, json);
    Namespace names = strewi_namespace(reader->arena, "", json);
    for (int i = 0; i < names.count; i++) {
        const Json *item = names.items[i];
        Proximity proximity = {item->key, .location = item->key_location};
        Formula *formula = NULL;
        strewi_drawn_read(reader, &each, &strewi_range_type, item, &proximity.distance, &formula);
        proximity.formula = formula;
        if (formula) {
            formula->name = strewi_format(reader->arena, "%s.%s", field->name, item->key);
            formula->limits.min = -INFINITY;
        }
        if (strewi_proximity_find(reader, &proximity))
            PUSH(reader->arena, *(Proximities *)value, proximity);
    }
    return true;
}
static const FieldType proximities_type = {"{shape, rule or entity: distance, [from, to] or formula}",
                                           SCHEMA_MAP(SCHEMA_RANGE(SCHEMA_NUMBER)), read_proximities};

/* The field's `detail` is a mask of the shape types that it takes. */
static bool read_shape(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->type != JSON_STRING && json->type != JSON_NULL)
        return strewi_reject(reader, field, json);
    const unsigned *types = field->detail;
    *(int *)value = json->type == JSON_NULL ? -1 : strewi_shape_require(reader, json->text, json->location, *types);
    return true;
}
static const FieldType shape_type = {"a shape's name", "\"type\":[\"string\",\"null\"]", read_shape};

static bool read_shapes(Reader *reader, const Field *field, const Json *json, void *value) {
    for (int i = 0; i < item_count(json); i++) {
        int shape = -1;
        read_shape(reader, field, item_at(json, i), &shape);
        if (shape >= 0)
            PUSH(reader->arena, *(Integers *)value, shape);
    }
    return true;
}
static const FieldType shapes_type = {"a shape's name or a list of them", "\"type\":[\"string\",\"array\"]",
                                      read_shapes};

static bool read_spacing(Reader *reader, const Field *field, const Json *json, void *value) {
    Spacing *spacing = value;
    spacing->by_size = json->type == JSON_STRING && strewi_same_word(json->text, "size");
    return spacing->by_size || strewi_number_type.read(reader, field, json, &spacing->distance);
}
static const FieldType spacing_type = {"a number, or \"size\"", SCHEMA_EITHER(SCHEMA_NUMBER, "\"const\":\"size\""),
                                       read_spacing};

static bool read_every(Reader *reader, const Field *field, const Json *json, void *value) {
    int *every = value;
    if (!strewi_pair_type.read(reader, field, json, every))
        return false;
    every[1] = json->type == JSON_ARRAY ? every[1] : 0;
    if (every[0] > every[1])
        return true;
    every[0] = 0;
    return strewi_reject(reader, field, json);
}
static const FieldType every_type = {"a whole number n above 0, or [n, first] with first below n",
                                     "\"type\":[\"integer\",\"array\"]", read_every};

/* Its value is the whole rule, as what the keys of a map mean depends on `on`. */
static bool read_place(Reader *reader, const Field *field, const Json *json, void *value) {
    Rule *rule = value;
    const Json *on = strewi_written(rule->variation.json, "on");
    return on && on->type == JSON_STRING && strewi_find_word(strewi_site_names, on->text) == SITE_MARKER
               ? strewi_marker_choice_read(reader, field, json, &rule->place)
               : strewi_choice_type.read(reader, field, json, &rule->place);
}
static const FieldType place_type = {"an entity's name, or a map by topology or by type of marker",
                                     "\"type\":[\"string\",\"object\"]", read_place};

#define AT(member) offsetof(Clump, member)
static const Field clump_fields[] = {
    {"radius", &strewi_range_type, AT(radius), .help = "Of each clump, which thins towards its edge.", .min = 0.001,
     .max = 1e4, .unit = "m", .required = true},
    {"density", &strewi_number_type, AT(density),
     .help = "Clumps; by default enough to cover about a third of the ground.", .max = 1e4, .unit = "per m²"},
};
#undef AT
static const Schema clump_schema = {"clump", sizeof(Clump), FIELDS(clump_fields), .shorthand = "radius"};

static const char *const mode_names[] = {"manual", "random", "both", NULL};
static const char *const join_names[] = {"default", "open", "where", NULL};
static const char *const follow_names[] = {"default", "level", "stepped", "sloped", NULL};
static const char *const against_names[] = {"wall", "corner", "ceiling", "nothing", NULL};
static const char *const roadside_names[] = {"both", "left", "right", "alternate", "center", "front", "back", NULL};
static const unsigned placed_shapes = PLACED_SHAPES, terrains = 1U << SHAPE_TERRAIN, masks = 1U << SHAPE_MASK;

#define AT(member) offsetof(Rule, member)
#define METRES .max = 1e4, .unit = "m"
static const Field rule_fields[] = {
    {"on", &strewi_word_type, AT(on), .help = "The type of site.", .detail = strewi_site_names, .required = true},
    {"enabled", &strewi_boolean_type, AT(enabled), .help = "False switches the rule off.", .fallback = "true"},
    {"shape", &shape_type, AT(shape), .help = "Takes the sites from this shape, not from the layout.",
     .fallback = "null", .detail = &placed_shapes},
    {"terrain", &shape_type, AT(terrain),
     .help = "What sites off the grid stand on; `null` for flat ground. By default the ruleset's only terrain.",
     .fallback = "null", .detail = &terrains},
    {"let", &strewi_lets_type, AT(lets),
     .help = "Named values for its formulas and those of its entities. They may use one another."},
    {"where", &strewi_filter_type, AT(where), .help = "Keeps the sites whose facts match.",
     .detail = &strewi_filter_schema},
    {"avoid", &proximities_type, AT(avoid),
     .help = "Drops sites this near a shape, or the placements of a rule or an entity. Over a range, they come back "
             "gradually.",
     .unit = "m"},
    {"near", &proximities_type, AT(near), .help = "Keeps only sites this near. Over a range, they thin out.",
     .unit = "m"},
    {"mask", &shapes_type, AT(masks), .help = "Keeps each site with the chance that this mask or noise has there.",
     .detail = &masks},
    {"clump", &strewi_object_type, AT(clump), .help = "Keeps only sites in random round patches.",
     .detail = &clump_schema},
    {"exposed", &strewi_boolean_type, AT(exposed),
     .help = "Leaves out the points of a surface that are in the ground or inside another host."},
    {"at", &strewi_addresses_type, AT(at),
     .help = "Demands these sites: addresses, or positions among the filtered sites in reading order, where -1 is the "
             "last."},
    {"chance", &strewi_drawn_number_type, AT(chance), .help = "Takes each site with this chance.", .fallback = "1",
     .max = 1},
    {"count", &strewi_drawn_whole_type, AT(count), .help = "Demands this many random sites, beside any `at`.",
     .max = 1e8},
    {"budget", &strewi_drawn_number_type, AT(budget),
     .help = "Demands random sites until their entities' `cost` adds up to this.", .max = 1e8},
    {"density", &strewi_drawn_number_type, AT(density),
     .help = "Random points; on cells, the chance times a cell's area.", .max = 1e4, .unit = "per m²"},
    {"spacing", &spacing_type, AT(spacing),
     .help = "The least distance between its placements; `size` uses each variant's own. Alone, it packs an area or a "
             "surface.",
     .min = 0.001, METRES},
    {"every", &every_type, AT(every), .help = "Takes one site in so many, in reading order.", .max = 1e8},
    {"mode", &strewi_word_type, AT(mode),
     .help = "Whether `at`, the random fields or both apply. By default, whichever are given.", .detail = mode_names},
    {"per", &strewi_word_type, AT(per), .help = "Applies `at`, `count`, `budget` and `every` to each group.",
     .detail = strewi_group_names},
    {"same", &same_type, AT(same), .detail = strewi_group_names,
     .help = "Gives each group one draw, on every channel or on those named."},
    {"priority", &strewi_integer_type, AT(priority), .help = "Higher goes first when rules compete."},
    {"seed", &strewi_seed_type, AT(seed), .help = "Re-rolls the rule."},
    {"seeds", &seeds_type, AT(seeds), .detail = strewi_channel_names,
     .help = "Re-rolls one channel, or with `data.NAME` one number."},
    {"place", &place_type, 0, .help = "The entity; `A*` draws a variant. A map's piece is turned to fit."},
    {"pattern", &strewi_pattern_type, AT(pattern), .help = "Pieces along each run, or zones along the route."},
    {"stack", &strewi_stack_type, AT(stack), .help = "Storeys, or pieces, from the ground up."},
    {"height", &strewi_drawn_range_type, AT(height),
     .help = "Of the stack, drawn once for each building. With `pitch`: the height above the walls at which the roof "
             "is cut flat.",
     .min = 0.001, METRES},
    {"storeys", &strewi_drawn_whole_type, AT(storeys), .help = "Items in the stack, drawn once for each building.",
     .min = 1, .max = 1000},
    {"pitch", &strewi_drawn_range_type, AT(pitch),
     .help = "Makes a hipped roof of this slope on each building; 0 is flat.", .max = 85, .unit = "degrees"},
    {"overhang", &strewi_drawn_range_type, AT(overhang), .help = "How far a pitched roof reaches past the outline.",
     .max = 100, .unit = "m"},
    {"gable", &strewi_drawn_flag_type, AT(gable),
     .help = "Ends a pitched roof's ridges in gables; a number is the chance for each building.", .max = 1},
    {"fit", &strewi_word_type, AT(fit), .help = "How a pattern meets its length.", .detail = strewi_fit_names},
    {"filler", &strewi_reference_type, AT(filler), .help = "Stretched over what `\"fit\": \"whole\"` leaves."},
    {"symmetric", &strewi_boolean_type, AT(symmetric), .help = "Each run reads the same from both ends."},
    {"distinct", &strewi_boolean_type, AT(distinct), .help = "No two neighbours on a run draw the same variant."},
    {"true_widths", &strewi_boolean_type, AT(true_widths),
     .help = "Each variant of a pattern takes its own width, and not its base's."},
    {"bend", &strewi_boolean_type, AT(bend),
     .help = "Bends each piece's mesh along its line and over the ground, so that the pieces meet end to end."},
    {"join", &strewi_word_type, AT(join),
     .help = "Which neighbours a tile joins: across `open` sides, or those that pass `where`, as tiles with diagonals "
             "do by default.",
     .detail = join_names},
    {"rise", &strewi_number_type, AT(rise), .help = "Lifts each ring of a roof by this much over the ring outside it.",
     METRES},
    {"divide", &strewi_pair_type, AT(divide), .help = "Splits each cell into sub-cells, numbered in reading order.",
     .min = 1, .max = 32},
    {"spread", &strewi_integer_type, AT(spread), .help = "How far a zone flows from each site.", .max = 1e6,
     .unit = "cells"},
    {"follow", &strewi_word_type, AT(follow),
     .help = "How pieces meet terrain. By default a stack is `level` with its lowest point, a pattern is `stepped` "
             "unless it is bent, "
             "and all else stands on its pivot.",
     .detail = follow_names},
    {"align", &strewi_number_type, AT(align),
     .help = "0 stands upright and 1 square to the terrain, the surface or the placement. By default 0, but 1 on a "
             "placement.",
     .max = 1},
    {"against", &strewi_word_type, AT(against), .detail = against_names,
     .help = "Puts the back of each piece against a wall of the area, or two in a corner; or its top against the "
             "ceiling. Against `nothing`, it stands free, in the middle if it can."},
    {"hang", &strewi_range_type, AT(hang), .help = "Against a wall: the height of the piece's middle above the floor.",
     .min = 0.001, METRES},
    {"step", &strewi_number_type, AT(step),
     .help = "The distance between sites along a path, or round a host; there, by default a little more than a piece's "
             "width.",
     .min = 0.001, METRES},
    {"side", &strewi_word_type, AT(side),
     .help = "Of the path, looking along it. Sites face the path, or from its `center` along it. Round a host: its "
             "`front`, `back`, `left`, `right` or `both` of those two; by default all four.",
     .detail = roadside_names},
    {"setback", &strewi_number_type, AT(setback),
     .help = "From the path's edge, and for a pattern to the pieces' fronts; from a host to the front of what is round "
             "it; or from a wall to what is against it.",
     .min = -1e4, METRES},
    {"clearance", &strewi_number_type, AT(clearance),
     .help = "Kept free of other paths at junctions; by default half a line's width. Down the `center` of a layout's "
             "streets, the length of the junction pieces' arms.",
     METRES},
};
const Schema strewi_rule_schema = {"rule", sizeof(Rule), FIELDS(rule_fields), &strewi_variation_schema, NULL};

static Rule *add_rule(Reader *reader, Rule rule) {
    rule.name_index = strewi_namespace_find(&reader->rules, rule.name);
    PUSH(reader->arena, reader->ruleset->rules, rule);
    return &reader->ruleset->rules.items[reader->ruleset->rules.count - 1];
}

Rule *strewi_rule_imply(Reader *reader, const char *name, const Json *json, Origin origin, int source) {
    Rule rule;
    strewi_read_object(reader, &strewi_rule_schema, NULL, &rule);
    rule.variation.json = json;
    rule.name = name;
    rule.on = SITE_FIXTURE;
    rule.mode = MODE_RANDOM;
    rule.origin = origin;
    rule.source = source;
    rule.terrain = only_terrain(reader->ruleset);
    return add_rule(reader, rule);
}

static bool may_be_wall(const Entity *entity) {
    return entity->layer == LAYER_STRUCTURE || !entity->has_kind;
}

static bool stack_has_caps(const Ruleset *ruleset, const Rule *rule) {
    for (int i = 0; i < rule->stack.count; i++)
        for (int j = 0; j < rule->stack.items[i].item_count; j++)
            if (choice_given(&ruleset->entities[rule->stack.items[i].items[j].entity].cap))
                return true;
    return false;
}

static bool is_written(const Rule *rule, const char *field) {
    return strewi_written(rule->variation.json, field) != NULL;
}

static void note_selection_fields(Rule *rule) {
    rule->has_chance = is_written(rule, "chance");
    rule->has_count = is_written(rule, "count");
    rule->has_budget = is_written(rule, "budget");
    rule->has_height = is_written(rule, "height");
    rule->has_storeys = is_written(rule, "storeys");
    rule->has_terrain = is_written(rule, "terrain");
    rule->has_align = is_written(rule, "align");
    rule->has_pitch = rule->on == SITE_BLOCK && is_written(rule, "pitch");
    rule->has_side = is_written(rule, "side");
    rule->has_clearance = is_written(rule, "clearance");
    bool random = rule->has_chance || rule->has_count || rule->has_budget || rule->every[0] ||
                  is_written(rule, "density") || is_written(rule, "spacing");
    if (!is_written(rule, "mode"))
        rule->mode = !is_written(rule, "at") ? MODE_RANDOM : random ? MODE_BOTH : MODE_MANUAL;
    else if (rule->mode == MODE_BOTH && !random)
        rule->mode = MODE_MANUAL;
}

void strewi_rule_read(Reader *reader, const Json *json) {
    const Ruleset *ruleset = reader->ruleset;
    int errors = reader->diagnostics->error_count;
    Rule rule;
    strewi_read_object(reader, &strewi_rule_schema, json, &rule);
    rule.name = json->key;
    note_selection_fields(&rule);
    rule.on = rule.on == SITE_AREA && is_written(&rule, "against") ? SITE_AGAINST : rule.on;
    if (!is_written(&rule, "shape"))
        rule.shape = rule.on == SITE_PATH                                 ? ruleset->streets_shape
                     : (ON(WALL) | ON(CORNER) | ON(BLOCK)) >> rule.on & 1 ? ruleset->blocks_shape
                                                                          : -1;
    if (rule.shape >= 0 && ruleset->shapes[rule.shape].type == SHAPE_TERRAIN && !is_written(&rule, "terrain"))
        rule.terrain = rule.shape;
    else if (!is_written(&rule, "terrain"))
        rule.terrain = only_terrain(ruleset);
    /* Fields that could not be read would only give false messages about what is missing. */
    if (errors == reader->diagnostics->error_count)
        strewi_rule_check(reader, &rule);
    if (errors != reader->diagnostics->error_count || !rule.enabled)
        return;
    if (rule.on == SITE_WALL && rule.place.reference.given &&
        may_be_wall(&ruleset->entities[rule.place.reference.entity])) {
        rule.pattern = strewi_pattern_of(reader, rule.place.reference);
        rule.place.reference.given = false;
    }
    if (rule.on == SITE_PATH && rule.bend && rule.fit == FIT_DEFAULT)
        rule.fit = FIT_STRETCH;
    if (rule.on == SITE_FACE && rule.stack.count)
        rule.same[CHANNEL_SELECT] = GROUP_NONE; /* its sites are whole columns already */
    add_rule(reader, rule);
    if (rule.on == SITE_WALL && stack_has_caps(ruleset, &rule)) {
        Rule *caps = strewi_rule_imply(reader, rule.name, json, ORIGIN_CAPS, ruleset->rules.count - 1);
        caps->on = SITE_CORNER;
        caps->shape = rule.shape;
        caps->terrain = rule.terrain;
        caps->follow = rule.follow;
        caps->lets = rule.lets;
        caps->stack = rule.stack;
        caps->seed = rule.seed;
        caps->priority = rule.priority;
        caps->variation.material = rule.variation.material;
        memcpy(caps->seeds, rule.seeds, sizeof rule.seeds);
        memcpy(caps->same + 1, rule.same + 1, sizeof rule.same - sizeof rule.same[0]);
    }
}
