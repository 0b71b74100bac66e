#include "base/hash.h"
#include "base/text/text.h"
#include "base/text/writer.h"
#include "grammar/fit.h"
#include "tests/arena_fixture.h"

#define METRES(value) ((int64_t)((value) * (double)MICROMETRES + 0.5))
#define LONGEST_RUN INT64_C(1000000000000)

/* Parses a pattern as if it stood alone in a file, in quotes. */
static bool parse(const char *text, Pattern *pattern) {
    Source *source = ALLOCATE(arena, Source, 1);
    *source = (Source){"test", strewi_format(arena, "\"%s\"", text), (int)strlen(text) + 2};
    strewi_diagnostics_clear(&diagnostics);
    return strewi_pattern_parse(arena, &diagnostics, &(Json){JSON_STRING, .text = text, .location = {source, 0}},
                                pattern);
}

static const char *repeat(const char *text, int count) {
    Writer writer = {.arena = arena};
    for (int i = 0; i < count; i++)
        write_text(&writer, text);
    return strewi_copy(arena, writer.bytes, writer.used);
}

static void blocks_and_items_are_read(void **state) {
    (void)state;
    Pattern pattern;
    assert_true(parse(" [ A - B2 ] 12\t<wall.old_3 *>[D]", &pattern));
    const PatternBlock blocks[] = {{false, 12, 0, 2}, {true, 1, 2, 1}, {false, 1, 3, 1}};
    assert_int_equal(pattern.block_count, COUNT_OF(blocks));
    for (int i = 0; i < COUNT_OF(blocks); i++) {
        assert_int_equal(pattern.blocks[i].is_fill, blocks[i].is_fill);
        assert_int_equal(pattern.blocks[i].repeats, blocks[i].repeats);
        assert_int_equal(pattern.blocks[i].first, blocks[i].first);
        assert_int_equal(pattern.blocks[i].count, blocks[i].count);
    }
    const char *const names[] = {"A", "B2", "wall.old_3", "D"};
    const int offsets[] = {4, 8, 17, 31};
    assert_int_equal(pattern.item_count, COUNT_OF(names));
    for (int i = 0; i < COUNT_OF(names); i++) {
        assert_string_equal(pattern.items[i].name, names[i]);
        assert_int_equal(pattern.items[i].varies, i == 2);
        assert_int_equal(pattern.items[i].location.offset, offsets[i]);
    }
}

static void names_may_be_in_any_script(void **state) {
    (void)state;
    const char *const names[] = {"Tür", "стена", "壁", "दीवार", "2", "3x4"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        Pattern pattern;
        assert_true(parse(strewi_format(arena, "[%s]2<%s*>", names[i], names[i]), &pattern));
        assert_string_equal(pattern.items[1].name, names[i]);
        assert_int_equal(pattern.blocks[0].repeats, 2);
    }
}

static void each_mistake_has_its_message_and_caret(void **state) {
    (void)state;
    static const struct {
        const char *text;
        int character;
        const char *message;
    } corpus[] = {
        {"<*>", 1, "this star follows no name; write <A*>"},
        {"[*]", 1, "this star follows no name; write [A*]"},
        {"<A>2", 3, "a fill takes no count"},
        {"<A><B>", 3, "two fills cannot touch"},
        {"[A-B]2", 0, "this pattern has no fill"},
        {"[A]0<B>", 3, "a count of 0"},
        {"[A]000<B>", 3, "a count of 0"},
        {"[A]10001<B>", 3, "over the limit of 10000"},
        {"[A]99999999999999999999<B>", 3, "over the limit of 10000"},
        {"", 0, "this pattern is empty"},
        {"  ", 0, "this pattern is empty"},
        {"Wall", 0, "this name is outside any block"},
        {"[A]x2<B>", 3, "this name is outside any block"},
        {"2[A]<B>", 0, "a count belongs right after a rigid block"},
        {"[A]1 2<B>", 5, "a count belongs right after a rigid block"},
        {"<A>*", 3, "a star belongs after a name"},
        {"<A**>", 3, "a name takes one star"},
        {"<A-*>", 3, "this star follows no name"},
        {"[A]-<B>", 3, "a dash only joins names inside a block"},
        {"<A--B>", 3, "a name is missing before this dash"},
        {"<-A>", 1, "a name is missing before this dash"},
        {"<A->", 3, "a name is missing after the last dash"},
        {"<Old Wall>", 5, "two names need a dash"},
        {"<A*B>", 3, "two names need a dash"},
        {"<A>[]", 4, "this block is empty"},
        {"<A>]", 3, "this ] closes no block; remove it, or open the block with ["},
        {"<A>>", 3, "this > closes no block; remove it, or open the block with <"},
        {"[A-B>", 4, "this > does not match the [ that opens the block; write ]"},
        {"<A]", 2, "this ] does not match the < that opens the block; write >"},
        {"[A]<B", 3, "this block is never closed; end it with >"},
        {"[[A-B]<C", 1, "blocks do not nest; close the open one with ]"},
        {"<A–B>", 2, "this is an en dash; write - instead"},
        {"<Tür—B>", 4, "this is an em dash; write - instead"},
        {"<A>\xc2\xa0[B]", 3, "this is a no-break space"},
        {"＜A＞", 0, "this is a full-width bracket; write < instead"},
        {"<A,B>", 2, "this is a comma; write - instead"},
        {"(A)<B>", 0, "this is a round bracket; write [ or < instead"},
        {"<A$>", 2, "\"$\" cannot be part of a pattern"},
        {"<A→B>", 2, "\"→\" cannot be part of a pattern"},
        {"<A\xff>", 2, "this is not UTF-8 text"},
    };
    for (int i = 0; i < COUNT_OF(corpus); i++) {
        Pattern pattern;
        assert_false(parse(corpus[i].text, &pattern));
        assert_int_equal(diagnostics.count, 1);
        assert_contains(diagnostics.items[0].text, corpus[i].message);
        assert_contains(diagnostics.items[0].text, strewi_format(arena, "test:1:%d:", corpus[i].character + 2));
    }
}

static void a_pattern_has_a_longest_length(void **state) {
    (void)state;
    Pattern pattern;
    assert_true(parse(strewi_format(arena, "<%s>", repeat("A", LONGEST_PATTERN - 2)), &pattern));
    assert_false(parse(strewi_format(arena, "<%s>", repeat("A", LONGEST_PATTERN - 1)), &pattern));
    assert_contains(diagnostics.items[0].message, "over the limit of 4096 bytes");
}

/* "Empty" is the explanation of last resort, so any other text that gets it has slipped past the scan. */
static void every_refusal_is_explained(void **state) {
    (void)state;
    static const char alphabet[] = "A2[]<>-* ";
    for (int code = 0; code < 9 * 9 * 9 * 9; code++) {
        const char text[] = {alphabet[code % 9], alphabet[code / 9 % 9], alphabet[code / 81 % 9], alphabet[code / 729],
                             '\0'};
        Pattern pattern;
        if (!parse(strewi_format(arena, code % 2 ? "[A]%s" : "<A%s>", text), &pattern))
            assert_null(strstr(diagnostics.items[0].message, "pattern is empty"));
    }
}

static int64_t width_of(char name) {
    switch (name) {
    case 'A':
        return METRES(2);
    case 'B':
        return METRES(1);
    case 'C':
        return METRES(4);
    case 'D':
        return METRES(3);
    case 'E':
        return METRES(5);
    case 'H':
        return LONGEST_RUN;
    case 'T':
        return 1;
    default:
        return 0;
    }
}

/* `list` holds up to four patterns, with | between them. */
static Fit fit_list(const char *list, FitRequest request) {
    Pattern *patterns = ALLOCATE(arena, Pattern, 4);
    for (size_t length; *list; list += length + (list[length] == '|')) {
        length = strcspn(list, "|");
        Pattern *pattern = &patterns[request.pattern_count++];
        assert_true(parse(strewi_copy(arena, list, length), pattern));
        for (int i = 0; i < pattern->item_count; i++)
            pattern->items[i].width = width_of(pattern->items[i].name[0]);
    }
    request.patterns = patterns;
    return strewi_fit(arena, &request);
}

/* Each piece's name, with its width if it was scaled. A filler is ? and a gap is _. A fallback starts with !. */
static const char *describe(Fit fit) {
    const char *text = fit.fell_back ? " !" : "";
    int64_t end = 0;
    for (int i = 0; i <= fit.count; i++) {
        Piece piece = i < fit.count ? fit.pieces[i] : (Piece){.start = fit.length};
        if (piece.start != end)
            text = strewi_format(arena, "%s _%s", text, NUMBER_TEXT((double)(piece.start - end) / MICROMETRES));
        if (i < fit.count)
            text = strewi_format(arena, "%s %s", text, piece.item ? piece.item->name : "?");
        if (i < fit.count && (!piece.item || piece.width != piece.item->width))
            text = strewi_format(arena, "%s%s", text, NUMBER_TEXT((double)piece.width / MICROMETRES));
        end = piece.start + piece.width;
    }
    return text + (*text == ' ');
}

static const char *plain(const char *list, FitMode mode, double metres) {
    return describe(fit_list(list, (FitRequest){.mode = (int)mode, .length = METRES(metres)}));
}

static const char *symmetric(const char *list, FitMode mode, double metres) {
    return describe(fit_list(list, (FitRequest){.mode = (int)mode, .length = METRES(metres), .symmetric = true}));
}

static const char *counted(const char *list, int count, bool is_symmetric) {
    return describe(fit_list(list, (FitRequest){.item_count = count, .symmetric = is_symmetric}));
}

static void rigid_items_keep_their_width_and_fills_share_the_rest(void **state) {
    (void)state;
    assert_string_equal(plain("[A-B]2<A*>", FIT_STRETCH, 10), "A B A B A A");
    assert_string_equal(plain("[A-B]2<A*>", FIT_STRETCH, 10.5), "A B A B A2.25 A2.25");
    assert_string_equal(plain("<A>[D]<A>", FIT_STRETCH, 12), "A2.25 A2.25 D A2.25 A2.25");
    assert_string_equal(plain("<A>[D]<B>", FIT_STRETCH, 7), "A D B B");
    assert_string_equal(plain("[D]<A>", FIT_STRETCH, 3), "D");
}

static void a_fill_may_stop_after_any_item(void **state) {
    (void)state;
    assert_string_equal(plain("<A-B>", FIT_STRETCH, 5), "A B A");
    assert_string_equal(plain("<A-B>", FIT_STRETCH, 5.25), "A2.1 B1.05 A2.1");
    assert_string_equal(plain("<A-B>", FIT_WHOLE, 5), "A B A");
}

static void stretch_takes_the_count_nearest_by_ratio(void **state) {
    (void)state;
    assert_string_equal(plain("<A>", FIT_STRETCH, 2.82), "A2.82");
    assert_string_equal(plain("<A>", FIT_STRETCH, 2.84), "A1.42 A1.42");
    /* 6 is to 4 as 9 is to 6. */
    assert_string_equal(plain("<C-E>", FIT_STRETCH, 6), "C6");
    assert_string_equal(plain("<C-E>", FIT_STRETCH, 6.03), "C2.68 E3.35");
}

static void stretch_never_squeezes_below_half(void **state) {
    (void)state;
    assert_string_equal(plain("<B-E>", FIT_STRETCH, 2.9), "B2.9");
    assert_string_equal(plain("<B-E>", FIT_STRETCH, 3), "B0.5 E2.5");
    assert_string_equal(plain("[D]<A>", FIT_STRETCH, 4), "D A1");
}

static void an_empty_share_scales_the_whole_run(void **state) {
    (void)state;
    assert_string_equal(plain("[A-B]<A>", FIT_STRETCH, 3.9), "A2.6 B1.3");
    assert_string_equal(plain("<B>[D]<C>", FIT_STRETCH, 5), "B1.25 D3.75");
    assert_string_equal(plain("<A>", FIT_STRETCH, 0.5), "A0.5");
}

static void whole_takes_turns_and_leaves_a_filler(void **state) {
    (void)state;
    assert_string_equal(plain("<A>[D]<B>", FIT_WHOLE, 9), "A A D B B");
    assert_string_equal(plain("<A>[D]<A>", FIT_WHOLE, 10), "A A D A ?1");
    assert_string_equal(plain("<C>[D]<B>", FIT_WHOLE, 10.5), "C D B B B ?0.5");
    assert_string_equal(plain("[B]<A>[B]", FIT_WHOLE, 7.5), "B A A ?1.5 B");
    assert_string_equal(plain("<A>", FIT_WHOLE, 1), "?1");
}

static void space_makes_even_gaps(void **state) {
    (void)state;
    assert_string_equal(plain("<A>", FIT_SPACE, 7), "A _0.5 A _0.5 A");
    assert_string_equal(plain("[B]<C>[B]", FIT_SPACE, 9), "B _1.5 C _1.5 B");
    assert_string_equal(plain("<A>", FIT_SPACE, 3), "_0.5 A _0.5");
    assert_string_equal(plain("<A>", FIT_SPACE, 1), "_1");
}

static void the_default_is_whole_where_that_is_exact(void **state) {
    (void)state;
    assert_string_equal(plain("<A>[D]<A>", FIT_DEFAULT, 9), "A A D A");
    assert_string_equal(plain("<A>[D]<A>", FIT_STRETCH, 9), "A1.5 A1.5 D A1.5 A1.5");
    assert_string_equal(plain("<A>[D]<A>", FIT_DEFAULT, 10), "A1.75 A1.75 D A1.75 A1.75");
}

static void a_list_gives_the_first_pattern_that_fits(void **state) {
    (void)state;
    const char *list = "[C]<A>[C]|[D]<B>[D]<A>";
    assert_string_equal(plain(list, FIT_STRETCH, 8), "C C");
    assert_string_equal(plain(list, FIT_WHOLE, 7), "D B D");
    assert_string_equal(plain(list, FIT_STRETCH, 2.2), "! B1.1 B1.1");
    assert_string_equal(plain(list, FIT_WHOLE, 2.2), "! B B ?0.2");
}

static void items_without_a_width_are_left_out(void **state) {
    (void)state;
    assert_string_equal(plain("[Z-D]<A-Z>", FIT_DEFAULT, 7), "D A A");
    assert_string_equal(plain("[D]<Z>", FIT_STRETCH, 7), "D7");
    assert_string_equal(plain("[D]<Z>", FIT_WHOLE, 7), "D ?4");
    assert_string_equal(plain("<A>[Z]<C>", FIT_STRETCH, 1.5), "A1.5");
    assert_string_equal(plain("<Z>", FIT_STRETCH, 7), "_7");
    assert_string_equal(symmetric("<Z>", FIT_WHOLE, 7), "?7");
}

static void a_number_of_items_is_laid_exactly(void **state) {
    (void)state;
    assert_string_equal(counted("[D]<A-B>[C]", 5, false), "D A B A C");
    assert_string_equal(counted("[D]<A-B>[C]", 2, false), "D C");
    assert_string_equal(counted("[D]<A-B>[C]", 1, false), "! A");
    assert_string_equal(counted("[D]<A-B>", 6, true), "D A B B A D");
    assert_string_equal(counted("<A>[D]", 5, true), "A A D A A");
    assert_string_equal(counted("<A>[D]|<B>", 4, true), "B B B B");
}

static void a_symmetric_run_shares_its_last_block(void **state) {
    (void)state;
    assert_string_equal(symmetric("[B]<A>[D]", FIT_STRETCH, 14), "B A2.25 A2.25 D A2.25 A2.25 B");
    assert_string_equal(symmetric("<A>[B-D]", FIT_STRETCH, 9), "A B D B A");
    assert_string_equal(symmetric("<A-B>", FIT_STRETCH, 5), "A B A");
    assert_string_equal(symmetric("<A-B>", FIT_STRETCH, 6.3), "A2.1 B1.05 B1.05 A2.1");
    assert_string_equal(symmetric("<A>[D]<B>", FIT_STRETCH, 12), "A D B B D A");
    assert_string_equal(symmetric("[B]<A>", FIT_WHOLE, 9), "B ?0.5 A A A ?0.5 B");
    assert_string_equal(symmetric("[B]<A>", FIT_WHOLE, 3), "B ?1 B");
    assert_string_equal(symmetric("<A>[D]", FIT_WHOLE, 9), "A ?1 D ?1 A");
    assert_string_equal(symmetric("<A-B>", FIT_SPACE, 5.5), "A _0.25 B _0.25 A");
    assert_string_equal(symmetric("[D]<A>", FIT_STRETCH, 4), "! A A");
}

static void the_largest_sizes_do_not_overflow(void **state) {
    (void)state;
    const char *widest = strewi_format(arena, "[%sH]10000<H>", repeat("H-", 2000));
    const char *max_blocks = strewi_format(arena, "%s<H>", repeat("[H]10000", 500));
    for (int mode = FIT_DEFAULT; mode <= FIT_SPACE; mode++) {
        FitRequest request = {.mode = mode, .length = LONGEST_RUN, .symmetric = mode % 2};
        assert_string_equal(describe(fit_list(widest, request)), "! H");
        assert_string_equal(describe(fit_list(max_blocks, request)), "! H");
        Fit fit = fit_list("<T>", request);
        assert_true(fit.too_many);
        assert_int_equal(fit.count, 0);
    }
    assert_true(fit_list("<A>", (FitRequest){.item_count = INT32_MAX}).too_many);
    assert_true(fit_list("<T>", (FitRequest){.length = MAX_PIECES + 1}).too_many);
    assert_true(fit_list("<H>", (FitRequest){.item_count = MAX_PIECES}).length == LONGEST_RUN * MAX_PIECES);

    Fit fit = fit_list("<D>", (FitRequest){.mode = FIT_STRETCH, .length = LONGEST_RUN});
    assert_int_equal(fit.count, 333333);
    for (int i = 0; i < fit.count; i++)
        assert_true(fit.pieces[i].start == LONGEST_RUN * i / fit.count);
}

static int draw(uint64_t *stream, int count) {
    *stream = hash_join(*stream, 0);
    return index_of(*stream, count);
}

static Pattern draw_pattern(uint64_t *stream, int unit) {
    Pattern pattern = {ALLOCATE(arena, PatternItem, 15), ALLOCATE(arena, PatternBlock, 5), 0, 1 + draw(stream, 5)};
    int fill = draw(stream, pattern.block_count);
    for (int i = 0; i < pattern.block_count; i++) {
        PatternBlock *block = &pattern.blocks[i];
        *block = (PatternBlock){(i + fill) % 2 == 0, 1, pattern.item_count, 1 + draw(stream, 3)};
        block->repeats += block->is_fill ? 0 : draw(stream, 3);
        for (int j = 0; j < block->count; j++)
            pattern.items[pattern.item_count++].width = (int64_t)unit * (1 + draw(stream, 4 * MICROMETRES / unit));
    }
    return pattern;
}

static void check_cover(Fit fit, const FitRequest *request) {
    int64_t end = 0;
    for (int i = 0; i < fit.count; i++) {
        Piece piece = fit.pieces[i];
        assert_true(piece.width > 0);
        assert_true(request->mode == FIT_SPACE ? piece.start >= end : piece.start == end);
        assert_true(piece.item || request->mode == FIT_WHOLE);
        if (piece.item && (request->mode == FIT_WHOLE || request->mode == FIT_SPACE))
            assert_true(piece.width == piece.item->width);
        else if (piece.item && fit.count > 1)
            assert_true(2 * (piece.width + 1) >= piece.item->width);
        end = piece.start + piece.width;
    }
    assert_true(request->mode == FIT_SPACE && fit.count < 2 ? end <= request->length : end == request->length);
}

/* Every rigid item is there as often as it is written, and each block's items come in written order. */
static void check_order(Fit fit, const Pattern *pattern) {
    int next = 0;
    for (const PatternBlock *block = pattern->blocks; block < pattern->blocks + pattern->block_count; block++) {
        int taken = 0;
        for (; next < fit.count; next++) {
            if (fit.pieces[next].item == &pattern->items[block->first + taken % block->count])
                taken++;
            else if (fit.pieces[next].item)
                break;
        }
        assert_true(block->is_fill || fit.fell_back || taken == block->count * block->repeats);
    }
    assert_int_equal(next, fit.count);
}

static void check_symmetry(Fit fit) {
    for (int i = 0; i < fit.count; i++) {
        Piece piece = fit.pieces[i], twin = fit.pieces[fit.count - 1 - i];
        assert_true(piece.item == twin.item);
        assert_near(piece.width, twin.width, 1);
        assert_near(piece.start, fit.length - twin.start - twin.width, 1);
    }
}

static void seeded_fits_cover_their_runs_in_order(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 20000; seed++) {
        uint64_t stream = seed;
        /* Round sizes reach the ties and exact fits that arbitrary ones miss. */
        int unit = draw(&stream, 2) ? MICROMETRES / 2 : 7;
        Pattern pattern = draw_pattern(&stream, unit);
        FitRequest request = {.patterns = &pattern, .pattern_count = 1, .mode = (int)(seed % 4)};
        request.symmetric = draw(&stream, 2);
        request.length = (int64_t)unit * (1 + draw(&stream, 80 * MICROMETRES / unit));
        Fit fit = strewi_fit(arena, &request);
        check_cover(fit, &request);
        if (request.symmetric)
            check_symmetry(fit);
        else
            check_order(fit, &pattern);
        request.item_count = 1 + draw(&stream, 30);
        assert_int_equal(strewi_fit(arena, &request).count, request.item_count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(blocks_and_items_are_read),
        TEST(names_may_be_in_any_script),
        TEST(each_mistake_has_its_message_and_caret),
        TEST(a_pattern_has_a_longest_length),
        TEST(every_refusal_is_explained),
        TEST(rigid_items_keep_their_width_and_fills_share_the_rest),
        TEST(a_fill_may_stop_after_any_item),
        TEST(stretch_takes_the_count_nearest_by_ratio),
        TEST(stretch_never_squeezes_below_half),
        TEST(an_empty_share_scales_the_whole_run),
        TEST(whole_takes_turns_and_leaves_a_filler),
        TEST(space_makes_even_gaps),
        TEST(the_default_is_whole_where_that_is_exact),
        TEST(a_list_gives_the_first_pattern_that_fits),
        TEST(items_without_a_width_are_left_out),
        TEST(a_number_of_items_is_laid_exactly),
        TEST(a_symmetric_run_shares_its_last_block),
        TEST(the_largest_sizes_do_not_overflow),
        TEST(seeded_fits_cover_their_runs_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
