/* A blocking piece rests on what it is put on. The bottom of its bounds is centred on its site, whatever its pivot, and
 * the triangles there must hold up all of that and leave room above it. */
#include "geometry/triangles/footing.h"
#include "lib/clearance/clearance.h"
#include "lib/operations/figures.h"
#include "lib/operations/operations.h"
#include "lib/points/host_mesh.h"
#include "lib/points/made.h"

/* Metres that a flat surface may be uneven by. */
#define FLATNESS 0.004
/* The cosines of 1 and of 80 degrees. */
#define LEVEL 0.99985F
#define SHEER 0.17F

/* A row's bounds about its pivot, in the axes of its site. */
static Claim shape_of(const Points *points, int row, Quaternion frame) {
    const Transform *transform = &points->transforms[row];
    const Transform within = {
        {0, 0, 0}, quaternion_multiply(quaternion_inverse(frame), transform->rotation), transform->scale};
    return strewi_claim_of(scope_entity(points->scope, points->picks[row].entity)->bounds, &within);
}

static Vector base_of(const Claim *shape, Quaternion frame) {
    return quaternion_rotate(frame, vector((float)shape->centre.x, shape->bottom, (float)shape->centre.z));
}

static void seat(Points *points) {
    for (int row = 0; row < points->count; row++) {
        const Site site = point_site(points, row);
        if (!point_blocks(points, row) ||
            (points->stage->rule->goes_on_top && !entity_is_plain_block(scope_entity(points->scope, site.host_entity))))
            continue;
        const Claim shape = shape_of(points, row, site.rotation);
        Point *position = &points->transforms[row].position;
        *position = point_plus(*position, glms_vec3_negate(base_of(&shape, site.rotation)));
    }
}

APPLIES(is_seated, stage_seats(stage))
const Operation strewi_seat = {is_seated, seat, COLUMN_PICK, .writes = COLUMN_TRANSFORM};

/* Along a wall, the middle of a piece's back is on its site, and its height is left as it is. */
static void back_up(Points *points) {
    for (int row = 0; row < points->count; row++) {
        const Quaternion frame = points->sites[row].rotation;
        const Claim shape = shape_of(points, row, frame);
        const Vector back = vector((float)shape.centre.x, 0, (float)claim_bounds(&shape, 0).min.z);
        Point *position = &points->transforms[row].position;
        *position = point_plus(*position, glms_vec3_negate(quaternion_rotate(frame, back)));
    }
}

APPLIES(is_backed, stage_has(stage, SITES_LINE_WALLS) && !rule_moves_sideways(rule))
const Operation strewi_back_up = {is_backed, back_up, COLUMN_SITE | COLUMN_PICK, .writes = COLUMN_TRANSFORM};

/* A seated row among the meshes that are near it. */
typedef struct {
    Footing footing;
    Point origin;
    Vector axes[3];
    Bounds ground;
    bool is_too_steep;
    bool seeks_enclosure; /* it stands among the triangles, and may yet be wholly inside a mesh */
    double cut;           /* the least height at which a mesh is in its way, or INFINITY */
    Host cutter;          /* that mesh; */
    uint64_t key;         /* of several, it is the one of the least key */
} Stance;

static Point along_axis(Point point, Vector axis, double distance) {
    return (Point){point.x + axis.x * distance, point.y + axis.y * distance, point.z + axis.z * distance};
}

static double height_over(Point point, Point origin, Vector axis) {
    return (point.x - origin.x) * axis.x + (point.y - origin.y) * axis.y + (point.z - origin.z) * axis.z;
}

static Stance stance_begin(const Points *points, int row) {
    const Site site = point_site(points, row);
    const Claim shape = shape_of(points, row, site.rotation);
    const Vector normal = points->contacts[row].normal, up = quaternion_rotate(site.rotation, vector(0, 1, 0));
    const Point base = point_plus(points->transforms[row].position, base_of(&shape, site.rotation));
    const double lift = height_over(base, site.position, up), height = shape.top - shape.bottom;
    /* What leans with a slope beds into it, as no rock is flat. What is sunk hides as much as it is sunk by. */
    const bool is_bedded = points->stage->rule->align > 0 && normal.y < LEVEL;
    const double bed = is_bedded ? min_of(shape.half_width, shape.half_depth) / 2 : 0, sunk = max_of(-lift, 0);
    return (Stance){{shape.half_width, shape.half_depth, height + lift, FLATNESS + bed + sunk,
                     .above = FLATNESS + min_of(bed, height / 2) + sunk},
                    along_axis(base, up, -lift),
                    {quaternion_rotate(site.rotation, vector(shape.axis_x, 0, shape.axis_z)), up,
                     quaternion_rotate(site.rotation, vector(-shape.axis_z, 0, shape.axis_x))},
                    bounds_around(site.anchor, points->stage->reach),
                    glms_vec3_dot(normal, up) < SHEER,
                    .cut = INFINITY};
}

static double find_cut(Stance *stance, const HostMesh *host) {
    const Footing *footing = &stance->footing;
    if (stance->seeks_enclosure) {
        const double height = max_of(footing->height, 2 * footing->above) / 2;
        const Vector middle = host_mesh_from_world(host, along_axis(stance->origin, stance->axes[1], height));
        return strewi_triangles_enclose(&host->mesh->tree, middle) ? 0 : INFINITY;
    }
    Affine affine;
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 3; i++)
            affine.rows[axis][i] = (double)glms_vec3_dot(stance->axes[axis], host->axes[i]) * host->scale.raw[i];
        affine.rows[axis][3] = height_over(host->position, stance->origin, stance->axes[axis]);
    }
    return strewi_footing_add(&stance->footing, &host->mesh->tree, &affine);
}

static void add_mesh(Stance *stance, const HostMesh *host) {
    if (bounds_are_empty(bounds_intersection(host->bounds, stance->ground)))
        return;
    const double cut = find_cut(stance, host);
    if (cut < stance->cut || (cut == stance->cut && host->key < stance->key)) {
        stance->cut = cut;
        stance->cutter = host->host;
        stance->key = host->key;
    }
}

static void add_placement(Stance *stance, Points *hosts, int row) {
    const Mesh *mesh = strewi_point_mesh(hosts, row);
    if (!mesh || hosts->picks[row].flags & PICK_REPLACED)
        return;
    const HostMesh host = strewi_host_mesh_of(hosts, row, mesh);
    add_mesh(stance, &host);
}

/* It may be within the boxes of its host, and of what that rests on in turn, so all their triangles count. */
static void add_bearers(Stance *stance, const Points *points, int row) {
    const Host bearer = strewi_point_bearer(points, row);
    if (bearer.stage < 0)
        return;
    Points *hosts = window_hosts(points->window, bearer.stage);
    add_placement(stance, hosts, bearer.row);
    for (int part = strewi_first_part_row(hosts, bearer.row);
         part < hosts->count && hosts->picks[part].whole == bearer.row; part++)
        add_placement(stance, hosts, part);
    add_bearers(stance, hosts, bearer.row);
}

static void add_surroundings(Stance *stance, const Points *points, int row) {
    const Window *window = points->window;
    const Host own = points->hosts[row];
    add_bearers(stance, points, row);
    if (stance->cut < INFINITY)
        return;
    /* Hosts that meet, as floor tiles and kitchen units do, hold it up together. */
    BucketSearch search = buckets_search(&window->host_buckets, stance->ground);
    for (int i; (i = buckets_next(&search)) >= 0;) {
        const HostMesh *host = &window->host_meshes.items[i];
        if (host->host.row != own.row || host->host.stage != own.stage)
            add_mesh(stance, host);
    }
}

static RestFault fault_of(const Stance *stance) {
    return stance->is_too_steep                      ? REST_STEEP
           : stance->cut < INFINITY                  ? REST_CRAMPED
           : !strewi_footing_holds(&stance->footing) ? REST_UNSUPPORTED
                                                     : REST_SOUND;
}

static Stance stance_of(const Points *points, int row) {
    Stance stance = stance_begin(points, row);
    if (!stance.is_too_steep)
        add_surroundings(&stance, points, row);
    stance.seeks_enclosure = fault_of(&stance) == REST_SOUND;
    if (stance.seeks_enclosure)
        add_surroundings(&stance, points, row);
    return stance;
}

static void rest(Points *points) {
    if (!points->count)
        return;
    strewi_host_meshes_index(points);
    for (int row = 0; row < points->count; row++) {
        points->rivals[row] = REST_SOUND;
        if (point_blocks(points, row)) {
            const Stance stance = stance_of(points, row);
            points->rivals[row] = (int)fault_of(&stance);
        }
        points->keep[row] = points->rivals[row] == REST_SOUND;
    }
    strewi_points_narrow(points, STEP_REST);
}

APPLIES(must_rest, stage_rests(stage))
const Operation strewi_rest = {must_rest, rest, .reads = COLUMN_HOST | COLUMN_CONTACT | COLUMN_PICK | COLUMN_TRANSFORM};

const char *strewi_rest_figures(Arena *arena, Points *points, int row) {
    const Stance stance = stance_of(points, row);
    const Footing *footing = &stance.footing;
    const char *name = scope_entity(points->scope, points->picks[row].entity)->level.name;
    if (stance.is_too_steep)
        return strewi_format(arena, "the surface there is too steep for \"%s\" to rest on, unless \"align\" tilts it",
                             name);
    if (stance.cut == INFINITY)
        return strewi_format(arena, "\"%s\" would not rest there: only %d%% of its base, %s by %s m, is supported",
                             name, floor_to_int(100 * strewi_footing_share(footing)),
                             FIGURE_TEXT(2 * footing->half_width), FIGURE_TEXT(2 * footing->half_depth));
    const char *cutter =
        strewi_point_name(arena, window_hosts(points->window, stance.cutter.stage), stance.cutter.row, points->stage);
    if (stance.cut <= footing->above + FLATNESS)
        return strewi_format(arena, "\"%s\" would cut into %s", name, cutter);
    return strewi_format(arena, "\"%s\" is %s m high, and there is only %s m under %s", name,
                         FIGURE_TEXT(footing->height), FIGURE_TEXT(stance.cut), cutter);
}
