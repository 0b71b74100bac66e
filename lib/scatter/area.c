#include "lib/scatter/area.h"

#include "lib/edits/edits.h"
#include "lib/sites/sites.h"

#define LATTICE 8.0 /* metres; changing it changes every scatter */

typedef struct {
    double area;
    Site *blanks; /* for each tier, what its sites start as */
} Scatter;

/* With "spacing": "size" alone, enough darts that few gaps for the smallest variant are left. */
static double density_by_size(const Cook *cook, const Rule *rule) {
    double least = INFINITY;
    for (int i = 0; i < cook->ruleset->entity_count; i++) {
        const Entity *entity = cook_entity(cook, i);
        double own = entity->spacing > 0 ? entity->spacing : entity->level.size.x;
        least = rule->places[i] && own > 0 ? lesser(least, own) : least;
    }
    least *= lesser(fabs(rule->variation.scale.axes[0].least), fabs(rule->variation.scale.axes[0].most));
    return lesser(4 / (least * least), 1e4);
}

static void prepare(Cook *cook, Stage *stage) {
    const Rule *rule = stage->rule;
    const LevelLayout *grid = &cook->plan.grid;
    Scatter *scatter = stage->source = ALLOCATE(cook->arena, Scatter, 1);
    stage->bounds = stage->shape       ? stage->shape->bounds
                    : grid->cell_count ? strewi_layout_bounds(&cook->plan)
                                       : ground_everywhere();
    scatter->area = stage->shape       ? strewi_shape_area(stage->shape)
                    : grid->cell_count ? grid->cell_count * grid->cell * grid->cell
                                       : INFINITY;
    scatter->blanks = ALLOCATE(cook->arena, Site, most_of(grid->tiers, 1));
    for (int tier = 0; tier < most_of(grid->tiers, 1); tier++)
        scatter->blanks[tier] = site_at(SITE_AREA, (Address){0, 0, 0, ANY_INDEX, (uint8_t)tier, ADDRESS_POINT, 0},
                                        (Point){0, tier * grid->height, 0}, NO_ROTATION);
    stage->density = rule_packs(rule) ? 0.75 / (rule->spacing.distance * rule->spacing.distance)
                     : rule->density > 0 || !rule->spacing.by_size ? rule->density
                                                                   : density_by_size(cook, rule);
}

void strewi_area_expect(const Cook *cook, Stage *stage, double count) {
    double area = ((const Scatter *)stage->source)->area, cell = cook->ruleset->grid.cell;
    area = stage->rule->per && stage->rule->per != GROUP_LEVEL ? lesser(area, cell * cell) : area;
    stage->density = area > 0 ? count / area : 0;
}

bool strewi_area_double(Stage *stage, double most) {
    double count = 2 * stage->density * ((const Scatter *)stage->source)->area;
    bool may = count > 0 && count <= most;
    stage->density *= may ? 2 : 1;
    return may;
}

static inline void add_point(Rows *rows, const Site *blank, int x, int z, int bay, Spot spot, uint64_t key,
                             uint64_t rank) {
    Site *site = rows_add(rows, key, NO_PICK);
    *site = *blank;
    site->address.x = x;
    site->address.z = z;
    site->address.bay = bay;
    site->anchor.x = site->position.x = spot.x;
    site->anchor.z = site->position.z = spot.z;
    rows->ranks[rows->count - 1] = rank;
}

/* Over the layout, only the points on open cells stay. */
static void stand_points(const Cook *cook, const Stage *stage, Rows *rows) {
    const Plan *plan = &cook->plan;
    if (stage->shape || !plan->grid.cell_count) {
        for (int row = 0;
             row < rows->count && (stage->terrain || stage->needs_cell || (stage->shape && stage->shape->level != 0));
             row++)
            strewi_site_ground(cook, stage, &rows->sites[row]);
        return;
    }
    for (int row = 0; row < rows->count; row++) {
        Site *site = &rows->sites[row];
        int cell = strewi_plan_cell_at(plan, site->anchor, site->address.tier);
        rows->keep[row] = plan_is_open(plan, cell) && !plan_is_stair(plan, cell);
        site_set_cell(plan, site, cell);
    }
    strewi_rows_compact(rows);
}

static uint64_t tier_hash(uint64_t hash, int tier) {
    return hash_join(hash, (uint64_t)tier);
}

static void add_packed(Worker *worker, const Stage *stage, Region region, const Site *blank, Rows *rows) {
    int tier = blank->address.tier;
    uint64_t channel = tier_hash(stage->channels[CHANNEL_SELECT], tier), hash = tier_hash(stage->hash, tier);
    bool covered = !stage->shape || strewi_shape_cover(stage->shape, region) == COVER_ALL;
    strewi_spaced_points(&worker->spaced, channel, stage->rule->spacing.distance, region);
    for (const SpacedPoint *point = worker->spaced.points.items;
         worker->spaced.points.count && point < worker->spaced.points.items + worker->spaced.points.count; point++) {
        uint64_t key = hash_pair(hash, point->x, point->z);
        if (covered || strewi_shape_contains(stage->shape, point->spot))
            add_point(rows, blank, point->x, point->z, 0, point->spot, key, draw_bits(channel, key));
    }
}

static inline Region square_at(int x, int z) {
    return (Region){{x * LATTICE, z * LATTICE}, {(x + 1) * LATTICE, (z + 1) * LATTICE}};
}

static inline uint32_t lateness_of(uint64_t bits) {
    return (uint32_t)(bits * 0x9e3779b97f4a7c15U >> 32);
}

static inline Spot spot_in(Region square, uint64_t bits) {
    return (Spot){square.least.x + (double)(uint32_t)bits * (LATTICE * 0x1p-32),
                  square.least.z + (double)(uint32_t)(bits >> 32) * (LATTICE * 0x1p-32)};
}

/* A point of a re-rolled region moves within its square and that region, so that none enters or leaves. */
static Spot reroll_spot(const Cook *cook, const Stage *stage, Region square, Site site, uint64_t bits) {
    enum { MOST_TRIES = 32 };
    Spot spot = site.anchor = spot_in(square, bits);
    uint64_t salt = strewi_reroll_salt(cook, stage, &site);
    for (int attempt = 0; salt && attempt < MOST_TRIES; attempt++) {
        site.anchor = spot_in(square, bits = hash_join(bits, salt));
        if (strewi_reroll_salt(cook, stage, &site) == salt)
            return site.anchor;
    }
    return spot;
}

static void add_arrivals(const Cook *cook, const Stage *stage, Region region, const Site *blank, int x, int z,
                         bool covered, Rows *rows) {
    Region square = square_at(x, z);
    double expected = stage->density * LATTICE * LATTICE;
    /* Asking about a whole square only pays if it has several points. */
    Cover cover = covered ? COVER_ALL : expected < 2 ? COVER_PART : strewi_shape_cover(stage->shape, square);
    uint64_t hash = hash_pair(tier_hash(stage->hash, blank->address.tier), x, z),
             channel = stage->channels[CHANNEL_SELECT];
    int certain = cover == COVER_ALL && region_covers(region, square) ? floor_to_int(expected) : 0;
    for (int bay = 0; cover != COVER_NONE && bay < expected; bay++) {
        uint64_t key = hash_join(hash, (uint64_t)bay), bits = draw_bits(channel, key);
        uint32_t lateness = lateness_of(bits);
        Spot spot = stage->edits.rerolled ? reroll_spot(cook, stage, square, *blank, bits) : spot_in(square, bits);
        if (bay < certain || (bay + lateness * 0x1p-32 < expected && region_holds(&region, spot) &&
                              (cover == COVER_ALL || strewi_shape_contains(stage->shape, spot))))
            add_point(rows, blank, x, z, bay, spot, key, (uint64_t)bay << 32 | lateness);
    }
}

double strewi_area_density_for(const Cook *cook, const Stage *stage, uint64_t key, const Site *site) {
    enum { MOST_BAYS = 1 << 20 };
    int x = floor_to_int(site->anchor.x / LATTICE), z = floor_to_int(site->anchor.z / LATTICE);
    const Site *blank = &((const Scatter *)stage->source)->blanks[site->address.tier];
    uint64_t hash = hash_pair(tier_hash(stage->hash, site->address.tier), x, z),
             bits = draw_bits(stage->channels[CHANNEL_SELECT], key);
    Spot spot = stage->edits.rerolled ? reroll_spot(cook, stage, square_at(x, z), *blank, bits)
                                      : spot_in(square_at(x, z), bits);
    for (int bay = 0; bay < MOST_BAYS && spot_distance(spot, site->anchor) == 0; bay++)
        if (hash_join(hash, (uint64_t)bay) == key)
            return (bay + lateness_of(bits) * 0x1p-32) / (LATTICE * LATTICE);
    return 0;
}

static void add_pinned(Worker *worker, const Stage *stage, Region region, Rows *rows) {
    const Cook *cook = worker->cook;
    const Site *blanks = ((const Scatter *)stage->source)->blanks;
    strewi_pinned_points(worker, stage, region);
    for (int i = 0; i < worker->numbers.count; i++) {
        const Edit *edit = cook_edit(cook, worker->numbers.items[i]);
        if (edit->tier < most_of(cook->plan.grid.tiers, 1) &&
            (!stage->shape || strewi_shape_contains(stage->shape, edit->spot)))
            add_point(rows, &blanks[edit->tier], 0, 0, 0, edit->spot, edit->key, 0);
    }
    stand_points(cook, stage, rows);
}

static void add_sites(Worker *worker, const Stage *stage, Region region, Rows *rows) {
    const LevelLayout *grid = &worker->cook->plan.grid;
    Cover cover = stage->shape ? strewi_shape_cover(stage->shape, region) : COVER_ALL;
    for (int tier = 0; cover != COVER_NONE && tier < (stage->shape ? 1 : most_of(grid->tiers, 1)); tier++) {
        const Site *blank = &((const Scatter *)stage->source)->blanks[tier];
        if (rule_packs(stage->rule)) {
            add_packed(worker, stage, region, blank, rows);
            continue;
        }
        for (int z = floor_to_int(region.least.z / LATTICE); z * LATTICE < region.most.z; z++)
            for (int x = floor_to_int(region.least.x / LATTICE); x * LATTICE < region.most.x; x++)
                add_arrivals(worker->cook, stage, region, blank, x, z, cover == COVER_ALL, rows);
    }
    stand_points(worker->cook, stage, rows);
}

const SiteSource strewi_area_source = {prepare, add_sites, .pinned_sites = add_pinned};
