"""What an agent loses to a change, going by its answers for the changed and for the healthy repository."""

import re

from blind import UNCHANGED
from cases import Case, Json

PARTS = ("skills", "agents", "hooks", "mcp", "lsp")


def healthy_answers(cases: list[Case]) -> dict[str, Json]:
    return {case["healthy"]: case["answers"] for case in cases if case["id"].endswith(f": {UNCHANGED}")}


def loss(case: Case, agent: str, healthy: Json) -> str:
    """One of "marketplace", "plugin", "file" (all parts of one kind), "item", "nothing" and "removed".

    "removed" is a loss to a change that took something away or emptied it. An author may mean that, so a finding is
    neither demanded nor false.
    """
    answer = case["answers"][agent]
    fewer = [kind for kind in PARTS if answer.get(kind, 0) < healthy.get(kind, 0)]
    if not answer["marketplace"]:
        return "marketplace"
    is_removal = re.search(r"( removed| = \[\]| = \{\})$", case["id"])
    if not answer.get("skills") and not answer.get("remote"):
        return "removed" if is_removal and not answer["errors"] else "plugin"
    if fewer and is_removal:
        return "removed"
    if any(kind not in answer for kind in fewer):
        return "file"
    # Claude Code lists no output style, theme or workflow, but says when it cannot find one.
    return "item" if fewer or (agent == "claude-code" and answer["errors"]) else "nothing"
