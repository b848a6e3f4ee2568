; bands.c and neural.c.

EMBEDDING       .set    SCRAP

has_output      .set    more_work+4
branch_at       .set    more_work+5
sum_place       .set    exponent
squares         .set    total
root            .set    work
root_bit        .set    work+1
root_tried      .set    work+2

keep_bands:
        POINT   ar2, LOGS
        POINT   ar3, NEWEST+slot_bands
        mvdk    @last_band, brc
        ld      @r_floor_q10, -2, b
        add     @strongest, b
        rptb    bands_kept-1
        dld     *ar2+, a
        add     #2, a
        sfta    a, -2
        max     a
        stl     a, *ar3+
bands_kept:
        ret

match:  ld      @claim_count, a
        rc      aleq
        cmpm    @vectors_heard, #ACCUMULATOR_FRAMES
        cc      halve_sum, tc
        addm    #1, @vectors_heard

        POINT   ar5, layer_memory
        mvkd    ar5, @layer_out
        POINT   ar5, embedding_sum
        mvkd    ar5, @sum_place
        ldu     @r_shared, a

next_branch:
        stl     a, @branch_at
        mvdk    @branch_at, ar6
        POINT   ar7, VECTOR
        ld      *ar6(network_centred), a
        cc      centre_vector, aneq
        ld      @r_width, t
        mpy     *ar6, a
        stl     a, @out_words
        ld      #1, a
        call    make_room
        mvdk    *ar6+, ar0              ; the taps
        mvdk    @layer_out, ar5
        mvmm    ar7, ar2
        mar     *ar5+0
        mar     *ar5-
        rpt     @last_value
        mvdd    *ar2+, *ar5+0%
        ldu     *ar6, a

next_layer:
        stlm    a, ar2
        ldu     @layer_out, a
        stl     a, @layer_in
        add     @out_words, a
        stl     a, @layer_out
        POINT   ar3, work
        rpt     #CONV_WORDS-1
        mvdd    *ar2+, *ar3+
        ld      @l_positions, t
        mpy     @l_pitch, a
        stl     a, @out_words
        st      #0, @has_output
        ld      @vectors_heard, a
        sub     @l_first, a
        bc      layer_done, alt
        ld      @l_period, b
        sub     @one, b
        and     b, a
        bc      layer_done, aneq
        call    convolve
        st      #1, @has_output
layer_done:
        ldu     @l_next, a
        bc      next_layer, aneq

sum_embeddings:
        mvdk    @layer_out, ar3
        mvdk    @sum_place, ar2
        LAST    @out_words, *(brc)
        ldu     @sum_place, a
        add     @out_words, 1, a
        stl     a, @sum_place
        ldu     @layer_out, a
        add     @out_words, a
        stl     a, @layer_out
        ld      @has_output, a
        bc      embeddings_summed, aeq
        rptb    embeddings_summed-1
        dld     *ar2, a
        add     *ar3+, a
        dst     a, *ar2+
embeddings_summed:
        mvdk    @branch_at, ar6
        ldu     *ar6(network_next), a
        bc      next_branch, aneq

        POINT   ar7, embedding_sum
        mvdk    @last_embedded, brc
        ld      #1<<(NEURAL_EMBEDDING_BITS-1), b
        mvmm    ar7, ar2
        rptb    most_found-1
        dld     *ar2+, a
        abs     a
        max     b
most_found:
        exp     b
        POINT   ar5, EMBEDDING
        mvdk    @last_embedded, brc
        ldm     t, a
        sub     #31-NEURAL_EMBEDDING_BITS, a
        stl     a, @root
        mvmm    ar5, ar4
        mvmm    ar5, ar3
        ld      @root, asm
        rptb    embedded-1
        dld     *ar7+, a
        stl     a, asm, *ar4+
embedded:
        ld      #0, a
        stl     a, @root
        rpt     @last_embedded
        squra   *ar3+, a
        dst     a, @squares

        stm     #14, brc
        st      #4000h, @root_bit
        rptb    root_found-1
        ld      @root, a
        add     @root_bit, a
        stl     a, @root_tried
        squr    @root_tried, b
        dsub    @squares, b
        ld      @root_bit, -1, a
        stl     a, @root_bit
        ld      @root_tried, a
        xc      1, bleq
        stl     a, @root
        nop
root_found:
        LAST    @claim_count, *(ar1)
        ld      @root, 15, b
        ld      @one, 15, a
        max     b

        mvdk    @claims, ar6
next_claim:
        SPEAKER_MODEL
        mvdk    *ar2(neural_direction_q13), ar3
        mvmm    ar5, ar4
        ld      #0, a
        rpt     @last_embedded
        mac     *ar3+, *ar4+, a
        mar     *+ar6(claim_sum)
        dst     a, *ar6+
        dst     b, *ar6+
        ld      @vectors_heard, a
        stl     a, *ar6
        banzd   next_claim, *ar1-
        mar     *+ar6(CLAIM_WORDS-claim_frames)
        ret

; Copies the vector at AR7 in Q8, takes the running mean off the copy, and points AR7 at it.
centre_vector:
        mvmm    ar7, ar4
        POINT   ar7, SCRAP
        mvdk    @last_value, brc
        mvmm    ar7, ar2
        rptb    in_q8-1
        ld      *ar4+, 3, a
        stl     a, *ar2+
in_q8:  ssbx    frct
        APPLY_CMN centred
centred:
        retd
        rsbx    frct
        nop

halve_sum:
        POINT   ar2, embedding_sum
        mvdk    @last_embedded, brc
        st      #ACCUMULATOR_FRAMES/2, @vectors_heard
        rptb    sum_halved-1
        dld     *ar2, a
        sfta    a, -1
        dst     a, *ar2+
sum_halved:
        ret
