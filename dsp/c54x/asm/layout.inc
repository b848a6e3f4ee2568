; Where the assembly's own state lies, in words. constants.inc has the offsets in C's structs.

; Stops the assembly if a value from the C is one that the code here cannot take.
REQUIRE .macro  value, wanted
        .if     (value)-(wanted)
        .emsg   "the assembly must be rewritten for this constant or offset"
        .endif
        .endm

; The code walks these structs in order.
        REQUIRE book_size, 0
        REQUIRE book_width, 1
        REQUIRE book_words, 2
        REQUIRE book_squared_lengths, 3
        REQUIRE model_fingerprint, 0
        REQUIRE claim_model, 0
        REQUIRE claim_weight, claim_sum+2
        REQUIRE claim_frames, claim_weight+2
        REQUIRE filter_from_rate, 0
        REQUIRE filter_to_rate, 2
        REQUIRE filter_step_q16, 4
        REQUIRE network_taps, 0
        REQUIRE network_layers, 1

; The constants of Z-norm, in this variant's speaker model.
        .if     NEURAL
z_centre        .set    neural_centre_q16
z_scale         .set    neural_scale_q10
        .else
z_centre        .set    vq_centre_q16
z_scale         .set    vq_scale_q10
        .endif

; A frame in the history. With loudness, the level is repeated straight after the last cepstrum.
                .struct
slot_level      .word
slot_low        .word
slot_cepstra    .word   MAX_CEPSTRA+1
slot_bands      .endstruct
SLOT            .set    slot_bands+NEURAL*MAX_BANDS

; A vox54_track.
                .struct
track_bin       .word
track_below     .word
track_above     .word
track_level     .word
track_evidence  .word
track_life      .word
track_age       .word
TRACK           .endstruct

PROBE           .set    2*LOOP_CEPSTRA+1 ; a sound, and then its nearest distance

; The verifier. Its first 128 words are the data page, where every long is at an even place.
                .struct
recipe_copy     .word   r_extras        ; the vox54_recipe up to its extras, so the r_ offsets hold here too
unserved        .word                   ; 0 if this variant can serve the extras
running         .word                   ; whether the start succeeded

; These start as verifier.inc's table says.
zero            .word
one             .word
masking_half    .long
masking_limit   .long
log_terms       .word   5
slope_weights   .word   SPAN
noise_floor     .word
low_floor       .word
settled_level   .word
block_room      .word

; These start at zero.
block_sum       .long
dc_average      .long
dc_shift        .word                   ; negated
dc_started      .word
frames_heard    .word                   ; up to SPAN
spoilt          .word
held            .word
masker_started  .word

; These are set by `forget`: the first to zero, and the last three as it says.
speech_frames   .long
distance_sum    .long
distances       .word
probe_wait      .word
next_probe      .word                   ; in words
shape_frames    .word
hangover        .word
lull            .word
idle_frames     .word
vectors_heard   .word                   ; by the network
probe_count     .word
voice_level     .word
cmn_frames      .word

; These are set by the start.
base            .word                   ; the verifier's own address
claims          .word
claim_count     .word
cursor          .word                   ; where the next sample goes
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
new_tone        .word
peak_level      .word
last_band       .word                   ; a "last" is a count less one
last_static     .word
last_value      .word
last_embedded   .word
more_work       .word   6

samples         .word   1+MAX_FRAME
near_half       .word   FFT+2           ; the two buffers of the FFT; bit reversal needs this one aligned
far_half        .long   FFT/2+4

; These too are zero after `forget`.
margins         .long   5
probes_margin   .long
shape           .word   VAD_SHAPE

waiting_sound   .word   PROBE-1
probes          .word   LOOP_PROBES*PROBE
tracks          .word   TONES*TRACK
matchers_part   .endstruct

        REQUIRE matchers_part&1, 0

        .if     NEURAL
embedding_sum   .set    matchers_part   ; longs
layer_memory    .set    embedding_sum+2*MAX_EMBEDDING
cmn_mean        .set    layer_memory+MAX_MEMORY
history         .set    cmn_mean+MAX_BANDS
        .else
masked_past     .set    matchers_part   ; longs
cmn_mean        .set    masked_past+2*MAX_BANDS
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
BAND_SUMS       .set    LOGS+2*(MAX_BANDS+2) ; longs: of no band, of the first, of two, and so on
CEPSTRA         .set    NEWEST+slot_cepstra
VECTOR          .set    near_half       ; aligned, for circular addressing
SCRAP           .set    near_half+64

; What observer.c reads, through vox54_c54x_sizes.h.
OLDEST_CEPSTRA  .set    history+slot_cepstra
NOISE_FLOOR     .set    noise_floor
PEAK_LEVEL      .set    peak_level
SPOILT_FRAMES   .set    spoilt

; The resampler is one data page. Its past samples are a circular buffer.
                .struct
taps_past       .word   MAX_TAPS
f_step          .long                   ; a copy of the vox54_filter, from its step to its weights
f_rest          .word   filter_weights_q14-filter_step_q16-1
f_running       .word
f_place         .long
f_newest        .word
f_last_tap      .word
f_first         .word
f_sample        .word
f_share         .word
f_half          .word
f_last_input    .word
f_last_inner    .word                   ; of the taps between the first and the last
RESAMPLER       .endstruct

RESAMPLER_WORDS .set    RESAMPLER
f_phases        .set    f_step+filter_phases-filter_step_q16
f_taps          .set    f_step+filter_taps-filter_step_q16
f_weights       .set    f_step+filter_weights_q14-filter_step_q16

; Points an auxiliary register at a part of the verifier.
POINT   .macro  register, part
        mvdk    @base, register
        mar     *+register(part)
        .endm

; Likewise, from one that points `offset` words before that part. It is a word shorter.
BESIDE  .macro  register, other, offset
        mvmm    other, register
        mar     *+register(offset)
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
