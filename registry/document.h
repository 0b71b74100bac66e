/* A ruleset's text as one tree: includes merged, overrides applied and params filled in. */
#ifndef STREW_REGISTRY_DOCUMENT_H
#define STREW_REGISTRY_DOCUMENT_H

#include "registry/fields.h"

typedef struct {
    const char *path; /* with `text`, only a name for messages and the start of relative paths */
    const char *text; /* NULL to read the file */
    size_t size;
    const char *const *sets; /* "a.b=JSON" */
    int set_count;
    Names *tried; /* NULL, or where a ruleset's load leaves the files that it tried to read, also after an error */
} DocumentRequest;

typedef struct {
    const Source *source;
    Json *defaults; /* NULL if it has none */
    bool loading;
} DocumentFile;

typedef struct Document {
    Json *root;
    Json params;
    ARRAY(DocumentFile) files; /* the main one first */
} Document;

/* Adds each file that it tries to read to `inputs`. Returns NULL if an error left nothing worth reading on. */
Document *strewi_document_load(Arena *arena, Diagnostics *diagnostics, const DocumentRequest *request, Names *inputs);

/* NULL if the source is not one of the document's files. */
const DocumentFile *strewi_document_file(const Document *document, const Source *source);

/* Of params that name params. */
enum { DEEPEST_PARAM = 16 };

/* A param's value as it is written, or NULL after an error at its use. */
const Json *strewi_document_param(Arena *arena, Diagnostics *diagnostics, const Document *document, const char *name,
                                  Location use);

/* The file that a JSON string names. A relative path starts at `folder`, or if that is NULL at the file that holds
 * it; a leading "$name" is relative to the file that holds that param. Returns NULL after an error. */
const char *strewi_document_path(Arena *arena, Diagnostics *diagnostics, const Document *document, const Json *string,
                                 const char *folder);

/* For paths that name no file: each leading "$name" is replaced by that param's text. */
Json strewi_document_expand(Arena *arena, Diagnostics *diagnostics, const Document *document, Json json);

/* `over` laid on `under`: objects merge field by field, except lists of choices such as "variants", and all else is
 * replaced. Neither input changes. */
Json strewi_overlay(Arena *arena, const Json *under, const Json *over);

#endif
