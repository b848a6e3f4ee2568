; vq.c and vq_plain.c. AR6 is at the claim, and AR1 counts those left.

        REQUIRE VQ_ORDINARY, 1<<16
        REQUIRE SHORTLIST, 3

half            .set    work+12
last_in_half    .set    work+13
frame_weight    .set    rounding

match:  ld      @claim_count, a
        rc      aleq
        mvdk    @claims, ar6
        LAST    @claim_count, *(ar1)
        ld      @r_matcher, a
        bc      match_vq, aneq

match_plain:
        ld      @r_width, a
        dst     a, @frame_weight
        SPEAKER_MODEL
        call    search
        call    accumulate
        banz    match_plain, *ar1-
        ret

match_vq:
        calld   search
        mvdk    @r_shared, ar2
gains:  ld      @r_width, 16, b
        max     a
        add     #128, a
        sfta    a, -8
        dst     a, @frame_weight
        ld      @r_width, a
        sfta    a, -1
        stl     a, @half
        LAST    @half, @last_in_half
next_claim:
        ld      #0, b
        ld      @places, t
        call    gain
        sfta    b, 1
        ld      @places+1, t
        call    gain
        ld      @places+2, t
        call    gain
        ld      b, a
        call    accumulate
        banz    next_claim, *ar1-
        ret

; Adds to B the gain at the codeword whose index is T.
gain:   dst     b, @total
        SPEAKER_MODEL
        POINT   ar3, VECTOR
        BESIDE  ar5, ar3, SCRAP-VECTOR
        mpy     @half, a
        ld      a, 1, b
        adds    *ar2(vq_offsets), a
        stlm    a, ar7
        adds    @codewords, b
        stlm    b, ar4
        mvdk    @last_value, brc
        rptbd   residuals_found-1
        mvmm    ar5, ar2
        dld     @total, b
        sub     *ar3+, *ar4+, a
        sth     a, *ar2+
residuals_found:

        mvdk    @last_in_half, brc
        rptbd   high_bytes_done-1
        mvmm    ar2, ar4                ; the low bytes are kept here, times 256
        mvmm    ar7, ar3
        ld      *ar3+, 8, a             ; the high byte lands where MACA takes its factor
        maca    *ar5+, b
        stl     a, *ar2+
high_bytes_done:
        ld      #0, a
        rpt     @last_in_half
        mac     *ar5+, *ar4+, a
        retd
        add     a, -8, b
        nop
