/* "contour": the polygon where a mask or a terrain is above a value. */
#include "geometry/landscape/contour.h"
#include "registry/ruleset.h"
#include "registry/shapes/derived/derived.h"

static bool has_ends(Bounds bounds) {
    return bounds_area(bounds) < INFINITY;
}

static bool link_contour(Reader *reader, Recipe *recipe) {
    const Ruleset *ruleset = reader->ruleset;
    WrittenShape *written = &recipe->written;
    if (!strewi_recipe_link(reader, recipe, written->contour, 1U << SHAPE_MASK | 1U << SHAPE_TERRAIN))
        return false;
    const Shape *source = &ruleset->shapes[recipe->links.items[0].shape];
    recipe->follows_seed = source->mask && !source->mask->image.values && !source->mask->own_seed;
    if (source->mask && !(written->value >= 0 && written->value < 1))
        return strewi_error(reader->diagnostics, strewi_location_of(written->json, "value"),
                            "a mask is from 0 to 1, so this \"value\" must be at least 0 and under 1");
    if (source->terrain && !shape_has(written, "value"))
        return strewi_error(reader->diagnostics, written->contour->location,
                            "the contour of a terrain needs \"value\": an altitude in metres");
    if (!shape_has(written, "bounds"))
        written->bounds = has_ends(source->bounds) || only_terrain(ruleset) < 0
                              ? source->bounds
                              : ruleset->shapes[only_terrain(ruleset)].bounds;
    return has_ends(written->bounds) ||
           strewi_error(reader->diagnostics, written->contour->location,
                        "\"%s\" has no end, so its contour needs \"bounds\"", source->name);
}

static bool make_contour(const Making *making, const Recipe *recipe, Shape *shape) {
    const WrittenShape *written = &recipe->written;
    const ContourRequest request = {&making->shapes[recipe->links.items[0].shape], making->seed, written->bounds,
                                    written->value, written->invert};
    if (!strewi_contour_trace(making->arena, &request, MAX_SHAPE_POINTS / 4, shape))
        return strewi_error(making->diagnostics, shape->location,
                            "this contour has over the limit of %d points; give it smaller \"bounds\"",
                            MAX_SHAPE_POINTS / 4);
    if (making->warns && !shape->outlines.count)
        strewi_warning(making->diagnostics, strewi_location_of(written->json, "value"),
                       "\"%s\" is empty, as \"%s\" is nowhere %s %s", shape->name, request.source->name,
                       written->invert ? "below" : "above", NUMBER_TEXT(written->value));
    return true;
}

const Derivation strewi_contour_derivation = {link_contour, make_contour, SHAPE_POLYGON};
