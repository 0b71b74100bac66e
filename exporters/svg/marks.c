/* The marks of a plan. They are sized in pixels, so that they show however small the cells are. */
#include "exporters/svg/plan.h"

#include "base/text/text.h"

enum { MIN_NAMED_PIXELS = 8 };

const char *strewi_svg_address(Arena *arena, const LevelLayout *layout, int cell) {
    Cell at = layout_cell(layout, cell);
    return at.tier ? strewi_format(arena, "%d,%d,%d", at.x, at.z, at.tier) : strewi_format(arena, "%d,%d", at.x, at.z);
}

static void write_badge(Writer *out, Vec2 at, double size, const char *text) {
    double font = size * min_of(1.25, 1.7 / strewi_svg_text_width(text));
    if (size >= 6)
        strewi_svg(out, "<text class='badge' x='%n' y='%n' font-size='%n'>%s</text>", at.x, at.z + font * 0.36, font,
                   text);
}

void strewi_svg_end_sign(Writer *out, Vec2 at, double size, bool is_exit) {
    strewi_svg(out, "<circle cx='%n' cy='%n' r='%n' fill='%c' stroke='#fff' stroke-width='%n'/>", at.x, at.z, size,
               color_from_hex(is_exit ? EXIT_HEX : ENTRY_HEX), size / 7);
    write_badge(out, at, size, is_exit ? "E" : "S");
}

void strewi_svg_key_sign(Writer *out, Vec2 at, double size, Color color, int number) {
    strewi_svg(out,
               "<path transform='translate(%p) scale(%e)' fill='%c' stroke='#fff' stroke-width='2.4' "
               "paint-order='stroke' d='M3.7-2.2H14V6H11V2.2H9V5H6.4V2.2H3.7A8 8 0 1 1 3.7-2.2z'/>",
               at, floor(size * 10) / 100, color);
    if (number)
        write_badge(out, (Vec2){at.x - size * 0.4, at.z}, size * 0.8, NUMBER_TEXT(number));
}

void strewi_svg_door_sign(Writer *out, Vec2 at, Vec2 onward, double size, Color color, const Lock *lock, int number) {
    Vec2 across = {onward.z * size * 1.55, -onward.x * size * 1.55};
    strewi_svg(out, "<path stroke='%c' stroke-width='%n' d='M%p %p'/>", color, size * 0.6,
               (Vec2){at.x - across.x, at.z - across.z}, (Vec2){at.x + across.x, at.z + across.z});
    if (lock->secret) {
        strewi_svg(out, "<circle cx='%n' cy='%n' r='%n' fill='%c' stroke='#fff'/>", at.x, at.z, size * 0.8, color);
        write_badge(out, at, size * 0.8, "?");
    } else if (lock->key < 0) {
        /* A shortcut opens from its far side, and the arrow shows the way through it. */
        Vec2 back = {at.x + onward.x * size * 0.5, at.z + onward.z * size * 0.5};
        strewi_svg(out, "<path fill='%c' stroke='#fff' d='M%p %p %pz'/>", color,
                   (Vec2){back.x - across.x * 0.6, back.z - across.z * 0.6},
                   (Vec2){back.x + across.x * 0.6, back.z + across.z * 0.6},
                   (Vec2){at.x - onward.x * size * 1.2, at.z - onward.z * size * 1.2});
    } else if (number) {
        double half = size * 0.8;
        strewi_svg(out, "<rect x='%n' y='%n' width='%n' height='%n' rx='%n' fill='%c' stroke='#fff'/>", at.x - half,
                   at.z - half, half * 2, half * 2, lock->optional ? half : half / 4, color);
        write_badge(out, at, half, NUMBER_TEXT(number));
    }
}

void strewi_svg_stair_sign(Writer *out, Vec2 at, double size, int direction, bool is_well) {
    strewi_svg(out,
               "<g transform='translate(%p) rotate(%d) scale(%e)' stroke='%c' fill='none' stroke-width='.6'>"
               "<path fill='%m' d='M-8-8H8V8H-8zM-8-4.8H8M-8-1.6H8M-8 1.6H8M-8 4.8H8'/>"
               "<path stroke='#fff' fill='" INK "' d='%m'/></g>",
               at, direction * 90, floor(size * 10) / 100, color_from_hex(STAIR_HEX), is_well ? "#cfd3da" : "#fff",
               is_well ? "M-4.5-2H4.5L0 6z" : "M-4.5 2H4.5L0-6z");
}

typedef struct {
    const Canvas *canvas;
    const LevelLayout *layout;
    int tier;
    double pixels, size; /* across a cell or street, and of a sign */
} Marks;

static bool is_on_tier(const Marks *marks, int cell) {
    return cell >= 0 && layout_cell(marks->layout, cell).tier == marks->tier;
}

static Vec2 spot_of_cell(const Marks *marks, int cell) {
    return canvas_spot(marks->canvas, vec2_of(layout_position(marks->layout, cell)));
}

/* On a grid the route is in whole cells, each from the last, which keeps a long one short. */
static void draw_route(const Marks *marks) {
    const LevelLayout *layout = marks->layout;
    Writer *out = marks->canvas->out;
    Integers turns = strewi_route_turns(marks->canvas->arena, layout);
    double width = min_of(max_of(marks->pixels * 0.13, marks->canvas->is_card ? 1.2 : 2), 5);
    strewi_svg(out, "<path class='route' fill='none' stroke='%c' stroke-linejoin='round' stroke-linecap='round' ",
               color_from_hex(ROUTE_HEX));
    if (layout->junctions)
        strewi_svg(out, "stroke-width='%n' d='", width);
    else
        strewi_svg(out, "transform='translate(%p) scale(%e)' stroke-width='%e' d='", spot_of_cell(marks, 0),
                   marks->pixels, width / marks->pixels);
    for (int i = 0; i < turns.count; i++) {
        if (!is_on_tier(marks, turns.items[i]))
            continue;
        bool goes_on = i && is_on_tier(marks, turns.items[i - 1]);
        Cell to = layout_cell(layout, turns.items[i]), from = layout_cell(layout, turns.items[i - goes_on]);
        if (layout->junctions)
            strewi_svg(out, goes_on ? "L%p" : "M%p", spot_of_cell(marks, turns.items[i]));
        else if (goes_on)
            strewi_svg(out, to.x != from.x ? "h%d" : "v%d", to.x - from.x + to.z - from.z);
        else
            strewi_svg(out, "M%d %d", to.x - layout->first_x, to.z - layout->first_z);
    }
    write_text(out, "'/>\n");
}

static void draw_stairs(const Marks *marks) {
    for (int i = 0; i < marks->layout->stairs.count; i++) {
        const Stair *stair = &marks->layout->stairs.items[i];
        bool is_well = is_on_tier(marks, stair->well);
        if (!is_well && !is_on_tier(marks, stair->flight))
            continue;
        strewi_svg(marks->canvas->out, "<g class='stair'><title>stair %m to tier %d</title>", is_well ? "down" : "up",
                   marks->tier + (is_well ? -1 : 1));
        strewi_svg_stair_sign(marks->canvas->out, spot_of_cell(marks, stair->flight),
                              max_of(marks->pixels / 2, marks->size), stair->direction, is_well);
        write_text(marks->canvas->out, "</g>\n");
    }
}

/* A name goes on the room's longest row, where that is nearest its north edge, clear of a key at a cell's centre. */
static void name_room(const Marks *marks, const Area *room) {
    const int *cells = room->cells.items;
    Strip best = {0};
    for (int i = 0, length = 0; i < room->cells.count; i++) {
        length = i && cells[i] == cells[i - 1] + 1 && cells[i] % marks->layout->width ? length + 1 : 1;
        if (length > best.length && is_on_tier(marks, cells[i]))
            best = (Strip){cells[i] - length + 1, length};
    }
    double font = min_of(min_of(13, marks->pixels), best.length * marks->pixels / strewi_svg_text_width(room->entity));
    Vec2 at = spot_of_cell(marks, best.cell);
    if (font >= 6)
        strewi_svg(marks->canvas->out, "<text class='label' x='%n' y='%n' font-size='%n'>%s</text>\n",
                   at.x + (best.length - 1) * marks->pixels / 2, at.z + max_of(marks->pixels * 0.42, font * 0.4), font,
                   room->entity);
}

static void draw_lock(const Marks *marks, int index) {
    const LevelLayout *layout = marks->layout;
    const Canvas *canvas = marks->canvas;
    const Lock *lock = &layout->locks.items[index];
    Color color = strewi_strong_color(strewi_lock_color(layout, index));
    int number = canvas->is_card ? 0 : lock->id;
    EACH_DOOR (door, lock->doors) {
        if (!is_on_tier(marks, door->between[0]))
            continue;
        Vec2 onward, at = canvas_spot(canvas, vec2_of(strewi_door_position(layout, door, &onward)));
        strewi_svg(canvas->out, "<g class='door'><title>door %d (%s) from %s to %s</title>", lock->id, lock->name,
                   strewi_svg_address(canvas->arena, layout, door->between[0]),
                   strewi_svg_address(canvas->arena, layout, door->between[1]));
        strewi_svg_door_sign(canvas->out, at, onward, marks->size, color, lock, number);
        write_text(canvas->out, "</g>\n");
    }
    if (is_on_tier(marks, lock->key)) {
        strewi_svg(canvas->out, "<g class='key'><title>key %d (%s) at %s</title>", lock->id, lock->name,
                   strewi_svg_address(canvas->arena, layout, lock->key));
        strewi_svg_key_sign(canvas->out, spot_of_cell(marks, lock->key), marks->size, color, number);
        write_text(canvas->out, "</g>\n");
    }
}

void strewi_svg_marks(const Canvas *canvas, const LevelLayout *layout, int tier) {
    double pixels = (layout->junctions ? layout->street_width : layout->cell) * canvas->scale;
    Marks marks = {canvas, layout, tier, pixels, min_of(max_of(pixels * 0.3, canvas->is_card ? 4 : 9), 15)};
    const FlowGraph graph = strewi_flow_graph(canvas->arena, layout);
    strewi_svg_flow_ways(canvas, layout, &graph, tier);
    draw_route(&marks);
    draw_stairs(&marks);
    for (int i = 0; !canvas->is_card && !graph.nodes.count && pixels >= MIN_NAMED_PIXELS && i < layout->rooms.count;
         i++)
        name_room(&marks, &layout->rooms.items[i]);
    strewi_svg_flow_nodes(canvas, layout, &graph, tier, marks.size);
    const int ends[] = {layout->entry, layout->exit};
    for (int i = 0; i < COUNT_OF(ends); i++)
        if (is_on_tier(&marks, ends[i]))
            strewi_svg_end_sign(canvas->out, spot_of_cell(&marks, ends[i]), marks.size, i);
    for (int i = 0; i < layout->locks.count; i++)
        draw_lock(&marks, i);
}
