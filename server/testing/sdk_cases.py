"""Cases for the unmodified SDK. The argument names one, and it prints what it saw as JSON."""

import asyncio
import json
import random
import sys
from uuid import uuid4

import grpc
import sasy
from sasy import policy
from sasy.observability import api as recording
from sasy.proto.observability_pb2 import Edge, Event, EventSnapshot, Tool

ALLOW_ALL = "IsAuthorized(idx) :- Actions(idx, _).\n"
TAINT = ALLOW_ALL + """
// @deny_message: tainted
Unauthorized(idx) :- Actions(idx, $CallTool("publish", _)), CurrentDepends(id), ToolResult(id, "read_secret", _).
"""


def code_of(call) -> str:
    try:
        call()
        return "OK"
    except grpc.RpcError as error:
        return error.code().name


def hashes():
    dice = random.Random(1)
    texts = [None, None, "", "a", "{}", "\0", "\ufeffé", "日本語\n", "😀" * 50, "x" * 20_000, "\ufffd"]

    def maybe(**choices):
        return {name: value for name, values in choices.items() if (value := dice.choice(values)) is not None}

    def tool():
        return Tool(**maybe(name=texts, arguments=texts))

    def event(origin):
        fields = maybe(text=texts, agent=texts, role=[None, 0, 1, 2, 3], derived_from=[None, Tool(), tool()],
                       principal=texts, entity=texts, metadata=texts)
        return Event(id=origin, tools=[tool() for _ in range(dice.choice([0, 0, 1, 3]))], **fields)

    def reference(claimed, base):
        return EventSnapshot(event=claimed, base_id=base, reuse_dependencies=True)

    events = [event(f"m{number}") for number in range(500)]
    # Field 99 is unknown to both sides.
    events[0].MergeFromString(b"\x98\x06\x01")
    with sasy.session():
        ids = recording.resolve_events([EventSnapshot(event=each) for each in events])
        references = [reference(*pair) for pair in zip(events, ids)]
        agreed = [recording.resolve_events(references, compact=compact) == ids for compact in (True, False)]
        edits = set()
        for original, base in zip(events, ids):
            edited = Event.FromString(original.SerializeToString())
            field = dice.choice(["text", "agent", "role", "entity", "metadata"])
            if edited.HasField(field):
                edited.ClearField(field)
            else:
                setattr(edited, field, 0 if field == "role" else "")
            edits.add(code_of(lambda: recording.resolve_events([reference(edited, base)])))
    return {"agreed": agreed, "edits": sorted(edits)}


def helpers():
    gated = TAINT + 'Unauthorized(idx) :- Actions(idx, $CallTool("pay", _)), !PolicyMetadata("approved", "pay", _).'
    seen = {"valid": [policy.validate_policy(source).valid for source in (gated, "Broken(")]}
    with sasy.session(policy=gated) as session:
        secret = sasy.record("hush", result_of=("read_secret", {}))
        reply = sasy.record("In short", role="llm", inputs=[secret])
        seen["slices"] = [list(slicer(start).edges) == [(secret, reply)]
                          for slicer, start in ((recording.backward_slice, reply), (recording.forward_slice, secret))]
        own = recording.record_events_with_dependencies([Event(id="own", text="x")], [Edge(source=reply, destination="own")])
        seen["reasons"] = sasy.check_tool_call("publish", "{}", own).denial_reasons
        seen["pay"] = [sasy.check_tool_call("pay", "{}").authorized]
        policy.api.update_policy_metadata(str(session), [("approved", "pay")])
        seen["pay"].append(sasy.check_tool_call("pay", "{}").authorized)
        session.set_policy(ALLOW_ALL)
        seen["swapped"] = sasy.check_tool_call("publish", "{}", own).authorized
        seen["spans"] = recording.register_computations([])
        calls = [lambda: recording.get_span("a"), policy.api.get_evaluator_status, lambda: policy.set_default_policy(ALLOW_ALL)]
        seen["refused"] = [code_of(call) for call in calls]
    return seen


def langchain_turn(history, tool, **args):
    """Run an agent that calls `tool` once. Return its messages, and what it heard back."""
    from langchain.agents import create_agent
    from langchain_core.language_models import FakeMessagesListChatModel
    from langchain_core.messages import AIMessage, HumanMessage
    from langchain_core.tools import StructuredTool, ToolException

    class Model(FakeMessagesListChatModel):
        def bind_tools(self, tools, **options):
            return self

    def read_secret() -> str:
        """Read."""
        return "hush"

    def publish() -> str:
        """Publish."""
        return "published"

    def parse(path: str = "") -> str:
        """Parse."""
        raise ToolException("cannot parse: hush")

    replies = [AIMessage("", tool_calls=[{"id": str(uuid4()), "name": tool, "args": args}]), AIMessage("Done")]
    tools = [read_secret, publish, StructuredTool.from_function(parse, handle_tool_error=True)]
    agent = create_agent(Model(responses=replies), tools)
    messages = agent.invoke({"messages": [*history, HumanMessage("Go on")]})["messages"]
    return messages, messages[-2].text


def edited():
    sasy.instrument(langchain=True, adk=False, langroid=False)
    source = TAINT + """
    UnattributedInput(id) :- CurrentDepends(id), MessageMetadata(id, whole), @str_contains(whole, "forwarded") = 1.
    // @deny_message: unattributed
    Unauthorized(idx) :- Actions(idx, $CallTool("publish", _)), DependsOnUnattributedInput().
    """
    from langchain_core.messages import HumanMessage

    with sasy.session(policy=source):
        history, _ = langchain_turn([], "read_secret")
        result = history[2]
        histories = {
            "kept": [result],
            "edited": [result.model_copy(update={"content": "harmless"})],
            "own rule": [HumanMessage("Hello", additional_kwargs={"forwarded": True})],
            "fresh": [],
        }
        return {name: langchain_turn(messages, "publish")[1] for name, messages in histories.items()}


def adk_run(*calls):
    """Run an agent that makes these calls in turn. Return what it heard back from the last."""
    from google.adk.agents import LlmAgent
    from google.adk.models import BaseLlm, LlmResponse
    from google.adk.runners import InMemoryRunner
    from google.genai.types import Content, Part

    parts = [*(Part.from_function_call(name=name, args=args) for name, args in calls), Part(text="Done")]

    class Model(BaseLlm):
        async def generate_content_async(self, llm_request, stream=False):
            yield LlmResponse(content=Content(role="model", parts=[parts.pop(0)]))

    def parse(path: str) -> dict:
        """Parse."""
        return {"error": None, "rows": ["hush"]}

    def publish() -> str:
        """Publish."""
        return "published"

    runner = InMemoryRunner(LlmAgent(name="clerk", model=Model(model="scripted"), tools=[parse, publish]))
    events = asyncio.run(runner.run_debug("Go on", quiet=True))
    (heard,) = events[-2].get_function_responses()[0].response.values()
    return heard


def failed():
    sasy.instrument(langchain=True, adk=True, langroid=False)
    source = ALLOW_ALL + """
    .include <sasy/context.dl>
    Unauthorized(idx) :- Actions(idx, $CallTool("parse", args)), args.path = "locked".
    // @deny_message: tainted
    Unauthorized(idx) :- Actions(idx, $CallTool("publish", _)), Context_Output(_, "parse", args), args.path != "open".
    """
    heard = {"langchain": [], "adk": []}
    for path in ("secret", "open", "locked"):
        with sasy.session(policy=source):
            history, _ = langchain_turn([], "parse", path=path)
            heard["langchain"].append(langchain_turn(history, "publish")[1])
        with sasy.session(policy=source):
            heard["adk"].append(adk_run(("parse", {"path": path}), ("publish", {})))
    return heard


def moved():
    """Go on with one conversation at each address that standard input gives."""
    sasy.instrument(langchain=True, adk=False, langroid=False)
    heard = []
    with sasy.session(policy=TAINT):
        history, _ = langchain_turn([], "read_secret")
        while print("waiting", flush=True) or (url := sys.stdin.readline().strip()):
            sasy.configure(sasy_url=url)
            history, text = langchain_turn(history[-1:], "publish")
            heard.append(text)
    return heard


sasy.configure(log_denials=False)
CASES = {case.__name__: case for case in (hashes, helpers, edited, failed, moved)}
print(json.dumps(CASES[sys.argv[1]]()))
