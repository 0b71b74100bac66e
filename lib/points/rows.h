/* Some rows of points, for work that is written once for one row and for many. */
#ifndef STREW_LIB_POINTS_ROWS_H
#define STREW_LIB_POINTS_ROWS_H

#include "lib/points/points.h"

enum { DRAWS_AT_ONCE = 256 };

typedef struct Rows {
    Points *points;
    int first, count;
    const int *list;      /* NULL for consecutive rows; otherwise `first` counts in this */
    uint64_t salt;        /* tells apart the parts that `same` gives one key */
    const int *composite; /* of a part, the row that it is in, whose frame it still has; or NULL */
    const uint64_t *key;  /* that draws are made from, for a building or a group; or NULL */
} Rows;

static inline int row_at(const Rows *rows, int index) {
    return rows->list ? rows->list[rows->first + index] : rows->first + index;
}

static inline Rows one_row(Points *points, int row) {
    return (Rows){points, row, .count = 1};
}

static inline Rows rows_within(Rows rows, int first, int count) {
    rows.first += first;
    rows.count = count;
    return rows;
}

/* Runs what follows for each batch of up to DRAWS_AT_ONCE consecutive rows. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `batch` */
#define EACH_BATCH(all, batch)                                                                                         \
    for (Rows batch = {all, .first = 0}; (batch.count = min_int((all)->count - batch.first, DRAWS_AT_ONCE)) > 0;       \
         batch.first += DRAWS_AT_ONCE)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Points of one site that no source has listed. They take no memory but this. */
typedef struct {
    Points points;
    Site site;
    Transform frame;
    Host host;
    PackedAddress address;
    Contact contact;
    uint64_t key;
} LoneSite;

/* It has no host, and a `key` of 0. `stage` may be NULL where nothing is drawn. */
Rows strewi_lone_site(LoneSite *lone, struct Window *window, const Stage *stage, const Site *site);

#endif
