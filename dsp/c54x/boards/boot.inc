; The second stage of booting a C5416 kit, for firmware that the boot ROM cannot load by itself. The ROM sees only one
; page of flash, and cannot write data memory from 8000h. So it loads the vectors, and this, and no more.
;
; This then loads a whole boot table (SPRA618B, Figure 7) from the pages that follow. That table holds the vectors too,
; so it overwrites this code with itself.

TABLE_KEYWORD   .set    10aah
PAGE_PORT       .set    5               ; DM_CNTL, in the kit's CPLD

        .global vox54_load_rest

vox54_load_rest:
        stm     #80h, sp
        stm     #0, ar1                 ; the page
        stm     #0, ar2                 ; and the address in it, which is 0 at its end
        call    next_word
        xor     #TABLE_KEYWORD, b
no_table:
        bc      no_table, bneq
        mar     *+ar2(4)                ; past the wait states and the entry point
next_section:
        call    next_word
        bc      vox54_reset, beq
        stlm    b, ar3
        call    next_word
        ld      *(bl), 16, a
        call    next_word
        or      b, a
copy_word:
        sftl    a, -15, b               ; data memory from 8000h is program memory from 18000h
        sub     #1, b
        bc      placed, bneq
        or      #1, 16, a
placed: call    next_word
        writa   *(bl)
        add     #1, a
        mar     *ar3-
        banz    copy_word, *ar3
        b       next_section

next_word:
        banz    in_page, *ar2
        mar     *ar1+
        stm     #8000h, ar2
        portw   *(ar1), PAGE_PORT
in_page:
        ldu     *ar2+, b
        ret
