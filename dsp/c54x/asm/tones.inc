; tones.c, on the doubled powers. AR7 is at the bin in hand, and AR6 at its track, of which `work` holds a copy.

        REQUIRE TONE_REACH, 4
        REQUIRE FFT, 1<<9

FIRST_BIN       .set    4
LAST_BIN        .set    FFT/2-6
SUM_SHIFT       .set    8+1             ; as the powers are doubled

t_bin           .set    work+track_bin
t_below         .set    work+track_below
t_above         .set    work+track_above
t_level         .set    work+track_level
t_evidence      .set    work+track_evidence
t_life          .set    work+track_life
t_age           .set    work+track_age
below           .set    work+8          ; this frame's levels
centre          .set    work+9
above           .set    work+10
least_life      .set    work+11
needed          .set    work+12         ; long
kept            .set    work+14         ; long

BEYOND_MENDING  .set    7fffh           ; the high word of `needed`

; Points AR7 at the bin in A, after two more cycles.
POINT_AT_BIN .macro
        add     a, a
        adds    @base, a
        add     #POWERS, a
        stlm    a, ar7
        .endm

remove_tones:
        ld      #-1, a
        dst     a, @needed
        POINT   ar6, tracks
        stm     #TONES-1, ar1
next_track:
        ld      *ar6, a
        cc      follow_track, aneq
        banzd   next_track, *ar1-
        mar     *+ar6(TRACK)

        POINT   ar2, POWERS+2*(FIRST_BIN-2)
        stm     #4, ar0
        dld     *ar2+0, a
        mvmm    ar2, ar3
        rpt     #(LAST_BIN-FIRST_BIN)/2
        dadd    *ar2+0, a
        sfta    a, -SUM_SHIFT
        dst     a, @total
        stm     #(LAST_BIN-FIRST_BIN)/2, brc
        rptbd   peak_chosen-1
        ld      #0, b
        cmpl    b
        ld      *ar3+0, 16, a           ; the low word of B counts the even bins since the strongest
        max     b
        add     @one, b
peak_chosen:
        stl     b, @t_bin
        ld      #LAST_BIN+2, a
        sub     @t_bin, 1, a
        stl     a, @t_bin
        POINT_AT_BIN
        ld      #0, b
        ld      @t_bin, t
        mvmm    ar7, ar2
        mar     *ar2-0
        .loop   3
        dld     *ar2+0, a
        add     a, -SUM_SHIFT, b
        .endloop
        dst     b, @kept                ; the peak's share of the total
        mpyu    @r_rate+1, a
        sub     #TONE_HIGH_HZ, 9, a
        sfta    b, -TONE_PURE_HIGH_SHIFT
        nop
        xc      1, alt
        sfta    b, TONE_PURE_HIGH_SHIFT-TONE_PURE_LOW_SHIFT
        dadd    @kept, b
        dld     @needed, a
        max     b                       ; the total that is needed either way
        dsub    @total, b
        sub     #BEYOND_MENDING, 16, a
        st      #0, @new_tone
        xc      2, bgt
        st      #LOUD_TONE, @new_tone
        xc      2, ageq
        st      #NEW_TONE, @new_tone

        dld     *ar7(-2), a             ; the peak is at this bin or beside it
        dld     *ar7, b
        max     b
        dsub    *ar7, a
        dsub    *ar7(2), b
        bcd     peak_placed, blt
        addm    #1, @t_bin
        addm    #-1, @t_bin
        xc      2, agt
        addm    #-1, @t_bin
peak_placed:
        POINT   ar6, tracks
        stm     #0, ar5                 ; the place to take
        st      #TONE_LIFE, @least_life
        stm     #TONES-1, ar1
next_place:
        ld      *ar6, a
        sub     @t_bin, a
        abs     a
        sub     @one, a
        rc      aleq
        ld      *ar6(track_age), a
        bcd     place_weighed, aneq
        ld      *ar6(track_life), b
        ld      @least_life, a
        sub     b, a
        bc      place_weighed, aleq
        stl     b, @least_life
        mvmm    ar6, ar5
place_weighed:
        banzd   next_place, *ar1-
        mar     *+ar6(TRACK)

        ldm     ar5, a
        rc      aeq
        call    read_levels
        mvmm    ar5, ar6
        st      #1, @t_age
        ld      #0, a
        bd      keep_track
        stl     a, @t_evidence
        stl     a, @t_life

; Of the bin and its neighbours. They are all an octave above the C's, which uses only their differences.
read_levels:
        POINT   ar3, below
        ld      @t_bin, a
        POINT_AT_BIN
        stm     #2, brc
        mvmm    ar7, ar2
        rptbd   levels_read-1
        mar     *+ar2(-2)
        dld     *ar2+, a
        or      #2, a
        exp     a
        ld      @exponent, 9, b
        norm    a
        sfta    a, -6
        add     a, -16, b
        mac     #-256, b
        stl     b, *ar3+
levels_read:
        ret

follow_track:
        POINT   ar3, work
        mvmm    ar6, ar2
        rpt     #TRACK-1
        mvdd    *ar2+, *ar3+
        call    read_levels

        ld      @below, a
        sub     @t_below, a
        ld      @above, b
        sub     @t_above, b
        sub     a, b
        add     a, a
        add     b, a                    ; the rise of both sides
        abs     b
        dst     b, @kept
        neg     a, b
        sub     #TONE_DECAY_Q8, b
        max     a
        ld      #0, b
        max     a
        dadd    @kept, a
        dst     a, @kept                ; the error
        ld      @t_bin, 1, a
        sub     #2*TONE_VOICED_BINS, a
        CLAMP   TONE_TIGHTEST_Q8, TONE_LOOSEST_Q8
        ld      a, b
        dsub    @kept, b
        add     b, a
        addm    #1, @t_evidence
        xc      2, bgt
        addm    #TONE_STEADY-1, @t_evidence
        xc      2, aleq
        st      #0, @t_evidence
        ld      @t_evidence, a
        ld      #TONE_KNOWN, b
        min     a
        calld   judge_track
        stl     a, @t_evidence
        ld      @t_life, b
keep_track:
        ld      @below, a
        stl     a, @t_below
        ld      @above, a
        stl     a, @t_above
        POINT   ar2, work
        mvmm    ar6, ar3
        rpt     #TRACK-1
        mvdd    *ar2+, *ar3+
        ret

; A is the evidence, and B the life.
judge_track:
        bcd     known_tone, bgt
        sub     #TONE_SUSPECTED, a
        bcd     suspected, ageq
        cmpm    @t_evidence, #0
        rc      ntc
        stl     b, @t_age
        retd
        st      #0, @t_bin
suspected:
        cmpm    @t_evidence, #TONE_KNOWN
        bcd     notch, ntc
        ld      #BEYOND_MENDING, 16, a
known_tone:
        bc      follow_tone, alt
        ld      @t_level, a
        sub     @centre, a
        sub     #TONE_DYING_Q8, a
        ld      @t_age, b
        sub     @one, b
        min     b
        ld      @centre, a
        stl     a, @t_level
        xc      2, bgt
        addm    #-1, @t_age
        st      #TONE_LIFE, @t_life
follow_tone:
        ld      @centre, a
        sub     @t_level, a
        add     #TONE_RANGE_Q8, a, b
        bcd     tone_absent, blt
        addm    #-1, @t_life
        cmpm    @t_age, #2*TONE_OLD
        sub     #TONE_RANGE_Q8, a
        xc      2, ntc
        addm    #1, @t_age
        rc      agt
        dld     *ar7, a
        ld      @t_age, b
        sub     #TONE_OLD, b
        bcd     notch, bgeq
        sfta    a, -SUM_SHIFT
        sfta    a, -TONE_OLD_SHIFT
        dld     *ar7(-4), a
        dld     *ar7(4), b
        max     b
        dld     *ar7, a
        sub     a, b
        rc      bgt
        sfta    a, -SUM_SHIFT-TONE_YOUNG_SHIFT

; A is the total that the other bins then need.
notch:  dld     @needed, b
        max     a
        dst     a, @needed
        calld   cut_side
        stm     #2, ar0
        ld      @t_bin, a
        sub     #TONE_REACH, a
        bc      cut_hum, aleq
        dst     b, @kept
        calld   cut_side
        stm     #-2, ar0
        dld     @kept, a
        min     b
        dld     *ar7, a
        min     a
        dst     a, *ar7
        ret

cut_hum:
        mvdk    @t_bin, brc
        ld      #0, a
        rptb    hum_cut-1
        dst     a, *ar7-
hum_cut:
        ret

tone_absent:
        ld      @r_phrase, t
        ld      @t_age, a
        sub     #TONE_ABSENCE, a
        ld      #0, b
        max     a
        stl     a, @t_age
        ld      @t_life, a
        mac     #-TONE_FADING, a
        retd
        max     a
        stl     a, @t_life

; AR0 is the step. AR3 counts the bins to hold down, less one. Returns the power beyond them in B.
cut_side:
        mvmm    ar7, ar2
        stm     #0, ar3
        mar     *ar2+0
        .loop   TONE_REACH-2
        dld     *ar2+0, b
        dsub    *ar2, b
        bc      side_walked, bleq
        mar     *ar3+
        .endloop
        mar     *ar2+0
side_walked:
        dld     *ar2-0, b
hold_down:
        dld     *ar2, a
        banzd   hold_down, *ar3-
        min     a
        dst     a, *ar2-0
        ret
