"""One cell of a long experiment: a data set, a teacher, a method and a seed."""

from dataclasses import asdict, dataclass
from typing import Any

PAPER_TEACHERS = ("unscaled", "scaled")  # the 2024 paper's network; the others are the bench's


@dataclass(frozen=True)
class Cell:
    """In the 2024 paper's experiment, a synthesiser makes `size` times `rows` rows.

    On the bench they are budgets of leaves and of queries, where those are not the usual ones.
    """

    dataset: str
    teacher: str
    method: str
    seed: int
    size: float | None = None
    rows: int | None = None

    @property
    def on_bench(self) -> bool:
        return self.teacher not in PAPER_TEACHERS

    def to_dict(self) -> dict[str, Any]:
        """The keys and their order decide a file's name, by which a stopped run finds its work."""
        fields = asdict(self)
        if self.on_bench:
            return {key: value for key, value in fields.items() if value is not None}
        fields["scaled"] = self.teacher == "scaled"
        return {key: fields[key] for key in ("dataset", "method", "scaled", "seed", "size", "rows")}

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Cell":
        fields = dict(saved)
        if "scaled" in fields:
            fields["teacher"] = PAPER_TEACHERS[fields.pop("scaled")]
        return cls(**fields)

    def __str__(self) -> str:
        size = "" if self.size is None else f"-x{self.size:g}"
        return f"{self.dataset}-{self.teacher}-{self.method}{size}-seed{self.seed}"
