#include "base/exact_floats.h"
#include "base/hash.h"
#include "tests/arena_fixture.h"

static const char *text_of(Writer *writer, const float *values, int count) {
    writer->used = 0;
    strewi_write_exact_floats(writer, values, count);
    strewi_write(writer, "", 1);
    return writer->bytes;
}

static void familiar_numbers_are_short(void **state) {
    (void)state;
    Writer writer = {.arena = arena};
    const float values[] = {0, -0.0F, 1, -2.5F, 0.1F, 1234.56F, 0.70710678F, 1e-5F, 16777216, 0.001F, 100000};
    assert_string_equal(text_of(&writer, values, COUNT_OF(values)),
                        "0,0,1,-2.5,0.1,1234.56,0.70710677,0.00001,16777216,0.001,100000");
    assert_string_equal(text_of(&writer, values, 0), "");
}

static void check_round_trip(Writer *writer, const uint32_t *patterns, int count) {
    float values[600];
    for (int i = 0; i < count; i++) {
        memcpy(&values[i], &patterns[i], sizeof values[i]);
        values[i] = isfinite(values[i]) ? values[i] : 0;
    }
    const char *text = text_of(writer, values, count);
    for (int i = 0; i < count; i++) {
        char *end;
        float own;
        assert_true(strtof(text, &end) == values[i]);
        assert_true((float)strtod(text, NULL) == values[i]);
        const char *own_end = strewi_parse_plain_float(text, &own);
        assert_true(own_end ? own_end == end && own == values[i] : fabsf(values[i]) > 1e8 || fabsf(values[i]) < 1e-5);
        assert_int_equal(*end, i + 1 < count ? ',' : '\0');
        text = end + 1;
    }
}

static void every_float_reads_back(void **state) {
    (void)state;
    Writer writer = {.arena = arena};
    uint32_t patterns[600];
    for (uint32_t exponent = 0; exponent < 255; exponent++) {
        for (uint32_t i = 0; i < 600; i++)
            patterns[i] =
                i < 20 ? (exponent << 23) + i - 10 : ((uint32_t)hash_join(exponent, i) & 0x807fffffU) | exponent << 23;
        check_round_trip(&writer, patterns, 600);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(familiar_numbers_are_short), TEST(every_float_reads_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
