#include "tests/support/readers.h"

#include "base/hash.h"
#include "strew.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PATH = 1024, MAX_POLLS = 24, MAX_PLACEMENTS = 3000 };

typedef struct {
    const char *bytes; /* with a NUL after them */
    size_t size;
    const char *scratch;
    StrewDiagnostics *diagnostics;
    int polls;
} Feed;

static void require(const Feed *feed, bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "expected that %s\n", what);
    for (int i = 0; i < strew_diagnostic_count(feed->diagnostics); i++)
        fputs(strew_diagnostic(feed->diagnostics, i).text, stderr);
    abort();
}

static const char *path_of(const Feed *feed, const char *name, char path[LONGEST_PATH]) {
    (void)snprintf(path, LONGEST_PATH, "%s/%s", feed->scratch, name);
    return path;
}

static void save(const Feed *feed, const char *name) {
    char path[LONGEST_PATH];
    FILE *file = fopen(path_of(feed, name, path), "wb");
    require(feed, file && fwrite(feed->bytes, 1, feed->size, file) == feed->size && fclose(file) == 0,
            "the scratch folder can be written");
}

/* A valid ruleset may ask for hours of work, and cancelling it tests that too. */
static bool is_still_small(void *context, double share) {
    (void)share;
    return ++((Feed *)context)->polls < MAX_POLLS;
}

/* The fuzzer limits memory. */
static bool ran_out_of_memory(const Feed *feed) {
    int last = strew_diagnostic_count(feed->diagnostics) - 1;
    return strstr(strew_diagnostic(feed->diagnostics, last).message, "not enough memory") != NULL;
}

static void export_level(const Feed *feed, const StrewLevel *level) {
    static const char *const names[] = {"out.glb", "out.gltf", "out.usda", "out.tscn", "out.geo", "out.csv", "out.svg"};
    uint64_t bits = hash_mix(feed->size);
    char own[LONGEST_PATH], other[LONGEST_PATH];
    const char *paths[] = {path_of(feed, "out.strew", own), path_of(feed, names[index_of(bits, 7)], other)};
    StrewExportOptions options = {.instanced = (bits & 3) == 1,
                                  .merge = (bits & 3) == 2,
                                  .compress = (bits & 4) != 0,
                                  .simplify = bits & 8 ? 0.5 : 0};
    if (!strew_export(level, paths, 2, &options, feed->diagnostics))
        return;
    char *difference = strew_diff(own, own, false, feed->diagnostics);
    require(feed, difference || ran_out_of_memory(feed), "a level file reads back");
    strew_text_free(difference);
}

static StrewRuleset *load(const Feed *feed, const char *text, size_t size) {
    char path[LONGEST_PATH];
    return strew_load_memory(text, size, path_of(feed, "ruleset.jsonc", path), NULL, feed->diagnostics);
}

static bool cook(Feed *feed, const char *text, size_t size) {
    StrewRuleset *ruleset = load(feed, text, size);
    if (!ruleset)
        return false;
    StrewCookOptions options = {.threads = 1, .progress = is_still_small, .context = feed};
    StrewLevel *level = strew_cook(ruleset, &options, feed->diagnostics);
    bool cooked = level != NULL;
    if (cooked && strew_placement_count(level) < MAX_PLACEMENTS)
        export_level(feed, level);
    strew_level_free(level);
    strew_ruleset_free(ruleset);
    return cooked;
}

/* In the rulesets below ' stands for ". */
static const char *requote(char *text) {
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return text;
}

static bool cook_quoted(Feed *feed, char *text) {
    return cook(feed, requote(text), strlen(text));
}

static bool feed_ruleset(Feed *feed) {
    return cook(feed, feed->bytes, feed->size);
}

static bool feed_pattern(Feed *feed) {
    static const StrewWidth widths[] = {{"A", 1}, {"B", 2.5}, {"C", 0.3}, {"Wall", 4}};
    static const char *const fits[] = {NULL, "stretch", "whole", "space"};
    uint64_t bits = hash_mix(feed->size);
    char *text = strew_pattern(&(StrewPatternOptions){feed->bytes, 0.1 + 60 * unit_of(bits), widths, 4, fits[bits & 3],
                                                      .symmetric = (bits & 4) != 0, .as_json = (bits & 8) != 0},
                               feed->diagnostics);
    bool fitted = text != NULL;
    strew_text_free(text);
    return fitted;
}

/* Writes a line as the inside of a JSON string, and returns the next. Each byte needs up to six. */
static const char *escape_line(const char *line, char *escaped) {
    for (; *line && *line != '\n'; line++)
        if ((unsigned char)*line < ' ' || strchr("\"'\\", *line))
            escaped += snprintf(escaped, 7, "\\u%04x", (unsigned)*line);
        else
            *escaped++ = *line;
    return line + (*line != 0);
}

/* The first line is a formula, the second is `a` in a let, and the third the param `p`; each without its =. */
static bool feed_formula(Feed *feed) {
    const size_t room = 6 * feed->size + 2048;
    char *text = malloc(room), *escaped = calloc(3, room);
    if (!text || !escaped)
        abort();
    char *lines[] = {escaped, escaped + room, escaped + 2 * room};
    escape_line(escape_line(escape_line(feed->bytes, lines[0]), lines[1]), lines[2]);
    (void)snprintf(
        text, room,
        "{'strew': 1, 'params': {'f': '=%s', 'p': '=%s'}, 'layout': {'type': 'maze', 'cells': 3}, 'shapes': {"
        "'road': {'path': [[0, 1], [12, 7]], 'width': 1}, 'wood': {'noise': 5}, 'yard': {'circle': 5}},"
        "'entities': {'well': {}, 'lid': {}, 'pot': {'variants': {'pot': 1, 'lid': '=$f'},"
        "'parts': [{'place': 'lid', 'chance': '=$f', 'scale': '=clamp($f, 0, 2)'}]}}, 'rules': {"
        "'wells': {'on': 'floor', 'place': 'well', 'chance': 0.5, 'data': {'age': [0, 9]}},"
        "'pots': {'on': 'placement', 'place': 'pot*', 'let': {'a': '=%s'}, 'where': {'rule': 'wells', 'any': ["
        "{'if': '=$f'}, {'x': [0, 6]}]}, 'yaw': '=$f', 'offset': ['=clamp($f, -1, 1)', 0, 0], 'data': {'v': '=$f'}}}}",
        lines[0], *lines[2] ? lines[2] : "2", *lines[1] ? lines[1] : "1");
    free(escaped);
    bool cooked = cook_quoted(feed, text);
    free(text);
    return cooked;
}

static bool feed_gltf(Feed *feed) {
    save(feed, "piece.glb");
    return cook_quoted(feed, (char[]){"{'strew': 1, 'layout': {'type': 'maze', 'cells': [2, 1]},"
                                      "'entities': {'piece': {'mesh': 'piece.glb'}},"
                                      "'rules': {'pieces': {'on': 'floor', 'place': 'piece'}}}"});
}

static bool feed_shape(Feed *feed) {
    bool is_image = feed->bytes[0] == '\x89';
    const char *name = is_image ? "shape.png" : feed->bytes[0] == '<' ? "shape.svg" : "shape.geojson";
    char text[512];
    save(feed, name);
    (void)snprintf(text, sizeof text,
                   "{'strew': 1, 'shapes': {'land': {'%s': '%s'%s}}, 'entities': {'turf': {'kind': 'floor'}},"
                   "'rules': {'ground': {'on': 'floor', 'shape': 'land', 'place': 'turf'},"
                   "'stones': {'on': 'area', 'shape': 'land', 'place': 'turf', 'density': 0.01}}}",
                   is_image ? "terrain" : "file", name,
                   is_image                              ? ", 'bounds': [[0, 0], [20, 20]], 'height': 5"
                   : strstr(feed->bytes, "\"building\"") ? ", 'pick': 'building=*'"
                                                         : "");
    return cook_quoted(feed, text);
}

static bool feed_points(Feed *feed) {
    const char *name = feed->bytes[0] == '[' ? "points.geo" : feed->bytes[0] == '{' ? "points.geojson" : "points.csv";
    char text[512];
    save(feed, name);
    (void)snprintf(text, sizeof text,
                   "{'strew': 1, 'shapes': {'spots': {'file': '%s', 'points': true%s}}, 'entities': {'post': {}},"
                   "'rules': {'posts': {'on': 'point', 'shape': 'spots', 'place': 'post', 'spacing': 0.5}}}",
                   name, strstr(feed->bytes, "species") ? ", 'pick': 'species=*'" : "");
    return cook_quoted(feed, text);
}

/* The bytes also serve as any tileset or template that they name as "map.tmx". */
static bool feed_tiled(Feed *feed) {
    save(feed, "map.tmx");
    return cook_quoted(
        feed, (char[]){"{'strew': 1, 'layout': {'type': 'drawn', 'map': 'map.tmx', 'legend': {'carpet': 'hall', "
                       "'Decor': 'ignored', 'Wet': 'damp'}},"
                       "'entities': {'hall': {'kind': 'room'}, 'damp': {'kind': 'zone'}, 'slab': {'kind': 'floor'}},"
                       "'rules': {'ground': {'on': 'floor', 'place': 'slab'}}}"});
}

/* Any bytes are heights, and their number gives the side. */
static bool feed_heights(Feed *feed) {
    save(feed, "heights.r16");
    return cook_quoted(
        feed,
        (char[]){
            "{'strew': 1, 'shapes': {'land': {'terrain': 'heights.r16', 'bounds': [[0, 0], [20, 20]], 'height': 5}},"
            "'entities': {'turf': {'kind': 'floor'}}, 'rules': {'ground': {'on': 'floor', 'shape': 'land', 'place': "
            "'turf'},"
            "'stones': {'on': 'area', 'shape': 'land', 'place': 'turf', 'density': 0.01}}}"});
}

static void edit_further(Feed *feed, const char *text) {
    static const char *const regions[] = {"1,2 to 1,2", "0,0 to 1,2", "shape yard", "room 1,1"};
    uint64_t bits = hash_mix(feed->size);
    const StrewEdit edits[] = {{STREW_NUDGE, "1,2", .nudge = {0.1, 0, 0}, .rule = "crates"},
                               {STREW_FREEZE, .target = regions[bits & 3]},
                               {STREW_REROLL, .target = regions[bits >> 2 & 3]},
                               {STREW_CLEAR, .target = regions[bits >> 4 & 3]}};
    StrewRuleset *ruleset = load(feed, text, strlen(text));
    StrewCookOptions options = {.threads = 1, .progress = is_still_small, .context = feed};
    for (int i = 0; ruleset && i < 4; i++)
        strew_text_free(strew_edit(ruleset, &options, &edits[i], NULL));
    strew_ruleset_free(ruleset);
    ruleset = load(feed, text, strlen(text));
    require(feed, ruleset || ran_out_of_memory(feed), "an edit file that opened still opens after more edits");
    strew_ruleset_free(ruleset);
}

static bool feed_edits(Feed *feed) {
    char text[] = "{'strew': 1, 'edits': 'edits.jsonc', 'shapes': {'yard': {'circle': 5}},"
                  "'layout': {'type': 'maze', 'cells': [4, 3], 'rooms': {'hall': 1}},"
                  "'entities': {'hall': {'kind': 'room', 'cells': [2, 1]}, 'Wall': {'kind': 'wall'},"
                  "'crate': {'kind': 'prop', 'parts': ['lid']}, 'lid': {}, 'rust': {'kind': 'material'}},"
                  "'rules': {'walls': {'on': 'wall', 'pattern': '<Wall>'},"
                  "'crates': {'on': 'floor', 'place': 'crate', 'count': 2, 'data': {'value': [1, 9]}},"
                  "'litter': {'on': 'area', 'place': 'lid', 'density': 0.03}}}";
    save(feed, "edits.jsonc");
    bool cooked = cook_quoted(feed, text);
    if (cooked)
        edit_further(feed, text);
    return cooked;
}

/* What follows a NUL is the level's buffer. */
static bool feed_level(Feed *feed) {
    char path[LONGEST_PATH];
    Feed text = *feed, buffer = *feed;
    text.size = strlen(feed->bytes);
    buffer.size -= text.size + (text.size < feed->size);
    buffer.bytes += feed->size - buffer.size;
    save(&text, "level.strew");
    save(&buffer, "placements.bin");
    char *difference = strew_diff(STREW_SOURCE_FOLDER "/tests/fuzz/cases/level/small.strew",
                                  path_of(feed, "level.strew", path), feed->size & 1, feed->diagnostics);
    bool compared = difference != NULL;
    strew_text_free(difference);
    return compared;
}

/* Chance would never get past a blob's two hashes, so the bytes are tried as they are, and then as the seed and moves
 * of a blob whose hashes are right. */
static bool feed_blob(Feed *feed) {
    enum { LEVEL_HASH_AT = 11, SEED_AT = 19, CHECK_SIZE = 4 };
    char text[] = "{'strew': 1, 'layout': {'type': 'draft', 'cells': [3, 4], 'start': 'hall', 'locked': 0.2, 'keys': 1,"
                  "'rooms': {'hall': {'weight': 1}, 'bend': 3}}, 'entities': {"
                  "'hall': {'kind': 'room', 'cells': [1, 1], 'sockets': {'0,0/N': 'a', '0,0/E': 'a', '0,0/S': 'a'}},"
                  "'bend': {'kind': 'room', 'cells': [1, 1], 'sockets': {'0,0/N': 'a', '0,0/E': 'a'}}}}";
    StrewRuleset *ruleset = load(feed, requote(text), strlen(text));
    StrewLevel *level = strew_cook(ruleset, NULL, feed->diagnostics);
    size_t end = SEED_AT + feed->size;
    uint8_t *blob = calloc(end + 64, 1);
    require(feed, level && blob, "the draft cooks");
    strew_level_blob(level, blob, 64);
    strew_level_free(level);
    strew_level_free(strew_cook_blob(ruleset, feed->bytes, feed->size, NULL, NULL));
    memset(blob + LEVEL_HASH_AT, 0, SEED_AT - LEVEL_HASH_AT);
    memcpy(blob + SEED_AT, feed->bytes, feed->size);
    uint64_t check = strewi_hash_bytes(blob, end);
    for (size_t i = 0; i < CHECK_SIZE; i++)
        blob[end + i] = (uint8_t)(check >> 8 * i);
    StrewDraft *draft = strew_draft_resume(ruleset, blob, end + CHECK_SIZE, NULL, feed->diagnostics);
    bool resumed = draft != NULL;
    strew_draft_free(draft);
    strew_ruleset_free(ruleset);
    free(blob);
    return resumed;
}

const char *const reader_names[] = {"ruleset", "pattern", "gltf",    "shape",  "edits",   "level",
                                    "blob",    "tiled",   "heights", "points", "formula", NULL};
static bool (*const readers[])(Feed *feed) = {feed_ruleset, feed_pattern, feed_gltf,   feed_shape,
                                              feed_edits,   feed_level,   feed_blob,   feed_tiled,
                                              feed_heights, feed_points,  feed_formula};

bool feed_reader(int reader, const void *bytes, size_t size, const char *scratch) {
    char *copy = calloc(size + 1, 1);
    Feed feed = {copy, size, scratch, strew_diagnostics_create(), 0};
    if (!copy || !feed.diagnostics)
        abort();
    memcpy(copy, bytes, size);
    bool accepted = readers[reader](&feed), explained = accepted;
    for (int i = 0; i < strew_diagnostic_count(feed.diagnostics); i++)
        explained |= strew_diagnostic(feed.diagnostics, i).is_error;
    require(&feed, explained, "a refusal comes with an error");
    strew_diagnostics_free(feed.diagnostics);
    free(copy);
    return accepted;
}
