/* How large the placements of a stage are, before any is known. */
#include "lib/sources/surface/surface.h"

/* Of an entity with its parts. */
typedef struct {
    Box box;     /* of all that it may show */
    double area; /* on average, roughly */
} Size;

typedef struct {
    const Entity *entities;
    const Mesh *const *meshes;
    Size *own, *families; /* by entity: as itself, and as a draw among its variants */
    bool *seen;
} Sizes;

double strewi_mesh_area(const Mesh *mesh, Vector scale) {
    const Vector size = glms_vec3_abs(scale), shadow = mesh->tree.shadow;
    const double x = (double)size.y * size.z, y = (double)size.x * size.z, z = (double)size.x * size.y;
    return min_of(max_of(x, max_of(y, z)) * mesh->tree.areas[mesh->tree.count],
                  x * shadow.x + y * shadow.y + z * shadow.z);
}

/* What a scale does to an area, on average. */
static double area_factor(const Scale *scale) {
    double means[3];
    for (int axis = 0; axis < 3; axis++)
        means[axis] = (fabs(scale->axes[axis].min) + fabs(scale->axes[axis].max)) / 2;
    return (means[0] * means[1] + means[1] * means[2] + means[2] * means[0]) / 3;
}

static Size size_of(Sizes *sizes, Reference reference);

static void visit(Sizes *sizes, int index) {
    const Entity *entity = &sizes->entities[index];
    const Mesh *mesh = sizes->meshes[index];
    Size own = {entity->mesh      ? entity->mesh_bounds
                : entity->appears ? entity->bounds
                                  : box_empty(),
                mesh ? strewi_mesh_area(mesh, entity->import.changes ? entity->import.factors : vector(1, 1, 1)) : 0};
    sizes->seen[index] = true;
    for (int i = 0; i < entity->parts.count; i++) {
        const Part *part = &entity->parts.items[i];
        const Size inner = size_of(sizes, part->place);
        own.box = box_join(own.box, strewi_variation_bounds(&part->variation, inner.box));
        own.area += part->chance * area_factor(&part->variation.scale) * inner.area;
    }
    sizes->own[index] = sizes->families[index] = own;
    Size family = {box_empty(), 0};
    double weights = 0;
    for (int i = 0; i < entity->variants.count; i++) {
        const Size variant = size_of(sizes, entity->variants.items[i].reference);
        family.box = box_join(family.box, variant.box);
        const double weight = 1 / max_of(entity->variants.items[i].inverse_weight, 1e-30);
        family.area += weight * variant.area;
        weights += weight;
    }
    sizes->families[index] = (Size){family.box, weights > 0 ? family.area / weights : 0};
}

static Size size_of(Sizes *sizes, Reference reference) {
    const int index = reference.entity;
    if (!sizes->seen[index])
        visit(sizes, index);
    return entity_draws(&sizes->entities[index], reference.varies) ? sizes->families[index] : sizes->own[index];
}

static bool box_covers(Box outer, Box inner) {
    bool covers = true;
    for (int axis = 0; axis < 3; axis++)
        covers &= outer.min.raw[axis] <= inner.min.raw[axis] && outer.max.raw[axis] >= inner.max.raw[axis];
    return covers;
}

/* An entity's `size` may be only its footprint, as that of a tree's trunk is, and a stage's reach follows that. */
static void widen_extent(const Scope *scope, Sizes *sizes, Stage *host) {
    const Rule *rule = host->rule;
    double radius = 0;
    for (int i = 0; i < scope->ruleset->entity_count; i++) {
        const Box box = rule->holds[i] ? size_of(sizes, (Reference){.entity = i}).box : box_empty();
        radius = box_covers(sizes->entities[i].bounds, box) ? radius : max_of(radius, box_radius(box));
    }
    /* A slot stretches what is in it, and a pin keeps a scale that the rule may no longer draw. */
    radius *= stage_has(host, SITES_HAVE_SLOTS) ? 2 : 1;
    stage_allow_for(host, radius);
    for (int i = 0; i < rule->edits.count; i++)
        host->overhang = max_of(
            host->overhang, radius * glms_vec3_max(glms_vec3_abs(scope_edit(scope, rule->edits.items[i])->pin.scale)));
}

double strewi_host_stage_measure(const Scope *scope, Arena *arena, const Mesh *const *meshes, Stage *host) {
    const Rule *rule = host->rule;
    const int count = scope->ruleset->entity_count;
    Arena *scratch = strewi_arena_create(arena);
    Sizes sizes = {scope->ruleset->entities, meshes, ALLOCATE(scratch, Size, count), ALLOCATE(scratch, Size, count),
                   ALLOCATE(scratch, bool, count)};
    double area = host->made_area;
    widen_extent(scope, &sizes, host);
    for (int i = 0; host->made_area <= 0 && i < rule->bases.count; i++)
        area += size_of(&sizes, rule->bases.items[i]).area / rule->bases.count;
    strewi_arena_destroy(scratch);
    return area * area_factor(&rule->variation.scale);
}
