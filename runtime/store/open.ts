import { type Decision, errorDecision } from "../decision.ts";
import type { Policy } from "../evaluator/policy.ts";
import { readAction, readActions } from "../input/action.ts";
import { fieldsOf, optionalString, quote, stringOf, stringsOf, triplesOf } from "../input/fields.ts";
import { readMessage, readMessages } from "../input/message.ts";
import {
  evaluationFields,
  identityFields,
  identityOf,
  metadataOf,
  readAnswer,
  readRoles,
  type SessionIdentity,
} from "../input/options.ts";
import type { SessionCore } from "../session/core.ts";
import { engineFor, evaluationOf, type Roles } from "../session/engines.ts";
import { History } from "../session/history.ts";
import type { EvaluationOptions, Identity, OptionsParameter, StoredSession } from "../session/types.ts";
import { asStoreError, Journal, StoreError } from "./journal.ts";
import type { Store, StoredLog } from "./store.ts";

export type StoredSessionOptions<Functors = unknown> = Identity & EvaluationOptions<Functors>;

type Denial = Decision & { readonly verdict: "deny" };

/** Opens the session `id` of `store`, or starts it. Throws if it has another principal or tenant. */
export function openSession<Functors>(
  policy: Policy<Functors>,
  store: Store,
  id: string,
  ...options: OptionsParameter<StoredSessionOptions<NoInfer<Functors>>>
): Promise<StoredSession>;
export async function openSession(
  policy: Policy,
  store: Store,
  id: string,
  options: unknown = {},
): Promise<StoredSession> {
  if (stringOf(id, "the session's ID") === "") throw new TypeError("the session's ID is empty");
  const fields = fieldsOf(options, "the options", [...identityFields, ...evaluationFields]);
  const evaluation = evaluationOf(policy, fields);
  const identity = identityOf(fields);
  const metadata = metadataOf(fields);
  const create = (): History => {
    const history = new History(identity);
    history.addFacts(metadata);
    return history;
  };
  // A policy that cannot run must fail before anything is stored.
  engineFor(evaluation, create().world);

  const admit = ({ world }: History): void => checkOwner(id, world, identity);
  const journal = new Journal(await openLog(store, id), { id, evaluation, create, admit });
  try {
    const roles = await journal.run((core, { world }): Roles => {
      const roles = {
        roles: fields.roles === undefined ? world.roles : identity.roles,
        entity: fields.entity === undefined ? world.entity : identity.entity,
      };
      core.addMetadata(metadata);
      core.identify(roles);
      return roles;
    });
    return storedSession(journal, roles, evaluation.limits.messageSize);
  } catch (error) {
    await journal.close();
    throw error;
  }
}

async function openLog(store: Store, id: string): Promise<StoredLog> {
  try {
    return await store.open(id);
  } catch (cause) {
    throw asStoreError(cause, `session ${quote(id)}`);
  }
}

function checkOwner(id: string, stored: SessionIdentity, given: SessionIdentity): void {
  for (const field of ["principal", "tenant"] as const) {
    if (stored[field] === given[field]) continue;
    const asked = given[field] === undefined ? `without a ${field}` : `as ${quote(given[field])}`;
    throw new StoreError(`session ${quote(id)} belongs to another ${field}, and cannot be opened ${asked}`);
  }
}

/** Each method reads its arguments at once, so the caller may change them while the call waits its turn. */
function storedSession(journal: Journal, openingRoles: Roles, sizeLimit: number): StoredSession {
  let roles = openingRoles;

  /** Another writer may have logged roles of its own since. A failure of the store is a denial. */
  async function decide<Result>(
    call: (core: SessionCore) => Result,
    deny: (denial: Denial) => Result,
  ): Promise<Result> {
    const ours = roles;
    try {
      return await journal.run((core) => {
        core.identify(ours);
        return call(core);
      });
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      return deny({ ...errorDecision(`The session's store failed: ${error.message}`), verdict: "deny" });
    }
  }

  return {
    async record(message) {
      const draft = readMessage(message, sizeLimit);
      return journal.run((core) => core.record(draft));
    },
    async recordEvents(messages) {
      const drafts = readMessages(messages, sizeLimit);
      return journal.run((core) => core.recordEvents(drafts));
    },
    async resolveEvents(messages) {
      const drafts = readMessages(messages, sizeLimit);
      return journal.run((core) => core.resolveEvents(drafts));
    },
    async addMetadata(facts) {
      const triples = triplesOf(facts, "`facts`");
      return journal.run((core) => core.addMetadata(triples));
    },
    async identify(identity) {
      const ours = readRoles(identity);
      roles = ours;
      return journal.run((core) => core.identify(ours));
    },
    async check(action, inputs) {
      const proposal = readAction(action, sizeLimit);
      const ids = stringsOf(inputs, "`inputs`");
      return decide(
        (core) => core.check(proposal, ids),
        (denial) => denial,
      );
    },
    async checkAll(actions, inputs) {
      const proposals = readActions(actions, sizeLimit);
      const ids = stringsOf(inputs, "`inputs`");
      return decide(
        (core) => core.checkAll(proposals, ids),
        (denial) => proposals.map(() => denial),
      );
    },
    async begin(action, inputs, key) {
      const proposal = readAction(action, sizeLimit);
      const ids = stringsOf(inputs, "`inputs`");
      const name = optionalString(key, "`key`");
      return decide(
        (core) => core.begin(proposal, ids, name),
        (denial) => denial,
      );
    },
    async answer(question, answer) {
      const id = stringOf(question, "the question's ID");
      const given = readAnswer(answer);
      return journal.run((core) => core.answer(id, given));
    },
    has: (id) => journal.run((core) => core.has(id)),
    message: (id) => journal.run((core) => core.message(id)),
    messages: (from) => journal.run((core) => core.messages(from)),
    idsOf: (key) => journal.run((core) => core.idsOf(key)),
    question: (id) => journal.run((core) => core.question(id)),
    openQuestions: () => journal.run((core) => core.openQuestions()),
    close: () => journal.close(),
  };
}
