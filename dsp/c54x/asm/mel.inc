; mel.c. FRCT is set, and each power is stored doubled, so a band's sums come to 4 energy = A 2^16 + B.

low_word        .set    work
band_shift      .set    work+1
mantissa        .set    work+2
log_shift       .set    work+3
log_base        .set    work+4

; Stores log2(A) - 30 + @log_base - @band_shift at AR6, in Q10. A >= 0, and ASM is 1.
LOG2    .macro
        ld      #1, b
        max     a
        exp     a
        ld      @log_terms+1, 16, b
        norm    a
        st      t, @log_shift
        sub     #6000h, 16, a
        sth     a, asm, @mantissa
        ld      @mantissa, t
        ld      @log_terms, 16, a
        poly    @log_terms+2
        poly    @log_terms+3
        poly    @log_terms+4
        poly    @zero
        add     @log_base, b
        sub     @band_shift, b
        sub     @log_shift, b
        sfta    b, 10
        sfta    a, -4
        add     a, -16, b
        dst     b, *ar6+
        .endm

log_mel:
        ld      @exponent, 1, a
        add     #30+14, a
        stl     a, @log_base
        ld      #0, a
        POINT   ar3, BAND_SUMS
        dst     a, *ar3
        mvdk    @last_band, ar1
        POINT   ar7, POWERS
        BESIDE  ar6, ar7, LOGS-POWERS
        mvdk    @r_mel_weights, ar4
        mvdk    @r_mel_spans, ar5
        ld      #1, asm
        ssbx    frct
        ld      *ar5+, 1, a             ; the first bin
        ld      *ar5+, b                ; and the count
next_band:
        sub     @one, b
        stlm    b, brc
        adds    *(ar7), a
        stlm    a, ar2
        rptbd   band_summed-1
        ld      #0, a
        ld      #0, b
        mac     *ar2+, *ar4, a
        macsu   *ar2+, *ar4+, b
band_summed:
        stl     b, @low_word
        add     b, -16, a
        ld      a, -1-MEL_SUM_SHIFT, b
        dadd    *ar3+, b
        dst     b, *ar3

        ld      @one, 16, b             ; the top 31 bits: shifted up by 14 at most
        or      a, b
        exp     b
        ldu     @low_word, b
        norm    b
        norm    a
        add     b, -16, a
        st      t, @band_shift
        LOG2
        banzd   next_band, *ar1-
        ld      *ar5+, 1, a             ; after the last band this reads two words too many, and ignores them
        ld      *ar5+, b

        st      #14-15-MEL_SUM_SHIFT, @band_shift
        mpy     @r_bands, #MEL_LOW_Q3, a
        sfta    a, -4                   ; FRCT has doubled it
        add     a, a
        adds    @base, a
        add     #BAND_SUMS, a
        stlm    a, ar5                  ; at the low bands' sum
        stm     #1, brc
        rptb    sums_logged-1
        dld     *ar3, a
        mvmm    ar5, ar3
        LOG2
sums_logged:
        retd
        rsbx    frct
        nop
