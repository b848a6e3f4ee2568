#!/bin/sh
# The main job, on synthetic voices: run.sh WORK_FOLDER. vox54 must be on the PATH.
set -eu
. "$(dirname "$0")/common.sh"

expect 0 vox54 enroll ljspeech enroll/ljspeech
expect 0 vox54 enroll john enroll/john
expect 0 vox54 verify john test/john/1.ogg
expect 1 vox54 verify john test/cori/1.ogg
expect 0 vox54 identify test/ljspeech/2.ogg
expect 0 vox54 evaluate --enroll enroll --test test --report report.html
expect 0 vox54 export -o door
expect 0 make -s -C door
expect 0 vox54 samples john test/john/1.ogg -o john.raw
expect 0 door/example john john.raw
expect 0 vox54 simulate john test/john/1.ogg
expect 0 vox54 export -o board --speaker john --target c5402
expect 0 make -s -C board -f c5402.mak firmware
expect 1 board/firmware replay 0 board/test_clip.dat

on_pc=$(vox54 verify john test/john/1.ogg --json | sed 's/.*"score": \([^,]*\),.*/\1/')
door/example john john.raw | grep -qF "score $on_pc"
vox54 simulate john test/john/1.ogg --json | grep -qF "\"score\": $on_pc,"
printf '\nThe exported C and the simulated C54x gave the very score that the PC gave: %s\n' "$on_pc"
