// The supplied relations. Those over pairs of messages can be quadratic, so they are computed by look-up.
import type { Value } from "../../runtime/evaluator/value.ts";
import { lineSeconds } from "../../runtime/input/time.ts";
import type { Supplied } from "../core/program.ts";
import { Ancestry, type Pair } from "./ancestry.ts";
import { type CheckFacts, type Message, messageRecord, textOf, toolArgs, triplesOf } from "./check-facts.ts";
import type { Database } from "./search.ts";
import { agrees, type Row, type Rows, Table } from "./table.ts";
import type { Cell } from "./values.ts";

type PairRelation = Extract<Supplied, `Edge${string}` | "DependsOn">;

function optional(text: string | null | undefined): Value[][] {
  return text ? [[text]] : [];
}

function listed(
  name: Exclude<Supplied, PairRelation>,
  checkFacts: CheckFacts,
  ancestry: Ancestry,
): Value[][] {
  const { header, principal, actions, current } = checkFacts;
  const messages = [...checkFacts.messages.values()];
  const calls = (pick: (message: Message) => Message["resultOf"]): Value[][] =>
    messages.flatMap((message) => {
      const call = pick(message);
      return call ? [[message.id, call.tool, toolArgs(call.args)]] : [];
    });
  switch (name) {
    case "SentMessage":
      return messages.map((message) => [message.id, messageRecord(message, message.principal)]);
    case "ToolResult":
      return calls((message) => message.resultOf);
    case "ToolStarted":
      return calls((message) => message.startOf);
    case "ToolFailed":
      return calls((message) => message.failureOf);
    case "MessageMetadata":
      return messages.flatMap(({ id, metadata }) => (metadata === undefined ? [] : [[id, textOf(metadata)]]));
    case "MessagePlace":
      return messages.map(({ id }, place) => [id, place]);
    case "Now":
      return checkFacts.now ? [[checkFacts.now()]] : [];
    case "KnownStart":
      return [
        ...calls((message) => message.startOf).map((call) => {
          const { at } = checkFacts.messages.get(call[0] as string) as Message;
          return [...call, at === undefined ? (checkFacts.now?.() ?? 0) : lineSeconds(at)];
        }),
        ...(checkFacts.sharedStarts ?? [])
          .filter(([id]) => !checkFacts.messages.has(id))
          .map((start) => [...start]),
      ];
    case "PolicyMetadata":
      return triplesOf(checkFacts.metadata);
    case "Principal":
      return optional(principal);
    case "PrincipalRole":
      return principal ? (header.roles ?? []).map((role) => [principal, role]) : [];
    case "Entity":
      return optional(header.entity);
    case "TenantId":
      return optional(header.tenant);
    case "Actions":
      return actions.flatMap(({ value }, index) => (value ? [[index, value]] : []));
    case "ActionMetadata":
      return actions.flatMap(({ metadata }, index) =>
        triplesOf(metadata).map((triple) => [index, ...triple]),
      );
    case "Current":
      return current.map((id) => [id]);
    case "CurrentAncestor":
      return [...ancestry.ancestorsOf(current)].map((id) => [id]);
  }
}

export function suppliedRows(name: Supplied, checkFacts: CheckFacts, { numbering, budget }: Database): Rows {
  const ancestry = new Ancestry(checkFacts.messages, budget);
  const edges = (rest: (edge: Pair) => Value[][]): Rows => ({
    *matching(pattern: readonly Cell[]): Iterable<Row> {
      for (const edge of ancestry.edges(idIn(pattern[0]), idIn(pattern[1]))) {
        for (const more of rest(edge)) {
          const cells = [...edge, ...more];
          if (agrees(cells, pattern, numbering)) yield { cells };
        }
      }
    },
  });
  switch (name) {
    case "Edge":
      return edges(() => [[]]);
    case "EdgeData":
      return edges(([source, dest]) => {
        const places = ancestry.inputsOf(dest);
        const place = places.get(source) ?? 0;
        return [[[place === places.size - 1 ? 1 : 0, place]]];
      });
    case "EdgePrincipal":
      return edges(([, dest]) => optional(checkFacts.messages.get(dest)?.principal));
    case "EdgeEntity":
      return edges(([, dest]) => optional(checkFacts.messages.get(dest)?.entity));
    case "DependsOn":
      return {
        *matching([later, earlier]: readonly Cell[]): Iterable<Row> {
          for (const cells of ancestry.dependencies(idIn(later), idIn(earlier))) yield { cells };
        },
      };
    default: {
      const table = new Table(numbering);
      for (const cells of listed(name, checkFacts, ancestry)) table.add({ cells });
      return table;
    }
  }
}

function idIn(cell: Cell): string | undefined {
  return cell as string | undefined;
}
