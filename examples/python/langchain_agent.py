"""npx sasy serve -- python langchain_agent.py [--async]"""

import asyncio
from typing import Any
from uuid import uuid4

from scenarios import TOOLS, Call, Script, main, protect

protect("langchain")

from langchain.agents import create_agent  # noqa: E402
from langchain_core.language_models import BaseChatModel  # noqa: E402
from langchain_core.messages import AIMessage, HumanMessage  # noqa: E402
from langchain_core.outputs import ChatGeneration, ChatResult  # noqa: E402


def result_of(call: Call | None) -> ChatResult:
    calls = [{"id": str(uuid4()), "name": call[0], "args": call[1]}] if call else []
    return ChatResult(generations=[ChatGeneration(message=AIMessage("" if call else "Done.", tool_calls=calls))])


class ScriptedModel(BaseChatModel):
    script: Any

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options) -> ChatResult:
        return result_of(self.script.reply(messages[-1].text))

    async def _agenerate(self, messages, stop=None, run_manager=None, **options) -> ChatResult:
        return result_of(await self.script.reply_async(messages[-1].text))


def agent_for(script: Script):
    return create_agent(ScriptedModel(script=script), TOOLS, name=script.name)


def task() -> dict:
    return {"messages": [HumanMessage("Do today's task.")]}


def run(scripts: list[Script]) -> None:
    for script in scripts:
        agent_for(script).invoke(task())


async def run_async(scripts: list[Script]) -> None:
    await asyncio.gather(*(agent_for(script).ainvoke(task()) for script in scripts))


main(run, run_async)
