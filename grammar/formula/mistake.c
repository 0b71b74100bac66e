/* Values and signs take turns, so the previous token and what is still open say all there is about the next one. */
#include "grammar/formula/mistake.h"

#include "base/text/text.h"

/* Any other token is its own character. */
enum { START = 0, VALUE = 'v', NAME = 'a', CALL = 'f', INFIX = '*', PLUS_OR_MINUS = '+', NOT = '!' };

typedef struct {
    char token; /* '(', CALL or '?' */
    int offset;
} Opener;

typedef struct {
    Arena *arena;
    TSParser *parser;
    const char *text;
    int offset, length; /* of the token */
    char previous;
    ARRAY(Opener) open;
} Scan;

/* What other languages and word processors put in place of a formula's signs. Longer ones come first. */
static const struct {
    const char *written, *advice;
} look_alikes[] = {
    {"&", "write \"and\""},
    {"|", "write \"or\""},
    {"**", "write pow(a, b)"},
    {"^", "write pow(a, b)"},
    {"<>", "write !="},
    {"=<", "write <="},
    {"=>", "write >="},
    {";", "put a comma between values"},
    {"[", "use round brackets, and random(a, b) for a range"},
    {"]", "use round brackets"},
    {"{", "use round brackets"},
    {"}", "use round brackets"},
    {"@", "write the name alone"},
    {"\xc2\xa0", "it is a no-break space, so write a plain one"},
    {"\xc2\xb0", "angles are in degrees already"},
    {"\xc3\x97", "write *"},
    {"\xc3\xb7", "write /"},
    {"\xe2\x80\x93", "it is a dash, so write -"},
    {"\xe2\x88\x92", "write a plain -"},
    {"\xe2\x80\x98", "write a straight quote, '"},
    {"\xe2\x80\x99", "write a straight quote, '"},
    {"\xe2\x80\x9c", "write a straight quote, '"},
    {"\xe2\x89\xa0", "write !="},
    {"\xe2\x89\xa4", "write <="},
    {"\xe2\x89\xa5", "write >="},
};

static const char *refuse(const Scan *scan, int length, const char *advice) {
    return strewi_format(scan->arena, "\"%.*s\" cannot be part of a formula; %s", length, scan->text + scan->offset,
                         advice);
}

/* The length of the characters that the parser takes after `lead`. */
static int name_length(const Scan *scan, const char *text, const char *lead) {
    int end = 0;
    for (int length; (length = strewi_character_length(text + end, strlen(text + end))); end += length)
        if (strchr(" \t\r\n", text[end]) ||
            !strewi_parser_accepts(scan->parser, strewi_format(scan->arena, "=%s%.*s", lead, length, text + end)))
            break;
    return end;
}

static int digit_count(const char *text) {
    return (int)strspn(text, "0123456789");
}

static int number_length(const char *text) {
    int length = digit_count(text);
    if (text[length] == '.' && (length || digit_count(text + 1)))
        length += 1 + digit_count(text + length + 1);
    if (!length || (text[length] != 'e' && text[length] != 'E'))
        return length;
    int digits = length + 1 + (text[length + 1] == '-' || text[length + 1] == '+');
    return digit_count(text + digits) ? digits + digit_count(text + digits) : length;
}

static const char *read_word(Scan *scan, char *token) {
    const char *text = scan->text + scan->offset;
    const bool is_param = *text == '$';
    scan->length = is_param + name_length(scan, text + is_param, is_param ? "$a" : "a");
    if (is_param && scan->length == 1)
        return "a param's name must follow this $";
    const char *word = strewi_copy(scan->arena, text, (size_t)scan->length);
    *token = is_param                                                        ? VALUE
             : strewi_same_word(word, "and") || strewi_same_word(word, "or") ? INFIX
             : strewi_same_word(word, "not")                                 ? NOT
                                                                             : NAME;
    if (scan->length &&
        (*token != NAME || strewi_parser_accepts(scan->parser, strewi_format(scan->arena, "=%s", word))))
        return NULL;
    return refuse(scan, strewi_character_length(text, strlen(text)), "remove it");
}

/* Sets the token and its length, or returns what is wrong with it. */
static const char *read_token(Scan *scan, char *token) {
    const char *text = scan->text + scan->offset;
    for (int i = 0; i < COUNT_OF(look_alikes); i++)
        if (strncmp(text, look_alikes[i].written, strlen(look_alikes[i].written)) == 0)
            return refuse(scan, (int)strlen(look_alikes[i].written), look_alikes[i].advice);
    *token = VALUE;
    scan->length = number_length(text);
    if (scan->length)
        return NULL;
    if (*text == '\'' || *text == '"') {
        const char *end = strchr(text + 1, *text);
        scan->length = end ? (int)(end + 1 - text) : 0;
        return end ? NULL : strewi_format(scan->arena, "this text is never closed; end it with %c", *text);
    }
    if (!strchr("<>=!*/%+-(),?:", *text))
        return read_word(scan, token);
    scan->length = 1 + (strchr("<>=!", *text) && text[1] == '=');
    *token = strchr("(),?:", *text) ? *text : strchr("+-", *text) ? (char)PLUS_OR_MINUS : (char)INFIX;
    return scan->length > 1 ? NULL
           : *text == '='   ? "a single = only starts a formula; write == to compare"
           : *text == '!'   ? refuse(scan, 1, "write \"not\"")
                            : NULL;
}

static bool ends_value(char token) {
    return token == VALUE || token == NAME || token == ')';
}

static const char *close_or_part(Scan *scan, char token) {
    const char opener = scan->open.count ? scan->open.items[scan->open.count - 1].token : (char)START;
    if (token == ':' && opener != '?')
        return "this : has no ? before it; a choice is written as a ? b : c";
    if (token != ':' && opener == '?')
        return "a : is missing before this; a choice is written as a ? b : c";
    if (token == ',')
        return opener == CALL ? NULL : "a comma only parts the values of a function; write decimals with a point";
    if (!opener)
        return "this bracket closes nothing; remove it";
    scan->open.count--;
    return NULL;
}

/* Returns what is wrong with a token, or NULL. */
static const char *take_token(Scan *scan, char token) {
    const char previous = scan->previous;
    const bool starts_value = token == VALUE || token == NAME || token == NOT || token == '(';
    if (token == '(' && previous == NAME)
        token = CALL;
    scan->previous = token;
    if (token != CALL && starts_value && ends_value(previous))
        return "a sign is missing before this; write one, such as * or \"and\"";
    if (!starts_value && token != PLUS_OR_MINUS && !ends_value(previous) && !(token == ')' && previous == CALL))
        return strewi_format(scan->arena, "a value is missing before this \"%.*s\"", scan->length,
                             scan->text + scan->offset);
    if (token == '(' || token == CALL || token == '?')
        PUSH(scan->arena, scan->open, (Opener){token, scan->offset});
    return strchr("),:", token) ? close_or_part(scan, token) : NULL;
}

Mistake strewi_formula_mistake(Arena *arena, TSParser *parser, const char *text) {
    Scan scan = {arena, parser, text, .offset = 1};
    for (char token = START; scan.offset += (int)strspn(text + scan.offset, " \t\r\n"), text[scan.offset];
         scan.offset += scan.length) {
        const char *message = read_token(&scan, &token);
        message = message ? message : take_token(&scan, token);
        if (message)
            return (Mistake){scan.offset, message};
    }
    if (!ends_value(scan.previous))
        return (Mistake){scan.offset, scan.previous == START ? "this formula is empty; write a value after the ="
                                                             : "a value is missing at the end of this formula"};
    if (!scan.open.count)
        return (Mistake){0, "this formula cannot be read"};
    Opener opener = scan.open.items[scan.open.count - 1];
    return (Mistake){opener.offset, opener.token == '?' ? "this ? has no : after it; a choice is written as a ? b : c"
                                                        : "this bracket is never closed; end it with )"};
}
