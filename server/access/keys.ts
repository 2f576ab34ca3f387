import { randomBytes } from "node:crypto";
import { join } from "node:path";
import type { Metadata } from "@grpc/grpc-js";
import { LineCounter, parseDocument } from "yaml";
import { z } from "zod";
import { InputError } from "../../frame/errors.ts";
import { readUtf8 } from "../../frame/files.ts";
import { digest } from "../digest.ts";
import { Refusal } from "../refusal.ts";
import { readOrCreate } from "./state-folder.ts";

export interface Caller {
  readonly principal: string;
  readonly tenant: string;
  readonly roles: readonly string[];
}

type Entry = Caller & { readonly key: string };

export const defaultTenant = "default";

/** As in the reference engine's local set-up, since policies may test for these names. */
const localCaller: Caller = {
  principal: "client",
  tenant: defaultTenant,
  roles: ["reference-monitor-user", "observability-writer", "observability-reader"],
};

const keyForm = /^[!-~]{16,}$/;
const keyRule = "a key is 16 or more ASCII characters, with no space";

const name = z.string("expected a name").trim().min(1, "the name is empty");

const entriesSchema = z
  .array(
    z.strictObject({
      key: z.string().regex(keyForm, keyRule),
      principal: name,
      tenant: name.default(defaultTenant),
      roles: z.array(name).default([]),
    }),
    "expected a list of keys, each with `key` and `principal`",
  )
  .min(1, "the list holds no key");

export class Keys {
  /** By digest, so that the time of a look-up says nothing of a key. */
  readonly #callers: ReadonlyMap<string, Caller>;

  constructor(entries: readonly Entry[]) {
    this.#callers = new Map(entries.map(({ key, ...caller }) => [digest(key), caller]));
  }

  callerOf(metadata: Metadata): Caller | Refusal {
    const key =
      metadata.get("x-api-key")[0] ?? /^bearer (.*)/i.exec(String(metadata.get("authorization")))?.[1];
    if (key === undefined)
      return new Refusal("UNAUTHENTICATED", "the request has no API key; set SASY_API_KEY");
    return (
      this.#callers.get(digest(String(key))) ??
      new Refusal("UNAUTHENTICATED", "this server does not know the API key; check SASY_API_KEY")
    );
  }
}

export async function ownKey(folder: string): Promise<{ keys: Keys; apiKey: string }> {
  const file = join(folder, "api-key");
  const apiKey = (await readOrCreate(file, () => `sasy_${randomBytes(24).toString("hex")}\n`)).trim();
  if (!keyForm.test(apiKey)) throw new InputError(`${keyRule}; delete this file to get a new one`, { file });
  return { keys: new Keys([{ ...localCaller, key: apiKey }]), apiKey };
}

/** No error quotes the file, which holds secrets. */
export function readKeys(file: string): Keys {
  const lineCounter = new LineCounter();
  const text = readUtf8(file).replace(/\r\n?/g, "\n");
  const document = parseDocument(text, {
    lineCounter,
    schema: "failsafe",
    logLevel: "silent",
    prettyErrors: false,
  });
  const fault = (message: string, offset = 0): InputError => {
    const { line, col } = lineCounter.linePos(offset);
    return new InputError(message, { file, line, column: col });
  };
  const faultAt = (path: readonly PropertyKey[], message: string): InputError => {
    const node = document.getIn(path.slice(0, 1), true) as { range?: number[] } | undefined;
    return fault(path.length > 1 ? `\`${String(path[1])}\`: ${message}` : message, node?.range?.[0]);
  };
  const [broken] = document.errors;
  if (broken) throw fault(`this is not valid YAML or JSON: ${broken.message.split(":")[0]}`, broken.pos[0]);
  const { data: entries, error } = entriesSchema.safeParse(document.toJS());
  if (!entries) throw faultAt(error.issues[0]?.path ?? [], error.issues[0]?.message ?? error.message);
  const seen = new Set<string>();
  for (const [index, { key }] of entries.entries()) {
    if (seen.has(key)) throw faultAt([index], "an earlier entry has the same key");
    seen.add(key);
  }
  return new Keys(entries);
}
