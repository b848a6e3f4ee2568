#!/bin/sh
# A server and a unit together, on synthetic voices: door.sh WORK_FOLDER. vox54 must be on the PATH.
set -eu
. "$(dirname "$0")/common.sh"

expect 0 vox54 enroll john enroll/john
expect 0 vox54 grant john --level 2
expect 0 vox54 protect lab --level 1
expect 0 vox54 key issue lab-door --resource lab -o lab-door.key

printf '\n$ vox54 serve &\n'
mkfifo announcement
vox54 serve --listen :0 >announcement 2>server.log &
trap 'kill $!' EXIT
read -r _ _ address <announcement
address=${address%.}

expect 0 vox54 unit john test/john/1.ogg --key lab-door.key --server "$address"
expect 1 vox54 unit john test/cori/1.ogg --key lab-door.key --server "$address"

# John enrols his digits. The unit then prompts him, and he answers on its standard input.
expect 0 vox54 enroll john counts --digits --replace
for digit in 0 1 2 3 4 5 6 7 8 9; do
    vox54 samples john digits/$digit.ogg -o $digit.raw >/dev/null
done
answer() {
    read -r line
    echo "$line" >&2
    for digit in ${line#Say}; do cat "$digit.raw"; done >said.raw
    cat said.raw
}
mkfifo asked
printf '\n$ vox54 unit john - --rate 12000 --key lab-door.key --server %s\n' "$address"
answer <asked | vox54 unit john - --rate 12000 --key lab-door.key --server "$address" 2>asked

# A recording of that answer does not fit the next prompt.
expect 1 vox54 unit john said.raw --rate 12000 --key lab-door.key --server "$address"
expect 0 vox54 log
