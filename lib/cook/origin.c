#include "lib/cook/origin.h"

Point strewi_cook_origin(const Cook *cook, const CookRequest *request) {
    Bounds region = strewi_request_bounds(cook->ruleset, request);
    return request->has_tile ? (Point){region.min.x, 0, region.min.z} : (Point){0, 0, 0};
}
