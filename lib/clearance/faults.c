#include "lib/clearance/faults.h"

const char *strewi_way_fault_text(int fault) {
    static const char *const texts[WAY_FAULT_COUNT] = {
        [NO_WAY_FAULT] = "it would be in the agent's way, or out of its reach",
        [WAY_CUT] = "it would cut a way",
        [WAY_COVERS_STAIR] = "it would stand on a stair or its landing",
        [WAY_COVERS_ENTRY] = "it would cover the entry",
        [WAY_COVERS_EXIT] = "it would cover the exit",
        [WAY_COVERS_KEY] = "it would cover a key",
        [WAY_COVERS_DOOR] = "it would leave no room to stand before a door",
        [WAY_COVERS_SIDE] = "it would cut a way, where that crosses the middle of an open side",
        [WAY_COVERS_STREET] = "it would cut a way, down the middle of a street",
        [WAY_FENCES_GOAL] = "it would fence in something that the agent must reach",
        [WAY_OUT_OF_REACH] = "the agent could not reach it",
        [WAY_BYPASS] = "it would open a way round a lock",
        [WAY_HOLE] = "it would leave a hole in the way"};
    return texts[fault > 0 && fault < WAY_FAULT_COUNT ? fault : NO_WAY_FAULT];
}
