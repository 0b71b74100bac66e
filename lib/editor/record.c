/* Writing down what placements have drawn. */
#include "lib/editor/editor.h"

#include <inttypes.h>

Json strewi_items_object(Arena *arena, Items items) {
    Namespace sorted = strewi_namespace(arena, "", &(Json){JSON_OBJECT, items.count, .items = items.items});
    Json object = {JSON_OBJECT, .items = ALLOCATE(arena, Json, items.count)};
    for (int i = 0; i < sorted.count; i++)
        if (!i || strcmp(sorted.items[i]->key, sorted.items[i - 1]->key) != 0)
            object.items[object.count++] = *sorted.items[i];
    return object.count ? object : JSON_NONE;
}

Json strewi_names_list(Arena *arena, Names names) {
    Items items = {0};
    for (int i = 0; i < names.count; i++)
        PUSH(arena, items, (Json){JSON_STRING, .key = names.items[i], .text = names.items[i]});
    Json list = strewi_items_object(arena, items);
    list.type = list.count ? JSON_ARRAY : JSON_NULL;
    return list;
}

void strewi_field_set(Arena *arena, Json *object, const char *name, Json value) {
    const Json *old = strewi_written(object, name);
    if (!old && value.type == JSON_NULL)
        return;
    Json *items = ALLOCATE(arena, Json, object->count + 1);
    int count = 0;
    value.key = name;
    for (int i = 0; i < object->count; i++)
        if (&object->items[i] != old || value.type != JSON_NULL)
            items[count++] = &object->items[i] == old ? value : object->items[i];
    if (!old)
        items[count++] = value;
    object->items = items;
    object->count = count;
}

/* The fewest digits that read back as the same float. */
static Json float_json(float number) {
    double scale = 1;
    for (int digits = 0; digits < 13 && (float)(floor(number * scale + 0.5) / scale) != number; digits++)
        scale *= 10;
    return json_number(scale < 1e13 ? floor(number * scale + 0.5) / scale : number);
}

static Json list_of(Arena *arena, const Json *items, int count) {
    return (Json){JSON_ARRAY, count, .items = strewi_copy(arena, items, (size_t)count * sizeof(Json))};
}

Json strewi_vector_json(Arena *arena, Vector value) {
    return list_of(arena, (Json[]){float_json(value.x), float_json(value.y), float_json(value.z)}, 3);
}

const char *strewi_key_text(Arena *arena, uint64_t key) {
    return strewi_format(arena, "%016" PRIx64, key);
}

/* An object that is being written, with room for all the fields of a listed pin. */
typedef struct {
    Json items[16];
    int count;
} Fields;

static void add(Fields *fields, const char *name, Json value) {
    value.key = name;
    if (value.type != JSON_NULL)
        fields->items[fields->count++] = value;
}

static Json object_of(Arena *arena, const Fields *fields, uint64_t key) {
    Json object = list_of(arena, fields->items, fields->count);
    object.type = JSON_OBJECT;
    object.key = strewi_key_text(arena, key);
    return object;
}

/* A pinned point is made from this text, so it has every digit. One on a surface is not tied to a spot of the world, so
 * its edits go where its host goes, and so do those of what stands on it. */
static const char *place_of(Arena *arena, const Cook *cook, const Sighting *sighting) {
    const Site *site = &sighting->site;
    if (site->type == SITE_SURFACE) {
        MeshPlace place = site_mesh_place(site);
        return strewi_format(arena, "on mesh %s/%d/%d/%d",
                             strewi_key_text(arena, sighting->wall ? sighting->wall : site->host), (int)place.triangle,
                             (int)place.u, (int)place.v);
    }
    if (site->address.kind != ADDRESS_POINT)
        return strewi_site_name(arena, cook->ruleset, site);
    Arena *scratch = strewi_arena_create(arena);
    Writer writer = {.arena = scratch};
    write_text(&writer, "x ");
    strewi_write_exact(&writer, site->anchor.x);
    write_text(&writer, ", z ");
    strewi_write_exact(&writer, site->anchor.z);
    if (site->address.tier)
        strewi_write_format(&writer, ", tier %d", site->address.tier);
    const char *text = strewi_copy(arena, writer.bytes, writer.used);
    strewi_arena_destroy(scratch);
    return text;
}

static void add_place(Arena *arena, const Cook *cook, const Sighting *sighting, Fields *fields) {
    add(fields, "rule", json_text(cook->scope->stages.items[sighting->stage].rule->name));
    add(fields, "at", json_text(place_of(arena, cook, sighting)));
}

Json strewi_entry_of(Arena *arena, const Cook *cook, const Sighting *sighting) {
    Fields fields = {.count = 0};
    add_place(arena, cook, sighting, &fields);
    return object_of(arena, &fields, sighting->key);
}

static const Edit *edit_of(const Scene *scene, const Sighting *sighting) {
    int index = edit_index(scene->cook->scope, sighting->key, sighting->site.anchor);
    return index >= 0 && sighting->pick.flags & PICK_PINNED ? scope_edit(scene->cook->scope, index) : NULL;
}

static bool is_swapped(const Scene *scene, const Sighting *sighting) {
    return edit_of(scene, sighting) && edit_of(scene, sighting)->entity >= 0;
}

/* What it inherits is its host's to keep. */
static Json data_of(const Scene *scene, const Sighting *sighting, bool with_entity) {
    const Names *names = &scene->cook->ruleset->data_names;
    const Edit *edit = edit_of(scene, sighting);
    Json data = {.type = JSON_OBJECT};
    uint32_t left_out = with_entity
                            ? 0
                            : data_bits(&scope_entity(scene->cook->scope, sighting->pick.entity)->data) &
                                  ~data_bits(&scene->cook->scope->stages.items[sighting->stage].rule->variation.data);
    for (int i = 0; i < names->count; i++)
        if (!(left_out >> i & 1) && (sighting->drawn >> i & 1 ||
                                     (edit && edit->keeps_draws && strewi_json_get(edit->pin.data, names->items[i]))))
            strewi_json_append(scene->arena, &data, names->items[i], float_json(sighting->data[i]));
    return data.count ? data : JSON_NONE;
}

/* `place` is what lies under a swap. Only a placement's own entry has what the swapped entity draws, so clearing that
 * entry leaves no trace of it in others. */
static void add_draws(const Scene *scene, const Sighting *sighting, bool with_entity, Fields *fields) {
    Arena *arena = scene->arena;
    const Draws *draws = &sighting->draws;
    int entity = is_swapped(scene, sighting) ? edit_of(scene, sighting)->pin.entity : sighting->pick.entity;
    if (entity >= 0)
        add(fields, "place", json_text(scope_entity(scene->cook->scope, entity)->level.name));
    if (glms_vec3_max(glms_vec3_abs(draws->offset)) > 0)
        add(fields, "offset", strewi_vector_json(arena, draws->offset));
    if (draws->yaw != 0)
        add(fields, "yaw", float_json(draws->yaw));
    if (glms_vec3_max(glms_vec3_abs(draws->rotate)) > 0)
        add(fields, "rotate", strewi_vector_json(arena, draws->rotate));
    if (draws->scale.x != 1 || draws->scale.y != 1 || draws->scale.z != 1)
        add(fields, "scale", strewi_vector_json(arena, draws->scale));
    if (sighting->pick.material >= 0)
        add(fields, "material", json_text(scope_entity(scene->cook->scope, sighting->pick.material)->level.name));
    add(fields, "data", data_of(scene, sighting, with_entity));
}

static bool has_range(const Range *ranges, int count) {
    for (int i = 0; i < count; i++)
        if (ranges[i].min != ranges[i].max)
            return true;
    return false;
}

/* A part that draws nothing is not written down, and so follows its kit. */
static bool has_draws(const Scene *scene, const Part *part, const Sighting *sighting) {
    const Variation *variation = &part->variation;
    return part->chance < 1 || part->place.varies ||
           scope_entity(scene->cook->scope, part->place.entity)->always_draws || has_range(variation->offset, 3) ||
           has_range(&variation->yaw, 1) || has_range(variation->rotate, 3) || has_range(variation->scale.axes, 3) ||
           variation->material.count || sighting->drawn || sighting->pick.flags & PICK_PINNED;
}

/* Returns whether any part is left to chance. */
static bool add_parts(const Scene *scene, const Sighting *owner, Items *parts) {
    const Entity *entity = scope_entity(scene->cook->scope, owner->pick.entity);
    bool by_chance = false;
    for (int i = 0; i < entity->parts.count; i++) {
        const Part *part = &entity->parts.items[i];
        const Sighting *sighting = scene_find(scene, hash_join(owner->key, part->slot));
        by_chance |= part->chance < 1;
        if (sighting && has_draws(scene, part, sighting)) {
            Fields fields = {.count = 0};
            add_draws(scene, sighting, !is_swapped(scene, sighting), &fields);
            PUSH(scene->arena, *parts, object_of(scene->arena, &fields, sighting->key));
        }
        by_chance |= sighting && add_parts(scene, sighting, parts);
    }
    return by_chance;
}

static void add_site(const Scene *scene, const Sighting *sighting, Fields *fields) {
    const Stage *stage = &scene->cook->scope->stages.items[sighting->stage];
    const Site *site = &sighting->site;
    const Edit *edit = edit_of(scene, sighting);
    if (sighting->pick.flags & PICK_PART) {
        add(fields, "part", JSON_TRUE);
    } else if (stage_has(stage, SITES_ARE_CELLS)) {
        add(fields, "turns", json_number(site->turns));
    } else if (edit && edit->pin.has_spot) {
        add(fields, "spot", *strewi_written(edit->pin.json, "spot"));
        add(fields, "heading", json_number(edit->pin.heading));
    } else if (stage_has(stage, SITES_ARE_LOOSE) && stage->rule->pattern.count && !(site->flags & SITE_IS_SLOT)) {
        add(fields, "spot",
            list_of(scene->arena, (Json[]){json_number(site->anchor.x), json_number(site->anchor.z)}, 2));
        add(fields, "heading", json_number(2 * yaw_towards(site->rotation.y, site->rotation.w)));
    }
}

static void add_listing(const Scene *scene, const Sighting *sighting, Fields *fields) {
    Items parts = {0};
    if (add_parts(scene, sighting, &parts) || parts.count)
        add(fields, "parts", parts.count ? strewi_items_object(scene->arena, parts) : (Json){.type = JSON_OBJECT});
}

Json strewi_own_pin(const Scene *scene, const Sighting *sighting, bool with_entity) {
    Fields fields = {.count = 0};
    add_draws(scene, sighting, with_entity, &fields);
    add_site(scene, sighting, &fields);
    if (with_entity)
        add_listing(scene, sighting, &fields);
    return object_of(scene->arena, &fields, sighting->key);
}

static void add_pin(const Scene *scene, const Sighting *sighting, bool with_parts, Items *pins) {
    Fields fields = {.count = 0};
    add_place(scene->arena, scene->cook, sighting, &fields);
    add_draws(scene, sighting, !is_swapped(scene, sighting), &fields);
    add_site(scene, sighting, &fields);
    if (with_parts && !is_swapped(scene, sighting))
        add_listing(scene, sighting, &fields);
    PUSH(scene->arena, *pins, object_of(scene->arena, &fields, sighting->key));
}

void strewi_pins_add(const Scene *scene, const Sighting *sighting, Items *pins) {
    add_pin(scene, sighting, true, pins);
}

/* Of a composite and its parts, the one that `guest` is a part of, or stands on. */
static const Sighting *find_under(const Scene *scene, const Sighting *whole, const Sighting *guest) {
    const Entity *entity = scope_entity(scene->cook->scope, whole->pick.entity);
    const Stage *stage = &scene->cook->scope->stages.items[guest->stage];
    bool is_on_mesh = stage_has(stage, SITES_ARE_ON_MESHES) && !(guest->pick.flags & PICK_PART);
    if (is_on_mesh ? whole->key == guest->wall : stage_key(stage, whole->key) == guest->key)
        return whole;
    for (int i = 0; i < entity->parts.count; i++) {
        const Sighting *part = scene_find(scene, hash_join(whole->key, entity->parts.items[i].slot));
        const Sighting *found = part == guest ? whole : part ? find_under(scene, part, guest) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

static const Sighting *host_of(const Scene *scene, const Sighting *guest) {
    const Stage *stage = &scene->cook->scope->stages.items[guest->stage];
    bool is_part = guest->pick.flags & PICK_PART;
    if (!is_part && !stage_has(stage, SITES_ARE_HOSTED))
        return NULL;
    const Sighting *host = scene_find(scene, is_part                             ? guest->whole
                                             : stage_has(stage, SITES_ARE_FACES) ? guest->wall
                                                                                 : guest->site.host);
    return !host || (!is_part && stage_has(stage, SITES_ARE_FACES)) ? host : find_under(scene, host, guest);
}

void strewi_pins_add_hosts(const Scene *scene, const Sighting *sighting, Items *pins) {
    for (const Sighting *host; (host = host_of(scene, sighting)); sighting = host) {
        /* A pin on a wall keeps off every override that is not pinned too. */
        bool is_override = scene->cook->scope->stages.items[sighting->stage].rule->replaces &&
                           !(sighting->pick.flags & (PICK_PART | PICK_DELETED));
        if (host->pick.flags & PICK_REPLACED && !is_override) {
            int override = table_get(&scene->overrides, host->whole);
            if (override < 0)
                return;
            add_pin(scene, &scene->watch.sightings.items[override], false, pins);
        }
        add_pin(scene, host, false, pins);
    }
}
