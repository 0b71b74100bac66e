/* What the plan and the overlay both draw of a layout, so that their colours and lines agree. */
#ifndef STREW_LEVEL_DRAWING_H
#define STREW_LEVEL_DRAWING_H

#include "level/level.h"

static inline Color color_from_hex(uint32_t hex) {
    return (Color){(float)(hex >> 16 & 255) / 255, (float)(hex >> 8 & 255) / 255, (float)(hex & 255) / 255, 1};
}

enum { ROUTE_HEX = 0x2f6fde, ENTRY_HEX = 0x1f9d55, EXIT_HEX = 0xd7263d, STAIR_HEX = 0x5b6472, LOCK_COLOR_COUNT = 10 };

/* Strong colours that are easy to tell apart, round and round. */
Color strewi_strong_color(int index);
/* The index of a lock's strong colour, below LOCK_COLOR_COUNT. Locks that share their keys share one. */
int strewi_lock_color(const LevelLayout *layout, int lock);

/* A row of cells that runs east from `cell`. */
typedef struct {
    int cell, length;
} Strip;

/* All the rooms or zones of one entity. */
typedef struct {
    const char *entity, *type; /* `type` is NULL for a zone */
    Color color;               /* the entity's own, or a pale one that no other has if it states none */
    int count;
    ARRAY(Strip) strips; /* in reading order; none on streets, whose cells have no extent */
    Integers cells;      /* ascending */
} AreaGroup;
typedef ARRAY(AreaGroup) AreaGroups;

/* Zones by name, then rooms by name: the order to paint them in. */
AreaGroups strewi_area_groups(Arena *arena, const LevelLayout *layout);

/* The route without the cells where it goes straight on. */
Integers strewi_route_turns(Arena *arena, const LevelLayout *layout);

/* The middle of a lock's doorway. `onward` gets the unit direction from the nearer cell through it. */
Point strewi_door_position(const LevelLayout *layout, const Door *door, Vec2 *onward);

/* The least of 1, 2, 5, 10, 20, ... that is at least `min`: the distance between numbers on a ruler. */
int strewi_ruler_step(double min);

#endif
