#include "lib/sources/walls/elevation.h"

typedef struct {
    Window *window;
    const Stage *stage;
    const RunShape *shape;
    Arena *scratch;
    ARRAY(Station) stations;
    ARRAY(Band) bands;
    Elevation elevation;
    bool has_failed;
} Builder;

static bool family_fills(const Scope *scope, int index, bool varies, float width) {
    const Entity *entity = scope_entity(scope, index);
    bool fills = slot_scale(width, entity) == 1;
    for (int i = 0; fills && entity_draws(entity, varies) && i < entity->variants.count; i++) {
        Reference variant = entity->variants.items[i].reference;
        fills = variant.entity == index || family_fills(scope, variant.entity, variant.varies, width);
    }
    return fills;
}

static void add_stations(Builder *builder, const Band *band, const int *variants, float stretch) {
    const Scope *scope = builder->window->scope;
    const Stage *stage = builder->stage;
    const int sides = builder->shape->sides, count = band->fit->count;
    const double inverse_cell = 1 / scope->plan->grid.cell;
    for (int i = 0, side = -1, bay = 0; i < count; i++) {
        const Piece *piece = &band->fit->pieces[i];
        Station station = {band->offset + (double)(2 * piece->start + piece->width) * 5e-7,
                           band->bottom,
                           strewi_piece_pick(scope, stage, piece, variants ? variants[i] : -1),
                           .ends = (uint8_t)((i == 0) + 2 * (i + 1 == count)),
                           .band = (int16_t)builder->bands.count,
                           .from = band->offset + (double)piece->start * 1e-6,
                           .width = (double)piece->width * 1e-6};
        station.side = sides ? min_int((int)(station.middle * inverse_cell + 1e-9), sides - 1) : 0;
        bay = station.side == side ? bay + 1 : 0;
        side = station.side;
        builder->elevation.has_holes |= station.pick.entity < 0;
        if (station.pick.entity < 0)
            continue;
        station.slot = (Slot){(float)station.width, stretch};
        station.detail = address_pack((Address){.bay = bay, .storey = (int16_t)band->storey}).detail;
        station.bays = sides ? max_int((int)(1 / (station.width * inverse_cell) + 0.5), bay + 1) : count;
        bool may_jut = stage->plain && (station.pick.flags & PICK_VARIES || stage->plain[station.pick.entity] >= 0);
        station.flags = SITE_IS_SLOT | (i ? SITE_FOLLOWS : 0) |
                        (may_jut && station.from < stage->rule->bounds.max.z ? SITE_CRAMPED : 0);
        builder->elevation.fills_its_slots &=
            stretch == 1 && family_fills(builder->window->scope, station.pick.entity, station.pick.flags & PICK_VARIES,
                                         station.slot.width);
        PUSH(builder->scratch, builder->stations, station);
    }
}

static int fit_mode(const Builder *builder) {
    int mode = builder->stage->rule->fit;
    return mode == FIT_DEFAULT && !builder->shape->sides ? FIT_STRETCH : mode;
}

/* What the cap of a storey takes from one end of it, or else the cap of another rule. `storey` may be NULL. */
static double trim_at(const Builder *builder, const Storey *storey, int index) {
    const Scope *scope = builder->window->scope;
    const RunEnd *end = builder->shape->ends ? &builder->shape->ends[index] : NULL;
    if (!end || !storey || !end->has_corner || scope_entity(scope, storey->entity)->widest_trim <= end->trim ||
        storey->bottom + storey->height <= end->corner.height + 1e-4)
        return end ? end->trim : 0;
    Pick pick = strewi_choice_pick(scope, &scope_entity(scope, storey->entity)->cap, &end->corner, &(bool){false});
    bool fits = pick.entity >= 0 && strewi_draw_entity(scope, pick.entity, pick.flags & PICK_VARIES, 0,
                                                       &(Constraints){.site = &end->corner}) >= 0;
    return fits ? max_of(scope_entity(scope, pick.entity)->trim, end->trim) : end->trim;
}

static void add_band(Builder *builder, const Patterns *patterns, const Storey *storey, int index) {
    const Rule *rule = builder->stage->rule;
    Band band = {index, builder->stations.count, .bottom = storey ? storey->bottom : 0,
                 .height = storey ? storey->height : 0, .offset = trim_at(builder, storey, 0)};
    int64_t length =
        (int64_t)((builder->shape->length - band.offset - trim_at(builder, storey, 1)) * MICROMETRES + 0.5);
    if (!patterns->count || length < 1000)
        return;
    const int *variants = NULL;
    if (builder->shape->run) {
        Site run = *builder->shape->run;
        run.address.storey = (int16_t)index;
        band.fit = strewi_pattern_fit_variants(builder->window, builder->stage, patterns, length, &run, &variants);
    } else
        band.fit = strewi_pattern_fit(builder->window, builder->stage, patterns, fit_mode(builder), length);
    band.is_aloft =
        storey && band.bottom + rule->variation.offset[1].min > builder->window->scope->ruleset->agent.height / 2;
    if (builder->shape->sides > 1 && stage_has(builder->stage, SITES_ARE_OPEN) && !band.is_aloft)
        band.fit = strewi_frames_merge(builder->window, band.fit, &variants);
    add_stations(builder, &band, variants, storey ? storey->stretch : 1);
    band.count = builder->stations.count - band.first;
    builder->has_failed |= band.fit->too_many;
    builder->elevation.fell_back += band.fit->fell_back;
    PUSH(builder->scratch, builder->bands, band);
}

static void add_storeys(Builder *builder, const Stack *stack) {
    double hidden = builder->shape->hidden >= 0 ? builder->shape->hidden + 1e-4 : 0;
    builder->elevation.storeys = stack->count;
    builder->elevation.fell_back = stack->fell_back;
    for (int i = 0; i < stack->count && stack->height > hidden; i++) {
        const Storey *storey = &stack->storeys[i];
        const Entity *entity = scope_entity(builder->window->scope, storey->entity);
        bool is_party = storey->bottom < hidden - 2e-4 && entity->party.count;
        if (is_party || storey->bottom + storey->height > hidden)
            add_band(builder,
                     is_party                                                   ? &entity->party
                     : builder->shape->is_free_end && entity->cap_pattern.count ? &entity->cap_pattern
                     : entity_is_storey(entity)                                 ? &entity->pattern
                                                                                : &entity->alone[storey->varies],
                     storey, i);
    }
}

static void *keep(Window *window, uint64_t id, const void *items, int count, size_t size) {
    return count ? memcpy(strewi_pattern_remember(window, id, (size_t)count * size), items, (size_t)count * size)
                 : NULL;
}

/* One that has failed is not remembered, so it fails again. */
const Elevation *strewi_elevation_make(Window *window, const Stage *stage, const RunShape *shape, uint64_t id) {
    Builder builder = {window, stage, shape, .scratch = strewi_arena_create(window->arena)};
    Elevation *made = &builder.elevation;
    made->fills_its_slots = !shape->run;
    if (shape->stack)
        add_storeys(&builder, shape->stack);
    else
        add_band(&builder, &stage->rule->pattern, NULL, ANY_INDEX);
    made->stations = keep(window, 0, builder.stations.items, made->count = builder.stations.count, sizeof(Station));
    made->bands = keep(window, 0, builder.bands.items, made->band_count = builder.bands.count, sizeof(Band));
    strewi_arena_destroy(builder.scratch);
    return keep(window, builder.has_failed ? 0 : id, made, 1, sizeof *made);
}
