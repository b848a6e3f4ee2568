; window.c. Each product is worked out twice, for the peak and then to keep, which is cheaper than storing 32 bits.
;
; The window is symmetric, so the loops work inwards from both ends. The values go to near_half in bit-reversed order.

REVERSED_END    .set    3               ; MAX_FRAME with its nine bits reversed

last_pair       .set    work
window_up       .set    work+1
last_zero       .set    work+2

; AR2 rises from the sample before the frame. AR3 falls from the last sample, and AR5 from the one before it.
BOTH_ENDS .macro
        POINT   ar2, FRAME_SAMPLES
        mvdk    @cursor, ar3
        mar     *ar3-
        mvmm    ar3, ar5
        mar     *ar5-
        mvdk    @r_window_q15, ar4
        mvdk    @last_pair, brc
        .endm

window: ld      @r_frame, a
        sub     @one, a
        stl     a, -1, @last_pair
        BOTH_ENDS
        rptbd   peak_found-1
        ld      #0, b
        nop
        mpy     *ar2+, *ar4+, a
        mac     *ar2, *ar4-, a
        abs     a
        max     b
        mpy     *ar5-, *ar4+, a
        mac     *ar3-, *ar4+, a
        abs     a
        max     b
peak_found:

        HEADROOM
        st      t, @window_up
        ld      @one, a
        sub     @window_up, a
        stl     a, @exponent            ; 1 - up
        neg     a
        stl     a, @window_up           ; up - 1, as FRCT makes the other doubling
        ld      @exponent, asm
        ld      #1, 15, b
        ld      b, asm, b               ; the half that rounds

        ld      #MAX_FRAME, a           ; zeros follow the frame, written downwards until AR7 is at its end
        sub     @r_frame, a
        stl     a, @last_zero
        POINT   ar6, WINDOWED
        mvmm    ar6, ar7
        mar     *+ar7(REVERSED_END)
        stm     #FFT/2, ar0
        ld      #0, a
        rpt     @last_zero
        stl     a, *ar7-0B

        BOTH_ENDS
        rptbd   windowed-1
        ssbx    frct
        ld      @window_up, asm
        mac     *ar2+, *ar4+, b, a
        mac     *ar2, *ar4-, a
        sth     a, asm, *ar6+0B
        mac     *ar5-, *ar4+, b, a
        mac     *ar3-, *ar4+, a
        sth     a, asm, *ar7-0B
windowed:
        retd
        rsbx    frct
        nop
