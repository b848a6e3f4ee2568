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
expect 0 vox54 log
