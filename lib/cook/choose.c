/* Which entity goes on a site, and how it is turned to fit there. */
#include "lib/cook/steps.h"
#include "lib/edits/edits.h"
#include "lib/sites/sites.h"

enum { NORTH_EAST = 16, SOUTH_EAST = 32, SOUTH_WEST = 64 };

static const MapEntry *find_entry(const Choice *choice, int topology) {
    for (int i = 0; i < choice->map.count; i++)
        if (choice->map.items[i].topology == topology)
            return &choice->map.items[i];
    return NULL;
}

static bool turns_into(int open, int mask) {
    return open == mask || turn_mask(open, 1) == mask || turn_mask(open, 2) == mask || turn_mask(open, 3) == mask;
}

/* The entry for a tile that knows its diagonal neighbours, and the sides that such a piece has by default. */
static const MapEntry *find_by_diagonals(const Choice *choice, int mask, int *open) {
    static const struct {
        int topology, open;
    } classes[] = {{TOPOLOGY_CENTER, 255},
                   {TOPOLOGY_SIDE, OPEN_EAST | OPEN_SOUTH | OPEN_WEST | SOUTH_EAST | SOUTH_WEST},
                   {TOPOLOGY_OUTER, OPEN_EAST | OPEN_SOUTH | SOUTH_EAST},
                   {TOPOLOGY_INNER, OPEN_SIDES | NORTH_EAST | SOUTH_EAST | SOUTH_WEST}};
    for (int i = 0; i < choice->map.count; i++)
        if (choice->map.items[i].topology == TOPOLOGY_MASK && turns_into(*open = choice->map.items[i].mask, mask))
            return &choice->map.items[i];
    for (int i = 0; i < COUNT_OF(classes); i++)
        if (turns_into(*open = classes[i].open, mask))
            return find_entry(choice, classes[i].topology);
    return NULL;
}

static const MapEntry *find_for_site(const Choice *choice, const Site *site, int *open) {
    const MapEntry *entry = site->topology == TOPOLOGY_ROOM ? find_entry(choice, TOPOLOGY_ROOM) : NULL;
    *open = -1;
    if (entry)
        return entry;
    if (site->flags & SITE_HAS_DIAGONALS && (entry = find_by_diagonals(choice, site->mask, open)))
        return entry;
    Site plain;
    site_set_mask(&plain, site->mask);
    bool is_room = site->topology == TOPOLOGY_ROOM;
    /* What a kit may have in place of the exact shape, best first. */
    const int keys[] = {is_room ? TOPOLOGY_OTHER : site_hand(site), is_room ? TOPOLOGY_OTHER : site->topology,
                        site->type == SITE_CORNER || is_room ? plain.topology : site->topology,
                        site->flags & SITE_HAS_DIAGONALS && plain.topology == TOPOLOGY_X ? TOPOLOGY_CENTER
                                                                                         : TOPOLOGY_OTHER,
                        TOPOLOGY_OTHER};
    for (int i = 0; i < COUNT_OF(keys) && !entry; i++)
        entry = find_entry(choice, keys[i]);
    *open = entry ? strewi_topology_sides(entry->topology) : -1;
    return entry;
}

Pick strewi_choice_pick(Worker *worker, const Stage *stage, const Choice *choice, const Site *site) {
    Reference reference = choice->reference;
    int open = -1;
    if (choice->map.count) {
        const MapEntry *entry = find_for_site(choice, site, &open);
        const Rule *rule = stage->rule;
        if (!entry && rule->layer == LAYER_STRUCTURE && (ON(FLOOR) | ON(CEILING) | ON(BLOCK)) >> rule->on & 1)
            WORKER_FAIL(worker, choice->place,
                        "cell %s needs a piece of shape %s, with the sides \"%s\", and this map has none; add \"%s\" "
                        "or \"other\" with a piece that stands in, or with null to leave it empty",
                        site_name(worker, site), strewi_topology_names[site->topology],
                        strewi_sides_text(worker->arena, site->mask), strewi_topology_names[site->topology]);
        reference = entry ? entry->reference : (Reference){0};
    }
    if (!reference.given)
        return NO_PICK;
    Pick pick = pick_of(reference.entity, reference.varies);
    int own = cook_entity(worker->cook, reference.entity)->open;
    pick.open = (int16_t)(own >= 0 ? own : open);
    return pick;
}

/* The quarter turns, within the site's frame, after which a piece's open sides agree best with the site's. */
static int best_turns(int open, const Site *site) {
    int best = 0, best_score = INT32_MIN, mask = open > OPEN_SIDES ? site->mask : site->mask & OPEN_SIDES;
    open = turn_mask(open, site->turns);
    for (int turns = 0; turns < 4; turns++, open = turn_mask(open, 1)) {
        if (open == mask)
            return turns;
        int score = 8 * count_sides((unsigned)(open & mask)) - count_sides((unsigned)(open ^ mask) >> 4);
        best = score > best_score ? turns : best;
        best_score = most_of(best_score, score);
    }
    return best;
}

static bool follows_on(const Rows *rows, int row, int other) {
    return other >= 0 && other < rows->count && rows->sites[most_of(row, other)].flags & SITE_FOLLOWS &&
           rows->sites[other].run == rows->sites[row].run &&
           rows->sites[other].address.storey == rows->sites[row].address.storey;
}

static const Entity *neighbour(const Cook *cook, const Rows *rows, int row, int other) {
    if (!follows_on(rows, row, other))
        return NULL;
    const Pick *pick = &rows->picks[other];
    const Entity *entity = pick->entity >= 0 ? cook_entity(cook, pick->entity) : NULL;
    /* The one on the right only counts if it has no draw to come. */
    return entity && (other < row || !((pick->flags & PICK_VARIES || entity->always_draws) && entity->variants.count))
               ? entity
               : NULL;
}

static int draw_constrained(Worker *worker, const Stage *stage, const Rows *rows, int row, uint64_t bits) {
    const Cook *cook = worker->cook;
    const Pick *pick = &rows->picks[row];
    const Site *site = &rows->sites[row];
    const Entity *base = cook_entity(cook, pick->entity);
    int limit =
        stage->limits.count ? table_get(&stage->chosen, row_draw_key(cook, stage, rows, row, CHANNEL_SELECT)) : 0;
    Constraints constraints = {site, limit > 0 ? stage->limits.items[limit - 1] : 0, .replaces = stage->rule->replaces,
                               .plain = stage->plain};
    if (stage->minds_neighbours) {
        constraints.left = neighbour(cook, rows, row, row - 1);
        constraints.right = neighbour(cook, rows, row, row + 1);
    }
    int entity = -1;
    for (int distinct = stage->rule->distinct; entity < 0 && distinct >= 0; distinct--) {
        constraints.distinct = distinct;
        entity = strewi_draw_entity(cook, pick->entity, pick->flags & PICK_VARIES, bits, &constraints);
    }
    if (entity >= 0 || !(site->flags & (SITE_IS_SLOT | SITE_SEALED)) || site->type == SITE_CORNER)
        return entity;
    if (base->instead.given)
        entity = strewi_draw_entity(cook, base->instead.entity, base->instead.varies, bits, &constraints);
    if (entity < 0 && site->flags & SITE_CRAMPED) {
        constraints.plain = NULL;
        entity = strewi_draw_entity(cook, pick->entity, pick->flags & PICK_VARIES, bits, &constraints);
        entity = entity >= 0 && stage->plain[entity] >= 0 ? stage->plain[entity] : entity;
    }
    /* Where a replacement may not go, the wall that is there stays. */
    if (entity < 0 && !(stage->rule->replaces && !stage->lays))
        WORKER_FAIL(worker, base->json->key_place,
                    "rule \"%s\" cannot put \"%s\" at %s: %s; give it an \"instead\", or a variant that can go there",
                    stage->rule->name, base->level.name, site_name(worker, site),
                    site->flags & SITE_SEALED && base->family_gap > 0 && !constraints.left && !constraints.right
                        ? "its gap would lead round a lock"
                    : stage->rule->replaces ? "it has one side, and the wall that it replaces is seen from both"
                                            : "it may not stand beside its neighbours");
    return entity;
}

/* Rows that draw freely from one entity's variants, gathered so that they can be drawn together. */
typedef struct {
    int base, count;
    int rows[ROWS_AT_ONCE];
    uint64_t bits[ROWS_AT_ONCE];
} FreeDraws;

static void draw_gathered(const Cook *cook, FreeDraws *draws, Rows *rows) {
    int entities[ROWS_AT_ONCE];
    if (draws->count)
        strewi_draw_many(cook, &cook_entity(cook, draws->base)->variants, draws->base, draws->bits, draws->count,
                         entities);
    for (int i = 0; i < draws->count; i++)
        rows->picks[draws->rows[i]].entity = entities[i];
    draws->count = 0;
}

void strewi_draw_entities(Worker *worker, const Stage *stage, Rows *rows) {
    const Cook *cook = worker->cook;
    const Choice *place = &stage->rule->place;
    bool constrained = stage->minds_neighbours || stage->limits.count || stage->rule->replaces,
         corners = stage->rule->on == SITE_CORNER && stage->has_angles;
    const Pick only = place->map.count ? NO_PICK : strewi_choice_pick(worker, stage, place, NULL);
    const int binding = SITE_CRAMPED | (stage->has_gaps ? SITE_SEALED : 0);
    FreeDraws draws = {.base = -1};
    const Entity *entities = cook->ruleset->entities;
    const bool grouped = stage->rule->same[CHANNEL_VARIANT] || stage->edits.rerolled;
    const Rows own = *rows;
    for (int row = 0; row < own.count; row++) {
        Pick *pick = &own.picks[row];
        const Site *site = &own.sites[row];
        if (pick->entity < 0)
            *pick = place->map.count ? strewi_choice_pick(worker, stage, place, site) : only;
        if (pick->entity < 0)
            continue;
        const Entity *base = &entities[pick->entity];
        bool bound = constrained || site->flags & binding || (corners && site->angle > 0);
        if (!bound && !((pick->flags & PICK_VARIES || base->always_draws) && base->variants.count))
            continue;
        uint64_t bits = draw_bits(stage->channels[CHANNEL_VARIANT],
                                  grouped ? row_draw_key(cook, stage, rows, row, CHANNEL_VARIANT) : own.keys[row]);
        pick->base = (int16_t)pick->entity;
        if (bound) {
            pick->entity = draw_constrained(worker, stage, rows, row, bits);
            continue;
        }
        if (draws.count == ROWS_AT_ONCE || draws.base != pick->entity)
            draw_gathered(cook, &draws, rows);
        draws.base = pick->entity;
        draws.rows[draws.count] = row;
        draws.bits[draws.count++] = bits;
    }
    draw_gathered(cook, &draws, rows);
}

/* Points, cells and corners are many and often all alike: each draws freely from the same entity, and needs no turn. */
static bool draw_alike(Worker *worker, const Stage *stage, Rows *rows) {
    const Rule *rule = stage->rule;
    if (!((ON(AREA) | ON(FLOOR) | ON(CEILING) | ON(BLOCK) | ON(CORNER)) >> rule->on & 1) || stage->has_angles ||
        stage->has_open_sides || rule->place.map.count || !rule->place.reference.given || stage->limits.count ||
        rule->same[CHANNEL_VARIANT] || stage->edits.rerolled)
        return false;
    Pick pick = strewi_choice_pick(worker, stage, &rule->place, NULL);
    const Entity *base = cook_entity(worker->cook, pick.entity);
    bool draws = (pick.flags & PICK_VARIES || base->always_draws) && base->variants.count;
    pick.base = (int16_t)(draws ? pick.entity : -1);
    for (int first = 0; first < rows->count; first += ROWS_AT_ONCE) {
        int count = least_of(rows->count - first, ROWS_AT_ONCE), entities[ROWS_AT_ONCE];
        uint64_t bits[ROWS_AT_ONCE];
        if (draws) {
            strewi_draw_all_bits(stage->channels[CHANNEL_VARIANT], rows->keys + first, count, bits);
            strewi_draw_many(worker->cook, &base->variants, pick.entity, bits, count, entities);
        }
        Pick *picks = rows->picks + first;
        for (int i = 0; i < count; i++) {
            picks[i] = pick;
            picks[i].entity = draws ? entities[i] : pick.entity;
        }
    }
    return true;
}

void strewi_turn_to_fit(const Cook *cook, const Stage *stage, Rows *rows, int row) {
    Pick *pick = &rows->picks[row];
    int open = cook_entity(cook, pick->entity)->open >= 0 ? cook_entity(cook, pick->entity)->open : pick->open;
    bool turns = (ON(FLOOR) | ON(CEILING) | ON(BLOCK) | ON(CORNER)) >> stage->rule->on & 1 && open >= 0;
    pick->turns = turns ? (uint8_t)best_turns(open, &rows->sites[row]) : 0;
}

/* What a row has drawn, or what is pinned in its place. */
static int final_entity(const Cook *cook, const Rows *rows, int row) {
    const Edit *edit = row_edit(cook, rows, row);
    return edit && edit->keeps_draws && edit->pin.entity >= 0 ? edit->pin.entity : rows->picks[row].entity;
}

static const Entity *final_neighbour(const Cook *cook, const Rows *rows, int row, int other) {
    int entity = follows_on(rows, row, other) ? final_entity(cook, rows, other) : -1;
    return entity >= 0 ? cook_entity(cook, entity) : NULL;
}

static bool keeps_its_entity(const Cook *cook, const Rows *rows, int row) {
    const Edit *edit = row_edit(cook, rows, row);
    return edit && edit->is_pinned;
}

/* From each pin outwards, a piece that may not stand `beside` the one before it is drawn again. On the seed of the pin
 * there is no such piece. */
static void suit_pins(const Cook *cook, const Stage *stage, Rows *rows, int step) {
    bool is_after_change = false;
    for (int row = step > 0 ? 0 : rows->count - 1; row >= 0 && row < rows->count; row += step) {
        Pick *pick = &rows->picks[row];
        Constraints constraints = {&rows->sites[row], .replaces = stage->rule->replaces, .plain = stage->plain,
                                   .left = is_after_change ? final_neighbour(cook, rows, row, row - step) : NULL};
        bool is_pinned = keeps_its_entity(cook, rows, row);
        is_after_change = is_pinned && final_entity(cook, rows, row) != pick->entity;
        if (is_pinned || !constraints.left || pick->entity < 0 || pick->base < 0 ||
            strewi_draw_entity(cook, pick->entity, false, 0, &constraints) >= 0)
            continue;
        if (follows_on(rows, row, row + step) && keeps_its_entity(cook, rows, row + step))
            constraints.right = final_neighbour(cook, rows, row, row + step);
        uint64_t bits =
            draw_bits(stage->channels[CHANNEL_VARIANT], row_draw_key(cook, stage, rows, row, CHANNEL_VARIANT));
        int entity = strewi_draw_entity(cook, pick->base, pick->flags & PICK_VARIES, bits, &constraints);
        is_after_change = entity >= 0;
        pick->entity = entity >= 0 ? entity : pick->entity;
    }
}

void strewi_step_choose(Worker *worker, const Stage *stage, Rows *rows) {
    const Cook *cook = worker->cook;
    bool all_kept = true, turns = (ON(FLOOR) | ON(CEILING) | ON(BLOCK) | ON(CORNER)) >> stage->rule->on & 1;
    if (draw_alike(worker, stage, rows))
        return;
    strewi_draw_entities(worker, stage, rows);
    for (int step = 1; stage->minds_neighbours && stage->edits.pinned && step >= -1; step -= 2)
        suit_pins(cook, stage, rows, step);
    for (int row = 0; row < rows->count; row++) {
        Pick *pick = &rows->picks[row];
        pick->flags |= rows->sites[row].deleted_by ? PICK_DELETED : 0;
        all_kept &= rows->keep[row] = pick->entity >= 0;
        if (turns && pick->entity >= 0)
            strewi_turn_to_fit(cook, stage, rows, row);
    }
    /* What was re-rolled by hand does not lose its new space to another of its rule. */
    for (int row = 0; stage->edits.rerolled && row < rows->count; row++) {
        const Edit *edit = row_edit(cook, rows, row);
        rows->ranks[row] = edit && edit->reroll && !edit->deletes ? 0 : rows->ranks[row];
    }
    if (!all_kept)
        strewi_rows_narrow(worker, stage, rows, STEP_MAP);
}
