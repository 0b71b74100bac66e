#include "tools/pattern/range.h"

#include "base/hash.h"
#include "base/space/transform.h"
#include "base/text/text.h"

enum { DEFAULT_LENGTHS = 10000, MAX_LENGTHS = 100000, MAX_WORK = 30000000, MAX_ROWS = 200, PIECES_COLUMNS = 60 };

/* The piece that is scaled most in one direction. */
typedef struct {
    double scale;
    int64_t length;
    const char *name; /* NULL if no piece is */
} Worst;

/* Neighbouring lengths that get the same pieces. */
typedef struct {
    int64_t first, last;
    uint64_t hash;
    int pattern, count;
    bool fell_back;
    double min_scale, max_scale;
    const char *pieces;
} Span;

typedef struct {
    Arena *arena;
    ARRAY(Span) spans;
    Worst stretch, squeeze;
    int length_count, fell_back_count;
} Sweep;

/* As in "B A (3) B". */
static const char *list_pieces(Arena *arena, Arena *scratch, const Fit *fit) {
    Writer text = {.arena = scratch};
    int i = 0;
    for (int repeats; i < fit->count && text.used < PIECES_COLUMNS; i += repeats) {
        for (repeats = 1;
             i + repeats < fit->count && strcmp(name_of(&fit->pieces[i]), name_of(&fit->pieces[i + repeats])) == 0;)
            repeats++;
        strewi_write_format(&text, "%s%s", i ? " " : "", name_of(&fit->pieces[i]));
        if (repeats > 1)
            strewi_write_format(&text, " (%d)", repeats);
    }
    write_text(&text, i < fit->count ? " ..." : i ? "" : "nothing");
    return strewi_copy(arena, text.bytes, text.used);
}

/* The index of the first pattern whose rigid items fit. The pieces cannot show it, as a fit may have none. */
static int pattern_used(Arena *scratch, FitRequest request) {
    int index = 0, count = request.pattern_count;
    for (request.pattern_count = 1; index < count - 1 && strewi_fit(scratch, &request).fell_back; index++)
        request.patterns++;
    return index;
}

static void add_fit(Sweep *sweep, Arena *scratch, const FitRequest *request, const Fit *fit) {
    Span span = {request->length,
                 request->length,
                 fit->fell_back,
                 pattern_used(scratch, *request),
                 fit->count,
                 fit->fell_back,
                 INFINITY,
                 0,
                 NULL};
    span.hash = hash_join(span.hash, (uint64_t)span.pattern);
    for (const Piece *piece = fit->pieces; piece < fit->pieces + fit->count; piece++) {
        span.hash = hash_join(span.hash, piece->item ? (uint64_t)piece->item->entity + 1 : 0);
        if (!piece->item)
            continue;
        Worst scaled = {(double)piece->width / (double)piece->item->width, request->length, piece->item->name};
        span.min_scale = min_of(span.min_scale, scaled.scale);
        span.max_scale = max_of(span.max_scale, scaled.scale);
        sweep->stretch = scaled.scale > sweep->stretch.scale ? scaled : sweep->stretch;
        sweep->squeeze = scaled.scale < sweep->squeeze.scale ? scaled : sweep->squeeze;
    }
    if (span.max_scale == 0)
        span.min_scale = span.max_scale = 1;
    sweep->length_count++;
    sweep->fell_back_count += fit->fell_back;
    Span *before = sweep->spans.count ? &sweep->spans.items[sweep->spans.count - 1] : NULL;
    if (before && before->hash == span.hash) {
        before->last = span.last;
        before->min_scale = min_of(before->min_scale, span.min_scale);
        before->max_scale = max_of(before->max_scale, span.max_scale);
        return;
    }
    span.pieces = list_pieces(sweep->arena, scratch, fit);
    PUSH(sweep->arena, sweep->spans, span);
}

#define METRES_TEXT(length) NUMBER_TEXT((double)(length) / MICROMETRES)
#define SCALE_TEXT(scale) NUMBER_TEXT(floor(1e3 * (scale) + 0.5) / 1e3)

static void write_worst(Writer *writer, const char *what, Worst worst, bool as_json) {
    strewi_write_format(writer, as_json ? ",\n \"worst_%s\": " : "worst %s: ", what);
    if (!worst.name) {
        write_text(writer, as_json ? "null" : "none\n");
    } else if (as_json) {
        write_text(writer, "{\"name\": ");
        strewi_write_string(writer, worst.name);
        strewi_write_format(writer, ", \"scale\": %s, \"length\": %s}", NUMBER_TEXT(worst.scale),
                            METRES_TEXT(worst.length));
    } else {
        strewi_write_format(writer, "%s to %s of its width, at %s m\n", worst.name, SCALE_TEXT(worst.scale),
                            METRES_TEXT(worst.length));
    }
}

static void write_json(Writer *writer, const Sweep *sweep) {
    write_text(writer, "{\"spans\": [");
    for (int i = 0; i < sweep->spans.count; i++) {
        const Span *span = &sweep->spans.items[i];
        strewi_write_format(writer,
                            "%s\n  {\"from\": %s, \"to\": %s, \"pattern\": %d, \"fell_back\": %s, \"scale\": [%s, %s], "
                            "\"count\": %d, \"pieces\": ",
                            i ? "," : "", METRES_TEXT(span->first), METRES_TEXT(span->last), span->pattern,
                            span->fell_back ? "true" : "false", NUMBER_TEXT(span->min_scale),
                            NUMBER_TEXT(span->max_scale), span->count);
        strewi_write_string(writer, span->pieces);
        write_text(writer, "}");
    }
    strewi_write_format(writer, "],\n \"lengths\": %d, \"fell_back\": %d", sweep->length_count, sweep->fell_back_count);
}

static void write_table(Writer *writer, const Sweep *sweep) {
    strewi_write_format(writer, "%9s %9s  %-16s %s\n", "from", "to", "scale", "pieces");
    int64_t longest_fallback = 0;
    for (int i = 0; i < sweep->spans.count; i++) {
        const Span *span = &sweep->spans.items[i];
        longest_fallback = span->fell_back ? span->last : longest_fallback;
        if (i >= MAX_ROWS)
            continue;
        strewi_write_format(
            writer, "%9s %9s  %-16s %s", METRES_TEXT(span->first), METRES_TEXT(span->last),
            span->min_scale == span->max_scale
                ? SCALE_TEXT(span->min_scale)
                : strewi_format(sweep->arena, "%s to %s", SCALE_TEXT(span->min_scale), SCALE_TEXT(span->max_scale)),
            span->pieces);
        if (span->pattern && !span->fell_back)
            strewi_write_format(writer, ", by pattern %d", span->pattern + 1);
        write_text(writer, span->fell_back ? ", fell back\n" : "\n");
    }
    if (sweep->spans.count > MAX_ROWS)
        strewi_write_format(writer, "and %d more rows\n", sweep->spans.count - MAX_ROWS);
    strewi_write_format(writer, "\nfell back: %d of %d lengths", sweep->fell_back_count, sweep->length_count);
    if (longest_fallback)
        strewi_write_format(writer, ", up to %s m, where the rigid items do not fit", METRES_TEXT(longest_fallback));
    write_text(writer, "\n");
}

bool strewi_pattern_range(Writer *writer, Diagnostics *diagnostics, FitRequest request, int64_t last, int64_t step,
                          bool as_json) {
    if (!step)
        for (step = MICROMETRES / 100; (last - request.length) / step > DEFAULT_LENGTHS;)
            step *= 10;
    int64_t first = request.length, count = (last - first + step - 1) / step + 1, work = 0;
    if (count > MAX_LENGTHS)
        return strewi_error(diagnostics, NOWHERE, "these are over the limit of %d lengths; take a longer step",
                            MAX_LENGTHS);
    Sweep sweep = {writer->arena, .stretch.scale = 1, .squeeze.scale = 1};
    for (int64_t i = 0; i < count; i++) {
        request.length = i == count - 1 ? last : first + i * step;
        Arena *scratch = strewi_arena_create(writer->arena);
        Fit fit = strewi_fit(scratch, &request);
        work += fit.count;
        /* Longer runs take at least as many pieces, so this is a lower bound on the total work. */
        if (fit.too_many || work + (count - 1 - i) * fit.count > MAX_WORK)
            return strewi_error(diagnostics, NOWHERE,
                                "these lengths would take too many pieces; take a shorter range or a longer step");
        add_fit(&sweep, scratch, &request, &fit);
        strewi_arena_destroy(scratch);
    }
    (as_json ? write_json : write_table)(writer, &sweep);
    write_worst(writer, "stretch", sweep.stretch, as_json);
    write_worst(writer, "squeeze", sweep.squeeze, as_json);
    write_text(writer, as_json ? "}\n" : "");
    return true;
}
