/* An entity's `size` may be only its footprint, as that of a tree's trunk is. A stage's reach then says too little of
 * where its triangles are. */
#include "lib/sources/surface/surface.h"

typedef struct {
    const Entity *entities;
    Box *own, *families; /* by entity: of all that it shows with its parts, and with its variants too */
    bool *seen;
} Shown;

static void visit(Shown *shown, int index) {
    if (shown->seen[index])
        return;
    shown->seen[index] = true;
    const Entity *entity = &shown->entities[index];
    Box box = entity->mesh ? entity->mesh_bounds : entity->appears ? entity->bounds : box_empty();
    shown->own[index] = shown->families[index] = box_empty();
    for (int i = 0; i < entity->parts.count; i++) {
        const Part *part = &entity->parts.items[i];
        const int inner = part->place.entity;
        visit(shown, inner);
        box = box_join(
            box, strewi_variation_bounds(&part->variation, entity_draws(&shown->entities[inner], part->place.varies)
                                                               ? shown->families[inner]
                                                               : shown->own[inner]));
    }
    shown->own[index] = shown->families[index] = box;
    for (int i = 0; i < entity->variants.count; i++) {
        visit(shown, entity->variants.items[i].reference.entity);
        shown->families[index] =
            box_join(shown->families[index], shown->families[entity->variants.items[i].reference.entity]);
    }
}

static bool box_covers(Box outer, Box inner) {
    bool covers = true;
    for (int axis = 0; axis < 3; axis++)
        covers &= outer.min.raw[axis] <= inner.min.raw[axis] && outer.max.raw[axis] >= inner.max.raw[axis];
    return covers;
}

void strewi_overhang_allow(const Scope *scope, Arena *arena, Stage *host) {
    const Rule *rule = host->rule;
    const int count = scope->ruleset->entity_count;
    Arena *scratch = strewi_arena_create(arena);
    Shown shown = {scope->ruleset->entities, ALLOCATE(scratch, Box, count), ALLOCATE(scratch, Box, count),
                   ALLOCATE(scratch, bool, count)};
    double radius = 0;
    for (int i = 0; i < count; i++) {
        if (!rule->holds[i])
            continue;
        visit(&shown, i);
        if (!box_covers(shown.entities[i].bounds, shown.own[i]))
            radius = max_of(radius, box_radius(shown.own[i]));
    }
    strewi_arena_destroy(scratch);
    /* A slot stretches what is in it, and a pin keeps a scale that the rule may no longer draw. */
    radius *= stage_has(host, SITES_HAVE_SLOTS) ? 2 : 1;
    stage_allow_for(host, radius);
    for (int i = 0; i < rule->edits.count; i++)
        host->overhang = max_of(
            host->overhang, radius * glms_vec3_max(glms_vec3_abs(scope_edit(scope, rule->edits.items[i])->pin.scale)));
}
