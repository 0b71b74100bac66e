#include "lib/layout/draft/draft.h"
#include "lib/layout/maze.h"
#include "lib/layout/rooms/rooms.h"
#include "lib/layout/streets.h"
#include "lib/layout/walk/walk.h"

const LayoutType *const strewi_layout_types[] = {&strewi_maze_layout,
                                                 &strewi_drawn_layout,
                                                 &strewi_rooms_layout,
                                                 &strewi_walk_layout,
                                                 &strewi_draft_layout,
                                                 &strewi_streets_layout,
                                                 NULL};
