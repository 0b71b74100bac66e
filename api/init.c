/* Starting a ruleset from a template. */
#include "api/objects.h"
#include "api/templates.h"
#include "base/files/file.h"
#include "base/files/resolve.h"

const char *strew_template_name(int index) {
    for (int i = 0; strewi_templates[i].name; i++)
        if (i == index)
            return strewi_templates[i].name;
    return NULL;
}

typedef struct {
    const char *name, *path;
} InitRequest;

static bool write_template(Writer *writer, Diagnostics *diagnostics, const void *context) {
    const InitRequest *request = context;
    Names names = {0};
    do
        PUSH(writer->arena, names, NULL);
    while ((names.items[names.count - 1] = strewi_templates[names.count - 1].name) != NULL);
    const char *name = request->name ? request->name : "";
    int index = strewi_find_word(names.items, name);
    if (index < 0)
        return strewi_error(diagnostics, NOWHERE, "there is no template \"%s\"; use %s", name,
                            strewi_list_words(writer->arena, names.items));
    write_text(writer, (const char *)strewi_templates[index].text);
    if (!request->path)
        return true;
    if (strewi_path_resolve(writer->arena, strewi_path_join(writer->arena, "", request->path)))
        return strewi_error(diagnostics, NOWHERE,
                            "\"%s\" already exists; name another file with -o, or delete it first", request->path);
    return strewi_save(writer, diagnostics, (Names){0}, request->path);
}

char *strew_init(const char *name, const char *path, StrewDiagnostics *diagnostics) {
    return strewi_call_for_text(diagnostics, write_template, &(InitRequest){name, path});
}
