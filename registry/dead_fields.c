#include "registry/dead_fields.h"

#include "registry/document.h"

#include <string.h>

bool strewi_is_own_field(const Reader *reader, Location key) {
    const DocumentFile *file = strewi_document_file(reader->document, key.source);
    return !file || file == reader->document->files.items;
}

bool strewi_field_asks(const Reader *reader, const Json *field) {
    if (!field || !strewi_is_own_field(reader, field->key_location))
        return false;
    if (field->type == JSON_STRING)
        return !strewi_same_word(field->text, "default") && !strewi_same_word(field->text, "none");
    return field->type == JSON_ARRAY || field->type == JSON_OBJECT || (field->type != JSON_NULL && field->number != 0);
}

void strewi_fields_refuse(Reader *reader, const Json *object, const char *names, const char *reason) {
    for (size_t length; *names; names += length + (names[length] == ' ')) {
        char name[32] = "";
        length = strcspn(names, " ");
        memcpy(name, names, length < sizeof name ? length : sizeof name - 1);
        const Json *field = strewi_written(object, name);
        if (strewi_field_asks(reader, field))
            strewi_error(reader->diagnostics, field->key_location, "\"%s\" does nothing %s", name, reason);
    }
}
