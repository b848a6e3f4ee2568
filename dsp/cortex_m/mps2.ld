/* The memory of Arm's MPS2 boards. The makefile says where it lies, since that depends on the processor. */
ENTRY(reset)

SECTIONS
{
    . = flash_origin;
    .text : {
        KEEP(*(.vectors))
        *(.text*)
        KEEP(*(.init))
        KEEP(*(.fini))
        *(.rodata*)
    }
    .ARM.exidx : { *(.ARM.exidx*) }
    .init_array : {
        __init_array_start = .;
        KEEP(*(.init_array*))
        __init_array_end = .;
    }
    .fini_array : { KEEP(*(.fini_array*)) }
    data_image = ALIGN(8);

    .data ram_origin : AT(data_image) {
        data_start = .;
        *(.data*)
        data_end = .;
    }
    .bss : {
        __bss_start__ = .;
        *(.bss* COMMON)
        __bss_end__ = .;
    }
    end = .;
    __end__ = .;
    stack_top = ram_origin + 0x200000;
}
