"""An evaluation as one HTML page that loads nothing, and runs only the script that draws its plots."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from tagwise.evaluation import plots, tables
from tagwise.evaluation.results import Evaluation

_SCRIPTS = "console/vendor/chart.js", "evaluation/report.js"


def render_report(evaluation: Evaluation) -> str:
    script = ";\n".join(files("tagwise").joinpath(name).read_text("utf-8") for name in _SCRIPTS)
    digest = b64encode(sha256(script.encode()).digest()).decode()
    pages = Environment(loader=PackageLoader("tagwise.evaluation", "."), autoescape=True, undefined=StrictUndefined)
    page = pages.get_template("report.html")
    return page.render(evaluation=evaluation, plots=plots, tables=tables, script=script, digest=digest)
