#include "cli/heap.h"
#include "cli/view/view.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool read_export_options(const Arguments *arguments, StrewExportOptions *options) {
    int64_t godot = 0;
    *options = (StrewExportOptions){.instanced = arguments_value(arguments, "--instanced") != NULL,
                                    .compress = arguments_value(arguments, "--compress") != NULL,
                                    .merge = arguments_value(arguments, "--merge") != NULL,
                                    .overlay = arguments_value(arguments, "--overlay") != NULL,
                                    .lods = arguments_value(arguments, "--lods") != NULL,
                                    .all_meshes = arguments_value(arguments, "--stats") != NULL};
    bool read = arguments_number(arguments, "--simplify", 0.001, 1, &options->simplify) &&
                arguments_integer(arguments, "--godot", 3, 4, &godot);
    options->godot_version = (int)godot;
    int count;
    const char *const *paths = arguments_all(arguments, "-o", &count);
    for (int i = 0; i < count; i++)
        read &= strew_format_known(paths[i], arguments->diagnostics);
    return read;
}

typedef struct {
    const Arguments *arguments;
    StrewCookOptions options;
    StrewExportOptions export_options;
    const char *depfile;
    StrewDepfileReader reader;
    bool watches;
    StrewLevel *kept; /* the last level that cooked */
} Order;

static bool read_depfile_options(const Arguments *arguments, Order *order) {
    const char *reader = arguments_value(arguments, "--depfile-for");
    order->depfile = arguments_value(arguments, "--depfile");
    if (order->depfile && !arguments_value(arguments, "-o"))
        return !wrong_call(arguments, "--depfile lists what the outputs depend on, and there is none; add -o FILE");
    if (!reader)
        return true;
    order->reader = strcmp(reader, "make") == 0 ? STREW_MAKE : STREW_NINJA;
    if (order->reader == STREW_NINJA && strcmp(reader, "ninja") != 0)
        return !wrong_call(arguments, "--depfile-for takes make or ninja, not \"%s\"", reader);
    return order->depfile || !wrong_call(arguments, "--depfile-for needs --depfile FILE");
}

/* These two take a NULL level for a cook that failed, and return the exit status. */
static int print_report(const Arguments *arguments, const StrewRuleset *ruleset, const StrewLevel *level) {
    int status = print_text(strew_cook_report(ruleset, level, arguments->diagnostics));
    strew_diagnostics_clear(arguments->diagnostics);
    return level ? status : EXIT_WRONG_INPUT;
}

static int print_messages(const Arguments *arguments, const StrewLevel *level) {
    print_diagnostics(arguments);
    if (!level)
        return EXIT_WRONG_INPUT;
    printf("%s", strew_export_notes(level));
    if (arguments_value(arguments, "--stats"))
        return print_text(strew_level_stats(level));
    printf("%" PRId64 " placements, hash %016" PRIx64 "%s\n", strew_placement_count(level), strew_level_hash(level),
           arguments_value(arguments, "-o") ? "" : "; add -o FILE to write them");
    return EXIT_DONE;
}

static int cook_once(void *context, const StrewRuleset *ruleset) {
    Order *order = context;
    const Arguments *arguments = order->arguments;
    int count;
    const char *const *paths = arguments_all(arguments, "-o", &count);
    StrewCookOptions options = order->options;
    Progress progress;
    progress_begin(&progress, "cooking", &options);
    if (order->depfile)
        strew_depfile(ruleset, NULL, NULL, 0, order->reader, arguments->diagnostics);
    StrewLevel *level = order->watches ? strew_recook_to_files(order->kept, ruleset, &options, paths, count,
                                                               &order->export_options, arguments->diagnostics)
                                       : strew_cook_to_files(ruleset, &options, paths, count, &order->export_options,
                                                             arguments->diagnostics);
    if (level && order->depfile &&
        !strew_depfile(ruleset, order->depfile, paths, count, order->reader, arguments->diagnostics)) {
        strew_level_free(level);
        level = NULL;
    }
    progress_end(&progress);
    int status = arguments_value(arguments, "--json") ? print_report(arguments, ruleset, level)
                                                      : print_messages(arguments, level);
    if (level) {
        strew_level_free(order->kept);
        order->kept = level;
    }
    return status;
}

static int run_cook(Arguments *arguments) {
    Order order = {.arguments = arguments, .watches = arguments_value(arguments, "--watch") != NULL};
    if (!read_cook_options(arguments, &order.options) || !read_export_options(arguments, &order.export_options) ||
        !read_depfile_options(arguments, &order))
        return EXIT_WRONG_CALL;
    if (arguments_value(arguments, "--json") && arguments_value(arguments, "--stats"))
        return wrong_call(arguments, "--stats is for people and --json for programs; give one");
    if (arguments_value(arguments, "--json") && order.watches)
        return wrong_call(arguments, "--json reports on one cook; leave out --watch, and watch the report's inputs");
    if (!add_viewer_page(arguments, &order.export_options))
        return EXIT_WRONG_INPUT;
    heap_prepare();
    if (order.watches)
        return watch_and_cook(arguments, cook_once, &order);
    StrewRuleset *ruleset = load_ruleset(arguments);
    int status = cook_once(&order, ruleset);
    strew_level_free(order.kept);
    strew_ruleset_free(ruleset);
    return status;
}

static const Option cook_options[] = {
    {"-o", "FILE", "write the level; the extension picks the format, and it may be repeated"},
    SEED_OPTION,
    SET_OPTION,
    {"--instanced", NULL, "glTF: use EXT_mesh_gpu_instancing, which some importers cut to one copy"},
    {"--compress", NULL, "glTF: use EXT_meshopt_compression"},
    {"--merge", NULL, "glTF: bake nearby placements into a few meshes"},
    {"--simplify", "SHARE", "glTF: keep this share of the triangles"},
    {"--lods", NULL, "glTF: add detail levels with MSFT_lod, all of which some importers show at once"},
    {"--godot", "3|4", "the version that a .tscn is for; by default 4"},
    {"--overlay", NULL, "add the plan as geometry: zones, rooms, route and locks"},
    {"--tile", "X,Z", "cook only this square of the world"},
    THREADS_OPTION,
    {"--watch", NULL, "cook again whenever the ruleset or one of its files is saved"},
    {"--json", NULL, "print one line of JSON for an editor, in place of messages"},
    {"--stats", NULL, "print figures: each rule's sites, and the chunks' triangles and draw calls"},
    {"--depfile", "FILE", "list the files that the outputs depend on, for Make and Ninja"},
    {"--depfile-for", "TOOL", "write it for make or for ninja alone"},
    {NULL, NULL, NULL},
};

const Command cook_command = {"cook",
                              "RULESET [-o FILE]... [OPTION]...",
                              "Cook a ruleset into a level.\nFormats: .glb .gltf .json .strew .usda .tscn .geo .csv "
                              ".svg .html\nHeightmaps: .png and .r16 for Unreal, .raw for Unity",
                              1,
                              1,
                              cook_options,
                              "  strew cook level.jsonc -o level.glb -o level.json\n"
                              "  strew cook level.jsonc --seed 12 --set layout.loops=0.2 -o plan.svg\n",
                              run_cook};
