/* The properties of a shape's features. A shape whose properties no rule reads pays nothing for them: when the first is
 * asked for, the shape is drawn again from its parsed file, to learn which feature made each part. */
#include "registry/shapes/properties.h"

#include "registry/ruleset.h"
#include "registry/shapes/drawing.h"

enum { MAX_SUGGESTING_FEATURES = 20000 };

double strewi_lookup_number(const Lookup *lookup, const char *text) {
    size_t length = strlen(text);
    bool has_decimal_comma = lookup->comma == COMMA_IS_DECIMAL ||
                             (lookup->comma == COMMA_MAY_BE_DECIMAL && !strewi_may_be_thousands(text, length));
    double number;
    return strewi_number_spelt(lookup->scratch, text, length, has_decimal_comma, &number) ? number
           : strewi_same_word(text, "true")                                               ? 1
           : strewi_same_word(text, "false")                                              ? 0
                                                                                          : NAN;
}

const char *strewi_lookup_text(Lookup *lookup, int feature) {
    static PropertyReader *const readers[] = {[MAP_SVG] = strewi_svg_property,
                                              [MAP_GEOJSON] = strewi_geojson_property,
                                              [MAP_TILED] = strewi_tiled_property,
                                              [MAP_CSV] = strewi_csv_property,
                                              [MAP_HOUDINI] = strewi_houdini_property};
    const char *text = readers[lookup->file->format](lookup, feature);
    /* GIS tools and spreadsheets write every column for every feature, with "" where it has no value. */
    return text && *text ? text : NULL;
}

const ShapeFeatures *strewi_features_keep(Reader *reader, const MapFile *file, const Drawing *drawing,
                                          const Shape *shape) {
    MapFiles *files = strewi_map_files(reader);
    ShapeFeatures *features = ALLOCATE(files->arena, ShapeFeatures, 1);
    const int count = drawing->features.count;
    *features = (ShapeFeatures){
        shape, file, {strewi_copy(files->arena, drawing->features.items, (size_t)count * sizeof(int)), count, count}};
    PUSH(files->arena, files->features, features);
    return features;
}

/* Returns whether any feature has it. */
static bool read_column(Arena *arena, Lookup *lookup, const Integers *features, Property *property) {
    double *numbers = ALLOCATE(arena, double, features->count);
    const char **texts = ALLOCATE(arena, const char *, features->count);
    bool is_found = false;
    for (int i = 0; i < features->count; i++) {
        const char *text = strewi_lookup_text(lookup, features->items[i]);
        texts[i] = text ? strewi_copy(arena, text, strlen(text)) : NULL;
        numbers[i] = text ? strewi_lookup_number(lookup, text) : NAN;
        is_found |= text != NULL;
    }
    *property = (Property){features->count, numbers, texts};
    return is_found;
}

static void suggest(Arena *arena, Lookup lookup, const Integers *features, Suggestion *suggestion) {
    lookup.suggestion = suggestion;
    lookup.has_searched = false;
    for (int i = 0; i < min_int(features->count, MAX_SUGGESTING_FEATURES); i++)
        strewi_lookup_text(&lookup, features->items[i]);
    if (suggestion->best)
        suggestion->best = strewi_copy(arena, suggestion->best, strlen(suggestion->best));
}

/* Of the value at each point or outline. */
static uint64_t column_hash(const Shape *shape, const char *name, const Property *property) {
    uint64_t hash = hash_name(name);
    for (int i = 0; i < (shape->points ? shape->points->count : shape->outlines.count); i++) {
        int feature = strewi_shape_feature_of(shape, i);
        hash = hash_join(hash, property->texts[feature] ? hash_name(property->texts[feature]) : 0);
    }
    return hash;
}

bool strewi_shape_property(Reader *reader, int index, const char *name, Property *property, Suggestion *suggestion) {
    Ruleset *ruleset = reader->ruleset;
    for (int i = 0; ruleset && i < ruleset->properties.count; i++)
        if (ruleset->properties.items[i].shape == index && strcmp(ruleset->properties.items[i].name, name) == 0) {
            *property = ruleset->properties.items[i].property;
            return true;
        }
    if (!ruleset || !reader->document || index < 0 || !ruleset->shapes[index].name)
        return false;
    Shape *shape = &ruleset->shapes[index];
    const ShapeFeatures *features = strewi_shape_features(reader, reader->shapes.items[index], shape);
    if (!features)
        return false;
    Lookup lookup = {strewi_arena_create(reader->arena), features->file, .name = name};
    bool is_found = read_column(reader->arena, &lookup, &features->features, property);
    if (is_found) {
        PUSH(reader->arena, ruleset->properties,
             (ReadProperty){index, strewi_copy(reader->arena, name, strlen(name)), *property});
        /* A sum, so that the order of the rules plays no part. */
        shape->property_hash += column_hash(shape, name, property);
    } else if (suggestion) {
        suggest(reader->arena, lookup, &features->features, suggestion);
    }
    strewi_arena_destroy(lookup.scratch);
    return is_found;
}
