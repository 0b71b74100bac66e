/* Cooking again gives what a fresh cook gives, whatever has changed, and the listed changes lead from one level to the
 * next. STREW_FIRST_SEED and STREW_SEEDS pick other sequences than the quick share. */
#include "tests/support/cooking.h"
#include "tests/support/files.h"
#include "tests/support/random_levels.h"
#include "tests/test.h"

#include <inttypes.h>
#include <stdio.h>

enum { QUICK_SHARE = 40, STEPS = 14, NAME_SIZE = 64, MESSAGES_SIZE = 1 << 16 };

typedef struct {
    int sequence, step;
    Dice dice;
    RandomLevel source;
    StrewCookOptions options;
    StrewLevel *level; /* the last that cooked */
    char change[256];
} Model;

static struct { int64_t compared, shared, fresh; } totals;

static void require(const Model *model, bool holds, const char *what) {
    if (holds)
        return;
    must_write_text(STREW_SCRATCH_FOLDER "/recook_failure.txt", model->source.text);
    fail_msg("sequence %d, step %d, seed %" PRId64 ", after %s: %s", model->sequence, model->step, model->options.seed,
             model->change, what);
}

static StrewRuleset *load(const Model *model) {
    static char text[sizeof model->source.text + 16];
    snprintf(text, sizeof text, "{'strew': 1, %s", model->source.text + 1);
    restore_quotes(text);
    return strew_load_memory(text, strlen(text), STREW_SCRATCH_FOLDER "/recook.jsonc", NULL, NULL);
}

static StrewLevel *cook(const Model *model, const StrewLevel *earlier, const StrewRuleset *ruleset, char *messages) {
    StrewDiagnostics *list = strew_diagnostics_create();
    StrewLevel *level = strew_recook(earlier, ruleset, &model->options, list);
    messages[0] = 0;
    for (int i = 0; i < strew_diagnostic_count(list); i++)
        snprintf(messages + strlen(messages), MESSAGES_SIZE - strlen(messages), "%s", strew_diagnostic(list, i).text);
    strew_diagnostics_free(list);
    return level;
}

static uint64_t add_bytes(uint64_t sum, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
    return sum;
}

static uint64_t add_name(uint64_t sum, const char *name) {
    return add_bytes(sum, name, strlen(name) + 1);
}

/* Of all that an engine would show of a placement. Minus zero counts as zero, and a quaternion as its opposite. */
static uint64_t checksum(const StrewLevel *level, StrewBatch batch, size_t index) {
    uint64_t sum = add_name(batch.keys[index], strew_entity(level, batch.entity).name), data = 0;
    sum = add_name(sum, batch.material < 0 ? "" : strew_entity(level, batch.material).name);
    for (size_t i = 0; i < 3; i++)
        sum = add_bytes(sum, (float[]){batch.translations[3 * index + i] + 0.0F, batch.scales[3 * index + i]},
                        2 * sizeof(float));
    for (size_t i = 0; i < 16; i++)
        sum = add_bytes(sum, &(float){batch.rotations[4 * index + i / 4] * batch.rotations[4 * index + i % 4] + 0.0F},
                        sizeof(float));
    for (int i = 0; i < strew_data_count(level); i++)
        if (batch.data[i])
            data +=
                add_bytes(add_name(1, strew_data_name(level, i)), &(float){batch.data[i][index] + 0.0F}, sizeof(float));
    return add_bytes(sum, &data, sizeof data);
}

static void compare_levels(const Model *model, const StrewLevel *again, const StrewLevel *fresh) {
    require(model, strew_level_hash(again) == strew_level_hash(fresh), "the hashes differ");
    require(model, strew_batch_count(again) == strew_batch_count(fresh), "the numbers of batches differ");
    for (int i = 0; i < strew_batch_count(fresh); i++) {
        StrewBatch a = strew_batch(again, i), b = strew_batch(fresh, i);
        require(model, a.count == b.count && strcmp(a.rule, b.rule) == 0 && a.mirrored == b.mirrored, "batches differ");
        for (size_t j = 0; j < (size_t)a.count; j++)
            require(model, checksum(again, a, j) == checksum(fresh, b, j), "placements differ");
    }
    for (int i = 0; i < strew_data_count(fresh); i++)
        require(model, strew_data_total(again, i) == strew_data_total(fresh, i), "totals differ");
    char *stats[] = {strew_level_stats(again), strew_level_stats(fresh)};
    require(model, strcmp(stats[0], stats[1]) == 0, "the figures differ");
    strew_text_free(stats[0]);
    strew_text_free(stats[1]);
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Of the placements whose keys are not among the sorted ones. */
static uint64_t sum_without(const StrewLevel *level, const uint64_t *keys, int count) {
    uint64_t sum = 0;
    for (int i = 0; level && i < strew_batch_count(level); i++) {
        StrewBatch batch = strew_batch(level, i);
        for (size_t j = 0; j < (size_t)batch.count; j++)
            sum += bsearch(&batch.keys[j], keys, (size_t)count, sizeof *keys, compare_keys) ? 0
                                                                                            : checksum(level, batch, j);
    }
    return sum;
}

static void check_changes(const Model *model, const StrewLevel *level) {
    StrewChanges *changes = strew_changes(model->level, level, NULL);
    assert_non_null(changes);
    uint64_t *removed = calloc((size_t)changes->removed_count + 1, sizeof *removed);
    assert_non_null(removed);
    memcpy(removed, changes->removed, (size_t)changes->removed_count * sizeof *removed);
    qsort(removed, (size_t)changes->removed_count, sizeof *removed, compare_keys);
    uint64_t sum = sum_without(model->level, removed, changes->removed_count);
    for (const StrewAdded *added = changes->added; added < changes->added + changes->added_count; added++) {
        StrewBatch batch = strew_batch(level, added->batch);
        require(model, batch.keys[added->index] == added->key, "an added placement has another key");
        sum += checksum(level, batch, (size_t)added->index);
    }
    require(model, sum == sum_without(level, removed, 0), "the changes do not lead to the new level");
    free(removed);
    strew_changes_free(changes);
}

static int64_t count_shared(const StrewLevel *earlier, const StrewLevel *level) {
    int64_t count = 0;
    for (int i = 0; earlier && i < strew_batch_count(level); i++)
        for (int j = 0; j < strew_batch_count(earlier); j++)
            count += strew_batch(level, i).keys == strew_batch(earlier, j).keys ? strew_batch(level, i).count : 0;
    return count;
}

/* Returns whether the ruleset cooks. */
static bool cook_both_ways(Model *model) {
    static char messages[2][MESSAGES_SIZE];
    StrewRuleset *ruleset = load(model);
    StrewLevel *again = cook(model, model->level, ruleset, messages[0]),
               *fresh = cook(model, NULL, ruleset, messages[1]);
    strew_ruleset_free(ruleset);
    require(model, strcmp(messages[0], messages[1]) == 0 && !again == !fresh, "the messages differ");
    if (!fresh)
        return false;
    check_changes(model, again);
    totals.compared++;
    totals.shared += count_shared(model->level, again);
    totals.fresh += strew_placement_count(fresh);
    strew_level_free(model->level);
    model->level = again;
    compare_levels(model, again, fresh);
    strew_level_free(fresh);
    return true;
}

/* Most often among the rules, which come last. */
static char *some_letter(Model *model) {
    char *start = dice_roll(&model->dice, 3) ? strstr(model->source.text, "'rules'") : NULL;
    start = start ? start : model->source.text;
    return start + dice_roll(&model->dice, (int)strlen(start));
}

/* Params come first, and only formulas use them. */
static void change_digit(Model *model) {
    const bool of_param = strstr(model->source.text, "'params'") && !dice_roll(&model->dice, 3);
    char *digit =
        strpbrk(of_param ? model->source.text + dice_roll(&model->dice, 45) : some_letter(model), "0123456789");
    if (!digit)
        return;
    *digit = (char)(*digit == '9' || (*digit > '1' && dice_roll(&model->dice, 2)) ? *digit - 1 : *digit + 1);
    snprintf(model->change, sizeof model->change, "a digit in %.60s",
             digit - 30 < model->source.text ? digit : digit - 30);
}

/* The comma or bracket that ends the member or item that starts here. */
static char *end_of_member(char *letter) {
    for (int depth = 0, quoted = 0; *letter && (depth || quoted || !strchr(",]}", *letter)); letter++) {
        quoted ^= *letter == '\'';
        depth += quoted ? 0 : (strchr("[{", *letter) != NULL) - (strchr("]}", *letter) != NULL);
    }
    return letter;
}

/* Takes out a rule, an entity, a field or an item, or lets it change places with the next. */
static void move_member(Model *model, bool removes) {
    static char member[sizeof model->source.text];
    char *start = strchr(some_letter(model), ',');
    char *end = start ? end_of_member(start + 1) : NULL;
    if (!end || !*end || (!removes && *end != ','))
        return;
    size_t size = (size_t)(end - start), moved = removes ? strlen(end) + 1 : (size_t)(end_of_member(end + 1) - end);
    snprintf(model->change, sizeof model->change, "%s %.*s", removes ? "removing" : "moving", (int)size, start);
    memcpy(member, start, size);
    memmove(start, end, moved);
    if (!removes)
        memcpy(start + moved, member, size);
}

static void edit_by_hand(Model *model) {
    if (!strew_batch_count(model->level))
        return;
    Dice *dice = &model->dice;
    StrewBatch batch = strew_batch(model->level, dice_roll(dice, strew_batch_count(model->level)));
    size_t index = (size_t)dice_roll(dice, batch.count);
    char target[NAME_SIZE];
    StrewEdit edit = {(StrewAction)dice_roll(dice, STREW_UNDO),
                      target,
                      strew_entity(model->level, dice_roll(dice, strew_entity_count(model->level))).name,
                      {dice_between(dice, -3, 3), 0, dice_between(dice, -3, 3)},
                      .turn = 0};
    double cell = strew_layout(model->level).cell > 0 ? strew_layout(model->level).cell : 6;
    int x = (int)floor(batch.translations[3 * index] / cell), z = (int)floor(batch.translations[3 * index + 2] / cell);
    if (edit.action >= STREW_REROLL && dice_roll(dice, 3))
        snprintf(target, sizeof target, "%d,%d to %d,%d", x, z, x + dice_roll(dice, 4), z + dice_roll(dice, 4));
    else
        snprintf(target, sizeof target, "%016" PRIx64, batch.keys[index]);
    snprintf(model->change, sizeof model->change, "edit %d of %s, near rule %s", edit.action, target, batch.rule);
    StrewRuleset *ruleset = load(model);
    strew_text_free(strew_edit(ruleset, &model->options, &edit, NULL));
    strew_ruleset_free(ruleset);
}

static void change_options(Model *model) {
    StrewCookOptions *options = &model->options;
    if (dice_roll(&model->dice, 2))
        options->seed++;
    else
        options->threads = 3 - options->threads;
    snprintf(model->change, sizeof model->change, "other options");
}

static void run_sequence(Model *model, int sequence, const char *edits, const char *path) {
    static RandomLevel before;
    *model = (Model){sequence, .dice = {(uint64_t)sequence * 0x9e3779b97f4a7c15U},
                     .options = {true, sequence, .threads = 1}};
    model->options.has_tile = sequence % 8 == 7;
    must_write_text(path, "{\"edits\": {\n}}");
    do {
        (sequence % 3 ? random_town : random_level)(&model->dice, edits, &model->source);
        if (sequence % 5 >= 3)
            random_formulas_add(&model->dice, &model->source);
    } while (!cook_both_ways(model));
    for (model->step = 1; model->step <= STEPS; model->step++) {
        int kind = dice_roll(&model->dice, 12);
        before = model->source;
        if (kind < 4)
            change_digit(model);
        else if (kind < 7)
            move_member(model, kind < 6);
        else if (kind < 11)
            edit_by_hand(model);
        else
            change_options(model);
        if (!cook_both_ways(model))
            model->source = before;
    }
    must_write_text(path, "{\"edits\": {\n}}");
    snprintf(model->change, sizeof model->change, "clearing the edits");
    cook_both_ways(model);
    strew_level_free(model->level);
}

static int setting(const char *name, int otherwise) {
    const char *written = getenv(name);
    return written ? (int)strtol(written, NULL, 10) : otherwise;
}

static void a_recook_equals_a_fresh_cook(void **state) {
    (void)state;
    int first = setting("STREW_FIRST_SEED", 0), count = setting("STREW_SEEDS", QUICK_SHARE);
    char edits[NAME_SIZE], path[sizeof STREW_SCRATCH_FOLDER + NAME_SIZE];
    static Model model;
    snprintf(edits, sizeof edits, "recook_%d.edits.jsonc", first);
    snprintf(path, sizeof path, STREW_SCRATCH_FOLDER "/%s", edits);
    for (int sequence = first; sequence < first + count; sequence++)
        run_sequence(&model, sequence, edits, path);
    print_message("%" PRId64 " levels; %" PRId64 " of %" PRId64 " placements were not cooked again\n", totals.compared,
                  totals.shared, totals.fresh);
    assert_true(totals.shared > totals.fresh / 3 || count < 20);
}

static const char town[] =
    "{'edits': 'recook_town.edits.jsonc', 'layout': {'type': 'maze', 'cells': [300, 300]},"
    "'entities': {'Wall': {'kind': 'wall'}, 'lamp': {'kind': 'light'}},"
    "'rules': {'walls': {'on': 'wall', 'pattern': '<Wall>'}, 'lamps': {'on': 'floor', 'place': 'lamp', 'chance': %g}}}";

static void only_what_a_change_reaches_is_cooked(void **state) {
    (void)state;
    must_write_text(STREW_SCRATCH_FOLDER "/recook_town.edits.jsonc", "{\"edits\": {}}");
    Cooked first = cook_text(0, town, 0.1), more_lamps = cook_text(0, town, 0.2);
    StrewLevel *level = strew_recook(first.level, more_lamps.ruleset, NULL, NULL);
    StrewChanges *changes = strew_changes(first.level, level, NULL);
    assert_int_equal(count_shared(first.level, level), cooked_count(&first, "walls", NULL));
    assert_int_equal(changes->removed_count, 0);
    assert_int_equal(changes->added_count, more_lamps.count - first.count);
    strew_changes_free(changes);
    strew_level_free(level);

    char key[NAME_SIZE];
    snprintf(key, sizeof key, "%016" PRIx64, first.placed[0].key);
    strew_text_free(strew_edit(first.ruleset, NULL, &(StrewEdit){STREW_DELETE, .target = key}, NULL));
    Cooked edited = cook_text(0, town, 0.1);
    level = strew_recook(first.level, edited.ruleset, NULL, NULL);
    changes = strew_changes(first.level, level, NULL);
    assert_true(count_shared(first.level, level) > first.count / 2);
    assert_true(changes->removed_count == 1 && changes->removed[0] == first.placed[0].key && !changes->added_count);
    strew_changes_free(changes);
    strew_level_free(level);
    cooked_free(&first);
    cooked_free(&more_lamps);
    cooked_free(&edited);
}

static void ceilings_follow_a_stack_that_is_not_structure(void **state) {
    (void)state;
    static const char panelled[] =
        "{'layout': {'type': 'drawn', 'map': ['..']}, 'entities': {'panel': {'kind': 'decor', 'size': [4, 3, 0.1]},"
        "'S': {'kind': 'storey', 'pattern': '<panel>', 'ceiling': true}, 'lid': {'kind': 'ceiling'}},"
        "'rules': {'panels': {'on': 'wall', 'stack': '<S>', 'storeys': %d}, 'lids': {'on': 'ceiling', 'place': "
        "'lid'}}}";
    Cooked low = cook_text(0, panelled, 2), high = cook_text(0, panelled, 3);
    StrewLevel *level = strew_recook(low.level, high.ruleset, NULL, NULL);
    assert_int_equal(cooked_count(&high, "lids", NULL), 6);
    assert_int_equal(strew_level_hash(level), strew_level_hash(high.level));
    strew_level_free(level);
    cooked_free(&low);
    cooked_free(&high);
}

static void a_streamed_level_has_no_changes_to_list(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, "{'layout': {'type': 'maze', 'cells': [3, 3]}, 'entities': {'slab': {}},"
                                 "'rules': {'ground': {'on': 'floor', 'place': 'slab'}}}");
    StrewDiagnostics *diagnostics = strew_diagnostics_create();
    StrewLevel *streamed = strew_cook_to_sink(cooked.ruleset, NULL, NULL, NULL, NULL);
    StrewLevel *level = strew_recook(streamed, cooked.ruleset, NULL, NULL);
    assert_int_equal(strew_level_hash(level), strew_level_hash(cooked.level));
    assert_null(strew_changes(streamed, level, diagnostics));
    assert_contains(strew_diagnostic(diagnostics, 0).message, "was streamed");
    strew_diagnostics_free(diagnostics);
    strew_level_free(level);
    strew_level_free(streamed);
    cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_recook_equals_a_fresh_cook),
                                       cmocka_unit_test(only_what_a_change_reaches_is_cooked),
                                       cmocka_unit_test(ceilings_follow_a_stack_that_is_not_structure),
                                       cmocka_unit_test(a_streamed_level_has_no_changes_to_list)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
