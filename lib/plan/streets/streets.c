/* The fields of the streets layout, and its junctions: a maze's cells pushed about, or drawn ones. */
#include "lib/plan/streets/streets.h"

/* In cells. Up to this, streets cannot cross, and each still heads nearer to its own side than to any other. */
#define FARTHEST_PUSH 0.3

#define AT(member) offsetof(Junction, member)
static const Field junction_fields[] = {
    {"at", &strewi_spot_type, AT(at), .help = "Where it is. A bare value means this.", .unit = "m", .required = true},
    {"zone", &strewi_reference_type, AT(zone), .help = "A zone that it is in."},
    {"room", &strewi_reference_type, AT(room), .help = "A room that it is in, with any neighbours that name the same."},
    {"entry", &strewi_boolean_type, AT(entry), .help = "The level starts here."},
    {"exit", &strewi_boolean_type, AT(exit), .help = "The level ends here."},
};
#undef AT
static const Schema junction_schema = {"junction", sizeof(Junction), FIELDS(junction_fields), .shorthand = "at"};

static bool read_junctions(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->count < 2)
        return strewi_reject(reader, field, json);
    if (json->count > MAX_JUNCTIONS)
        return strewi_error(reader->diagnostics, json->location, "these are over the limit of %d junctions",
                            MAX_JUNCTIONS);
    Field several = *field;
    several.type = json->type == JSON_OBJECT ? &strewi_map_type : &strewi_list_type;
    return several.type->read(reader, &several, json, value);
}
static const FieldType junctions_type = {"two or more points, as {name: [x, z]} or as a list",
                                         SCHEMA_EITHER(SCHEMA_MAP(SCHEMA_OBJECT), SCHEMA_LIST(SCHEMA_OBJECT)),
                                         read_junctions};

static bool keep_through(Reader *reader, const Field *field, const Json *json, void *value) {
    *(const Json **)value = json;
    return json->type == JSON_ARRAY || strewi_reject(reader, field, json);
}
static const FieldType through_type = {"a list of two or more junctions", "\"type\":\"array\"", keep_through};

#define AT(member) offsetof(Chain, member)
static const Field chain_fields[] = {
    {"through", &through_type, AT(through), .required = true,
     .help = "Drawn junctions, by name or by number from 0. A bare list means this."},
    {"width", &strewi_number_type, AT(width), .min = 0.01, .max = 1e3, .unit = "m", .help = "By default the layout's."},
};
#undef AT
const Schema strewi_chain_schema = {"street", sizeof(Chain), FIELDS(chain_fields), .shorthand = "through"};

static bool keep_streets(Reader *reader, const Field *field, const Json *json, void *value) {
    *(const Json **)value = json;
    return (json->type == JSON_ARRAY && json->count) || strewi_reject(reader, field, json);
}
static const FieldType streets_type = {
    "a list of streets", SCHEMA_LIST(SCHEMA_EITHER("\"type\":[\"string\",\"integer\"]", SCHEMA_OBJECT)), keep_streets};

static bool keep_name(Reader *reader, const Field *field, const Json *json, void *value) {
    *(const Json **)value = json;
    return json->type == JSON_STRING || strewi_reject(reader, field, json);
}
static const FieldType path_name_type = {"a path shape's name", "\"type\":\"string\"", keep_name};

#define AT(member) offsetof(Streets, member)
static const Field streets_fields[] = {
    {"width", &strewi_range_type, AT(width), .min = 0.01, .max = 1e3, .unit = "m",
     .help =
         "Of a street. Generated ones draw it from a range, for each row and column. By default a quarter of a cell "
         "if generated; else that of the path's line, or a cell."},
    {"setback", &strewi_number_type, AT(setback), .help = "From a street's edge to the blocks.", .max = 1e3,
     .unit = "m"},
    {"outer", &strewi_number_type, AT(outer), .help = "The depth of a ring of blocks round the town; 0 for none.",
     .max = 1e3, .unit = "m"},
    {"jitter", &strewi_number_type, AT(jitter), .fallback = "0.6", .max = 1,
     .help = "How far generated junctions stray from their cells' centres: 1 is 0.3 of a cell."},
    {"junctions", &junctions_type, AT(junctions), .detail = &junction_schema,
     .help = "Drawn junctions. Their cells are 0,0 then 1,0 and so on, as listed or in the order of their names."},
    {"streets", &streets_type, AT(streets), .detail = &strewi_chain_schema,
     .help = "Each runs through drawn junctions, by name or by number from 0."},
    {"path", &path_name_type, AT(path),
     .help = "Takes the streets from a shape. Lines that meet or cross make junctions."},
};
#undef AT
static const Schema streets_schema = {"streets", sizeof(Streets), FIELDS(streets_fields), &strewi_maze_schema, NULL};

static void refuse(Reader *reader, const Layout *layout, const char *const *fields, const char *what) {
    for (; *fields; fields++)
        if (strewi_written(layout->json, *fields))
            strewi_error(reader->diagnostics, strewi_written(layout->json, *fields)->key_location,
                         "\"%s\" does not go with %s; remove it", *fields, what);
}

static void check_generated(Reader *reader, Streets *streets) {
    Maze *maze = &streets->maze;
    const Json *json = maze->layout.json;
    double cell = reader->ruleset->grid.cell;
    int errors = reader->diagnostics->error_count;
    strewi_maze_check(reader, &maze->layout);
    streets->width = streets->width.max > 0 ? streets->width : (Range){cell / 4, cell / 4};
    if (errors != reader->diagnostics->error_count)
        return;
    if (maze->tiers > 1)
        strewi_error(reader->diagnostics, strewi_location_of(json, "map"), "streets have one tier; draw one map");
    else if ((double)maze->cells[0] * maze->cells[1] > MAX_JUNCTIONS)
        strewi_error(reader->diagnostics, strewi_location_of(json, "cells"), "these are over the limit of %d junctions",
                     MAX_JUNCTIONS);
    /* Streets that ran into each other would open ways that the plan does not have, and so lead round locks. */
    double room = cell * (1 - 2 * FARTHEST_PUSH * streets->jitter), need = streets->width.max + 2 * streets->setback;
    if (need >= room)
        strewi_error(reader->diagnostics, strewi_location_of(json, strewi_written(json, "width") ? "width" : "setback"),
                     "streets %s m across with their setbacks leave no block between junctions that may be %s m apart; "
                     "raise \"cell\" in \"grid\", or lower \"width\", \"setback\" or \"jitter\"",
                     NUMBER_TEXT(need), NUMBER_TEXT(room));
}

static void check_streets(Reader *reader, Layout *layout) {
    static const char *const never[] = {"tiers", "stairs", "walls", "buildings", "outside", NULL};
    static const char *const generated[] = {"cells",        "map",       "legend", "closed", "open", "loops",
                                            "straightness", "dead_ends", "jitter", "lot",    NULL};
    static const char *const drawn[] = {"junctions", "streets", NULL};
    Streets *streets = (Streets *)layout;
    bool is_drawn = streets->path || streets->junctions.count || streets->streets;
    int errors = reader->diagnostics->error_count;
    refuse(reader, layout, never, "streets");
    if (is_drawn)
        refuse(reader, layout, generated, "drawn streets");
    if (streets->path)
        refuse(reader, layout, drawn, "\"path\"");
    else if (is_drawn ? !streets->junctions.count || !streets->streets : !streets->maze.map && !streets->maze.cells[0])
        strewi_error(reader->diagnostics, strewi_location_of(layout->json, "type"),
                     "this layout needs \"cells\": [width, depth]; or \"junctions\" and \"streets\"; or a \"path\"");
    if (errors == reader->diagnostics->error_count)
        (is_drawn ? strewi_streets_read : check_generated)(reader, streets);
}

static void allocate_junctions(Plan *plan, const Streets *streets, int side_count) {
    LevelLayout *grid = &plan->grid;
    grid->junctions = ALLOCATE(plan->arena, Point, grid->cell_count);
    grid->side_count = side_count;
    grid->links = ALLOCATE(plan->arena, int, (int64_t)grid->cell_count *side_count);
    grid->widths = ALLOCATE(plan->arena, double, (int64_t)grid->cell_count *side_count);
    plan->setback = streets->setback;
}

static void set_link(LevelLayout *grid, int cell, int side, Link link) {
    grid->links[cell * grid->side_count + side] = link.junction;
    grid->widths[cell * grid->side_count + side] = link.junction >= 0 ? link.width : 0;
}

static void measure_widths(Plan *plan, const Streets *streets) {
    LevelLayout *grid = &plan->grid;
    Range range = {INFINITY, 0};
    for (int i = 0; i < grid->cell_count * grid->side_count; i++)
        if (grid->links[i] >= 0)
            range = (Range){min_of(range.min, grid->widths[i]), max_of(range.max, grid->widths[i])};
    grid->street_width = range.max > 0 ? range.max : streets->width.max;
    plan->narrowest_street = min_of(range.min, grid->street_width);
    grid->widths = range.min < range.max ? grid->widths : NULL;
}

/* One width runs the length of a row or a column, or a street would change its width at every junction. */
static double draw_width(Range width, uint64_t channel, Cell at, int side) {
    double share = unit_of(step_x(side) ? hash_pair(channel, EAST, at.z) : hash_pair(channel, SOUTH, at.x));
    return width.min + (width.max - width.min) * share;
}

static bool generate(Plan *plan, const Streets *streets) {
    if (!strewi_maze_build(plan, &streets->maze.layout))
        return false;
    LevelLayout *grid = &plan->grid;
    allocate_junctions(plan, streets, 4);
    uint64_t channel = plan_channel(plan, "jitter"), widths = plan_channel(plan, "widths");
    for (int cell = 0; cell < grid->cell_count; cell++) {
        Cell at = layout_cell(grid, cell);
        uint64_t bits = hash_pair(channel, at.x, at.z);
        double sine, cosine, push = sqrt(unit_of(bits << 32)) * streets->jitter * FARTHEST_PUSH * grid->cell;
        sine_and_cosine(unit_of(bits) * 360, &sine, &cosine);
        Point centre = layout_centre(grid, at);
        grid->junctions[cell] = (Point){centre.x + push * cosine, 0, centre.z + push * sine};
        for (int side = 0; side < 4; side++)
            set_link(grid, cell, side,
                     (Link){layout_index(grid, at.x + step_x(side), at.z + step_z(side), 0),
                            draw_width(streets->width, widths, at, side)});
    }
    measure_widths(plan, streets);
    return true;
}

static bool draw(Plan *plan, const Streets *streets) {
    if (!strewi_plan_grid(plan, NOWHERE, 0, 0, streets->junctions.count, 1, 1))
        return false;
    LevelLayout *grid = &plan->grid;
    int side_count = 4;
    for (int cell = 0; cell < grid->cell_count; cell++)
        side_count = max_int(side_count, streets->junctions.items[cell].links.count);
    allocate_junctions(plan, streets, side_count);
    plan->dead_ends = 1;
    for (int cell = 0; cell < grid->cell_count; cell++) {
        const Junction *junction = &streets->junctions.items[cell];
        grid->junctions[cell] = (Point){junction->at.x, 0, junction->at.z};
        grid->cells[cell] = CELL_OPEN;
        for (int side = 0; side < side_count; side++)
            set_link(grid, cell, side, side < junction->links.count ? junction->links.items[side] : (Link){-1, 0});
        for (int side = 0; side < 4; side++)
            grid->cells[cell] |= (uint8_t)((layout_link(grid, cell, side) >= 0) << side);
        grid->entry = junction->entry ? cell : grid->entry;
        plan->written_entry = junction->entry ? strewi_location_of(junction->json, "entry") : plan->written_entry;
        grid->exit = junction->exit ? cell : grid->exit;
        if (junction->zone.given && plan->ruleset->entities[junction->zone.entity].zone >= 0)
            PLAN_NEEDS(plan, zones)[cell] = (uint64_t)1 << plan->ruleset->entities[junction->zone.entity].zone;
    }
    measure_widths(plan, streets);
    return strewi_streets_add_rooms(plan, streets);
}

/* Stands the junctions and rooms on the terrain, and indexes the junctions. */
static void stand_on_terrain(Plan *plan) {
    LevelLayout *grid = &plan->grid;
    int terrain = only_terrain(plan->ruleset);
    Bounds bounds = bounds_nowhere();
    for (Point *junction = grid->junctions; junction < grid->junctions + grid->cell_count; junction++) {
        if (terrain >= 0)
            junction->y = strewi_terrain_height(&plan->shapes[terrain], vec2_of(*junction), NULL);
        bounds = bounds_union(bounds, bounds_around(vec2_of(*junction), grid->street_width));
    }
    plan->junction_index.arena = plan->arena;
    strewi_buckets_reset(&plan->junction_index, bounds, grid->street_width, grid->cell_count);
    for (int cell = 0; cell < grid->cell_count; cell++)
        if (plan_is_open(plan, cell))
            strewi_buckets_add(&plan->junction_index, cell, bounds_around(vec2_of(grid->junctions[cell]), 0));
    for (int room = 0; room < plan->rooms.count; room++) {
        const Integers *cells = &grid->rooms.items[room].cells;
        Vec2 middle = {0, 0};
        for (int i = 0; i < cells->count; i++)
            middle = vec2_plus(middle, vec2_of(grid->junctions[cells->items[i]]), 1.0 / cells->count);
        double height = terrain >= 0 ? strewi_terrain_height(&plan->shapes[terrain], middle, NULL) : 0;
        plan->rooms.items[room].transform.position = (Point){middle.x, height, middle.z};
    }
}

static bool build_streets(Plan *plan, const Layout *layout) {
    const Streets *streets = (const Streets *)layout;
    if (!(streets->junctions.count ? draw : generate)(plan, streets))
        return false;
    stand_on_terrain(plan);
    return true;
}

const LayoutType strewi_streets_layout = {.name = "streets",
                                          .help = "Streets at any angles: drawn, or a maze whose junctions are pushed "
                                                  "about. It makes the shapes `streets` and `blocks`.",
                                          .schema = &streets_schema,
                                          .check = check_streets,
                                          .build = build_streets,
                                          .has_streets = true};
