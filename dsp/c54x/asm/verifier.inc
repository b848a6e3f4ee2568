; verifier.c and analyser.c: the start, and the block diagram.

; The first values of the words from `zero` to `block_room`.
first_values:
        .word   0, 1
        .word   0, 1<<(MASK_MEMORY_SHIFT-1)
        .word   0, MASK_CLEAR_Q10
        .word   LOG2_4_Q14, LOG2_3_Q14, LOG2_2_Q14, LOG2_1_Q14
        .word   LOG2_0_Q14+8                                    ; with the half that rounds to Q10
        .word   -24576, -16384, -8192, 0, 8192, 16384, 24576    ; -3 to 3, in Q13
        .word   32767, 32767, -32768, DC_BLOCK

; Refuses the start if a word of the recipe is above a limit.
AT_MOST .macro  field, limit
        ld      field, a
        sub     #limit, a
        bc      return_zero, agt
        .endm

; Arguments: recipe, claims, claim_count.
start:  mvdk    *ar2+, ar3
        mvmm    ar1, ar4
        rpt     #r_extras-1
        mvdd    *ar3+, *ar4+
        .if     NEURAL
        mvmm    ar3, ar5
        ld      *ar5(x_mel), a          ; a feature vector must be the bands, and no more
        sub     @r_width, a
        or      *ar5(x_projection), a
        or      @r_masking, a
        or      @r_running_mean, a
        .else
        ld      #0, a
        rpt     #X_WORDS-1
        or      *ar3+, a
        .endif
        stl     a, *ar4+
        ld      #0, a
        stl     a, *ar4+
        rpt     #block_sum-zero-1
        mvpd    first_values, *ar4+
        rpt     #base-block_sum-1
        stl     a, *ar4+
        mvkd    ar1, *ar4+
        mvdd    *ar2+, *ar4+
        mvdd    *ar2, *ar4

        cmpm    @unserved, #0
        bc      return_zero, ntc
        cmpm    @r_fft, #FFT
        bc      return_zero, ntc
        AT_MOST @r_frame, MAX_FRAME
        AT_MOST @r_bands, MAX_BANDS
        AT_MOST @r_cepstra, MAX_CEPSTRA
        .if     NEURAL
        AT_MOST *ar5(x_memory), MAX_MEMORY
        AT_MOST *ar5(x_votes), MAX_EMBEDDING
        cmpm    @r_matcher, #MATCHER_NEURAL
        bc      return_zero, ntc
        .else
        REQUIRE MATCHER_VQ_PLAIN, 0
        REQUIRE MATCHER_VQ, 1
        AT_MOST @r_matcher, MATCHER_VQ
        .endif

        mvdk    @claims, ar2
        mvdk    @claim_count, ar6
        b       more_claims
start_claim:
        mvdk    *ar2, ar3
        dld     *ar3, a
        dsub    @r_fingerprint, a
        bc      return_zero, aneq
        mar     *+ar2(CLAIM_WORDS)
more_claims:
        banz    start_claim, *ar6-

        LAST    @r_bands, @last_band
        LAST    @r_width, @last_value
        .if     NEURAL
        stl     a, @last_static
        LAST    *ar5(x_votes), @last_embedded
        .else
        ld      @r_cepstra, a
        add     @r_loudness, a
        sub     @one, a
        stl     a, @last_static
        .endif
        call    forget
        POINT   ar3, tracks
        rptz    a, #TONES*TRACK-1
        stl     a, *ar3+

        POINT   ar3, samples
        st      #0, *ar3+
        mvkd    ar3, @cursor
        ld      @r_frame, a
        stl     a, @frame_room
        retd
        ld      #1, a
        stl     a, @running

; Arguments: samples, count.
listen: ld      *ar2+, a
        stl     a, @source
        ld      *ar2, a
        stl     a, @remaining
more_samples:
        ld      @remaining, a
        rc      aleq
        call    take_samples
        ld      @frame_room, a
        bc      more_samples, aneq

        call    window
        call    seed
        call    merge_passes
        call    remove_tones
        call    log_mel
        .if     NEURAL
        call    cepstrum
        call    keep_bands
        .else
        call    mask
        call    cepstrum
        .endif
        call    detect
        bc      frame_done, aeq
        call    compare_sounds
        call    make_vector
        call    match
        dld     @speech_frames, a
        add     @one, a
        sat     a
        dst     a, @speech_frames
frame_done:
        call    drop_hop
        b       more_samples
