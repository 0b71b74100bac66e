/* The hand edits that a level with locks cannot take. */
#include "lib/cook/edits.h"
#include "lib/cook/steps.h"

/* Whether a swapped entity does the job of a door, a key or a piece of structure. */
static bool stands_in(const Cook *cook, const Site *site, const Entity *original, const Entity *swapped) {
    double slack = cook->ruleset->agent.radius;
    Vector was = original->level.size, is = swapped->level.size;
    if ((original->layer && swapped->layer != original->layer) || swapped->level.spawn != original->level.spawn ||
        (swapped->level.blocking && !swapped->passable && (original->passable || !original->level.blocking)))
        return false;
    if (site->type == SITE_CORNER)
        return fabsf(is.x - was.x) <= slack && fabsf(is.z - was.z) <= slack;
    if (site->type == SITE_FLOOR || site->type == SITE_STAIR)
        return is.x >= was.x - slack && is.z >= was.z - slack &&
               swapped->bounds.most.y <= greater(original->bounds.most.y, cook->ruleset->agent.height / 2) + slack;
    return original->layer != LAYER_DOOR || site->flags & SITE_IS_SLOT || is.x >= was.x - slack;
}

const char *strewi_edit_objection(const Cook *cook, const Stage *stage, const Site *site, Pick pick, const Edit *edit) {
    const Rule *rule = stage->rule;
    const Plan *plan = &cook->plan;
    const Entity *original = cook_entity(cook, pick.entity),
                 *swapped = cook_entity(cook, edit->entity >= 0 ? edit->entity : pick.entity);
    bool swaps = edit->entity >= 0;
    bool moves = sqrtf(edit->nudge.x * edit->nudge.x + edit->nudge.z * edit->nudge.z) > cook->ruleset->agent.radius ||
                 fabsf(edit->nudge.y) > cook->ruleset->agent.height / 2;
    bool removes = edit->deletes || (swaps && !stands_in(cook, site, original, swapped)), turns = edit->turn != 0;
    bool is_door = rule->origin == ORIGIN_DOORS, seals = stage->is_wall && site->flags & SITE_SEALED;
    bool frames =
        stage->is_wall && site_is_doorway(site) && plan->doors && plan->doors[site->cell] >> site->address.side & 1;
    if (!plan->grid.locks.count ||
        (pick.flags & PICK_PART && !((seals || frames || is_door) && original->layer != LAYER_NONE)))
        return NULL;
    if (rule->origin == ORIGIN_KEYS && (removes || moves))
        return "the level cannot be finished without this key where it is; move it with \"at\" under \"locks\"";
    if (((is_door || seals || frames) && (removes || moves || turns)) ||
        (swaps && seals && entity_lets_through(cook, swapped, site)) ||
        (swaps && frames &&
         swapped->widest_gap * strewi_slot_scale(site, swapped) >
             original->widest_gap * strewi_slot_scale(site, original) + 1e-3))
        return "it would open a way round a lock";
    if (site_is_doorway(site) && stage->is_wall && !edit->deletes &&
        (moves || turns || (swaps && !entity_lets_through(cook, swapped, site))) &&
        entity_lets_through(cook, original, site))
        return "it would close a doorway";
    if (stage->is_wall && !stage->shape && site->address.storey <= 0 && !edit->deletes &&
        (site->type == SITE_CORNER ? moves || (swaps && swapped->level.size.x > original->level.size.x && removes)
                                   : rule->on == SITE_WALL && (moves || turns)))
        return "the wall would stand in a way that the level needs";
    if ((removes || moves) && (rule->on == SITE_STAIR || (rule->on == SITE_CORNER && original->trim > 0) ||
                               (rule->on == SITE_FLOOR && rule->layer == LAYER_STRUCTURE && !stage->shape)))
        return "it would leave a hole in a level that must be finishable";
    return NULL;
}
