; The start of fft.c: the bounds and shifts of every pass, and the first transforms.
;
; In bit-reversed order a group is eight words, x0 x4 x2 - x1 x5 x3 -, and the groups that a pass merges are neighbours.
; A pass writes a row for each bin, with a pair (re, im) for each group. The first and last bins are real, so they share
; row 0. FRCT is set from the first transforms on, which makes every sum Q14.

GROUPS          .set    FFT/8
COS_45          .set    5793

pass_shifts     .set    work+12         ; four, negated
fitted          .set    work
to_high_word    .set    work            ; shifts
from_high_word  .set    work+1

; Sets ASM and @rounding so that STH rounds a Q14 sum, shifted right as the pass demands. It uses A.
START_PASS .macro number
        ld      @pass_shifts+number, a
        call    start_pass
        .endm

; With A and B holding two halves of a butterfly, less rounding, stores B and then B - 2 A.
BOTH    .macro  sum, difference
        dadd    @rounding, b
        sth     b, asm, sum
        sub     a, 1, b
        sth     b, asm, difference
        .endm

seed:   POINT   ar2, near_half
        BESIDE  ar3, ar2, zero-near_half
        BESIDE  ar4, ar2, BOUNDS-near_half
        stm     #2, ar0
        stm     #GROUPS-1, brc
        rptbd   bounded-1
        abdst   *ar2+, *ar3             ; each ABDST adds the magnitude that the one before it loaded
        ld      #0, b
        abdst   *ar2+, *ar3
        abdst   *ar2+0%, *ar3
        abdst   *ar2+, *ar3
        abdst   *ar2+, *ar3
        abdst   *ar2+0%, *ar3
        abdst   *ar2+, *ar3
        dst     b, *ar4+
        ld      #0, b
bounded:

        POINT   ar5, BOUNDS
        BESIDE  ar6, ar5, pass_shifts-BOUNDS
        ld      #GROUPS-1, a
fit_bounds:                             ; A is one less than their count
        stlm    a, brc
        mvmm    ar5, ar2
        rptbd   largest_found-1
        stl     a, @fitted
        ld      #0, b
        dld     *ar2+, a
        max     b
largest_found:
        HEADROOM
        st      t, *ar6
        ld      *ar6, a
        sub     #16, a
        stl     a, *ar6
        ld      *ar6+, asm
        ld      @exponent, b
        sub     a, b
        stl     b, @exponent

        ld      @fitted, a
        bcd     first_transforms, aeq
        sfta    a, -2
        stl     a, @fitted
        mvdk    @fitted, brc
        rptbd   bounds_merged-1
        mvmm    ar5, ar2
        mvmm    ar5, ar3
        ld      #4*FFT_SLACK, b
        .loop   4
        dld     *ar2+, a
        add     a, asm, b
        .endloop
        dst     b, *ar3+
bounds_merged:
        bd      fit_bounds
        ld      @fitted, a
        nop

first_transforms:
        START_PASS 0
        POINT   ar2, near_half          ; walks x0 x4 x2
        BESIDE  ar4, ar2, 4             ; walks x1 x5 x3
        BESIDE  ar3, ar2, far_half-near_half
        BESIDE  ar5, ar2, far_half+2*GROUPS-near_half
        BESIDE  ar6, ar2, far_half+4*GROUPS-near_half
        BESIDE  ar7, ar2, far_half+6*GROUPS-near_half
        stm     #6, ar0
        stm     #COS_45, t
        stm     #GROUPS-1, brc
        ssbx    frct
        rptb    seeded-1
        ld      *ar4+, 14, a
        add     *ar4+, 14, a
        add     *ar4, 14, a             ; x1 + x5 + x3
        dadd    @rounding, a, b
        add     *ar2+, 14, b
        add     *ar2+, 14, b
        add     *ar2, 14, b
        sth     b, asm, *ar3+           ; bin 0
        sub     a, 1, b
        sth     b, asm, *ar3+           ; bin 4

        add     a, b
        sub     *ar2, 15, b
        sth     b, asm, *ar6+           ; bin 2: x0 + x4 - x2
        drsub   @rounding, a
        add     *ar4, 15, a
        sth     a, asm, *ar6+           ; x3 - x1 - x5

        add     *ar2-, 14, b
        sub     *ar2+, 15, b            ; x0 - x4
        mpy     *ar4-, a
        mac     *ar4-, a
        mas     *ar4, a                 ; (x3 + x5 - x1) cos 45
        add     a, b
        sth     b, asm, *ar7+           ; bin 3
        sub     a, 1, b
        sth     b, asm, *ar5+           ; bin 1

        dld     @rounding, b
        mas     *ar4+, b
        mac     *ar4+, b
        mas     *ar4+0, b               ; (x5 - x1 - x3) cos 45
        add     *ar2, 14, b
        sth     b, asm, *ar7+
        sub     *ar2+0%, 15, b
        sth     b, asm, *ar5+
seeded: ret

; A is the pass's shift, negated.
start_pass:
        add     #2, a
        stl     a, @to_high_word
        neg     a
        stl     a, @from_high_word
        ld      @from_high_word, asm
        ld      #1, 15, a
        ld      a, asm, a
        retd
        dst     a, @rounding
        ld      @to_high_word, asm
