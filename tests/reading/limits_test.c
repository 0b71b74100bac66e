/* Input past each limit of docs/limits.md is refused at once, and long work can be cancelled.
 *
 * Work is counted in calls of `progress`. Loading makes none, so only the limit on memory in main and the time limit in
 * cmake/tests.cmake bound it. */
#include "base/text/text.h"
#include "base/text/writer.h"
#include "tests/arena_fixture.h"
#include "tests/support/cooking.h"

#ifdef __linux__
#include <sys/resource.h>
#endif

#define ENTITIES                                                                                                       \
    "'entities': {'a': {}, 'W': {'kind': 'wall', 'size': [0.001, 1, 1]}, 'cheap': {'cost': 0.000001}, "                \
    "'r': {'kind': 'room', 'cells': [1, 1], 'sockets': {'0,0/N': 'd', '0,0/S': 'd', '0,0/E': 'd'}}}"
#define MAZE "'layout': {'type': 'maze', 'cells': [5, 5]}"
#define RULE(shape, fields) "'shapes': {'s': " shape "}, 'rules': {'x': {'shape': 's', " fields "}}"
#define SCATTER(radius, fields) RULE("{'circle': " #radius "}", "'on': 'area', " fields)

/* A cook calls `progress` after every few milliseconds' worth of work. */
enum { MAX_PROGRESS_CALLS = 4 };

static bool count_call(void *calls, double share) {
    (void)share;
    return ++*(int *)calls <= MAX_PROGRESS_CALLS;
}

static void assert_refused_at_once(const char *part, const char *text) {
    int calls = 0;
    Cooked cooked = try_cook(&(StrewCookOptions){.threads = 1, .progress = count_call, .context = &calls}, "%s", text);
    assert_between(calls, 0, MAX_PROGRESS_CALLS);
    assert_null(cooked.level);
    assert_contains(cooked.messages, part);
    cooked_free(&cooked);
}

static void huge_numbers_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'layout': {'type': 'maze', 'cells': [9000, 9000]}", "limit of 64000000 cells"},
        {"'layout': {'type': 'maze', 'cells': [2000, 2000], 'tiers': 64}", "limit of 64000000 cells"},
        {"'layout': {'type': 'streets', 'cells': [4000, 4000]}", "limit of 250000 junctions"},
        {"'layout': {'type': 'rooms', 'start': 'r', 'rooms': {'r': 1000000}}", "limit of 1000000"},
        {SCATTER(900000, "'place': 'a', 'density': 10000"), "limit of 20000000000"},
        {SCATTER(900000, "'place': 'a', 'spacing': 0.001"), "limit of 20000000000"},
        {SCATTER(100, "'place': 'a', 'density': 10000, 'spacing': 50"), "against one another"},
        {SCATTER(100, "'place': 'a', 'count': 100000000"), "limit of 10000000;"},
        {SCATTER(100, "'place': 'cheap', 'budget': 1000"), "limit of 10000000;"},
        {SCATTER(1e9, "'place': 'a', 'density': 1"), "to 1000000"},
        {RULE("{'path': [[0, 0], [900000, 0]]}", "'on': 'path', 'place': 'a', 'step': 0.001"), "50000000 sites"},
        {RULE("{'polygon': [[0, 0], [90000, 0], [0, 9]]}", "'on': 'wall', 'pattern': '<W>'"), "4000000 pieces"},
        {"'shapes': {'s': {'terrain': 'noise', 'noise': 9, 'bounds': [[0, 0], [9000, 9000]], 'height': 5, "
         "'resolution': 0.01}}",
         "limit of 32768 steps"},
        {MAZE ", 'rules': {'x': {'on': 'wall', 'pattern': '[W]10001<W>'}}", "limit of 10000"},
        {MAZE ", 'rules': {'x': {'on': 'wall', 'stack': '<W>', 'storeys': 1001}}", "to 1000"},
        {MAZE ", 'rules': {'x': {'on': 'floor', 'place': 'a', 'offset': [1e9, 0, 0]}}", "to 100000"},
        {MAZE ", 'grid': {'cell': 0.0001}", "from 0.01"}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_refused_at_once(cases[i][1], strewi_format(arena, "{" ENTITIES ", %s}", cases[i][0]));
}

/* `item` may print its number, and then the next. */
static const char *repeated(const char *before, const char *item, int count, const char *after) {
    Writer text = {.arena = arena};
    write_text(&text, before);
    for (int i = 0; i < count; i++)
        strewi_write_format(&text, item, i, i + 1);
    write_text(&text, after);
    return strewi_copy(arena, text.bytes, text.used);
}

static void long_lists_and_deep_nests_are_refused(void **state) {
    (void)state;
    assert_refused_at_once("more than 64 deep", repeated("{'params': {'p': ", "[", 100000, "}}"));
    assert_refused_at_once("limit of 4096", repeated("{'params': {", "'p%d': 1,", 30000, "}}"));
    assert_refused_at_once("limit of 32000", repeated("{'entities': {", "'e%d': {},", 32001, "}}"));
    assert_refused_at_once("limit of 4096", repeated("{" MAZE ", " ENTITIES ", 'rules': {",
                                                     "'x%d': {'on': 'floor', 'place': 'a'},", 4097, "}}"));
    assert_refused_at_once(
        "limit of 4096 bytes",
        repeated("{" MAZE ", " ENTITIES ", 'rules': {'x': {'on': 'wall', 'pattern': '", "[W]", 2000, "<W>'}}}"));
}

static bool refuse(void *calls, double share) {
    assert_near(share, 0, 0);
    ++*(int *)calls;
    return false;
}

static void planning_and_settling_can_be_cancelled(void **state) {
    (void)state;
    static const char *const cases[] = {"'layout': {'type': 'maze', 'cells': [800, 800]}",
                                        "'layout': {'type': 'rooms', 'start': 'r', 'rooms': {'r': 50000}}",
                                        SCATTER(1000, "'place': 'a', 'count': 5000000")};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        int calls = 0;
        Cooked cooked =
            try_cook(&(StrewCookOptions){.progress = refuse, .context = &calls}, "{" ENTITIES ", %s}", cases[i]);
        assert_contains(cooked.messages, "cancelled");
        assert_null(strstr(cooked.messages, "memory"));
        assert_int_equal(calls, 1);
        cooked_free(&cooked);
    }
}

int main(void) {
#if defined(__linux__) && !defined(STREW_SEPARATE_ALLOCATIONS)
    setrlimit(RLIMIT_DATA, &(struct rlimit){1 << 30, 1 << 30});
#endif
    const struct CMUnitTest tests[] = {TEST(huge_numbers_are_refused), TEST(long_lists_and_deep_nests_are_refused),
                                       TEST(planning_and_settling_can_be_cancelled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
