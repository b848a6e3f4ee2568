; accumulator.c. AR6 is at the claim.

; Adds A, rounded by 8 bits, and @frame_weight, which is positive. Moves AR6 on to the next claim.
accumulate:
        cmpm    *+ar6(claim_frames), #FRAME_LIMIT
        cc      halve_accumulator, tc
        addm    #1, *ar6
        add     #128, a
        sfta    a, -8
        ld      #1<<(TERM_BITS-16), 16, b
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
        mar     *+ar6(CLAIM-claim_frames)

halve_accumulator:
        mar     *+ar6(claim_sum-claim_frames)
        .loop   2
        dld     *ar6, b
        sfta    b, -1
        dst     b, *ar6+
        .endloop
        retd
        st      #FRAME_LIMIT/2, *ar6
