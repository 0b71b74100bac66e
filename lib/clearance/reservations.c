#include "lib/clearance/clearance.h"

void strewi_reservations_index(Reservations *reserved) {
    Bounds bounds = bounds_nowhere();
    double size = 0;
    for (int i = 0; i < reserved->items.count; i++) {
        Bounds region = claim_bounds(&reserved->items.items[i].claim, 1e-6);
        bounds = bounds_union(bounds, region);
        size += (region.max.x - region.min.x) / reserved->items.count;
    }
    strewi_buckets_reset(&reserved->buckets, bounds, 2 * size + 1e-3, 2 * reserved->items.count + 1);
    for (int i = 0; i < reserved->items.count; i++)
        strewi_buckets_add(&reserved->buckets, i, claim_bounds(&reserved->items.items[i].claim, 1e-6));
}

bool strewi_reserved_near(const Scope *scope, const Stage *stage, Bounds region) {
    if (!scope->reservations)
        return false;
    BucketSearch search = buckets_search(&scope->reservations->buckets, region);
    for (int i; (i = buckets_next(&search)) >= 0;) {
        const Claim *claim = &scope->reservations->items.items[i].claim;
        if (claim->stage > stage->index && !bounds_are_empty(bounds_intersection(region, claim_bounds(claim, 1e-6))))
            return true;
    }
    return false;
}
