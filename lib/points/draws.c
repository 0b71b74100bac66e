#include "lib/points/draws.h"

/* Re-rolling a placement by hand must not take it away. */
static uint64_t after_own_reroll(const Scope *scope, const Stage *stage, uint64_t draw_key, uint64_t key, Vec2 anchor,
                                 int channel) {
    const bool selects = channel == CHANNEL_SELECT || (channel == CHANNEL_LET && stage->rule->formulas.lets_select);
    int edit = selects ? -1 : edit_index(scope, key, anchor);
    int reroll = edit >= 0 ? scope_edit(scope, edit)->reroll : 0;
    return reroll ? hash_join(~draw_key, (uint64_t)reroll) : draw_key;
}

uint64_t strewi_site_draw_key(const Scope *scope, const Stage *stage, const Site *site, uint64_t key, int channel) {
    uint64_t group = strewi_group_of(scope, site, (Group)stage->rule->same[channel]), draw_key = group ? group : key;
    if (!stage->edits.rerolled)
        return draw_key;
    return after_own_reroll(scope, stage, draw_key ^ strewi_reroll_salt(scope, stage, site), key, site->anchor,
                            channel);
}

uint64_t strewi_point_draw_key(Points *points, int row, int channel) {
    points_need(points, COLUMN_ANCHOR);
    uint64_t key = points->keys[row];
    if (!points->stage->rule->same[channel] &&
        !strewi_regions_near(points->scope, bounds_around(points->anchors[row], 1e-3)))
        return after_own_reroll(points->scope, points->stage, key, key, points->anchors[row], channel);
    points_need(points, COLUMN_SITE);
    return strewi_site_draw_key(points->scope, points->stage, &points->sites[row], key, channel);
}

uint64_t strewi_point_select_key(Points *points, int row) {
    const Stage *stage = points->stage;
    bool by_own_group = stage->rule->same[CHANNEL_SELECT] && stage_has(stage, SITES_ARE_JOINTS);
    points_need(points, COLUMN_KEY);
    return !stage_lays(stage) || by_own_group ? point_draw_key(points, row, CHANNEL_SELECT)
                                              : point_site(points, row).host;
}

void strewi_rows_draw(const Rows *rows, int channel, uint64_t *bits) {
    Points *points = rows->points;
    const uint64_t salted = points->stage->channels[channel] + rows->salt;
    points_need(points, COLUMN_KEY);
    if (rows->count > 1 && !rows->list && stage_draws_by_key(points->stage, channel))
        strewi_draw_all_bits(salted, points->keys + rows->first, rows->count, bits);
    else
        for (int i = 0; i < rows->count; i++)
            bits[i] = draw_bits(salted, rows->key ? *rows->key : point_draw_key(points, row_at(rows, i), channel));
}
