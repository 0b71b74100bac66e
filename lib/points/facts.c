/* A function for each row of registry/rules/facts.h. */
#include "lib/points/facts.h"

#include "lib/scope/meshes.h"

/* One row. A fact may only read the column that its row of the table names. */
typedef struct {
    const Scope *scope;
    const Shape *terrain;
    const Clause *clause;
    const Site *site;
    const Transform *frame;
    const Host *host;
    const float *data;
    const Contact *contact; /* whenever the row has one */
} Subject;

/* Words are a bit for each that applies, and names are whether the clause has one that does. */
typedef uint64_t Words;

typedef struct {
    int index, count;
} Index;

/* NOLINTBEGIN(clang-analyzer-core.NullDereference): it cannot see that the table gives each fact its column */

static bool has_name(const Clause *clause, const char *name) {
    for (int i = 0; i < clause->names.count; i++)
        if (strcmp(clause->names.items[i], name) == 0 || strcmp(clause->names.items[i], "*") == 0)
            return true;
    return false;
}

/* A corridor's shapes also answer to the words for faces, and a corner's to the letters. */
static inline Words fact_topology(Subject subject) {
    static const uint8_t also[TOPOLOGY_MASK] = {
        [TOPOLOGY_I] = TOPOLOGY_STRAIGHT, [TOPOLOGY_L] = TOPOLOGY_CORNER, [TOPOLOGY_U] = TOPOLOGY_CAP,
        [TOPOLOGY_OUTER] = TOPOLOGY_L,    [TOPOLOGY_INNER] = TOPOLOGY_L,  [TOPOLOGY_END] = TOPOLOGY_U};
    int topology = subject.site->topology;
    return (Words)1 << topology | (Words)(also[topology] > 0) << also[topology] | (Words)1 << site_hand(subject.site);
}

static inline bool fact_zone(Subject subject) {
    const Plan *plan = subject.scope->plan;
    const Site *site = subject.site;
    bool backed = site->behind >= 0 && plan->grid.cells[site->behind] & CELL_SOLID;
    return plan->zones && ((site->cell >= 0 ? plan->zones[site->cell] : 0) | (backed ? plan->zones[site->behind] : 0)) &
                              subject.clause->bits;
}

static inline bool is_in_room(Subject subject, int cell) {
    const Plan *plan = subject.scope->plan;
    return plan_room(plan, cell) >= 0 && subject.clause->set[plan->rooms.items[plan_room(plan, cell)].entity];
}

static inline bool fact_room(Subject subject) {
    const Site *site = subject.site;
    return is_in_room(subject, site->cell) || (site->type == SITE_DOORWAY && is_in_room(subject, site->behind));
}

static inline bool is_in_node(Subject subject, int cell) {
    int node = plan_node(subject.scope->plan, cell);
    return node >= 0 && subject.clause->set[node];
}

static inline bool fact_node(Subject subject) {
    const Site *site = subject.site;
    return is_in_node(subject, site->cell) || (site->type == SITE_DOORWAY && is_in_node(subject, site->behind));
}

static inline double fact_tier(Subject subject) {
    return subject.site->address.tier;
}

static inline double fact_streets(Subject subject) {
    const Plan *plan = subject.scope->plan;
    return plan_is_open(plan, subject.site->cell) ? count_bits(plan_sides(plan, subject.site->cell)) : 0;
}

static inline double fact_steps(Subject subject) {
    return strewi_plan_steps(subject.scope->plan, subject.site->cell);
}

static inline bool fact_route(Subject subject) {
    return subject.site->cell >= 0 && subject.scope->plan->marks[subject.site->cell] & MARK_ROUTE;
}

static inline bool fact_block(Subject subject) {
    const Plan *plan = subject.scope->plan;
    for (int i = 0; i < subject.clause->cells.count && subject.site->block >= 0; i++) {
        Address cell = subject.clause->cells.items[i].address;
        if (plan_block(plan, layout_index(&plan->grid, cell.x, cell.z, cell.tier)) == subject.site->block)
            return true;
    }
    return false;
}

/* NULL if the site's side has none. */
static inline const Names *sockets_of(Subject subject) {
    const Plan *plan = subject.scope->plan;
    Address address = subject.site->address;
    int index =
        address.kind == ADDRESS_SIDE
            ? table_get(&plan->socket_sides, side_hash((Cell){address.x, address.z, address.tier}, address.side))
            : -1;
    return index >= 0 ? &plan->socket_names.items[index] : NULL;
}

static inline bool fact_socket(Subject subject) {
    const Names *sockets = sockets_of(subject);
    for (int i = 0; sockets && i < sockets->count; i++)
        if (has_name(subject.clause, sockets->items[i]))
            return true;
    return false;
}

static inline bool fact_locked(Subject subject) {
    const uint16_t *doors = subject.scope->plan->doors;
    const Site *site = subject.site;
    return site->address.kind == ADDRESS_SIDE && site->cell >= 0 && doors &&
           doors[site->cell] >> site->address.side & 1;
}

static inline bool fact_marker(Subject subject) {
    return subject.site->type == SITE_MARKER &&
           has_name(subject.clause, subject.scope->plan->markers.items[subject.site->item].type);
}

static inline Index fact_storey(Subject subject) {
    return (Index){subject.site->address.storey, subject.site->storeys};
}

static inline Index fact_bay(Subject subject) {
    return (Index){subject.site->address.bay, subject.site->bays};
}

static inline double fact_side(Subject subject) {
    const Site *site = subject.site;
    return site->address.kind == ADDRESS_SHAPE && site->block >= 0
               ? site->address.z - subject.scope->plan->blocks.items[site->block].first
               : -1;
}

static inline Words fact_facing(Subject subject) {
    Vector front = quaternion_rotate(subject.frame->rotation, vector(0, 0, 1));
    return (Words)1 << (fabsf(front.x) > fabsf(front.z) ? front.x > 0 ? EAST : WEST : front.z > 0 ? SOUTH : NORTH);
}

static inline double fact_length(Subject subject) {
    return subject.site->length;
}

static inline Words fact_behind(Subject subject) {
    return (Words)1 << subject.site->back;
}

static inline double fact_angle(Subject subject) {
    return subject.site->angle;
}

static inline double fact_slope(Subject subject) {
    Vector normal = vector(0, 1, 0);
    if (subject.contact && (subject.contact->mesh || subject.contact->normal.y > 0))
        normal = subject.contact->normal;
    else if (subject.terrain)
        strewi_terrain_height(subject.terrain, vec2_of(subject.frame->position), &normal);
    return slope_of_normal(normal);
}

static const char *material_of(const Contact *contact) {
    return contact && contact->mesh ? strewi_mesh_part(contact->mesh, contact->place.triangle)->material : "";
}

static inline bool fact_material(Subject subject) {
    return has_name(subject.clause, material_of(subject.contact));
}

static inline double fact_color(Subject subject) {
    const Contact *contact = subject.contact;
    return contact && contact->mesh ? strewi_mesh_color(contact->mesh, contact->place, subject.clause->index) : NAN;
}

static inline double fact_altitude(Subject subject) {
    return subject.frame->position.y;
}

static inline double fact_x(Subject subject) {
    return subject.frame->position.x;
}

#define fact_y fact_altitude

static inline double fact_z(Subject subject) {
    return subject.frame->position.z;
}

static inline bool fact_inside(Subject subject) {
    for (int i = 0; i < subject.scope->ruleset->shape_count; i++)
        if (subject.clause->set[i] &&
            strewi_shape_contains(&subject.scope->plan->shapes[i], vec2_of(subject.frame->position)))
            return true;
    return false;
}

static inline double fact_mask(Subject subject) {
    const Scope *scope = subject.scope;
    return strewi_mask_value(&scope->plan->shapes[subject.clause->index], scope->seed,
                             vec2_of(subject.frame->position));
}

static inline bool fact_rule(Subject subject) {
    return subject.host->stage >= 0 &&
           subject.clause->set[subject.scope->stages.items[subject.host->stage].rule->name_index];
}

static inline bool fact_entity(Subject subject) {
    return subject.host->entity >= 0 && subject.clause->set[subject.host->entity];
}

static inline double fact_data(Subject subject) {
    return subject.data ? subject.data[subject.clause->index] : NAN;
}

/* From the end, -1 is the last. */
static inline int index_value(Index value, bool from_end) {
    int index = value.index == ANY_INDEX ? 0 : value.index;
    return from_end ? index - max_int(value.count, index + 1) : index;
}

#define value_of_number(input, value) (value)
#define value_of_measure(input, value) (value)
#define value_of_index(input, value) index_value(value, (input).type == INPUT_FROM_END)
#define value_of_words(input, words) (((input).clause.bits & (words)) != 0)
#define value_of_flag(input, flag) (int)((input).clause.bits >> (flag)&1)
#define value_of_names(input, matches) (matches)
#define value_of_cells(input, matches) (matches)

unsigned strewi_clause_columns(const Clause *clause) {
#define FACT_COLUMN(constant, function, name, type, sites, column, ...) COLUMN_##column,
    static const unsigned read[] = {EACH_FACT(FACT_COLUMN)};
    unsigned columns = clause->fact < FACT_NOT ? read[clause->fact] : 0;
    for (int i = 0; i < clause->inner.count; i++)
        columns |= strewi_clause_columns(&clause->inner.items[i]);
    return columns;
}

/* Its rule may have drawn others of the same names for the row itself by now. */
static inline const float *host_data(const Points *points, int row, const int *composite) {
    if (composite)
        return point_data(points, *composite);
    if (points->hosts[row].stage < 0)
        return NULL;
    Points *hosts = window_hosts(points->window, points->hosts[row].stage);
    points_need(hosts, COLUMN_DATA);
    return point_data(hosts, points->hosts[row].row);
}

static inline Subject subject_at(const Points *points, const Clause *clause, int row, const int *composite,
                                 unsigned column) {
    return (Subject){points->scope,
                     points->stage ? points->stage->terrain : NULL,
                     clause,
                     column == COLUMN_SITE ? &points->sites[row] : NULL,
                     column == COLUMN_TRANSFORM ? &points->transforms[row] : NULL,
                     column == COLUMN_HOST ? &points->hosts[row] : NULL,
                     column == COLUMN_DATA ? host_data(points, row, composite) : NULL,
                     points->columns & COLUMN_CONTACT ? &points->contacts[row] : NULL};
}

static unsigned make_column(const Rows *rows, const Clause *clause) {
    const unsigned column = strewi_clause_columns(clause);
    points_need(rows->points, column != COLUMN_DATA ? column : rows->composite ? 0 : COLUMN_HOST);
    return column;
}

void strewi_fact_read(const Rows *rows, const Input *input, double *restrict values) {
    make_column(rows, &input->clause);
    const Points *points = rows->points;
    switch (input->clause.fact) {
#define READ_ALL(constant, function, name, type, sites, column, ...)                                                   \
    case FACT_##constant:                                                                                              \
        for (int i = 0; i < rows->count; i++)                                                                          \
            values[i] = value_of_##type(*input, fact_##function(subject_at(points, &input->clause, row_at(rows, i),    \
                                                                           rows->composite, COLUMN_##column)));        \
        break;
        EACH_FACT(READ_ALL)
    default:
        break;
    }
}

/* What follows is for messages. A fact whose function only says whether it matches has a second that names it. */

static const char *joined(Arena *arena, const char *list, const char *joint, const char *item) {
    return list ? strewi_format(arena, "%s%s%s", list, joint, item) : item;
}

static const char *name_zone(Arena *arena, Subject subject) {
    const Ruleset *ruleset = subject.scope->ruleset;
    const char *names = NULL;
    for (int bit = 0; bit < ruleset->zones.count; bit++) {
        Clause one = {.bits = (uint64_t)1 << bit};
        if (fact_zone((Subject){subject.scope, .clause = &one, .site = subject.site}))
            names = joined(arena, names, " and ", ruleset->entities[ruleset->zones.items[bit]].level.name);
    }
    return names;
}

static const char *name_room(Arena *arena, Subject subject) {
    const Plan *plan = subject.scope->plan;
    const Site *site = subject.site;
    const int rooms[] = {plan_room(plan, site->cell), site->type == SITE_DOORWAY ? plan_room(plan, site->behind) : -1};
    const char *names = NULL;
    for (int i = 0; i < COUNT_OF(rooms); i++)
        if (rooms[i] >= 0)
            names = joined(arena, names, " and ",
                           scope_entity(subject.scope, plan->rooms.items[rooms[i]].entity)->level.name);
    return names;
}

static const char *name_node(Arena *arena, Subject subject) {
    const Plan *plan = subject.scope->plan;
    const Site *site = subject.site;
    const int rooms[] = {plan_room(plan, site->cell), site->type == SITE_DOORWAY ? plan_room(plan, site->behind) : -1};
    const char *names = NULL;
    for (int i = 0; i < COUNT_OF(rooms); i++)
        if (rooms[i] >= 0 && plan->grid.rooms.items[rooms[i]].node)
            names = joined(arena, names, " and ", plan->grid.rooms.items[rooms[i]].node);
    return names;
}

static const char *name_block(Arena *arena, Subject subject) {
    const Plan *plan = subject.scope->plan;
    const Site *site = subject.site;
    if (site->block < 0)
        return NULL;
    int cell = plan_block(plan, site->behind) == site->block ? site->behind : site->cell;
    return plan_block(plan, cell) != site->block
               ? "another building"
               : strewi_format(arena, "the building at %s",
                               strewi_address_text(arena, subject.scope->ruleset,
                                                   address_of_cell(layout_cell(&plan->grid, cell))));
}

static const char *name_socket(Arena *arena, Subject subject) {
    const Names *sockets = sockets_of(subject);
    const char *names = NULL;
    for (int i = 0; sockets && i < sockets->count; i++)
        names = joined(arena, names, " and ", sockets->items[i]);
    return names;
}

static const char *name_marker(Arena *arena, Subject subject) {
    (void)arena;
    return subject.site->type == SITE_MARKER ? subject.scope->plan->markers.items[subject.site->item].type : NULL;
}

static const char *name_material(Arena *arena, Subject subject) {
    (void)arena;
    return *material_of(subject.contact) ? material_of(subject.contact) : NULL;
}

static const char *name_inside(Arena *arena, Subject subject) {
    const Scope *scope = subject.scope;
    const char *names = NULL;
    for (int i = 0; i < scope->ruleset->shape_count; i++)
        if (SOLID_SHAPES >> scope->plan->shapes[i].type & 1 &&
            strewi_shape_contains(&scope->plan->shapes[i], vec2_of(subject.frame->position)))
            names = joined(arena, names, " and ", scope->ruleset->shape_names[i]);
    return names;
}

static const char *name_rule(Arena *arena, Subject subject) {
    (void)arena;
    return subject.host->stage >= 0 ? subject.scope->stages.items[subject.host->stage].rule->name : NULL;
}

static const char *name_entity(Arena *arena, Subject subject) {
    (void)arena;
    return subject.host->entity >= 0 ? scope_entity(subject.scope, subject.host->entity)->level.name : NULL;
}

/* NOLINTEND(clang-analyzer-core.NullDereference) */

static const char *words_text(Arena *arena, const Clause *clause, Words words, const char *joint) {
    const char *const *names = strewi_filter_schema.fields[clause->fact].detail, *text = NULL;
    for (int i = 0; names[i]; i++)
        text = words >> i & 1 ? joined(arena, text, joint, names[i]) : text;
    return text;
}

static const char *with_unit(Arena *arena, const Clause *clause, const char *text) {
    const char *unit = strewi_filter_schema.fields[clause->fact].unit;
    return text ? strewi_format(arena, "%s%s%s", text, unit ? " " : "", unit ? unit : "") : NULL;
}

static const char *number_text(Arena *arena, const Clause *clause, double value) {
    return isnan(value) ? NULL : with_unit(arena, clause, NUMBER_TEXT(floor(value * 1e4 + 0.5) / 1e4));
}

static const char *index_text(Arena *arena, Index value) {
    return strewi_format(arena, "%d, or %d from the end", index_value(value, false), index_value(value, true));
}

#define found_number(function) number_text(arena, subject.clause, fact_##function(subject))
#define found_measure found_number
#define found_index(function) index_text(arena, fact_##function(subject))
#define found_words(function) words_text(arena, subject.clause, fact_##function(subject), "/")
#define found_flag(function) (fact_##function(subject) ? "true" : "false")
#define found_names(function) name_##function(arena, subject)
#define found_cells found_names

const char *strewi_fact_text(Arena *arena, const Rows *row, const Clause *clause) {
    const unsigned column = make_column(row, clause);
    const Subject subject = subject_at(row->points, clause, row_at(row, 0), row->composite, column);
    switch (clause->fact) {
#define FIND_ONE(constant, function, name, type, ...)                                                                  \
    case FACT_##constant:                                                                                              \
        return found_##type(function);
        EACH_FACT(FIND_ONE)
    default:
        return NULL;
    }
}

const char *strewi_wanted_text(Arena *arena, const Scope *scope, const Clause *clause) {
    const char *text = NULL;
    for (int i = 0; i < clause->ranges.count; i++) {
        Range range = clause->ranges.items[i];
        text = joined(arena, text, " or ",
                      strewi_format(arena, range.min == range.max ? "%s" : "%s to %s", NUMBER_TEXT(range.min),
                                    NUMBER_TEXT(range.max)));
    }
    for (int i = 0; i < clause->names.count; i++)
        text = joined(arena, text, " or ", clause->names.items[i]);
    for (int i = 0; i < clause->cells.count; i++)
        text = joined(arena, text, " or ", strewi_address_text(arena, scope->ruleset, clause->cells.items[i].address));
    if (text || !clause->bits)
        return with_unit(arena, clause, text);
    return strewi_filter_schema.fields[clause->fact].detail ? words_text(arena, clause, clause->bits, " or ")
           : clause->bits & 2                               ? "true"
                                                            : "false";
}
