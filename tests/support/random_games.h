/* Small random rulesets over every layout, made to strain the guarantee. Many do not cook. */
#ifndef STREW_TESTS_SUPPORT_RANDOM_GAMES_H
#define STREW_TESTS_SUPPORT_RANDOM_GAMES_H

#include "tests/support/random_levels.h"

typedef enum {
    GAME_DRAWN,
    GAME_THIN,
    GAME_BLOCKS,
    GAME_TIERS,
    GAME_ROOMS,
    GAME_WALK,
    GAME_DRAFT,
    GAME_TOWN,
    GAME_HILL_TOWN,
    GAME_TYPE_COUNT
} GameType;
extern const char *const game_names[GAME_TYPE_COUNT];

typedef struct {
    RandomLevel level; /* only its text, which has " for quotes */
    GameType type;
    double radius; /* of its agent, whose other fields are the defaults */
    bool has_walls, has_floors, has_stairs;
} RandomGame;

/* All pieces are greyboxes, so that triangles and boxes say the same. `edits` is the name of the edit file. */
void random_game(Dice *dice, GameType type, const char *edits, RandomGame *game);

/* An entity of every such ruleset that could take the place of this one. */
const char *random_replacement(Dice *dice, const char *entity);

#endif
