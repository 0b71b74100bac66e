#include "tests/support/roofs/judge.h"

#include <stdlib.h>
#include <string.h>

#define RADIANS (3.14159265358979323846 / 180)
/* Metres: how far the roof's rim may be from the footprint's. */
#define RIM_SLACK 0.0105

enum { SAMPLES = 40 };

typedef struct {
    double x, y, z;
} Spot;

typedef struct {
    Spot corners[3], normal;
    double u[3], v[3];
    bool is_gable;
} Triangle;

typedef struct {
    Spot from, to;
    int way;
} Edge;

typedef struct {
    RoofStyle style;
    Triangle *triangles;
    Edge *sides; /* of the footprint */
    int count, side_count;
    double area;
    double slack; /* metres by which rounding may move a corner */
} Judge;

static Spot minus(Spot a, Spot b) {
    return (Spot){a.x - b.x, a.y - b.y, a.z - b.z};
}

static double dot(Spot a, Spot b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Spot cross(Spot a, Spot b) {
    return (Spot){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static double length(Spot a) {
    return sqrt(dot(a, a));
}

static Spot spot_of(const float *numbers, size_t vertex) {
    return (Spot){numbers[3 * vertex], numbers[3 * vertex + 1], numbers[3 * vertex + 2]};
}

static const char *take_triangles(Judge *judge, const Surface *surface) {
    for (int i = 0; i < surface->index_count; i++) {
        const size_t vertex = surface->indices[i];
        if (vertex >= (size_t)surface->vertex_count)
            return "an index is past the vertices";
        Triangle *triangle = &judge->triangles[judge->count];
        if (i % 3 && length(minus(triangle->normal, spot_of(surface->normals, vertex))) > 0)
            return "a triangle is not shaded flat";
        triangle->corners[i % 3] = spot_of(surface->positions, vertex);
        triangle->normal = spot_of(surface->normals, vertex);
        triangle->u[i % 3] = surface->uvs[2 * vertex];
        triangle->v[i % 3] = surface->uvs[2 * vertex + 1];
        triangle->is_gable = surface->part_count == 2 && i >= surface->parts[1].first_index;
        judge->count += i % 3 == 2;
    }
    return NULL;
}

static double distance_to_rim(const Judge *judge, Spot spot) {
    double least = INFINITY;
    spot.y = 0;
    for (const Edge *side = judge->sides; side < judge->sides + judge->side_count; side++) {
        const Spot along = minus(side->to, side->from), away = minus(spot, side->from);
        const double unclamped = dot(away, along) / dot(along, along), share = unclamped < 0   ? 0
                                                                               : unclamped > 1 ? 1
                                                                                               : unclamped;
        const Spot gap = minus(away, (Spot){along.x * share, 0, along.z * share});
        least = dot(gap, gap) < least ? dot(gap, gap) : least;
    }
    return sqrt(least);
}

static bool is_inside(const Judge *judge, Spot spot) {
    bool inside = false;
    for (const Edge *side = judge->sides; side < judge->sides + judge->side_count; side++)
        if ((side->from.z > spot.z) != (side->to.z > spot.z))
            inside ^= spot.x < side->from.x +
                                   (side->to.x - side->from.x) * (spot.z - side->from.z) / (side->to.z - side->from.z);
    return inside;
}

static int spot_order(Spot a, Spot b) {
    return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : a.z != b.z ? (a.z > b.z) - (a.z < b.z) : (a.y > b.y) - (a.y < b.y);
}

static int edge_order(const void *a, const void *b) {
    const Edge *first = a, *second = b;
    const int order = spot_order(first->from, second->from);
    return order ? order : spot_order(first->to, second->to);
}

/* Every edge has a twin with the very same ends, except on top of the walls. */
static const char *find_leak(const Judge *judge) {
    Edge *edges = calloc(3 * (size_t)judge->count + 1, sizeof(Edge));
    const char *fault = NULL;
    for (int i = 0; i < 3 * judge->count; i++) {
        const Spot from = judge->triangles[i / 3].corners[i % 3], to = judge->triangles[i / 3].corners[(i + 1) % 3];
        edges[i] = spot_order(from, to) < 0 ? (Edge){from, to, 1} : (Edge){to, from, -spot_order(from, to)};
    }
    qsort(edges, 3 * (size_t)judge->count, sizeof(Edge), edge_order);
    double enclosed = 0, rim = 0;
    for (int i = 0, balance = 0; i < 3 * judge->count && !fault; i++) {
        const Edge edge = edges[i];
        balance += edge.way;
        if (!balance || !edge_order(&edges[i], &edges[i + 1]))
            continue;
        const Spot middle = {(edge.from.x + edge.to.x) / 2, 0, (edge.from.z + edge.to.z) / 2};
        if (abs(balance) > 1 || edge.from.y != 0 || edge.to.y != 0 ||
            distance_to_rim(judge, middle) > RIM_SLACK + judge->slack)
            fault = "an edge is open";
        enclosed += balance * cross(edge.from, edge.to).y / 2;
        balance = 0;
    }
    free(edges);
    for (int i = 0; i < judge->side_count; i++)
        rim += length(minus(judge->sides[i].from, judge->sides[i].to));
    return fault ? fault : fabs(enclosed - judge->area) > RIM_SLACK * rim ? "it does not rest on all the walls" : NULL;
}

static const char *triangle_fault(const Judge *judge, const Triangle *triangle) {
    const Spot normal = triangle->normal, *corners = triangle->corners;
    const double level = hypot(normal.x, normal.z), pitch = atan2(level, fabs(normal.y)) / RADIANS;
    const bool is_flat = level == 0, is_upright = normal.y == 0;
    if (!(fabs(length(normal) - 1) < 1e-5))
        return "a normal is not of unit length";
    if (triangle->is_gable ? !is_upright
        : is_flat          ? judge->style.height <= 0 && judge->style.pitch > 0
        : is_upright       ? judge->style.overhang <= 0
                           : fabs(pitch - judge->style.pitch) > 1e-3)
        return "a face has another pitch";
    const Spot right = is_flat ? (Spot){1, 0, 0} : (Spot){normal.z / level, 0, -normal.x / level},
               up = is_flat ? (Spot){0, 0, -1} : cross(normal, right);
    double longest = 0;
    for (int i = 0, next = 1; i < 3; i++, next = (i + 1) % 3) {
        const Spot edge = minus(corners[next], corners[i]);
        const double slack = (judge->slack + 2e-3 * length(edge)) / cos(judge->style.pitch * RADIANS);
        longest = fmax(longest, length(edge));
        if (!(fabs(dot(edge, normal)) <= slack))
            return "a triangle does not lie as its normal says";
        if (fabs(triangle->u[next] - triangle->u[i] - dot(edge, right)) > slack ||
            fabs(triangle->v[next] - triangle->v[i] + dot(edge, up)) > slack)
            return "UVs do not run along the eave and up the slope, in metres";
        if (triangle->is_gable && distance_to_rim(judge, corners[i]) > RIM_SLACK + judge->slack)
            return "a gable is not over a wall";
        if (judge->style.height > 0 && corners[i].y > judge->style.height + 1e-4)
            return "it is too high";
    }
    const double area = dot(cross(minus(corners[1], corners[0]), minus(corners[2], corners[0])), normal);
    return area < -judge->slack * longest / cos(judge->style.pitch * RADIANS) ? "a triangle is folded over" : NULL;
}

/* What a plumb line meets. */
static const char *plumb_fault(const Judge *judge, Spot spot) {
    int tops = 0, bottoms = 0;
    double top = 0, bottom = 0;
    for (const Triangle *triangle = judge->triangles; triangle < judge->triangles + judge->count; triangle++) {
        const Spot *corners = triangle->corners;
        double shares[3], sum = 0, y = 0;
        for (int i = 0; i < 3; i++)
            sum += shares[i] = cross(minus(corners[(i + 1) % 3], spot), minus(corners[(i + 2) % 3], spot)).y;
        if (triangle->normal.y == 0 || shares[0] * sum <= 0 || shares[1] * sum <= 0 || shares[2] * sum <= 0)
            continue;
        for (int i = 0; i < 3; i++)
            y += corners[i].y * shares[i] / sum;
        /* A hairline that is folded over takes back the one that it lies on. */
        *(triangle->normal.y > 0 ? &tops : &bottoms) += sum * triangle->normal.y > 0 ? 1 : -1;
        *(triangle->normal.y > 0 ? &top : &bottom) = y;
    }
    const RoofStyle style = judge->style;
    const double distance = distance_to_rim(judge, spot), margin = RIM_SLACK + judge->slack,
                 tangent = tan(style.pitch * RADIANS),
                 thickness = style.overhang > 0 ? fmin(ROOF_THICKNESS / cos(style.pitch * RADIANS),
                                                       style.height > 0 ? style.height / 2 : INFINITY)
                                                : 0;
    if (distance < margin)
        return NULL;
    if (is_inside(judge, spot))
        return tops != 1 || bottoms     ? "the footprint is not covered exactly once"
               : top < thickness - 1e-6 ? "it sags below the walls"
                                        : NULL;
    if (tops != bottoms || tops > 1 || (distance < style.overhang - margin && !tops) ||
        (distance > 3 * (style.overhang + margin) && tops))
        return "the overhang is not as wide as it should be";
    return tops && fabs(top - bottom - thickness) > judge->slack * (1 + tangent)
               ? "the overhang is not of even thickness"
           : tops && !style.gable && bottom > 0 ? "the overhang does not slope down"
                                                : NULL;
}

/* Near triangles and near walls, as most of a footprint's bounds may be empty. */
static const char *find_bad_cover(const Judge *judge) {
    const char *fault = NULL;
    for (int i = 1; i <= SAMPLES && !fault; i++) {
        const double first = fmod(i * 0.6180339887, 1), second = fmod(i * 0.7548776662, 1),
                     third = fmod(i * 0.5698402910, 1);
        const Spot *corners = judge->triangles[(int)(first * judge->count)].corners;
        const Edge side =
            i % 2 ? judge->sides[(int)(first * judge->side_count)] : (Edge){corners[0], corners[1 + i / 2 % 2], 0};
        const double reach = 3 * judge->style.overhang + 0.5;
        fault = plumb_fault(judge, (Spot){side.from.x + (side.to.x - side.from.x) * second + reach * third * cos(i), 0,
                                          side.from.z + (side.to.z - side.from.z) * second + reach * third * sin(i)});
    }
    return fault;
}

const char *roof_fault(const Surface *roof, const Shape *polygon, int piece, Vec2 pivot, RoofStyle style) {
    Judge judge = {style, calloc((size_t)roof->index_count / 3 + 1, sizeof(Triangle)), .slack = 0.008};
    size_t points = 1;
    for (int i = piece; i >= 0; i = polygon->outlines.items[i].next - 1)
        points += (size_t)polygon->outlines.items[i].count;
    judge.sides = calloc(points, sizeof(Edge));
    for (int i = piece; i >= 0; i = polygon->outlines.items[i].next - 1) {
        double area = 0;
        for (int j = 0, count = polygon->outlines.items[i].count; j < count; j++) {
            const Vec2 from = polygon->outlines.items[i].points[j],
                       to = polygon->outlines.items[i].points[(j + 1) % count];
            judge.sides[judge.side_count] =
                (Edge){{from.x - pivot.x, 0, from.z - pivot.z}, {to.x - pivot.x, 0, to.z - pivot.z}, 0};
            const Edge side = judge.sides[judge.side_count++];
            judge.slack = fmax(judge.slack, 8e-6 * length(side.from));
            area += cross(side.from, side.to).y / 2;
        }
        judge.area += i == piece ? fabs(area) : -fabs(area);
    }
    const char *fault = take_triangles(&judge, roof);
    fault = fault ? fault : !judge.count ? "it has no triangles" : find_leak(&judge);
    for (int i = 0; i < judge.count && !fault; i++)
        fault = triangle_fault(&judge, &judge.triangles[i]);
    fault = fault ? fault : find_bad_cover(&judge);
    free(judge.triangles);
    free(judge.sides);
    return fault;
}
