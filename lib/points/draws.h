/* The random bits of rows. */
#ifndef STREW_LIB_POINTS_DRAWS_H
#define STREW_LIB_POINTS_DRAWS_H

#include "lib/points/variants.h"

/* What a site's draws on a channel are made from: its key, or with `same` its group, after any re-rolls by hand. */
uint64_t strewi_site_draw_key(const Scope *scope, const Stage *stage, const Site *site, uint64_t key, int channel);

static inline bool stage_draws_by_key(const Stage *stage, int channel) {
    return !stage->rule->same[channel] && !stage->edits.rerolled;
}

uint64_t strewi_point_draw_key(Points *points, int row, int channel);

/* The same for a row of points that have keys. */
static inline uint64_t point_draw_key(Points *points, int row, int channel) {
    return stage_draws_by_key(points->stage, channel) ? points->keys[row] : strewi_point_draw_key(points, row, channel);
}

/* What a chosen row was selected by: for a piece, the key of the run, corner or column that it was laid in. */
uint64_t strewi_point_select_key(Points *points, int row);

/* The draws of up to DRAWS_AT_ONCE rows on a channel of their stage. */
void strewi_rows_draw(const Rows *rows, int channel, uint64_t *bits);

static inline uint64_t row_bits(Rows row, int channel) {
    uint64_t bits;
    strewi_rows_draw(&row, channel, &bits);
    return bits;
}

static inline float number_within(Range range, uint64_t bits) {
    return (float)(range.min + (range.max - range.min) * unit_of(bits));
}

#endif
