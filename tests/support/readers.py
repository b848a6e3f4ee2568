"""A few people's recordings, for the tests that need some speech but no corpus.

They are real people's where the corpora are present. Elsewhere the synthetic demo voices stand in. Either way, each of
these folders has a subfolder for each of NAMES, which are in order of name:

    enroll, test, test-long                  free speech: to enrol on, clips of about 5 s, and clips of 10 s or more
    WORD/enroll, WORD/test                   3 and 7 takes of 1 s, for each of WORDS

The folder `minutes` has more speech than an accumulator holds.
"""

import numpy as np
import soundfile
import soxr

from tools.sets import ROOT, SPEECH

NAMES = "a", "b", "c", "d"
WORDS = "word", "other-word"
RATE = 16000

READERS = "1255", "1272", "1462", "1630"
PHRASE_SPEAKERS = "ar08", "ar04", "ar06", "ar10"
DEMO_VOICES = ("john", 1), ("ljspeech", 1), ("cori", 1), ("cori", 0.8)  # and the speed that each is played at


def link_real_people(folder):
    sources = {"minutes": SPEECH / "lossless"}
    for name, reader, speaker in zip(NAMES, READERS, PHRASE_SPEAKERS, strict=True):
        for part, real in (("enroll", "enroll"), ("test", "test-5s"), ("test-long", "test-15s")):
            sources[f"{part}/{name}"] = SPEECH / "read" / real / reader
        for word, real in zip(WORDS, ("zoom-in", "cancel"), strict=True):
            for part in ("enroll", "test"):
                sources[f"{word}/{part}/{name}"] = SPEECH / "phrase" / real / part / speaker
    for link, source in sources.items():
        (folder / link).parent.mkdir(parents=True, exist_ok=True)
        (folder / link).symlink_to(source)


def write_demo_voices(folder):
    """Each further clip or take is the same speech again, at a slightly different speed and over a different hiss."""
    rng, everything = np.random.default_rng(54), []

    def write(subfolder, clips, count, speed, length=None):
        (folder / subfolder).mkdir(parents=True)
        for n in range(count):
            played = soxr.resample(clips[n % len(clips)], speed * (1 + 0.012 * (n - (count - 1) / 2)), 1)
            played = played if length is None else np.pad(played, (0, length))[:length]
            soundfile.write(folder / subfolder / f"{n}.wav", played + rng.normal(0, 2e-4, len(played)), RATE)

    for name, (voice, speed) in zip(NAMES, DEMO_VOICES, strict=True):
        enrolment, attempts = (
            [soundfile.read(clip)[0] for clip in sorted(ROOT.glob(f"demo/{part}/{voice}/*"))]
            for part in ("enroll", "test")
        )
        write(f"enroll/{name}", enrolment or [np.concatenate(attempts)], 4, speed)
        write(f"test/{name}", attempts, 4, speed)
        write(f"test-long/{name}", [np.concatenate(attempts)], 2, speed)
        for word, attempt in zip(WORDS, attempts, strict=True):
            for part, count in (("enroll", 3), ("test", 7)):
                write(f"{word}/{part}/{name}", [attempt[: int(0.85 * RATE * speed)]], count, speed, RATE)
        everything += enrolment + attempts
    write("minutes", [np.concatenate(everything)], 2, 1)
