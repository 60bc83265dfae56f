"""A single tree as rules and as a picture."""

import io
import textwrap
import warnings
from collections.abc import Iterator

import numpy as np

from churnwatch.models.arrays import Floats, logit
from churnwatch.models.model import ChurnModel
from churnwatch.models.scorers.branches import BranchScorer, Node
from churnwatch.models.tree_paths import TreePath, walk

MAX_LEVELS = 3
# A level is left out of the picture if it would need more lines of boxes than this.
MAX_LINES = 18
# Inches for each level, and for each line of boxes.
WIDTH, HEIGHT = 3.3, 0.8
CHARACTERS = 38
NOTE = "Shares are of the training rows. Dots lead to further splits."


def tree_rules(model: ChurnModel) -> list[str] | None:
    """A rule for each leaf, the riskiest first. Every customer meets exactly one."""
    if not (nodes := _nodes(model)):
        return None
    risks = _risks(model, nodes)
    leaves = [path for path in walk(nodes, model.members[0].encoder) if not path.node.split]
    leaves.sort(key=lambda leaf: -leaf.node.risk)
    return [f"{_conditions(leaf)}: {_figures(leaf, nodes, risks)}" for leaf in leaves]


def tree_picture(model: ChurnModel) -> bytes | None:
    """A PNG of the top levels, from left to right."""
    if not (nodes := _nodes(model)):
        return None
    from matplotlib import colormaps
    from matplotlib.figure import Figure

    risks, paths = _risks(model, nodes), list(walk(nodes, model.members[0].encoder, MAX_LEVELS))
    depth = max(path.depth for path in paths)
    while depth > 1 and _lines(paths, depth) > MAX_LINES:
        depth -= 1
    lines = _lines(paths, depth)
    figure = Figure(figsize=(WIDTH * (depth + 1) + 0.5, HEIGHT * lines + 0.3), dpi=110)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.5, depth + 0.55), ylim=(lines - 0.2, -0.6))
    axes.set_axis_off()
    for path, line, children in _lay_out([path for path in paths if path.depth <= depth], lines):
        for child in children:
            axes.plot(path.depth + np.array([0, 0.5, 0.5, 1]), [line, line, child, child], color="0.55", lw=1)
        if not children and path.node.split:
            axes.plot(path.depth + np.array([0, 0.53]), [line, line], color="0.55", lw=1, linestyle=":")
        box = {"boxstyle": "round,pad=0.4", "ec": "0.4", "fc": colormaps["Oranges"](0.55 * risks[path.place])}
        text = f"{_label(path)}\n{_figures(path, nodes, risks)}"
        axes.text(path.depth, line, text, ha="center", va="center", size=9, bbox=box, parse_math=False)
    figure.text(0.01, 0.08 / figure.get_figheight(), NOTE, size=8, color="0.35")
    image = io.BytesIO()
    with warnings.catch_warnings():
        # A character that the font lacks is drawn as a box, and the rules spell it out.
        warnings.filterwarnings("ignore", "Glyph")
        figure.savefig(image, format="png", metadata={"Software": None})
    return image.getvalue()


def _nodes(model: ChurnModel) -> list[Node]:
    member, *others = model.members
    return member.scorer.nodes if not others and isinstance(member.scorer, BranchScorer) else []


def _risks(model: ChurnModel, nodes: list[Node]) -> Floats:
    """The mean probability that the model gives each node's customers."""
    risks = model.calibration.probability(logit(np.array([node.risk for node in nodes])))
    for place, node in reversed(list(enumerate(nodes))):
        if node.children and node.weight:
            risks[place] = np.average(risks[node.children], weights=[nodes[c].weight for c in node.children])
    return risks


def _conditions(leaf: TreePath) -> str:
    clauses = [f"{name} is {values.words}" for name, values in leaf.known.items()]
    return f"If {', and '.join(clauses)}" if clauses else "All customers"


def _label(path: TreePath) -> str:
    if not path.last:
        return "All customers"
    name = textwrap.wrap(path.last, CHARACTERS, max_lines=2, placeholder=" …")
    values = textwrap.wrap(path.known[path.last].words, CHARACTERS, max_lines=3 - len(name), placeholder=" …")
    return "\n".join(name + values)


def _figures(path: TreePath, nodes: list[Node], risks: Floats) -> str:
    share = path.node.weight / nodes[0].weight
    covered = f"{share:.1%}" if share >= 0.001 else "under 0.1%"
    return f"risk {risks[path.place]:.1%} ({covered} of customers)"


def _lines(paths: list[TreePath], depth: int) -> int:
    return sum(path.depth == depth or (path.depth < depth and not path.node.split) for path in paths)


def _lay_out(paths: list[TreePath], lines: int) -> Iterator[tuple[TreePath, float, list[float]]]:
    """Each box's line, and its children's. A tip has a line to itself, and a parent is centred."""
    placed: dict[int, list[float]] = {}
    for path in reversed(paths):
        children = placed.pop(path.depth + 1, [])
        lines -= not children
        line = (children[0] + children[-1]) / 2 if children else lines
        placed.setdefault(path.depth, []).append(line)
        yield path, line, children
