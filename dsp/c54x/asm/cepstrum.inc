; cepstrum.c, and the history of deltas.c, whose newest place the cepstra go straight into.

last_column     .set    work
strongest_q10   .set    total

cepstrum:
        POINT   ar3, history
        BESIDE  ar2, ar3, SLOT
        rpt     #(SPAN-1)*SLOT-1
        mvdd    *ar2+, *ar3+            ; which leaves AR3 at the newest

        POINT   ar4, LOGS
        mvdk    @last_band, brc
        rptbd   strongest_found-1
        mvmm    ar4, ar2
        dld     *ar4, b
        dld     *ar2+, a
        max     b
strongest_found:
        dst     b, @strongest_q10
        add     #2, b
        stl     b, -2, @strongest
        dld     *ar2+, a
        add     #2, a
        stl     a, -2, @new_level
        ld      @new_level, a
        stl     a, *ar3+
        dld     *ar2, a
        add     #2, a
        stl     a, -2, *ar3+

        POINT   ar5, SCRAP
        mvdk    @last_band, brc
        rptbd   made_relative-1
        mvmm    ar5, ar2
        ld      @r_floor_q10, b
        dld     *ar4+, a
        dsub    @strongest_q10, a
        max     a
        stl     a, *ar2+
made_relative:

        ld      @last_band, a           ; a row is padded to an even length, with a zero
        or      @one, a
        sub     @one, a
        stl     a, @last_column
        LAST    @r_cepstra, *(brc)
        mvdk    @r_dct_q14, ar4
        ssbx    frct
        rptbd   transformed-1
        ld      #1, 15, b
        mvmm    ar5, ar2
        mac     *ar2+, *ar4+, b, a
        rpt     @last_column
        mac     *ar2+, *ar4+, a
        sat     a
        sth     a, *ar3+
transformed:
        rsbx    frct
        retd
        ld      @new_level, a
        stl     a, *ar3
