#include "exporters/svg/legend.h"

#include "exporters/svg/navmesh.h"
#include "exporters/svg/plan.h"

enum { ROW_PIXELS = 24, SIGN_PIXELS = 9, TEXT_INDENT = 36, MAX_ROWS = 24, MAX_STEPS = 40, STEPS_IN_A_ROW = 6 };

typedef struct {
    Arena *arena;
    Writer *out;
    Vec2 at; /* the left end of the next row's middle line */
    double right;
} Legend;

/* Writes a row's words and returns where its sign goes. */
static Vec2 add_row(Legend *legend, double indent, const char *name, const char *note) {
    Vec2 at = legend->at;
    strewi_svg(legend->out, "<text x='%n' y='%n'>%s <tspan class='faint'>%s</tspan></text>\n", at.x + indent,
               at.z + 4.5, name, note);
    double width = 13 * (strewi_svg_text_width(name) + strewi_svg_text_width(note) + 0.5);
    legend->right = max_of(legend->right, at.x + indent + width);
    legend->at.z += ROW_PIXELS;
    return (Vec2){at.x + 13, at.z};
}

static void add_heading(Legend *legend, const char *text) {
    strewi_svg(legend->out, "<text class='heading' x='%n' y='%n'>%s</text>\n", legend->at.x, legend->at.z + 16, text);
    legend->at.z += ROW_PIXELS * 1.6;
}

static void add_swatch(Legend *legend, Color color, const char *name, const char *note) {
    Vec2 at = add_row(legend, TEXT_INDENT, name, note);
    strewi_svg(legend->out, "<rect x='%n' y='%n' width='22' height='14' rx='2' fill='%c' stroke='" FAINT_INK "'/>",
               at.x - 11, at.z - 7, color);
}

static void add_rest(Legend *legend, int count, int shown) {
    if (count > shown)
        add_row(legend, 0, "", strewi_format(legend->arena, "and %d more", count - shown));
}

static void add_ways(Legend *legend, const LevelLayout *layout) {
    add_heading(legend, "Way through");
    const int ends[] = {layout->entry, layout->exit};
    for (int i = 0; i < COUNT_OF(ends); i++)
        if (ends[i] >= 0)
            strewi_svg_end_sign(
                legend->out,
                add_row(legend, TEXT_INDENT, i ? "exit" : "entry", strewi_svg_address(legend->arena, layout, ends[i])),
                SIGN_PIXELS, i);
    if (layout->route.count) {
        Vec2 at =
            add_row(legend, TEXT_INDENT, "route", strewi_format(legend->arena, "%d steps", layout->route.count - 1));
        strewi_svg(legend->out, "<path d='M%n %nh20' stroke='%c' stroke-width='4' stroke-linecap='round'/>", at.x - 10,
                   at.z, color_from_hex(ROUTE_HEX));
    }
    for (int is_well = 0; is_well < 2 && layout->stairs.count; is_well++)
        strewi_svg_stair_sign(legend->out, add_row(legend, TEXT_INDENT, is_well ? "stair down" : "stair up", ""), 12, 0,
                              is_well);
    if (layout->locks.count)
        add_row(legend, TEXT_INDENT, "backtracking", strewi_format(legend->arena, "%d steps", layout->backtracking));
    add_row(legend, TEXT_INDENT, "dead ends", strewi_format(legend->arena, "%d", layout->dead_ends));
}

static void add_links(Legend *legend, const LevelLayout *layout) {
    const FlowGraph graph = strewi_flow_graph(legend->arena, layout);
    int counts[WAY_KIND_COUNT] = {0};
    for (int i = 0; i < graph.ways.count; i++)
        counts[graph.ways.items[i].kind]++;
    add_heading(legend, "Links");
    for (int kind = 0; kind < WAY_KIND_COUNT; kind++)
        if (counts[kind])
            strewi_svg_way_sign(legend->out,
                                add_row(legend, TEXT_INDENT, strewi_way_names[kind],
                                        strewi_format(legend->arena, "\xc3\x97%d", counts[kind])),
                                (WayKind)kind);
}

static void add_locks(Legend *legend, const LevelLayout *layout) {
    add_heading(legend, "Doors and keys");
    for (int i = 0; i < min_int(layout->locks.count, MAX_ROWS); i++) {
        const Lock *lock = &layout->locks.items[i];
        Color color = strewi_strong_color(strewi_lock_color(layout, i));
        const char *note =
            lock->key < 0
                ? lock->secret ? "secret" : "one way"
                : strewi_format(legend->arena, "key at %s%s%s", strewi_svg_address(legend->arena, layout, lock->key),
                                lock->optional ? ", optional" : "", lock->consumed ? ", used up" : "");
        Vec2 at = add_row(legend, TEXT_INDENT * 1.9, lock->name, note);
        strewi_svg_door_sign(legend->out, at, (Vec2){0, 1}, SIGN_PIXELS, color, lock, lock->id);
        if (lock->key >= 0)
            strewi_svg_key_sign(legend->out, (Vec2){at.x + 32, at.z}, SIGN_PIXELS, color, lock->id);
    }
    add_rest(legend, layout->locks.count, MAX_ROWS);
}

static void add_walkthrough(Legend *legend, const LevelLayout *layout) {
    add_heading(legend, "Walkthrough");
    Vec2 row = legend->at;
    for (int i = 0; i < min_int(layout->walkthrough.count, MAX_STEPS); i++) {
        WalkthroughStep step = layout->walkthrough.items[i];
        const Lock *lock = &layout->locks.items[step.lock];
        Color color = strewi_strong_color(strewi_lock_color(layout, step.lock));
        row = i % STEPS_IN_A_ROW ? (Vec2){row.x + TEXT_INDENT, row.z} : add_row(legend, 0, "", "");
        if (step.is_door)
            strewi_svg_door_sign(legend->out, row, (Vec2){0, 1}, SIGN_PIXELS, color, lock, lock->id);
        else
            strewi_svg_key_sign(legend->out, row, SIGN_PIXELS, color, lock->id);
        legend->right = max_of(legend->right, row.x + SIGN_PIXELS * 2);
    }
    add_rest(legend, layout->walkthrough.count, MAX_STEPS);
}

static void add_areas(Legend *legend, const AreaGroups *groups, bool rooms) {
    int count = 0;
    for (int i = 0; i < groups->count; i++) {
        const AreaGroup *group = &groups->items[i];
        if ((group->type != NULL) != rooms || ++count > MAX_ROWS)
            continue;
        if (count == 1)
            add_heading(legend, rooms ? "Rooms" : "Zones");
        const char *type = group->type && strcmp(group->type, group->entity) != 0 ? group->type : "";
        add_swatch(legend, group->color, group->entity,
                   rooms ? strewi_format(legend->arena, "%s%s\xc3\x97%d", type, *type ? " " : "", group->count)
                         : strewi_format(legend->arena, "%d cells", group->cells.count));
    }
    add_rest(legend, count, MAX_ROWS);
}

static void add_placements(Legend *legend, const Footprints *footprints) {
    int count = 0;
    for (int i = 0; i < footprints->level->entity_count; i++) {
        const FootprintLayer *layer = &footprints->layers[i];
        if (!layer->count || ++count > MAX_ROWS)
            continue;
        if (count == 1)
            add_heading(legend, footprints->level->layout.cell_count ? "Actors" : "Placements");
        const char *share =
            layer->halvings ? strewi_format(legend->arena, ", 1 in %llu shown", 1ULL << layer->halvings) : "";
        add_swatch(legend, layer->color, layer->entity->name,
                   strewi_format(legend->arena, "\xc3\x97%lld%s", (long long)layer->count, share));
    }
    add_rest(legend, count, MAX_ROWS);
}

static void add_walk(Legend *legend, const Navmesh *navmesh) {
    add_heading(legend, "Walk");
    add_swatch(legend, color_from_hex(REACHED_HEX), "reached", "");
    add_swatch(legend, color_from_hex(UNREACHED_HEX), "not reached", "");
    int counts[2] = {0};
    for (int i = 0; i < navmesh->marks.count; i++)
        counts[navmesh->marks.items[i].way.count > 0]++;
    static const char *const names[2][2] = {{"goal out of reach", "where its way ends"},
                                            {"door that is walked round", "where the agent gets through"}};
    for (int is_bypass = 0; is_bypass < 2; is_bypass++)
        for (int is_cause = 0; is_cause < 2 && counts[is_bypass]; is_cause++) {
            const char *note = is_cause ? "" : strewi_format(legend->arena, "\xc3\x97%d", counts[is_bypass]);
            strewi_svg_fault_sign(legend->out, add_row(legend, TEXT_INDENT, names[is_bypass][is_cause], note),
                                  color_from_hex(is_bypass ? BYPASS_HEX : EXIT_HEX), is_cause);
        }
}

Vec2 strewi_svg_legend(Writer *out, Vec2 corner, const AreaGroups *groups, const Footprints *footprints,
                       const Navmesh *navmesh) {
    const LevelLayout *layout = &footprints->level->layout;
    Legend legend = {footprints->arena, out, corner, corner.x + 140};
    if (navmesh)
        add_walk(&legend, navmesh);
    if (layout->cell_count)
        add_ways(&legend, layout);
    if (layout->room_links.count)
        add_links(&legend, layout);
    if (layout->locks.count)
        add_locks(&legend, layout);
    if (layout->walkthrough.count)
        add_walkthrough(&legend, layout);
    add_areas(&legend, groups, true);
    add_areas(&legend, groups, false);
    add_placements(&legend, footprints);
    return (Vec2){legend.right, legend.at.z};
}
