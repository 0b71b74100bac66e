/* Slabs: the floor or the flat roof of a shape. Each piece of it is one site, with a mesh made to its outline. */
#include "base/space/origin.h"
#include "geometry/plane.h"
#include "lib/sources/sources.h"

/* Metres. Exactly on the terrain, a floor would flicker with it. */
#define DRAPE_LIFT 0.02

/* The mesh is made once, so it must be of what a hand edit will put there. */
static const Entity *entity_of(const Scope *scope, const Stage *stage, const Points *points, int row) {
    int index = edit_index(scope, points->keys[row], points->sites[row].anchor);
    const Edit *edit = index >= 0 ? scope_edit(scope, index) : NULL;
    int edited = !edit ? -1 : edit->entity >= 0 ? edit->entity : edit->keeps_draws ? edit->pin.entity : -1;
    return scope_entity(scope, edited >= 0 && entity_can_be_slab(scope_entity(scope, edited))
                                   ? edited
                                   : stage->rule->place.reference.entity);
}

static void add_slab(Scope *scope, Stage *stage, Points *points, int piece, int side) {
    const Shape *shape = stage->shape;
    const Rule *rule = stage->rule;
    bool is_roof = stage->type == SITE_BLOCK;
    Surface *surface =
        strewi_copy(scope->arena, strewi_shape_surface(scope->arena, shape, piece, is_roof ? NULL : stage->terrain),
                    sizeof(Surface));
    if (!surface->index_count)
        return;
    /* Its pivot is its first vertex, so that it keeps its precision far from the origin and belongs to one tile. */
    Vec2 pivot = {surface->positions[0], surface->positions[2]};
    surface->positions =
        strewi_copy(scope->arena, surface->positions, (size_t)surface->vertex_count * 3 * sizeof(float));
    Box box = box_empty();
    for (float *position = surface->positions; position < surface->positions + (ptrdiff_t)3 * surface->vertex_count;
         position += 3) {
        Vector local = vector(position[0] - (float)pivot.x, position[1], position[2] - (float)pivot.z);
        memcpy(position, local.raw, sizeof local.raw);
        box = box_join(box, (Box){local, local});
    }
    pivot = vec2_plus(origin_of_bounds(shape->bounds), pivot, 1);
    Site site = site_at(stage->type, (Address){rule->shape, side, ANY_INDEX, ANY_INDEX, 0, ADDRESS_SHAPE, 0},
                        (Point){pivot.x, shape->level + (stage->terrain && !shape->terrain ? DRAPE_LIFT : 0), pivot.z},
                        NO_ROTATION);
    site.item = points->count;
    site.block = piece >= 0 ? scope->plan->first_blocks[rule->shape] + piece : -1;
    site.cell = strewi_plan_cell_at(scope->plan, pivot, 0);
    if (is_roof && piece >= 0)
        site.position.y = strewi_block_ground(shape, piece, stage->terrain) + scope_building(scope, site.block).top;
    strewi_listed_add(points, site, 0, NO_PICK);
    LevelEntity entity = entity_of(scope, stage, points, points->count - 1)->level;
    entity.name = strewi_format(scope->arena, "%s %s%s %s/%d", entity.name, rule->name, stage->manual ? " at" : "",
                                shape->name, side);
    entity.surface = surface;
    /* Neither the greybox's hull nor a distance from its pivot says anything of a mesh as large as a shape. */
    entity.collision = entity.collision == COLLISION_NONE ? COLLISION_NONE : COLLISION_TRIANGLES;
    entity.hulls = (Hulls){0};
    entity.cull_distance = 0;
    entity.size = glms_vec3_sub(box.max, box.min);
    PUSH(scope->arena, scope->entities, entity);
    stage_allow_for(stage, box_radius(box));
}

static void prepare(Scope *scope, Window *window, Stage *stage) {
    const Shape *shape = stage->shape;
    Points *points = strewi_listed_begin(window, stage);
    stage->first_slab = scope->entities.count;
    if (shape->type != SHAPE_POLYGON)
        add_slab(scope, stage, points, -1, 0);
    for (int i = 0, side = 0; shape->type == SHAPE_POLYGON && i < shape->outlines.count;
         side += shape->outlines.items[i++].count)
        if (shape->outlines.items[i].piece == i)
            add_slab(scope, stage, points, i, side);
    stage->slab_count = points->count;
    strewi_listed_end(stage);
}

const SiteSource strewi_slab_source = {prepare, .list = strewi_listed_list};
