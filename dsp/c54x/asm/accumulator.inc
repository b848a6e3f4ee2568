; accumulator.c. AR6 is at the claim.

        REQUIRE ACCUMULATOR_TERM_LIMIT&0ffffh, 0ffffh

; Adds A, rounded by 8 bits, and @frame_weight, which is positive. Moves AR6 on to the next claim.
accumulate:
        cmpm    *+ar6(claim_frames), #ACCUMULATOR_FRAMES
        cc      halve_accumulator, tc
        addm    #1, *ar6
        add     #128, a
        sfta    a, -8
        ld      #(ACCUMULATOR_TERM_LIMIT+1)>>16, 16, b
        sub     @one, b
        min     a
        neg     b
        max     a
        dadd    *+ar6(claim_sum-claim_frames), a
        dst     a, *ar6+
        neg     b
        dld     @frame_weight, a
        min     a
        dadd    *ar6, a
        dst     a, *ar6+
        retd
        mar     *+ar6(CLAIM_WORDS-claim_frames)

halve_accumulator:
        mar     *+ar6(claim_sum-claim_frames)
        .loop   2
        dld     *ar6, b
        sfta    b, -1
        dst     b, *ar6+
        .endloop
        retd
        st      #ACCUMULATOR_FRAMES/2, *ar6
