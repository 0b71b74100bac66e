/* Greyboxes for tests of layouts and gameplay, and ways to read what was made of them. */
#ifndef STREW_TESTS_SUPPORT_DUNGEON_H
#define STREW_TESTS_SUPPORT_DUNGEON_H

#include "tests/support/verifier.h"
#include "tests/test.h"

/* A whole ruleset, given the fields of its layout, its locks, and its rules and entities beside these. */
#define DUNGEON_WITH(layout, locks, rules, entities)                                                                   \
    "{'strew':1,'layout':{" layout "},'locks':{" locks "},'entities':{"                                                \
    "'tile':{'kind':'floor'},'Wall':{'kind':'wall','size':[4,4,0.4]},'post':{'kind':'cap','size':[0.6,4,0.6]},"        \
    "'Arch':{'kind':'wall','size':[4,4,0.4],'gap':[2,2.6],'instead':'Wall'},"                                          \
    "'door':{'kind':'door'},'key':{'kind':'key'},'crate':{'kind':'prop'},'guard':{'kind':'enemy'},"                    \
    "'vault':{'kind':'room','cells':[3,3],'type':'treasure'},'lair':{'kind':'room','cells':[3,3],'type':'boss'},"      \
    "'ell':{'kind':'room','cells':['..#','...','...']}," entities "},'rules':{"                                        \
    "'walls':{'on':'wall','place':'Wall'},'posts':{'on':'corner','place':'post'}," rules "}}"
#define DUNGEON(layout, locks, rules) DUNGEON_WITH(layout, locks, rules, "")
#define MAZE "'type':'maze','cells':[11,11],"
#define DRAWN(rows) "'type':'drawn','map':[" rows "],"
#define LOCK(name, fields) "'" name "':{'door':'door','key':'key'," fields "},"

static inline int cell_at(const Cooked *cooked, int x, int z, int tier) {
    StrewLayout layout = strew_layout(cooked->level);
    return (tier * layout.depth + z) * layout.width + x;
}

static inline int cell_under(const Cooked *cooked, const Placed *placed) {
    return cell_at(cooked, (int)(placed->position[0] / 4), (int)(placed->position[2] / 4),
                   (int)(placed->position[1] / 4));
}

static inline bool area_has(StrewArea area, int cell) {
    for (int i = 0; i < area.cell_count; i++)
        if (area.cells[i] == cell)
            return true;
    return false;
}

/* The entity of a cell's room, or "". */
static inline const char *room_of(const Cooked *cooked, int cell) {
    for (int i = 0; i < strew_layout(cooked->level).room_count; i++)
        if (area_has(strew_room(cooked->level, i), cell))
            return strew_room(cooked->level, i).entity;
    return "";
}

/* The first of a cell's zones, or "". */
static inline const char *zone_of(const Cooked *cooked, int cell) {
    for (int i = 0; i < strew_layout(cooked->level).zone_count; i++)
        if (area_has(strew_zone(cooked->level, i), cell))
            return strew_zone(cooked->level, i).entity;
    return "";
}

/* Fills `steps` with each cell's distance from the entry, or -1, and returns how many cells can be reached. */
static inline int measure_steps(const Cooked *cooked, int *steps) {
    StrewLayout layout = strew_layout(cooked->level);
    int count = layout.width * layout.depth * layout.tiers, reached = 1;
    for (int cell = 0; cell < count; cell++)
        steps[cell] = cell == layout.entry ? 0 : -1;
    for (int distance = 0; distance < reached; distance++)
        for (int way = 0; way < 6 * count; way++) {
            int other = subject_step(&(Subject){.layout = layout}, way / 6, way % 6);
            if (steps[way / 6] == distance && layout.cells[way / 6] >> way % 6 & 1 && other >= 0 && steps[other] < 0) {
                steps[other] = distance + 1;
                reached++;
            }
        }
    return reached;
}

/* Runs the statement that follows for each placement of a rule. */
#define EACH_PLACED(placed_name, cooked, rule_name)                                                                    \
    for (const Placed *(placed_name) = (cooked).placed; (placed_name) < (cooked).placed + (cooked).count;              \
         (placed_name)++)                                                                                              \
        if (strcmp((placed_name)->rule, rule_name) == 0)

#endif
