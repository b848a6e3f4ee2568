; decision.c, and the scores of vq.c and vq_plain.c.

dividend        .set    work            ; its sign
ratio           .set    work
raw_score       .set    total

heard_enough:
        call    count_speech
        ld      @r_ample_frames, b
        cmpm    @r_phrase, #0
        bc      compare_speech, tc
        cmpm    @hangover, #0
        bc      return_zero, ntc
        ld      @r_least_frames, b
compare_speech:
        sub     b, a
        bc      return_zero, alt
        retd
        ld      #1, a
        nop

; Argument: claim.
decide: mvmm    ar2, ar5
        call    count_speech
        sub     @r_least_frames, a
        rcd     alt
        ld      #NO_SPEECH, a
        mvmm    ar5, ar2
        call    score
        sub     *ar7(model_threshold_q10), a
        bc      return_zero, agt
        retd
        ld      #REJECT, a
        nop

; Argument: claim. Leaves AR7 at its model.
score:  mvdk    *ar2, ar6
        mvdk    *ar6, ar7
        ld      *ar6(claim_frames), b
        rcd     beq
        ld      #-32768, a
        ld      @r_matcher, a
        bc      score_vq, aneq

        dld     *ar6(claim_sum), a
        ld      #1, b
        max     b
        sfta    b, 2
        dld     *ar6(claim_weight), a
        call    divide
        b       penalise_duration

score_vq:
        dld     *ar6(claim_sum), a
        dld     *ar6(claim_weight), b
        call    divide
        CLAMP   -32767, 32767
        stl     a, @ratio
        mvdk    *ar7(model_voice), ar2
        ld      *ar2(z_scale), t
        mpy     @ratio, a
        mas     *ar2(z_centre), a
        add     #512, a
        sfta    a, -10

penalise_duration:
        CLAMP   -32768, 32767
        dst     a, @raw_score
        ld      @r_ample_frames, a
        sub     *ar6(claim_frames), a
        ld      #0, b
        max     a
        stlm    a, t
        ld      *ar6(claim_frames), 16, b
        mpy     *ar7(model_doubt_q10), a
        call    divide
        drsub   @raw_score, a
        CLAMP   -32768, 32767
        ret

; A 2^16 / B, cut towards zero and held within +-65535. B > 0. AR3 gathers the quotient's bits, inverted.
divide: sth     a, @dividend
        abs     a
        min     a
        stm     #15, brc
        rptbd   divided-1
        stm     #0, ar3
        sfta    a, 1
        sub     b, a
        mvmm    ar3, ar0
        mar     *ar3+0
        xc      2, alt
        add     b, a
        mar     *ar3+
divided:
        ld      @dividend, b
        ldm     ar3, a
        xor     #0ffffh, a
        rc      bgeq
        retd
        neg     a
        nop
