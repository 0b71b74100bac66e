/* Makes the derived shapes and flattens the ground: all of it when a ruleset is loaded, and for a plan only what its
 * seed or its layout changes. First come the shapes that the ground depends on, then the ground, and then the rest. */
#include "geometry/landscape/earthworks.h"
#include "registry/ruleset.h"
#include "registry/shapes/derived/derived.h"

typedef struct {
    const Making *making;
    const Ruleset *ruleset;
    const Earthwork *layout; /* or NULL */
    bool makes_all, has_new_seed;
    bool *is_new; /* by shape */
} Maker;

static bool has_new_links(const Maker *maker, const Recipe *recipe) {
    bool has = recipe->terrain >= 0 && recipe->written.via && maker->is_new[recipe->terrain];
    for (int i = 0; i < recipe->links.count; i++)
        has |= maker->is_new[recipe->links.items[i].shape];
    return has;
}

static bool make_some(const Maker *maker, bool early) {
    const DerivedShapes *derived = maker->ruleset->derived;
    for (int i = 0; i < derived->order.count; i++) {
        const int index = derived->order.items[i];
        const Recipe *recipe = derived->recipes[index];
        if (recipe->is_early != early || !recipe->derivation ||
            !(maker->makes_all || (maker->has_new_seed && recipe->follows_seed) || has_new_links(maker, recipe)))
            continue;
        maker->is_new[index] = true;
        maker->making->shapes[index] = recipe->unmade;
        if (!recipe->derivation->make(maker->making, recipe, &maker->making->shapes[index]))
            return false;
    }
    return true;
}

static void warn_if_off(const Making *making, const Shape *shape, double margin, const Shape *terrain) {
    if (making->warns && shape->outlines.count &&
        bounds_are_empty(bounds_intersection(bounds_grow(shape->bounds, margin), terrain->bounds)))
        strewi_warning(making->diagnostics, shape->location,
                       "\"%s\" is off the terrain \"%s\", so it flattens nothing; move it, or remove its \"flatten\"",
                       shape->name, terrain->name);
}

static bool flatten(const Maker *maker, int terrain) {
    const Making *making = maker->making;
    const DerivedShapes *derived = maker->ruleset->derived;
    Arena *scratch = strewi_arena_create(making->arena);
    ARRAY(Earthwork) works = {0};
    bool is_new = maker->makes_all || maker->layout;
    for (int i = 0; i < maker->ruleset->shape_count; i++) {
        const Recipe *recipe = derived->recipes[i];
        if (!recipe || !recipe->flattens || recipe->terrain != terrain)
            continue;
        const WrittenShape *written = &recipe->written;
        warn_if_off(making, &making->shapes[i], written->flatten, &making->shapes[terrain]);
        PUSH(scratch, works,
             (Earthwork){&making->shapes[i], written->flatten, written->grade, written->level,
                         .front = written->front ? &making->shapes[recipe->links.items[1].shape] : NULL});
        is_new |= maker->is_new[i];
    }
    if (maker->layout)
        PUSH(scratch, works, *maker->layout);
    Shape *shape = &making->shapes[terrain];
    int culprit = -1;
    maker->is_new[terrain] = is_new && works.count;
    Terrain *flattened = maker->is_new[terrain]
                             ? strewi_terrain_flatten(making->arena, shape, works.items, works.count, &culprit)
                         : derived->shapes ? derived->shapes[terrain].terrain
                                           : shape->terrain;
    shape->terrain = flattened ? flattened : shape->terrain;
    if (!flattened)
        strewi_error(
            making->diagnostics, works.items[culprit].shape->location,
            "with this, over the limit of %d million samples of \"%s\" are flattened; raise its \"resolution\"",
            MAX_PATCHES * PATCH_SQUARES * PATCH_SQUARES / 1000000, shape->name);
    strewi_arena_destroy(scratch);
    return flattened;
}

static bool make(const Maker *maker) {
    Shape *shapes = maker->making->shapes;
    for (int i = 0; i < maker->ruleset->shape_count; i++)
        shapes[i].terrain = maker->ruleset->derived->natural[i];
    bool is_made = make_some(maker, true);
    for (int i = 0; i < maker->ruleset->shape_count && is_made; i++)
        is_made = !shapes[i].terrain || flatten(maker, i);
    return is_made && make_some(maker, false);
}

/* Whether a shape may be another for another seed. A ruleset's shapes are few enough to be asked one by one. */
static bool follows_seed(const Ruleset *ruleset, int shape, bool sees_new_ground) {
    const DerivedShapes *derived = ruleset->derived;
    for (int i = 0; sees_new_ground && ruleset->shapes[shape].terrain && i < ruleset->shape_count; i++)
        if (derived->recipes[i] && derived->recipes[i]->flattens && derived->recipes[i]->terrain == shape &&
            derived->recipes[i]->follows_seed)
            return true;
    return derived->recipes[shape] && derived->recipes[shape]->follows_seed;
}

static void mark_seeded(const Ruleset *ruleset, bool early) {
    const DerivedShapes *derived = ruleset->derived;
    for (int i = 0; i < derived->order.count; i++) {
        Recipe *recipe = derived->recipes[derived->order.items[i]];
        if (recipe->is_early != early)
            continue;
        recipe->follows_seed |=
            recipe->written.via && recipe->terrain >= 0 && follows_seed(ruleset, recipe->terrain, !early);
        for (int j = 0; j < recipe->links.count; j++)
            recipe->follows_seed |= follows_seed(ruleset, recipe->links.items[j].shape, !early);
    }
}

const Avoided *strewi_recipe_avoided(const Making *making, const Recipe *recipe, int first) {
    Avoided *avoided = ALLOCATE(making->arena, Avoided, recipe->links.count - first);
    for (int i = first; i < recipe->links.count; i++)
        avoided[i - first] = (Avoided){&making->shapes[recipe->links.items[i].shape], recipe->links.items[i].distance};
    return avoided;
}

bool strewi_shapes_make(const Making *making, const Ruleset *ruleset) {
    mark_seeded(ruleset, true);
    mark_seeded(ruleset, false);
    return make(
        &(Maker){making, ruleset, .makes_all = true, .is_new = ALLOCATE(making->arena, bool, ruleset->shape_count)});
}

bool strewi_shape_follows_seed(const Ruleset *ruleset, int shape) {
    return follows_seed(ruleset, shape, true);
}

bool strewi_shapes_remake(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, int64_t seed,
                          const Earthwork *layout, Shape *shapes) {
    const DerivedShapes *derived = ruleset->derived;
    if (!layout && (!derived->order.count || seed == ruleset->seed))
        return true;
    const Making making = {arena, diagnostics, seed,
                           .shapes = strewi_copy(arena, derived->shapes, (size_t)ruleset->shape_count * sizeof(Shape))};
    const Maker maker = {
        &making, ruleset, layout, false, seed != ruleset->seed, ALLOCATE(arena, bool, ruleset->shape_count)};
    const bool is_made = make(&maker);
    for (int i = 0; i < ruleset->shape_count && is_made; i++)
        shapes[i] = maker.is_new[i] ? making.shapes[i] : shapes[i];
    return is_made;
}
