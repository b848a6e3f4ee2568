; The interrupt vectors, and the codec's interrupt, which dsk.h describes. It changes no status bit.
; Its code lies in the vectors of software interrupts that nothing uses.

        .mmregs
        .include "vox54_target.inc"

        .if     TARGET = 5416
CODEC_VECTOR    .set    22              ; McBSP 2 receives; the sample is the first half of a 32-bit word
CODEC_SAMPLE    .set    30h
CODEC_END       .set    31h
        .else
CODEC_VECTOR    .set    26              ; McBSP 1 receives
CODEC_SAMPLE    .set    41h
CODEC_END       .set    41h
        .endif
CODEC_BIT       .set    1<<(CODEC_VECTOR-16)
KEEP_MEMORY_MAP .set    7ch             ; of PMST; C needs SMUL and SST clear

        .global _dsk_start_interrupts, _dsk_count, _dsk_ring, codec_interrupt

; Skips to the start of a vector.
VECTOR  .macro  number
        .space  (4*number-($-vectors))*16
        .endm

        .sect   ".vectors"
vectors:
        VECTOR  1
        rete                            ; NMI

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

        VECTOR  CODEC_VECTOR
        pshm    ar7
        mvdm    _dsk_count, ar7
        b       codec_interrupt
