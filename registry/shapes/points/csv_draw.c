/* The rows of a table as points, and its columns as their properties. */
#include "registry/shapes/points/csv.h"
#include "registry/shapes/points/points.h"

/* The heading as it is written, or else in another letter case. */
static int find_column(const Lookup *lookup, const Names *headings) {
    int found = -1;
    for (int i = 0; i < headings->count; i++)
        if (lookup_matches(lookup, headings->items[i]))
            return i;
    for (int i = 0; i < headings->count && found < 0; i++)
        found = strewi_same_word(headings->items[i], lookup->name) ? i : -1;
    return found;
}

const char *strewi_csv_property(Lookup *lookup, int feature) {
    const CsvFile *file = lookup->file->csv;
    if (!lookup->has_searched)
        lookup->column = find_column(lookup, &file->columns);
    lookup->has_searched = true;
    if (lookup->column < 0)
        return NULL;
    lookup->comma = file->has_decimal_commas ? COMMA_IS_DECIMAL : COMMA_MAY_BE_DECIMAL;
    CsvRow row = {lookup->file->source.text + file->rows.items[feature], .separator = file->separator};
    for (int i = 0; i < lookup->column; i++)
        strewi_csv_cell(&row);
    const char *text = strewi_csv_text(lookup->scratch, strewi_csv_cell(&row));
    /* Strew's own table has an apostrophe before what a spreadsheet would run. */
    return text + (file->space == CSV_UNREAL && *text == '\'');
}

bool strewi_csv_draw(Reader *reader, const WrittenShape *written, MapFile *source, Drawing *drawing) {
    const CsvFile *file = strewi_csv_read(reader, source);
    if (!file)
        return false;
    drawing->has_only_points = true;
    drawing->id_name = file->space == CSV_UNREAL ? "Name" : "id";
    for (int i = 0; i < file->placeless.count; i++)
        note_flaw(drawing, FLAW_PLACELESS, (Location){&source->source, file->placeless.items[i]});
    if (!csv_is_map(file) && (shape_has(written, "units") || shape_has(written, "origin")))
        return strewi_error(reader->diagnostics, written->file->location,
                            "this table is in the level's own axes, so \"units\" and \"origin\" do not go with it; use "
                            "\"scale\" and \"offset\"");
    if (!file->rows.count)
        return true;
    Projection projection = {0};
    const bool *picked = strewi_rows_pick(reader, written, source, file->rows.count, drawing->arena);
    if (!picked || (csv_is_map(file) && !strewi_projection_choose(reader, written, &file->map, &projection)))
        return false;
    for (int row = 0; row < file->rows.count; row++) {
        if (!picked[row])
            continue;
        Vec2 position = file->map.positions.items[row];
        draw_feature(drawing, row);
        drawing->location = (Location){&source->source, file->rows.items[row]};
        strewi_draw_point(drawing, written, position,
                          csv_is_map(file) ? strewi_project(&projection, position)
                                           : vec2_plus(written->offset, position, written->scale),
                          file->heights.items[row]);
    }
    if (csv_is_map(file))
        strewi_projection_warn(reader, written, &projection, drawing->point_bounds);
    return true;
}
