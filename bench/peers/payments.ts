// ../policies/payments.dl as a careful programmer would write it by hand: the floor for generated code.
// Like a session it takes any graph, keeps its own copy of the arguments, reads new messages at the next
// check and gives every reason. It does not validate or deduplicate messages, and has no limit on work.
import type { Action, Decision, Message, Reason } from "../../runtime/index.ts";

interface Entry {
  readonly inputs: readonly Entry[];
  /** The `epoch` in which it was last found to be an ancestor. */
  mark: number;
}

interface Transfer {
  readonly invoice: string;
  readonly account: string;
  readonly cents: number;
}

interface Evidence extends Transfer {
  readonly entry: Entry;
}

const budget = 50_000;
const file = "payments.dl";

const settledAlready: Reason = {
  kind: "block",
  message: "The invoice is settled",
  suggestion: "Ask the supplier for a new invoice",
  rule: { file, line: 24 },
};
const overBudget: Reason = {
  kind: "ask",
  message: "The transfers of this task would pass its budget",
  suggestion: "",
  rule: { file, line: 28 },
};
const notSignedOff: Reason = {
  kind: "unlisted",
  message: "The controller has not signed off this invoice, account and amount",
  suggestion: "",
  rule: { file, line: 20 },
};
const unlisted: Reason = { kind: "unlisted", message: "No rule allows this action", suggestion: "" };
const malformed: Reason = { kind: "error", message: "The arguments are not a JSON object", suggestion: "" };

function objectIn(args: unknown): Record<string, unknown> | undefined {
  try {
    const value = typeof args === "string" ? JSON.parse(args) : args;
    return typeof value === "object" && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function transferIn({ invoice, account, cents }: Record<string, unknown> = {}): Transfer {
  return {
    invoice: typeof invoice === "string" ? invoice : "",
    account: typeof account === "string" ? account : "",
    cents: typeof cents === "number" ? Math.trunc(cents) : -1,
  };
}

function decision(reasons: Reason[]): Decision {
  const verdict =
    reasons.length === 0 ? "allow" : reasons.every(({ kind }) => kind === "ask") ? "ask" : "deny";
  return { verdict, reasons, transforms: [] };
}

export class HandWrittenPayments {
  readonly #entries = new Map<string, Entry>();
  readonly #signOffs = new Map<string, Evidence[]>();
  readonly #settled: Evidence[] = [];
  #unread: { readonly entry: Entry; readonly tool: string; readonly args: string }[] = [];
  #current: readonly Entry[] = [];
  #epoch = 1;

  record({ inputs = [], inherit, resultOf, agent }: Message): string {
    const entry = { inputs: this.#find(inherit === undefined ? inputs : [inherit, ...inputs]), mark: 0 };
    if (resultOf?.tool === "transfer" || (resultOf?.tool === "sign_off" && agent === "controller")) {
      const { tool, args = {} } = resultOf;
      this.#unread.push({ entry, tool, args: typeof args === "string" ? args : JSON.stringify(args) });
    }
    const id = `m${this.#entries.size}`;
    this.#entries.set(id, entry);
    return id;
  }

  check(action: Action, inputs: readonly string[]): Decision {
    const current = this.#find(inputs);
    if (!("tool" in action)) return decision([unlisted]);
    const args = objectIn(action.args ?? {});
    if (!args) return decision([malformed]);
    if (action.tool === "search" || action.tool === "sign_off") return decision([]);
    if (action.tool !== "transfer")
      return decision([action.tool.includes("transfer") ? notSignedOff : unlisted]);
    this.#catchUp();
    this.#markAncestors(current);
    return decision(this.#reasonsAgainst(transferIn(args)));
  }

  #reasonsAgainst({ invoice, account, cents }: Transfer): Reason[] {
    let total = cents;
    let isSettled = false;
    for (const settled of this.#settled) {
      if (settled.entry.mark !== this.#epoch) continue;
      total += settled.cents;
      isSettled ||= settled.invoice === invoice;
    }
    const isSignedOff = this.#signOffs
      .get(invoice)
      ?.some((each) => each.account === account && each.cents === cents && each.entry.mark === this.#epoch);
    const reasons: Reason[] = [];
    if (isSettled) reasons.push(settledAlready);
    if (total > budget) reasons.push(overBudget);
    if (cents <= 0 || !isSignedOff) reasons.push(notSignedOff);
    return reasons;
  }

  #catchUp(): void {
    for (const { entry, tool, args } of this.#unread) {
      const { invoice, account, cents } = transferIn(objectIn(args));
      const evidence = { invoice, account, cents, entry };
      if (tool === "transfer") this.#settled.push(evidence);
      else if (this.#signOffs.has(invoice)) this.#signOffs.get(invoice)?.push(evidence);
      else this.#signOffs.set(invoice, [evidence]);
    }
    this.#unread = [];
  }

  /** A conversation that moves on keeps its marks, so only its new messages are walked. */
  #markAncestors(current: readonly Entry[]): void {
    this.#walk(current);
    if (!this.#current.every((entry) => entry.mark === this.#epoch || current.includes(entry))) {
      this.#epoch++;
      this.#walk(current);
    }
    this.#current = current;
  }

  #walk(from: readonly Entry[]): void {
    const pending = [...from];
    for (let entry = pending.pop(); entry; entry = pending.pop()) {
      for (const input of entry.inputs) {
        if (input.mark === this.#epoch) continue;
        input.mark = this.#epoch;
        pending.push(input);
      }
    }
  }

  #find(ids: readonly string[]): Entry[] {
    return ids.map((id) => {
      const entry = this.#entries.get(id);
      if (!entry) throw new Error(`no message has the ID ${id}`);
      return entry;
    });
  }
}
