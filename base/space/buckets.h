/* A uniform grid that finds the items near a region. */
#ifndef STREW_BASE_SPACE_BUCKETS_H
#define STREW_BASE_SPACE_BUCKETS_H

#include "base/arena.h"
#include "base/space/bounds.h"

typedef struct {
    int item, next; /* `next` is an entry's index plus one */
} BucketEntry;

/* Start with {arena}. Its memory is reused after each reset. */
typedef struct {
    Arena *arena;
    Vec2 origin;
    double inverse_size;
    int width, depth;
    Integers heads;
    ARRAY(BucketEntry) entries;
} Buckets;

/* Empties the grid and lays it over `region` in squares of about `size`, or larger ones if there would be over
 * `max` of them. Items and searches may lie outside the region; they only get slower. */
void strewi_buckets_reset(Buckets *buckets, Bounds region, double size, int max);
/* Empties a grid that has been laid. */
void strewi_buckets_clear(Buckets *buckets);
void strewi_buckets_add(Buckets *buckets, int item, Bounds region);

typedef struct {
    const Buckets *buckets;
    int first_x, last_x, last_z, x, z, entry;
} BucketSearch;

static inline int bucket_coordinate(double value, double origin, double inverse_size, int count) {
    return (int)min_of(max_of((value - origin) * inverse_size, 0), count - 1);
}

static inline BucketSearch buckets_search(const Buckets *buckets, Bounds region) {
    int x = bucket_coordinate(region.min.x, buckets->origin.x, buckets->inverse_size, buckets->width);
    return (BucketSearch){buckets,
                          x,
                          bucket_coordinate(region.max.x, buckets->origin.x, buckets->inverse_size, buckets->width),
                          bucket_coordinate(region.max.z, buckets->origin.z, buckets->inverse_size, buckets->depth),
                          x,
                          bucket_coordinate(region.min.z, buckets->origin.z, buckets->inverse_size, buckets->depth),
                          0};
}

/* Whether the last item came from the square that holds a spot. */
static inline bool buckets_is_at(const BucketSearch *search, Vec2 spot) {
    const Buckets *buckets = search->buckets;
    bool wrapped = search->x == search->first_x;
    return bucket_coordinate(spot.x, buckets->origin.x, buckets->inverse_size, buckets->width) ==
               (wrapped ? search->last_x : search->x - 1) &&
           bucket_coordinate(spot.z, buckets->origin.z, buckets->inverse_size, buckets->depth) == search->z - wrapped;
}

/* The next item that may touch the region, or -1. An item may come more than once. */
static inline int buckets_next(BucketSearch *search) {
    while (!search->entry) {
        if (search->z > search->last_z)
            return -1;
        search->entry = search->buckets->heads.items[search->z * search->buckets->width + search->x];
        if (++search->x > search->last_x) {
            search->x = search->first_x;
            search->z++;
        }
    }
    BucketEntry entry = search->buckets->entries.items[search->entry - 1];
    search->entry = entry.next;
    return entry.item;
}

#endif
