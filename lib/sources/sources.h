/* The sources of sites. A new one is a file here and a row in sources.c. */
#ifndef STREW_LIB_SOURCES_SOURCES_H
#define STREW_LIB_SOURCES_SOURCES_H

#include "lib/points/source.h"

/* Gives a stage the source of its rule, with that one's type and traits. It takes away a terrain that the sites do not
 * stand on. */
void strewi_source_bind(const Ruleset *ruleset, const Plan *plan, Stage *stage);

extern const SiteSource strewi_cell_source, strewi_junction_source, strewi_slab_source, strewi_roof_source,
    strewi_layer_source, strewi_run_source, strewi_corner_source, strewi_face_source, strewi_placement_source,
    strewi_area_source, strewi_path_source, strewi_room_source, strewi_stair_source, strewi_marker_source,
    strewi_gate_source, strewi_route_source, strewi_fixture_source, strewi_point_source, strewi_surface_source,
    strewi_wall_side_source, strewi_middle_source, strewi_around_source;

/* area.c: the density at which a rule's points arrive, or 0 if a demand is to set it. */
double strewi_arrival_density(const Scope *scope, const Rule *rule);

/* surface/hosts.c */

typedef struct {
    double area; /* it may be too much for hosts that are stretched */
    int64_t hosts;
} SurfaceMeasure;

/* Adds what the placements that their window owns offer to a stage on surfaces. */
void strewi_surface_measure(const Stage *stage, Points *hosts, SurfaceMeasure *measure);

/* listed.c: sites that are few enough to be listed once for the whole level. */

/* Makes an empty list the stage's state, and returns its points, which have WHOLE_SITES and data. */
Points *strewi_listed_begin(Window *window, Stage *stage);

/* Adds a site under the key of an id, or with 0 of its address. */
Site *strewi_listed_add(Points *points, Site site, uint64_t id, Pick pick);

/* Sets the stage's bounds and density from the list. */
void strewi_listed_end(Stage *stage);

void strewi_listed_list(Points *points, Bounds region);
/* The same with the rest of each run that has a site there, in the order in which they were added. */
void strewi_listed_list_runs(Points *points, Bounds region);

/* All of the plan, with a little to spare so that its far edges are inside. */
Bounds strewi_plan_bounds(const Plan *plan);

/* ground.c: standing what is off the grid on its stage's shape and terrain. */

/* Whether the rule asks for the cell under such a site. */
bool strewi_rule_needs_cell(const Rule *rule);

/* Sets the height of a frame, and tilts it as the rule says. */
void strewi_frame_ground(const Stage *stage, Point *position, Quaternion *rotation);
void strewi_site_ground(const Scope *scope, const Stage *stage, bool needs_cell, Site *site);

/* walls/linings.c: whether a stage's pattern is of furniture, along walls that another rule builds. */
bool strewi_lines_walls(const Ruleset *ruleset, const Plan *plan, const Stage *stage);

/* spans.c */

/* How the pieces of a stage that bends them meet the ground. */
Profile strewi_stage_profile(const Scope *scope, const Stage *stage, bool faces_left);

/* Gives a site, which is half-way between the ends of a span, its frame and its width. If the spine follows the ground,
 * the site is `bottom` above that. */
void strewi_span_stand(const Stage *stage, SpineSpan span, double bottom, Site *site);

#endif
