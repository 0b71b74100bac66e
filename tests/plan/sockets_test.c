/* Directed, wide and vertical sockets, in every layout of prefabs. STREW_SEEDS sets how many random sets are tried. */
#include "tests/arena_fixture.h"
#include "tests/support/prefab_judge.h"
#include "tests/support/random_levels.h"
#include "tests/support/verifier.h"

#include <stdio.h>

#define TEXT(...) strewi_format(arena, __VA_ARGS__)

#define PIECES                                                                                                         \
    "'slab':{'kind':'floor'},'lid':{'kind':'ceiling'},'Wall':{'kind':'wall'},'post':{'kind':'cap'},"                   \
    "'Arch':{'kind':'wall','gap':[2,2.5]},'leaf':{'kind':'door','size':[2,2.5,0.1]},'bricks':{'kind':'wall'},"         \
    "'gate':{'kind':'door'},'key':{'kind':'key'},'steps':{'kind':'stair'},'rungs':{'size':[0.6,4,0.1]},"               \
    "'cover':{'size':[2,0.1,2]},'trapdoor':{'kind':'door','size':[2,0.1,2]},'crate':{'kind':'prop'}"
#define RULES                                                                                                          \
    "'floors':{'on':'floor','place':'slab'},'lids':{'on':'ceiling','place':'lid'},"                                    \
    "'walls':{'on':'wall','place':'Wall'},'posts':{'on':'corner','place':'post'},"                                     \
    "'frames':{'on':'doorway','place':'Arch'},'stairs':{'on':'stair','place':{'ladder':'rungs','other':'steps'}}"

typedef enum { SET_ROOMS, SET_WALK, SET_DRAFT, SET_FLOW, SET_TYPE_COUNT } SetType;
static const char *const set_names[] = {"rooms", "walk", "draft", "flow"};

/* Between them, the rooms of a set can use each of its sockets. */
typedef enum { ROOM_START, ROOM_HUB, ROOM_ANNEX, ROOM_BEFORE_SHAFT, ROOM_AFTER_SHAFT, ROOMS_IN_A_SET } RoomRole;

typedef struct {
    Dice dice;
    SetType type;
    int size;      /* of a module, or 0 */
    int widths[2]; /* of the usual socket, and of the one that leads to the annex */
    bool is_directed, has_flights, descends, has_lock;
} Set;

static const char *socket_name(const Set *set, const char *stem, bool is_entrance) {
    return TEXT("'name':'%s%s'", stem, !set->is_directed ? "" : is_entrance ? "<" : ">");
}

static const char *random_shaft(Set *set, RoomRole role) {
    const bool is_entrance = role == ROOM_AFTER_SHAFT;
    const char *cell = set->size == 1 ? "" : set->has_flights || set->size > 2 ? "1,1/" : "0,1/";
    const char *extra = set->has_flights ? ",'stair':'N'" : dice_roll(&set->dice, 2) ? ",'door':'trapdoor'" : "";
    return TEXT(",'%s%c':{%s,'plug':'cover'%s}", cell, is_entrance == set->descends ? 'U' : 'D',
                socket_name(set, "shaft", is_entrance), extra);
}

static const char *random_side(Set *set, RoomRole role, const int size[2], int side) {
    const bool is_entrance = side == SOUTH && role != ROOM_START && role != ROOM_AFTER_SHAFT;
    const int width = set->widths[is_entrance ? role == ROOM_ANNEX : role == ROOM_HUB && side == EAST];
    const int spare = size[side & 1] - width, along = set->size ? spare / 2 : dice_roll(&set->dice, spare + 1);
    if (role > ROOM_HUB && !is_entrance && !dice_roll(&set->dice, 3))
        return "";
    return TEXT(",'%d,%d/%c':{%s,'width':%d}", side & 1 ? (side == EAST) * (size[0] - 1) : along,
                side & 1 ? along : (side == SOUTH) * (size[1] - 1), "NESW"[side], socket_name(set, "way", is_entrance),
                width);
}

static const char *random_room(Set *set, RoomRole role) {
    int size[2];
    for (int i = 0; i < 2; i++)
        size[i] = set->size ? set->size : 3 + dice_roll(&set->dice, 2);
    const char *sockets = role >= ROOM_BEFORE_SHAFT ? random_shaft(set, role) : "";
    for (int side = 0; side < 4; side++)
        sockets = TEXT("%s%s", sockets, random_side(set, role, size, side));
    return TEXT("'r%d':{'kind':'room','cells':[%d,%d],'mirror':%s,'sockets':{%s}},", role, size[0], size[1],
                dice_roll(&set->dice, 2) ? "true" : "false", sockets + 1);
}

static Set random_set(int seed) {
    Set set = {{(uint64_t)seed}, (SetType)(seed % SET_TYPE_COUNT), .size = 0};
    set.size = set.type == SET_WALK || set.type == SET_DRAFT ? 1 + dice_roll(&set.dice, 5) : 0;
    for (int i = 0; i < 2; i++)
        set.widths[i] =
            set.size ? set.size - 2 * dice_roll(&set.dice, (set.size + 1) / 2) : 1 + dice_roll(&set.dice, 3);
    set.is_directed = dice_roll(&set.dice, 3);
    set.has_flights = (!set.size || set.size > 2) && dice_roll(&set.dice, 2);
    set.descends = dice_roll(&set.dice, 2);
    set.has_lock = set.type != SET_DRAFT && dice_roll(&set.dice, 2);
    return set;
}

/* `moves` is for a draft. */
static const char *set_text(int seed, const char *moves) {
    static const char *const layouts[] = {
        "'type':'rooms','start':'r0','total':14,'rooms':{'r1':{'weight':1},'r2':[1,2],'r3':[1,3],'r4':[1,2]}",
        "'type':'walk','cells':[4,4],'tiers':3,'modules':12,'start':'r0','normal':{'r1':2,'r2':1,'r3':2,'r4':1}",
        "'type':'draft','cells':[3,4],'tiers':3,'start':'r0','at':'1,3,1','rooms':{'r1':9,'r2':9,'r3':9,'r4':9}",
        ("'type':'flow','corridors':[0,6],'entry':'a','nodes':{'a':'r0','b':'r1','c':'r2','d':'r3','e':'r4','f':'r1',"
         "'g':{'room':'r1','count':2}},'links':[['a','b','c'],['b','d','e'],['a','g','f']]")};
    Set set = random_set(seed);
    const char *rooms = "";
    for (int role = 0; role < ROOMS_IN_A_SET; role++)
        rooms = TEXT("%s%s", rooms, random_room(&set, (RoomRole)role));
    return TEXT("{'seed':%d,'layout':{%s%s,'sockets':{'way':{'door':'leaf','plug':'bricks'}}},%s'entities':{%s" PIECES
                "},'rules':{" RULES ",'crates':{'on':'area','place':'crate','density':0.03}}}",
                seed, layouts[set.type], moves, set.has_lock ? "'locks':{'iron':{'door':'gate','key':'key'}}," : "",
                rooms);
}

/* The placements of an entity at a point. `found` gets the last. */
static int count_at(const Cooked *cooked, const char *entity, Point point, const Placed **found) {
    int count = 0;
    for (const Placed *placed = cooked->placed; placed < cooked->placed + cooked->count; placed++)
        if (strcmp(placed->entity, entity) == 0 && fabs(placed->position[0] - point.x) +
                                                           fabs(placed->position[1] - point.y) +
                                                           fabs(placed->position[2] - point.z) <
                                                       1e-3) {
            *found = placed;
            count++;
        }
    return count;
}

static double width_of(const Placed *placed) {
    return fabs((double)placed->size[0] * (double)placed->scale[0]);
}

typedef struct {
    int sets, wide, shafts, plugs, wide_gates, loops;
} Tally;

static void check_open_side(const Cooked *cooked, const JudgedSocket *socket, Tally *tally) {
    const Placed *frame = NULL, *door = NULL;
    const int frames = count_at(cooked, "Arch", socket->middle, &frame);
    const int leaves = count_at(cooked, "leaf", socket->middle, &door);
    const int gates = count_at(cooked, "gate", socket->middle, &door);
    /* A gate that fills its doorway needs no frame. */
    assert_int_equal(leaves + gates, 1);
    assert_true(frames == 1 || (gates && !frames));
    assert_non_null(door);
    assert_near(width_of(frames ? frame : door), 4 * socket->width, 1e-3);
    assert_true(width_of(door) >= 2 * socket->width - 1e-3);
    for (int i = 1; i < socket->width; i++) {
        const double along = 4 * (i - socket->width / 2.0);
        const Point joint = {socket->middle.x + along * !(socket->way & 1), socket->middle.y,
                             socket->middle.z + along * (socket->way & 1)};
        assert_int_equal(count_at(cooked, "post", joint, &frame), 0);
    }
    tally->wide += socket->width > 1;
    tally->wide_gates += socket->width > 1 && gates;
}

static void check_pieces(const Cooked *cooked, const Plan *plan, Tally *tally) {
    const JudgedSockets sockets = list_sockets(arena, plan);
    int open_sides = 0, open_shafts = 0;
    /* A doorway is counted from both of its sides, and a corridor has no socket to count it by. */
    for (int i = 0; i < plan->grid.room_links.count; i++)
        open_sides += plan->grid.room_links.items[i].corridor.count ? 2 : 0;
    for (int i = 0; i < sockets.count; i++) {
        const JudgedSocket *socket = &sockets.items[i];
        const Placed *found = NULL;
        if (socket->way >= UP) {
            assert_int_equal(count_at(cooked, "cover", socket->middle, &found), !socket->is_open);
            assert_int_equal(count_at(cooked, socket->way == UP ? "lid" : "slab", socket->middle, &found),
                             !socket->is_open);
            open_shafts += socket->is_open;
        } else if (socket->is_open) {
            check_open_side(cooked, socket, tally);
            open_sides++;
        } else if (count_at(cooked, "bricks", socket->middle, &found)) {
            assert_int_equal(count_at(cooked, "bricks", socket->middle, &found), 1);
            tally->plugs += socket->width > 1 && fabs(width_of(found) - 4 * socket->width) < 1e-3;
        }
    }
    /* A lock may stand in the middle of a corridor. */
    const int doorways = open_sides / 2, most = doorways + (plan->grid.room_links.count ? plan->grid.locks.count : 0);
    assert_between(cooked_count(cooked, NULL, "leaf") + cooked_count(cooked, NULL, "gate"), doorways, most);
    assert_true(cooked_count(cooked, "frames", NULL) <= most);
    assert_int_equal(cooked_count(cooked, "stairs", NULL), open_shafts / 2);
    tally->shafts += open_shafts / 2;
}

static void check_ways(const Cooked *cooked, const Set *set, bool walks) {
    Shapes *shapes = shapes_measure(cooked, "", 1.8);
    Subject subject = subject_of(cooked, shapes, 0.4);
    subject.has_walls = subject.has_floors = subject.has_stairs = subject.has_prefabs = true;
    subject.is_draft = set->type == SET_DRAFT;
    const char *fault = verify_ways(&subject);
    StrewWalk *walk =
        walks && strew_can_walk() ? strew_walk(cooked->level, &(StrewWalkOptions){.threads = 1}, NULL) : NULL;
    fault = !fault && walk && walk->fault_count ? walk->faults[0].message : fault;
    if (fault)
        print_error("%s\n", fault);
    assert_null(fault);
    strew_walk_free(walk);
    subject_free(&subject);
    shapes_free(shapes);
}

/* Plays some moves through the public interface, and returns them as a ruleset would have them. The level's hash goes
 * in `hash`, once a blob has given it back. */
static const char *play(int seed, uint64_t *hash) {
    enum { MOVES = 9, PLACES = 3 * 4 * 3, LARGEST_BLOB = 128 };
    Cooked opening = cook_text(seed, "%s", set_text(seed, ""));
    StrewDraft *draft = strew_draft_start(opening.ruleset, NULL, NULL);
    Dice dice = {(uint64_t)seed};
    const char *moves = "";
    for (int i = 0; i < 20 * PLACES && strew_draft_state(draft).move_count < MOVES; i++) {
        const int place = dice_roll(&dice, PLACES), way = dice_roll(&dice, WAY_COUNT);
        const int x = place % 3, z = place / 3 % 4, tier = place / 12;
        StrewOffer offers[STREW_MOST_OFFERS];
        const int count = strew_draft_offers_at(draft, x, z, tier, 1 << way, offers);
        if (!count)
            continue;
        const int take = dice_roll(&dice, count);
        const char *room = TEXT("%s", offers[take].room);
        assert_true(offers[take].doors >> opposite_way(way) & 1);
        assert_true(strew_draft_move_at(draft, x, z, tier, 1 << way, take, NULL));
        assert_int_equal(strew_draft_door_at(draft, x, z, tier, 1 << way), STREW_DOOR_OPEN);
        assert_string_equal(strew_draft_room_at(draft, x + step_x(way), z + step_z(way), tier + step_tier(way)), room);
        moves = TEXT("%s{'door':'%d,%d,%d/%c','take':%d},", moves, x, z, tier, "NESWUD"[way], take);
    }
    uint8_t blob[LARGEST_BLOB];
    const size_t size = strew_level_blob(strew_draft_level(draft), blob, sizeof blob);
    StrewDraft *resumed = strew_draft_resume(opening.ruleset, blob, size, NULL, NULL);
    assert_non_null(resumed);
    assert_int_equal(*hash = strew_level_hash(strew_draft_level(resumed)), strew_level_hash(strew_draft_level(draft)));
    strew_draft_free(resumed);
    strew_draft_free(draft);
    cooked_free(&opening);
    return TEXT(",'moves':[%s]", moves);
}

static void try_set(int seed, Tally *tally) {
    enum { SETS_FOR_A_WALK = 7 };
    const Set set = random_set(seed);
    uint64_t hash = 0;
    const char *text = set_text(seed, set.type == SET_DRAFT ? play(seed, &hash) : "");
    Cooked cooked = try_cook(NULL, "%s", text);
    if (!cooked.level) {
        /* Only the lock may find no place: loops and stairs take none. */
        assert_contains(cooked.messages, "lock \"iron\"");
        cooked_free(&cooked);
        return;
    }
    assert_true(set.type != SET_DRAFT || strew_level_hash(cooked.level) == hash);
    const Plan *plan = make_plan(arena, load_ruleset(arena, text), seed);
    const Verdict verdict = judge_plan(arena, plan);
    assert_all_reachable(arena, plan);
    static const int room_counts[SET_TYPE_COUNT] = {[SET_ROOMS] = 14, [SET_WALK] = 13, [SET_FLOW] = 8};
    assert_true(set.type == SET_DRAFT || verdict.room_count == room_counts[set.type]);
    check_pieces(&cooked, plan, tally);
    check_ways(&cooked, &set, seed % SETS_FOR_A_WALK == 0);
    tally->sets++;
    tally->loops += verdict.loops;
    cooked_free(&cooked);
}

/* The set that is being tried, or -1. */
static int current_seed = -1;

static int show_failed_set(void **state) {
    if (current_seed >= 0)
        (void)fprintf(stderr, "the set was %s\n", set_text(current_seed, ""));
    return tear_down(state);
}

static void random_sets_join_whole_and_can_be_finished(void **state) {
    enum { USUAL_SETS = 40 };
    Tally tallies[SET_TYPE_COUNT] = {0};
    const int count = getenv("STREW_SEEDS") ? max_int(seed_count(), USUAL_SETS) : USUAL_SETS;
    for (int seed = 0; seed < count; seed++) {
        current_seed = seed;
        try_set(seed, &tallies[seed % SET_TYPE_COUNT]);
        tear_down(state);
        assert_int_equal(set_up(state), 0);
    }
    /* Here a lock would stand between the cells before a wide doorway. */
    try_set(current_seed = 227, &(Tally){0});
    current_seed = -1;
    for (int type = 0; type < SET_TYPE_COUNT; type++) {
        const Tally *tally = &tallies[type];
        print_message("%s: %d sets, %d wide doorways, %d with a lock, %d wide plugs, %d shafts, %d loops\n",
                      set_names[type], tally->sets, tally->wide / 2, tally->wide_gates / 2, tally->plugs, tally->shafts,
                      tally->loops);
        assert_true(tally->sets * SET_TYPE_COUNT >= count * 2 / 3);
        assert_true(tally->wide && tally->plugs && tally->shafts && (type == SET_DRAFT || tally->wide_gates));
    }
}

#define BENDS(fields)                                                                                                  \
    "'entities':{'porch':{'kind':'room','cells':[1,1],'sockets':{'N':'way>'}},"                                        \
    "'left':{'kind':'room','cells':[1,1],'sockets':{'S':'way<','W':'way>'}" fields "},"                                \
    "'straight':{'kind':'room','cells':[1,1],'sockets':{'S':'way<','N':'way>'}}," PIECES "}"

/* Follows the one way on from the start, and counts the turns to the left and to the right. */
static void count_turns(const Plan *plan, int turns[2]) {
    for (int cell = plan->rooms.items[0].middle, heading = NORTH;;) {
        cell = plan_through(plan, cell, heading);
        const unsigned onward = plan_sides(plan, cell) & ~(1U << opposite(heading));
        if (!onward)
            return;
        turns[0] += onward == 1U << ((heading + 3) & 3);
        turns[1] += onward == 1U << ((heading + 1) & 3);
        heading = lowest_way(onward);
    }
}

static void a_left_bend_turns_left_unless_it_may_be_mirrored(void **state) {
    (void)state;
    static const char *const layouts[] = {
        "'type':'rooms','start':'porch','rooms':{'left':5,'straight':9}",
        "'type':'walk','cells':[9,9],'modules':20,'start':'porch','normal':{'left':1,'straight':2}"};
    for (int i = 0; i < 2 * COUNT_OF(layouts); i++) {
        const bool mirrors = i & 1;
        const Ruleset *ruleset = load_ruleset(
            arena, TEXT("{'layout':{%s},%s}", layouts[i / 2], mirrors ? BENDS(",'mirror':true") : BENDS("")));
        int turns[2] = {0};
        for (int seed = 0; seed < 20; seed++)
            count_turns(make_plan(arena, ruleset, seed), turns);
        assert_true(turns[0] > 20);
        assert_int_equal(turns[1] > 0, mirrors);
    }
}

static void a_drafted_room_has_a_fixed_entrance(void **state) {
    (void)state;
    const Ruleset *ruleset = load_ruleset(
        arena, "{'layout':{'type':'draft','start':'porch','rooms':{'left':4},'moves':['2,8/N','2,7/W','1,7/S']}," BENDS(
                   "") "}");
    for (int seed = 0; seed < 20; seed++) {
        int turns[2] = {0};
        count_turns(make_plan(arena, ruleset, seed), turns);
        assert_true(turns[0] == 2 && turns[1] == 0);
    }
}

static void a_walk_that_follows_sockets_keeps_its_roles(void **state) {
    (void)state;
    const Ruleset *ruleset = load_ruleset(
        arena, "{'layout':{'type':'walk','modules':10,'dead_ends':3,'start':'porch','normal':'hub','passage':'aisle',"
               "'dead_end':'nook'},'entities':{'porch':{'kind':'room','cells':[1,1],'sockets':{'N':'way>'}},"
               "'hub':{'kind':'room','cells':[1,1],'sockets':{'S':'way<','N':'way>','E':'way>','W':'way>'}},"
               "'aisle':{'kind':'room','cells':[1,1],'sockets':{'S':'way<','N':'way>'}},"
               "'nook':{'kind':'room','cells':[1,1],'sockets':{'S':'way<'}}}}");
    for (int seed = 0; seed < 50; seed++) {
        const Plan *plan = make_plan(arena, ruleset, seed);
        const Verdict verdict = judge_plan(arena, plan);
        assert_true(verdict.room_count == 11 && count_rooms(&verdict, "nook") >= 3);
        for (int i = 1; i < verdict.room_count; i++) {
            const unsigned sides = plan_sides(plan, plan->rooms.items[i].middle);
            const bool is_straight = sides == (OPEN_NORTH | OPEN_SOUTH) || sides == (OPEN_EAST | OPEN_WEST);
            assert_string_equal(verdict.rooms[i].name, verdict.rooms[i].links == 1 ? "nook"
                                                       : is_straight               ? "aisle"
                                                                                   : "hub");
        }
    }
}

static void rules_and_fittings_name_a_directed_socket_either_way(void **state) {
    (void)state;
    static const struct {
        const char *on, *name;
        int count;
    } filters[] = {{"doorway", "way", 2}, {"doorway", "way<", 2}, {"doorway", "way>", 2},
                   {"wall", "way", 1},    {"wall", "way>", 1},    {"wall", "way<", 0}};
    for (int i = 0; i < COUNT_OF(filters); i++) {
        Cooked cooked = cook_text(0,
                                  "{'layout':{'type':'rooms','start':'porch','rooms':{'left':1,'straight':1}}," BENDS(
                                      "") ",'rules':{'marks':{'on':'%s','place':'%s','where':{'socket':'%s'}}}}",
                                  filters[i].on, *filters[i].on == 'w' ? "Wall" : "Arch", filters[i].name);
        assert_int_equal(cooked_count(&cooked, "marks", NULL), filters[i].count);
        cooked_free(&cooked);
    }
    Cooked cooked = cook_text(0, "{'layout':{'type':'rooms','start':'porch','rooms':{'left':1,'straight':1},'sockets':{"
                                 "'way':{'door':'gate','plug':'Wall'},'way<':{'door':'leaf'},"
                                 "'way>':{'door':'gate','plug':'bricks'}}}," BENDS("") "}");
    assert_int_equal(cooked_count(&cooked, NULL, "leaf"), 2);
    assert_int_equal(cooked_count(&cooked, NULL, "bricks"), 1);
    assert_int_equal(cooked.count, 3);
    cooked_free(&cooked);
}

#define HALLS                                                                                                          \
    "'layout':{'type':'rooms','start':'near','rooms':{'far':1}%s},'entities':{"                                        \
    "'near':{'kind':'room','cells':[2,2],'sockets':{'0,1/S':{'name':'arch','width':2}}},"                              \
    "'far':{'kind':'room','cells':[2,2],'sockets':{'0,0/N':{'name':'arch','width':2}}},"                               \
    "'Pier':{'kind':'wall','size':[1,4,0.2]},'Great':{'kind':'wall','size':[8,4,0.2],'gap':[6,3]}," PIECES "}"

static void a_wide_doorway_gets_one_piece_from_any_rule(void **state) {
    (void)state;
    static const struct {
        const char *layout, *rest, *entity;
        double width;
    } cases[] = {
        {"", "'rules':{'a':{'on':'doorway','pattern':'<Arch>'}}", "Arch", 8},
        {"", "'rules':{'a':{'on':'doorway','pattern':'[Pier]<Arch>[Pier]'}}", "Arch", 6},
        {"", "'rules':{'a':{'on':'doorway','pattern':'<Pier>[Arch]<Pier>'}}", "Arch", 4},
        {"", "'rules':{'a':{'on':'doorway','place':'Great'}}", "Great", 8},
        {"", "'rules':{'a':{'on':'doorway','place':'Arch','at':['0,2/N']}}", "Arch", 8},
        {"", "'rules':{'a':{'on':'doorway','place':'Arch','at':['1,2/N']}}", "Arch", 8},
        {"", "'rules':{'a':{'on':'doorway','place':'gate'}}", "gate", 8},
        {"", "'rules':{'a':{'on':'doorway','place':'Arch'},'b':{'on':'doorway','place':'leaf'}}", "leaf", 4},
        {",'sockets':{'*':{'door':'gate'}}", "'rules':{'a':{'on':'doorway','place':'gate'}}", "gate", 8},
        {",'sockets':{'*':{'door':'leaf'}}", "'rules':{'a':{'on':'doorway','place':'Great'}}", "leaf", 6},
        {"", "'locks':{'a':{'door':'gate','key':'key'}}", "gate", 8},
        {",'sockets':{'*':{'door':'gate'}}", "'locks':{'a':{'door':'gate','key':'key','at':['1,1/S']}}", "gate", 8}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Cooked cooked = cook_text(0, "{" HALLS ",%s}", cases[i].layout, cases[i].rest);
        const Placed *found = NULL;
        assert_int_equal(cooked_count(&cooked, NULL, cases[i].entity), 1);
        assert_int_equal(count_at(&cooked, cases[i].entity, (Point){4, 0, 8}, &found), 1);
        assert_non_null(found);
        assert_near(width_of(found), cases[i].width, 1e-3);
        cooked_free(&cooked);
    }
}

static void a_written_lock_holds_a_wide_link_after_a_cycle(void **state) {
    (void)state;
    for (int seed = 0; seed < 10; seed++) {
        Cooked cooked = cook_text(
            seed, "{'layout':{'type':'flow','entry':'a','exit':'z','corridors':[0,8],"
                  "'nodes':{'a':'hub','west':'lane','east':'lane','m':'merge','z':'end'},"
                  "'links':[['a','west','m','z'],['a','east','m']]},"
                  "'locks':{'iron':{'door':'gate','key':'key','at':[{'door':'m-z','key':'east'}]}},'entities':{"
                  "'hub':{'kind':'room','cells':[3,3],'sockets':{'0,1/W':'p>','2,1/E':'p>'}},"
                  "'lane':{'kind':'room','cells':[2,2],'mirror':true,'sockets':{'0,1/S':'p<','0,0/W':'p>'}},"
                  "'merge':{'kind':'room','cells':[4,4],'sockets':{'1,0/N':{'name':'w>','width':2},'0,1/W':'p<','3,1/"
                  "E':'p<'}},"
                  "'end':{'kind':'room','cells':[3,3],'sockets':{'0,2/S':{'name':'w<','width':2}}}," PIECES "},"
                  "'rules':{" RULES "}}");
        assert_int_equal(cooked_count(&cooked, NULL, "gate"), 1);
        check_ways(&cooked, &(Set){.type = SET_FLOW}, false);
        cooked_free(&cooked);
    }
}

static const char *pair_text(const char *layout, const char *first, const char *second) {
    return TEXT("{'layout':{%s},'entities':{'a':{'kind':'room','cells':[3,3],'sockets':{%s}},"
                "'b':{'kind':'room','cells':[3,3],'sockets':{%s}}}}",
                layout, first, second);
}

#define ROOMS "'type':'rooms','start':'a','rooms':{'b':1}"
#define WALK "'type':'walk','start':'a','normal':'b'"
#define DRAFT "'type':'draft','start':'a','rooms':{'b':1}"

static void what_cannot_join_is_explained(void **state) {
    (void)state;
    static const char *const cases[][4] = {
        {ROOMS, "'1,0/N':'x>'", "'1,0/N':'x>'", "\"b\" needs a \"x<\" socket"},
        {WALK, "'1,0/N':'x>'", "'1,0/N':'x>'", "\"b\" needs a \"x<\" socket"},
        {DRAFT, "'1,0/N':'x>'", "'1,0/N':'x>'", "\"b\" needs a \"x<\" socket"},
        {ROOMS, "'1,0/N':'x'", "'1,0/N':{'name':'x','width':2}", "\"b\" needs a 2-cell \"x\" socket"},
        {ROOMS, "'1,1/U':'x'", "'1,1/U':'x'", "\"b\" needs a floor \"x\" socket"},
        {ROOMS, "'1,1/U':'x'", "'1,1/D':{'name':'x','stair':'N'}", "needs a ceiling stair \"x\" socket"},
        {ROOMS ",'tiers':1", "'1,1/U':'x'", "'1,1/D':'x'", "raise \"tiers\""},
        {ROOMS, "'N':'x'", "'1,0/N':'x'", "only a piece of one cell"},
        {ROOMS, "'2,0/N':{'name':'x','width':2}", "'1,0/N':'x'", "runs east past the end"},
        {ROOMS, "'0,0/W':{'name':'x','width':2},'0,1/W':'x'", "'1,0/N':'x'", "overlaps another"},
        {ROOMS, "'1,1/U':{'name':'x','width':2}", "'1,0/N':'x'", "remove its \"width\""},
        {ROOMS, "'1,0/N':{'name':'x','stair':'N'}", "'1,0/N':'x'", "only one that ends in /U or /D"},
        {ROOMS, "'1,0/U':{'name':'x','stair':'S'}", "'1,0/N':'x'", "neither a floor nor a socket at its foot"},
        {WALK, "'0,0/N':{'name':'x','width':2}", "'1,0/N':'x'", "needs an odd \"width\""},
        {WALK, "'1,0/N':'x','0,0/U':'x','1,1/U':'x'", "'1,0/N':'x'", "one socket at most in its ceiling"},
        {WALK ",'tiers':2", "'1,0/N':'x>'", "'1,0/N':'x<'", "without a socket that ends in /U or /D"},
        {WALK, "'1,0/N':'x>'", "'1,2/S':'x<','0,1/W':'x>'", "the sockets led no walk to 8 modules"},
        {WALK ",'modules':3,'dead_ends':2", "'1,0/N':'x>'", "'1,2/S':'x<','1,0/N':'x>'",
         "free sockets for 2 dead ends"},
        {DRAFT, "'1,1/U':'x'", "'1,1/D':'x'", "the draft needs \"tiers\""},
        {DRAFT ",'tiers':2,'moves':['2,8/D']", "'1,1/U':'x'", "'1,1/D':'x'", "door 2,8/D: the room has no door there"},
        {"'type':'maze','cells':[3,3],'closed':['1,1/U']", "", "", "only a socket or a move can be in a ceiling"}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][3], "%s", pair_text(cases[i][0], cases[i][1], cases[i][2]));
}

static void a_socket_with_no_mate_is_reported_at_load(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, "%s", pair_text(ROOMS, "'1,0/N':'x','0,1/W':'vent>'", "'1,0/N':'x'"));
    assert_contains(cooked.messages, "socket 0,1/W of room \"a\" can never be joined: it needs a \"vent<\" socket");
    cooked_free(&cooked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_left_bend_turns_left_unless_it_may_be_mirrored),
        TEST(a_drafted_room_has_a_fixed_entrance),
        TEST(a_walk_that_follows_sockets_keeps_its_roles),
        TEST(rules_and_fittings_name_a_directed_socket_either_way),
        TEST(a_wide_doorway_gets_one_piece_from_any_rule),
        TEST(a_written_lock_holds_a_wide_link_after_a_cycle),
        TEST(what_cannot_join_is_explained),
        TEST(a_socket_with_no_mate_is_reported_at_load),
        cmocka_unit_test_setup_teardown(random_sets_join_whole_and_can_be_finished, set_up, show_failed_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
