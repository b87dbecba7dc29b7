"""An evaluation as one HTML page that loads nothing and runs nothing."""

from base64 import b64encode
from io import BytesIO

import matplotlib
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from tagwise.evaluation import plots, tables
from tagwise.evaluation.results import Evaluation


def render_report(evaluation: Evaluation) -> str:
    pages = Environment(loader=PackageLoader("tagwise.evaluation", "."), autoescape=True, undefined=StrictUndefined)
    pages.filters["address"] = _address
    return pages.get_template("report.html").render(evaluation=evaluation, plots=plots, tables=tables)


def _address(figure: Figure) -> str:
    image = BytesIO()
    # With no date and a fixed salt, the same figures give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "tagwise"}):
        figure.savefig(image, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{b64encode(image.getvalue()).decode()}"
