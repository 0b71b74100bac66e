/* tree-sitter decides whether a pattern is well formed, and its tree is lowered to plain arrays at once. */
#include "grammar/pattern.h"

#include "base/text/text.h"
#include "grammar/mistake.h"

const TSLanguage *tree_sitter_strew_pattern(void);

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Json *string;
    Pattern *pattern;
} Lowering;

static PatternItem lower_item(const Lowering *lowering, TSNode item) {
    TSNode name = ts_node_child(item, 0);
    uint32_t start = ts_node_start_byte(name);
    return (PatternItem){
        .name = strewi_copy(lowering->arena, lowering->string->text + start, ts_node_end_byte(name) - start),
        .varies = ts_node_child_count(item) > 1,
        .location = node_location(lowering->string, item),
    };
}

static bool lower_count(const Lowering *lowering, TSNode count, int *repeats) {
    *repeats = 0;
    for (uint32_t i = ts_node_start_byte(count); i < ts_node_end_byte(count) && *repeats <= MAX_REPEATS; i++)
        *repeats = *repeats * 10 + (lowering->string->text[i] - '0');
    if (*repeats == 0)
        return strewi_error(lowering->diagnostics, node_location(lowering->string, count),
                            "a count of 0 places nothing; write 1 or more, or remove the block");
    if (*repeats > MAX_REPEATS)
        return strewi_error(lowering->diagnostics, node_location(lowering->string, count),
                            "this count is over the limit of %d; use a fill, as in <A>, for a long stretch",
                            MAX_REPEATS);
    return true;
}

static bool lower_block(const Lowering *lowering, TSNode node) {
    Pattern *pattern = lowering->pattern;
    PatternBlock block = {.is_fill = node_is(node, "fill"), .repeats = 1, .first = pattern->item_count};
    if (block.is_fill && pattern->block_count && pattern->blocks[pattern->block_count - 1].is_fill)
        return strewi_error(lowering->diagnostics, node_location(lowering->string, node),
                            "two fills cannot touch; join them, as in <A-B>, or put a rigid block between them");
    for (uint32_t i = 0; i < ts_node_named_child_count(node); i++) {
        TSNode child = ts_node_named_child(node, i);
        if (node_is(child, "item"))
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
    return has_fill || strewi_error(lowering->diagnostics, node_location(lowering->string, root),
                                    "this pattern has no fill, so it fits one length only; add one, as in [A]<B>");
}

static bool parse(const Lowering *lowering, Arena *scratch) {
    const Json *string = lowering->string;
    if (strlen(string->text) > LONGEST_PATTERN)
        return strewi_error(lowering->diagnostics, string->location,
                            "this pattern is over the limit of %d bytes; repeat items with a count, as in [A-B]20",
                            LONGEST_PATTERN);
    TSNode root;
    return strewi_parse(scratch, lowering->diagnostics, tree_sitter_strew_pattern(), strewi_pattern_mistake, string,
                        &root) &&
           lower_pattern(lowering, root);
}

bool strewi_pattern_parse(Arena *arena, Diagnostics *diagnostics, const Json *string, Pattern *pattern) {
    Arena *scratch = strewi_arena_create(arena);
    Pattern parsed = {0};
    bool valid = parse(&(Lowering){arena, diagnostics, string, &parsed}, scratch);
    *pattern = valid ? parsed : (Pattern){0};
    strewi_arena_destroy(scratch);
    return valid;
}
