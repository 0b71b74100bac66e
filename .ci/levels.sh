# shellcheck shell=sh
# Compares another build's levels with those of $STREW, whose hashes the tests hold to examples/hashes.txt. Source it
# from the root of the source tree.
. scripts/common.sh

: "${STREW:?set STREW to the built command}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# A time limit ends a step with this signal, which would pass over the trap above.
trap 'exit 1' TERM

fail() {
    echo "error: $1" >&2
    exit 1
}

# Prints the paths of the examples, of the rulesets that strain formulas, and of the sample rulesets if they are there.
rulesets() {
    # shellcheck disable=SC2013 # The names have no spaces.
    for ruleset in $(sed -n 's|^[0-9a-f]\{16\}  *|examples/|p' examples/hashes.txt) tests/fixtures/formulas/*.jsonc \
        ../shared/rulesets/*.jsonc; do
        if [ "$ruleset" = '../shared/rulesets/*.jsonc' ]; then
            echo "skipped: the sample rulesets: there is no folder ../shared/rulesets" >&2
        elif [ -d ../shared/kits ] || ! grep -q '"kits" *:' "$ruleset"; then
            echo "$ruleset"
        else
            echo "skipped: $ruleset: there is no folder ../shared/kits" >&2
        fi
    done
}

# Takes the words that run a strew command. On one thread and on two, it must write the same level files as $STREW:
# hash, layout and every digit.
same_levels() {
    count=0
    for ruleset in $(rulesets); do
        expected=$scratch/expected/$(echo "$ruleset" | tr ./ __).json
        [ -f "$expected" ] || quietly "$STREW" cook "$ruleset" -o "$expected"
        for threads in 1 2; do
            rm -f "$scratch/actual/level.json"
            quietly "$@" cook "$ruleset" --threads "$threads" -o "$scratch/actual/level.json"
            cmp "$expected" "$scratch/actual/level.json" ||
                fail "$ruleset differs with --threads $threads: $(cat "$scratch/log")"
        done
        count=$((count + 1))
    done
    [ "$count" -gt 0 ] || fail "there are no examples"
    echo "$count levels are the same from $*"
}

# Runs a command, and shows what it printed only if it fails.
quietly() {
    "$@" >"$scratch/log" 2>&1 || fail "$* failed: $(cat "$scratch/log")"
}

# Takes an installation's prefix.
check_installed_files() {
    for file in include/strew.h share/doc/strew/LICENSE share/doc/strew/docs/install.md share/strew/engines/blender \
        share/strew/engines/unity share/strew/engines/unreal; do
        [ -e "$1/$file" ] || fail "the package has no $file"
    done
    "$STREW" schema >"$scratch/schema.json"
    tr -d '\r' <"$1/share/strew/strew.schema.json" | cmp - "$scratch/schema.json" || fail "the package's schema is wrong"
}

# Takes the words that run a strew command, and drafts a kit of one Draco model and one OBJ into $scratch/drafted.
draft_other_formats() {
    rm -rf "$scratch/kit"
    mkdir "$scratch/kit"
    cp tests/fuzz/cases/gltf/draco.glb "$scratch/kit"
    printf 'v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n' >"$scratch/kit/wedge.obj"
    "$@" kit "$scratch/kit" >"$scratch/drafted" 2>&1 || true
}

reads_other_formats() {
    draft_other_formats "$@"
    for model in draco wedge; do
        grep -qF "\"mesh\": \"$model.glb\"" "$scratch/drafted" || fail "$* does not draft $model: $(cat "$scratch/drafted")"
    done
}

lacks_other_formats() {
    draft_other_formats "$@"
    for library in Draco assimp; do
        grep -q "built without $library; export" "$scratch/drafted" || fail "$* does not say that it has no $library"
    done
}

# Takes the words that run a build of examples/cook.c.
same_as_example() {
    "$(dirname "$STREW")/example_cook" >"$scratch/example.txt"
    "$@" | tr -d '\r' | cmp - "$scratch/example.txt" || fail "$* does not cook as examples/cook.c does"
}
