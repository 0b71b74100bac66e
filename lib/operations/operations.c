#include "lib/operations/operations.h"

/* Every operation, in the order in which a stage runs those that it needs. */
static const Instruction instructions[] = {
    {PHASE_FIND_PINS, &strewi_find_pins},

    {PHASE_FILTER, &strewi_only_pins},
    {PHASE_FILTER, &strewi_filter},
    {PHASE_FILTER, &strewi_one_face_each},
    {PHASE_FILTER, &strewi_thin_sites},
    {PHASE_FILTER, &strewi_drop_bare},
    {PHASE_FILTER, &strewi_drop_buried},

    {PHASE_SELECT, &strewi_thin_to_density},
    {PHASE_SELECT, &strewi_chance},
    {PHASE_SELECT, &strewi_demand},
    {PHASE_SELECT, &strewi_prefer},
    {PHASE_SELECT, &strewi_favour},

    {PHASE_PLACE, &strewi_lay},
    {PHASE_PLACE, &strewi_line},
    {PHASE_PLACE, &strewi_thin_pieces},
    {PHASE_PLACE, &strewi_pick},
    {PHASE_PLACE, &strewi_draw_constrained},
    {PHASE_PLACE, &strewi_draw_variants},
    {PHASE_PLACE, &strewi_suit_pins},
    {PHASE_PLACE, &strewi_clip_runs},
    {PHASE_PLACE, &strewi_thin_runs},
    {PHASE_PLACE, &strewi_inherit_deletion},
    {PHASE_PLACE, &strewi_drop_empty},
    {PHASE_PLACE, &strewi_turn_to_arms},
    {PHASE_PLACE, &strewi_favour_rerolled},
    {PHASE_PLACE, &strewi_match_pins},
    {PHASE_PLACE, &strewi_find_footprint},
    {PHASE_PLACE, &strewi_yield_layer},
    {PHASE_PLACE, &strewi_material},
    {PHASE_PLACE, &strewi_data},
    {PHASE_PLACE, &strewi_pose},
    {PHASE_PLACE, &strewi_fit_arms},
    {PHASE_PLACE, &strewi_fit_slot},
    {PHASE_PLACE, &strewi_ride_hosts},
    {PHASE_PLACE, &strewi_furnish},
    {PHASE_PLACE, &strewi_thin_furniture},
    {PHASE_PLACE, &strewi_back_up},
    {PHASE_PLACE, &strewi_seat},
    {PHASE_PLACE, &strewi_rest},
    {PHASE_PLACE, &strewi_keep_on_terrain},
    {PHASE_PLACE, &strewi_seal},

    {PHASE_PLACE, &strewi_check_ladders},
    {PHASE_PLACE, &strewi_keep_clear},
    {PHASE_PLACE, &strewi_try_runs_alone},
    {PHASE_PLACE, &strewi_drop_broken_runs},
    {PHASE_PLACE, &strewi_thin_crowd},
    {PHASE_PLACE, &strewi_keep_ways},
    {PHASE_PLACE, &strewi_keep_room_ways},
    {PHASE_PLACE, &strewi_give_way},
    {PHASE_PLACE, &strewi_drop_broken_runs},

    {PHASE_FINISH, &strewi_apply_edits},
    {PHASE_FINISH, &strewi_replace_faces},
    {PHASE_FINISH, &strewi_clip},
    {PHASE_FINISH, &strewi_hold_layer},
    {PHASE_FINISH, &strewi_add_parts},
    {PHASE_FINISH, &strewi_ride_composites},

    {PHASE_PLACE_PINS, &strewi_choose_pins},
    {PHASE_PLACE_PINS, &strewi_find_footprint},
    {PHASE_PLACE_PINS, &strewi_yield_layer},
    {PHASE_PLACE_PINS, &strewi_pose_pins},
    {PHASE_PLACE_PINS, &strewi_ride_hosts},
    {PHASE_PLACE_PINS, &strewi_furnish},
    {PHASE_PLACE_PINS, &strewi_back_up},
    {PHASE_PLACE_PINS, &strewi_seat},
    {PHASE_PLACE_PINS, &strewi_keep_on_terrain},
    {PHASE_PLACE_PINS, &strewi_seal},

    {PHASE_PLACE_PINS, &strewi_check_ladders},
    {PHASE_PLACE_PINS, &strewi_keep_clear},
    {PHASE_PLACE_PINS, &strewi_part_pins},
    {PHASE_PLACE_PINS, &strewi_keep_ways},
    {PHASE_PLACE_PINS, &strewi_keep_room_ways},
    {PHASE_PLACE_PINS, &strewi_give_way},
};

void strewi_stage_compile(const Scope *scope, Stage *stage) {
    stage->operations.count = 0;
    stage->halo = 0;
    for (const Instruction *next = instructions; next < instructions + COUNT_OF(instructions); next++) {
        if ((next->phase == PHASE_PLACE_PINS && !stage->edits.pinned) || !next->operation->applies(scope, stage))
            continue;
        PUSH(scope->arena, stage->operations, next);
        stage->halo += next->operation->reach && !stage->is_confined ? next->operation->reach(stage) : 0;
    }
}

void strewi_operations_run(Points *points, Phase first, Phase last) {
    const Stage *stage = points->stage;
    for (int i = 0; i < stage->operations.count; i++)
        if (stage->operations.items[i]->phase >= first && stage->operations.items[i]->phase <= last)
            operation_run(stage->operations.items[i]->operation, points);
}
