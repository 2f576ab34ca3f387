import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../../../frame/errors.ts";
import { readText, writeAtomically } from "../../../frame/files.ts";
import { parseJson } from "../json.ts";
import { stateFiles } from "../protocol.ts";

const hour = 3_600_000;
/** An approved call that the agent never repeats must not stay released. */
const releaseMilliseconds = hour;
const keptMilliseconds = 7 * 24 * hour;

const schema = z.object({
  /** Random, so it serves as the question's nonce too. */
  id: z.string().regex(/^[0-9a-f]{8}$/),
  session: z.string(),
  /** A `source` of hidden text, or one exact `call`. */
  kind: z.enum(["source", "call"]),
  /** The message's ID, or the digest of the call and the reasons against it. */
  subject: z.string(),
  /** What the user is to judge. */
  description: z.string(),
  /** Whether the agent's question can settle it. The terminal always can. */
  askable: z.boolean(),
  state: z.enum(["pending", "approved", "rejected", "spent"]),
  /** The tool-use ID under which the agent is putting the question. */
  posedAs: z.string().optional(),
  changedAt: z.number(),
});

export type Approval = Readonly<z.infer<typeof schema>>;
export type Matter = Pick<Approval, "session" | "kind" | "subject" | "description" | "askable">;

/** What the user has been asked, and has answered: a file each. Only the daemon writes. */
export class ApprovalBook {
  readonly #folder: string;
  readonly #byId = new Map<string, Approval>();

  constructor(home: string) {
    this.#folder = join(home, stateFiles.approvals);
    const names = existsSync(this.#folder) ? readdirSync(this.#folder) : [];
    for (const name of names.filter((file) => file.endsWith(".json"))) {
      // A damaged file approves nothing, and its matter is raised again.
      const { data } = schema.safeParse(parseJson(readText(join(this.#folder, name))));
      if (data) this.#byId.set(data.id, data);
    }
  }

  /** Oldest first. */
  all(session?: string): Approval[] {
    return [...this.#byId.values()]
      .filter((approval) => session === undefined || approval.session === session)
      .sort((a, b) => a.changedAt - b.changedAt);
  }

  about({ session, subject }: Matter, state: Approval["state"]): Approval | undefined {
    return this.all(session).find((approval) => approval.subject === subject && approval.state === state);
  }

  /** The pending approval of this matter, which is opened if there is none. */
  raise(matter: Matter): Approval {
    const pending = this.about(matter, "pending");
    return pending ?? this.#save({ ...matter, id: randomBytes(4).toString("hex"), state: "pending" });
  }

  change(approval: Approval, changes: Partial<Pick<Approval, "state" | "posedAs">>): Approval {
    return this.#save({ ...approval, ...changes });
  }

  settle(id: string, approved: boolean): Approval {
    const approval = this.#byId.get(id.trim().toLowerCase());
    if (!approval)
      throw new InputError(`nothing has the ID \`${id}\`; \`sasy-guard status\` lists what is pending`);
    const state = approved ? "approved" : "rejected";
    const withdraws = approval.state === "approved" && !approved;
    if (approval.state === "pending" || withdraws)
      return this.change(approval, { state, posedAs: undefined });
    if (approval.state === state) return approval;
    throw new InputError(`${approval.id} has been answered already, and an ID serves once`);
  }

  /** Whether the user has released this call. A release serves once, which a trial does not count as. */
  spend(matter: Matter, isTrial = false): Approval | undefined {
    const approval = this.about(matter, "approved");
    if (!approval) return undefined;
    if (!isTrial) this.change(approval, { state: "spent" });
    return Date.now() - approval.changedAt < releaseMilliseconds ? approval : undefined;
  }

  discardOld(): void {
    for (const { id, changedAt } of this.#byId.values()) {
      if (Date.now() - changedAt < keptMilliseconds) continue;
      rmSync(join(this.#folder, `${id}.json`), { force: true });
      this.#byId.delete(id);
    }
  }

  #save(fields: Omit<Approval, "changedAt">): Approval {
    const approval = { ...fields, changedAt: Date.now() };
    writeAtomically(join(this.#folder, `${approval.id}.json`), `${JSON.stringify(approval)}\n`);
    this.#byId.set(approval.id, approval);
    return approval;
  }
}
