#include "level/diff.h"

#include "base/exact_floats.h"
#include "base/text/characters.h"
#include "base/text/text.h"

enum { EXAMPLES = 3 };

static const char *const kind_names[CHANGE_KINDS] = {"added", "removed", "swapped", "moved", "changed"};

static Point position_of(const Level *level, PlacementIndex placement) {
    const float *values = placement.chunk->translations + (size_t)placement.index * 3;
    return point_plus(level->origin, vector(values[0], values[1], values[2]));
}

/* A name from a file must not steer the terminal. */
static void write_name(Writer *writer, const char *name) {
    for (; *name; name++)
        strewi_write(writer, (unsigned char)*name < ' ' || *name == 0x7f ? "?" : name, 1);
}

static int change_count(const RuleChanges *rule) {
    int count = 0;
    for (int kind = 0; kind < CHANGE_KINDS; kind++)
        count += rule->changes[kind].count;
    return count;
}

static void write_row(Writer *writer, int width, const char *name, const int *counts, int unchanged) {
    write_name(writer, name);
    strewi_write_format(writer, "%*s", width - count_characters(name), "");
    for (int kind = 0; kind < CHANGE_KINDS; kind++)
        strewi_write_format(writer, " %9d", counts[kind]);
    strewi_write_format(writer, " %9d\n", unchanged);
}

static void write_table(Writer *writer, const Diff *diff) {
    int width = count_characters("all rules");
    for (int i = 0; i < diff->rules.count; i++)
        if (change_count(&diff->rules.items[i]))
            width = max_int(width, count_characters(diff->rules.items[i].name));
    strewi_write_format(writer, "%-*s", width, "rule");
    for (int kind = 0; kind < CHANGE_KINDS; kind++)
        strewi_write_format(writer, " %9s", kind_names[kind]);
    write_text(writer, " unchanged\n");
    for (int i = 0; i < diff->rules.count; i++) {
        const RuleChanges *rule = &diff->rules.items[i];
        int counts[CHANGE_KINDS];
        for (int kind = 0; kind < CHANGE_KINDS; kind++)
            counts[kind] = rule->changes[kind].count;
        if (change_count(rule))
            write_row(writer, width, rule->name, counts, rule->unchanged);
    }
    write_row(writer, width, "all rules", diff->counts, diff->unchanged);
}

static void describe_entity(Writer *writer, const Level *level, const Chunk *chunk) {
    write_name(writer, level->entities[chunk->entity].name);
    if (chunk->material >= 0) {
        write_text(writer, " in ");
        write_name(writer, level->entities[chunk->material].name);
    }
}

static void describe_data(Writer *writer, const Level *level, PlacementIndex placement) {
    int written = 0;
    for (int i = 0; i < level->data_count; i++) {
        if (!placement.chunk->data[i])
            continue;
        write_text(writer, written++ ? " " : "");
        write_name(writer, level->data_names[i]);
        write_text(writer, "=");
        strewi_write_exact_floats(writer, &placement.chunk->data[i][placement.index], 1);
    }
    write_text(writer, written ? "" : "no data");
}

static void describe_position(Writer *writer, const char *before, Point point) {
    strewi_write_format(writer, "%s(%s, %s, %s)", before, NUMBER_TEXT(point.x), NUMBER_TEXT(point.y),
                        NUMBER_TEXT(point.z));
}

static void describe_change(Writer *writer, const Diff *diff, int kind, const Change *change) {
    const Level *after = &diff->after->level, *level = kind == CHANGE_ADDED ? after : &diff->before->level;
    PlacementIndex placement = kind == CHANGE_ADDED ? change->after : change->before;
    Point from = position_of(level, placement);
    strewi_write_format(writer, "  %-8s", kind_names[kind]);
    strewi_write_key(writer, change->key);
    write_text(writer, " ");
    describe_entity(writer, level, placement.chunk);
    describe_position(writer, " at ", from);
    if (kind == CHANGE_SWAPPED) {
        write_text(writer, " for ");
        describe_entity(writer, after, change->after.chunk);
    } else if (kind == CHANGE_MOVED) {
        Point to = position_of(after, change->after);
        if (from.x == to.x && from.y == to.y && from.z == to.z)
            write_text(writer, strcmp(level->entities[placement.chunk->entity].name,
                                      after->entities[change->after.chunk->entity].name) == 0
                                   ? ", turned or scaled"
                                   : ", bent otherwise");
        else
            describe_position(writer, " to ", to);
    } else if (kind == CHANGE_DATA && strewi_diff_is_reshaped(diff, change)) {
        write_text(writer, ", with other triangles");
    } else if (kind == CHANGE_DATA) {
        write_text(writer, " from ");
        describe_data(writer, level, placement);
        write_text(writer, " to ");
        describe_data(writer, after, change->after);
    }
    write_text(writer, "\n");
}

static void write_examples(Writer *writer, const Diff *diff, const RuleChanges *rule) {
    write_text(writer, "\n");
    write_name(writer, rule->name);
    write_text(writer, ":\n");
    int left = 0;
    for (int kind = 0; kind < CHANGE_KINDS; kind++) {
        for (int i = 0; i < rule->changes[kind].count && i < EXAMPLES; i++)
            describe_change(writer, diff, kind, &rule->changes[kind].items[i]);
        left += max_int(rule->changes[kind].count - EXAMPLES, 0);
    }
    if (left)
        strewi_write_format(writer, "  and %d more\n", left);
}

void strewi_diff_write_text(Writer *writer, const Diff *diff) {
    if (diff->before->level.seed != diff->after->level.seed)
        strewi_write_format(writer, "The seed changed from %lld to %lld.\n", (long long)diff->before->level.seed,
                            (long long)diff->after->level.seed);
    if (diff->layout_changed)
        write_text(writer, "The layout changed.\n");
    if (!diff->change_count) {
        strewi_write_format(writer, "No placement changed, out of %d.\n", diff->unchanged);
        return;
    }
    write_table(writer, diff);
    for (int i = 0; i < diff->rules.count; i++)
        if (change_count(&diff->rules.items[i]))
            write_examples(writer, diff, &diff->rules.items[i]);
}

static void write_values(Writer *writer, const char *before, const float *values, int index, int width) {
    write_text(writer, before);
    strewi_write_exact_floats(writer, values + (size_t)index * (size_t)width, width);
}

static void write_placement(Writer *writer, const char *before, const Level *level, PlacementIndex placement) {
    const Chunk *chunk = placement.chunk;
    if (!chunk)
        return;
    write_text(writer, before);
    strewi_write_string(writer, level->entities[chunk->entity].name);
    if (chunk->material >= 0) {
        write_text(writer, ",\"material\":");
        strewi_write_string(writer, level->entities[chunk->material].name);
    }
    write_values(writer, ",\"translation\":[", chunk->translations, placement.index, 3);
    write_values(writer, "],\"rotation\":[", chunk->rotations, placement.index, 4);
    write_values(writer, "],\"scale\":[", chunk->scales, placement.index, 3);
    write_text(writer, "],\"data\":{");
    for (int i = 0, written = 0; i < level->data_count; i++) {
        if (!chunk->data[i])
            continue;
        write_text(writer, written++ ? "," : "");
        strewi_write_string(writer, level->data_names[i]);
        write_values(writer, ":", chunk->data[i], placement.index, 1);
    }
    write_text(writer, "}}");
}

static void write_rule(Writer *writer, const Diff *diff, const RuleChanges *rule) {
    strewi_write_string(writer, rule->name);
    strewi_write_format(writer, ":{\"unchanged\":%d", rule->unchanged);
    for (int kind = 0; kind < CHANGE_KINDS; kind++) {
        strewi_write_format(writer, ",\"%s\":[", kind_names[kind]);
        for (int i = 0; i < rule->changes[kind].count; i++) {
            const Change *change = &rule->changes[kind].items[i];
            write_text(writer, i ? ",\n{\"key\":\"" : "\n{\"key\":\"");
            strewi_write_key(writer, change->key);
            write_text(writer, "\"");
            write_placement(writer, ",\"old\":{\"entity\":", &diff->before->level, change->before);
            write_placement(writer, ",\"new\":{\"entity\":", &diff->after->level, change->after);
            write_text(writer, "}");
        }
        write_text(writer, "]");
    }
    write_text(writer, "}");
}

static void write_level(Writer *writer, const char *name, const Level *level) {
    strewi_write_format(writer, ",\n\"%s\":{\"seed\":%lld,\"count\":%lld,\"hash\":\"", name, (long long)level->seed,
                        (long long)level->placement_count);
    strewi_write_key(writer, level->hash);
    strewi_write_format(writer, "\",\"origin\":[%s,%s,%s]}", NUMBER_TEXT(level->origin.x), NUMBER_TEXT(level->origin.y),
                        NUMBER_TEXT(level->origin.z));
}

void strewi_diff_write_json(Writer *writer, const Diff *diff) {
    strewi_write_format(writer, "{\"same\":%s,\"layout_changed\":%s",
                        diff->change_count || diff->layout_changed ? "false" : "true",
                        diff->layout_changed ? "true" : "false");
    for (int kind = 0; kind < CHANGE_KINDS; kind++)
        strewi_write_format(writer, ",\"%s\":%d", kind_names[kind], diff->counts[kind]);
    strewi_write_format(writer, ",\"unchanged\":%d", diff->unchanged);
    write_level(writer, "old", &diff->before->level);
    write_level(writer, "new", &diff->after->level);
    write_text(writer, ",\n\"rules\":{");
    for (int i = 0; i < diff->rules.count; i++) {
        write_text(writer, i ? ",\n" : "\n");
        write_rule(writer, diff, &diff->rules.items[i]);
    }
    write_text(writer, "\n}}\n");
}
