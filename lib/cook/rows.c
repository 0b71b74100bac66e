#include "lib/cook/rows.h"

const Site strewi_blank_site = {.cell = -1,
                                .behind = -1,
                                .block = -1,
                                .stretch = 1,
                                .host_stage = -1,
                                .host_entity = -1,
                                .topology = TOPOLOGY_OTHER,
                                .back = BEHIND_NOTHING};

#define GROW(column, each)                                                                                             \
    (rows->column = strewi_resize(rows->arena, rows->column, (int64_t)rows->capacity * (each), sizeof *rows->column))

void strewi_rows_reserve(Rows *rows, int64_t needed) {
    if (needed <= rows->capacity)
        return;
    rows->sites = strewi_array_grow(rows->arena, rows->sites, &rows->capacity, needed, sizeof(Site));
    GROW(keys, 1);
    GROW(ranks, 1);
    GROW(picks, 1);
    GROW(poses, 1);
    GROW(data, most_of(rows->data_count, 1));
    GROW(keep, 1);
    if (rows->keeps_draws)
        GROW(draws, 1);
    GROW(rivals, 1);
}

static inline void copy_row(Rows *rows, int to, const Rows *from, int row) {
    rows->sites[to] = from->sites[row];
    rows->keys[to] = from->keys[row];
    rows->ranks[to] = from->ranks[row];
    rows->picks[to] = from->picks[row];
    if (from->posed)
        rows->poses[to] = from->poses[row];
    if (from->posed && from->keeps_draws)
        rows->draws[to] = from->draws[row];
    for (int i = 0; i < rows->data_count; i++)
        row_data(rows, to)[i] = row_data(from, row)[i];
}

void strewi_rows_append(Rows *rows, const Rows *from, int row) {
    strewi_rows_reserve(rows, (int64_t)rows->count + 1);
    copy_row(rows, rows->count++, from, row);
    rows->posed = from->posed;
}

void strewi_rows_set(Rows *rows, int to, const Rows *from, int row) {
    copy_row(rows, to, from, row);
}

void strewi_rows_compact(Rows *rows) {
    int count = 0;
    while (count < rows->count && rows->keep[count])
        count++;
    for (int row = count; row < rows->count; row++)
        if (rows->keep[row])
            copy_row(rows, count++, rows, row);
    rows->count = count;
}
