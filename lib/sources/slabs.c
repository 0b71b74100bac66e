/* Slabs: the floor or the flat roof of a shape. Each piece of it is one site, with a mesh made to its outline. */
#include "base/space/origin.h"
#include "geometry/plane.h"
#include "lib/sources/sources.h"

/* Metres. Exactly on the terrain, a floor would flicker with it. */
#define DRAPE_LIFT 0.02

static const Surface *surface_of(Arena *arena, const Stage *stage, int piece) {
    return strewi_shape_surface(arena, stage->shape, piece, stage->type == SITE_BLOCK ? NULL : stage->terrain);
}

static const char *name_of(Arena *arena, const Stage *stage, const char *entity, int side) {
    return strewi_format(arena, "%s %s%s %s/%d", entity, stage->rule->name, stage->manual ? " at" : "",
                         stage->shape->name, side);
}

/* A site's `item` is its piece of the shape, or -1 for all. */
static bool make_mesh(Arena *arena, Points *points, int row, LevelEntity *entity) {
    const Stage *stage = points->stage;
    const Site site = point_site(points, row);
    if (points->picks[row].flags & PICK_PART)
        return false;
    Surface *surface = strewi_copy(arena, surface_of(arena, stage, site.item), sizeof(Surface));
    const Vec2 pivot = vec2_plus(site.anchor, origin_of_bounds(stage->shape->bounds), -1);
    Box box = box_empty();
    for (float *position = surface->positions; position < surface->positions + (ptrdiff_t)3 * surface->vertex_count;
         position += 3) {
        Vector local = vector(position[0] - (float)pivot.x, position[1], position[2] - (float)pivot.z);
        memcpy(position, local.raw, sizeof local.raw);
        box = box_join(box, (Box){local, local});
    }
    entity->name = name_of(arena, stage, entity->name, site.address.z);
    entity->surface = surface;
    /* Neither the greybox's hull nor a distance from its pivot says anything of a mesh as large as a shape. */
    entity->collision = entity->collision == COLLISION_NONE ? COLLISION_NONE : COLLISION_TRIANGLES;
    entity->hulls = (Hulls){0};
    entity->cull_distance = 0;
    entity->size = glms_vec3_sub(box.max, box.min);
    return true;
}

static void add_slab(Scope *scope, Stage *stage, Points *points, int piece, int side) {
    const Shape *shape = stage->shape;
    const Rule *rule = stage->rule;
    Arena *scratch = strewi_arena_create(scope->arena);
    const Surface *surface = surface_of(scratch, stage, piece);
    /* Its pivot is its first vertex, so that it keeps its precision far from the origin and belongs to one tile. */
    const bool is_empty = !surface->index_count;
    Vec2 pivot = is_empty ? (Vec2){0, 0} : (Vec2){surface->positions[0], surface->positions[2]};
    for (const float *at = surface->positions; at < surface->positions + (ptrdiff_t)3 * surface->vertex_count; at += 3)
        stage_allow_for(stage, glms_vec3_norm(vector(at[0] - (float)pivot.x, at[1], at[2] - (float)pivot.z)));
    strewi_arena_destroy(scratch);
    if (is_empty)
        return;
    pivot = vec2_plus(origin_of_bounds(shape->bounds), pivot, 1);
    Site site = site_at(stage->type, (Address){rule->shape, side, ANY_INDEX, ANY_INDEX, 0, ADDRESS_SHAPE, 0},
                        (Point){pivot.x, shape->level + (stage->terrain && !shape->terrain ? DRAPE_LIFT : 0), pivot.z},
                        NO_ROTATION);
    site.item = piece;
    site.block = piece >= 0 ? scope->plan->first_blocks[rule->shape] + piece : -1;
    site.cell = strewi_plan_cell_of_shape(scope->plan, shape, pivot);
    if (stage->type == SITE_BLOCK && piece >= 0)
        site.position.y = strewi_block_ground(shape, piece, stage->terrain) + scope_building(scope, site.block).top;
    strewi_listed_add(points, site, 0, NO_PICK);
}

static void prepare(Scope *scope, Window *window, Stage *stage) {
    const Shape *shape = stage->shape;
    Points *points = strewi_listed_begin(window, stage);
    if (shape->type != SHAPE_POLYGON)
        add_slab(scope, stage, points, -1, 0);
    for (int i = 0, side = 0; shape->type == SHAPE_POLYGON && i < shape->outlines.count;
         side += shape->outlines.items[i++].count)
        if (shape->outlines.items[i].piece == i)
            add_slab(scope, stage, points, i, side);
    stage->make_mesh = make_mesh;
    stage->made_area = strewi_shape_area(shape) / max_int(points->count, 1);
    strewi_listed_end(stage);
}

const SiteSource strewi_slab_source = {prepare, .list = strewi_listed_list};
