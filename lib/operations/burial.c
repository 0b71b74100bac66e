/* `exposed`: leaves out the points of a surface that are in the ground, or in another host. Each is judged a little off
 * its surface, so a face that lies flat against something is buried too. */
#include "lib/operations/figures.h"
#include "lib/operations/operations.h"
#include "lib/points/host_mesh.h"

static Point lifted(const Points *points, int row) {
    const Contact *contact = &points->contacts[row];
    return point_plus((Point){points->anchors[row].x, contact->height, points->anchors[row].z},
                      glms_vec3_scale(contact->normal, (float)BURIAL_LIFT));
}

static double ground_at(const Stage *stage, Point point) {
    return stage->terrain ? strewi_terrain_height(stage->terrain, vec2_of(point), NULL) : 0;
}

/* Another host that a row is inside, or NULL. With `is_named` it is the one of the least key, whatever the window. */
static const HostMesh *host_around(const Points *points, int row, bool is_named) {
    const Window *window = points->window;
    const Point point = lifted(points, row);
    const Host own = points->hosts[row];
    const HostMesh *found = NULL;
    BucketSearch search = buckets_search(&window->host_buckets, bounds_around(vec2_of(point), 0));
    for (int i; (!found || is_named) && (i = buckets_next(&search)) >= 0;) {
        const HostMesh *host = &window->host_meshes.items[i];
        if ((host->host.row != own.row || host->host.stage != own.stage) && (!found || host->key < found->key) &&
            bounds_contain(&host->bounds, vec2_of(point)) &&
            strewi_triangles_enclose(&host->mesh->tree, host_mesh_from_world(host, point)))
            found = host;
    }
    return found;
}

static void drop_buried(Points *points) {
    for (int row = 0; row < points->count; row++) {
        Point point = lifted(points, row);
        points->keep[row] = point.y >= ground_at(points->stage, point);
    }
    strewi_points_narrow(points, STEP_UNDERGROUND);
    if (!points->count)
        return;
    strewi_host_meshes_index(points);
    for (int row = 0; row < points->count; row++)
        points->keep[row] = !host_around(points, row, false);
    strewi_points_narrow(points, STEP_ENCLOSED);
}

APPLIES(is_exposed, rule->exposed)
const Operation strewi_drop_buried = {is_exposed, drop_buried, .reads = COLUMN_HOST | COLUMN_ANCHOR | COLUMN_CONTACT};

const char *strewi_burial_figures(Arena *arena, Points *points, int row, int step) {
    if (step == STEP_UNDERGROUND)
        return strewi_format(
            arena, "it is not \"exposed\": it is %s m deep in the ground",
            FIGURE_TEXT(max_of(ground_at(points->stage, lifted(points, row)) - points->contacts[row].height, 0)));
    const Host host = host_around(points, row, true)->host;
    return strewi_format(arena, "it is not \"exposed\": it is inside %s",
                         strewi_point_name(arena, window_hosts(points->window, host.stage), host.row, points->stage));
}
