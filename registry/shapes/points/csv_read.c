/* Finds a table's header, and the place of each row. Other cells stay in the text until they are asked for. */
#include "registry/shapes/points/csv.h"

#include "base/text/characters.h"
#include "registry/shapes/properties.h"

enum { MAX_COLUMNS = 4096, MAX_TITLE_ROWS = 20, CENTIMETRES = 100 };
typedef enum { ACROSS, ALONG, UP, AXIS_COUNT } Axis;

/* The first whose two names the header has is taken. */
static const struct {
    CsvSpace space;
    const char *names[AXIS_COUNT][5];
} spaces[] = {
    {CSV_LEVEL, {{"x"}, {"z"}, {"y"}}},
    {CSV_DEGREES, {{"longitude", "lon", "lng", "long"}, {"latitude", "lat"}, {"altitude"}}},
    {CSV_METRES, {{"east", "easting"}, {"north", "northing"}, {"altitude"}}},
    {CSV_MAP, {{"x"}, {"y"}, {"altitude"}}},
    {CSV_UNREAL, {{"Transform"}, {"Name"}, {NULL}}},
};

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Source *source;
    CsvFile *file;
    int columns[AXIS_COUNT]; /* or -1 */
    /* The first of each among the places, or NULL. A doubtful comma could also part thousands. */
    const char *decimal_point, *decimal_comma, *doubtful_comma;
} Scan;

static Location location_of(const Scan *scan, const char *at) {
    return (Location){scan->source, (int)(at - scan->source->text)};
}

/* A heading may give its unit, as in "X (m)". */
static bool is_heading(const char *heading, const char *const *names) {
    char bare[16] = "";
    size_t length = strcspn(heading, " ([");
    const char *unit = heading + length + strspn(heading + length, " ");
    memcpy(bare, heading, length < sizeof bare ? length : 0);
    return strewi_find_word(names, bare) >= 0 && (!*unit || strcmp(unit, "(m)") == 0 || strcmp(unit, "[m]") == 0);
}

static int find_column(const Names *headings, const char *const *names, int first) {
    for (int i = first; i < headings->count; i++)
        if (is_heading(headings->items[i], names))
            return i;
    return -1;
}

/* Returns the index of the row's space, or -1 if it is no header. */
static int try_header(Scan *scan, CsvRow *row) {
    Names *headings = &scan->file->columns;
    for (headings->count = 0; !row->has_ended;) {
        CsvCell cell = strewi_csv_cell(row);
        if (headings->count <= MAX_COLUMNS && !row->is_unclosed)
            PUSH(scan->arena, *headings,
                 strewi_csv_text(scan->arena, (CsvCell){cell.text, min_int(cell.length, 256), cell.is_quoted}));
    }
    for (int i = 0; i < COUNT_OF(spaces) && !row->is_unclosed; i++) {
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            scan->columns[axis] = find_column(headings, spaces[i].names[axis], 0);
        if (scan->columns[ACROSS] >= 0 && scan->columns[ALONG] >= 0)
            return i;
    }
    return -1;
}

static bool check_header(Scan *scan, int space, const char *start) {
    const Names *headings = &scan->file->columns;
    if (headings->count > MAX_COLUMNS)
        return strewi_error(scan->diagnostics, location_of(scan, start),
                            "this table has over the limit of %d columns; delete some", MAX_COLUMNS);
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (find_column(headings, spaces[space].names[axis], scan->columns[axis] + 1) >= 0)
            return strewi_error(scan->diagnostics, location_of(scan, start), "two columns give \"%s\"; rename one",
                                spaces[space].names[axis][0]);
    return true;
}

/* The separator is the one that makes a row into a header, which may lie under a title. Returns the start of the next
 * row, or NULL after an error. */
static const char *read_header(Scan *scan, const char *text) {
    char separators[] = ",;\t|";
    const char *hint = text + (*text == '"');
    if (strncmp(hint, "sep=", 4) == 0 && hint[4] && !strchr("\"\r\n ", hint[4]))
        memcpy(separators, (char[]){hint[4], '\0'}, 2);
    for (const char *separator = separators; *separator; separator++) {
        const char *start = text;
        for (int i = 0; i <= MAX_TITLE_ROWS && *start; i++) {
            CsvRow row = {start, .separator = *separator};
            int space = try_header(scan, &row);
            if (space >= 0) {
                scan->file->separator = *separator;
                scan->file->space = spaces[space].space;
                return check_header(scan, space, start) ? row.at : NULL;
            }
            start = row.at;
        }
    }
    strewi_error(scan->diagnostics, location_of(scan, text),
                 "no header says which columns hold the place; name them x and z, east and north, or longitude and "
                 "latitude");
    return NULL;
}

static bool read_number(Scan *scan, CsvCell cell, int column, double *number) {
    if (!strewi_number_spelt(scan->arena, cell.text, (size_t)cell.length, true, number))
        return strewi_error(
            scan->diagnostics, location_of(scan, cell.text),
            "\"%s\" must be a number, but is \"%s\"; write it as in -1234.5, with no unit and no mark "
            "for thousands",
            scan->file->columns.items[column],
            strewi_csv_text(scan->arena, (CsvCell){cell.text, min_int(cell.length, 200), cell.is_quoted}));
    if (!scan->decimal_point && memchr(cell.text, '.', (size_t)cell.length))
        scan->decimal_point = cell.text;
    if (!scan->decimal_comma && memchr(cell.text, ',', (size_t)cell.length)) {
        if (scan->file->separator == ';' || !strewi_may_be_thousands(cell.text, (size_t)cell.length))
            scan->decimal_comma = cell.text;
        else if (!scan->doubtful_comma)
            scan->doubtful_comma = cell.text;
    }
    return true;
}

/* As exporters/csv.c writes it: in centimetres, with Z up. */
static bool read_transform(Scan *scan, CsvCell cell, double place[AXIS_COUNT]) {
    static const char *const labels[] = {"Translation=(X=", ",Y=", ",Z="};
    const char *at = cell.text, *end = at + cell.length;
    while (at < end && strncmp(at, labels[0], strlen(labels[0])) != 0)
        at++;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        bool is_labelled = at < end && strncmp(at, labels[axis], strlen(labels[axis])) == 0;
        at += is_labelled ? strlen(labels[axis]) : 0;
        size_t length = strcspn(at, ",)\n");
        if (!is_labelled || !strewi_number_spelt(scan->arena, at, length, false, &place[axis]))
            return strewi_error(scan->diagnostics, location_of(scan, cell.text),
                                "this \"Transform\" has no Translation=(X=..,Y=..,Z=..); export the table again");
        place[axis] /= CENTIMETRES;
        at += length;
    }
    return true;
}

/* The last row of a sheet often adds up the others. */
static bool is_total(const Scan *scan, const char *start) {
    static const char *const words[] = {"total", "totals", "sum", NULL};
    char word[8] = "";
    if (!is_letter(start[*start == '"']))
        return false;
    CsvRow row = {start, .separator = scan->file->separator};
    CsvCell cell = strewi_csv_cell(&row);
    memcpy(word, cell.text, cell.length < COUNT_OF(word) ? (size_t)cell.length : 0);
    return strewi_find_word(words, word) >= 0;
}

static bool add_row(Scan *scan, const char *start, const CsvCell cells[AXIS_COUNT]) {
    CsvFile *file = scan->file;
    const int offset = location_of(scan, start).offset;
    if (file->rows.count + file->placeless.count == MAX_SHAPE_POINTS)
        return strewi_error(scan->diagnostics, location_of(scan, start),
                            "this row is past the limit of %d points; split the file", MAX_SHAPE_POINTS);
    if ((!cells[ACROSS].length && !cells[ALONG].length) || is_total(scan, start)) {
        PUSH(scan->arena, file->placeless, offset);
        return true;
    }
    double place[AXIS_COUNT] = {0, 0, NAN};
    if (file->space == CSV_UNREAL && !read_transform(scan, cells[ACROSS], place))
        return false;
    for (int axis = 0; axis < AXIS_COUNT && file->space != CSV_UNREAL; axis++)
        if ((axis != UP || cells[UP].length) && !read_number(scan, cells[axis], scan->columns[axis], &place[axis]))
            return false;
    if (file->space == CSV_DEGREES && !(fabs(place[ACROSS]) <= 360 && fabs(place[ALONG]) <= 90))
        return strewi_error(scan->diagnostics, location_of(scan, cells[ACROSS].text),
                            "this place is off the globe; swap longitude and latitude, or name metres east and north");
    if (csv_is_map(file))
        PUSH(scan->arena, file->map.parts, (GeoPart){GEO_POINTS, file->rows.count, file->rows.count, 1, offset, -1});
    PUSH(scan->arena, file->rows, offset);
    PUSH(scan->arena, file->map.positions, (Vec2){place[ACROSS], place[ALONG]});
    PUSH(scan->arena, file->heights, place[UP]);
    return true;
}

/* Returns the start of the next, or NULL after an error. */
static const char *read_row(Scan *scan, const char *start) {
    CsvRow row = {start, .separator = scan->file->separator};
    CsvCell cells[AXIS_COUNT] = {{start, 0, false}, {start, 0, false}, {start, 0, false}};
    bool is_blank = true;
    for (int column = 0; !row.has_ended; column++) {
        const char *at = row.at;
        CsvCell cell = strewi_csv_cell(&row);
        if (row.is_unclosed || (cell.length && column >= scan->file->columns.count)) {
            strewi_error(
                scan->diagnostics, location_of(scan, at),
                row.is_unclosed
                    ? "this cell's quotes do not close at its end; double each quote within it"
                    : "this cell has no heading; add one, or put quotes round any cell that holds the separator");
            return NULL;
        }
        is_blank &= !cell.length;
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            if (scan->columns[axis] == column)
                cells[axis] = cell;
    }
    return is_blank || add_row(scan, start, cells) ? row.at : NULL;
}

static bool check_marks(const Scan *scan) {
    const char *comma = scan->decimal_comma ? scan->decimal_comma : scan->doubtful_comma;
    if (comma && scan->decimal_point)
        return strewi_error(scan->diagnostics, location_of(scan, comma),
                            "this number has a comma, and one on line %d has a point; use one decimal mark, and no "
                            "mark for thousands",
                            strewi_location_line(location_of(scan, scan->decimal_point)));
    return comma == scan->decimal_comma ||
           strewi_error(scan->diagnostics, location_of(scan, comma),
                        "this comma could mark decimals or thousands; use no mark for thousands, and with decimal "
                        "commas put semicolons between the cells");
}

static const CsvFile *read_file(Arena *arena, Diagnostics *diagnostics, Source *source) {
    CsvFile *file = ALLOCATE(arena, CsvFile, 1);
    Scan scan = {arena, diagnostics, source, .file = file};
    const char *at = strewi_csv_decode(arena, diagnostics, source);
    for (at = at ? read_header(&scan, at) : NULL; at && *at;)
        at = read_row(&scan, at);
    if (!at || !check_marks(&scan))
        return NULL;
    file->has_decimal_commas = scan.decimal_comma || file->separator == ';';
    file->map.json.source = source;
    file->map.crs_name = file->space == CSV_DEGREES ? "EPSG:4326" : NULL;
    file->map.lean = file->space == CSV_METRES ? LEAN_ALWAYS_METRES : LEAN_TO_METRES;
    strewi_geojson_bound(&file->map);
    return file;
}

const CsvFile *strewi_csv_read(Reader *reader, MapFile *file) {
    if (!file->tried_table)
        file->csv = read_file(strewi_map_files(reader)->arena, reader->diagnostics, &file->source);
    file->tried_table = true;
    return file->csv;
}
