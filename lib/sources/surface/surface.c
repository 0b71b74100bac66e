/* Points on the triangles of earlier stages' placements. Each is anchored where it is, and not where its host is, so a
 * large host is shared among windows. */
#include "lib/sources/surface/surface.h"

#include "base/vectors.h"
#include "lib/sources/align.h"

enum { FRAMES_AT_ONCE = 256 };

static inline Point point_position(const Points *points, int row) {
    return (Point){points->anchors[row].x, points->contacts[row].height, points->anchors[row].z};
}

/* A site's frame is its host's, tilted, so what stands on a host turns with it. */
static inline Pose host_pose(const Points *points, int row) {
    return pose_of(window_hosts(points->window, points->hosts[row].stage)->transforms[points->hosts[row].row].rotation);
}

static inline Vector point_up(const Points *points, int row) {
    return aligned_up(points->contacts[row].normal, points->stage->rule->align);
}

static inline Address address_of(MeshPlace place, int tier) {
    return (Address){place.u, place.v, place.triangle, ANY_INDEX, (uint8_t)tier, ADDRESS_POINT, 0};
}

static void describe(const Points *points, int first, int count, Site *sites) {
    const Plan *plan = points->scope->plan;
    for (int row = first; row < first + count; row++) {
        const Host host = points->hosts[row];
        const Points *hosts = window_hosts(points->window, host.stage);
        const Pose pose = host_pose(points, row);
        Site under, *site = &sites[row - first];
        strewi_hosted_site(points, row, &under);
        site_begin(site, SITE_SURFACE, address_of(points->contacts[row].place, under.address.tier),
                   point_position(points, row), pose_tilted(&pose, point_up(points, row)));
        if (plan->grid.cell_count)
            site_set_cell(plan, site, strewi_plan_cell_at(plan, site->anchor, site->address.tier));
        site->turns = 0;
        site->run = hosts->keys[strewi_host_group_row(points->stage, hosts, host.row)];
        site->item = host.row;
        site->host = under.host;
        site->host_stage = host.stage;
        site->host_entity = host.entity;
        site->deleted_by = under.deleted_by;
    }
}

/* For consecutive rows of one host. */
KERNEL void tilt_each(const Points *points, int first, int count) {
    const Pose pose = host_pose(points, first);
    float ups[3][FRAMES_AT_ONCE], rotations[4][FRAMES_AT_ONCE];
    for (int i = 0; i < count; i++) {
        const Vector up = point_up(points, first + i);
        for (int axis = 0; axis < 3; axis++)
            ups[axis][i] = up.raw[axis];
    }
    for (int i = 0; i < count; i++) {
        const Quaternion rotation = pose_tilted(&pose, vector(ups[0][i], ups[1][i], ups[2][i]));
        rotations[0][i] = rotation.x;
        rotations[1][i] = rotation.y;
        rotations[2][i] = rotation.z;
        rotations[3][i] = rotation.w;
    }
    for (int i = 0; i < count; i++)
        points->transforms[first + i] =
            (Transform){point_position(points, first + i),
                        {rotations[0][i], rotations[1][i], rotations[2][i], rotations[3][i]},
                        vector(1, 1, 1)};
}

WIDEST_BUILD(tilt_all, tilt_each, (const Points *points, int first, int count), (points, first, count))

static void make_frames(Points *points) {
    const Host *hosts = points->hosts;
    for (int first = 0, end = 0; first < points->count; first = end) {
        const int last = min_int(first + FRAMES_AT_ONCE, points->count);
        while (end < last && hosts[end].row == hosts[first].row && hosts[end].stage == hosts[first].stage)
            end++;
        tilt_all(points, first, end - first);
    }
}

static void make_addresses(Points *points) {
    for (int row = 0; row < points->count; row++) {
        Points *hosts = window_hosts(points->window, points->hosts[row].stage);
        points_need(hosts, COLUMN_ADDRESS);
        points->addresses[row] = address_pack(
            address_of(points->contacts[row].place, address_unpack(hosts->addresses[points->hosts[row].row]).tier));
    }
}

static void make(Points *points, unsigned columns) {
    strewi_hosted_make(points, columns);
    if (strewi_points_add_columns(points, columns & COLUMN_TRANSFORM))
        make_frames(points);
    if (strewi_points_add_columns(points, columns & COLUMN_ADDRESS))
        make_addresses(points);
}

static const Describer describer = {describe, make};

/* What the stage's density is multiplied by on a host. A demand for each host is met from as many points on a small one
 * as on a large one, and all the meshes of a group must stop at the same arrival. */
static double density_factor(const Stage *stage, Points *hosts, int row) {
    if (stage->host_area <= 0)
        return 1;
    const int group = strewi_host_group_row(stage, hosts, row);
    HostMesh host;
    double area = strewi_host_mesh(stage, hosts, group, &host) ? strewi_mesh_area(host.mesh, host.scale) : 0;
    for (int part = strewi_first_part_row(hosts, group); part < hosts->count && hosts->picks[part].whole == group;
         part++)
        if (strewi_host_group_row(stage, hosts, part) == group && strewi_host_mesh(stage, hosts, part, &host))
            area += strewi_mesh_area(host.mesh, host.scale);
    return area > 0 ? stage->host_area / area : 0;
}

/* A deleted host still offers its sites, so that no demand is lost. */
static void list(Points *points, Bounds region) {
    Window *window = points->window;
    const Stage *stage = points->stage;
    const Hosting *hosting = stage->state;
    /* What buries a point, or holds up its piece, may begin beyond it. */
    const Bounds near = bounds_grow(region, stage_host_margin(stage));
    strewi_points_begin(points, stage, &describer, SURFACE_COLUMNS);
    window->host_meshes.count = 0;
    for (int i = 0; i < hosting->stages.count; i++) {
        Points *hosts = window_hosts(window, hosting->stages.items[i]);
        if (!hosts->count)
            continue;
        strewi_points_mark_within(hosts, bounds_grow(near, stage_extent(hosts->stage)));
        for (int row = 0; row < hosts->count; row++) {
            HostMesh host;
            if (!hosts->keep[row] || !strewi_host_mesh(stage, hosts, row, &host) ||
                bounds_are_empty(bounds_intersection(host.bounds, near)))
                continue;
            PUSH(window->arena, window->host_meshes, host);
            if (!stage->edits.only_pins)
                strewi_darts_throw(points, &host, region, stage->density * density_factor(stage, hosts, row));
        }
    }
}

/* `list` has just found the hosts. An edit of a part has the place of its composite, which then gets a row that no pin
 * claims. */
static void list_pinned(Points *points, Bounds region) {
    const Window *window = points->window;
    const Stage *stage = points->stage;
    const Hosting *hosting = stage->state;
    strewi_points_begin(points, stage, &describer, SURFACE_COLUMNS);
    for (int i = 0; i < window->host_meshes.count; i++) {
        const HostMesh *host = &window->host_meshes.items[i];
        for (int pin = table_get(&hosting->first_pins, host->key); pin >= 0; pin = hosting->next_pins[pin])
            strewi_darts_place(points, host, region, scope_edit(points->scope, stage->rule->edits.items[pin])->place);
    }
}

static double arrival(const Points *points, int row) {
    return arrival_of_rank(points->ranks[row]);
}

static double density_for(const Points *points, int row) {
    const Stage *stage = points->stage;
    const Site site = point_site(points, row);
    Points *hosts = window_hosts(points->window, site.host_stage);
    const double factor = density_factor(stage, hosts, site.item);
    HostMesh host;
    return factor > 0 && strewi_host_mesh(stage, hosts, site.item, &host)
               ? strewi_darts_find(stage, &host, points->keys[row], site.anchor, stage->density * factor) / factor
               : 0;
}

/* The hash of an entity covers only the bounds of its model. */
static uint64_t hash(const Scope *scope, const Stage *stage) {
    const Hosting *hosting = stage->state;
    uint64_t sum = hash_number(0, stage->host_area);
    for (int i = 0; i < scope->ruleset->entity_count; i++)
        if (hosting->meshes[i])
            sum += hash_join(hash_name(scope->entities.items[i].name), strewi_mesh_hash(hosting->meshes[i]));
    return sum;
}

const SiteSource strewi_surface_source = {strewi_hosting_prepare,     list,
                                          .list_pinned = list_pinned, .arrival = arrival,
                                          .density_for = density_for, .hash = hash};
