#include "base/space/buckets.h"

#include <string.h>

void strewi_buckets_reset(Buckets *buckets, Bounds region, double size, int max) {
    if (bounds_are_empty(region))
        region = bounds_around((Vec2){0, 0}, 1);
    double width = region.max.x - region.min.x, depth = region.max.z - region.min.z;
    size = max_of(max_of(size, sqrt(width * depth / max)), max_of(width, depth) / max);
    buckets->origin = region.min;
    buckets->inverse_size = 1 / size;
    buckets->width = floor_to_int(width / size) + 1;
    buckets->depth = floor_to_int(depth / size) + 1;
    buckets->heads.count = buckets->width * buckets->depth;
    RESERVE(buckets->arena, buckets->heads, buckets->heads.count);
    strewi_buckets_clear(buckets);
}

void strewi_buckets_clear(Buckets *buckets) {
    memset(buckets->heads.items, 0, (size_t)buckets->heads.count * sizeof(int));
    buckets->entries.count = 0;
}

void strewi_buckets_add(Buckets *buckets, int item, Bounds region) {
    BucketSearch span = buckets_search(buckets, region);
    for (int z = span.z; z <= span.last_z; z++)
        for (int x = span.first_x; x <= span.last_x; x++) {
            int *head = &buckets->heads.items[z * buckets->width + x];
            PUSH(buckets->arena, buckets->entries, (BucketEntry){item, *head});
            *head = buckets->entries.count;
        }
}
