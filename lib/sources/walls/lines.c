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

void strewi_station_stand(const Stage *stage, const WallLine *line, const Station *station, Site *site) {
    Chord chord = strewi_station_chord(stage, line, station);
    Vec2 left = vec2_of(chord.left), right = vec2_of(chord.right);
    double width = vec2_distance(left, right);
    site->anchor = (Vec2){(left.x + right.x) / 2, (left.z + right.z) / 2};
    site->rotation = strewi_rotation_along(left, right);
    if (stage->shape && !stands_level(stage) && stage->rule->follow == FOLLOW_SLOPED) {
        site->rotation = quaternion_multiply(site->rotation, strewi_rotation_down(width, chord.fall));
        width = sqrt(width * width + chord.fall * chord.fall);
    }
    site->position = (Point){site->anchor.x, station->bottom * line->stretch + chord.ground, site->anchor.z};
    site->width = (float)width;
    site->height *= (float)line->stretch;
    site->stretch *= (float)line->stretch;
    Address own = address_unpack((PackedAddress){0, station->detail});
    site->address = line->address;
    site->address.bay = own.bay;
    site->address.storey = own.storey;
}
