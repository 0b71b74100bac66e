#include "lib/plan/cave/cave.h"
#include "lib/plan/draft/draft.h"
#include "lib/plan/floorplan/floorplan.h"
#include "lib/plan/flow/flow.h"
#include "lib/plan/maze/maze.h"
#include "lib/plan/rooms/rooms.h"
#include "lib/plan/streets/streets.h"
#include "lib/plan/walk/walk.h"

const LayoutType *const strewi_layout_types[] = {
    &strewi_maze_layout,    &strewi_drawn_layout,     &strewi_rooms_layout, &strewi_walk_layout, &strewi_draft_layout,
    &strewi_streets_layout, &strewi_floorplan_layout, &strewi_cave_layout,  &strewi_flow_layout, NULL};
