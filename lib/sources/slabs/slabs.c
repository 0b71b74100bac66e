/* Slabs: the floor or the roof of a polygon. Each piece of it is one site, with a mesh made to its outline. */
#include "lib/sources/slabs/slabs.h"

#include "geometry/terrain.h"

Site strewi_slab_site(const Scope *scope, const Stage *stage, int side, Vec2 pivot) {
    const Shape *shape = stage->shape;
    Site site = site_at(stage->type, (Address){stage->rule->shape, side, ANY_INDEX, ANY_INDEX, 0, ADDRESS_SHAPE, 0},
                        (Point){pivot.x, shape->level + (stage->terrain && !shape->terrain ? DRAPE_LIFT : 0), pivot.z},
                        NO_ROTATION);
    site.cell = strewi_plan_cell_of_shape(scope->plan, shape, pivot);
    return site;
}

static char *put_index(char *text, int index) {
    *text++ = '/';
    return strewi_put_number(text, index);
}

bool strewi_slab_name(Arena *arena, Points *points, int row, LevelEntity *entity) {
    if (points->picks[row].flags & PICK_PART)
        return false;
    const Stage *stage = points->stage;
    const Site *site = &points->sites[row];
    const char *const words[] = {entity->name, " ", stage->rule->name, stage->manual ? " at " : " ",
                                 stage->shape ? stage->shape->name : "block"};
    char text[3 * NUMBER_TEXT_SIZE + 3], *end = stage->shape ? text : put_index(text, site->address.x);
    end = put_index(end, site->address.z);
    end = !stage->shape && site->address.tier ? put_index(end, site->address.tier) : end;
    end = site->address.bay != ANY_INDEX ? put_index(end, site->address.bay) : end;
    size_t size = (size_t)(end - text) + 1;
    for (int i = 0; i < COUNT_OF(words); i++)
        size += strlen(words[i]);
    char *name = ALLOCATE(arena, char, (int64_t)size);
    entity->name = name;
    for (int i = 0; i < COUNT_OF(words); i++)
        name = put_text(name, words[i]);
    put_bytes(name, text, (size_t)(end - text));
    entity->surface = NULL;
    /* Neither the greybox's hull nor a distance from its pivot says anything of a mesh as large as a shape. */
    entity->collision = entity->collision == COLLISION_NONE ? COLLISION_NONE : COLLISION_TRIANGLES;
    entity->hulls = (Hulls){0};
    entity->cull_distance = 0;
    return true;
}

void strewi_slab_show(Arena *arena, Surface surface, LevelEntity *entity) {
    Box box = box_empty();
    for (ptrdiff_t i = 0; i < surface.vertex_count; i++) {
        const Vector position =
            vector(surface.positions[3 * i], surface.positions[3 * i + 1], surface.positions[3 * i + 2]);
        box = box_join(box, (Box){position, position});
    }
    entity->surface = strewi_copy(arena, &surface, sizeof surface);
    entity->size = surface.vertex_count ? glms_vec3_sub(box.max, box.min) : vector(0, 0, 0);
}

static double farthest_along_an_axis(Bounds bounds, Vec2 from) {
    return max_of(max_of(from.x - bounds.min.x, bounds.max.x - from.x),
                  max_of(from.z - bounds.min.z, bounds.max.z - from.z));
}

static bool may_turn(const Stage *stage) {
    return stage->edits.pinned || variation_turns(&stage->rule->variation);
}

void strewi_slab_allow_for(Stage *stage, Bounds bounds, Vec2 anchor, Vec2 pivot) {
    const bool stays = !may_turn(stage) && all_are(stage->rule->variation.scale.axes, 3, 1);
    const double reach = stays ? farthest_along_an_axis(bounds, anchor)
                               : 1.5 * farthest_along_an_axis(bounds, pivot) + vec2_distance(anchor, pivot);
    stage->overhang = max_of(stage->overhang, reach);
    stage_allow_for(stage, reach);
}

double strewi_slab_tilted_height(const Stage *stage) {
    const Shape *terrain = stage->shape->terrain ? stage->shape : stage->terrain;
    if (!terrain || stage->type == SITE_BLOCK || (!stage->edits.pinned && all_are(stage->rule->variation.rotate, 3, 0)))
        return 0;
    const Range heights = strewi_terrain_range(terrain);
    return max_of(-heights.min, heights.max);
}

static SurfaceOrder order_of(const Stage *stage, int piece) {
    return (SurfaceOrder){stage->shape, piece, .terrain = stage->type == SITE_BLOCK ? NULL : stage->terrain};
}

/* A site's `item` is its piece of the shape, or -1 for all. */
static bool make_mesh(Arena *arena, Points *points, int row, LevelEntity *entity) {
    if (!strewi_slab_name(arena, points, row, entity))
        return false;
    const Site *site = &points->sites[row];
    const SurfaceOrder order = order_of(points->stage, site->item);
    strewi_slab_show(arena, strewi_surface_make(arena, &order, site->anchor), entity);
    return true;
}

static void add_slab(Scope *scope, Stage *stage, Points *points, int piece, int side) {
    const Shape *shape = stage->shape;
    const SurfaceOrder order = order_of(stage, piece);
    /* With a vertex as its pivot, it keeps its precision far from the origin and belongs to one tile. */
    Vec2 pivot;
    if (!strewi_surface_pivot(scope->arena, &order, &pivot))
        return;
    Site site = strewi_slab_site(scope, stage, side, pivot);
    site.item = piece;
    site.block = piece >= 0 ? scope->plan->first_blocks[stage->rule->shape] + piece : -1;
    if (stage->type == SITE_BLOCK && piece >= 0)
        site.position.y = strewi_block_ground(shape, piece, stage->terrain) + scope_building(scope, site.block).top;
    strewi_listed_add(points, site, 0, NO_PICK);
    strewi_slab_allow_for(stage, piece >= 0 ? outline_bounds(&shape->outlines.items[piece]) : shape->bounds, pivot,
                          pivot);
}

static void prepare(Scope *scope, Window *window, Stage *stage) {
    const Shape *shape = stage->shape;
    Points *points = strewi_listed_begin(window, stage);
    if (shape->type != SHAPE_POLYGON && isfinite(shape->bounds.min.x))
        add_slab(scope, stage, points, -1, 0);
    for (int i = 0, side = 0; shape->type == SHAPE_POLYGON && i < shape->outlines.count;
         side += shape->outlines.items[i++].count)
        if (shape->outlines.items[i].piece == i)
            add_slab(scope, stage, points, i, side);
    stage_allow_for(stage, stage->overhang + strewi_slab_tilted_height(stage));
    stage->make_mesh = make_mesh;
    stage->name_mesh = strewi_slab_name;
    stage->made_area = points->count ? strewi_shape_area(shape) / points->count : 0;
    strewi_listed_end(stage);
}

const SiteSource strewi_slab_source = {prepare, .list = strewi_listed_list};
