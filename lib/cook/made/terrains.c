/* No triangle is made here. The stencils that cut the floors' meshes are sampled on a grid, and wherever their bounds
 * settle a block of it, that is filled in one go. */
#include "lib/cook/made/terrains.h"

#include "base/pulse.h"
#include "geometry/ground/pages.h"
#include "lib/sources/slabs/slabs.h"

/* Metres. A floor that is farther from the terrain is a bridge or a pool, and not its paint. */
#define FARTHEST_PAINT 0.25

/* The squares along the side of a block: where the search starts, and where each is sampled. */
enum { WIDEST_BLOCK = 32, NARROWEST_BLOCK = 4 };

typedef struct {
    TerrainSource source;
    const Scope *scope;
    Bounds tile;
    bool has_tile;
} ScopeTerrains;

typedef struct {
    const Shape *shape; /* NULL for all of the terrain */
    Stencil stencil;
} Paint;

typedef struct {
    Arena *arena;
    const Shape *shape;
    ARRAY(Paint) paints; /* by layer */
    /* Of a lattice: the samples under what is being worked on. */
    SampleWindow window;
    ARRAY(float) samples;
} Sampler;

/* A square of a lattice along one axis, and how far into it something is. */
typedef struct {
    int square;
    double share;
} Place;

static Place place_on(const Terrain *terrain, int axis, double value) {
    const int samples = axis ? terrain->depth : terrain->width;
    double place = axis ? (value - terrain->origin.z) / terrain->step.z : (value - terrain->origin.x) / terrain->step.x;
    place = min_of(max_of(place, samples ? 0 : -1e9), samples ? samples - 1 : 1e9);
    const int square = samples ? min_int((int)place, samples - 2) : floor_to_int(place);
    return (Place){square, place - square};
}

static SampleWindow squares_under(const Terrain *terrain, Bounds bounds) {
    const int column = place_on(terrain, 0, bounds.min.x).square, row = place_on(terrain, 1, bounds.min.z).square;
    return (SampleWindow){column, row, place_on(terrain, 0, bounds.max.x).square + 1 - column,
                          place_on(terrain, 1, bounds.max.z).square + 1 - row};
}

static void fetch(Sampler *sampler, Bounds bounds) {
    SampleWindow window = squares_under(sampler->shape->terrain, bounds);
    window.width++;
    window.depth++;
    sampler->window = window;
    RESERVE(sampler->arena, sampler->samples, (int64_t)window.width * window.depth);
    strewi_terrain_samples(sampler->shape, window, sampler->samples.items);
}

static const float *sample_at(const Sampler *sampler, int column, int row) {
    return sampler->samples.items + (ptrdiff_t)(row - sampler->window.row) * sampler->window.width +
           (column - sampler->window.column);
}

static void sample_heights(const Sampler *sampler, const SampleGrid *grid, int row, int count, double *heights) {
    const Terrain *lattice = sampler->shape->terrain;
    const int width = grid->across + 1;
    strewi_pulse(sampler->arena, (int64_t)width * count);
    if (lattice->facets) {
        for (int i = 0; i < count * width; i++) {
            const int own_row = row + i / width;
            heights[i] = strewi_terrain_height(
                sampler->shape, (Vec2){grid_place(grid, 0, i % width), grid_place(grid, 1, own_row)}, NULL);
        }
        return;
    }
    Arena *scratch = strewi_arena_create(sampler->arena);
    Place *columns = ALLOCATE(scratch, Place, width);
    for (int i = 0; i < width; i++)
        columns[i] = place_on(lattice, 0, grid_place(grid, 0, i));
    for (int j = 0; j < count; j++) {
        const Place down = place_on(lattice, 1, grid_place(grid, 1, row + j));
        for (int i = 0; i < width; i++)
            *heights++ = height_in_square(sample_at(sampler, columns[i].square, down.square), sampler->window.width,
                                          columns[i].share, down.share);
    }
    strewi_arena_destroy(scratch);
}

static GroundExtent extent_of(const Sampler *sampler, Bounds bounds) {
    const Terrain *lattice = sampler->shape->terrain;
    GroundExtent extent = {.heights = UNBOUNDED, {0, 90}};
    if (!lattice->facets) {
        const SampleWindow squares = squares_under(lattice, bounds);
        extent = strewi_squares_extent(lattice, squares, sample_at(sampler, squares.column, squares.row),
                                       sampler->window.width);
    }
    extent.bounds = bounds;
    return extent;
}

static Point ground_at(const Sampler *sampler, Vec2 spot, Vector *normal) {
    const Terrain *lattice = sampler->shape->terrain;
    if (lattice->facets)
        return (Point){spot.x, strewi_terrain_height(sampler->shape, spot, normal), spot.z};
    const Place x = place_on(lattice, 0, spot.x), z = place_on(lattice, 1, spot.z);
    const float *north = sample_at(sampler, x.square, z.square);
    *normal = strewi_half_normal(lattice, north, sampler->window.width, x.share + z.share > 1 + 1e-9);
    return (Point){spot.x, height_in_square(north, sampler->window.width, x.share, z.share), spot.z};
}

static Bounds middles_of(const SampleGrid *grid, SampleWindow block) {
    return (Bounds){
        {grid_place(grid, 0, block.column + 0.5), grid_place(grid, 1, block.row + 0.5)},
        {grid_place(grid, 0, block.column + block.width - 0.5), grid_place(grid, 1, block.row + block.depth - 0.5)}};
}

static uint8_t *layer_at(const SampleGrid *grid, uint8_t *layers, int column, int row) {
    return layers + (ptrdiff_t)(row + 1) * (grid->across + 2) + column + 1;
}

/* The layers that may show in a block: those in doubt, and last the one that has all that they leave. */
typedef struct {
    int count;
    uint8_t layers[MAX_TERRAIN_LAYERS];
} Candidates;

static void narrow(const Sampler *sampler, Bounds bounds, const Candidates *before, Candidates *after) {
    GroundExtent extent;
    bool has_extent = false;
    after->count = 0;
    after->layers[0] = 0;
    for (int i = 0; i < before->count; i++) {
        const Paint *paint = &sampler->paints.items[before->layers[i]];
        Cover cover = i == before->count - 1 || !paint->shape ? COVER_ALL : strewi_shape_cover(paint->shape, bounds);
        if (i < before->count - 1 && cover != COVER_NONE && paint->stencil.holds) {
            extent = has_extent ? extent : extent_of(sampler, bounds);
            has_extent = true;
            const Cover own = paint->stencil.cover(paint->stencil.context, &extent);
            cover = own == COVER_ALL ? cover : own;
        }
        if (cover != COVER_NONE)
            after->layers[after->count++] = before->layers[i];
        if (cover == COVER_ALL)
            return;
    }
}

static uint8_t top_layer(const Sampler *sampler, const Candidates *candidates, Vec2 spot) {
    for (int i = 0; i < candidates->count - 1; i++) {
        const Paint *paint = &sampler->paints.items[candidates->layers[i]];
        if (paint->shape && !strewi_shape_contains(paint->shape, spot))
            continue;
        if (!paint->stencil.holds)
            return candidates->layers[i];
        Vector normal;
        const Point ground = ground_at(sampler, spot, &normal);
        if (paint->stencil.holds(paint->stencil.context, ground, normal))
            return candidates->layers[i];
    }
    return candidates->layers[candidates->count - 1];
}

static void paint_block(const Sampler *sampler, const SampleGrid *grid, SampleWindow block, const Candidates *before,
                        uint8_t *layers) {
    Candidates left;
    if (block.width <= 0 || block.depth <= 0)
        return;
    narrow(sampler, middles_of(grid, block), before, &left);
    if (left.count > 1 && max_int(block.width, block.depth) > NARROWEST_BLOCK) {
        const int west = block.width / 2, north = block.depth / 2;
        for (int i = 0; i < 4; i++)
            paint_block(sampler, grid,
                        (SampleWindow){block.column + (i % 2 ? west : 0), block.row + (i / 2 ? north : 0),
                                       i % 2 ? block.width - west : west, i / 2 ? block.depth - north : north},
                        &left, layers);
        return;
    }
    for (int row = block.row; row < block.row + block.depth; row++) {
        uint8_t *own = layer_at(grid, layers, block.column, row);
        memset(own, left.layers[0], (size_t)block.width);
        for (int i = 0; left.count > 1 && i < block.width; i++)
            own[i] = top_layer(sampler, &left,
                               (Vec2){grid_place(grid, 0, block.column + i + 0.5), grid_place(grid, 1, row + 0.5)});
    }
}

static void sample(const LevelTerrain *terrain, const SampleGrid *grid, int row, int count, double *heights,
                   uint8_t *layers) {
    Sampler *sampler = terrain->state;
    const int north = row ? row : -1, depth = row + count - north;
    if (!sampler->shape->terrain->facets) {
        Bounds bounds = middles_of(grid, (SampleWindow){-1, north, grid->across + 2, depth});
        bounds.min.z = min_of(bounds.min.z, grid_place(grid, 1, row));
        fetch(sampler, bounds);
    }
    sample_heights(sampler, grid, row, count, heights);
    Candidates all = {terrain->layers.count, {0}};
    for (int i = 0; i < all.count; i++)
        all.layers[i] = (uint8_t)i;
    for (int column = -1; layers && column <= grid->across; column += WIDEST_BLOCK) {
        strewi_pulse(sampler->arena, (int64_t)WIDEST_BLOCK * depth);
        paint_block(sampler, grid,
                    (SampleWindow){column, north, min_int(WIDEST_BLOCK, grid->across + 1 - column), depth}, &all,
                    layers);
    }
}

static double lift_of(const Stage *stage) {
    const Range *offset = stage->rule->variation.offset;
    return (stage->shape->terrain ? 0 : stage->shape->level) + (offset[1].min + offset[1].max) / 2;
}

static bool paints(const Stage *stage, const Shape *terrain) {
    const Rule *rule = stage->rule;
    if (stage->type != SITE_FLOOR || !stage->shape || !stage->state || bounds_are_empty(stage->bounds) ||
        (stage->shape->terrain ? stage->shape : stage->terrain) != terrain)
        return false;
    if (stage_has(stage, SITES_ARE_CUT))
        return strewi_layer_is_laid(stage) && fabs(lift_of(stage)) <= FARTHEST_PAINT;
    /* The filters of a polygon's floor pick its pieces, which no spot can tell apart. */
    return fabs(lift_of(stage)) <= FARTHEST_PAINT && !rule_has_stencil(rule) && !rule_selects_at_random(rule) &&
           !stage->has_chosen && !stage->manual_part;
}

/* What is draped lies over the terrain's own layers. */
static bool lies_over(const Stage *a, const Stage *b) {
    const double first = lift_of(a) + (a->shape->terrain ? 0 : DRAPE_LIFT),
                 second = lift_of(b) + (b->shape->terrain ? 0 : DRAPE_LIFT);
    return first > second || (first == second && a->shape->type == SHAPE_PATH && b->shape->type == SHAPE_POLYGON);
}

static LevelTerrain open_terrain(Arena *arena, const ScopeTerrains *source, Window *window, const Shape *shape) {
    const Scope *scope = source->scope;
    Sampler *sampler = ALLOCATE(arena, Sampler, 1);
    *sampler = (Sampler){arena, .shape = shape};
    LevelTerrain terrain = {shape->name,
                            source->has_tile ? source->tile : shape->bounds,
                            source->has_tile,
                            shape->terrain->step,
                            strewi_terrain_range(shape),
                            .sample = sample,
                            sampler};
    ARRAY(const Stage *) stages = {0};
    for (const Stage *stage = scope->stages.items; stage < scope->stages.items + scope->stages.count; stage++) {
        if (!paints(stage, shape))
            continue;
        PUSH(arena, stages, stage);
        for (int i = stages.count - 1; i > 0 && lies_over(stage, stages.items[i - 1]); i--) {
            stages.items[i] = stages.items[i - 1];
            stages.items[i - 1] = stage;
        }
    }
    for (int i = 0; i < stages.count; i++) {
        const Stage *stage = stages.items[i];
        const Paint paint = {stage->shape->terrain ? NULL : stage->shape, strewi_stencil_of(arena, window, stage)};
        PUSH(arena, sampler->paints, paint);
        PUSH(arena, terrain.layers,
             (TerrainLayer){stage->rule->name, scope_entity(scope, stage->rule->place.reference.entity)->level.color});
        if (!paint.shape && !paint.stencil.holds)
            return terrain;
    }
    if (stages.count) {
        PUSH(arena, sampler->paints, (Paint){0});
        PUSH(arena, terrain.layers, (TerrainLayer){.color = {0.5F, 0.5F, 0.5F, 1}});
    }
    return terrain;
}

static LevelTerrains open_terrains(const TerrainSource *own, Arena *arena) {
    const ScopeTerrains *source = (const ScopeTerrains *)own;
    const Scope *scope = source->scope;
    LevelTerrains terrains = {0};
    Window *window = strewi_window_create(arena, scope);
    /* The cook has reported any formula that fails. */
    window->goes_on = true;
    for (int i = 0; i < scope->ruleset->shape_count; i++)
        if (scope->plan->shapes[i].terrain)
            PUSH(arena, terrains, open_terrain(arena, source, window, &scope->plan->shapes[i]));
    return terrains;
}

const TerrainSource *strewi_terrain_source(Arena *arena, const Scope *scope, const Bounds *tile) {
    ScopeTerrains *source = ALLOCATE(arena, ScopeTerrains, 1);
    *source = (ScopeTerrains){{open_terrains}, scope, tile ? *tile : bounds_nowhere(), tile != NULL};
    return &source->source;
}
