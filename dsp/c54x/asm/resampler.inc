; resampler.c. With no filter, f_taps is zero.

; Arguments: filter, recipe, codec_rate.
start_resampler:
        mvmm    ar1, ar3
        rptz    a, #RESAMPLER-1
        stl     a, *ar3+
        mvdk    *ar2+, ar3
        mvdk    *ar2+, ar4
        dld     *ar2, a
        ldm     ar3, b
        bc      check_rate, beq

        dsub    *ar3+, a
        bc      return_zero, aneq
        dld     *ar3+, a
        mvmm    ar1, ar5
        mar     *+ar5(f_step)
        rpt     #f_running-f_step-1
        mvdd    *ar3+, *ar5+
        ld      @f_taps, b
        sub     #MAX_TAPS, b
        bc      return_zero, bgt
        add     #MAX_TAPS-1, b
        stl     b, @f_last_tap
        sub     #2, b
        stl     b, @f_last_inner
        ld      @f_taps, t
        mpy     @f_phases, b
        sfta    b, 15
        dst     b, @f_place
check_rate:
        dsub    *ar4(r_rate), a
        bc      return_zero, aneq
        mvkd    ar1, @f_newest
        retd
        ld      #1, a
        stl     a, @f_running

; The row of weights at AR2 on the past samples at AR3, into the high word of B. It leaves AR2 at the next row.
CONVOLVE .macro
        ld      @f_half, b
        rpt     @f_last_tap
        mac     *ar3+0%, *ar2+, b
        sfta    b, 2
        sat     b
        .endm

; Arguments: samples, count.
resample:
        mvdk    *ar2+, ar5
        ld      *ar2, a
        bc      return_zero, aleq
        ld      @f_taps, b
        rc      beq

        mvdk    *ar2, ar1
        mar     *ar1-
        mvkd    ar5, @f_first
        dld     @f_step, b
        sub     @f_phases, 16, b
        bcd     inputs_placed, bgeq
        mvmm    ar5, ar6
        mvmm    ar5, ar4
        mvdk    *ar2, ar0
        mvkd    ar1, @f_last_input
        mar     *ar5+0
        mvmm    ar5, ar3
        rpt     @f_last_input
        mvdd    *ar4+, *ar3+
inputs_placed:
        mvdk    @f_taps, bk
        mvdk    @f_newest, ar3
        stm     #1, ar0
        st      #1<<13, @f_half
        dld     @f_place, a
next_input:
        sub     @f_phases, 16, a
        bcd     no_output, ageq
        mar     *ar3-%
        mvdd    *ar5+, *ar3

next_output:                            ; A is @f_place less a period
        ld      @f_place, t
        mpy     @f_taps, b
        adds    @f_weights, b
        stlm    b, ar2
        CONVOLVE
        cmpm    @f_place+1, #0
        bcd     output_done, tc
        dadd    @f_step, a
        sth     b, *ar6+

        ldu     @f_place+1, b           ; between two rows: fx_follow, in place of what was just stored
        stl     b, -1, @f_share
        dst     a, @f_place
        mar     *ar6-
        CONVOLVE
        sth     b, @f_sample
        ssbx    frct
        ld      @f_sample, 16, a
        ld      *ar6, 16, b
        sub     b, a
        macar   @f_share, b
        sth     b, *ar6+
        rsbx    frct
        dld     @f_place, a
output_done:
        bcd     next_output, alt
        add     @f_phases, 16, a, b
        dst     b, @f_place
input_done:
        banzd   next_input, *ar1-
        dst     a, @f_place
        nop

        mvkd    ar3, @f_newest
        retd
        ldm     ar6, a
        subs    @f_first, a

; Four inputs give three outputs, as from 16 to 12 kHz, on rows 0, 1 and 2 in turn. Whole fours need no test at all.
no_output:
        dld     @f_step, b
        sub     #4, 16, b
        or      a, b
        bcd     input_done, bneq
        cmpm    @f_phases, #3
        bcd     input_done, ntc
        ldm     ar1, b
        sftl    b, -2
        bcd     input_done, beq
        sub     #1, b
        stlm    b, brc
        andm    #3, *(ar1)
        ssbx    ovm
        mvdk    @f_weights, ar4
        rptbd   fours_done-1
        ld      @f_half, a
        mar     *ar3-%                  ; in this loop, AR3 rests at the oldest sample
        mvmm    ar4, ar2
        .loop   3
        mvdd    *ar5+, *ar3
        mac     *ar3+0%, *ar2+, a, b
        rpt     @f_last_inner
        mac     *ar3+0%, *ar2+, b
        mac     *ar3, *ar2+, b
        sfta    b, 2
        sth     b, *ar6+
        .endloop
        mvdd    *ar5+, *ar3
        mar     *ar3-%
fours_done:
        rsbx    ovm
        bd      input_done
        mar     *ar3+%
        ld      #0, a
