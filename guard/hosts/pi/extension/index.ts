// The guard's half inside pi. The file that `install` writes loads it.
import type { Context, ExtensionApi, ToolCallEvent, ToolResultEvent } from "./api.ts";
import { enter, type Household, type Member, thisProcess } from "./family.ts";
import { GuardedSession } from "./session.ts";
import { type Programs, type Transport, transportTo } from "./transport.ts";

const withheld = "The call ran, but sasy-guard could not record its output, so the script does not get it.";

export function guard(pi: ExtensionApi, programs: Programs): void {
  attach(pi, transportTo(programs), thisProcess());
}

export function attach(pi: ExtensionApi, transport: Transport, household: Household): void {
  let member: Member | undefined;
  let session: GuardedSession | undefined;
  /** A program that embeds pi need not announce the start of a session. */
  const sessionOf = (context: Context): GuardedSession | undefined => {
    member ??= enter(pi, context, household);
    session ??= member && new GuardedSession(member.standing, transport);
    return session;
  };

  pi.on("session_start", (_, context) => sessionOf(context)?.open(context));

  // pi blocks the call if this throws.
  pi.on("tool_call", async (event: ToolCallEvent, context) => {
    const reason = await sessionOf(context)?.judge(event, context);
    return reason === undefined ? undefined : { block: true, reason };
  });

  pi.on("tool_result", async (event: ToolResultEvent, context) => {
    const isRecorded = await sessionOf(context)
      ?.record(event, context)
      .catch(() => false);
    // Any other output comes again, as an entry.
    if (isRecorded !== false || event.parentToolCallId === undefined) return undefined;
    return { content: [{ type: "text", text: withheld }], isError: true };
  });

  pi.on("input", async (_, context) => {
    if (sessionOf(context)?.standing.parent !== undefined) await session?.send({ type: "input" }, context);
  });

  for (const type of ["agent_end", "session_tree"] as const) {
    pi.on(type, async (_, context) => void (await sessionOf(context)?.sendWithEntries({ type }, context)));
  }

  pi.on("session_shutdown", async (_, context) => {
    const ended = session;
    member?.leave();
    [member, session] = [undefined, undefined];
    if (ended?.standing.parent === undefined) await ended?.send({ type: "session_shutdown" }, context);
  });
}
