; The reset and interrupt vectors, and the codec's interrupt, which dsk.h describes. It changes no status bit.
; Its code, and the second stage of booting, lie in the vectors of software interrupts that nothing uses.

        .mmregs
        .include "vox54_target.inc"

        .if     TARGET = 5416
CODEC_VECTOR    .set    22              ; McBSP 2 receives; the sample is the first half of a 32-bit word
CODEC_SAMPLE    .set    30h
CODEC_END       .set    31h
MEMORY_MAP      .set    28h             ; OVLY and DROM
        .else
CODEC_VECTOR    .set    26              ; McBSP 1 receives
CODEC_SAMPLE    .set    41h
CODEC_END       .set    41h
MEMORY_MAP      .set    20h             ; OVLY
        .endif
CODEC_BIT       .set    1<<(CODEC_VECTOR-16)
KEEP_MEMORY_MAP .set    7ch             ; of PMST; C needs SMUL and SST clear

        .global _dsk_start_interrupts, _dsk_count, _dsk_ring, codec_interrupt, vox54_reset, _c_int00

; Skips to the start of a vector.
VECTOR  .macro  number
        .space  (4*number-($-vectors))*16
        .endm

        .sect   ".vectors"
vectors:
vox54_reset:                            ; where a boot table starts, to do what the debugger's start-up script does
        stm     #vectors+MEMORY_MAP, pmst
        .if     __far_mode
        fb      _c_int00
        .else
        b       _c_int00
        .endif
        rete                            ; NMI, which is the next vector

        VECTOR  4
codec_interrupt:
        mar     *ar7+
        mvmd    ar7, _dsk_count
        andm    #RING-1, *(ar7)
        nop
        nop
        mvkd    CODEC_SAMPLE, *ar7(_dsk_ring)
        .if     TARGET = 5416
        mvdm    CODEC_END, ar7
        .endif
        popm    ar7
        rete

        .if     TARGET = 5416
        .include "boot.inc"
        .endif

        VECTOR  CODEC_VECTOR
        pshm    ar7
        mvdm    _dsk_count, ar7
        b       codec_interrupt

        .text
_dsk_start_interrupts:
        andm    #KEEP_MEMORY_MAP, *(pmst)
        orm     #vectors, *(pmst)
        stm     #CODEC_BIT, imr
        stm     #CODEC_BIT, ifr
        ldm     CODEC_SAMPLE, a         ; a port that is full already would never interrupt
        ldm     CODEC_END, a
        rsbx    intm
        .if     __far_mode
        fret
        .else
        ret
        .endif

        .if     TARGET = 5416
        .include "flash.inc"
        .endif
