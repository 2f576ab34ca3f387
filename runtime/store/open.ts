import { type Evaluation, evaluationOf, usable, withSettingsChecked } from "../check/evaluation.ts";
import { isFirstTelling } from "../check/warnings.ts";
import type { Policy } from "../evaluator/policy.ts";
import type { Triple } from "../evaluator/world.ts";
import { History } from "../history/history.ts";
import { fieldsOf, optionalString, quote, stringOf } from "../input/fields.ts";
import {
  evaluationFields,
  identityFields,
  identityOf,
  metadataOf,
  rolloutFields,
  type SessionIdentity,
} from "../input/options.ts";
import type { EvaluationOptions, Identity, OptionsParameter, RolloutOptions } from "../options.ts";
import type { SessionCore } from "../session/core.ts";
import { Facts } from "../session/facts.ts";
import type { StoredSession } from "../session/types.ts";
import { asStoreError } from "./error.ts";
import { checkOwner, storedSession } from "./handle.ts";
import { Journal } from "./journal.ts";
import type { Store, StoredLog } from "./store.ts";

export type StoredSessionOptions<Functors = unknown> = Identity &
  EvaluationOptions<Functors> &
  RolloutOptions & {
    /** Begins the ID of each new message and question. */
    readonly idPrefix?: string | undefined;
  };

const optionFields = [...identityFields, ...evaluationFields, ...rolloutFields, "idPrefix"];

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
  const fields = fieldsOf(options, "the options", optionFields);
  // A policy that cannot run must fail before anything is stored.
  const evaluation = withSettingsChecked(usable(evaluationOf(policy, fields)));
  const { settings } = evaluation;
  const identity = identityOf(fields);
  const metadata = metadataOf(fields).filter(([name]) => !settings?.has(name));
  const idPrefix = optionalString(fields.idPrefix, "`idPrefix`") ?? "";
  const create = (): History => {
    const history = new History(identity);
    history.addFacts(metadata);
    if (settings !== undefined) new Facts(history, undefined).settle(settings);
    return history;
  };

  const log = await openLog(store, id);
  const journal = new Journal(log, { id, idPrefix, evaluation, create });
  try {
    const opened = await journal.run((core): SessionIdentity => {
      if (claimsGuest(core.history.world, identity)) core.signIn(identity);
      const { world } = core.history;
      checkOwner(id, world, identity);
      const roles = fields.roles === undefined ? world.roles : identity.roles;
      const entity = fields.entity === undefined ? world.entity : identity.entity;
      addMetadata(core, metadata, evaluation);
      if (settings !== undefined) core.facts.settle(settings);
      core.identify({ roles, entity });
      return { ...identity, roles, entity };
    });
    return storedSession(id, log, journal, opened, evaluation);
  } catch (error) {
    await log.close();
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

/** Whoever knows the ID of a session with no principal can read it already, so naming one gives nothing away. */
function claimsGuest(stored: SessionIdentity, { principal = "local", tenant }: SessionIdentity): boolean {
  return stored.principal === undefined && principal !== "local" && (stored.tenant ?? tenant) === tenant;
}

/** A value that was meant to replace a stored one would leave both in force, in silence. */
function addMetadata(core: SessionCore, metadata: readonly Triple[], { policy, warn }: Evaluation): void {
  const { world } = core.history;
  const count = world.metadata.length;
  core.facts.add(metadata);
  const grown = new Set(world.metadata.slice(count).map(([name]) => name));
  for (const name of core.facts.namesBeyond(metadata, (each) => grown.has(each))) {
    if (isFirstTelling(warn, policy, `setting ${name}`))
      warn(
        `a stored session keeps its earlier ${quote(name)} beside the one in \`metadata\`; to replace it, give it in \`settings\``,
      );
  }
}
