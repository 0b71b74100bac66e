#include "cli/view/view.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

const char *require_viewer_page(void) {
#ifdef STREW_NO_PAGE
    fputs("error: this strew has no viewer, because " STREW_NO_PAGE "; put that right and build it again, or cook a "
          ".glb and open that in any glTF viewer\n",
          stderr);
    return NULL;
#else
    extern const unsigned char viewer_page[];
    return (const char *)viewer_page;
#endif
}

static bool is_page(const char *path) {
    const char *extension = strrchr(path, '.'), *wanted = ".html";
    while (extension && *wanted && tolower((unsigned char)*extension) == *wanted) {
        extension++;
        wanted++;
    }
    return extension && !*extension && !*wanted;
}

bool add_viewer_page(const Arguments *arguments, StrewExportOptions *options) {
    int count;
    const char *const *paths = arguments_all(arguments, "-o", &count);
    for (int i = 0; i < count; i++)
        if (is_page(paths[i]))
            return (options->viewer_page = require_viewer_page()) != NULL;
    return true;
}

static int run_view(Arguments *arguments) {
    const char *output = arguments_value(arguments, "-o");
    if (output && !is_page(output))
        return wrong_call(arguments, "-o takes a .html file, not \"%s\"; strew cook writes the other formats", output);
    if (output)
        return cook_command.run(arguments);
    StrewCookOptions options;
    int64_t port = -1;
    if (!read_cook_options(arguments, &options) || !arguments_integer(arguments, "--port", 0, 65535, &port))
        return EXIT_WRONG_CALL;
    if (!require_viewer_page())
        return EXIT_WRONG_INPUT;
    return serve_viewer(arguments, &options, (int)port, !arguments_value(arguments, "--no-open"));
}

static const Option view_options[] = {
    {"-o", "FILE.html", "write the viewer and the level as one file, and serve nothing"},
    SEED_OPTION,
    SET_OPTION,
    {"--port", "N", "listen on this port, or with 0 on any; by default 7879 if it is free"},
    {"--no-open", NULL, "print the page's address without opening a browser"},
    THREADS_OPTION,
    {NULL, NULL, NULL},
};

const Command view_command = {"view",
                              "RULESET [OPTION]...",
                              "Show a level or a kit in the browser, and redraw it on every save.",
                              1,
                              1,
                              view_options,
                              "  strew view level.jsonc\n"
                              "  strew view my.kit.jsonc\n"
                              "  strew view level.jsonc --seed 12 -o level.html\n",
                              run_view};
