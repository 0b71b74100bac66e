/* What is built into a room is never vetoed, so keys and the exit keep off the cells whose centres it may cover. */
#include "lib/cook/settle.h"
#include "lib/cook/walkable.h"
#include "lib/sites/sites.h"

static void mark_part(Plan *plan, const Room *room, const Part *part) {
    const Ruleset *ruleset = plan->ruleset;
    const LevelLayout *grid = &plan->grid;
    const Entity *entity = &ruleset->entities[part->place.entity];
    Box box = strewi_variation_bounds(&part->variation, part->place.varies ? entity->family_bounds : entity->bounds);
    if (box_is_empty(box) || !(entity->level.blocking ||
                               (entity->layer == LAYER_STRUCTURE && entity->bounds.most.y > ruleset->agent.height / 2)))
        return;
    Claim claim = strewi_claim_of(box, &room->pose);
    /* Room for the agent, or for a key of a sensible size. */
    double margin = 2 * ruleset->agent.radius;
    CellSpan span = strewi_cell_span(grid, claim_region(&claim, margin), 0);
    for (int tier = room->least.tier; tier <= room->most.tier; tier++)
        for (int z = span.first_z; z <= span.last_z; z++)
            for (int x = span.first_x; x <= span.last_x; x++)
                if (claim_in_way(&claim, tier * grid->height, &ruleset->agent) &&
                    strewi_claim_distance(&claim, spot_of(layout_centre(grid, (Cell){x, z, tier}))) < margin)
                    plan->marks[layout_index(grid, x, z, tier)] |= MARK_COVERED;
}

static void mark_parts(Plan *plan, const Room *room, int index) {
    const Entity *entity = &plan->ruleset->entities[index];
    for (int i = 0; i < entity->parts.count; i++)
        mark_part(plan, room, &entity->parts.items[i]);
}

void strewi_furniture_mark(Plan *plan) {
    for (int i = 0; i < plan->rooms.count && !plan->grid.junctions; i++) {
        const Room *room = &plan->rooms.items[i];
        const Pool *variants = &plan->ruleset->entities[room->entity].variants;
        mark_parts(plan, room, room->entity);
        for (int j = 0; j < variants->count; j++)
            mark_parts(plan, room, variants->items[j].reference.entity);
    }
}
