#include "tests/support/cooking.h"

#include "tests/test.h"

#include <stdio.h>

static int compare_keys(const void *a, const void *b) {
    uint64_t first = ((const Placed *)a)->key, second = ((const Placed *)b)->key;
    return (first > second) - (first < second);
}

static void list_batch(Cooked *cooked, StrewBatch batch) {
    StrewEntity entity = strew_entity(cooked->level, batch.entity);
    double origin[3];
    strew_level_origin(cooked->level, origin);
    for (size_t i = 0; i < (size_t)batch.count; i++) {
        Placed *placed = &cooked->placed[cooked->count++];
        *placed = (Placed){batch.keys[i], batch.rule, entity.name,
                           .material = batch.material < 0 ? "" : strew_entity(cooked->level, batch.material).name};
        for (size_t axis = 0; axis < 3; axis++)
            placed->position[axis] = origin[axis] + batch.translations[3 * i + axis];
        memcpy(placed->rotation, batch.rotations + 4 * i, sizeof placed->rotation);
        memcpy(placed->scale, batch.scales + 3 * i, sizeof placed->scale);
        memcpy(placed->size, entity.size, sizeof placed->size);
        for (int datum = 0; datum < 8 && datum < strew_data_count(cooked->level); datum++)
            placed->data[datum] = batch.data[datum] ? batch.data[datum][i] : 0;
    }
}

static Cooked finish(StrewRuleset *ruleset, const StrewCookOptions *options, StrewDiagnostics *diagnostics) {
    Cooked cooked = {ruleset, .level = strew_cook(ruleset, options, diagnostics)};
    size_t size = 1;
    for (int i = 0; i < strew_diagnostic_count(diagnostics); i++)
        size += strlen(strew_diagnostic(diagnostics, i).text);
    cooked.messages = calloc(size, 1);
    cooked.placed = calloc((size_t)(cooked.level ? strew_placement_count(cooked.level) : 0) + 1, sizeof(Placed));
    assert_true(cooked.messages && cooked.placed);
    for (int i = 0, used = 0; i < strew_diagnostic_count(diagnostics); i++)
        used += snprintf(cooked.messages + used, size - (size_t)used, "%s", strew_diagnostic(diagnostics, i).text);
    strew_diagnostics_free(diagnostics);
    for (int i = 0; cooked.level && i < strew_batch_count(cooked.level); i++)
        list_batch(&cooked, strew_batch(cooked.level, i));
    qsort(cooked.placed, (size_t)cooked.count, sizeof(Placed), compare_keys);
    for (int i = 1; i < cooked.count; i++)
        if (cooked.placed[i].key == cooked.placed[i - 1].key)
            fail_msg("two placements of rule %s have one key", cooked.placed[i].rule);
    return cooked;
}

void restore_quotes(char *text) {
    for (char *quote = text; (quote = strpbrk(quote, "'`")); quote++)
        *quote = *quote == '`' ? '\'' : '"';
}

static Cooked cook_format(const StrewCookOptions *options, const char *format, va_list values) {
    enum { LONGEST = 1 << 20 };
    char *text = malloc(LONGEST);
    assert_non_null(text);
    int size = vsnprintf(text, LONGEST, format, values);
    assert_between(size, 0, LONGEST - 16);
    char *end = strrchr(text, '}');
    if (end && end > text + 1 && !strstr(text, "strew'") && !strstr(text, "strew\""))
        size = (int)(end - text) + snprintf(end, 16, "%s'strew': 1}", end[-1] == ',' ? "" : ",");
    restore_quotes(text);
    StrewDiagnostics *diagnostics = strew_diagnostics_create();
    StrewRuleset *ruleset =
        strew_load_memory(text, (size_t)size, STREW_SCRATCH_FOLDER "/test.jsonc", NULL, diagnostics);
    free(text);
    return finish(ruleset, options, diagnostics);
}

Cooked try_cook(const StrewCookOptions *options, const char *format, ...) {
    va_list values;
    va_start(values, format);
    Cooked cooked = cook_format(options, format, values);
    va_end(values);
    return cooked;
}

static Cooked must_have_cooked(Cooked cooked) {
    if (!cooked.level)
        fail_msg("%s", cooked.messages);
    return cooked;
}

Cooked cook_text(int64_t seed, const char *format, ...) {
    va_list values;
    va_start(values, format);
    Cooked cooked = cook_format(&(StrewCookOptions){.has_seed = true, .seed = seed, .threads = 1}, format, values);
    va_end(values);
    return must_have_cooked(cooked);
}

Cooked cook_file(const char *path, const char *set, const StrewCookOptions *options) {
    StrewDiagnostics *diagnostics = strew_diagnostics_create();
    return must_have_cooked(
        finish(strew_load_file(path, &(StrewLoadOptions){&set, set != NULL}, diagnostics), options, diagnostics));
}

Cooked cook_again(const Cooked *first, int64_t seed) {
    Cooked cooked = finish(first->ruleset, &(StrewCookOptions){.has_seed = true, .seed = seed, .threads = 1},
                           strew_diagnostics_create());
    cooked.ruleset = NULL;
    if (!cooked.level)
        fail_msg("seed %d: %s", (int)seed, cooked.messages);
    return cooked;
}

Cooked cook_ruleset(StrewRuleset *ruleset, const StrewCookOptions *options) {
    Cooked cooked = must_have_cooked(finish(ruleset, options, strew_diagnostics_create()));
    cooked.ruleset = NULL;
    return cooked;
}

void assert_refused(const char *part, const char *format, ...) {
    va_list values;
    va_start(values, format);
    Cooked cooked = cook_format(NULL, format, values);
    va_end(values);
    assert_contains(cooked.messages, part);
    assert_null(cooked.level);
    cooked_free(&cooked);
}

void cooked_free(Cooked *cooked) {
    strew_level_free(cooked->level);
    strew_ruleset_free(cooked->ruleset);
    free(cooked->messages);
    free(cooked->placed);
    *cooked = (Cooked){0};
}

const Placed *cooked_find(const Cooked *cooked, uint64_t key) {
    return bsearch(&(Placed){.key = key}, cooked->placed, (size_t)cooked->count, sizeof(Placed), compare_keys);
}

int cooked_count(const Cooked *cooked, const char *rule, const char *entity) {
    int count = 0;
    for (int i = 0; i < cooked->count; i++)
        count += (!rule || strcmp(cooked->placed[i].rule, rule) == 0) &&
                 (!entity || strcmp(cooked->placed[i].entity, entity) == 0);
    return count;
}

int cooked_datum(const Cooked *cooked, const char *name) {
    for (int i = 0; i < 8 && i < strew_data_count(cooked->level); i++)
        if (strcmp(strew_data_name(cooked->level, i), name) == 0)
            return i;
    fail_msg("the level has no data %s", name);
    return 0;
}

bool placed_same(const Placed *a, const Placed *b, double tolerance) {
    bool same = strcmp(a->entity, b->entity) == 0 && strcmp(a->material, b->material) == 0;
    for (int i = 0; i < 8; i++)
        same &= a->data[i] == b->data[i] && (i > 3 || a->rotation[i] == b->rotation[i]) &&
                (i > 2 || (a->scale[i] == b->scale[i] && fabs(a->position[i] - b->position[i]) <= tolerance));
    return same;
}

void assert_part_of(const Cooked *tile, const Cooked *whole, double tolerance) {
    for (int i = 0; i < tile->count; i++) {
        const Placed *same = cooked_find(whole, tile->placed[i].key);
        assert_non_null(same);
        assert_true(placed_same(&tile->placed[i], same, tolerance));
    }
}

void placed_point(const Placed *placed, double x, double y, double z, double world[3]) {
    const float *turn = placed->rotation;
    double point[3] = {x * placed->scale[0], y * placed->scale[1], z * placed->scale[2]}, cross[3];
    for (int i = 0; i < 3; i++)
        cross[i] = 2 * (turn[(i + 1) % 3] * point[(i + 2) % 3] - turn[(i + 2) % 3] * point[(i + 1) % 3]);
    for (int i = 0; i < 3; i++)
        world[i] = placed->position[i] + point[i] + turn[3] * cross[i] + turn[(i + 1) % 3] * cross[(i + 2) % 3] -
                   turn[(i + 2) % 3] * cross[(i + 1) % 3];
}
