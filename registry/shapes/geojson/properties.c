/* A feature's properties, the members of their "tags", and its id. */
#include "registry/shapes/properties.h"

#include "registry/shapes/geojson/geojson.h"

static int find_member(const Lookup *lookup, const JsonWalk *json, int object) {
    if (!object || json->text[object] != '{')
        return 0;
    int tags = 0;
    for (int key = json_token(json, object + 1), value; !json_is_end(json, key); key = strewi_json_skip(json, value)) {
        value = strewi_json_skip(json, key);
        const char *name = lookup->suggestion ? strewi_json_scalar(lookup->scratch, json, key) : NULL;
        if (name ? lookup_matches(lookup, name) : strewi_json_says(lookup->scratch, json, key, lookup->name))
            return value;
        tags = json->text[value] == '{' && strewi_json_says(lookup->scratch, json, key, "tags") ? value : tags;
    }
    return find_member(lookup, json, tags);
}

const char *strewi_geojson_property(Lookup *lookup, int feature) {
    const GeoFile *file = lookup->file->geojson;
    if (feature < 0)
        return NULL;
    const GeoFeature *own = &file->features.items[feature];
    int value = find_member(lookup, &file->json, own->properties);
    value = !value && own->id && lookup_matches(lookup, "id") ? own->id : value;
    return value ? strewi_json_scalar(lookup->scratch, &file->json, value) : NULL;
}
