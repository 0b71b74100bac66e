/* Naming what a row has met, and measuring by how much. */
#include "lib/operations/figures.h"

#include "lib/clearance/clearance.h"
#include "lib/points/host_mesh.h"

const char *strewi_point_name(Arena *arena, Points *points, int row, const Stage *viewer) {
    const Rule *rule = points->stage->rule;
    points_need(points, COLUMN_ADDRESS | COLUMN_ANCHOR);
    Site site = {address_unpack(points->addresses[row]), .anchor = points->anchors[row]};
    return strewi_format(arena, "\"%s\" of %s at %s",
                         scope_entity(points->scope, points->picks[row].entity)->level.name,
                         rule->name_index == viewer->rule->name_index ? "the same rule"
                                                                      : strewi_format(arena, "rule \"%s\"", rule->name),
                         strewi_site_name(arena, points->scope->ruleset, &site));
}

/* How far `b` must move across one of a's sides to be clear of it. */
static double depth_across_sides(const Claim *a, const Claim *b) {
    double along = fabsf(a->axis_x * b->axis_x + a->axis_z * b->axis_z),
           across = fabsf(a->axis_x * b->axis_z - a->axis_z * b->axis_x), x = b->centre.x - a->centre.x,
           z = b->centre.z - a->centre.z;
    return min_of(a->half_width + along * b->half_width + across * b->half_depth - fabs(x * a->axis_x + z * a->axis_z),
                  a->half_depth + across * b->half_width + along * b->half_depth - fabs(z * a->axis_x - x * a->axis_z));
}

static double depth_sideways(const Claim *a, const Claim *b) {
    return min_of(depth_across_sides(a, b), depth_across_sides(b, a));
}

/* How far the top of one reaches into the other, if that starts and ends higher up. */
static double depth_in_height(const Claim *a, const Claim *b) {
    const Claim *low = a->bottom < b->bottom ? a : b, *high = low == a ? b : a;
    return high->bottom > low->bottom + 0.01 && high->top > low->top ? low->top - high->bottom : INFINITY;
}

const char *strewi_pin_obstacle_text(const Stage *stage) {
    return stage_is_structure(stage) ? "structure"
           : stage->edits.pinned     ? "another pin"
                                     : "what was placed before its host";
}

const char *strewi_overlap_text(Arena *arena, Points *points, int row, const Claim *claim, Points *others, int other,
                                const Claim *obstacle) {
    const char *name = strewi_point_name(arena, others, other, points->stage);
    if (points->picks[row].flags & PICK_PINNED)
        name = strewi_format(arena, "%s, %s,",
                             others == points ? "another pin" : strewi_pin_obstacle_text(others->stage), name);
    double sideways = depth_sideways(claim, obstacle), height = depth_in_height(claim, obstacle);
    return strewi_format(arena, "%s would overlap %s%s by %s m%s", claim->is_clearing ? "its \"keep_clear\"" : "it",
                         obstacle->is_clearing ? "the \"keep_clear\" of " : "", name,
                         FIGURE_TEXT(min_of(sideways, height)), height < sideways ? " in height" : "");
}

/* Of the rival stage's obstacles the deepest is named, as clearing a shallower one would not help. */
static const char *overlap_of(Arena *arena, Points *points, int row, const Claim *claim) {
    const ClaimList *near = strewi_obstacles_find(points->window, points->stage, claim_bounds(claim, 0));
    Claim deepest = {0};
    double most = -1;
    for (int i = 0; i < near->count; i++) {
        const Claim *other = &near->items[i];
        if (other->stage != points->rivals[row] || !claims_conflict(claim, other) ||
            strewi_point_is_on(points, row, other->key))
            continue;
        double depth = min_of(depth_sideways(claim, other), depth_in_height(claim, other));
        if (depth > most || (depth == most && other->key < deepest.key)) {
            most = depth;
            deepest = *other;
        }
    }
    return most < 0 ? NULL
                    : strewi_overlap_text(arena, points, row, claim, window_hosts(points->window, deepest.stage),
                                          deepest.row, &deepest);
}

const char *strewi_overlap_figures(Arena *arena, Points *points, int row) {
    Claim claim = strewi_point_claim(points, row);
    const char *text = overlap_of(arena, points, row, &claim);
    return text || !strewi_point_clearing(points, row, &claim) ? text : overlap_of(arena, points, row, &claim);
}
