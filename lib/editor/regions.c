/* The actions on a region. A freeze writes down what is there. A re-roll on frozen ground thaws it for one cook, and
 * writes that down in its own entry; the freeze keeps its pins, which count again once the re-roll is cleared. */
#include "lib/editor/editor.h"

/* A region that is being edited. */
typedef struct {
    Editor *editor;
    const char *name; /* of its entry */
    RegionName region;
    Bounds bounds;
    Json entry;
    const RegionEdit *old; /* or NULL */
    bool *rules;           /* by name, those that it is for */
    Scene scene;
    Names unpins;
    bool *is_within; /* for each region: it is frozen, and this one reaches into it */
} Target;

static const char *rule_of(const Json *entry) {
    const Json *rule = strewi_written(entry, "rule");
    return rule && rule->text ? rule->text : "";
}

/* A region has an entry for each rule that it is edited for, and the first has the plain name. */
static const char *entry_name(const Editor *editor) {
    const Action *action = editor->action;
    const char *longer = strewi_region_entry_name(editor->arena, action->target, action->rule);
    const Json *plain = strewi_edit_file_get(&editor->file, action->target);
    bool is_taken = plain && strcmp(rule_of(plain), action->rule ? action->rule : "") != 0;
    return is_taken || strewi_edit_file_get(&editor->file, longer) ? longer : action->target;
}

const char *strewi_region_entry(const Editor *editor) {
    const Action *action = editor->action;
    const Json *entries = editor->file.entries;
    const char *name = entry_name(editor);
    if (action->rule || strewi_edit_file_get(&editor->file, name))
        return name;
    for (int i = 0; i < entries->count && !strewi_edit_file_get(&editor->file, action->target); i++)
        if (strcmp(entries->items[i].key,
                   strewi_region_entry_name(editor->arena, action->target, rule_of(&entries->items[i]))) == 0)
            return entries->items[i].key;
    return action->target;
}

bool strewi_region_holds_address(const Cook *cook, const RegionName *region, const Edit *edit) {
    const LevelLayout *grid = &cook->plan->grid;
    Address address = edit->address;
    Site site = {.address = {.tier = (uint8_t)edit->tier}, .anchor = edit->spot, .cell = -1};
    if (!edit->is_point && (!edit->has_address || address.kind == ADDRESS_SHAPE))
        return false;
    if (!edit->is_point) {
        double cell = cook->ruleset->grid.cell, middle = address.kind == ADDRESS_CORNER ? 0 : 0.5,
               out = address.kind == ADDRESS_SIDE ? 0.5 : 0;
        site.address = address;
        site.cell = layout_index(grid, address.x, address.z, address.tier);
        site.anchor = !plan_is_square(cook->plan) && site.cell >= 0
                          ? vec2_of(layout_position(grid, site.cell))
                          : (Vec2){(address.x + middle + out * step_x(address.side)) * cell,
                                   (address.z + middle + out * step_z(address.side)) * cell};
    }
    return strewi_region_holds(cook->scope, region, &site);
}

static bool holds(const Cook *cook, const RegionName *region, Bounds bounds, const Sighting *sighting) {
    return bounds_contain(&bounds, sighting->site.anchor) && strewi_region_holds(cook->scope, region, &sighting->site);
}

static bool is_in(const Target *target, const Scene *scene, const Sighting *sighting) {
    return target->rules[scene->cook->scope->stages.items[sighting->stage].rule->name_index] &&
           holds(scene->cook, &target->region, target->bounds, sighting);
}

static bool is_whole(const Sighting *sighting) {
    return sighting->step == STEP_COUNT && !(sighting->pick.flags & (PICK_PART | PICK_REPLACED));
}

/* What stands on a re-rolled rule must follow it. */
static void add_guests(const Ruleset *ruleset, bool *rules) {
    for (bool grew = true; grew;) {
        grew = false;
        for (const Rule *rule = ruleset->rules.items; rule < ruleset->rules.items + ruleset->rules.count; rule++)
            for (int i = 0; i < rule->hosts.count && !rules[rule->name_index]; i++)
                grew |= rules[rule->name_index] = rules[ruleset->rules.items[rule->hosts.items[i]].name_index];
    }
}

static bool is_pin_in(const Target *target, const Pin *pin, uint64_t *key) {
    const Editor *editor = target->editor;
    Reader reader = strewi_ruleset_reader(editor->arena, &(Diagnostics){.muted = true}, editor->loaded);
    Edit edit = {.rule = pin->rule, .at = pin->at, .pin = *pin};
    strewi_edit_locate(&reader, &edit, pin->json);
    *key = edit.key;
    const Sighting *sighting = scene_find(&target->scene, edit.key);
    if (sighting && edit_is_at(&edit, sighting->site.anchor))
        return is_in(target, &target->scene, sighting);
    return edit.name_index >= 0 && target->rules[edit.name_index] &&
           strewi_region_holds_address(target->scene.cook, &target->region, &edit);
}

/* A room that has gone has no bounds, and its pins may be anywhere. */
static bool may_meet(const Target *target, const RegionEdit *other) {
    Bounds bounds = strewi_region_bounds(target->scene.cook->scope, &other->region);
    return other->region.kind == REGION_ROOM || !bounds_are_empty(bounds_intersection(bounds, target->bounds));
}

static Table unpinned_keys(const Editor *editor) {
    const Edits *edits = &editor->before.ruleset->edits;
    Table unpinned = {0};
    uint64_t key;
    for (int i = 0; i < edits->regions.count; i++)
        for (int j = 0; j < edits->regions.items[i].unpins.count; j++)
            if (target_is_key(edits->regions.items[i].unpins.items[j], &key))
                strewi_table_set(editor->arena, &unpinned, key, 0);
    return unpinned;
}

static bool is_pinned_by_region(const Edits *edits, uint64_t key) {
    int index = table_get(&edits->indices, key);
    return index >= 0 && edits->edits.items[index].is_pinned &&
           !target_is_key(edits->edits.items[index].entry->key, &key);
}

/* A re-roll takes over from every pin that a region has here. A freeze only keeps out those that are out already. */
static void find_unpins(Target *target, const Table *only) {
    const Editor *editor = target->editor;
    const Edits *edits = &editor->before.ruleset->edits;
    uint64_t key;
    /* The entry will come last, so it must not take out what another region has pinned since. */
    for (int i = 0; target->old && i < target->old->unpins.count; i++)
        if (target_is_key(target->old->unpins.items[i], &key) && !is_pinned_by_region(edits, key))
            PUSH(editor->arena, target->unpins, target->old->unpins.items[i]);
    for (int i = 0; i < edits->regions.count && (!only || only->count); i++) {
        const RegionEdit *other = &edits->regions.items[i];
        for (int j = 0, count = other != target->old && may_meet(target, other) ? other->pins.count : 0; j < count;
             j++) {
            if (!is_pin_in(target, &other->pins.items[j], &key) ||
                (only && (table_get(only, key) < 0 || is_pinned_by_region(edits, key))))
                continue;
            PUSH(editor->arena, target->unpins, strewi_key_text(editor->arena, key));
            target->is_within[i] |= other->freeze;
        }
    }
}

static int next_order(const Edits *edits) {
    int order = 0;
    for (int i = 0; i < edits->regions.count; i++)
        order = max_int(order, edits->regions.items[i].order);
    return order + 1;
}

static void set_pins(Target *target, Items items) {
    Arena *arena = target->editor->arena;
    Json pins = strewi_items_object(arena, items);
    Namespace pinned = strewi_namespace(arena, "", &pins);
    Names unpins = {0};
    for (int i = 0; i < target->unpins.count; i++)
        if (strewi_namespace_find(&pinned, target->unpins.items[i]) < 0)
            PUSH(arena, unpins, target->unpins.items[i]);
    strewi_field_set(arena, &target->entry, "unpins", strewi_names_list(arena, unpins));
    strewi_field_set(arena, &target->entry, "pins", pins);
}

static void set_order(Target *target) {
    strewi_field_set(target->editor->arena, &target->entry, "order",
                     json_number(next_order(&target->editor->before.ruleset->edits)));
}

/* `is_kept` has a flag for each sighting. Hosts come last, so that one which is kept itself has its parts. */
static Items record(const Scene *scene, const bool *is_kept) {
    Items pins = {0};
    for (int as_hosts = 0; as_hosts < 2; as_hosts++)
        for (int i = 0; i < scene->watch.sightings.count; i++)
            if (is_kept[i])
                (as_hosts ? strewi_pins_add_hosts : strewi_pins_add)(scene, &scene->watch.sightings.items[i], &pins);
    return pins;
}

static bool read_trial(Target *target) {
    Editor *editor = target->editor;
    editor_set(editor, target->name, target->entry);
    return strewi_version_read(editor, &editor->after, strewi_edit_file_text(&editor->file));
}

/* Whether no later region has taken over from one of the region's own pins. */
static bool still_counts(const Target *target, const Pin *pin, const Table *unpinned) {
    const Edits *edits = &target->editor->before.ruleset->edits;
    uint64_t key, other;
    int index = target_is_key(pin->json->key, &key) ? table_get(&edits->indices, key) : -1;
    const Json *entry = index >= 0 ? edits->edits.items[index].entry : NULL;
    return entry && table_get(unpinned, key) < 0 && (entry == target->old->json || target_is_key(entry->key, &other));
}

static bool freeze(Target *target) {
    Editor *editor = target->editor;
    const Scene *scene = &target->scene;
    Table unpinned = unpinned_keys(editor);
    bool *is_kept = ALLOCATE(editor->arena, bool, scene->watch.sightings.count);
    for (int i = 0; i < scene->watch.sightings.count; i++)
        is_kept[i] =
            is_whole(&scene->watch.sightings.items[i]) && is_in(target, scene, &scene->watch.sightings.items[i]);
    Items pins = record(scene, is_kept);
    /* What it had pinned before may only be missing under this seed. */
    for (int i = 0; target->old && i < target->old->pins.count; i++)
        if (still_counts(target, &target->old->pins.items[i], &unpinned))
            PUSH(editor->arena, pins, *target->old->pins.items[i].json);
    find_unpins(target, &unpinned);
    strewi_field_set(editor->arena, &target->entry, "freeze", JSON_TRUE);
    strewi_field_set(editor->arena, &target->entry, "within", JSON_NONE);
    set_pins(target, pins);
    if (target->old && strewi_json_equal(&target->entry, target->old->json))
        return true;
    set_order(target);
    return (read_trial(target) && strewi_version_prepare(editor, &editor->after) && strewi_verdict_cook(editor)) ||
           strewi_version_fail(editor, &editor->after);
}

/* Marks the freezes that hold a placement, and returns whether there is one. */
static bool is_frozen(Target *target, const Integers *near, const Sighting *sighting) {
    const Cook *cook = target->scene.cook;
    int rule = cook->scope->stages.items[sighting->stage].rule->name_index;
    bool frozen = false;
    for (int i = 0; i < near->count; i++) {
        const RegionEdit *other = &cook->ruleset->edits.regions.items[near->items[i]];
        if ((!other->rule || other->name_index == rule) &&
            strewi_region_holds(cook->scope, &other->region, &sighting->site))
            frozen = target->is_within[near->items[i]] = true;
    }
    return frozen;
}

static void freeze_again(Target *target, const Scene *scene) {
    Editor *editor = target->editor;
    const Edits *edits = &editor->before.ruleset->edits;
    Integers near = {0};
    for (int i = 0; i < edits->regions.count; i++)
        if (edits->regions.items[i].freeze && may_meet(target, &edits->regions.items[i]))
            PUSH(editor->arena, near, i);
    bool *is_kept = ALLOCATE(editor->arena, bool, scene->watch.sightings.count);
    for (int i = 0; i < scene->watch.sightings.count; i++) {
        const Sighting *sighting = &scene->watch.sightings.items[i];
        is_kept[i] = is_whole(sighting) && is_in(target, scene, sighting) && is_frozen(target, &near, sighting);
    }
    set_pins(target, record(scene, is_kept));
    Names within = {0};
    for (int i = 0; target->old && i < target->old->within.count; i++)
        PUSH(editor->arena, within, target->old->within.items[i]);
    for (int i = 0; i < edits->regions.count; i++)
        if (target->is_within[i])
            PUSH(editor->arena, within, edits->regions.items[i].json->key);
    bool is_own = target->old && target->old->freeze;
    strewi_field_set(editor->arena, &target->entry, "within",
                     is_own ? JSON_NONE : strewi_names_list(editor->arena, within));
    if (!is_own && !within.count && !target->unpins.count)
        strewi_field_set(editor->arena, &target->entry, "order", JSON_NONE);
    editor_set(editor, target->name, target->entry);
}

static bool reroll(Target *target) {
    Editor *editor = target->editor;
    add_guests(editor->before.ruleset, target->rules);
    find_unpins(target, NULL);
    strewi_field_set(editor->arena, &target->entry, "reroll", json_number(target->old ? target->old->reroll + 1 : 1));
    set_order(target);
    set_pins(target, (Items){0});
    if (!read_trial(target))
        return strewi_version_fail(editor, &editor->after);
    Edits *edits = &editor->after.ruleset->edits;
    for (int i = 0; i < edits->regions.count; i++)
        if (strcmp(edits->regions.items[i].json->key, target->name) == 0)
            edits->regions.items[i].thaws = target->rules;
    Scene scene;
    if (!strewi_version_prepare(editor, &editor->after) ||
        !strewi_scene_cook(editor, &editor->after, target->bounds, &scene) || !strewi_verdict_cook(editor))
        return strewi_version_fail(editor, &editor->after);
    freeze_again(target, &scene);
    return true;
}

static bool aim(Target *target) {
    Editor *editor = target->editor;
    const Action *action = editor->action;
    const Edits *edits = &editor->before.ruleset->edits;
    Reader reader = strewi_ruleset_reader(editor->arena, editor->diagnostics, editor->loaded);
    if (!strewi_region_parse(&reader, action->target, NOWHERE, &target->region) ||
        (target->region.kind == REGION_SHAPE &&
         strewi_namespace_require(&reader, &reader.shapes, action->target + strlen("shape "), NOWHERE) < 0))
        return false;
    if (action->kind != ACTION_FREEZE && action->kind != ACTION_REROLL)
        return strewi_error(editor->diagnostics, NOWHERE,
                            "a region can be frozen or re-rolled; other edits take a key or an address");
    int rule = action->rule ? strewi_namespace_require(&reader, &reader.rules, action->rule, NOWHERE) : -1;
    if (action->rule && rule < 0)
        return false;
    target->rules = ALLOCATE(editor->arena, bool, reader.rules.count);
    for (int i = 0; i < reader.rules.count; i++)
        target->rules[i] = rule < 0 || i == rule;
    target->is_within = ALLOCATE(editor->arena, bool, edits->regions.count);
    for (int i = 0; i < edits->regions.count; i++)
        target->old =
            strcmp(edits->regions.items[i].json->key, target->name) == 0 ? &edits->regions.items[i] : target->old;
    target->entry = target->old ? *target->old->json : (Json){.type = JSON_OBJECT};
    strewi_field_set(editor->arena, &target->entry, "rule", action->rule ? json_text(action->rule) : JSON_NONE);
    target->bounds = strewi_region_bounds(editor->before.cook->scope, &target->region);
    return bounds_area(target->bounds) < INFINITY ||
           strewi_error(editor->diagnostics, NOWHERE, "\"%s\" has no bounds; name cells, as in \"0,0 to 9,9\"",
                        action->target);
}

/* Pins hold what stands on a shape, and not the shape. */
static void warn_of_seeded_shapes(const Target *target) {
    const Ruleset *ruleset = target->editor->before.ruleset;
    const Scene *scene = &target->scene;
    int judged = -1;
    for (int i = 0; i < scene->watch.sightings.count && !ruleset->edits.layout.freeze; i++) {
        const Sighting *sighting = &scene->watch.sightings.items[i];
        const Address address = sighting->site.address;
        const int shape = scene->cook->scope->stages.items[sighting->stage].rule->shape;
        if (shape < 0 || shape == judged || address.kind != ADDRESS_SHAPE || ruleset->shapes[shape].terrain ||
            !is_whole(sighting) || !is_in(target, scene, sighting))
            continue;
        judged = shape;
        if (!strewi_shape_follows_seed(ruleset, shape))
            continue;
        strewi_warning(target->editor->diagnostics, ruleset->shapes[shape].location,
                       "\"%s\" is another shape on each seed, and what is frozen on it moves with it; freeze "
                       "\"layout\" too, which holds it",
                       ruleset->shapes[shape].name);
        return;
    }
}

/* A region is cooked whole, also where it reaches out of the request's tile. */
bool strewi_region_edit(Editor *editor) {
    const Action *action = editor->action;
    Target target = {editor, .name = entry_name(editor)};
    if (!aim(&target))
        return false;
    if (!strewi_scene_cook(editor, &editor->before, target.bounds, &target.scene))
        return strewi_version_fail(editor, &editor->before);
    bool has_any = false;
    for (int i = 0; i < target.scene.watch.sightings.count && !has_any; i++)
        has_any = is_in(&target, &target.scene, &target.scene.watch.sightings.items[i]);
    if (!has_any && (!target.old || bounds_are_empty(target.bounds)))
        return strewi_error(editor->diagnostics, NOWHERE, "%s nothing in \"%s\"%s",
                            action->rule ? strewi_format(editor->arena, "rule \"%s\" has", action->rule) : "there is",
                            action->target,
                            editor->before.cook->plan->grid.tiers > 1 && target.region.kind != REGION_SHAPE
                                ? "; a cell on an upper tier is written as in 3,4,1"
                                : "");
    if (action->kind == ACTION_FREEZE)
        warn_of_seeded_shapes(&target);
    return action->kind == ACTION_FREEZE ? freeze(&target) : reroll(&target);
}

void strewi_region_thaw(Editor *editor, const char *name) {
    const Json *entries = editor->file.entries;
    for (int i = 0; i < entries->count; i++) {
        const Json *old = strewi_edit_file_get(&editor->file, entries->items[i].key),
                   *within = strewi_written(old, "within");
        Names others = {0};
        for (int j = 0; within && j < item_count(within); j++)
            if (item_at(within, j)->text && strcmp(item_at(within, j)->text, name) != 0)
                PUSH(editor->arena, others, item_at(within, j)->text);
        if (!within || others.count == item_count(within))
            continue;
        static const char *const fields[] = {"order", "unpins", "pins"};
        Json entry = *old;
        strewi_field_set(editor->arena, &entry, "within", strewi_names_list(editor->arena, others));
        for (int j = 0; j < COUNT_OF(fields) && !others.count; j++)
            strewi_field_set(editor->arena, &entry, fields[j], JSON_NONE);
        editor_set(editor, entries->items[i].key, entry);
    }
}
