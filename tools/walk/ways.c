/* Where the plan means the agent to walk. */
#include "base/pulse.h"
#include "lib/clearance/spaces.h"
#include "tools/walk/scene.h"

static uint64_t passage_hash(int from, int to) {
    return hash_pair(0, from, to);
}

static void add_in_order(Scene *scene, bool *is_listed, int lock) {
    if (!is_listed[lock])
        PUSH(scene->arena, scene->ways.order, lock);
    is_listed[lock] = true;
}

void strewi_scene_find_ways(Scene *scene) {
    const LevelLayout *layout = scene->layout;
    Ways *ways = &scene->ways;
    Table doors = {0};
    for (int i = 0; i < layout->locks.count; i++)
        EACH_DOOR (door, layout->locks.items[i].doors)
            strewi_table_set(scene->arena, &doors, passage_hash(door->between[0], door->between[1]), i);
    bool *is_listed = ALLOCATE(scene->arena, bool, layout->locks.count);
    for (int i = 0; i < layout->walkthrough.count; i++)
        if (layout->walkthrough.items[i].is_door)
            add_in_order(scene, is_listed, layout->walkthrough.items[i].lock);
    ways->parents = ALLOCATE(scene->arena, int, layout->cell_count);
    ways->regions = ALLOCATE(scene->arena, int, layout->cell_count);
    for (int cell = 0; cell < layout->cell_count; cell++) {
        ways->parents[cell] = -1;
        ways->regions[cell] = cell == layout->entry ? FIRST_REGION : NO_REGION;
    }
    Integers queue = {0};
    PUSH(scene->arena, queue, layout->entry);
    for (int next = 0; next < queue.count; next++) {
        strewi_pulse(scene->arena, 1);
        const int cell = queue.items[next];
        for (unsigned open = plan_ways(scene->plan, cell); open; open &= open - 1) {
            int way = lowest_way(open), other = plan_through(scene->plan, cell, way);
            int lock = table_get(&doors, passage_hash(cell, other));
            if (ways->regions[other] != NO_REGION || side_has_spare_door(scene->plan, cell, way) ||
                (lock < 0 && side_has_door(scene->plan, cell, way)))
                continue;
            ways->parents[other] = cell;
            ways->regions[other] = lock >= 0 ? lock : ways->regions[cell];
            if (lock >= 0)
                add_in_order(scene, is_listed, lock);
            PUSH(scene->arena, queue, other);
        }
    }
}

int strewi_scene_cell(const Scene *scene, Point point) {
    return strewi_plan_cell_at(scene->plan, vec2_of(point),
                               floor_to_int((point.y - scene->lift + scene->agent->step) / scene->layout->height));
}

static int street_end(const Scene *scene, int junction, Point point) {
    const LevelLayout *layout = scene->layout;
    Point from = layout->junctions[junction], offset = point_minus(point, from);
    offset.y = 0;
    for (int side = 0; side < layout->side_count; side++) {
        int other = layout_street(layout, junction, side);
        if (other < 0)
            continue;
        Point street = point_minus(layout->junctions[other], from);
        street.y = 0;
        double share = min_of(max_of(point_dot(offset, street) / point_dot(street, street), 0), 1);
        if (vec2_distance(vec2_of(offset), (Vec2){street.x * share, street.z * share}) <=
            plan_side_width(scene->plan, junction, side) / 2)
            return share < 0.5 ? junction : other;
    }
    return -1;
}

int strewi_scene_floor_cell(const Scene *scene, Point point) {
    const LevelLayout *layout = scene->layout;
    int cell = strewi_scene_cell(scene, point);
    if (!plan_is_open(scene->plan, cell))
        return -1;
    double floor = layout->junctions ? strewi_town_ground(scene, vec2_of(point)) : scene_position(scene, cell).y;
    if (point.y > floor + 1.5 * scene->agent->step && !(layout->cells[cell] & OPEN_UP))
        return -1;
    if (!layout->junctions)
        return cell;
    /* The nearest junction may be on another street. */
    int end = street_end(scene, cell, point);
    for (int side = 0; side < layout->side_count && end < 0; side++)
        end = layout_link(layout, cell, side) < 0 ? -1 : street_end(scene, layout_link(layout, cell, side), point);
    return end;
}
