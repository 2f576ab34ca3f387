// Where Claude Code keeps the transcripts that belong with a conversation's own.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { AgentFile } from "../../../core/graph/agents.ts";
import { objectOf, parseJson, stringOf } from "../../../core/json.ts";

export function agentFolder(transcript: string): string {
  return join(transcript.replace(/\.jsonl$/, ""), "subagents");
}

export function agentFiles(transcript: string): AgentFile[] {
  const folder = agentFolder(transcript);
  if (!existsSync(folder)) return [];
  const stems = readdirSync(folder, { recursive: true, encoding: "utf8" }).flatMap(
    (name) => /^((?:.*\/)?agent-[^/]+?)\.(?:jsonl|meta\.json)$/.exec(name)?.[1] ?? [],
  );
  return [...new Set(stems)].map((stem) => {
    const details = join(folder, `${stem}.meta.json`);
    const { toolUseId } = objectOf(existsSync(details) && parseJson(readFileSync(details, "utf8")));
    return {
      agent: basename(stem).slice("agent-".length),
      file: join(folder, `${stem}.jsonl`),
      spawnedBy: stringOf(toolUseId),
    };
  });
}

/** A fork copies the conversation's transcript, and leaves those of its sub-agents with the original. */
export function inheritedAgentFile(transcript: string, agent: string): string | undefined {
  const folder = dirname(transcript);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .map((name) => join(folder, name, "subagents", `agent-${basename(agent)}.jsonl`))
    .find((file) => existsSync(file));
}

export function siblingTranscript(transcript: string, session: string): string {
  return join(dirname(transcript), `${basename(session)}.jsonl`);
}

/** The other transcripts of the project that hold the record, oldest first. Only the newest are searched. */
export function transcriptsWith(uuid: string, transcript: string): string[] {
  const folder = dirname(transcript);
  return readdirSync(folder)
    .filter((name) => name.endsWith(".jsonl") && name !== basename(transcript))
    .map((name) => ({ file: join(folder, name), stats: statSync(join(folder, name)) }))
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)
    .slice(0, 50)
    .filter(
      ({ file, stats }) => stats.isFile() && readFileSync(file).includes(`"uuid":${JSON.stringify(uuid)}`),
    )
    .sort((a, b) => a.stats.birthtimeMs - b.stats.birthtimeMs)
    .map(({ file }) => file);
}
