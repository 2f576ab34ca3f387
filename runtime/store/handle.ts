import type { CheckContext } from "../check/checker.ts";
import { type Evaluation, updated } from "../check/evaluation.ts";
import type { Roles } from "../check/judge.ts";
import type { StartSource } from "../check/sharing.ts";
import { Waits } from "../check/waits.ts";
import { type Decision, errorDecision } from "../decision.ts";
import { readAction, readActions } from "../input/action.ts";
import { optionalString, quote, stringOf, stringsOf, triplesOf } from "../input/fields.ts";
import { readMessage, readMessages } from "../input/message.ts";
import { readAnswer, readRoles, readSignIn, type SessionIdentity } from "../input/options.ts";
import type { SessionCore } from "../session/core.ts";
import type { StoredSession } from "../session/types.ts";
import type { Owner } from "../shared-start.ts";
import { StoreError } from "./error.ts";
import type { Journal } from "./journal.ts";
import type { StoredLog } from "./store.ts";

type Denial = Decision & { readonly verdict: "deny" };

export function checkOwner(id: string, stored: Owner, given: Owner): void {
  for (const field of ["principal", "tenant"] as const) {
    if (stored[field] === given[field]) continue;
    const asked = given[field] === undefined ? `without a ${field}` : `as ${quote(given[field])}`;
    throw new StoreError(`session ${quote(id)} belongs to another ${field}, and cannot be opened ${asked}`, {
      isStale: true,
    });
  }
}

/** Each method reads its arguments at once, so the caller may change them while the call waits its turn. */
export function storedSession(
  id: string,
  log: StoredLog,
  journal: Journal,
  identity: SessionIdentity,
  opening: Evaluation,
): StoredSession {
  const sizeLimit = opening.limits.messageSize;
  let evaluation = opening;
  let owner: Owner = identity;
  let roles: Roles = identity;
  const unfinished = new Set<Promise<unknown>>();
  let closing: Promise<void> | undefined;

  function track<Result>(work: () => Promise<Result>): Promise<Result> {
    if (closing) return Promise.reject(new StoreError(`${log.name}: the session is closed`));
    const working = work().finally(() => unfinished.delete(working));
    unfinished.add(working);
    return working;
  }

  /** A guest may have signed in through another writer since. */
  function enqueue<Result>(
    call: (core: SessionCore, starts: StartSource | undefined) => Result,
  ): Promise<Result> {
    return journal.run((core, starts) => {
      checkOwner(id, core.history.world, owner);
      return call(core, starts);
    });
  }

  function run<Result>(call: (core: SessionCore) => Result): Promise<Result> {
    return track(() => enqueue(call));
  }

  /** Another writer may have logged roles of its own since. A failure of the store is a denial. */
  async function decide<Result>(
    call: (core: SessionCore, context: CheckContext) => Result,
    deny: (denial: Denial) => Result,
  ): Promise<Result> {
    const ours = { roles, evaluation };
    const waits = new Waits(evaluation.limits.waitMilliseconds);
    const attempts = (mayShare: boolean): Promise<Result> =>
      waits.through(() =>
        enqueue((core, starts) => {
          core.identify(ours.roles);
          return call(core, { evaluation: ours.evaluation, starts: mayShare ? starts : undefined, waits });
        }),
      );
    // What only the candidate asks of the store must not cost the policy its verdict.
    const withoutStarts = (error: unknown): Promise<Result> => {
      const { policy, candidate } = ours.evaluation;
      return error instanceof StoreError && !policy.shares && candidate?.shares
        ? attempts(false)
        : Promise.reject(error);
    };
    try {
      return await track(() => attempts(true).catch(withoutStarts));
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      return deny({ ...errorDecision(`The session's store failed: ${error.message}`), verdict: "deny" });
    }
  }

  const checkWith =
    (method: "check" | "preview"): StoredSession["check"] =>
    async (action, inputs) => {
      const proposal = readAction(action, sizeLimit);
      const ids = stringsOf(inputs, "`inputs`");
      return decide(
        (core, context) => core[method](context, proposal, ids),
        (denial) => denial,
      );
    };

  const begin: StoredSession["begin"] = async (action, inputs, key) => {
    const proposal = readAction(action, sizeLimit);
    const ids = stringsOf(inputs, "`inputs`");
    const name = optionalString(key, "`key`");
    return decide(
      (core, context) => core.begin(context, proposal, ids, name),
      (denial) => denial,
    );
  };

  return {
    async record(message) {
      const draft = readMessage(message, sizeLimit);
      return run((core) => core.record(draft));
    },
    async recordEvents(messages) {
      const drafts = readMessages(messages, sizeLimit);
      return run((core) => core.recordEvents(drafts));
    },
    async resolveEvents(messages) {
      const drafts = readMessages(messages, sizeLimit);
      return run((core) => core.resolveEvents(drafts));
    },
    async addMetadata(facts) {
      const triples = triplesOf(facts, "`facts`");
      return run((core) => core.facts.add(triples));
    },
    async setMetadata(facts) {
      const triples = triplesOf(facts, "`facts`");
      return run((core) => core.facts.replaceAll(triples));
    },
    // New settings are logged with the next check, so an update never waits for the store or fails with it.
    async update(changes) {
      evaluation = updated(evaluation, changes);
    },
    async signIn(given) {
      const ours = readSignIn(given);
      const earlier = { owner, roles };
      roles = ours;
      try {
        await run((core) => {
          core.signIn(ours);
          owner = core.history.world;
        });
      } catch (error) {
        ({ owner, roles } = earlier);
        throw error;
      }
    },
    async identify(given) {
      const ours = readRoles(given);
      roles = ours;
      return run((core) => core.identify(ours));
    },
    check: checkWith("check"),
    checkAsync: checkWith("check"),
    preview: checkWith("preview"),
    async checkAll(actions, inputs) {
      const proposals = readActions(actions, sizeLimit);
      const ids = stringsOf(inputs, "`inputs`");
      return decide(
        (core, context) => core.checkAll(context, proposals, ids),
        (denial) => proposals.map(() => denial),
      );
    },
    begin,
    beginAsync: begin,
    async answer(question, answer) {
      const asked = stringOf(question, "the question's ID");
      const given = readAnswer(answer);
      return run((core) => core.answer(asked, given));
    },
    has: (message) => run((core) => core.has(message)),
    message: (message) => run((core) => core.message(message)),
    messages: (from) => run((core) => core.messages(from)),
    idsOf: (key) => run((core) => core.idsOf(key)),
    question: (question) => run((core) => core.question(question)),
    openQuestions: () => run((core) => core.openQuestions()),
    close() {
      closing ??= Promise.allSettled(unfinished).then(() => log.close());
      return closing;
    },
  };
}
