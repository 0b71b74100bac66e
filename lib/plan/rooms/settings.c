/* The fields of the layout `rooms`, and what follows from them. */
#include "lib/plan/rooms/rooms.h"

#define AT(member) offsetof(PrefabDemand, member)
static const Field demand_fields[] = {
    {"weight", &strewi_number_type, AT(weight),
     .help = "Makes it a filler, drawn to reach `total`. Any `count` then gives its least and its most.", .min = 1e-6,
     .max = 1e6},
    {"dead_end", &strewi_boolean_type, AT(dead_end), .help = "Only the socket that it is entered by is used."},
};
#undef AT
static const Schema demand_schema = {"prefab room", sizeof(PrefabDemand), FIELDS(demand_fields),
                                     &strewi_room_demand_schema, "count"};

#define AT(member) offsetof(Section, member)
static const Field wing_fields[] = {
    {"entrance", &strewi_reference_type, AT(first_room),
     .help = "Its first room, which takes a free socket of the core.", .required = true},
    {"rooms", &strewi_map_type, AT(rooms), .help = "What grows from the entrance.", .detail = &demand_schema},
    {"total", &strewi_whole_range_type, AT(total), .help = "Its rooms, the entrance included.", .min = 1,
     .max = MAX_ROOMS},
    {"count", &strewi_whole_range_type, AT(count), .help = "How many such wings.", .fallback = "1", .max = MAX_QUOTAS},
    {"steps", &strewi_whole_range_type, AT(steps), .help = "The entrance's distance from the start.",
     .fallback = "[0, 1000000000]", .max = ANY_STEPS, .unit = "rooms"},
    {"from", &strewi_text_type, AT(from), .help = "Another wing to grow from, in place of the core."},
    {"zone", &strewi_reference_type, AT(zone), .help = "A zone that its cells are in, for rules to filter by."},
};
#undef AT
static const Schema wing_schema = {"wing", sizeof(Section), FIELDS(wing_fields), .base = NULL};

#define AT(member) offsetof(Rooms, member)
static const Field rooms_fields[] = {
    {"start", &strewi_reference_type, AT(core.first_room),
     .help = "The room that the others grow from, which by default holds the entry.", .required = true},
    {"rooms", &strewi_map_type, AT(core.rooms), .help = "The rooms of the core.", .detail = &demand_schema},
    {"total", &strewi_whole_range_type, AT(core.total), .help = "All rooms, the start and the wings included.",
     .min = 1, .max = MAX_ROOMS},
    {"wings", &strewi_map_type, AT(wings), .help = "Sections with rooms of their own.", .detail = &wing_schema},
    {"loops", &strewi_number_type, AT(loops), .help = "The chance that two sockets which happen to meet are joined.",
     .fallback = "1", .max = 1},
    {"branching", &strewi_number_type, AT(branching),
     .help = "1 grows from any free socket, for a compact level; 0 from the newest, for a long one.", .fallback = "0.6",
     .max = 1},
    {"cells", &strewi_pair_type, AT(cells), .help = "Bounds to stay within; by default none.", .min = 1,
     .max = MAX_CELLS},
    {"tiers", &strewi_integer_type, AT(tiers), .help = "The most tiers that the level may span.", .fallback = "64",
     .min = 1, .max = MAX_TIERS},
    {"at", &strewi_cell_type, AT(at),
     .help = "The start's north-west cell; by default 0,0, or in the middle of `cells`."},
    {"partial", &strewi_boolean_type, AT(partial),
     .help = "If the demands cannot be met, warns and cooks the best plan that was found, to look at."},
};
const Schema strewi_rooms_schema = {"rooms", sizeof(Rooms), FIELDS(rooms_fields), &strewi_prefab_layout_schema, NULL};

static void link_demand(Reader *reader, Rooms *layout, const Section *section, PrefabDemand *demand) {
    RoomDemand *room = &demand->room;
    demand->index = layout->demand_count++;
    if (demand->weight > 0 && !strewi_written(room->json, "count"))
        room->count = (Range){room->at.count, MAX_ROOMS};
    Range count = room->count;
    if (strewi_room_demand_link(reader, &layout->prefabs.layout, room))
        demand->prefab = strewi_prefab_get(reader, &layout->prefabs,
                                           (Reference){true, false, room->entity, room->json->key_location}, 0);
    room->count = demand->weight > 0 ? count : room->count;
    room->count.min = max_of(room->count.min, room->at.count);
    layout->has_fixed_tiers |= room->at.count > 0;
    if (demand->weight > 0 && !section->has_total)
        strewi_error(reader->diagnostics, strewi_location_of(room->json, "weight"),
                     "a filler brings the rooms up to a total, and there is none; add \"total\" beside \"rooms\"");
    if (room->at.count && section != &layout->core)
        strewi_error(reader->diagnostics, strewi_location_of(room->json, "at"),
                     "a wing lies wherever a socket is free, so only the core's rooms can be placed by hand");
}

static void link_section(Reader *reader, Rooms *layout, Section *section) {
    section->has_total = strewi_written(section->json, "total") != NULL;
    section->entrance = (PrefabDemand){{section->json, {1, 1}, section->steps, {0}, section->first_room.entity},
                                       .prefab = strewi_prefab_get(reader, &layout->prefabs, section->first_room, 0),
                                       .index = layout->demand_count++};
    section->size = (Range){1, 1};
    for (int i = 0; i < section->rooms.count; i++) {
        link_demand(reader, layout, section, &section->rooms.items[i]);
        section->size.min += section->rooms.items[i].room.count.min;
        section->size.max += section->rooms.items[i].room.count.max;
    }
    strewi_prefab_check_zone(reader, section->zone);
}

static void order_sections(Reader *reader, Rooms *layout) {
    PUSH(reader->arena, layout->sections, &layout->core);
    for (int i = 0; i < layout->wings.count; i++)
        layout->wings.items[i].parent = -1;
    for (int parent = 0; parent < layout->sections.count; parent++)
        for (int i = 0; i < layout->wings.count; i++) {
            Section *wing = &layout->wings.items[i];
            if (parent ? wing->from && strcmp(wing->from, layout->sections.items[parent]->json->key) == 0
                       : !wing->from) {
                wing->parent = parent;
                PUSH(reader->arena, layout->sections, wing);
            }
        }
    for (int i = 0; i < layout->wings.count; i++)
        if (layout->wings.items[i].parent < 0)
            strewi_error(reader->diagnostics, strewi_location_of(layout->wings.items[i].json, "from"),
                         "\"%s\" is not a wing that leads back to the core; name one, or leave out \"from\"",
                         layout->wings.items[i].from);
}

/* Narrows a section's size to its total, of which `others` are rooms outside it. */
static void apply_total(Reader *reader, Section *section, Range others) {
    Range size = section->size;
    if (!section->has_total)
        return;
    section->size =
        (Range){max_of(size.min, section->total.min - others.max), min_of(size.max, section->total.max - others.min)};
    Location location = strewi_location_of(section->json, "total");
    if (size.min + others.min > section->total.max)
        strewi_error(reader->diagnostics, location, "the counts alone come to at least %s rooms; raise this",
                     NUMBER_TEXT(size.min + others.min));
    else if (size.max + others.max < section->total.min)
        strewi_error(
            reader->diagnostics, location,
            "the counts come to at most %s rooms; lower this, or make a room a filler by giving it a \"weight\"",
            NUMBER_TEXT(size.max + others.max));
}

static void derive_sizes(Reader *reader, Rooms *layout) {
    Range *copies = ALLOCATE(reader->arena, Range, layout->sections.count), in_wings = {0, 0};
    double quotas = layout->core.rooms.count;
    copies[0] = (Range){1, 1};
    for (int i = 1; i < layout->sections.count; i++) {
        Section *wing = layout->sections.items[i];
        apply_total(reader, wing, (Range){0, 0});
        copies[i] = (Range){min_of(copies[wing->parent].min * wing->count.min, MAX_ROOMS),
                            min_of(copies[wing->parent].max * wing->count.max, MAX_ROOMS)};
        in_wings.min += copies[i].min * wing->size.min;
        in_wings.max += copies[i].max * wing->size.max;
        quotas += copies[i].max * (wing->rooms.count + 1);
    }
    if (!layout->core.has_total)
        in_wings.max += layout->core.size.max;
    else
        apply_total(reader, &layout->core, in_wings);
    double written = 0;
    for (int i = 0; i < layout->core.rooms.count; i++)
        written += layout->core.rooms.items[i].weight > 0 ? 0 : layout->core.rooms.items[i].room.count.max;
    if (max_of(in_wings.max, written) > MAX_ROOMS)
        strewi_error(reader->diagnostics, strewi_location_of(layout->core.json, "rooms"),
                     "the counts allow %s rooms, which is over the limit of %d; lower them",
                     NUMBER_TEXT(max_of(in_wings.max, written)), MAX_ROOMS);
    else if (quotas > MAX_QUOTAS)
        strewi_error(reader->diagnostics, strewi_location_of(layout->core.json, "wings"),
                     "over all their copies the wings list %s rooms, which is past the limit of %d; ask for fewer",
                     NUMBER_TEXT(quotas), MAX_QUOTAS);
}

static void place_start(Rooms *layout) {
    const Prefab *start = layout->core.entrance.prefab;
    WrittenAddress at = layout->at;
    layout->has_fixed_tiers |= at.location.source != NULL;
    if (!at.location.source && layout->cells[0]) {
        bool sideways = start->orientations[0] & 1;
        at.address.x = (layout->cells[0] - (sideways ? start->footprint.depth : start->footprint.width)) / 2;
        at.address.z = (layout->cells[1] - (sideways ? start->footprint.width : start->footprint.depth)) / 2;
    }
    layout->start = piece_by_hand(start, at);
}

void strewi_rooms_check(Reader *reader, Layout *layout) {
    enum { MAX_WINGS = 256 };
    Rooms *rooms = (Rooms *)layout;
    int errors = reader->diagnostics->error_count;
    if (rooms->wings.count > MAX_WINGS) {
        strewi_error(reader->diagnostics, strewi_location_of(layout->json, "wings"), "a layout may have %d wings",
                     MAX_WINGS);
        return;
    }
    rooms->core.json = layout->json;
    rooms->core.parent = -1;
    link_section(reader, rooms, &rooms->core);
    for (int i = 0; i < rooms->wings.count; i++)
        link_section(reader, rooms, &rooms->wings.items[i]);
    order_sections(reader, rooms);
    if (errors != reader->diagnostics->error_count || !reader->entities_sound)
        return;
    derive_sizes(reader, rooms);
    strewi_prefab_layout_check(reader, &rooms->prefabs);
    place_start(rooms);
    if (errors == reader->diagnostics->error_count)
        strewi_rooms_check_demands(reader, rooms);
}
