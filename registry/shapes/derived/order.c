/* What each derived shape needs, and so the order in which they are made. */
#include "registry/dead_fields.h"
#include "registry/ruleset.h"
#include "registry/shapes/derived/derived.h"

enum { LONGEST_CHAIN = 1000 };

static DerivedShapes *derived_of(Reader *reader) {
    Ruleset *ruleset = reader->ruleset;
    if (!ruleset->derived) {
        ruleset->derived = ALLOCATE(reader->arena, DerivedShapes, 1);
        ruleset->derived->recipes = ALLOCATE(reader->arena, Recipe *, ruleset->shape_count);
    }
    return ruleset->derived;
}

void strewi_recipe_add(Reader *reader, const WrittenShape *written, const Derivation *derivation, Shape *shape) {
    Recipe *recipe = ALLOCATE(reader->arena, Recipe, 1);
    shape->type = derivation ? derivation->type : shape->type;
    *recipe = (Recipe){*written, derivation, .terrain = -1, .flattens = shape_has(written, "flatten")};
    /* Its level goes into the ground, and it then lies on that. */
    recipe->written.level = shape->level;
    shape->level = recipe->flattens ? 0 : shape->level;
    recipe->unmade = *shape;
    derived_of(reader)->recipes[shape - reader->ruleset->shapes] = recipe;
}

bool strewi_recipe_link(Reader *reader, Recipe *recipe, const Json *name, unsigned types) {
    const int shape = strewi_shape_require(reader, name->text, name->location, types);
    if (shape < 0 || !reader->ruleset->shapes[shape].name)
        return false;
    if (reader->ruleset->shapes[shape].is_of_layout)
        return strewi_error(reader->diagnostics, name->location,
                            "the layout makes \"%s\" after all other shapes, so none can be made from it", name->text);
    PUSH(reader->arena, recipe->links, (Link){name, shape, 0});
    return true;
}

bool strewi_recipe_link_avoided(Reader *reader, Recipe *recipe, unsigned types) {
    const Json *avoid = recipe->written.avoid;
    const Field field = {.name = "avoid", .type = &strewi_number_type, .max = FARTHEST_SPOT};
    bool is_sound = true;
    for (int i = 0; avoid && i < (avoid->type == JSON_STRING ? 1 : avoid->count); i++) {
        const Json *item = avoid->type == JSON_STRING ? avoid : &avoid->items[i], *name = item;
        double distance = 0;
        if (avoid->type == JSON_OBJECT) {
            const Json key = {.type = JSON_STRING, .text = item->key, .location = item->key_location};
            name = strewi_copy(reader->arena, &key, sizeof key);
            is_sound &= strewi_number_type.read(reader, &field, item, &distance);
        }
        if (strewi_recipe_link(reader, recipe, name, types))
            recipe->links.items[recipe->links.count - 1].distance = distance;
        else
            is_sound = false;
    }
    return is_sound;
}

bool strewi_terrain_can_flatten(Reader *reader, int terrain, Location location) {
    const Shape *shape = &reader->ruleset->shapes[terrain];
    return !shape->terrain->facets ||
           strewi_error(reader->diagnostics, location,
                        "the mesh of \"%s\" cannot be cut and filled; give that terrain a \"resolution\", which turns "
                        "it into a heightmap",
                        shape->name);
}

static bool link_terrain(Reader *reader, Recipe *recipe, Shape *shape) {
    const Ruleset *ruleset = reader->ruleset;
    const WrittenShape *written = &recipe->written;
    const Location location = strewi_location_of(written->json, recipe->flattens ? "flatten" : "via");
    if (!recipe->flattens && !written->via)
        return true;
    if (recipe->unmade.type != SHAPE_POLYGON && recipe->unmade.type != SHAPE_PATH)
        return strewi_error(reader->diagnostics, location, "points have no ground to flatten; use circles");
    recipe->terrain = !written->terrain ? only_terrain(ruleset)
                                        : strewi_shape_require(reader, written->terrain->text,
                                                               written->terrain->location, 1U << SHAPE_TERRAIN);
    if (written->terrain && (recipe->terrain < 0 || !ruleset->shapes[recipe->terrain].name))
        return false;
    if (recipe->terrain < 0 && ruleset->terrain_count)
        return strewi_error(reader->diagnostics, location,
                            "there are several terrains; name the one that \"%s\" lies on with \"terrain\"",
                            recipe->unmade.name);
    if (recipe->terrain >= 0)
        return !recipe->flattens || strewi_terrain_can_flatten(reader, recipe->terrain, location);
    if (reader->entities_sound)
        strewi_fields_refuse(reader, written->json, "flatten grade", "without a terrain");
    shape->level = recipe->unmade.level = written->level;
    recipe->flattens = false;
    return true;
}

typedef enum { UNSEEN, OPEN, SOUND, FAULTY } State;

typedef struct {
    Reader *reader;
    DerivedShapes *derived;
    State *states;
    Integers chain; /* the shapes that are open */
} Ordering;

static void report_circle(const Ordering *ordering, const Link *link) {
    Reader *reader = ordering->reader;
    const char *const *names = reader->ruleset->shape_names, *text = "";
    int first = ordering->chain.count - 1;
    while (ordering->chain.items[first] != link->shape)
        first--;
    for (int i = first; i < ordering->chain.count; i++)
        text = strewi_format(reader->arena, "%s\"%s\"%s", text, names[ordering->chain.items[i]],
                             i == first ? " needs " : ", which needs ");
    strewi_error(reader->diagnostics, link->name->location,
                 "these shapes depend on each other in a circle: %s\"%s\"; take one of those names out", text,
                 names[link->shape]);
}

static bool visit(Ordering *ordering, int shape) {
    Recipe *recipe = ordering->derived->recipes[shape];
    State *state = &ordering->states[shape];
    if (!recipe || *state != UNSEEN)
        return !recipe || *state == SOUND;
    Reader *reader = ordering->reader;
    bool is_sound = link_terrain(reader, recipe, &reader->ruleset->shapes[shape]) &&
                    (!recipe->derivation || recipe->derivation->link(reader, recipe));
    if (ordering->chain.count == LONGEST_CHAIN)
        is_sound = strewi_error(reader->diagnostics, recipe->unmade.location,
                                "this ends a chain of over %d shapes that are made from one another", LONGEST_CHAIN);
    *state = OPEN;
    PUSH(reader->arena, ordering->chain, shape);
    for (int i = 0; is_sound && i < recipe->links.count; i++) {
        const Link *link = &recipe->links.items[i];
        if (ordering->states[link->shape] == OPEN)
            report_circle(ordering, link);
        is_sound = visit(ordering, link->shape);
    }
    ordering->chain.count--;
    *state = is_sound ? SOUND : FAULTY;
    PUSH(reader->arena, ordering->derived->order, shape);
    return is_sound;
}

static void mark_early(const DerivedShapes *derived) {
    for (int i = derived->order.count - 1; i >= 0; i--) {
        Recipe *recipe = derived->recipes[derived->order.items[i]];
        recipe->is_early |= recipe->flattens;
        for (int j = 0; j < recipe->links.count; j++)
            if (derived->recipes[recipe->links.items[j].shape])
                derived->recipes[recipe->links.items[j].shape]->is_early |= recipe->is_early;
    }
}

void strewi_shapes_derive(Reader *reader) {
    Ruleset *ruleset = reader->ruleset;
    DerivedShapes *derived = derived_of(reader);
    Ordering ordering = {reader, derived, .states = ALLOCATE(reader->arena, State, ruleset->shape_count)};
    bool is_sound = true;
    for (int i = 0; i < ruleset->shape_count; i++)
        is_sound &= visit(&ordering, i);
    mark_early(derived);
    derived->natural = ALLOCATE(reader->arena, Terrain *, ruleset->shape_count);
    for (int i = 0; i < ruleset->shape_count; i++)
        derived->natural[i] = ruleset->shapes[i].terrain;
    is_sound = is_sound &&
               strewi_shapes_make(&(Making){reader->arena, reader->diagnostics, ruleset->seed, ruleset->shapes, true},
                                  ruleset);
    for (int i = 0; i < ruleset->shape_count && !is_sound; i++)
        if (derived->recipes[i] && derived->recipes[i]->derivation)
            ruleset->shapes[i] = (Shape){0};
    if (ruleset->shape_count)
        derived->shapes = strewi_copy(reader->arena, ruleset->shapes, (size_t)ruleset->shape_count * sizeof(Shape));
}
