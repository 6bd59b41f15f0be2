"""The README's chart: how many times faster or slower than its peer each headline row ran."""

import math
from collections.abc import Sequence
from html import escape

import segfast

from . import report
from .harness import Amount, Row, Run

# No background, and only mid-tones, which have about 4:1 contrast on both white and near-black.
INK, FASTER, SLOWER = "#737c87", "#2f81d8", "#c4692b"
WIDTH, LEFT, RIGHT, TOP, ROW_HEIGHT = 820, 370, 700, 58, 42


def draw(run: Run, results: Sequence[tuple[Row, Sequence[Amount]]]) -> str:
    speedups = [1 / report.ratio(result) for _, result in results]
    # Bars grow from 1× on a logarithmic axis, so twice as slow is as long as twice as fast.
    low, high = math.log10(min(*speedups, 1)), math.log10(max(*speedups, 10))
    bottom = TOP + ROW_HEIGHT * len(results)

    def x(speedup: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log10(speedup) - low) / (high - low)

    title = "segfast beside its peers"
    parts = [_text(8, 22, title, 'font-size="17" font-weight="bold"')]
    for power in range(math.ceil(low), math.floor(high) + 1):
        at, opacity = x(10.0**power), 0.25 if power else 1
        parts += [
            f'<path d="M{at:.1f} {TOP - 6}V{bottom}" stroke="{INK}" opacity="{opacity}"/>',
            _text(at, TOP - 12, _tick(power), 'font-size="12" text-anchor="middle"'),
        ]
    for i, ((row, (ours, theirs)), speedup) in enumerate(zip(results, speedups, strict=True)):
        y = TOP + ROW_HEIGHT * i
        start, end = sorted([x(1), x(speedup)])
        colour = FASTER if speedup >= 1 else SLOWER
        peer = row.peer.replace("`", "")
        times = f"segfast: {report.amount(ours)}; {peer}: {report.amount(theirs)}"
        parts += [
            _text(8, y + 15, row.headline, 'font-weight="bold"'),
            _text(8, y + 31, times, 'font-size="12"'),
            f'<rect x="{start:.1f}" y="{y + 8}" width="{end - start:.1f}" height="20"'
            f' fill="{colour}"/>',
            _text(end + 6, y + 23, report.in_words(speedup), f'font-weight="bold" fill="{colour}"'),
        ]
    footer = f"One thread, {report.processor()}, {segfast.build_info()['simd']}. Logarithmic axis."
    if run.quick:
        footer += " Quick run: quote nothing."
    parts.append(_text(8, bottom + 20, footer, 'font-size="12"'))
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 30}"'
        f' viewBox="0 0 {WIDTH} {bottom + 30}" role="img" font-family="sans-serif"'
        f' font-size="14" fill="{INK}">'
    )
    return "\n".join([opening, f"<title>{title}</title>", *parts, "</svg>\n"])


def _tick(power: int) -> str:
    return f"{10 ** abs(power):,}× {'faster' if power > 0 else 'slower'}" if power else "the same"


def _text(x: float, y: float, words: str, attributes: str) -> str:
    return f'<text x="{x:.1f}" y="{y}" {attributes}>{escape(words, quote=False)}</text>'
