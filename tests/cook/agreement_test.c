/* Whatever cooks must pass both the verifier and strew_walk, before and after random hand edits.
 *
 * STREW_SEEDS sets how many rulesets must cook, and STREW_FIRST_SEED where to start. One that fails stays in the
 * scratch folder with its edits, for `strew check --walk`. */
#include "tests/support/files.h"
#include "tests/support/random_games.h"
#include "tests/support/verifier.h"
#include "tests/test.h"

#include <inttypes.h>
#include <stdio.h>

enum { USUAL_SEEDS = 24, SEEDS_WITH_EVERY_TYPE = 200, TRIED_EDITS = 8, PATH_SIZE = 1024 };

typedef struct {
    int tried[GAME_TYPE_COUNT], cooked[GAME_TYPE_COUNT];
    int made_edits, refused_edits, locks, goals, failures;
} Tally;

static int setting(const char *name, int usual) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : usual;
}

static bool cooks(const char *path) {
    StrewRuleset *ruleset = strew_load_file(path, NULL, NULL);
    StrewLevel *level = strew_cook_to_sink(ruleset, &(StrewCookOptions){.threads = 1}, NULL, NULL, NULL);
    bool is_cooked = level != NULL;
    strew_level_free(level);
    strew_ruleset_free(ruleset);
    return is_cooked;
}

static bool passes_verifier(const RandomGame *game, const Cooked *cooked, const char *path) {
    Shapes *shapes = shapes_measure(cooked, "", 1.8);
    Subject subject = subject_of(cooked, shapes, game->radius);
    subject.has_walls = game->has_walls;
    subject.has_floors = game->has_floors;
    subject.has_stairs = game->has_stairs;
    subject.has_prefabs = game->type >= GAME_ROOMS && game->type <= GAME_DRAFT;
    subject.is_draft = game->type == GAME_DRAFT;
    const char *fault = verify_ways(&subject);
    if (fault)
        print_error("%s (%s): the verifier says: %s\n", path, game_names[game->type], fault);
    subject_free(&subject);
    shapes_free(shapes);
    return !fault;
}

static bool passes_walk(const RandomGame *game, const Cooked *cooked, const char *path, Tally *tally) {
    StrewWalk *walk = strew_walk(cooked->level, &(StrewWalkOptions){.threads = 1}, NULL);
    assert_non_null(walk);
    bool passes = !walk->fault_count;
    if (!passes)
        print_error("%s (%s): the walk says: %s\n", path, game_names[game->type], walk->faults[0].message);
    tally->goals += walk->goal_count;
    strew_walk_free(walk);
    return passes;
}

static bool passes(const RandomGame *game, const char *path, Tally *tally) {
    Cooked cooked = cook_file(path, NULL, &(StrewCookOptions){.threads = 1});
    bool is_sound = passes_verifier(game, &cooked, path);
    is_sound &= !strew_can_walk() || passes_walk(game, &cooked, path, tally);
    tally->locks += strew_layout(cooked.level).lock_count;
    cooked_free(&cooked);
    return is_sound;
}

/* A rule is drawn first, so that the few doors and keys get their share. The verifier needs the land and the roofs. */
static const Placed *pick_placement(Dice *dice, const Cooked *cooked) {
    if (!cooked->count)
        return NULL;
    StrewBatch batch = strew_batch(cooked->level, dice_roll(dice, strew_batch_count(cooked->level)));
    bool is_needed = strcmp(batch.rule, "land") == 0 || strcmp(batch.rule, "roofs") == 0;
    return is_needed ? NULL : cooked_find(cooked, batch.keys[dice_roll(dice, batch.count)]);
}

static bool is_near_a_stair(const Cooked *cooked, const Placed *placed, const StrewEdit *edit) {
    for (const Placed *stair = cooked->placed; stair < cooked->placed + cooked->count; stair++)
        if (strcmp(stair->rule, "stairs") == 0 &&
            hypot(placed->position[0] + edit->nudge[0] - stair->position[0],
                  placed->position[2] + edit->nudge[2] - stair->position[2]) < 5.5)
            return true;
    return false;
}

/* Returns whether the edit was made. Nothing is put on or over the model of a stair, which boxes do not judge. */
static bool try_edit(Dice *dice, const char *path, Tally *tally) {
    static const StrewAction actions[] = {STREW_DELETE, STREW_SWAP, STREW_NUDGE, STREW_NUDGE, STREW_PIN, STREW_REROLL};
    const StrewCookOptions options = {.threads = 1};
    Cooked cooked = cook_file(path, NULL, &options);
    const Placed *placed = pick_placement(dice, &cooked);
    char key[17], *undo = NULL;
    StrewEdit edit = {actions[dice_roll(dice, 6)], .target = key};
    if (edit.action == STREW_NUDGE) {
        double reach = dice_roll(dice, 3) ? 1.5 : 6;
        edit.nudge[0] = dice_between(dice, -reach, reach);
        edit.nudge[2] = dice_between(dice, -reach, reach);
        edit.turn = dice_roll(dice, 2) ? 0 : dice_between(dice, -90, 90);
    }
    if (placed &&
        !((edit.action == STREW_NUDGE || edit.action == STREW_SWAP) && is_near_a_stair(&cooked, placed, &edit))) {
        (void)snprintf(key, sizeof key, "%016" PRIx64, placed->key);
        edit.entity = edit.action == STREW_SWAP ? random_replacement(dice, placed->entity) : NULL;
        undo = strew_edit(cooked.ruleset, &options, &edit, NULL);
        ++*(undo ? &tally->made_edits : &tally->refused_edits);
    }
    bool is_made = undo != NULL;
    strew_text_free(undo);
    cooked_free(&cooked);
    return is_made;
}

/* Returns whether it cooked. */
static bool try_game(int seed, Tally *tally) {
    static RandomGame game;
    char path[PATH_SIZE], edits_path[PATH_SIZE];
    (void)snprintf(path, sizeof path, STREW_SCRATCH_FOLDER "/agreement/%d.jsonc", seed);
    (void)snprintf(edits_path, sizeof edits_path, STREW_SCRATCH_FOLDER "/agreement/%d.edits.jsonc", seed);
    Dice dice = {(uint64_t)seed};
    random_game(&dice, (GameType)(seed % GAME_TYPE_COUNT), strrchr(edits_path, '/') + 1, &game);
    must_write_text(path, game.level.text);
    (void)remove(edits_path);
    bool is_cooked = cooks(path), is_sound = !is_cooked || passes(&game, path, tally), is_edited = false;
    for (int i = 0; i < TRIED_EDITS && is_cooked && is_sound; i++)
        is_edited |= try_edit(&dice, path, tally);
    is_sound = is_sound && (!is_edited || passes(&game, path, tally));
    tally->tried[game.type]++;
    tally->cooked[game.type] += is_cooked;
    tally->failures += !is_sound;
    if (is_sound) {
        assert_int_equal(remove(path), 0);
        (void)remove(edits_path);
    }
    return is_cooked;
}

static void whatever_cooks_can_be_played(void **state) {
    (void)state;
    Tally tally = {0};
    int wanted = setting("STREW_SEEDS", USUAL_SEEDS), first = setting("STREW_FIRST_SEED", 0), seed = first;
    for (int cooked = 0; cooked < wanted; seed++) {
        cooked += try_game(seed, &tally);
        /* A cook that refused everything would agree too. */
        assert_true(seed - first < 4 * cooked + 40);
    }
    print_message("seeds %d to %d: %d edits made and %d refused; %d locks and %d goals judged\n", first, seed - 1,
                  tally.made_edits, tally.refused_edits, tally.locks, tally.goals);
    for (int type = 0; type < GAME_TYPE_COUNT; type++) {
        print_message("%s: %d of %d cooked\n", game_names[type], tally.cooked[type], tally.tried[type]);
        assert_true(tally.cooked[type] || wanted < SEEDS_WITH_EVERY_TYPE);
    }
    assert_int_equal(tally.failures, 0);
}

static void the_rare_cases_can_be_played(void **state) {
    (void)state;
    static const int seeds[] = {
        10871, /* a chest under the terrain */
        11714, /* a chest down a wedge */
        12467, /* crates before a shortcut */
        13886, /* a lock that rests on a slope */
        40439, /* a coin that is a step high plugs the gap beside a leaf */
        41525, /* a low prop that is too high from the slope below */
        50012, /* a start that is nudged into a hill */
        50176, /* one lock's leaf plugs a hole that leads round another */
        50561, /* the same in a town */
        51338, /* a prop that is exactly a step high */
        61287, /* a door that is nudged towards a closed side, which the same entity plugs */
    };
    Tally tally = {0};
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++)
        try_game(seeds[i], &tally);
    assert_int_equal(tally.failures, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(whatever_cooks_can_be_played),
                                       cmocka_unit_test(the_rare_cases_can_be_played)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
