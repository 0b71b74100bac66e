/* The fields of the layout `draft`, and what follows from them. */
#include "lib/plan/draft/draft.h"

enum { ENDLESS_COPIES = 1000000 };

const char *const strewi_door_state_names[] = {"open", "closed", "locked", "blockade", "goal", NULL};

#define AT(member) offsetof(Card, member)
static const Field card_fields[] = {
    {"weight", &strewi_number_type, AT(weight), .help = "How often it is offered.", .fallback = "1", .min = 1e-6,
     .max = 1e6},
    {"keys", &strewi_integer_type, AT(keys), .help = "Keys that the player gets from it.", .max = 1000},
};
#undef AT
static const Schema card_schema = {"draft room", sizeof(Card), FIELDS(card_fields), &strewi_room_demand_schema,
                                   "count"};

static bool keep_levers(Reader *reader, const Field *field, const Json *json, void *value) {
    *(const Json **)value = json;
    return json->type == JSON_OBJECT || json->type == JSON_STRING || (json->type == JSON_ARRAY && json->count) ||
           strewi_reject(reader, field, json);
}
static const FieldType levers_type = {
    "a room's name or type, a list of them, or {side: name or type}",
    SCHEMA_EITHER(SCHEMA_SEVERAL(SCHEMA_TYPE("string")), SCHEMA_MAP(SCHEMA_TYPE("string"))), keep_levers};

#define AT(member) offsetof(Goal, member)
static const Field goal_fields[] = {
    {"room", &strewi_reference_type, AT(room), .help = "The room to get into. A bare value means this.",
     .required = true},
    {"at", &strewi_cell_type, AT(at), .help = "By default the middle of the top row.", .unit = "modules"},
    {"levers", &levers_type, AT(levers),
     .help = "The rooms that have a lever. Each opens one random door that is still shut; or by side, as in `{\"S\": "
             "\"study\"}`, that door."},
};
#undef AT
static const Schema goal_schema = {"goal", sizeof(Goal), FIELDS(goal_fields), .shorthand = "room"};

#define AT(member) offsetof(Move, member)
static const Field move_fields[] = {
    {"door", &strewi_way_type, AT(door),
     .help = "The side of a module to open, or its ceiling or floor. A bare value means this.", .required = true},
    {"room", &strewi_text_type, AT(room), .help = "The offered room to take, by name."},
    {"take", &strewi_integer_type, AT(take), .help = "The offered room to take, counting from 0.", .fallback = "0",
     .max = MAX_OFFERS - 1},
};
#undef AT
static const Schema move_schema = {"move", sizeof(Move), FIELDS(move_fields), .shorthand = "door"};

#define AT(state) offsetof(struct DoorPools, by_state[state])
static const Field door_fields[] = {
    {"open", &strewi_pool_type, AT(DOOR_OPEN), .help = "Between two rooms. By default the socket's door."},
    {"closed", &strewi_pool_type, AT(DOOR_CLOSED), .help = "Towards an empty place. By default the socket's plug."},
    {"locked", &strewi_pool_type, AT(DOOR_LOCKED), .help = "The same, when it takes a key. By default `closed`."},
    {"blockade", &strewi_pool_type, AT(DOOR_BLOCKADE),
     .help = "Towards a wall or the boundary. By default the socket's plug."},
    {"goal", &strewi_pool_type, AT(DOOR_GOAL), .help = "The goal's, until it opens. By default `locked`."},
};
#undef AT
static const Schema doors_schema = {"draft doors", sizeof(struct DoorPools), FIELDS(door_fields), .base = NULL};

#define AT(member) offsetof(DraftLayout, member)
static const Field draft_fields[] = {
    {"cells", &strewi_pair_type, AT(cells), .help = "The size.", .fallback = "[5, 9]", .min = 1, .max = 256,
     .unit = "modules"},
    {"tiers", &strewi_integer_type, AT(tiers), .help = "The height, for sockets in ceilings and floors.",
     .fallback = "1", .min = 1, .max = MAX_TIERS, .unit = "modules"},
    {"start", &strewi_reference_type, AT(start), .help = "The room that holds the entry.", .required = true},
    {"at", &strewi_cell_type, AT(at), .help = "The start's place; by default the middle of the bottom row.",
     .unit = "modules"},
    {"rooms", &strewi_map_type, AT(cards),
     .help = "The deck: how many copies of each room. An object without `count` never runs out.",
     .detail = &card_schema, .required = true},
    {"offer", &strewi_integer_type, AT(offer), .help = "How many rooms a door offers; 1 leaves no choice.",
     .fallback = "3", .min = 1, .max = MAX_OFFERS},
    {"locked", &strewi_number_type, AT(locked), .help = "The chance that a door takes a key.", .fallback = "0",
     .max = 1},
    {"keys", &strewi_integer_type, AT(keys), .help = "Keys that the player starts with.", .fallback = "0", .max = 1e6},
    {"goal", &strewi_object_type, AT(goal), .help = "A fixed room; getting into it wins.", .detail = &goal_schema},
    {"doors", &strewi_object_type, AT(doors), .help = "What stands in a door in each state.", .detail = &doors_schema},
    {"moves", &strewi_list_type, AT(moves), .help = "Moves to replay.", .detail = &move_schema},
};
const Schema strewi_draft_schema = {"draft", sizeof(DraftLayout), FIELDS(draft_fields), &strewi_prefab_layout_schema,
                                    NULL};

static bool room_matches(const Ruleset *ruleset, const Prefab *prefab, const char *name_or_type) {
    return strcmp(prefab->name, name_or_type) == 0 || strcmp(ruleset->entities[prefab->entity].type, name_or_type) == 0;
}

bool strewi_room_has_lever(const Ruleset *ruleset, const Goal *goal, const Prefab *prefab, int side) {
    bool has = goal->lever_rooms[side] && room_matches(ruleset, prefab, goal->lever_rooms[side]);
    for (int i = 0; i < goal->random_levers.count; i++)
        has |= room_matches(ruleset, prefab, goal->random_levers.items[i]);
    return has;
}

static const char *spot_text(const Reader *reader, const DraftLayout *draft, int spot) {
    return strewi_address_text(reader->arena, reader->ruleset, address_of_cell(draft_place(draft, spot)));
}

/* Returns the room's spot. */
static int fix_room(Reader *reader, DraftLayout *draft, FixedRoom room, WrittenAddress at) {
    Address address = at.address;
    room.spot = draft_spot(draft, (Cell){address.x, address.z, address.tier});
    if (room.spot < 0) {
        strewi_error(reader->diagnostics, at.location, "this is outside the draft, whose modules run from 0,0 to %s",
                     spot_text(reader, draft, draft_spot_count(draft) - 1));
        return -1;
    }
    for (int i = 0; i < draft->fixed.count; i++)
        if (draft->fixed.items[i].spot == room.spot) {
            strewi_error(reader->diagnostics, at.location,
                         "rooms \"%s\" and \"%s\" are both at %s; move one with \"at\"",
                         draft->fixed.items[i].prefab->name, room.prefab->name, spot_text(reader, draft, room.spot));
            return -1;
        }
    PUSH(reader->arena, draft->fixed, room);
    return room.spot;
}

static WrittenAddress or_middle(const DraftLayout *draft, WrittenAddress at, int row, Location location) {
    return at.location.source ? at : (WrittenAddress){address_of_cell((Cell){draft->cells[0] / 2, row, 0}), location};
}

static void check_lever_room(Reader *reader, const DraftLayout *draft, const Json *json) {
    bool found = room_matches(reader->ruleset, draft->prefabs.prefabs[draft->start.entity], json->text);
    for (int i = 0; i < draft->cards.count; i++)
        found |= room_matches(reader->ruleset, draft->cards.items[i].prefab, json->text);
    if (!found)
        strewi_error(reader->diagnostics, json->location,
                     "no room of the draft has the name or type \"%s\", so this lever could never be pulled; add one",
                     json->text);
}

static void read_lever(Reader *reader, DraftLayout *draft, const Prefab *goal, const Json *json) {
    static const char *const sides[] = {"N", "E", "S", "W", "U", "D", NULL};
    const Field field = {.name = json->key, .type = &strewi_text_type};
    int side = strewi_read_word(reader, sides, json->key, json->key_location, "levers");
    if (side < 0 || !strewi_text_type.read(reader, &field, json, &draft->goal.lever_rooms[side]))
        return;
    if (!strewi_module_socket(goal, goal->orientations[0], side))
        strewi_error(reader->diagnostics, json->key_location, "the goal has no door on side %s; give it a socket there",
                     sides[side]);
    check_lever_room(reader, draft, json);
}

static void read_levers(Reader *reader, DraftLayout *draft, const Prefab *goal) {
    const Field field = {.name = "levers", .type = &strewi_text_type};
    const Json *levers = draft->goal.levers;
    for (int i = 0; levers->type == JSON_OBJECT && i < levers->count; i++)
        read_lever(reader, draft, goal, &levers->items[i]);
    for (int i = 0; levers->type != JSON_OBJECT && i < item_count(levers); i++) {
        const char *room;
        if (!strewi_text_type.read(reader, &field, item_at(levers, i), &room))
            continue;
        check_lever_room(reader, draft, item_at(levers, i));
        PUSH(reader->arena, draft->goal.random_levers, room);
    }
}

static void check_mates(Reader *reader, const DraftLayout *draft) {
    uint64_t offered = prefab_socket_names(draft->prefabs.prefabs[draft->start.entity]);
    for (uint64_t before = 0; before != offered;) {
        before = offered;
        for (int i = 0; i < draft->cards.count; i++) {
            const Prefab *prefab = draft->cards.items[i].prefab;
            offered |= prefab_socket_mates(prefab) & offered ? prefab_socket_names(prefab) : 0;
        }
    }
    for (int i = 0; i < draft->cards.count + draft->goal.room.given; i++) {
        const Prefab *prefab =
            i < draft->cards.count ? draft->cards.items[i].prefab : draft->prefabs.prefabs[draft->goal.room.entity];
        uint64_t names = prefab_socket_mates(prefab);
        if (!names)
            strewi_error(reader->diagnostics,
                         strewi_location_of(reader->ruleset->entities[prefab->entity].json, "open"),
                         "room \"%s\" has no door to be entered by; give it one", prefab->name);
        else if (!(names & offered))
            strewi_error(reader->diagnostics, prefab->sockets.items[0].location,
                         "\"%s\" needs a %s socket, and no room that can be reached has one; give one that name",
                         prefab->name, strewi_socket_names_text(reader->arena, &draft->prefabs, names));
    }
}

static bool link_rooms(Reader *reader, DraftLayout *draft) {
    PrefabLayout *prefabs = &draft->prefabs;
    bool sound = true;
    strewi_module_measure(reader, prefabs, draft->start);
    strewi_module_measure(reader, prefabs, draft->goal.room);
    for (int i = 0; i < draft->cards.count; i++) {
        RoomDemand *room = &draft->cards.items[i].room;
        if (!strewi_written(room->json, "count") && !room->at.count)
            room->count = (Range){ENDLESS_COPIES, ENDLESS_COPIES};
        if (!strewi_room_demand_link(reader, &prefabs->layout, room))
            return false;
        strewi_module_measure(reader, prefabs, (Reference){true, false, room->entity, room->json->key_location});
    }
    for (int i = 0; i < draft->cards.count; i++) {
        Card *card = &draft->cards.items[i];
        card->prefab = strewi_module_get(
            reader, prefabs, (Reference){true, false, card->room.entity, card->room.json->key_location}, OPEN_SIDES);
        sound &= card->prefab != NULL;
    }
    sound &= strewi_module_get(reader, prefabs, draft->start, OPEN_SIDES) != NULL;
    return sound && (!draft->goal.room.given || strewi_module_get(reader, prefabs, draft->goal.room, OPEN_SIDES));
}

static void list_door_pools(Reader *reader, DraftLayout *draft) {
    Pool *pools = draft->doors.by_state;
    for (int state = 0; state < DOOR_NONE; state++)
        strewi_prefab_list_pool(reader, &draft->prefabs, &pools[state], state != DOOR_OPEN);
    pools[DOOR_LOCKED] = pools[DOOR_LOCKED].count ? pools[DOOR_LOCKED] : pools[DOOR_CLOSED];
    pools[DOOR_GOAL] = pools[DOOR_GOAL].count ? pools[DOOR_GOAL] : pools[DOOR_LOCKED];
}

static void check_dead_fields(Reader *reader, const DraftLayout *draft) {
    const Json *doors = draft->doors.json;
    if (!draft->goal.room.given)
        strewi_refuse_field(reader, doors, "goal", "without a \"goal\" in the layout");
    if (!strewi_written(draft->prefabs.layout.json, "locked") &&
        (!draft->goal.room.given || strewi_written(doors, "goal")))
        strewi_refuse_field(reader, doors, "locked", "without a chance of \"locked\" in the layout");
    for (int i = 0; strewi_written(doors, "open") && i < draft->prefabs.fittings.count; i++)
        strewi_refuse_field(reader, draft->prefabs.fittings.items[i].json, "door",
                            "beside \"open\" in \"doors\", which takes its place");
    for (int i = 0; i < draft->cards.count; i++) {
        const RoomDemand *room = &draft->cards.items[i].room;
        for (int j = 0; j < 2 && room->at.count && room->at.count >= room->count.max; j++)
            strewi_refuse_field(reader, room->json, j ? "steps" : "weight", "when \"at\" places every copy");
    }
}

static void check_tiers(Reader *reader, const DraftLayout *draft) {
    const Json *json = draft->prefabs.layout.json;
    if (!strewi_prefab_layout_climbs(&draft->prefabs))
        strewi_refuse_field(reader, json, "tiers", "without a socket that ends in /U or /D");
    else if (!strewi_written(json, "tiers"))
        strewi_error(reader->diagnostics, json->key_location,
                     "a room has a socket in its ceiling or floor, so the draft needs \"tiers\", as in 2; or write 1 "
                     "to leave those shut");
}

void strewi_draft_check(Reader *reader, Layout *layout) {
    DraftLayout *draft = (DraftLayout *)layout;
    for (int i = 0; i < draft->moves.count; i++)
        if (draft->moves.items[i].room && strewi_written(draft->moves.items[i].json, "take"))
            strewi_error(reader->diagnostics, draft->moves.items[i].json->location,
                         "give a move either \"room\" or \"take\"");
    if (layout->entry.is_random)
        strewi_error(reader->diagnostics, layout->entry.cell.location,
                     "a draft begins in its \"start\" room, so its entry cannot be random; move that room with \"at\"");
    if (!link_rooms(reader, draft))
        return;
    const Prefab *const *prefabs = draft->prefabs.prefabs;
    fix_room(reader, draft, (FixedRoom){prefabs[draft->start.entity], NULL, 0},
             or_middle(draft, draft->at, draft->cells[1] - 1, draft->start.location));
    draft->goal_spot = -1;
    if (draft->goal.room.given) {
        const Prefab *goal = prefabs[draft->goal.room.entity];
        draft->goal_spot = fix_room(reader, draft, (FixedRoom){goal, NULL, 0},
                                    or_middle(draft, draft->goal.at, 0, draft->goal.room.location));
        if (draft->goal.levers)
            read_levers(reader, draft, goal);
    }
    for (int i = 0; i < draft->cards.count; i++) {
        const Card *card = &draft->cards.items[i];
        for (int j = 0; j < card->room.at.count; j++)
            fix_room(reader, draft, (FixedRoom){card->prefab, card, 0}, card->room.at.items[j]);
    }
    check_tiers(reader, draft);
    check_mates(reader, draft);
    check_dead_fields(reader, draft);
    list_door_pools(reader, draft);
    strewi_prefab_layout_check(reader, &draft->prefabs);
}
