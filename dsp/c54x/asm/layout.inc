; Where everything lies, in words.

FFT             .set    512
MAX_FRAME       .set    384             ; so a seed transform has six samples at most
MAX_CEPSTRA     .set    20
MAX_TAPS        .set    112
SPAN            .set    7
SHAPE           .set    4
FRAME_LIMIT     .set    8192            ; of an accumulator

        .if     NEURAL
MAX_BANDS       .set    64
MAX_MEMORY      .set    7168
MAX_EMBEDDING       .set    128
        .else
MAX_BANDS       .set    32
        .endif

; The structs of vox54_data.h and vox54.h.
                .struct
book_size       .word
book_width      .word
book_words      .word
book_lengths    .word
                .endstruct

                .struct
voice_centre    .word
voice_scale     .word
voice_words     .word                   ; vq's offsets, or neural's direction
                .endstruct

                .struct
x_streams       .word   3
x_mel           .word
x_changes       .word   5
x_projection    .word
x_units         .word   2
x_memory        .word
x_votes         .word
EXTRAS          .endstruct

                .struct
model_print     .long
model_threshold .word
model_doubt     .word
model_voice     .word
                .endstruct

                .struct
claim_model     .word   2
claim_sum       .long
claim_weight    .long
claim_frames    .word   2
CLAIM           .endstruct

; A frame in the history. With loudness, the level is repeated straight after the last cepstrum.
                .struct
slot_level      .word
slot_cepstra    .word   MAX_CEPSTRA+1
slot_bands      .endstruct
SLOT            .set    slot_bands+NEURAL*MAX_BANDS

; The verifier. Its first 128 words are the data page, where every long is at an even place.
                .struct
; A copy of the vox54_recipe.
r_fingerprint   .long
r_rate          .long
r_dc_removal    .word
r_masking       .word
r_frame         .word
r_hop           .word
r_fft           .word
r_seed          .word
r_bands         .word
r_cepstra       .word
r_floor         .word
r_window        .word
r_seed_table    .word
r_twiddles      .word
r_spans         .word
r_weights       .word
r_dct           .word
r_silence       .word
r_contrast      .word
r_breadth       .word
r_variety       .word
r_movement      .word
r_grain         .word
r_loudness      .word
r_deltas        .word
r_running_mean  .word
r_width         .word
r_usual         .word
r_scales        .word
r_least         .word
r_ample         .word
r_matcher       .word
r_shared        .word
r_phrase        .word
r_extras        .word                   ; 0 if this variant can serve them
running         .word                   ; whether the start succeeded

; These start as verifier.inc's table says.
zero            .word
one             .word
eight           .long
masking_limit   .long
log_terms       .word   5
slope_weights   .word   SPAN
cmn_frames     .word
noise_floor     .word
peak_level      .word
block_room      .word

; These start at zero.
block_sum       .long
dc_average      .long
speech_frames   .long
margins         .long   5
dc_shift        .word                   ; negated
dc_started      .word
frames_heard    .word                   ; up to SPAN
shape_frames    .word
hangover          .word
shape           .word   SHAPE
vectors_heard      .word                   ; by the network

; These are set by the start.
base            .word                   ; the verifier's own address
claims          .word
claim_count     .word
cursor          .word                   ; where the next sample goes
last_embedded       .word
frame_room      .word                   ; how many more the frame needs

; These last for one call, one frame or one stage.
source          .word
remaining       .word
exponent        .word
strongest       .word
rounding        .long
total           .long
work            .word   16              ; each file names these for itself
new_level       .word
last_band       .word                   ; a "last" is a count less one
last_static     .word
last_value      .word
more_work       .word   7

samples         .word   1+MAX_FRAME
near_half       .word   FFT+2           ; the two buffers of the FFT; bit reversal needs this one aligned
far_half        .long   FFT/2+4
matchers_part   .endstruct

        .if     NEURAL
embedding_sum           .set    matchers_part   ; longs
layer_memory    .set    embedding_sum+2*MAX_EMBEDDING
history         .set    layer_memory+MAX_MEMORY
        .else
masked_past     .set    matchers_part   ; longs
cmn_mean    .set    masked_past+2*MAX_BANDS
history         .set    cmn_mean+MAX_CEPSTRA+1
        .endif
VERIFIER        .set    (history+SPAN*SLOT+127)/128*128 ; the history has its oldest frame first

VERIFIER_WORDS  .set    VERIFIER
NEWEST          .set    history+(SPAN-1)*SLOT
MIDDLE          .set    history+(SPAN-1)/2*SLOT

; What the stages keep in the buffers. `vox54 simulate` reads these.
FRAME_SAMPLES   .set    samples
WINDOWED        .set    near_half
BOUNDS          .set    far_half
POWERS          .set    near_half       ; longs, doubled
LOGS            .set    far_half        ; longs
VECTOR             .set    near_half       ; aligned, for circular addressing
SCRAP           .set    near_half+64

; The resampler is one data page. Its past samples are a circular buffer.
                .struct
taps_past       .word   MAX_TAPS
; A copy of the vox54_filter, from its step on.
f_step          .long
f_phases        .word
f_taps          .word
f_weights       .word
f_running       .word
f_place         .long
f_newest        .word
f_last_tap      .word
f_first         .word
f_sample        .word
f_share         .word
f_half          .word
f_spare         .word   2
RESAMPLER       .endstruct

RESAMPLER_WORDS .set    RESAMPLER

; Points an auxiliary register at a part of the verifier.
POINT   .macro  register, part
        mvdk    @base, register
        mar     *+register(part)
        .endm

; Points AR2 at the speaker model of the claim at AR6.
SPEAKER_MODEL   .macro
        mvdk    *ar6, ar2
        mvdk    *ar2(model_voice), ar2
        .endm

; Stores one less than a count, as RPT, BRC and BANZ take it. It uses A.
LAST    .macro  count, where
        ld      count, a
        sub     @one, a
        stl     a, where
        .endm

; Holds A within two constants. It uses B.
CLAMP   .macro  least, most
        ld      #most, b
        min     a
        ld      #least, b
        max     a
        .endm

; fx_headroom of B, into T. The bit that it sets holds the count to 16.
HEADROOM .macro
        add     b, -10, b
        or      #1, 14, b
        exp     b
        .endm
