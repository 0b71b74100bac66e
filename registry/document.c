#include "registry/document.h"

#include "base/files/file.h"
#include "base/hash.h"
#include "base/text/characters.h"
#include "grammar/formula/syntax.h"
#include "level/level.h"

#include <string.h>

enum { LARGEST_RULESET = 64 << 20, MAX_FILES = 256, MAX_PARAM_VALUES = 1000000 };
enum { MAX_PARAMS = 4096 };

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Document *document;
    Names *inputs;
    ARRAY(Json) sets;   /* each value, with its dotted path as its key */
    ARRAY(Json) params; /* the items of the document's */
    int substituted;
    bool broken;
} Loader;

static const Json empty_object = {.type = JSON_OBJECT};

static Json *copy_of(Arena *arena, Json json) {
    return strewi_copy(arena, &json, sizeof json);
}

static bool is_object(const Json *json) {
    return json && json->type == JSON_OBJECT;
}

const DocumentFile *strewi_document_file(const Document *document, const Source *source) {
    for (int i = 0; i < document->files.count; i++)
        if (document->files.items[i].source == source)
            return &document->files.items[i];
    return NULL;
}

/* A material may be written as its colour alone, which must not hide the fields that it inherits. */
static const Json *spelt_out(Arena *arena, const Json *parent, const Json *item) {
    if (!parent->key || !strewi_same_word(parent->key, "materials") || item->type == JSON_OBJECT ||
        (item->type == JSON_STRING && item->text[0] == '$'))
        return item;
    return strewi_json_wrap(arena, "color", item);
}

Json strewi_overlay(Arena *arena, const Json *under, const Json *over) {
    static const char *const whole[] = {"variants", "sockets", "place", "material", NULL};
    if (!is_object(under) || !is_object(over) || (over->key && strewi_find_word(whole, over->key) >= 0))
        return *over;
    Json result = under->count ? *under : *over;
    Namespace names = strewi_namespace(arena, "", under);
    result.items = ALLOCATE(arena, Json, under->count + over->count);
    for (result.count = 0; result.count < under->count; result.count++)
        result.items[result.count] = under->items[result.count];
    for (const Json *item = over->items; item < over->items + over->count; item++) {
        int index = strewi_namespace_find(&names, item->key);
        if (index < 0)
            result.items[result.count++] = *item;
        else
            result.items[names.items[index] - under->items] =
                strewi_overlay(arena, spelt_out(arena, over, names.items[index]), spelt_out(arena, over, item));
    }
    return result;
}

const Json *strewi_document_param(Arena *arena, Diagnostics *diagnostics, const Document *document, const char *name,
                                  Location use) {
    const Json *params = &document->params;
    const Json *param = strewi_json_get(params, name);
    if (param)
        return param;
    Suggestion suggestion = {.misspelt = name};
    for (int i = 0; i < params->count; i++)
        strewi_suggestion_offer(&suggestion, params->items[i].key);
    strewi_error(diagnostics, use, "there is no param \"%s\"%s", name,
                 suggestion.best ? strewi_suggestion_text(arena, &suggestion)
                                 : "; add it to \"params\", or write $$ for a plain dollar sign");
    return NULL;
}

static const char *resolve_path(Arena *arena, Diagnostics *diagnostics, const Document *document, const Json *string,
                                const char *folder, int depth) {
    if (string->type != JSON_STRING || depth > DEEPEST_PARAM) {
        strewi_error(diagnostics, string->location,
                     depth > DEEPEST_PARAM ? "this param leads back to itself" : "a path must be a string");
        return NULL;
    }
    const char *text = string->text;
    for (int i = 0; text[i]; i++)
        if ((unsigned char)text[i] < ' ') {
            strewi_error(diagnostics, strewi_json_location_within(string, i),
                         "JSON reads this backslash and letter as a control character; in a path, write / or \\\\");
            return NULL;
        }
    if (text[0] != '$')
        return strewi_path_join(arena, folder ? folder : strewi_path_folder(arena, string->location.source->path),
                                text);
    size_t length = strcspn(text + 1, "/\\");
    const Json *param =
        strewi_document_param(arena, diagnostics, document, strewi_copy(arena, text + 1, length), string->location);
    const char *start = param ? resolve_path(arena, diagnostics, document, param, NULL, depth + 1) : NULL;
    return start && text[length + 1] ? strewi_path_join(arena, start, text + length + 2) : start;
}

const char *strewi_document_path(Arena *arena, Diagnostics *diagnostics, const Document *document, const Json *string,
                                 const char *folder) {
    return resolve_path(arena, diagnostics, document, string, folder, 0);
}

Json strewi_document_expand(Arena *arena, Diagnostics *diagnostics, const Document *document, Json json) {
    json.items = json.count ? strewi_copy(arena, json.items, (size_t)json.count * sizeof(Json)) : json.items;
    for (int i = 0; i < json.count; i++)
        json.items[i] = strewi_document_expand(arena, diagnostics, document, json.items[i]);
    /* One that was written with $$ has lost a $ already. */
    const char *written =
        json.type == JSON_STRING && json.location.source ? json.location.source->text + json.location.offset : "";
    if (strncmp(written + (*written == '"'), "$$", 2) == 0)
        return json;
    for (int depth = 0; json.type == JSON_STRING && json.text[0] == '$' && depth < DEEPEST_PARAM; depth++) {
        size_t length = strcspn(json.text + 1, "/\\");
        const Json *param = strewi_document_param(arena, diagnostics, document,
                                                  strewi_copy(arena, json.text + 1, length), json.location);
        if (param && param->type != JSON_STRING)
            strewi_error(diagnostics, json.location, "a param at the start of a path must be a string");
        if (!param || param->type != JSON_STRING)
            break;
        json.text = strewi_format(arena, "%s%s", param->text, json.text + 1 + length);
    }
    return json;
}

/* Whether a formula, or a whole file, has "$name". */
static bool names_param(const char *text, const char *name) {
    for (const char *sign = text; (sign = strchr(sign, '$')); sign++)
        if (strncmp(sign + 1, name, strlen(name)) == 0 && !is_letter_or_digit(sign[1 + strlen(name)]))
            return true;
    return false;
}

/* Of the values of the params that a string names, and of those that they name. */
static uint64_t params_hash(Loader *loader, const char *text, bool *seen) {
    const Json *params = &loader->document->params;
    uint64_t hash = 0;
    for (int i = 0; i < params->count; i++) {
        const Json *param = &params->items[i];
        if (seen[i] || !names_param(text, param->key))
            continue;
        seen[i] = true;
        hash += hash_join(hash_name(param->key), strewi_json_hash(param));
        hash += param->type == JSON_STRING ? params_hash(loader, param->text, seen) : 0;
    }
    return hash;
}

/* Returns `json` with each "$name" replaced. "$name/..." stays for strewi_document_path. */
static Json substitute(Loader *loader, Json json, int depth) {
    if (json.count) {
        json.items = strewi_copy(loader->arena, json.items, (size_t)json.count * sizeof(Json));
        for (int i = 0; i < json.count && !loader->broken; i++)
            json.items[i] = substitute(loader, json.items[i], depth);
    }
    loader->substituted += depth > 0;
    if (is_formula(&json) && strchr(json.text, '$'))
        json.number =
            (double)(params_hash(loader, json.text, ALLOCATE(loader->arena, bool, loader->params.count)) >> 12);
    if (json.type != JSON_STRING || json.text[0] != '$' || (json.text[1] != '$' && strpbrk(json.text, "/\\")))
        return json;
    if (json.text[1] == '$') {
        json.text++;
        return json;
    }
    const Json *param =
        strewi_document_param(loader->arena, loader->diagnostics, loader->document, json.text + 1, json.location);
    if (param && (depth > DEEPEST_PARAM || loader->substituted > MAX_PARAM_VALUES)) {
        strewi_error(loader->diagnostics, json.location,
                     depth > DEEPEST_PARAM ? "param \"%s\" leads back to itself"
                                           : "param \"%s\" expands to over a million values",
                     json.text + 1);
        param = NULL;
    }
    if (!param) {
        loader->broken = true;
        return json;
    }
    Json value = substitute(loader, *param, depth + 1);
    value.key = json.key;
    value.key_location = json.key_location;
    return value;
}

/* Shells eat quotes, so a value that cannot be JSON is taken as a string. */
static bool looks_like_json(const char *text) {
    return strchr("[{\"", *text) || text[strspn(text, "-+0123456789.eE")] == '\0' || strcmp(text, "true") == 0 ||
           strcmp(text, "false") == 0 || strcmp(text, "null") == 0;
}

static void parse_set(Loader *loader, const char *argument) {
    size_t size = strlen(argument), length = strcspn(argument, "=");
    Source *whole = ALLOCATE(loader->arena, Source, 2), *value = whole + 1;
    *whole = (Source){"--set", strewi_copy(loader->arena, argument, size), (int)size};
    if (!length || length == size) {
        loader->broken = !strewi_error(loader->diagnostics, (Location){whole, (int)length},
                                       "expected a field and a value, as in layout.loops=0.2");
        return;
    }
    *value = (Source){"--set", whole->text + length + 1, (int)(size - length - 1)};
    Json *json = looks_like_json(value->text) && strspn(value->text, ".") != size - length - 1
                     ? strewi_json_parse(loader->arena, loader->diagnostics, value)
                     : copy_of(loader->arena, (Json){.type = JSON_STRING, .text = value->text, .location = {value, 0}});
    if (!json) {
        loader->broken = true;
        return;
    }
    json->key = strewi_copy(loader->arena, argument, length);
    json->key_location = (Location){whole, 0};
    PUSH(loader->arena, loader->sets, *json);
}

static Json *find_child(Json *parent, const char *name) {
    if (parent->type == JSON_OBJECT)
        return strewi_json_get(parent, name);
    int index = 0;
    for (; *name >= '0' && *name <= '9' && index < parent->count; name++)
        index = index * 10 + (*name - '0');
    return !*name && index < parent->count ? &parent->items[index] : NULL;
}

static void apply_set(Loader *loader, Json *target, const Json *set) {
    for (const char *path = set->key;;) {
        /* A name may hold dots itself, as "data.lit" does. */
        size_t length = find_child(target, path) ? strlen(path) : strcspn(path, ".");
        const char *name = strewi_copy(loader->arena, path, length);
        Location location = {set->key_location.source, (int)(path - set->key)};
        Json *child = find_child(target, name);
        if (!child && target->type != JSON_OBJECT) {
            strewi_error(loader->diagnostics, location, "cannot set \"%s\" inside %s", name,
                         strewi_json_type_name(target->type));
            return;
        }
        /* Any other field of an entity would make a new one of a misspelt name. */
        bool makes_entity = path == set->key + strlen("entities.") &&
                            strncmp(set->key, "entities.", strlen("entities.")) == 0 && path[length] &&
                            !strewi_same_word(path + length, ".kind");
        if (!child && (set->type == JSON_NULL || makes_entity)) {
            Suggestion suggestion = {.misspelt = name};
            for (int i = 0; i < target->count; i++)
                strewi_suggestion_offer(&suggestion, target->items[i].key);
            strewi_error(loader->diagnostics, location, "there is no \"%s\" to %s%s", name,
                         set->type == JSON_NULL ? "remove" : "change",
                         suggestion.best || set->type == JSON_NULL
                             ? strewi_suggestion_text(loader->arena, &suggestion)
                             : "; to add an entity, set it whole, or its \"kind\" first");
            return;
        }
        if (!child)
            child = strewi_json_append(loader->arena, target, name,
                                       (Json){.type = JSON_OBJECT, .location = location, .key_location = location});
        if (path[length]) {
            path += length + 1;
            target = child;
        } else if (set->type == JSON_NULL) {
            memmove(child, child + 1, (size_t)(target->items + --target->count - child) * sizeof(Json));
            return;
        } else {
            Json value = *set;
            value.key = child->key;
            value.key_location = child->key_location;
            *child = value;
            return;
        }
    }
}

/* These three decide which files are read and what they mean, so they are set before anything is merged. */
static bool is_early(const Json *set) {
    static const char *const sections[] = {"params", "include", "defaults"};
    size_t length = strcspn(set->key, ".");
    for (int i = 0; i < COUNT_OF(sections); i++)
        if (strlen(sections[i]) == length && strncmp(set->key, sections[i], length) == 0)
            return true;
    return false;
}

/* Between two included files neither has the last word, unless the file that includes them settles a setting. */
static void check_conflicts(Loader *loader, const Json *earlier, const Json *later, const Json *owner, int depth) {
    bool named = depth == 1 && (strewi_same_word(later->key, "entities") || strewi_same_word(later->key, "rules"));
    for (const Json *item = later->items; item < later->items + later->count; item++) {
        const Json *other = strewi_json_get(earlier, item->key), *settled = strewi_json_get(owner, item->key);
        if (other && depth == 0 && is_object(item))
            check_conflicts(loader, other, item, settled, 1);
        else if (other && (named || (!settled && !strewi_json_equal(item, other))))
            strewi_error(loader->diagnostics, item->key_location, "\"%s\" is also in %s; %s", item->key,
                         other->key_location.source->path,
                         named ? "rename one" : "set it in the file that includes both");
    }
}

static bool check_version(Loader *loader, const Json *root, bool is_main) {
    const Json *version = strewi_written(root, "strew");
    if (!is_object(root))
        return strewi_error(loader->diagnostics, root->location, "a ruleset must be an object, as in { \"strew\": 1 }");
    if (!version && is_main)
        strewi_error(loader->diagnostics, root->location, "the format version is missing; add \"strew\": 1");
    if (version && version->type == JSON_NUMBER && version->number > FORMAT_VERSION)
        return strewi_error(loader->diagnostics, version->location,
                            "this file is in format %s, but this Strew reads up to format %d; use a newer Strew",
                            NUMBER_TEXT(version->number), FORMAT_VERSION);
    return true;
}

/* The first file to give a param has the last word. */
static bool add_params(Loader *loader, const Json *params) {
    Json *all = &loader->document->params;
    for (int i = 0; i < params->count; i++) {
        if (strewi_json_get(all, params->items[i].key))
            continue;
        if (all->count == MAX_PARAMS) {
            loader->broken = true;
            return strewi_error(loader->diagnostics, params->items[i].key_location,
                                "this param is past the limit of %d in a ruleset", MAX_PARAMS);
        }
        PUSH(loader->arena, loader->params, params->items[i]);
        all->items = loader->params.items;
        all->count = loader->params.count;
    }
    return true;
}

static Json load_source(Loader *loader, const Source *source);

static Json load_file(Loader *loader, const char *path, Location location) {
    Document *document = loader->document;
    for (int i = 0; i < document->files.count; i++)
        if (strewi_file_same(loader->arena, path, document->files.items[i].source->path)) {
            if (document->files.items[i].loading)
                strewi_error(loader->diagnostics, location, "\"%s\" includes itself, through this line; remove it",
                             path);
            return empty_object;
        }
    Source *source = ALLOCATE(loader->arena, Source, 1);
    const char *problem = "a ruleset may have at most 256 files";
    source->path = path;
    PUSH(loader->arena, *loader->inputs, path);
    if (document->files.count < MAX_FILES)
        source->text = strewi_file_read(loader->arena, path, LARGEST_RULESET, &source->size, &problem);
    if (!source->text) {
        loader->broken = !strewi_error(loader->diagnostics, location, "cannot read \"%s\": %s", path, problem);
        return empty_object;
    }
    return load_source(loader, source);
}

static Json load_source(Loader *loader, const Source *source) {
    Document *document = loader->document;
    int index = document->files.count;
    Json *root = strewi_json_parse(loader->arena, loader->diagnostics, source);
    if (!root || !check_version(loader, root, index == 0)) {
        loader->broken = true;
        return empty_object;
    }
    for (int i = 0; i < loader->sets.count && index == 0; i++)
        if (is_early(&loader->sets.items[i]))
            apply_set(loader, root, &loader->sets.items[i]);
    PUSH(loader->arena, document->files, (DocumentFile){source, strewi_written(root, "defaults"), true});
    const Json *params = strewi_written(root, "params"), *includes = strewi_written(root, "include");
    if (is_object(params) && !add_params(loader, params))
        return empty_object;
    Json merged = empty_object;
    for (int i = 0; includes && i < item_count(includes); i++) {
        const Json *name = item_at(includes, i);
        const char *path = strewi_document_path(loader->arena, loader->diagnostics, document, name, NULL);
        loader->broken |= !path;
        Json included = path ? load_file(loader, path, name->location) : empty_object;
        for (int j = included.count - 1; j >= 0; j--)
            if (is_early(&included.items[j]) && !strewi_same_word(included.items[j].key, "params"))
                included.items[j] = included.items[--included.count];
        check_conflicts(loader, &merged, &included, root, 0);
        merged = strewi_overlay(loader->arena, &merged, &included);
    }
    document->files.items[index].loading = false;
    merged = strewi_overlay(loader->arena, &merged, root);
    merged.location = root->location;
    return merged;
}

/* A param that only an override names is a misspelling: nothing could be using it. */
static void check_set_params(Loader *loader) {
    const Document *document = loader->document;
    for (const Json *param = document->params.items; param < document->params.items + document->params.count; param++) {
        bool known = strewi_document_file(document, param->key_location.source) != NULL;
        for (int i = 0; i < document->files.count && !known; i++)
            known = names_param(document->files.items[i].source->text, param->key);
        for (int i = 0; i < loader->sets.count && !known; i++)
            known = names_param(loader->sets.items[i].location.source->text, param->key);
        Suggestion suggestion = {.misspelt = param->key};
        for (int i = 0; i < document->params.count && !known; i++)
            if (&document->params.items[i] != param)
                strewi_suggestion_offer(&suggestion, document->params.items[i].key);
        if (!known)
            strewi_error(loader->diagnostics, param->key_location, "the ruleset has no param \"%s\"%s", param->key,
                         strewi_suggestion_text(loader->arena, &suggestion));
    }
}

Document *strewi_document_load(Arena *arena, Diagnostics *diagnostics, const DocumentRequest *request, Names *inputs) {
    Document *document = ALLOCATE(arena, Document, 1);
    Loader loader = {.arena = arena, .diagnostics = diagnostics, .document = document, .inputs = inputs};
    document->params = empty_object;
    for (int i = 0; i < request->set_count; i++)
        parse_set(&loader, request->sets[i]);
    const char *path = strewi_path_join(arena, "", request->path);
    Json root;
    if (!request->text) {
        root = load_file(&loader, path, NOWHERE);
    } else if (request->size > LARGEST_RULESET) {
        strewi_error(diagnostics, NOWHERE, "the ruleset is over the limit of %d MB", LARGEST_RULESET >> 20);
        return NULL;
    } else {
        Source source = {path, strewi_copy(arena, request->text, request->size), (int)request->size};
        root = load_source(&loader, strewi_copy(arena, &source, sizeof source));
    }
    if (loader.broken)
        return NULL;
    for (int i = 0; i < loader.sets.count; i++)
        if (!is_early(&loader.sets.items[i]))
            apply_set(&loader, &root, &loader.sets.items[i]);
    check_set_params(&loader);
    document->root = copy_of(arena, substitute(&loader, root, 0));
    for (DocumentFile *file = document->files.items; file < document->files.items + document->files.count; file++)
        if (file->defaults)
            file->defaults = copy_of(arena, substitute(&loader, *file->defaults, 0));
    return loader.broken ? NULL : document;
}
