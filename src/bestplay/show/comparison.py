"""A comparison as a table."""

from bestplay.core.numbers import as_typed
from bestplay.experiments.trials import MEASURES, Comparison
from bestplay.show.text import columns, label


def describe_comparison(comparison: Comparison) -> str:
    return "\n".join(columns(comparison_rows(comparison), indent=""))


def comparison_rows(comparison: Comparison) -> list[list[str]]:
    rows = [[*map(label, comparison.varied), "method", "solved", *(name.replace("_", " ") for name in MEASURES)]]
    for line in comparison.lines:
        formats = (",.1f", ",.1f", ".3f")
        rows.append(
            [
                *(label(as_typed(line[name])) for name in comparison.varied),
                line["method"],
                f"{line['solved']}/{line['runs']}",
                *(
                    f"{line[f'{m}_mean']:{f}} ± {line[f'{m}_sd']:{f}}"
                    for m, f in zip(MEASURES, formats, strict=True)
                ),
            ]
        )
    return rows
