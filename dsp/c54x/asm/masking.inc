; masking.c.

        REQUIRE MASK_MOST_Q10, MASK_CLEAR_Q10
        REQUIRE MASK_SLOPE_Q3, 5

mask:   ld      @r_masking, a
        rc      aeq
        ld      @new_tone, a
        rc      aneq
        POINT   ar2, LOGS
        BESIDE  ar3, ar2, masked_past-LOGS
        ld      @masker_started, a
        cc      start_past, aeq
        mvdk    @last_band, brc
        rptb    masked-1
        dld     *ar2, a
        dsub    *ar3, a                 ; the rise
        dadd    @masking_half, a, b
        sfta    b, -MASK_MEMORY_SHIFT
        dadd    *ar3, b
        dst     b, *ar3+
        drsub   @masking_limit, a
        add     a, 2, a
        sfta    a, -3                   ; 5/8 of the shortfall
        dld     @masking_limit, b
        min     a
        ld      #0, b
        max     a
        drsub   *ar2, a
        dst     a, *ar2+
masked: ret

start_past:
        st      #1, @masker_started
        mvmm    ar2, ar4
        mvmm    ar3, ar5
        rpt     #2*MAX_BANDS-1
        mvdd    *ar4+, *ar5+
        ret
