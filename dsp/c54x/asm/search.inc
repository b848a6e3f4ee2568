; search.c. B holds the third least cost, negated, so one test passes over nearly every codeword.

LEAD            .set    3               ; products after the test, which must not be near the end of a repeated block
USUAL_WIDTH     .set    38              ; that of `vq`, which has its own loop: RPT is quicker with a constant

last_product    .set    work+2
places          .set    work+3          ; three, nearest first: each is past that codeword's squared length
least_cost      .set    work+6          ; long
second_cost     .set    work+8          ; long
codewords       .set    work+10
lengths         .set    work+11

; Ranks every codeword. `last` is one less than the products after the lead.
SCAN    .macro  last
        rptbd   scanned?-1
        mas     *ar3+0%, *ar4+, a
        mas     *ar3+0%, *ar4+, a
        rpt     last
        mas     *ar3+0%, *ar4+, a
        dadd    *ar5+, a
        cc      shortlist, alt
        mas     *ar3+0%, *ar4+, b, a    ; the last time, these read three words too many
        mas     *ar3+0%, *ar4+, a
        mas     *ar3+0%, *ar4+, a
scanned?
        .endm

; Searches the codebook at AR2 for the vector. Sets @places to indices, and returns the least squared distance.
search: LAST    *ar2+, *(brc)
        ld      *ar2, a
        sub     #LEAD+1, a
        stl     a, @last_product
        mvdk    *ar2+, bk
        POINT   ar3, codewords
        mvdk    *ar2, ar4
        mvdd    *ar2+, *ar3+
        mvdk    *ar2, ar5
        mvdd    *ar2, *ar3
        POINT   ar3, VECTOR
        stm     #1, ar0
        ld      #4000h, 16, b
        add     b, b
        sub     @one, b                 ; the largest long
        dst     b, @least_cost
        dst     b, @second_cost
        neg     b
        ssbx    frct

        cmpm    @last_product, #USUAL_WIDTH-LEAD-1
        mas     *ar3+0%, *ar4+, b, a    ; FRCT doubles each product
        bc      usual_width, tc
        SCAN    @last_product
        b       searched
usual_width:
        SCAN    #USUAL_WIDTH-LEAD-1
searched:
        rsbx    frct
        POINT   ar2, places
        .loop   3
        ldu     *ar2, a
        subs    @lengths, a
        sub     #2, a
        stl     a, -1, *ar2+
        .endloop
        dld     @least_cost, a
        rpt     @last_value
        squra   *ar3+%, a
        retd
        stm     #0, bk

; Ranks the codeword whose cost is A - B. An earlier one wins a tie.
shortlist:
        sub     b, a
        mvkd    ar5, @places+2
        dld     @second_cost, b
        sub     a, b
        rcd     bleq
        neg     a, b
        nop

        delay   @places+1
        mvkd    ar5, @places+1
        dld     @least_cost, b
        sub     a, b
        bc      second_place, bleq
        delay   @places
        mvkd    ar5, @places
        dld     @least_cost, b
        dst     a, @least_cost
        ld      b, a
second_place:
        dld     @second_cost, b
        retd
        dst     a, @second_cost
        neg     b
