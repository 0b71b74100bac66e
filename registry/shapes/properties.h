/* What each format of file says of its features. */
#ifndef STREW_REGISTRY_SHAPES_PROPERTIES_H
#define STREW_REGISTRY_SHAPES_PROPERTIES_H

#include "registry/shapes/files.h"

/* What a comma in a number is. One that may be decimal is, unless it could part thousands. */
typedef enum { COMMA_IS_TEXT, COMMA_MAY_BE_DECIMAL, COMMA_IS_DECIMAL } Comma;

/* The search for one property among a file's features. */
typedef struct {
    Arena *scratch;
    const MapFile *file;
    const char *name;
    Suggestion *suggestion; /* if there is one, it is offered each name that a feature has */
    /* What a table's reader has found out. */
    bool has_searched;
    int column;
    const int *tokens;
    Comma comma;
} Lookup;

/* Whether a name that a feature has is the one that is looked for. It must last as long as the suggestion. */
static inline bool lookup_matches(const Lookup *lookup, const char *name) {
    if (lookup->suggestion)
        strewi_suggestion_offer(lookup->suggestion, name);
    return strcmp(name, lookup->name) == 0;
}

/* The value as text, or NULL. `feature` is what the format gave to draw_feature. */
typedef const char *PropertyReader(Lookup *lookup, int feature);
PropertyReader strewi_geojson_property, strewi_tiled_property, strewi_svg_property, strewi_csv_property,
    strewi_houdini_property;

/* The same for any format. An empty value is none. */
const char *strewi_lookup_text(Lookup *lookup, int feature);
/* What such a text spells, or NaN. */
double strewi_lookup_number(const Lookup *lookup, const char *text);

/* Whether so many bytes spell a finite number, as people and spreadsheets write one. */
bool strewi_number_spelt(Arena *arena, const char *text, size_t length, bool has_decimal_comma, double *number);
/* Whether they look like 1,234. */
bool strewi_may_be_thousands(const char *text, size_t length);

#endif
