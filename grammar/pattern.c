/* tree-sitter decides whether a pattern is well formed, and its tree is lowered to plain arrays at once. */
#include "grammar/pattern.h"

#include "base/text/text.h"
#include "grammar/mistake.h"

#include <string.h>
#include <tree_sitter/api.h>

const TSLanguage *tree_sitter_strew_pattern(void);

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Json *string;
    Pattern *pattern;
} Lowering;

static Location location_of(const Lowering *lowering, TSNode node) {
    return strewi_json_location_within(lowering->string, (int)ts_node_start_byte(node));
}

static bool is_a(TSNode node, const char *type) {
    return strcmp(ts_node_type(node), type) == 0;
}

static PatternItem lower_item(const Lowering *lowering, TSNode item) {
    TSNode name = ts_node_child(item, 0);
    uint32_t start = ts_node_start_byte(name);
    return (PatternItem){
        .name = strewi_copy(lowering->arena, lowering->string->text + start, ts_node_end_byte(name) - start),
        .varies = ts_node_child_count(item) > 1,
        .location = location_of(lowering, item),
    };
}

static bool lower_count(const Lowering *lowering, TSNode count, int *repeats) {
    *repeats = 0;
    for (uint32_t i = ts_node_start_byte(count); i < ts_node_end_byte(count) && *repeats <= MAX_REPEATS; i++)
        *repeats = *repeats * 10 + (lowering->string->text[i] - '0');
    if (*repeats == 0)
        return strewi_error(lowering->diagnostics, location_of(lowering, count),
                            "a count of 0 places nothing; write 1 or more, or remove the block");
    if (*repeats > MAX_REPEATS)
        return strewi_error(lowering->diagnostics, location_of(lowering, count),
                            "this count is over the limit of %d; use a fill, as in <A>, for a long stretch",
                            MAX_REPEATS);
    return true;
}

static bool lower_block(const Lowering *lowering, TSNode node) {
    Pattern *pattern = lowering->pattern;
    PatternBlock block = {.is_fill = is_a(node, "fill"), .repeats = 1, .first = pattern->item_count};
    if (block.is_fill && pattern->block_count && pattern->blocks[pattern->block_count - 1].is_fill)
        return strewi_error(lowering->diagnostics, location_of(lowering, node),
                            "two fills cannot touch; join them, as in <A-B>, or put a rigid block between them");
    for (uint32_t i = 0; i < ts_node_named_child_count(node); i++) {
        TSNode child = ts_node_named_child(node, i);
        if (is_a(child, "item"))
            pattern->items[pattern->item_count++] = lower_item(lowering, child);
        else if (!lower_count(lowering, child, &block.repeats))
            return false;
    }
    block.count = pattern->item_count - block.first;
    pattern->blocks[pattern->block_count++] = block;
    return true;
}

static bool lower_pattern(const Lowering *lowering, TSNode root) {
    Pattern *pattern = lowering->pattern;
    uint32_t block_count = ts_node_named_child_count(root), max_items = 0;
    for (uint32_t i = 0; i < block_count; i++)
        max_items += ts_node_named_child_count(ts_node_named_child(root, i));
    pattern->blocks = ALLOCATE(lowering->arena, PatternBlock, block_count);
    pattern->items = ALLOCATE(lowering->arena, PatternItem, max_items);
    bool has_fill = false;
    for (uint32_t i = 0; i < block_count; i++) {
        if (!lower_block(lowering, ts_node_named_child(root, i)))
            return false;
        has_fill |= pattern->blocks[i].is_fill;
    }
    return has_fill || strewi_error(lowering->diagnostics, location_of(lowering, root),
                                    "this pattern has no fill, so it fits one length only; add one, as in [A]<B>");
}

static void release_parser(void *parser) {
    ts_parser_delete(parser);
}

static void release_tree(void *tree) {
    ts_tree_delete(tree);
}

/* Asks the grammar, so that its Unicode tables are the only ones. */
static bool is_name_character(void *parser, const char *character, int length) {
    char fill[8] = "<";
    memcpy(fill + 1, character, (size_t)length);
    fill[length + 1] = '>';
    TSTree *tree = ts_parser_parse_string(parser, NULL, fill, (uint32_t)length + 2);
    bool accepted = !ts_node_has_error(ts_tree_root_node(tree));
    ts_tree_delete(tree);
    return accepted;
}

static bool parse(const Lowering *lowering, Arena *scratch) {
    const Json *string = lowering->string;
    size_t length = strlen(string->text);
    if (length > LONGEST_PATTERN)
        return strewi_error(lowering->diagnostics, string->location,
                            "this pattern is over the limit of %d bytes; repeat items with a count, as in [A-B]20",
                            LONGEST_PATTERN);
    TSParser *parser = ts_parser_new();
    strewi_arena_defer(scratch, release_parser, parser);
    if (!ts_parser_set_language(parser, tree_sitter_strew_pattern()))
        return strewi_error(lowering->diagnostics, string->location,
                            "the installed tree-sitter library cannot load Strew's parser; use version 0.20 to 0.26");
    TSTree *tree = ts_parser_parse_string(parser, NULL, string->text, (uint32_t)length);
    strewi_arena_defer(scratch, release_tree, tree);
    TSNode root = ts_tree_root_node(tree);
    if (!ts_node_has_error(root))
        return lower_pattern(lowering, root);
    Mistake mistake = strewi_mistake_find(scratch, string->text, is_name_character, parser);
    return strewi_error(lowering->diagnostics, strewi_json_location_within(string, mistake.offset), "%s",
                        mistake.message);
}

bool strewi_pattern_parse(Arena *arena, Diagnostics *diagnostics, const Json *string, Pattern *pattern) {
    Arena *scratch = strewi_arena_create(arena);
    Pattern parsed = {0};
    bool valid = parse(&(Lowering){arena, diagnostics, string, &parsed}, scratch);
    *pattern = valid ? parsed : (Pattern){0};
    strewi_arena_destroy(scratch);
    return valid;
}
