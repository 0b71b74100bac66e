/* The .svg format: a page with a plan of each tier and a legend. */
#include "exporters/svg/legend.h"
#include "exporters/svg/navmesh.h"
#include "exporters/svg/plan.h"

enum {
    MARGIN = 28,
    TITLE_PIXELS = 64,
    RULER_MARGIN = 40,
    HEADING_PIXELS = 44,
    PLAN_PIXELS = 920,
    MAX_CELL_PIXELS = 64
};

typedef struct {
    Export export;
    Writer *file;
    Footprints footprints;
    int lock_datum; /* the index of "lock" among the data names, or -1 */
} Page;

static void *begin(const Export *export) {
    Page *page = ALLOCATE(export->arena, Page, 1);
    *page = (Page){*export, strewi_outputs_open(export->outputs, export->path), strewi_footprints_create(export), -1};
    for (int i = 0; i < export->level->data_count; i++)
        page->lock_datum = strcmp(export->level->data_names[i], "lock") == 0 ? i : page->lock_datum;
    return page->file ? page : NULL;
}

/* Over a layout only actors are drawn, and of those not lights, nor doors and keys, which have signs. */
static bool add_chunk(void *state, const Chunk *chunk) {
    Page *page = state;
    const LevelEntity *entity = &page->export.level->entities[chunk->entity];
    bool has_sign = page->lock_datum >= 0 && chunk->data[page->lock_datum];
    if (entity->light.type == LIGHT_NONE &&
        (!page->export.level->layout.cell_count || (entity->spawn == SPAWN_ACTOR && !has_sign)))
        strewi_footprints_add(&page->footprints, chunk);
    return true;
}

static Canvas fit_canvas(const Page *page, Writer *out, int columns) {
    const LevelLayout *layout = &page->export.level->layout;
    Bounds region = layout->cell_count ? strewi_svg_layout_region(layout) : page->footprints.region;
    if (!layout->cell_count)
        region = region.min.x > region.max.x ? bounds_around((Vec2){0, 0}, 5) : bounds_grow(region, 1);
    if (page->export.navmesh)
        region = bounds_union(region, strewi_svg_navmesh_region(page->export.level, page->export.navmesh));
    double span = max_of(region.max.x - region.min.x, region.max.z - region.min.z);
    double scale = PLAN_PIXELS * (columns > 1 ? 0.75 : 1) / span;
    if (layout->cell_count && !layout->junctions)
        scale = floor(min_of(max_of(scale * layout->cell, 2), MAX_CELL_PIXELS)) / layout->cell;
    return (Canvas){.arena = page->export.arena, .out = out, .region = region, .scale = scale};
}

static void draw_tier(const Page *page, const Canvas *canvas, const AreaGroups *groups, int tier) {
    const LevelLayout *layout = &page->export.level->layout;
    bool is_grid = layout->cell_count && !layout->junctions;
    write_text(canvas->out, "<g class='tier'>\n");
    if (layout->tiers > 1)
        strewi_svg(canvas->out, "<text class='heading' x='%n' y='%n'>Tier %d</text>\n", canvas->x, canvas->y - 28,
                   tier);
    strewi_svg_rulers(canvas, is_grid ? layout->cell : 1, is_grid ? 0.5 : 0);
    if (layout->cell_count)
        strewi_svg_ground(canvas, layout, groups, tier);
    if (page->export.navmesh)
        strewi_svg_navmesh(canvas, page->export.level, page->export.navmesh, tier);
    strewi_footprints_draw(&page->footprints, canvas, tier);
    if (layout->cell_count)
        strewi_svg_marks(canvas, layout, tier);
    if (page->export.navmesh)
        strewi_svg_faults(canvas, layout, page->export.navmesh, tier);
    write_text(canvas->out, "</g>\n");
}

/* Returns where it ends on the right. */
static double write_title(const Page *page, Writer *out) {
    const Level *level = page->export.level;
    const LevelLayout *layout = &level->layout;
    Arena *arena = page->export.arena;
    const char *size = layout->cell_count && !layout->junctions
                           ? strewi_format(arena, "%d \xc3\x97 %d cells of %s m", layout->width, layout->depth,
                                           NUMBER_TEXT(layout->cell))
                           : "rulers in metres";
    const char *facts = strewi_format(arena, "%s \xc2\xb7 north is up \xc2\xb7 %lld placements \xc2\xb7 hash %016llx",
                                      size, (long long)level->placement_count, (unsigned long long)level->hash);
    strewi_svg(out,
               "<text x='%d' y='40' font-size='22' font-weight='700'>%s</text>\n"
               "<text class='faint' x='%d' y='60'>%s</text>\n",
               MARGIN, strewi_format(arena, "Seed %lld", (long long)level->seed), MARGIN, facts);
    return MARGIN + 13 * strewi_svg_text_width(facts);
}

static bool end(void *state) {
    Page *page = state;
    const LevelLayout *layout = &page->export.level->layout;
    AreaGroups groups = strewi_area_groups(page->export.arena, layout);
    int tiers = layout->cell_count ? layout->tiers : 1, columns = 1;
    while (columns * columns < tiers)
        columns++;
    Canvas canvas = fit_canvas(page, page->file, columns);
    double width = (canvas.region.max.x - canvas.region.min.x) * canvas.scale + RULER_MARGIN + MARGIN;
    double height = (canvas.region.max.z - canvas.region.min.z) * canvas.scale + HEADING_PIXELS + MARGIN;
    int rows = (tiers + columns - 1) / columns, top = TITLE_PIXELS + (tiers > 1 ? MARGIN / 2 : 0);

    /* The words settle the page's size, which has to be written first. */
    Writer words = {.arena = page->export.arena};
    Vec2 far = strewi_svg_legend(&words, (Vec2){MARGIN + columns * width, top + MARGIN}, &groups, &page->footprints,
                                 page->export.navmesh);
    far.x = max_of(far.x, write_title(page, &words));
    strewi_svg_open(page->file, ceil(far.x + MARGIN), ceil(max_of(far.z + MARGIN, top + rows * height)));
    strewi_write(page->file, words.bytes, words.used);
    for (int tier = 0; tier < tiers; tier++) {
        int row = tier / columns;
        canvas.x = floor(MARGIN + RULER_MARGIN + tier % columns * width);
        canvas.y = floor(top + HEADING_PIXELS + row * height);
        draw_tier(page, &canvas, &groups, tier);
    }
    strewi_svg_close(page->file);
    return true;
}

const Format strewi_svg_format = {".svg", begin, add_chunk, end};
