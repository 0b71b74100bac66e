/* The hand edits that a site or the plan cannot take. What an edit does to the ways, the proof judges. */
#include "lib/operations/edit/edit.h"

/* Whether a swapped entity does the job of a door or a key. */
static bool stands_in(const Entity *original, const Entity *swapped) {
    return (!original->layer || swapped->layer == original->layer) && swapped->level.spawn == original->level.spawn &&
           swapped->is_start == original->is_start &&
           (!swapped->level.blocking || swapped->passable || (!original->passable && original->level.blocking));
}

Objection strewi_edit_objection(const Scope *scope, const Stage *stage, Pick pick, const Edit *edit) {
    const Rule *rule = stage->rule;
    const Entity *original = scope_entity(scope, pick.entity),
                 *swapped = scope_entity(scope, edit->entity >= 0 ? edit->entity : pick.entity);
    const bool is_part = pick.flags & PICK_PART, removes = edit->deletes || !stands_in(original, swapped);
    const bool moves =
        sqrtf(edit->nudge.x * edit->nudge.x + edit->nudge.z * edit->nudge.z) > scope->ruleset->agent.radius ||
        fabsf(edit->nudge.y) > scope->ruleset->agent.height / 2;
    if (edit->entity >= 0 && rule_makes_slabs(rule) && !is_part && !entity_can_be_slab(swapped))
        return OBJECTION_SURFACE;
    if (rule->origin == ORIGIN_KEYS && !is_part && (removes || moves))
        return OBJECTION_KEY;
    if (rule->origin == ORIGIN_DOORS && (!is_part || original->layer == LAYER_DOOR) && (removes || moves))
        return OBJECTION_DOOR;
    return NO_OBJECTION;
}

Objection strewi_pin_objection(const Scope *scope, const Stage *stage, const Site *site, Pick pick, int pinned) {
    const Rule *rule = stage->rule;
    const Entity *entity = scope_entity(scope, pinned);
    if (rule_makes_slabs(rule) && !entity_can_be_slab(entity))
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
        [OBJECTION_DOOR] = "it would open a way round a lock; move its door with \"at\" under \"locks\"",
        [OBJECTION_OVERRIDE] = "it would overlap another pin, which replaces the same wall",
        [OBJECTION_SURFACE] = "a shape's floor or roof is made to its outline, from one entity that has no mesh"};
    return texts[objection];
}
