"""A comparison as a table, as CSV and as a plot."""

import csv
import io
import numbers
import os
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from bestplay.core.errors import InputError
from bestplay.core.files import PathLike, require_writable, write_atomically
from bestplay.experiments.trials import MEASURES, Comparison
from bestplay.formats.text import inert
from bestplay.show.text import columns, label, number

_PICTURES = ("png", "svg", "pdf")


def _text(value: object) -> str:
    if isinstance(value, Fraction) and Fraction(repr(float(value))) == value:
        return number(float(value))
    return str(value)


def describe_comparison(comparison: Comparison) -> str:
    rows = [[*map(label, comparison.varied), "method", "solved", *(name.replace("_", " ") for name in MEASURES)]]
    for line in comparison.lines:
        formats = (",.1f", ",.1f", ".3f")
        rows.append(
            [
                *(label(_text(line[name])) for name in comparison.varied),
                line["method"],
                f"{line['solved']}/{line['runs']}",
                *(
                    f"{line[f'{m}_mean']:{f}} ± {line[f'{m}_sd']:{f}}"
                    for m, f in zip(MEASURES, formats, strict=True)
                ),
            ]
        )
    return "\n".join(columns(rows, indent=""))


def write_csv(lines: Sequence[Mapping[str, Any]], path: PathLike) -> None:
    def cell(value: object) -> str:
        return _text(value) if isinstance(value, numbers.Number) else inert(_text(value))

    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    for line in lines[:1]:
        writer.writerow(map(cell, line))
    writer.writerows(map(cell, line.values()) for line in lines)
    write_atomically(path, buffer.getvalue().encode(errors="backslashreplace"))


def require_picture(path: PathLike) -> str:
    """Try a plot's path before the work starts, and give its format."""
    ending = os.path.splitext(path)[1][1:].lower()
    if ending not in _PICTURES:
        raise InputError(f"cannot write {os.fspath(path)}: a plot's name must end in .png, .svg or .pdf")
    require_writable(path)
    return ending


def write_plot(comparison: Comparison, path: PathLike, title: str) -> None:
    """A panel for each measure: the means over the first thing varied, with a band of one deviation."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    axis, *others = comparison.varied or ("method",)
    series: dict[str, list[dict[str, Any]]] = {}
    for line in comparison.lines:
        name = ", ".join([line["method"], *(f"{other}={label(_text(line[other]))}" for other in others)])
        series.setdefault(name, []).append(line)
    numeric = all(isinstance(line[axis], numbers.Real) for line in comparison.lines)
    buffer = io.BytesIO()
    with rc_context({"text.parse_math": False, "text.usetex": False}):  # a $ in a name is a $
        figure = Figure(figsize=(11, 3.6), layout="constrained")
        for panel, measure in zip(figure.subplots(1, len(MEASURES)), MEASURES, strict=True):
            for name, lines in series.items():
                _draw(
                    panel,
                    name,
                    sorted(lines, key=lambda line: line[axis]) if numeric else lines,
                    axis,
                    measure,
                    numeric,
                )
            panel.set(xlabel=label(axis), ylabel=measure.replace("_", " "))
            _choose_scale(panel, [line[f"{measure}_mean"] for line in comparison.lines])
        figure.suptitle(label(title))
        handles, names = figure.axes[0].get_legend_handles_labels()
        if all(line["solved"] == line["runs"] for line in comparison.lines):
            note = "mean ± deviation"
        else:
            note = "mean ± deviation\n× some runs met a limit"
        figure.legend(handles, names, loc="outside right center", title=note, frameon=False)
        figure.savefig(buffer, format=require_picture(path), dpi=90)
    write_atomically(path, buffer.getvalue())


def _draw(panel: Any, name: str, lines: list[dict[str, Any]], axis: str, measure: str, numeric: bool) -> None:
    import numpy as np

    places = np.array([float(line[axis]) if numeric else label(_text(line[axis])) for line in lines])
    mean, deviation = (np.array([line[f"{measure}_{part}"] for line in lines]) for part in ("mean", "sd"))
    (curve,) = panel.plot(places, mean, marker="o", markersize=3, label=name, linestyle="-" if numeric else "")
    band = panel.fill_between if numeric and len(lines) > 1 else panel.vlines
    band(
        places,
        np.maximum(mean - deviation, mean / 10),
        mean + deviation,
        color=curve.get_color(),
        alpha=0.2,
        linewidth=0 if band == panel.fill_between else 5,
    )
    unfinished = np.array([line["solved"] < line["runs"] for line in lines])
    panel.plot(places[unfinished], mean[unfinished], "kx")
    if not numeric:
        panel.tick_params(axis="x", labelrotation=30)


def _choose_scale(panel: Any, means: list[float]) -> None:
    from matplotlib.ticker import NullFormatter

    if means and 0 < 50 * min(means) < max(means):
        panel.set_yscale("log")
        panel.yaxis.set_major_formatter("{x:g}")
        panel.yaxis.set_minor_formatter(NullFormatter())
    else:
        panel.set_ylim(bottom=0)
    panel.grid(alpha=0.25)
