/* From a spreadsheet's bytes to its cells. */
#include "registry/shapes/points/csv.h"

static bool ends_cell(const CsvRow *row, char character) {
    return character == row->separator || character == '\n' || !character;
}

static bool is_padding(const CsvRow *row, char character) {
    return character == ' ' || character == '\r' || (character == '\t' && row->separator != '\t');
}

CsvCell strewi_csv_cell(CsvRow *row) {
    const char *at = row->at;
    if (row->has_ended)
        return (CsvCell){at, 0, false};
    while (is_padding(row, *at))
        at++;
    const bool is_quoted = *at == '"';
    const char *start = at + is_quoted, *end;
    if (is_quoted) {
        for (end = start; *end && (*end != '"' || end[1] == '"');)
            end += 1 + (*end == '"');
        for (at = end + (*end == '"'); is_padding(row, *at);)
            at++;
        row->is_unclosed = !*end || !ends_cell(row, *at);
        at += row->is_unclosed ? strlen(at) : 0;
    } else {
        while (!ends_cell(row, *at))
            at++;
        end = at;
    }
    while (start < end && is_padding(row, *start))
        start++;
    while (start < end && is_padding(row, end[-1]))
        end--;
    row->has_ended = *at != row->separator;
    row->at = at + (*at != '\0');
    return (CsvCell){start, (int)(end - start), is_quoted};
}

const char *strewi_csv_text(Arena *arena, CsvCell cell) {
    char *text = strewi_copy(arena, cell.text, (size_t)cell.length), *out = text;
    for (int i = 0; i < cell.length; i += 1 + (cell.is_quoted && cell.text[i] == '"'))
        *out++ = cell.text[i];
    *out = '\0';
    return text;
}

static char *put_character(char *text, uint32_t code) {
    int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    *text++ = (char)((more ? 0xff80U >> more : 0) | code >> 6 * more);
    while (more--)
        *text++ = (char)(0x80 | (code >> 6 * more & 63));
    return text;
}

/* Half a pair of surrogates comes out as malformed UTF-8, and is refused as that. */
static void convert_utf16(Arena *arena, Source *source, bool is_big_endian) {
    const uint8_t *low = (const uint8_t *)source->text + is_big_endian, *high = low + 1 - 2 * is_big_endian;
    char *text = ALLOCATE(arena, char, (int64_t)source->size / 2 * 3 + 1), *out = text;
    for (int i = 2; i + 1 < source->size; i += 2) {
        uint32_t code = (uint32_t)high[i] << 8 | low[i];
        if (code >> 10 == 0x36 && i + 3 < source->size && high[i + 2] >> 2 == 0x37) {
            i += 2;
            code = 0x10000 + ((code & 0x3ff) << 10 | (high[i] & 3U) << 8 | low[i]);
        }
        out = put_character(out, code);
    }
    *source = (Source){source->path, text, (int)(out - text)};
}

const char *strewi_csv_decode(Arena *arena, Diagnostics *diagnostics, Source *source) {
    if (strncmp(source->text, "\xff\xfe", 2) == 0 || strncmp(source->text, "\xfe\xff", 2) == 0)
        convert_utf16(arena, source, source->text[0] == '\xfe');
    char *copy = NULL;
    for (int at = 0, length; at < source->size; at += length) {
        const char *text = source->text + at;
        length = 1;
        if ((unsigned char)*text > '\r' && (unsigned char)*text < 0x80)
            continue;
        length = *text ? strewi_character_length(text, (size_t)(source->size - at)) : 0;
        if (!length) {
            strewi_error(diagnostics, (Location){source, at},
                         "this text is not UTF-8; save the table as \"CSV UTF-8\"");
            return NULL;
        }
        /* Excel's "CSV (Macintosh)" ends its lines so. */
        if (*text == '\r' && text[1] != '\n') {
            source->text = copy = copy ? copy : strewi_copy(arena, source->text, (size_t)source->size);
            copy[at] = '\n';
        }
    }
    return source->text + (strncmp(source->text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
}
