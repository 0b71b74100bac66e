/* A uniform grid that finds the items near a region. */
#ifndef STREW_BASE_BUCKETS_H
#define STREW_BASE_BUCKETS_H

#include "base/arena.h"
#include "base/ground.h"

typedef struct {
    int item, next; /* `next` is an entry's index plus one */
} BucketEntry;

/* Start with {arena}. Its memory is reused after each reset. */
typedef struct {
    Arena *arena;
    Spot origin;
    double inverse_size;
    int width, depth;
    Integers heads;
    ARRAY(BucketEntry) entries;
} Buckets;

/* Empties the grid and lays it over `region` in squares of about `size`, or larger ones if there would be over
 * `most` of them. Items and searches may lie outside the region; they only get slower. */
void strewi_buckets_reset(Buckets *buckets, Region region, double size, int most);
/* Empties a grid that has been laid. */
void strewi_buckets_clear(Buckets *buckets);
void strewi_buckets_add(Buckets *buckets, int item, Region region);

typedef struct {
    const Buckets *buckets;
    int first_x, last_x, last_z, x, z, entry;
} BucketSearch;

static inline int bucket_coordinate(double value, double origin, double inverse_size, int count) {
    return (int)lesser(greater((value - origin) * inverse_size, 0), count - 1);
}

static inline BucketSearch buckets_search(const Buckets *buckets, Region region) {
    int x = bucket_coordinate(region.least.x, buckets->origin.x, buckets->inverse_size, buckets->width);
    return (BucketSearch){buckets,
                          x,
                          bucket_coordinate(region.most.x, buckets->origin.x, buckets->inverse_size, buckets->width),
                          bucket_coordinate(region.most.z, buckets->origin.z, buckets->inverse_size, buckets->depth),
                          x,
                          bucket_coordinate(region.least.z, buckets->origin.z, buckets->inverse_size, buckets->depth),
                          0};
}

/* Whether the last item came from the square that holds a spot. */
static inline bool buckets_is_at(const BucketSearch *search, Spot spot) {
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
