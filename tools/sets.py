"""The shared speech and scripts, which lie beside the checkout."""

import atexit
import shutil
import sys
import tempfile
from contextlib import redirect_stdout
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import soundfile

Folders: TypeAlias = dict[str, tuple[Path, Path]]  # each set's enrolment and tests

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
SPEECH = SHARED / "speech"
READ = SPEECH / "read"
ONE_MICROPHONE = "thin", "phone", "office", "door"
PHRASES: Folders = {
    word: (SPEECH / "phrase" / word / "enroll", SPEECH / "phrase" / word / "test")
    for word in ("cancel", "open", "options", "record", "zoom-in")
}
PHRASE_FOLDERS = [enroll for enroll, _ in PHRASES.values()], [test for _, test in PHRASES.values()]

# The one-microphone trials use these rooms and this noise, so no recording of them is trained on.
HELD_OUT = "college-house-living-room", "colonial-bedroom", "rain"

CORPORA = "libri", "ocean", "an4"  # how the names of the background's speakers begin

sys.path.append(str(SHARED))


def require_speech() -> None:
    """Exits with a message if the shared speech is missing."""
    if not SPEECH.is_dir():
        sys.exit(f"This needs the shared speech and scripts in {SHARED}.")


def import_shared(script: str) -> Any:
    """The module of a shared script, such as "peers"."""
    require_speech()
    return import_module(script)


def rooms_and_noises() -> tuple[list[Path], list[Path]]:
    """The files of all the room impulse responses, and of all the noises."""
    return sorted((SPEECH / "rooms").iterdir()), sorted((SPEECH / "noise").iterdir())


def augmentation_files() -> tuple[list[Path], list[Path]]:
    """The rooms and the noises that may augment the speech on which backgrounds are trained."""
    rooms, noises = ([path for path in paths if not path.name.startswith(HELD_OUT)] for paths in rooms_and_noises())
    return rooms, noises


@cache
def set_aside() -> dict[str, list[str]]:
    """The background's speakers on whom margins are fitted, by corpus. None is in the cohort.

    Those who read two chapters come first among the readers. They and the other corpora's are those whom the network of
    `neural` was not trained on.
    """
    seconds = {
        folder.name: [soundfile.info(clip).duration for clip in folder.iterdir()]
        for folder in sorted((SPEECH / "background").iterdir())
    }
    readers = [name for name in seconds if name.startswith(CORPORA[0])]
    chosen = [name for name in readers if sum(length > 4 for length in seconds[name]) > 1]
    chosen += [name for name in readers if name not in chosen and sum(seconds[name]) > 10][::4]
    chosen += [name for name in seconds if name not in readers and seconds[name][0] > 20][::8]
    return {corpus: [name for name in chosen if name.startswith(corpus)] for corpus in CORPORA}


def trial_sets(folder: Path) -> Folders:
    """The trial sets of free speech. The ones in which everyone shares a microphone are written to `folder`."""
    with redirect_stdout(None):
        import_shared("one_microphone").write_sets(SPEECH, folder)
    sets = {name: (READ / "enroll", READ / name) for name in ("test-5s", "test-15s", "test-room")}
    return sets | {name: (folder / name / "enroll", folder / name / "test") for name in ONE_MICROPHONE}


@cache
def temporary_trial_sets() -> Folders:
    """`trial_sets`, written once, in a folder that is removed when the process ends."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    return trial_sets(Path(folder))


def door_in(room: Path, noise: Path, folder: Path) -> tuple[Path, Path]:
    """Writes the `door` set again, with another room and noise. Returns its enrolment and test folders."""
    script, rng = import_shared("one_microphone"), np.random.default_rng(54)
    channel = {"band": (250, 3800), "room": soundfile.read(room)[0], "noise": soundfile.read(noise)[0], "snr_db": 25}
    for part in ("enroll", "test-5s"):
        for clip in sorted((READ / part).glob("*/*")):
            target = folder / clip.relative_to(READ).with_suffix(".wav")
            target.parent.mkdir(parents=True, exist_ok=True)
            soundfile.write(target, script.through(soundfile.read(clip)[0], rng, **channel), script.RATE)
    return folder / "enroll", folder / "test-5s"
