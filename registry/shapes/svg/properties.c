/* A figure's attributes, or else those of the groups that hold it. `data-height` is also `height`, and comes first. */
#include "registry/shapes/properties.h"

#include "base/text/xml.h"

static const char *find_attribute(const Lookup *lookup, const XmlElement *element, const char *prefix) {
    size_t length = strlen(prefix);
    for (; element; element = xml_parent(element))
        for (const char *const *attribute = element->attributes; *attribute; attribute += 2)
            if (strncmp(attribute[0], prefix, length) == 0 && lookup_matches(lookup, attribute[0] + length))
                return attribute[1];
    return NULL;
}

const char *strewi_svg_property(Lookup *lookup, int feature) {
    const char *text = find_attribute(lookup, &lookup->file->tree[feature], "data-");
    return text ? text : find_attribute(lookup, &lookup->file->tree[feature], "");
}
