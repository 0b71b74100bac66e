/* The fields of the layout `floorplan`, and what no search could meet. */
#include "lib/plan/floorplan/building.h"

static bool keep_names(Reader *reader, const Field *field, const Json *json, void *value) {
    bool is_sound = item_count(json) > 0;
    for (int i = 0; i < item_count(json); i++)
        is_sound &= item_at(json, i)->type == JSON_STRING;
    *(const Json **)value = is_sound ? json : NULL;
    return is_sound || strewi_reject(reader, field, json);
}
static const FieldType names_type = {"a room's name, or a list of them", SCHEMA_SEVERAL(SCHEMA_TYPE("string")),
                                     keep_names};

/* A plain size has no cells until the tiers are known, and may be larger than an entity's. */
static bool read_cells(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->type == JSON_ARRAY && (json->count < 2 || json->count > 3 || json->items[0].type != JSON_NUMBER))
        return strewi_footprint_type.read(reader, field, json, value);
    int sizes[3] = {0, 0, 1};
    Field tiers = *field;
    tiers.max = MAX_TIERS;
    for (int i = 0; i < max_int(item_count(json), 2); i++)
        if (!strewi_integer_type.read(reader, i < 2 ? field : &tiers, item_at(json, i), &sizes[i]))
            return false;
    *(Footprint *)value = (Footprint){sizes[0], sizes[1], sizes[2], NULL};
    return true;
}
static const FieldType cells_type = {"[width, depth], [width, depth, tiers], or rows of text",
                                     "\"type\":[\"integer\",\"array\"]", read_cells};

#define AT(member) offsetof(RoomType, member)
static const Field room_fields[] = {
    {"count", &strewi_whole_range_type, AT(count),
     .help = "How many; by default 1, or for a hall one on each of its tiers. A bare value means this.",
     .max = MAX_FLOORPLAN_ROOMS},
    {"share", &strewi_number_type, AT(share), .help = "Each one's part of the area of its tier.", .fallback = "1",
     .min = 1e-3, .max = 1e6},
    {"min_cells", &strewi_pair_type, AT(min_cells), .help = "A rectangle that fits in it, either way round.",
     .fallback = "1", .min = 1, .max = 1e4, .unit = "cells"},
    {"exterior", &strewi_boolean_type, AT(exterior), .help = "It has an outside wall."},
    {"joins", &names_type, AT(written_joins),
     .help = "The rooms that it may have a doorway to, the best first. It gets at least one. By default the halls, "
             "and then the rooms that others join."},
    {"tier", &strewi_whole_range_type, AT(tier), .help = "The tiers that it may be on, from 0; by default any.",
     .max = MAX_TIERS - 1},
};
#undef AT
static const Schema room_schema = {"floorplan room", sizeof(RoomType), FIELDS(room_fields), .shorthand = "count"};

static const char *const side_names[] = {"N", "E", "S", "W", NULL};
#define AT(member) offsetof(Floorplan, member)
static const Field floorplan_fields[] = {
    {"cells", &cells_type, AT(footprint),
     .help = "The footprint. In rows of text `.` belongs to it and `#` does not; give a list of rows for each tier if "
             "they differ.",
     .min = 1, .max = MAX_FLOORPLAN_CELLS},
    {"shape", &strewi_text_type, AT(shape),
     .help = "A polygon, in place of `cells`. The cells wholly within it count."},
    {"tiers", &strewi_integer_type, AT(tiers), .help = "Floors, one above another; by default those of `cells`, or 1.",
     .min = 1, .max = MAX_TIERS},
    {"rooms", &strewi_map_type, AT(rooms), .help = "The room entities that share the footprint.",
     .detail = &room_schema, .required = true},
    {"entrance", &strewi_reference_type, AT(entrance), .help = "The room that has the front door, and the entry."},
    {"front", &strewi_word_type, AT(front),
     .help = "The way that the front door faces; by default that of a shape's side 0, or else south if it can.",
     .detail = side_names},
};
#undef AT
const Schema strewi_floorplan_schema = {"floorplan", sizeof(Floorplan), FIELDS(floorplan_fields), &strewi_layout_schema,
                                        NULL};

static void read_room(Reader *reader, Floorplan *floorplan, RoomType *type) {
    RoomDemand demand = {type->json, .entity = -1};
    if (!strewi_room_demand_link(reader, &floorplan->layout, &demand))
        return;
    type->entity = demand.entity;
    strewi_refuse_room_field(reader, &floorplan->layout, type->entity, "cells",
                             "in a floor plan, whose rooms take their size from \"share\" and \"min_cells\"");
    const int shorter = min_int(type->min_cells[0], type->min_cells[1]);
    type->min_cells[1] = max_int(type->min_cells[0], type->min_cells[1]);
    type->min_cells[0] = shorter;
    if (!strewi_written(type->json, "count"))
        type->count = (Range){1, 1};
    if (!strewi_written(type->json, "tier"))
        type->tier.max = floorplan->tiers - 1;
    else if (type->tier.max >= floorplan->tiers)
        strewi_error(reader->diagnostics, strewi_location_of(type->json, "tier"),
                     "the top tier is %d, as they count from 0; lower this, or write \"tiers\": %d in \"layout\"",
                     floorplan->tiers - 1, (int)type->tier.max + 1);
}

static void check_sizes(Reader *reader, const Floorplan *floorplan) {
    Arena *scratch = strewi_arena_create(reader->arena);
    const Storey *storeys = strewi_storeys_make(scratch, &floorplan->footprint);
    const Rectangle whole = {{0, 0}, {storeys->size[0], storeys->size[1]}};
    bool *fits = ALLOCATE(scratch, bool, floorplan->rooms.count);
    double exteriors = 0, outside_walls = 0;
    for (int tier = 0; tier < floorplan->tiers; tier++) {
        outside_walls += storey_contents(&storeys[tier], &whole).outside_walls;
        for (int i = 0; i < floorplan->rooms.count; i++)
            fits[i] = fits[i] || (type_may_be_on(&floorplan->rooms.items[i], tier) &&
                                  strewi_storey_holds(&storeys[tier], &whole, floorplan->rooms.items[i].min_cells));
    }
    for (int i = 0; i < floorplan->rooms.count; i++) {
        const RoomType *type = &floorplan->rooms.items[i];
        const bool had_enough = exteriors <= outside_walls;
        exteriors += type->exterior * type->count.min;
        if (!fits[i])
            strewi_error(reader->diagnostics, strewi_location_of(type->json, "min_cells"),
                         "%d by %d cells for room \"%s\" fit nowhere in the footprint; lower this, or make it larger",
                         type->min_cells[0], type->min_cells[1], type->json->key);
        else if (had_enough && exteriors > outside_walls)
            strewi_error(reader->diagnostics, strewi_location_of(type->json, "exterior"),
                         "with \"%s\", %s rooms need an outside wall, and only %s cells have one; ask for fewer",
                         type->json->key, NUMBER_TEXT(exteriors), NUMBER_TEXT(outside_walls));
    }
    strewi_arena_destroy(scratch);
}

/* With the least counts, since the search falls back on those. */
static void check_spaces(Reader *reader, const Floorplan *floorplan) {
    Search search = {floorplan, reader->ruleset, .storeys = NULL};
    Building building = {strewi_arena_create(reader->arena), &search, .heat = 0};
    int counts[MAX_ROOM_TYPES];
    for (int i = 0; i < floorplan->rooms.count; i++)
        counts[i] = (int)floorplan->rooms.items[i].count.min;
    const Misfit misfit = strewi_building_list_spaces(&building, counts);
    strewi_arena_destroy(building.arena);
    if (misfit.type < 0)
        return;
    const RoomType *type = &floorplan->rooms.items[misfit.type];
    if (misfit.tier < 0)
        strewi_error(reader->diagnostics, strewi_location_of(type->json, "joins"),
                     "no way leads to room \"%s\", as none that it joins is sure to be on its tier; add to its "
                     "\"joins\", or change a \"tier\" or a \"count\"",
                     type->json->key);
    else
        strewi_error(reader->diagnostics, strewi_location_of(type->json, "min_cells"),
                     "the rooms%s need at least %d cells, most of all \"%s\", and the footprint has %d; make it "
                     "larger, or lower a \"count\" or \"min_cells\"",
                     floorplan->tiers > 1 ? strewi_format(reader->arena, " of tier %d", misfit.tier) : "",
                     misfit.min_area, type->json->key, floorplan->areas[misfit.tier]);
}

void strewi_floorplan_check(Reader *reader, Layout *layout) {
    Floorplan *floorplan = (Floorplan *)layout;
    const int errors = reader->diagnostics->error_count;
    const Location rooms = strewi_location_of(layout->json, "rooms");
    strewi_refuse_buildings(reader, layout);
    if (!floorplan->entrance.given)
        strewi_refuse_field(reader, layout->json, "front", "without an \"entrance\"");
    if (!strewi_floorplan_read_footprint(reader, floorplan))
        return;
    double most = 0;
    for (int i = 0; i < floorplan->rooms.count; i++) {
        read_room(reader, floorplan, &floorplan->rooms.items[i]);
        most += floorplan->rooms.items[i].count.max;
    }
    if (floorplan->rooms.count > MAX_ROOM_TYPES || most > MAX_FLOORPLAN_ROOMS)
        strewi_error(reader->diagnostics, rooms, "a floor plan may list %d rooms, and their counts may come to %d",
                     MAX_ROOM_TYPES, MAX_FLOORPLAN_ROOMS);
    if (!strewi_stairwell_fits(floorplan))
        strewi_error(reader->diagnostics, strewi_location_of(layout->json, "tiers"),
                     "the stairs need %d by 3 cells that every tier has; make the footprint larger",
                     floorplan->tiers > 2 ? 3 : 2);
    if (errors != reader->diagnostics->error_count || !strewi_floorplan_link_rooms(reader, floorplan))
        return;
    check_sizes(reader, floorplan);
    if (errors == reader->diagnostics->error_count)
        check_spaces(reader, floorplan);
}
