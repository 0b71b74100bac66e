#include "base/buckets.h"

#include <string.h>

void strewi_buckets_reset(Buckets *buckets, Region region, double size, int most) {
    if (region_is_empty(region))
        region = region_around((Spot){0, 0}, 1);
    double width = region.most.x - region.least.x, depth = region.most.z - region.least.z;
    size = greater(greater(size, sqrt(width * depth / most)), greater(width, depth) / most);
    buckets->origin = region.least;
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

void strewi_buckets_add(Buckets *buckets, int item, Region region) {
    BucketSearch span = buckets_search(buckets, region);
    for (int z = span.z; z <= span.last_z; z++)
        for (int x = span.first_x; x <= span.last_x; x++) {
            int *head = &buckets->heads.items[z * buckets->width + x];
            PUSH(buckets->arena, buckets->entries, (BucketEntry){item, *head});
            *head = buckets->entries.count;
        }
}
