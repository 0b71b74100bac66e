#include "exporters/svg/sheet.h"

#include "exporters/svg/plan.h"

enum { CARD_PIXELS = 240, WORDS_PIXELS = 42, GAP = 24, TIER_GAP = 8, TITLE_PIXELS = 60 };

/* The columns of a grid of `count` things that is about `ratio` times as wide as high. */
static int columns_for(int count, double ratio) {
    return max_int(min_int((int)ceil(sqrt(count * ratio)), count), 1);
}

const char *strewi_svg_card(Arena *arena, const LevelLayout *layout, const char *title, const char *caption) {
    Arena *scratch = strewi_arena_create(arena);
    Writer out = {.arena = scratch};
    strewi_svg(&out, "<text class='heading' y='14'>%s</text><text class='faint' y='31' font-size='%n'>%s</text>\n",
               title, min_of(12, CARD_PIXELS / max_of(strewi_svg_text_width(caption), 1)), caption);
    if (layout && layout->cell_count) {
        AreaGroups groups = strewi_area_groups(scratch, layout);
        Bounds region = strewi_svg_layout_region(layout);
        int columns = columns_for(layout->tiers, 1), step = (CARD_PIXELS + TIER_GAP) / columns;
        double scale = (step - TIER_GAP) / max_of(region.max.x - region.min.x, region.max.z - region.min.z);
        for (int tier = 0; tier < layout->tiers; tier++) {
            int row = tier / columns;
            Canvas canvas = {scratch, &out, region, tier % columns * step, WORDS_PIXELS + row * step, scale, true};
            strewi_svg_ground(&canvas, layout, &groups, tier);
            strewi_svg_marks(&canvas, layout, tier);
        }
    }
    const char *card = strewi_copy(arena, out.bytes, out.used);
    strewi_arena_destroy(scratch);
    return card;
}

void strewi_svg_sheet(Writer *out, const char *title, const char *const *cards, int count) {
    int columns = columns_for(count, 1.5), rows = (count + columns - 1) / columns;
    int width = CARD_PIXELS + GAP, height = CARD_PIXELS + WORDS_PIXELS + GAP;
    strewi_svg_open(out, GAP + max_of((double)columns * width, 22 * strewi_svg_text_width(title) + GAP),
                    TITLE_PIXELS + (double)rows * height);
    strewi_svg(out, "<text x='%d' y='38' font-size='22' font-weight='700'>%s</text>\n", GAP, title);
    for (int i = 0; i < count; i++)
        strewi_svg(out, "<g class='card' transform='translate(%d %d)'>\n%m</g>\n", GAP + i % columns * width,
                   TITLE_PIXELS + i / columns * height, cards[i]);
    strewi_svg_close(out);
}
