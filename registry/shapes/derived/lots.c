/* "lots": pieces along a frontage. */
#include "geometry/landscape/lots.h"
#include "registry/ruleset.h"
#include "registry/shapes/derived/derived.h"

#define LEAST_SIZE 0.1

/* Among the links, after the ground and the front. */
enum { FIRST_AVOIDED = 2 };

static bool link_lots(Reader *reader, Recipe *recipe) {
    const WrittenShape *written = &recipe->written;
    if (!strewi_range_type.read(reader, &(Field){"width", &strewi_range_type, .max = 1e4, .unit = "m"}, written->width,
                                &recipe->width))
        return false;
    const bool is_narrow = recipe->width.min < written->depth.min;
    recipe->follows_seed = !shape_has(written, "seed") &&
                           (recipe->width.min < recipe->width.max || written->depth.min < written->depth.max);
    if ((is_narrow ? recipe->width.min : written->depth.min) < 2 * written->inset + LEAST_SIZE)
        return strewi_error(reader->diagnostics, strewi_location_of(written->json, is_narrow ? "width" : "depth"),
                            "a lot loses its \"inset\" on every side, so this must be at least %s",
                            NUMBER_TEXT(2 * written->inset + LEAST_SIZE));
    return strewi_recipe_link(reader, recipe, written->lots, 1U << SHAPE_POLYGON | 1U << SHAPE_TERRAIN) &&
           strewi_recipe_link(reader, recipe, written->front, 1U << SHAPE_PATH) &&
           strewi_recipe_link_avoided(reader, recipe, 1U << SHAPE_POLYGON | 1U << SHAPE_PATH);
}

static bool make_lots(const Making *making, const Recipe *recipe, Shape *shape) {
    const WrittenShape *written = &recipe->written;
    const int64_t seed = shape_has(written, "seed") ? written->seed : making->seed;
    const LotRequest request = {&making->shapes[recipe->links.items[0].shape],
                                &making->shapes[recipe->links.items[1].shape],
                                recipe->width,
                                written->depth,
                                written->inset,
                                hash_join(hash_name(shape->name), (uint64_t)seed),
                                strewi_recipe_avoided(making, recipe, FIRST_AVOIDED),
                                recipe->links.count - FIRST_AVOIDED};
    if (!strewi_lots_lay(making->arena, &request, MAX_SHAPE_POINTS, shape))
        return strewi_error(making->diagnostics, shape->location,
                            "these are over the limit of %d lots; make them wider", MAX_SHAPE_POINTS / 4);
    if (making->warns && !shape->outlines.count)
        strewi_warning(making->diagnostics, shape->location,
                       "\"%s\" is empty, as no lot fits in \"%s\" beside \"%s\"; make them smaller, or bring the two "
                       "together",
                       shape->name, request.ground->name, request.front->name);
    return true;
}

const Derivation strewi_lots_derivation = {link_lots, make_lots, SHAPE_POLYGON};
