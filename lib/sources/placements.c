/* The placements of earlier stages, as sites. */
#include "base/vectors.h"
#include "lib/points/bent.h"
#include "lib/sources/align.h"
#include "lib/sources/hosts.h"

/* Furniture has many sites for each piece that it places. */
static double placed_density(const Stage *host) {
    const double sites = stage_ground_density(host), area = bounds_area(host->bounds);
    return host->proven && stage_has(host, SITES_ARE_FURNITURE) && area > 0 ? min_of(sites, host->chosen.count / area)
                                                                            : sites;
}

/* An override is bent as its host is. Anything else on a placement or a face is carried by that. */
static void follow_bends(Stage *stage) {
    if (!stage_has(stage, SITES_MAY_TILT | SITES_ARE_FACES))
        return;
    stage->traits |= stage->rule->replaces ? SITES_BEND : SITES_ARE_ON_BENDS;
    stage->make_mesh = stage->rule->replaces ? strewi_point_bend_mesh : NULL;
}

void strewi_hosts_prepare(Scope *scope, Window *window, Stage *stage) {
    Integers *hosts = stage->state = ALLOCATE(window->arena, Integers, 1);
    stage->bounds = bounds_nowhere();
    for (const Stage *host = scope->stages.items; host < stage; host++)
        if (strewi_is_host(scope, stage->rule, host->rule)) {
            PUSH(window->arena, *hosts, host->index);
            stage->bounds = bounds_union(stage->bounds, host->bounds);
            stage->density = max_of(stage->density, placed_density(host));
            if (stage_has(host, SITES_BEND))
                follow_bends(stage);
        }
}

void strewi_hosted_site(const Points *points, int row, Site *site) {
    Host host = points->hosts[row];
    const Points *hosts = window_hosts(points->window, host.stage);
    *site = point_site(hosts, host.row);
    site->host = point_whole_key(hosts, host.row);
    site->host_stage = host.stage;
    site->host_entity = host.entity;
    site->deleted_by = point_deleted_by(hosts, host.row);
    site->flags &= points->stage->rule->replaces ? (uint8_t)~SITE_FOLLOWS : site->type == SITE_WALL ? SITE_IS_CAP : 0;
}

void strewi_hosted_make(Points *points, unsigned columns) {
    const Integers *stages = points->stage->state;
    const Window *window = points->window;
    for (int i = 0; i < stages->count; i++) {
        Points *hosts = window_hosts(window, stages->items[i]);
        /* Describing all the pieces of a wall takes no longer than a quarter of them, one by one. */
        if (hosts->count)
            points_need(hosts, columns & (COLUMN_DATA | (points->count > hosts->count / 4 ? COLUMN_SITE : 0)));
    }
    if (strewi_points_add_columns(points, columns & COLUMN_ANCHOR))
        for (int row = 0; row < points->count; row++)
            points->anchors[row] = window_hosts(window, points->hosts[row].stage)->anchors[points->hosts[row].row];
    if (strewi_points_add_columns(points, columns & COLUMN_DATA))
        for (int i = 0; i < points->scope->ruleset->data_names.count; i++)
            for (int row = 0; row < points->count; row++)
                point_data(points, row)[i] =
                    point_data(window_hosts(window, points->hosts[row].stage), points->hosts[row].row)[i];
}

static inline const Transform *host_transform(const Points *points, int row) {
    return &window_hosts(points->window, points->hosts[row].stage)->transforms[points->hosts[row].row];
}

static inline Quaternion frame_of(const Points *points, int row) {
    const Rule *rule = points->stage->rule;
    const Quaternion rotation = host_transform(points, row)->rotation;
    if (!rule->has_align || rule->align >= 1)
        return rotation;
    const Pose pose = pose_of(rotation);
    return pose_tilted(&pose, aligned_up(pose.up, rule->align));
}

static inline Point position_of(const Points *points, int row) {
    const Transform *transform = host_transform(points, row);
    const Entity *host = scope_entity(points->scope, points->hosts[row].entity);
    if (!points->stage->rule->goes_on_top || !entity_is_plain_block(host))
        return transform->position;
    const Vector rise = vector(0, (float)max_of(host->bounds.max.y * transform->scale.y, 0), 0);
    return point_plus(transform->position, quaternion_rotate(transform->rotation, rise));
}

static void describe(const Points *points, int first, int count, Site *sites) {
    for (int i = 0; i < count; i++) {
        strewi_hosted_site(points, first + i, &sites[i]);
        sites[i].position = position_of(points, first + i);
        sites[i].rotation = frame_of(points, first + i);
    }
}

KERNEL void join_each(uint64_t hash, int count, uint64_t *restrict keys) {
    for (int row = 0; row < count; row++)
        keys[row] = hash_join(hash, keys[row]);
}

WIDEST_BUILD(join_keys, join_each, (uint64_t hash, int count, uint64_t *keys), (hash, count, keys))

static void make(Points *points, unsigned columns) {
    strewi_hosted_make(points, columns);
    if (strewi_points_add_columns(points, columns & COLUMN_KEY)) {
        const Points own = *points;
        const StageWindow *stages = points->window->stages;
        for (int row = 0; row < own.count; row++)
            own.keys[row] = stages[own.hosts[row].stage].kept.keys[own.hosts[row].row];
        join_keys(points->stage->hash, own.count, own.keys);
    }
    if (strewi_points_add_columns(points, columns & COLUMN_TRANSFORM))
        for (int row = 0; row < points->count; row++) {
            points->transforms[row].position = position_of(points, row);
            points->transforms[row].rotation = frame_of(points, row);
            points->transforms[row].scale = vector(1, 1, 1);
        }
}

static const Describer describer = {describe, make};

/* A deleted host still offers its sites, so that no demand is lost and no `every` shifts. */
static void list(Points *points, Bounds region) {
    const Stage *stage = points->stage;
    const Integers *stages = stage->state;
    /* A part is only a host for a rule that asks for entities. */
    const int barred = PICK_REPLACED | (strewi_filter_find(&stage->rule->where, FACT_ENTITY) ? 0 : PICK_PART);
    strewi_points_begin(points, stage, &describer, COLUMN_HOST);
    for (int i = 0; i < stages->count; i++) {
        Points *hosts = window_hosts(points->window, stages->items[i]);
        if (!hosts->count)
            continue;
        strewi_points_mark_within(hosts, region);
        const int count = strewi_points_select(hosts), *rows = hosts->selection;
        const Pick *picks = hosts->picks;
        const int16_t index = (int16_t)stages->items[i];
        strewi_points_reserve(points, (int64_t)points->count + count);
        Host *host = points->hosts + points->count;
        for (int j = 0; j < count; j++) {
            *host = (Host){rows[j], index, (int16_t)picks[rows[j]].entity};
            host += !(picks[rows[j]].flags & barred);
        }
        points->count = (int)(host - points->hosts);
    }
}

static uint64_t layer_id(const Scope *scope, const Site *site, Address address) {
    (void)scope;
    (void)address;
    return site->host;
}

const SiteSource strewi_placement_source = {strewi_hosts_prepare, list, .layer_id = layer_id};
