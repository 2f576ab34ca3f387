// The messages and checks of one session, as the nodes of a picture.
import { sessionStart } from "../../compiler/explain/check.ts";
import { shorten, showMessage } from "../../compiler/explain/wording.ts";
import { withoutNulls } from "../../compiler/interpreter/check-facts.ts";
import type { Functors } from "../../frame/functors.ts";
import { type Decision, type Policy, type Role, replay } from "../../runtime/index.ts";
import { meets } from "../../runtime/log/expectation.ts";
import { visibleLine } from "../../stdlib/text/visible.ts";
import type { CheckPlace } from "../sessions/at.ts";
import { actionsOf, describeAction, describeExpectation, expectationsOf } from "../sessions/describe.ts";
import type { Vertex } from "./edges.ts";

/** Its texts are single lines, with hidden characters as visible codes. Its key holds none of the user's text. */
interface Node extends Vertex {
  /** The place of its event in the file. */
  readonly index: number;
  readonly line: number;
  readonly summary: string;
}

export interface MessageNode extends Node {
  readonly kind: "message";
  readonly id: string;
  readonly role: Role;
  readonly text: string;
}

/** One action of a check. */
export interface CheckNode extends Node {
  readonly kind: "check";
  /** Its place in the batch. */
  readonly action: number;
  /** Those of the whole batch. */
  readonly decisions: readonly Decision[];
  readonly decision: Decision;
  /** Present where the decision is not the expected one. */
  readonly expected?: string;
}

export type PictureNode = MessageNode | CheckNode;

export interface SessionNodes {
  readonly name: string | undefined;
  readonly nodes: readonly PictureNode[];
  /** Each message's key, by its ID. */
  readonly keys: ReadonlyMap<string, string>;
}

/** The session that holds the check at `place`. */
export function nodesOf(
  { events, lines, index: at }: CheckPlace,
  policy: Policy,
  functors: Functors,
): SessionNodes {
  const start = sessionStart(events, at);
  const end = events.findIndex(({ type }, index) => type === "session" && index > at);
  const session = events.slice(start, end < 0 ? undefined : end);
  const decided = new Map(
    Array.from(replay(policy, session, { functors }), ({ event, decisions }) => [event, decisions]),
  );
  const keys = new Map<string, string>();
  const keysOf = (ids: readonly (string | undefined)[]): string[] =>
    ids.flatMap((id) => (id === undefined ? [] : (keys.get(id) ?? [])));

  const nodes = session.flatMap((event, offset): PictureNode[] => {
    const index = start + offset;
    const place = { index, line: lines[index] ?? 0 };
    if (event.type === "message") {
      const message = withoutNulls(event);
      const { id, role, inherit, inputs = [], text = "" } = message;
      const key = `message${offset}`;
      keys.set(id, key);
      const words = {
        id: visibleLine(id),
        summary: visibleLine(showMessage(message)),
        text: visibleLine(shorten(text, 1000)),
      };
      return [{ kind: "message", key, inputs: keysOf([inherit, ...inputs]), role, ...place, ...words }];
    }
    if (event.type !== "check") return [];
    const decisions = decided.get(event) ?? [];
    return actionsOf(event).map((proposed, action) => {
      const decision = decisions[action] as Decision;
      const expectation = expectationsOf(event)[action];
      return {
        kind: "check",
        key: `check${offset}_${action}`,
        inputs: keysOf(event.inputs),
        ...place,
        summary: describeAction(proposed),
        action,
        decisions,
        decision,
        ...(expectation && !meets(decision, expectation) && { expected: describeExpectation(expectation) }),
      };
    });
  });
  const [header] = session;
  return {
    name: header?.type === "session" && header.name ? visibleLine(header.name) : undefined,
    nodes,
    keys,
  };
}
