#include "lib/plan/flow/board.h"

Board strewi_board_make(Arena *arena, int width, int depth, int tiers, int floor_tiers) {
    const int count = width * depth * tiers;
    Board board = {width,
                   depth,
                   tiers,
                   floor_tiers,
                   {-width, 1, width, -1, width * depth, -width * depth},
                   ALLOCATE(arena, uint16_t, count),
                   ALLOCATE(arena, uint8_t, count / 8 + 2 * (int)sizeof(uint64_t)),
                   count / 64};
    for (int row = 0; row < depth * tiers; row++) {
        const bool is_rim = row % depth < RIM_CELLS || row % depth >= depth - RIM_CELLS;
        for (int x = 0; x < width; x = is_rim || x != RIM_CELLS - 1 ? x + 1 : width - RIM_CELLS)
            board_set(&board, row * width + x, OWNER_RIM);
    }
    return board;
}

void strewi_board_fill(Board *board, const Stand *stand, int owner) {
    for (int i = 0; i < stand->pose->words.count; i++) {
        const PoseWord *word = &stand->pose->words.items[i];
        int cell = board_index(board, cell_plus(stand->corner, word->first));
        for (uint64_t bits = word->cells; bits; bits >>= 1, cell++)
            if (bits & 1)
                board_set(board, cell, owner);
    }
}
