; The way in from cl500's C, near or far. The first argument is in A, and the others are on the stack.
;
; A routine starts with AR1 at the state and AR2 at the second argument, and returns its result in A. If the state is
; not aligned, or its start failed, the routine is not called, and the result is the one that lets nobody in.

SAVED           .set    5               ; registers

; `way` is one of the ways in below. AR0 is the place in the state of a word that must not be zero. A start has none.
ENTRY   .macro  routine, way
        bd      way
        stm     #routine, ar3
        .endm

        .global _vox54_c54x_start, _vox54_c54x_listen, _vox54_c54x_speech_frames, _vox54_c54x_heard_enough
        .global _vox54_c54x_score_q10, _vox54_c54x_decide, _vox54_c54x_start_resampler, _vox54_c54x_resample

_vox54_c54x_start:
        stm     #0, ar0
        ENTRY   start, any_verifier
_vox54_c54x_listen:
        ENTRY   listen, running_verifier
_vox54_c54x_speech_frames:
        ENTRY   count_speech, running_verifier
_vox54_c54x_heard_enough:
        ENTRY   heard_enough, running_verifier
_vox54_c54x_score_q10:
        stm     #8000h, ar4
        ENTRY   score, with_refusal
_vox54_c54x_decide:
        stm     #REJECT, ar4
        ENTRY   decide, with_refusal
_vox54_c54x_start_resampler:
        stm     #0, ar0
        ENTRY   start_resampler, any_resampler
_vox54_c54x_resample:
        stm     #f_running, ar0
        stm     #resample, ar3

; These leave the result of a refusal in AR4, and in B the bits of the state's address that must be zero.
any_resampler:
        stm     #0, ar4
        bd      from_c
        and     #RESAMPLER-1, a, b
any_verifier:
        stm     #0, ar4
        bd      from_c
        and     #FFT-1, a, b
running_verifier:
        stm     #0, ar4
with_refusal:
        stm     #running, ar0
        and     #FFT-1, a, b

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
