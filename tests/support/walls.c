#include "tests/support/walls.h"

#include "tests/test.h"

static const int steps[4][2] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};

int pieces_at(const Cooked *cooked, double x, double y, double z, int facing) {
    int count = 0;
    for (const Placed *placed = cooked->placed; placed < cooked->placed + cooked->count; placed++) {
        double up = y - placed->position[1], east = x - placed->position[0], south = z - placed->position[2];
        if (up < 0 || up > placed->size[1] * placed->scale[1] || placed->entity[0] > 'Z')
            continue;
        double sine = 2.0 * placed->rotation[1] * placed->rotation[3],
               cosine = 1 - 2.0 * placed->rotation[1] * placed->rotation[1];
        count += fabs(east * cosine - south * sine) < placed->size[0] * fabsf(placed->scale[0]) / 2 &&
                 fabs(east * sine + south * cosine) < placed->size[2] / 2 + 1e-3 &&
                 (facing < 0 || sine * steps[facing][0] + cosine * steps[facing][1] > 0.99);
    }
    return count;
}

void assert_closed(const Cooked *cooked, double height, double margin, bool skin) {
    enum { SAMPLES = 7 };
    StrewLayout layout = strew_layout(cooked->level);
    for (int cell = 0; cell < layout.width * layout.depth; cell++) {
        int column = layout.first_x + cell % layout.width, row = layout.first_z + cell / layout.width;
        for (int i = 0; layout.cells[cell] & STREW_OPEN && i < 4 * SAMPLES; i++) {
            int side = i / SAMPLES, wanted = !(layout.cells[cell] >> side & 1);
            double along = (layout.cell - 2 * margin) * ((i % SAMPLES + 0.4137) / SAMPLES - 0.5);
            double x = (column + 0.5 + steps[side][0] / 2.0) * layout.cell + steps[side][1] * along;
            double z = (row + 0.5 + steps[side][1] / 2.0) * layout.cell + steps[side][0] * along;
            int found = skin ? pieces_at(cooked, x, height, z, side ^ 2)
                             : pieces_at(cooked, x, height, z, side) + pieces_at(cooked, x, height, z, side ^ 2);
            if (found != wanted)
                fail_msg("side %d,%d/%c has %d pieces at %g, %g, %g", column, row, "NESW"[side], found, x, height, z);
        }
    }
}
