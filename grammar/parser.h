/* Running one of the parsers that tree-sitter has generated. */
#ifndef STREW_GRAMMAR_PARSER_H
#define STREW_GRAMMAR_PARSER_H

#include "base/text/json.h"

#include <string.h>
#include <tree_sitter/api.h>

/* tree-sitter's own error nodes carry no message, may span the whole text, and lie in different places from one version
 * to the next. So each language explains a text that its parser has refused. */
typedef struct {
    int offset; /* in bytes */
    const char *message;
} Mistake;

/* The first mistake in reading order. There is always a message. */
typedef Mistake MistakeFinder(Arena *arena, TSParser *parser, const char *text);

/* Parses a JSON string into a tree that lasts as long as `scratch`. Returns false after an error, whose caret is inside
 * the string. */
bool strewi_parse(Arena *scratch, Diagnostics *diagnostics, const TSLanguage *language, MistakeFinder *find_mistake,
                  const Json *string, TSNode *root);

/* Whether a parser takes a text. Asking it about one character leaves its Unicode tables the only ones. */
bool strewi_parser_accepts(TSParser *parser, const char *text);

static inline bool node_is(TSNode node, const char *type) {
    return strcmp(ts_node_type(node), type) == 0;
}

static inline Location node_location(const Json *string, TSNode node) {
    return strewi_json_location_within(string, (int)ts_node_start_byte(node));
}

#endif
