// The facts about a call that only the repository on disk can give.
import type { MetadataFact } from "../../../runtime/index.ts";
import { isEnabled } from "../configuration.ts";
import { meaningOf } from "../functors/tools.ts";
import type { HostCall } from "../graph/calls.ts";
import type { EventContext } from "../host.ts";
import { deadlines } from "../protocol.ts";
import { commandsOf } from "./action.ts";
import { lossFacts } from "./git.ts";
import { publicationsIn } from "./repositories.ts";

export async function workspaceFacts(
  call: HostCall,
  { configuration, setting, caller }: EventContext,
): Promise<MetadataFact[]> {
  const commands = commandsOf(call, setting);
  if (!commands.some(({ command }) => /^(?:git|gh|glab)$/.test(command.name))) return [];
  const asking = { env: caller.environment, signal: AbortSignal.timeout(deadlines.lookupMilliseconds) };
  const losses = isEnabled(configuration, "irreversible") ? await lossFacts(commands, asking) : [];
  const pushes = publicationsIn(commands).filter((publication) => publication.pushes);
  if (pushes.length === 0 || !isEnabled(configuration, "secret_scan")) return losses;
  const { secretFacts } = await import("../secrets/scan.ts");
  return [...losses, ...(await secretFacts(pushes, commands, meaningOf(call, setting).shell ?? "", asking))];
}
