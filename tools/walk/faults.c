/* Says of each fault what it is and where to look. */
#include "base/pulse.h"
#include "tools/walk/tiling.h"

#include <inttypes.h>

/* Finding the cause of a fault takes a pass over the level, so only the first few get one. */
enum { MAX_EXPLAINED = 200 };

typedef struct {
    Arena *arena;
    const Tiling *tiling;
    const Scene *scene;
    const Verdict *verdict;
    Walk *walk;
    bool *is_entered; /* for each cell, whether the slim agent got onto its floor */
} Reporter;

static const char *metres(Arena *arena, double value) {
    return strewi_format(arena, "%s", NUMBER_TEXT(floor(value * 10 + 0.5) / 10));
}

static const char *point_text(Arena *arena, Point point) {
    return strewi_format(arena, "[%s, %s, %s]", metres(arena, point.x), metres(arena, point.y), metres(arena, point.z));
}

/* A cell, or its side towards `other` if they are neighbours. */
static const char *address_text(const Reporter *reporter, int cell, int other) {
    Cell at = layout_cell(reporter->scene->layout, cell);
    Address address = address_of_cell(at);
    for (int side = 0; side < max_int(reporter->scene->layout->side_count, 4) && other >= 0; side++)
        address = plan_beside(reporter->scene->plan, cell, side) == other ? address_of_side(at, side) : address;
    return strewi_address_text(reporter->arena, reporter->scene->ruleset, address);
}

static const char *piece_text(const Reporter *reporter, const Piece *piece) {
    return strewi_format(reporter->arena, "\"%s\" %016" PRIx64,
                         reporter->scene->ruleset->entities[piece->entity].level.name, piece->key);
}

/* Starts a fault with all that its target says, and the target's name as its summary. */
static WalkFault begin_fault(const Reporter *reporter, const Target *target, const char **subject) {
    static const char *const goals[] = {"start", "exit", "door", "door", "key", "thing", "door"};
    const Scene *scene = reporter->scene;
    Arena *arena = reporter->arena;
    const Piece *piece = target->piece >= 0 ? &scene->pieces.items[target->piece] : NULL;
    const Lock *lock = target->lock >= 0 ? &scene->layout->locks.items[target->lock] : NULL;
    WalkFault fault = {.fault = {.goal = goals[target->type], .lock = lock ? lock->id : 0, .cell = target->cell},
                       .location = scene->ruleset->layout->json->key_location};
    if (piece) {
        fault.fault.key = piece->key;
        fault.fault.rule = piece->rule->name;
        fault.fault.entity = scene->ruleset->entities[piece->entity].level.name;
        fault.location = piece->rule->variation.json->key_location;
    }
    fault.summary = lock ? strewi_format(arena, "the %s of lock \"%s\" %d", fault.fault.goal, lock->name, lock->id)
                    : piece && piece->is_goal
                        ? strewi_format(arena, "\"%s\" of rule \"%s\"", fault.fault.entity, fault.fault.rule)
                        : strewi_format(arena, "the %s", fault.fault.goal);
    const char *place = lock && target->type != TARGET_KEY
                            ? address_text(reporter, lock->doors.items->between[0], lock->doors.items->between[1])
                        : target->cell >= 0 ? address_text(reporter, target->cell, -1)
                                            : point_text(arena, target->position);
    const char *which = !piece           ? ""
                        : piece->is_goal ? strewi_format(arena, " (%016" PRIx64 ")", piece->key)
                                         : strewi_format(arena, " (%s)", piece_text(reporter, piece));
    *subject = strewi_format(arena, "%s at %s%s", fault.summary, place, which);
    return fault;
}

static void add_fault(const Reporter *reporter, WalkFault fault, FaultMark mark) {
    memcpy(fault.fault.position, (double[]){mark.position.x, mark.position.y, mark.position.z}, 3 * sizeof(double));
    memcpy(fault.fault.cause, (double[]){mark.cause.x, mark.cause.y, mark.cause.z}, 3 * sizeof(double));
    PUSH(reporter->arena, reporter->walk->faults, fault);
    PUSH(reporter->arena, reporter->walk->navmesh.marks, mark);
}

static void find_entered_cells(Reporter *reporter) {
    const Scene *scene = reporter->scene;
    reporter->is_entered = ALLOCATE(scene->arena, bool, scene->layout->cell_count);
    for (int node = 0; node < reporter->tiling->graphs[SLIM].nodes.count; node++) {
        int cell = reporter->verdict->from[node] == UNREACHED
                       ? -1
                       : strewi_scene_floor_cell(scene, tiling_position(reporter->tiling, SLIM, node));
        if (cell >= 0)
            reporter->is_entered[cell] = true;
        strewi_pulse(scene->arena, 16);
    }
}

static Point nearest_reached(const Reporter *reporter, Point goal) {
    const Graph *graph = &reporter->tiling->graphs[SLIM];
    Point nearest = goal;
    double least = INFINITY;
    for (int node = 0; node < graph->nodes.count; node++) {
        Point point = tiling_position(reporter->tiling, SLIM, node), offset = point_minus(point, goal);
        if (reporter->verdict->from[node] != UNREACHED && point_dot(offset, offset) < least) {
            least = point_dot(offset, offset);
            nearest = point;
        }
    }
    strewi_pulse(reporter->scene->arena, graph->nodes.count);
    return nearest;
}

/* Follows the plan's way back from a goal to the last cell that the agent entered. */
static const char *explain_miss(const Reporter *reporter, const Target *target, Point *cause) {
    const Scene *scene = reporter->scene;
    const LevelLayout *layout = scene->layout;
    Arena *arena = reporter->arena;
    int last = target->cell, next = -1;
    if (plan_is_open(scene->plan, last) && scene->ways.regions[last] == NO_REGION)
        return ": the plan has no way to that cell";
    while (last >= 0 && !reporter->is_entered[last] && scene->ways.parents[last] >= 0) {
        next = last;
        last = scene->ways.parents[last];
    }
    if (next < 0) {
        *cause = nearest_reached(reporter, target->position);
        return strewi_format(arena, ": it gets no nearer than %s", point_text(arena, *cause));
    }
    int stair = plan_is_stair(scene->plan, last) ? last : plan_is_stair(scene->plan, next) ? next : -1;
    *cause = nearest_reached(reporter, point_between(scene_position(scene, last), scene_position(scene, next)));
    if (stair < 0)
        return strewi_format(arena, ": its way ends before %s, at %s", address_text(reporter, last, next),
                             point_text(arena, *cause));
    stair = layout->cells[stair] & OPEN_UP ? stair : plan_through(scene->plan, stair, DOWN);
    return strewi_format(arena,
                         ": its way ends on the stair at %s, at %s; it climbs steps of %s m and slopes of %s degrees, "
                         "and needs %s m of headroom",
                         address_text(reporter, stair, -1), point_text(arena, *cause), NUMBER_TEXT(scene->agent->step),
                         NUMBER_TEXT(scene->agent->slope), NUMBER_TEXT(scene->agent->height));
}

static void describe_miss(const Reporter *reporter, Miss miss) {
    const Target *target = &reporter->scene->targets.items[miss.target];
    const char *subject, *verb = target->type == TARGET_START ? "has nowhere to stand at" : "cannot reach";
    WalkFault fault = begin_fault(reporter, target, &subject);
    FaultMark mark = {target->position, .cause = target->position};
    const char *cause = miss.is_late ? " without going through that lock's door"
                        : target->type == TARGET_START || reporter->walk->faults.count >= MAX_EXPLAINED
                            ? ""
                            : explain_miss(reporter, target, &mark.cause);
    fault.fault.message = strewi_format(reporter->arena, "the agent %s %s%s", verb, subject, cause);
    fault.summary = strewi_format(reporter->arena, "the agent %s %s", verb, fault.summary);
    add_fault(reporter, fault, mark);
}

/* The wall or the door whose box is nearest to the agent's middle, within its reach; or NULL. */
static const Piece *nearest_wall(const Scene *scene, Point feet) {
    const Piece *nearest = NULL;
    double least = 3 * scene->agent->radius;
    for (const Piece *piece = scene->pieces.items; piece < scene->pieces.items + scene->pieces.count; piece++) {
        if (!piece->rule || !(piece->role == ROLE_LEAF || (piece->role == ROLE_STRUCTURE && piece->rule->is_wall)))
            continue;
        Range heights;
        Bounds bounds = strewi_box_bounds(&piece->matrix, piece->box, &heights);
        double distance = vec2_distance(vec2_of(feet), (Vec2){min_of(max_of(feet.x, bounds.min.x), bounds.max.x),
                                                              min_of(max_of(feet.z, bounds.min.z), bounds.max.z)});
        if (distance < least && heights.min < feet.y + scene->agent->height &&
            heights.max > feet.y - scene->agent->step / 2) {
            least = distance;
            nearest = piece;
        }
    }
    strewi_pulse(scene->arena, 16 * (int64_t)scene->pieces.count);
    return nearest;
}

static void describe_bypass(const Reporter *reporter, const Bypass *bypass) {
    const Scene *scene = reporter->scene;
    Arena *arena = reporter->arena;
    const Target *target = &scene->targets.items[lock_target(bypass->lock, TARGET_FAR)];
    const char *subject;
    WalkFault fault = begin_fault(reporter, target, &subject);
    const int count = bypass->way.count;
    FaultMark mark = {target->position, .way = {ALLOCATE(arena, Point, count), count, count}};
    for (int i = 0; i < count; i++)
        mark.way.items[i] = tiling_position(reporter->tiling, STOUT, bypass->way.items[i]);
    Point inside = mark.way.items[max_int(bypass->leak - 1, 0)], outside = mark.way.items[bypass->leak];
    mark.cause = point_between(inside, outside);
    int cell = strewi_scene_cell(scene, inside),
        beyond = scene->layout->junctions ? -1 : strewi_scene_cell(scene, outside);
    const Piece *wall = reporter->walk->faults.count < MAX_EXPLAINED ? nearest_wall(scene, mark.cause) : NULL;
    fault.fault.is_bypass = true;
    fault.fault.message = strewi_format(
        arena, "the agent can walk round %s: it gets through%s%s at %s%s", subject, cell >= 0 ? " near " : "",
        cell >= 0 ? address_text(reporter, cell, beyond) : "", point_text(arena, mark.cause),
        wall ? strewi_format(arena, ", by %s of rule \"%s\"", piece_text(reporter, wall), wall->rule->name) : "");
    fault.summary = strewi_format(arena, "the agent can walk round %s", fault.summary);
    add_fault(reporter, fault, mark);
}

void strewi_describe_faults(Arena *arena, const Tiling *tiling, const Verdict *verdict, Walk *walk) {
    Reporter reporter = {arena, tiling, tiling->scene, verdict, walk, NULL};
    for (int i = 0; i < verdict->bypasses.count; i++)
        describe_bypass(&reporter, &verdict->bypasses.items[i]);
    if (verdict->misses.count)
        find_entered_cells(&reporter);
    for (int i = 0; i < verdict->misses.count; i++)
        describe_miss(&reporter, verdict->misses.items[i]);
}
