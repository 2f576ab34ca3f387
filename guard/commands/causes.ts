// Finds the messages behind a logged decision, by proving its rules again on the stored session.
import { join } from "node:path";
import { fileStore } from "../../adapters/file/index.ts";
import { createExplainer, type PolicyExplainer } from "../../compiler/index.ts";
import { readText } from "../../frame/files.ts";
import { withOwnFunctors } from "../../frame/functors.ts";
import type { SessionEvent } from "../../runtime/index.ts";
import { nameOfMessage } from "../core/approvals/wording.ts";
import type { LoggedDecision } from "../core/decisions.ts";
import { ExpiringCache } from "../core/expiring.ts";
import { Ledger } from "../core/graph/ledger.ts";
import { builtInPolicySource } from "../core/paths.ts";
import { stateFiles } from "../core/protocol.ts";
import { functors as shipped } from "../index.ts";
import type { ExplainedReason } from "./report.ts";

export class Causes {
  readonly #home: string;
  readonly #explainers = new ExpiringCache<PolicyExplainer>(Number.POSITIVE_INFINITY, 8);
  readonly #sessions = new ExpiringCache<SessionEvent[]>(Number.POSITIVE_INFINITY, 4);

  constructor(home: string) {
    this.#home = home;
  }

  /** Throws if the decision can no longer be retraced. */
  async of({ session, check, reasons, policy }: LoggedDecision): Promise<ExplainedReason[]> {
    if (reasons.every(({ rule }) => !rule)) return [...reasons];
    const explainer = await this.#explainers.remember(policy ?? "", async () =>
      createExplainer(policy ? readText(policy) : builtInPolicySource, { file: policy }),
    );
    const events = await this.#eventsOf(session);
    const at = events.findLastIndex((event) => event.type === "check" && event.inputs.includes(check));
    const line = events[at];
    if (line?.type !== "check") throw new Error("the session file no longer holds this check");
    if (line.policy !== explainer.hash) throw new Error("the policy has changed since");
    const functors = await withOwnFunctors(policy ?? "", explainer.functors, shipped);

    const [explained] = explainer.explain(events, { at, functors }).actions;
    const ledger = new Ledger(events.filter((event) => event.type === "message"));
    return reasons.map((reason) => {
      const findings = (explained?.findings ?? []).filter(({ message }) => message === reason.message);
      const ids = new Set(findings.flatMap(({ paths }) => paths.flatMap((path) => path.messages[0] ?? [])));
      const causes = [...ids].flatMap((id) => {
        const entry = ledger.withId(id);
        // A message that only joins others explains nothing. No text is shown, since it may be a secret.
        const isJoin = entry?.content.role === "system" && !entry.content.text;
        return entry && !isJoin ? [{ id, summary: nameOfMessage(entry) }] : [];
      });
      return { ...reason, causes };
    });
  }

  #eventsOf(session: string): Promise<SessionEvent[]> {
    return this.#sessions.remember(session, async () => {
      // The daemon may be in the middle of a line.
      const store = fileStore(join(this.#home, stateFiles.sessions), { onNotice: () => undefined });
      return ((await store.read(session)) ?? []).filter(Boolean).map((line) => JSON.parse(line));
    });
  }
}
