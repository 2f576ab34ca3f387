// What the user is shown. All of it passes through `visible`: it returns to the model as a tool's output,
// where hidden characters would make a new source.

import { deceptiveUnicodeSummary } from "../../../stdlib/functors/unicode.ts";
import { visible, visibleJson, visibleLine } from "../../../stdlib/text/visible.ts";
import { hidesText } from "../functors/marks.ts";
import { meaningOf } from "../functors/tools.ts";
import type { Place } from "../functors/toolset.ts";
import { callIn, type HostCall } from "../graph/calls.ts";
import type { Entry } from "../graph/ledger.ts";
import { stringOf } from "../json.ts";
import type { Approval } from "./book.ts";

/** `@decode_unicode_tags` stops at 120 characters, which harmless padding could fill. */
const longestDecoding = 2_000;

/** The flags of England, Scotland and Wales, which are spelt with tags. */
const regionFlags = /\u{1F3F4}\u{E0067}\u{E0062}[\u{E0061}-\u{E007A}]{3}\u{E007F}/gu;

export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

/** A call in one short line. */
export function summaryOf({ tool, args }: Omit<HostCall, "id">): string {
  const subject = [
    args.command,
    args.cmd,
    args.file_path,
    args.url,
    args.query,
    args.pattern,
    args.path,
    args.skill,
    args.description,
  ]
    .map(stringOf)
    .find(Boolean);
  return visibleLine(clipped(subject === undefined ? tool : `${tool}: ${subject}`, 160));
}

/** A whole call, and what speaks against it. */
export function describeCall(call: HostCall, place: Place, reasons: readonly string[]): string {
  const { tool, args } = call;
  const { shell, effects = [], cwd = place.cwd } = meaningOf(call, place);
  const input =
    shell !== undefined && shell === args.command && effects.length === 0 ? shell : visibleJson(args, 0);
  return visible(`${reasons.join(" ")}\n\nThe call is to ${tool}, in ${cwd}:\n${input}`);
}

export function nameOfMessage(entry: Entry): string {
  const call = callIn(entry);
  const path = stringOf(entry.details.path);
  const isOutput = entry.content.resultOf ?? entry.content.failureOf;
  if (call) return `${isOutput ? "the output of" : "the call"} ${summaryOf(call)}`;
  if (path !== undefined) return `the instruction file ${visibleLine(path)}`;
  const names = {
    user: "a prompt",
    assistant: "the model's own reply",
    agent: "a message between agents",
    tool: "a tool's output",
    system: "text that the host added, such as a summary or a skill",
  };
  return names[entry.content.role];
}

/** Decoded tags are ASCII, so they cannot close the guillemets and pass for the guard's words. */
function revealed(text: string): string {
  const tags = text.replace(regionFlags, "").match(/[\u{E0000}-\u{E007F}]/gu) ?? [];
  const decoded = tags
    .slice(0, longestDecoding)
    .map((tag) => String.fromCharCode(tag.charCodeAt(1) & 0x7f).replace(/[^ -~]/, "."))
    .join("");
  const unread = tags.length - decoded.length;
  const rest = unread > 0 ? ` It goes on for ${unread} more characters, which are not shown.` : "";
  if (/[^. ]/.test(decoded)) return `Decoded hidden text: «${decoded}»${rest}`;
  const line = visibleLine(text.split("\n").find(hidesText) ?? text).replace(/[«»]/g, '"');
  const excerpt = clipped(line.slice(Math.max(0, line.indexOf("\\u{") - 80)), 400);
  return `It holds ${deceptiveUnicodeSummary(text)}, first in: «${excerpt}»${rest}`;
}

export function describeSource(entry: Entry): string {
  const finding = `There is invisible or display-deceptive Unicode in ${nameOfMessage(entry)}`;
  return `${finding}\nThe agent reads it as text that you may not see.\n\n${revealed(entry.content.text ?? "")}`;
}

const choices = {
  source: {
    ending: "Is it harmless?",
    reject: "Block everything that depends on it, until the conversation is rewound",
    approve: "It is harmless: clear this source for the rest of the session",
  },
  call: { ending: "May it run?", reject: "Do not run it", approve: "Run this exact call once" },
} as const;

/** What to ask the user about an approval, and what each answer does. */
export function choicesOf({
  id,
  kind,
  description,
}: Approval): Readonly<Record<"question" | "approve" | "reject", string>> {
  const { ending, reject, approve } = choices[kind];
  return { question: `sasy-guard ${id}: ${description}\n\n${ending}`, approve, reject };
}
