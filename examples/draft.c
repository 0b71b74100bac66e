/* Plays a draft in the terminal.
 *
 *     example_draft RULESET [SEED]    asks for each move
 *     example_draft                   plays examples/manor.jsonc by itself */
#include "strew.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char side_letters[] = "NESWUD";
enum { SIDE_COUNT = 6 };

typedef struct {
    int x, z, tier, side;
} Door;

/* The two rooms of a side may disagree: one has a blockade where the other has a wall. */
static char door_sign(const StrewDraft *draft, Door door, Door back, char wall) {
    static const char signs[] = {[STREW_DOOR_OPEN] = ' ',
                                 [STREW_DOOR_CLOSED] = 'o',
                                 [STREW_DOOR_LOCKED] = 'K',
                                 [STREW_DOOR_BLOCKADE] = 'x',
                                 [STREW_DOOR_GOAL] = 'G'};
    StrewDoor state = strew_draft_door_at(draft, door.x, door.z, door.tier, door.side);
    state = state == STREW_DOOR_NONE ? strew_draft_door_at(draft, back.x, back.z, back.tier, back.side) : state;
    if (state != STREW_DOOR_NONE)
        return signs[state];
    return strew_draft_room_at(draft, door.x, door.z, door.tier) ||
                   strew_draft_room_at(draft, back.x, back.z, back.tier)
               ? wall
               : ' ';
}

static void print_sides(const char *label, int sides) {
    printf("%s", label);
    for (int i = 0; i < (sides >= STREW_UP ? SIDE_COUNT : 4); i++)
        putchar(sides >> i & 1 ? side_letters[i] : '.');
}

static void print_room(const StrewDraft *draft, int x, int z, int tier) {
    const char *room = strew_draft_room_at(draft, x, z, tier);
    bool up = strew_draft_door_at(draft, x, z, tier, STREW_UP) != STREW_DOOR_NONE,
         down = strew_draft_door_at(draft, x, z, tier, STREW_DOWN) != STREW_DOOR_NONE;
    int letters = 8 - up - down;
    printf("%-*.*s%s%s", letters, letters, room ? room : "", up ? "^" : "", down ? "v" : "");
}

static void print_tier(const StrewDraft *draft, int tier) {
    StrewDraftState state = strew_draft_state(draft);
    if (state.tiers > 1)
        printf("\nTier %d\n", tier);
    for (int x = 0; x < state.width; x++)
        printf("%8d ", x);
    for (int z = 0; z <= state.depth; z++) {
        printf("\n   +");
        for (int x = 0; x < state.width; x++) {
            const char *wall =
                strew_draft_room_at(draft, x, z, tier) || strew_draft_room_at(draft, x, z - 1, tier) ? "----" : "    ";
            printf("%.3s%c%s+", wall,
                   door_sign(draft, (Door){x, z, tier, STREW_NORTH}, (Door){x, z - 1, tier, STREW_SOUTH}, '-'), wall);
        }
        if (z < state.depth)
            printf("\n%2d ", z);
        for (int x = 0; x <= state.width && z < state.depth; x++) {
            putchar(door_sign(draft, (Door){x, z, tier, STREW_WEST}, (Door){x - 1, z, tier, STREW_EAST}, '|'));
            print_room(draft, x, z, tier);
        }
    }
}

static void print_draft(const StrewDraft *draft) {
    StrewDraftState state = strew_draft_state(draft);
    for (int tier = state.tiers - 1; tier >= 0; tier--)
        print_tier(draft, tier);
    printf("\no closed, K locked, x blockade, G goal. Keys: %d.", state.keys);
    print_sides(" Goal doors reached ", state.reached);
    print_sides(", reachable ", state.reachable);
    print_sides(", pulled ", state.pulled);
    putchar('\n');
}

/* Returns false at the end of the input. */
static bool ask(const char *question, char *line, int size) {
    printf("%s ", question);
    return fflush(stdout) == 0 && fgets(line, size, stdin);
}

static bool ask_move(const StrewDraft *draft, Door *door, int *take) {
    StrewOffer offers[STREW_MOST_OFFERS];
    char line[64];
    int count = 0;
    while (!count) {
        if (!ask("Door to open, as in 2,8/N:", line, sizeof line))
            return false;
        char *rest;
        door->x = (int)strtol(line, &rest, 10);
        door->z = (int)strtol(rest + (*rest == ','), &rest, 10);
        door->tier = *rest == ',' ? (int)strtol(rest + 1, &rest, 10) : 0;
        door->side = 0;
        for (int i = 0; i < SIDE_COUNT; i++)
            door->side |= (strchr(rest, side_letters[i]) || strchr(rest, "neswud"[i])) << i;
        if (!(count = strew_draft_offers_at(draft, door->x, door->z, door->tier, door->side, offers)))
            puts("That door cannot be opened.");
    }
    for (int i = 0; i < count; i++) {
        printf("  %d: %-16s", i, offers[i].room);
        print_sides("doors ", offers[i].doors);
        printf(", keys %d\n", offers[i].keys);
    }
    if (count > 1 && !ask("Room to take:", line, sizeof line))
        return false;
    *take = count > 1 ? (int)strtol(line, NULL, 10) : 0;
    return true;
}

/* Opens the northernmost door, and takes the room with most doors. */
static bool choose_move(const StrewDraft *draft, Door *door, int *take) {
    StrewDraftState state = strew_draft_state(draft);
    StrewOffer offers[STREW_MOST_OFFERS];
    for (int i = 0; i < state.width * state.depth * state.tiers * SIDE_COUNT; i++) {
        int column = i / SIDE_COUNT / state.tiers;
        *door = (Door){column % state.width, column / state.width, i / SIDE_COUNT % state.tiers, 1 << i % SIDE_COUNT};
        int count = strew_draft_offers_at(draft, door->x, door->z, door->tier, door->side, offers);
        for (int offer = 0, max = 0; offer < count; offer++) {
            int score = 0;
            for (int side = 0; side < SIDE_COUNT; side++)
                score += offers[offer].doors >> side & 1;
            *take = score > max ? offer : *take;
            max = score > max ? score : max;
        }
        if (count)
            return true;
    }
    return false;
}

static void print_diagnostics(StrewDiagnostics *diagnostics) {
    for (int i = 0; i < strew_diagnostic_count(diagnostics); i++)
        (void)fputs(strew_diagnostic(diagnostics, i).text, stderr);
    strew_diagnostics_clear(diagnostics);
}

/* Returns false if a move that it chose itself failed. */
static bool play(StrewDraft *draft, bool asks, StrewDiagnostics *diagnostics) {
    while (strew_draft_state(draft).outcome == STREW_STILL_OPEN) {
        Door door = {0};
        int take = 0;
        if (asks)
            print_draft(draft);
        if (!(asks ? ask_move : choose_move)(draft, &door, &take))
            break;
        bool moved = strew_draft_move_at(draft, door.x, door.z, door.tier, door.side, take, diagnostics);
        print_diagnostics(diagnostics);
        if (!moved && !asks)
            return false;
        /* A game would now destroy the objects of `removed`, and spawn those of `added` from their batches. */
        StrewChanges changes = strew_draft_changes(draft);
        if (moved)
            printf("Move %d: %d placements removed, %d added.\n", strew_draft_state(draft).move_count,
                   changes.removed_count, changes.added_count);
    }
    static const char *const outcomes[] = {"Still open", "Won", "Lost"};
    putchar('\n');
    print_draft(draft);
    printf("%s. A save takes %d bytes.\n", outcomes[strew_draft_state(draft).outcome],
           (int)strew_level_blob(strew_draft_level(draft), NULL, 0));
    return true;
}

int main(int count, char **arguments) {
    StrewDiagnostics *diagnostics = strew_diagnostics_create();
    StrewCookOptions options = {.has_seed = count > 2, .seed = count > 2 ? strtoll(arguments[2], NULL, 10) : 0};
    StrewRuleset *ruleset = strew_load_file(count > 1 ? arguments[1] : "examples/manor.jsonc", NULL, diagnostics);
    StrewDraft *draft = strew_draft_start(ruleset, &options, diagnostics);
    print_diagnostics(diagnostics);
    bool played = draft && play(draft, count > 1, diagnostics);
    strew_draft_free(draft);
    strew_ruleset_free(ruleset);
    strew_diagnostics_free(diagnostics);
    return played ? EXIT_SUCCESS : EXIT_FAILURE;
}
