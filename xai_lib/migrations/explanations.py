"""A saved explanation of version 1, as one of today."""

from typing import Any

ADVICE = (
    "Call evaluate(X) as soon as you have rows.",
    "To fit and judge the tree for one class, name it as the focus.",
)


def upgraded(saved: dict[str, Any]) -> dict[str, Any]:
    if saved["version"] > 1:
        return saved
    fidelity = dict(saved["fidelity"])
    fidelity["by_answer"] = fidelity.pop("_by_answer")
    fidelity["metric"] = "agreement" if fidelity["confusion"]["table"]["cells"] else "closeness"
    n_columns = len(saved["tree"]["schema"]["features"])
    groups = [_only_read_columns(group, n_columns) for group in saved["choices"]["groups"]]
    return saved | {
        "fidelity": fidelity,
        "notices": [_as_notice(sentence) for sentence in saved["warnings"]],
        "choices": saved["choices"] | {"groups": groups},
    }


def _as_notice(sentence: str) -> dict[str, Any]:
    advice = next((ending for ending in ADVICE if sentence.endswith(ending)), "")
    figures = {"fact": sentence.removesuffix(advice).strip(), "advice": advice}
    return {"kind": "as saved", "columns": [], "figures": figures}


def _only_read_columns(group: dict[str, Any], n_columns: int) -> dict[str, Any]:
    """Past the tree's columns came some that the model does not read, such as people's names."""
    kept = [place for place, column in enumerate(group["columns"]) if column < n_columns]
    return {
        "columns": [group["columns"][place] for place in kept],
        "codes": [[choice[place] for place in kept] for choice in group["codes"]],
    }
