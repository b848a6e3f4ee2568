; convolution.c. One channel's weights are fetched and unpacked, and then serve every position.

; A copy of the vox54_convolution.
l_period        .set    work+conv_period
l_first         .set    work+conv_first
l_positions     .set    work+conv_positions
l_step          .set    work+conv_step
l_window        .set    work+conv_window
l_outputs       .set    work+conv_outputs
l_pitch         .set    work+conv_pitch
l_shift         .set    work+conv_shift
l_least         .set    work+conv_least
l_weights       .set    work+conv_weights
l_biases        .set    work+conv_biases
l_next          .set    work+conv_next
        REQUIRE CONV_WORDS, 12

; `l_weights` points at five words: the long address of the packed weights in program memory; the bits of a weight;
; and, each less one, the words of a channel and the weights that are not at the top of those. targets/c54x/weights.py
; gives their order. The first four are copied over fields that have been read by then.
far_weights     .set    work
weight_bits     .set    work+2
last_packed     .set    work+3
top_bits_down   .set    l_weights
        REQUIRE conv_step, 3

layer_in        .set    work+12
layer_out       .set    work+13
out_words       .set    work+14
out_place       .set    work+15

last_position   .set    more_work
last_in_window  .set    more_work+1
last_shifted    .set    more_work+2
window_gap      .set    more_work+3     ; from one window's end to the next one's start
least_sum       .set    rounding
most_sum        .set    total

UNPACKED        .set    SCRAP
CHANNEL         .set    far_half        ; its outputs

; Moves the @out_words at @layer_out down by A.
make_room:
        mvdk    @layer_out, ar3
        adds    @layer_out, a
        stlm    a, ar4
        subs    @layer_out, a
        neg     a
        add     @out_words, a
        rc      aleq
        sub     @one, a
        stl     a, @out_place
        rpt     @out_place
        mvdd    *ar4+, *ar3+
        ret

convolve:
        ld      @l_outputs, a
        call    make_room
        ldu     @layer_out, a
        add     @l_pitch, a
        sub     @l_outputs, a
        stl     a, @out_place
        LAST    @l_positions, @last_position
        LAST    @l_window, @last_in_window
        ld      @l_step, a
        sub     @l_window, a
        stl     a, @window_gap
        ld      @l_shift, t
        ld      #32767, b
        ld      @l_least, ts, a
        dst     a, @least_sum
        norm    b
        dst     b, @most_sum
        ld      @l_shift, a
        neg     a
        stl     a, @l_shift
        LAST    @l_outputs, *(ar6)
        mvdk    @l_biases, ar1
        POINT   ar7, UNPACKED
        mvdk    @l_weights, ar2
        POINT   ar3, far_weights
        rpt     #last_packed-far_weights
        mvdd    *ar2+, *ar3+
        ld      *ar2, a
        stl     a, @last_shifted
        ld      @weight_bits, a
        sub     #16, a
        stl     a, @top_bits_down

; Each word's top bits are one weight. The first pass appends copies in which each of its other weights is on top, and
; the second brings the top bits down. Each reads one word too many.
next_channel:
        dld     @far_weights, a
        mvmm    ar7, ar4
        ld      @weight_bits, asm
        rpt     @last_packed
        reada   *ar4+
        add     @last_packed, a
        add     @one, a
        dst     a, @far_weights
        mvmm    ar7, ar3
        ld      *ar3+, 16, a
        rpt     @last_shifted
        st      a, *ar4+
||      ld      *ar3+, a
        ld      @top_bits_down, asm
        mvmm    ar7, ar3
        mvmm    ar7, ar4
        ld      *ar3+, 16, a
        rpt     @last_in_window
        st      a, *ar4+
||      ld      *ar3+, a

        POINT   ar5, CHANNEL
        mvdk    @layer_in, ar2
        mvdk    @last_position, brc
        mvdk    @window_gap, ar0
        rptbd   channel_done-1
        ld      @l_shift, asm
        mvmm    ar5, ar3
        dld     *ar1, a
        mvmm    ar7, ar4
        rpt     @last_in_window
        mac     *ar2+, *ar4+, a
        mar     *ar2+0
        dld     @least_sum, b
        max     a
        dld     @most_sum, b
        min     a
        stl     a, asm, *ar5+
channel_done:
        mvdk    @out_place, ar4
        mvdk    @l_pitch, ar0
        addm    #1, @out_place
        rpt     @last_position
        mvdd    *ar3+, *ar4+0%
        banzd   next_channel, *ar6-
        mar     *+ar1(2)
        ret
