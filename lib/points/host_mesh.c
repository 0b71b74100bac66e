#include "lib/points/host_mesh.h"

#include "lib/points/bent.h"

HostMesh strewi_host_mesh_of(const Points *hosts, int row, const Mesh *mesh) {
    const Transform transform = mesh->is_bent ? strewi_point_bend_frame(hosts, row) : point_mesh_transform(hosts, row);
    HostMesh host = {mesh,
                     {row, (int16_t)hosts->stage->index, (int16_t)hosts->picks[row].entity},
                     hosts->keys[row],
                     transform.position,
                     {quaternion_rotate(transform.rotation, vector(1, 0, 0)),
                      quaternion_rotate(transform.rotation, vector(0, 1, 0)),
                      quaternion_rotate(transform.rotation, vector(0, 0, 1))},
                     .scale = transform.scale};
    /* No window would know of a point beyond the extent. */
    host.bounds = bounds_intersection(host_mesh_ground(&host, mesh->tree.box),
                                      bounds_around(hosts->anchors[row], stage_extent(hosts->stage)));
    return host;
}

void strewi_host_meshes_index(const Points *points) {
    Window *window = points->window;
    const HostMesh *hosts = window->host_meshes.items;
    const int count = window->host_meshes.count;
    const Bounds ground = bounds_grow(points_share(points)->cooked, stage_host_margin(points->stage));
    double size = 0;
    for (int i = 0; i < count; i++)
        size += sqrt(bounds_area(bounds_intersection(hosts[i].bounds, ground))) / count;
    window->host_buckets.arena = window->arena;
    strewi_buckets_reset(&window->host_buckets, ground, size / 2 + 1e-3, 4 * count + 16);
    for (int i = 0; i < count; i++)
        strewi_buckets_add(&window->host_buckets, i, hosts[i].bounds);
}

/* The parts come after all other rows, in the order of their composites. */
int strewi_first_part_row(const Points *points, int whole) {
    int part = 0;
    for (int end = points->count; part < end;) {
        const int middle = part + (end - part) / 2;
        if (!(points->picks[middle].flags & PICK_PART) || points->picks[middle].whole < whole)
            part = middle + 1;
        else
            end = middle;
    }
    return part;
}

Host strewi_point_bearer(const Points *points, int row) {
    if (!stage_has(points->stage, SITES_ARE_ON_MESHES))
        return (Host){-1, -1, -1};
    const Site site = point_site(points, row);
    const Pick *pick = &window_hosts(points->window, site.host_stage)->picks[site.item];
    return (Host){pick->flags & PICK_PART ? pick->whole : site.item, site.host_stage, site.host_entity};
}

bool strewi_point_is_on(const Points *points, int row, uint64_t key) {
    if (!stage_has(points->stage, SITES_ARE_ON_MESHES))
        return stage_has(points->stage, SITES_ARE_HOSTED) && point_site(points, row).host == key;
    const Host bearer = strewi_point_bearer(points, row);
    const Points *hosts = window_hosts(points->window, bearer.stage);
    return hosts->keys[bearer.row] == key ||
           (stage_has(hosts->stage, SITES_ARE_ON_MESHES) && strewi_point_is_on(hosts, bearer.row, key));
}
