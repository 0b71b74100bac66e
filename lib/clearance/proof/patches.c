/* Drawing one square. Each solid is drawn a little too small, so that no way that the agent fits is lost between the
 * pixels, and each gap that it does not fit is then shut by a line. So the verdict does not depend on the pixels. */
#include "lib/clearance/proof/state.h"

typedef struct {
    const Claim *claim;
    int placement;
    Standing standing;
    Bitmap *left; /* what it leaves free */
    bool is_box;
} Drawn;

typedef struct {
    const Proof *proof;
    const Square *square;
    Graph *graph;
    Arena *scratch;
    Raster raster;
    ARRAY(Drawn) drawn;
    Bitmap free;
    Claim sides[12]; /* that meet at the corners of a cell */
    int side_count;
} Drawing;

static bool crosses_a_lane(const Proof *proof, const Claim *claim, int tier) {
    const LevelLayout *grid = &proof->plan->grid;
    if (!plan_is_square(proof->plan))
        return strewi_crosses_street(proof->scope, claim);
    const CellSpan span = strewi_cell_span(grid, claim_bounds(claim, proof->agent->radius), 0);
    for (int z = span.first_z; z <= span.last_z; z++)
        for (int x = span.first_x; x <= span.last_x; x++)
            if (plan_is_open(proof->plan, layout_index(grid, x, z, tier)) &&
                strewi_crosses_lane(proof->scope, claim, layout_index(grid, x, z, tier)))
                return true;
    return false;
}

static void add_drawn(Drawing *drawing, const Claim *claim, int index) {
    const Proof *proof = drawing->proof;
    const Placement *placement = index >= 0 ? &proof->placements.items[index] : NULL;
    Standing standing = placement ? (Standing)placement->standing : STANDING_PLAN;
    Bitmap *left = &drawing->free;
    if (drawing->graph->kind == DOORS_OPEN_WITH_SOLIDS) {
        left = ALLOCATE(drawing->scratch, Bitmap, 1);
        *left = bitmap_of(UINT32_MAX);
        if (placement && placement->is_wall && standing == STANDING_STRUCTURE &&
            !crosses_a_lane(proof, claim, drawing->square->tier))
            standing = STANDING_PLAN;
    }
    PUSH(drawing->scratch, drawing->drawn,
         (Drawn){claim, index, standing, left, !placement || !proof->by_triangles[placement->entity]});
}

/* A prefab's mesh, or a tall tile, is trusted to have the walls of its plan. An opening beside a stair is at no known
 * height, so it leads to nothing, but it may lead round a lock. */
static bool has_plan_wall(const Drawing *drawing, int cell, int side) {
    const Proof *proof = drawing->proof;
    const Plan *plan = proof->plan;
    if (!plan_is_open(plan, cell) || side_is_open(plan, cell, side) || plan_has_front_door(plan, cell, side))
        return false;
    const Entity *room =
        plan_room(plan, cell) >= 0 ? scope_entity(proof->scope, plan->rooms.items[plan_room(plan, cell)].entity) : NULL;
    return !proof->walls || (plan_is_stair(plan, cell) && drawing->graph->kind != DOORS_SHUT) ||
           proof->cell_marks[cell] & CELL_HAS_OWN_WALLS || (room && (room->appears || room->variants.count));
}

static void add_plan_walls(Drawing *drawing) {
    const Proof *proof = drawing->proof;
    const LevelLayout *grid = &proof->plan->grid;
    const Square *square = drawing->square;
    const int x = floor_to_int((square->x + 0.5) / proof->divisions),
              z = floor_to_int((square->z + 0.5) / proof->divisions);
    for (int i = 0; i < COUNT_OF(drawing->sides); i++) {
        const bool runs_east = i < 6;
        const int along = i % 3 - 1, across = i / 3 % 2, side = runs_east ? NORTH : WEST;
        const Cell at = {x + (runs_east ? along : across), z + (runs_east ? across : along), square->tier};
        if (!has_plan_wall(drawing, layout_index(grid, at.x, at.z, at.tier), side) &&
            !has_plan_wall(drawing, layout_index(grid, at.x + step_x(side), at.z + step_z(side), at.tier),
                           opposite(side)))
            continue;
        Claim *claim = &drawing->sides[drawing->side_count++];
        *claim = claim_between((Vec2){at.x * grid->cell, at.z * grid->cell},
                               (Vec2){(at.x + runs_east) * grid->cell, (at.z + !runs_east) * grid->cell});
        add_drawn(drawing, claim, -1);
    }
}

static void list_solids(Drawing *drawing) {
    const Proof *proof = drawing->proof;
    const bool is_shut = drawing->graph->kind == DOORS_SHUT;
    for (int link = drawing->square->first_solid; link; link = proof->solid_links.items[link - 1].next) {
        const Solid *solid = &proof->solids.items[proof->solid_links.items[link - 1].item];
        bool is_deleted = solid->placement >= 0 && proof->placements.items[solid->placement].is_deleted;
        bool is_leaf = solid->role == SOLID_LEAF || solid->role == SOLID_SPARE_LEAF;
        bool is_open =
            is_shut ? is_leaf && drawing->graph->ajar && drawing->graph->ajar[solid->lock] : solid->role == SOLID_LEAF;
        if (solid->role != SOLID_FLOOR && !is_open &&
            !(is_shut && (is_deleted || solid_is_marginal(proof, solid, drawing->square->tier))))
            add_drawn(drawing, &solid->claim, solid->placement);
    }
    if (plan_is_square(proof->plan))
        add_plan_walls(drawing);
}

/* The gap belongs to whichever gives way first. */
static void shut_gap(const Drawing *drawing, const Drawn *one, const Drawn *other) {
    const double radius = drawing->proof->agent->radius;
    strewi_raster_shut_gap(&drawing->raster, (one->standing <= other->standing ? one : other)->left, one->claim,
                           other->claim, radius);
    if (one->standing == other->standing && one->left != other->left)
        strewi_raster_shut_gap(&drawing->raster, other->left, one->claim, other->claim, radius);
}

/* No line shuts the gap between a solid and the edge of a hole, so there the solid is drawn at its full size. */
static bool may_have_holes(const Proof *proof, const Square *square) {
    const LevelLayout *grid = &proof->plan->grid;
    if (square->cell < 0 || proof->has_whole_floors)
        return false;
    const Cell at = layout_cell(grid, square->cell);
    for (int i = 0; i < 9; i++) {
        const int cell = layout_index(grid, at.x + i % 3 - 1, at.z + i / 3 - 1, at.tier);
        if (plan_is_open(proof->plan, cell) && !(proof->cell_marks[cell] & CELL_HAS_FLOOR) &&
            !strewi_plan_gives_floor(proof, cell))
            return true;
    }
    return false;
}

static void draw_solids(Drawing *drawing) {
    const double radius = drawing->proof->agent->radius;
    const double margin =
        max_of(raster_margin(&drawing->raster, radius),
               drawing->graph->kind != DOORS_SHUT && may_have_holes(drawing->proof, drawing->square) ? radius : 0);
    const Drawn *drawn = drawing->drawn.items;
    for (int i = 0; i < drawing->drawn.count; i++) {
        if (!drawn[i].is_box) {
            strewi_mesh_erase(drawing->proof, &drawing->proof->placements.items[drawn[i].placement], drawing->square,
                              drawn[i].left);
            continue;
        }
        strewi_raster_erase(&drawing->raster, drawn[i].left, drawn[i].claim, margin);
        for (int j = 0; j < i; j++)
            if (drawn[j].is_box)
                shut_gap(drawing, &drawn[i], &drawn[j]);
    }
}

/* Adds a patch for each part of a bitmap that hangs together. */
static void add_patches(Drawing *drawing, Bitmap rest, int placement, int standing) {
    static const Bitmap *const nothing[4];
    const Proof *proof = drawing->proof;
    for (int z = 0; z < BITMAP_PIXELS; z++)
        while (rest.rows[z]) {
            Bitmap *bitmap = ALLOCATE(proof->arena, Bitmap, 1);
            bitmap->rows[z] = spread_bits(rest.rows[z] & (0 - rest.rows[z]), rest.rows[z]);
            while (strewi_bitmap_flood(bitmap, &rest, nothing) && memcmp(bitmap, &rest, sizeof rest) != 0)
                ;
            Patch patch = {bitmap,
                           {bitmap->rows[0], 0, bitmap->rows[BITMAP_PIXELS - 1], 0},
                           (int)(drawing->square - proof->squares.items),
                           placement,
                           standing};
            for (int row = 0; row < BITMAP_PIXELS; row++) {
                rest.rows[row] &= ~bitmap->rows[row];
                patch.edges[WEST] |= (bitmap->rows[row] & 1) << row;
                patch.edges[EAST] |= bitmap->rows[row] >> (BITMAP_PIXELS - 1) << row;
            }
            PUSH(proof->arena, drawing->graph->patches, patch);
        }
}

/* Each solid has the pixels that nothing of a higher standing takes. */
static void add_solid_patches(Drawing *drawing, const Bitmap *ground) {
    const Proof *proof = drawing->proof;
    Bitmap *free = &drawing->free;
    for (int standing = STANDING_PLAN; standing >= 0; standing--) {
        const Bitmap before = *free;
        for (int i = standing == STANDING_GROUND ? -1 : 0; i < drawing->drawn.count; i++) {
            if (i >= 0 && (int)drawing->drawn.items[i].standing != standing)
                continue;
            const Bitmap *left = i >= 0 ? drawing->drawn.items[i].left : ground;
            Bitmap taken;
            for (int z = 0; z < BITMAP_PIXELS; z++) {
                taken.rows[z] = before.rows[z] & ~left->rows[z];
                free->rows[z] &= left->rows[z];
            }
            if (standing != STANDING_PLAN && (i >= 0 || drawing->square->cell >= 0 || !plan_is_square(proof->plan)))
                add_patches(drawing, taken, i >= 0 ? drawing->drawn.items[i].placement : -1, standing);
        }
    }
}

void strewi_patches_find(const Proof *proof, int square, Graph *graph, Arena *scratch) {
    Drawing drawing = {proof, &proof->squares.items[square], graph, scratch,
                       .raster = square_raster(proof, &proof->squares.items[square])};
    const Bitmap ground = strewi_ground_find(proof, drawing.square, graph->kind == DOORS_SHUT);
    drawing.free = graph->kind == DOORS_OPEN_WITH_SOLIDS ? bitmap_of(UINT32_MAX) : ground;
    list_solids(&drawing);
    draw_solids(&drawing);
    if (graph->kind == DOORS_OPEN_WITH_SOLIDS)
        add_solid_patches(&drawing, &ground);
    add_patches(&drawing, drawing.free, -1, -1);
}
