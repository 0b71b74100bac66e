/* The promise that a level can be finished, over many seeds, and the verifier that judges it.
 *
 * STREW_SEEDS sets how many seeds each ruleset gets, and an argument such as "the_*" picks tests. */
#include "tests/support/dungeon.h"

#include <stdio.h>

static int seed_count(int usual) {
    const char *text = getenv("STREW_SEEDS");
    return text ? (int)strtol(text, NULL, 10) : usual;
}

static void verify_file(const char *folder, const char *name, double step) {
    char path[1024];
    assert_between(snprintf(path, sizeof path, "%s/%s", folder, name), 1, sizeof path - 1);
    Cooked first = cook_file(path, NULL, NULL);
    Shapes *shapes = shapes_measure(&first, folder, 1.8);
    for (int seed = 0; seed < seed_count(12); seed++) {
        Cooked cooked = cook_again(&first, seed);
        Subject subject = subject_of(&cooked, shapes, 0.4);
        subject.step = step;
        const char *fault = verify_ways(&subject);
        fault = fault ? fault : verify_spacing(&subject);
        if (fault)
            fail_msg("%s, seed %d: %s", name, seed, fault);
        assert_true(subject.lock_count >= 1);
        subject_free(&subject);
        cooked_free(&cooked);
    }
    shapes_free(shapes);
    cooked_free(&first);
}

static void the_shared_city_can_be_finished(void **state) {
    (void)state;
    skip_without_shared();
    verify_file(SHARED_FOLDER "/rulesets", "city.jsonc", 0.4);
}

static void the_shared_crypt_can_be_finished(void **state) {
    (void)state;
    skip_without_shared();
    verify_file(SHARED_FOLDER "/rulesets", "crypt.jsonc", 0.4);
}

static void the_example_crypt_can_be_finished(void **state) {
    (void)state;
    skip_without_shared();
    verify_file(STREW_SOURCE_FOLDER "/examples", "crypt.jsonc", 0.5);
}

static void the_example_dungeon_can_be_finished(void **state) {
    (void)state;
    skip_without_shared();
    verify_file(STREW_SOURCE_FOLDER "/examples", "dungeon.jsonc", 0.4);
}

static void the_example_keep_can_be_finished(void **state) {
    (void)state;
    skip_without_shared();
    verify_file(STREW_SOURCE_FOLDER "/examples", "keep.jsonc", 0.4);
}

static void the_demo_can_be_finished(void **state) {
    (void)state;
    verify_file(STREW_SOURCE_FOLDER "/examples", "demo.jsonc", 0.4);
}

#define EVERY_LOCK                                                                                                     \
    LOCK("iron", "'count':2")                                                                                          \
    LOCK("small", "'count':2,'consumed':true")                                                                         \
    LOCK("side", "'count':2,'optional':true,'consumed':true") "'back':{'door':'door','shortcut':true,'count':2},"
#define CLUTTER                                                                                                        \
    "'frames':{'on':'doorway','place':'Arch'},"                                                                        \
    "'holes':{'on':'face','place':'Arch','where':{'behind':'floor'},'chance':0.1},"                                    \
    "'crates':{'on':'area','place':'crate','density':0.15,'yaw':[0,360],'scale':[0.4,1.8]},"                           \
    "'guards':{'on':'floor','place':'guard','divide':[2,2],'count':12},"

static void verify_text(const char *text) {
    Cooked first = cook_text(0, "%s", text);
    for (int seed = 0; seed < seed_count(12); seed++) {
        Cooked cooked = cook_again(&first, seed);
        assert_true(cooked_count(&cooked, "crates", NULL) > 20);
        assert_finishable(&cooked);
        cooked_free(&cooked);
    }
    cooked_free(&first);
}

static void thin_walls_with_every_lock_can_be_finished(void **state) {
    (void)state;
    verify_text(DUNGEON("'type':'maze','cells':[9,8],'tiers':2,'stairs':2,'loops':0.15,'dead_ends':0.7,"
                        "'rooms':{'vault':2,'ell':1}",
                        EVERY_LOCK, CLUTTER));
}

static void blocks_with_every_lock_can_be_finished(void **state) {
    (void)state;
    verify_text(DUNGEON("'type':'maze','cells':[13,11],'walls':'blocks','tiers':2,'loops':0.1,'rooms':{'vault':2}",
                        EVERY_LOCK, CLUTTER));
}

static void a_part_drawn_map_with_framed_doors_can_be_finished(void **state) {
    (void)state;
    verify_text(DUNGEON_WITH(
        DRAWN("'S..#???????#','...????????#','##???LL????#','?????LL??? ?','???????????#'") "'cells':[12,8],'legend':{'"
                                                                                            "L':'lair'},'loops':0.2,'"
                                                                                            "rooms':{'hall':1}",
        "'oak':{'door':'framed','key':'key','count':3},'thin':{'door':'leaf','key':'key'}", CLUTTER,
        "'hall':{'kind':'room','cells':[9,2]},'leaf':{'kind':'door','size':[1,2.6,0.1]},"
        "'wide':{'kind':'door','size':[2,2.6,0.1]},'Deep':{'kind':'wall','size':[4,4,1],'gap':2},"
        "'framed':{'kind':'door','parts':['Deep','wide']}"));
}

static void a_level_of_many_windows_can_be_finished(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(1, DUNGEON("'type':'maze','cells':[48,40],'loops':0.1,'rooms':{'vault':40}", EVERY_LOCK, CLUTTER));
    assert_finishable(&cooked);
    cooked_free(&cooked);
}

static int draw(uint64_t *state, int count) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)((*state >> 33) % (uint64_t)count);
}

/* A door on a side of the comb below, its key, both or neither. */
static void write_lock(char *text, size_t size, uint64_t *state, bool follows) {
    char door[32] = "", key[32] = "";
    int form = draw(state, 4), x = draw(state, 8), z = draw(state, 3);
    if (form & 1)
        (void)snprintf(door, sizeof door, "'door':'%d,%d/%c',", z ? x | 1 : x, z, z ? 'N' : 'E');
    x = draw(state, 8);
    z = draw(state, 3);
    if (form & 2)
        (void)snprintf(key, sizeof key, "'key':'%d,%d'", z ? x | 1 : x, z);
    if (follows)
        (void)snprintf(text, size, ",{%s%s}", door, key);
    else
        (void)snprintf(text, size, "'optional':%s,'consumed':%s,'at':[{%s%s}", draw(state, 3) ? "false" : "true",
                       draw(state, 2) ? "false" : "true", door, key);
}

static void locks_placed_blindly_are_refused_or_can_be_finished(void **state) {
    (void)state;
    int accepted = 0, tries = 40 * seed_count(12);
    for (uint64_t seed = 0, bits = 1; seed < (uint64_t)tries; seed++) {
        char locks[3][128];
        for (int i = 0; i < 3; i++)
            write_lock(locks[i], sizeof locks[i], &bits, i == 1);
        Cooked cooked =
            try_cook(&(StrewCookOptions){.has_seed = true, .seed = (int64_t)seed, .threads = 1},
                     DUNGEON(DRAWN("'S.......E','#.#.#.#.#','#.#.#.#.#'"), LOCK("a", "%s%s]") LOCK("b", "%s]"), ""),
                     locks[0], locks[1], locks[2]);
        if (cooked.level)
            assert_finishable(&cooked);
        else
            assert_contains(cooked.messages, "error: ");
        accepted += cooked.level != NULL;
        cooked_free(&cooked);
    }
    assert_between(accepted, 0.05 * tries, 0.5 * tries);
}

/* The wall between 1,1 and 2,1 is all that keeps the player from going round the first door. */
#define SMALL                                                                                                          \
    DUNGEON(DRAWN("'S....E','#...##','#.#.##'") "'closed':['1,1/E','2,1/E']",                                          \
            LOCK("iron", "'at':[{'door':'1,0/E','key':'1,2'},{'door':'4,0/E','key':'3,2'}]"), "")

static void add_box(Subject *subject, double x, double z, double half_width, double half_depth) {
    subject->solids[subject->solid_count++] =
        (Solid){SOLID_PROP, "box", 0, x, z, 1, 0, half_width, half_depth, 0, .top = 1};
}

static Solid *solid_at(Subject *subject, double x, double z) {
    for (int i = 0; i < subject->solid_count; i++)
        if (hypot(subject->solids[i].x - x, subject->solids[i].z - z) < 0.01)
            return &subject->solids[i];
    fail();
    return NULL;
}

/* Returns what the verifier should say. */
static const char *break_plan(Subject *subject, int how) {
    static const int doors[][2] = {{1, 7}, {1, 2}, {8, 7}};
    StrewLock *locks = subject->locks;
    switch (how) {
    case 0:
        subject->cells[7] |= STREW_EAST;
        subject->cells[8] |= STREW_WEST;
        return "walked around";
    case 1:
        locks[0].key = 8;
        return "stranded";
    case 2:
        subject->layout.exit = 3;
        return "without a required lock";
    case 3:
        locks[1].optional = true;
        return "out of reach with every required door open";
    case 4: /* One key at the start for two doors, and the other key behind just one of them. */
        locks[1] = (StrewLock){2, "iron", {1, 7}, 3, true, true, false, doors[0], 1};
        locks[0] = (StrewLock){1, "iron", {1, 2}, 0, false, true, false, doors[1], 1};
        return "stranded";
    case 5: /* A shortcut that opens from the wrong side. */
        subject->cells[7] |= STREW_EAST;
        subject->cells[8] |= STREW_WEST;
        locks[subject->lock_count++] = (StrewLock){3, "back", {8, 7}, -1, true, false, false, doors[2], 1};
        return "walked around";
    default:
        subject->cells[7] |= STREW_EAST;
        return "from one cell only";
    }
}

static void add_chest(Subject *subject, double x, double z) {
    add_box(subject, x, z, 0.3, 0.3);
    subject->solids[subject->solid_count - 1].is_goal = true;
}

/* Returns NULL for a change that leaves the level sound. */
static const char *break_dressing(Subject *subject, int how) {
    switch (how) {
    case 0:
        add_box(subject, 14, 6, 1.2, 0.3);
        return "key is out of reach";
    case 1:
        add_box(subject, 14, 6, 1, 0.3);
        return NULL;
    case 2:
        solid_at(subject, 8, 6)->half_width = 0.5;
        return "walked around";
    case 3:
        solid_at(subject, 8, 2)->half_width = 0.5;
        return "walked around";
    case 4: /* The first key, behind its own door. */
        solid_at(subject, 6, 10)->x = 14;
        return "stranded";
    case 5: /* Nothing needs this cell. */
        add_box(subject, 10, 5, 1.6, 0.1);
        return NULL;
    case 6:
        add_box(subject, 20.8, 2, 0.1, 1.7);
        return "the exit is out of reach";
    case 7: /* Just behind a wall. */
        add_chest(subject, 18, 4.5);
        return "box is out of reach";
    case 8:
        add_chest(subject, 18, 3.4);
        return NULL;
    case 9:
        solid_at(subject, 8, 6)->top = 0.35;
        return "walked around";
    case 10: /* The plan's own wall stands in. */
        solid_at(subject, 8, 6)->top = 0;
        subject->has_walls = false;
        return NULL;
    case 11:
        subject->has_floors = true;
        return "out of reach";
    default: /* The player begins behind the first door. */
        add_box(subject, 14, 2, 0.3, 0.3);
        *solid_at(subject, 14, 2) = (Solid){SOLID_PICKUP, "player", 0, 14, 2, 1, 0, 0.3, 0.3, 0, 1.8, false, true};
        return "walked around";
    }
}

static void the_verifier_rejects_broken_levels(void **state) {
    (void)state;
    enum { BROKEN_PLANS = 7, CHANGED_DRESSINGS = 13 };
    Cooked cooked = cook_text(0, SMALL);
    assert_finishable(&cooked);
    Shapes *shapes = shapes_measure(&cooked, "", 1.8);
    for (int how = 0; how < BROKEN_PLANS + CHANGED_DRESSINGS; how++) {
        Subject subject = subject_of(&cooked, shapes, 0.4);
        const char *expected =
            how < BROKEN_PLANS ? break_plan(&subject, how) : break_dressing(&subject, how - BROKEN_PLANS);
        const char *fault = verify_ways(&subject);
        if (expected ? !fault || !strstr(fault, expected) : fault != NULL)
            fail_msg("case %d gave: %s", how, fault ? fault : "no fault");
        subject_free(&subject);
    }
    Subject subject = subject_of(&cooked, shapes, 0.4);
    add_box(&subject, 7.6, 6, 0.5, 0.5);
    assert_contains(verify_spacing(&subject), "overlap");
    subject_free(&subject);
    shapes_free(shapes);
    cooked_free(&cooked);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_verifier_rejects_broken_levels),
        cmocka_unit_test(the_shared_city_can_be_finished),
        cmocka_unit_test(the_shared_crypt_can_be_finished),
        cmocka_unit_test(the_example_crypt_can_be_finished),
        cmocka_unit_test(the_example_dungeon_can_be_finished),
        cmocka_unit_test(the_example_keep_can_be_finished),
        cmocka_unit_test(the_demo_can_be_finished),
        cmocka_unit_test(thin_walls_with_every_lock_can_be_finished),
        cmocka_unit_test(blocks_with_every_lock_can_be_finished),
        cmocka_unit_test(a_part_drawn_map_with_framed_doors_can_be_finished),
        cmocka_unit_test(a_level_of_many_windows_can_be_finished),
        cmocka_unit_test(locks_placed_blindly_are_refused_or_can_be_finished),
    };
    if (count > 1)
        cmocka_set_test_filter(words[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
