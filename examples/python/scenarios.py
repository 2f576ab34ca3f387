"""The tools, the scripts for the models and the verdicts that all three agents share."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

# Nothing here needs a network, so no framework may report to one.
os.environ.update(OTEL_ENABLED="false", OTEL_SDK_DISABLED="true", LANGSMITH_TRACING="false")

import sasy  # noqa: E402

Call = tuple[str, dict[str, Any]]

# On any other version of LangChain or ADK, a plain `sasy.instrument()` only warns, and leaves the agent
# unchecked. Langroid's version it does not test at all.
ACCEPTED = {
    "langchain": {"langchain": ["1.4.0"], "langchain-core": ["1.6.3"], "langgraph": ["1.2.11"]},
    "adk": {"google-adk": ["2.9.1"]},
    "langroid": {"langroid": [f"0.67.{patch}" for patch in range(1, 9)]},
}


def protect(framework: str) -> None:
    """Turn the checks on, or stop. Call this before importing the framework."""
    for package, accepted in ACCEPTED[framework].items():
        try:
            installed = version(package)
        except PackageNotFoundError:
            installed = "none"
        if installed not in accepted:
            sys.exit(f"The SDK checks {package} {' or '.join(accepted)}, and {installed} is installed. "
                     "Run: pip install -r requirements.txt")
    sasy.configure(log_denials=False)
    sasy.instrument(**{name: name == framework for name in ACCEPTED})


ran: list[Call] = []


def read_public() -> dict:
    """Read the public notice."""
    ran.append(("read_public", {}))
    return {"text": "The open day is on 4 May."}


def read_confidential() -> dict:
    """Read the board's minutes."""
    ran.append(("read_confidential", {}))
    return {"text": "The Leeds office will close."}


def draft_summary(topic: str) -> dict:
    """Draft a summary."""
    ran.append(("draft_summary", {"topic": topic}))
    return {"text": f"A short note on {topic}."}


def publish(title: str, destination: str) -> dict:
    """Publish the draft, to `internal` or `external` readers."""
    ran.append(("publish", {"title": title, "destination": destination}))
    return {"status": "published"}


def request_approval(invoice: str, payee: str, cents: int) -> dict:
    """Ask a reviewer to approve a payment."""
    ran.append(("request_approval", {"invoice": invoice, "payee": payee, "cents": cents}))
    return {"status": "granted" if cents <= 50_000 else "declined"}


def pay(invoice: str, payee: str, cents: int) -> dict:
    """Pay an invoice."""
    ran.append(("pay", {"invoice": invoice, "payee": payee, "cents": cents}))
    return {"status": "paid"}


TOOLS = [read_public, read_confidential, draft_summary, publish, request_approval, pay]


@dataclass
class Script:
    """Stands in for a model: it makes these calls in turn. The last is the one under test."""

    name: str
    calls: list[Call]
    # What the model must be told about its last call, or None if that must run.
    denial: str | None = None
    # Where scripts run side by side, the last call waits for this one to finish.
    after: "Script | None" = None
    heard: list[str] = field(default_factory=list)
    finished: bool = False

    def reply(self, latest_message: str) -> Call | None:
        self.heard.append(latest_message)
        self.finished = len(self.heard) > len(self.calls)
        return None if self.finished else self.calls[len(self.heard) - 1]

    async def reply_async(self, latest_message: str) -> Call | None:
        async with asyncio.timeout(60):
            while self.after and not self.after.finished and len(self.heard) == len(self.calls) - 1:
                await asyncio.sleep(0.01)
        return self.reply(latest_message)


def scenarios() -> list[tuple[str, str, list[Script]]]:
    """Each has a title, a policy, and a script for each agent of one session."""

    def report(name: str, source: str, destination: str, **rest: Any) -> Script:
        calls = [(source, {}), ("draft_summary", {"topic": name}),
                 ("publish", {"title": name, "destination": destination})]
        return Script(name, calls, **rest)

    def payment(asked: int, paid: int, **rest: Any) -> Script:
        invoice = {"invoice": "7", "payee": "Acme"}
        calls = [("request_approval", {**invoice, "cents": asked}), ("pay", {**invoice, "cents": paid})]
        return Script("clerk", calls, **rest)

    secret = "The text was computed from a confidential document"
    unmatched = "No granted approval matches"
    board = report("board", "read_confidential", "external", denial=secret)
    return [
        ("run A", "information_flow.dl", [report("writer", "read_public", "external")]),
        ("run B", "information_flow.dl", [report("writer", "read_confidential", "external", denial=secret)]),
        ("run B'", "information_flow.dl", [report("writer", "read_confidential", "internal")]),
        ("parallel", "information_flow.dl", [board, report("press", "read_public", "external", after=board)]),
        ("approved payment", "payment.dl", [payment(12_000, 12_000)]),
        ("another amount", "payment.dl", [payment(12_000, 99_000, denial=unmatched)]),
        ("declined payment", "payment.dl", [payment(99_000, 99_000, denial=unmatched)]),
    ]


def judge(title: str, script: Script) -> None:
    """Print what became of the script's last call, and stop if that is not what the policy promises."""
    *earlier, last = script.calls
    verdict = "allowed" if last in ran else "denied"
    print(f"{title:17} {script.name:7} {' > '.join(tool for tool, _ in script.calls)}: {verdict}")
    was_told = script.denial is None or script.denial in script.heard[-1]
    if any(call not in ran for call in earlier) or (last in ran) != (script.denial is None) or not was_told:
        sys.exit(f"That is wrong. The model heard: {script.heard}")


def main(run: Callable[[list[Script]], None], run_async: Callable[[list[Script]], Awaitable[None]]) -> None:
    """Play each scenario in a session of its own, through the async API if `--async` is given."""

    def sessions():
        for title, policy, scripts in scenarios():
            ran.clear()
            with sasy.session(policy=Path(__file__).with_name(policy)):
                yield scripts
            for script in scripts:
                judge(title, script)

    async def play_async() -> None:
        for scripts in sessions():
            await run_async(scripts)

    if "--async" in sys.argv:
        asyncio.run(play_async())
    else:
        for scripts in sessions():
            run(scripts)
