#include "lib/points/points.h"

#include "base/vectors.h"
#include "lib/points/draws.h"
#include "lib/points/window.h"

#include <assert.h>
#include <limits.h>

enum { PARTS_OF_SITES = COLUMN_HOST | COLUMN_ADDRESS | COLUMN_ANCHOR | COLUMN_SLOT | COLUMN_FLAGS | COLUMN_TRANSFORM };

/* Past the last row of `keep` and of `selection`. */
enum { SPARE_ROWS = 4 };
enum { FEWEST_ROWS = 16 };

static size_t cell_size(const Points *points, int column) {
#define COLUMN_SIZE(name, Type, member) sizeof(Type),
    static const size_t sizes[] = {EACH_COLUMN(COLUMN_SIZE)};
    return sizes[column] * (size_t)(column == INDEX_OF_DATA ? points->scope->ruleset->data_names.count : 1);
}

/* A column that only small stages have made stays small. */
static void grow_columns(Points *points) {
    for (int i = 0; i < COLUMN_COUNT; i++)
        if (points->columns >> i & 1 && points->capacities[i] < points->capacity) {
            points->memory[i] =
                strewi_resize(points->window->arena, points->memory[i], points->capacity, cell_size(points, i));
            points->capacities[i] = points->capacity;
        }
}

void strewi_points_begin(Points *points, const Stage *stage, const Describer *describer, unsigned columns) {
    points->scope = points->window->scope;
    points->stage = stage;
    points->describer = describer;
    points->count = points->capacity = 0;
    points->columns = columns;
    points->is_owned = points->fill_their_slots = false;
    strewi_points_reserve(points, 1);
}

void strewi_points_reserve(Points *points, int64_t count) {
    Arena *arena = points->window->arena;
    if (count <= points->capacity)
        return;
    if (count > INT_MAX / 2)
        strewi_arena_exhausted(arena);
    /* Powers of two, so that a window that is a little fuller than the last seldom needs more. */
    for (points->capacity = FEWEST_ROWS; points->capacity < count;)
        points->capacity *= 2;
    if (points->capacity > points->max_capacity) {
        points->rivals = strewi_resize(arena, points->rivals, points->capacity, sizeof(int));
        points->keep = strewi_resize(arena, points->keep, points->capacity + SPARE_ROWS, sizeof(bool));
        points->selection = strewi_resize(arena, points->selection, points->capacity + SPARE_ROWS, sizeof(int));
        points->max_capacity = points->capacity;
    }
    grow_columns(points);
}

bool strewi_points_add_columns(Points *points, unsigned columns) {
    points->columns |= columns;
    if (columns)
        grow_columns(points);
    return columns;
}

static void take_from_sites(Points *points, unsigned columns) {
    strewi_points_add_columns(points, columns);
    for (int row = 0; row < points->count; row++) {
        const Site *site = &points->sites[row];
        if (columns & COLUMN_HOST)
            points->hosts[row] = (Host){site->item, site->host_stage, site->host_entity};
        if (columns & COLUMN_ADDRESS)
            points->addresses[row] = address_pack(site->address);
        if (columns & COLUMN_ANCHOR)
            points->anchors[row] = site->anchor;
        if (columns & COLUMN_SLOT)
            points->slots[row] = (Slot){site->width, site->stretch};
        if (columns & COLUMN_FLAGS)
            points->flags[row] = site->flags;
        if (columns & COLUMN_TRANSFORM)
            points->transforms[row] = (Transform){site->position, site->rotation, vector(1, 1, 1)};
    }
}

KERNEL void hash_each(const PackedAddress *restrict addresses, int count, uint64_t salt, uint64_t stage_hash,
                      uint64_t *restrict keys) {
    for (int row = 0; row < count; row++)
        keys[row] = hash_join(stage_hash, packed_address_hash(addresses[row], salt));
}

WIDEST_BUILD(hash_addresses, hash_each,
             (const PackedAddress *addresses, int count, uint64_t salt, uint64_t stage_hash, uint64_t *keys),
             (addresses, count, salt, stage_hash, keys))

static void make_keys(Points *points) {
    const Stage *stage = points->stage;
    points_need(points, COLUMN_ADDRESS);
    strewi_points_add_columns(points, COLUMN_KEY);
    if (!stage->shape)
        hash_addresses(points->addresses, points->count, site_salt(stage->type), stage->hash, points->keys);
    for (int row = 0; stage->shape && row < points->count; row++)
        points->keys[row] =
            stage_key(stage, site_id(points->scope, address_unpack(points->addresses[row]), stage->type));
}

static void make_ranks(Points *points) {
    points_need(points, COLUMN_KEY);
    strewi_points_add_columns(points, COLUMN_RANK);
    EACH_BATCH(points, batch) {
        strewi_rows_draw(&batch, CHANNEL_SELECT, points->ranks + batch.first);
    }
}

void strewi_points_make(Points *points, unsigned columns) {
    const Describer *describer = points->describer;
    /* Once there are sites, an operation may have changed them. */
    if (describer && describer->make)
        describer->make(points, columns & ~points->columns &
                                    ~((columns | points->columns) & COLUMN_SITE ? (unsigned)PARTS_OF_SITES : 0));
    if (columns & ~points->columns & (PARTS_OF_SITES | COLUMN_SITE) && !(points->columns & COLUMN_SITE)) {
        assert(describer);
        if (describer->make)
            describer->make(points, COLUMN_SITE);
        strewi_points_add_columns(points, COLUMN_SITE);
        describer->describe(points, 0, points->count, points->sites);
    }
    if (columns & ~points->columns & PARTS_OF_SITES)
        take_from_sites(points, columns & ~points->columns & PARTS_OF_SITES);
    if (columns & ~points->columns & COLUMN_KEY)
        make_keys(points);
    if (columns & ~points->columns & COLUMN_RANK)
        make_ranks(points);
    if (strewi_points_add_columns(points, columns & ~points->columns & COLUMN_PICK))
        for (int row = 0; row < points->count; row++)
            points->picks[row] = NO_PICK;
    assert(!(columns & ~points->columns & COLUMN_ITEM));
    for (int i = 0; i < COLUMN_COUNT; i++)
        if (strewi_points_add_columns(points, columns & ~points->columns & 1U << i))
            memset(points->memory[i], 0, (size_t)points->count * cell_size(points, i));
}

void strewi_points_set(Points *points, int to, const Points *from, int row) {
    assert(!(points->columns & ~from->columns));
#define COPY_CELL(name, Type, member)                                                                                  \
    if (points->columns & COLUMN_##name & ~(unsigned)COLUMN_DATA)                                                      \
        points->member[to] = from->member[row];
    EACH_COLUMN(COPY_CELL)
    if (points->columns & COLUMN_DATA)
        memmove(point_data(points, to), point_data(from, row), cell_size(points, INDEX_OF_DATA));
}

void strewi_points_append(Points *points, const Points *from, int row) {
    strewi_points_reserve(points, (int64_t)points->count + 1);
    strewi_points_set(points, points->count++, from, row);
}

void strewi_points_copy(Points *points, const Points *from) {
    strewi_points_begin(points, from->stage, from->describer, from->columns);
    strewi_points_reserve(points, from->count);
    points->count = from->count;
    points->is_owned = from->is_owned;
    for (int i = 0; i < COLUMN_COUNT; i++)
        if (from->columns >> i & 1)
            memcpy(points->memory[i], from->memory[i], (size_t)from->count * cell_size(from, i));
}

/* Four verdicts at a time: they make an index into a table of the rows that they mark. */
int strewi_points_select(Points *points) {
    static const int marked[16][4] = {{0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
                                      {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    if (!points->count)
        return 0;
    const uint8_t *keep = (const uint8_t *)points->keep;
    int *restrict selection = points->selection;
    memset(points->keep + points->count, false, SPARE_ROWS);
    for (int row = 0, end = points->count; row < end; row += 4, keep += 4) {
        uint32_t bytes;
        memcpy(&bytes, keep, sizeof bytes);
        const int *rows = marked[bytes * 0x10204080U >> 28];
        for (int i = 0; i < 4; i++)
            selection[i] = row + rows[i];
        selection += bytes * 0x01010101U >> 24;
    }
    return (int)(selection - points->selection);
}

int strewi_points_count_marked(const Points *points) {
    const uint8_t *marks = (const uint8_t *)points->keep;
    int count = 0;
    for (int row = 0; row < points->count; row++)
        count += marks[row];
    return count;
}

void strewi_points_gather(Points *points, int count) {
    const int *selection = points->selection;
    if (count == points->count)
        return;
#define GATHER_COLUMN(name, Type, member)                                                                              \
    if (points->columns & COLUMN_##name & ~(unsigned)COLUMN_DATA) {                                                    \
        Type *cells = points->member; /* NOLINT(bugprone-macro-parentheses) */                                         \
        for (int row = 0; row < count; row++)                                                                          \
            cells[row] = cells[selection[row]];                                                                        \
    }
    EACH_COLUMN(GATHER_COLUMN)
    for (int i = 0; points->columns & COLUMN_DATA && i < points->scope->ruleset->data_names.count; i++)
        for (int row = 0; row < count; row++)
            point_data(points, row)[i] = point_data(points, selection[row])[i];
    points->count = count;
}

KERNEL void mark_each(const Vec2 *restrict anchors, int count, Bounds region, uint8_t *restrict marks) {
    for (int row = 0; row < count; row++)
        marks[row] = bounds_contain(&region, anchors[row]);
}

WIDEST_BUILD(mark_all, mark_each, (const Vec2 *anchors, int count, Bounds region, uint8_t *marks),
             (anchors, count, region, marks))

void strewi_points_mark_within(Points *points, Bounds region) {
    points_need(points, COLUMN_ANCHOR);
    mark_all(points->anchors, points->count, region, (uint8_t *)points->keep);
}

void strewi_points_clip(Points *points, Bounds region) {
    strewi_points_mark_within(points, region);
    points_compact(points);
}

void strewi_points_rank_by_key(Points *points) {
    points_need(points, COLUMN_KEY);
    strewi_points_add_columns(points, COLUMN_RANK);
    memcpy(points->ranks, points->keys, (size_t)points->count * sizeof *points->ranks);
}
