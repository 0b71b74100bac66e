#include "lib/points/refusal.h"

#include "lib/points/draws.h"

double strewi_point_max_cost(Points *points, int row) {
    const Stage *stage = points->stage;
    int limit = stage->limits.count ? table_get(&stage->chosen, point_draw_key(points, row, CHANNEL_SELECT)) : 0;
    return limit > 0 ? stage->limits.items[limit - 1] : 0;
}

/* Whether some variant meets the constraints up to and including one. */
static bool can_draw(Points *points, int row, Site site, int last) {
    const Stage *stage = points->stage;
    const Pick *pick = &points->picks[row];
    site.flags &= (uint8_t) ~((last < REFUSAL_ONE_SIDE ? SITE_HAS_BACK : 0) | (last < REFUSAL_LOCK ? SITE_SEALED : 0) |
                              (last < REFUSAL_CRAMPED ? SITE_CRAMPED : 0));
    site.angle = last < REFUSAL_ANGLE ? 0 : site.angle;
    Constraints constraints = {&site, last < REFUSAL_COST ? 0 : strewi_point_max_cost(points, row),
                               .replaces = stage->rule->replaces, .plain = stage->plain,
                               .row = &(Rows){points, row, .count = 1}};
    return strewi_draw_entity(points->scope, pick->base, pick->flags & PICK_VARIES, 0, &constraints) >= 0;
}

/* Mostly a site has one constraint, and then nothing is drawn again. */
Refusal strewi_point_refusal(Points *points, int row, bool has_entity) {
    const Stage *stage = points->stage;
    const Pick *pick = &points->picks[row];
    if (has_entity || pick->base < 0)
        return has_entity ? REFUSAL_SCALE : REFUSAL_UNMAPPED;
    if (stage->rule->formulas.has_weights &&
        strewi_draw_entity(points->scope, pick->base, pick->flags & PICK_VARIES, 0,
                           &(Constraints){.row = &(Rows){points, row, .count = 1}}) < 0)
        return REFUSAL_WEIGHTS;
    Site site = point_site(points, row);
    const bool binds[] = {[REFUSAL_DOORWAY] = stage->rule->replaces && site_is_doorway(&site),
                          [REFUSAL_ONE_SIDE] = stage->rule->replaces && site.flags & SITE_HAS_BACK,
                          [REFUSAL_LOCK] = site.flags & SITE_SEALED,
                          [REFUSAL_CRAMPED] = stage->plain && site.flags & SITE_CRAMPED,
                          [REFUSAL_ANGLE] = site.angle > 0,
                          [REFUSAL_COST] = stage->limits.count > 0,
                          [REFUSAL_NEIGHBOURS] = stage->rule->minds_neighbours};
    int last = REFUSAL_NEIGHBOURS;
    while (last > REFUSAL_UNMAPPED && !binds[last])
        last--;
    for (int refusal = REFUSAL_DOORWAY; refusal < last; refusal++)
        if (binds[refusal] && !can_draw(points, row, site, refusal))
            return (Refusal)refusal;
    return (Refusal)last;
}

const char *strewi_refusal_text(Refusal refusal) {
    static const char *const texts[] = {[REFUSAL_UNMAPPED] = "\"place\" has no piece for it",
                                        [REFUSAL_DOORWAY] = "it would close a doorway",
                                        [REFUSAL_ONE_SIDE] =
                                            "it has one side, and the wall that it would replace is seen from both",
                                        [REFUSAL_LOCK] = "its gap would lead round a lock",
                                        [REFUSAL_CRAMPED] = "it would jut into an inner corner",
                                        [REFUSAL_ANGLE] = "no piece has \"angles\" that fit its corner",
                                        [REFUSAL_COST] = "it costs more than is left of the \"budget\"",
                                        [REFUSAL_NEIGHBOURS] = "it may not stand beside its neighbours",
                                        [REFUSAL_WEIGHTS] = "no variant has a weight above 0 there",
                                        [REFUSAL_SCALE] = "its \"scale\" is 0 there"};
    return texts[refusal];
}
