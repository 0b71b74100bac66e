/* A level's figures as text. */
#include "api/objects.h"

#include <inttypes.h>

static bool write_stats(Writer *writer, Diagnostics *diagnostics, const void *context) {
    (void)diagnostics;
    const StrewLevel *cooked = context;
    const Level *level = &cooked->level;
    const LevelLayout *layout = &level->layout;
    strewi_write_format(writer,
                        "seed: %" PRId64 "\nhash: %016" PRIx64 "\nplacements: %" PRId64 "\nchunks: %" PRId64 "\n",
                        level->seed, level->hash, level->placement_count, cooked->chunk_count);
    if (layout->cell_count)
        strewi_write_format(writer, "rooms: %d\nlocks: %d\nroute: %d\nbacktracking: %d\ndead ends: %d\n",
                            layout->rooms.count, layout->locks.count, most_of(layout->route.count - 1, 0),
                            layout->backtracking, layout->dead_ends);
    for (int i = 0; i < level->data_count; i++)
        if (i != cooked->ruleset->lock_datum)
            strewi_write_format(writer, "total %s: %s\n", level->data_names[i], NUMBER_TEXT(level->totals[i]));
    for (int i = 0; i < cooked->reports.count; i++) {
        const RuleReport *report = &cooked->reports.items[i];
        strewi_write_format(writer, "rule %s: %" PRId64 " placed\n", report->rule, report->placed);
        for (int j = 0; j < report->drop_count; j++)
            strewi_write_format(writer, "  %10" PRId64 " left out: %s\n", report->drops[j].count,
                                report->drops[j].reason);
    }
    return true;
}

char *strew_level_stats(const StrewLevel *level) {
    return strewi_call_for_text(NULL, write_stats, level);
}
