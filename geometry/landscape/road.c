/* Hybrid A* (Dolgov and others, 2008): the road grows in steps of one length, each turned a little from the last, and
 * only the best is kept of those that end near one another with one heading. A step carries the road's own height,
 * which follows the ground as fast as the grade allows. So a hairpin appears wherever the cut would grow too deep. */
#include "geometry/landscape/grading.h"
#include "geometry/landscape/road_estimate.h"

enum {
    STEPS_IN_A_LEG = 1000, /* at the most, were it straight */
    STRIDE = 16,           /* between the steps that are looked at first, to keep a road off itself */
    STEPS_TO_COMMIT = 12,  /* past a waypoint, after which the way to it stays */
    FIRST_HEADINGS = 24,
    SHARPEST_TURN = 30 /* degrees in a step */
};

#define TURNING_COST 0.35
#define SWERVING_COST 0.5
#define CUTTING_COST 1.5
/* The slope of a bank that needs no more than the deepest cut. */
#define BANK_SLOPE 0.8

/* A way to search. */
typedef struct {
    double haste;       /* how much the estimate counts against the cost so far: more finds a worse road sooner */
    double radius;      /* of the sharpest turn, in widths */
    double cutting;     /* times the deepest cut */
    int steps;          /* to try in each leg */
    bool shares_ground; /* a leg may run along an earlier one */
} Attempt;

/* The best road first, and last any road. */
static const Attempt attempts[] = {
    {1.1, 1.5, 1, 60000, false}, {1.6, 1.5, 1, 160000, false}, {2.5, 1, 2, 1200000, true}};

static const int turns[] = {0, -5, 5, -15, 15, -SHARPEST_TURN, SHARPEST_TURN};

typedef struct {
    Vec2 spot, heading;
    float height, cost, rank;
    float turn;             /* the sine of that into it */
    int before, stride;     /* the step before it, and the last whose depth is a multiple of STRIDE; or -1 */
    int number, leg, depth; /* the depth is its number within its leg */
} Step;

typedef struct {
    Estimate estimate;
    double length; /* of a step */
    double lead;   /* what is taken from ranks, so that they compare with those of the leg before */
} Leg;

typedef struct {
    Arena *arena;
    const RoadRequest *request;
    const Attempt *attempt;
    double slope, reach, shortest_step, deepest_cut;
    double separation; /* of the middles of two parts of the road */
    Vec2 rotations[COUNT_OF(turns)];
    Vec2 first_heading; /* of a closed road */
    Leg *legs;
    int leg_count;
    ARRAY(Step) steps;
    Table best; /* by place and heading: a step */
    Heap heap;
} Search;

int strewi_road_obstacle(const RoadRequest *request, Vec2 spot, double spare) {
    for (int i = 0; i < request->avoid_count; i++) {
        const double least = max_of(request->width / 2 + request->avoid[i].distance + spare, 1e-3);
        if (strewi_shape_distance(request->avoid[i].shape, spot, least) < least)
            return i;
    }
    return -1;
}

static Vec2 waypoint(const Search *search, int index) {
    return search->request->waypoints[index % search->request->count];
}

static Leg *leg_of(Search *search, int index) {
    Leg *leg = &search->legs[index];
    if (leg->length > 0)
        return leg;
    const RoadRequest *request = search->request;
    const Vec2 start = waypoint(search, index), goal = waypoint(search, index + 1);
    const double distance = vec2_distance(start, goal);
    leg->length = max_of(search->shortest_step, distance / STEPS_IN_A_LEG);
    leg->estimate = (Estimate){strewi_arena_create(search->arena), request, goal,
                               max_of(1.5 * leg->length, distance / 120), .slope = 0.9 * search->slope};
    leg->lead =
        (index ? search->legs[index - 1].lead : 0) + search->attempt->haste * strewi_estimate_at(&leg->estimate, start);
    return leg;
}

static double ground_at(const Search *search, Vec2 spot) {
    return search->request->terrain ? strewi_terrain_rough_height(search->request->terrain, spot) : 0;
}

/* Waypoints may ask for a road that crosses an earlier leg, but it need not run along one. */
static bool may_meet(const Search *search, const Step *step, const Step *last) {
    const bool closes = search->request->closed && last->leg + 1 == search->leg_count && !step->leg &&
                        step->number * search->legs[0].length < 2 * search->separation;
    return step->leg != last->leg &&
           (closes || search->attempt->shares_ground || fabs(vec2_dot(step->heading, last->heading)) < 0.6);
}

static bool comes_near_itself(const Search *search, const Step *last) {
    const Step *steps = search->steps.items;
    const int newest = last->number - 2 - floor_to_int(1.6 * search->separation / search->legs[last->leg].length);
    for (const Step *step = last; step;) {
        const double spare = vec2_distance(step->spot, last->spot) - search->separation;
        if (spare < 0 && step->number <= newest && !may_meet(search, step, last))
            return true;
        const int next = spare > STRIDE * search->legs[step->leg].length && step->depth ? step->stride : step->before;
        step = next >= 0 ? &steps[next] : NULL;
    }
    return false;
}

/* A waypoint may lie right at the edge of what is allowed, so near one nothing is kept to spare. */
static bool has_room(const Search *search, const Step *step, double length) {
    const RoadRequest *request = search->request;
    const double half = request->width / 2;
    const double freed = min_of(vec2_distance(step->spot, waypoint(search, step->leg)),
                                vec2_distance(step->spot, waypoint(search, step->leg + 1))) -
                         length;
    const double spare = sqrt(half * half + length * length / 4) - half + 0.1 * length;
    if (strewi_road_obstacle(request, step->spot, min_of(spare, max_of(freed, 0))) >= 0)
        return false;
    const Bounds around = bounds_around(step->spot, min_of(half + 0.1 * length, max_of(freed, 0) / 4));
    return !request->terrain || (bounds_cover(request->terrain->bounds, around) &&
                                 strewi_shape_distance(request->terrain, step->spot, 1) == 0);
}

/* Whether the ground on either side is too far from the road, as on the face of a cliff. */
static bool hangs(const Search *search, const Step *step) {
    for (int hand = -1; hand <= 1; hand += 2) {
        const Vec2 edge = vec2_plus(step->spot, vec2_left(step->heading), hand * search->reach);
        if (fabs(ground_at(search, edge) - step->height) > search->deepest_cut + search->reach * BANK_SLOPE)
            return true;
    }
    return false;
}

static uint64_t place_of(const Step *step, double length) {
    const double scale = 3.5 / (fabs(step->heading.x) + fabs(step->heading.z));
    const uint64_t way = hash_pair(
        (uint64_t)step->leg, floor_to_int(step->heading.x * scale + 0.5) * 2 + (step->heading.z < 0), step->depth == 0);
    return hash_pair(way, floor_to_int(step->spot.x / length * 1.25), floor_to_int(step->spot.z / length * 1.25));
}

static void add_step(Search *search, Step step, double cut) {
    const bool is_last = step.leg == search->leg_count;
    Leg *leg = leg_of(search, step.leg - is_last);
    const double left = is_last ? 0 : strewi_estimate_at(&leg->estimate, step.spot) + cut / search->slope;
    step.rank = (float)(step.cost + search->attempt->haste * left - leg->lead);
    const uint64_t place = place_of(&step, leg->length);
    const int rival = table_get(&search->best, place);
    if (rival >= 0 && search->steps.items[rival].rank <= step.rank)
        return;
    strewi_table_set(search->arena, &search->best, place, search->steps.count);
    strewi_heap_push(search->arena, &search->heap, (Ranked){heap_rank(step.rank), search->steps.count});
    PUSH(search->arena, search->steps, step);
}

static void try_step(Search *search, int index, Vec2 heading, double length, bool arrives) {
    const Step from = search->steps.items[index];
    const RoadRequest *request = search->request;
    Step step = {arrives ? waypoint(search, from.leg + 1) : vec2_plus(from.spot, heading, length),
                 heading,
                 .turn = (float)vec2_dot(vec2_left(from.heading), heading),
                 .before = index,
                 .stride = from.depth % STRIDE ? from.stride : index,
                 .number = from.number + 1,
                 .leg = from.leg,
                 .depth = from.depth + 1};
    /* Each place is only gone on from once. */
    const int rival = arrives ? -1 : table_get(&search->best, place_of(&step, length));
    if (rival >= 0 && search->steps.items[rival].rank == -INFINITY)
        return;
    const double ground = ground_at(search, step.spot);
    const double most = search->slope * max_of(length - 2 * landing_length(search->reach, from.heading, heading), 0);
    const double rise = min_of(max_of(ground - from.height, -most), most);
    step.height = (float)(from.height + rise);
    const double cut = fabs(ground - step.height), depth = cut / request->deepest_cut;
    if (cut > search->deepest_cut || (!arrives && !has_room(search, &step, length)))
        return;
    const double turn = 2 * step.turn, swerve = 2 * (step.turn - from.turn);
    step.cost =
        (float)(from.cost + climbing_cost(length, rise, search->slope) +
                length * (CUTTING_COST * depth * depth + TURNING_COST * turn * turn + SWERVING_COST * swerve * swerve));
    if (arrives) {
        step.leg++;
        step.depth = 0;
    }
    add_step(search, step, cut);
}

static void go_on(Search *search, int index) {
    const Step from = search->steps.items[index];
    const double length = search->legs[from.leg].length, sharpest = search->rotations[COUNT_OF(turns) - 1].x;
    const Vec2 goal = waypoint(search, from.leg + 1), straight = vec2_direction(from.spot, goal);
    const double distance = vec2_distance(from.spot, goal);
    const bool closes = search->request->closed && from.leg + 1 == search->leg_count, arrives = distance < 1.5 * length;
    if (vec2_dot(from.heading, straight) >= sharpest && (distance > length / 2 || !from.depth) &&
        !(arrives && closes && vec2_dot(straight, search->first_heading) < sharpest))
        try_step(search, index, straight, arrives ? distance : length, arrives);
    for (int i = 0; i < COUNT_OF(turns); i++) {
        const Vec2 turn = search->rotations[i];
        try_step(search, index,
                 vec2_plus(vec2_plus((Vec2){0, 0}, from.heading, turn.x), vec2_left(from.heading), turn.z), length,
                 false);
    }
}

static Vec2 rotation_by(double degrees) {
    Vec2 rotation;
    sine_and_cosine(degrees, &rotation.z, &rotation.x);
    return rotation;
}

static void begin(Search *search) {
    const RoadRequest *request = search->request;
    const double diagonal = request->terrain ? terrain_diagonal(request->terrain->terrain) : 0;
    search->slope = 0.97 * slope_of_grade(request->grade > 0 ? request->grade : 45);
    search->reach = request->width / 2 + diagonal;
    search->separation = 2.4 * search->reach + 1;
    /* Twelve of the sharpest turns make a circle of that radius. */
    search->shortest_step =
        0.52 * max_of(max_of(search->attempt->radius * request->width, 0.6 * search->separation), 4);
    search->deepest_cut = request->deepest_cut * search->attempt->cutting;
    search->leg_count = request->count - !request->closed;
    search->legs = ALLOCATE(search->arena, Leg, search->leg_count);
    for (int i = 0; i < COUNT_OF(turns); i++)
        search->rotations[i] = rotation_by(turns[i]);
    const Vec2 start = waypoint(search, 0), ahead = vec2_direction(start, waypoint(search, 1));
    const Vec2 through = vec2_plus(ahead, vec2_direction(waypoint(search, request->count - 1), start), 1);
    search->first_heading = !request->closed                    ? ahead
                            : vec2_dot(through, through) > 1e-6 ? vec2_direction((Vec2){0, 0}, through)
                                                                : vec2_left(ahead);
    for (int i = 0; i < (request->closed ? 1 : FIRST_HEADINGS); i++) {
        const Vec2 turn = rotation_by(360.0 * i / FIRST_HEADINGS), first = search->first_heading;
        add_step(search,
                 (Step){start, vec2_plus(vec2_plus((Vec2){0, 0}, first, turn.x), vec2_left(first), turn.z),
                        (float)ground_at(search, start), .before = -1, .stride = -1},
                 0);
    }
}

static Vec2List trace(Arena *arena, const Search *search, int last) {
    Vec2List points = {0};
    for (int step = search->request->closed ? search->steps.items[last].before : last; step >= 0;
         step = search->steps.items[step].before)
        PUSH(arena, points, search->steps.items[step].spot);
    for (int i = 0, j = points.count - 1; i < j; i++, j--) {
        const Vec2 held = points.items[i];
        points.items[i] = points.items[j];
        points.items[j] = held;
    }
    return points;
}

static Road try_to_find(Arena *arena, const RoadRequest *request, const Attempt *attempt) {
    Search search = {strewi_arena_create(arena), request, .attempt = attempt};
    Road road = {.nearest = request->waypoints[0]};
    begin(&search);
    for (int committed = 0, limit = attempt->steps; search.heap.count && search.steps.count < limit;) {
        const int index = strewi_heap_pop(&search.heap);
        Step *step = &search.steps.items[index];
        if (step->leg == search.leg_count) {
            road.points = trace(arena, &search, index);
            break;
        }
        if (step->leg < committed || table_get(&search.best, place_of(step, search.legs[step->leg].length)) != index)
            continue;
        /* Most steps are never gone on from, so these two tests wait until now. */
        if (step->depth && (hangs(&search, step) || comes_near_itself(&search, step))) {
            step->rank = INFINITY;
            continue;
        }
        step->rank = -INFINITY;
        for (; committed < step->leg && step->depth >= STEPS_TO_COMMIT; committed++) {
            strewi_arena_destroy(search.legs[committed].estimate.arena);
            limit = search.steps.count + attempt->steps;
        }
        const Vec2 goal = waypoint(&search, step->leg + 1);
        if (step->leg > road.leg ||
            (step->leg == road.leg && vec2_distance(step->spot, goal) < vec2_distance(road.nearest, goal)))
            road = (Road){.leg = step->leg, .nearest = step->spot};
        go_on(&search, index);
    }
    strewi_arena_destroy(search.arena);
    return road;
}

Road strewi_road_find(Arena *arena, const RoadRequest *request) {
    Road road = {0};
    for (int i = 0; i < COUNT_OF(attempts) && !road.points.count; i++)
        road = try_to_find(arena, request, &attempts[i]);
    return road;
}
