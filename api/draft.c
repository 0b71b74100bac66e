/* Stepping a draft. Each move builds a whole new state from the seed and all the moves, and swaps it in only if that
 * succeeds. So a game that is played, one that is resumed and one that is replayed from a ruleset cannot differ. */
#include "api/blob.h"

#include <stdlib.h>

_Static_assert((int)STREW_MOST_OFFERS == MAX_OFFERS && (int)STREW_DOOR_BLOCKADE == DOOR_BLOCKADE &&
                   (int)STREW_DOOR_NONE == DOOR_NONE && (int)STREW_LOST == OUTCOME_LOST,
               "these are handed out as they are");

struct StrewDraft {
    const Ruleset *ruleset;
    StrewCookOptions options;
    Blob blob;
    StrewLevel *level; /* its arena holds all that follows, and the blob's moves */
    Game game;
    Outlook outlook;
    StrewChanges changes;
};

/* Cooks the draft's blob, and fills in the rest. */
static bool cook_draft(Arena *arena, Diagnostics *diagnostics, StrewDraft *draft, const StrewLevel *earlier) {
    if (!(draft->level = strewi_blob_cook(arena, diagnostics, earlier, draft->ruleset, &draft->blob, &draft->options)))
        return false;
    const Ruleset *played = draft->level->ruleset;
    draft->game =
        strewi_game_start(arena, played, (const DraftLayout *)played->layout, plan_seed(played, draft->blob.seed));
    strewi_game_replay(&draft->game, diagnostics);
    draft->outlook = strewi_game_outlook(&draft->game);
    Diff diff = strewi_level_diff(arena, earlier, draft->level);
    draft->changes = strewi_list_changes(arena, &diff);
    return true;
}

typedef struct {
    StrewDraft draft;
    bool resumes;
    const void *bytes;
    size_t size;
    StrewDraft *made;
} Opening;

static bool open_draft(Arena *arena, Diagnostics *diagnostics, void *context) {
    Opening *opening = context;
    StrewDraft *draft = &opening->draft;
    const Ruleset *ruleset = draft->ruleset;
    if (ruleset->layout_type != &strewi_draft_layout)
        return strewi_error(diagnostics, strewi_location_of(ruleset->json, "layout"),
                            "only a layout of the type \"draft\" can be played; cook this ruleset instead");
    draft->blob.seed = strewi_cook_request(ruleset, &draft->options).seed;
    if ((opening->resumes &&
         !strewi_blob_read(arena, diagnostics, ruleset, opening->bytes, opening->size, &draft->blob)) ||
        !cook_draft(arena, diagnostics, draft, NULL))
        return false;
    if (!(opening->made = malloc(sizeof *draft)))
        strewi_arena_exhausted(arena);
    *opening->made = *draft;
    return true;
}

static StrewDraft *call_opening(const StrewRuleset *ruleset, const StrewCookOptions *options, Opening opening,
                                StrewDiagnostics *diagnostics) {
    if (!ruleset)
        return NULL;
    opening.draft = (StrewDraft){ruleset->ruleset, .options = options ? *options : (StrewCookOptions){0}};
    strewi_call(diagnostics, open_draft, &opening);
    return opening.made;
}

StrewDraft *strew_draft_start(const StrewRuleset *ruleset, const StrewCookOptions *options,
                              StrewDiagnostics *diagnostics) {
    return call_opening(ruleset, options, (Opening){.resumes = false}, diagnostics);
}

StrewDraft *strew_draft_resume(const StrewRuleset *ruleset, const void *bytes, size_t size,
                               const StrewCookOptions *options, StrewDiagnostics *diagnostics) {
    return call_opening(ruleset, options, (Opening){.resumes = true, .bytes = bytes, .size = size}, diagnostics);
}

void strew_draft_free(StrewDraft *draft) {
    if (draft)
        strew_level_free(draft->level);
    free(draft);
}

static bool is_side(int side) {
    return side > 0 && side <= STREW_DOWN && !(side & (side - 1));
}

typedef struct {
    const StrewDraft *before;
    StrewDraft after;
    Cell place;
    int side, take;
} Moving;

static bool make_move(Arena *arena, Diagnostics *diagnostics, void *context) {
    Moving *moving = context;
    const StrewDraft *before = moving->before;
    if (!is_side(moving->side))
        return strewi_error(diagnostics, NOWHERE, "%d is not a side; pass one of STREW_NORTH to STREW_DOWN",
                            moving->side);
    if (moving->place.tier < 0 || moving->place.tier >= before->game.layout->tiers)
        return strewi_error(diagnostics, NOWHERE, "the draft has no tier %d; its highest is %d", moving->place.tier,
                            before->game.layout->tiers - 1);
    moving->after = (StrewDraft){before->ruleset, before->options, .blob = {.seed = before->blob.seed}};
    for (int i = 0; i < before->blob.moves.count; i++)
        PUSH(arena, moving->after.blob.moves, before->blob.moves.items[i]);
    Address door = address_of_side(moving->place, lowest_way((unsigned)moving->side));
    PUSH(arena, moving->after.blob.moves, (Move){.door = {door, NOWHERE}, .take = moving->take});
    return cook_draft(arena, diagnostics, &moving->after, before->level);
}

bool strew_draft_move_at(StrewDraft *draft, int x, int z, int tier, int side, int take, StrewDiagnostics *diagnostics) {
    Moving moving = {draft, .place = {x, z, tier}, .side = side, .take = take};
    if (!draft || !strewi_call(diagnostics, make_move, &moving))
        return false;
    strew_level_free(draft->level);
    *draft = moving.after;
    return true;
}

StrewDraftState strew_draft_state(const StrewDraft *draft) {
    const Game *game = &draft->game;
    int goal = game->layout->goal_spot, pulled = 0;
    const Cell place = goal < 0 ? (Cell){-1, -1, -1} : draft_place(game->layout, goal);
    for (int side = 0; side < WAY_COUNT && goal >= 0; side++)
        pulled |= (game->pulled[side] && strewi_game_door(game, goal, side) != DOOR_NONE) << side;
    return (StrewDraftState){(StrewOutcome)draft->outlook.outcome,
                             game->layout->cells[0],
                             game->layout->cells[1],
                             game->keys,
                             game->layout->moves.count,
                             place.x,
                             place.z,
                             draft->outlook.reached,
                             draft->outlook.reachable,
                             pulled,
                             game->layout->tiers,
                             place.tier};
}

const char *strew_draft_room_at(const StrewDraft *draft, int x, int z, int tier) {
    int spot = draft_spot(draft->game.layout, (Cell){x, z, tier});
    return spot >= 0 && draft->game.modules[spot].prefab ? draft->game.modules[spot].prefab->name : NULL;
}

StrewDoor strew_draft_door_at(const StrewDraft *draft, int x, int z, int tier, int side) {
    int spot = draft_spot(draft->game.layout, (Cell){x, z, tier});
    return spot >= 0 && is_side(side) ? (StrewDoor)strewi_game_door(&draft->game, spot, lowest_way((unsigned)side))
                                      : STREW_DOOR_NONE;
}

int strew_draft_offers_at(const StrewDraft *draft, int x, int z, int tier, int side,
                          StrewOffer offers[STREW_MOST_OFFERS]) {
    int spot = draft_spot(draft->game.layout, (Cell){x, z, tier}), direction = lowest_way((unsigned)side);
    if (spot < 0 || !is_side(side) || !strewi_game_may_open(&draft->game, spot, direction))
        return 0;
    Offer drawn[MAX_OFFERS];
    int count = strewi_game_offers(&draft->game, spot, direction, drawn);
    for (int i = 0; i < count; i++) {
        const Prefab *prefab = drawn[i].card->prefab;
        offers[i] = (StrewOffer){prefab->name, draft->ruleset->entities[prefab->entity].type,
                                 strewi_module_exits(prefab, drawn[i].orientation), drawn[i].card->keys};
    }
    return count;
}

const char *strew_draft_room(const StrewDraft *draft, int x, int z) {
    return strew_draft_room_at(draft, x, z, 0);
}

StrewDoor strew_draft_door(const StrewDraft *draft, int x, int z, int side) {
    return strew_draft_door_at(draft, x, z, 0, side);
}

int strew_draft_offers(const StrewDraft *draft, int x, int z, int side, StrewOffer offers[STREW_MOST_OFFERS]) {
    return strew_draft_offers_at(draft, x, z, 0, side, offers);
}

bool strew_draft_move(StrewDraft *draft, int x, int z, int side, int take, StrewDiagnostics *diagnostics) {
    return strew_draft_move_at(draft, x, z, 0, side, take, diagnostics);
}

const StrewLevel *strew_draft_level(const StrewDraft *draft) {
    return draft->level;
}

StrewChanges strew_draft_changes(const StrewDraft *draft) {
    return draft->changes;
}
