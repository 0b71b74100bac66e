/* Formulas such as `=ramp(slope, 10, 1, 30, 0)`, as they are written. */
#ifndef STREW_GRAMMAR_FORMULA_SYNTAX_H
#define STREW_GRAMMAR_FORMULA_SYNTAX_H

#include "base/text/json.h"

enum { LONGEST_FORMULA = 4096, DEEPEST_FORMULA = 32 };

typedef enum {
    TERM_NUMBER,
    TERM_TEXT,
    TERM_PARAM,
    TERM_NAME,
    TERM_CALL,
    TERM_PREFIX,
    TERM_CHAIN, /* terms that are joined from left to right */
    TERM_CHOICE
} TermType;

/* A sign between two terms, or before one. Words are in lower case. */
typedef struct {
    const char *text;
    int offset;
} Sign;

typedef struct Term {
    TermType type;
    double number;
    const char *text; /* a text without its quotes, a name, a param without its $, a function, or a prefix's sign */
    Sign sign;        /* that joins it to what comes before it in a chain */
    struct Term *terms;
    int count;
    const Json *string; /* that it is written in, */
    int start, end;     /* in bytes */
} Term;

static inline bool is_formula(const Json *json) {
    return json->type == JSON_STRING && json->text[0] == '=';
}

static inline bool sign_compares(Sign sign) {
    return sign.text[0] == '<' || sign.text[0] == '>' || sign.text[0] == '=' || sign.text[0] == '!';
}

static inline Location term_location(const Term *term) {
    return strewi_json_location_within(term->string, term->start);
}

/* Parses a JSON string, which must outlive the term. Returns false after an error, whose caret is inside the string. */
bool strewi_formula_parse(Arena *arena, Diagnostics *diagnostics, const Json *string, Term *term);

#endif
