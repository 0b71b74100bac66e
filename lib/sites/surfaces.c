/* The floor or the flat roof of a shape: one site for each piece of it, with a mesh made to its outline. */
#include "lib/edits/edits.h"
#include "lib/sites/sites.h"

/* Metres. Exactly on the terrain, a floor would flicker with it. */
#define DRAPE_LIFT 0.02

/* The mesh is made once, so it must be of what a hand edit will put there. */
static const Entity *entity_of(const Cook *cook, const Stage *stage, const Rows *rows, int row) {
    const Edit *edit = row_edit(cook, rows, row);
    int edited = !edit ? -1 : edit->entity >= 0 ? edit->entity : edit->keeps_draws ? edit->pin.entity : -1;
    return cook_entity(cook, edited >= 0 && entity_can_be_surface(cook_entity(cook, edited))
                                 ? edited
                                 : stage->rule->place.reference.entity);
}

static void add_surface(Cook *cook, const Stage *stage, Rows *rows, int piece, int side) {
    const Shape *shape = stage->shape;
    const Rule *rule = stage->rule;
    bool is_roof = rule->on == SITE_BLOCK;
    Surface *surface = strewi_copy(
        cook->arena, strewi_shape_surface(cook->arena, shape, piece, is_roof ? NULL : stage->terrain), sizeof(Surface));
    if (!surface->index_count)
        return;
    /* Its pivot is its first vertex, so that it keeps its precision far from the origin and belongs to one tile. */
    Spot pivot = {surface->positions[0], surface->positions[2]};
    surface->positions =
        strewi_copy(cook->arena, surface->positions, (size_t)surface->vertex_count * 3 * sizeof(float));
    Box box = box_empty();
    for (float *position = surface->positions; position < surface->positions + (ptrdiff_t)3 * surface->vertex_count;
         position += 3) {
        Vector local = vector(position[0] - (float)pivot.x, position[1], position[2] - (float)pivot.z);
        memcpy(position, local.raw, sizeof local.raw);
        box = box_join(box, (Box){local, local});
    }
    Site site = site_at((SiteType)rule->on, (Address){rule->shape, side, ANY_INDEX, ANY_INDEX, 0, ADDRESS_SHAPE, 0},
                        (Point){pivot.x, shape->level + (stage->terrain && !shape->terrain ? DRAPE_LIFT : 0), pivot.z},
                        NO_ROTATION);
    site.item = rows->count;
    site.block = piece >= 0 ? cook->first_blocks[rule->shape] + piece : -1;
    site.cell = strewi_plan_cell_at(&cook->plan, pivot, 0);
    if (is_roof && piece >= 0)
        site.position.y = strewi_block_ground(shape, piece, stage->terrain) + cook->plan.blocks.items[site.block].top;
    *rows_add(rows, stage_key(stage, site_id(cook, site.address, (SiteType)rule->on)), NO_PICK) = site;
    LevelEntity entity = entity_of(cook, stage, rows, rows->count - 1)->level;
    entity.name = strewi_format(cook->arena, "%s %s%s %s/%d", entity.name, rule->name, stage->manual ? " at" : "",
                                shape->name, side);
    entity.surface = surface;
    entity.size = glms_vec3_sub(box.most, box.least);
    PUSH(cook->arena, cook->entities, entity);
}

static void list_surfaces(Cook *cook, Stage *stage) {
    const Shape *shape = stage->shape;
    Rows *rows = strewi_listed_begin(cook, stage);
    stage->first_surface = cook->entities.count;
    if (shape->type != SHAPE_POLYGON)
        add_surface(cook, stage, rows, -1, 0);
    for (int i = 0, side = 0; shape->type == SHAPE_POLYGON && i < shape->outlines.count;
         side += shape->outlines.items[i++].count)
        if (shape->outlines.items[i].piece == i)
            add_surface(cook, stage, rows, i, side);
    strewi_listed_end(cook, stage);
}

const SiteSource strewi_surface_source = {list_surfaces, .sites = strewi_listed_sites};
