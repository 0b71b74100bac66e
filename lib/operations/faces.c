/* Overrides: wall pieces that stand in for those of earlier stages. */
#include "lib/operations/operations.h"

/* A piece is replaced once, so of its two faces only the first that passes is a site; and a stack has one site for a
 * whole column, which a plinth does not decide. */
static void keep_one_each(Points *points) {
    Window *window = points->window;
    const Stage *stage = points->stage;
    strewi_table_clear(&window->seen);
    for (int row = 0; row < points->count; row++) {
        Site site = points->sites[row];
        site.address.side &= 1;
        uint64_t id = stage_lays(stage) ? strewi_group_of(window->scope, &site, GROUP_COLUMN) : site.host;
        bool tall = !stage_lays(stage) || site.height >= window->scope->ruleset->agent.height / 2;
        points->keep[row] = tall && (stage->manual || table_get(&window->seen, id) < 0) &&
                            !(stage_lays(stage) && table_get(&window->seen, points->keys[row]) >= 0);
        if (points->keep[row]) {
            strewi_table_set(window->arena, &window->seen, id, 0);
            strewi_table_set(window->arena, &window->seen, points->keys[row], 0);
        }
    }
    points_compact(points);
}

/* A column's piece also replaces the others whose slots it covers. One that it does not, it overlaps. */
void strewi_faces_covered(Window *window, const Stage *stage, const Site *site) {
    Points *host = window_hosts(window, site->host_stage);
    int first = 0, end = 0;
    window->numbers.count = 0;
    PUSH(window->arena, window->numbers, site->item);
    if (stage_lays(stage)) {
        points_need(host, COLUMN_SITE);
        strewi_run_rows(host, site->item, &first, &end);
    }
    for (int i = first; i < end; i++) {
        const Site *piece = &host->sites[i];
        double middle = piece->position.y + piece->height / 2;
        if (middle >= site->position.y && middle < site->position.y + site->height &&
            vec2_distance(piece->anchor, site->anchor) + piece->width / 2 < site->width / 2 + 0.01)
            PUSH(window->arena, window->numbers, i);
    }
}

static void replace(Points *points) {
    Window *window = points->window;
    const Stage *stage = points->stage;
    for (int row = 0; row < points->count; row++) {
        const Site *site = &points->sites[row];
        if (points->picks[row].flags & PICK_DELETED)
            continue;
        strewi_faces_covered(window, stage, site);
        for (int i = 0; i < window->numbers.count; i++)
            window->stages[site->host_stage].kept.picks[window->numbers.items[i]].flags |= PICK_REPLACED;
    }
    for (const int *earlier = window->involved.items; *earlier < stage->index && points->count; earlier++) {
        Points *host = window_hosts(window, *earlier);
        for (int row = host->count - 1; row >= 0 && host->picks[row].flags & PICK_PART; row--)
            host->picks[row].flags |= host->picks[host->picks[row].whole].flags & PICK_REPLACED;
    }
}

static double columns_reach(const Stage *stage) {
    return stage_lays(stage) ? stage->host_reach : 0;
}

APPLIES(replaces, rule->replaces)
const Operation strewi_one_face_each = {replaces, keep_one_each, .reads = COLUMN_SITE | COLUMN_KEY};
const Operation strewi_replace_faces = {replaces, replace, COLUMN_SITE | COLUMN_PICK, .reach = columns_reach};
