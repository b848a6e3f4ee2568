"""The training command, on a few people for a few steps."""

from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest
from click import ClickException

from tools.sets import SHARED, SPEECH, augmentation_files
from tools.training.neural import aside, speech
from tools.training.neural.rounding import Problem
from vox54.core.layers import Layer
from vox54.core.network import read_network

TEACHER = SHARED / "teacher"


@pytest.fixture(scope="module")
def tool(needs, shared):
    needs(find_spec("torch"), "torch: install the extra `train`")
    from tools.training.neural import command

    command.torch.set_num_threads(1)
    return command


@pytest.fixture(scope="module")
def people(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("speech")
    for person in sorted(SPEECH.glob("background/libri*"))[:28]:
        (folder / person.name).symlink_to(person)
    return {name: [own[0][:160_000]] for name, own in speech.read_people([folder]).items()}


@pytest.fixture(scope="module")
def few(people):
    everything = speech.Speech.of(people, speech.augmentation_with_babble(people, *augmentation_files()))
    return replace(everything, segments=everything.segments[:96])


@pytest.fixture(scope="module")
def trained(tool, few, tmp_path_factory):
    return tool.train(few, TEACHER, tool.Settings(epochs=3, copies=2, batch=8), tmp_path_factory.mktemp("work"))


def test_it_resumes_without_the_teacher(tool, few, trained, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        run_epoch = tool.Training.run_epoch
        patch.setattr(tool.Training, "run_epoch", lambda self, n: run_epoch(self, n) if n < 2 else 1 / 0)
        with pytest.raises(ZeroDivisionError):
            tool.train(few, TEACHER, trained.settings, tmp_path)
    resumed = tool.train(few, tmp_path / "no teacher", trained.settings, tmp_path)
    assert all(map(tool.torch.equal, trained.state_dict().values(), resumed.state_dict().values()))
    with pytest.raises(ClickException, match="holds another training"):
        tool.train(few, TEACHER, replace(trained.settings, seed=1), tmp_path)


def test_it_ships_what_it_learnt(tool, people, few, trained, monkeypatch):
    from tools.training.neural.student import centred

    monkeypatch.setattr("vox54.training.site_compensation.SITES", 10)
    background = tool.finish(trained, speech.corpus_of(people, few.augmentation))
    matcher, vectors = tool.System(tool.read_recipe("neural"), background).matcher, trained.banks[0].segment(1)[:200]

    student = trained.student.eval()
    in_torch = student(centred(tool.torch.tensor(vectors[None, :196]), trained.usual))[0].detach()[0]
    folded = student.folded().frame_embeddings(matcher.inputs(student.folded(), vectors), whole=False).mean(0)
    np.testing.assert_allclose(folded, in_torch, atol=0.01)

    branches = read_network(background, "ideal")
    floating = np.hstack([b.frame_embeddings(matcher.inputs(b, vectors), whole=False).sum(0) for b in branches])
    assert matcher.embedding([vectors]) @ floating / np.linalg.norm(floating) > 0.9


def test_a_hint_is_of_the_frame_that_the_student_hears(few):
    """A line from the student's bands to the teacher's first layer fits best with no further lag."""
    from tools.training.neural.banks import FIRST_HINT
    from tools.training.neural.teacher import Teacher

    teacher, bands, sums = Teacher(TEACHER), [], []
    for number in range(0, 30, 3):
        (vectors, frames), first = few.heard(0, number), next(teacher.sums(few.segments[number]))
        bands.append(vectors - vectors.mean(0))
        centre = frames - FIRST_HINT + 7 - 2  # the first layer sees 2 frames on either side, and the hinted one 7
        sums.append(first[(centre + np.arange(-2, 3)[:, None]).clip(0, len(first) - 1)])
    errors = [np.linalg.lstsq(np.concatenate(bands), lagged)[1].sum() for lagged in np.concatenate(sums, 1)]
    assert abs(np.argmin(errors) - 2) <= 1


def test_rounding_with_compensation_beats_rounding_each_weight(few):
    vectors = np.concatenate([few.heard(0, number).vectors for number in range(9)]).astype(float)
    layer = Layer(np.random.default_rng(54).normal(size=(16, 64)), np.zeros(16))
    problem = Problem.of(layer, 4, vectors, layer(vectors))
    gains = problem.best_gains(shared=False)
    whole, nearest = problem.whole_weights(gains), np.rint(layer.weights * gains[:, None]).clip(-8, 7)
    errors = [np.var(vectors @ (one / gains[:, None] - layer.weights).T, 0).sum() for one in (whole, nearest)]
    assert (whole.min() >= -8, whole.max() <= 7, errors[0] < errors[1] / 3) == (True, True, True)


def test_those_on_whom_margins_are_fitted_are_not_trained_on(people):
    left, _ = aside.set_aside(people)
    assert set(people) - set(left) == set(people) & set(aside.sets.set_aside()["libri"]) != set()
