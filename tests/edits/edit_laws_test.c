/* The laws of hand edits, on random sequences of edits to random rulesets. A model remembers what the artist has been
 * promised, and each step is judged from the cooked levels, the messages and the file's bytes alone.
 *
 * STREW_SEEDS is the number of sequences, and STREW_FIRST_SEED the first. */
#include "tests/support/cooking.h"
#include "tests/support/files.h"
#include "tests/support/random_levels.h"
#include "tests/test.h"

#include <inttypes.h>
#include <stdio.h>

enum { QUICK_SHARE = 80, STEPS = 12, NAME_SIZE = 64, LONGEST_FILE = 1 << 20 };

/* Metres from a placement to its site, at most. */
#define REACH 2.3

/* An entry of the edit file. */
typedef struct {
    char name[NAME_SIZE];
    const char *rule;
    uint64_t key; /* 0 for a region and for the layout */
    bool is_pinned, is_deleted, is_frozen;
    int plan; /* the seed of the plan that it was last edited on */
    bool is_rectangle;
    int cells[4];
} Entry;

typedef struct {
    int sequence;
    Dice dice;
    RandomLevel level;
    char path[512];
    int seed, frozen_plan; /* the second is -1 while the layout is not frozen */
    Cooked cooked;
    Entry entries[STEPS];
    int entry_count;
    char log[4000];
} Model;

typedef struct {
    int sequences, made[STREW_UNDO + 1], refused, pins_held, pins_lost, seeds_broken;
} Totals;
static Totals totals;

static const char *const action_names[] = {"delete", "swap", "nudge", "pin", "reroll", "freeze", "clear", "undo"};

static char *file_text(const Model *model) {
    char *text = calloc(LONGEST_FILE, 1);
    FILE *file = fopen(model->path, "rb");
    assert_non_null(text);
    if (file) {
        assert_true(fread(text, 1, LONGEST_FILE, file) < LONGEST_FILE);
        fclose(file);
    }
    return text;
}

/* Leaves the ruleset beside its edits, so that the command can take a fault up. */
static void save_ruleset(const Model *model) {
    char path[600], *text = calloc(sizeof model->level.text + 16, 1);
    assert_non_null(text);
    snprintf(text, sizeof model->level.text + 16, "{'strew': 1, %s", model->level.text + 1);
    restore_quotes(text);
    snprintf(path, sizeof path, "%.*s.jsonc", (int)(strlen(model->path) - strlen(".edits.jsonc")), model->path);
    must_write_text(path, text);
    free(text);
}

static void require(const Model *model, bool holds, const char *law, const char *detail) {
    if (holds)
        return;
    fprintf(stderr, "%s%s\n", model->log, detail);
    fail_msg("sequence %d, in %s: %s", model->sequence, model->path, law);
}

static void note(Model *model, const char *format, ...) {
    size_t used = strlen(model->log);
    va_list values;
    va_start(values, format);
    vsnprintf(model->log + used, sizeof model->log - used, format, values);
    va_end(values);
}

static const char *key_text(uint64_t key, char text[NAME_SIZE]) {
    snprintf(text, NAME_SIZE, "%016" PRIx64, key);
    return text;
}
#define KEY_TEXT(key) key_text(key, (char[NAME_SIZE]){0})

static StrewCookOptions options_for(int seed) {
    return (StrewCookOptions){.has_seed = true, .seed = seed, .threads = 1};
}

static Cooked cook_seed(const Model *model, int seed) {
    StrewCookOptions options = options_for(seed);
    return try_cook(&options, "%s", model->level.text);
}

static int plan_of(const Model *model, int seed) {
    return model->level.has_one_plan ? 0 : model->frozen_plan >= 0 ? model->frozen_plan : seed;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_in_both(const Placed *placed, const Cooked *other, double tolerance) {
    return cooked_find(other, placed->key) && placed_same(placed, cooked_find(other, placed->key), tolerance);
}

/* Whether a line along a side of the first box parts it from the second, give or take a centimetre. */
static bool is_parted(const Placed *a, const Placed *b) {
    for (int axis = 0; axis < 3; axis++) {
        double origin[3], tip[3], min = INFINITY, max = -INFINITY;
        placed_point(a, 0, a->size[1] / 2, 0, origin);
        placed_point(a, axis ? 0 : a->size[0] / 2, a->size[1] / (axis == 1 ? 1 : 2), axis == 2 ? a->size[2] / 2 : 0,
                     tip);
        double half = hypot(hypot(tip[0] - origin[0], tip[1] - origin[1]), tip[2] - origin[2]);
        for (int corner = 0; corner < 8; corner++) {
            double point[3], along = 0;
            placed_point(b, b->size[0] * ((corner & 1) - 0.5), b->size[1] * (float)(corner >> 1 & 1),
                         b->size[2] * ((corner >> 2) - 0.5), point);
            for (int i = 0; i < 3; i++)
                along += (point[i] - origin[i]) * (tip[i] - origin[i]) / half;
            min = fmin(min, along);
            max = fmax(max, along);
        }
        if (min > half - 0.01 || max < 0.01 - half)
            return true;
    }
    return false;
}

static bool is_upright_solid(const Placed *placed) {
    return starts_with(placed->entity, "solid") && placed->rotation[0] == 0 && placed->rotation[2] == 0;
}

static void check_solids(const Model *model, const Cooked *cooked) {
    for (const Placed *a = cooked->placed; a < cooked->placed + cooked->count; a++)
        for (const Placed *b = a + 1; is_upright_solid(a) && b < cooked->placed + cooked->count; b++)
            if (is_upright_solid(b) && !is_parted(a, b) && !is_parted(b, a))
                require(model, false, "two solids overlap", KEY_TEXT(a->key));
}

static void check_tiles(const Model *model) {
    int count = 0, first = model->level.first_cell < 0 ? -4 : -1, last = model->level.first_cell < 0 ? 4 : 2;
    for (int x = first; x <= last; x++)
        for (int z = first; z <= last; z++) {
            StrewCookOptions options = options_for(model->seed);
            options.has_tile = true;
            options.tile_x = x;
            options.tile_z = z;
            Cooked tile = cook_ruleset(model->cooked.ruleset, &options);
            for (int i = 0; i < tile.count; i++)
                require(model, is_in_both(&tile.placed[i], &model->cooked, 1e-4), "a tile differs from the whole",
                        KEY_TEXT(tile.placed[i].key));
            count += tile.count;
            cooked_free(&tile);
        }
    require(model, count == model->cooked.count, "the tiles lack a part of the whole", "");
}

/* The message of the warning whose source line has the key, or NULL. */
static const char *warning_of(const Cooked *cooked, uint64_t key) {
    char line[NAME_SIZE];
    snprintf(line, sizeof line, "; it is kept\n      \"%016" PRIx64, key);
    const char *found = strstr(cooked->messages, line);
    while (found && found > cooked->messages && found[-1] != '\n')
        found--;
    return found;
}

static bool says(const char *warning, const char *reason) {
    return strstr(warning, reason) && strstr(warning, reason) < strchr(warning, '\n');
}

static bool is_structure(const Placed *placed) {
    static const char *const rules[] = {"ground", "mosaics", "walls",   "panels", "frames", "posts",  "pillars",
                                        "iron",   "windows", "columns", "arches", "ring",   "screens"};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (strcmp(placed->rule, rules[i]) == 0)
            return true;
    return false;
}

/* Law 3. */
static void check_pins(const Model *model, const Cooked *other, int seed) {
    bool slides = model->level.has_moving_walls;
    for (const Entry *entry = model->entries; entry < model->entries + model->entry_count; entry++) {
        const Placed *here = entry->is_pinned && !entry->is_deleted ? cooked_find(&model->cooked, entry->key) : NULL;
        if (!here || warning_of(&model->cooked, entry->key))
            continue;
        const Placed *there = cooked_find(other, entry->key);
        const char *warning = warning_of(other, entry->key);
        bool same_plan = plan_of(model, seed) == plan_of(model, model->seed);
        *(warning ? &totals.pins_lost : &totals.pins_held) += 1;
        if (warning) {
            require(model,
                    (says(warning, "left the plan") && (!same_plan || slides)) || says(warning, "cut a way") ||
                        says(warning, "overlap structure") || says(warning, "overlap another pin") ||
                        says(warning, "round a lock") || says(warning, "must be finishable") ||
                        says(warning, "cannot be finished") || says(warning, "cover the exit") ||
                        says(warning, "leave a hole in the way") || says(warning, "stand before a door") ||
                        says(warning, "deletes what it stands on"),
                    "a pin is lost for no lawful reason", warning);
            continue;
        }
        require(model, there && strcmp(there->entity, here->entity) == 0, "a pin is lost in silence", entry->name);
        bool follows = is_structure(here) || starts_with(here->entity, "on") || strcmp(here->rule, "banners") == 0 ||
                       strcmp(here->rule, "shelves") == 0 || strcmp(here->rule, "torches") == 0 ||
                       strcmp(here->rule, "flames") == 0;
        bool is_free = strcmp(here->rule, "crates") == 0 || strcmp(here->rule, "rocks") == 0 ||
                       strcmp(here->rule, "bushes") == 0 || strcmp(here->rule, "tables") == 0;
        if ((same_plan && !(slides && follows)) || is_free)
            require(model,
                    placed_same(here, there, 1e-4) || strcmp(here->rule, "houses") == 0 ||
                        (follows && strstr(model->level.text, "'panels'")),
                    "a pin has another pose on another seed", entry->name);
    }
}

/* A level that fails only with its edits must say which it is. */
static bool check_failure(const Model *model, const Cooked *failed, int seed) {
    if (failed->level)
        return true;
    char *text = file_text(model);
    remove(model->path);
    Cooked plain = cook_seed(model, seed);
    must_write_text(model->path, *text ? text : "{\"edits\": {}}");
    const char *place = strstr(failed->messages, "error");
    for (const char *line = failed->messages; (line = strstr(line, ".edits.jsonc:")); line++)
        place = starts_with(line + strcspn(line, " "), " error") ? NULL : place;
    require(model, !plain.level || !place, "an edit breaks a seed, and no error names it", failed->messages);
    totals.seeds_broken += plain.level != NULL;
    cooked_free(&plain);
    free(text);
    return false;
}

static bool is_well_inside(const Entry *region, const Placed *placed) {
    return placed->position[0] > 4 * region->cells[0] + REACH &&
           placed->position[0] < 4 * region->cells[2] + 4 - REACH &&
           placed->position[2] > 4 * region->cells[1] + REACH &&
           placed->position[2] < 4 * region->cells[3] + 4 - REACH && placed->position[1] < 3.5 &&
           strcmp(placed->rule, "layout") != 0;
}

/* Law 2. What is frozen is the same in both levels, but for one placement and, if there is one, all that could stand on
 * it or be laid beside it. */
static void check_frozen(const Model *model, const Cooked *other, const Entry *cleared, uint64_t edited) {
    for (const Entry *region = model->entries; region < model->entries + model->entry_count; region++) {
        if (!region->is_frozen || !region->is_rectangle || region->rule || region == cleared ||
            region->plan != plan_of(model, model->seed))
            continue;
        for (int i = 0; i < model->cooked.count + other->count; i++) {
            bool is_here = i < model->cooked.count;
            const Placed *placed = is_here ? &model->cooked.placed[i] : &other->placed[i - model->cooked.count];
            bool may_follow =
                is_structure(placed) || starts_with(placed->entity, "on") || strcmp(placed->rule, "banners") == 0;
            if (!is_well_inside(region, placed) || placed->key == edited || (edited && may_follow) ||
                is_in_both(placed, is_here ? other : &model->cooked, 1e-4))
                continue;
            bool is_own = false;
            for (int j = 0; j < model->entry_count; j++)
                is_own |= model->entries[j].key == placed->key;
            bool slides = may_follow && model->level.has_moving_walls;
            require(model,
                    slides || (is_own && edited) || strstr(other->messages, "is not used") ||
                        strstr(model->cooked.messages, "is not used"),
                    "a frozen region has changed", KEY_TEXT(placed->key));
        }
    }
}

static void try_other_seed(Model *model, bool moves) {
    int seed = dice_roll(&model->dice, 50);
    note(model, "%s seed %d\n", moves ? "go to" : "look at", seed);
    Cooked other = cook_seed(model, seed);
    if (check_failure(model, &other, seed)) {
        check_pins(model, &other, seed);
        check_solids(model, &other);
        if (plan_of(model, seed) == plan_of(model, model->seed))
            check_frozen(model, &other, NULL, 0);
    }
    if (moves && other.level) {
        cooked_free(&model->cooked);
        model->cooked = other;
        model->seed = seed;
    } else {
        cooked_free(&other);
    }
}

static Entry *find_entry(Model *model, const Entry *like) {
    for (Entry *entry = model->entries; entry < model->entries + model->entry_count; entry++)
        if (strcmp(entry->name, like->name) == 0 &&
            (entry->rule && like->rule ? strcmp(entry->rule, like->rule) == 0 : entry->rule == like->rule))
            return entry;
    return NULL;
}

/* Returns the undo text, or NULL and the reasons. A refusal must leave the file as it was. */
static char *make_edit(Model *model, StrewEdit edit, bool in_tile, char reasons[1000]) {
    StrewCookOptions options = options_for(model->seed);
    StrewDiagnostics *list = strew_diagnostics_create();
    char *before = file_text(model);
    options.has_tile = in_tile;
    char *undo = strew_edit(model->cooked.ruleset, &options, &edit, list), *after = file_text(model);
    reasons[0] = '\0';
    for (int i = 0; i < strew_diagnostic_count(list); i++)
        snprintf(reasons + strlen(reasons), 1000 - strlen(reasons), "%s\n", strew_diagnostic(list, i).message);
    note(model, "--seed %d \"%s\" %s %s %.3f %.3f %.3f %.0f --rule %s%s: %s\n", model->seed,
         edit.target ? edit.target : "", action_names[edit.action], edit.entity ? edit.entity : "", edit.nudge[0],
         edit.nudge[1], edit.nudge[2], edit.turn, edit.rule ? edit.rule : "-", in_tile ? " --tile 0,0" : "",
         undo ? "made" : "refused");
    require(model, undo || (*reasons && strcmp(before, after) == 0), "a refusal wrote, or gave no reason", reasons);
    strew_diagnostics_free(list);
    free(before);
    free(after);
    return undo;
}

static void check_hash(Model *model, const char *law) {
    Cooked again = cook_seed(model, model->seed);
    require(model, again.level && strew_level_hash(again.level) == strew_level_hash(model->cooked.level), law,
            again.messages);
    cooked_free(&again);
}

/* Law 2. Both ways of taking an edit back give the level that there was, and the edit can then be made again. */
static void check_taking_back(Model *model, StrewEdit edit, const char *undo, bool is_new) {
    char reasons[1000];
    bool clears = is_new && dice_roll(&model->dice, 2);
    char *redo = make_edit(model,
                           clears ? (StrewEdit){STREW_CLEAR, edit.target, .rule = edit.rule}
                                  : (StrewEdit){STREW_UNDO, .undo = undo},
                           false, reasons);
    require(model, redo, "an edit cannot be taken back", reasons);
    check_hash(model, "taking an edit back gives another level");
    char *again = make_edit(model, (StrewEdit){STREW_UNDO, .undo = redo}, false, reasons);
    require(model, again, "an edit cannot be redone", reasons);
    strew_text_free(again);
    strew_text_free(redo);
}

/* Laws 1 and 4. */
static void check_effect(Model *model, StrewEdit edit, const Placed *was, const Cooked *after) {
    const Placed *now = was ? cooked_find(after, was->key) : NULL;
    require(model, after->level, "an edit was made with which the level does not cook", after->messages);
    if (edit.action == STREW_PIN || edit.action == STREW_FREEZE)
        require(model, strew_level_hash(after->level) == strew_level_hash(model->cooked.level),
                "a pin or a freeze has changed the level", after->messages);
    if (!was || edit.action == STREW_CLEAR)
        return;
    require(model, (now == NULL) == (edit.action == STREW_DELETE), "the edited placement is there or gone amiss", "");
    if (edit.action == STREW_SWAP)
        require(model, now && strcmp(now->entity, edit.entity) == 0, "a swap gave another entity", "");
    for (int axis = 0; now && edit.action == STREW_NUDGE && axis < 3; axis += 2)
        require(model, fabs(now->position[axis] - was->position[axis] - edit.nudge[axis]) < 1e-3,
                "a nudge went elsewhere", "");
}

static void remember(Model *model, Entry *entry, StrewEdit edit, const Entry *like) {
    if (edit.action == STREW_CLEAR) {
        model->frozen_plan = strcmp(entry->name, "layout") == 0 ? -1 : model->frozen_plan;
        *entry = model->entries[--model->entry_count];
        return;
    }
    if (!entry)
        *(entry = &model->entries[model->entry_count++]) = *like;
    if (strcmp(entry->name, "layout") == 0 && model->frozen_plan < 0)
        model->frozen_plan = model->seed;
    entry->is_pinned |= edit.action == STREW_PIN || edit.action == STREW_NUDGE || edit.action == STREW_SWAP;
    entry->is_deleted |= edit.action == STREW_DELETE;
    entry->is_frozen |= edit.action == STREW_FREEZE;
    entry->plan = plan_of(model, model->seed);
}

static void apply(Model *model, StrewEdit edit, Entry like) {
    char reasons[1000];
    Entry *entry = find_entry(model, &like);
    const Placed *was = like.key ? cooked_find(&model->cooked, like.key) : NULL;
    edit.target = like.name;
    edit.rule = like.rule;
    char *undo = make_edit(model, edit, edit.action == STREW_FREEZE && !dice_roll(&model->dice, 3), reasons);
    if (!undo) {
        bool keeps = edit.action == STREW_PIN || edit.action == STREW_FREEZE;
        require(model, !keeps || strstr(reasons, " nothing in "), "a pin or a freeze is refused", reasons);
        totals.refused++;
        return;
    }
    totals.made[edit.action]++;
    if (entry && strstr(reasons, "under another seed"))
        *entry = like;
    Cooked after = cook_seed(model, model->seed);
    check_effect(model, edit, was, &after);
    check_solids(model, &after);
    bool redraws = !like.key && (edit.action == STREW_REROLL || edit.action == STREW_CLEAR) &&
                   !(edit.action == STREW_CLEAR && like.is_frozen && !strstr(model->log, "reroll"));
    if (!redraws)
        check_frozen(model, &after, edit.action == STREW_CLEAR ? entry : NULL, like.key);
    if (strcmp(undo, "{}") != 0 && dice_roll(&model->dice, 2))
        check_taking_back(model, edit, undo, !entry && edit.action != STREW_CLEAR);
    if (entry || edit.action != STREW_CLEAR)
        remember(model, entry, edit, &like);
    cooked_free(&model->cooked);
    model->cooked = after;
    strew_text_free(undo);
}

static void edit_placement(Model *model) {
    static const char *const props[] = {"solid_rock", "solid_barrel", "solid_orc", "table", "grass"};
    static const char *const walls[] = {"Cracked", "Window", "Arch", "mosaic"};
    static const StrewAction actions[] = {STREW_PIN,  STREW_PIN,    STREW_NUDGE, STREW_NUDGE,
                                          STREW_SWAP, STREW_REROLL, STREW_DELETE};
    Dice *dice = &model->dice;
    const Placed *placed = &model->cooked.placed[dice_roll(dice, model->cooked.count)];
    for (int tries = dice_roll(dice, 12); tries > 0 && is_structure(placed); tries--)
        placed = &model->cooked.placed[dice_roll(dice, model->cooked.count)];
    const Placed *again = model->entry_count && !dice_roll(dice, 4)
                              ? cooked_find(&model->cooked, model->entries[dice_roll(dice, model->entry_count)].key)
                              : NULL;
    placed = again ? again : placed;
    StrewEdit edit = {.action = actions[dice_roll(dice, 7)]};
    bool is_loose = !is_structure(placed) && !starts_with(placed->entity, "on") && strcmp(placed->rule, "layout") != 0;
    if (edit.action == STREW_SWAP)
        edit.entity = is_structure(placed) ? walls[dice_roll(dice, 4)]
                      : is_loose           ? props[dice_roll(dice, 5)]
                                           : "on_tray";
    if (edit.action == STREW_NUDGE) {
        double max = is_loose ? 1 + 4 * !dice_roll(dice, 4) : 0.3;
        edit.nudge[0] = round(dice_between(dice, -max, max) * 100) / 100;
        edit.nudge[2] = round(dice_between(dice, -max, max) * 100) / 100;
        edit.turn = dice_roll(dice, 3) ? 0 : 30;
    }
    Entry like = {.key = placed->key};
    key_text(placed->key, like.name);
    apply(model, edit, like);
}

static void edit_region(Model *model) {
    static const char *const rules[] = {"crates", "rocks", "bushes", "tables", "torches", "walls", "foes", "windows"};
    Dice *dice = &model->dice;
    const RandomLevel *level = &model->level;
    Entry like = {.is_rectangle = dice_roll(dice, 4) > 0};
    for (int axis = 0; axis < 2; axis++) {
        like.cells[axis] = level->first_cell + dice_roll(dice, level->cells - 2);
        like.cells[axis + 2] = like.cells[axis] + 1 + dice_roll(dice, level->cells - 2);
    }
    snprintf(like.name, sizeof like.name, "%d,%d to %d,%d", like.cells[0], like.cells[1], like.cells[2], like.cells[3]);
    if (!like.is_rectangle && !level->has_rooms) {
        snprintf(like.name, sizeof like.name, "shape %s", dice_roll(dice, 2) ? "field" : "road");
    } else if (!like.is_rectangle) {
        StrewLayout layout = strew_layout(model->cooked.level);
        int cell = strew_room(model->cooked.level, dice_roll(dice, layout.room_count)).cells[0];
        snprintf(like.name, sizeof like.name, "room %d,%d,%d", layout.first_x + cell % layout.width,
                 layout.first_z + cell / layout.width % layout.depth, cell / layout.width / layout.depth);
    }
    const Entry *old = model->entry_count ? &model->entries[dice_roll(dice, model->entry_count)] : NULL;
    if (old && !old->key && strcmp(old->name, "layout") != 0 && !dice_roll(dice, 3)) {
        memcpy(like.name, old->name, sizeof like.name);
        memcpy(like.cells, old->cells, sizeof like.cells);
        like.is_rectangle = old->is_rectangle;
    }
    like.rule = rules[dice_roll(dice, 8)];
    like.rule = !dice_roll(dice, 2) && cooked_count(&model->cooked, like.rule, NULL) ? like.rule : NULL;
    apply(model, (StrewEdit){.action = dice_roll(dice, 3) ? STREW_FREEZE : STREW_REROLL}, like);
}

static void take_step(Model *model) {
    int roll = dice_roll(&model->dice, 20);
    if (roll < 10 && model->cooked.count)
        edit_placement(model);
    else if (roll < 15)
        edit_region(model);
    else if (roll < 17 && model->entry_count)
        apply(model, (StrewEdit){.action = STREW_CLEAR}, model->entries[dice_roll(&model->dice, model->entry_count)]);
    else if (roll == 17 && !model->level.has_one_plan)
        apply(model, (StrewEdit){.action = STREW_FREEZE}, (Entry){.name = "layout"});
    else
        try_other_seed(model, true);
    try_other_seed(model, false);
}

static void run_sequence(Model *model, int sequence, const char *edits) {
    *model = (Model){sequence, {(uint64_t)sequence * 0x9e3779b97f4a7c15U}, .frozen_plan = -1};
    snprintf(model->path, sizeof model->path, STREW_SCRATCH_FOLDER "/%s", edits);
    must_write_text(model->path, "{\"edits\": {\n}}");
    while (!model->cooked.level) {
        cooked_free(&model->cooked);
        random_level(&model->dice, edits, &model->level);
        if (sequence % 3 == 2)
            random_formulas_add(&model->dice, &model->level);
        save_ruleset(model);
        model->cooked = cook_seed(model, model->seed = dice_roll(&model->dice, 50));
        require(model, model->cooked.ruleset, "the ruleset does not load", model->cooked.messages);
    }
    for (int step = 0; step < STEPS; step++)
        take_step(model);
    check_tiles(model);
    cooked_free(&model->cooked);
    totals.sequences++;
}

static int setting(const char *name, int otherwise) {
    const char *written = getenv(name);
    return written ? (int)strtol(written, NULL, 10) : otherwise;
}

static void random_edits_keep_every_law(void **state) {
    (void)state;
    int first = setting("STREW_FIRST_SEED", 0), count = setting("STREW_SEEDS", QUICK_SHARE);
    char edits[NAME_SIZE];
    static Model model;
    snprintf(edits, sizeof edits, "edit_laws_%d.edits.jsonc", first);
    for (int sequence = first; sequence < first + count; sequence++)
        run_sequence(&model, sequence, edits);
    print_message("%d sequences:", totals.sequences);
    for (int action = 0; action < STREW_UNDO; action++) {
        print_message(" %d %s,", totals.made[action], action_names[action]);
        assert_true(totals.made[action] > 0 || totals.sequences < 20);
    }
    print_message(" %d refused; on other seeds %d pins held, %d were lost and %d cooks failed by an edit\n",
                  totals.refused, totals.pins_held, totals.pins_lost, totals.seeds_broken);
    assert_true(totals.pins_held >= 4 * totals.pins_lost || totals.sequences < 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_edits_keep_every_law)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
