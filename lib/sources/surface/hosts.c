/* Which placements have surfaces for a stage, and how large those are. */
#include "lib/sources/surface/surface.h"

#include "lib/points/made.h"

/* A host with more points than this is cooked in several windows, however much bare ground is round it. */
#define MAX_POINTS_AT_ONCE 1e6

static void add_meshes(Scope *scope, Hosting *hosting, const Stage *host) {
    const Rule *rule = host->rule;
    for (int i = 0; i < scope->ruleset->entity_count; i++)
        if (rule->holds[i] && scope_entity(scope, i)->appears)
            hosting->meshes[i] = strewi_scope_mesh(scope, i, scope_entity(scope, i)->level.name);
}

static Bounds ground_of(const Stage *host) {
    const Rule *rule = host->rule;
    bool keeps_to_shape = rule_makes_slabs(rule) && !rule->has_pitch && !rule->has_parts && !rule->edits.count &&
                          !rule_moves_sideways(rule) && !variation_turns(&rule->variation) &&
                          all_are(rule->variation.scale.axes, 3, 1);
    return keeps_to_shape ? bounds_grow(host->shape->bounds, 1) : bounds_grow(host->bounds, stage_extent(host));
}

/* The square metres of a stage's surfaces for each of the ground, roughly. */
static double coverage_of(const Stage *stage, const Stage *host, double area) {
    const double own = bounds_area(host->bounds), all = bounds_area(stage->bounds), side = 2 * stage_extent(host);
    const double density = stage_ground_density(host) * host->rule->chance;
    const double coverage = !(all > 0 && all < INFINITY)            ? density * area
                            : host->has_chosen && !stage_lays(host) ? host->chosen.count * area / all
                                                                    : density * own * area / all;
    return area * stage->density > MAX_POINTS_AT_ONCE ? max_of(coverage, area / (side * side)) : coverage;
}

static void index_pins(const Scope *scope, Arena *arena, const Rule *rule, Hosting *hosting) {
    hosting->next_pins = ALLOCATE(arena, int, rule->edits.count);
    for (int i = rule->edits.count - 1; i >= 0; i--) {
        const Edit *edit = scope_edit(scope, rule->edits.items[i]);
        if (!edit->is_pinned || !edit->is_on_mesh)
            continue;
        hosting->next_pins[i] = table_get(&hosting->first_pins, edit->host);
        strewi_table_set(arena, &hosting->first_pins, edit->host, i);
    }
}

void strewi_hosting_prepare(Scope *scope, Window *window, Stage *stage) {
    const Rule *rule = stage->rule;
    Hosting *hosting = ALLOCATE(window->arena, Hosting, 1);
    strewi_hosts_prepare(scope, window, stage);
    *hosting =
        (Hosting){*(const Integers *)stage->state, ALLOCATE(window->arena, const Mesh *, scope->ruleset->entity_count),
                  .named = strewi_filter_find(&rule->where, FACT_ENTITY)};
    for (int i = 0; i < rule->where.count; i++)
        if (rule->where.items[i].fact == FACT_ENTITY)
            hosting->named = hosting->required = &rule->where.items[i];
    index_pins(scope, window->arena, rule, hosting);
    stage->state = hosting;
    stage->density = strewi_arrival_density(scope, rule);
    stage->bounds = bounds_nowhere();
    stage->coverage = 0;
    double *areas = ALLOCATE(window->arena, double, hosting->stages.count);
    for (int i = 0; i < hosting->stages.count; i++) {
        Stage *host = &scope->stages.items[hosting->stages.items[i]];
        add_meshes(scope, hosting, host);
        areas[i] = strewi_host_stage_measure(scope, window->arena, hosting->meshes, host);
        stage->bounds = bounds_union(stage->bounds, ground_of(host));
    }
    for (int i = 0; i < hosting->stages.count; i++)
        stage->coverage += coverage_of(stage, &scope->stages.items[hosting->stages.items[i]], areas[i]);
}

int strewi_host_group_row(const Stage *stage, const Points *hosts, int row) {
    const Clause *named = ((const Hosting *)stage->state)->named;
    const Pick *pick = &hosts->picks[row];
    return pick->flags & PICK_PART && !(named && named->set[pick->entity]) ? pick->whole : row;
}

bool strewi_host_mesh(const Stage *stage, Points *hosts, int row, HostMesh *host) {
    const Hosting *hosting = stage->state;
    /* A part answers to its composite's name, unless the rule asks for its own. */
    const int entity = hosts->picks[strewi_host_group_row(stage, hosts, row)].entity;
    if (hosts->picks[row].flags & PICK_REPLACED || (hosting->required && !hosting->required->set[entity]))
        return false;
    const Mesh *mesh =
        hosts->stage->make_mesh ? strewi_point_mesh(hosts, row) : hosting->meshes[hosts->picks[row].entity];
    if (!mesh)
        return false;
    *host = strewi_host_mesh_of(hosts, row, mesh);
    host->host.entity = (int16_t)entity;
    return true;
}

void strewi_surface_measure(const Stage *stage, Points *hosts, SurfaceMeasure *measure) {
    int last_group = -1;
    HostMesh host;
    points_need(hosts, COLUMN_ANCHOR);
    for (int row = 0; row < hosts->count; row++) {
        if (!bounds_contain(&hosts->window->bounds, hosts->anchors[row]) || !strewi_host_mesh(stage, hosts, row, &host))
            continue;
        /* The parts of a composite are consecutive, and one that has a mesh of its own has been counted by that. */
        const int group = strewi_host_group_row(stage, hosts, row);
        measure->area += strewi_mesh_area(host.mesh, host.scale);
        measure->hosts += group == row || (group != last_group && !strewi_host_mesh(stage, hosts, group, &host));
        last_group = group == row ? last_group : group;
    }
}
