"""npx sasy serve -- python langroid_agent.py [--async]"""

import asyncio
import inspect
import json
from collections.abc import Callable

import tiktoken
from scenarios import TOOLS, Call, Script, main, protect

# Langroid downloads a tokenizer as it is imported. A scripted model can do with one that counts bytes.
BYTES = {bytes([byte]): byte for byte in range(256)}
tiktoken.encoding_for_model = lambda _: tiktoken.Encoding("bytes", pat_str=".", mergeable_ranks=BYTES, special_tokens={})

protect("langroid")

import langroid  # noqa: E402
from langroid.language_models.mock_lm import MockLMConfig  # noqa: E402
from langroid.utils.configuration import settings  # noqa: E402
from pydantic import create_model  # noqa: E402

settings.quiet = True


def tool_message_for(function: Callable[..., dict]) -> type[langroid.ToolMessage]:
    fields = {name: (field.annotation, ...) for name, field in inspect.signature(function).parameters.items()}

    class Handled(langroid.ToolMessage):
        request: str = function.__name__
        purpose: str = function.__doc__ or ""

        def handle(self) -> str:
            return json.dumps(function(**{name: getattr(self, name) for name in fields}))

        # Without this, an async agent checks each call twice, and the first check would spend an approval.
        async def handle_async(self) -> str:
            return self.handle()

    return create_model(function.__name__, __base__=Handled, **fields)


def text_of(call: Call | None) -> str:
    return json.dumps({"request": call[0], **call[1]}) if call else "DONE"


def task_for(script: Script) -> langroid.Task:
    async def reply_async(message: str) -> str:
        return text_of(await script.reply_async(message))

    model = MockLMConfig(response_fn=lambda message: text_of(script.reply(message)), response_fn_async=reply_async)
    agent = langroid.ChatAgent(langroid.ChatAgentConfig(name=script.name, llm=model))
    agent.enable_message([tool_message_for(function) for function in TOOLS])
    return langroid.Task(agent, interactive=False, config=langroid.TaskConfig(enable_loggers=False))


def run(scripts: list[Script]) -> None:
    for script in scripts:
        task_for(script).run("Do today's task.")


async def run_async(scripts: list[Script]) -> None:
    await asyncio.gather(*(task_for(script).run_async("Do today's task.") for script in scripts))


main(run, run_async)
