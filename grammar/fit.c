/* A fit first settles how many items each block takes and the span that they cover, then lays the pieces.
 *
 * A symmetric run is the pattern followed by its mirror image, the two sharing the last block. Only the first half is
 * laid, and then copied. Scaling rounds down, so what is laid never passes the length, and one piece (with its mirror
 * image) takes up what is missing: the filler, or in a stretched run the few micrometres lost to rounding. */
#include "grammar/fit.h"

#include <assert.h>

const char *const strewi_fit_names[] = {"default", "stretch", "whole", "space", NULL};

/* Longer than any run, and short enough that the blocks of the longest pattern add up without overflow. */
#define TOO_LONG INT64_C(10000000000000)

/* A block, without its items of no width. */
typedef struct {
    const PatternItem **items;
    int64_t *offsets; /* the sum of the sizes before each item, and last of them all */
    int item_count;
    bool is_fill;
    bool is_middle; /* of a symmetric run: it grows from both its ends by turns, as in A, AA, ABA, ABBA */
    int copies;     /* 2 if it has a mirror image */
    int64_t taken, span;
} Part;

/* A pattern on a run. When a number of items is asked for, that is the length, and each item has a size of 1. */
typedef struct {
    Arena *scratch;
    const FitRequest *request;
    int64_t length;
    Part *parts;
    int count;
} Run;

/* value * numerator / denominator, rounded down. The product may pass 64 bits, but an estimate in floating point is
 * within one, and the remainder that corrects it is small enough to survive wrapping. */
static int64_t scale(int64_t value, int64_t numerator, int64_t denominator) {
    int64_t estimate = (int64_t)((double)value * (double)numerator / (double)denominator);
    int64_t remainder = (int64_t)((uint64_t)value * (uint64_t)numerator - (uint64_t)estimate * (uint64_t)denominator);
    return estimate - (remainder < 0) + (remainder >= denominator);
}

/* The first `count` items in written order, repeated as needed. */
static int64_t length_in_order(const Part *part, int64_t count) {
    int64_t cycles = count / part->item_count, cycle = part->offsets[part->item_count];
    return cycles > TOO_LONG / cycle ? TOO_LONG : cycles * cycle + part->offsets[count % part->item_count];
}

static int64_t natural_length(const Part *part, int64_t count) {
    if (part->is_middle)
        return length_in_order(part, count / 2) + length_in_order(part, count - count / 2);
    return length_in_order(part, count);
}

static void take(Part *part, int64_t count) {
    part->taken = count;
    part->span = natural_length(part, count);
}

static int64_t covered_length(const Run *run) {
    int64_t length = 0;
    for (int i = 0; i < run->count; i++)
        length += run->parts[i].copies * run->parts[i].span;
    return length;
}

static int64_t piece_count(const Run *run) {
    int64_t count = 0;
    for (int i = 0; i < run->count; i++)
        count += run->parts[i].copies * run->parts[i].taken;
    return count;
}

static void empty_fills(Run *run) {
    for (int i = 0; i < run->count; i++)
        if (run->parts[i].is_fill)
            take(&run->parts[i], 0);
}

static Part part_of(const Run *run, const Pattern *pattern, PatternBlock block) {
    Part part = {
        .items = ALLOCATE(run->scratch, const PatternItem *, block.count),
        .offsets = ALLOCATE(run->scratch, int64_t, block.count + 1),
        .is_fill = block.is_fill,
        .copies = run->request->symmetric ? 2 : 1,
    };
    for (int i = 0; i < block.count; i++) {
        const PatternItem *item = &pattern->items[block.first + i];
        if (item->width <= 0)
            continue;
        part.items[part.item_count++] = item;
        part.offsets[part.item_count] =
            part.offsets[part.item_count - 1] + (run->request->item_count > 0 ? 1 : item->width);
    }
    if (part.item_count && !part.is_fill)
        take(&part, (int64_t)part.item_count * block.repeats);
    return part;
}

static void share_last_part(Run *run) {
    if (!run->request->symmetric || !run->count)
        return;
    Part *part = &run->parts[run->count - 1];
    part->is_middle = true;
    part->copies = 1;
    take(part, part->is_fill ? 0 : 2 * part->taken - 1);
}

/* Leaves the fills empty. */
static void use_pattern(Run *run, const Pattern *pattern) {
    run->parts = ALLOCATE(run->scratch, Part, pattern->block_count);
    run->count = 0;
    for (int i = 0; i < pattern->block_count; i++) {
        run->parts[run->count] = part_of(run, pattern, pattern->blocks[i]);
        run->count += run->parts[run->count].item_count > 0;
    }
    share_last_part(run);
}

static void keep_first_fill(Run *run) {
    for (; run->count && !run->parts->is_fill; run->count--)
        run->parts++;
    run->count = run->count > 0;
    share_last_part(run);
}

/* The fills take one item each in turn, and one whose next item does not fit drops out. Returns what is left over. */
static int64_t fill_whole(Run *run) {
    empty_fills(run);
    int *growing = ALLOCATE(run->scratch, int, run->count), growing_count = 0;
    for (int i = 0; i < run->count; i++)
        if (run->parts[i].is_fill)
            growing[growing_count++] = i;
    int64_t rest = run->length - covered_length(run);
    for (int64_t turns = 0; growing_count && turns <= MAX_PIECES; turns += growing_count) {
        int kept = 0;
        for (int i = 0; i < growing_count; i++) {
            Part *part = &run->parts[growing[i]];
            int next = (int)(part->is_middle ? part->taken / 2 : part->taken) % part->item_count;
            int64_t size = part->offsets[next + 1] - part->offsets[next];
            if (size * part->copies > rest)
                continue;
            rest -= size * part->copies;
            part->span += size;
            part->taken++;
            growing[kept++] = growing[i];
        }
        growing_count = kept;
    }
    return rest;
}

/* The number of items whose natural length is nearest `share` by ratio, short of squeezing them below half. */
static int64_t nearest_count(const Part *part, int64_t share) {
    int64_t fewer = 0, more = (share / part->offsets[part->item_count] + 1) * part->item_count * 2;
    while (more - fewer > 1) {
        int64_t middle = (fewer + more) / 2;
        if (natural_length(part, middle) <= share)
            fewer = middle;
        else
            more = middle;
    }
    int64_t shorter = natural_length(part, fewer), longer = natural_length(part, more);
    bool more_is_nearer = (double)share * (double)share > (double)shorter * (double)longer;
    return more_is_nearer && longer <= 2 * share ? more : fewer;
}

/* Returns false if a share stayed empty, or there is no fill to take one. */
static bool share_among_fills(Run *run) {
    empty_fills(run);
    int64_t rest = run->length - covered_length(run), shares = 0;
    for (int i = 0; i < run->count; i++)
        shares += run->parts[i].is_fill ? run->parts[i].copies : 0;
    if (!shares)
        return false;
    bool all_taken = true;
    for (Part *part = run->parts; part < run->parts + run->count; part++) {
        if (!part->is_fill)
            continue;
        part->taken = nearest_count(part, rest / shares);
        part->span = part->taken ? rest / shares : 0;
        all_taken &= part->taken > 0;
    }
    return all_taken;
}

static void fill_stretched(Run *run) {
    if (!run->count || share_among_fills(run))
        return;
    int64_t covered = covered_length(run);
    if (covered) {
        for (int i = 0; i < run->count; i++)
            run->parts[i].span = scale(run->parts[i].span, run->length, covered);
        return;
    }
    /* There is nothing to scale, and a squeezed piece is better than a hole in a wall. */
    keep_first_fill(run);
    int64_t count = nearest_count(run->parts, run->length);
    run->parts->taken = count ? count : 1;
    run->parts->span = run->length;
}

/* Returns false, with the last pattern's first fill in use, if none fits. */
static bool choose_pattern(Run *run) {
    assert(run->request->pattern_count > 0);
    for (int i = 0; i < run->request->pattern_count; i++) {
        use_pattern(run, &run->request->patterns[i]);
        if (covered_length(run) <= run->length && (run->request->item_count <= 0 || fill_whole(run) == 0))
            return true;
    }
    keep_first_fill(run);
    return false;
}

/* Settles every part, and returns how the rest of the length is to be dealt with. Nothing is left of a fit that comes
 * out exact, nor of a number of items, so those need no filler. */
static FitMode fill(Run *run) {
    FitMode mode = run->request->item_count > 0 ? FIT_SPACE : (FitMode)run->request->mode;
    if (mode != FIT_STRETCH && fill_whole(run) == 0)
        return FIT_SPACE;
    if (mode == FIT_WHOLE || mode == FIT_SPACE)
        return mode;
    fill_stretched(run);
    return FIT_STRETCH;
}

/* Of the middle part, lays up to and including the piece that the two halves share. */
static void lay_part(Fit *fit, const Part *part, bool stretched) {
    int64_t count = part->is_middle ? part->taken - part->taken / 2 : part->taken;
    int64_t natural = natural_length(part, part->taken), natural_end = 0, start = 0;
    for (int i = 0, next = 0; i < count; i++, next = next + 1 < part->item_count ? next + 1 : 0) {
        natural_end += part->items[next]->width;
        int64_t end = stretched ? scale(natural_end, part->span, natural) : natural_end;
        fit->pieces[fit->count++] = (Piece){.item = part->items[next], .width = end - start};
        start = end;
    }
}

/* The part that the filler goes before: it follows the last fill, but stays outside the middle of a symmetric run. */
static int filler_position(const Run *run) {
    int position = run->count;
    for (int i = 0; i < run->count; i++)
        if (run->parts[i].is_fill)
            position = i + 1;
    return position - (position && run->parts[position - 1].is_middle);
}

/* Lays the pieces of a run, or of its first half. Returns the one that is to take up the missing length, or -1. */
static int lay_parts(Fit *fit, const Run *run, FitMode mode) {
    int filler = mode == FIT_WHOLE ? filler_position(run) : -1, elastic = -1;
    for (int i = 0; i <= run->count; i++) {
        if (i == filler)
            elastic = fit->count++;
        if (i == run->count)
            break;
        lay_part(fit, &run->parts[i], mode == FIT_STRETCH);
        if (mode == FIT_STRETCH && run->parts[i].taken && (run->parts[i].is_fill || elastic < 0))
            elastic = fit->count - 1;
    }
    return elastic;
}

static void mirror(Fit *fit, const Run *run) {
    bool shares_last = fit->count && (!fit->pieces[fit->count - 1].item || run->parts[run->count - 1].taken % 2);
    for (int i = fit->count - 1 - shares_last; i >= 0; i--)
        fit->pieces[fit->count++] = fit->pieces[i];
}

/* Gives each piece its start, with `slack` spread between them, and drops any that rounding left with no width. */
static void line_up(Fit *fit, int64_t slack) {
    int count = fit->count;
    int64_t covered = 0;
    fit->count = 0;
    for (int i = 0; i < count; i++) {
        Piece piece = fit->pieces[i];
        piece.start = covered + (count == 1 ? slack / 2 : slack ? slack * i / (count - 1) : 0);
        covered += piece.width;
        if (piece.width)
            fit->pieces[fit->count++] = piece;
    }
}

static void lay(Fit *fit, const Run *run, FitMode mode) {
    int elastic = lay_parts(fit, run, mode);
    if (run->request->symmetric)
        mirror(fit, run);
    int64_t covered = 0;
    for (int i = 0; i < fit->count; i++)
        covered += fit->pieces[i].width;
    fit->length = run->request->item_count > 0 ? covered : run->length;
    int64_t missing = fit->length - covered;
    if (elastic >= 0) {
        fit->pieces[elastic].width += missing / 2;
        fit->pieces[run->request->symmetric ? fit->count - 1 - elastic : elastic].width += missing - missing / 2;
    }
    line_up(fit, elastic >= 0 ? 0 : missing);
}

Fit strewi_fit(Arena *arena, const FitRequest *request) {
    Run run = {
        .scratch = strewi_arena_create(arena),
        .request = request,
        .length = request->item_count > 0 ? request->item_count : request->length,
    };
    Fit fit = {.length = request->length, .too_many = request->item_count > MAX_PIECES};
    if (!fit.too_many) {
        fit.fell_back = !choose_pattern(&run);
        FitMode mode = fill(&run);
        int64_t count = piece_count(&run) + (mode == FIT_WHOLE ? 1 + request->symmetric : 0);
        fit.too_many = count > MAX_PIECES;
        if (!fit.too_many) {
            fit.pieces = ALLOCATE(arena, Piece, count);
            lay(&fit, &run, mode);
        }
    }
    strewi_arena_destroy(run.scratch);
    return fit;
}
