/* tree-sitter decides whether a formula is well formed, and its tree is lowered to terms at once. */
#include "grammar/formula/syntax.h"

#include "base/text/text.h"
#include "grammar/formula/mistake.h"

const TSLanguage *tree_sitter_strew_formula(void);

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Json *string;
} Lowering;

/* Without so many bytes at each end. */
static const char *text_of(const Lowering *lowering, TSNode node, uint32_t first, uint32_t last) {
    uint32_t start = ts_node_start_byte(node) + first;
    return strewi_copy(lowering->arena, lowering->string->text + start, ts_node_end_byte(node) - last - start);
}

static bool lower_number(const Lowering *lowering, TSNode node, Term *term) {
    /* JSON wants a digit before a point. */
    const char *text = strewi_format(lowering->arena, "0%s", text_of(lowering, node, 0, 0));
    return strewi_json_parse_number(lowering->arena, text, strlen(text), &term->number) ||
           strewi_error(lowering->diagnostics, term_location(term), "this number is too large or too long");
}

static bool lower(const Lowering *lowering, TSNode node, int depth, Term *term);

static bool lower_children(const Lowering *lowering, TSNode node, uint32_t first, int depth, Term *term) {
    term->count = (int)(ts_node_named_child_count(node) - first);
    term->terms = ALLOCATE(lowering->arena, Term, term->count);
    for (int i = 0; i < term->count; i++)
        if (!lower(lowering, ts_node_named_child(node, first + (uint32_t)i), depth, &term->terms[i]))
            return false;
    return true;
}

/* A long sum is a tall tree, which is walked without recursion. */
static bool lower_chain(const Lowering *lowering, TSNode node, int depth, Term *chain) {
    chain->count = 1;
    for (TSNode left = node; node_is(left, "infix"); left = ts_node_child(left, 0))
        chain->count++;
    Term *terms = chain->terms = ALLOCATE(lowering->arena, Term, chain->count);
    for (int i = chain->count - 1; i > 0; i--, node = ts_node_child(node, 0)) {
        TSNode sign = ts_node_child(node, 1);
        if (!lower(lowering, ts_node_child(node, 2), depth, &terms[i]))
            return false;
        terms[i].sign = (Sign){ts_node_type(sign), (int)ts_node_start_byte(sign)};
    }
    for (int i = 2; i < chain->count; i++)
        if (sign_compares(terms[i - 1].sign) && sign_compares(terms[i].sign))
            return strewi_error(lowering->diagnostics,
                                strewi_json_location_within(lowering->string, terms[i].sign.offset),
                                "comparisons cannot follow one another; join two, as in 1 < x and x < 5");
    return lower(lowering, node, depth, terms);
}

/* Precedence has only so many levels, so chains add little to the depth and are not counted. */
static bool lower(const Lowering *lowering, TSNode node, int depth, Term *term) {
    static const char *const types[] = {[TERM_NUMBER] = "number", [TERM_TEXT] = "text",     [TERM_PARAM] = "param",
                                        [TERM_NAME] = "name",     [TERM_CALL] = "call",     [TERM_PREFIX] = "prefix",
                                        [TERM_CHAIN] = "infix",   [TERM_CHOICE] = "choice", NULL};
    if (depth > DEEPEST_FORMULA)
        return strewi_error(lowering->diagnostics, node_location(lowering->string, node),
                            "this is nested over the limit of %d deep; give a part of it a name in \"let\"",
                            DEEPEST_FORMULA);
    if (node_is(node, "brackets"))
        return lower(lowering, ts_node_named_child(node, 0), depth + 1, term);
    *term = (Term){(TermType)strewi_find_word(types, ts_node_type(node)), .string = lowering->string,
                   .start = (int)ts_node_start_byte(node), .end = (int)ts_node_end_byte(node)};
    switch (term->type) {
    case TERM_NUMBER:
        return lower_number(lowering, node, term);
    case TERM_CALL:
        term->text = text_of(lowering, ts_node_child(node, 0), 0, 0);
        return lower_children(lowering, node, 1, depth + 1, term);
    case TERM_PREFIX:
        term->text = ts_node_type(ts_node_child(node, 0));
        return lower_children(lowering, node, 0, depth + 1, term);
    case TERM_CHOICE:
        return lower_children(lowering, node, 0, depth + 1, term);
    case TERM_CHAIN:
        return lower_chain(lowering, node, depth, term);
    default:
        term->text = text_of(lowering, node, term->type != TERM_NAME, term->type == TERM_TEXT);
        return true;
    }
}

bool strewi_formula_parse(Arena *arena, Diagnostics *diagnostics, const Json *string, Term *term) {
    if (strlen(string->text) > LONGEST_FORMULA)
        return strewi_error(diagnostics, string->location,
                            "this formula is over the limit of %d bytes; give parts of it names in \"let\"",
                            LONGEST_FORMULA);
    Arena *scratch = strewi_arena_create(arena);
    TSNode root;
    bool valid =
        strewi_parse(scratch, diagnostics, tree_sitter_strew_formula(), strewi_formula_mistake, string, &root) &&
        lower(&(Lowering){arena, diagnostics, string}, ts_node_named_child(root, 0), 0, term);
    strewi_arena_destroy(scratch);
    return valid;
}
