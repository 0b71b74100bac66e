#include "lib/explain/why.h"

#include "lib/cook/jobs.h"
#include "lib/explain/candidates.h"
#include "lib/explain/report.h"
#include "lib/points/variants.h"

#include <inttypes.h>

bool strewi_watch_aim(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const char *target,
                      Watch *watch) {
    Reader reader = strewi_ruleset_reader(arena, diagnostics, ruleset);
    watch->kind = target_is_key(target, &watch->key) ? WATCH_KEY : WATCH_ADDRESS;
    if (watch->kind == WATCH_ADDRESS && !strpbrk(target, ",/"))
        return strewi_error(
            diagnostics, NOWHERE,
            "\"%s\" is neither a key, which is 16 hexadecimal digits, nor an address such as 3,4 or 3,4/N", target);
    return watch->kind == WATCH_KEY || strewi_address_parse(&reader, target, NOWHERE, &watch->address);
}

bool strewi_watch_cook(Cook *cook, const CookRequest *request, Watch *watch) {
    const Ruleset *ruleset = cook->ruleset;
    Bounds bounds = strewi_request_bounds(ruleset, request);
    Address address = watch->address;
    if (watch->kind == WATCH_ADDRESS && address.kind == ADDRESS_SHAPE && ruleset->shapes[address.x].terrain &&
        bounds_area(bounds_intersection(bounds, ruleset->shapes[address.x].bounds)) == INFINITY)
        return strewi_error(cook->diagnostics, NOWHERE,
                            "\"%s\" has no end; name the tile of that chunk with --tile X,Z",
                            ruleset->shapes[address.x].name);
    /* A room's site is at its middle, and a wide piece may be centred a few cells off. */
    if (watch->kind == WATCH_ADDRESS && address.kind != ADDRESS_SHAPE && plan_is_square(cook->plan))
        bounds = bounds_around((Vec2){address.x * ruleset->grid.cell, address.z * ruleset->grid.cell},
                               32 * ruleset->grid.cell);
    return strewi_cook_windows(cook, request, bounds, (Destination){.watch = watch});
}

typedef struct {
    const Cook *cook;
    Writer *writer;
    bool as_json;
    int facts; /* written so far for this sighting */
} Answer;

static void add_fact(Answer *answer, const char *label, const char *text) {
    if (!answer->as_json) {
        strewi_write_format(answer->writer, "  %-9s %s\n", label, text);
        return;
    }
    strewi_write_format(answer->writer, "%s[\"%s\",", answer->facts++ ? "," : "", label);
    strewi_write_string(answer->writer, text);
    write_text(answer->writer, "]");
}

static const char *vector_text(Arena *arena, double x, double y, double z) {
    return strewi_format(arena, "%s, %s, %s", NUMBER_TEXT(x), NUMBER_TEXT(y), NUMBER_TEXT(z));
}

static const char *entity_name(const Cook *cook, int entity) {
    return scope_entity(cook->scope, entity)->level.name;
}

static void add_site_facts(Answer *answer, const Stage *stage, const Site *site) {
    const Cook *cook = answer->cook;
    const Plan *plan = cook->plan;
    Arena *arena = cook->arena;
    const char *text = stage_has(stage, SITES_ARE_PLANNED) ? "set by the plan" : strewi_site_names[stage->type];
    if (site->topology != TOPOLOGY_OTHER)
        text = strewi_format(arena, "%s, topology %s", text, strewi_topology_names[site->topology]);
    if (plan_room(plan, site->cell) >= 0)
        text = strewi_format(arena, "%s, room %s", text, plan->grid.rooms.items[plan_room(plan, site->cell)].entity);
    for (int bit = 0; site->cell >= 0 && plan->zones && bit < cook->ruleset->zones.count; bit++)
        if (plan->zones[site->cell] >> bit & 1)
            text = strewi_format(arena, "%s, zone %s", text, entity_name(cook, cook->ruleset->zones.items[bit]));
    if (strewi_plan_steps(plan, site->cell) >= 0)
        text = strewi_format(arena, "%s, steps %d%s", text, strewi_plan_steps(plan, site->cell),
                             plan->marks[site->cell] & MARK_ROUTE ? ", on the route" : "");
    add_fact(answer, "site", text);
    Building building = scope_building(cook->scope, site->block);
    if (building.storeys)
        add_fact(answer, "building",
                 strewi_format(arena, "%d storey%s, %s m high", building.storeys, building.storeys == 1 ? "" : "s",
                               NUMBER_TEXT(building.top)));
    if (site->host_stage >= 0)
        add_fact(answer, "host",
                 strewi_format(arena, "%s, from rule %s", entity_name(cook, site->host_entity),
                               cook->scope->stages.items[site->host_stage].rule->name));
}

/* The last time that a formula was worked out for a sighting, or for the run that it was laid in; or NULL. */
static const Trace *trace_of(const Cook *cook, const Sighting *sighting, const Formula *formula) {
    const bool is_laid = stage_lays(&cook->scope->stages.items[sighting->stage]);
    for (int i = cook->watch->traces.count - 1; i >= 0; i--) {
        const Trace *trace = &cook->watch->traces.items[i];
        if (trace->formula == formula && trace->stage == sighting->stage &&
            (trace->key == sighting->key || (is_laid && trace->key == sighting->site.host)))
            return trace;
    }
    return NULL;
}

static double value_of(const Cook *cook, const Sighting *sighting, const Formula *formula, double otherwise) {
    const Trace *trace = formula ? trace_of(cook, sighting, formula) : NULL;
    return trace ? trace->value : otherwise;
}

static void add_formulas(Answer *answer, const Sighting *sighting) {
    const Cook *cook = answer->cook;
    for (int i = 0; i < cook->watch->traces.count; i++) {
        const Trace *trace = &cook->watch->traces.items[i];
        if (trace == trace_of(cook, sighting, trace->formula))
            add_fact(answer, "formula", strewi_format(cook->arena, "%s: %s", trace->formula->name, trace->text));
    }
}

static void add_selection(Answer *answer, const Stage *stage, const Sighting *sighting) {
    const Rule *rule = stage->rule;
    Arena *arena = answer->cook->arena;
    if (sighting->pick.flags & PICK_PINNED)
        add_fact(answer, "select", "by a pin");
    else if (stage->manual)
        add_fact(answer, "select", "by \"at\"");
    else if (rule->has_chance && !stage_has(stage, SITES_ARRIVE) && !stage_lays(stage) &&
             sighting->step > STEP_CHANCE && !(sighting->pick.flags & PICK_PART))
        add_fact(
            answer, "select",
            strewi_format(
                arena, "drew %s against a chance of %s", NUMBER_TEXT(floor(unit_of(sighting->rank) * 1e4) / 1e4),
                NUMBER_TEXT(value_of(answer->cook, sighting, rule->variation.formulas[SETTING_CHANCE], rule->chance))));
    else if (stage->has_chosen && sighting->step == STEP_COUNT)
        add_fact(answer, "select",
                 rule->has_count    ? "by \"count\""
                 : rule->has_budget ? "by \"budget\""
                                    : "by \"every\"");
}

static void add_pool(Answer *answer, const Sighting *sighting) {
    enum { MAX_SHOWN = 12 };
    const Cook *cook = answer->cook;
    const Pool *pool = sighting->pick.base >= 0 ? &scope_entity(cook->scope, sighting->pick.base)->variants : NULL;
    if (!pool || !pool->count || sighting->pick.flags & PICK_PINNED)
        return;
    const char *text =
        strewi_format(cook->arena, "%s*, where the least draw wins:", entity_name(cook, sighting->pick.base));
    for (int i = 0; i < min_int(pool->count, MAX_SHOWN); i++) {
        const Variant *variant = &pool->items[i];
        const float inverse =
            variant->weight ? inverse_of_weight(value_of(cook, sighting, variant->weight, 1)) : variant->inverse_weight;
        const char *draw =
            sighting->pick.flags & PICK_PART || inverse == INFINITY
                ? ""
                : strewi_format(
                      cook->arena, ", drew %s",
                      NUMBER_TEXT(floor(variant_score(inverse, variant_bits(variant, sighting->variant_bits)) * 1e3) /
                                  1e3));
        text = strewi_format(cook->arena, "%s%s %s (weight %s%s)", text, i ? "," : "",
                             entity_name(cook, variant->reference.entity),
                             NUMBER_TEXT(floor(1e4 / inverse + 0.5) / 1e4), draw);
    }
    add_fact(answer, "pool",
             pool->count > MAX_SHOWN ? strewi_format(cook->arena, "%s and %d more", text, pool->count - MAX_SHOWN)
                                     : text);
}

static void add_draws(Answer *answer, const Stage *stage, const Sighting *sighting) {
    const Cook *cook = answer->cook;
    Arena *arena = cook->arena;
    const Draws *draws = &sighting->draws;
    if (glms_vec3_norm2(draws->offset) > 0)
        add_fact(answer, "offset", vector_text(arena, draws->offset.x, draws->offset.y, draws->offset.z));
    if (draws->yaw != 0)
        add_fact(answer, "yaw", NUMBER_TEXT(draws->yaw));
    if (glms_vec3_norm2(draws->rotate) > 0)
        add_fact(answer, "rotate", vector_text(arena, draws->rotate.x, draws->rotate.y, draws->rotate.z));
    Vector scale = sighting->transform.scale;
    if (scale.x != 1 || scale.y != 1 || scale.z != 1)
        add_fact(answer, "scale", vector_text(arena, scale.x, scale.y, scale.z));
    if (sighting->pick.material >= 0)
        add_fact(answer, "material", entity_name(cook, sighting->pick.material));
    for (int i = 0; i < cook->ruleset->data_names.count; i++)
        if (stage->rule->data >> i & 1)
            add_fact(
                answer, "data",
                strewi_format(arena, "%s = %s", cook->ruleset->data_names.items[i], NUMBER_TEXT(sighting->data[i])));
    add_fact(answer, "position",
             vector_text(arena, sighting->transform.position.x, sighting->transform.position.y,
                         sighting->transform.position.z));
}

static void write_sighting(Answer *answer, const Sighting *sighting) {
    const Cook *cook = answer->cook;
    const Stage *stage = &cook->scope->stages.items[sighting->stage];
    const Rule *rule = stage->rule;
    Arena *arena = cook->arena;
    Writer *writer = answer->writer;
    const char *address = strewi_site_name(arena, cook->ruleset, &sighting->site),
               *entity = sighting->pick.entity >= 0 ? entity_name(cook, sighting->pick.entity) : "";
    int index = edit_index(cook->scope, sighting->key, sighting->site.anchor);
    const Edit *edit = index >= 0 ? scope_edit(cook->scope, index) : NULL;
    const char *reason = sighting->step < STEP_COUNT && edit && sighting->pick.flags & PICK_PINNED
                             ? strewi_fate_reason(cook, edit,
                                                  (Fate){sighting->step, sighting->stage, sighting->rival, .seen = true,
                                                         .reason = sighting->reason})
                         : sighting->step < STEP_COUNT          ? sighting->reason
                         : sighting->pick.flags & PICK_REPLACED ? "an override has replaced it"
                         : sighting->site.deleted_by            ? "a hand edit deletes what it stands on"
                         : sighting->pick.flags & PICK_DELETED  ? "a hand edit deletes it"
                                                                : NULL;
    if (answer->as_json) {
        const char *const fields[] = {"key",     strewi_format(arena, "%016" PRIx64, sighting->key),
                                      "rule",    rule->name,
                                      "entity",  entity,
                                      "address", address,
                                      "reason",  reason ? reason : ""};
        for (int i = 0; i < COUNT_OF(fields); i++) {
            write_text(writer, i == 0 ? "{" : i & 1 ? ":" : ",");
            strewi_write_string(writer, fields[i]);
        }
        strewi_write_format(writer, ",\"placed\":%s,\"facts\":[", reason ? "false" : "true");
    } else if (reason) {
        strewi_write_format(writer, "rule %s has nothing at %s: %s\n", rule->name, address, reason);
    } else {
        strewi_write_format(writer, "%s at %s%s, key %016" PRIx64 "\n", entity, address,
                            sighting->pick.flags & PICK_PART ? ", a part" : "", sighting->key);
    }
    answer->facts = 0;
    add_fact(answer, "rule",
             strewi_format(arena, "%s, %s", rule->name,
                           strewi_location_text(arena, sighting->step < STEP_CLAUSES
                                                           ? rule->where.items[sighting->step].location
                                                           : rule->variation.json->key_location)));
    add_site_facts(answer, stage, &sighting->site);
    add_formulas(answer, sighting);
    add_selection(answer, stage, sighting);
    if (!reason) {
        add_pool(answer, sighting);
        add_draws(answer, stage, sighting);
    }
    if (edit && edit->json)
        add_fact(answer, "edit", strewi_location_text(arena, edit->json->key_location));
    if (edit && edit->is_pinned && edit->entry != edit->json)
        add_fact(answer, "pin",
                 strewi_format(arena, "from the edit of \"%s\", %s", edit->entry->key,
                               strewi_location_text(arena, edit->pin.json->key_location)));
    write_text(writer, answer->as_json ? "]}" : "\n");
}

/* How far a sighting got. What a manual stage leaves to the random one got nowhere, and a pin has the last word. */
static int progress_of(const Cook *cook, const Sighting *sighting) {
    if (cook->scope->stages.items[sighting->stage].manual && sighting->step == STEP_DEMAND)
        return -1;
    return sighting->step == STEP_COUNT ? 2 * STEP_COUNT
                                        : sighting->step + (sighting->pick.flags & PICK_PINNED ? STEP_COUNT : 0);
}

/* Both parts of a rule see a site, and every window that a run crosses does. The sighting that got farthest counts. */
static Integers choose_sightings(const Cook *cook) {
    const Watch *watch = cook->watch;
    Table best = {0};
    Integers chosen = {0};
    for (int pass = 0; pass < 3; pass++)
        for (int i = 0; i < watch->sightings.count; i++) {
            const Sighting *sighting = &watch->sightings.items[i];
            uint64_t id =
                hash_join(sighting->key, (uint64_t)cook->scope->stages.items[sighting->stage].rule->name_index);
            int held = table_get(&best, id);
            if (pass == 0 &&
                (held < 0 || progress_of(cook, sighting) > progress_of(cook, &watch->sightings.items[held])))
                strewi_table_set(cook->arena, &best, id, i);
            else if (pass && held == i &&
                     (sighting->step == STEP_COUNT && !(sighting->pick.flags & PICK_GONE)) == (pass == 1))
                PUSH(cook->arena, chosen, i);
        }
    return chosen;
}

static bool write_sightings(Writer *writer, Diagnostics *diagnostics, const Cook *cook, const char *target,
                            bool as_json) {
    Integers chosen = choose_sightings(cook);
    if (!chosen.count && cook->watch->kind == WATCH_KEY)
        return strewi_error(diagnostics, NOWHERE,
                            "no site of this level has the key %s; was it from another seed or ruleset?", target);
    Answer answer = {cook, writer, as_json, 0};
    write_text(writer, as_json ? "[" : chosen.count ? "" : "no rule has a site there\n");
    for (int i = 0; i < chosen.count; i++) {
        write_text(writer, as_json && i ? ",\n" : "");
        write_sighting(&answer, &cook->watch->sightings.items[chosen.items[i]]);
    }
    write_text(writer, as_json ? "]\n" : "");
    return true;
}

typedef struct {
    Watch watch;
    const Rule *rule; /* NULL for a key or an address */
} Target;

/* A key or an address comes before a rule of that name. */
static bool read_target(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const char *text,
                        Target *target) {
    if (strewi_watch_aim(arena, &(Diagnostics){.muted = true}, ruleset, text, &target->watch))
        return true;
    Suggestion suggestion = {.misspelt = text};
    for (int i = 0; i < ruleset->rules.count; i++) {
        if (strcmp(ruleset->rules.items[i].name, text) == 0) {
            target->rule = &ruleset->rules.items[i];
            return true;
        }
        strewi_suggestion_offer(&suggestion, ruleset->rules.items[i].name);
    }
    if (strpbrk(text, ",/"))
        return strewi_watch_aim(arena, diagnostics, ruleset, text, &target->watch);
    return strewi_error(diagnostics, NOWHERE,
                        "\"%s\" is neither a key, which is 16 hexadecimal digits, nor an address such as 3,4 or 3,4/N, "
                        "nor the name of an enabled rule%s",
                        text, strewi_suggestion_text(arena, &suggestion));
}

/* A rule's sites are found afterwards, so for a rule the windows are only cooked for their errors. */
static bool cook_for(Cook *cook, const CookRequest *request, Target *target) {
    if (!target->rule)
        return strewi_watch_cook(cook, request, &target->watch);
    return cook->diagnostics->goes_on ||
           strewi_cook_windows(cook, request, strewi_request_bounds(cook->ruleset, request), (Destination){0});
}

bool strewi_why(Writer *writer, Diagnostics *diagnostics, const Ruleset *ruleset, const CookRequest *request,
                const char *text, bool as_json) {
    Arena *arena = writer->arena;
    Target target = {0};
    int first = diagnostics->count, errors = diagnostics->error_count;
    if (!read_target(arena, diagnostics, ruleset, text, &target))
        return false;
    CookRequest watched = *request;
    watched.watch = target.rule ? NULL : &target.watch;
    Cook *cook = strewi_cook_prepare(arena, diagnostics, ruleset, &watched);
    if (!cook || !cook_for(cook, request, &target)) {
        if (errors == diagnostics->error_count)
            return false;
        strewi_edits_blame(arena, diagnostics, first, ruleset, request);
        target.watch.sightings.count = target.watch.traces.count = 0;
        cook = strewi_cook_salvage(arena, ruleset, &watched);
        if (!cook || !cook_for(cook, request, &target))
            return false;
    }
    return target.rule ? strewi_candidates_write(writer, diagnostics, cook, request, target.rule, as_json)
                       : write_sightings(writer, diagnostics, cook, text, as_json);
}
