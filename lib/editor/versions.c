/* Cooking the level as one version of its edit file has it. All versions share one plan. */
#include "lib/editor/editor.h"
#include "registry/start.h"

bool strewi_version_read(Editor *editor, Version *version, const Source *text) {
    strewi_arena_destroy(version->arena);
    Arena *arena = strewi_arena_create(editor->arena);
    *version = (Version){arena, .diagnostics = ALLOCATE(editor->arena, Diagnostics, 1)};
    strewi_diagnostics_clear_later(editor->arena, version->diagnostics);
    const Json *entries = !text                          ? NULL
                          : text == &editor->file.source ? editor->file.entries
                                                         : strewi_edits_parse(arena, version->diagnostics, text);
    version->ruleset = entries ? strewi_ruleset_with_edits(arena, version->diagnostics, editor->loaded, entries) : NULL;
    return version->ruleset != NULL;
}

bool strewi_version_prepare(Editor *editor, Version *version) {
    CookRequest request = editor->request;
    if (version == &editor->before) {
        request.plan_only = true;
        if (!(editor->planned = strewi_cook_prepare(version->arena, version->diagnostics, version->ruleset, &request)))
            return false;
        request.plan_only = false;
    }
    if (editor->planned && !strewi_starts_shape_plan(editor->planned->ruleset) &&
        !strewi_starts_shape_plan(version->ruleset) &&
        planned_seed(editor->planned->ruleset, request.seed) == planned_seed(version->ruleset, request.seed))
        request.planned = editor->planned;
    version->cook = strewi_cook_prepare(version->arena, version->diagnostics, version->ruleset, &request);
    return version->cook != NULL;
}

static bool add_region(Editor *editor, const Version *version, Bounds region, Scene *scene) {
    const int first = scene->watch.sightings.count;
    if (!strewi_cook_windows(version->cook, &editor->request, region, (Destination){.watch = &scene->watch}))
        return false;
    for (int i = first; i < scene->watch.sightings.count; i++) {
        const Sighting *sighting = &scene->watch.sightings.items[i];
        const Stage *stage = &scene->cook->scope->stages.items[sighting->stage];
        if (sighting->step < STEP_COUNT)
            continue;
        strewi_table_set(version->arena, &scene->placed, sighting->key, i);
        if (stage->rule->replaces && !stage_lays(stage) && !(sighting->pick.flags & (PICK_PART | PICK_DELETED)))
            strewi_table_set(version->arena, &scene->overrides, sighting->wall, i);
    }
    return true;
}

bool strewi_scene_cook(Editor *editor, const Version *version, Bounds region, Scene *scene) {
    *scene = (Scene){editor->arena, version->cook, .watch = {WATCH_ALL, .only_placed = true}};
    bool is_cooked = add_region(editor, version, region, scene);
    /* A point on a surface is pinned with its host, which may be anchored far away. */
    for (int i = 0; is_cooked && i < scene->watch.sightings.count; i++) {
        const Sighting *guest = &scene->watch.sightings.items[i];
        if (stage_has(&scene->cook->scope->stages.items[guest->stage], SITES_ARE_ON_MESHES) &&
            !scene_find(scene, guest->wall))
            is_cooked = add_region(editor, version, bounds_around(guest->host_anchor, 1e-6), scene);
    }
    return is_cooked;
}

bool strewi_version_fail(Editor *editor, const Version *version) {
    const Diagnostics *own = version->diagnostics;
    int first = editor->diagnostics->count;
    editor->diagnostics->out_of_memory |= own->out_of_memory;
    for (int i = 0; i < own->count; i++)
        if (own->items[i].is_error)
            strewi_diagnostics_copy(editor->diagnostics, &own->items[i]);
    if (version == &editor->before && version->ruleset)
        strewi_edits_blame(editor->arena, editor->diagnostics, first, version->ruleset, &editor->request);
    else if (version == &editor->after && own->error_count && (!version->cook || version->cook->has_failed))
        strewi_error(editor->diagnostics, NOWHERE, "the level would not cook with this edit, so it was not made");
    return false;
}
