/* The parts of composites. Each gets a row after all the others, so the points must not be narrowed afterwards. */
#include "lib/operations/edit/edit.h"

/* The pin that lists the parts of a row, given that of the composite which it is in. */
static const Pin *listing_of(const Edit *edit, const Pin *outer) {
    if (!edit || !edit->is_pinned)
        return outer;
    return edit->parts || !edit->keeps_draws || edit->entity >= 0 ? edit->parts : outer;
}

static void add_parts(Points *points, int owner, uint64_t salt, uint32_t given, const Pin *listing) {
    const Scope *scope = points->scope;
    const Entity *entity = scope_entity(scope, points->picks[owner].entity);
    const bool has_edits = points->stage->rule->edits.count;
    for (int i = 0; i < entity->parts.count; i++) {
        const Part *part = &entity->parts.items[i];
        uint64_t own_salt = hash_join(salt, part->slot), bits;
        int row = points->count;
        strewi_points_append(points, points, owner);
        points->keys[row] = hash_join(points->keys[owner], part->slot);
        const Edit *edit = has_edits ? point_edit(points, row) : NULL;
        int listed = listing ? table_get(&listing->part_indices, points->keys[row]) : -1;
        const Pin *pin = edit && edit->is_pinned ? edit->keeps_draws ? &edit->pin : NULL
                         : listed >= 0           ? &listing->parts.items[listed]
                                                 : NULL;
        strewi_points_draw(points, CHANNEL_SELECT, own_salt, row, 1, &bits);
        if (part->chance < 1 && !pin && !(edit && edit->is_pinned) && (listing || unit_of(bits) >= part->chance)) {
            points->count--;
            continue;
        }
        Pick *pick = &points->picks[row];
        if (scope->edit_index)
            points->sites[row].deleted_by = point_deleted_by(points, owner);
        pick->whole = pick->flags & PICK_PART ? pick->whole : owner;
        pick->flags =
            PICK_PART | (pick->flags & (PICK_DELETED | PICK_BY_CHANCE)) | (part->chance < 1 ? PICK_BY_CHANCE : 0);
        pick->open = -1;
        if (points->columns & COLUMN_DRAWN)
            points->drawn[row] = 0;
        pick->base = (int16_t)part->place.entity;
        strewi_points_draw(points, CHANNEL_VARIANT, own_salt, row, 1, &bits);
        pick->entity = strewi_draw_entity(scope, part->place.entity, part->place.varies, bits, NULL);
        if (pick->entity >= 0 && entity_draws(scope_entity(scope, pick->base), part->place.varies) &&
            scope_entity(scope, pick->base)->variants.count > 1 && !scope_entity(scope, pick->entity)->layer)
            pick->flags |= PICK_BY_CHANCE;
        if (edit || pin)
            strewi_part_edit(points, row, pin);
        edit = pick->flags & PICK_PINNED ? edit : NULL;
        if (!(pick->flags & PICK_PINNED) && strewi_part_gives_way(points, row))
            continue;
        strewi_point_dress(points, row, &part->variation, own_salt, given);
        Draws draws = strewi_point_redraw(points, row, &part->variation, own_salt, pin);
        points->transforms[row] = strewi_transform_within(&points->transforms[owner], draws.offset,
                                                          strewi_draws_rotation(&draws, edit), draws.scale);
        if (edit)
            points->transforms[row].position = point_plus(points->transforms[row].position, edit->nudge);
        add_parts(points, row, own_salt, given, listing_of(edit, listing));
    }
}

static void add_all_parts(Points *points) {
    const Rule *rule = points->stage->rule;
    const Scope *scope = points->scope;
    points_need(points, (scope->edit_index ? COLUMN_SITE : 0) | (points->window->keeps_draws ? COLUMN_DRAWS : 0) |
                            (scope->ruleset->data_names.count ? COLUMN_DATA | COLUMN_DRAWN : 0));
    for (int row = 0, count = points->count; row < count; row++) {
        add_parts(points, row, 0, data_bits(&rule->variation.data),
                  points->picks[row].flags & PICK_PINNED ? point_edit(points, row)->parts : NULL);
        if (points->count > MAX_SITES_AT_ONCE) {
            WINDOW_FAIL(points->window, rule_location(rule, "place"),
                        "rule \"%s\" puts over the limit of %d parts in one neighbourhood; thin it", rule->name,
                        MAX_SITES_AT_ONCE);
            return;
        }
    }
}

APPLIES(has_parts, rule->has_parts)
const Operation strewi_add_parts = {has_parts, add_all_parts,
                                    .writes = COLUMN_KEY | COLUMN_ANCHOR | COLUMN_PICK | COLUMN_TRANSFORM};
