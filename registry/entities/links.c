/* What follows for an entity from its mesh and from the entities that it names: pose, bounds, size and greybox. */
#include "grammar/fit.h"
#include "registry/document.h"
#include "registry/entities/collision.h"
#include "registry/entities/lods.h"
#include "registry/entities/sides.h"
#include "registry/ruleset.h"

#include <string.h>

enum { DEEPEST_ENTITY = 16, MAX_EXPANDED_PARTS = 100000 };

typedef struct {
    Reader *reader;
    uint8_t *states;
    int *depths, *part_counts; /* of what each entity holds, all the way down */
} Linker;
enum { UNSEEN, LINKING, LINKED };

static Box box_of_size(Vector size) {
    return (Box){vector(-size.x / 2, 0, -size.z / 2), vector(size.x / 2, size.y, size.z / 2)};
}

static Vector pivot_of(Reader *reader, const Entity *entity, Box turned) {
    static const char *const words[] = {"bottom", "center", "node", NULL};
    static const Field field = {.name = "pivot", .type = &strewi_vector_type};
    const Import *import = &entity->import;
    Vector pivot = vector(0, 0, 0);
    if (import->pivot && import->pivot->type == JSON_STRING) {
        int word = strewi_read_word(reader, words, import->pivot->text, import->pivot->location, "pivot");
        Vector centre = glms_vec3_center(turned.min, turned.max);
        if (word < 2)
            return vector(centre.x, word == 0 ? turned.min.y : centre.y, centre.z);
        pivot = strewi_kit_node_origin(reader->ruleset->kit, entity->level.model);
    } else if (import->pivot) {
        strewi_vector_type.read(reader, &field, import->pivot, &pivot);
    }
    return quaternion_rotate(import->rotation, glms_vec3_mul(pivot, import->factors));
}

/* Sides as modelled become sides in the standard pose. */
static int import_sides(const Import *import, int mask) {
    static const int8_t steps[8][2] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}};
    int result = 0;
    for (int from = 0; from < 8; from++) {
        Vector step = vector(steps[from][0], 0, steps[from][1]);
        step = quaternion_rotate(import->rotation, glms_vec3_mul(step, glms_vec3_sign(import->factors)));
        for (int to = 0; to < 8 && mask >> from & 1; to++)
            if (floor_to_int(step.x + 0.5) == steps[to][0] && floor_to_int(step.z + 0.5) == steps[to][1])
                result |= 1 << to;
    }
    return result;
}

static Box derive_import(Reader *reader, Entity *entity) {
    Import *import = &entity->import;
    for (int axis = 0; axis < 3; axis++) {
        import->factors.raw[axis] = (float)import->scale.axes[axis].min;
        if (import->scale.axes[axis].min != import->scale.axes[axis].max)
            strewi_error(reader->diagnostics, strewi_location_of(import->json, "scale"),
                         "an import's scale is not drawn; give one number or [x, y, z]");
    }
    import->rotation =
        quaternion_multiply(quaternion_from_turns(-import->front), strewi_quaternion_from_angles(import->rotate));
    Box box = strewi_kit_bounds(reader->ruleset->kit, entity->level.model);
    box = box_is_empty(box) ? box_of_size(vector(0, 0, 0)) : box;
    box = strewi_box_transform(box, vector(0, 0, 0), import->rotation, import->factors);
    import->translation = glms_vec3_negate(pivot_of(reader, entity, box));
    import->changes = import->json != NULL;
    if (entity->open > 0)
        entity->open = import_sides(import, entity->open);
    return (Box){glms_vec3_add(box.min, import->translation), glms_vec3_add(box.max, import->translation)};
}

static float farthest(Box box, int axis) {
    return (float)max_of(fabsf(box.min.raw[axis]), fabsf(box.max.raw[axis]));
}

Box strewi_variation_bounds(const Variation *variation, Box box) {
    if (box_is_empty(box))
        return box;
    Vector scales[2], offsets[2], angles;
    bool tilts = false;
    for (int axis = 0; axis < 3; axis++) {
        scales[0].raw[axis] = (float)variation->scale.axes[axis].min;
        scales[1].raw[axis] = (float)variation->scale.axes[axis].max;
        offsets[0].raw[axis] = (float)variation->offset[axis].min;
        offsets[1].raw[axis] = (float)variation->offset[axis].max;
        angles.raw[axis] = (float)variation->rotate[axis].min;
        tilts |= variation->rotate[axis].min != variation->rotate[axis].max;
    }
    Vector zero = vector(0, 0, 0), one = vector(1, 1, 1);
    Quaternion rotation = strewi_quaternion_from_angles(angles);
    box = box_join(strewi_box_transform(box, zero, rotation, scales[0]),
                   strewi_box_transform(box, zero, rotation, scales[1]));
    if (tilts || variation->yaw.min != variation->yaw.max) {
        float radius = glms_vec3_norm(vector(farthest(box, 0), tilts ? farthest(box, 1) : 0, farthest(box, 2)));
        box = (Box){vector(-radius, tilts ? -radius : box.min.y, -radius),
                    vector(radius, tilts ? radius : box.max.y, radius)};
    } else {
        box = strewi_box_transform(box, zero, quaternion_from_yaw(variation->yaw.min), one);
    }
    return (Box){glms_vec3_add(box.min, offsets[0]), glms_vec3_add(box.max, offsets[1])};
}

static void link_entity(Linker *linker, int index, int depth);

/* Links an entity that `owner` names. Returns NULL if it cannot be used. */
static const Entity *follow(Linker *linker, int owner, int index, Location location, int depth) {
    const Entity *entities = linker->reader->ruleset->entities;
    if (linker->states[index] == LINKING) {
        strewi_error(linker->reader->diagnostics, location, "\"%s\" leads back to \"%s\", so neither would ever end",
                     entities[index].level.name, entities[owner].level.name);
        return NULL;
    }
    if (depth < DEEPEST_ENTITY)
        link_entity(linker, index, depth + 1);
    if (depth >= DEEPEST_ENTITY || linker->depths[index] >= DEEPEST_ENTITY) {
        strewi_error(linker->reader->diagnostics, location, "parts and variants may be nested %d deep", DEEPEST_ENTITY);
        return NULL;
    }
    linker->depths[owner] = max_int(linker->depths[owner], linker->depths[index] + 1);
    return &entities[index];
}

/* The bounds of whatever a reference may turn out to be. Entities that it draws from must be linked. */
static Box reference_bounds(const Entity *entities, Reference reference) {
    const Entity *entity = &entities[reference.entity];
    return reference.varies && entity->variants.count ? entity->family_bounds : entity->bounds;
}

static void link_variants(Linker *linker, int index, int depth, const Entity **first) {
    Entity *entities = linker->reader->ruleset->entities, *entity = &entities[index];
    entity->family_bounds = box_empty();
    for (int i = 0; i < entity->variants.count; i++) {
        Reference reference = entity->variants.items[i].reference;
        if (reference.entity == index && !reference.varies)
            continue;
        const Entity *variant = follow(linker, index, reference.entity, reference.location, depth);
        if (!variant)
            continue;
        *first = *first ? *first : variant;
        entity->family_gap = max_of(entity->family_gap, variant->family_gap);
        entity->family_bounds = box_join(entity->family_bounds, reference_bounds(entities, reference));
        linker->part_counts[index] = max_int(linker->part_counts[index], linker->part_counts[reference.entity]);
    }
}

/* A composite wall or door has the opening of a frame that stands at its middle. */
static void take_gap(Entity *entity, const Part *part, const Entity *inner) {
    const Variation *variation = &part->variation;
    if ((entity->layer != LAYER_STRUCTURE && entity->layer != LAYER_DOOR && entity->has_kind) ||
        strewi_written(entity->json, "gap"))
        return;
    double widest = part->place.varies || inner->always_draws ? inner->family_gap : inner->widest_gap;
    entity->widest_gap = max_of(entity->widest_gap, widest * fabs(variation->scale.axes[0].max));
    if (entity->has_kind && entity->gap[0] <= 0 && variation->offset[0].min == 0 && variation->offset[0].max == 0)
        for (int axis = 0; axis < 2; axis++)
            entity->gap[axis] = inner->gap[axis] * fabs(variation->scale.axes[axis].min);
}

static void add_closing_part(const Ruleset *ruleset, Entity *entity, const Part *part) {
    const Entity *inner = &ruleset->entities[part->place.entity];
    bool stops = inner->level.blocking && !inner->passable;
    Box box =
        strewi_variation_bounds(&part->variation, part->place.varies ? inner->family_bounds : inner->closing_bounds);
    if (box_is_empty(box) || box.min.y >= ruleset->agent.height)
        return;
    if (stops || inner->layer == LAYER_STRUCTURE || inner->layer == LAYER_DOOR)
        entity->closing_bounds = box_join(entity->closing_bounds, box);
}

static void check_part_bounds(Reader *reader, const Variation *variation) {
    for (int i = 0; i < 6; i++) {
        const Formula *formula = variation->formulas[(i < 3 ? SETTING_OFFSET : SETTING_SCALE) + i % 3];
        if (formula)
            strewi_formula_check_bounds(reader, formula, formula->bounds, formula->limits,
                                        "a composite's size must hold all of its parts");
    }
}

/* A group keeps clear, before the whole of it, the most that any of its parts does. */
static void take_clearing(Entity *entity, const Entity *entities, Reference reference) {
    const Entity *inner = &entities[reference.entity];
    for (int i = 0; entity_draws(inner, reference.varies) && i < inner->variants.count; i++)
        if (inner->variants.items[i].reference.entity != reference.entity)
            take_clearing(entity, entities, inner->variants.items[i].reference);
    if (inner->keep_clear[0] <= 0)
        return;
    entity->keep_clear[1] =
        entity->keep_clear[0] > 0 ? min_of(entity->keep_clear[1], inner->keep_clear[1]) : inner->keep_clear[1];
    entity->keep_clear[0] = max_of(entity->keep_clear[0], inner->keep_clear[0]);
}

static void take_clearings(const Reader *reader, Entity *entity) {
    if (!entity->level.blocking || entity->layer == LAYER_STRUCTURE || entity->layer == LAYER_DOOR ||
        strewi_written(entity->json, "keep_clear") || reader->diagnostics->error_count)
        return;
    for (int i = 0; i < entity->parts.count; i++)
        take_clearing(entity, reader->ruleset->entities, entity->parts.items[i].place);
}

/* `own` is what the composite shows by itself, and may be empty. */
static Box link_parts(Linker *linker, int index, int depth, Box own) {
    Entity *entities = linker->reader->ruleset->entities, *entity = &entities[index];
    Box box = box_empty();
    int count = 0;
    if (!entity->parts.count)
        return box;
    const Entity **inners = ALLOCATE(linker->reader->arena, const Entity *, entity->parts.count);
    Box *bounds = ALLOCATE(linker->reader->arena, Box, entity->parts.count);
    for (int i = 0; i < entity->parts.count; i++) {
        const Reference place = entity->parts.items[i].place;
        inners[i] = place.given ? follow(linker, index, place.entity, place.location, depth) : NULL;
        bounds[i] = inners[i] ? reference_bounds(entities, place) : box_empty();
    }
    strewi_parts_arrange(linker->reader, entity, own, bounds);
    for (int i = 0; i < entity->parts.count; i++) {
        const Part *part = &entity->parts.items[i];
        const Entity *inner = inners[i];
        if (!inner)
            continue;
        check_part_bounds(linker->reader, &part->variation);
        count = min_int(count + 1 + linker->part_counts[part->place.entity], MAX_EXPANDED_PARTS + 1);
        if (inner->is_light)
            continue;
        take_gap(entity, part, inner);
        box = box_join(box, strewi_variation_bounds(&part->variation, bounds[i]));
        add_closing_part(linker->reader->ruleset, entity, part);
        if (entity->layer != LAYER_STRUCTURE && entity->layer != LAYER_DOOR &&
            !strewi_written(entity->json, "blocking"))
            entity->level.blocking |= inner->level.blocking;
    }
    if (count > MAX_EXPANDED_PARTS)
        strewi_error(linker->reader->diagnostics, strewi_location_of(entity->json, "parts"),
                     "with their own parts, these come to over the limit of %d", MAX_EXPANDED_PARTS);
    linker->part_counts[index] = max_int(linker->part_counts[index], count % (MAX_EXPANDED_PARTS + 1));
    return box;
}

/* The height of the tallest piece in a storey's patterns. */
static float link_storey(Linker *linker, int index, int depth) {
    const Entity *entity = &linker->reader->ruleset->entities[index];
    float height = 0;
    for (int i = 0; i < entity->pattern.count; i++)
        for (int j = 0; j < entity->pattern.items[i].item_count; j++) {
            const PatternItem *item = &entity->pattern.items[i].items[j];
            const Entity *piece = follow(linker, index, item->entity, item->location, depth);
            height = piece ? (float)max_of(height, piece->level.size.y) : height;
        }
    return height;
}

static bool lists_itself(const Entity *entity, int index) {
    for (int i = 0; i < entity->variants.count; i++)
        if (entity->variants.items[i].reference.entity == index)
            return true;
    return false;
}

/* A pool with no kind of its own behaves as its first variant does. */
static void take_after(Entity *entity, const Entity *variant) {
    if (!entity->has_kind) {
        entity->layer = strewi_written(entity->json, "layer") ? entity->layer : variant->layer;
        entity->level.blocking = variant->level.blocking;
        entity->is_zone = variant->is_zone;
        entity->has_kind = variant->has_kind;
    }
    entity->sides = strewi_written(entity->json, "sides") ? entity->sides : variant->sides;
    entity->trim = strewi_written(entity->json, "trim") ? entity->trim : variant->trim;
    entity->height = entity->height > 0 ? entity->height : variant->height;
    entity->cells = entity->cells.cells ? entity->cells : variant->cells;
}

static void drop_disabled_variants(Reader *reader, int index) {
    Entity *entities = reader->ruleset->entities;
    Pool *pool = &entities[index].variants;
    int count = 0;
    for (int i = 0; i < pool->count; i++)
        if (pool->items[i].reference.entity == index || entities[pool->items[i].reference.entity].enabled)
            pool->items[count++] = pool->items[i];
    if (pool->count && !count && entities[index].enabled)
        strewi_error(reader->diagnostics, strewi_location_of(entities[index].json, "variants"),
                     "every variant has \"enabled\": false; enable one");
    pool->count = count ? count : pool->count;
}

static void link_entity(Linker *linker, int index, int depth) {
    Reader *reader = linker->reader;
    Entity *entity = &reader->ruleset->entities[index];
    if (linker->states[index] != UNSEEN)
        return;
    linker->states[index] = LINKING;
    const Entity *first = NULL;
    drop_disabled_variants(reader, index);
    link_variants(linker, index, depth, &first);
    entity->closing_bounds = box_empty();
    const bool sized = strewi_written(entity->json, "size") != NULL, composite = entity->parts.count > 0;
    const bool own_color =
        strewi_written(entity->json, "color") && strewi_written(reader->entities.items[index], "color");
    const bool shows_box = entity->greybox && !entity->mesh && (!composite || (sized && own_color));
    const Box mesh = entity->level.model >= 0 ? derive_import(reader, entity) : box_empty();
    const Box parts = link_parts(linker, index, depth, shows_box ? box_of_size(entity->level.size) : mesh);
    Box box = parts;
    take_clearings(reader, entity);
    if (entity->keep_clear[0] > 0 && entity->layer != LAYER_STRUCTURE && entity->layer != LAYER_DOOR)
        entity->level.blocking |= !strewi_written(reader->entities.items[index], "blocking");
    entity->widest_gap = max_of(entity->widest_gap, entity->gap[0]);
    entity->family_gap = max_of(entity->family_gap, entity->widest_gap);
    float tallest = link_storey(linker, index, depth);
    entity->always_draws =
        first && !entity->mesh && !composite && !sized && !entity->pattern.count && !lists_itself(entity, index);
    entity->mesh_bounds = box_empty();
    if (entity->level.model >= 0) {
        strewi_lods_link(reader, entity, mesh);
        box = box_join(box, mesh);
        entity->mesh_bounds = box_join(mesh, strewi_collision_footprint(reader->ruleset, entity));
    }
    if (first && entity->always_draws) {
        take_after(entity, first);
        entity->level.size = first->level.size;
        box = entity->family_bounds;
    } else if (sized || box_is_empty(box)) {
        if (!sized && entity->cells.cells && entity->greybox)
            entity->fallback_size =
                vector((float)(entity->cells.width * reader->ruleset->grid.cell), entity->fallback_size.y,
                       (float)(entity->cells.depth * reader->ruleset->grid.cell));
        entity->level.size = sized ? entity->level.size : entity->fallback_size;
        box = box_of_size(entity->level.size);
        /* A size is then that of what the parts go round. */
        for (int i = 0; i < entity->parts.count; i++)
            box = part_has_side(&entity->parts.items[i]) ? box_join(box, parts) : box;
    } else {
        entity->level.size = glms_vec3_sub(box.max, box.min);
        box = box_join(box, entity->mesh_bounds);
    }
    entity->bounds = box;
    if (box_is_empty(entity->closing_bounds) || entity->mesh || sized)
        entity->closing_bounds = box;
    entity->family_bounds = box_join(entity->family_bounds, box);
    if (entity->height <= 0)
        entity->height = tallest > 0 ? tallest : entity->level.size.y;
    if (shows_box && !entity->always_draws)
        entity->level.surface = strewi_greybox(reader->arena, entity->level.size, entity->gap, entity->treads);
    /* The engine has an asset for it, though there is nothing to show here. A kind's "bind" may be meant for its parts.
     */
    bool is_only_bound = entity->level.bind && !entity->mesh && !entity->level.surface && !entity->always_draws &&
                         !entity->is_zone && (!composite || strewi_written(reader->entities.items[index], "bind"));
    if (is_only_bound && !entity->layer && !strewi_written(entity->json, "spawn"))
        entity->level.spawn = SPAWN_ACTOR;
    entity->appears = entity->mesh || entity->level.surface || entity->is_light || is_only_bound ||
                      (entity->level.spawn == SPAWN_ACTOR && !entity->greybox);
    entity->level.intangible = entity->passable || !(entity->level.blocking || entity->layer == LAYER_STRUCTURE ||
                                                     entity->layer == LAYER_DOOR);
    linker->states[index] = LINKED;
}

void strewi_entities_link(Reader *reader) {
    int count = reader->ruleset->entity_count;
    Linker linker = {reader, ALLOCATE(reader->arena, uint8_t, count), ALLOCATE(reader->arena, int, count),
                     ALLOCATE(reader->arena, int, count)};
    for (int i = 0; i < count; i++)
        link_entity(&linker, i, 0);
    for (Entity *entity = reader->ruleset->entities; entity < reader->ruleset->entities + count; entity++)
        for (int i = 0; i <= entity->cap.map.count; i++) {
            Reference cap = i < entity->cap.map.count ? entity->cap.map.items[i].reference : entity->cap.reference;
            entity->widest_trim =
                max_of(entity->widest_trim, cap.given ? reader->ruleset->entities[cap.entity].trim : 0);
        }
}

/* Sizes are floats, and those of meshes carry an exporter's rounding, so they are trusted to a tenth of a millimetre.
 */
static int64_t width_in_micrometres(double metres) {
    return (int64_t)floor(min_of(metres, 1e6) * 1e4 + 0.5) * (MICROMETRES / 10000);
}

void strewi_patterns_link(Reader *reader) {
    for (const PatternUse *use = reader->patterns.items; use < reader->patterns.items + reader->patterns.count; use++) {
        bool any = false;
        for (PatternItem *item = use->pattern.items; item < use->pattern.items + use->pattern.item_count; item++) {
            const Entity *entity = &reader->ruleset->entities[item->entity];
            double width = entity->is_zone        ? entity->steps
                           : use->axis == UPRIGHT ? entity->height
                                                  : entity->level.size.x;
            item->width = entity->enabled ? width_in_micrometres(width) : 0;
            any |= entity->enabled;
            if (entity->enabled && item->width < MICROMETRES / 1000)
                strewi_error(reader->diagnostics, item->location, "\"%s\" has no %s to lay; give it a \"size\"%s",
                             item->name, use->axis == UPRIGHT ? "height" : "width",
                             entity->mesh ? ", or turn its mesh with \"import\"" : "");
            if (use->axis == ALONG_RUN && entity->pattern.count)
                strewi_error(reader->diagnostics, item->location, "\"%s\" is a storey; use it in a \"stack\"",
                             item->name);
        }
        if (!any)
            strewi_error(reader->diagnostics, use->pattern.items[0].location,
                         "every item of this pattern has \"enabled\": false; enable one");
    }
    reader->patterns.count = 0;
}
