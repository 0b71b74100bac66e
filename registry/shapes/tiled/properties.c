/* An object's custom properties, then its template's and its layer's, and last its name, class, id and rotation. */
#include "registry/shapes/properties.h"

#include "registry/shapes/tiled/tiled.h"

/* TMX holds them in a list, and JSON as children. TMX writes a text of several lines as the element's own. */
static const char *custom_property(const Lookup *lookup, const XmlElement *owner) {
    const XmlElement *list = strewi_xml_child(owner, "properties") ? strewi_xml_child(owner, "properties") : owner;
    for (int i = 1; list && i < list->size; i += list[i].size)
        if (strcmp(list[i].tag, "property") == 0 && lookup_matches(lookup, strewi_tiled_text(&list[i], "name")))
            return strewi_xml_attribute(&list[i], "value") ? strewi_xml_attribute(&list[i], "value") : list[i].text;
    return NULL;
}

const char *strewi_tiled_property(Lookup *lookup, int feature) {
    const TiledMap *map = lookup->file->tiled;
    const TiledObject *object = &map->objects.items[feature];
    const XmlElement *const owners[] = {object->element, object->template_object,
                                        map->layers.items[object->layer].element};
    const char *text = NULL;
    for (int i = 0; i < COUNT_OF(owners) && !text; i++)
        text = custom_property(lookup, owners[i]);
    return text                                 ? text
           : lookup_matches(lookup, "name")     ? object->name
           : lookup_matches(lookup, "class")    ? object->class_name
           : lookup_matches(lookup, "id")       ? object->id
           : lookup_matches(lookup, "layer")    ? map->layers.items[object->layer].name
           : lookup_matches(lookup, "rotation") ? strewi_xml_attribute(object->element, "rotation")
                                                : NULL;
}
