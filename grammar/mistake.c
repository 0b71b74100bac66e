/* Blocks do not nest, so the open bracket and the previous token say all there is to say about the next one. */
#include "grammar/mistake.h"

#include "base/text/text.h"

#include <string.h>

/* Any other token is its own character. */
enum { NAME = 'a', COUNT = '0' };

typedef struct {
    Arena *arena;
    char opener; /* NUL between blocks */
    int opener_offset;
    char previous;
} Scan;

/* What word processors, input methods and habits from other notations put in place of a pattern's signs. */
static const struct {
    const char *character, *name, *meant;
} look_alikes[] = {
    {"\xe2\x80\x90", "a typographic hyphen", "-"},
    {"\xe2\x80\x91", "a non-breaking hyphen", "-"},
    {"\xe2\x80\x93", "an en dash", "-"},
    {"\xe2\x80\x94", "an em dash", "-"},
    {"\xe2\x88\x92", "a minus sign", "-"},
    {"\xef\xbc\x8d", "a full-width hyphen", "-"},
    {",", "a comma", "-"},
    {"+", "a plus sign", "-"},
    {"\xe2\x80\xb9", "an angle quote", "<"},
    {"\xe2\x80\xba", "an angle quote", ">"},
    {"\xe2\x9f\xa8", "a mathematical bracket", "<"},
    {"\xe2\x9f\xa9", "a mathematical bracket", ">"},
    {"\xef\xbc\x9c", "a full-width bracket", "<"},
    {"\xef\xbc\x9e", "a full-width bracket", ">"},
    {"\xef\xbc\xbb", "a full-width bracket", "["},
    {"\xef\xbc\xbd", "a full-width bracket", "]"},
    {"(", "a round bracket", "[ or <"},
    {")", "a round bracket", "] or >"},
    {"{", "a curly bracket", "[ or <"},
    {"}", "a curly bracket", "] or >"},
    {"\xe2\x88\x97", "a mathematical asterisk", "*"},
    {"\xef\xbc\x8a", "a full-width asterisk", "*"},
    {"\xc2\xa0", "a no-break space", "a plain space"},
    {"\xe2\x80\x8b", "an invisible space", "a plain space"},
    {"\xe3\x80\x80", "a full-width space", "a plain space"},
};

static const char *explain_character(Arena *arena, const char *character, int length) {
    for (int i = 0; i < COUNT_OF(look_alikes); i++)
        if (strncmp(character, look_alikes[i].character, (size_t)length) == 0)
            return strewi_format(arena, "this is %s; write %s instead", look_alikes[i].name, look_alikes[i].meant);
    return strewi_format(arena, "\"%.*s\" cannot be part of a pattern; names are made of letters, digits, _ and .",
                         length, character);
}

static char closer_of(char opener) {
    return opener == '[' ? ']' : '>';
}

static const char *explain_between_blocks(const Scan *scan, char token) {
    switch (token) {
    case NAME:
        return "this name is outside any block; write [A] to place it once, or <A> to fill the run with it";
    case COUNT:
        if (scan->previous == '>')
            return "a fill takes no count, as it repeats until the run is full; remove it, or write [A]2 for two of A";
        return scan->previous == ']' ? NULL : "a count belongs right after a rigid block, as in [A]2";
    case '*':
        return "a star belongs after a name, inside the brackets, as in <A*>";
    case '-':
        return "a dash only joins names inside a block; write blocks side by side, as in [A]<B>";
    case ']':
    case '>':
        return strewi_format(scan->arena, "this %c closes no block; remove it, or open the block with %c", token,
                             token == ']' ? '[' : '<');
    default:
        return NULL;
    }
}

static const char *explain_within_block(const Scan *scan, char token) {
    bool after_item = scan->previous == NAME || scan->previous == '*';
    char closer = closer_of(scan->opener);
    switch (token) {
    case NAME:
        return after_item ? "two names need a dash between them, as in A-B; a name holds no space" : NULL;
    case '*':
        if (after_item)
            return scan->previous == '*' ? "a name takes one star; remove this one" : NULL;
        return scan->opener == '<' ? "this star follows no name; write <A*> to fill the run with variants of A"
                                   : "this star follows no name; write [A*] to place one variant of A";
    case '-':
        return after_item ? NULL : "a name is missing before this dash; write one, or remove the dash";
    case '[':
    case '<':
        return strewi_format(scan->arena, "blocks do not nest; close the open one with %c before this", closer);
    default:
        if (token != closer)
            return strewi_format(scan->arena, "this %c does not match the %c that opens the block; write %c", token,
                                 scan->opener, closer);
        if (scan->previous == '-')
            return "a name is missing after the last dash; write one, or remove the dash";
        return after_item ? NULL : "this block is empty; write a name inside it";
    }
}

/* Returns what is wrong with a token, or NULL. */
static const char *take_token(Scan *scan, char token, int offset) {
    const char *message = scan->opener ? explain_within_block(scan, token) : explain_between_blocks(scan, token);
    if (token == '[' || token == '<') {
        scan->opener = token;
        scan->opener_offset = offset;
    } else if (token == ']' || token == '>') {
        scan->opener = '\0';
    }
    scan->previous = token;
    return message;
}

Mistake strewi_pattern_mistake(Arena *arena, TSParser *parser, const char *text) {
    Scan scan = {.arena = arena};
    size_t size = strlen(text);
    for (int i = 0, length, token_end = -1; text[i]; i += length) {
        char token = text[i];
        length = strewi_character_length(text + i, size - (size_t)i);
        if (!length)
            return (Mistake){i, "this is not UTF-8 text; write the pattern in UTF-8"};
        if (strchr(" \t\r\n", token))
            continue;
        bool is_sign = strchr("[]<>-*", token) != NULL;
        if (!is_sign && !strewi_parser_accepts(parser, strewi_format(arena, "<%.*s>", length, text + i)))
            return (Mistake){i, explain_character(arena, text + i, length)};
        if (!is_sign)
            token = !scan.opener && token >= '0' && token <= '9' ? COUNT : NAME;
        bool continues = !is_sign && token == scan.previous && token_end == i;
        const char *message = continues ? NULL : take_token(&scan, token, i);
        if (message)
            return (Mistake){i, message};
        token_end = i + length;
    }
    if (scan.opener)
        return (Mistake){scan.opener_offset,
                         strewi_format(arena, "this block is never closed; end it with %c", closer_of(scan.opener))};
    return (Mistake){0, "this pattern is empty; write at least a fill, as in <A>"};
}
