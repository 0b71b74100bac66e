/* A flow's graph over its plan. */
#include "exporters/svg/plan.h"

enum { NODE_HEX = 0x3b4252, MIN_NAMED_PIXELS = 5 };

/* Each has a pattern too, for print and for eyes that confuse the colours. */
static const struct {
    uint32_t hex;
    double dash, gap; /* in widths of the line */
} styles[WAY_KIND_COUNT] = {{0x7b8290, 0, 0}, {0xd7263d, 3, 1.8}, {0x1f9d55, 1, 1.8}, {0x8e44c9, 0, 1.7}};

static void begin_way(Writer *out, WayKind kind, double width) {
    strewi_svg(out,
               "<path class='link %m' fill='none' stroke='%c' stroke-width='%n' stroke-linejoin='round' "
               "stroke-linecap='round' ",
               strewi_way_names[kind], color_from_hex(styles[kind].hex), width);
    if (styles[kind].gap > 0)
        strewi_svg(out, "stroke-dasharray='%n %n' ", styles[kind].dash * width, styles[kind].gap * width);
}

void strewi_svg_way_sign(Writer *out, Vec2 at, WayKind kind) {
    begin_way(out, kind, 3);
    strewi_svg(out, "d='M%n %nh24'/>", at.x - 12, at.z);
}

static Vec2 spot_of(const Canvas *canvas, const LevelLayout *layout, int cell) {
    return canvas_spot(canvas, vec2_of(layout_position(layout, cell)));
}

void strewi_svg_flow_ways(const Canvas *canvas, const LevelLayout *layout, const FlowGraph *graph, int tier) {
    const double width = min_of(max_of(layout->cell * canvas->scale * 0.3, canvas->is_card ? 1.5 : 3), 8);
    for (int i = 0; i < graph->ways.count; i++) {
        const FlowWay *way = &graph->ways.items[i];
        bool has_begun = false, goes_on = false;
        for (int j = 0; j < way->cells.count; j++) {
            const bool is_on_tier = layout_cell(layout, way->cells.items[j]).tier == tier;
            if (is_on_tier && !has_begun) {
                begin_way(canvas->out, way->kind, width);
                strewi_svg(canvas->out, "d='");
            }
            if (is_on_tier)
                strewi_svg(canvas->out, goes_on ? "L%p" : "M%p", spot_of(canvas, layout, way->cells.items[j]));
            has_begun |= goes_on = is_on_tier;
        }
        if (has_begun)
            strewi_svg(canvas->out, "'><title>%m link from %s to %s</title></path>\n", strewi_way_names[way->kind],
                       graph->nodes.items[way->nodes[0]].label, graph->nodes.items[way->nodes[1]].label);
    }
}

void strewi_svg_flow_nodes(const Canvas *canvas, const LevelLayout *layout, const FlowGraph *graph, int tier,
                           double sign_size) {
    const double pixels = layout->cell * canvas->scale, font = min_of(max_of(pixels * 0.7, 9), 13);
    for (int i = 0; i < graph->nodes.count; i++) {
        const FlowNode *node = &graph->nodes.items[i];
        if (layout_cell(layout, node->cell).tier != tier)
            continue;
        const Vec2 at = spot_of(canvas, layout, node->cell);
        strewi_svg(canvas->out, "<g class='node'><title>%s (%s)</title><circle cx='%n' cy='%n' r='%n' fill='%c'/>",
                   node->label, layout->rooms.items[i].entity, at.x, at.z, sign_size * 0.6, color_from_hex(NODE_HEX));
        /* Above the middle, where the entry, the exit or a key may be. */
        const double width = font * (strewi_svg_text_width(node->label) + 0.8), bottom = at.z - sign_size - 1;
        if (!canvas->is_card && pixels >= MIN_NAMED_PIXELS)
            strewi_svg(canvas->out,
                       "<rect x='%n' y='%n' width='%n' height='%n' rx='4' fill='%c'/>"
                       "<text class='badge' x='%n' y='%n' font-size='%n'>%s</text>",
                       at.x - width / 2, bottom - font * 1.4, width, font * 1.4, color_from_hex(NODE_HEX), at.x,
                       bottom - font * 0.35, font, node->label);
        write_text(canvas->out, "</g>\n");
    }
}
