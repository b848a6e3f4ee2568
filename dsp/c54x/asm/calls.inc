; The way in from cl500's C, near or far. The first argument is in A, and the others are on the stack.
;
; A routine starts with AR1 at the state and AR2 at the second argument, and returns its result in A. If the state is
; not aligned, or its start failed, the routine is not called, and the result is the one that lets nobody in.

SAVED           .set    5               ; registers

; `flag` is the place in the state of the word that must not be zero. A start has none.
ENTRY   .macro  routine, alignment, flag, refusal
        stm     #routine, ar3
        stm     #flag, ar0
        stm     #refusal, ar4
        bd      from_c
        and     #alignment-1, a, b
        .endm

        .global _vox54_c54x_start, _vox54_c54x_listen, _vox54_c54x_speech_frames, _vox54_c54x_heard_enough
        .global _vox54_c54x_score_q10, _vox54_c54x_decide, _vox54_c54x_start_resampler, _vox54_c54x_resample

_vox54_c54x_start:
        ENTRY   start, FFT, 0, 0
_vox54_c54x_listen:
        ENTRY   listen, FFT, running, 0
_vox54_c54x_speech_frames:
        ENTRY   count_speech, FFT, running, 0
_vox54_c54x_heard_enough:
        ENTRY   heard_enough, FFT, running, 0
_vox54_c54x_score_q10:
        ENTRY   score, FFT, running, 8000h
_vox54_c54x_decide:
        ENTRY   decide, FFT, running, REJECT
_vox54_c54x_start_resampler:
        ENTRY   start_resampler, RESAMPLER, 0, 0
_vox54_c54x_resample:
        ENTRY   resample, RESAMPLER, f_running, 0

from_c: pshm    st0
        pshm    st1
        pshm    ar1
        pshm    ar6
        pshm    ar7
        stlm    a, ar1
        rsbx    cpl
        ssbx    sxm
        sftl    a, -7
        ld      *(al), dp
        ld      *(ar4), a
        bc      to_c, bneq

        mvmm    ar1, ar5
        mar     *ar5+0
        ld      *(ar0), b
        bc      admitted, beq
        ld      *ar5, b
        bc      to_c, beq
admitted:
        mvmm    sp, ar2
        .if     __far_mode
        mar     *+ar2(SAVED+2)
        .else
        mar     *+ar2(SAVED+1)
        .endif
        ldm     ar3, b
        calad   b
        stm     #0, bk

to_c:   popm    ar7
        popm    ar6
        popm    ar1
        popm    st1
        popm    st0
        .if     __far_mode
        fret
        .else
        ret
        .endif

; For a conditional branch out of a routine.
return_zero:
        retd
        ld      #0, a
        nop
