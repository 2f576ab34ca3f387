"""npx sasy serve -- python adk_agent.py [--async]"""

import asyncio
from typing import Any

import sasy
from scenarios import TOOLS, Script, main, protect

protect("adk")

from google.adk.agents import LlmAgent, ParallelAgent  # noqa: E402
from google.adk.models import BaseLlm, LlmResponse  # noqa: E402
from google.adk.runners import Runner  # noqa: E402
from google.adk.sessions import InMemorySessionService  # noqa: E402
from google.genai.types import Content, GenerateContentResponseUsageMetadata, Part  # noqa: E402


class ScriptedModel(BaseLlm):
    model: str = "scripted"
    script: Any

    async def generate_content_async(self, llm_request, stream=False):
        call = await self.script.reply_async(llm_request.contents[-1].model_dump_json(exclude_none=True))
        part = Part.from_function_call(name=call[0], args=call[1]) if call else Part(text="Done.")
        usage = GenerateContentResponseUsageMetadata(total_token_count=0)
        yield LlmResponse(content=Content(role="model", parts=[part]), usage_metadata=usage)


async def runner_for(scripts: list[Script]) -> Runner:
    agents = [LlmAgent(name=script.name, model=ScriptedModel(script=script), tools=TOOLS) for script in scripts]
    root = agents[0] if len(agents) == 1 else ParallelAgent(name="supervisor", sub_agents=agents)
    sessions = InMemorySessionService()
    await sessions.create_session(app_name="office", user_id="ana", session_id="today")
    return Runner(app_name="office", agent=root, session_service=sessions)


def task() -> dict:
    message = Content(role="user", parts=[Part(text="Do today's task.")])
    return {"user_id": "ana", "session_id": "today", "new_message": message}


def run(scripts: list[Script]) -> None:
    # `Runner.run` works in a new thread, which is outside the `with sasy.session` block. Without this line,
    # its tools would run unchecked.
    sasy.configure_default_session(sasy.get_current_session_id())
    for _ in asyncio.run(runner_for(scripts)).run(**task()):
        pass


async def run_async(scripts: list[Script]) -> None:
    runner = await runner_for(scripts)
    async for _ in runner.run_async(**task()):
        pass


main(run, run_async)
