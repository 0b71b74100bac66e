#include "tools/about.h"

#include "base/files/file.h"
#include "exporters/json/json.h"
#include "lib/plan/maze/maze.h"
#include "lib/sources/sources.h"

/* Eye height, as a fraction of the agent's height. */
#define EYE_LEVEL 0.92

static void assume_open(const Ruleset *ruleset, Reference reference, int sides, int *open) {
    if (!reference.given || open[reference.entity] >= 0)
        return;
    open[reference.entity] = sides;
    const Pool *variants = &ruleset->entities[reference.entity].variants;
    for (int i = 0; i < variants->count; i++)
        assume_open(ruleset, variants->items[i].reference, sides, open);
}

/* The open sides of each entity. A tile that declares none gets the default for the topology that a rule maps it to. */
static int *find_open_sides(Arena *arena, const Ruleset *ruleset) {
    int *open = ALLOCATE(arena, int, ruleset->entity_count);
    for (int i = 0; i < ruleset->entity_count; i++)
        open[i] = ruleset->entities[i].open;
    for (int i = 0; i < ruleset->rules.count; i++) {
        const Choice *place = &ruleset->rules.items[i].place;
        for (int j = 0; j < place->map.count; j++) {
            const MapEntry *entry = &place->map.items[j];
            if (entry->topology >= TOPOLOGY_U && entry->topology <= TOPOLOGY_X)
                assume_open(ruleset, entry->reference, strewi_topology_sides(entry->topology), open);
        }
    }
    return open;
}

static void write_pieces(Writer *text, const Ruleset *ruleset) {
    const int *open = find_open_sides(text->arena, ruleset);
    write_text(text, ",\"pieces\":[");
    for (int i = 0, written = 0; i < ruleset->entity_count; i++) {
        const Entity *entity = &ruleset->entities[i];
        if (entity->level.model < 0 && !entity->level.surface)
            continue;
        Import import =
            entity->level.model >= 0 ? entity->import : (Import){.factors = vector(1, 1, 1), .rotation = NO_ROTATION};
        Quaternion turn = import.rotation;
        strewi_write_format(text, "%s{\"entity\":%d,\"open\":%d", written++ ? "," : "", i,
                            max_int(open[i], 0) & OPEN_SIDES);
        strewi_json_write_floats_field(text, "translation", import.translation.raw, 3);
        strewi_json_write_floats_field(text, "rotation", (float[]){turn.x, turn.y, turn.z, turn.w}, 4);
        strewi_json_write_floats_field(text, "scale", import.factors.raw, 3);
        write_text(text, "}");
    }
    write_text(text, "]");
}

static void write_rules_on(Writer *text, const Ruleset *ruleset, const char *name, int site) {
    strewi_write_format(text, ",\"%s\":[", name);
    for (int i = 0, written = 0; i < ruleset->rules.count; i++) {
        if (ruleset->rules.items[i].on != site)
            continue;
        write_text(text, written++ ? "," : "");
        strewi_write_string(text, ruleset->rules.items[i].name);
    }
    write_text(text, "]");
}

static bool is_drawn_in_full(const Ruleset *ruleset) {
    const Maze *maze = (const Maze *)ruleset->layout;
    if (ruleset->layout_type->schema != &strewi_maze_schema || !maze->drawing || maze->rooms.count)
        return false;
    int count = maze->cells[0] * maze->cells[1] * maze->tiers;
    for (int cell = 0; cell < count; cell++)
        if (maze->symbols.items[maze->drawing[cell]].ground == GROUND_GENERATED)
            return false;
    return true;
}

static bool is_random_lock(const LockDemand *lock) {
    bool is_random = lock->count.max > 0;
    for (int i = 0; i < lock->at.count; i++)
        is_random |= lock_has_key(lock) && (!key_is_written(&lock->at.items[i]) || lock->at.items[i].key.is_node);
    return is_random;
}

static bool is_random_height(Range height, Range storeys) {
    return height.min != height.max || storeys.min != storeys.max;
}

/* Conservative: a false positive only makes the viewer offer to freeze a layout that cannot vary. */
static bool plan_has_random_parts(const Ruleset *ruleset) {
    bool is_random = !is_drawn_in_full(ruleset);
    for (int i = 0; i < ruleset->locks.count; i++)
        is_random |= is_random_lock(&ruleset->locks.items[i]);
    for (int i = 0; i < ruleset->layout->buildings.count; i++)
        is_random |=
            is_random_height(ruleset->layout->buildings.items[i].height, ruleset->layout->buildings.items[i].storeys);
    for (int i = 0; i < ruleset->rules.count; i++) {
        const Rule *rule = &ruleset->rules.items[i];
        bool is_drawn = rule_selects_at_random(rule) || rule->masks.count || rule->clump.json ||
                        rule->bases.count > 1 ||
                        (rule->bases.count && ruleset->entities[rule->bases.items[0].entity].variants.count);
        is_random |= (rule->marks_zones && is_drawn) || is_random_height(rule->height, rule->storeys);
    }
    return is_random;
}

static const char *layout_state(const Ruleset *ruleset) {
    if (ruleset->edits.layout.freeze)
        return "kept";
    bool varies = ruleset->layout && !strewi_written(ruleset->layout->json, "seed") && plan_has_random_parts(ruleset);
    return varies ? "varies" : "fixed";
}

const char *strewi_about(Arena *arena, const Ruleset *ruleset, bool with_params) {
    Writer text = {.arena = arena};
    const Json *params = with_params ? strewi_written(ruleset->json, "params") : NULL;
    write_text(&text, "{\"name\":");
    strewi_write_string(&text, strewi_path_name(ruleset->json->location.source->path));
    write_number_field(&text, "cell", ruleset->grid.cell);
    write_number_field(&text, "eye", ruleset->agent.height * EYE_LEVEL);
    write_field(&text, "params");
    strewi_write_json(&text, params ? params : &(Json){.type = JSON_OBJECT});
    write_field(&text, "layout");
    strewi_write_string(&text, layout_state(ruleset));
    write_rules_on(&text, ruleset, "ceilings", SITE_CEILING);
    write_rules_on(&text, ruleset, "roofs", SITE_BLOCK);
    write_pieces(&text, ruleset);
    write_text(&text, "}");
    return strewi_copy(arena, text.bytes, text.used);
}
