/* The parts of composites. Each gets a row after all the others, so the points must not be narrowed afterwards. */
#include "lib/operations/edit/edit.h"
#include "lib/points/evaluate.h"

/* The pin that lists the parts of a row, given that of the composite which it is in. */
static const Pin *listing_of(const Edit *edit, const Pin *outer) {
    if (!edit || !edit->is_pinned)
        return outer;
    return edit->parts || !edit->keeps_draws || edit->entity >= 0 ? edit->parts : outer;
}

static bool is_drawn(const Rows *row, const Part *part) {
    const Formula *formula = part->variation.formulas[SETTING_CHANCE];
    return part->chance >= 1 ||
           unit_of(row_bits(*row, CHANNEL_SELECT)) < (formula ? formula_value(row, formula) : part->chance);
}

/* Gives the row of a part its entity, or -1. */
static void pick_part(const Rows *row, const Part *part) {
    Points *points = row->points;
    const Scope *scope = points->scope;
    Pick *pick = &points->picks[row->first];
    if (scope->edit_index)
        points->sites[row->first].deleted_by = point_deleted_by(points, *row->composite);
    pick->whole = pick->flags & PICK_PART ? pick->whole : *row->composite;
    pick->flags = PICK_PART | (pick->flags & (PICK_DELETED | PICK_BY_CHANCE)) | (part->chance < 1 ? PICK_BY_CHANCE : 0);
    pick->open = -1;
    if (points->columns & COLUMN_DRAWN)
        points->drawn[row->first] = 0;
    pick->base = (int16_t)part->place.entity;
    const Entity *base = scope_entity(scope, pick->base);
    if (!entity_draws(base, part->place.varies)) {
        pick->entity = pick->base;
        return;
    }
    pick->entity = strewi_draw_entity(scope, pick->base, part->place.varies, row_bits(*row, CHANNEL_VARIANT),
                                      &(Constraints){.row = row});
    if (pick->entity >= 0 && base->variants.count > 1 && !scope_entity(scope, pick->entity)->layer)
        pick->flags |= PICK_BY_CHANCE;
}

static void add_parts(Points *points, int owner, uint64_t salt, uint32_t given, const Pin *listing) {
    const Entity *entity = scope_entity(points->scope, points->picks[owner].entity);
    const bool has_edits = points->stage->rule->edits.count;
    for (int i = 0; i < entity->parts.count; i++) {
        const Part *part = &entity->parts.items[i];
        const int row = points->count;
        const Rows own = {points, row, 1, .salt = hash_join(salt, part->slot), .composite = &owner};
        strewi_points_append(points, points, owner);
        points->keys[row] = hash_join(points->keys[owner], part->slot);
        const Edit *edit = has_edits ? point_edit(points, row) : NULL;
        int listed = listing ? table_get(&listing->part_indices, points->keys[row]) : -1;
        const Pin *pin = edit && edit->is_pinned ? edit->keeps_draws ? &edit->pin : NULL
                         : listed >= 0           ? &listing->parts.items[listed]
                                                 : NULL;
        if (part->chance < 1 && !pin && !(edit && edit->is_pinned) && (listing || !is_drawn(&own, part))) {
            points->count--;
            continue;
        }
        pick_part(&own, part);
        if (edit || pin)
            strewi_part_edit(&own, pin);
        const Pick *pick = &points->picks[row];
        edit = pick->flags & PICK_PINNED ? edit : NULL;
        if (pick->entity >= 0 && !(pick->flags & PICK_PINNED) && strewi_part_gives_way(points, row))
            continue;
        const Draws draws = pick->entity >= 0 ? strewi_row_vary(&own, &part->variation, given, pin) : (Draws){0};
        if (scale_vanishes(draws.scale)) {
            points->count--;
            continue;
        }
        points->transforms[row] = strewi_transform_within(&points->transforms[owner], draws.offset,
                                                          strewi_draws_rotation(&draws, edit), draws.scale);
        if (edit)
            points->transforms[row].position = point_plus(points->transforms[row].position, edit->nudge);
        add_parts(points, row, own.salt, given, listing_of(edit, listing));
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
