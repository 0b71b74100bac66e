/* The floor of a terrain or a path. Its sites are chunks, and its filters do not pick among those, but cut them. It is
 * one layer of that shape, and gets only what the earlier ones have left. */
#include "lib/sources/slabs/slabs.h"

#include "geometry/terrain.h"

/* The squares of its terrain along the side of a chunk, at most. A path covers little of each. */
enum { TERRAIN_CHUNK_SQUARES = 180, PATH_CHUNK_SQUARES = 360 };
/* Metres. Floats are under a millimetre apart in such a chunk. */
#define WIDEST_CHUNK 4096.0

typedef struct {
    double size; /* of a chunk; 0 if the shape is one site */
    bool is_empty;
    Vec2 pivot;     /* of that site */
    bool is_absent; /* it was not selected, so later layers take its ground */
} Floor;

static const Shape *terrain_of(const Stage *stage) {
    return stage->shape->terrain ? stage->shape : stage->terrain;
}

static bool is_drawn(Range range) {
    return range.min != range.max;
}

static bool draws_data(const Data *data) {
    bool draws = false;
    for (int i = 0; i < data->count; i++) {
        const Datum *datum = &data->items[i];
        draws |= datum->formula || datum->form == DATUM_CHANCE ||
                 is_drawn(datum->form == DATUM_RANGE ? datum->range : datum->whole);
    }
    return draws;
}

/* The field whose result would differ from chunk to chunk, or NULL. */
static const char *field_for_one_site(const Scope *scope, const Stage *stage) {
    const Rule *rule = stage->rule;
    const Variation *variation = &rule->variation;
    bool moves = false;
    for (int axis = 0; axis < 3; axis++)
        moves |= is_drawn(variation->offset[axis]) || variation->formulas[SETTING_OFFSET + axis];
    const struct {
        bool applies;
        const char *name;
    } fields[] = {
        {rule->mode != MODE_RANDOM, "at"},
        {rule->chance < 1 || variation->formulas[SETTING_CHANCE], "chance"},
        {rule->density > 0, "density"},
        {rule->has_count, "count"},
        {rule->has_budget, "budget"},
        {rule->every[0], "every"},
        {rule->spacing.distance > 0 || rule->spacing.by_size, "spacing"},
        {moves, "offset"},
        {!all_are(&variation->yaw, 1, 0), "yaw"},
        {!all_are(variation->rotate, 3, 0), "rotate"},
        {!all_are(variation->scale.axes, 3, 1), "scale"},
        {variation->material.count > 1, "material"},
        {draws_data(&variation->data) || draws_data(&scope_entity(scope, rule->place.reference.entity)->data), "data"},
        {rule->unedited.has_parts, "parts"}};
    for (int i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].applies)
            return fields[i].name;
    return NULL;
}

/* One that would place something for each chunk, or NULL. */
static const Rule *rule_for_one_host(const Scope *scope, const Stage *stage) {
    const Ruleset *ruleset = scope->ruleset;
    for (const Rule *other = ruleset->rules.items; other < ruleset->rules.items + ruleset->rules.count; other++)
        if ((other->on != SITE_SURFACE || other->per == GROUP_HOST) && strewi_is_host(scope, other, stage->rule))
            return other;
    return NULL;
}

static bool is_edited_whole(const Scope *scope, const Stage *stage) {
    const uint64_t key = whole_slab_key(scope, stage);
    for (int i = 0; i < scope->ruleset->edits.edits.count; i++) {
        const Edit *edit = scope_edit(scope, i);
        if (edit->key == key || (edit->is_on_mesh && edit->host == key))
            return true;
    }
    return false;
}

static double widest_chunk(const Stage *stage) {
    const Shape *terrain = terrain_of(stage);
    return !terrain ? WIDEST_CHUNK
                    : min_of(WIDEST_CHUNK, max_of(terrain->terrain->step.x, terrain->terrain->step.z) *
                                               (stage->shape->terrain ? TERRAIN_CHUNK_SQUARES : PATH_CHUNK_SQUARES));
}

/* The squares of a size that have a share of some bounds. */
static Bounds squares_over(Bounds bounds, double size) {
    return (Bounds){{floor(bounds.min.x / size) * size, floor(bounds.min.z / size) * size},
                    {-floor(-bounds.max.x / size) * size, -floor(-bounds.max.z / size) * size}};
}

static bool is_small(const Scope *scope, const Stage *stage) {
    const Bounds bounds = stage->shape->bounds;
    const double tile = scope->ruleset->tile;
    return bounds_area(squares_over(bounds, tile)) < 1.5 * tile * tile &&
           max_of(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z) <= widest_chunk(stage);
}

static void prepare_whole(Scope *scope, Stage *stage, Floor *own) {
    const SurfaceOrder order = {stage->shape, -1, .terrain = stage->terrain};
    own->is_empty = !strewi_surface_pivot(scope->arena, &order, &own->pivot);
    if (own->is_empty)
        return;
    stage->bounds = bounds_around(own->pivot, scope->ruleset->grid.cell);
    stage->density = 1 / bounds_area(stage->bounds);
    stage->made_area = strewi_shape_area(stage->shape);
    strewi_slab_allow_for(stage, stage->shape->bounds, own->pivot, own->pivot);
}

static void prepare_chunks(Scope *scope, Stage *stage, Floor *own) {
    double size = scope->ruleset->tile;
    while (size > widest_chunk(stage))
        size /= 2;
    own->size = size;
    stage->bounds = squares_over(stage->shape->bounds, size);
    stage->density = 1 / (size * size);
    stage->made_area = isfinite(stage->bounds.min.x)
                           ? strewi_shape_area(stage->shape) / bounds_area(stage->bounds) * size * size
                           : size * size;
    strewi_slab_allow_for(stage, (Bounds){{0, 0}, {size, size}}, (Vec2){size / 2, size / 2}, (Vec2){0, 0});
}

bool strewi_layer_is_laid(const Stage *stage) {
    return stage->state && !((const Floor *)stage->state)->is_absent;
}

static Layer layer_of(Arena *arena, Window *window, const Stage *stage) {
    const Scope *scope = window->scope;
    ARRAY(Stencil) stencils = {0};
    for (const Stage *other = scope->stages.items; other < stage; other++)
        if (strewi_share_ground(stage, other) && strewi_layer_is_laid(other))
            PUSH(arena, stencils, strewi_stencil_of(arena, window, other));
    if (stencils.count || rule_has_stencil(stage->rule))
        PUSH(arena, stencils, strewi_stencil_of(arena, window, stage));
    return (Layer){stencils.items, stencils.count};
}

static Bounds chunk_at(const Floor *own, double x, double z) {
    return (Bounds){{x * own->size, z * own->size}, {(x + 1) * own->size, (z + 1) * own->size}};
}

/* `chunk` is room for its bounds. */
static SurfaceOrder order_of(Arena *arena, Points *points, int row, Bounds *chunk) {
    const Stage *stage = points->stage;
    const Floor *own = stage->state;
    *chunk = chunk_at(own, points->sites[row].address.z, points->sites[row].address.bay);
    return (SurfaceOrder){stage->shape, -1, stage->terrain, layer_of(arena, points->window, stage),
                          own->size > 0 ? chunk : NULL};
}

static bool make_mesh(Arena *arena, Points *points, int row, LevelEntity *entity) {
    if (!strewi_slab_name(arena, points, row, entity))
        return false;
    Arena *scratch = strewi_arena_create(points->window->arena);
    Bounds chunk;
    const SurfaceOrder order = order_of(scratch, points, row, &chunk);
    strewi_slab_show(arena, strewi_surface_make(arena, &order, vec2_of(points->sites[row].position)), entity);
    strewi_arena_destroy(scratch);
    return true;
}

static void prepare(Scope *scope, Window *window, Stage *stage) {
    Floor *own = stage->state = ALLOCATE(window->arena, Floor, 1);
    const char *field = field_for_one_site(scope, stage);
    const Rule *guest = rule_for_one_host(scope, stage);
    stage->make_mesh = make_mesh;
    stage->name_mesh = strewi_slab_name;
    stage->bounds = bounds_nowhere();
    if (bounds_are_empty(stage->shape->bounds))
        own->is_empty = true;
    else if (isfinite(stage->shape->bounds.min.x) &&
             (field || guest || is_small(scope, stage) || is_edited_whole(scope, stage)))
        prepare_whole(scope, stage, own);
    else if (field)
        WINDOW_FAIL(
            window, rule_location(stage->rule, field),
            "with \"%s\", rule \"%s\" makes one mesh of all of \"%s\", which has no end; leave that out, or give "
            "the terrain \"bounds\"",
            field, stage->rule->name, stage->shape->name);
    else if (guest)
        WINDOW_FAIL(window, rule_location(guest, guest->per == GROUP_HOST ? "per" : "on"),
                    "rule \"%s\" takes the floor \"%s\" as one host, and that has no end; name other hosts in "
                    "\"where\", or give the terrain \"bounds\"",
                    guest->name, stage->rule->name);
    else
        prepare_chunks(scope, stage, own);
    stage_allow_for(stage, stage->overhang + strewi_slab_tilted_height(stage));
}

/* An edit of a chunk of another size was for other ground. */
static uint64_t chunk_id(const Stage *stage, int x, int z) {
    return hash_pair(hash_number(hash_name(stage->shape->name), ((const Floor *)stage->state)->size), x, z);
}

static void add_chunk(Points *points, Bounds region, int x, int z) {
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    const Floor *own = stage->state;
    const Bounds chunk = chunk_at(own, x, z);
    const Vec2 middle = vec2_between(chunk.min, chunk.max, 0.5);
    Vec2 pivot;
    if (!bounds_contain(&region, middle) || strewi_shape_cover(stage->shape, chunk) == COVER_NONE ||
        !strewi_surface_pivot(points->window->arena, &(SurfaceOrder){stage->shape, -1, stage->terrain, .chunk = &chunk},
                              &pivot))
        return;
    Site site = strewi_slab_site(scope, stage, x, pivot);
    site.address.bay = z;
    site.anchor = middle;
    strewi_listed_add(points, site, chunk_id(stage, x, z), NO_PICK);
}

static void list(Points *points, Bounds region) {
    const Stage *stage = points->stage;
    const Floor *own = stage->state;
    strewi_points_begin(points, stage, NULL, WHOLE_SITES | COLUMN_DATA);
    region = bounds_intersection(region, stage->bounds);
    if (own->size <= 0) {
        if (!own->is_empty && bounds_contain(&region, own->pivot))
            strewi_listed_add(points, strewi_slab_site(points->scope, stage, 0, own->pivot), 0, NO_PICK);
        return;
    }
    for (int z = floor_to_int(region.min.z / own->size); z * own->size < region.max.z; z++)
        for (int x = floor_to_int(region.min.x / own->size); x * own->size < region.max.x; x++)
            add_chunk(points, region, x, z);
}

static bool has_ground(Points *points, int row) {
    if (table_get(&points->stage->made, points->keys[row]) >= 0 && !points->stage->edits.pinned)
        return true;
    Arena *scratch = strewi_arena_create(points->window->arena);
    Bounds chunk;
    Vec2 pivot;
    const SurfaceOrder order = order_of(scratch, points, row, &chunk);
    const bool has = !order.layer.count || strewi_surface_pivot(scratch, &order, &pivot);
    strewi_arena_destroy(scratch);
    return has;
}

typedef struct {
    GroundTest test;
    const Scope *scope;
    const Stage *stage;
    Layer layer;
} LayerTest;

static bool covers(const GroundTest *test, Vec2 spot) {
    const LayerTest *self = (const LayerTest *)test;
    const Stage *stage = self->stage;
    if (!strewi_layer_is_laid(stage))
        return false;
    const double size = ((const Floor *)stage->state)->size;
    const uint64_t key =
        size > 0 ? stage_key(stage, chunk_id(stage, floor_to_int(spot.x / size), floor_to_int(spot.z / size)))
                 : whole_slab_key(self->scope, stage);
    const int edit = table_get(&self->scope->ruleset->edits.indices, key);
    Vector normal = vector(0, 1, 0);
    const double height =
        self->layer.count && terrain_of(stage) ? strewi_terrain_height(terrain_of(stage), spot, &normal) : 0;
    return (edit < 0 || !scope_edit(self->scope, edit)->deletes) &&
           strewi_layer_holds(self->layer, (Point){spot.x, height, spot.z}, normal);
}

static const GroundTest *ground_test(Arena *arena, const Scope *scope, const Stage *stage) {
    Window *window = strewi_window_create(arena, scope);
    LayerTest *own = ALLOCATE(arena, LayerTest, 1);
    /* The jobs will report a formula that fails. */
    window->goes_on = true;
    *own = (LayerTest){{covers}, scope, stage, layer_of(arena, window, stage)};
    return &own->test;
}

static bool finish(Scope *scope, Window *window, Stage *stage, Selector *select) {
    (void)window;
    (void)select;
    Floor *own = stage->state;
    return own->is_absent = own->size <= 0 && field_for_one_site(scope, stage);
}

static void collect(Scope *scope, Points *points) {
    (void)scope;
    ((Floor *)points->stage->state)->is_absent &= !points->count;
}

static uint64_t hash(const Scope *scope, const Stage *stage) {
    (void)scope;
    const Floor *own = stage->state;
    return own ? hash_number(own->is_absent, own->size) : 0;
}

const SiteSource strewi_layer_source = {prepare,
                                        list,
                                        .finish = finish,
                                        .collect = collect,
                                        .hash = hash,
                                        .has_ground = has_ground,
                                        .ground_test = ground_test};
