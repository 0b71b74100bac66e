/* Checks a drawn graph of streets, and gives each street a side of its junctions. */
#include "lib/plan/streets/streets.h"

/* Two streets that bend by less than 45 degrees are one straight street. */
#define STRAIGHT_COSINE (-0.7071)

static const char *junction_name(Reader *reader, const Streets *streets, int index) {
    const Junction *junction = &streets->junctions.items[index];
    if (!junction->json)
        return strewi_format(reader->arena, "[%s, %s]", NUMBER_TEXT(junction->at.x), NUMBER_TEXT(junction->at.z));
    return junction->json->key ? strewi_format(reader->arena, "\"%s\"", junction->json->key)
                               : strewi_format(reader->arena, "%d", index);
}

static int find_junction(Reader *reader, const Streets *streets, const Namespace *names, const Json *json) {
    if (names->count && json->type != JSON_ARRAY && json->type != JSON_OBJECT)
        return strewi_namespace_require(reader, names, json->text ? json->text : NUMBER_TEXT(json->number),
                                        json->location);
    if (json->type == JSON_NUMBER && json->number >= 0 && json->number < streets->junctions.count &&
        json->number == floor(json->number))
        return (int)json->number;
    strewi_error(reader->diagnostics, json->location, "a street lists its junctions %s",
                 names->count ? "by name"
                              : strewi_format(reader->arena, "by number, from 0 to %d", streets->junctions.count - 1));
    return -1;
}

static StreetList read_streets(Reader *reader, const Streets *streets) {
    Namespace names =
        strewi_namespace(reader->arena, "junction", strewi_written(streets->maze.layout.json, "junctions"));
    StreetList list = {0};
    const Json *all = streets->streets;
    bool several = all->items[0].type == JSON_ARRAY;
    for (int i = 0; i < (several ? all->count : 1); i++) {
        const Json *chain = several ? &all->items[i] : all;
        if (chain->type != JSON_ARRAY || chain->count < 2) {
            strewi_error(reader->diagnostics, chain->location, "a street is a list of two or more junctions");
            continue;
        }
        for (int j = 0, last = -1; j < chain->count; j++) {
            int next = find_junction(reader, streets, &names, &chain->items[j]);
            if (last >= 0 && next >= 0)
                PUSH(reader->arena, list, (Street){{last, next}, chain->items[j].location});
            last = next;
        }
    }
    return list;
}

/* Adds the street to the first free link of each end, unless they are linked already. Returns whether it did. */
static bool link_ends(Reader *reader, Streets *streets, Street street) {
    Junction *junctions = streets->junctions.items;
    if (vec2_distance(junctions[street.ends[0]].at, junctions[street.ends[1]].at) < 0.01)
        return strewi_error(reader->diagnostics, street.location, "the street from %s to %s has no length; remove it",
                            junction_name(reader, streets, street.ends[0]),
                            junction_name(reader, streets, street.ends[1]));
    int slots[2] = {0, 0};
    for (int end = 0; end < 2; end++) {
        const int *links = junctions[street.ends[end]].links;
        for (; slots[end] < 4 && links[slots[end]] >= 0; slots[end]++)
            if (links[slots[end]] == street.ends[!end])
                return false;
        if (slots[end] == 4)
            return strewi_error(reader->diagnostics, street.location,
                                "over four streets meet at junction %s; split it into two junctions",
                                junction_name(reader, streets, street.ends[end]));
    }
    for (int end = 0; end < 2; end++)
        junctions[street.ends[end]].links[slots[end]] = street.ends[!end];
    return true;
}

/* Where two streets meet other than at a junction of both. */
static bool streets_clash(Street a, Street b, Segment first, Segment second, Vec2 *where) {
    for (int i = 0; i < 4; i++)
        if (a.ends[i / 2] == b.ends[i % 2]) {
            *where = i / 2 ? first.to : first.from;
            return vec2_dot(vec2_direction(*where, i / 2 ? first.from : first.to),
                            vec2_direction(*where, i % 2 ? second.from : second.to)) > 1 - 1e-9;
        }
    return strewi_segments_meet(first, second, where);
}

/* Streets that overlap open a way that the plan does not have, which may lead round a lock. Those that a third street
 * joins directly are expected to. */
static bool streets_overlap(const Streets *streets, Street a, Street b, Segment first, Segment second, Vec2 *where) {
    bool overlap = false;
    for (int i = 0; i < 4; i++) {
        const int *links = streets->junctions.items[a.ends[i / 2]].links;
        for (int side = 0; side < 4; side++)
            if (links[side] == b.ends[i % 2])
                return false;
        Segment own = i / 2 ? first : second;
        Vec2 end = i % 2 ? own.to : own.from;
        if (vec2_distance(segment_nearest(i / 2 ? second : first, end), end) < streets->width) {
            overlap = true;
            *where = end;
        }
    }
    return overlap;
}

static void check_crossings(Reader *reader, const Streets *streets, const StreetList *list) {
    Arena *scratch = strewi_arena_create(reader->arena);
    Segment *segments = ALLOCATE(scratch, Segment, list->count);
    for (int i = 0; i < list->count; i++)
        segments[i] = (Segment){streets->junctions.items[list->items[i].ends[0]].at,
                                streets->junctions.items[list->items[i].ends[1]].at};
    BoxTree tree = strewi_tree_of_segments(scratch, segments, list->count);
    for (int i = 0, found = 0; i < list->count && found < 20; i++) {
        TreeSearch search = tree_search_along(&tree, segments[i], streets->width);
        Street a = list->items[i];
        Vec2 where;
        for (int other; (other = strewi_tree_next(&search)) >= 0;) {
            Street b = list->items[other];
            if (other < i && streets_overlap(streets, a, b, segments[i], segments[other], &where))
                strewi_warning(reader->diagnostics, streets->path ? a.location : streets->streets->location,
                               "streets overlap at [%s, %s] without a junction, so the plan has no way there; join "
                               "them, or move them apart",
                               NUMBER_TEXT(where.x), NUMBER_TEXT(where.z));
            if (other >= i || !streets_clash(a, b, segments[i], segments[other], &where))
                continue;
            strewi_error(reader->diagnostics, a.location,
                         "the street from %s to %s runs into the one from %s to %s at [%s, %s]; give both a junction "
                         "there, or move one",
                         junction_name(reader, streets, a.ends[0]), junction_name(reader, streets, a.ends[1]),
                         junction_name(reader, streets, b.ends[0]), junction_name(reader, streets, b.ends[1]),
                         NUMBER_TEXT(where.x), NUMBER_TEXT(where.z));
            found++;
            break;
        }
    }
    strewi_arena_destroy(scratch);
}

/* Tries every way of giving the streets sides, and keeps the one whose sides point most nearly along them. Least
 * squares of the angles keep the streets in their order round the junction. */
static void assign_sides(const Streets *streets, Junction *junction) {
    Vec2 headings[4] = {{0, 0}};
    int others[4], count = 0, best = 0;
    /* In the order of their numbers, so that a tie does not depend on the order they were written in. */
    for (; count < 4 && junction->links[count] >= 0; count++) {
        int at = count;
        for (; at > 0 && others[at - 1] > junction->links[count]; at--)
            others[at] = others[at - 1];
        others[at] = junction->links[count];
    }
    for (int i = 0; i < count; i++)
        headings[i] = vec2_direction(junction->at, streets->junctions.items[others[i]].at);
    double misses[4][4];
    for (int i = 0; i < 4 * count; i++)
        misses[i / 4][i % 4] = strewi_turn_at((Vec2){-step_x(i % 4), -step_z(i % 4)}, (Vec2){0, 0}, headings[i / 4]);
    bool straight = vec2_dot(headings[0], headings[1]) < STRAIGHT_COSINE;
    double best_score = -INFINITY;
    for (int sides = 0; sides < 1 << 2 * count; sides++) {
        unsigned taken = 0;
        double score = 0;
        for (int i = 0; i < count; i++) {
            int side = sides >> 2 * i & 3;
            taken |= 1U << side;
            score -= misses[i][side] * misses[i][side];
        }
        bool facing = taken == (OPEN_NORTH | OPEN_SOUTH) || taken == (OPEN_EAST | OPEN_WEST);
        if (count_sides(taken) == count && (count != 2 || facing == straight) && score > best_score) {
            best = sides;
            best_score = score;
        }
    }
    memset(junction->links, 0xff, sizeof junction->links);
    for (int i = 0; i < count; i++)
        junction->links[best >> 2 * i & 3] = others[i];
}

static void check_junctions(Reader *reader, Streets *streets) {
    const Layout *layout = &streets->maze.layout;
    int entries = layout->entry.given || layout->entry.is_random, exits = layout->exit.given;
    for (int i = 0; i < streets->junctions.count; i++) {
        const Junction *junction = &streets->junctions.items[i];
        Location location = strewi_location_of(junction->json, "at");
        if (junction->links[0] < 0)
            strewi_error(reader->diagnostics, location, "no street leads to junction %s; add one, or remove it",
                         junction_name(reader, streets, i));
        if (junction->entry && entries++)
            strewi_error(reader->diagnostics, strewi_location_of(junction->json, "entry"),
                         "the layout already has an entry; remove one");
        if (junction->exit && exits++)
            strewi_error(reader->diagnostics, strewi_location_of(junction->json, "exit"),
                         "the layout already has an exit; remove one");
        if (junction->zone.given && !reader->ruleset->entities[junction->zone.entity].is_zone)
            strewi_error(reader->diagnostics, junction->zone.location,
                         "\"%s\" is not a zone; give it \"kind\": \"zone\"",
                         reader->ruleset->entities[junction->zone.entity].level.name);
        if (junction->room.given)
            PUSH(reader->arena, streets->maze.layout.rooms, junction->room);
    }
}

static StreetList trace_path(Reader *reader, Streets *streets) {
    int index = strewi_shape_require(reader, streets->path->text, streets->path->location, 1U << SHAPE_PATH);
    const Shape *path = index >= 0 ? &reader->ruleset->shapes[index] : NULL;
    if (!path || !path->name)
        return (StreetList){0};
    if (!strewi_written(streets->maze.layout.json, "width") && path->width > 0)
        streets->width = path->width;
    StreetList list = strewi_streets_trace(reader->arena, path, streets);
    if (!list.count || streets->junctions.count > MAX_JUNCTIONS)
        strewi_error(reader->diagnostics, streets->path->location,
                     list.count ? "this path makes over the limit of %d junctions; simplify it"
                                : "this path has no line that is longer than its streets are wide; draw or scale one",
                     MAX_JUNCTIONS);
    return list;
}

void strewi_streets_read(Reader *reader, Streets *streets) {
    int errors = reader->diagnostics->error_count, kept = 0;
    if (reader->ruleset->terrain_count > 1)
        strewi_error(reader->diagnostics, strewi_location_of(streets->maze.layout.json, "type"),
                     "streets stand on the ruleset's only terrain, and there are several; keep one");
    streets->width = streets->width > 0 ? streets->width : reader->ruleset->grid.cell;
    StreetList list = streets->path ? trace_path(reader, streets) : read_streets(reader, streets);
    for (int i = 0; i < streets->junctions.count; i++)
        memset(streets->junctions.items[i].links, 0xff, sizeof streets->junctions.items[i].links);
    for (int i = 0; i < list.count; i++)
        if (link_ends(reader, streets, list.items[i]))
            list.items[kept++] = list.items[i];
    list.count = kept;
    for (int i = 0; i < streets->maze.rooms.count; i++) {
        RoomDemand *demand = &streets->maze.rooms.items[i];
        if (strewi_room_demand_link(reader, &streets->maze.layout, demand) && strewi_written(demand->json, "steps") &&
            !demand->at.count)
            PUSH(reader->arena, streets->maze.layout.rooms_by_steps, demand->entity);
        if (demand->at.count && demand->at.count >= demand->count.max)
            strewi_refuse_field(reader, demand->json, "steps", "when \"at\" places every such room");
    }
    if (errors != reader->diagnostics->error_count)
        return;
    check_junctions(reader, streets);
    check_crossings(reader, streets, &list);
    for (int i = 0; i < streets->junctions.count; i++)
        assign_sides(streets, &streets->junctions.items[i]);
}
