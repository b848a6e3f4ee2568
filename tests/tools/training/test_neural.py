"""The training command, on a few people for a few steps."""

from dataclasses import replace
from importlib.util import find_spec

import click
import numpy as np
import pytest

from tests.support.networks import SMALL
from tools.sets import SPEECH, augmentation_files

pytestmark = pytest.mark.filterwarnings("ignore:pkg_resources is deprecated")


@pytest.fixture(scope="module")
def tool(needs, shared):
    needs(find_spec("resemblyzer"), "torch and Resemblyzer: install the extra `train`")
    from tools.training.neural import command

    command.torch.set_num_threads(1)
    return command


@pytest.fixture(scope="module")
def people(tool, tmp_path_factory):
    folder = tmp_path_factory.mktemp("speech")
    for person in [*sorted(SPEECH.glob("background/libri*")), *SPEECH.glob("background/an4*")][:36]:
        (folder / person.name).symlink_to(person)
    return {name: [own[0][:160_000]] for name, own in tool.read_people([folder]).items()}


def test_it_resumes_and_ships_what_it_learnt(tool, people, tmp_path, monkeypatch):
    speech = tool.Speech.of(people, tool.augmentation_with_babble(people, *augmentation_files()))
    few, settings = replace(speech, segments=speech.segments[:48]), tool.Settings(SMALL, rounds=3, steps=30, batch=16)
    whole = tool.train(few, settings, tmp_path / "whole", "cpu").network.eval()

    with monkeypatch.context() as patch:
        run_round = tool.Training.run_round
        patch.setattr(
            tool.Training, "run_round", lambda self, n, *crops: run_round(self, n, *crops) if n < 2 else 1 / 0
        )
        with pytest.raises(ZeroDivisionError):
            tool.train(few, settings, tmp_path / "broken", "cpu")
    monkeypatch.delattr(tool.teacher, "embeddings")
    resumed = tool.train(few, settings, tmp_path / "broken", "cpu").network
    assert all(map(tool.torch.equal, whole.state_dict().values(), resumed.state_dict().values()))
    with pytest.raises(click.ClickException, match="holds another training"):
        tool.train(few, replace(settings, seed=1), tmp_path / "broken", "cpu")

    vectors, folded = speech.features(None, 0)[0][:100], tool.rounding.folded(whole)
    in_torch = whole(tool.torch.from_numpy(vectors)[None], tool.torch.tensor([96])).detach()[0]
    np.testing.assert_allclose(folded.frame_embeddings(vectors, whole=False).mean(0), in_torch, atol=1e-4)

    monkeypatch.setattr("vox54.training.site_compensation.SITES", 20)
    background = tool.finish(folded, speech, tool.corpus_of(people, speech.augmentation))
    system = tool.System(tool.read_recipe("neural"), background)
    floating = tool.Network.of(background, "ideal").frame_embeddings(vectors, whole=False).sum(0)
    assert system.matcher.embedding([vectors]) @ floating / np.linalg.norm(floating) > 0.995
