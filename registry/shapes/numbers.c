/* Numbers as people and spreadsheets write them. */
#include "base/text/characters.h"
#include "base/text/json_walk.h"
#include "registry/shapes/properties.h"

enum { LONGEST_NUMBER = 60 };

/* It is rewritten as JSON, which has no plus, no leading zeros and no bare point. */
bool strewi_number_spelt(Arena *arena, const char *text, size_t length, bool has_decimal_comma, double *number) {
    const char *end = text + length;
    while (text < end && *text == ' ')
        text++;
    while (text < end && end[-1] == ' ')
        end--;
    if (text == end || end - text > LONGEST_NUMBER)
        return false;
    char plain[LONGEST_NUMBER + 4], *out = plain;
    if (*text == '-')
        *out++ = '-';
    text += *text == '-' || *text == '+';
    while (end - text > 1 && text[0] == '0' && is_digit(text[1]))
        text++;
    int digits = 0;
    for (; text < end && is_digit(*text); digits++)
        *out++ = *text++;
    if (text < end && (*text == '.' || (*text == ',' && has_decimal_comma)) && ++text < end && is_digit(*text)) {
        out = put_text(out, digits ? "." : "0.");
        for (; text < end && is_digit(*text); digits++)
            *out++ = *text++;
    }
    if (!digits || (text < end && *text != 'e' && *text != 'E'))
        return false;
    bool has_exponent = text < end;
    out = put_bytes(out, text, (size_t)(end - text));
    *out = '\0';
    return has_exponent ? strewi_json_parse_number(arena, plain, (size_t)(out - plain), number)
                        : strewi_json_number(arena, &(JsonWalk){.text = plain}, &(int){0}, number);
}

bool strewi_may_be_thousands(const char *text, size_t length) {
    size_t sign = length && (*text == '-' || *text == '+');
    return length >= sign + 5 && length <= sign + 7 && text[length - 4] == ',' && text[sign] != '0';
}
