; The three passes of fft.c, on the rows that seed.inc describes. The four bins that a butterfly merges lie in a block
; of eight words: a, c, b, d. No sum is kept in memory: multiplying twice is cheaper than storing 32 bits.

BLOCK           .set    8
TRIPLE          .set    3               ; words of a twiddle

bin_step        .set    work+2          ; counts the rows of a pass
first_bin       .set    work+4          ; re high, re low, im high, im low
second_bin      .set    work+8

; The sums of a butterfly come in four pairs, each ready for BOTH. AR2 sweeps the block down and up, from the end of d,
; with AR0 at -2. AR3, AR4 and AR5 are at the sines for b, c and d, and each cosine is the word before.
OUTER_RE .macro                         ; of bins k and 2 length - k
        mpy     *ar2-, *ar5-, a
        mac     *ar2-, *ar5+, a
        mac     *ar2-, *ar3-, a
        mac     *ar2-, *ar3+, a         ; b.re + d.re
        mac     *ar2-, *ar4-, a, b
        mac     *ar2+0%, *ar4+, b
        add     *ar2+, 14, b
        .endm

OUTER_IM .macro
        ld      *ar2+, 14, a
        mas     *ar2+, *ar4-, a
        mac     *ar2+, *ar4+, a         ; a.im + c.im
        mas     *ar2+, *ar3-, a, b
        mac     *ar2+, *ar3, b
        mas     *ar2+, *ar5-, b
        mac     *ar2, *ar5, b
        .endm

INNER_RE .macro                         ; of bins length - k and length + k
        mpy     *ar2-, *ar5+, a
        mas     *ar2-, *ar5-, a
        mas     *ar2-, *ar3+, a
        mac     *ar2-, *ar3-, a         ; d.im - b.im
        mas     *ar2-, *ar4-, a, b
        mas     *ar2+0%, *ar4+, b
        add     *ar2+, 14, b
        .endm

INNER_IM .macro                         ; of bins length + k and length - k
        ld      *ar2+, 14, a
        mac     *ar2+, *ar4-, a
        mas     *ar2+, *ar4+, a         ; a.im - c.im
        mas     *ar2+, *ar3+, a, b
        mas     *ar2+, *ar3, b
        mac     *ar2+, *ar5+, b
        mac     *ar2, *ar5, b
        .endm

; Points AR3, AR4 and AR5 at the sines of the angle zero.
NO_TURN .macro
        mvdk    @r_twiddle_q13, ar3
        mar     *+ar3(2)
        mvmm    ar3, ar4
        mvmm    ar3, ar5
        .endm

TURN    .macro  step
        mar     *+ar3(TRIPLE*step)
        mar     *+ar4(2*TRIPLE*step)
        mar     *+ar5(3*TRIPLE*step)
        .endm

; Merges spectra of `length` samples into `groups` longer ones. AR6 writes the rows k and length + k, AR7 the row
; length - k, and AR1 the row 2 length - k.
PASS    .macro  from, to, length, groups
        POINT   ar2, from               ; row 0 first, whose bins are real and need no table
        BESIDE  ar4, ar2, 2
        BESIDE  ar3, ar2, 4
        BESIDE  ar5, ar2, 6
        BESIDE  ar6, ar2, to-from
        BESIDE  ar7, ar2, to+length*groups-from
        BESIDE  ar1, ar2, to+3*length*groups-from
        stm     #BLOCK-1, ar0
        stm     #groups-1, brc
        rptbd   edges_done?-1
        stm     #COS_45, t
        ld      *ar3, 14, a
        add     *ar5+, 14, a            ; b + d
        dadd    @rounding, a, b
        add     *ar2+, 14, b
        add     *ar4, 14, b
        sth     b, asm, *ar6+           ; bin 0
        sub     a, 1, b
        sth     b, asm, *ar6+           ; bin 2 length
        add     a, b
        sub     *ar4+, 15, b
        sth     b, asm, *ar6(2*length*groups-2)
        sub     *ar3+, 15, a
        dadd    @rounding, a
        sth     a, asm, *ar6(2*length*groups-1)

        mpy     *ar3, a
        mas     *ar5, a                 ; from the last bins: (b - d) cos 45
        ld      a, b
        add     *ar2+0%, 14, b
        BOTH    *ar7+, *ar1+
        ld      *ar4+0%, 14, a
        ld      a, b
        mas     *ar3+0, b
        mas     *ar5+0, b
        BOTH    *ar1+, *ar7+
edges_done?

        mar     *+ar2(BLOCK-1)
        mar     *+ar7((length-4)*groups)
        mar     *+ar1((length-4)*groups)
        NO_TURN
        stm     #-2, ar0
        st      #length/2-1, @bin_step
next_row?
        TURN    groups
        stm     #groups-1, brc
        rptbd   row_done?-1
        addm    #-1, @bin_step
        OUTER_RE
        BOTH    *ar6+, *ar1+
        OUTER_IM
        BOTH    *ar6+, *ar1+
        INNER_RE
        BOTH    *ar7+, *ar6(2*length*groups-2)
        INNER_IM
        BOTH    *ar6(2*length*groups-1), *ar7+
        mar     *+ar2(BLOCK)
row_done?
        mar     *+ar7(-4*groups)
        ld      @bin_step, a
        bcd     next_row?, aneq
        mar     *+ar1(-4*groups)
        .endm

; As BOTH, but it keeps the low words too, which are taken before rounding.
BOTH_WIDE .macro sum, difference
        stl     b, asm, @sum+1
        dadd    @rounding, b
        sth     b, asm, @sum
        sub     a, 1, b
        sth     b, asm, @difference
        dsub    @rounding, b
        stl     b, asm, @difference+1
        .endm

; Stores twice a bin's power: its high word is then the upper half that mel.c takes.
POWER   .macro  bin, where
        squr    @bin, a
        mpy     @bin+1, b
        squra   @bin+2, a
        macr    @bin+3, b
        add     b, -15, a
        dst     a, where
        .endm

merge_passes:
        START_PASS 1
        PASS    far_half, near_half, 8, 16
        START_PASS 2
        PASS    near_half, far_half, 32, 4
        START_PASS 3

        POINT   ar2, far_half+1         ; the last pass has no case for row 0, so its last bins get a row of their own
        POINT   ar3, far_half+FFT
        stm     #2, ar0
        ld      #0, a
        .loop   4
        mvdd    *ar2, *ar3+
        stl     a, *ar3+
        stl     a, *ar2+0
        .endloop

        POINT   ar2, far_half+BLOCK-1
        POINT   ar6, POWERS
        POINT   ar7, POWERS+FFT/2
        POINT   ar1, POWERS+FFT
        NO_TURN
        stm     #FFT/8, brc
        rptbd   merged-1
        stm     #-2, ar0
        OUTER_RE
        BOTH_WIDE first_bin, second_bin
        OUTER_IM
        BOTH_WIDE first_bin+2, second_bin+2
        POWER   first_bin, *ar6+
        POWER   second_bin, *ar1-
        INNER_RE
        BOTH_WIDE first_bin, second_bin
        INNER_IM
        BOTH_WIDE second_bin+2, first_bin+2
        POWER   first_bin, *ar7-
        POWER   second_bin, *ar6(FFT/2-2)
        mar     *+ar2(BLOCK)
        TURN    1
merged: retd
        rsbx    frct
        nop
