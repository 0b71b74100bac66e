/* The drawing grows outwards a generation at a time. Each component is drawn alone by Tutte's method, shrunk into an
 * angle at its anchor, and left to the springs to swell. */
#include "lib/plan/flow/sketch.h"

#include "base/space/transform.h"
#include "geometry/plane.h"

#define TURN (2 * 3.14159265358979323846)

typedef struct {
    Springs *springs;
    const Graph *graph;
    const Embedding *embedding;
    const Spring *links;
    Dice *dice;
    bool *is_shown;     /* by edge */
    int *surroundings;  /* by face: itself, or for a component's outer face the one that the component lies in */
    double *loads;      /* by face: the area of what has been put in it */
    double *capacities; /* by face: the area that it has with its springs at rest */
    double room_area;   /* the mean, with its share of the space between */
    Vec2 *spots;        /* by vertex and then by face: the drawing of the component in hand */
    bool *is_fixed;
    double *weights; /* by half */
    Vec2 *residuals, *directions, *products;
    Integers unknowns;
} Sketcher;

static Vec2 heading(double degrees) {
    Vec2 direction;
    sine_and_cosine(degrees, &direction.x, &direction.z);
    return direction;
}

static double yaw_between(Vec2 from, Vec2 to) {
    return yaw_towards(to.x - from.x, to.z - from.z);
}

static double face_length(const Sketcher *sketcher, int face) {
    const Integers *halves = &sketcher->embedding->faces.items[face];
    double length = 0;
    for (int i = 0; i < halves->count; i++)
        length += sketcher->links[halves->items[i] / 2].rest;
    return length;
}

static void couple(const Vec2 *values, Vec2 *products, int a, int b, double weight) {
    const Vec2 difference = {values[a].x - values[b].x, values[a].z - values[b].z};
    products[a] = vec2_plus(products[a], difference, weight);
    products[b] = vec2_plus(products[b], difference, -weight);
}

/* The Laplacian of the component with a vertex added in each inner face, which keeps paths from falling together. */
static void multiply(const Sketcher *sketcher, const Component *component, const Vec2 *values, Vec2 *products) {
    const Graph *graph = sketcher->graph;
    for (int i = 0; i < sketcher->unknowns.count; i++)
        products[sketcher->unknowns.items[i]] = (Vec2){0, 0};
    for (int face = component->first_face; face < component->first_face + component->face_count; face++) {
        const Integers *halves = &sketcher->embedding->faces.items[face];
        for (int i = 0; face != component->outer_face && i < halves->count; i++) {
            const int half = halves->items[i], tail = graph_tail(graph, half);
            couple(values, products, tail, graph_head(graph, half), sketcher->weights[half]);
            couple(values, products, tail, graph->count + face, 1.0 / halves->count);
        }
    }
}

static double dot_unknowns(const Sketcher *sketcher, const Vec2 *a, const Vec2 *b) {
    double sum = 0;
    for (int i = 0; i < sketcher->unknowns.count; i++)
        sum += vec2_dot(a[sketcher->unknowns.items[i]], b[sketcher->unknowns.items[i]]);
    return sum;
}

/* Puts each unknown at the weighted mean of its neighbours, by conjugate gradients. */
static void balance(Sketcher *sketcher, const Component *component) {
    const Integers *unknowns = &sketcher->unknowns;
    Vec2 *residuals = sketcher->residuals, *directions = sketcher->directions, *products = sketcher->products;
    multiply(sketcher, component, sketcher->spots, residuals);
    for (int i = 0; i < unknowns->count; i++)
        directions[unknowns->items[i]] = residuals[unknowns->items[i]];
    double error = dot_unknowns(sketcher, residuals, residuals);
    for (int step = 0; step < 4 * unknowns->count && error > 1e-16; step++) {
        multiply(sketcher, component, directions, products);
        const double rate = error / dot_unknowns(sketcher, directions, products), before = error;
        for (int i = 0; i < unknowns->count; i++) {
            const int at = unknowns->items[i];
            sketcher->spots[at] = vec2_plus(sketcher->spots[at], directions[at], -rate);
            residuals[at] = vec2_plus(residuals[at], products[at], -rate);
        }
        error = dot_unknowns(sketcher, residuals, residuals);
        for (int i = 0; i < unknowns->count; i++)
            directions[unknowns->items[i]] =
                vec2_plus(residuals[unknowns->items[i]], directions[unknowns->items[i]], error / before);
    }
}

/* Draws a component of cycles within the unit circle. Each face then lies towards greater yaws from its halves. */
static void draw_alone(Sketcher *sketcher, const Component *component) {
    const Graph *graph = sketcher->graph;
    const Integers *outer = &sketcher->embedding->faces.items[component->outer_face];
    const double length = face_length(sketcher, component->outer_face);
    for (int i = -1; i < component->vertices.count; i++) {
        const int vertex = i < 0 ? component->anchor : component->vertices.items[i];
        sketcher->is_fixed[vertex] = false;
        sketcher->spots[vertex] = sketcher->directions[vertex] = (Vec2){0, 0};
    }
    double yaw = 360 * dice_unit(sketcher->dice);
    for (int i = 0; i < outer->count; i++) {
        sketcher->spots[graph_tail(graph, outer->items[i])] = heading(yaw);
        sketcher->is_fixed[graph_tail(graph, outer->items[i])] = true;
        yaw -= 360 * sketcher->links[outer->items[i] / 2].rest / length;
    }
    sketcher->unknowns.count = 0;
    for (int i = -1; i < component->vertices.count; i++) {
        const int vertex = i < 0 ? component->anchor : component->vertices.items[i];
        if (!sketcher->is_fixed[vertex])
            PUSH(sketcher->springs->arena, sketcher->unknowns, vertex);
    }
    if (!sketcher->unknowns.count)
        return;
    for (int face = component->first_face; face < component->first_face + component->face_count; face++)
        if (face != component->outer_face)
            PUSH(sketcher->springs->arena, sketcher->unknowns, graph->count + face);
    balance(sketcher, component);
}

static void show_vertex(Sketcher *sketcher, int vertex, Vec2 spot) {
    sketcher->springs->discs[vertex].spot = spot;
    PUSH(sketcher->springs->arena, sketcher->springs->shown, vertex);
}

static void show_edge(Sketcher *sketcher, int edge) {
    sketcher->is_shown[edge] = true;
    PUSH(sketcher->springs->arena, sketcher->springs->springs, sketcher->links[edge]);
}

/* `surrounding` is the face that it lies in. */
static void show_edges(Sketcher *sketcher, const Component *component, int surrounding) {
    for (int i = 0; i < component->edges.count; i++)
        show_edge(sketcher, component->edges.items[i]);
    for (int face = component->first_face; face < component->first_face + component->face_count; face++) {
        const double radius = face_length(sketcher, face) / TURN - 0.5 * sqrt(sketcher->room_area);
        sketcher->surroundings[face] = face == component->outer_face ? surrounding : face;
        sketcher->capacities[face] =
            face == component->outer_face ? INFINITY : max_of(0.5 * TURN * radius * fabs(radius), 1);
    }
}

static void show_first(Sketcher *sketcher, const Component *component) {
    const double radius = sqrt(2 * (component->vertices.count + 1) * sketcher->room_area / TURN);
    draw_alone(sketcher, component);
    for (int i = -1; i < component->vertices.count; i++) {
        const int vertex = i < 0 ? component->anchor : component->vertices.items[i];
        show_vertex(sketcher, vertex, vec2_plus((Vec2){0, 0}, sketcher->spots[vertex], radius));
    }
    show_edges(sketcher, component, component->outer_face);
}

/* The space between two edges of a vertex. */
typedef struct {
    double first, span; /* yaws */
    int face;
} Wedge;

/* The way from the anchor to open space, as far off as the component will need it. */
static Vec2 find_opening(const Sketcher *sketcher, const Component *component) {
    const Springs *springs = sketcher->springs;
    const Disc *anchor = &springs->discs[component->anchor];
    const double range = 3 * min_int(component->weight, 64) * sketcher->room_area;
    Vec2 away = {0, 0};
    for (int i = 0; component->weight > 2 && i < springs->shown.count; i++) {
        const Disc *disc = &springs->discs[springs->shown.items[i]];
        const Vec2 apart = vec2_plus(anchor->spot, disc->spot, -1);
        if (vec2_dot(apart, apart) < range && disc->tier == anchor->tier)
            away = vec2_plus(away, apart, 1 / (vec2_dot(apart, apart) + 4 * sketcher->room_area));
    }
    away = vec2_direction((Vec2){0, 0}, away);
    /* Far out it goes round the rest, so that a long row winds and does not run off. */
    const Vec2 outwards = vec2_direction((Vec2){0, 0}, anchor->spot);
    const double remoteness = sqrt(vec2_dot(anchor->spot, anchor->spot) / (springs->shown.count * sketcher->room_area));
    return vec2_direction((Vec2){0, 0},
                          vec2_plus(away, outwards, -min_of(max_of(remoteness - 0.8, 0), 0.7) * vec2_dot(away, away)));
}

/* The widest and most open, unless its face is too full. */
static Wedge pick_wedge(Sketcher *sketcher, const Component *component, Vec2 opening) {
    const Graph *graph = sketcher->graph;
    const Disc *discs = sketcher->springs->discs;
    const int anchor = component->anchor, degree = graph_degree(graph, anchor);
    double *yaws = ALLOCATE(sketcher->springs->arena, double, degree), most = -1;
    for (int i = 0; i < degree; i++) {
        const int half = graph_half(graph, anchor, i);
        yaws[i] = sketcher->is_shown[half / 2] ? yaw_between(discs[anchor].spot, discs[graph_head(graph, half)].spot)
                                               : INFINITY;
    }
    Wedge best = {0};
    for (int i = 0; i < degree; i++) {
        if (yaws[i] == INFINITY)
            continue;
        Wedge wedge = {yaws[i], 360,
                       sketcher->surroundings[sketcher->embedding->face_of[graph_half(graph, anchor, i)]]};
        for (int j = 0; j < degree; j++)
            if (j != i)
                wedge.span = min_of(wedge.span, yaws[j] - yaws[i] + (yaws[j] < yaws[i] ? 360 : 0));
        const double fullness =
            (sketcher->loads[wedge.face] + component->weight * sketcher->room_area) / sketcher->capacities[wedge.face];
        const double openness = 1 + 0.7 * vec2_dot(opening, heading(wedge.first + wedge.span / 2));
        const double worth =
            wedge.span * openness * (1 + 0.8 * dice_unit(sketcher->dice)) / (1 + 2 * fullness * fullness);
        best = worth > most ? wedge : best;
        most = max_of(most, worth);
    }
    sketcher->loads[best.face] += component->weight * sketcher->room_area;
    return best;
}

/* Squeezes the drawing between two yaws, as its own two outer edges at the anchor hold all of it between them. */
static void squeeze(Sketcher *sketcher, const Component *component, double middle, double span) {
    const Graph *graph = sketcher->graph;
    const Integers *outer = &sketcher->embedding->faces.items[component->outer_face];
    const Vec2 corner = sketcher->spots[component->anchor];
    int at = 0;
    while (graph_tail(graph, outer->items[at]) != component->anchor)
        at++;
    const Vec2 last = vec2_direction(corner, sketcher->spots[graph_head(graph, outer->items[at])]),
               first = vec2_direction(
                   corner, sketcher->spots[graph_tail(graph, outer->items[(at + outer->count - 1) % outer->count])]);
    const Vec2 ahead = vec2_direction((Vec2){0, 0}, vec2_plus(first, last, 1)), across = vec2_direction(first, last);
    const Vec2 widest = heading(min_of(span / 2, 89));
    const double narrowing = min_of(widest.x * vec2_dot(last, ahead) / (widest.z * vec2_dot(last, across)), 1);
    const Vec2 new_ahead = heading(middle), new_across = heading(middle + 90);
    for (int i = 0; i < component->vertices.count; i++) {
        Vec2 *spot = &sketcher->spots[component->vertices.items[i]];
        const Vec2 offset = vec2_plus(*spot, corner, -1);
        *spot = vec2_plus(vec2_plus((Vec2){0, 0}, new_ahead, 0.5 * vec2_dot(offset, ahead)), new_across,
                          0.5 * narrowing * vec2_dot(offset, across));
    }
}

static void show_component(Sketcher *sketcher, const Component *component) {
    const Disc *anchor = &sketcher->springs->discs[component->anchor];
    const Vec2 opening = find_opening(sketcher, component);
    const Wedge wedge = pick_wedge(sketcher, component, opening);
    /* It leans towards the opening, and the less it leads to, the more it may turn at will. */
    const double lean = vec2_dot(opening, heading(wedge.first + wedge.span / 2 + 90));
    const double whim = (dice_unit(sketcher->dice) - 0.5) * (0.5 + 1.5 / sqrt(component->weight));
    const double turn = 0.25 * wedge.span * min_of(max_of(lean + whim, -1), 1);
    const double middle = wedge.first + wedge.span / 2 + turn;
    if (component->edges.count == 1) {
        sketcher->spots[component->vertices.items[0]] = heading(middle);
    } else {
        draw_alone(sketcher, component);
        squeeze(sketcher, component, middle, 0.9 * (wedge.span - 2 * fabs(turn)));
    }
    for (int i = 0; i < component->vertices.count; i++) {
        const int vertex = component->vertices.items[i];
        show_vertex(sketcher, vertex, vec2_plus(anchor->spot, sketcher->spots[vertex], 0.48 * anchor->clearance));
    }
    show_edges(sketcher, component, wedge.face);
}

/* Adds the edges that cross others, once both of their ends are there. */
static void show_crossings(Sketcher *sketcher, int first_shown) {
    const Graph *graph = sketcher->graph;
    Springs *springs = sketcher->springs;
    for (int i = first_shown; i < springs->shown.count; i++) {
        const int vertex = springs->shown.items[i];
        for (int j = 0; j < graph_degree(graph, vertex); j++) {
            const int half = graph_half(graph, vertex, j);
            /* Only a disc that has been settled, or passed here, has any stiffness. */
            if (sketcher->embedding->is_crossing[half / 2] && springs->discs[graph_head(graph, half)].stiffness > 0)
                PUSH(springs->arena, springs->springs, sketcher->links[half / 2]);
        }
        springs->discs[vertex].stiffness = 1;
    }
}

/* Turns the drawing so that its links lie as near the axes as they can. */
static void turn_to_axes(Springs *springs) {
    Vec2 sum = {0, 0};
    for (int i = 0; i < springs->springs.count; i++) {
        const int *ends = springs->springs.items[i].discs;
        Vec2 turned = vec2_direction(springs->discs[ends[0]].spot, springs->discs[ends[1]].spot);
        for (int doubling = 0; doubling < 2; doubling++)
            turned = (Vec2){2 * turned.x * turned.z, turned.z * turned.z - turned.x * turned.x};
        sum = vec2_plus(sum, turned, 1);
    }
    const Vec2 by = heading(-yaw_towards(sum.x, sum.z) / 4);
    for (int i = 0; i < springs->shown.count; i++) {
        Disc *disc = &springs->discs[springs->shown.items[i]];
        disc->spot = (Vec2){disc->spot.x * by.z + disc->spot.z * by.x, disc->spot.z * by.z - disc->spot.x * by.x};
        disc->speed = (Vec2){0, 0};
    }
}

static void grow(Sketcher *sketcher) {
    const Component *components = sketcher->embedding->components.items;
    Springs *springs = sketcher->springs;
    show_first(sketcher, components);
    show_crossings(sketcher, 0);
    strewi_springs_settle(springs, (int)(2 * sqrt(components->vertices.count)) + 2, 12);
    for (int i = 1, count = sketcher->embedding->components.count; i < count;) {
        const int first_shown = springs->shown.count;
        int largest = 0;
        for (const int generation = components[i].generation; i < count && components[i].generation == generation;
             i++) {
            show_component(sketcher, &components[i]);
            largest = max_int(largest, components[i].vertices.count);
        }
        show_crossings(sketcher, first_shown);
        strewi_springs_settle(springs, (int)(3 * sqrt(largest)) + 1, 3);
    }
}

void strewi_sketch(Springs *springs, const Graph *graph, const Embedding *embedding, const Spring *links, Dice *dice) {
    Arena *arena = springs->arena;
    const int faces = embedding->faces.count, points = graph->count + faces;
    if (!embedding->components.count)
        return;
    Sketcher sketcher = {springs,
                         graph,
                         embedding,
                         links,
                         dice,
                         .is_shown = ALLOCATE(arena, bool, graph_edge_count(graph)),
                         .surroundings = ALLOCATE(arena, int, faces),
                         .loads = ALLOCATE(arena, double, faces),
                         .capacities = ALLOCATE(arena, double, faces),
                         .spots = ALLOCATE(arena, Vec2, points),
                         .is_fixed = ALLOCATE(arena, bool, graph->count),
                         .weights = ALLOCATE(arena, double, graph->tails.count),
                         .residuals = ALLOCATE(arena, Vec2, points),
                         .directions = ALLOCATE(arena, Vec2, points),
                         .products = ALLOCATE(arena, Vec2, points)};
    for (int vertex = 0; vertex < graph->count; vertex++) {
        const double pitch = 2.3 * springs->discs[vertex].radius + springs->gap;
        sketcher.room_area += pitch * pitch / graph->count;
    }
    for (int half = 0; half < graph->tails.count; half++)
        sketcher.weights[half] = 0.5 + dice_unit(dice);
    grow(&sketcher);
    const int steps = (int)(2 * sqrt(graph->count)) + 2;
    strewi_springs_settle(springs, steps, 12);
    turn_to_axes(springs);
    springs->squareness = 0.4;
    strewi_springs_settle(springs, steps + 4, 1);
}
