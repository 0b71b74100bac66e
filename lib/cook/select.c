/* Groups, ranks and chance. */
#include "lib/cook/steps.h"

static uint64_t block_id(const Plan *plan, const Site *site) {
    return site->block >= 0 ? plan->blocks.items[site->block].id : 0;
}

uint64_t strewi_group_of(const Cook *cook, const Site *site, Group group) {
    const Plan *plan = &cook->plan;
    double cell = cook->ruleset->grid.cell;
    switch (group) {
    case GROUP_CELL:
        return address_hash(address_of_cell(site->cell >= 0 ? layout_cell(&plan->grid, site->cell)
                                                            : (Cell){floor_to_int(site->anchor.x / cell),
                                                                     floor_to_int(site->anchor.z / cell), 0}),
                            0);
    case GROUP_ROOM:
        return plan_room(plan, site->cell) >= 0 ? plan->rooms.items[plan_room(plan, site->cell)].id : 0;
    case GROUP_RUN:
        return site->run;
    case GROUP_COLUMN:
        /* Pieces stand in one column if their middles do, to a centimetre, whatever their bays are. */
        return hash_join(hash_pair(site->address.side, floor_to_int(site->anchor.x * 100 + 0.37),
                                   floor_to_int(site->anchor.z * 100 + 0.37)),
                         site->address.tier);
    case GROUP_STOREY:
        return hash_pair(block_id(plan, site), site->address.storey, site->address.tier);
    case GROUP_BLOCK:
        return block_id(plan, site);
    case GROUP_LEVEL:
        return 1;
    case GROUP_NONE:
        break;
    }
    return 0;
}

void strewi_step_select(Worker *worker, const Stage *stage, Rows *rows) {
    const Cook *cook = worker->cook;
    const Rule *rule = stage->rule;
    uint64_t channel = stage->channels[CHANNEL_SELECT];
    double chance = stage->manual ? 1 : rule->chance;
    if (rule->density > 0 && rule->on != SITE_AREA && !stage->manual)
        chance *= rule->density * cook->ruleset->grid.cell * cook->ruleset->grid.cell /
                  most_of(rule->divide[0] * rule->divide[1], 1);
    /* Points of an area are ranked by their arrival. */
    for (int row = 0; rule->on != SITE_AREA && row < rows->count; row++)
        rows->ranks[row] = draw_bits(channel, row_draw_key(cook, stage, rows, row, CHANNEL_SELECT));
    if (stage->unselective)
        return;
    if (chance < 1) {
        for (int row = 0; row < rows->count; row++)
            rows->keep[row] =
                unit_of(rule->on != SITE_AREA
                            ? rows->ranks[row]
                            : draw_bits(~channel, row_draw_key(cook, stage, rows, row, CHANNEL_SELECT))) < chance;
        strewi_rows_narrow(worker, stage, rows, STEP_CHANCE);
    }
    if (!stage->choosy && !stage->manual_part)
        return;
    for (int row = 0; row < rows->count; row++) {
        uint64_t key = row_draw_key(cook, stage, rows, row, CHANNEL_SELECT);
        rows->keep[row] = (!stage->choosy || table_get(&stage->chosen, key) >= 0) &&
                          (!stage->manual_part || table_get(&stage->manual_part->chosen, key) < 0);
    }
    strewi_rows_narrow(worker, stage, rows, STEP_DEMAND);
}
