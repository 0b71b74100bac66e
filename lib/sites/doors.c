/* A door with room beside it would lock nothing, so it is widened to the opening that it stands in. */
#include "lib/sites/runs.h"

static bool is_framed(const Cook *cook, Address address) {
    if (!cook->walls || address.kind != ADDRESS_SIDE)
        return false;
    if (cook->plan.grid.junctions)
        return table_get(&cook->walls->taken_courses, site_id(cook, address, SITE_DOORWAY)) >= 0;
    return cook->walls->taken[vertex_index(cook, address.x + (address.side == EAST),
                                           address.z + (address.side == SOUTH), address.tier)] &
           half_bit(address.side);
}

/* The width, centred on a side, that holds the gaps of a pattern across it. */
static double pattern_opening(Cook *cook, const Stage *stage, const Patterns *patterns, double side) {
    const Rule *rule = stage->rule;
    if (!patterns->count)
        return 0;
    FitRequest request = {
        patterns->items, patterns->count, rule->fit, rule->symmetric, (int64_t)(side * MICROMETRES + 0.5), 0};
    Fit fit = strewi_cached_fit(cook->worker, stage, request);
    double widest = 0;
    for (int i = 0; i < fit.count; i++) {
        const Piece *piece = &fit.pieces[i];
        const Entity *frame = piece->item ? cook_entity(cook, piece->item->entity) : NULL;
        double width = (double)piece->width / MICROMETRES, middle = (double)piece->start / MICROMETRES + width / 2;
        if (frame && frame->family_gap > 0)
            widest = greater(widest, fabs(2 * middle - side) + frame->family_gap * width / frame->level.size.x);
    }
    return widest;
}

static double stage_opening(Cook *cook, const Stage *stage, double side) {
    const Rule *rule = stage->rule;
    double widest = pattern_opening(cook, stage, &rule->pattern, side);
    for (int i = 0; i < rule->stack.count; i++)
        for (int j = 0; j < rule->stack.items[i].item_count; j++) {
            const PatternItem *item = &rule->stack.items[i].items[j];
            const Entity *storey = cook_entity(cook, item->entity);
            widest = greater(
                widest,
                item->varies || storey->always_draws
                    ? side
                    : pattern_opening(cook, stage, storey->pattern.count ? &storey->pattern : &storey->alone[0], side));
        }
    for (int i = 0; !stage->lays && i < cook->ruleset->entity_count; i++)
        if (rule->places[i] && cook_entity(cook, i)->widest_gap > 0)
            widest = greater(widest, cook_entity(cook, i)->widest_gap * side / cook_entity(cook, i)->level.size.x);
    /* A frame that is moved, turned or narrowed may leave a way beside it too. */
    Box whole = {vector((float)-side / 2, 0, 0), vector((float)side / 2, 0, 0)};
    Box posed = strewi_variation_bounds(&rule->variation, whole);
    const Range *scale = rule->variation.scale.axes;
    double radius = cook->ruleset->agent.radius,
           shift = greater(fabs(rule->variation.offset[0].least), fabs(rule->variation.offset[0].most));
    bool stays = shift + side / 2 * (1 - lesser(fabs(scale->least), fabs(scale->most))) <= radius &&
                 posed.most.z - posed.least.z <= radius && greater(posed.most.z, -posed.least.z) <= radius;
    return stays ? widest * greater(fabs(scale->least), fabs(scale->most)) + 2 * shift : side;
}

double strewi_frame_opening(Cook *cook) {
    double side = cook->plan.grid.junctions ? cook->plan.street_span : cook->plan.grid.cell;
    double widest = 0;
    for (const Stage *stage = cook->stages.items; stage < cook->stages.items + cook->stages.count; stage++) {
        const Rule *rule = stage->rule;
        if (stage->is_wall && rule->on == SITE_DOORWAY)
            widest = greater(widest, stage_opening(cook, stage, side));
        for (int i = 0; rule->replaces && stage->has_gaps && !stage->lays && i < rule->hosts.count; i++) {
            const Rule *host = &cook->ruleset->rules.items[rule->hosts.items[i]];
            if (host->on == SITE_DOORWAY)
                widest = greater(widest, rule_lays(host) ? side : stage_opening(cook, stage, side));
        }
    }
    return widest;
}

/* A door's variants may differ in width, and a composite's decor shuts nothing. */
typedef struct {
    double narrowest;
    double most_excess; /* of its whole width over what it shuts, as a ratio */
    const Entity *ajar; /* one whose leaves do not fill its frame, or NULL */
} Doors;

static void measure_doors(const Cook *cook, Reference reference, Doors *doors) {
    const Entity *entity = cook_entity(cook, reference.entity);
    double width =
        entity->parts.count ? entity->solid_bounds.most.x - entity->solid_bounds.least.x : entity->level.size.x;
    doors->narrowest = lesser(doors->narrowest, width);
    doors->most_excess = greater(doors->most_excess, width > 0 ? entity->level.size.x / width : 1);
    if (entity->leaf_width > 0 && entity->leaf_width < entity->gap[0] - 2 * cook->ruleset->agent.radius)
        doors->ajar = entity;
    for (int i = 0; (reference.varies || entity->always_draws) && i < entity->variants.count; i++)
        if (entity->variants.items[i].reference.entity != reference.entity)
            measure_doors(cook, entity->variants.items[i].reference, doors);
}

void strewi_door_widen(Cook *cook, const Fixture *fixture, double opening, Site *site) {
    double width = is_framed(cook, fixture->address) ? lesser(opening, fixture->width) : fixture->width;
    Doors doors = {INFINITY, 1, NULL};
    measure_doors(cook, fixture->reference, &doors);
    if (doors.ajar && fixture->lock)
        WORKER_FAIL(cook->worker, doors.ajar->json->key_place,
                    "the leaves of door \"%s\" are %s m wide, so the agent could pass them in a \"gap\" of %s m",
                    doors.ajar->level.name, NUMBER_TEXT(doors.ajar->leaf_width), NUMBER_TEXT(doors.ajar->gap[0]));
    if (doors.narrowest < width - 2 * cook->ruleset->agent.radius) {
        site->width = (float)(width * doors.most_excess);
        site->flags |= SITE_IS_SLOT;
    }
}
