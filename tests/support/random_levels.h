/* Small random rulesets whose rules depend on one another. */
#ifndef STREW_TESTS_SUPPORT_RANDOM_LEVELS_H
#define STREW_TESTS_SUPPORT_RANDOM_LEVELS_H

#include <stdbool.h>
#include <stdint.h>

/* A stream of random numbers. Start it with any state. */
typedef struct {
    uint64_t state;
} Dice;

/* From 0 to `count` - 1. */
int dice_roll(Dice *dice, int count);
double dice_between(Dice *dice, double min, double max);

typedef struct {
    char text[20000];      /* with ' for ", as tests/support/cooking.h takes it */
    bool has_one_plan;     /* on every seed */
    bool has_moving_walls; /* chance decides their caps, or which whole sides of a shape have one */
    bool has_rooms;
    int first_cell, cells; /* its ground, along both axes */
} RandomLevel;

/* Cells are 4 m and tiles 12 m. Nothing is placed over 2.2 m from its site, but for the parts of a prefab room. An
 * entity whose name starts with "solid" blocks, and is a box of its size that stands on its pivot. One whose name
 * starts with "on" is a part, or stands on something. `edits` is the name of the edit file. Not every seed cooks. */
void random_level(Dice *dice, const char *edits, RandomLevel *level);

/* A larger one, of which only `text` is set: buildings, streets or a landscape, with most fields of a rule somewhere.
 * It spans several windows, and its tiles are 40 m. Not every seed cooks. */
void random_town(Dice *dice, const char *edits, RandomLevel *level);

/* Gives either of those formulas in many fields, params that they use, and rules on points and surfaces. What is said
 * of them above stays true. */
void random_formulas_add(Dice *dice, RandomLevel *level);

/* Adds to a level's text. Each <<a|b|c>> stands for one of a, b and c. */
void random_text_add(Dice *dice, RandomLevel *level, const char *text);

#endif
