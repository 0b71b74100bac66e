/* The rules of a draft. A door's state is never stored: it follows from the rooms on its two sides. */
#include "lib/plan/draft/draft.h"

int strewi_game_beside(const Game *game, int spot, int direction) {
    return draft_spot(game->layout, cell_beside(draft_place(game->layout, spot), direction));
}

Piece strewi_game_piece(const Game *game, int spot) {
    const Module *module = &game->modules[spot];
    return module_piece(&game->layout->prefabs, module->prefab, module->orientation, draft_place(game->layout, spot));
}

static const Socket *socket_at(const Game *game, int spot, int direction) {
    const Module *module = &game->modules[spot];
    return module->prefab ? strewi_module_socket(module->prefab, module->orientation, direction) : NULL;
}

static uint64_t door_bits(const Game *game, int spot, int direction, const char *purpose) {
    return draw_bits(hash_join(game->seed, hash_name(purpose)), side_hash(draft_place(game->layout, spot), direction));
}

DoorState strewi_game_door(const Game *game, int spot, int direction) {
    const Socket *own = socket_at(game, spot, direction);
    int next = strewi_game_beside(game, spot, direction), goal = game->layout->goal_spot;
    if (!own || next < 0)
        return own ? DOOR_BLOCKADE : DOOR_NONE;
    if (!game->modules[next].prefab)
        return spot == goal && (game->modules[spot].steps < 0 || !game->pulled[direction])  ? DOOR_GOAL
               : unit_of(door_bits(game, spot, direction, "locked")) < game->layout->locked ? DOOR_LOCKED
                                                                                            : DOOR_CLOSED;
    const Piece from = strewi_game_piece(game, spot), to = strewi_game_piece(game, next);
    if (!strewi_modules_join(&from, direction, &to))
        return DOOR_BLOCKADE;
    bool shut = (spot == goal && !game->pulled[direction]) || (next == goal && !game->pulled[opposite_way(direction)]);
    return shut ? DOOR_GOAL : DOOR_OPEN;
}

bool strewi_game_may_open(const Game *game, int spot, int direction) {
    DoorState state = game->modules[spot].steps < 0 ? DOOR_NONE : strewi_game_door(game, spot, direction);
    return state == DOOR_CLOSED || (state == DOOR_LOCKED && game->keys > 0);
}

static void pull(Game *game, int side) {
    int goal = game->layout->goal_spot;
    game->pulled[side] = true;
    PUSH(game->arena, game->queue, goal);
    if (strewi_game_beside(game, goal, side) >= 0)
        PUSH(game->arena, game->queue, strewi_game_beside(game, goal, side));
}

/* The player takes a room's keys and pulls its levers on first getting there. A random lever is not spent on a door
 * that has become a blockade. */
static void enter(Game *game, int spot) {
    const DraftLayout *layout = game->layout;
    const Module *module = &game->modules[spot];
    int sides[WAY_COUNT], count = 0;
    game->keys += module->card ? module->card->keys : 0;
    for (int side = 0; side < WAY_COUNT && layout->goal_spot >= 0; side++) {
        if (game->pulled[side] || !strewi_room_has_lever(game->ruleset, &layout->goal, module->prefab, side))
            continue;
        if (!layout->goal.random_levers.count)
            pull(game, side);
        else if (strewi_game_door(game, layout->goal_spot, side) == DOOR_GOAL)
            sides[count++] = side;
    }
    if (count)
        pull(game, sides[index_of(hash_join(hash_join(game->seed, hash_name("lever")), (uint64_t)spot), count)]);
}

/* Carries shorter distances on from the spots in the queue, and empties it. */
static void spread(Game *game) {
    for (int head = 0; head < game->queue.count; head++) {
        int spot = game->queue.items[head], steps = game->modules[spot].steps;
        for (int direction = 0; direction < WAY_COUNT && steps >= 0; direction++) {
            if (strewi_game_door(game, spot, direction) != DOOR_OPEN)
                continue;
            int next = strewi_game_beside(game, spot, direction), before = game->modules[next].steps;
            if (before >= 0 && before <= steps + 1)
                continue;
            game->modules[next].steps = steps + 1;
            PUSH(game->arena, game->queue, next);
            if (before < 0)
                enter(game, next);
        }
    }
    game->queue.count = 0;
}

static void fill(Game *game, int spot, Module module) {
    game->modules[spot] = module;
    PUSH(game->arena, game->filled, spot);
    if (module.card)
        game->copies[module.card - game->layout->cards.items]--;
    for (int direction = 0; direction < WAY_COUNT; direction++)
        if (strewi_game_beside(game, spot, direction) >= 0)
            PUSH(game->arena, game->queue, strewi_game_beside(game, spot, direction));
}

Game strewi_game_start(Arena *arena, const Ruleset *ruleset, const DraftLayout *layout, uint64_t seed) {
    int size = draft_spot_count(layout);
    Game game = {arena,
                 ruleset,
                 layout,
                 seed,
                 ALLOCATE(arena, Module, size),
                 .copies = ALLOCATE(arena, int, layout->cards.count),
                 .keys = layout->keys};
    for (int spot = 0; spot < size; spot++)
        game.modules[spot].steps = -1;
    for (int i = 0; i < layout->cards.count; i++) {
        const Card *card = &layout->cards.items[i];
        game.copies[i] =
            draw_whole(card->room.count, hash_join(hash_join(seed, hash_name("deck")), hash_name(card->prefab->name)));
    }
    for (int side = 0; side < WAY_COUNT; side++)
        game.pulled[side] = !layout->goal.lever_rooms[side] && !layout->goal.random_levers.count;
    for (int i = 0; i < layout->fixed.count; i++) {
        const FixedRoom *room = &layout->fixed.items[i];
        fill(&game, room->spot, (Module){room->prefab, room->card, room->prefab->orientations[0], i ? -1 : 0});
    }
    enter(&game, layout->fixed.items[0].spot);
    PUSH(arena, game.queue, layout->fixed.items[0].spot);
    spread(&game);
    return game;
}

/* A drawn orientation in which the card meets a door, or -1. */
static int draw_orientation(const Game *game, const Card *card, int spot, int direction, uint64_t bits) {
    const Piece from = strewi_game_piece(game, spot);
    const Cell place = cell_beside(draft_place(game->layout, spot), direction);
    int orientations[ORIENTATION_COUNT], count = 0;
    for (int i = 0; i < card->prefab->orientation_count; i++) {
        Piece piece = module_piece(&game->layout->prefabs, card->prefab, card->prefab->orientations[i], place);
        if (strewi_modules_join(&from, direction, &piece))
            orientations[count++] = piece.orientation;
    }
    return count ? orientations[index_of(bits, count)] : -1;
}

int strewi_game_offers(const Game *game, int spot, int direction, Offer offers[MAX_OFFERS]) {
    const DraftLayout *layout = game->layout;
    uint64_t channel = door_bits(game, spot, direction, "offer");
    int count = 0, steps = game->modules[spot].steps + 1;
    /* One more than can be offered, for the card that drops out. */
    double scores[MAX_OFFERS + 1];
    Offer best[MAX_OFFERS + 1];
    for (int i = 0; i < layout->cards.count; i++) {
        const Card *card = &layout->cards.items[i];
        if (game->copies[i] <= 0 || steps < card->room.steps.min || steps > card->room.steps.max)
            continue;
        uint64_t bits = hash_join(channel, hash_name(card->prefab->name));
        double score = exponential_of((uint32_t)bits) / card->weight;
        int orientation = draw_orientation(game, card, spot, direction, bits);
        if (orientation < 0)
            continue;
        int at = count;
        for (; at > 0 && scores[at - 1] > score; at--) {
            scores[at] = scores[at - 1];
            best[at] = best[at - 1];
        }
        scores[at] = score;
        best[at] = (Offer){card, orientation};
        count += count < layout->offer;
    }
    memcpy(offers, best, (size_t)count * sizeof *offers);
    return count;
}

static const char *find_objection(const Game *game, int spot, int direction) {
    if (spot < 0 || !game->modules[spot].prefab)
        return "there is no room on either side of it";
    switch (strewi_game_door(game, spot, direction)) {
    case DOOR_NONE:
        return "the room has no door there";
    case DOOR_OPEN:
        return "it is open already";
    case DOOR_BLOCKADE:
        return "it is a blockade";
    case DOOR_GOAL:
        return "it is a door of the goal, which opens by itself";
    default:
        return game->modules[spot].steps < 0                  ? "the player cannot get to it"
               : !strewi_game_may_open(game, spot, direction) ? "it is locked, and no key is left"
                                                              : NULL;
    }
}

/* A door may be named from the empty side. Returns its spot, or -1. */
static int find_door(const Game *game, Address address, int *direction) {
    int spot = draft_spot(game->layout, (Cell){address.x, address.z, address.tier});
    if (spot < 0)
        return -1;
    *direction = game->modules[spot].prefab ? address.side : opposite_way(address.side);
    return game->modules[spot].prefab ? spot : strewi_game_beside(game, spot, address.side);
}

static const char *offers_text(const Game *game, const Offer *offers, int count) {
    const char *names[MAX_OFFERS + 1] = {0};
    for (int i = 0; i < count; i++)
        names[i] = strewi_format(game->arena, "\"%s\" (%d)", offers[i].card->prefab->name, i);
    return count ? strewi_format(game->arena, "it offers only %s", strewi_list_words(game->arena, names))
                 : "no room that is left fits there";
}

bool strewi_game_play(Game *game, Diagnostics *diagnostics, const Move *move) {
    int direction = 0, spot = find_door(game, move->door.address, &direction);
    const char *objection = find_objection(game, spot, direction);
    Offer offers[MAX_OFFERS];
    int count = objection ? 0 : strewi_game_offers(game, spot, direction, offers), take = move->room ? -1 : move->take;
    for (int i = 0; move->room && i < count; i++)
        take = strcmp(offers[i].card->prefab->name, move->room) == 0 ? i : take;
    if (take < 0 || take >= count)
        return strewi_error(diagnostics, move->door.location, "move %d cannot open door %s: %s%s",
                            game->filled.count - game->layout->fixed.count + 1,
                            strewi_address_text(game->arena, game->ruleset, move->door.address),
                            objection ? objection : offers_text(game, offers, count),
                            move->json ? "; moves hold only for the seed and rooms that they were played with" : "");
    game->keys -= strewi_game_door(game, spot, direction) == DOOR_LOCKED;
    fill(game, strewi_game_beside(game, spot, direction),
         (Module){offers[take].card->prefab, offers[take].card, offers[take].orientation, -1});
    spread(game);
    return true;
}

bool strewi_game_replay(Game *game, Diagnostics *diagnostics) {
    for (int i = 0; i < game->layout->moves.count; i++)
        if (!strewi_game_play(game, diagnostics, &game->layout->moves.items[i]))
            return false;
    return true;
}
