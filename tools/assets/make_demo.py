"""Synthesises the clips in demo/. It needs `pip install piper-tts huggingface_hub soundfile soxr`."""

from pathlib import Path

import numpy as np
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperVoice

DEMO = Path(__file__).resolve().parents[2] / "demo"
RATE = 16000
VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "john": "en/en_US/john/medium/en_US-john-medium",
    "cori": "en/en_GB/cori/high/en_GB-cori-high",
}
IMPOSTOR = "cori"
ENROLMENT = (
    "The workshop opens at seven, when the first delivery van backs up to the yellow door. We check each crate against"
    " the order, weigh the heavy ones, and stack the rest beside the north wall. By noon the shelves are usually full.",
    "A good measurement starts with a quiet room and a steady hand. Watch the needle, write the number down, and then"
    " do it all again. If the two figures disagree, choose neither, because something has surely shifted.",
)
ATTEMPTS = (
    "Good morning. Please let me into the laboratory, as I left my notebook there last night.",
    "It has been raining since breakfast, and I would very much like to come in from the cold.",
)
COUNTER, TRIES = "john", 12
DIGITS = "Zero.", "One.", "Two.", "Three.", "Four.", "Five.", "Six.", "Seven.", "Eight.", "Nine."


def say(voice: PiperVoice, text: str, path: Path, tries: int = 1) -> None:
    """Synthesises `text` into the file `path`, at RATE, with a short silence around each sentence.

    Each sentence is the shortest of so many `tries`, since Piper may babble on after a single word.
    """
    readings = ([sentence.audio_float_array for sentence in voice.synthesize(text)] for _ in range(tries))
    samples = np.concatenate([np.pad(min(takes, key=len), (2000, 3000)) for takes in zip(*readings, strict=True)])
    path.parent.mkdir(parents=True, exist_ok=True)
    with soundfile.SoundFile(path, "w", RATE, 1) as file:
        file.comment = "Synthetic speech, made with Piper"
        file.write(soxr.resample(samples / 2, voice.config.sample_rate, RATE))


def say_digits(voice: PiperVoice) -> None:
    """Synthesises three counts, and each digit once more. Piper says them a little differently every time."""
    for number in (1, 2, 3):
        say(voice, " ".join(DIGITS), DEMO / "counts" / f"{number}.ogg", TRIES)
    for digit, word in enumerate(DIGITS):
        say(voice, word, DEMO / "digits" / f"{digit}.ogg", TRIES)


if __name__ == "__main__":
    for name, model in VOICES.items():
        voice = PiperVoice.load(
            *(hf_hub_download("rhasspy/piper-voices", model + end) for end in (".onnx", ".onnx.json"))
        )
        for folder, texts in (("enroll", () if name == IMPOSTOR else ENROLMENT), ("test", ATTEMPTS)):
            for number, text in enumerate(texts, 1):
                say(voice, text, DEMO / folder / name / f"{number}.ogg")
        if name == COUNTER:
            say_digits(voice)
