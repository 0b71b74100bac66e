/* Sites that earlier placements offer: the placements themselves, and the faces of wall pieces. */
#include "lib/cook/steps.h"
#include "lib/edits/edits.h"
#include "lib/sites/runs.h"

static void prepare(Cook *cook, Stage *stage) {
    Integers *hosts = stage->source = ALLOCATE(cook->arena, Integers, 1);
    stage->bounds = ground_nowhere();
    for (const Stage *host = cook->stages.items; host < stage; host++)
        for (int i = 0; i < stage->rule->hosts.count; i++)
            if (host->rule == &cook->ruleset->rules.items[stage->rule->hosts.items[i]]) {
                PUSH(cook->arena, *hosts, host->index);
                stage->bounds = region_join(stage->bounds, host->bounds);
                stage->density = greater(stage->density, host->density);
            }
}

static Site *add_hosted(const Cook *cook, const Stage *stage, Rows *rows, const Rows *host, int host_stage, int row,
                        uint64_t id) {
    Site *site = rows_add(rows, stage_key(stage, id), NO_PICK);
    *site = host->sites[row];
    site->host = row_whole_key(host, row);
    site->host_stage = (int16_t)host_stage;
    site->deleted_by = row_deleted_by(cook, host, row);
    site->host_entity = (int16_t)host->picks[row].entity;
    site->flags &= stage->rule->replaces ? (uint8_t)~SITE_FOLLOWS : 0;
    for (int i = 0; i < rows->data_count; i++)
        row_data(rows, rows->count - 1)[i] = row_data(host, row)[i];
    return site;
}

/* Most hosts fail on their entity, which can be told before their sites are copied. */
static const Clause *entity_clause(const Worker *worker, const Stage *stage) {
    const Filter *where = &stage->rule->where;
    for (int i = 0; i < where->count && !worker->watch && !stage->rule->edits.count; i++)
        if (where->items[i].fact == FACT_ENTITY)
            return &where->items[i];
    return NULL;
}

/* A deleted host still offers its sites, so that no demand is lost and no `every` shifts. */
static inline bool offers(Worker *worker, const Stage *stage, const Clause *clause, const Rows *host, int row,
                          const Region *region) {
    if (host->picks[row].flags & PICK_REPLACED || !region_holds(region, host->sites[row].anchor))
        return false;
    if (!clause || clause->set[host->picks[row].entity])
        return true;
    worker->tallies[stage->index].dropped[least_of((int)(clause - stage->rule->where.items), STEP_CLAUSES - 1)] +=
        region_holds(&worker->window, host->sites[row].anchor);
    return false;
}

static void add_placements(Worker *worker, const Stage *stage, Region region, Rows *rows) {
    const Integers *hosts = stage->source;
    const Clause *clause = entity_clause(worker, stage);
    /* A part is only a host for a rule that asks for entities. */
    bool takes_parts = strewi_filter_find(&stage->rule->where, FACT_ENTITY);
    for (int i = 0; i < hosts->count; i++) {
        const Rows *host = &worker->kept[hosts->items[i]];
        for (int row = 0; row < host->count; row++) {
            if ((!takes_parts && host->picks[row].flags & PICK_PART) ||
                !offers(worker, stage, clause, host, row, &region))
                continue;
            Site *site = add_hosted(worker->cook, stage, rows, host, hosts->items[i], row, host->keys[row]);
            site->position = host->poses[row].position;
            site->rotation = host->poses[row].rotation;
        }
    }
}

static void turn_round(const Plan *plan, Site *site) {
    if (site->address.kind == ADDRESS_SIDE && !plan->grid.junctions) {
        site->address.x += step_x(site->address.side);
        site->address.z += step_z(site->address.side);
    }
    site->address.side = opposite(site->address.side) & 3;
    site->rotation = quaternion_multiply(site->rotation, quaternion_from_turns(2));
    site->back = site->back == BEHIND_BLOCK ? BEHIND_NOTHING : site->back;
    if (site->behind >= 0) {
        int cell = site->cell;
        site->cell = site->behind;
        site->behind = cell;
    }
}

static void add_face(Worker *worker, const Stage *stage, Rows *rows, int host_stage, int row, bool back) {
    const Cook *cook = worker->cook;
    const Rows *host = &worker->kept[host_stage];
    Site *site = add_hosted(cook, stage, rows, host, host_stage, row, 0);
    site->item = row;
    site->height = site->height > 0 ? site->height : cook_entity(cook, site->host_entity)->level.size.y;
    if (back)
        turn_round(&cook->plan, site);
    Address address = site->address;
    address.storey = stage->lays ? ANY_INDEX : address.storey;
    /* The pieces of a column have the addresses of what they stand in front of, so several may share one. */
    const Stage *hosting = &cook->stages.items[host_stage];
    uint64_t id = site_id(cook, address, SITE_FACE);
    rows->keys[rows->count - 1] =
        stage_key(stage, hosting->lays && hosting->rule->replaces ? hash_join(id, site->host) : id);
}

/* A piece is replaced once, so of its two faces only the first that passes is a site; and a stack has one site for a
 * whole column, which a plinth does not decide. */
static void keep_one_each(Worker *worker, const Stage *stage, Rows *rows) {
    if (!stage->rule->replaces)
        return;
    strewi_table_clear(&worker->seen);
    for (int row = 0; row < rows->count; row++) {
        Site site = rows->sites[row];
        site.address.side &= 1;
        uint64_t id = stage->lays ? strewi_group_of(worker->cook, &site, GROUP_COLUMN) : site.host;
        bool tall = !stage->lays || site.height >= worker->cook->ruleset->agent.height / 2;
        rows->keep[row] = tall && (stage->manual || table_get(&worker->seen, id) < 0) &&
                          !(stage->lays && table_get(&worker->seen, rows->keys[row]) >= 0);
        if (rows->keep[row]) {
            strewi_table_set(worker->arena, &worker->seen, id, 0);
            strewi_table_set(worker->arena, &worker->seen, rows->keys[row], 0);
        }
    }
    strewi_rows_compact(rows);
}

/* A deleted override gives its faces back to its host, and no column goes through a doorway or a hole. */
static bool has_faces(const Stage *stage, const Stage *hosting, const Rows *host, int row) {
    if (host->picks[row].flags & PICK_DELETED && (hosting->rule->replaces || stage->lays))
        return false;
    return !stage->lays || host->sites[row].type != SITE_DOORWAY;
}

static void add_faces(Worker *worker, const Stage *stage, Region region, Rows *rows) {
    const Integers *hosts = stage->source;
    const Clause *clause = entity_clause(worker, stage);
    for (int i = 0; i < hosts->count; i++) {
        const Rows *host = &worker->kept[hosts->items[i]];
        for (int row = 0; row < host->count && !(host->picks[row].flags & PICK_PART); row++)
            for (int back = 0; back <= (host->sites[row].flags & SITE_HAS_BACK); back++)
                if (has_faces(stage, &worker->cook->stages.items[hosts->items[i]], host, row) &&
                    offers(worker, stage, clause, host, row, &region))
                    add_face(worker, stage, rows, hosts->items[i], row, back);
    }
}

/* The pieces of a column's run, in every storey, are next to one another among their host's rows. */
static void find_run_rows(const Rows *host, int row, int *first, int *end) {
    for (*first = row; *first > 0 && host->sites[*first - 1].run == host->sites[row].run;)
        --*first;
    for (*end = row;
         *end < host->count && host->sites[*end].run == host->sites[row].run && !(host->picks[*end].flags & PICK_PART);)
        ++*end;
}

static bool stands_in_column(const Site *piece, Spot column) {
    return spot_distance(piece->anchor, column) < piece->width / 2 + 1e-4;
}

/* The stack is fitted to the column's height, and each of its pieces takes the slot of the host at its own middle. */
static void lay_column(Worker *worker, const Stage *stage, const Rows *sites, int row, Rows *pieces) {
    const Cook *cook = worker->cook;
    const Site *column = &sites->sites[row];
    const Rows *host = &worker->kept[column->host_stage];
    int first, end;
    double bottom = INFINITY, top = -INFINITY;
    find_run_rows(host, column->item, &first, &end);
    for (int i = first; i < end; i++)
        if (stands_in_column(&host->sites[i], column->anchor)) {
            bottom = lesser(bottom, host->sites[i].position.y);
            top = greater(top, host->sites[i].position.y +
                                   (host->sites[i].height > 0 ? host->sites[i].height : column->height));
        }
    Fit stack = strewi_stack_fit(worker, stage, column->block, floor((top - bottom) * 1e4 + 0.5) / 1e4);
    for (int index = 0; index < stack.count; index++) {
        Storey storey = strewi_stack_storey(cook, stage, column->block, &stack, index);
        int under = -1;
        for (int i = first; i < end; i++)
            if (stands_in_column(&host->sites[i], column->anchor) &&
                host->sites[i].position.y < bottom + storey.bottom + storey.height / 2 &&
                (under < 0 || host->sites[i].position.y > host->sites[under].position.y))
                under = i;
        const Entity *entity = cook_entity(cook, storey.entity);
        const PatternItem *item = entity->pattern.count ? entity->pattern.items[0].items : NULL;
        if (under < 0 || host->picks[under].flags & PICK_GONE || (!item && entity_is_storey(entity)))
            continue;
        Site *site = rows_add(pieces, hash_join(sites->keys[row], (uint64_t)index),
                              item ? pick_of(item->entity, item->varies) : pick_of(storey.entity, storey.varies));
        *site = *column;
        site->anchor = host->sites[under].anchor;
        site->position = (Point){site->anchor.x, bottom + storey.bottom, site->anchor.z};
        site->width = host->sites[under].width;
        site->height = (float)storey.height;
        site->stretch = storey.stretch;
        site->item = under;
        site->host = row_draw_key(cook, stage, sites, row, CHANNEL_SELECT);
        site->address.storey = host->sites[under].address.storey;
        site->flags = host->sites[under].flags & (uint8_t)~SITE_FOLLOWS;
        pieces->ranks[pieces->count - 1] = sites->ranks[row];
        memcpy(row_data(pieces, pieces->count - 1), row_data(host, under), (size_t)pieces->data_count * sizeof(float));
    }
}

static void lay_columns(Worker *worker, const Stage *stage, Region region, const Rows *sites, Rows *pieces) {
    (void)region;
    for (int row = 0; row < sites->count; row++)
        lay_column(worker, stage, sites, row, pieces);
}

/* A column's piece also replaces the others whose slots it covers. One that it does not, it overlaps. */
void strewi_faces_covered(Worker *worker, const Stage *stage, const Site *site) {
    const Rows *host = &worker->kept[site->host_stage];
    int first = 0, end = 0;
    worker->numbers.count = 0;
    PUSH(worker->arena, worker->numbers, site->item);
    if (stage->lays)
        find_run_rows(host, site->item, &first, &end);
    for (int i = first; i < end; i++) {
        const Site *piece = &host->sites[i];
        double middle = piece->position.y + piece->height / 2;
        if (middle >= site->position.y && middle < site->position.y + site->height &&
            spot_distance(piece->anchor, site->anchor) + piece->width / 2 < site->width / 2 + 0.01)
            PUSH(worker->arena, worker->numbers, i);
    }
}

void strewi_faces_replace(Worker *worker, const Stage *stage, const Rows *rows) {
    for (int row = 0; row < rows->count; row++) {
        const Site *site = &rows->sites[row];
        if (rows->picks[row].flags & PICK_DELETED)
            continue;
        strewi_faces_covered(worker, stage, site);
        for (int i = 0; i < worker->numbers.count; i++)
            worker->kept[site->host_stage].picks[worker->numbers.items[i]].flags |= PICK_REPLACED;
    }
    const Integers *hosts = stage->source;
    for (int i = 0; i < hosts->count && rows->count; i++) {
        Rows *host = &worker->kept[hosts->items[i]];
        for (int row = host->count - 1; row >= 0 && host->picks[row].flags & PICK_PART; row--)
            host->picks[row].flags |= host->picks[host->picks[row].whole].flags & PICK_REPLACED;
    }
}

const SiteSource strewi_placement_source = {prepare, .sites = add_placements};
const SiteSource strewi_face_source = {prepare, add_faces, lay_columns, .thin = keep_one_each};
