/* Pitched roofs. Each building, on a polygon or on the grid, is one site with a mesh made to its outline. */
#include "lib/sources/slabs/roofs.h"

#include "geometry/plane.h"
#include "geometry/roof/roof.h"
#include "lib/points/draws.h"
#include "lib/points/evaluate.h"
#include "lib/sources/buildings.h"
#include "lib/sources/slabs/slabs.h"

typedef ARRAY(MaterialOverride) Overrides;

/* A site's `item` is its index in `styles`. */
typedef struct Roofs {
    ARRAY(RoofStyle) styles;
    Overrides gables; /* what gives them the look of the walls */
} Roofs;

Rows strewi_roof_row(LoneSite *lone, Window *window, const Stage *stage, const Site *site, uint64_t key) {
    const Site building = strewi_building_site(window->scope, stage, site->block);
    Rows row = strewi_lone_site(lone, window, stage, &building);
    lone->key = strewi_site_draw_key(window->scope, stage, site, key, CHANNEL_HEIGHT);
    row.key = &lone->key;
    return row;
}

/* `row` has no points if the rule has no formulas. */
static double setting_of(const Stage *stage, const Rows *row, uint64_t draws, Setting setting, Range range) {
    const Formula *formula = stage->rule->variation.formulas[setting];
    if (formula && row->points)
        return max_of(formula_value(row, formula), least_of(setting));
    if (range.min == range.max)
        return range.min;
    return range.min + (range.max - range.min) *
                           unit_of(draw_bits(stage->channels[CHANNEL_HEIGHT] + building_salt(setting), draws));
}

static RoofStyle style_of(Window *window, const Stage *stage, const Site *site, uint64_t key) {
    /* A gable's chance must not be held against a draw that its formula makes. */
    enum { CHANCE_SALT = 1 };
    const Rule *rule = stage->rule;
    LoneSite lone;
    const Rows row = rule->formulas.compiled.count ? strewi_roof_row(&lone, window, stage, site, key) : (Rows){0};
    const uint64_t draws = strewi_site_draw_key(window->scope, stage, site, key, CHANNEL_HEIGHT);
    RoofStyle style = {.pitch = setting_of(stage, &row, draws, SETTING_PITCH, rule->pitch)};
    style.overhang = setting_of(stage, &row, draws, SETTING_OVERHANG, rule->overhang);
    style.height = setting_of(stage, &row, draws, SETTING_HEIGHT, rule->height);
    style.gable = unit_of(draw_bits(stage->channels[CHANNEL_HEIGHT] + CHANCE_SALT, draws)) <
                  setting_of(stage, &row, draws, SETTING_GABLE, rule->gable);
    return style;
}

/* The plain piece that shows most of an entity, or NULL if that is a kit's. */
static const Entity *plain_piece(const Scope *scope, int index) {
    const Entity *entity = scope_entity(scope, index), *largest = NULL;
    if (entity->pattern.count)
        return plain_piece(scope, entity->pattern.items[0].items[0].entity);
    if (entity->always_draws && entity->variants.count)
        return plain_piece(scope, entity->variants.items[0].reference.entity);
    if (entity->appears)
        return entity->level.surface ? entity : NULL;
    for (int i = 0; i < entity->parts.count; i++) {
        const Entity *part = plain_piece(scope, entity->parts.items[i].place.entity);
        if (part &&
            (!largest || part->level.size.x * part->level.size.y > largest->level.size.x * largest->level.size.y))
            largest = part;
    }
    return largest;
}

/* What the top of the walls under a rule's roofs is made of, or NULL. */
static const Entity *wall_under(const Scope *scope, const Rule *roofs) {
    const Ruleset *ruleset = scope->ruleset;
    const Rule *chosen = NULL;
    for (const Rule *rule = ruleset->rules.items; rule < ruleset->rules.items + ruleset->rules.count; rule++) {
        if (rule->on != SITE_WALL || !rule->is_wall || rule->shape != roofs->shape || !rule_lays(rule))
            continue;
        /* The order of rules must not matter. */
        const int order = !chosen                                      ? -1
                          : !rule->where.count != !chosen->where.count ? !!rule->where.count - !!chosen->where.count
                                                                       : strcmp(rule->name, chosen->name);
        chosen = order < 0 ? rule : chosen;
    }
    if (!chosen)
        return NULL;
    const Pattern *pattern = chosen->stack.count ? chosen->stack.items : chosen->pattern.items;
    return plain_piece(scope, pattern->items[chosen->stack.count ? pattern->item_count - 1 : 0].entity);
}

static Overrides gable_look(const Scope *scope, const Rule *rule) {
    static const Color plaster = {0.85F, 0.82F, 0.76F, 1};
    const Entity *wall = wall_under(scope, rule);
    Overrides look = {0};
    PUSH(scope->arena, look,
         (MaterialOverride){GABLE_MATERIAL, wall ? wall->level.color : plaster, {.alpha = -1}, -1, -1, -1, -1, -1, -1});
    for (int i = 0; wall && i < wall->level.material_count; i++) {
        MaterialOverride change = wall->level.materials[i];
        if (strcmp(change.material, "*") != 0 && strcmp(change.material, wall->level.name) != 0)
            continue;
        change.material = GABLE_MATERIAL;
        PUSH(scope->arena, look, change);
    }
    return look;
}

/* The entity's own changes come after the walls' look. */
static void dress_gables(Arena *arena, const Overrides *look, LevelEntity *entity) {
    MaterialOverride *changes = look->items;
    if (entity->material_count) {
        changes = ALLOCATE(arena, MaterialOverride, look->count + entity->material_count);
        memcpy(changes, look->items, (size_t)look->count * sizeof *changes);
        memcpy(changes + look->count, entity->materials, (size_t)entity->material_count * sizeof *changes);
    }
    entity->materials = changes;
    entity->material_count += look->count;
}

/* The outline of a building of the grid. Returns its piece. */
static int trace_cells(Arena *arena, const Plan *plan, int block, Shape *outline) {
    const LevelLayout *grid = &plan->grid;
    const Bounds bounds = plan->blocks.items[block].bounds;
    const int tier = layout_cell(grid, plan->blocks.items[block].first).tier;
    Segments sides = {0};
    for (int z = floor_to_int(bounds.min.z / grid->cell + 0.5); (z + 0.5) * grid->cell < bounds.max.z; z++)
        for (int x = floor_to_int(bounds.min.x / grid->cell + 0.5); (x + 0.5) * grid->cell < bounds.max.x; x++) {
            const double west = x * grid->cell, east = (x + 1) * grid->cell, north = z * grid->cell,
                         south = (z + 1) * grid->cell;
            const Vec2 corners[4] = {{west, north}, {east, north}, {east, south}, {west, south}};
            for (int side = 0; side < 4 && plan_block(plan, layout_index(grid, x, z, tier)) == block; side++)
                if (plan_block(plan, layout_index(grid, x + step_x(side), z + step_z(side), tier)) != block)
                    PUSH(arena, sides, (Segment){corners[side], corners[(side + 1) % 4]});
        }
    strewi_shape_merge(arena, &sides, outline);
    return outline->outlines.items[0].piece;
}

static bool make_mesh(Arena *arena, Points *points, int row, LevelEntity *entity) {
    const char *material = entity->name;
    if (!strewi_slab_name(arena, points, row, entity))
        return false;
    Window *window = points->window;
    const Stage *stage = points->stage;
    const Plan *plan = points->scope->plan;
    const Site *site = &points->sites[row];
    Arena *scratch = stage->shape ? NULL : strewi_arena_create(window->arena);
    Shape cells = {0};
    const int piece = stage->shape ? site->block - plan->first_blocks[stage->rule->shape]
                                   : trace_cells(scratch, plan, site->block, &cells);
    Surface surface = {0};
    window->roofer = window->roofer ? window->roofer : strewi_roofer_create(window->arena);
    if (!strewi_roof_make(window->roofer, arena, stage->shape ? stage->shape : &cells, piece, site->anchor,
                          stage->roofs->styles.items[site->item], &surface))
        WINDOW_FAIL(
            window, rule_location(stage->rule, "pitch"),
            "no sound roof was found for the building at %s; simplify its outline, or leave it out with \"where\"",
            site_name(window, site));
    strewi_arena_destroy(scratch);
    strewi_slab_show(arena, surface, entity);
    /* Roofs that look alike share their materials. */
    if (surface.part_count)
        surface.parts[0].material = material;
    if (surface.part_count > 1)
        dress_gables(arena, &stage->roofs->gables, entity);
    return true;
}

static Site site_of(const Scope *scope, const Stage *stage, int index) {
    const Block *block = &scope->plan->blocks.items[index];
    const int piece = stage->shape ? index - scope->plan->first_blocks[block->shape] : -1;
    Site site = stage->shape
                    ? strewi_slab_site(scope, stage, block->first, stage->shape->outlines.items[piece].points[0])
                    : strewi_cell_site(scope->plan, SITE_FLOOR, block->first);
    site.type = SITE_BLOCK;
    site.rotation = NO_ROTATION;
    site.block = index;
    site.position.y = (stage->shape ? strewi_block_ground(stage->shape, piece, stage->terrain) : site.position.y) +
                      scope_building(scope, index).top;
    return site;
}

static void prepare(Scope *scope, Window *window, Stage *stage) {
    const Plan *plan = scope->plan;
    const Rule *rule = stage->rule;
    Points *points = strewi_listed_begin(window, stage);
    Roofs *roofs = stage->roofs = ALLOCATE(scope->arena, Roofs, 1);
    const int first = stage->shape ? plan->first_blocks[rule->shape] : 0;
    const bool may_tilt = stage->edits.pinned || !all_are(rule->variation.rotate, 3, 0);
    double area = 0, highest = 0;
    roofs->gables = gable_look(scope, rule);
    for (int i = first; i < plan->blocks.count && plan->blocks.items[i].shape == rule->shape; i++) {
        if (stage->shape && stage->shape->outlines.items[i - first].piece != i - first)
            continue;
        Site *site = strewi_listed_add(points, site_of(scope, stage, i), 0, NO_PICK);
        const RoofStyle style = style_of(window, stage, site, points->keys[points->count - 1]);
        const Bounds bounds = bounds_grow(plan->blocks.items[i].bounds, 3 * style.overhang + 0.01);
        site->item = roofs->styles.count;
        PUSH(scope->arena, roofs->styles, style);
        strewi_slab_allow_for(stage, bounds, site->anchor, site->anchor);
        area += bounds_area(bounds);
        highest = may_tilt ? max_of(highest, roof_height_within(style, vec2_distance(bounds.min, bounds.max))) : 0;
    }
    stage_allow_for(stage, stage->overhang + highest);
    stage->make_mesh = make_mesh;
    stage->name_mesh = strewi_slab_name;
    stage->made_area = points->count ? area / points->count : 0;
    strewi_listed_end(stage);
}

const SiteSource strewi_roof_source = {prepare, .list = strewi_listed_list};
