// The facts about a call that only the repository on disk can give.
import type { MetadataFact } from "../../runtime/index.ts";
import { isEnabled } from "../configuration.ts";
import { shellTextOf } from "../functors/tools.ts";
import type { Call } from "../graph/calls.ts";
import { deadlines } from "../protocol.ts";
import { commandsOf, type Occasion } from "./action.ts";
import { lossFacts } from "./git.ts";
import { publicationsIn } from "./repositories.ts";

export async function workspaceFacts(
  call: Call,
  { configuration, setting, caller }: Occasion,
): Promise<MetadataFact[]> {
  const commands = commandsOf(call, setting);
  if (!commands.some(({ command }) => /^(?:git|gh|glab)$/.test(command.name))) return [];
  const asking = { env: caller.environment, signal: AbortSignal.timeout(deadlines.lookupMilliseconds) };
  const losses = isEnabled(configuration, "irreversible") ? await lossFacts(commands, asking) : [];
  const pushes = publicationsIn(commands).filter((publication) => publication.pushes);
  if (pushes.length === 0 || !isEnabled(configuration, "secret_scan")) return losses;
  const { secretFacts } = await import("../secrets/scan.ts");
  return [
    ...losses,
    ...(await secretFacts(pushes, commands, shellTextOf(call.tool, call.args) ?? "", asking)),
  ];
}
