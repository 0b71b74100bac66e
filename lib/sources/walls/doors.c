/* A door with room beside it would lock nothing, so it is widened to the opening that it stands in. */
#include "lib/sources/walls/runs.h"

static bool is_framed(const Scope *scope, Address address) {
    if (!scope->walls || address.kind != ADDRESS_SIDE)
        return false;
    if (!plan_is_square(scope->plan))
        return table_get(&scope->walls->taken_sides, site_id(scope, address, SITE_DOORWAY)) >= 0;
    return scope->walls->taken[vertex_index(scope, address.x + (address.side == EAST),
                                            address.z + (address.side == SOUTH), address.tier)] &
           half_bit(address.side);
}

static bool is_frame(const Scope *scope, const Piece *piece) {
    return piece->item && scope_entity(scope, piece->item->entity)->family_gap > 0;
}

const Fit *strewi_frames_merge(Window *window, const Fit *fit, const int **variants) {
    int first = 0, last = fit->count - 1;
    while (first < last && !is_frame(window->scope, &fit->pieces[first]))
        first++;
    while (first < last && !is_frame(window->scope, &fit->pieces[last]))
        last--;
    if (first >= last)
        return fit;
    Fit *merged = strewi_pattern_remember(window, 0, sizeof *merged);
    *merged = *fit;
    merged->count -= last - first;
    merged->pieces = strewi_pattern_remember(window, 0, (size_t)merged->count * sizeof(Piece));
    int *kept = *variants ? strewi_pattern_remember(window, 0, (size_t)merged->count * sizeof(int)) : NULL;
    for (int i = 0; i < merged->count; i++) {
        int from = i <= first ? i : i + last - first;
        merged->pieces[i] = fit->pieces[from];
        if (kept)
            kept[i] = (*variants)[from];
    }
    merged->pieces[first].width = fit->pieces[last].start + fit->pieces[last].width - fit->pieces[first].start;
    *variants = kept;
    return merged;
}

/* The width, centred on a side, that holds the gaps of a pattern across it. */
static double pattern_opening(Window *window, const Stage *stage, const Patterns *patterns, double side) {
    if (!patterns->count)
        return 0;
    Fit fit = *strewi_pattern_fit(window, stage, patterns, stage->rule->fit, (int64_t)(side * MICROMETRES + 0.5));
    if (plan_is_square(window->scope->plan) && side > window->scope->plan->grid.cell)
        fit = *strewi_frames_merge(window, &fit, &(const int *){NULL});
    double widest = 0;
    for (int i = 0; i < fit.count; i++) {
        const Piece *piece = &fit.pieces[i];
        const Entity *frame = piece->item ? scope_entity(window->scope, piece->item->entity) : NULL;
        double width = (double)piece->width / MICROMETRES, middle = (double)piece->start / MICROMETRES + width / 2;
        if (frame && frame->family_gap > 0)
            widest = max_of(widest, fabs(2 * middle - side) + frame->family_gap * width / frame->level.size.x);
    }
    return widest;
}

static double stage_opening(Window *window, const Stage *stage, double side) {
    const Scope *scope = window->scope;
    const Rule *rule = stage->rule;
    double widest = pattern_opening(window, stage, &rule->pattern, side);
    for (int i = 0; i < rule->stack.count; i++)
        for (int j = 0; j < rule->stack.items[i].item_count; j++) {
            const PatternItem *item = &rule->stack.items[i].items[j];
            const Entity *storey = scope_entity(scope, item->entity);
            widest = max_of(widest,
                            item->varies || storey->always_draws
                                ? side
                                : pattern_opening(window, stage,
                                                  storey->pattern.count ? &storey->pattern : &storey->alone[0], side));
        }
    for (int i = 0; !stage_lays(stage) && i < scope->ruleset->entity_count; i++)
        if (rule->places[i] && scope_entity(scope, i)->widest_gap > 0)
            widest = max_of(widest, scope_entity(scope, i)->widest_gap * side / scope_entity(scope, i)->level.size.x);
    /* A frame that is moved, turned or narrowed may leave a way beside it too. */
    Box whole = {vector((float)-side / 2, 0, 0), vector((float)side / 2, 0, 0)};
    Box posed = strewi_variation_bounds(&rule->variation, whole);
    const Range *scale = rule->variation.scale.axes;
    double radius = scope->ruleset->agent.radius,
           shift = max_of(fabs(rule->variation.offset[0].min), fabs(rule->variation.offset[0].max));
    bool stays = shift + side / 2 * (1 - min_of(fabs(scale->min), fabs(scale->max))) <= radius &&
                 posed.max.z - posed.min.z <= radius && max_of(posed.max.z, -posed.min.z) <= radius;
    return stays ? widest * max_of(fabs(scale->min), fabs(scale->max)) + 2 * shift : side;
}

double strewi_frame_opening(Window *window, double side) {
    const Scope *scope = window->scope;
    double widest = 0;
    for (const Stage *stage = scope->stages.items; stage < scope->stages.items + scope->stages.count; stage++) {
        const Rule *rule = stage->rule;
        if (stage->rule->is_wall && stage_has(stage, SITES_ARE_OPEN))
            widest = max_of(widest, stage_opening(window, stage, side));
        for (const Stage *host = scope->stages.items;
             rule->replaces && rule->has_gaps && !stage_lays(stage) && host < stage; host++)
            if (stage_has(host, SITES_ARE_OPEN) && strewi_is_host(scope, rule, host->rule))
                widest = max_of(widest, stage_lays(host) ? side : stage_opening(window, stage, side));
    }
    return widest;
}

void strewi_runs_measure_doors(Scope *scope, Window *window, const Stage *stage, Runs *runs) {
    if (!scope->plan->wide_doorways.count || !stage_has(stage, SITES_ARE_OPEN) || stage->rule->layer != LAYER_DOOR ||
        stage_lays(stage))
        return;
    runs->door_widths = ALLOCATE(scope->arena, float, runs->runs.count);
    for (int i = 0; i < runs->runs.count; i++) {
        const Run *run = &runs->runs.items[i];
        const double width = run->count * scope->plan->grid.cell;
        if (run->count > 1)
            runs->door_widths[i] =
                (float)(is_framed(scope, address_of_side((Cell){run->x, run->z, run->tier}, run->side))
                            ? min_of(strewi_frame_opening(window, width), width)
                            : width);
    }
}

/* A door's variants may differ in width, and a composite's decor shuts nothing. */
typedef struct {
    double narrowest;
    double max_excess; /* of its whole width over what it shuts, as a ratio */

} DoorWidths;

static void measure_doors(const Scope *scope, Reference reference, DoorWidths *doors) {
    const Entity *entity = scope_entity(scope, reference.entity);
    double width =
        entity->parts.count ? entity->closing_bounds.max.x - entity->closing_bounds.min.x : entity->level.size.x;
    doors->narrowest = min_of(doors->narrowest, width);
    doors->max_excess = max_of(doors->max_excess, width > 0 ? entity->level.size.x / width : 1);

    for (int i = 0; (reference.varies || entity->always_draws) && i < entity->variants.count; i++)
        if (entity->variants.items[i].reference.entity != reference.entity)
            measure_doors(scope, entity->variants.items[i].reference, doors);
}

void strewi_door_widen(Window *window, const Fixture *fixture, double opening, Site *site) {
    const Scope *scope = window->scope;
    double width = is_framed(scope, fixture->address) ? min_of(opening, fixture->width) : fixture->width;
    DoorWidths doors = {INFINITY, 1};
    measure_doors(scope, fixture->reference, &doors);

    if (doors.narrowest < width - 2 * scope->ruleset->agent.radius) {
        site->width = (float)(width * doors.max_excess);
        site->flags |= SITE_IS_SLOT;
    }
}
