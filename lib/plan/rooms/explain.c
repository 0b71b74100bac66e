/* Why a search failed, or left a room out. */
#include "lib/plan/rooms/growth.h"

/* A room that leads on may be what the others were waiting for, and a wing's rooms wait for its entrance. */
static const Quota *find_unmet(const Growth *growth, const Tally *tallies) {
    const Quota *unmet = growth->quotas.items;
    int best = -1;
    for (const Quota *quota = growth->quotas.items; quota < growth->quotas.items + growth->quotas.count; quota++) {
        if (!quota_is_open(growth, quota))
            continue;
        int score = (tallies[quota->demand->index].deepest > 0) * 8 + (quota->host != quota->branch) * 4 +
                    (quota->placed < quota->wanted) * 2 + demand_leads_on(quota->demand);
        unmet = score > best ? quota : unmet;
        best = max_int(best, score);
    }
    return unmet;
}

static const char *find_cause(const Growth *growth, const Quota *quota, const Tally *tally, const char **field) {
    Arena *arena = growth->arena;
    const Rooms *layout = growth->layout;
    const char *names = strewi_socket_names_text(arena, &layout->prefabs, quota->mates);
    Range steps = quota->demand->room.steps;
    const char *fewer = fewer_or(quota->placed ? quota->placed + 1 : 1);
    *field = quota->at ? "at" : "count";
    if (quota->at)
        return "no other room's socket came to meet one of its own; move it nearer, or add rooms to lead there";
    if (tally->out_of_steps && tally->out_of_steps >= tally->crowded && tally->out_of_steps >= tally->unturnable) {
        *field = "steps";
        return tally->deepest < steps.min
                   ? strewi_format(arena,
                                   "it must be at least %d steps in, and no free %s socket led farther than %d; lower "
                                   "\"steps\", or add rooms that lead on",
                                   (int)steps.min, names, tally->deepest)
                   : strewi_format(arena, "too few free %s sockets were within its \"steps\"; widen them", names);
    }
    if (tally->unturnable > tally->crowded)
        return strewi_format(arena, "its \"turns\" did not let it face the free %s sockets; allow more", names);
    if (2 * tally->out_of_tiers > tally->crowded)
        return strewi_format(arena, "the free %s sockets led above or below the layout; raise \"tiers\"%s", names,
                             layout->has_fixed_tiers ? ", or the tiers in \"at\", as nothing goes below tier 0" : "");
    if (tally->crowded)
        return strewi_format(arena, "there was no space for it at the free %s sockets; %s%s", names, fewer,
                             layout->cells[0] ? "make \"cells\" larger"
                                              : "add rooms that have more sockets, farther apart");
    return strewi_format(arena, "no %s socket was left free for it; %sadd rooms that have one", names, fewer);
}

const char *strewi_growth_explain(const Growth *growth, const Tally *tallies, int tries, Location *location) {
    const Quota *quota = find_unmet(growth, tallies);
    const Branch *branch = &growth->branches.items[quota->branch];
    const char *field, *cause = find_cause(growth, quota, &tallies[quota->demand->index], &field);
    *location = strewi_location_of(quota->demand->room.json, field);
    const char *wing = quota->branch ? strewi_format(growth->arena, " in wing \"%s\"", branch->section->json->key) : "";
    return strewi_format(growth->arena, "the best of %d tries placed %d of %d rooms, with %d of %d \"%s\"%s: %s", tries,
                         growth->rooms.count, growth->total, quota->placed, max_int(quota->wanted, quota->placed + 1),
                         quota->demand->prefab->name, wing, cause);
}

/* `quota` is one of the demand's, or NULL; `had_fillers` is of that quota's branch. */
static const char *explain_absence(const Quota *quota, const Tally *tally, bool had_fillers) {
    if (!quota)
        return "its wing's \"count\" came out as 0";
    bool is_filler = quota->demand->weight > 0;
    if (!is_filler && !tally->neglected)
        return "its \"count\" came out as 0";
    if (is_filler && !had_fillers)
        return "the counts used up \"total\", and left nothing for fillers";
    int64_t refused = tally->out_of_steps + tally->unturnable + tally->crowded;
    if (quota->sockets.count > refused)
        return "it had free sockets, but other rooms were drawn; raise its \"weight\"";
    if (!refused)
        return "no free socket shared a name with one of its own; add rooms that have one";
    if (tally->out_of_steps >= tally->crowded && tally->out_of_steps >= tally->unturnable)
        return "the free sockets were outside its \"steps\"; widen them";
    return tally->unturnable > tally->crowded
               ? "its \"turns\" did not let it face the free sockets; allow more"
               : "there was no space for it at the free sockets; make it smaller, or the level less crowded";
}

void strewi_growth_note_absences(const Growth *growth, Plan *plan) {
    const Rooms *layout = growth->layout;
    const Quota **quotas = ALLOCATE(growth->arena, const Quota *, layout->demand_count);
    bool *had_fillers = ALLOCATE(growth->arena, bool, growth->branches.count);
    for (const Quota *quota = growth->quotas.items; quota < growth->quotas.items + growth->quotas.count; quota++) {
        had_fillers[quota->branch] |= quota->placed > quota->wanted;
        if (!quotas[quota->demand->index] || quota->placed)
            quotas[quota->demand->index] = quota;
    }
    for (int i = 0; i < layout->sections.count; i++) {
        const Section *section = layout->sections.items[i];
        for (int j = -1; j < section->rooms.count; j++) {
            const PrefabDemand *demand = j < 0 ? &section->entrance : &section->rooms.items[j];
            const Quota *quota = quotas[demand->index];
            if (quota && quota->placed)
                continue;
            const char *reason =
                explain_absence(quota, &growth->tallies[demand->index], quota && had_fillers[quota->branch]);
            PUSH(plan->arena, plan->absences, (Absence){demand->room.entity, reason});
        }
    }
}
