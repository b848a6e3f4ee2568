; dsk_read_flash and dsk_write_flash, which counter_c5416.c describes. The flash lies behind the upper half of the RAM,
; where the stack may be, so no interrupt may come while DROM is clear.

DROM_BIT        .set    8

        .global _dsk_read_flash, _dsk_write_flash

; Makes one access, with the address in AR2.
IN_FLASH .macro instruction, from, to
        stlm    a, ar2
        pshm    st1
        ssbx    intm
        andm    #~DROM_BIT, *(pmst)
        rpt     #2
        nop
        instruction from, to
        orm     #DROM_BIT, *(pmst)
        rpt     #2
        nop
        popm    st1
        fret
        .endm

_dsk_read_flash:
        IN_FLASH ldu, *ar2, a

_dsk_write_flash:
        ld      *sp(2), b
        IN_FLASH stl, b, *ar2
