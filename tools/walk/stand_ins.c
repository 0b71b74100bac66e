/* Where no rule places floors, walls or stairs, the plan's own stand in. */
#include "base/pulse.h"
#include "tools/walk/scene.h"

/* Quadrilaterals, from the scene's corner. */
typedef struct {
    Scene *scene;
    ARRAY(float) positions;
    ARRAY(uint32_t) indices;
} Sheets;

static void add_sheet(Sheets *sheets, const Point corners[4]) {
    static const uint32_t triangles[6] = {0, 1, 2, 0, 2, 3};
    Arena *arena = sheets->scene->arena;
    for (int i = 0; i < 6; i++)
        PUSH(arena, sheets->indices, (uint32_t)sheets->positions.count / 3 + triangles[i]);
    for (int i = 0; i < 4; i++) {
        Point corner = point_minus(corners[i], sheets->scene->corner);
        PUSH(arena, sheets->positions, (float)corner.x);
        PUSH(arena, sheets->positions, (float)corner.y);
        PUSH(arena, sheets->positions, (float)corner.z);
    }
}

static void add_wall(Sheets *sheets, Vec2 from, Vec2 to, Range heights) {
    add_sheet(sheets, (Point[]){{from.x, heights.min, from.z},
                                {to.x, heights.min, to.z},
                                {to.x, heights.max, to.z},
                                {from.x, heights.max, from.z}});
}

static void add_piece(const Sheets *sheets, Role role, int lock) {
    Scene *scene = sheets->scene;
    if (!sheets->indices.count)
        return;
    KitPrimitive *primitive = ALLOCATE(scene->arena, KitPrimitive, 1);
    *primitive = (KitPrimitive){3,
                                sheets->positions.count / 3,
                                sheets->indices.count,
                                1,
                                .attributes = {{"POSITION", 3, sheets->positions.items}},
                                .indices = sheets->indices.items};
    KitMesh *mesh = ALLOCATE(scene->arena, KitMesh, 1);
    *mesh = (KitMesh){"", primitive, 1};
    PUSH(scene->arena, scene->pieces,
         (Piece){matrix_at(scene->corner), mesh, strewi_primitive_bounds(primitive), NULL, -1, 0, lock, role, false});
}

static bool leaves_placements(const Ruleset *ruleset, const Rule *rule) {
    bool leaves = false;
    for (int i = 0; i < ruleset->entity_count; i++)
        leaves |= rule->holds[i] && ruleset->entities[i].appears;
    return leaves;
}

/* Whether a rule builds the layout's own sites of a type. */
static bool has_rule(const Scene *scene, SiteType type) {
    const Ruleset *ruleset = scene->ruleset;
    for (const Rule *rule = ruleset->rules.items; rule < ruleset->rules.items + ruleset->rules.count; rule++)
        if (rule->enabled && rule->origin == ORIGIN_WRITTEN && rule->on == (int)type &&
            rule->layer == LAYER_STRUCTURE && (rule->shape < 0 || rule->shape == ruleset->blocks_shape) &&
            leaves_placements(ruleset, rule))
            return true;
    return false;
}

bool strewi_stair_is_ladder(const LevelLayout *layout, const Stair *stair) {
    return (layout->cells[stair->flight] & OPEN_SIDES) != 1 << opposite(stair->direction) ||
           (layout->cells[stair->well] & OPEN_SIDES) != 1 << stair->direction;
}

static bool is_in_prefab(const Scene *scene, int cell) {
    return scene->plan->counts_rooms && plan_room(scene->plan, cell) >= 0;
}

/* A prefab's stair is its maker's, unless a rule has put a model there. */
static void find_trusted_stairs(Scene *scene) {
    const LevelLayout *layout = scene->layout;
    bool *has_model = ALLOCATE(scene->arena, bool, layout->cell_count), is_bare = !has_rule(scene, SITE_STAIR);
    for (const Piece *piece = scene->pieces.items; piece < scene->pieces.items + scene->pieces.count; piece++) {
        if (piece->rule->on != SITE_STAIR || !piece->role)
            continue;
        int cell =
            strewi_scene_cell(scene, matrix_point(&piece->matrix, glms_vec3_center(piece->box.min, piece->box.max)));
        if (cell >= 0)
            has_model[cell] = true;
    }
    scene->trusted_stairs = ALLOCATE(scene->arena, bool, layout->stairs.count);
    for (int i = 0; i < layout->stairs.count; i++) {
        const Stair *stair = &layout->stairs.items[i];
        scene->trusted_stairs[i] = is_bare || strewi_stair_is_ladder(layout, stair) ||
                                   (is_in_prefab(scene, stair->flight) && !has_model[stair->flight]);
    }
}

double strewi_town_ground(const Scene *scene, Vec2 spot) {
    return scene->terrain ? strewi_terrain_height(scene->terrain, spot, NULL) : 0;
}

/* A mesh gives a floor if its level triangles at that height cover a quarter of its bounds. The feet of walls do not.
 */
static bool gives_floor(const Scene *scene, const Piece *piece, double height) {
    double area = 0;
    for (int i = 0; i < piece->mesh->primitive_count; i++) {
        const KitPrimitive *primitive = &piece->mesh->primitives[i];
        for (int first = 0; primitive->corners == 3 && first < primitive->index_count; first += 3) {
            Point corners[3];
            bool is_low = true;
            for (int j = 0; j < 3; j++) {
                corners[j] = piece_corner(piece, primitive, first + j);
                is_low &= fabs(corners[j].y - height) <= scene->agent->step;
            }
            double upward = triangle_normal(corners).y * (strewi_matrix_mirrors(&piece->matrix) ? -0.5 : 0.5);
            area += is_low ? max_of(upward, 0) : 0;
        }
        strewi_pulse(scene->arena, primitive->index_count);
    }
    return area > bounds_area(strewi_box_bounds(&piece->matrix, piece->box, NULL)) / 4;
}

/* Unmarks the cells of each room whose mesh gives a floor. */
static void leave_out_modelled(const Scene *scene, bool *floors) {
    const LevelLayout *layout = scene->layout;
    const Plan *plan = scene->plan;
    Buckets rooms = {.arena = scene->arena};
    strewi_buckets_reset(&rooms, scene->bounds, layout->cell, plan->rooms.count + 1);
    for (int i = 0; i < plan->rooms.count; i++)
        strewi_buckets_add(&rooms, i, bounds_around(vec2_of(plan->rooms.items[i].transform.position), 0));
    for (const Piece *piece = scene->pieces.items; piece < scene->pieces.items + scene->pieces.count; piece++) {
        if (!piece->mesh || piece->rule->origin != ORIGIN_ROOMS || !piece->rule->places[piece->entity])
            continue;
        Bounds bounds = strewi_box_bounds(&piece->matrix, piece->box, NULL);
        BucketSearch search = buckets_search(&rooms, bounds);
        for (int room; (room = buckets_next(&search)) >= 0;) {
            const Integers *cells = &layout->rooms.items[room].cells;
            if (!bounds_contain(&bounds, vec2_of(plan->rooms.items[room].transform.position)))
                continue;
            for (int tier = plan->rooms.items[room].min.tier; tier <= plan->rooms.items[room].max.tier; tier++)
                for (int i = gives_floor(scene, piece, tier * layout->height) ? 0 : cells->count; i < cells->count; i++)
                    floors[cells->items[i]] &= layout_cell(layout, cells->items[i]).tier != tier;
        }
    }
}

static bool *find_floors(const Scene *scene) {
    const LevelLayout *layout = scene->layout;
    bool *floors = ALLOCATE(scene->arena, bool, layout->cell_count), is_bare = !has_rule(scene, SITE_FLOOR);
    for (int cell = 0; cell < layout->cell_count; cell++)
        floors[cell] =
            (layout->cells[cell] & (CELL_OPEN | OPEN_DOWN)) == CELL_OPEN && (is_bare || is_in_prefab(scene, cell));
    leave_out_modelled(scene, floors);
    for (const Stair *stair = layout->stairs.items; stair < layout->stairs.items + layout->stairs.count; stair++)
        if (scene->trusted_stairs[stair - layout->stairs.items])
            floors[stair->flight] = floors[stair->well] = true;
    return floors;
}

static void add_cells(Sheets *sheets) {
    const Scene *scene = sheets->scene;
    const LevelLayout *layout = scene->layout;
    const bool *floors = find_floors(scene), is_bare = !has_rule(scene, SITE_WALL);
    for (int cell = 0; cell < layout->cell_count; cell++) {
        Point centre = scene_position(scene, cell), corners[4];
        /* Each side runs from the corner of its number to the next. */
        for (int i = 0; i < 4; i++)
            corners[i] = (Point){centre.x + layout->cell * (i == 1 || i == 2 ? 0.5 : -0.5), centre.y,
                                 centre.z + layout->cell * (i >= 2 ? 0.5 : -0.5)};
        if (floors[cell])
            add_sheet(sheets, corners);
        for (int side = 0; is_bare && layout->cells[cell] & CELL_OPEN && side < 4; side++)
            if (!(layout->cells[cell] >> side & 1) && !plan_has_front_door(scene->plan, cell, side))
                add_wall(sheets, vec2_of(corners[side]), vec2_of(corners[(side + 1) % 4]),
                         (Range){centre.y, centre.y + layout->height});
        strewi_pulse(scene->arena, 8);
    }
}

static void add_blocks(Sheets *sheets) {
    const Scene *scene = sheets->scene;
    const Shape *blocks = &scene->plan->shapes[scene->ruleset->blocks_shape];
    Range heights = {scene->corner.y, scene->corner.y + MAX_LAYERS * (double)scene->grid.layer};
    for (int i = has_rule(scene, SITE_WALL) ? blocks->outlines.count : 0; i < blocks->outlines.count; i++) {
        const Outline *outline = &blocks->outlines.items[i];
        for (int j = 0; j < outline->count; j++)
            add_wall(sheets, outline->points[j], outline->points[(j + 1) % outline->count], heights);
    }
}

/* A door that shows nothing upright, such as a bridge or an engine's own actor, is trusted to shut its side. */
static void add_doors(Scene *scene) {
    const LevelLayout *layout = scene->layout;
    bool *is_shut = ALLOCATE(scene->arena, bool, layout->locks.count);
    for (const Piece *piece = scene->pieces.items; piece < scene->pieces.items + scene->pieces.count; piece++) {
        Range heights;
        strewi_box_bounds(&piece->matrix, piece->box, &heights);
        if (piece->role == ROLE_LEAF && piece->mesh && heights.max - heights.min > scene->agent->step)
            is_shut[piece->lock] = true;
    }
    for (int lock = 0; lock < layout->locks.count; lock++) {
        if (is_shut[lock])
            continue;
        Sheets sheets = {.scene = scene};
        EACH_DOOR (door, layout->locks.items[lock].doors) {
            Matrix frame = strewi_doorway_frame(scene, door);
            float half =
                (float)(layout_way_width(layout, door->between[0], door->between[1]) / 2 + scene->plan->setback);
            double floor = frame.columns[3][1], slack = layout->junctions ? 2 * half : 0;
            add_wall(&sheets, vec2_of(matrix_point(&frame, vector(-half, 0, 0))),
                     vec2_of(matrix_point(&frame, vector(half, 0, 0))),
                     (Range){floor - slack, floor + layout->height + slack});
        }
        add_piece(&sheets, ROLE_LEAF, lock);
    }
}

void strewi_scene_add_stand_ins(Scene *scene) {
    Sheets sheets = {.scene = scene};
    find_trusted_stairs(scene);
    if (scene->layout->junctions)
        add_blocks(&sheets);
    else
        add_cells(&sheets);
    add_piece(&sheets, ROLE_STRUCTURE, -1);
    add_doors(scene);
}
