#include "registry/rules/filter.h"

#include "registry/ruleset.h"

#include <stdlib.h>
#include <string.h>

const char *const strewi_site_names[] = {"floor", "ceiling",   "block",  "wall",    "corner", "face",  "doorway",
                                         "room",  "stair",     "marker", "entry",   "exit",   "route", "area",
                                         "path",  "placement", "point",  "surface", "around", NULL,    "area"};

static const char *const behind_names[] = {"floor", "block", "nothing", NULL};
static const char *const color_names[] = {"red", "green", "blue", "alpha", NULL};
static const char *const facing_names[] = {"N", "E", "S", "W", NULL};

static bool read_words(Reader *reader, const Field *field, const Json *json, void *value) {
    for (int i = 0; i < item_count(json); i++) {
        int word = -1;
        if (strewi_word_type.read(reader, field, item_at(json, i), &word))
            ((Clause *)value)->bits |= (uint64_t)1 << word;
    }
    return true;
}

static bool read_flag(Reader *reader, const Field *field, const Json *json, void *value) {
    bool set = false, read = strewi_boolean_type.read(reader, field, json, &set);
    ((Clause *)value)->bits = (uint64_t)1 << set;
    return read;
}

static bool read_numbers(Reader *reader, const Field *field, const Json *json, void *value) {
    bool one_range = json->type == JSON_ARRAY && json->count == 2 && json->items[0].type != JSON_ARRAY &&
                     json->items[1].type != JSON_ARRAY;
    for (int i = 0; i < (one_range ? 1 : item_count(json)); i++) {
        Range range;
        if (strewi_range_type.read(reader, field, one_range ? json : item_at(json, i), &range))
            PUSH(reader->arena, ((Clause *)value)->ranges, range);
    }
    return true;
}

static void mark_family(const Entity *entities, Reference reference, bool *set, bool *followed) {
    const Entity *entity = &entities[reference.entity];
    set[reference.entity] = true;
    if (followed[reference.entity] || !(reference.varies || entity->always_draws))
        return;
    followed[reference.entity] = true;
    for (int i = 0; i < entity->variants.count; i++)
        mark_family(entities, entity->variants.items[i].reference, set, followed);
}

void strewi_family_mark(Reader *reader, Reference reference, bool *set) {
    mark_family(reader->ruleset->entities, reference, set,
                ALLOCATE(reader->arena, bool, reader->ruleset->entity_count));
}

static void add_entity(Reader *reader, Clause *clause, const Json *name) {
    const Ruleset *ruleset = reader->ruleset;
    Reference reference;
    if (!strewi_reference_parse(reader, name->text, name->location, &reference))
        return;
    strewi_family_mark(reader, reference, clause->set);
    if (clause->fact == FACT_ZONE && !ruleset->entities[reference.entity].is_zone)
        strewi_error(reader->diagnostics, name->location, "\"%s\" is not a zone; give it \"kind\": \"zone\"",
                     name->text);
    for (int i = 0; i < ruleset->zones.count; i++)
        clause->bits |= (uint64_t)clause->set[ruleset->zones.items[i]] << i;
}

static void add_room(Reader *reader, Clause *clause, const Json *name) {
    const Ruleset *ruleset = reader->ruleset;
    Suggestion suggestion = {.misspelt = name->text};
    bool found = false;
    for (int i = 0; i < ruleset->entity_count; i++) {
        const Entity *entity = &ruleset->entities[i];
        bool match = strcmp(name->text, "*") == 0 || strcmp(entity->type, name->text) == 0 ||
                     strcmp(entity->level.name, name->text) == 0;
        clause->set[i] |= match;
        found |= match;
    }
    for (int i = 0; i < ruleset->entity_count && !found; i++) {
        strewi_suggestion_offer(&suggestion, ruleset->entities[i].type);
        strewi_suggestion_offer(&suggestion, ruleset->entities[i].level.name);
    }
    if (!found)
        strewi_error(reader->diagnostics, name->location, "no room has the name or type \"%s\"%s", name->text,
                     strewi_suggestion_text(reader->arena, &suggestion));
}

static void add_node(Reader *reader, Clause *clause, const Json *name) {
    bool is_any = strcmp(name->text, "*") == 0 && reader->nodes.count;
    int node = is_any ? -1 : strewi_node_require(reader, name->text, name->location);
    if (node >= 0)
        clause->set[node] = true;
    for (int i = 0; is_any && i < reader->nodes.count; i++)
        clause->set[i] = true;
}

static bool read_names(Reader *reader, const Field *field, const Json *json, void *value) {
    Clause *clause = value;
    clause->set = ALLOCATE(reader->arena, bool,
                           max_int(max_int(reader->entities.count, reader->nodes.count),
                                   max_int(reader->rules.count, reader->shapes.count)));
    for (int i = 0; i < item_count(json); i++) {
        const Json *name = item_at(json, i);
        if (name->type != JSON_STRING)
            return strewi_reject(reader, field, name);
        PUSH(reader->arena, clause->names, name->text);
        if (clause->fact == FACT_ROOM) {
            add_room(reader, clause, name);
        } else if (clause->fact == FACT_NODE) {
            add_node(reader, clause, name);
        } else if (clause->fact == FACT_ENTITY || clause->fact == FACT_ZONE) {
            add_entity(reader, clause, name);
        } else if (clause->fact == FACT_RULE || clause->fact == FACT_INSIDE) {
            int index = clause->fact == FACT_RULE
                            ? strewi_namespace_require(reader, &reader->rules, name->text, name->location)
                            : strewi_shape_require(reader, name->text, name->location, SOLID_SHAPES);
            if (index >= 0)
                clause->set[index] = true;
        }
    }
    return true;
}

static bool read_cells(Reader *reader, const Field *field, const Json *json, void *value) {
    const Field cells = {.name = field->name, .type = &strewi_cells_type};
    return strewi_cells_type.read(reader, &cells, json, &((Clause *)value)->cells);
}

static bool read_filter(Reader *reader, const Field *field, const Json *json, void *value);

static bool read_inverse(Reader *reader, const Field *field, const Json *json, void *value) {
    return read_filter(reader, field, json, &((Clause *)value)->inner);
}

static bool read_if(Reader *reader, const Field *field, const Json *json, void *value) {
    return strewi_condition_read(reader, field, json, &((Clause *)value)->formula);
}

static bool read_alternatives(Reader *reader, const Field *field, const Json *json, void *value) {
    for (int i = 0; i < item_count(json); i++) {
        Clause all = {.fact = FACT_ALL, .name = field->name, .location = item_at(json, i)->location};
        read_filter(reader, field, item_at(json, i), &all.inner);
        PUSH(reader->arena, ((Clause *)value)->inner, all);
    }
    return true;
}

#define OR_NOT(value)                                                                                                  \
    SCHEMA_EITHER(value, "\"type\":\"object\",\"additionalProperties\":false,\"properties\":{\"not\":{" value "}}")
#define NAMES_SCHEMA OR_NOT("\"type\":[\"string\",\"array\"]")
static const FieldType words_type = {"a word or a list of them", OR_NOT(SCHEMA_SEVERAL(SCHEMA_WORD)), read_words};
static const FieldType names_type = {"a name or a list of them", NAMES_SCHEMA, read_names};
static const FieldType cells_type = {"a cell or a list of them", NAMES_SCHEMA, read_cells};
static const FieldType flag_type = {"true or false", OR_NOT(SCHEMA_TYPE("boolean")), read_flag};
static const FieldType number_type = {"a number, [min, max], or a longer list of those",
                                      OR_NOT(SCHEMA_SEVERAL(SCHEMA_RANGE(SCHEMA_NUMBER))), read_numbers};
static const FieldType inverse_type = {"a filter", SCHEMA_OBJECT, read_inverse};
static const FieldType if_type = {"a formula, as in \"=slope < 30\"", "\"type\":[\"string\",\"boolean\"]", read_if};
static const FieldType alternatives_type = {"a list of filters", SCHEMA_SEVERAL(SCHEMA_OBJECT), read_alternatives};

#define measure_type number_type
#define index_type number_type
#define FACT_FIELD(constant, function, name, type, sites, column, words, its_unit, min, max, its_help)                 \
    {name, &type##_type, .help = (its_help), .detail = (words), .unit = (its_unit)},

/* By Fact. */
static const Field filter_fields[] = {
    EACH_FACT(FACT_FIELD){"not", &inverse_type, .detail = &strewi_filter_schema,
                          .help = "Passes where this filter does not. Any value may also be `{\"not\": value}`."},
    {"any", &alternatives_type, .detail = &strewi_filter_schema, .help = "Passes where one of these filters does."},
    {"if", &if_type, .help = "Passes where the formula is true, or any number but 0."},
};
const Schema strewi_filter_schema = {"filter", 0, FIELDS(filter_fields), .base = NULL};

/* "data.age" is a "data.NAME". */
static const char *row_name(Arena *arena, const char *name) {
    const char *dot = strchr(name, '.');
    return dot ? strewi_format(arena, "%.*s.NAME", (int)(dot - name), name) : name;
}

int strewi_fact_find(Arena *arena, const char *name) {
    const Field *field = strewi_find_field(&strewi_filter_schema, row_name(arena, name));
    return field ? (int)(field - filter_fields) : -1;
}

static int require_fact(Reader *reader, const Json *item) {
    const char *words[COUNT_OF(filter_fields) + 1] = {0};
    for (int i = 0; i < COUNT_OF(filter_fields); i++)
        words[i] = filter_fields[i].name;
    return strewi_read_word(reader, words, row_name(reader->arena, item->key), item->key_location, "where");
}

bool strewi_clause_begin(Reader *reader, Fact fact, const char *name, Location location, Clause *clause) {
    const char *dot = strchr(name, '.');
    *clause = (Clause){fact, name, .location = location};
    if (dot)
        clause->index = fact == FACT_DATA   ? strewi_data_name(reader, dot + 1, location)
                        : fact == FACT_MASK ? strewi_shape_require(reader, dot + 1, location, 1U << SHAPE_MASK)
                                            : strewi_read_word(reader, color_names, dot + 1, location, "color");
    return clause->index >= 0;
}

void strewi_fact_clauses(Arena *arena, const Ruleset *ruleset, Fact fact, Filter *clauses) {
    const char *name = filter_fields[fact].name, *dot = strchr(name, '.');
    if (!dot) {
        PUSH(arena, *clauses, ((Clause){fact, .name = name}));
        return;
    }
    const int count = fact == FACT_DATA   ? ruleset->data_names.count
                      : fact == FACT_MASK ? ruleset->shape_count
                                          : COUNT_OF(color_names) - 1;
    for (int i = 0; i < count; i++) {
        const char *member = fact == FACT_DATA   ? ruleset->data_names.items[i]
                             : fact == FACT_MASK ? ruleset->shape_names[i]
                                                 : color_names[i];
        if (fact != FACT_MASK || ruleset->shapes[i].type == SHAPE_MASK)
            PUSH(arena, *clauses,
                 ((Clause){fact, strewi_format(arena, "%.*s.%s", (int)(dot - name), name, member), .index = i}));
    }
}

bool strewi_clause_read(Reader *reader, const Json *json, Clause *clause) {
    const int errors = reader->diagnostics->error_count;
    const Field *field = &filter_fields[clause->fact];
    field->type->read(reader, field, json, clause);
    return errors == reader->diagnostics->error_count;
}

static Clause read_clause(Reader *reader, Clause clause, const Json *value) {
    const Json *inverse = clause.fact < FACT_NOT && value->count == 1 ? strewi_written(value, "not") : NULL;
    if (inverse) {
        Clause inner = read_clause(reader, clause, inverse);
        clause.fact = FACT_NOT;
        PUSH(reader->arena, clause.inner, inner);
    } else {
        strewi_clause_read(reader, value, &clause);
    }
    return clause;
}

/* Cheap facts come first, and messages about what emptied a rule do not depend on written order. */
static int compare_clauses(const void *a, const void *b) {
    const Clause *first = a, *second = b;
    return first->fact != second->fact ? (int)first->fact - (int)second->fact : strcmp(first->name, second->name);
}

static bool read_filter(Reader *reader, const Field *field, const Json *json, void *value) {
    Filter *filter = value;
    if (json->type != JSON_OBJECT)
        return strewi_reject(reader, field, json);
    for (const Json *item = json->items; item < json->items + json->count; item++) {
        Clause clause;
        int fact = require_fact(reader, item);
        if (fact < 0 || !strewi_clause_begin(reader, (Fact)fact, item->key, item->key_location, &clause))
            continue;
        clause = read_clause(reader, clause, item);
        PUSH(reader->arena, *filter, clause);
    }
    if (filter->count)
        qsort(filter->items, (size_t)filter->count, sizeof(Clause), compare_clauses);
    return true;
}
const FieldType strewi_filter_type = {"a filter, as in {\"topology\": \"U\"}", SCHEMA_OBJECT, read_filter};

unsigned strewi_fact_sites(Fact fact) {
#define FACT_SITES(constant, function, name, type, sites, ...) sites,
    static const unsigned sites[] = {EACH_FACT(FACT_SITES)};
    return fact < FACT_NOT ? sites[fact] : EVERY_SITE;
}

FactType strewi_fact_type(Fact fact) {
    enum { words = FACT_IS_MATCHED, names = words, cells = words, flag, number, measure, index };
#define FACT_TYPE(constant, function, name, type, ...) (FactType) type,
    static const FactType types[] = {EACH_FACT(FACT_TYPE)};
    return types[fact];
}

Range strewi_fact_bounds(Fact fact) {
#define FACT_BOUNDS(constant, function, name, type, sites, column, words, unit, min, max, help) {min, max},
    static const Range bounds[] = {EACH_FACT(FACT_BOUNDS)};
    return bounds[fact];
}

const char *strewi_fact_missing_text(Arena *arena, SiteType site, Fact fact, const char *name) {
    const char *type = site == SITE_FIXTURE ? "planned" : strewi_site_names[site];
    return strewi_format(arena, "%s %s site has no \"%s\"; it is for rules on %s", strchr("ae", *type) ? "an" : "a",
                         type, name, strewi_list_sites(arena, strewi_fact_sites(fact)));
}

void strewi_filter_check(Reader *reader, const Filter *filter, SiteType site) {
    for (int i = 0; i < filter->count; i++) {
        const Clause *clause = &filter->items[i];
        strewi_filter_check(reader, &clause->inner, site);
        if (!(strewi_fact_sites(clause->fact) >> site & 1))
            strewi_error(reader->diagnostics, clause->location, "%s",
                         strewi_fact_missing_text(reader->arena, site, clause->fact, clause->name));
    }
}

const Clause *strewi_filter_find(const Filter *filter, Fact fact) {
    for (int i = 0; i < filter->count; i++) {
        const Clause *clause =
            filter->items[i].fact == fact ? &filter->items[i] : strewi_filter_find(&filter->items[i].inner, fact);
        if (clause)
            return clause;
    }
    return NULL;
}

const char *strewi_list_sites(Arena *arena, unsigned sites) {
    const char *names[SITE_COUNT] = {0};
    for (int site = 0, count = 0; site < SITE_FIXTURE; site++)
        if (sites >> site & 1)
            names[count++] = strewi_site_names[site];
    return strewi_list_words(arena, names);
}
