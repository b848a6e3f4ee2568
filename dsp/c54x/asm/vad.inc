; vad.c.

        REQUIRE VAD_MARGIN_LIMIT&0ffffh, 0

mid_level       .set    work+3
ripple          .set    work+4          ; long
flux            .set    work+6          ; long
last_fine       .set    work+8

; Returns whether the middle frame is to be scored.
detect: ld      @peak_level, a
        sub     #VAD_PEAK_DECAY_Q8, a
        ld      @new_level, b
        max     a
        stl     a, @peak_level
        ld      @frames_heard, a
        add     @one, a
        ld      #SPAN, b
        min     a
        stl     a, @frames_heard
        sub     b, a
        bc      return_zero, alt

        POINT   ar2, history+slot_level
        stm     #SLOT, ar0
        stm     #SPAN-2, brc
        rptbd   quietest_found-1
        ld      @new_level, b
        nop
        ld      *ar2+0, a
        min     b
quietest_found:
        ld      *ar2(MIDDLE-NEWEST), a
        sub     @r_silence_q8, b
        bcd     floor_tracked, blt
        stl     a, @mid_level
        sub     @noise_floor, a
        add     #1, VAD_FLOOR_RISE_SHIFT-1, a
        ld      @noise_floor, b
        add     a, -VAD_FLOOR_RISE_SHIFT, b
        ld      @mid_level, a
        min     a
        stl     a, @noise_floor
floor_tracked:

        ld      @hangover, a
        sub     @one, a
        ld      #0, b
        max     a
        stl     a, @hangover
        calld   level_to_pass
        ld      #VAD_LOUD_Q8, a
        sub     @new_level, a
        cc      weigh_evidence, alt

        ld      @hangover, a
        sub     #VAD_HANGOVER_NEEDED, a
        bc      return_zero, alt
        ld      #VAD_AUDIBLE_Q8, a
        call    level_to_pass
        sub     @mid_level, a
        bc      return_zero, ageq
        retd
        ld      #1, a
        nop

; The level that stands out by A.
level_to_pass:
        ld      @peak_level, b
        sub     #VAD_RANGE_Q8, b
        retd
        add     @noise_floor, a
        max     a

; Counts a frame in the word at AR2, up to the limit in B. Leaves 32768 / count in T, negated so that it fits.
count_share:
        ld      *ar2, a
        add     @one, a
        min     a
        stl     a, *ar2
        ld      #1, 15, a
        rpt     #15
        subc    *ar2, a
        neg     a
        retd
        stlm    a, t
        nop

; fx_follow, by the share in T, with FRCT set. It leaves value - mean in the high part of A.
FOLLOW  .macro  value, mean
        sub     value, mean, a
        ld      mean, 16, b
        masar   t, b
        .endm

; The summed magnitudes of the differences at AR2 and AR3, into B. It reads one pair too many.
DISTANCE .macro last, other
        ld      #0, a
        ld      #0, b
        rpt     last
        abdst   *ar2+, other
        .endm

; A = first - (second * limit >> 8), for two longs and a word, none negative.
BALANCE .macro  first, second, limit
        ld      @limit, t
        mpy     @second, b
        dld     @first, a
        sub     b, 8, a
        mpyu    @second+1, b
        sub     b, -8, a
        .endm

weigh_evidence:
        ld      @hangover, a
        add     #VAD_HANGOVER_EARNED, a
        ld      #VAD_HANGOVER_LIMIT, b
        min     a
        stl     a, @hangover

        POINT   ar2, shape_frames
        ld      #VAD_SHAPE_MEMORY, b
        call    count_share
        POINT   ar4, NEWEST+slot_cepstra
        POINT   ar5, shape
        ssbx    frct
        stm     #VAD_SHAPE-1, brc
        rptbd   shape_followed-1
        mvmm    ar4, ar2
        mvmm    ar5, ar3
        FOLLOW  *ar2+, *ar3
        sth     b, *ar3+
shape_followed:
        rsbx    frct

        ld      @r_cepstra, a
        sub     #VAD_SHAPE, a
        stl     a, @last_fine
        mvmm    ar2, ar6
        POINT   ar3, zero
        DISTANCE @last_fine, *ar3
        dst     b, @ripple
        mvmm    ar6, ar2
        mvmm    ar6, ar3
        mar     *+ar3(-SLOT)
        DISTANCE @last_fine, *ar3+
        dst     b, @flux

        POINT   ar6, margins
        ld      @new_level, a
        calld   add_margin
        sub     @noise_floor, a
        sub     @r_contrast_q8, a
        ld      @new_level, a
        calld   add_margin
        sub     @strongest, a
        sub     @r_breadth_q8, a
        mvmm    ar4, ar2
        DISTANCE #VAD_SHAPE, *ar5+
        calld   add_margin
        ld      b, a
        sub     @r_variety_q9, a
        BALANCE flux, ripple, r_movement_q8
        call    add_margin
        BALANCE ripple, flux, r_grain_q8

; Adds A to the margin at AR6, and moves on to the next.
add_margin:
        dadd    *ar6, a
        ld      #VAD_MARGIN_LIMIT>>16, 16, b
        min     a
        neg     b
        retd
        max     a
        dst     a, *ar6+

; The frames of speech, or zero unless every margin is positive.
count_speech:
        POINT   ar2, margins
        dld     *ar2+, a
        .loop   4
        dld     *ar2+, b
        min     a
        .endloop
        bc      return_zero, aleq
        retd
        dld     @speech_frames, a
        nop
