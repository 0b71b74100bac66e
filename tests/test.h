/* What every test includes: cmocka 1.1.5 or 2, and the assertions that the two lack or spell differently.
 *
 * The build defines STREW_SOURCE_FOLDER, STREW_COMMAND (the path of the command) and STREW_SCRATCH_FOLDER, a folder
 * that exists, keeps the files of earlier runs and is shared by test programs that run at the same time. */
#ifndef STREW_TESTS_TEST_H
#define STREW_TESTS_TEST_H

/* cmocka.h needs these before it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Kits, sample models and rulesets that are kept beside the repository. */
#define SHARED_FOLDER STREW_SOURCE_FOLDER "/../shared"

#ifdef __clang_analyzer__
/* cmocka does not declare that a failure never returns, so the analyser would follow paths that cannot run. */
#undef assert_true
#undef assert_false
#undef assert_non_null
#undef fail
#define assert_true(condition) ((condition) ? (void)0 : abort())
#define assert_false(condition) assert_true(!(condition))
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define fail() abort()
#endif

static inline void check_between(double value, double min, double max, const char *file, int line) {
    if (!(value >= min && value <= max)) {
        print_error("%.17g is not between %.17g and %.17g\n", value, min, max);
        _fail(file, line);
    }
}

static inline void check_near(double value, double expected, double tolerance, const char *file, int line) {
    check_between(value, expected - tolerance, expected + tolerance, file, line);
}

static inline void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part)) {
        print_error("\"%s\" is not in \"%s\"\n", part, text ? text : "(null)");
        _fail(file, line);
    }
}

/* Both ends are allowed. Use it for assert_in_range, which cmocka 2 deprecates. */
#define assert_between(value, min, max) check_between((double)(value), (double)(min), (double)(max), __FILE__, __LINE__)
/* Fails on NaN. Use it for assert_double_equal, which cmocka 1.1.5 lacks. */
#define assert_near(value, expected, tolerance)                                                                        \
    check_near((double)(value), (double)(expected), (double)(tolerance), __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

/* Ends the calling test as skipped, and says why, if SHARED_FOLDER is missing. */
static inline void skip_without_shared(void) {
    struct stat facts;
    if (stat(SHARED_FOLDER, &facts) != 0) {
        print_message("skipped: there is no folder %s\n", SHARED_FOLDER);
        skip();
    }
}

#endif
