/* Which entity goes on a site, and how it is turned to fit there. */
#include "lib/operations/operations.h"
#include "lib/points/refusal.h"

static Pick pick_from_map(Points *points, const Site *site) {
    const Stage *stage = points->stage;
    bool is_missing = false;
    Pick pick = strewi_choice_pick(points->scope, &stage->rule->place, site, &is_missing);
    if (is_missing && stage->rule->layer == LAYER_STRUCTURE && stage_has(stage, SITES_TILE))
        WINDOW_FAIL(points->window, stage->rule->place.location,
                    "cell %s needs a piece of shape %s, with the sides \"%s\", and this map has none; add \"%s\" "
                    "or \"other\" with a piece that stands in, or with null to leave it empty",
                    site_name(points->window, site), strewi_topology_names[site->topology],
                    strewi_sides_text(points->window->arena, site->mask), strewi_topology_names[site->topology]);
    return pick;
}

static void pick(Points *points) {
    const Choice *place = &points->stage->rule->place;
    const bool is_new = strewi_points_add_columns(points, COLUMN_PICK & ~points->columns);
    Pick *picks = points->picks;
    if (is_new && !place->map.count) {
        picks[0] = strewi_choice_pick(points->scope, place, NULL, NULL);
        /* Each copy doubles the rows that are done. */
        for (int done = 1; done < points->count; done *= 2)
            memcpy(picks + done, picks, (size_t)min_int(done, points->count - done) * sizeof *picks);
        return;
    }
    points_need(points, place->map.count ? COLUMN_SITE : 0);
    for (int row = 0, count = points->count; row < count; row++)
        if (is_new || picks[row].entity < 0)
            picks[row] = place->map.count ? pick_from_map(points, &points->sites[row])
                                          : strewi_choice_pick(points->scope, place, NULL, NULL);
}

APPLIES(has_place, choice_given(&rule->place))
const Operation strewi_pick = {has_place, .run = pick};

static bool places_any(const Scope *scope, const Rule *rule, bool (*test)(const Entity *entity)) {
    for (int i = 0; i < scope->ruleset->entity_count; i++)
        if (rule->places[i] && test(scope_entity(scope, i)))
            return true;
    return false;
}

static bool minds_angles(const Entity *entity) {
    return entity->angles.min > 0 || entity->angles.max < 360;
}

static bool has_open_sides(const Entity *entity) {
    return entity->open >= 0;
}

static bool follows_on(const Points *points, int row, int other) {
    return other >= 0 && other < points->count && points->sites[max_int(row, other)].flags & SITE_FOLLOWS &&
           points->sites[other].run == points->sites[row].run &&
           points->sites[other].address.storey == points->sites[row].address.storey;
}

static const Entity *neighbour(const Points *points, int row, int other) {
    if (!follows_on(points, row, other))
        return NULL;
    const Pick *pick = &points->picks[other];
    const Entity *entity = pick->entity >= 0 ? scope_entity(points->scope, pick->entity) : NULL;
    /* The one on the right only counts if it has no draw to come. */
    return entity && (other < row || !(pick->flags & PICK_VARIES)) ? entity : NULL;
}

/* With a `width` over 0, a variant that is so wide is drawn if any may go there. */
static int draw_within(Points *points, int row, uint64_t bits, float width) {
    Window *window = points->window;
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    const Pick *pick = &points->picks[row];
    const Site own = point_site(points, row), *site = &own;
    const Entity *base = scope_entity(scope, pick->entity);
    Constraints constraints = {site, strewi_point_max_cost(points, row), .replaces = stage->rule->replaces,
                               .plain = stage->plain, .row = &(Rows){points, row, .count = 1}};
    if (stage->rule->minds_neighbours) {
        constraints.left = neighbour(points, row, row - 1);
        constraints.right = neighbour(points, row, row + 1);
    }
    int entity = -1;
    for (int keeps_width = width > 0; entity < 0 && keeps_width >= 0; keeps_width--)
        for (int distinct = stage->rule->distinct; entity < 0 && distinct >= 0; distinct--) {
            constraints.min_width = width - SLOT_TOLERANCE;
            constraints.max_width = keeps_width ? width + SLOT_TOLERANCE : 0;
            constraints.distinct = distinct;
            entity = strewi_draw_entity(scope, pick->entity, pick->flags & PICK_VARIES, bits, &constraints);
        }
    if (entity >= 0 || !(site->flags & (SITE_IS_SLOT | SITE_SEALED)) || site->type == SITE_CORNER)
        return entity;
    if (base->instead.given)
        entity = strewi_draw_entity(scope, base->instead.entity, base->instead.varies, bits, &constraints);
    if (entity < 0 && site->flags & SITE_CRAMPED && stage->plain) {
        constraints.plain = NULL;
        entity = strewi_draw_entity(scope, pick->entity, pick->flags & PICK_VARIES, bits, &constraints);
        entity = entity >= 0 && stage->plain[entity] >= 0 ? stage->plain[entity] : entity;
    }
    /* Where a replacement may not go, the wall that is there stays. */
    if (entity < 0 && !(stage->rule->replaces && !stage_lays(stage)))
        WINDOW_FAIL(window, base->json->key_location,
                    "rule \"%s\" cannot put \"%s\" at %s: %s; give it an \"instead\", or a variant that can go there",
                    stage->rule->name, base->level.name, site_name(window, site),
                    strewi_refusal_text(strewi_point_refusal(points, row, false)));
    return entity;
}

static bool constrains_all(const Stage *stage) {
    return stage->rule->minds_neighbours || stage->limits.count || stage->rule->replaces || stage->rule->true_widths;
}

/* The flags of the sites that constrain a draw. */
static int binding_flags(const Stage *stage) {
    return (stage->plain ? SITE_CRAMPED : 0) |
           (stage->rule->has_gaps && stage_has(stage, SITES_HAVE_SLOTS) ? SITE_SEALED : 0);
}

static bool has_corners_to_suit(const Scope *scope, const Stage *stage) {
    return stage_has(stage, SITES_ARE_JOINTS) && places_any(scope, stage->rule, minds_angles);
}

/* A row that has been drawn has a base. */
static void draw_constrained(Points *points) {
    const Stage *stage = points->stage;
    const bool all = constrains_all(stage), corners = has_corners_to_suit(points->scope, stage);
    const int binding = binding_flags(stage);
    points_need(points, all || corners ? COLUMN_SITE : 0);
    const uint8_t *restrict flags = points->flags;
    uint8_t *restrict marks = (uint8_t *)points->keep;
    for (int row = 0, count = points->count; row < count; row++)
        marks[row] = all | ((flags[row] & binding) != 0);
    for (int row = 0; corners && row < points->count; row++)
        points->keep[row] |= points->sites[row].angle > 0;
    for (const bool *next = points->keep, *end = next + points->count;
         (next = memchr(next, true, (size_t)(end - next))); next++) {
        int row = (int)(next - points->keep);
        Pick *pick = &points->picks[row];
        if (pick->entity < 0)
            continue;
        float width = 0;
        if (stage->rule->true_widths && pick->base >= 0) {
            width = scope_entity(points->scope, pick->entity)->level.size.x;
            pick->entity = pick->base;
        }
        pick->base = (int16_t)pick->entity;
        pick->entity = draw_within(
            points, row, draw_bits(stage->channels[CHANNEL_VARIANT], point_draw_key(points, row, CHANNEL_VARIANT)),
            width);
        points->fill_their_slots =
            points->fill_their_slots &&
            (pick->entity < 0 || slot_scale(points->slots[row].width, scope_entity(points->scope, pick->entity)) == 1);
    }
}

APPLIES(has_constraints, constrains_all(stage) || binding_flags(stage) || has_corners_to_suit(scope, stage))
const Operation strewi_draw_constrained = {has_constraints, draw_constrained, COLUMN_KEY | COLUMN_FLAGS,
                                           .writes = COLUMN_PICK};

/* Draws those of the rows that vary the same entity as the first, and leaves the others. Returns their count. */
static int draw_first_kind(Points *points, int *rows, int count) {
    Pick *picks = points->picks;
    const uint64_t *keys = points->keys;
    const int base = picks[rows[0]].entity;
    uint64_t own_keys[DRAWS_AT_ONCE], bits[DRAWS_AT_ONCE];
    int own[DRAWS_AT_ONCE], entities[DRAWS_AT_ONCE], alike = 0, others = 0;
    /* Mostly they are all alike, and this loop is the quicker. */
    do
        own_keys[alike] = keys[own[alike] = rows[alike]];
    while (++alike < count && picks[rows[alike]].entity == base);
    for (int i = alike; i < count; i++) {
        int row = rows[i];
        bool is_alike = picks[row].entity == base;
        own[alike] = rows[others] = row;
        own_keys[alike] = keys[row];
        alike += is_alike;
        others += !is_alike;
    }
    for (int i = 0; !stage_draws_by_key(points->stage, CHANNEL_VARIANT) && i < alike; i++)
        own_keys[i] = point_draw_key(points, own[i], CHANNEL_VARIANT);
    strewi_draw_all_bits(points->stage->channels[CHANNEL_VARIANT], own_keys, alike, bits);
    strewi_draw_many(&(Rows){points, 0, alike, .list = own}, &scope_entity(points->scope, base)->variants, base, bits,
                     entities);
    for (int i = 0; i < alike; i++) {
        picks[own[i]].entity = entities[i];
        picks[own[i]].base = (int16_t)base;
    }
    return others;
}

static void draw_variants(Points *points) {
    const Pick *picks = points->picks;
    int *rows = points->selection, count = 0;
    for (int row = 0, end = points->count; row < end; row++) {
        rows[count] = row;
        count += (picks[row].flags & PICK_VARIES) & (picks[row].base < 0);
    }
    for (int first = 0; first < count; first += DRAWS_AT_ONCE)
        for (int left = min_int(count - first, DRAWS_AT_ONCE); left;)
            left = draw_first_kind(points, rows + first, left);
}

static bool names_variants(const Scope *scope, const Stage *stage) {
    const Rule *rule = stage->rule;
    /* The bases of a stack are not marked with its stars, and the plan may name whatever it likes. */
    bool any = rule->stack.count || stage_has(stage, SITES_ARE_PLANNED);
    for (int i = 0; i < rule->bases.count; i++)
        any |= entity_draws(scope_entity(scope, rule->bases.items[i].entity), rule->bases.items[i].varies);
    return any;
}

const Operation strewi_draw_variants = {names_variants, draw_variants, COLUMN_KEY, .writes = COLUMN_PICK};

/* What a row has drawn, or what is pinned in its place. */
static int final_entity(const Points *points, int row) {
    const Edit *edit = point_edit(points, row);
    return edit && edit->keeps_draws && edit->pin.entity >= 0 ? edit->pin.entity : points->picks[row].entity;
}

static const Entity *final_neighbour(const Points *points, int row, int other) {
    int entity = follows_on(points, row, other) ? final_entity(points, other) : -1;
    return entity >= 0 ? scope_entity(points->scope, entity) : NULL;
}

static bool keeps_its_entity(const Points *points, int row) {
    const Edit *edit = point_edit(points, row);
    return edit && edit->is_pinned;
}

/* From each pin outwards, a piece that may not stand `beside` the one before it is drawn again. On the seed of the pin
 * there is no such piece. */
static void suit_from(Points *points, int step) {
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    bool is_after_change = false;
    for (int row = step > 0 ? 0 : points->count - 1; row >= 0 && row < points->count; row += step) {
        Pick *pick = &points->picks[row];
        Constraints constraints = {&points->sites[row], .replaces = stage->rule->replaces, .plain = stage->plain,
                                   .left = is_after_change ? final_neighbour(points, row, row - step) : NULL,
                                   .row = &(Rows){points, row, .count = 1}};
        bool is_pinned = keeps_its_entity(points, row);
        is_after_change = is_pinned && final_entity(points, row) != pick->entity;
        if (is_pinned || !constraints.left || pick->entity < 0 || pick->base < 0 ||
            strewi_draw_entity(scope, pick->entity, false, 0, &constraints) >= 0)
            continue;
        if (follows_on(points, row, row + step) && keeps_its_entity(points, row + step))
            constraints.right = final_neighbour(points, row, row + step);
        uint64_t bits = draw_bits(stage->channels[CHANNEL_VARIANT], point_draw_key(points, row, CHANNEL_VARIANT));
        int entity = strewi_draw_entity(scope, pick->base, pick->flags & PICK_VARIES, bits, &constraints);
        is_after_change = entity >= 0;
        pick->entity = entity >= 0 ? entity : pick->entity;
    }
}

static void suit_pins(Points *points) {
    suit_from(points, 1);
    suit_from(points, -1);
}

APPLIES(has_pins_to_suit, rule->minds_neighbours && stage->edits.pinned)
const Operation strewi_suit_pins = {has_pins_to_suit, suit_pins, COLUMN_SITE | COLUMN_KEY | COLUMN_ANCHOR,
                                    .writes = COLUMN_PICK};

void strewi_drop_unfilled(Points *points) {
    const Stage *stage = points->stage;
    const Rule *rule = stage->rule;
    const bool is_needed = (rule->layer == LAYER_STRUCTURE && !rule->replaces) ||
                           stage_has(stage, SITES_ARE_PLANNED | SITES_CLIMB | SITES_ARE_GATES);
    for (int row = 0; is_needed && rule->formulas.compiled.count && row < points->count; row++) {
        const Refusal refusal =
            points->keep[row] ? REFUSAL_UNMAPPED : strewi_point_refusal(points, row, points->picks[row].entity >= 0);
        if (refusal < REFUSAL_WEIGHTS)
            continue;
        const Site site = point_site(points, row);
        WINDOW_FAIL(points->window,
                    refusal == REFUSAL_SCALE
                        ? rule_location(rule, "scale")
                        : strewi_location_of(scope_entity(points->scope, points->picks[row].base)->json, "variants"),
                    "rule \"%s\" must put something at %s, but %s; keep the formula above 0 with max", rule->name,
                    site_name(points->window, &site), strewi_refusal_text(refusal));
    }
    strewi_points_narrow(points, STEP_MAP);
}

static void drop_empty(Points *points) {
    for (int row = 0; row < points->count; row++)
        points->keep[row] = points->picks[row].entity >= 0;
    strewi_drop_unfilled(points);
}

APPLIES(may_be_empty, rule->place.map.count || has_constraints(scope, stage) || rule->formulas.has_weights ||
                          !(rule->place.reference.given || stage_lays(stage)))
const Operation strewi_drop_empty = {may_be_empty, drop_empty, .reads = COLUMN_PICK};

/* The quarter turns, within the site's frame, after which a piece's open sides agree best with the site's. */
static int best_turns(int open, const Site *site) {
    int best = 0, best_score = INT32_MIN, mask = open > OPEN_SIDES ? site->mask : site->mask & OPEN_SIDES;
    open = turn_mask(open, site->turns);
    for (int turns = 0; turns < 4; turns++, open = turn_mask(open, 1)) {
        if (open == mask)
            return turns;
        int score = 8 * count_sides((unsigned)(open & mask)) - count_sides((unsigned)(open ^ mask) >> 4);
        best = score > best_score ? turns : best;
        best_score = max_int(best_score, score);
    }
    return best;
}

uint8_t strewi_turns_to_fit(const Scope *scope, const Stage *stage, const Site *site, const Pick *pick) {
    int open = scope_entity(scope, pick->entity)->open >= 0 ? scope_entity(scope, pick->entity)->open : pick->open;
    return stage_has(stage, SITES_HAVE_ARMS) && open >= 0 ? (uint8_t)best_turns(open, site) : 0;
}

static void turn_to_arms(Points *points) {
    for (int row = 0; row < points->count; row++)
        points->picks[row].turns =
            strewi_turns_to_fit(points->scope, points->stage, &points->sites[row], &points->picks[row]);
}

/* The open sides of a pool, where none of its variants has any, only count in a draw that is constrained or shared. */
static bool has_arms_to_match(const Scope *scope, const Stage *stage) {
    const Rule *rule = stage->rule;
    bool is_open = false,
         is_plain = rule->place.reference.given && !stage->limits.count && !rule->same[CHANNEL_VARIANT];
    if (!stage_has(stage, SITES_HAVE_ARMS))
        return false;
    for (int i = 0; i < rule->bases.count; i++)
        is_open |= has_open_sides(scope_entity(scope, rule->bases.items[i].entity));
    return rule->place.map.count || stage_lays(stage) || places_any(scope, rule, has_open_sides) ||
           (is_open && (!is_plain || places_any(scope, rule, minds_angles)));
}

const Operation strewi_turn_to_arms = {has_arms_to_match, turn_to_arms, COLUMN_SITE, .writes = COLUMN_PICK};

/* It comes after the rule's own turns. */
static void fit_arms(Points *points) {
    for (int row = 0; row < points->count; row++)
        if (points->picks[row].turns)
            points->transforms[row].rotation =
                quaternion_multiply(points->transforms[row].rotation, quaternion_from_turns(points->picks[row].turns));
}

const Operation strewi_fit_arms = {has_arms_to_match, fit_arms, COLUMN_PICK, .writes = COLUMN_TRANSFORM};
