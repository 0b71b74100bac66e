#include "exporters/svg/navmesh.h"

/* A flight is drawn on the tier that it starts from, and what lies a little below a floor on that floor's. */
static int tier_of(const LevelLayout *layout, double height) {
    return min_int(max_int(floor_to_int(height / layout->height + 0.05), 0), layout->tiers - 1);
}

static Vec2 corner_spot(const Level *level, const float *corner) {
    return (Vec2){level->origin.x + corner[0], level->origin.z + corner[2]};
}

Bounds strewi_svg_navmesh_region(const Level *level, const Navmesh *navmesh) {
    Bounds region = bounds_nowhere();
    for (int i = 0; i < navmesh->corners.count; i += 3)
        region = bounds_union(region, bounds_around(corner_spot(level, navmesh->corners.items + i), 0));
    for (int i = 0; i < navmesh->marks.count; i++)
        region = bounds_union(region, bounds_around(vec2_of(navmesh->marks.items[i].position), 0));
    return region;
}

void strewi_svg_navmesh(const Canvas *canvas, const Level *level, const Navmesh *navmesh, int tier) {
    for (int reached = 0; reached < 2; reached++) {
        strewi_svg(canvas->out, "<path class='%m' fill='%c' fill-opacity='0.55' d='", reached ? "reached" : "unreached",
                   color_from_hex(reached ? REACHED_HEX : UNREACHED_HEX));
        for (ptrdiff_t i = 0; i < navmesh->reached.count; i++) {
            const float *corners = navmesh->corners.items + 9 * i;
            if (navmesh->reached.items[i] != reached ||
                tier_of(&level->layout, level->origin.y + (corners[1] + corners[4] + corners[7]) / 3) != tier)
                continue;
            Vec2 spots[3];
            for (ptrdiff_t j = 0; j < 3; j++)
                spots[j] = canvas_spot(canvas, corner_spot(level, corners + 3 * j));
            strewi_svg(canvas->out, "M%p %p %pz", spots[0], spots[1], spots[2]);
        }
        write_text(canvas->out, "'/>\n");
    }
}

void strewi_svg_fault_sign(Writer *out, Vec2 at, Color color, bool is_cause) {
    for (int is_halo = 1; is_halo >= 0; is_halo--) {
        if (is_cause)
            strewi_svg(out, "<path d='M%n %nl12 12m0 -12l-12 12'", at.x - 6, at.z - 6);
        else
            strewi_svg(out, "<circle cx='%n' cy='%n' r='11'", at.x, at.z);
        strewi_svg(out, " fill='none' stroke='%c' stroke-width='%d' stroke-linecap='round'/>",
                   is_halo ? color_from_hex(PAPER_HEX) : color, is_halo ? 5 : 3);
    }
}

void strewi_svg_faults(const Canvas *canvas, const LevelLayout *layout, const Navmesh *navmesh, int tier) {
    for (const FaultMark *mark = navmesh->marks.items; mark < navmesh->marks.items + navmesh->marks.count; mark++) {
        Color color = color_from_hex(mark->way.count ? BYPASS_HEX : EXIT_HEX);
        strewi_svg(canvas->out, "<g class='fault'><path fill='none' stroke='%c' stroke-width='3' d='", color);
        for (int i = 0; i < mark->way.count; i++)
            if (tier_of(layout, mark->way.items[i].y) == tier)
                strewi_svg(canvas->out, "%m%p", i && tier_of(layout, mark->way.items[i - 1].y) == tier ? "L" : "M",
                           canvas_spot(canvas, vec2_of(mark->way.items[i])));
        write_text(canvas->out, "'/>");
        for (int is_cause = 0; is_cause < 2; is_cause++) {
            Point point = is_cause ? mark->cause : mark->position;
            if (tier_of(layout, point.y) == tier)
                strewi_svg_fault_sign(canvas->out, canvas_spot(canvas, vec2_of(point)), color, is_cause);
        }
        write_text(canvas->out, "</g>\n");
    }
}
