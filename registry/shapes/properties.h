/* What each format of file says of its features. */
#ifndef STREW_REGISTRY_SHAPES_PROPERTIES_H
#define STREW_REGISTRY_SHAPES_PROPERTIES_H

#include "registry/shapes/files.h"

/* The search for one property among a file's features. */
typedef struct {
    Arena *scratch;
    const MapFile *file;
    const char *name;
    Suggestion *suggestion; /* if there is one, it is offered each name that a feature has */
} Lookup;

/* Whether a name that a feature has is the one that is looked for. It must last as long as the suggestion. */
static inline bool lookup_matches(const Lookup *lookup, const char *name) {
    if (lookup->suggestion)
        strewi_suggestion_offer(lookup->suggestion, name);
    return strcmp(name, lookup->name) == 0;
}

/* The value as text, or NULL. `feature` is what the format gave to draw_feature. */
typedef const char *PropertyReader(const Lookup *lookup, int feature);
PropertyReader strewi_geojson_property, strewi_tiled_property, strewi_svg_property;

/* Whether so many bytes spell a finite number, as people and spreadsheets write one. */
bool strewi_number_spelt(Arena *arena, const char *text, size_t length, bool has_decimal_comma, double *number);

#endif
