/* The ground of a plan. A grid is drawn in its own cells as units, with neighbouring cells and sides joined; one too
 * large for that to stay small becomes a picture with two pixels to a cell. */
#include "exporters/svg/plan.h"

#include "base/files/png.h"

enum { MAX_DRAWN_CELLS = 40000, MAX_CARD_CELLS = 4000, MIN_RULED_PIXELS = 12, MIN_ADDRESS_PIXELS = 44 };

typedef struct {
    const uint8_t *cells;
    int width, depth;
} Tier;

static int cell_at(Tier tier, int x, int z) {
    return x >= 0 && x < tier.width && z >= 0 && z < tier.depth ? tier.cells[(ptrdiff_t)z * tier.width + x] : 0;
}

/* Whether a wall stands on the north side of a cell, or on its west side. */
static bool has_wall(Tier tier, int x, int z, bool west) {
    int here = cell_at(tier, x, z), there = cell_at(tier, x - west, z - !west);
    return (here | there) & CELL_OPEN && !(here & (west ? OPEN_WEST : OPEN_NORTH)) &&
           !(there & (west ? OPEN_EAST : OPEN_SOUTH));
}

static void write_cells(Writer *out, Tier tier, int flag, uint32_t hex) {
    strewi_svg(out, "<path fill='%c' shape-rendering='crispEdges' d='", color_from_hex(hex));
    for (int z = 0; z < tier.depth; z++)
        for (int x = 0; x < tier.width; x++) {
            int start = x;
            while (cell_at(tier, x, z) & flag)
                x++;
            if (x > start)
                strewi_svg(out, "M%d %dH%dv1H%dz", start, z, x, start);
        }
    write_text(out, "'/>\n");
}

static void write_walls(Writer *out, Tier tier, double pixels) {
    strewi_svg(out, "<path class='walls' fill='none' stroke='%c' stroke-linecap='square' stroke-width='%e' d='",
               color_from_hex(WALL_HEX), min_of(max_of(0.09, 1 / pixels), 0.3));
    for (int west = 0; west < 2; west++)
        for (int line = 0; line <= (west ? tier.width : tier.depth); line++)
            for (int along = 0; along < (west ? tier.depth : tier.width); along++) {
                int start = along;
                while (has_wall(tier, west ? line : along, west ? along : line, west))
                    along++;
                if (along > start)
                    strewi_svg(out, west ? "M%d %dV%d" : "M%d %dH%d", west ? line : start, west ? start : line, along);
            }
    write_text(out, "'/>\n");
}

/* Cells are the odd pixels of odd rows, with their sides and corners between them. Floors are clear. */
static void write_picture(const Canvas *canvas, Tier tier) {
    enum { CLEAR, WALL, SOLID, NOTHING };
    static const uint32_t palette[] = {0, 0xff000000U | 0x565d6b, 0xff000000U | SOLID_HEX, 0xff000000U | PAPER_HEX};
    Arena *scratch = strewi_arena_create(canvas->arena);
    int width = tier.width * 2 + 1, height = tier.depth * 2 + 1, stride = (width + 3) / 4;
    uint8_t *pixels = ALLOCATE(scratch, uint8_t, (int64_t)stride * height);
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++) {
            int x = column / 2, z = row / 2, cell = cell_at(tier, x, z);
            bool on_north = row % 2 == 0, on_west = column % 2 == 0;
            bool is_wall = (on_north && has_wall(tier, x, z, false)) || (on_west && has_wall(tier, x, z, true)) ||
                           (on_north && on_west && (has_wall(tier, x - 1, z, false) || has_wall(tier, x, z - 1, true)));
            int value = is_wall ? WALL : cell & CELL_OPEN ? CLEAR : cell & CELL_SOLID ? SOLID : NOTHING;
            pixels[(ptrdiff_t)row * stride + column / 4] |= (uint8_t)(value << (6 - column % 4 * 2));
        }
    strewi_svg(canvas->out,
               "<image x='-.25' y='-.25' width='%d.5' height='%d.5' style='image-rendering:pixelated' "
               "xlink:href='data:image/png;base64,",
               tier.width, tier.depth);
    size_t size;
    const void *png = strewi_png_encode(scratch, pixels, width, height, palette, &size);
    strewi_write_base64(canvas->out, png, size);
    write_text(canvas->out, "'/>\n");
    strewi_arena_destroy(scratch);
}

static void write_areas(Writer *out, const LevelLayout *layout, const AreaGroups *groups, int tier) {
    for (int i = 0; i < groups->count; i++) {
        const AreaGroup *group = &groups->items[i];
        strewi_svg(out, "<path fill='%c' fill-opacity='.5' shape-rendering='crispEdges' d='", group->color);
        for (int j = 0; j < group->strips.count; j++) {
            Strip strip = group->strips.items[j];
            Cell cell = layout_cell(layout, strip.cell);
            if (cell.tier == tier)
                strewi_svg(out, "M%d %dh%dv1h-%dz", cell.x - layout->first_x, cell.z - layout->first_z, strip.length,
                           strip.length);
        }
        strewi_svg(out, "'><title>%s</title></path>\n", group->entity);
    }
}

static void write_ruling(Writer *out, Tier tier, double pixels) {
    strewi_svg(out, "<path stroke='" INK "' stroke-opacity='.08' stroke-width='%e' d='", 1 / pixels);
    for (int x = 0; x <= tier.width; x++)
        strewi_svg(out, "M%d 0V%d", x, tier.depth);
    for (int z = 0; z <= tier.depth; z++)
        strewi_svg(out, "M0 %dH%d", z, tier.width);
    write_text(out, "'/>\n");
}

static void write_addresses(const Canvas *canvas, const LevelLayout *layout, int tier) {
    int area = layout->width * layout->depth;
    write_text(canvas->out, "<g class='faint' font-size='8.5'>");
    for (int cell = tier * area; cell < (tier + 1) * area; cell++) {
        Point centre = layout_position(layout, cell);
        Vec2 at = canvas_spot(canvas, (Vec2){centre.x - layout->cell * 0.42, centre.z - layout->cell * 0.44});
        if (layout->cells[cell] & CELL_OPEN)
            strewi_svg(canvas->out, "<text x='%n' y='%n'>%s</text>", at.x, at.z + 8,
                       strewi_svg_address(canvas->arena, layout, cell));
    }
    write_text(canvas->out, "</g>\n");
}

static void draw_grid(const Canvas *canvas, const LevelLayout *layout, const AreaGroups *groups, int index) {
    Writer *out = canvas->out;
    int area = layout->width * layout->depth;
    Tier tier = {layout->cells + (ptrdiff_t)index * area, layout->width, layout->depth};
    if (layout->front_doors.count) {
        uint8_t *cells = strewi_copy(canvas->arena, tier.cells, (size_t)area);
        for (const Side *door = layout->front_doors.items; door < layout->front_doors.items + layout->front_doors.count;
             door++)
            if (door->cell / area == index)
                cells[door->cell % area] |= (uint8_t)(1 << door->direction);
        tier.cells = cells;
    }
    double pixels = layout->cell * canvas->scale;
    strewi_svg(out, "<g transform='translate(%n %n) scale(%e)'>\n", canvas->x, canvas->y, pixels);
    if (area > (canvas->is_card ? MAX_CARD_CELLS : MAX_DRAWN_CELLS)) {
        strewi_svg(out, "<rect width='%d' height='%d' fill='%c'/>\n", tier.width, tier.depth,
                   color_from_hex(FLOOR_HEX));
        write_areas(out, layout, groups, index);
        write_picture(canvas, tier);
    } else {
        write_cells(out, tier, CELL_OPEN, FLOOR_HEX);
        write_cells(out, tier, CELL_SOLID, SOLID_HEX);
        write_areas(out, layout, groups, index);
        if (pixels >= MIN_RULED_PIXELS && !canvas->is_card)
            write_ruling(out, tier, pixels);
        write_walls(out, tier, pixels);
    }
    write_text(out, "</g>\n");
    if (pixels >= MIN_ADDRESS_PIXELS && !canvas->is_card)
        write_addresses(canvas, layout, index);
}

/* A path has one width, so a street of another starts a new one. */
typedef struct {
    const Canvas *canvas;
    Color color;
    double rim; /* pixels beyond the street's width */
    double width;
} StreetPen;

static void set_street_width(StreetPen *pen, double metres) {
    double width = max_of(metres * pen->canvas->scale, 1) + pen->rim;
    if (width == pen->width)
        return;
    write_text(pen->canvas->out, pen->width > 0 ? "'/>\n" : "");
    strewi_svg(pen->canvas->out, "<path class='streets' stroke='%c' stroke-width='%n' stroke-linecap='round' d='",
               pen->color, width);
    pen->width = width;
}

static double junction_width(const LevelLayout *layout, int cell) {
    double width = 0;
    for (int side = 0; side < layout->side_count; side++)
        width = layout_street(layout, cell, side) >= 0 ? max_of(width, layout_street_width(layout, cell, side)) : width;
    return width > 0 ? width : layout->street_width;
}

/* The streets between two of the junctions that are `chosen`, or with NULL all of them. */
static void write_streets(const Canvas *canvas, const LevelLayout *layout, const bool *chosen, double rim,
                          Color color) {
    StreetPen pen = {canvas, color, rim, 0};
    for (int cell = 0; cell < layout->cell_count; cell++) {
        Vec2 at = canvas_spot(canvas, vec2_of(layout->junctions[cell]));
        if (chosen && chosen[cell]) {
            set_street_width(&pen, junction_width(layout, cell));
            strewi_svg(canvas->out, "M%ph0", at);
        }
        for (int side = 0; side < layout->side_count; side++) {
            int other = layout_street(layout, cell, side);
            if (other <= cell || (chosen && !(chosen[cell] && chosen[other])))
                continue;
            set_street_width(&pen, layout_street_width(layout, cell, side));
            strewi_svg(canvas->out, "M%p %p", at, canvas_spot(canvas, vec2_of(layout->junctions[other])));
        }
    }
    write_text(canvas->out, pen.width > 0 ? "'/>\n" : "");
}

static void draw_streets(const Canvas *canvas, const LevelLayout *layout, const AreaGroups *groups) {
    Writer *out = canvas->out;
    double width = max_of(layout->street_width * canvas->scale, 1);
    if (width > 2)
        write_streets(canvas, layout, NULL, 3, color_from_hex(WALL_HEX));
    write_streets(canvas, layout, NULL, 0, color_from_hex(width > 2 ? FLOOR_HEX : SOLID_HEX));
    bool *chosen = ALLOCATE(canvas->arena, bool, layout->cell_count);
    for (int i = 0; i < groups->count; i++) {
        const AreaGroup *group = &groups->items[i];
        memset(chosen, 0, (size_t)layout->cell_count * sizeof *chosen);
        for (int j = 0; j < group->cells.count; j++)
            chosen[group->cells.items[j]] = true;
        strewi_svg(out, "<g><title>%s</title>", group->entity);
        write_streets(canvas, layout, chosen, 0, group->color);
        write_text(out, "</g>\n");
    }
    double room = (canvas->region.max.x - canvas->region.min.x) * (canvas->region.max.z - canvas->region.min.z) *
                  canvas->scale * canvas->scale / layout->cell_count;
    for (int cell = 0; !canvas->is_card && room > 50 * 50 && cell < layout->cell_count; cell++) {
        Vec2 at = canvas_spot(canvas, vec2_of(layout->junctions[cell]));
        double away = max_of(junction_width(layout, cell) * canvas->scale, 1) / 2 + 5;
        if (layout->cells[cell] & CELL_OPEN)
            strewi_svg(out, "<text class='faint' font-size='9' x='%n' y='%n'>%s</text>", at.x + away, at.z - away,
                       strewi_svg_address(canvas->arena, layout, cell));
    }
}

void strewi_svg_ground(const Canvas *canvas, const LevelLayout *layout, const AreaGroups *groups, int tier) {
    if (layout->junctions)
        draw_streets(canvas, layout, groups);
    else
        draw_grid(canvas, layout, groups, tier);
}

Bounds strewi_svg_layout_region(const LevelLayout *layout) {
    double cell = layout->cell;
    if (!layout->junctions)
        return (Bounds){{layout->first_x * cell, layout->first_z * cell},
                        {(layout->first_x + layout->width) * cell, (layout->first_z + layout->depth) * cell}};
    Bounds region = bounds_nowhere();
    for (int i = 0; i < layout->cell_count; i++)
        if (layout->cells[i] & CELL_OPEN)
            region = bounds_union(region, bounds_around(vec2_of(layout->junctions[i]), layout->street_width * 1.5));
    return bounds_are_empty(region) ? bounds_around((Vec2){0, 0}, 1) : region;
}
