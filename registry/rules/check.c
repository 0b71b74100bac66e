/* A setting that could have no effect is an error, so that nobody tunes a dead field. */
#include "grammar/fit.h"
#include "registry/dead_fields.h"
#include "registry/ruleset.h"

#define ON_CELLS (ON(FLOOR) | ON(CEILING) | ON(BLOCK))
#define ON_RUNS (ON(WALL) | ON(DOORWAY) | ON(PATH))
#define ON_ZONES (ON(FLOOR) | ON(BLOCK) | ON(ROOM) | ON(ENTRY) | ON(EXIT) | ON(ROUTE))

static const struct {
    const char *field;
    unsigned sites;
    const char *needs, *or_needs;
} scopes[] = {
    {"shape", ON(FLOOR) | ON(BLOCK) | ON(WALL) | ON(CORNER) | ON(AREA) | ON(AGAINST) | ON(PATH) | ON(POINT), NULL,
     NULL},
    {"pattern", ON_RUNS | ON(ROUTE), NULL, NULL},
    {"stack", ON(WALL) | ON(DOORWAY) | ON(CORNER) | ON(FACE), NULL, NULL},
    {"height", ON(WALL) | ON(DOORWAY) | ON(CORNER), "stack", NULL},
    {"pitch", ON(BLOCK), NULL, NULL},
    {"overhang", ON(BLOCK), "pitch", NULL},
    {"gable", ON(BLOCK), "pitch", NULL},
    {"storeys", ON(WALL) | ON(DOORWAY) | ON(CORNER), "stack", NULL},
    {"fit", ON_RUNS, "pattern", "stack"},
    {"filler", ON_RUNS, "pattern", "stack"},
    {"symmetric", ON_RUNS, "pattern", "stack"},
    {"distinct", ON_RUNS, "pattern", "stack"},
    {"true_widths", ON(WALL) | ON(PATH), "pattern", "stack"},
    {"bend", ON(WALL) | ON(PATH), "pattern", "stack"},
    {"density", ON_CELLS | ON(AREA) | ON(AGAINST) | ON(SURFACE), NULL, NULL},
    {"exposed", ON(SURFACE), NULL, NULL},
    {"at", ~(ON(AREA) | ON(AGAINST) | ON(SURFACE) | ON(AROUND)), NULL, NULL},
    {"every", ~(ON(AREA) | ON(AGAINST) | ON(SURFACE) | ON(AROUND)), NULL, NULL},
    {"join", ON_CELLS, NULL, NULL},
    {"rise", ON(BLOCK), NULL, NULL},
    {"divide", ON_CELLS, NULL, NULL},
    {"spread", ON_ZONES, NULL, NULL},
    {"follow", ON(WALL) | ON(CORNER) | ON(AREA) | ON(PATH) | ON(POINT), NULL, NULL},
    {"align", ON(AREA) | ON(PATH) | ON(POINT) | ON(PLACEMENT) | ON(SURFACE), NULL, NULL},
    {"against", ON(AREA) | ON(AGAINST), NULL, NULL},
    {"hang", ON(AREA) | ON(AGAINST), "against", NULL},
    {"step", ON(PATH) | ON(AROUND), NULL, NULL},
    {"side", ON(PATH) | ON(AROUND), NULL, NULL},
    {"setback", ON(PATH) | ON(AROUND) | ON(AGAINST), NULL, NULL},
    {"clearance", ON(PATH), NULL, NULL},
};

static const char *const exclusive[][2] = {
    {"place", "pattern"}, {"place", "stack"},  {"pattern", "stack"}, {"height", "storeys"}, {"count", "budget"},
    {"step", "pattern"},  {"shape", "divide"}, {"shape", "join"},    {"shape", "rise"},     {"budget", "pattern"},
    {"budget", "stack"},  {"pitch", "rise"},   {"pitch", "divide"},  {"pitch", "join"}};

static const Json *field_of(const Rule *rule, const char *name) {
    return name ? strewi_written(rule->variation.json, name) : NULL;
}

static void check_scopes(Reader *reader, const Rule *rule) {
    for (int i = 0; i < COUNT_OF(scopes); i++) {
        const Json *field = field_of(rule, scopes[i].field);
        bool lays_place = rule->on == SITE_WALL && scopes[i].or_needs;
        if (field && rule->on == SITE_BLOCK && strcmp(scopes[i].field, "height") == 0)
            strewi_fields_refuse(reader, rule->variation.json, rule->has_pitch ? "" : "height", "without \"pitch\"");
        else if (field && rule->on == SITE_AGAINST && (scopes[i].sites & (ON(AREA) | ON(AGAINST))) == ON(AREA))
            strewi_error(reader->diagnostics, field->key_location, "\"%s\" does nothing with \"against\"",
                         scopes[i].field);
        else if (field && !(scopes[i].sites >> rule->on & 1))
            strewi_error(reader->diagnostics, field->key_location,
                         "\"%s\" does nothing on \"%s\"; it is for rules on %s", scopes[i].field,
                         strewi_site_names[rule->on], strewi_list_sites(reader->arena, scopes[i].sites));
        else if (field && scopes[i].needs && !lays_place && !field_of(rule, scopes[i].needs) &&
                 !field_of(rule, scopes[i].or_needs))
            strewi_error(reader->diagnostics, field->key_location, "\"%s\" does nothing without \"%s\"",
                         scopes[i].field, scopes[i].needs);
    }
    for (int i = 0; i < COUNT_OF(exclusive); i++)
        if (field_of(rule, exclusive[i][0]) && field_of(rule, exclusive[i][1]))
            strewi_error(reader->diagnostics, field_of(rule, exclusive[i][1])->key_location,
                         "a rule cannot have both \"%s\" and \"%s\"; remove one", exclusive[i][0], exclusive[i][1]);
}

static void check_needs(Reader *reader, const Rule *rule) {
    const Ruleset *ruleset = reader->ruleset;
    Diagnostics *diagnostics = reader->diagnostics;
    Location on = rule_location(rule, "on");
    if (!choice_given(&rule->place) && !rule_lays(rule))
        strewi_error(diagnostics, rule_location(rule, "place"),
                     "rule \"%s\" does not say what to place; add \"place\"%s", rule->name,
                     ON_RUNS >> rule->on & 1 ? ", \"pattern\" or \"stack\"" : "");
    /* A shape that failed has no name, and no type. */
    if ((rule->shape < 0 || ruleset->shapes[rule->shape].name) &&
        (rule->on == SITE_POINT) != (rule->shape >= 0 && ruleset->shapes[rule->shape].type == SHAPE_POINTS))
        strewi_error(diagnostics, rule_location(rule, rule->shape < 0 ? "on" : "shape"),
                     rule->on == SITE_POINT ? "a rule on \"point\" needs a \"shape\" that has \"points\""
                                            : "this shape has only points; use it with \"on\": \"point\"");
    else if (rule->shape < 0 && rule->on != SITE_PLACEMENT && rule->on != SITE_FACE && rule->on != SITE_AREA &&
             rule->on != SITE_SURFACE && rule->on != SITE_AROUND && !ruleset->has_layout)
        strewi_error(diagnostics, on, "there are no \"%s\" sites without a \"layout\"%s", strewi_site_names[rule->on],
                     scopes[0].sites >> rule->on & 1 ? "; add one, or give the rule a \"shape\"" : "; add one");
    if (rule->shape < 0 && ruleset->has_layout &&
        (rule->on == SITE_PATH || ((rule->on == SITE_AREA || rule->on == SITE_AGAINST) && ruleset->blocks_shape >= 0)))
        strewi_error(diagnostics, on, "this rule needs a \"shape\" to take its sites from");
    if ((rule_scatters(rule) || (rule->on == SITE_AGAINST && rule->against != AGAINST_CORNER)) && !rule->has_count &&
        !rule->has_budget && !field_of(rule, "density") && !field_of(rule, "spacing"))
        strewi_error(diagnostics, on,
                     "%s has no points until it is given a \"density\", \"spacing\", \"count\" or \"budget\"",
                     rule->on == SITE_SURFACE ? "a surface" : "an area");
    if (rule->on == SITE_PATH && !rule->pattern.count && rule->step <= 0)
        strewi_error(diagnostics, on, "a rule on a path needs a \"step\" or a \"pattern\"");
    if (rule->mode == MODE_MANUAL && !field_of(rule, "at"))
        strewi_error(diagnostics, rule_location(rule, "mode"), "this mode needs \"at\", which lists the sites");
    if (rule->per && !field_of(rule, "at") && !rule->has_count && !rule->has_budget && !rule->every[0])
        strewi_error(diagnostics, rule_location(rule, "per"),
                     "\"per\" does nothing without \"at\", \"count\", \"budget\" or \"every\"");
    if (rule->fit != FIT_WHOLE && rule->filler.given)
        strewi_error(diagnostics, rule->filler.location, "only \"fit\": \"whole\" leaves anything for a filler");
    if (rule->has_budget && rule->same[CHANNEL_VARIANT])
        strewi_error(
            diagnostics, rule_location(rule, "same"),
            "a budget ends with whichever variant it can afford, so they cannot all be the same; use \"count\"");
    if (rule->has_budget && rule->place.map.count && !rule->place.by_marker)
        strewi_error(diagnostics, rule->place.location,
                     "a budget is spent on one entity and its variants, or on one for each type of marker, not on a "
                     "map by topology");
    if (rule->shape >= 0 && ruleset->shapes[rule->shape].type == SHAPE_TERRAIN && rule->on != SITE_AREA &&
        rule->on != SITE_FLOOR)
        strewi_error(diagnostics, rule_location(rule, "shape"),
                     "a terrain has no outline; only \"area\" and \"floor\" can use it");
}

static void check_ground(Reader *reader, const Rule *rule) {
    const Ruleset *ruleset = reader->ruleset;
    const Shape *shape = rule->shape >= 0 ? &ruleset->shapes[rule->shape] : NULL;
    bool off_grid = shape || (rule->on == SITE_AREA && !ruleset->has_layout) || rule->exposed;
    if (off_grid && rule->terrain < 0 && !field_of(rule, "terrain") && ruleset->terrain_count > 1)
        strewi_error(reader->diagnostics, rule_location(rule, "on"),
                     "there are several terrains; name the one that rule \"%s\" stands on with \"terrain\", or give "
                     "null for flat ground",
                     rule->name);
    if (rule->on == SITE_SURFACE && !rule->exposed && field_of(rule, "terrain") && !field_of(rule, "exposed"))
        strewi_error(reader->diagnostics, field_of(rule, "terrain")->key_location,
                     "\"terrain\" does nothing on a surface without \"exposed\"");
    if (shape && shape->outlines.count && shape->type == SHAPE_PATH && shape->width <= 0 &&
        (rule->on == SITE_AREA || rule_makes_slabs(rule)))
        strewi_error(reader->diagnostics, rule_location(rule, "shape"), "path \"%s\" has no area; give it a \"width\"",
                     shape->name);
}

static void check_roof(Reader *reader, const Rule *rule) {
    const Shape *shape = rule->shape >= 0 ? &reader->ruleset->shapes[rule->shape] : NULL;
    if (rule->has_pitch && shape && shape->name && shape->type == SHAPE_PATH)
        strewi_error(reader->diagnostics, rule_location(rule, "pitch"),
                     "a pitched roof needs a polygon, and \"%s\" is a path", shape->name);
    if (rule->has_pitch && !rule->variation.formulas[SETTING_PITCH] && rule->pitch.max <= 0)
        strewi_fields_refuse(reader, rule->variation.json, "gable height",
                             "to a roof that is flat; raise its \"pitch\"");
}

static void check_furniture(Reader *reader, const Rule *rule) {
    const Shape *shape = rule->shape >= 0 ? &reader->ruleset->shapes[rule->shape] : NULL;
    const bool is_of_hosts = rule->side == ROADSIDE_FRONT || rule->side == ROADSIDE_BACK,
               is_of_paths = rule->side == ROADSIDE_ALTERNATE || rule->side == ROADSIDE_CENTER;
    if ((rule->on == SITE_PATH && is_of_hosts) || (rule->on == SITE_AROUND && is_of_paths))
        strewi_error(reader->diagnostics, rule_location(rule, "side"), "%s",
                     is_of_hosts ? "a path has no such side; use both, left, right, alternate or center"
                                 : "a host has no such side; use front, back, left, right or both");
    if (rule->on != SITE_AGAINST)
        return;
    if (shape && shape->name && shape->type != SHAPE_POLYGON)
        strewi_error(reader->diagnostics, rule_location(rule, "shape"),
                     "\"against\" needs a room, and \"%s\" is no polygon", shape->name);
    if (!rule_backs_onto_walls(rule))
        strewi_fields_refuse(reader, rule->variation.json, "hang setback",
                             "unless \"against\" is \"wall\" or \"corner\"");
}

static bool takes_address(const Rule *rule, AddressKind kind) {
    if (kind == ADDRESS_ANCHOR || rule->on == SITE_PLACEMENT)
        return true;
    if (kind == ADDRESS_SHAPE || rule->shape >= 0)
        return kind == ADDRESS_SHAPE && (rule->shape >= 0 || (ON_RUNS | ON(FACE) | ON(CORNER)) >> rule->on & 1);
    return kind == (rule->on == SITE_CORNER                ? ADDRESS_CORNER
                    : (ON_RUNS | ON(FACE)) >> rule->on & 1 ? ADDRESS_SIDE
                                                           : ADDRESS_CELL);
}

void strewi_rule_check(Reader *reader, const Rule *rule) {
    check_scopes(reader, rule);
    check_needs(reader, rule);
    check_ground(reader, rule);
    check_roof(reader, rule);
    check_furniture(reader, rule);
    strewi_filter_check(reader, &rule->where, (SiteType)rule->on);
    for (int i = 0; i < rule->at.count; i++)
        if (!takes_address(rule, (AddressKind)rule->at.items[i].address.kind))
            strewi_error(reader->diagnostics, rule->at.items[i].location, "a rule on \"%s\" takes addresses such as %s",
                         strewi_site_names[rule->on],
                         rule->shape >= 0
                             ? strewi_format(reader->arena, "%s/2", reader->ruleset->shape_names[rule->shape])
                         : takes_address(rule, ADDRESS_CORNER) ? "3,4/NW"
                         : takes_address(rule, ADDRESS_SIDE)   ? "3,4/N"
                                                               : "3,4");
    const Reference *single = &rule->place.reference;
    bool zone = single->given && reader->ruleset->entities[single->entity].is_zone;
    if (zone && (!(ON_ZONES >> rule->on & 1) || rule->shape >= 0))
        strewi_error(reader->diagnostics, single->location,
                     "a zone marks cells of the layout, so its rule must be on %s",
                     strewi_list_sites(reader->arena, ON_ZONES));
    const Entity *entity = single->given ? &reader->ruleset->entities[single->entity] : NULL;
    if (rule_makes_slabs(rule) &&
        (!entity || !entity_can_be_slab(entity) || (single->varies && entity->variants.count)))
        strewi_error(reader->diagnostics, rule->place.location,
                     "%s is made to its outline; name one entity with a \"color\" or "
                     "\"materials\" and no mesh, and vary it with \"material\"%s",
                     rule->has_pitch ? "a pitched roof" : "a shape's floor or roof",
                     rule->shape < 0 ? ". To build a roof of a kit's pieces, use \"rise\"" : "");
    if (rule->spread && !zone)
        strewi_error(reader->diagnostics, rule_location(rule, "spread"), "only a zone spreads");
}

static void refuse_fields(Reader *reader, const Rule *rule, const char *const *fields, int count, const char *target) {
    for (int i = 0; i < count; i++) {
        const Json *field = strewi_written(rule->variation.json, fields[i]);
        if (field)
            strewi_error(reader->diagnostics, field->key_location, "\"%s\" does nothing to %s", fields[i], target);
    }
}

/* Ground is cut by what is known of every spot before anything is placed. */
static void check_cut(Reader *reader, const Rule *rule) {
    static const char *const drawing[] = {"clump"};
    refuse_fields(reader, rule, drawing, COUNT_OF(drawing), "the floor of a terrain or a path; cut it with a \"mask\"");
    bool measures = false;
    for (int i = 0; i < rule->where.count; i++)
        measures |= rule->where.items[i].test && rule->where.items[i].test->measures_placements;
    for (int i = 0; i < rule_proximity_count(rule); i++) {
        const Proximity *proximity = rule_proximity(rule, i);
        const bool is_margin = i < rule->avoid.count + rule->near.count;
        const CompiledFormula *margin = proximity->formula ? formulas_find(&rule->formulas, proximity->formula) : NULL;
        measures |= margin && margin->measures_placements;
        if (proximity_has_placements(proximity) && (is_margin || measures))
            strewi_error(reader->diagnostics, proximity->location,
                         "the floor of a terrain or a path is cut along shapes, and \"%s\" names placements; name a "
                         "shape, or give both rules one \"mask\"",
                         proximity->name);
    }
}

void strewi_rule_check_linked(Reader *reader, const Rule *rule) {
    static const char *const posing[] = {"offset", "yaw", "rotate", "scale", "material", "data"};
    static const char *const picking[] = {"every", "spacing", "clump"};
    const Json *terrain = rule->origin == ORIGIN_WRITTEN && rule->terrain >= 0 ? field_of(rule, "terrain") : NULL;
    if (terrain && rule->shape < 0 && reader->ruleset->has_layout && reader->ruleset->blocks_shape < 0 &&
        rule->on != SITE_SURFACE && rule->on != SITE_PLACEMENT && !rule_reads(rule, FACT_SLOPE))
        strewi_error(reader->diagnostics, terrain->key_location,
                     "\"terrain\" does nothing on the grid, which is flat; give the rule a \"shape\"");
    if (rule_is_cut(reader->ruleset, rule))
        check_cut(reader, rule);
    if (rule->marks_zones)
        refuse_fields(reader, rule, posing, COUNT_OF(posing), "a zone, which only marks cells");
    if (rule->on == SITE_ROUTE && rule->pattern.count)
        refuse_fields(reader, rule, picking, COUNT_OF(picking), "a pattern along the route; give its zones \"steps\"");
    const Reference *single = &rule->place.reference;
    const Entity *entity = single->given ? &reader->ruleset->entities[single->entity] : NULL;
    if (entity && !entity->appears && entity->level.material_count && !entity->parts.count && !entity->variants.count &&
        !entity->is_zone && !entity->level.blocking && !rule_makes_slabs(rule))
        strewi_warning(reader->diagnostics, single->location,
                       "\"%s\" shows nothing, and only lends its look; name it in \"material\"", entity->level.name);
}
