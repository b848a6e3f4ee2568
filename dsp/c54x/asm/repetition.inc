; repetition.c.

SOUND           .set    2*LOOP_CEPSTRA
DISTANCE_SHIFT  .set    5

mean_distance   .set    work
most_novel      .set    work+1
least_novel     .set    work+2          ; at which a probe counts neither way

; What the probe whose nearest distance is at `where` adds to the margin, into A.
NOVELTY .macro  where
        ld      where, a
        ld      @most_novel, b
        min     a
        sub     @least_novel, a
        .endm

compare_sounds:
        POINT   ar5, SCRAP              ; this frame's sound, where AR5 stays
        BESIDE  ar2, ar5, history+slot_cepstra-SCRAP
        mvmm    ar5, ar3
        rpt     #LOOP_CEPSTRA-1
        mvdd    *ar2+, *ar3+
        mar     *+ar2(NEWEST-history-LOOP_CEPSTRA)
        rpt     #LOOP_CEPSTRA-1
        mvdd    *ar2+, *ar3+
        ld      @probe_wait, a
        cc      add_probe, aeq
        ld      @probe_count, a
        rcd     aeq
        addm    #-1, @probe_wait

        LAST    @probe_count, *(brc)
        BESIDE  ar3, ar5, probes-SCRAP
        rptbd   compared-1
        mvmm    ar5, ar2
        ld      #0, b
        ld      #0, a
        rpt     #SOUND-1
        abdst   *ar2+, *ar3+
        abdst   *ar2, *ar3              ; which only adds the last magnitude
        sfta    b, -DISTANCE_SHIFT
        dadd    @distance_sum, b, a
        dst     a, @distance_sum
        ld      *ar3, a
        min     a
        stl     a, *ar3+
        mvmm    ar5, ar2
        ld      #0, b
compared:
        ld      @distances, a
        add     @probe_count, a
        sub     #LOOP_MEMORY, a, b
        rcd     blt
        stl     a, @distances
        dld     @distance_sum, b
        stl     a, -1, @distances
        sfta    b, -1
        dst     b, @distance_sum
        ret

add_probe:
        st      #LOOP_STEP, @probe_wait
        BESIDE  ar3, ar5, probes-SCRAP
        mvdk    @next_probe, ar0
        cmpm    @probe_count, #LOOP_PROBES
        bcd     replace_probe, tc
        mar     *ar3+0
        ld      @probe_count, a
        bcd     keep_waiting, alt
        addm    #1, @probe_count
        b       place_probe
replace_probe:
        call    scale_novelty
        NOVELTY *ar3(SOUND)
        BESIDE  ar6, ar5, probes_margin-SCRAP
        call    add_margin
place_probe:
        BESIDE  ar2, ar5, waiting_sound-SCRAP
        rpt     #SOUND-1
        mvdd    *ar2+, *ar3+
        addm    #PROBE, @next_probe
        cmpm    @next_probe, #LOOP_PROBES*PROBE
        st      #32767, *ar3
        xc      2, tc
        st      #0, @next_probe
keep_waiting:
        BESIDE  ar3, ar5, waiting_sound-SCRAP
        mvmm    ar5, ar2
        rpt     #SOUND-1
        mvdd    *ar2+, *ar3+
        ret

scale_novelty:
        dld     @distance_sum, a
        rpt     #15
        subc    @distances, a
        stl     a, @mean_distance
        mpy     @mean_distance, #LOOP_FAR_Q7, a
        stl     a, -7, @most_novel
        mpy     #LOOP_NEAR_Q7, a
        retd
        stl     a, -7, @least_novel

; The frames of speech, or zero if they are not like speech or repeat themselves.
count_speech:
        call    least_margin
        bc      return_zero, aleq
        ld      @probe_count, a
        bc      speech_counted, aleq
        LAST    @probe_count, *(brc)
        call    scale_novelty
        POINT   ar2, probes_margin
        dld     *ar2, a
        add     @mean_distance, -1, a
        dst     a, @total
        mar     *+ar2(probes+SOUND-probes_margin)
        rptbd   probes_weighed-1
        stm     #PROBE, ar0
        NOVELTY *ar2+0
        dadd    @total, a
        dst     a, @total
probes_weighed:
        bc      return_zero, aleq
speech_counted:
        retd
        dld     @speech_frames, a
        nop
