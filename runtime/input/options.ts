import { defaultCheckLimits } from "../evaluator/limits.ts";
import type { Triple } from "../evaluator/world.ts";
import { none } from "../graph/content.ts";
import type { Limits } from "../options.ts";
import type { Answer } from "../question.ts";
import {
  type Fields,
  fieldsOf,
  objectOf,
  optionalString,
  quote,
  stringOf,
  stringsOf,
  triplesOf,
  wrongType,
} from "./fields.ts";

export interface SessionIdentity {
  readonly principal: string | undefined;
  readonly roles: readonly string[];
  readonly entity: string | undefined;
  readonly tenant: string | undefined;
}

export const identityFields: readonly string[] = ["principal", "roles", "entity", "tenant", "metadata"];
export const evaluationFields: readonly string[] = ["functors", "limits", "onWarning"];

export const rolloutFields: readonly string[] = ["candidate", "settings"];

export const defaultLimits: Required<Limits> = {
  ...defaultCheckLimits,
  messageSize: 64 * 1024 * 1024,
  waitMilliseconds: 30_000,
};

export function identityOf({ principal = "local", roles, entity, tenant }: Fields): SessionIdentity {
  if (principal === "") throw new TypeError("`principal` is empty: give a name, or null for none");
  return {
    principal: optionalString(principal, "`principal`"),
    roles: roles === undefined ? none : [...new Set(stringsOf(roles, "`roles`"))],
    entity: optionalString(entity, "`entity`"),
    tenant: optionalString(tenant, "`tenant`"),
  };
}

export function readRoles(identity: unknown): SessionIdentity {
  return identityOf(fieldsOf(identity, "an identity", ["roles", "entity"]));
}

export function readSignIn(identity: unknown): SessionIdentity {
  const fields = fieldsOf(identity, "an identity", ["principal", "roles", "entity", "tenant"]);
  stringOf(fields.principal, "`principal`");
  return identityOf(fields);
}

/** For each name, all of its facts. */
export type SettingFacts = ReadonlyMap<string, readonly Triple[]>;

export function readSettings(settings: unknown): SettingFacts {
  const entries = Object.entries(objectOf(settings, "`settings`")).map(
    ([name, given]): [string, Triple[]] => {
      const textOf = (value: unknown): string => {
        if (typeof value === "string" || typeof value === "boolean" || Number.isFinite(value))
          return `${value}`;
        const what = `the setting ${quote(name)}`;
        if (typeof value === "number")
          throw new TypeError(`${what} is ${value}, which is not a finite number`);
        throw wrongType(what, "a string, a number or a boolean, or a list of those or of pairs", value);
      };
      const factOf = (value: unknown): Triple =>
        Array.isArray(value) && value.length === 2
          ? [name, textOf(value[0]), textOf(value[1])]
          : [name, textOf(value), ""];
      return [name, Array.isArray(given) ? given.map(factOf) : [factOf(given)]];
    },
  );
  return new Map(entries);
}

export function metadataOf({ metadata }: Fields): readonly Triple[] {
  return metadata === undefined ? none : triplesOf(metadata, "`metadata`");
}

export function limitsOf({ limits }: Fields): Required<Limits> {
  if (limits === undefined) return defaultLimits;
  const given = Object.entries(fieldsOf(limits, "`limits`", Object.keys(defaultLimits))).filter(
    ([, limit]) => limit !== undefined,
  );
  for (const [name, limit] of given) {
    if (typeof limit !== "number" || !(limit > 0))
      throw new TypeError(`\`limits.${name}\` must be a number above 0`);
  }
  return { ...defaultLimits, ...Object.fromEntries(given) };
}

export function answerOf({ approved, by }: Fields): Answer {
  if (typeof approved !== "boolean") throw wrongType("`approved`", "true or false", approved);
  const name = optionalString(by, "`by`");
  return name === undefined ? { approved } : { approved, by: name };
}

export function readAnswer(answer: unknown): Answer {
  return answerOf(fieldsOf(answer, "an answer", ["approved", "by"]));
}
