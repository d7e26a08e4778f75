"""An audit as one HTML page, which escapes all text, runs no script and fetches nothing."""

import math

from jinja2 import Environment, StrictUndefined

from figlang.audit.gaps import largest
from figlang.audit.prompts import DATA
from figlang.audit.report import MEASURES, Report


def page(report: Report) -> str:
    plots = {name: [largest(report.gaps(name, axis)) for axis in report.axes] for name in MEASURES}
    widest = max(max(gap.high, -gap.low) for found in plots.values() for gap in found)
    reach = math.ceil(10 * widest) / 10
    templates = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = templates.from_string((DATA / "page.html").read_text(encoding="utf-8"))
    return template.render(summary=report.summary, report=report.to_dict(), plots=plots, reach=reach)
