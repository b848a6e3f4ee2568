"""Counts the people and clips of the trials, for the prose of the pages."""

from collections.abc import Iterable
from pathlib import Path

import soundfile

from tools.pages import Figures
from tools.sets import PHRASES, READ, augmentation_files, require_speech, rooms_and_noises
from vox54.evaluation.trials import people_in


def seconds_in(clips: Iterable[Path]) -> float:
    """The total length of the audio files, in seconds."""
    return sum(soundfile.info(clip).duration for clip in clips)


def trial_sizes() -> Figures:
    """How many people, clips, words, rooms and noises the trials have, and the seconds on which a reader enrols."""
    require_speech()
    readers, (enrolled, tested) = people_in(READ / "enroll"), map(people_in, PHRASES["options"])
    (rooms, noises), (training_rooms, training_noises) = rooms_and_noises(), augmentation_files()
    return {
        "readers": len(readers),
        "enrolment_seconds": round(sum(map(seconds_in, readers.values())) / len(readers)),
        "clips": {name: sum(map(len, people_in(READ / name).values())) for name in ("test-5s", "test-15s")},
        "phrase": {
            "people": len(enrolled),
            "words": len(PHRASES),
            "enrolment_takes": min(map(len, enrolled.values())),
            "test_takes": min(map(len, tested.values())),
        },
        "rooms": {"all": len(rooms), "in_training": len(training_rooms)},
        "noises": {"all": len(noises), "in_training": len(training_noises)},
    }
