"""Drives an engine through the unmodified SDK. The arguments name a measurement, which prints JSON."""

import asyncio
import json
import statistics
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import sasy
from sasy.config import get_async_stub, get_config, get_stub
from sasy.observability.api import resolve_events
from sasy.proto import policy_engine_pb2 as policies
from sasy.proto.observability_pb2 import Computations, Edge, Event, EventSnapshot, Role, Tool
from sasy.proto.observability_pb2_grpc import ObservabilityStub
from sasy.proto.policy_engine_pb2_grpc import PolicyEngineStub
from sasy.reference_monitor import check_tool_call_async

POLICY = Path(__file__).with_name("policy.dl").read_text()
OUTPUT = "const value = compute(input); // a line of a file, or of a log\n" * 16
READ = ("Read", json.dumps({"file_path": "src/main.ts"}))
PUSH = ("Bash", json.dumps({"command": "git push origin main"}))
FETCH = ("WebFetch", json.dumps({"url": "https://docs.example/page"}))
IS_REFERENCE = "--reference" in sys.argv


@contextmanager
def session(policy=POLICY):
    with sasy.session(policy=None if IS_REFERENCE else policy) as handle:
        if IS_REFERENCE:
            scope = policies.PolicyScope(session=policies.SessionTarget(session_id=str(handle)))
            request = policies.SetPolicyRequest(bind_profile_name="security", scope=scope)
            reply = get_stub(PolicyEngineStub).SetPolicy(request, metadata=get_config().get_metadata())
            assert reply.accepted, reply
        yield str(handle)


def history(length: int) -> str:
    """Record calls and their results, one of them a fetch, and return the last ID."""
    latest = sasy.record("Mend the build", role="user")
    for first in range(1, length, 500):
        batch = []
        for number in range(first, min(first + 500, length)):
            name, arguments = FETCH if number <= 2 else READ
            call = Tool(name=name, arguments=arguments)
            fields = {"role": Role.LLM, "tools": [call]} if number % 2 else {"role": Role.AGENT, "text": OUTPUT, "derived_from": call}
            event = Event(id=f"m{number}", **fields)
            batch.append(EventSnapshot(event=event, dependencies=[Edge(source=latest, destination=event.id)]))
            latest = event.id
        latest = resolve_events(batch)[-1]
    return latest


def check(call, latest: str) -> None:
    result = sasy.check_tool_call(*call, [latest])
    # The reference engine's policy is its own, and only the read's verdict is known.
    assert result.authorized == (call is READ) or (IS_REFERENCE and call is PUSH), result


def latency(length: int, sessions: int, rounds: int):
    """Median microseconds. Each round records a message, then makes the other calls in an order that rotates."""
    samples = {"empty": [], "allowed": [], "denied": [], "recording": []}

    def timed(name, call):
        start = time.perf_counter()
        result = call()
        samples[name].append(1e6 * (time.perf_counter() - start))
        return result

    # The first session warms both sides up.
    for is_warm, count in [(False, 1_000)] + [(True, rounds)] * sessions:
        with session() as name:
            latest = history(length if is_warm else 100)
            check(PUSH, latest)
            stub, headers = get_stub(ObservabilityStub), get_config().get_metadata()
            calls = [
                ("empty", lambda: stub.RegisterComputations(Computations(session_id=name), metadata=headers)),
                ("allowed", lambda: check(READ, latest)),
                ("denied", lambda: check(PUSH, latest)),
            ]
            # A slow engine gets fewer rounds.
            end = time.perf_counter() + count / 60
            for turn in range(count):
                if time.perf_counter() > end:
                    break
                latest = timed("recording", lambda: sasy.record(OUTPUT, inputs=[latest], result_of=READ))
                for kind, call in calls[turn % 3:] + calls[:turn % 3]:
                    timed(kind, call)
        if not is_warm:
            for values in samples.values():
                values.clear()
    return {kind: statistics.median(values) for kind, values in samples.items()}


async def throughput(clients: int, seconds: int):
    """Calls a second, with each client in a session of its own and one call under way."""
    barrier = asyncio.Barrier(clients)
    counts = {"empty": 0, "checks": 0}

    async def client():
        with session() as name:
            latest = history(100)
            headers = get_config().get_metadata()

            async def empty():
                await get_async_stub(ObservabilityStub).RegisterComputations(Computations(session_id=name), metadata=headers)

            async def checked():
                result = await check_tool_call_async(*PUSH, [latest])
                assert IS_REFERENCE or not result.authorized

            for kind, call in [(None, checked), ("empty", empty), ("checks", checked)]:
                await barrier.wait()
                end = time.perf_counter() + seconds
                while time.perf_counter() < end:
                    await call()
                    if kind:
                        counts[kind] += 1
            await barrier.wait()

    await asyncio.gather(*(client() for _ in range(clients)))
    return {kind: count / seconds for kind, count in counts.items()}


def new_policies(count: int):
    """Microseconds from the upload of a policy that the server has never seen to its first verdict."""
    times = []
    for _ in range(count):
        start = time.perf_counter()
        with session(f'{POLICY}Unauthorized(idx) :- Actions(idx, $CallTool("{uuid4()}", _)).'):
            check(READ, sasy.record("Mend the build", role="user"))
            times.append(1e6 * (time.perf_counter() - start))
    return times


def finished_sessions(count: int):
    for _ in range(count):
        with session():
            check(PUSH, history(10))


name, *numbers = [word for word in sys.argv[1:] if not word.startswith("--")]
sasy.configure(log_denials=False)
result = {each.__name__: each for each in (latency, throughput, new_policies, finished_sessions)}[name](*map(int, numbers))
print(json.dumps(asyncio.run(result) if asyncio.iscoroutine(result) else result))
