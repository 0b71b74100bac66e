/* A fresh arena and an empty list of diagnostics for each test that is listed with TEST. */
#ifndef STREW_TESTS_ARENA_FIXTURE_H
#define STREW_TESTS_ARENA_FIXTURE_H

#include "base/diagnostics.h"
#include "tests/test.h"

static Arena *arena;
static Diagnostics diagnostics;

static int set_up(void **state) {
    (void)state;
    arena = strewi_arena_create(NULL);
    return arena ? 0 : -1;
}

static int tear_down(void **state) {
    (void)state;
    strewi_diagnostics_clear(&diagnostics);
    strewi_arena_destroy(arena);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

#endif
