; vad.c.

        REQUIRE VAD_MARGIN_LIMIT&0ffffh, 0

ripple          .set    work+4          ; long
flux            .set    work+6          ; long
last_fine       .set    work+8
least_contrast  .set    work+9
contrast        .set    work+10         ; long
likeness        .set    work+12         ; long: the least margin

MOVEMENT        .set    margins+2*3

; Takes a count off the hangover, down to zero.
SPEND_HANGOVER .macro count
        ld      @hangover, a
        sub     count, a
        ld      #0, b
        max     a
        stl     a, @hangover
        .endm

; Moves a floor towards the level in A. It rises only if TC is set.
NEXT_FLOOR .macro floor
        add     #1, VAD_FLOOR_RISE_SHIFT-1, a, b
        sub     floor, b
        sfta    b, -VAD_FLOOR_RISE_SHIFT
        xc      1, ntc
        ld      #0, b
        add     floor, b
        min     a
        stl     a, floor
        .endm

; Lets the peak in A decay, and raises it to B.
NEXT_PEAK .macro
        sub     #VAD_PEAK_DECAY_Q8, a
        max     a
        .endm

; Returns whether the middle frame is to be scored. AR7 stays at that frame.
detect: ld      @new_tone, b
        ld      @spoilt, 1, a
        and     #(1<<SPAN)-1, a
        xc      1, bneq
        add     @one, a
        stl     a, @spoilt
        ld      @frames_heard, a
        add     @one, a
        ld      #SPAN, b
        min     a
        stl     a, @frames_heard
        sub     b, a
        bc      return_zero, alt

        POINT   ar7, MIDDLE
        ld      *ar7(history-MIDDLE), a
        ld      @new_level, b
        max     a
        add     #VAD_CLICK_Q8, a
        sub     *ar7, a
        dld     @speech_frames, b
        sub     #VAD_ONSET, b
        xc      2, alt
        orm     #1<<REACH, @spoilt
        bc      onset_passed, bgeq
        ld      @new_tone, a
        bc      onset_passed, aeq
        calld   forget
        st      #-32768, @settled_level
onset_passed:

        BESIDE  ar2, ar7, history+slot_level-MIDDLE
        stm     #SLOT, ar0
        stm     #SPAN-2, brc
        rptbd   quietest_found-1
        ld      @new_level, b
        nop
        ld      *ar2+0, a
        min     b
quietest_found:
        sub     @r_silence_q8, b
        bcd     floors_tracked, blt
        cmpm    @spoilt, #0
        ld      *ar7, a
        NEXT_FLOOR @noise_floor
        ld      *ar7(slot_low), a
        NEXT_FLOOR @low_floor
floors_tracked:

        ld      @settled_level, a
        ld      *ar7, b
        xc      2, ntc
        ld      #-32768, b
        NEXT_PEAK
        stl     a, @settled_level
        mvmm    ar7, ar2
        mar     *ar2+0
        .loop   REACH
        ld      *ar2+0, b
        NEXT_PEAK
        .endloop
        bitf    @spoilt, #(2<<REACH)-1
        bcd     pass_over, tc
        stl     a, @peak_level
        mar     *ar2-0                  ; the newest frame
        call    hear_newest

        ld      @spoilt, a
        bc      return_zero, aneq
        ld      @hangover, a
        sub     #VAD_HANGOVER_NEEDED, a
        bc      return_zero, alt
        mvmm    ar7, ar2
        calld   stands_out
        st      #VAD_AUDIBLE_Q8, @least_contrast
        bc      return_zero, aleq

        cmpm    @shape_frames, #VAD_SHAPE_MEMORY
        ld      @voice_level, b
        add     #VAD_CLIMB_Q8, b
        ld      *ar7, a
        xc      1, tc
        min     a
        sub     #VAD_CLIMB_Q8+1, b
        max     a
        retd
        stl     a, @voice_level
        ld      #1, a

pass_over:
        ld      @hangover, b
        ld      @new_tone, a
        sub     #NEW_TONE-1, a
        min     b
        BESIDE  ar6, ar7, MOVEMENT-MIDDLE
        ccd     add_margin, bgt
        ld      #-VAD_NOTE_Q9, a
        ld      @held, b
        cmpm    @held, #VAD_HOLD
        ld      #0, a
        xc      1, beq
        ld      #2*VAD_HANGOVER_EARNED, a
        xc      1, tc
        ld      #1, a
        xc      2, ntc
        addm    #1, @held
        stl     a, @least_contrast
        SPEND_HANGOVER @least_contrast
        b       return_zero

; Returns more than zero if the frame at AR2 stands out by @least_contrast. Sets @contrast.
stands_out:
        ld      @noise_floor, b
        sub     @low_floor, b
        sub     #VAD_HISS_Q8, b
        ld      *ar2, a
        bcd     contrast_found, blt
        sub     @noise_floor, a
        ld      @r_phrase, b
        bc      contrast_found, bneq
        dst     a, @contrast
        add     a, 1, a
        ld      *ar2(slot_low), b
        sub     @low_floor, b
        sub     #DB_Q8, b
        min     b
        dld     @contrast, a
        max     a
contrast_found:
        dst     a, @contrast
        sub     @least_contrast, a
        ld      *ar2, b
        add     #VAD_RANGE_Q8, b
        retd
        sub     @peak_level, b
        min     a

; start_afresh, with verifier.c's forget_speech. It keeps AR7.
forget: POINT   ar3, speech_frames
        rptz    a, #probe_count-speech_frames-1
        stl     a, *ar3+
        st      #-1, *ar3+
        st      #-32768, *ar3+
        st      #CMN_HEAD_START, *ar3
        mar     *+ar3(margins-cmn_frames)
        rpt     #waiting_sound-margins-1
        stl     a, *ar3+
        .if     NEURAL
        mar     *+ar3(embedding_sum-waiting_sound)
        rpt     #cmn_mean-embedding_sum-1
        stl     a, *ar3+
        .else
        mar     *+ar3(cmn_mean-waiting_sound)
        .endif
        mvdk    @r_usual, ar2
        rpt     @last_static
        mvdd    *ar2+, *ar3+
        mvdk    @claims, ar2
        mvdk    @claim_count, ar6
        b       more_to_clear
clear_claim:
        mar     *ar2+
        rpt     #CLAIM_WORDS-2
        stl     a, *ar2+
more_to_clear:
        banz    clear_claim, *ar6-
        ret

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

; AR2 is at the newest frame.
hear_newest:
        st      #0, @held
        SPEND_HANGOVER @one
        call    least_margin
        dst     a, @likeness
        cmpm    @lull, #VAD_LULL
        ld      @new_level, b
        sub     @voice_level, b
        add     #VAD_FAINT_Q8, b
        xc      2, ntc
        addm    #1, @lull
        xc      2, aleq
        st      #0, @lull
        xc      2, bgt
        st      #0, @lull
        cmpm    @shape_frames, #VAD_SHAPE_MEMORY
        bcd     idle_counted, ntc
        ld      @r_phrase, a
        ld      @hangover, b
        bcd     idle_counted, aneq
        sub     #VAD_HANGOVER_NEEDED, b
        ld      @idle_frames, a
        sub     @one, a
        xc      2, blt
        add     #2, a
        CLAMP   0, 2*VAD_IDLE
        stl     a, @idle_frames
idle_counted:
        cmpm    @lull, #VAD_LULL
        rc      tc
        calld   stands_out
        st      #VAD_LOUD_Q8, @least_contrast
        rc      aleq
        ld      #VAD_IDLE, b
        sub     @idle_frames, b
        dld     @likeness, a
        min     a
        bc      weigh_evidence, agt
        dld     @speech_frames, b
        sub     #VAD_JUDGED, b
        bcd     weigh_evidence, blt
        ld      @new_level, a
        sub     @voice_level, a
        sub     #VAD_LOUDER_Q8, a
        cc      forget, agt

weigh_evidence:
        ld      @hangover, a
        add     #VAD_HANGOVER_EARNED, a
        ld      #VAD_HANGOVER_LIMIT, b
        min     a
        stl     a, @hangover

        BESIDE  ar2, ar7, shape_frames-MIDDLE
        ld      #VAD_SHAPE_MEMORY, b
        call    count_share
        BESIDE  ar4, ar7, NEWEST+slot_cepstra-MIDDLE
        BESIDE  ar5, ar7, shape-MIDDLE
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
        BESIDE  ar3, ar7, zero-MIDDLE
        DISTANCE @last_fine, *ar3
        dst     b, @ripple
        mvmm    ar6, ar2
        mvmm    ar6, ar3
        mar     *+ar3(-SLOT)
        DISTANCE @last_fine, *ar3+
        dst     b, @flux

        BESIDE  ar6, ar7, margins-MIDDLE
        calld   add_margin
        dld     @contrast, a
        sub     @r_contrast_q8, a
        ld      @new_level, a
        calld   add_margin
        sub     @strongest, a
        sub     @r_breadth_q8, a
        mvmm    ar4, ar2
        DISTANCE #VAD_SHAPE, *ar5+
        dst     b, @total
        dld     @contrast, a
        sub     @new_level, a
        add     @noise_floor, a
        sfta    a, 2                    ; from what the low bands gain
        ld      #VAD_HIDDEN_Q9, b
        min     a
        calld   add_margin
        dadd    @total, a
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

; It is more than zero if what was heard is like speech.
least_margin:
        POINT   ar3, margins
        dld     *ar3+, a
        .loop   3
        dld     *ar3+, b
        min     a
        .endloop
        retd
        dld     *ar3, b
        min     a
