; dc.c and framing.c. A recipe without DC removal keeps an average of zero.

        REQUIRE DC_BLOCK, 128

taken           .set    work
last_taken      .set    work+1
dc_offset       .set    work+2
last_kept       .set    work

; A counter less the samples taken, into the counter and B.
SPEND   .macro  counter
        ld      @counter, b
        sub     @taken, b
        stl     b, @counter
        .endm

; Moves as many samples as the call, the frame and the DC block all have room for. A is @remaining.
take_samples:
        ld      @frame_room, b
        min     a
        ld      @block_room, b
        min     a
        stl     a, @taken
        sub     @one, a
        stl     a, @last_taken
        mvdk    @source, ar2
        mvdk    @cursor, ar3
        mvmm    ar2, ar4

        ld      @r_dc_removal, a
        sub     @dc_started, a
        cc      start_dc, agt
        dld     @block_sum, a
        rpt     @last_taken
        add     *ar4+, a
        dst     a, @block_sum

        dld     @dc_average, b
        add     #128, b
        stl     b, -8, @dc_offset
        ld      #0, b
        sub     @dc_offset, 16, b
        ld      #0, asm
        ssbx    ovm
        add     *ar2+, 16, b, a
        rpt     @last_taken             ; this reads one word past the samples, and ignores it
        st      a, *ar3+
||      add     *ar2+, a
        mvkd    ar4, @source
        rsbx    ovm
        mvkd    ar3, @cursor

        SPEND   remaining
        SPEND   frame_room
        SPEND   block_room
        rc      bneq

        ld      @r_dc_removal, a
        rcd     aeq
        st      #DC_BLOCK, @block_room
        dld     @block_sum, a
        dst     b, @block_sum
        sfta    a, 1
        dsub    @dc_average, a
        ld      @dc_shift, asm
        dld     @dc_average, b
        add     a, asm, b
        dst     b, @dc_average
        ld      @dc_shift, a
        sub     @one, a
        ld      #-DC_MEMORY_SHIFT, b
        retd
        max     a
        stl     a, @dc_shift

start_dc:
        stl     a, @dc_started
        retd
        ld      *ar2, 8, a
        dst     a, @dc_average

; Keeps what the next frame shares with this one.
drop_hop:
        POINT   ar3, samples
        mvdk    @r_hop, ar0
        mvmm    ar3, ar2
        mar     *ar2+0
        ld      @r_frame, a
        sub     @r_hop, a
        stl     a, @last_kept
        rpt     @last_kept
        mvdd    *ar2+, *ar3+
        mvkd    ar3, @cursor
        retd
        mvkd    ar0, @frame_room
