/* The series for UTM are those of Snyder, "Map projections: a working manual", 1987. */
#include "registry/shapes/geojson/crs.h"

#include "base/text/characters.h"
#include "base/text/text.h"
#include "registry/shapes/geojson/crs_codes.h"

#define EQUATOR_RADIUS 6378137.0
#define ECCENTRICITY_SQUARED 0.00669437999014
#define SECOND_ECCENTRICITY_SQUARED (ECCENTRICITY_SQUARED / (1 - ECCENTRICITY_SQUARED))
#define RADIANS (3.14159265358979323846 / 180)
#define ZONE_SCALE 0.9996
#define FALSE_EASTING 5e5
#define SOUTHERN_NORTHING 1e7

static bool is_listed(const uint16_t (*runs)[2], int count, int code) {
    for (int i = 0; i < count; i++)
        if (code >= runs[i][0] && code <= runs[i][1])
            return true;
    return false;
}
#define IS_LISTED(runs, code) is_listed(runs, COUNT_OF(runs), code)

/* Only on datums that are within about two metres of WGS 84: its own, ETRS89, NAD83, GDA94 and GDA2020. */
static int zone_of(int code) {
    static const struct {
        int first, last, zone;
    } series[] = {{32601, 32660, 1}, {32701, 32760, -1},  {25828, 25837, 28},
                  {26901, 26923, 1}, {28348, 28358, -48}, {7846, 7859, -46}};
    for (int i = 0; i < COUNT_OF(series); i++)
        if (code >= series[i].first && code <= series[i].last)
            return series[i].zone + (series[i].zone < 0 ? series[i].first - code : code - series[i].first);
    return 0;
}

/* What follows the first `word`, in any letter case, or NULL. */
static const char *after_word(const char *text, const char *word) {
    for (; *text; text++) {
        size_t same = 0;
        while (word[same] && lower_case(text[same]) == word[same])
            same++;
        if (!word[same])
            return text + same;
    }
    return NULL;
}

/* A version may come between the authority and the code, and a height's system after a comma, a plus or an &. */
static int code_after(const char *text) {
    const char *end = text + strcspn(text, ",+&"), *start = end;
    int code = 0;
    while (start > text && start[-1] >= '0' && start[-1] <= '9')
        start--;
    for (; start < end && code < 100000000; start++)
        code = code * 10 + (*start - '0');
    return code;
}

Crs strewi_crs_named(const char *name) {
    static const char *const geographic[] = {"crs84", "crs:84", "crs83", "crs27"};
    static const char *const plain[] = {"WGS84", "WGS 84", NULL};
    for (int i = 0; i < COUNT_OF(geographic); i++)
        if (after_word(name, geographic[i]) || strewi_find_word(plain, name) >= 0)
            return (Crs){CRS_DEGREES, .code = 4326};
    const char *epsg = after_word(name, "epsg"), *esri = after_word(name, "esri");
    int code = epsg ? code_after(epsg) : esri ? code_after(esri) : 0;
    if (code == 3857 || code == 3785 || code == 900913 || code == 102100 || code == 102113)
        return (Crs){CRS_WEB_MERCATOR, .code = 3857};
    if (epsg && IS_LISTED(degree_codes, code))
        return (Crs){CRS_DEGREES, .code = code};
    double unit = IS_LISTED(metre_codes, code)         ? 1
                  : IS_LISTED(foot_codes, code)        ? 0.3048
                  : IS_LISTED(survey_foot_codes, code) ? 1200.0 / 3937
                                                       : 0;
    return epsg && unit > 0 ? (Crs){CRS_GRID, code, unit, zone_of(code)} : (Crs){.kind = CRS_UNKNOWN};
}

static double clamped(double value, double limit) {
    return min_of(max_of(value, -limit), limit);
}

Vec2 strewi_degree_size(double latitude) {
    double sine, cosine;
    sine_and_cosine(clamped(latitude, 90), &sine, &cosine);
    double squeeze = 1 - ECCENTRICITY_SQUARED * sine * sine, across = EQUATOR_RADIUS / sqrt(squeeze) * RADIANS;
    return (Vec2){across * cosine, across * (1 - ECCENTRICITY_SQUARED) / squeeze};
}

/* The latitude is the arctangent of a hyperbolic sine, whose series is summed from its far end. */
static Vec2 from_web_mercator(Vec2 position) {
    double north = clamped(position.z / EQUATOR_RADIUS, 4), sum = 1;
    for (int power = 31; power > 1; power -= 2)
        sum = 1 + sum * (north * north / (power * (power - 1)));
    return (Vec2){position.x / (EQUATOR_RADIUS * RADIANS), yaw_towards(north * sum, 1)};
}

/* Metres along a meridian from the equator. */
static double meridian_arc(double latitude) {
    const double e2 = ECCENTRICITY_SQUARED, e4 = e2 * e2, e6 = e4 * e2;
    const double terms[] = {-(3 * e2 / 8 + 3 * e4 / 32 + 45 * e6 / 1024), 15 * e4 / 256 + 45 * e6 / 1024,
                            -35 * e6 / 3072};
    double arc = (1 - e2 / 4 - 3 * e4 / 64 - 5 * e6 / 256) * latitude * RADIANS, sine, cosine;
    for (int i = 0; i < COUNT_OF(terms); i++) {
        sine_and_cosine(2 * (i + 1) * latitude, &sine, &cosine);
        arc += terms[i] * sine;
    }
    return arc * EQUATOR_RADIUS;
}

static double central_meridian(int zone) {
    return 6 * max_int(zone, -zone) - 183;
}

Vec2 strewi_crs_to_zone(int zone, Vec2 degrees) {
    double latitude = clamped(degrees.z, 89), sine, cosine;
    sine_and_cosine(latitude, &sine, &cosine);
    const double e2 = SECOND_ECCENTRICITY_SQUARED,
                 radius = EQUATOR_RADIUS / sqrt(1 - ECCENTRICITY_SQUARED * sine * sine);
    double t = sine * sine / (cosine * cosine), c = e2 * cosine * cosine;
    double a = longitude_wrapped(degrees.x - central_meridian(zone)) * RADIANS * cosine, a2 = a * a;
    double east = a * (1 + a2 * ((1 - t + c) / 6 + a2 * (5 - 18 * t + t * t + 72 * c - 58 * e2) / 120));
    double north =
        a2 * (0.5 + a2 * ((5 - t + 9 * c + 4 * c * c) / 24 + a2 * (61 - 58 * t + t * t + 600 * c - 330 * e2) / 720));
    return (Vec2){FALSE_EASTING + ZONE_SCALE * radius * east,
                  (zone < 0 ? SOUTHERN_NORTHING : 0) +
                      ZONE_SCALE * (meridian_arc(latitude) + radius * sine / cosine * north)};
}

/* Each round shrinks the miss by the sine of the angle between grid north and true north. */
static Vec2 from_zone(int zone, Vec2 position) {
    enum { MAX_ROUNDS = 12 };
    Vec2 degrees = {central_meridian(zone), clamped((position.z - (zone < 0 ? SOUTHERN_NORTHING : 0)) / 111000, 89)};
    for (int round = 0; round < MAX_ROUNDS; round++) {
        Vec2 reached = strewi_crs_to_zone(zone, degrees), size = strewi_degree_size(degrees.z);
        if (vec2_distance(reached, position) < 1e-4)
            break;
        degrees = (Vec2){clamped(degrees.x + (position.x - reached.x) / size.x, 360),
                         clamped(degrees.z + (position.z - reached.z) / size.z, 89)};
    }
    return degrees;
}

Vec2 strewi_crs_to_degrees(const Crs *crs, Vec2 position) {
    return crs->kind == CRS_WEB_MERCATOR ? from_web_mercator(position)
           : crs->zone                   ? from_zone(crs->zone, position)
                                         : position;
}
