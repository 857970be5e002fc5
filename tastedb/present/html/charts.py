"""Charts as plain Plotly figures, each with a table of its numbers.

Only Plotly's script is used. Its Python classes would take a second to import and validate.
"""

import html
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any

from tastedb.present import dates
from tastedb.present.html.blocks import Plot, Table
from tastedb.present.numbers import decimal, percent, whole
from tastedb.warehouse.records import Record

COLOURS = ("#3d6fd9", "#e2752f", "#1f9e89", "#a35bc7", "#d4477a", "#b59a12", "#38a5cf", "#8c6a52")
MONTH_TICKS = "%b<br>%Y"
GREY = "#8f95a3"
# Translucent, so that a cell's label can be read on a light page and on a dark one.
SHADES = [[0, "rgba(61,111,217,0.07)"], [1, "rgba(61,111,217,0.72)"]]
DENSITY = [[0, "rgba(61,111,217,0.2)"], [1, COLOURS[0]]]
OPPOSITES = [[0, "rgba(226,117,47,0.72)"], [0.5, "rgba(143,149,163,0.07)"], SHADES[1]]


@dataclass(frozen=True)
class Axis:
    title: str
    spell: Callable[[Any], str] = str
    ticks: str = ""
    """A d3 number format. Without one, the axis has categories, in the order they first appear."""
    is_log: bool = False
    limits: tuple[float, float] | None = None


def counts(title: str, is_log: bool = False) -> Axis:
    return Axis(title, whole, "~s", is_log)


def shares(title: str, is_log: bool = False, is_whole: bool = False) -> Axis:
    return Axis(title, percent, "~p", is_log, (0, 1.04) if is_whole else None)


def decimals(title: str) -> Axis:
    return Axis(title, decimal, "~r")


def months() -> Axis:
    return Axis("", dates.month, MONTH_TICKS)


@dataclass(frozen=True)
class Series:
    name: str
    x: Sequence[Any]
    y: Sequence[float | None]
    is_reference: bool = False
    """Grey, and dotted if it is a line: a paper's figures, or a baseline."""
    labels: Sequence[str] = ()
    """Written beside the points of a line."""


def series(name: str, rows: Iterable[Record], x: str, y: str, is_reference: bool = False) -> Series:
    rows = list(rows)
    return Series(name, [row[x] for row in rows], [row[y] for row in rows], is_reference)


def series_by(
    names: Mapping[str, str], rows: Sequence[Record], column: str, x: str, y: str
) -> list[Series]:
    """A series for each value of `column` that has a name."""
    return [
        series(name, (row for row in rows if row[column] == value), x, y)
        for value, name in names.items()
    ]


def lines(drawn: Sequence[Series], x: Axis, y: Axis) -> Plot:
    def style(one: Series, colour: str) -> Record:
        markers = "+markers" if len(one.x) <= 30 else ""
        return {
            "type": "scatter",
            "mode": f"lines{markers}{'+text' if one.labels else ''}",
            "line": {"color": colour, "width": 2, "dash": "dot" if one.is_reference else "solid"},
            "text": list(map(_escaped, one.labels)),
            "textposition": "top center",
            "cliponaxis": False,
        }

    return _plot(drawn, x, y, style)


def bars(drawn: Sequence[Series], x: Axis, y: Axis, is_horizontal: bool = False) -> Plot:
    """Horizontal bars leave room for long names on `x`."""
    plot = _plot(drawn, x, y, lambda _, colour: {"type": "bar", "marker": {"color": colour}})
    plot.layout.update(bargap=0.22)
    plot.layout["xaxis"].update(showgrid=False)
    if plot.layout["yaxis"].get("type") == "log":  # from under 1, so that a count of 1 has a bar
        tallest = _most(value for one in drawn for value in one.y)
        plot.layout["yaxis"].update(range=[-0.3, math.log10(tallest) + 0.1], dtick=1)
    if not is_horizontal:
        return plot
    for trace in plot.traces:
        trace.update(x=trace["y"], y=trace["x"], orientation="h")
    names = plot.layout["xaxis"] | {"autorange": "reversed", "title": None, "tickmode": "array"}
    names |= {"tickvals": names["categoryarray"], "ticktext": _shortened(plot.numbers)}
    plot.layout.update(xaxis=plot.layout["yaxis"], yaxis=names)
    return replace(plot, height=70 + len(plot.numbers.rows) * (14 + 7 * len(plot.traces)))


def histogram(rows: Sequence[Record], x: Axis, y: Axis) -> Plot:
    """From rows with `low`, `high` and `share`."""
    names = [f"{x.spell(row['low'])} to {x.spell(row['high'])}" for row in rows]
    plot = bars([Series(y.title, names, [row["share"] for row in rows])], Axis(x.title), y)
    width = min(row["high"] - row["low"] for row in rows)
    middles = [row["low"] + width / 2 for row in rows]
    plot.traces[0].update(x=middles, width=0.9 * width)
    plot.layout.update(xaxis=_axis(x, middles) | {"showgrid": False})
    return plot


def marked(plot: Plot, marks: Mapping[str, float | None]) -> Plot:
    """With a named vertical line at each x: the first is solid, the others dotted and grey."""
    shapes, legend = [], dict(plot.legend)
    for place, (name, x) in enumerate(marks.items()):
        if x is not None:
            legend[name] = GREY if place else COLOURS[1]
            line = {"color": legend[name], "width": 2, "dash": "dot" if place else "solid"}
            shapes.append({"x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": line})
    plot.layout["xaxis"].pop("dtick", None)  # a mark may lie far from the data
    return replace(plot, layout=plot.layout | {"shapes": shapes}, legend=legend)


def heatmap(
    cells: Mapping[tuple[Any, Any], float | None],
    x: Axis,
    y: Axis,
    spell: Callable[[Any], str],
    is_signed: bool = False,
) -> Plot:
    """From a value for each (x, y). Signed values run from -1 to 1."""
    xs, ys = (list(dict.fromkeys(place)) for place in zip(*cells, strict=True))
    grid = [[cells.get((across, down)) for across in xs] for down in ys]
    trace = {
        "type": "heatmap",
        "x": _placed(x, xs),
        "y": _placed(y, ys),
        "z": grid,
        "xgap": 2,
        "ygap": 2,
        "showscale": False,
        "hoverongaps": False,
        "hoverinfo": "text",
        "hovertext": [
            [_escaped(f"{x.spell(a)}, {y.spell(d)}: {spell(cells.get((a, d)))}") for a in xs]
            for d in ys
        ],
    }
    trace |= {"zmin": -1, "zmax": 1} if is_signed else {"zmin": 0, "zmax": _most(cells.values())}
    trace |= {"colorscale": OPPOSITES if is_signed else SHADES}
    plain = {"showgrid": False, "zeroline": False}
    layout = {"xaxis": _axis(x, xs) | plain, "yaxis": _axis(y, ys) | plain}
    if y.ticks:  # the cells are equal bins, given by their lower ends
        trace |= {"x": [*xs, 2 * xs[-1] - xs[-2]], "y": [*ys, 2 * ys[-1] - ys[-2]]}
        trace |= {"colorscale": DENSITY}
    else:
        wrapped = [name.replace(" ", "<br>") for name in _placed(x, xs)]
        layout["xaxis"] |= {"tickvals": trace["x"], "ticktext": wrapped, "tickangle": 0}
        labels = [["" if value is None else spell(value) for value in row] for row in grid]
        trace |= {"text": labels, "texttemplate": "%{text}"}
        layout["yaxis"] |= {"autorange": "reversed"}
    rows = [[y.spell(down), *map(spell, row)] for down, row in zip(ys, grid, strict=True)]
    numbers = Table([y.title, *map(x.spell, xs)], rows)
    return Plot([trace], layout, numbers, height=250 if y.ticks else 100 + 28 * len(ys))


def radar(drawn: Sequence[Series], height: int = 280) -> Plot:
    """For values from 0 to 1."""
    plot = lines(drawn, Axis(""), decimals(""))
    for trace in plot.traces:
        theta, r, text = (trace.pop(key) for key in ("x", "y", "hovertext"))
        trace.update(type="scatterpolar", mode="lines")
        trace.update(theta=theta + theta[:1], r=r + r[:1], hovertext=text + text[:1])
    polar = {"radialaxis": {"range": [0, 1], "dtick": 0.25, "showticklabels": False}}
    layout = {"polar": polar, "margin": {"l": 60, "r": 60, "t": 24, "b": 24}}
    return replace(plot, layout=layout, height=height)


def boxes(rows: Sequence[Record], x: Axis, y: Axis) -> Plot:
    """From rows with a `name`, and `p5`, `p25`, `median`, `p75` and `p95`."""
    parts = {"lowerfence": "p5", "q1": "p25", "median": "median", "q3": "p75", "upperfence": "p95"}
    names = [row["name"] for row in rows]
    trace: Record = {key: [row[column] for row in rows] for key, column in parts.items()}
    trace |= {"type": "box", "x": _placed(x, names), "hoverinfo": "skip"}
    trace |= {"line": {"color": COLOURS[0], "width": 1.5}}
    values = trace["lowerfence"] + trace["upperfence"]
    numbers = Table(
        [x.title, "5%", "25%", "Median", "75%", "95%"],
        [[row["name"], *(y.spell(row[column]) for column in parts.values())] for row in rows],
    )
    return Plot([trace], {"xaxis": _axis(x, names), "yaxis": _axis(y, values)}, numbers)


def _plot(
    drawn: Sequence[Series], x: Axis, y: Axis, style: Callable[[Series, str], Record]
) -> Plot:
    colours = cycle(COLOURS)  # an empty series takes its colour too, so the others keep theirs
    coloured = [(one, GREY if one.is_reference else next(colours)) for one in drawn]
    coloured = [(one, colour) for one, colour in coloured if any(v is not None for v in one.y)]
    traces, values = [], {}
    for one, colour in coloured:
        values[one.name] = dict(zip(one.x, one.y, strict=True))
        hovers = [
            f"{_escaped(one.name)}<br>{_escaped(x.spell(at))}: {_escaped(y.spell(value))}"
            for at, value in zip(one.x, one.y, strict=True)
        ]
        points = {"x": _placed(x, one.x), "y": list(one.y), "hovertext": hovers}
        traces.append(points | {"hoverinfo": "text"} | style(one, colour))
    xs = list(dict.fromkeys(at for points in values.values() for at in points))
    xs = sorted(xs) if x.ticks else xs
    ys = [value for points in values.values() for value in points.values()]
    numbers = Table(
        [x.title, *values],
        [[x.spell(at), *(y.spell(points.get(at)) for points in values.values())] for at in xs],
    )
    layout = {"xaxis": _axis(x, xs), "yaxis": _axis(y, ys) | {"rangemode": "tozero"}}
    legend = {one.name: colour for one, colour in coloured} if len(drawn) > 1 else {}
    return Plot(traces, layout, numbers, legend)


def _axis(axis: Axis, values: Sequence[Any]) -> Record:
    drawn: Record = {"title": {"text": _escaped(axis.title)}}
    if not axis.ticks:
        categories = _placed(axis, values)
        return drawn | {"type": "category", "categoryarray": categories, "showgrid": False}
    drawn |= {"tickformat": axis.ticks, "range": axis.limits}
    if axis.ticks == MONTH_TICKS:
        step = next((step for step in (1, 3, 6, 12, 24) if len(values) <= 8 * step), 60)
        return drawn | {"type": "date", "dtick": f"M{step}"}
    if axis.is_log:
        decades = math.log10(_most(values) / min(filter(None, values), default=1))
        if decades > 0.7:  # any less would leave the axis without two ticks
            return drawn | {"type": "log", "dtick": "D2" if decades < 2 else 1 + decades // 7}
    return drawn | ({"dtick": 1} if axis.ticks == "~s" and _most(values) < 8 else {})


def _most(values: Iterable[float | None]) -> float:
    return max(filter(None, values), default=1)


def _placed(axis: Axis, values: Sequence[Any]) -> list[Any]:
    return list(values) if axis.ticks else [_escaped(axis.spell(value)) for value in values]


def _shortened(numbers: Table, letters: int = 22) -> list[str]:
    names = [str(row[0]) for row in numbers.rows]
    return [_escaped(name if len(name) <= letters else f"{name[:letters]}…") for name in names]


def _escaped(text: str) -> str:
    """Plotly takes some HTML tags in any label for markup, links included."""
    return html.escape(text, quote=False)
