/* The rules of the layout `draft`, judged against a model that the test keeps from the offers that it takes. */
#include "lib/plan/draft/draft.h"
#include "tests/arena_fixture.h"
#include "tests/support/prefab_judge.h"

enum { WIDTH = 5, DEPTH = 6, SPOTS = WIDTH * DEPTH, START = SPOTS - 3, GOAL = 2 };

#define ENTITIES                                                                                                       \
    "'entities':{'porch':{'kind':'room','open':'NEW'},'line':{'kind':'room','open':'NS'},"                             \
    "'bend':{'kind':'room','open':'ES'},'tee':{'kind':'room','open':'ESW'},'nook':{'kind':'room','open':'S'},"         \
    "'study':{'kind':'room','open':'NES','type':'books'},'vault':{'kind':'room','open':'ESW'},"                        \
    "'cell':{'kind':'room','sockets':{'0,0/S':'bars'}},"                                                               \
    "'open':{'kind':'door'},'closed':{'kind':'door'},'locked':{'kind':'door'},'blockade':{},'goal':{'kind':'door'}}"
#define RULES                                                                                                          \
    "'cells':[5,6],'locked':0.3,'keys':1,'goal':{'room':'vault','levers':{'S':'books','W':'nook'}},"                   \
    "'rooms':{'line':{'weight':2},'bend':{},'tee':{'weight':2},'nook':{'count':3,'keys':2},"                           \
    "'study':{'count':1,'steps':[3,99]}},"                                                                             \
    "'doors':{'open':'open','closed':'closed','locked':'locked','blockade':'blockade','goal':'goal'}"

static const char *draft_text(const char *fields) {
    return strewi_format(arena, "{'layout':{'type':'draft','start':'porch',%s}," ENTITIES "}", fields);
}

typedef struct {
    int exits[SPOTS]; /* 0 where there is no room */
    int keys, nooks, studies;
} Model;

static int beside(int spot, int side) {
    int x = spot % WIDTH + (side == 1) - (side == 3), z = spot / WIDTH + (side == 2) - (side == 0);
    return x < 0 || x >= WIDTH || z < 0 || z >= DEPTH ? -1 : z * WIDTH + x;
}

static bool goal_opens(const Model *model, int side) {
    return side == SOUTH ? model->studies > 0 : side == WEST ? model->nooks > 0 : true;
}

/* "" for no door, and NULL for one that is either closed or locked. */
static const char *expected_door(const Model *model, bool won, int spot, int side) {
    int next = beside(spot, side);
    bool own = model->exits[spot] >> side & 1, other = next >= 0 && model->exits[next] >> (side ^ 2) & 1;
    if (!own && !other)
        return "";
    if (next < 0 || (model->exits[next] && own != other))
        return "blockade";
    if (spot == GOAL && (!goal_opens(model, side) || (!other && !won)))
        return "goal";
    if (next == GOAL && !goal_opens(model, side ^ 2))
        return "goal";
    return other ? "open" : NULL;
}

static void check_plan(Arena *scratch, const Ruleset *ruleset, int seed, const Model *model, Outlook outlook) {
    const Plan *plan = make_plan(scratch, ruleset, seed);
    Verdict verdict = judge_plan(scratch, plan);
    bool won = verdict.rooms[1].steps >= 0;
    assert_int_equal(outlook.outcome == OUTCOME_WON, won);
    assert_int_equal(plan->grid.exit, GOAL);
    assert_int_equal(count_rooms(&verdict, "nook"), model->nooks);
    for (int spot = 0; spot < SPOTS; spot++) {
        assert_int_equal(plan->room_of[spot] > 0, model->exits[spot] > 0);
        for (int side = 0; side < 4 && model->exits[spot]; side++) {
            const char *expected = expected_door(model, won, spot, side), *found = fixture_on(plan, spot, side);
            found = found ? found : "";
            assert_string_equal(found, expected ? expected : *found == 'l' ? "locked" : "closed");
            assert_int_equal(plan->grid.cells[spot] >> side & 1, *found == 'o');
            if (spot == GOAL)
                assert_int_equal(outlook.reached >> side & 1,
                                 *found && *found != 'b' && model->exits[beside(spot, side)]);
        }
    }
}

static Move move_at(int spot, int side, int take) {
    return (Move){.door = {address_of_side((Cell){spot % WIDTH, spot / WIDTH, 0}, side)}, .take = take};
}

/* Makes a drawn move. Returns false if there is none. */
static bool play(Game *game, Model *model, Move *move, uint64_t bits) {
    for (int i = 0; i < 4 * SPOTS; i++) {
        int door = (index_of(bits, 4 * SPOTS) + i) % (4 * SPOTS), spot = door / 4, side = door % 4;
        if (!strewi_game_may_open(game, spot, side))
            continue;
        Offer offers[MAX_OFFERS];
        assert_int_equal(strewi_game_offers(game, spot, side, offers), 3);
        assert_true(offers[0].card != offers[1].card && offers[1].card != offers[2].card &&
                    offers[0].card != offers[2].card);
        *move = move_at(spot, side, (int)(bits % 3));
        const Prefab *room = offers[move->take].card->prefab;
        int exits = strewi_module_exits(room, offers[move->take].orientation);
        assert_true(exits >> (side ^ 2) & 1);
        assert_int_equal(model->exits[beside(spot, side)], 0);
        model->exits[beside(spot, side)] = exits;
        model->keys -= strewi_game_door(game, spot, side) == DOOR_LOCKED;
        assert_true(model->keys >= 0);
        model->keys += 2 * (strcmp(room->name, "nook") == 0);
        model->nooks += strcmp(room->name, "nook") == 0;
        model->studies += strcmp(room->name, "study") == 0;
        assert_true(strcmp(room->name, "study") != 0 || game->modules[spot].steps >= 2);
        assert_true(strewi_game_play(game, &diagnostics, move));
        assert_int_equal(game->keys, model->keys);
        assert_true(model->nooks <= 3 && model->studies <= 1);
        return true;
    }
    return false;
}

static void every_game_keeps_the_rules_and_a_lost_one_stays_lost(void **state) {
    (void)state;
    Ruleset ruleset = *load_ruleset(arena, draft_text(RULES));
    DraftLayout layout = *(const DraftLayout *)ruleset.layout;
    ruleset.layout = &layout.prefabs.layout;
    int outcomes[3] = {0}, foreseen = 0;
    for (int seed = 0; seed < seed_count(); seed++) {
        Arena *scratch = strewi_arena_create(arena);
        layout.moves = (Moves){0};
        Game game = strewi_game_start(scratch, &ruleset, &layout, make_plan(scratch, &ruleset, seed)->brief.seed);
        Model model = {.exits = {[START] = 11, [GOAL] = 14}, .keys = 1};
        Outlook outlook = strewi_game_outlook(&game);
        for (Move move; play(&game, &model, &move, hash_pair(0, seed, layout.moves.count));) {
            PUSH(scratch, layout.moves, move);
            Outlook next = strewi_game_outlook(&game);
            assert_true(outlook.outcome == OUTCOME_OPEN || next.outcome == outlook.outcome);
            assert_true(next.outcome == OUTCOME_WON || !(next.reachable & ~outlook.reachable));
            foreseen += outlook.outcome == OUTCOME_LOST;
            outlook = next;
            check_plan(scratch, &ruleset, seed, &model, outlook);
        }
        outcomes[outlook.outcome]++;
        strewi_arena_destroy(scratch);
    }
    assert_int_equal(outcomes[OUTCOME_OPEN], 0);
    assert_true(outcomes[OUTCOME_WON] > 0 && outcomes[OUTCOME_LOST] > 0 && foreseen > 0);
}

static void moves_replay_by_name_and_from_either_side(void **state) {
    (void)state;
    const char *text = draft_text("'cells':[1,4],'goal':'vault','rooms':{'line':2,'nook':1},"
                                  "'moves':[{'door':'0,3/N','room':'line'},{'door':'0,1/S','room':'line'}]");
    const Plan *plan = make_plan(arena, load_ruleset(arena, text), 0);
    assert_all_reachable(arena, plan);
    assert_int_equal(plan->grid.route.count, 4);
}

static void a_fixed_room_gives_its_keys_once_it_is_reached(void **state) {
    (void)state;
    const Ruleset *ruleset =
        load_ruleset(arena, draft_text("'cells':[1,3],'offer':1,'rooms':{'line':1,'nook':{'at':'0,0','keys':5}}"));
    Game game = strewi_game_start(arena, ruleset, (const DraftLayout *)ruleset->layout, 0);
    assert_int_equal(game.keys, 0);
    assert_true(strewi_game_play(&game, &diagnostics, &(Move){.door = {address_of_side((Cell){0, 2, 0}, NORTH)}}));
    assert_int_equal(game.keys, 5);
}

static void wrong_moves_and_settings_are_explained(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'moves':'2,8/S'", "move 1 cannot open door 2,8/S: the room has no door there"},
        {"'moves':['2,8/N','2,8/N']", "move 2 cannot open door 2,8/N: it is open already"},
        {"'moves':'0,0/N'", "there is no room on either side"},
        {"'moves':'9,9/N'", "there is no room on either side"},
        {"'moves':'2,8/N','locked':1", "it is locked, and no key is left"},
        {"'moves':'2,0/S','goal':'vault'", "a door of the goal"},
        {"'moves':'0,8/W','at':'0,8'", "it is a blockade"},
        {"'moves':{'door':'2,8/N','room':'tee'}", "it offers only \"line\" (0)"},
        {"'moves':{'door':'2,8/N','take':1}", "it offers only \"line\" (0)"},
        {"'goal':{'room':'vault','at':'2,8'}", "are both at 2,8"},
        {"'goal':{'room':'vault','at':'5,0'}", "run from 0,0 to 4,8"},
        {"'goal':{'room':'vault','levers':{'N':'line'}}", "the goal has no door on side N"},
        {"'goal':{'room':'vault','levers':{'S':'books'}}", "could never be pulled"},
        {"'goal':'cell'", "\"cell\" needs a \"bars\" socket"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_contains(plan_error(arena, draft_text(strewi_format(arena, "'rooms':{'line':9},%s", cases[i][0]))),
                        cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_game_keeps_the_rules_and_a_lost_one_stays_lost),
        TEST(moves_replay_by_name_and_from_either_side),
        TEST(a_fixed_room_gives_its_keys_once_it_is_reached),
        TEST(wrong_moves_and_settings_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
