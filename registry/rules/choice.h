/* How a ruleset says what to place, and how to vary it. Rules, parts and storeys share these. */
#ifndef STREW_REGISTRY_RULES_CHOICE_H
#define STREW_REGISTRY_RULES_CHOICE_H

#include "base/hash.h"
#include "grammar/pattern.h"
#include "registry/formulas/formula.h"
#include "registry/rules/settings.h"

/* "A" or "A*". */
typedef struct {
    bool given; /* false also after an error */
    bool varies;
    int entity;
    Location location;
} Reference;

typedef struct {
    Reference reference;
    uint64_t hash; /* of its name */
    float inverse_weight;
    const Formula *weight; /* or NULL. Where there is no site to work it out for, it counts as 1 */
} Variant;

/* For 32 random bits of the variant's own. The least score in a pool wins. */
static inline float variant_score(float inverse_weight, uint32_t bits) {
    return exponential_of(bits) * inverse_weight;
}

/* With a weight of 0 or less, a variant never wins. */
static inline float inverse_of_weight(double weight) {
    return weight > 0 ? (float)(1 / max_of(weight, 1e-9)) : INFINITY;
}

/* Sorted by name, without those of weight 0. */
typedef ARRAY(Variant) Pool;

typedef enum {
    /* Cells, by their open sides. */
    TOPOLOGY_O,
    TOPOLOGY_U,
    TOPOLOGY_I,
    TOPOLOGY_L,
    TOPOLOGY_T,
    TOPOLOGY_X,
    TOPOLOGY_ROOM,
    /* Corners, with T and X; and with the first two, tiles chosen from eight neighbours. */
    TOPOLOGY_OUTER,
    TOPOLOGY_INNER,
    TOPOLOGY_END,
    TOPOLOGY_SIDE,
    TOPOLOGY_CENTER,
    /* Faces. */
    TOPOLOGY_STRAIGHT,
    TOPOLOGY_CORNER,
    TOPOLOGY_CAP,
    /* Which end of its wall a corner `end` is, as seen from the front. A site keeps TOPOLOGY_END. */
    TOPOLOGY_LEFT,
    TOPOLOGY_RIGHT,
    TOPOLOGY_LADDER, /* a stair with no room for a flight */
    TOPOLOGY_OTHER,
    TOPOLOGY_MASK /* a key that spells its neighbours out */
} Topology;
/* Ends with NULL after "other". */
extern const char *const strewi_topology_names[];

typedef struct {
    int topology;
    int mask;            /* for TOPOLOGY_MASK */
    const Json *marker;  /* in a map by marker, the entry, whose key is a type; NULL for `other` */
    Reference reference; /* not given for null, which leaves the site empty */
} MapEntry;

/* One entity, or a map by topology or by type of marker. */
typedef struct {
    Reference reference;
    ARRAY(MapEntry) map;
    bool by_marker;
    Location location;
} Choice;

static inline bool choice_given(const Choice *choice) {
    return choice->reference.given || choice->map.count;
}

typedef ARRAY(Pattern) Patterns;

typedef enum { ALONG_RUN, UPRIGHT } PatternAxis;

/* A pattern whose items get their widths once the entities have sizes. */
typedef struct PatternUse {
    Pattern pattern;
    PatternAxis axis;
} PatternUse;

typedef struct {
    Range axes[3];
    bool uniform; /* one draw for all three */
} Scale;

/* A per-instance number. */
typedef struct {
    const Json *json;
    Range range, whole;
    double chance;
    enum { DATUM_RANGE, DATUM_WHOLE, DATUM_CHANCE } form;
    const Formula *formula; /* of its form's value, or NULL */
    int name;               /* index into the ruleset's data names */
} Datum;
typedef ARRAY(Datum) Data;

/* A bit for each name. */
static inline uint32_t data_bits(const Data *data) {
    uint32_t bits = 0;
    for (int i = 0; i < data->count; i++)
        bits |= 1U << data->items[i].name;
    return bits;
}

typedef struct Variation {
    const Json *json;
    Range offset[3], yaw, rotate[3];
    Scale scale;
    Pool material;
    Data data;
    const Formula *formulas[ALL_SETTINGS]; /* NULL where a setting has none */
} Variation;
extern const Schema strewi_variation_schema, strewi_datum_schema;

/* Returns false after an error. */
bool strewi_reference_parse(Reader *reader, const char *text, Location location, Reference *reference);
/* Reads `place` of a rule on markers, where a map may be by their types. */
bool strewi_marker_choice_read(Reader *reader, const Field *field, const Json *json, Choice *choice);
/* The types of marker that the ruleset has. */
Names strewi_marker_types(Reader *reader);
/* Reports a type that is not among them. */
void strewi_marker_missed(Reader *reader, const char *type, Location location);
/* The pattern `<A>` for a reference. */
Patterns strewi_pattern_of(Reader *reader, Reference reference);
/* The index of a data name, or -1 after an error. */
int strewi_data_name(Reader *reader, const char *name, Location location);
/* Reports a range of scales that holds 0. Returns false then. */
bool strewi_scale_check(Reader *reader, const Json *json, Range range);
/* Reports a whole number that would come out as another. Returns false then. */
bool strewi_datum_check(Reader *reader, const Json *number);

extern const FieldType strewi_reference_type, /* Reference */
    strewi_pool_type,                         /* Pool */
    strewi_weighed_pool_type,                 /* Pool, whose weights may be formulas */
    strewi_choice_type,                       /* Choice */
    strewi_pattern_type,                      /* Patterns */
    strewi_stack_type,                        /* Patterns */
    strewi_scale_type,                        /* Scale */
    strewi_data_type;                         /* Data */

#endif
