#include "lib/cook/demands/supply.h"

#include "lib/cook/stages.h"
#include "lib/sources/sources.h"

/* The search for hosts ends here, as the points that pass are all held. */
#define MAX_POINTS_SOUGHT 4e7

enum { ENOUGH_RIVALS = 1000, FEW_RESTING = 100, POINTS_FOR_EACH_RESTING = 8 };

typedef struct {
    const Stage *stage;
    SurfaceMeasure measure;
} Survey;

static void add_hosts(void *context, Points *hosts) {
    Survey *survey = context;
    strewi_surface_measure(survey->stage, hosts, &survey->measure);
}

static bool measure_hosts(Census *census) {
    Scope *scope = census->cook->scope;
    Stage *stage = census->stage;
    Survey survey = {.stage = stage};
    for (Stage *host = scope->stages.items; host < stage; host++)
        if (strewi_is_host(scope, stage->rule, host->rule) &&
            !strewi_stage_sweep(census->cook, host, host->bounds, (Wanted){.visit = add_hosts, .context = &survey}))
            return false;
    census->hosts = stage->rule->per == GROUP_HOST ? survey.measure.hosts : 0;
    stage->area = survey.measure.area;
    stage->host_area = census->hosts ? stage->area / (double)census->hosts : 0;
    stage->coverage = stage->area > 0 ? stage->area / bounds_area(stage->bounds) : 0;
    return true;
}

bool strewi_supply_expect(Census *census, double count) {
    Stage *stage = census->stage;
    const bool is_on_meshes = stage_has(stage, SITES_ARE_ON_MESHES);
    if (is_on_meshes && !measure_hosts(census))
        return false;
    const int per = stage->rule->per;
    /* Few of the points on a table are on its top, and far enough from the edge. */
    if (is_on_meshes && stage->rule->blocks && count < FEW_RESTING && (!per || per == GROUP_HOST))
        count *= POINTS_FOR_EACH_RESTING;
    const double cell = census->cook->ruleset->grid.cell;
    const double area = per == GROUP_HOST           ? stage->host_area
                        : per && per != GROUP_LEVEL ? min_of(stage->area, cell * cell)
                                                    : stage->area;
    stage->density = max_of(area > 0 ? count / area : 0, stage->advice.density);
    /* The size of its windows follows its density. */
    if (is_on_meshes)
        strewi_stage_link(census->cook->scope, stage);
    return true;
}

bool strewi_supply_double(Stage *stage, double max) {
    double count = 2 * stage->density * stage->area;
    /* A host may be so small that its points all compete, which takes time by the square of their number. */
    double rivals = stage->density *
                    min_of(stage->host_area > 0 ? stage->host_area : stage->area, stage->conflict * stage->conflict);
    max *= stage_has(stage, SITES_ARE_ON_MESHES) && stage->rule->blocks &&
                   max < MAX_POINTS_SOUGHT / POINTS_FOR_EACH_RESTING
               ? POINTS_FOR_EACH_RESTING
               : 1;
    bool may = count > 0 && count <= max && !(stage_has(stage, SITES_ARE_ON_MESHES) && rivals > ENOUGH_RIVALS);
    stage->density *= may ? 2 : 1;
    return may;
}

void strewi_supply_thin(Stage *stage, double max) {
    while (stage->density * stage->area > max)
        stage->density /= 2;
}

bool strewi_supply_seek_hosts(Census *census, double min) {
    const bool has_found = census->groups.count > census->hosts_found;
    census->hosts_found = census->groups.count;
    return census->groups.count < census->hosts &&
           strewi_supply_double(census->stage, has_found ? MAX_POINTS_SOUGHT : min);
}
