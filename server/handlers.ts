// What each call of the protocol does.
import type { Caller } from "./access/keys.ts";
import { type CheckServices, checkToolCall } from "./checks/checker.ts";
import { falseClaim } from "./graph/batch.ts";
import { recordNamed } from "./graph/named-events.ts";
import { type Direction, sliceOf } from "./graph/slices.ts";
import { claimsOf, resolveClaims } from "./graph/snapshots.ts";
import { warnOfUnreadMarker } from "./policies/unattributed.ts";
import { setPolicy, type UploadServices } from "./policies/uploads.ts";
import type * as wire from "./protocol/messages.ts";
import { triplesOf } from "./protocol/messages.ts";

export type Handler = (caller: Caller, request: never) => Promise<object>;

/** By the name of a method: its handler, or what to do instead of calling it. */
export type Handlers = Readonly<Record<string, Handler | string>>;

const recordTogether = "a recorded message never changes, so send it with its edges, as `sasy.record` does";
const noSpans = "it keeps no spans";
const noCredentials = "it keeps no credentials";
const useHealth = "use gRPC's standard health check";

export function handlersOf(services: CheckServices & UploadServices): Handlers {
  const { conversations, policies, questions } = services;

  async function resolve(caller: Caller, { sessionId, snapshots }: wire.Snapshots): Promise<object> {
    const claims = claimsOf(snapshots);
    return conversations.run(caller, sessionId, (conversation) =>
      conversation.withMessages(caller, async (session) => {
        const ids = await resolveClaims(session, conversation, claims);
        warnOfUnreadMarker(
          conversation.hosted,
          sessionId,
          claims.map(({ event }) => event),
        );
        return { ids };
      }),
    );
  }

  const slice = (direction: Direction) => (caller: Caller, request: wire.SliceRequest) =>
    conversations.run(caller, request.sessionId, (conversation) =>
      conversation.withMessages(caller, (session) => sliceOf(session, request, direction, caller.principal)),
    );

  return {
    ResolveSnapshots: resolve,
    async ResolveEvents(caller: Caller, request: wire.Snapshots) {
      if (request.snapshots.some(({ contentHash }) => contentHash)) {
        throw falseClaim("ResolveEvents takes whole events; send content hashes to ResolveSnapshots");
      }
      return resolve(caller, request);
    },
    RegisterEventsWithDependencies: async (caller: Caller, request: wire.NamedEvents) => ({
      ids: await conversations.run(caller, request.sessionId, (conversation) =>
        conversation.withMessages(caller, (session) => recordNamed(session, request)),
      ),
    }),
    BackwardSlice: slice("backward"),
    ForwardSlice: slice("forward"),
    // The SDK exports its spans unasked, and logs an error for each batch that is refused.
    RegisterComputations: async () => ({ ids: [] }),

    CheckToolCall: (caller: Caller, request: wire.Check) => checkToolCall(services, caller, request),

    SetPolicy: (caller: Caller, request: wire.Upload) => setPolicy(services, caller, request),
    async ValidatePolicy(_: Caller, { policySource }: Pick<wire.Upload, "policySource">) {
      const { hosted, report } = await policies.validate(policySource);
      return { valid: hosted !== undefined, errorOutput: report };
    },
    async UpdatePolicyMetadata(caller: Caller, { sessionId, facts }: wire.NewFacts) {
      await conversations.run(caller, sessionId, (conversation) =>
        conversation.addFacts(caller, triplesOf(facts)),
      );
      return { accepted: true };
    },
    EndSession: async (caller: Caller, { sessionId }: wire.SessionName) => ({
      wasActive: await conversations.run(caller, sessionId, (conversation) =>
        conversation.end(caller, () => questions.endSession(conversation.tag)),
      ),
    }),

    RegisterEvents: recordTogether,
    RegisterDependencies: recordTogether,
    GetTrace: noSpans,
    GetSpan: noSpans,
    CheckAuthorization: "use CheckToolCall",
    GetEvaluatorStatus: useHealth,
    GetSyncStatus: useHealth,
    Health: useHealth,
    ProxyHTTP: "it checks tool calls only, so leave `http=True` out of `sasy.instrument`",
    GetCredentials: noCredentials,
    SetCredentials: noCredentials,
  };
}
