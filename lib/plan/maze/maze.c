#include "lib/plan/maze/maze.h"

#include "base/pulse.h"

enum { MAX_ATTEMPTS = 200, ATTEMPT_BUDGET_CELLS = 2000000 };

static bool keep_json(Reader *reader, const Field *field, const Json *json, void *value) {
    *(const Json **)value = json;
    return json->type == JSON_ARRAY || json->type == (field->max > 0 ? JSON_NUMBER : JSON_STRING) ||
           strewi_reject(reader, field, json);
}
static const FieldType map_type = {"a list of rows of text, a list of those for each tier, or the path of a Tiled map",
                                   "\"type\":[\"array\",\"string\"]", keep_json};
static const FieldType stairs_type = {"a count, or a list of sides", "\"type\":[\"integer\",\"array\"]", keep_json};

static bool keep_legend(Reader *reader, const Field *field, const Json *json, void *value) {
    return strewi_free_object_type.read(reader, field, json, value);
}
static const FieldType legend_type = {"an object", SCHEMA_MAP(SCHEMA_EITHER(SCHEMA_TYPE("string"), SCHEMA_OBJECT)),
                                      keep_legend};

static const char *const wall_names[] = {"thin", "blocks", NULL};
#define AT(member) offsetof(Maze, member)
static const Field maze_fields[] = {
    {"cells", &strewi_pair_type, AT(cells), .help = "The size; by default the map's.", .min = 1, .max = MAX_CELLS},
    {"tiers", &strewi_integer_type, AT(tiers), .help = "Floors, one above another; by default the map's, or 1.",
     .min = 1, .max = MAX_TIERS},
    {"map", &map_type, AT(map),
     .help =
         "`#` solid, `.` open, a space empty, `S` entry, `E` exit, `?` generated, `^` `>` `v` `<` a stair up that way. "
         "If it starts with `+`, every second row and column draws thin walls with `-` and `|`."},
    {"legend", &legend_type, AT(legend),
     .help = "What other letters, or a Tiled map's classes, layers and tiles, mean: a zone's or room's name, a word "
             "such as `solid`, or an object.",
     .detail = &strewi_symbol_schema},
    {"closed", &strewi_sides_type, AT(closed), .help = "Sides that have a thin wall."},
    {"open", &strewi_sides_type, AT(open), .help = "Sides of generated cells that never get a wall."},
    {"walls", &strewi_word_type, AT(walls),
     .help = "Generated walls lie on cell sides, or are solid cells between streets.", .fallback = "\"thin\"",
     .detail = wall_names},
    {"loops", &strewi_number_type, AT(loops), .help = "The share of generated walls to open again.", .fallback = "0",
     .max = 1},
    {"straightness", &strewi_number_type, AT(straightness), .help = "How strongly corridors keep their direction.",
     .fallback = "0", .max = 1},
    {"dead_ends", &strewi_number_type, AT(dead_ends),
     .help = "The share of dead ends to keep; the rest open into loops.", .fallback = "1", .max = 1},
    {"rooms", &strewi_map_type, AT(rooms), .help = "Room entities to lay over the maze.",
     .detail = &strewi_room_demand_schema},
    {"stairs", &stairs_type, AT(stairs),
     .help = "From each tier to the next: how many, by default 1; or each flight's cell and the side that it climbs "
             "towards.",
     .max = 1e5},
};
const Schema strewi_maze_schema = {"maze", sizeof(Maze), FIELDS(maze_fields), &strewi_layout_schema, NULL};

static int count_cells(const Footprint *footprint) {
    int count = 0;
    for (int i = 0; i < footprint->width * footprint->depth; i++)
        count += footprint->cells[i];
    return count;
}

/* A quarter turn anticlockwise, as seen from above. */
static Footprint turn_footprint(Arena *arena, const Footprint *footprint) {
    Footprint turned = {footprint->depth, footprint->width, 1,
                        ALLOCATE(arena, uint8_t, footprint->width * footprint->depth)};
    for (int z = 0; z < turned.depth; z++)
        for (int x = 0; x < turned.width; x++)
            turned.cells[z * turned.width + x] = footprint_has(footprint, turned.depth - 1 - z, x, 0);
    return turned;
}

static RoomPoses find_poses(Reader *reader, Maze *maze, int entity) {
    const Entity *room = &reader->ruleset->entities[entity];
    const Turns *turns = &room->prefab.turns;
    if (!strewi_written(room->json, "turns") || room->cells.tiers != 1 || reader->ruleset->layout_type->has_streets)
        return (RoomPoses){1, .footprints = {room->cells}};
    if (!turns->is_square)
        strewi_error(reader->diagnostics, turns->json->location,
                     "in a maze a room's sides lie on those of the cells, so it only turns by 0, 90, 180 or 270");
    PUSH(reader->arena, maze->layout.turned_rooms, entity);
    RoomPoses poses = {0};
    Footprint footprint = room->cells;
    for (int quarters = 0; quarters < 4; quarters++, footprint = turn_footprint(reader->arena, &footprint))
        if (turns->quarters >> quarters & 1) {
            poses.turns[poses.count] = quarters;
            poses.footprints[poses.count++] = footprint;
        }
    return poses;
}

static void check_rooms(Reader *reader, Maze *maze) {
    maze->poses = ALLOCATE(reader->arena, RoomPoses, maze->rooms.count);
    double free = (double)maze->cells[0] * maze->cells[1] * maze->tiers;
    for (int i = 0; i < maze->rooms.count; i++) {
        RoomDemand *demand = &maze->rooms.items[i];
        if (!strewi_room_demand_link(reader, &maze->layout, demand))
            continue;
        maze->poses[i] = find_poses(reader, maze, demand->entity);
        if (strewi_written(demand->json, "steps") && !demand->at.count)
            PUSH(reader->arena, maze->layout.rooms_by_steps, demand->entity);
        const Entity *room = &reader->ruleset->entities[demand->entity];
        Location location = strewi_location_of(room->json, "cells");
        if (room->cells.tiers != 1)
            strewi_error(reader->diagnostics, location,
                         "room \"%s\" needs \"cells\" on one tier, as in [3, 2], to go in a maze", room->level.name);
        else if (maze->walls == WALLS_BLOCKS && !(room->cells.width & room->cells.depth & 1))
            strewi_error(reader->diagnostics, location,
                         "between blocks a room spans from street to street, so its sizes must be odd");
        else if (free > 0 && (free -= demand->count.min * count_cells(&room->cells)) < 0)
            strewi_error(reader->diagnostics, strewi_location_of(demand->json, "count"),
                         "the rooms need %s more cells than the layout has; %smake it larger", NUMBER_TEXT(-free),
                         fewer_or(demand->count.min));
    }
}

static void check_dead_fields(Reader *reader, const Maze *maze) {
    static const char *const generating[] = {"loops", "straightness", "dead_ends", "walls", "open"};
    if (!maze->map)
        strewi_refuse_field(reader, maze->layout.json, "legend", "without a \"map\"");
    else if (!maze->drawing)
        return;
    bool generates = !maze->map, has_solid = false;
    for (int cell = 0; maze->map && cell < maze->cells[0] * maze->cells[1] * maze->tiers; cell++) {
        generates |= maze->symbols.items[maze->drawing[cell]].ground == GROUND_GENERATED;
        has_solid |=
            maze->symbols.items[maze->drawing[cell]].ground == GROUND_SOLID || symbol_at(maze, cell)->hollow > 0;
    }
    for (int i = 0; i < COUNT_OF(generating) && !generates; i++)
        strewi_refuse_field(reader, maze->layout.json, generating[i], "on a map without ? cells");
    if (generates && maze->walls == WALLS_BLOCKS)
        strewi_refuse_field(reader, maze->layout.json, "open", "between blocks, which have no thin walls");
    if (!has_solid && maze->walls != WALLS_BLOCKS && !reader->ruleset->layout_type->has_streets)
        strewi_refuse_buildings(reader, &maze->layout);
}

void strewi_maze_check(Reader *reader, Layout *layout) {
    Maze *maze = (Maze *)layout;
    bool drawn = strewi_same_word(layout->type, "drawn");
    if (!maze->map && (drawn || !maze->cells[0])) {
        strewi_error(reader->diagnostics, strewi_location_of(layout->json, "type"), "this layout needs %s",
                     drawn ? "a \"map\": rows of text, or a Tiled file" : "\"cells\": [width, depth]");
        return;
    }
    int errors = reader->diagnostics->error_count;
    strewi_map_read(reader, maze);
    if (errors == reader->diagnostics->error_count)
        check_dead_fields(reader, maze);
    if (maze->walls == WALLS_BLOCKS && !maze->map &&
        (!(maze->cells[0] & maze->cells[1] & 1) || maze->cells[0] < 3 || maze->cells[1] < 3))
        strewi_error(reader->diagnostics, strewi_location_of(layout->json, "cells"),
                     "streets and blocks alternate, so each size must be odd and at least 3; try [%d, %d]",
                     max_int(maze->cells[0] | 1, 3), max_int(maze->cells[1] | 1, 3));
    Field stairs = {.name = "stairs", .type = &strewi_integer_type, .max = 1e5};
    maze->stair_count = -1;
    if (maze->stairs && maze->stairs->type == JSON_NUMBER) {
        stairs.type->read(reader, &stairs, maze->stairs, &maze->stair_count);
    } else if (maze->stairs) {
        stairs.type = &strewi_sides_type;
        stairs.type->read(reader, &stairs, maze->stairs, &maze->manual_stairs);
    }
    if (maze->stairs && maze->tiers < 2)
        strewi_error(reader->diagnostics, maze->stairs->key_location, "stairs need a second tier; add \"tiers\": 2");
    check_rooms(reader, maze);
}

/* A generated cell that stairs have walled in, or -1. Drawn walls may cut cells off on purpose. */
static int find_cut_off(Plan *plan, const Maze *maze) {
    if (maze->drawing || maze->closed.count || !plan->grid.stairs.count)
        return -1;
    strewi_plan_measure(plan);
    for (int cell = 0; cell < plan->grid.cell_count; cell++)
        if (plan_is_open(plan, cell) && plan->steps[cell] < 0)
            return cell;
    return -1;
}

static bool report_unmet(Plan *plan, const Maze *maze, const RoomDemand *demand, int attempts) {
    const Entity *room = &plan->ruleset->entities[demand->entity];
    /* If it has a place at some distance, its "steps" are the cause. */
    bool by_steps =
        strewi_written(demand->json, "steps") && strewi_maze_has_place(plan, &maze->poses[demand - maze->rooms.items]);
    int placed = 0;
    for (int i = 0; i < plan->rooms.count; i++)
        placed += plan->rooms.items[i].entity == demand->entity;
    double asked = placed ? demand->count.max : 1;
    return strewi_error(
        plan->diagnostics, strewi_location_of(demand->json, by_steps ? "steps" : "count"),
        "in %d tries there was no place for %sroom \"%s\" of %d by %d cells%s; %s%s", attempts,
        asked > 1 ? "every " : "", room->level.name, room->cells.width, room->cells.depth,
        by_steps ? strewi_format(plan->arena, " from %d to %d steps in", (int)demand->steps.min, (int)demand->steps.max)
                 : "",
        fewer_or(asked), by_steps ? "widen \"steps\"" : "make the layout larger");
}

bool strewi_maze_build(Plan *plan, const Layout *layout) {
    const Maze *maze = (const Maze *)layout;
    plan->thick = maze->walls == WALLS_BLOCKS;
    plan->loops = maze->loops;
    plan->dead_ends = maze->dead_ends;
    for (int i = 0; i < maze->rooms.count; i++)
        if (maze->rooms.items[i].steps.min > 0)
            PUSH(plan->arena, plan->guards,
                 (RoomGuard){maze->rooms.items[i].entity, (int)maze->rooms.items[i].steps.min});
    int errors = plan->diagnostics->error_count;
    for (int attempt = 1;; attempt++) {
        uint64_t seed = hash_join(plan->brief.seed, (uint64_t)attempt);
        Openings openings;
        if (!strewi_map_draw(plan, maze) || !strewi_maze_add_stairs(plan, maze, seed) ||
            !strewi_openings_find(plan, maze, &openings))
            return false;
        for (int cell = 0; cell < plan->grid.cell_count && !plan->may_reroll; cell++)
            plan->may_reroll = plan->loose[cell] & LOOSE_CELL;
        strewi_maze_carve(plan, maze->straightness, seed);
        strewi_pulse(plan->arena, plan->grid.cell_count);
        if (maze->drawing || maze->closed.count || plan->grid.stairs.count)
            strewi_maze_span(plan, false);
        strewi_openings_open(plan, &openings);
        strewi_map_hollow(plan, maze);
        const RoomDemand *unmet = strewi_maze_add_rooms(plan, maze, &openings, seed);
        if (errors != plan->diagnostics->error_count)
            return false;
        int cut_off = unmet ? -1 : find_cut_off(plan, maze);
        if (!unmet && cut_off < 0)
            return true;
        if (attempt < MAX_ATTEMPTS && attempt < 2 + ATTEMPT_BUDGET_CELLS / plan->grid.cell_count)
            continue;
        return unmet ? report_unmet(plan, maze, unmet, attempt)
                     : strewi_error(
                           plan->diagnostics, strewi_location_of(layout->json, maze->stairs ? "stairs" : "tiers"),
                           "with these stairs no way leads to cell %s; make the layout larger, or change the stairs",
                           strewi_plan_name(plan, cut_off, -1));
    }
}

const LayoutType strewi_maze_layout = {"maze", "Corridors carved at random, with rooms laid over them.",
                                       &strewi_maze_schema, strewi_maze_check, .build = strewi_maze_build};
const LayoutType strewi_drawn_layout = {
    "drawn", "A map in text or from Tiled. It has the fields of `maze`, which apply to its `?` cells.",
    &strewi_maze_schema, strewi_maze_check, .build = strewi_maze_build};
