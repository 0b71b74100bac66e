#include "lib/layout/maze.h"

const LayoutType *const strewi_layout_types[] = {&strewi_maze_layout, &strewi_drawn_layout, NULL};
