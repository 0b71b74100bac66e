#include "lib/cook/why.h"

#include "lib/cook/settle.h"
#include "lib/cook/steps.h"

#include <inttypes.h>

static bool aim_watch(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const char *target, bool regions,
                      Watch *watch) {
    Json shapes = {.type = JSON_OBJECT};
    for (int i = 0; i < ruleset->shape_count; i++)
        strewi_json_append(arena, &shapes, ruleset->shape_names[i], (Json){.type = JSON_NULL});
    Reader reader = {arena, diagnostics, .shapes = strewi_namespace(arena, "shape", &shapes)};
    if ((watch->by_key = target_is_key(target, &watch->key)))
        return true;
    if (!regions && !strpbrk(target, ",/"))
        return strewi_error(
            diagnostics, NOWHERE,
            "\"%s\" is neither a key, which is 16 hexadecimal digits, nor an address such as 3,4 or 3,4/N", target);
    if (!regions || target_is_address(target))
        return strewi_address_parse(&reader, target, NOWHERE, &watch->address);
    RegionName *region = ALLOCATE(arena, RegionName, 1);
    watch->region = region;
    return strewi_region_parse(&reader, target, NOWHERE, region) &&
           (region->kind != REGION_SHAPE ||
            strewi_namespace_require(&reader, &reader.shapes, target + strlen("shape "), NOWHERE) >= 0);
}

Cook *strewi_watch_target(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const CookRequest *request,
                          const char *target, bool regions) {
    Watch *watch = ALLOCATE(arena, Watch, 1);
    Cook *cook = aim_watch(arena, diagnostics, ruleset, target, regions, watch)
                     ? strewi_cook_plan(arena, diagnostics, ruleset, watch, request->seed)
                     : NULL;
    if (!cook)
        return NULL;
    cook->tiled = request->has_tile;
    Region bounds = strewi_request_region(ruleset, request);
    Address address = watch->address;
    /* A room's site is at its middle, and a wide piece may be centred a few cells off. */
    if (!watch->by_key && !watch->region && address.kind != ADDRESS_SHAPE && !cook->plan.grid.junctions)
        bounds = region_around((Spot){address.x * ruleset->grid.cell, address.z * ruleset->grid.cell},
                               32 * ruleset->grid.cell);
    return strewi_cook_settle(cook) && strewi_watch_sweep(cook, bounds) ? cook : NULL;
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
    return cook_entity(cook, entity)->level.name;
}

static int line_of(Place place) {
    int line = 1;
    for (int i = 0; place.source && place.source->text && i < place.offset; i++)
        line += place.source->text[i] == '\n';
    return line;
}

static const char *place_text(Arena *arena, Place place) {
    return place.source ? strewi_format(arena, "%s:%d", place.source->path, line_of(place)) : "";
}

static void add_site_facts(Answer *answer, const Stage *stage, const Site *site) {
    const Cook *cook = answer->cook;
    const Plan *plan = &cook->plan;
    Arena *arena = cook->arena;
    const char *text = stage->rule->on == SITE_FIXTURE ? "set by the plan" : strewi_site_names[stage->rule->on];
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
    const Block *building = site->block >= 0 ? &plan->blocks.items[site->block] : NULL;
    if (building && building->storeys)
        add_fact(answer, "building",
                 strewi_format(arena, "%d storey%s, %s m high", building->storeys, building->storeys == 1 ? "" : "s",
                               NUMBER_TEXT(building->top)));
    if (site->host_stage >= 0)
        add_fact(answer, "host",
                 strewi_format(arena, "%s, from rule %s", entity_name(cook, site->host_entity),
                               cook->stages.items[site->host_stage].rule->name));
}

static void add_selection(Answer *answer, const Stage *stage, const Sighting *sighting) {
    const Rule *rule = stage->rule;
    Arena *arena = answer->cook->arena;
    if (stage->manual)
        add_fact(answer, "select", "by \"at\"");
    else if (rule->has_chance && rule->on != SITE_AREA && !stage->lays && (sighting->step >= STEP_CHANCE) &&
             !(sighting->pick.flags & (PICK_PART | PICK_EDITED)))
        add_fact(answer, "select",
                 strewi_format(arena, "drew %s against a chance of %s",
                               NUMBER_TEXT(floor(unit_of(sighting->rank) * 1e4) / 1e4), NUMBER_TEXT(rule->chance)));
    else if (stage->choosy && sighting->step == STEP_COUNT)
        add_fact(answer, "select",
                 rule->has_count    ? "by \"count\""
                 : rule->has_budget ? "by \"budget\""
                                    : "by \"every\"");
}

static void add_pool(Answer *answer, const Sighting *sighting) {
    enum { MOST_SHOWN = 12 };
    const Cook *cook = answer->cook;
    const Pool *pool = sighting->pick.base >= 0 ? &cook_entity(cook, sighting->pick.base)->variants : NULL;
    if (!pool || !pool->count)
        return;
    const char *text =
        strewi_format(cook->arena, "%s*, where the least draw wins:", entity_name(cook, sighting->pick.base));
    for (int i = 0; i < least_of(pool->count, MOST_SHOWN); i++) {
        const Variant *variant = &pool->items[i];
        const char *draw =
            sighting->pick.flags & PICK_PART
                ? ""
                : strewi_format(cook->arena, ", drew %s",
                                NUMBER_TEXT(floor(variant_score(variant, sighting->variant_bits) * 1e3) / 1e3));
        text = strewi_format(cook->arena, "%s%s %s (weight %s%s)", text, i ? "," : "",
                             entity_name(cook, variant->reference.entity),
                             NUMBER_TEXT(floor(1e4 / variant->inverse_weight + 0.5) / 1e4), draw);
    }
    add_fact(answer, "pool",
             pool->count > MOST_SHOWN ? strewi_format(cook->arena, "%s and %d more", text, pool->count - MOST_SHOWN)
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
    Vector scale = sighting->pose.scale;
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
             vector_text(arena, sighting->pose.position.x, sighting->pose.position.y, sighting->pose.position.z));
}

static void write_sighting(Answer *answer, const Sighting *sighting) {
    const Cook *cook = answer->cook;
    const Stage *stage = &cook->stages.items[sighting->stage];
    const Rule *rule = stage->rule;
    Arena *arena = cook->arena;
    Writer *writer = answer->writer;
    const char *address = strewi_site_name(arena, cook->ruleset, &sighting->site),
               *entity = sighting->pick.entity >= 0 ? entity_name(cook, sighting->pick.entity) : "";
    const char *reason = sighting->step < STEP_COUNT
                             ? strewi_step_reason(arena, cook, stage, sighting->step, sighting->rival)
                         : sighting->pick.flags & PICK_REPLACED ? "an override has replaced it"
                         : sighting->site.on_deleted            ? "a hand edit deletes what it stands on"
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
                           place_text(arena, sighting->step < STEP_CLAUSES ? rule->where.items[sighting->step].place
                                                                           : rule->variation.json->key_place)));
    add_site_facts(answer, stage, &sighting->site);
    add_selection(answer, stage, sighting);
    if (!reason) {
        add_pool(answer, sighting);
        add_draws(answer, stage, sighting);
    }
    int edit = table_get(&cook->ruleset->edits.indices, sighting->key);
    if (edit >= 0)
        add_fact(answer, "edit", place_text(arena, cook->ruleset->edits.edits.items[edit].json->key_place));
    write_text(writer, answer->as_json ? "]}" : "\n");
}

/* Both parts of a rule see a site, and every window that a run crosses does. The sighting that got farthest counts. */
static Integers choose_sightings(const Cook *cook) {
    const Watch *watch = cook->watch;
    Table best = {0};
    Integers chosen = {0};
    for (int pass = 0; pass < 3; pass++)
        for (int i = 0; i < watch->sightings.count; i++) {
            const Sighting *sighting = &watch->sightings.items[i];
            uint64_t id = hash_join(sighting->key, (uint64_t)cook->stages.items[sighting->stage].rule->name_index);
            int held = table_get(&best, id);
            bool yields = cook->stages.items[sighting->stage].manual && sighting->step == STEP_DEMAND;
            if (pass == 0 && (held < 0 || (!yields && sighting->step > watch->sightings.items[held].step) ||
                              (cook->stages.items[watch->sightings.items[held].stage].manual &&
                               watch->sightings.items[held].step == STEP_DEMAND)))
                strewi_table_set(cook->arena, &best, id, i);
            else if (pass && held == i &&
                     (sighting->step == STEP_COUNT && !(sighting->pick.flags & PICK_GONE)) == (pass == 1))
                PUSH(cook->arena, chosen, i);
        }
    return chosen;
}

bool strewi_why(Writer *writer, Diagnostics *diagnostics, const Ruleset *ruleset, const CookRequest *request,
                const char *target, bool as_json) {
    Cook *cook = strewi_watch_target(writer->arena, diagnostics, ruleset, request, target, false);
    if (!cook)
        return false;
    Integers chosen = choose_sightings(cook);
    if (!chosen.count && cook->watch->by_key)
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
