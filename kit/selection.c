/* Applies a ruleset's `nodes` list. The item nearest above a node decides its fate, so their order does not matter. */
#include "kit/document.h"

#include <stdlib.h>
#include <string.h>

typedef enum { UNMARKED, KEPT, DROPPED } Mark;
enum { MAX_LISTED_NAMES = 12 };

/* Matches from the end, a whole name at a time, since a name may itself hold a slash. */
static bool path_leads_to(const Document *document, const char *path, int node) {
    for (size_t length = strlen(path); node >= 0; node = document->scene.items[node].node.parent) {
        const char *name = document->scene.items[node].node.name;
        size_t size = strlen(name);
        if (!size || size > length || memcmp(path + length - size, name, size) != 0)
            return false;
        length -= size;
        if (!length)
            return true;
        if (path[--length] != '/')
            return false;
    }
    return false;
}

/* Marks the nodes at `path`, or if that is NULL the one with this index. Returns the first, or -1. */
static int mark_matches(const Document *document, const char *path, double index, Mark mark, Mark *marks) {
    int first = -1;
    for (int i = document->scene.count - 1; i >= 0; i--)
        if (path ? path_leads_to(document, path, i) : index >= 0 && document->scene.items[i].index == index) {
            marks[i] = marks[i] == DROPPED ? DROPPED : mark;
            first = i;
        }
    return first;
}

static void report_unknown(const Document *document, const Json *item, const char *wanted) {
    Suggestion suggestion = {.misspelt = wanted};
    const char *known = "";
    for (int i = 0, listed = 0; i < document->scene.count; i++) {
        const SceneNode *entry = &document->scene.items[i];
        if (*entry->node.name)
            strewi_suggestion_offer(&suggestion, entry->node.name);
        if (entry->index < 0 || listed > MAX_LISTED_NAMES)
            continue;
        known = listed++ == MAX_LISTED_NAMES ? strewi_format(document->scratch, "%s and more", known)
                                             : strewi_format(document->scratch, "%s%s %d \"%.60s\"", known,
                                                             *known ? "," : "; it has", entry->index, entry->node.name);
    }
    const char *advice = strewi_suggestion_text(document->scratch, &suggestion);
    strewi_error(document->diagnostics, item->location, "\"%s\" has no node \"%s\" in its scene%s", document->path,
                 wanted, *advice ? advice : known);
}

static Mark mark_of(const Json *item) {
    return item->type == JSON_STRING && item->text[0] == '!' ? DROPPED : KEPT;
}

/* Returns the first node that the item names, or -1 after an error. */
static int mark_item(const Document *document, const Json *item, Mark *marks) {
    if (item->type != JSON_STRING && item->type != JSON_NUMBER) {
        strewi_error(document->diagnostics, item->location, "expected a node's name or index, not %s",
                     strewi_json_type_name(item->type));
        return -1;
    }
    Mark mark = mark_of(item);
    const char *path = item->type == JSON_STRING ? item->text + (mark == DROPPED) : NULL;
    int first = mark_matches(document, path, item->number, mark, marks);
    /* An index has to be written as text to take a "!". */
    if (first < 0 && path && *path && !path[strspn(path, "0123456789")])
        first = mark_matches(document, NULL, (double)strtoll(path, NULL, 10), mark, marks);
    if (first < 0)
        report_unknown(document, item, path ? path : NUMBER_TEXT(item->number));
    return first;
}

bool *strewi_document_select(Document *document, const Json *nodes, int *first) {
    Mark *marks = ALLOCATE(document->scratch, Mark, document->scene.count);
    bool *kept = ALLOCATE(document->scratch, bool, document->scene.count), valid = true;
    bool is_list = nodes && nodes->type == JSON_ARRAY;
    *first = -1;
    for (int i = 0; nodes && i < (is_list ? nodes->count : 1); i++) {
        const Json *item = is_list ? &nodes->items[i] : nodes;
        int node = mark_item(document, item, marks);
        valid = valid && node >= 0;
        if (*first < 0 && mark_of(item) == KEPT)
            *first = node;
    }
    bool from_everything = *first < 0;
    for (int i = 0; i < document->scene.count; i++) {
        int parent = document->scene.items[i].node.parent;
        kept[i] = marks[i] != UNMARKED ? marks[i] == KEPT : parent >= 0 ? kept[parent] : from_everything;
        if (*first < 0 && kept[i])
            *first = i;
    }
    return valid ? kept : NULL;
}
