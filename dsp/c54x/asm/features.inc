; features.c, cmn.c and deltas.c.

        REQUIRE FEATURE_LIMIT, 2047
        REQUIRE REACH, 3

product_half    .set    work

; Takes the running mean off the statics at AR7, with FRCT set. `done` is the label that follows.
APPLY_CMN .macro done
        POINT   ar2, cmn_frames
        calld   count_share
        ld      #CMN_MEMORY, b
        POINT   ar3, cmn_mean
        mvdk    @last_static, brc
        rptbd   done-1
        mvmm    ar7, ar2
        nop
        FOLLOW  *ar2, *ar3
        sth     b, *ar3+
        sat     a
        sth     a, *ar2+
        .endm

make_vector:
        POINT   ar7, VECTOR
        .if     NEURAL
        POINT   ar2, MIDDLE+slot_bands
        mvdk    @last_value, brc
        mvmm    ar7, ar4
        ssbx    frct
        rptb    sloped-1
        ld      *ar2+, 16, a
        sub     @peak_level, 16, a
        sat     a
        sth     a, *ar4+
        .else
        mvmm    ar7, ar4
        mvdk    @last_value, ar0
        mar     *ar4+0
        st      #0, *ar4                ; the padding, if there is any

        POINT   ar2, MIDDLE+slot_cepstra
        mvmm    ar7, ar4
        rpt     @last_static
        mvdd    *ar2+, *ar4+            ; which leaves AR4 at the deltas
        ld      @r_loudness, t          ; 1 or 0, so the peak comes off the last value only if that is the level
        ld      *ar4(-1), a
        mas     @peak_level, a
        stl     a, *ar4(-1)

        ld      @r_running_mean, a
        bcd     cmn_done, aeq
        ssbx    frct                    ; for all that follows
        nop
        APPLY_CMN cmn_done
cmn_done:

        ld      @r_deltas, a
        bc      sloped, aeq
        POINT   ar2, history+slot_cepstra
        POINT   ar5, slope_weights
        mvdk    @last_static, brc
        rptbd   sloped-1
        stm     #SLOT, ar0
        mvmm    ar5, ar3
        mpy     *ar2+0%, *ar3+, a
        .loop   SPAN-2
        mac     *ar2+0%, *ar3+, a
        .endloop
        macr    *ar2, *ar3, a
        sat     a
        sth     a, *ar4+
        mar     *+ar2(1-(SPAN-1)*SLOT)
        .endif
sloped:

; Each product is brought to Q20, where saturation holds it to the limit, and MAX to the negated limit.
        mvdk    @r_scale_q12, ar3
        mvdk    @last_value, brc
        ld      #-FEATURE_LIMIT*16, 16, b
        st      #1<<12, @product_half
        rptbd   scaled-1
        mvmm    ar7, ar2
        ld      #-4, asm
        mpy     *ar2, *ar3+, a
        add     @product_half, a
        sfta    a, 7
        sat     a
        max     a
        sth     a, asm, *ar2+
scaled: retd
        rsbx    frct
        nop
