/* A table as spreadsheets save one (RFC 4180), with any of their separators, in UTF-8 or UTF-16. */
#ifndef STREW_REGISTRY_SHAPES_POINTS_CSV_H
#define STREW_REGISTRY_SHAPES_POINTS_CSV_H

#include "registry/shapes/geojson/geojson.h"

/* Without its quotes and the spaces round it. Within quotes, a quote is still doubled. */
typedef struct {
    const char *text;
    int length;
    bool is_quoted;
} CsvCell;

/* Start with {at, separator}. The text must end in a NUL. */
typedef struct {
    const char *at;
    char separator;
    bool has_ended;   /* the row has, and `at` is the start of the next */
    bool is_unclosed; /* a quote is never closed, or text follows it; `at` is then the end of the text */
} CsvRow;

/* The next cell of a row. Past its end, an empty one. */
CsvCell strewi_csv_cell(CsvRow *row);
const char *strewi_csv_text(Arena *arena, CsvCell cell);
/* Makes a source UTF-8 whose lines end in LF or CRLF, and returns where it starts, after any byte order mark. NULL
 * after an error. */
const char *strewi_csv_decode(Arena *arena, Diagnostics *diagnostics, Source *source);

/* Which columns give the place. */
typedef enum { CSV_LEVEL, CSV_DEGREES, CSV_METRES, CSV_MAP, CSV_UNREAL } CsvSpace;

typedef struct CsvFile {
    char separator;
    bool has_decimal_commas;
    CsvSpace space;
    Names columns;
    Integers rows, placeless; /* where those with a place start, and the others that are not blank */
    ARRAY(double) heights;    /* NaN for none */
    GeoFile map;              /* the `positions` of the rows; and for a map's, all that a projection reads */
} CsvFile;

static inline bool csv_is_map(const CsvFile *file) {
    return file->space != CSV_LEVEL && file->space != CSV_UNREAL;
}

/* NULL after an error, which is reported once. */
const CsvFile *strewi_csv_read(Reader *reader, MapFile *file);

#endif
