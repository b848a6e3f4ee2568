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
check_rate:
        dsub    *ar4(r_rate), a
        bc      return_zero, aneq
        mvkd    ar1, @f_newest
        retd
        ld      #1, a
        stl     a, @f_running

; The next row of weights, at AR2, on the past samples, at AR3. FRCT is set. The result is the high word of B.
CONVOLVE .macro
        ld      #1, 14, b
        rpt     @f_last_tap
        mac     *ar3+0%, *ar2+, b
        sfta    b, 1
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
        mvmm    ar5, ar6
        mvdk    @f_taps, bk
        mvdk    @f_newest, ar3
        stm     #1, ar0
        ssbx    frct
next_input:
        mar     *ar3-%
        mvdd    *ar5+, *ar3
        dld     @f_place, a
        sub     @f_phases, 16, a
        bc      input_done, ageq

        ld      @f_place, t
        mpy     @f_taps, b
        sfta    b, -1
        adds    @f_weights, b
        stlm    b, ar2
        CONVOLVE
        cmpm    @f_place+1, #0
        bcd     output_done, tc
        dadd    @f_step, a
        nop

        sth     b, @f_sample
        ldu     @f_place+1, b
        stl     b, -1, @f_share
        dst     a, @f_place
        CONVOLVE
        sth     b, *ar6
        ld      *ar6, 16, a
        ld      @f_sample, 16, b
        sub     b, a
        macar   @f_share, b
        dld     @f_place, a
output_done:
        sth     b, *ar6+
input_done:
        dst     a, @f_place
        banz    next_input, *ar1-

        mvkd    ar3, @f_newest
        retd
        ldm     ar6, a
        subs    @f_first, a
