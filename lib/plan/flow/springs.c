#include "lib/plan/flow/springs.h"

#include "base/pulse.h"
#include "geometry/plane.h"

static double disc_reach(const Springs *springs, const Disc *disc, const Disc *other) {
    /* Squares that meet at a corner are farther apart than their discs. */
    return 1.12 * (disc->radius + other->radius) + springs->gap;
}

static double spring_reach(const Springs *springs, const Disc *disc) {
    return disc->radius + 0.5 + 0.5 * springs->gap;
}

static double square_distance(Vec2 a, Vec2 b) {
    return (a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z);
}

static void list_near_discs(Springs *springs, int index) {
    const Disc *disc = &springs->discs[index];
    BucketSearch search =
        buckets_search(&springs->buckets, bounds_around(disc->spot, disc_reach(springs, disc, disc) + springs->slack));
    for (int found; (found = buckets_next(&search)) >= 0;) {
        const Disc *other = &springs->discs[found];
        const double reach = disc_reach(springs, disc, other) + springs->slack;
        bool is_smaller = other->radius < disc->radius || (other->radius == disc->radius && found < index);
        if (is_smaller && other->tier == disc->tier && square_distance(disc->spot, other->spot) < reach * reach)
            PUSH(springs->arena, springs->near_discs, (Encounter){index, found});
    }
}

static void list_near_spring(Springs *springs, int index, const Disc *largest) {
    const Spring *spring = &springs->springs.items[index];
    const Segment line = {springs->discs[spring->discs[0]].spot, springs->discs[spring->discs[1]].spot};
    BucketSearch search = buckets_search(
        &springs->buckets, bounds_grow(segment_bounds(line), spring_reach(springs, largest) + springs->slack));
    for (int found; (found = buckets_next(&search)) >= 0;) {
        const Disc *disc = &springs->discs[found];
        const double reach = spring_reach(springs, disc) + springs->slack;
        if (found != spring->discs[0] && found != spring->discs[1] &&
            disc->tier == springs->discs[spring->discs[0]].tier &&
            square_distance(disc->spot, segment_nearest(line, disc->spot)) < reach * reach)
            PUSH(springs->arena, springs->near_springs, (Encounter){found, index});
    }
}

static void list_encounters(Springs *springs) {
    const Disc *largest = &springs->discs[springs->shown.items[0]];
    Bounds bounds = bounds_nowhere();
    double sum = 0;
    for (int i = 0; i < springs->shown.count; i++) {
        Disc *disc = &springs->discs[springs->shown.items[i]];
        disc->listed_at = disc->spot;
        bounds = bounds_union(bounds, (Bounds){disc->spot, disc->spot});
        largest = disc->radius > largest->radius ? disc : largest;
        sum += disc->radius;
    }
    springs->slack = 1.5 * sum / springs->shown.count + springs->gap;
    springs->buckets.arena = springs->arena;
    strewi_buckets_reset(&springs->buckets, bounds_grow(bounds, 1), 2 * springs->slack, 8 * springs->shown.count);
    for (int i = 0; i < springs->shown.count; i++) {
        const Vec2 spot = springs->discs[springs->shown.items[i]].spot;
        strewi_buckets_add(&springs->buckets, springs->shown.items[i], (Bounds){spot, spot});
    }
    springs->near_discs.count = springs->near_springs.count = 0;
    for (int i = 0; i < springs->shown.count; i++)
        list_near_discs(springs, springs->shown.items[i]);
    for (int i = 0; i < springs->springs.count; i++)
        if (springs->springs.items[i].is_solid)
            list_near_spring(springs, i, largest);
}

static inline void push(Disc *disc, Vec2 direction, double force, double stiffness) {
    disc->force = vec2_plus(disc->force, direction, force);
    disc->stiffness += stiffness;
}

/* Without bound as they close in. Steps shrink with the nearest contact, so that one must win, or all would jam. */
static inline double contact_stiffness(double distance, double reach) {
    const double closeness = reach / (distance + 1e-9 * reach);
    return closeness * (0.7 + 0.1 * closeness);
}

static void pull_springs(Springs *springs) {
    for (const Spring *spring = springs->springs.items;
         springs->springs.count && spring < springs->springs.items + springs->springs.count; spring++) {
        Disc *from = &springs->discs[spring->discs[0]], *to = &springs->discs[spring->discs[1]];
        const Vec2 along = {to->spot.x - from->spot.x, to->spot.z - from->spot.z};
        const double length = sqrt(vec2_dot(along, along)) + 1e-12;
        const double soft = 0.4, hard = length > spring->longest ? 2 : 0;
        const double force = (soft * (length - spring->rest) + hard * (length - spring->longest)) / length;
        springs->strain += hard * (length - spring->longest) * (length - spring->longest);
        push(from, along, force, soft + hard);
        push(to, along, -force, soft + hard);
        const Vec2 askew = fabs(along.x) < fabs(along.z) ? (Vec2){along.x, 0} : (Vec2){0, along.z};
        push(from, askew, springs->squareness, springs->squareness);
        push(to, askew, -springs->squareness, springs->squareness);
    }
}

static void part_discs(Springs *springs) {
    for (int i = 0; i < springs->near_discs.count; i++) {
        Disc *disc = &springs->discs[springs->near_discs.items[i].disc],
             *other = &springs->discs[springs->near_discs.items[i].other];
        const Vec2 apart = {disc->spot.x - other->spot.x, disc->spot.z - other->spot.z};
        const double distance = sqrt(vec2_dot(apart, apart));
        disc->clearance = min_of(disc->clearance, distance);
        other->clearance = min_of(other->clearance, distance);
        double reach = disc_reach(springs, disc, other);
        if (distance >= reach)
            continue;
        const double stiffness = contact_stiffness(distance, reach);
        const double force = stiffness * (reach - distance) / (distance + 1e-300);
        push(disc, apart, force, stiffness);
        push(other, apart, -force, stiffness);
        springs->strain += min_of(stiffness, 8) * (reach - distance) * (reach - distance);
    }
}

static void part_springs(Springs *springs) {
    for (int i = 0; i < springs->near_springs.count; i++) {
        const Spring *spring = &springs->springs.items[springs->near_springs.items[i].other];
        Disc *disc = &springs->discs[springs->near_springs.items[i].disc], *from = &springs->discs[spring->discs[0]],
             *to = &springs->discs[spring->discs[1]];
        const Vec2 along = {to->spot.x - from->spot.x, to->spot.z - from->spot.z},
                   offset = {disc->spot.x - from->spot.x, disc->spot.z - from->spot.z};
        const double share = min_of(max_of(vec2_dot(along, offset) / (vec2_dot(along, along) + 1e-300), 0), 1);
        const Vec2 apart = vec2_plus(offset, along, -share);
        const double distance = sqrt(vec2_dot(apart, apart)), reach = spring_reach(springs, disc);
        disc->clearance = min_of(disc->clearance, distance);
        from->clearance = min_of(from->clearance, distance);
        to->clearance = min_of(to->clearance, distance);
        if (distance >= reach)
            continue;
        const double stiffness = contact_stiffness(distance, reach);
        const double force = stiffness * (reach - distance) / (distance + 1e-300);
        push(disc, apart, force, stiffness);
        push(from, apart, -force * (1 - share), stiffness * (1 - share));
        push(to, apart, -force * share, stiffness * share);
        springs->strain += min_of(stiffness, 8) * (reach - distance) * (reach - distance);
    }
}

static void find_forces(Springs *springs) {
    for (int i = 0; i < springs->shown.count; i++) {
        Disc *disc = &springs->discs[springs->shown.items[i]];
        disc->force = (Vec2){0, 0};
        disc->stiffness = 0.5;
        disc->clearance = springs->slack;
    }
    springs->strain = 0;
    pull_springs(springs);
    part_discs(springs);
    part_springs(springs);
    const int64_t work = springs->shown.count + springs->near_discs.count + springs->near_springs.count;
    springs->work += work;
    strewi_pulse(springs->arena, work);
}

/* No disc or spring moves as far as halfway to another, so none can pass. Returns whether one has left its list. */
static bool move_discs(Springs *springs) {
    const double momentum = 0.8, farthest = 0.5 * springs->slack;
    bool has_strayed = false;
    for (int i = 0; i < springs->shown.count; i++) {
        Disc *disc = &springs->discs[springs->shown.items[i]];
        Vec2 speed =
            vec2_plus((Vec2){disc->speed.x * momentum, disc->speed.z * momentum}, disc->force, 1 / disc->stiffness);
        const double square = vec2_dot(speed, speed), limit = 0.45 * disc->clearance;
        if (square > limit * limit)
            speed = vec2_plus((Vec2){0, 0}, speed, limit / sqrt(square));
        disc->speed = speed;
        disc->spot = vec2_plus(disc->spot, speed, 1);
        has_strayed |= square_distance(disc->spot, disc->listed_at) > farthest * farthest;
    }
    return has_strayed;
}

void strewi_springs_settle(Springs *springs, int steps, int rounds) {
    list_encounters(springs);
    find_forces(springs);
    for (double before = INFINITY; rounds > 0 && springs->strain < 0.93 * before; rounds--) {
        before = springs->strain;
        for (int i = 0; i < steps; i++) {
            if (move_discs(springs))
                list_encounters(springs);
            find_forces(springs);
        }
        if (springs->strain < 0.02 * springs->slack * springs->slack * sqrt(springs->shown.count))
            return;
    }
}
