/* Listing the sites that a demand chooses among. */
#include "lib/cook/demands/demands.h"

#include "lib/points/evaluate.h"

#include <stdlib.h>

int strewi_census_group(Census *census, const Site *site) {
    Group per = (Group)census->stage->rule->per;
    uint64_t id = stage_group_id(census->cook->scope, census->stage, site);
    int index = !id ? -1 : !per && census->groups.count ? 0 : table_get(&census->group_indices, hash_mix(id));
    if (id && index < 0) {
        index = census->groups.count;
        strewi_table_set(census->arena, &census->group_indices, hash_mix(id), index);
        /* A scattered point has no address that a person could look up, but its cell has. */
        bool by_cell = site->address.kind == ADDRESS_POINT && site->cell >= 0 && per != GROUP_HOST;
        Address address = by_cell ? address_of_cell(layout_cell(&census->cook->plan->grid, site->cell)) : site->address;
        PUSH(census->arena, census->groups, (CandidateGroup){id, .address = address, .position = site->position});
    }
    return index;
}

double strewi_group_wanted(const Stage *stage, const CandidateGroup *group) {
    const Rule *rule = stage->rule;
    if (demand_formula(stage))
        return group->wanted;
    return rule->has_budget ? rule->budget
                            : draw_whole(rule->count, draw_bits(hash_mix(stage->channels[CHANNEL_SELECT]), group->id));
}

const char *strewi_census_group_text(const Census *census, int group) {
    int per = census->stage->rule->per;
    const Point spot = census->groups.items[group].position;
    if (per == GROUP_HOST)
        return strewi_format(census->arena, " on the host at x %s, y %s, z %s", FIGURE_TEXT(spot.x),
                             FIGURE_TEXT(spot.y), FIGURE_TEXT(spot.z));
    return !per || per == GROUP_LEVEL ? ""
                                      : strewi_format(census->arena, " in the %s at %s", strewi_group_names[per],
                                                      strewi_address_text(census->arena, census->cook->ruleset,
                                                                          census->groups.items[group].address));
}

/* For the last group, from its first site. A room's is its middle cell, which stays when there are more points. */
static void find_wanted(Census *census, Rows row, const Site *site) {
    const Plan *plan = census->cook->plan;
    const Stage *stage = census->stage;
    CandidateGroup *group = &census->groups.items[census->groups.count - 1];
    const int room = stage->rule->per == GROUP_ROOM ? plan_room(plan, site->cell) : -1,
              cell = room >= 0                        ? plan->rooms.items[room].middle
                     : stage->rule->per == GROUP_CELL ? site->cell
                                                      : -1;
    LoneSite lone;
    if (cell >= 0 && !stage_has(stage, SITES_ARE_HOSTED)) {
        Site middle = *site;
        middle.position = strewi_cell_site(plan, stage->type, cell).position;
        site_set_cell(plan, &middle, cell);
        row = strewi_lone_site(&lone, census->cook->window, stage, &middle);
    }
    row.key = &group->id;
    group->wanted = max_of(formula_value(&row, demand_formula(stage)), 0);
}

static void count_rows(void *context, Points *points) {
    const Stage *stage = points->stage;
    points_need(points, COLUMN_SITE | COLUMN_KEY | COLUMN_RANK);
    Census *census = context;
    for (int row = 0; row < points->count; row++) {
        const Site *site = &points->sites[row];
        const int groups = census->groups.count;
        const bool counts = bounds_contain(&census->cook->window->bounds, site->anchor) &&
                            (!census->place || place_holds(points->scope->plan, census->place, site));
        int group = counts ? strewi_census_group(census, site) : -1;
        if (census->groups.count > groups && demand_formula(stage))
            find_wanted(census, one_row(points, row), site);
        uint64_t key = point_draw_key(points, row, CHANNEL_SELECT);
        if (group < 0 || (stage->rule->same[CHANNEL_SELECT] && table_get(&census->seen, key) >= 0))
            continue;
        if (stage->rule->same[CHANNEL_SELECT])
            strewi_table_set(census->arena, &census->seen, key, 0);
        PUSH(census->arena, census->candidates,
             (Candidate){key, points->ranks[row], site->anchor, (float)site->position.y, group, site->address.tier,
                         site->cell, site->deleted_by});
        census->groups.items[group].count++;
    }
}

bool strewi_census_take(Census *census) {
    census->candidates.count = census->groups.count = 0;
    strewi_table_clear(&census->group_indices);
    strewi_table_clear(&census->seen);
    if (!census->stage->rule->per) {
        LoneSite lone;
        strewi_census_group(census, &strewi_blank_site);
        if (demand_formula(census->stage))
            find_wanted(census, strewi_lone_site(&lone, census->cook->window, census->stage, &strewi_blank_site),
                        &strewi_blank_site);
    }
    if (!strewi_stage_sweep(census->cook, census->stage, census->place ? census->place->bounds : census->stage->bounds,
                            (Wanted){.sites_only = true, .visit = count_rows, .context = census}))
        return false;
    if (census->groups.count < 2)
        return true;
    Candidate *mixed = census->candidates.items;
    census->candidates.items = strewi_resize(census->arena, NULL, census->candidates.capacity, sizeof(Candidate));
    for (int i = 0, end = 0; i < census->groups.count; i++)
        census->groups.items[i].first = end += census->groups.items[i].count;
    for (int i = census->candidates.count - 1; i >= 0; i--)
        census->candidates.items[--census->groups.items[mixed[i].group].first] = mixed[i];
    strewi_resize(census->arena, mixed, 0, 1);
    return true;
}

static int compare_reading(const void *a, const void *b) {
    const Candidate *first = a, *second = b;
    const double differences[] = {first->tier - second->tier, first->anchor.z - second->anchor.z,
                                  first->anchor.x - second->anchor.x, first->height - second->height};
    for (int i = 0; i < COUNT_OF(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return (first->key > second->key) - (first->key < second->key);
}

void strewi_census_sort(Census *census) {
    for (int i = 0; i < census->groups.count; i++)
        if (census->groups.items[i].count > 1)
            qsort(census->candidates.items + census->groups.items[i].first, (size_t)census->groups.items[i].count,
                  sizeof(Candidate), compare_reading);
}
