/* Checks a drawn graph of streets, and gives each street a side of its junctions. */
#include "lib/plan/streets/streets.h"

#include <stdlib.h>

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
    bool several = all->items[0].type == JSON_ARRAY || all->items[0].type == JSON_OBJECT;
    for (int i = 0; i < (several ? all->count : 1); i++) {
        const Json *chain = several ? &all->items[i] : all;
        Chain written = {.through = chain};
        if (chain->type == JSON_OBJECT)
            strewi_read_object(reader, &strewi_chain_schema, chain, &written);
        if (!(chain = written.through))
            continue;
        if (chain->type != JSON_ARRAY || chain->count < 2) {
            strewi_error(reader->diagnostics, chain->location, "a street is a list of two or more junctions");
            continue;
        }
        for (int j = 0, last = -1; j < chain->count; j++) {
            int next = find_junction(reader, streets, &names, &chain->items[j]);
            if (last >= 0 && next >= 0)
                PUSH(reader->arena, list,
                     (Street){{last, next},
                              written.width > 0 ? written.width : streets->width.max,
                              chain->items[j].location});
            last = next;
        }
    }
    return list;
}

static Link *find_link(const Junction *junction, int other) {
    for (int i = 0; i < junction->links.count; i++)
        if (junction->links.items[i].junction == other)
            return &junction->links.items[i];
    return NULL;
}

/* Adds the street to the links of each end, and returns true; or if they are linked already, keeps the wider. */
static bool link_ends(Reader *reader, Streets *streets, Street street) {
    Junction *junctions = streets->junctions.items;
    if (vec2_distance(junctions[street.ends[0]].at, junctions[street.ends[1]].at) < 0.01)
        return strewi_error(reader->diagnostics, street.location, "the street from %s to %s has no length; remove it",
                            junction_name(reader, streets, street.ends[0]),
                            junction_name(reader, streets, street.ends[1]));
    const bool is_new = !find_link(&junctions[street.ends[0]], street.ends[1]);
    for (int end = 0; end < 2 && is_new; end++)
        if (junctions[street.ends[end]].links.count == MAX_SIDES)
            return strewi_error(reader->diagnostics, street.location,
                                "over %d streets meet at junction %s; split it into two junctions", MAX_SIDES,
                                junction_name(reader, streets, street.ends[end]));
    for (int end = 0; end < 2; end++) {
        if (is_new)
            PUSH(reader->arena, junctions[street.ends[end]].links, (Link){street.ends[!end], 0});
        Link *link = find_link(&junctions[street.ends[end]], street.ends[!end]);
        link->width = max_of(link->width, street.width);
    }
    return is_new;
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
        if (find_link(&streets->junctions.items[a.ends[i / 2]], b.ends[i % 2]))
            return false;
        Segment own = i / 2 ? first : second;
        Vec2 end = i % 2 ? own.to : own.from;
        if (vec2_distance(segment_nearest(i / 2 ? second : first, end), end) < (a.width + b.width) / 2) {
            overlap = true;
            *where = end;
        }
    }
    return overlap;
}

static void check_crossings(Reader *reader, const Streets *streets, const StreetList *list) {
    Arena *scratch = strewi_arena_create(reader->arena);
    Segment *segments = ALLOCATE(scratch, Segment, list->count);
    double widest = 0;
    for (int i = 0; i < list->count; i++) {
        segments[i] = (Segment){streets->junctions.items[list->items[i].ends[0]].at,
                                streets->junctions.items[list->items[i].ends[1]].at};
        widest = max_of(widest, list->items[i].width);
    }
    BoxTree tree = strewi_tree_of_segments(scratch, segments, list->count);
    for (int i = 0, found = 0; i < list->count && found < 20; i++) {
        TreeSearch search = tree_search_along(&tree, segments[i], (list->items[i].width + widest) / 2);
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

/* The streets of a junction, in the order of the junctions that they lead to, so that a tie does not depend on the
 * order they were written in. */
typedef struct {
    Link links[MAX_SIDES];
    int count;
    Vec2 headings[MAX_SIDES];
    double misses[MAX_SIDES][4]; /* the square of the angle to each side of the compass */
    int sides[MAX_SIDES];
} Fan;

/* Tries every way of giving up to four streets sides, and keeps the one whose sides point most nearly along them. Least
 * squares of the angles keep the streets in their order round the junction. */
static void assign_few(Fan *fan) {
    const bool straight = vec2_dot(fan->headings[0], fan->headings[1]) < STRAIGHT_COSINE;
    double least = INFINITY;
    for (int sides = 0; sides < 1 << 2 * fan->count; sides++) {
        unsigned taken = 0;
        double miss = 0;
        for (int i = 0; i < fan->count; i++) {
            taken |= 1U << (sides >> 2 * i & 3);
            miss += fan->misses[i][sides >> 2 * i & 3];
        }
        bool facing = taken == (OPEN_NORTH | OPEN_SOUTH) || taken == (OPEN_EAST | OPEN_WEST);
        if (count_sides(taken) != fan->count || (fan->count == 2 && facing != straight) || miss >= least)
            continue;
        least = miss;
        for (int i = 0; i < fan->count; i++)
            fan->sides[i] = sides >> 2 * i & 3;
    }
}

/* Deals the sides in rounds of four, each to the street that it misses least. The first round fills the compass. In the
 * later ones a street waits for its own side, unless that is used up. */
static void assign_many(Fan *fan) {
    int rounds[4] = {0};
    memset(fan->sides, 0xff, sizeof fan->sides);
    for (int dealt = 0; dealt < fan->count; dealt++) {
        int street = 0, side = 0;
        double least = INFINITY;
        for (int i = 0; i < 4 * fan->count; i++)
            if (fan->sides[i / 4] < 0 && rounds[i % 4] < (dealt < 4 ? 1 : MAX_SIDES / 4) &&
                fan->misses[i / 4][i % 4] < least) {
                least = fan->misses[i / 4][i % 4];
                street = i / 4;
                side = i % 4;
            }
        fan->sides[street] = side + 4 * rounds[side]++;
    }
}

static int compare_links(const void *a, const void *b) {
    return ((const Link *)a)->junction - ((const Link *)b)->junction;
}

static void assign_sides(Arena *arena, const Streets *streets, Junction *junction) {
    Fan fan = {.count = junction->links.count};
    for (int i = 0; i < fan.count; i++)
        fan.links[i] = junction->links.items[i];
    qsort(fan.links, (size_t)fan.count, sizeof(Link), compare_links);
    for (int i = 0; i < fan.count; i++) {
        fan.headings[i] = vec2_direction(junction->at, streets->junctions.items[fan.links[i].junction].at);
        for (int side = 0; side < 4; side++) {
            double angle = strewi_turn_at((Vec2){-step_x(side), -step_z(side)}, (Vec2){0, 0}, fan.headings[i]);
            fan.misses[i][side] = angle * angle;
        }
    }
    (fan.count > 4 ? assign_many : assign_few)(&fan);
    junction->links.count = 0;
    for (int i = 0; i < fan.count; i++) {
        while (junction->links.count <= (fan.sides[i] | 3))
            PUSH(arena, junction->links, (Link){-1, 0});
        junction->links.items[fan.sides[i]] = fan.links[i];
    }
}

static void check_junctions(Reader *reader, Streets *streets) {
    const Layout *layout = &streets->maze.layout;
    int entries = layout->entry.given || layout->entry.is_random, exits = layout->exit.given;
    for (int i = 0; i < streets->junctions.count; i++) {
        const Junction *junction = &streets->junctions.items[i];
        Location location = strewi_location_of(junction->json, "at");
        if (!junction->links.count)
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
    int index = strewi_fixed_shape_require(reader, streets->path->text, streets->path->location, 1U << SHAPE_PATH);
    const Shape *path = index >= 0 ? &reader->ruleset->shapes[index] : NULL;
    if (!path || !path->name)
        return (StreetList){0};
    const bool has_own = !strewi_written(streets->maze.layout.json, "width") && path->width > 0;
    StreetList list = strewi_streets_trace(reader->arena, path, has_own ? 0 : streets->width.max, streets);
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
    if (streets->width.min != streets->width.max)
        strewi_error(reader->diagnostics, strewi_location_of(streets->maze.layout.json, "width"),
                     "only generated streets draw their widths from a range; write one width, and give %s",
                     streets->path ? "the path's lines their own in its \"width\""
                                   : "a street its own as in {\"through\": [0, 1], \"width\": 10}");
    streets->width.max = streets->width.max > 0 ? streets->width.max : reader->ruleset->grid.cell;
    StreetList list = streets->path ? trace_path(reader, streets) : read_streets(reader, streets);
    for (int i = 0; i < list.count; i++)
        if (link_ends(reader, streets, list.items[i]))
            list.items[kept++] = list.items[i];
    list.count = kept;
    for (Street *street = list.items; kept && street < list.items + kept; street++)
        street->width = find_link(&streets->junctions.items[street->ends[0]], street->ends[1])->width;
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
        assign_sides(reader->arena, streets, &streets->junctions.items[i]);
}
