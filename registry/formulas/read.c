/* Parsing a ruleset's formulas, and checking what can be checked before their rules are known. */
#include "registry/document.h"
#include "registry/formulas/compile.h"

typedef struct {
    Reader *reader;
    int terms; /* so far, with those of params */
} Expansion;

static bool read_term(Expansion *expansion, const Json *json, int depth, Term *term);

static bool fill_param(Expansion *expansion, Term *use, int depth) {
    Reader *reader = expansion->reader;
    const Json *value = &(Json){.type = JSON_STRING, .text = strewi_format(reader->arena, "$%s", use->text)};
    for (; value->type == JSON_STRING && value->text[0] == '$' && value->text[1] != '$'; depth++) {
        if (depth > DEEPEST_PARAM)
            return strewi_error(reader->diagnostics, term_location(use), "param \"%s\" leads back to itself",
                                use->text);
        value = strewi_document_param(reader->arena, reader->diagnostics, reader->document, value->text + 1,
                                      term_location(use));
        if (!value)
            return false;
    }
    if (value->type != JSON_NUMBER && value->type != JSON_BOOLEAN && value->type != JSON_STRING)
        return strewi_error(reader->diagnostics, term_location(use),
                            "param \"%s\" is %s; a formula takes a number, true, false, a text or another formula",
                            use->text, strewi_json_type_name(value->type));
    use->terms = ALLOCATE(reader->arena, Term, use->count = 1);
    return read_term(expansion, value, depth, use->terms);
}

static bool fill_params(Expansion *expansion, Term *term, int depth) {
    if (++expansion->terms > MAX_TERMS)
        return strewi_error(expansion->reader->diagnostics, term_location(term),
                            "with its params, this formula is over the limit of %d terms", MAX_TERMS);
    if (term->type == TERM_PARAM)
        return fill_param(expansion, term, depth);
    for (int i = 0; i < term->count; i++)
        if (!fill_params(expansion, &term->terms[i], depth))
            return false;
    return true;
}

/* Of a formula, a text, a number, true or false. */
static bool read_term(Expansion *expansion, const Json *json, int depth, Term *term) {
    Reader *reader = expansion->reader;
    if (is_formula(json))
        return strewi_formula_parse(reader->arena, reader->diagnostics, json, term) &&
               fill_params(expansion, term, depth);
    *term = (Term){json->type == JSON_STRING ? TERM_TEXT : TERM_NUMBER, json->number, json->text, .string = json};
    return true;
}

static bool read_formula(Reader *reader, const Field *field, const Json *json, Formula *formula) {
    Expansion expansion = {reader, 0};
    const bool is_limited = field->min != 0 || field->max != 0;
    *formula = (Formula){json, field->name, .limits = {is_limited ? field->min : -1e9, is_limited ? field->max : 1e9}};
    if (json->type != JSON_ARRAY)
        return read_term(&expansion, json, 0, &formula->term);
    formula->term = (Term){TERM_CALL, .text = "random", .terms = ALLOCATE(reader->arena, Term, 2), 2, json};
    for (int i = 0; i < 2; i++)
        if (json->count != 2 || (json->items[i].type != JSON_NUMBER && !is_formula(&json->items[i])))
            return strewi_reject(reader, field, json);
    return read_term(&expansion, &json->items[0], 0, &formula->term.terms[0]) &&
           read_term(&expansion, &json->items[1], 0, &formula->term.terms[1]);
}

bool strewi_drawn_read(Reader *reader, const Field *field, const FieldType *type, const Json *json, void *value,
                       Formula **formula) {
    const bool is_range = type != &strewi_number_type && json->type == JSON_ARRAY && json->count == 2;
    if (!is_formula(json) && !(is_range && (is_formula(&json->items[0]) || is_formula(&json->items[1]))))
        return type->read(reader, field, json, value);
    Formula read;
    const Term *varying;
    if (!read_formula(reader, field, json, &read))
        return false;
    read.is_whole = type == &strewi_whole_range_type;
    if (!strewi_formula_check(reader, &read, &varying))
        return false;
    if (!varying)
        return type->read(reader, field, json, value);
    *formula = strewi_copy(reader->arena, &read, sizeof read);
    return true;
}

bool strewi_formula_constant(Reader *reader, const Field *field, const Json *json, double *value) {
    Formula formula;
    const Term *varying;
    if (!read_formula(reader, field, json, &formula) || !strewi_formula_check(reader, &formula, &varying))
        return false;
    if (varying)
        return strewi_error(reader->diagnostics, term_location(varying),
                            "\"%s\" is one number for all sites, so its formula cannot use \"%s\"; use numbers and "
                            "params, such as $size",
                            field->name, varying->text);
    *value = formula.bounds.min;
    return true;
}

bool strewi_condition_read(Reader *reader, const Field *field, const Json *json, const Formula **condition) {
    if (json->type == JSON_STRING && !is_formula(json))
        return strewi_error(reader->diagnostics, json->location, "a formula starts with =; write \"=%s\"", json->text);
    if (json->type != JSON_STRING && json->type != JSON_BOOLEAN)
        return strewi_reject(reader, field, json);
    Formula *formula = ALLOCATE(reader->arena, Formula, 1);
    if (!read_formula(reader, field, json, formula))
        return false;
    formula->limits = UNBOUNDED;
    *condition = formula;
    return true;
}

static bool read_lets(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->type != JSON_OBJECT)
        return strewi_reject(reader, field, json);
    if (json->count > MAX_LETS)
        return strewi_error(reader->diagnostics, json->items[MAX_LETS].key_location,
                            "this name is past the limit of %d in a \"let\"", MAX_LETS);
    Namespace names = strewi_namespace(reader->arena, "", json);
    for (int i = 0; i < names.count; i++) {
        const Json *item = names.items[i];
        const Field each = {item->key, .type = &strewi_drawn_range_type};
        Formula formula;
        Term name;
        if (!strewi_formula_parse(reader->arena, &(Diagnostics){.muted = true},
                                  &(Json){JSON_STRING, .text = strewi_format(reader->arena, "=%s", item->key)},
                                  &name) ||
            name.type != TERM_NAME || strcmp(name.text, item->key) != 0)
            strewi_error(reader->diagnostics, item->key_location,
                         "a formula could not spell \"%s\"; use letters, digits and _, and start with a letter",
                         item->key);
        else if (item->type == JSON_OBJECT || item->type == JSON_NULL)
            strewi_reject(reader, &each, item);
        else if (read_formula(reader, &each, item, &formula))
            PUSH(reader->arena, *(Lets *)value, formula);
    }
    return true;
}
const FieldType strewi_lets_type = {"{name: formula, number or [min, max]}",
                                    SCHEMA_MAP("\"type\":[\"string\",\"number\",\"boolean\",\"array\"]"), read_lets};

void strewi_formula_check_bounds(Reader *reader, const Formula *formula, Range bounds, Range needed,
                                 const char *reason) {
    const double beyond = bounds.max > needed.max ? bounds.max : bounds.min;
    if (bounds.min < needed.min || bounds.max > needed.max)
        strewi_error(
            reader->diagnostics, formula->json->location,
            "this \"%s\" %s, and %s; give it limits with a clamp, as in \"=clamp(value, min, max)\"", formula->name,
            isfinite(beyond) ? strewi_format(reader->arena, "may come to %s", NUMBER_TEXT(beyond)) : "has no bounds",
            reason);
}
