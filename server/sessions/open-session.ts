import { warn } from "../../frame/output.ts";
import { openSession, type Policy, type StoredSession } from "../../runtime/index.ts";
import type { Caller } from "../access/keys.ts";
import { limits } from "../limits.ts";
import type { HostedPolicy } from "../policies/policies.ts";
import type { Storage } from "../storage/storage.ts";
import { checkOwner } from "./names.ts";
import { ServedLog } from "./served-log.ts";

export interface Opening {
  readonly storage: Storage;
  readonly name: string;
  readonly caller: Caller;
  readonly hosted: HostedPolicy | undefined;
  readonly idPrefix: string;
  readonly checkMilliseconds: number;
}

export interface OpenSession {
  readonly session: StoredSession;
  readonly log: ServedLog;
  readonly owner: string;
  readonly hosted: HostedPolicy | undefined;
}

/** A session may record before it has a policy. This one allows nothing. */
const noPolicy: Policy = {
  interfaceVersion: 1,
  name: "no policy",
  hash: "",
  functors: [],
  evaluator: () => ({ unlisted: [], decide() {} }),
};

/** The SDK's adapter for ADK brings these two facts to every check, whether or not the policy wants them. */
function onWarning(message: string): void {
  if (!/\b(adk_agent|framework)\b/.test(message)) warn(`sasy: warning: ${message}`);
}

/** Nothing for a damaged line, which the session refuses with the better message. */
function ownerIn(header: string): unknown {
  try {
    const { principal } = JSON.parse(header);
    // A guest's session would otherwise go to the first principal who opens it.
    return principal === null ? "" : principal;
  } catch {
    return undefined;
  }
}

export async function openServedSession(opening: Opening): Promise<OpenSession> {
  const { storage, name, caller, hosted, idPrefix, checkMilliseconds } = opening;
  const { principal, tenant, roles } = caller;
  const admit = (header: string): void => checkOwner(name, ownerIn(header) ?? principal, caller);
  const log = new ServedLog(await storage.sessions.open(name), storage.isShared, admit);
  try {
    const session = await openSession(
      hosted?.policy ?? noPolicy,
      { ...storage.sessions, open: async () => log },
      name,
      {
        principal,
        tenant,
        roles,
        idPrefix,
        onWarning,
        functors: hosted?.functors,
        limits: { messageSize: limits.messageLength, milliseconds: checkMilliseconds },
      },
    );
    return { session, log, owner: principal, hosted };
  } catch (error) {
    await log.close();
    throw log.failure ?? error;
  }
}
