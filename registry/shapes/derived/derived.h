/* Shapes that are made from other shapes, and the ground that they flatten. */
#ifndef STREW_REGISTRY_SHAPES_DERIVED_DERIVED_H
#define STREW_REGISTRY_SHAPES_DERIVED_DERIVED_H

#include "geometry/landscape/avoided.h"
#include "registry/shapes/shapes.h"

/* Another shape that a shape names. */
typedef struct {
    const Json *name; /* where it does */
    int shape;
    double distance; /* for one that it avoids */
} Link;

typedef struct Recipe Recipe;

/* What one making of the shapes has. */
typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    int64_t seed;
    Shape *shapes;
    bool warns; /* only when the ruleset is loaded, and not for each seed */
} Making;

typedef struct Derivation {
    /* Adds the recipe's links. Returns false after an error. */
    bool (*link)(Reader *reader, Recipe *recipe);
    /* Finishes a shape that has its name and type, once those that it links are made. Returns false after an error. */
    bool (*make)(const Making *making, const Recipe *recipe, Shape *shape);
    ShapeType type;
} Derivation;

/* Of a shape that is derived, or that flattens the ground. */
struct Recipe {
    WrittenShape written;
    const Derivation *derivation; /* or NULL */
    Shape unmade;                 /* as it was read */
    ARRAY(Link) links;
    Vec2List waypoints; /* of a road */
    Range width;        /* of lots */
    int terrain;        /* that it runs over or flattens, or -1 */
    bool flattens;
    bool is_early;     /* the ground depends on it, so it sees that as it was */
    bool follows_seed; /* by itself, or through what it is made from */
};

typedef struct DerivedShapes {
    Recipe **recipes;         /* by shape; NULL for most */
    Integers order;           /* those with recipes, each after all that it links */
    Shape *shapes;            /* as they were made for the ruleset's seed, before a rule read any property */
    struct Terrain **natural; /* by shape: a terrain before it was flattened */
} DerivedShapes;

extern const Derivation strewi_road_derivation, strewi_contour_derivation, strewi_lots_derivation;

/* Keeps a shape that has been read for strewi_shapes_derive. `derivation` may be NULL. */
void strewi_recipe_add(Reader *reader, const WrittenShape *written, const Derivation *derivation, Shape *shape);
/* Links the shape that a JSON string names, which must have one of `types`. Returns false after an error. */
bool strewi_recipe_link(Reader *reader, Recipe *recipe, const Json *name, unsigned types);
/* The same for all that its "avoid" names. */
bool strewi_recipe_link_avoided(Reader *reader, Recipe *recipe, unsigned types);
/* Its links from `first` on. */
const Avoided *strewi_recipe_avoided(const Making *making, const Recipe *recipe, int first);

/* Makes every derived shape of a ruleset that is being loaded, and flattens its terrains. Returns false after an error.
 */
bool strewi_shapes_make(const Making *making, const struct Ruleset *ruleset);

#endif
