/* Field tables. One table for each ruleset object drives reading, validation, the JSON Schema and the reference. */
#ifndef STREW_REGISTRY_FIELDS_H
#define STREW_REGISTRY_FIELDS_H

#include "base/space/transform.h"
#include "base/table.h"
#include "base/text/json.h"
#include "base/text/text.h"

/* The names of one section of a ruleset, sorted, so that written order can affect nothing. */
typedef struct {
    const char *noun; /* "entity" */
    const Json **items;
    int count;
    Table indices;
} Namespace;

/* What reading a ruleset needs. */
typedef struct Reader {
    Arena *arena;
    Diagnostics *diagnostics;
    struct Ruleset *ruleset;
    const struct Document *document;
    Namespace entities, rules, shapes;
    Namespace nodes;                   /* of a flow, once its layout is being read */
    ARRAY(struct PatternUse) patterns; /* waiting for their entities' sizes */
    bool entities_sound;               /* they were read and linked without an error */
    bool has_junctions;                /* so an address may name a further side */
    struct MapFiles *map_files;        /* NULL until one is read */
    Table default_indices;
    ARRAY(void *) defaults; /* for each schema, an object with nothing written */
} Reader;

typedef struct Field Field;

/* Pieces of a type's JSON Schema. Each of the first four is a sign that is replaced for each field. */
#define SCHEMA_NUMBER "#" /* within the field's limits */
#define SCHEMA_WHOLE "%"  /* the same, whole */
#define SCHEMA_WORD "~"   /* one of the words of `detail` */
#define SCHEMA_OBJECT "@" /* an object of the Schema in `detail`, or any object without one */
#define SCHEMA_TYPE(name) "\"type\":\"" name "\""
#define SCHEMA_EITHER(first, second) "\"anyOf\":[{" first "},{" second "}]"
#define SCHEMA_LIST(item) "\"type\":\"array\",\"items\":{" item "}"
#define SCHEMA_TUPLE(count, item) SCHEMA_LIST(item) ",\"minItems\":" #count ",\"maxItems\":" #count
#define SCHEMA_SEVERAL(item) SCHEMA_EITHER(item, SCHEMA_LIST(item))
#define SCHEMA_RANGE(item) SCHEMA_EITHER(item, SCHEMA_TUPLE(2, item))
#define SCHEMA_MAP(item) "\"type\":\"object\",\"additionalProperties\":{" item "}"

typedef struct {
    const char *description; /* "a number": for messages and the reference */
    const char *json_schema; /* its members, without braces */
    /* Reports what is wrong, and then leaves `value` as it was or otherwise safe to use. */
    bool (*read)(Reader *reader, const Field *field, const Json *json, void *value);
} FieldType;

struct Field {
    const char *name;
    const FieldType *type;
    size_t offset;
    const char *help;
    const char *fallback; /* the default as JSON; NULL for zeros */
    double min, max;      /* of numbers; both 0 for a billion either way */
    const char *unit;
    const void *detail; /* the words of a choice, or the Schema of an object or of a list's items */
    bool required;
};

/* The C object that a schema fills starts with a `const Json *`: what was written, or NULL if nothing was. */
typedef struct Schema {
    const char *name; /* "rule" */
    size_t size;
    const Field *fields;
    int field_count;
    const struct Schema *base; /* more fields, for the start of the same object */
    const char *shorthand;     /* the field that a bare value stands for, or NULL */
} Schema;
#define FIELDS(table) table, COUNT_OF(table)

extern const FieldType strewi_boolean_type, /* bool */
    strewi_toggle_type,                     /* int, 0 or 1, for booleans with a third default */
    strewi_integer_type,                    /* int */
    strewi_seed_type,                       /* int64_t */
    strewi_number_type,                     /* double */
    strewi_range_type,                      /* Range */
    strewi_whole_range_type,                /* Range */
    strewi_pair_type,                       /* int[2]; one number stands for both */
    strewi_vector_type,                     /* Vector */
    strewi_ranges_type,                     /* Range[3] */
    strewi_text_type,                       /* const char * */
    strewi_word_type,                       /* int: an index into the words of `detail` */
    strewi_color_type,                      /* Color */
    strewi_free_object_type,                /* const Json * */
    strewi_object_type,                     /* the object of the Schema in `detail` */
    strewi_list_type,                       /* ARRAY of such objects; one may stand alone */
    strewi_map_type;                        /* the same from {name: object}, sorted by name */

/* Fills `object` with its defaults, then with what `json` says. With `json` NULL it only gets the defaults. */
void strewi_read_object(Reader *reader, const Schema *schema, const Json *json, void *object);
/* The field of this name in a schema or its bases, in any letter case, or NULL. */
const Field *strewi_find_field(const Schema *schema, const char *name);
/* Reports that the value is not what the field takes. Returns false. */
bool strewi_reject(Reader *reader, const Field *field, const Json *json);
/* The index of a fixed word in a list that ends with NULL, or -1 after an error. `what` names it in the message. */
int strewi_read_word(Reader *reader, const char *const *words, const char *word, Location location, const char *what);
/* A field of a ruleset object, in any letter case. NULL if it is not written. */
Json *strewi_written(const Json *object, const char *name);
/* Where a field's value is written, or else where its object is. */
Location strewi_location_of(const Json *object, const char *name);

/* A value that may be a list or a single item, as a list. */
static inline int item_count(const Json *json) {
    return json->type == JSON_ARRAY ? json->count : 1;
}

static inline const Json *item_at(const Json *json, int index) {
    return json->type == JSON_ARRAY ? &json->items[index] : json;
}

/* The fields of an object, sorted by key. NULL gives none. */
Namespace strewi_namespace(Arena *arena, const char *noun, const Json *object);
/* -1 if there is no such name. */
int strewi_namespace_find(const Namespace *names, const char *name);
/* -1 after an error that suggests a name. */
int strewi_namespace_require(Reader *reader, const Namespace *names, const char *name, Location location);

/* Past this, two written seeds could become one double. */
#define LARGEST_SEED ((INT64_C(1) << 53) - 1)

#endif
