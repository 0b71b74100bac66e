#include "level/drawing.h"

#include "base/hash.h"
#include "base/table.h"

#include <stdlib.h>

/* What an entity has when it states no colour. */
enum { UNSTATED_GREY = 0xa0 };

Color strewi_strong_color(int index) {
    static const uint32_t colors[LOCK_COLOR_COUNT] = {0xe8890c, 0x8e44c9, 0x0aa2a8, 0xe0489b, 0x8a9a12,
                                                      0x8c5a2b, 0x283c8f, 0xc9a400, 0x14664f, 0x8f1d4b};
    return color_from_hex(colors[index % LOCK_COLOR_COUNT]);
}

int strewi_lock_color(const LevelLayout *layout, int lock) {
    const Lock *locks = layout->locks.items;
    int first = locks[lock].consumed ? 0 : lock;
    while (first < lock && strcmp(locks[first].name, locks[lock].name) != 0)
        first++;
    return first % LOCK_COLOR_COUNT;
}

static Color area_color(Color stated, int index) {
    static const uint32_t colors[] = {0xf6d68a, 0xa9d8b8, 0xf2b5ae, 0xb4cdf0, 0xd9bfe8, 0xf5c49a,
                                      0x9fdcdc, 0xd5e39a, 0xf3bfdc, 0xcdbfa6, 0xbdbdf0, 0xc2d1c9};
    bool is_stated = false;
    const float channels[] = {stated.red, stated.green, stated.blue};
    for (int i = 0; i < COUNT_OF(channels); i++)
        is_stated |= (int)(channels[i] * 255 + 0.5F) != UNSTATED_GREY;
    return is_stated ? stated : color_from_hex(colors[index % COUNT_OF(colors)]);
}

static int compare_cells(const void *a, const void *b) {
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

static int compare_groups(const void *first, const void *second) {
    const AreaGroup *a = first, *b = second;
    return !a->type != !b->type ? !b->type - !a->type : strcmp(a->entity, b->entity);
}

static void find_strips(Arena *arena, const LevelLayout *layout, AreaGroup *group) {
    for (int i = 0; i < group->cells.count; i++) {
        int cell = group->cells.items[i];
        if (i && cell % layout->width && cell == group->cells.items[i - 1] + 1)
            group->strips.items[group->strips.count - 1].length++;
        else
            PUSH(arena, group->strips, (Strip){cell, 1});
    }
}

AreaGroups strewi_area_groups(Arena *arena, const LevelLayout *layout) {
    AreaGroups groups = {0};
    Table indices = {0};
    for (int i = 0; i < layout->zones.count + layout->rooms.count; i++) {
        const Area *area =
            i < layout->zones.count ? &layout->zones.items[i] : &layout->rooms.items[i - layout->zones.count];
        uint64_t hash = hash_join(hash_name(area->entity), !area->type);
        int index = table_get(&indices, hash);
        if (!area->cells.count)
            continue;
        if (index < 0 || !groups.items) {
            strewi_table_set(arena, &indices, hash, index = groups.count);
            PUSH(arena, groups, (AreaGroup){.entity = area->entity, .type = area->type, .color = area->color});
        }
        groups.items[index].count++;
        for (int j = 0; j < area->cells.count; j++)
            PUSH(arena, groups.items[index].cells, area->cells.items[j]);
    }
    if (groups.count)
        qsort(groups.items, (size_t)groups.count, sizeof *groups.items, compare_groups);
    for (int i = 0; i < groups.count; i++) {
        AreaGroup *group = &groups.items[i];
        group->color = area_color(group->color, i);
        qsort(group->cells.items, (size_t)group->cells.count, sizeof(int), compare_cells);
        if (!layout->junctions)
            find_strips(arena, layout, group);
    }
    return groups;
}

Integers strewi_route_turns(Arena *arena, const LevelLayout *layout) {
    Integers turns = {0};
    const int *route = layout->route.items;
    for (int i = 0; i < layout->route.count; i++)
        if (layout->junctions || !i || i == layout->route.count - 1 ||
            route[i] - route[i - 1] != route[i + 1] - route[i])
            PUSH(arena, turns, route[i]);
    return turns;
}

Point strewi_door_position(const LevelLayout *layout, const Door *door, Vec2 *onward) {
    Point from = layout_position(layout, door->between[0]), to = layout_position(layout, door->between[1]);
    double length = vec2_distance(vec2_of(from), vec2_of(to));
    *onward = length > 0 ? (Vec2){(to.x - from.x) / length, (to.z - from.z) / length} : (Vec2){0, 1};
    return (Point){(from.x + to.x) / 2, (from.y + to.y) / 2, (from.z + to.z) / 2};
}

int strewi_ruler_step(double min) {
    int step = 1;
    for (int i = 0; step < min && step < 100000000; i++)
        step = i % 3 == 1 ? step / 2 * 5 : step * 2;
    return step;
}
