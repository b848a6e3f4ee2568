# What both demos begin with: their work folder, with the clips in it.
clips=$(cd "$(dirname "$0")" && pwd)
mkdir "$1"
cd "$1"
cp -R "$clips/enroll" "$clips/test" "$clips/counts" "$clips/digits" .

# Shows a command, runs it, and stops unless it ends with the expected status.
expect() {
    expected=$1
    shift
    printf '\n$ %s\n' "$*"
    "$@" && status=0 || status=$?
    [ "$status" -eq "$expected" ] || { echo "Expected exit status $expected, not $status." >&2; exit 1; }
}
