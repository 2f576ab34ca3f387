// Reading the relations that the engine supplies, straight from the graph and the request.
import { isVariable, type Primitive, type Slot, type Term } from "../analysis/clause.ts";
import type { Body } from "./body.ts";
import { type Code, code, label } from "./code.ts";
import { compared, hasRows, isPresent, not, truthy } from "./conditions.ts";
import { typeOf } from "./types.ts";

const messageFields = ["contents", "toolsJson", "agent", "agentRole", "entity", "principal"];
const toolFacts = { ToolResult: "result", ToolStarted: "started", ToolFailed: "failure" };
const identityFacts = {
  Principal: "principal",
  PrincipalRole: "principal",
  Entity: "entity",
  TenantId: "tenant",
};

export function emitSupplied(name: Primitive, args: readonly Slot[], lastInput: boolean, body: Body): void {
  const [first, second, third] = args;
  switch (name) {
    case "SentMessage": {
      const message = body.message(first);
      if (!second) break;
      const fields = messageFields.map((field) => code`${message}.${label(field)}`);
      if (!body.isBound(second)) body.fields.set(second, fields);
      body.unify(second, code`[${fields}] as ${typeOf((second as Term).type, body.context.module)}`);
      break;
    }
    case "ToolResult":
    case "ToolStarted":
    case "ToolFailed": {
      const fact = body.present(toolFacts[name], code`${body.message(first)}.${label(toolFacts[name])}`);
      body.unify(second, code`${fact}.tool`);
      body.unify(third, code`${fact}.args`);
      break;
    }
    case "MessageMetadata":
      body.unify(second, body.present("metadata", code`${body.message(first)}.metadata`));
      break;
    case "MessagePlace":
      if (body.isBound(first)) body.unify(second, code`${body.message(first)}.index`);
      else if (body.isBound(second))
        body.unifyMessage(first, body.present("message", code`db.messages[${body.value(second)}]`));
      else body.unify(second, code`${each(first, "message", code`db.messages`, body)}.index`);
      break;
    case "Now":
      body.unify(first, body.present("now", code`db.now()`));
      break;
    case "KnownStart": {
      const start = body.loop("start", code`db.knownStarts()`);
      for (const [column, slot] of args.entries()) body.unify(slot, code`${start}[${column}]`);
      break;
    }
    case "Actions": {
      const hint = isVariable(first) ? first.name : "index";
      const index = body.isBound(first) ? body.value(first) : body.loop(hint, code`db.actions.keys()`);
      if (!body.isBound(first)) body.unify(first, index);
      body.unify(second, body.present("action", code`db.actions[${index}]`));
      break;
    }
    case "Principal":
    case "PrincipalRole":
    case "Entity":
    case "TenantId":
      body.unify(first, body.present(identityFacts[name], code`db.${label(identityFacts[name])}`));
      if (name !== "PrincipalRole") break;
      if (body.isBound(second)) body.require(truthy(code`db.roles.includes(${body.value(second)})`));
      else body.unify(second, body.loop("role", code`db.roles`));
      break;
    case "Current":
      if (body.isBound(first)) body.require(truthy(code`db.isCurrent(${body.message(first)})`));
      else each(first, "current", code`db.current`, body);
      break;
    case "CurrentAncestor":
      if (body.isBound(first)) body.require(truthy(code`db.isAncestor(${body.message(first)})`));
      else if (first) each(first, "ancestor", code`db.ancestors()`, body);
      else body.require(truthy(code`db.current.some((each) => db.lastInputOf(each))`));
      break;
    case "InContext":
      if (body.isBound(first)) body.require(truthy(code`db.isInContext(${body.message(first)})`));
      else if (first) each(first, "seen", code`db.context()`, body);
      else body.require(hasRows(code`db.current`));
      break;
    case "DependsOn":
      emitDependsOn(first, second, body);
      break;
    default:
      emitEdge(name, args, lastInput, body);
  }
}

/** The negation of `ToolResult`, `ToolStarted` or `ToolFailed`, with any arguments. */
export function emitNoCall(name: Primitive, [id, tool]: readonly Slot[], body: Body): void {
  const fact = code`${body.fieldOf(id)}${label(toolFacts[name as keyof typeof toolFacts])}`;
  body.require(tool ? compared(code`${fact}?.tool`, "!=", body.value(tool)) : not(isPresent(fact)));
}

function each(slot: Slot, hint: string, messages: Code, body: Body): Code {
  const message = body.loop(hint, messages);
  body.unifyMessage(slot, message);
  body.lastLoopDiffersIn([slot]);
  return message;
}

function emitDependsOn(later: Slot, earlier: Slot, body: Body): void {
  if (!body.isBound(later) && (body.isBound(earlier) || (earlier && !later))) {
    const source = body.isBound(earlier)
      ? body.message(earlier)
      : each(earlier, "earlier", code`db.messages`, body);
    if (later) each(later, "descendant", code`db.descendantsOf(${source})`, body);
    else body.require(truthy(code`db.isRead(${source})`));
    return;
  }
  const dest = body.isBound(later) ? body.message(later) : each(later, "later", code`db.messages`, body);
  if (body.isBound(earlier)) body.require(truthy(code`db.dependsOn(${dest}, ${body.message(earlier)})`));
  else if (earlier) each(earlier, "ancestor", code`db.ancestorsOf(${dest})`, body);
  else body.require(isPresent(code`db.lastInputOf(${dest})`));
}

function emitEdge(name: Primitive, [from, to, extra]: readonly Slot[], lastInput: boolean, body: Body): void {
  const data = name === "EdgeData" ? extra : undefined;
  const field = name === "EdgePrincipal" ? "principal" : name === "EdgeEntity" ? "entity" : undefined;
  if (from && !to && !data && !field) {
    body.require(
      truthy(
        code`db.isRead(${body.isBound(from) ? body.message(from) : each(from, "source", code`db.messages`, body)})`,
      ),
    );
    return;
  }
  const followsReaders = body.isBound(from) && !body.isBound(to);
  const dests = followsReaders ? code`db.readersOf(${body.message(from)})` : code`db.messages`;
  const dest = body.isBound(to) ? body.message(to) : each(to, "dest", dests, body);
  let source: Code;
  if (body.isBound(from)) {
    source = body.message(from);
    if (!followsReaders) body.require(truthy(code`db.isInput(${source}, ${dest})`));
  } else if (lastInput || (!from && !data)) {
    source = body.present("source", code`db.lastInputOf(${dest})`);
    body.unifyMessage(from, source);
  } else source = each(from, "source", code`db.inputsOf(${dest})`, body);
  body.unify(data, code`db.edgeData(${source}, ${dest})`);
  if (!field) return;
  // By its length, since TypeScript refuses to compare a field with `""` once it has been compared with a name.
  body.require(hasRows(code`${dest}.${label(field)}`));
  body.unify(extra, code`${dest}.${label(field)}`);
}
