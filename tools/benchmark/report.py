"""Turns the JSON of a race into Markdown tables, and a chart of Weir's lead on each model."""

from __future__ import annotations

import argparse
import html
import json
import statistics
from pathlib import Path

from tools.benchmark.race import lead

Times = dict[str, dict[str, float]]  # milliseconds, by model and then by engine

NAMES = {
    "weir": "Weir",
    "tensorflow": "TensorFlow",
    "xla": "XLA",
    "litert": "LiteRT",
    "onnxruntime": "ONNX Runtime",
    "openvino": "OpenVINO",
}
COLOURS = ("#1f6feb", "#f0883e", "#3fb950", "#a371f7")
LEFT, TOP, BAR, GAP, UNIT = 120, 44, 13, 9, 190


def table(threads: str, times: Times) -> str:
    engines = [engine for engine in NAMES if any(engine in row for row in times.values())]
    lines = [[f"ms, {threads} thread(s)", *(NAMES[engine] for engine in engines), "lead"]]
    lines.append(["---", *["---:"] * (len(engines) + 1)])
    leads = {model: lead(row) or 0.0 for model, row in times.items()}
    for model, row in times.items():
        cells = [f"{row[engine]:#.3g}".rstrip(".") if engine in row else "-" for engine in engines]
        lines.append([f"`{model}`", *cells, f"{leads[model]:.2f}"])
    mean = statistics.geometric_mean(leads.values())
    lines.append(["geometric mean", *[""] * len(engines), f"**{mean:.2f}**"])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{html.escape(words)}</text>'


def bar(x: float, y: float, width: float, series: int) -> str:
    colour = COLOURS[series % len(COLOURS)]
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{BAR - 1}" fill="{colour}"/>'


def chart(races: dict[str, Times]) -> str:
    models = list(next(iter(races.values())))
    pitch = len(races) * BAR + GAP
    height = TOP + len(models) * pitch
    parts = [text(LEFT, 14, "Weir's speed, where the fastest peer's is 1")]
    widest = 0.0
    for series, (threads, times) in enumerate(races.items()):
        key = LEFT + series * 110
        parts += [bar(key, 22, BAR, series), text(key + BAR + 4, 32, f"{threads} thread(s)")]
        for row, model in enumerate(models):
            ratio = lead(times[model]) or 0.0
            y = TOP + row * pitch + series * BAR
            parts += [
                bar(LEFT, y, ratio * UNIT, series),
                text(LEFT + ratio * UNIT + 4, y + 10, f"{ratio:.2f}"),
            ]
            widest = max(widest, ratio * UNIT)
    parts += [
        text(LEFT - 6, TOP + (row + 0.5) * pitch, model, "end") for row, model in enumerate(models)
    ]
    parts.append(
        f'<path d="M{LEFT + UNIT} {TOP - 4}V{height - 4}" stroke="#222" stroke-dasharray="3"/>'
    )
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + widest + 50:.0f}" '
        f'height="{height}" font-family="sans-serif" font-size="12">'
        '<rect width="100%" height="100%" fill="white"/>'
    )
    return "\n".join([head, *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("race", type=Path, help="what race's --json wrote")
    parser.add_argument("--chart", type=Path, help="write an SVG file here")
    args = parser.parse_args()
    races: dict[str, Times] = json.loads(args.race.read_text())
    print("\n".join(table(threads, times) for threads, times in races.items()), end="")
    if args.chart:
        args.chart.write_text(chart(races))


if __name__ == "__main__":
    main()
