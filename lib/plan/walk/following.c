/* A walk whose sockets decide where it can go. Each module is chosen as it is laid, to join the one before, so the walk
 * leaves it only by its sockets. When it has walled itself in, the last 1, 2, 1, 4... modules are taken back. Passages
 * and dead ends take the place of normal modules at the end, once the links are known. */
#include "lib/plan/walk/walk.h"

#include "base/pulse.h"

enum { MAX_IDLE_STEPS = 32, BASE_BUDGET = 3000000, BUDGET_FOR_A_MODULE = 400, ATTEMPTS_FOR_A_COUNT = 32 };

typedef struct {
    Piece piece;
    Cell spot;           /* in modules, with the start on tier 0 */
    int parent;          /* the one that it was laid from, or -1 */
    int lowest, highest; /* the tiers of all modules so far */
    bool is_dead_end;
} Laid;

typedef struct {
    Arena *arena;
    const Walk *walk;
    uint64_t seed;
    int64_t steps, budget;
    ARRAY(Laid) laid;
    Table by_spot; /* its entries outlive the modules that are taken back */
    Integers edge; /* the modules that may have a way on, newest last; some may be gone */
    int most_laid, most_dead_ends;
} Follower;

/* What a module must join in each way, or NULL. */
typedef struct {
    Cell spot;
    const Piece *beyond[WAY_COUNT];
} Vacancy;

static uint64_t next_bits(Follower *follower) {
    return hash_join(follower->seed, (uint64_t)follower->steps++);
}

static int module_at(const Follower *follower, Cell spot) {
    int index = table_get(&follower->by_spot, cell_hash(0, spot));
    return index >= 0 && index < follower->laid.count && cell_equals(follower->laid.items[index].spot, spot) ? index
                                                                                                             : -1;
}

/* The start has the bottom row to itself. */
static bool is_free(const Follower *follower, Cell spot) {
    const Walk *walk = follower->walk;
    const Laid *last = &follower->laid.items[follower->laid.count - 1];
    return spot.x >= 0 && spot.x < walk->cells[0] && spot.z >= 0 && spot.z < walk->cells[1] - 1 &&
           max_int(last->highest, spot.tier) - min_int(last->lowest, spot.tier) < walk->tiers &&
           module_at(follower, spot) < 0;
}

static bool suits(const Piece *piece, const Vacancy *vacancy) {
    for (int way = 0; way < WAY_COUNT; way++)
        if (vacancy->beyond[way] && !strewi_modules_join(piece, way, vacancy->beyond[way]))
            return false;
    return true;
}

/* Draws among the modules of a role that can be turned to suit the vacancy, with an exit in each of the ways `exits`.
 * Returns false if there is none. */
static bool draw_piece(const Walk *walk, Role role, const Vacancy *vacancy, int exits, uint64_t bits, Piece *piece) {
    const Variant *best = NULL;
    for (int i = 0; i < walk->roles[role].count; i++) {
        const Variant *variant = &walk->roles[role].items[i];
        const Prefab *module = walk->prefabs.prefabs[variant->reference.entity];
        if (best && prefab_score(variant, bits) >= prefab_score(best, bits))
            continue;
        Piece turned[ORIENTATION_COUNT];
        int count = 0;
        for (int j = 0; j < module->orientation_count; j++) {
            turned[count] = module_piece(&walk->prefabs, module, module->orientations[j], vacancy->spot);
            count += suits(&turned[count], vacancy) && !(exits & ~strewi_module_exits(module, module->orientations[j]));
        }
        if (count) {
            *piece = turned[index_of(bits, count)];
            best = variant;
        }
    }
    return best != NULL;
}

/* The module to lay beyond another. A socket that no normal module joins may lead to a passage. */
static bool draw_beyond(const Follower *follower, int from, int way, bool is_dead_end, uint64_t bits, Piece *piece) {
    const Laid *parent = &follower->laid.items[from];
    Vacancy vacancy = {.spot = cell_beside(parent->spot, way)};
    vacancy.beyond[opposite_way(way)] = &parent->piece;
    return strewi_module_socket(parent->piece.prefab, parent->piece.orientation, way) &&
           is_free(follower, vacancy.spot) &&
           (draw_piece(follower->walk, is_dead_end ? ROLE_DEAD_END : ROLE_NORMAL, &vacancy, 0, bits, piece) ||
            draw_piece(follower->walk, is_dead_end ? ROLE_NORMAL : ROLE_PASSAGE, &vacancy, 0, bits, piece));
}

static void lay(Follower *follower, Laid module) {
    const Laid *last = follower->laid.count ? &follower->laid.items[follower->laid.count - 1] : &module;
    module.lowest = min_int(last->lowest, module.spot.tier);
    module.highest = max_int(last->highest, module.spot.tier);
    strewi_table_set(follower->arena, &follower->by_spot, cell_hash(0, module.spot), follower->laid.count);
    PUSH(follower->arena, follower->edge, follower->laid.count);
    PUSH(follower->arena, follower->laid, module);
}

static bool lay_beyond(Follower *follower, int from, int way, bool is_dead_end) {
    Laid module = {.spot = cell_beside(follower->laid.items[from].spot, way), from, .is_dead_end = is_dead_end};
    if (!draw_beyond(follower, from, way, is_dead_end, next_bits(follower), &module.piece))
        return false;
    lay(follower, module);
    return true;
}

/* The module that a way leads to, or -1. A dead end is linked only to the one that it was laid from. */
static int linked_module(const Follower *follower, int index, int way) {
    const Laid *own = &follower->laid.items[index];
    int next = module_at(follower, cell_beside(own->spot, way));
    if (next < 0 || own->parent == next || follower->laid.items[next].parent == index)
        return next;
    const Laid *other = &follower->laid.items[next];
    return !own->is_dead_end && !other->is_dead_end && strewi_modules_join(&own->piece, way, &other->piece) ? next : -1;
}

/* Lays a module beyond the newest that has a way on. Returns false if none has. */
static bool lay_at_edge(Follower *follower) {
    for (Integers *edge = &follower->edge; edge->count; edge->count--) {
        int from = edge->items[edge->count - 1];
        if (from >= follower->laid.count)
            continue;
        const Piece piece = follower->laid.items[from].piece;
        const int count = piece.prefab->sockets.count, first = index_of(next_bits(follower), count);
        for (int i = 0; i < count; i++) {
            const Socket *socket = &piece.prefab->sockets.items[(first + i) % count];
            if (lay_beyond(follower, from, oriented_direction(piece.orientation, socket->direction), false))
                return true;
        }
    }
    return false;
}

static void take_back(Follower *follower, int count) {
    for (int end = follower->laid.count - count; follower->laid.count > end;) {
        Cell spot = follower->laid.items[--follower->laid.count].spot;
        for (int way = 0; way < WAY_COUNT; way++) {
            int next = module_at(follower, cell_beside(spot, way));
            if (next >= 0 && next < end)
                PUSH(follower->arena, follower->edge, next);
        }
    }
}

/* Steps at random from the newest module, also back along the links, until it lays one or has idled too long. */
static bool lay_by_chance(Follower *follower) {
    for (int at = follower->laid.count - 1, idle = 0; idle < MAX_IDLE_STEPS; idle++) {
        const Piece piece = follower->laid.items[at].piece;
        const Socket *socket = &piece.prefab->sockets.items[index_of(next_bits(follower), piece.prefab->sockets.count)];
        const int way = oriented_direction(piece.orientation, socket->direction),
                  next = linked_module(follower, at, way);
        if (next < 0 && lay_beyond(follower, at, way, false))
            return true;
        at = next < 0 ? at : next;
    }
    return false;
}

/* Lays `count` modules after the start. Returns false if it gives up. */
static bool wander(Follower *follower, int count) {
    for (int failures = 0, most = 0; follower->laid.count <= count;) {
        strewi_pulse(follower->arena, MAX_IDLE_STEPS);
        /* A corridor offers no choice. */
        const bool forks = follower->laid.items[follower->laid.count - 1].piece.prefab->sockets.count > 2;
        if ((forks && lay_by_chance(follower)) || lay_at_edge(follower)) {
            follower->most_laid = max_int(follower->most_laid, follower->laid.count - 1);
            continue;
        }
        failures = follower->laid.count > most ? 1 : failures + 1;
        most = max_int(most, follower->laid.count);
        if ((failures & -failures) >= follower->laid.count || follower->steps > follower->budget)
            return false;
        take_back(follower, failures & -failures);
    }
    return true;
}

/* Whether a spot touches no module on its tier but the one that it is entered from. */
static bool suits_dead_end(const Follower *follower, int from, Cell spot) {
    for (int side = 0; side < 4; side++) {
        int next = module_at(follower, cell_beside(spot, side));
        if (next >= 0 && next != from)
            return false;
    }
    return true;
}

static bool add_dead_ends(Follower *follower, int count) {
    Integers ways = follower->edge;
    ways.count = 0;
    follower->edge = (Integers){0};
    for (int i = 1; i < follower->laid.count && count; i++) {
        const Piece *piece = &follower->laid.items[i].piece;
        for (int j = 0; j < piece->prefab->sockets.count; j++)
            PUSH(follower->arena, ways,
                 i * WAY_COUNT + oriented_direction(piece->orientation, piece->prefab->sockets.items[j].direction));
    }
    int added = 0;
    while (added < count && ways.count) {
        int *drawn = &ways.items[index_of(next_bits(follower), ways.count)];
        int from = *drawn / WAY_COUNT, way = *drawn % WAY_COUNT;
        *drawn = ways.items[--ways.count];
        added += suits_dead_end(follower, from, cell_beside(follower->laid.items[from].spot, way)) &&
                 lay_beyond(follower, from, way, true);
    }
    follower->edge = ways;
    follower->most_dead_ends = max_int(follower->most_dead_ends, added);
    return added == count;
}

/* The default is only a wish, which a set of corridors cannot meet. */
static int draw_dead_ends(const Follower *follower, int modules, int attempt, uint64_t bits) {
    const Walk *walk = follower->walk;
    const bool is_late = attempt >= ATTEMPTS_FOR_A_COUNT || follower->steps > follower->budget / 2;
    if (!strewi_written(walk->prefabs.layout.json, "dead_ends"))
        return is_late ? min_int((int)walk->dead_ends.min, follower->most_dead_ends) : (int)walk->dead_ends.min;
    return follower->steps > follower->budget / 2
               ? (int)walk->dead_ends.min
               : draw_whole((Range){walk->dead_ends.min, min_of(walk->dead_ends.max, modules - 1)}, bits);
}

static void report_failure(Plan *plan, const Follower *follower, bool has_wandered) {
    const Walk *walk = follower->walk;
    const Json *json = walk->prefabs.layout.json;
    if (has_wandered && strewi_written(json, "dead_ends") && follower->most_dead_ends < walk->dead_ends.min)
        strewi_error(plan->diagnostics, strewi_location_of(json, "dead_ends"),
                     "no walk left free sockets for %d dead end%s touching just one module; the best had %d, so "
                     "%sadd \"normal\" modules that have more sockets",
                     (int)walk->dead_ends.min, walk->dead_ends.min > 1 ? "s, each" : "", follower->most_dead_ends,
                     fewer_or(walk->dead_ends.min));
    else
        strewi_error(
            plan->diagnostics, strewi_location_of(json, "modules"),
            "the sockets led no walk to %d modules: the longest had %d before each way on met the edge, "
            "another module or no mate; %smake \"cells\" larger, or add \"normal\" modules that turn other ways",
            (int)walk->modules.min, follower->most_laid, fewer_or(walk->modules.min));
}

static bool search(Plan *plan, Follower *follower) {
    const Walk *walk = follower->walk;
    const Vacancy first = {.spot = {walk->cells[0] / 2, walk->cells[1] - 1, 0}};
    bool has_wandered = false;
    for (int attempt = 0; attempt < 3 || follower->steps <= follower->budget; attempt++) {
        /* Drawing the counts again only now and then keeps them even over their ranges. */
        uint64_t bits = hash_join(plan_channel(plan, "modules"), (uint64_t)attempt / ATTEMPTS_FOR_A_COUNT);
        int modules = follower->steps > follower->budget / 2 ? (int)walk->modules.min : draw_whole(walk->modules, bits);
        int dead_ends = draw_dead_ends(follower, modules, attempt, hash_mix(bits));
        const int64_t budget = follower->budget;
        Laid start = {.spot = first.spot, -1};
        follower->laid.count = follower->edge.count = 0;
        if (!draw_piece(walk, ROLE_START, &first, OPEN_NORTH, next_bits(follower), &start.piece))
            break;
        lay(follower, start);
        /* One count that cannot be met must leave time for the others. */
        follower->budget = follower->steps + budget / 4;
        bool wandered = wander(follower, modules - dead_ends);
        follower->budget = budget;
        has_wandered |= wandered;
        if (wandered && add_dead_ends(follower, dead_ends))
            return true;
    }
    report_failure(plan, follower, has_wandered);
    return false;
}

static void give_roles(Follower *follower) {
    for (int i = 1; i < follower->laid.count; i++) {
        Laid *module = &follower->laid.items[i];
        Vacancy vacancy = {.spot = module->spot};
        int links = 0;
        for (int way = 0; way < WAY_COUNT; way++) {
            int next = linked_module(follower, i, way);
            vacancy.beyond[way] = next < 0 ? NULL : &follower->laid.items[next].piece;
            links |= (next >= 0) << way;
        }
        if (role_of(links) != ROLE_NORMAL && !module->is_dead_end)
            draw_piece(follower->walk, role_of(links), &vacancy, 0, next_bits(follower), &module->piece);
    }
}

static bool add_modules(Plan *plan, const Follower *follower) {
    const Walk *walk = follower->walk;
    const Laid *last = &follower->laid.items[follower->laid.count - 1];
    if (!strewi_module_grid(plan, &walk->prefabs, walk->cells, last->highest - last->lowest + 1))
        return false;
    for (int i = 0; i < follower->laid.count; i++) {
        Piece piece = follower->laid.items[i].piece;
        piece.origin.tier -= last->lowest * walk->prefabs.module_tiers;
        strewi_assembly_add(plan, &piece);
        for (int j = 0; j < piece.prefab->sockets.count; j++) {
            PlacedSocket placed = piece_socket(&piece, &piece.prefab->sockets.items[j]);
            int next = linked_module(follower, i, placed.direction);
            if (next >= 0 && next < i)
                strewi_assembly_open(plan, strewi_assembly_joint(plan, placed));
        }
    }
    return true;
}

bool strewi_walk_follow_sockets(Plan *plan, const Walk *walk) {
    Follower follower = {strewi_arena_create(plan->arena), walk, plan_channel(plan, "walk"),
                         .budget = BASE_BUDGET + (int64_t)walk->modules.max * BUDGET_FOR_A_MODULE};
    bool is_laid = search(plan, &follower);
    if (is_laid) {
        give_roles(&follower);
        is_laid = add_modules(plan, &follower);
    }
    strewi_arena_destroy(follower.arena);
    return is_laid;
}

static uint64_t names_in(const Walk *walk, Role role, uint64_t offered) {
    uint64_t names = 0;
    for (int i = 0; i < walk->roles[role].count; i++) {
        const Prefab *module = walk->prefabs.prefabs[walk->roles[role].items[i].reference.entity];
        names |= role == ROLE_START || prefab_socket_mates(module) & offered ? prefab_socket_names(module) : 0;
    }
    return names;
}

void strewi_walk_check_mates(Reader *reader, const Walk *walk) {
    uint64_t offered = names_in(walk, ROLE_START, 0);
    for (uint64_t before = 0; before != offered;) {
        before = offered;
        offered |= names_in(walk, ROLE_NORMAL, offered) | names_in(walk, ROLE_PASSAGE, offered);
    }
    for (int role = ROLE_NORMAL; role < ROLE_COUNT; role++)
        for (int i = 0; i < walk->roles[role].count &&
                        strewi_written(walk->prefabs.layout.json, strewi_walk_layout.implied_rooms[role]);
             i++) {
            const Reference *reference = &walk->roles[role].items[i].reference;
            const Prefab *module = walk->prefabs.prefabs[reference->entity];
            if (!module->sockets.count)
                strewi_error(reader->diagnostics, reference->location,
                             "room \"%s\" has no door to be entered by; give it one", module->name);
            else if (!(prefab_socket_mates(module) & offered))
                strewi_error(reader->diagnostics, module->sockets.items[0].location,
                             "\"%s\" needs a %s socket, and no module that can be reached has one; give one to the "
                             "\"start\" or to a \"normal\" module",
                             module->name,
                             strewi_socket_names_text(reader->arena, &walk->prefabs, prefab_socket_mates(module)));
        }
}
