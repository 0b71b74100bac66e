#include "tools/pattern/pattern.h"

#include "base/space/transform.h"
#include "base/text/text.h"
#include "tools/pattern/range.h"

enum { DRAWN_COLUMNS = 100, MAX_LISTED = 200 };

static int64_t micrometres(double metres) {
    return metres >= 1e-3 && metres <= 1e6 ? (int64_t)(metres * MICROMETRES + 0.5) : 0;
}

static bool set_widths(Arena *arena, Diagnostics *diagnostics, const StrewPatternOptions *options, Pattern *pattern) {
    bool known = true;
    for (PatternItem *item = pattern->items; item < pattern->items + pattern->item_count; item++) {
        Suggestion suggestion = {.misspelt = item->name};
        item->entity = -1;
        for (int i = 0; i < options->width_count; i++) {
            strewi_suggestion_offer(&suggestion, options->widths[i].name);
            item->entity = strcmp(options->widths[i].name, item->name) == 0 ? i : item->entity;
        }
        if (item->entity < 0)
            known = strewi_error(diagnostics, item->location,
                                 "\"%s\" is not registered; give its width with --width %s=METRES%s", item->name,
                                 item->name, strewi_suggestion_text(arena, &suggestion));
        else if (!(item->width = micrometres(options->widths[item->entity].width)))
            known = strewi_error(diagnostics, item->location, "the width of \"%s\" must be from 0.001 to 1000000 m",
                                 item->name);
    }
    return known;
}

static void write_list(Writer *writer, const Fit *fit) {
    write_text(writer, "[");
    for (int i = 0; i < fit->count; i++) {
        write_text(writer, i ? ", {\"name\": " : "{\"name\": ");
        strewi_write_string(writer, name_of(&fit->pieces[i]));
        write_text(writer, ", \"start\": ");
        strewi_write_exact(writer, (double)fit->pieces[i].start / MICROMETRES);
        write_text(writer, ", \"width\": ");
        strewi_write_exact(writer, (double)fit->pieces[i].width / MICROMETRES);
        write_text(writer, "}");
    }
    write_text(writer, "]\n");
}

/* Each piece starts with a bar, and has as much of its name as there is room for. */
static void write_strip(Writer *writer, const Fit *fit) {
    int column = 0;
    double scale = min_int(DRAWN_COLUMNS, max_int(8 * fit->count, 40)) / (double)fit->length;
    for (const Piece *piece = fit->pieces; piece < fit->pieces + fit->count; piece++) {
        int start = (int)((double)piece->start * scale + 0.5),
            end = (int)((double)(piece->start + piece->width) * scale + 0.5);
        const char *name = name_of(piece);
        for (; column < end; column++) {
            size_t length = column > start ? (size_t)strewi_character_length(name, strlen(name)) : 0;
            strewi_write(writer,
                         length            ? name
                         : column == start ? "|"
                         : column < start  ? " "
                                           : "_",
                         length ? length : 1);
            name += length;
        }
    }
    write_text(writer, "|\n");
}

static void write_drawing(Writer *writer, const Fit *fit) {
    write_strip(writer, fit);
    strewi_write_format(writer, "\n%10s %10s %10s  %s\n", "start", "width", "scale", "name");
    for (const Piece *piece = fit->pieces; piece < fit->pieces + min_int(fit->count, MAX_LISTED); piece++)
        strewi_write_format(
            writer, "%10s %10s %10s  %s\n", NUMBER_TEXT((double)piece->start / MICROMETRES),
            NUMBER_TEXT((double)piece->width / MICROMETRES),
            piece->item ? NUMBER_TEXT(floor(1e3 * (double)piece->width / (double)piece->item->width + 0.5) / 1e3) : "",
            name_of(piece));
    if (fit->count > MAX_LISTED)
        strewi_write_format(writer, "and %d more\n", fit->count - MAX_LISTED);
}

static bool read_pattern(Arena *arena, Diagnostics *diagnostics, const StrewPatternOptions *options, const char *text,
                         Pattern *pattern) {
    /* Parsed as a JSON string, so that errors point at the same columns as in a ruleset. */
    Writer quoted = {.arena = arena};
    strewi_write_string(&quoted, text ? text : "");
    Source *source = ALLOCATE(arena, Source, 1);
    *source = (Source){"pattern", strewi_copy(arena, quoted.bytes, quoted.used), (int)quoted.used};
    const Json *string = strewi_json_parse(arena, diagnostics, source);
    return string && strewi_pattern_parse(arena, diagnostics, string, pattern) &&
           set_widths(arena, diagnostics, options, pattern);
}

bool strewi_write_pattern(Writer *writer, Diagnostics *diagnostics, const StrewPatternOptions *options) {
    Arena *arena = writer->arena;
    int count = 1 + max_int(options->fallback_count, 0);
    Pattern *patterns = ALLOCATE(arena, Pattern, count);
    for (int i = 0; i < count; i++)
        if (!read_pattern(arena, diagnostics, options, i ? options->fallbacks[i - 1] : options->pattern, &patterns[i]))
            return false;
    FitRequest request = {patterns,
                          count,
                          options->fit ? strewi_find_word(strewi_fit_names, options->fit) : FIT_DEFAULT,
                          options->symmetric,
                          micrometres(options->length),
                          0};
    if (request.mode < 0)
        return strewi_error(diagnostics, NOWHERE, "there is no fit \"%s\"; use %s", options->fit,
                            strewi_list_words(arena, strewi_fit_names));
    if (!request.length)
        return strewi_error(diagnostics, NOWHERE, "the length must be from 0.001 to 1000000 m");
    if (options->last_length != 0) {
        int64_t last = micrometres(options->last_length), step = micrometres(options->step);
        if (last < request.length || (options->step != 0 && !step))
            return strewi_error(diagnostics, NOWHERE,
                                "the lengths must rise to at most 1000000 m, in steps of at least 0.001 m");
        return strewi_pattern_range(writer, diagnostics, request, last, step, options->as_json);
    }
    Fit fit = strewi_fit(arena, &request);
    if (fit.too_many)
        return strewi_error(diagnostics, NOWHERE, "this would take over the limit of %d pieces", MAX_PIECES);
    if (fit.fell_back)
        strewi_warning(diagnostics, NOWHERE, "the rigid items do not fit %s m, so the first fill takes the whole run",
                       NUMBER_TEXT(options->length));
    (options->as_json ? write_list : write_drawing)(writer, &fit);
    return true;
}
