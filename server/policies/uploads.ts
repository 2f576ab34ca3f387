import type { Caller } from "../access/keys.ts";
import { triplesOf, type Upload, type UploadReply } from "../protocol/messages.ts";
import { Refusal } from "../refusal.ts";
import type { Conversations } from "../sessions/conversations.ts";
import type { Defaults } from "./defaults.ts";
import type { Policies } from "./policies.ts";

export interface UploadServices {
  readonly policies: Policies;
  readonly defaults: Defaults;
  readonly conversations: Conversations;
}

export async function setPolicy(
  { policies, defaults, conversations }: UploadServices,
  caller: Caller,
  { policySource, functorSource, scope, policyMetadata, bindContentHash, bindProfileName }: Upload,
): Promise<UploadReply> {
  if (!scope?.target) throw new Refusal("INVALID_ARGUMENT", "the upload names no scope");
  if (bindContentHash || bindProfileName) {
    throw new Refusal("UNIMPLEMENTED", "this server binds no policy by hash or name; send its source");
  }
  const session = scope.target === "session" ? scope.session : undefined;
  if ((policies.operatorPolicy || !session) && !caller.roles.includes("admin")) {
    const what = session
      ? "this server has a policy of its own, so an upload"
      : "a change of the default policy";
    throw new Refusal("PERMISSION_DENIED", `${what} needs a key with the role \`admin\``);
  }

  const { hosted, report } = await policies.upload(policySource);
  // The SDK sends a neighbouring functors.cpp unasked, so that alone is no reason to refuse.
  const errorOutput = functorSource
    ? `${report}note: the C++ functors were ignored; this server compiles none\n`
    : report;
  if (!hosted) return { accepted: false, message: "the policy has errors", errorOutput };

  const settings = triplesOf(policyMetadata);
  if (session)
    await conversations.run(caller, session.sessionId, (conversation) =>
      conversation.bind(caller, hosted, settings),
    );
  else await defaults.set(caller.tenant, { policy: hosted.id, settings }, scope.target === "force");
  const message = errorOutput === "" ? "accepted" : `accepted, with warnings\n${errorOutput}`;
  return { accepted: true, message, errorOutput, policyId: hosted.id };
}
