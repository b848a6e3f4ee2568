"""What a study found, and the files that it is written to."""

from collections.abc import Sequence
from dataclasses import dataclass

from vox54.base.arguments import PathLike, path_of
from vox54.base.parallel import each
from vox54.evaluation.outputs import write_csv, write_text
from vox54.evaluation.studies.rows import Row
from vox54.evaluation.trials import Evaluation


@dataclass(frozen=True, eq=False)
class Study:
    """The table of a study, and the evaluation behind each row."""

    rows: list[Row]
    evaluations: list[Evaluation]  # one for each row

    @classmethod
    def of(cls, variants: Sequence[dict[str, str]], evaluations: list[Evaluation]) -> "Study":
        """From each variant's labels and evaluation."""
        pairs = list(zip(variants, evaluations, strict=True))
        return cls(each(lambda pair: Row.of(*pair, evaluations[0]), pairs, "Resampling"), evaluations)

    def write(self, folder: PathLike) -> None:
        """Writes study.csv, and study.html with the plots."""
        from vox54.evaluation.studies.plots import render_study

        (path := path_of("a folder", folder)).mkdir(parents=True, exist_ok=True)
        write_text(path / "study.html", render_study(self.rows, self.evaluations))
        write_csv(path / "study.csv", list(self.rows[0].flat()), (row.flat().values() for row in self.rows))
