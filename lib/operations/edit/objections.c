/* The hand edits that a site, or a level with locks, cannot take. */
#include "lib/operations/edit/edit.h"

/* Whether a swapped entity does the job of a door, a key or a piece of structure. */
static bool stands_in(const Scope *scope, const Site *site, const Entity *original, const Entity *swapped) {
    double slack = scope->ruleset->agent.radius;
    Vector was = original->level.size, is = swapped->level.size;
    if ((original->layer && swapped->layer != original->layer) || swapped->level.spawn != original->level.spawn ||
        (swapped->level.blocking && !swapped->passable && (original->passable || !original->level.blocking)))
        return false;
    if (site->type == SITE_CORNER)
        return fabsf(is.x - was.x) <= slack && fabsf(is.z - was.z) <= slack;
    if (site->type == SITE_FLOOR || site->type == SITE_STAIR)
        return is.x >= was.x - slack && is.z >= was.z - slack &&
               swapped->bounds.max.y <= max_of(original->bounds.max.y, scope->ruleset->agent.height / 2) + slack;
    return original->layer != LAYER_DOOR || site->flags & SITE_IS_SLOT || is.x >= was.x - slack;
}

Objection strewi_edit_objection(const Scope *scope, const Stage *stage, const Site *site, Pick pick, const Edit *edit) {
    const Rule *rule = stage->rule;
    const Plan *plan = scope->plan;
    const Entity *original = scope_entity(scope, pick.entity),
                 *swapped = scope_entity(scope, edit->entity >= 0 ? edit->entity : pick.entity);
    bool swaps = edit->entity >= 0;
    bool moves = sqrtf(edit->nudge.x * edit->nudge.x + edit->nudge.z * edit->nudge.z) > scope->ruleset->agent.radius ||
                 fabsf(edit->nudge.y) > scope->ruleset->agent.height / 2;
    bool removes = edit->deletes || (swaps && !stands_in(scope, site, original, swapped)), turns = edit->turn != 0;
    bool is_door = rule->origin == ORIGIN_DOORS, seals = stage->rule->is_wall && site->flags & SITE_SEALED;
    bool frames = stage->rule->is_wall && site_is_doorway(site) && plan->doors &&
                  plan->doors[site->cell] >> site->address.side & 1;
    if (swaps && rule_makes_surfaces(rule) && !(pick.flags & PICK_PART) && !entity_can_be_surface(swapped))
        return OBJECTION_SURFACE;
    if (!plan->grid.locks.count ||
        (pick.flags & PICK_PART && !((seals || frames || is_door) && original->layer != LAYER_NONE)))
        return NO_OBJECTION;
    if (rule->origin == ORIGIN_KEYS && (removes || moves))
        return OBJECTION_KEY;
    if (((is_door || seals || frames) && (removes || moves || turns)) ||
        (swaps && seals && entity_lets_through(scope, swapped, site)) ||
        (swaps && frames &&
         swapped->widest_gap * slot_scale(site->width, swapped) >
             original->widest_gap * slot_scale(site->width, original) + 1e-3))
        return OBJECTION_LOCK;
    if (site_is_doorway(site) && stage->rule->is_wall && !edit->deletes &&
        (moves || turns || (swaps && !entity_lets_through(scope, swapped, site))) &&
        entity_lets_through(scope, original, site))
        return OBJECTION_DOORWAY;
    if (stage->rule->is_wall && !stage->shape && site->address.storey <= 0 && !edit->deletes &&
        (site->type == SITE_CORNER ? moves || (swaps && swapped->level.size.x > original->level.size.x && removes)
                                   : stage_has(stage, SITES_ARE_SQUARE) && (moves || turns)))
        return OBJECTION_WALL;
    if ((removes || moves) &&
        (stage_has(stage, SITES_CLIMB) || (stage_has(stage, SITES_ARE_JOINTS) && original->trim > 0) ||
         (stage_has(stage, SITES_ARE_UNDERFOOT) && rule->layer == LAYER_STRUCTURE)))
        return OBJECTION_HOLE;
    return NO_OBJECTION;
}

Objection strewi_pin_objection(const Scope *scope, const Stage *stage, const Site *site, Pick pick, int pinned) {
    const Rule *rule = stage->rule;
    const Entity *entity = scope_entity(scope, pinned);
    if (rule_makes_surfaces(rule) && !entity_can_be_surface(entity))
        return OBJECTION_SURFACE;
    /* The shape of a cell decides its tile, and the plan decides what it places itself. */
    bool is_decided = stage_has(stage, SITES_ARE_PLANNED) ||
                      (rule->place.map.count && (rule->layer == LAYER_STRUCTURE || entity->open >= 0));
    if (is_decided && (pick.entity < 0 || pick.base < 0 ||
                       !strewi_in_family(scope, (Reference){true, true, pick.base, NOWHERE}, entity)))
        return OBJECTION_NO_FIT;
    if (site->flags & SITE_SEALED && entity_lets_through(scope, entity, site))
        return OBJECTION_LOCK;
    if (strewi_draw_entity(scope, pinned, false, 0, &(Constraints){site, .replaces = rule->replaces}) >= 0)
        return NO_OBJECTION;
    return site_is_doorway(site) && rule->replaces ? OBJECTION_DOORWAY : OBJECTION_NO_FIT;
}

const char *strewi_objection_text(Objection objection) {
    static const char *const texts[] = {
        [OBJECTION_NO_FIT] = "its place has left the plan, and the one that is there now needs another piece",
        [OBJECTION_KEY] =
            "the level cannot be finished without this key where it is; move it with \"at\" under \"locks\"",
        [OBJECTION_LOCK] = "it would open a way round a lock",
        [OBJECTION_DOORWAY] = "it would cut a way, by closing a doorway",
        [OBJECTION_WALL] = "it would cut a way, as the wall would stand in one that the level needs",
        [OBJECTION_HOLE] = "it would leave a hole in a level that must be finishable",
        [OBJECTION_OVERRIDE] = "it would overlap another pin, which replaces the same wall",
        [OBJECTION_SURFACE] = "a shape's floor or roof is made to its outline, from one entity that has no mesh"};
    return texts[objection];
}
