; vox54.h for the C54x: from the codec's samples to a verdict, word for word as the C files of the same names.
; Those explain the arithmetic. These explain how it is laid out on the chip.
;
; Between calls.inc's entry and exit: DP is the first page of the caller's state, and CPL is 0; SXM is 1; OVM and FRCT
; are 0, and so is BK, except inside a routine; every other register is free. Interrupts may come at any time.

        .mmregs
        .include "variant.inc"
        .include "constants.inc"
        .include "layout.inc"

        .sect   ".vox54"
        .clink

; These are global only so that a profile can name them.
        .global from_c, start_resampler, resample, start, listen, take_samples, drop_hop, window, seed, merge_passes
        .global remove_tones, log_mel, cepstrum, detect, forget, make_vector, match, heard_enough

        .include "calls.inc"
        .include "resampler.inc"
        .include "verifier.inc"
        .include "framing.inc"
        .include "window.inc"
        .include "seed.inc"
        .include "fft.inc"
        .include "tones.inc"
        .include "mel.inc"
        .if     NEURAL = 0
        .include "masking.inc"
        .endif
        .include "cepstrum.inc"
        .include "vad.inc"
        .include "repetition.inc"
        .include "features.inc"
        .if     NEURAL
        .global keep_bands, convolve
        .include "convolution.inc"
        .include "neural.inc"
        .else
        .global mask, search
        .include "search.inc"
        .include "vq.inc"
        .include "accumulator.inc"
        .endif
        .include "decision.inc"
        .if     NEURAL
        .include "weights.inc"
        .endif
