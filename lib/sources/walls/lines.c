/* Standing the stations of an elevation on a line off the grid. */
#include "lib/sources/walls/elevation.h"

Chord strewi_station_chord(const Stage *stage, const WallLine *line, const Station *station) {
    Vec2 left, right, middle = station_anchor(line, station, &left, &right);
    double ground = line->ground, fall = 0;
    if (stage->shape && !stands_level(stage)) {
        double first = strewi_wall_ground(stage, 0, left), last = strewi_wall_ground(stage, 0, right);
        bool sloped = stage->rule->follow == FOLLOW_SLOPED;
        ground = min_of(sloped ? (first + last) / 2 : min_of(first, last), strewi_wall_ground(stage, 0, middle));
        fall = sloped ? first - last : 0;
    }
    return (Chord){{left.x, ground + fall / 2, left.z}, {right.x, ground - fall / 2, right.z}, ground, fall};
}

static double descent_of(const Stage *stage, const WallLine *line, const Station *station) {
    Chord chord = strewi_station_chord(stage, line, station);
    double run = vec2_distance(vec2_of(chord.left), vec2_of(chord.right));
    return chord.fall / max_of(sqrt(run * run + chord.fall * chord.fall), 1e-9);
}

static bool abuts(const Station *left, const Station *right) {
    return left->band == right->band && right->from - left->from - left->width < 1e-5;
}

static void close_crests(const Scope *scope, const Stage *stage, const WallLine *line, const Elevation *elevation,
                         int index, Site *site) {
    const Station *station = &elevation->stations[index];
    double own = descent_of(stage, line, station),
           height = site->height > 0 ? site->height : scope_entity(scope, station->pick.entity)->level.size.y;
    double left =
        index && abuts(station - 1, station) ? crest_overlap(descent_of(stage, line, station - 1), own, height) : 0;
    double right = index + 1 < elevation->count && abuts(station, station + 1)
                       ? crest_overlap(own, descent_of(stage, line, station + 1), height)
                       : 0;
    site->position =
        point_plus(site->position, quaternion_rotate(site->rotation, vector((float)(right - left) / 2, 0, 0)));
    site->width += (float)(left + right);
}

void strewi_station_stand(const Scope *scope, const Stage *stage, const WallLine *line, const Elevation *elevation,
                          int index, Site *site) {
    const Station *station = &elevation->stations[index];
    const bool is_sloped = stage->shape && !line->spine && !stands_level(stage) && stage->rule->follow == FOLLOW_SLOPED;
    Chord chord = strewi_station_chord(stage, line, station);
    Vec2 left = vec2_of(chord.left), right = vec2_of(chord.right);
    double width = vec2_distance(left, right);
    site->anchor = (Vec2){(left.x + right.x) / 2, (left.z + right.z) / 2};
    site->rotation = strewi_rotation_along(left, right);
    if (is_sloped) {
        site->rotation = quaternion_multiply(site->rotation, strewi_rotation_down(width, chord.fall));
        width = sqrt(width * width + chord.fall * chord.fall);
    }
    site->position = (Point){site->anchor.x, station->bottom * line->stretch + chord.ground, site->anchor.z};
    site->width = (float)width;
    site->height *= (float)line->stretch;
    site->stretch *= (float)line->stretch;
    if (line->spine)
        strewi_span_stand(stage, station_span(line, station), station->bottom * line->stretch, site);
    if (is_sloped)
        close_crests(scope, stage, line, elevation, index, site);
    Address own = address_unpack((PackedAddress){0, station->detail});
    site->address = line->address;
    site->address.bay = own.bay;
    site->address.storey = own.storey;
}
