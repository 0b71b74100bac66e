/* From a draft's moves to a plan. */
#include "lib/plan/draft/draft.h"

const Ruleset *strewi_draft_with_moves(Arena *arena, const Ruleset *ruleset, const Moves *moves) {
    Ruleset *copy = strewi_copy(arena, ruleset, sizeof *ruleset);
    DraftLayout *draft = strewi_copy(arena, ruleset->layout, sizeof *draft);
    Moves own = draft->moves;
    draft->moves = (Moves){0};
    for (int i = 0; i < own.count + moves->count; i++)
        PUSH(arena, draft->moves, i < own.count ? own.items[i] : moves->items[i - own.count]);
    copy->arena = NULL;
    copy->layout = &draft->prefabs.layout;
    return copy;
}

static void add_doors(Plan *plan, const Game *game, int spot) {
    const Piece piece = strewi_game_piece(game, spot);
    for (int i = 0; i < piece.prefab->sockets.count; i++) {
        PlacedSocket placed = piece_socket(&piece, &piece.prefab->sockets.items[i]);
        DoorState state = strewi_game_door(game, spot, placed.direction);
        Joint *joint = strewi_assembly_joint(plan, placed);
        joint->state = strewi_door_state_names[state];
        joint->pool = &game->layout->doors.by_state[state];
        if (state == DOOR_OPEN)
            strewi_assembly_open(plan, joint);
    }
}

static bool build_draft(Plan *plan, const Layout *layout) {
    const DraftLayout *draft = (const DraftLayout *)layout;
    Game game = strewi_game_start(plan->arena, plan->ruleset, draft, plan->brief.seed);
    if (!strewi_game_replay(&game, plan->diagnostics) ||
        !strewi_module_grid(plan, &draft->prefabs, draft->cells, draft->tiers))
        return false;
    plan->may_be_lost = true;
    for (int i = 0; i < game.filled.count; i++) {
        int spot = game.filled.items[i];
        Piece piece = strewi_game_piece(&game, spot);
        strewi_assembly_add(plan, &piece);
        if (spot == draft->goal_spot)
            plan->grid.exit = plan->rooms.items[i].middle;
    }
    for (int i = 0; i < game.filled.count; i++)
        add_doors(plan, &game, game.filled.items[i]);
    return true;
}

const LayoutType strewi_draft_layout = {"draft",
                                        "Modules that are drawn as the player opens doors.",
                                        &strewi_draft_schema,
                                        strewi_draft_check,
                                        build_draft,
                                        .finish = strewi_assembly_finish};
