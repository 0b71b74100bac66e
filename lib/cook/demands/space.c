/* For the error of a demand for furniture: how much space its room had left. */
#include "lib/clearance/clearance.h"
#include "lib/cook/demands/rooms.h"
#include "lib/operations/figures.h"

typedef struct {
    const Stage *stage;
    const Place *place;
    double taken;       /* m² of floor, by earlier stages; below 0 until it is known */
    int entity;         /* the narrowest that was tried, or -1 */
    BerthFigures berth; /* of that, with the longest stretch of any wall */
} Survey;

static double floor_taken(Points *points, const Place *place) {
    const Plan *plan = points->scope->plan;
    const ClaimList *near = strewi_obstacles_find(points->window, points->stage, place->bounds);
    double taken = 0;
    for (int i = 0; i < near->count; i++) {
        const Claim *claim = &near->items[i];
        const int cell = plan->grid.cell_count ? strewi_claim_cell(plan, claim) : -1;
        if (!claim->structural && !claim->is_clearing && bounds_contain(&place->bounds, claim->centre) &&
            plan_room(plan, cell) == place->room &&
            !stage_has(&points->scope->stages.items[claim->stage], SITES_ARE_ON_MESHES) &&
            points->scope->stages.items[claim->stage].rule->hang.max <= 0)
            taken += 4.0 * claim->half_width * claim->half_depth;
    }
    return taken;
}

static void note_dropped(void *context, Points *points, int step) {
    Survey *survey = context;
    if (points->stage != survey->stage || step < STEP_BERTH)
        return;
    survey->taken = survey->taken < 0 ? floor_taken(points, survey->place) : survey->taken;
    for (int row = 0; row < points->count; row++) {
        const Site site = point_site(points, row);
        if (points->keep[row] || !place_holds(points->scope->plan, survey->place, &site))
            continue;
        survey->entity = survey->entity < 0 ? points->picks[row].entity : survey->entity;
        if (step != STEP_BERTH)
            continue;
        BerthFigures berth = strewi_berth_figures(points, row);
        const double longest = max_of(berth.longest, survey->berth.longest);
        if (survey->berth.width <= 0 || berth.width < survey->berth.width) {
            survey->berth = berth;
            survey->entity = points->picks[row].entity;
        }
        survey->berth.longest = longest;
    }
}

const char *strewi_space_text(const Census *census, const Candidate *candidate) {
    Cook *cook = census->cook;
    Arena *arena = census->arena;
    const Plan *plan = cook->plan;
    const Place place = strewi_place_of(cook->scope, candidate);
    Survey survey = {census->stage, &place, -1, .entity = -1};
    cook->window->observer = (Observer){note_dropped, .context = &survey};
    strewi_stage_sweep(cook, census->stage, place.bounds, (Wanted){.is_one_window = true});
    cook->window->observer = (Observer){0};
    if (survey.entity < 0)
        return "";
    const Entity *entity = scope_entity(cook->scope, survey.entity);
    const Vector size = glms_vec3_sub(entity->bounds.max, entity->bounds.min);
    const Area *room = place.room >= 0 ? &plan->grid.rooms.items[place.room] : NULL;
    const char *text =
        room ? strewi_format(
                   arena, "room \"%s\" at %s has %s m² of floor, of which others take %s m²", room->entity,
                   strewi_address_text(arena, cook->ruleset,
                                       address_of_cell(layout_cell(&plan->grid, plan->rooms.items[place.room].middle))),
                   FIGURE_TEXT(room->cells.count * plan->grid.cell * plan->grid.cell), FIGURE_TEXT(survey.taken))
             : strewi_format(arena, "others take %s m² of the floor round x %s, z %s", FIGURE_TEXT(survey.taken),
                             FIGURE_TEXT(candidate->anchor.x), FIGURE_TEXT(candidate->anchor.z));
    if (survey.berth.width > 0)
        return strewi_format(
            arena, "\"%s\" needs %s m of wall, %s m deep; %s, and the longest free stretch that was found is %s m; ",
            entity->level.name, FIGURE_TEXT(survey.berth.width), FIGURE_TEXT(survey.berth.depth), text,
            FIGURE_TEXT(survey.berth.longest));
    return strewi_format(
        arena, "\"%s\" is %s by %s m; %s, and %s m² is free; ", entity->level.name, FIGURE_TEXT(size.x),
        FIGURE_TEXT(size.z), text,
        FIGURE_TEXT(max_of((room ? room->cells.count * plan->grid.cell * plan->grid.cell : bounds_area(place.bounds)) -
                               survey.taken,
                           0)));
}
