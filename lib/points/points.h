/* Sites on their way to being placements: a count, a selection, and named columns.
 *
 * A source lists its sites in the few columns that tell them apart. Any other column is made when something first asks
 * for it, for the rows that are left by then. Consecutive rows may form a span, such as the pieces of one wall: their
 * source holds what they share once. */
#ifndef STREW_LIB_POINTS_POINTS_H
#define STREW_LIB_POINTS_POINTS_H

#include "lib/scope/edits.h"

/* A window and its halo are cooked whole, and a site takes up to a few hundred bytes. */
enum { MAX_SITES_AT_ONCE = 20000000 };

/* What a site is to its source. */
typedef struct {
    int span, index;
} Item;

/* The placement that a site is on. */
typedef struct {
    int row;
    int16_t stage, entity; /* -1 for none */
} Host;

/* Where a site touches its host. All zeros for one that is on no surface, but that a sample of a floor has its
 * triangle's normal. */
typedef struct {
    const struct Mesh *mesh;
    double height; /* over its anchor */
    Vector normal; /* in the world */
    MeshPlace place;
} Contact;

/* As in a Site. */
typedef struct {
    float width, stretch;
} Slot;

/* clang-format off */
#define EACH_COLUMN(COLUMN) \
    COLUMN(ITEM, Item, items) \
    COLUMN(HOST, Host, hosts) \
    COLUMN(ADDRESS, PackedAddress, addresses) \
    COLUMN(ANCHOR, Vec2, anchors) \
    COLUMN(SLOT, Slot, slots) \
    COLUMN(FLAGS, uint8_t, flags)       /* as Site.flags */ \
    COLUMN(TRANSFORM, Transform, transforms) /* the site's frame until it is varied; for an entity in the standard pose */ \
    COLUMN(SITE, Site, sites)           /* all of the above and every other fact */ \
    COLUMN(CONTACT, Contact, contacts) \
    COLUMN(KEY, uint64_t, keys) \
    COLUMN(RANK, uint64_t, ranks)       /* the lower of two rows wins their space */ \
    COLUMN(PICK, Pick, picks) \
    COLUMN(DATA, float, data)           /* one for each data name of the ruleset */ \
    COLUMN(DRAWN, uint32_t, drawn)      /* a bit for each data value that is the row's own, and not inherited */ \
    COLUMN(DRAWS, Draws, draws)         /* only for those who watch */
/* clang-format on */

#define COLUMN_INDEX(name, ...) INDEX_OF_##name,
#define COLUMN_BIT(name, ...) COLUMN_##name = 1 << INDEX_OF_##name,
#define COLUMN_MEMBER(name, Type, member) Type *member;

enum { EACH_COLUMN(COLUMN_INDEX) COLUMN_COUNT };

enum {
    EACH_COLUMN(COLUMN_BIT)
    /* Rows that have these need no source. */
    WHOLE_SITES = COLUMN_SITE | COLUMN_KEY | COLUMN_PICK
};

struct Points;

/* How a source makes the columns that it did not list. */
typedef struct {
    /* Fills in the sites of consecutive rows. */
    void (*describe)(const struct Points *points, int first, int count, Site *sites);
    /* May be NULL. Makes those of the columns that it has a quick way to, or alone knows. It also hears of
     * COLUMN_SITE before every row is described. */
    void (*make)(struct Points *points, unsigned columns);
} Describer;

/* Start with {window}. Its memory is reused. */
typedef struct Points {
    struct Window *window;
    const Scope *scope;
    const Stage *stage;
    const Describer *describer; /* NULL for WHOLE_SITES */
    int count, capacity;
    int max_capacity;      /* that it has had */
    unsigned columns;      /* those that are made */
    bool is_owned;         /* the window is known to hold every anchor */
    bool fill_their_slots; /* it is known that no pick needs scaling to its slot */
    union {
        struct {
            EACH_COLUMN(COLUMN_MEMBER)
        };
        void *memory[COLUMN_COUNT];
    };
    int capacities[COLUMN_COUNT];

    bool *keep;     /* the selection: an operation's verdict on each row */
    int *rivals;    /* for a row that it drops, what that lost to */
    int *selection; /* the rows that `keep` marks, while they are gathered */
} Points;

/* Empties the points, for a stage's rows that will be added with these columns. */
void strewi_points_begin(Points *points, const Stage *stage, const Describer *describer, unsigned columns);

/* Makes room for so many rows in all. Pointers into the columns go stale, here and whenever rows are added. */
void strewi_points_reserve(Points *points, int64_t count);

/* Adds columns for the caller to fill. Returns whether there were any. */
bool strewi_points_add_columns(Points *points, unsigned columns);

void strewi_points_make(Points *points, unsigned columns);

/* Makes the columns, unless they are there. */
static inline void points_need(Points *points, unsigned columns) {
    if (columns & ~points->columns)
        strewi_points_make(points, columns);
}

/* Leaves columns to be made afresh from the sites. */
static inline void points_forget(Points *points, unsigned columns) {
    points->columns &= ~columns;
}

/* Adds a row to points of WHOLE_SITES, and returns its site for the caller to fill. */
static inline Site *points_add(Points *points, uint64_t key, Pick pick) {
    if (points->count == points->capacity)
        strewi_points_reserve(points, (int64_t)points->count + 1);
    points->keys[points->count] = key;
    points->picks[points->count] = pick;
    return &points->sites[points->count++];
}

/* Overwrites a row, or adds one, with a row of points that have all of its columns. */
void strewi_points_set(Points *points, int to, const Points *from, int row);
void strewi_points_append(Points *points, const Points *from, int row);

/* Makes `points` a copy that takes no more memory than it needs. */
void strewi_points_copy(Points *points, const Points *from);

/* Lists the rows that `keep` marks in `selection`, and returns their count. */
int strewi_points_select(Points *points);

int strewi_points_count_marked(const Points *points);

/* Keeps only the first `count` rows of `selection`. They stay in order. */
void strewi_points_gather(Points *points, int count);

static inline void points_compact(Points *points) {
    strewi_points_gather(points, strewi_points_select(points));
}

/* Sets `keep` to whether a region holds each anchor. */
void strewi_points_mark_within(Points *points, Bounds region);

/* Removes the rows whose anchors a region does not hold. */
void strewi_points_clip(Points *points, Bounds region);

/* For a source whose sites were not selected by any draw. */
void strewi_points_rank_by_key(Points *points);

static inline void points_swap(Points *a, Points *b) {
    Points held = *a;
    *a = *b;
    *b = held;
}

/* The site of one row, for when too few are read to make the column. */
static inline Site point_site(const Points *points, int row) {
    Site site;
    if (points->columns & COLUMN_SITE)
        return points->sites[row];
    points->describer->describe(points, row, 1, &site);
    return site;
}

static inline float *point_data(const Points *points, int row) {
    return points->data + (ptrdiff_t)row * points->scope->ruleset->data_names.count;
}

/* The key of a row, or for a part that of its composite. */
static inline uint64_t point_whole_key(const Points *points, int row) {
    return points->keys[points->picks[row].flags & PICK_PART ? points->picks[row].whole : row];
}

/* The scope's entity that a placement shows, which may be one that was made for it. It reads keys. */
static inline int point_shown_entity(const Points *points, int row) {
    const int made = table_get(&points->stage->made, points->keys[row]);
    return made >= 0 ? made : points->picks[row].entity;
}

/* A placement's transform, for its mesh as the file has it. */
static inline Transform point_mesh_transform(const Points *points, int row) {
    const Import *import = &scope_entity(points->scope, points->picks[row].entity)->import;
    return import->changes ? strewi_transform_within(&points->transforms[row], import->translation, import->rotation,
                                                     import->factors)
                           : points->transforms[row];
}

/* The edit of a row, or NULL. It reads keys and anchors. */
static inline const Edit *point_edit(const Points *points, int row) {
    int index = edit_index(points->scope, points->keys[row], points->anchors[row]);
    return index >= 0 ? scope_edit(points->scope, index) : NULL;
}

/* What Site.deleted_by is for all that stands on a row. */
static inline int point_deleted_by(const Points *points, int row) {
    if (!(points->picks[row].flags & PICK_DELETED))
        return 0;
    int inherited = point_site(points, row).deleted_by;
    return inherited ? inherited : table_get(&points->scope->ruleset->edits.indices, points->keys[row]) + 1;
}

#endif
