/* Which placements count in a walk, and as what. */
#include "base/pulse.h"
#include "exporters/appearance.h"
#include "tools/walk/scene.h"

/* What all placements of one rule and entity have in common. */
typedef struct {
    Piece piece;
    const LockDemand *lock; /* whose door or key they are a part of, or NULL */
    bool is_start, is_door;
    bool may_plug; /* a door of no lock, which stays shut if it fills a closed side */
} Sort;

typedef struct {
    Scene *scene;
    const WalkRequest *request;
    ARRAY(Sort) sorts;
    Table indices;
} Sorter;

Bounds strewi_box_bounds(const Matrix *matrix, Box box, Range *heights) {
    Bounds bounds = bounds_nowhere();
    Range range = {INFINITY, -INFINITY};
    for (int corner = 0; corner < 8; corner++) {
        Point point = matrix_point(matrix, box_corner(box, corner));
        bounds = bounds_union(bounds, bounds_around(vec2_of(point), 0));
        range = (Range){min_of(range.min, point.y), max_of(range.max, point.y)};
    }
    if (heights)
        *heights = range;
    return bounds;
}

/* Several rules may have the chunk's name. The one that places the entity itself goes before one that has it as a part.
 */
static const Rule *find_rule(const Ruleset *ruleset, const Chunk *chunk, bool *may_plug) {
    const Rule *best = ruleset->rules.items;
    int best_score = -1;
    for (const Rule *rule = ruleset->rules.items; rule < ruleset->rules.items + ruleset->rules.count; rule++) {
        if (strcmp(rule->name, chunk->rule) != 0)
            continue;
        bool is_known = chunk->entity < ruleset->entity_count && rule->holds;
        int score = is_known ? rule->holds[chunk->entity] + rule->places[chunk->entity] : 0;
        *may_plug |= score && rule->origin == ORIGIN_PLUGS;
        if (score > best_score) {
            best = rule;
            best_score = score;
        }
    }
    return best;
}

static Role role_of(const Rule *rule, const Entity *entity, int index) {
    if (entity->layer == LAYER_DOOR || entity->level.collision == COLLISION_NONE)
        return ROLE_NONE;
    bool is_structure =
        entity->layer == LAYER_STRUCTURE || (rule->places[index] && strewi_rule_makes_solid(rule, entity));
    return is_structure ? ROLE_STRUCTURE : ROLE_PROP;
}

static Sort make_sort(const Sorter *sorter, const Chunk *chunk) {
    const Ruleset *ruleset = sorter->scene->ruleset;
    Arena *arena = sorter->scene->arena;
    const LevelEntity *shown = &sorter->request->level->entities[chunk->entity];
    Sort sort = {.piece = {.box = box_empty(), .entity = chunk->entity, .lock = -1}};
    /* A bent piece has the role of what it was bent from. */
    const Chunk unbent = {chunk->rule, .entity = shown->bent.source ? shown->bent.source_index : chunk->entity};
    chunk = &unbent;
    const Rule *rule = sort.piece.rule = find_rule(ruleset, chunk, &sort.may_plug);
    /* A solid that only the engine shows is its box. */
    LevelEntity solid = *shown;
    if (!entity_is_visible(shown) && !shown->intangible && chunk->entity < ruleset->entity_count &&
        !ruleset->entities[chunk->entity].parts.count)
        solid.surface = strewi_greybox(arena, shown->size, ruleset->entities[chunk->entity].gap,
                                       ruleset->entities[chunk->entity].treads);
    if (entity_is_visible(&solid) || entity_collides_with_hulls(shown)) {
        KitMesh mesh = entity_collides_with_hulls(shown) ? strewi_hulls_mesh(arena, shown)
                                                         : strewi_mesh_of(arena, ruleset->kit, &solid);
        sort.piece.mesh = strewi_copy(arena, &mesh, sizeof mesh);
        for (int i = 0; i < mesh.primitive_count; i++)
            sort.piece.box = box_join(sort.piece.box, strewi_primitive_bounds(&mesh.primitives[i]));
    }
    if (chunk->entity >= ruleset->entity_count) {
        sort.piece.role = shown->collision == COLLISION_NONE ? ROLE_NONE : ROLE_STRUCTURE;
        return sort;
    }
    const Entity *entity = &ruleset->entities[chunk->entity];
    if (box_is_empty(sort.piece.box) && !box_is_empty(entity->bounds))
        sort.piece.box = entity->bounds;
    if (box_is_empty(sort.piece.box))
        sort.piece.box = (Box){vector(0, 0, 0), vector(0, 0, 0)};
    sort.piece.role = role_of(rule, entity, chunk->entity);
    sort.may_plug &= entity->layer == LAYER_DOOR && !entity->passable;
    if (rule->origin == ORIGIN_DOORS || rule->origin == ORIGIN_KEYS)
        sort.lock = &ruleset->locks.items[rule->source];
    if (rule->origin == ORIGIN_DOORS && (entity->layer == LAYER_DOOR || rule->places[chunk->entity]))
        sort.piece.role = ROLE_LEAF;
    sort.is_door = entity->layer == LAYER_DOOR && rule->layer == LAYER_DOOR;
    sort.piece.is_goal = !sort.lock && (entity->reachable || sort.is_door);
    sort.is_start = entity->is_start;
    return sort;
}

static Sort find_sort(Sorter *sorter, const Chunk *chunk) {
    uint64_t hash = hash_join(hash_name(chunk->rule), (uint64_t)chunk->entity);
    int index = table_get(&sorter->indices, hash);
    if (index < 0) {
        Sort sort = make_sort(sorter, chunk);
        strewi_table_set(sorter->scene->arena, &sorter->indices, hash, index = sorter->sorts.count);
        PUSH(sorter->scene->arena, sorter->sorts, sort);
    }
    return sorter->sorts.items[index];
}

static Point middle_of(const Piece *piece) {
    return matrix_point(&piece->matrix, glms_vec3_center(piece->box.min, piece->box.max));
}

static bool is_on_closed_side(const Scene *scene, const Piece *piece) {
    Point middle = middle_of(piece);
    int cell = strewi_scene_cell(scene, middle);
    if (!plan_is_open(scene->plan, cell))
        return true;
    Point offset = point_minus(middle, layout_position(scene->layout, cell));
    int side = fabs(offset.x) > fabs(offset.z) ? (offset.x > 0 ? EAST : WEST) : (offset.z > 0 ? SOUTH : NORTH);
    return !(scene->layout->cells[cell] >> side & 1);
}

/* An edit may have moved it anywhere, so that goes by the side that it was placed on. */
static bool is_plug(const Scene *scene, const Piece *piece) {
    const Edits *edits = &scene->ruleset->edits;
    int index = table_get(&edits->indices, piece->key);
    const Edit *edit = index >= 0 ? &edits->edits.items[index] : NULL;
    if (!edit || !edit->has_address || edit->address.kind != ADDRESS_SIDE)
        return is_on_closed_side(scene, piece);
    int cell = layout_index(scene->layout, edit->address.x, edit->address.z, edit->address.tier);
    return cell < 0 || !(plan_sides(scene->plan, cell) >> edit->address.side & 1);
}

/* A ladder is trusted, so its model must not stand in the way. */
static bool is_ladder_model(const Scene *scene, const Piece *piece) {
    const LevelLayout *layout = scene->layout;
    int cell = strewi_scene_cell(scene, middle_of(piece));
    if (cell < 0 || !plan_is_stair(scene->plan, cell))
        return false;
    for (const Stair *stair = layout->stairs.items; stair < layout->stairs.items + layout->stairs.count; stair++)
        if (stair->flight == cell || stair->well == cell)
            return strewi_stair_is_ladder(layout, stair);
    return false;
}

/* What a rule scatters over the land round the layout is not judged, nor is a door that leads nowhere. */
static bool is_judged(const Scene *scene, const Sort *sort, const Piece *piece) {
    Point middle = middle_of(piece);
    if (scene->layout->junctions)
        return bounds_contain(&scene->town, vec2_of(middle));
    return sort->is_door ? !is_on_closed_side(scene, piece)
                         : piece->rule->shape < 0 || plan_is_open(scene->plan, strewi_scene_cell(scene, middle));
}

static void add_chunk(Scene *scene, const Level *level, const Chunk *chunk, const Sort *sort, bool sought) {
    const float *locks = sort->lock && scene->ruleset->lock_datum >= 0 ? chunk->data[scene->ruleset->lock_datum] : NULL;
    for (int i = 0; i < chunk->count; i++) {
        Piece piece = sort->piece;
        piece.key = chunk->keys[i];
        piece.matrix = strewi_placement_matrix(chunk, i);
        piece.matrix.columns[3][0] += level->origin.x;
        piece.matrix.columns[3][1] += level->origin.y;
        piece.matrix.columns[3][2] += level->origin.z;
        if (locks && locks[i] >= 1 && locks[i] <= (float)scene->layout->locks.count)
            piece.lock = (int)locks[i] - 1;
        if (sort->may_plug && is_plug(scene, &piece))
            piece.role = ROLE_STRUCTURE;
        if ((piece.role == ROLE_LEAF && piece.lock < 0) ||
            (piece.rule->on == SITE_STAIR && is_ladder_model(scene, &piece)))
            piece.role = ROLE_NONE;
        piece.is_goal = piece.is_goal && is_judged(scene, sort, &piece);
        if ((piece.is_goal || sort->lock || sort->is_start) == sought &&
            (sought || (piece.role && bounds_meet(scene->bounds, strewi_box_bounds(&piece.matrix, piece.box, NULL)))))
            PUSH(scene->arena, scene->pieces, piece);
    }
    strewi_pulse(scene->arena, 16 * (int64_t)chunk->count);
}

static void add_pieces(Scene *scene, const WalkRequest *request, bool sought) {
    Sorter sorter = {.scene = scene, request};
    for (const Chunk *chunk = request->chunks; chunk < request->chunks + request->chunk_count; chunk++) {
        Sort sort = find_sort(&sorter, chunk);
        if (sought ? sort.piece.is_goal || sort.lock || sort.is_start
                   : sort.piece.mesh && (sort.piece.role || sort.may_plug))
            add_chunk(scene, request->level, chunk, &sort, sought);
    }
}

static double find_lift(Scene *scene, const WalkRequest *request) {
    Sorter sorter = {.scene = scene, request};
    double sum = 0, count = 0, tier = scene->layout->height;
    for (const Chunk *chunk = request->chunks; chunk < request->chunks + request->chunk_count; chunk++) {
        Piece floor = find_sort(&sorter, chunk).piece;
        if (floor.role != ROLE_STRUCTURE || floor.rule->on != SITE_FLOOR || floor.rule->shape >= 0)
            continue;
        Matrix matrix = strewi_placement_matrix(chunk, 0);
        Range heights;
        strewi_box_bounds(&matrix, floor.box, &heights);
        /* A tall tile has walls of its own, and its floor is at its foot. */
        double top = request->level->origin.y +
                     (heights.max - heights.min > scene->agent->height / 2 ? matrix.columns[3][1] : heights.max);
        sum += (top - floor_to_int(top / tier + 0.5) * tier) * chunk->count;
        count += chunk->count;
    }
    return fabs(sum) > scene->agent->step * count ? sum / count : 0;
}

void strewi_scene_add_sought(Scene *scene, const WalkRequest *request) {
    scene->lift = scene->layout->junctions ? 0 : find_lift(scene, request);
    add_pieces(scene, request, true);
}

void strewi_scene_add_solids(Scene *scene, const WalkRequest *request) {
    add_pieces(scene, request, false);
}
