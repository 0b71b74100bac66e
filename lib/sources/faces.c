/* The faces of wall pieces, and the columns that a stack lays over them. */
#include "lib/points/clauses.h"
#include "lib/points/draws.h"
#include "lib/sources/hosts.h"
#include "lib/sources/walls/runs.h"

static inline Address address_behind(const Plan *plan, Address address) {
    if (address.kind == ADDRESS_SIDE && plan_is_square(plan)) {
        address.x += step_x(address.side);
        address.z += step_z(address.side);
    }
    address.side = opposite(address.side) & 3;
    return address;
}

static void turn_round(const Plan *plan, Site *site) {
    site->address = address_behind(plan, site->address);
    site->rotation = quaternion_multiply(site->rotation, quaternion_from_turns(2));
    site->back = site->back == BEHIND_BLOCK ? BEHIND_NOTHING : site->back;
    if (site->behind >= 0) {
        int cell = site->cell;
        site->cell = site->behind;
        site->behind = cell;
    }
}

/* The index of a row's item is 1 for the back of its host. */
static void describe(const Points *points, int first, int count, Site *sites) {
    for (Site *site = sites; site < sites + count; site++, first++) {
        strewi_hosted_site(points, first, site);
        site->item = points->hosts[first].row;
        site->height = site->height > 0 ? site->height : scope_entity(points->scope, site->host_entity)->level.size.y;
        if (points->items[first].index)
            turn_round(points->scope->plan, site);
    }
}

static void make(Points *points, unsigned columns) {
    const Stage *stage = points->stage;
    strewi_hosted_make(points, columns);
    if (!strewi_points_add_columns(points, columns & COLUMN_KEY))
        return;
    for (int row = 0; row < points->count; row++) {
        Host host = points->hosts[row];
        const Points *hosts = window_hosts(points->window, host.stage);
        Address address = address_unpack(hosts->addresses[host.row]);
        address = points->items[row].index ? address_behind(points->scope->plan, address) : address;
        address.storey = stage_lays(stage) ? ANY_INDEX : address.storey;
        uint64_t id = site_id(points->scope, address, SITE_FACE);
        /* The pieces of a column have the addresses of what they stand in front of, so several may share one. */
        bool is_column = stage_lays(hosts->stage) && hosts->stage->rule->replaces;
        points->keys[row] = stage_key(stage, is_column ? hash_join(id, hosts->keys[host.row]) : id);
    }
}

static const Describer describer = {describe, make};

static void add_faces(Points *points, Points *hosts, Bounds region) {
    const Stage *stage = points->stage;
    /* No column goes through a doorway or a hole, and a deleted override gives its faces back to its host. */
    if (!hosts->count || (stage_lays(stage) && stage_has(hosts->stage, SITES_ARE_OPEN)))
        return;
    int barred = PICK_PART | PICK_REPLACED | (hosts->stage->rule->replaces || stage_lays(stage) ? PICK_DELETED : 0);
    points_need(hosts, COLUMN_FLAGS | COLUMN_ADDRESS);
    strewi_points_reserve(points, points->count + 2 * (int64_t)hosts->count);
    for (int row = 0; row < hosts->count; row++) {
        if (hosts->picks[row].flags & barred || !bounds_contain(&region, hosts->anchors[row]))
            continue;
        for (int back = 0; back <= (hosts->flags[row] & SITE_HAS_BACK); back++) {
            points->hosts[points->count] = (Host){row, (int16_t)hosts->stage->index, (int16_t)hosts->picks[row].entity};
            points->items[points->count++] = (Item){row, back};
        }
    }
}

static void list(Points *points, Bounds region) {
    const Integers *stages = points->stage->state;
    strewi_points_begin(points, points->stage, &describer, COLUMN_HOST | COLUMN_ITEM);
    for (int i = 0; i < stages->count; i++)
        add_faces(points, window_hosts(points->window, stages->items[i]), region);
}

static bool stands_in_column(const Site *piece, Vec2 column) {
    return vec2_distance(piece->anchor, column) < piece->width / 2 + 1e-4;
}

typedef enum { ANSWER_NO, ANSWER_MAYBE, ANSWER_YES } Answer;

static bool needs_only_site(const Clause *clause) {
    return !(strewi_clause_columns(clause) & (COLUMN_HOST | COLUMN_DATA)) && !clause->test->measures_placements &&
           !formula_reads(clause->test, INPUT_FEATURE);
}

/* Whether the face of a piece that is not drawn yet will pass a stage's `where`, in the column that has `key`. */
static Answer will_pass(Window *window, const Stage *stage, const Site *face, Pick pick, uint64_t key) {
    const Scope *scope = window->scope;
    const Filter *where = &stage->rule->where;
    const Reference family = {true, pick.flags & PICK_VARIES, pick.base >= 0 ? pick.base : pick.entity, NOWHERE};
    Answer answer = ANSWER_YES;
    for (Clause *clause = where->items; where->count && clause < where->items + where->count; clause++) {
        bool some = true, all = clause->fact == FACT_RULE;
        if (clause->fact == FACT_ENTITY) {
            some = false;
            all = true;
            for (int i = 0; i < scope->ruleset->entity_count; i++)
                if (strewi_in_family(scope, family, scope_entity(scope, i))) {
                    some |= clause->set[i];
                    all &= clause->set[i];
                }
        } else if (needs_only_site(clause)) {
            some = all = strewi_site_passes(window, stage, clause, face, key);
        }
        if (!some)
            return ANSWER_NO;
        answer = all ? answer : ANSWER_MAYBE;
    }
    return answer;
}

/* Whether a piece of the same run as a host's row is known to have been replaced or deleted. */
static bool is_gone(const Points *host, int row, Address address) {
    int first, end;
    strewi_run_rows(host, row, &first, &end);
    for (int i = first; i < end; i++)
        if (host->sites[i].address.bay == address.bay && host->sites[i].address.storey == address.storey)
            return host->picks[i].flags & PICK_GONE;
    return false;
}

/* A column's key has its bay and no storey, and it goes to the lowest face that has it. On the side of a shape, that
 * bay of a lower storey may be far along the wall, where this window has no sites. */
static Answer key_is_taken(Points *sites, int row) {
    const Site *column = &sites->sites[row];
    const Stage *host = &sites->scope->stages.items[column->host_stage];
    const Points *pieces = window_hosts(sites->window, host->index);
    const int run = pieces->sites[column->item].item;
    Answer answer = ANSWER_NO;
    for (int storey = 0; host->shape && storey < column->address.storey && answer != ANSWER_YES; storey++) {
        Site face;
        Pick pick;
        if (!strewi_line_piece(sites->window, host, run, storey, column->address.bay, &face, &pick) ||
            face.height < sites->scope->ruleset->agent.height / 2 ||
            vec2_distance(face.anchor, column->anchor) < sites->stage->host_reach ||
            is_gone(pieces, column->item, face.address))
            continue;
        Answer passes = will_pass(sites->window, sites->stage, &face, pick, sites->keys[row]);
        /* A piece's back is only a site if its front is none. */
        if (face.address.side != column->address.side) {
            turn_round(sites->scope->plan, &face);
            passes =
                passes == ANSWER_NO ? will_pass(sites->window, sites->stage, &face, pick, sites->keys[row]) : ANSWER_NO;
        }
        answer = passes > answer ? passes : answer;
    }
    return answer;
}

/* The stack is fitted to the column's height, and each of its pieces takes the slot of the host at its own middle. */
static void lay_column(Points *sites, int row, Points *pieces) {
    const Scope *scope = sites->scope;
    const Site *column = &sites->sites[row];
    Points *host = window_hosts(sites->window, column->host_stage);
    int first, end;
    double bottom = INFINITY, top = -INFINITY;
    points_need(host, COLUMN_SITE | COLUMN_DATA);
    const Answer is_taken = key_is_taken(sites, row);
    if (is_taken == ANSWER_YES)
        return;
    const uint64_t key = is_taken ? hash_pair(sites->keys[row], -1, column->address.storey) : sites->keys[row];
    strewi_run_rows(host, column->item, &first, &end);
    for (int i = first; i < end; i++)
        if (stands_in_column(&host->sites[i], column->anchor)) {
            bottom = min_of(bottom, host->sites[i].position.y);
            top = max_of(top, host->sites[i].position.y +
                                  (host->sites[i].height > 0 ? host->sites[i].height : column->height));
        }
    const Stack *stack =
        strewi_stack_of(sites->window, sites->stage, column->block, floor((top - bottom) * 1e4 + 0.5) / 1e4);
    for (int index = 0; index < stack->count; index++) {
        Storey storey = stack->storeys[index];
        int under = -1;
        for (int i = first; i < end; i++)
            if (stands_in_column(&host->sites[i], column->anchor) &&
                host->sites[i].position.y < bottom + storey.bottom + storey.height / 2 &&
                (under < 0 || host->sites[i].position.y > host->sites[under].position.y))
                under = i;
        const Entity *entity = scope_entity(scope, storey.entity);
        const PatternItem *item = entity->pattern.count ? entity->pattern.items[0].items : NULL;
        if (under < 0 || host->picks[under].flags & PICK_GONE || (!item && entity_is_storey(entity)))
            continue;
        Site *site = points_add(pieces, hash_join(key, (uint64_t)index),
                                item ? pick_of(scope->ruleset, item->entity, item->varies)
                                     : pick_of(scope->ruleset, storey.entity, storey.varies));
        *site = *column;
        site->anchor = host->sites[under].anchor;
        site->position = (Point){site->anchor.x, bottom + storey.bottom, site->anchor.z};
        site->width = host->sites[under].width;
        if (stage_has(sites->stage, SITES_BEND))
            site->rotation =
                quaternion_multiply(host->sites[under].rotation,
                                    quaternion_from_turns(column->address.side - host->sites[under].address.side));
        site->height = (float)storey.height;
        site->stretch = storey.stretch;
        site->item = under;
        site->host = point_draw_key(sites, row, CHANNEL_SELECT);
        site->address.storey = host->sites[under].address.storey;
        site->flags = host->sites[under].flags & (uint8_t)~SITE_FOLLOWS;
        pieces->ranks[pieces->count - 1] = sites->ranks[row];
        memcpy(point_data(pieces, pieces->count - 1), point_data(host, under),
               (size_t)scope->ruleset->data_names.count * sizeof(float));
    }
}

static void lay(Points *sites, Bounds region, Points *pieces) {
    (void)region;
    points_need(sites, COLUMN_SITE | COLUMN_KEY | COLUMN_RANK);
    strewi_points_begin(pieces, sites->stage, NULL, WHOLE_SITES | COLUMN_RANK | COLUMN_DATA);
    for (int row = 0; row < sites->count; row++)
        lay_column(sites, row, pieces);
}

static uint64_t layer_id(const Scope *scope, const Site *site, Address address) {
    (void)site;
    return site_id(scope, address, SITE_FACE);
}

const SiteSource strewi_face_source = {strewi_hosts_prepare, list, lay, .layer_id = layer_id};
