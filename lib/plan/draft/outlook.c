/* Whether a draft is won, lost or still open. It is hopeful about what the deck and the keys will allow, so a draft
 * that it calls lost cannot be won, while one that it calls open may yet turn out lost. */
#include "lib/plan/draft/draft.h"

typedef struct {
    const Game *game;
    Arena *arena;
    bool *hoped; /* by spot: empty ones that moves may fill, and fixed rooms that they may lead to */
    Integers queue;
} Hope;

static void hope_for(Hope *hope, int spot) {
    if (!hope->hoped[spot])
        PUSH(hope->arena, hope->queue, spot);
    hope->hoped[spot] = true;
}

static bool has_move(const Game *game) {
    Offer offers[MAX_OFFERS];
    for (int i = 0; i < game->filled.count; i++)
        for (int direction = 0, spot = game->filled.items[i]; direction < WAY_COUNT; direction++)
            if (strewi_game_may_open(game, spot, direction) && strewi_game_offers(game, spot, direction, offers))
                return true;
    return false;
}

static bool leads_on(const Game *game, int spot, int direction) {
    DoorState state = strewi_game_door(game, spot, direction);
    return !game->modules[spot].prefab || state == DOOR_OPEN || state == DOOR_CLOSED || state == DOOR_LOCKED;
}

static void spread_hope(Hope *hope) {
    const Game *game = hope->game;
    for (int i = 0; i < game->filled.count; i++)
        if (game->modules[game->filled.items[i]].steps >= 0)
            hope_for(hope, game->filled.items[i]);
    for (int head = 0; head < hope->queue.count; head++)
        for (int direction = 0, spot = hope->queue.items[head]; direction < WAY_COUNT; direction++) {
            int next = strewi_game_beside(game, spot, direction);
            if (next >= 0 && leads_on(game, spot, direction) && leads_on(game, next, opposite_way(direction)))
                hope_for(hope, next);
        }
}

static bool may_pull(const Hope *hope, int side) {
    const Game *game = hope->game;
    const DraftLayout *layout = game->layout;
    if (game->pulled[side])
        return true;
    bool may = false;
    for (int i = 0; i < layout->cards.count; i++)
        may |= game->copies[i] > 0 &&
               strewi_room_has_lever(game->ruleset, &layout->goal, layout->cards.items[i].prefab, side);
    for (int i = 0; i < layout->fixed.count; i++)
        may |= hope->hoped[layout->fixed.items[i].spot] && game->modules[layout->fixed.items[i].spot].steps < 0 &&
               strewi_room_has_lever(game->ruleset, &layout->goal, layout->fixed.items[i].prefab, side);
    return may;
}

Outlook strewi_game_outlook(const Game *game) {
    const DraftLayout *layout = game->layout;
    int goal = layout->goal_spot;
    bool can_move = has_move(game), can_win = goal < 0;
    Hope hope = {game, strewi_arena_create(game->arena), NULL, {0}};
    hope.hoped = ALLOCATE(hope.arena, bool, draft_spot_count(layout));
    if (can_move)
        spread_hope(&hope);
    Outlook outlook = {0};
    for (int side = 0; side < WAY_COUNT && goal >= 0; side++) {
        DoorState state = strewi_game_door(game, goal, side);
        if (state == DOOR_NONE || state == DOOR_BLOCKADE)
            continue;
        int next = strewi_game_beside(game, goal, side);
        bool reached = game->modules[next].steps >= 0, reachable = reached || hope.hoped[next];
        outlook.reached |= reached << side;
        outlook.reachable |= reachable << side;
        can_win |= reachable && may_pull(&hope, side);
    }
    strewi_arena_destroy(hope.arena);
    outlook.outcome = goal >= 0 && game->modules[goal].steps >= 0 ? OUTCOME_WON
                      : can_move && can_win                       ? OUTCOME_OPEN
                                                                  : OUTCOME_LOST;
    return outlook;
}
