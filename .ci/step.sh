# shellcheck shell=sh
# Runs the steps of .ci/run under a time limit, and judges what they skipped. Source it from the root of the source tree.

step_seconds=${STREW_STEP_SECONDS:-1800}
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
: >"$logs/skips"

# Takes seconds and a command. At a terminal there is no limit, as timeout would cut the command off from Ctrl-C and
# from sudo's prompt.
with_time_limit() {
    if [ -t 2 ]; then
        shift
        "$@" 2>&1
    else
        timeout --kill-after=10 "$@" 2>&1
    fi
}

# Prints the skips in a log: those of the scripts and the C tests, of node --test in both its formats, and of unittest.
find_skips() {
    sed -nE -e 's/^ *([0-9]+ )?skipped: //p' -e 's/^ *ok [0-9]+ - (.*) # SKIP ?/\1: /p' -e 's/^ *﹣ //p' \
        -e 's/^OK \((.*skipped=[0-9]+.*)\)/unittest: \1/p' "$1"
}

# Takes a title and a command. Ends the run if the command fails or runs out of time.
step() {
    title=$1
    shift
    printf '\n== %s\n' "$title"
    # tee has a limit too, since a server that the command left behind would keep the pipe open.
    {
        status=0
        with_time_limit "$step_seconds" "$@" || status=$?
        echo "$status" >"$logs/status"
    } | with_time_limit $((step_seconds + 20)) tee "$logs/output" || echo 124 >"$logs/status"
    status=$(cat "$logs/status")
    case $status in
    0) find_skips "$logs/output" | awk -v title="$title" '{ print "  " title ": " $0 }' >>"$logs/skips" ;;
    124) echo "error: \"$title\" did not finish in $step_seconds seconds" >&2 ;;
    *) echo "error: \"$title\" failed with status $status" >&2 ;;
    esac
    [ "$status" -eq 0 ] || exit 1
}

# Fails if anything was skipped. The one exception is what needs ../shared, when there is nothing of that name: a broken
# link or a folder with parts missing is an error.
judge_skips() {
    printf '\n== Skips\n'
    if [ ! -s "$logs/skips" ]; then
        echo "Nothing was skipped."
        return 0
    fi
    if [ -e ../shared ] || [ -L ../shared ]; then
        cp "$logs/skips" "$logs/errors"
    else
        grep -vE 'there is no folder .*/shared(/[a-z]+)?$' "$logs/skips" >"$logs/errors" || true
    fi
    if [ -s "$logs/errors" ]; then
        echo "error: these checks must run, but were skipped:" >&2
        cat "$logs/errors" >&2
        return 1
    fi
    cat "$logs/skips"
    echo "There is no ../shared, so the checks above did not run. All others did."
}
