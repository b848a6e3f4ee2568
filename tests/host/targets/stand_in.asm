; firmware.c's attempt, in assembly, since there is no compiler to build the real one. tables.inc is an export's data.

        .mmregs
        .include "tables.inc"
        .global _c_int00, _board_open, _board_wait, _board_read, _board_show, _vox54_roster
        .global _vox54_c54x_start, _vox54_c54x_listen, _vox54_c54x_heard_enough, _vox54_c54x_score_q10
        .global _vox54_c54x_decide, _vox54_c54x_start_resampler, _vox54_c54x_resample

C_CALL  .macro  function, first
        ld      #first, a
        .if     __far_mode
        fcall   function
        .else
        call    function
        .endif
        .endm

        .sect   "firmware"
_c_int00:
        stm     #STACK, sp
        ssbx    cpl
        C_CALL  _board_open, CODEC_RATE
        st      #FILTER, *sp(0)
        st      #RECIPE, *sp(1)
        dst     a, *sp(2)
        C_CALL  _vox54_c54x_start_resampler, RESAMPLER
        C_CALL  _board_show, BOOT_STATUS
        C_CALL  _board_wait, CLAIM
        ld      *(CLAIM), 1, a
        stlm    a, ar1
        st      #RECIPE, *sp(0)
        st      #CLAIM, *sp(1)
        st      #1, *sp(2)
        mvdk    *ar1(_vox54_roster+3), CLAIM
        C_CALL  _vox54_c54x_start, VERIFIER

more:   st      #CHUNK_SAMPLES, *sp(0)
        C_CALL  _board_read, CHUNK
        bc      verdict, aeq
        stl     a, *sp(1)
        st      #CHUNK, *sp(0)
        C_CALL  _vox54_c54x_resample, RESAMPLER
        stl     a, *sp(1)
        C_CALL  _vox54_c54x_listen, VERIFIER
        C_CALL  _vox54_c54x_heard_enough, VERIFIER
        bc      more, aeq

verdict:
        st      #CLAIM, *sp(0)
        C_CALL  _vox54_c54x_score_q10, VERIFIER
        stl     a, *sp(2)
        C_CALL  _vox54_c54x_decide, VERIFIER
        mvdk    *sp(2), STACK
        .if     __far_mode
        fcall   _board_show
        .else
        call    _board_show
        .endif

_board_open:    .word   9700h           ; unknown opcodes: none of these may run
_board_wait:    .word   9700h
_board_read:    .word   9700h
_board_show:    .word   9700h
