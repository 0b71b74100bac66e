#include "grammar/parser.h"

static void release_parser(void *parser) {
    ts_parser_delete(parser);
}

static void release_tree(void *tree) {
    ts_tree_delete(tree);
}

bool strewi_parse(Arena *scratch, Diagnostics *diagnostics, const TSLanguage *language, MistakeFinder *find_mistake,
                  const Json *string, TSNode *root) {
    TSParser *parser = ts_parser_new();
    strewi_arena_defer(scratch, release_parser, parser);
    if (!ts_parser_set_language(parser, language))
        return strewi_error(diagnostics, string->location,
                            "the installed tree-sitter library cannot load Strew's parser; use version 0.20 to 0.26");
    TSTree *tree = ts_parser_parse_string(parser, NULL, string->text, (uint32_t)strlen(string->text));
    strewi_arena_defer(scratch, release_tree, tree);
    *root = ts_tree_root_node(tree);
    if (!ts_node_has_error(*root))
        return true;
    Mistake mistake = find_mistake(scratch, parser, string->text);
    return strewi_error(diagnostics, strewi_json_location_within(string, mistake.offset), "%s", mistake.message);
}

bool strewi_parser_accepts(TSParser *parser, const char *text) {
    TSTree *tree = ts_parser_parse_string(parser, NULL, text, (uint32_t)strlen(text));
    bool accepted = !ts_node_has_error(ts_tree_root_node(tree));
    ts_tree_delete(tree);
    return accepted;
}
