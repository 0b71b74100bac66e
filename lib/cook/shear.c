#include "lib/cook/shear.h"

/* Metres. */
#define VISIBLE_SHEAR 0.005

static bool is_even(Vector scale) {
    return fabsf(scale.x) == fabsf(scale.y) && fabsf(scale.y) == fabsf(scale.z);
}

/* How far a corner of `box` is from where the shear would put it. `inner` is from strewi_transform_within. */
static double shear_of(const Transform *outer, const Transform *inner, Box box) {
    Quaternion turn = quaternion_multiply(quaternion_inverse(outer->rotation), inner->rotation);
    Vector stretch = glms_vec3_abs(outer->scale), own = glms_vec3_div(inner->scale, strewi_scale_within(turn, stretch));
    double farthest = 0;
    for (int i = 0; i < 8 && !box_is_empty(box); i++) {
        Vector corner =
            vector((i & 1 ? box.max : box.min).x, (i & 2 ? box.max : box.min).y, (i & 4 ? box.max : box.min).z);
        Vector wanted = glms_vec3_mul(stretch, quaternion_rotate(turn, glms_vec3_mul(corner, own))),
               shown = quaternion_rotate(turn, glms_vec3_mul(corner, inner->scale));
        farthest = max_of(farthest, glms_vec3_distance(wanted, shown));
    }
    return farthest;
}

static const char *rounded(Arena *arena, double value) {
    return strewi_format(arena, "%s", NUMBER_TEXT(floor(value * 1000 + 0.5) / 1000));
}

static bool scales_unevenly(const Scale *scale) {
    bool even = true;
    for (int axis = 0; axis < 3; axis++)
        even &=
            scale->axes[axis].min == scale->axes[axis].max && fabs(scale->axes[axis].min) == fabs(scale->axes[0].min);
    return !even && !scale->uniform;
}

/* `stretched` is the row whose scale does it, and `what` and `remedy` speak of the thing that is turned. */
static void report(Points *points, int stretched, double shear, Location location, const char *what,
                   const char *remedy) {
    Window *window = points->window;
    Arena *arena = window->arena;
    const Rule *rule = points->stage->rule;
    const Pick *pick = &points->picks[stretched];
    const int whole = pick->flags & PICK_PART ? pick->whole : stretched;
    const Site site = point_site(points, whole);
    const Vector scale = points->transforms[stretched].scale;
    const char *cause = is_even(points->transforms[whole].scale)  ? "a part's \"scale\""
                        : scales_unevenly(&rule->variation.scale) ? "the rule's \"scale\""
                        : site.flags & SITE_IS_SLOT               ? "its slot"
                                                                  : "its pin";
    WINDOW_FAIL(window, location,
                "rule \"%s\" would shear %s by %s m at %s, which no instance can show: %s stretches \"%s\" by [%s, %s, "
                "%s]; %s, or %s",
                rule->name, what, rounded(arena, shear), site_name(window, &site), cause,
                scope_entity(points->scope, pick->entity)->level.name, rounded(arena, scale.x), rounded(arena, scale.y),
                rounded(arena, scale.z),
                site.flags & SITE_IS_SLOT ? "make the piece the size of its slot" : "scale all axes alike", remedy);
}

static void check_import(Points *points, int row) {
    const Entity *entity = scope_entity(points->scope, points->picks[row].entity);
    const Import *import = &entity->import;
    const Transform *outer = &points->transforms[row];
    if (!points->keep[row] || !import->changes || is_even(outer->scale))
        return;
    Transform inner = strewi_transform_within(outer, import->translation, import->rotation, import->factors);
    double shear = shear_of(outer, &inner, strewi_kit_bounds(points->scope->ruleset->kit, entity->level.model));
    if (shear > VISIBLE_SHEAR)
        report(points, row, shear, strewi_location_of(import->json, "rotate"), "this turned mesh",
               "turn the mesh in its file");
}

/* Parts lie depth first, so this takes the owner's first and returns the row after its last. */
static int check_parts(Points *points, int owner, int row) {
    const Entity *entity = scope_entity(points->scope, points->picks[owner].entity);
    for (int i = 0; i < entity->parts.count && row < points->count; i++) {
        const Part *part = &entity->parts.items[i];
        if (points->keys[row] != hash_join(points->keys[owner], part->slot))
            continue;
        const Entity *inner = scope_entity(points->scope, points->picks[row].entity);
        bool has_body = inner->mesh || inner->level.surface || inner->parts.count;
        double shear = points->keep[row] && has_body && !is_even(points->transforms[owner].scale)
                           ? shear_of(&points->transforms[owner], &points->transforms[row], inner->bounds)
                           : 0;
        if (shear > VISIBLE_SHEAR && !points->window->failure)
            report(points, owner, shear, part->place.location,
                   strewi_format(points->window->arena, "the turned part \"%s\"", inner->level.name),
                   "place the part with a rule on \"placement\", which does not stretch it");
        row = check_parts(points, row, row + 1);
    }
    return row;
}

void strewi_shear_check(Points *points) {
    if (!points->stage->rule->may_shear || !points->count)
        return;
    points_need(points, COLUMN_KEY | COLUMN_TRANSFORM);
    strewi_points_mark_within(points, points->is_owned ? bounds_everywhere() : points->window->bounds);
    for (int row = 0; row < points->count; row++)
        points->keep[row] &= !(points->picks[row].flags & PICK_GONE);
    for (int row = 0; row < points->count && !points->window->failure; row++)
        check_import(points, row);
    for (int row = 0; row < points->count;) {
        const Pick *pick = &points->picks[row];
        row = pick->flags & PICK_PART ? max_int(check_parts(points, pick->whole, row), row + 1) : row + 1;
    }
}
