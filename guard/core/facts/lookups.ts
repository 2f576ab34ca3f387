import { setMaxListeners } from "node:events";
import type { MetadataFact } from "../../../runtime/index.ts";
import { isEnabled } from "../configuration.ts";
import type { HostCall } from "../graph/calls.ts";
import type { EventContext } from "../host.ts";
import { PackageCaches } from "../packages/caches.ts";
import { managerOf } from "../packages/managers.ts";
import { deadlines } from "../protocol.ts";
import { commandsOf, localFacts } from "./action.ts";
import { publicationsIn, repositoryFacts, Visibilities } from "./repositories.ts";

const visibilityMilliseconds = 5_000;

/** Gathers the facts about a call, and remembers what it learnt from outside. */
export class Lookups {
  readonly #packages = new PackageCaches();
  readonly #visibilities = new Visibilities();

  async factsAbout(call: HostCall, context: EventContext): Promise<MetadataFact[]> {
    const { configuration, setting, caller } = context;
    const { environment } = caller;
    const commands = commandsOf(call, setting);
    const publications = publicationsIn(commands);
    let facts = [...localFacts(call, context), ...repositoryFacts(publications)];

    if (publications.length > 0 && isEnabled(configuration, "public_push")) {
      const asking = { env: environment, signal: AbortSignal.timeout(visibilityMilliseconds) };
      facts = facts.concat(await this.#visibilities.factsAbout(publications, asking));
    }
    if (commands.some(managerOf) && isEnabled(configuration, "supply_chain")) {
      const { packageFacts } = await import("../packages/facts.ts");
      const signal = AbortSignal.timeout(deadlines.lookupMilliseconds);
      setMaxListeners(0, signal);
      const lookup = { configuration, environment, home: setting.home, signal };
      facts = facts.concat(await packageFacts(commands, lookup, this.#packages));
    }
    return facts;
  }
}
