// Messages that are computed from nothing. Each is recorded once, and joined to every thread that reads it.
import { readFileSync, statSync } from "node:fs";
import { digestOf } from "../digest.ts";
import type { Folders } from "../functors/toolset.ts";
import { realPath } from "../paths.ts";
import { detailsOf, type HostCall } from "./calls.ts";
import type { Entry, Ledger } from "./ledger.ts";

export function promptName(text: string): string {
  return `prompt:${digestOf(text.replace(/^[ \t\r\n]+/, "").replace(/(?<![ \t\r\n])[ \t\r\n]+$/, ""))}`;
}

export function promptSource(ledger: Ledger, text: string, role: "user" | "agent"): Entry {
  const name = promptName(text);
  return ledger.find(name) ?? ledger.add(name, { role, text }, []);
}

/** The transcript's copy differs from the file in its white space. */
function digestOfFile(path: string, text: string): string {
  return digestOf([realPath(path), text.replace(/[ \t\r\n]/g, "")]);
}

export function instructionSource(ledger: Ledger, path: string, content: string): Entry {
  const text = content.replace(/^\uFEFF/, "");
  const name = `instructions:${digestOfFile(path, text)}`;
  return ledger.find(name) ?? ledger.add(name, { role: "system", text }, [], { path });
}

/** A file that reached the model with no call. It counts as the result of `read`, a call that would read it. */
export function attachedSource(
  ledger: Ledger,
  path: string,
  content: string,
  read: Omit<HostCall, "id">,
  place: Folders,
): Entry {
  const text = content.replace(/^\uFEFF/, "");
  const name = `attached:${digestOfFile(path, text)}`;
  return (
    ledger.find(name) ??
    ledger.add(name, { role: "tool", text, resultOf: read }, [], detailsOf(read.args, place))
  );
}

/** Nothing if the file is missing or unreadable, since the host then cannot have shown it either. */
export function textOnDisk(path: string, mostBytes = Number.POSITIVE_INFINITY): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= mostBytes ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}

export function instructionsOnDisk(ledger: Ledger, path: string): Entry[] {
  const text = textOnDisk(path);
  return text === undefined ? [] : [instructionSource(ledger, path, text)];
}
