import { readFileSync } from "node:fs";
import { sourceOf } from "../places.ts";
import { scenarioNames } from "./scenarios.ts";

/** With relations and strings of its own, so that no compiler can merge it with another copy. */
function copyOf(source: string, copy: number): string {
  const declared = [...source.matchAll(/^\.decl (.+?)\(/gm)].flatMap(([, names = ""]) => names.split(", "));
  return source
    .replace(new RegExp(`\\b(${declared.join("|")})\\b`, "g"), `$1${copy}`)
    .replace(/"([^"]*)"/g, (literal, text) => (text === "block" ? literal : `"${text}${copy}"`));
}

/** The benchmark's policies, one after another, until they fill `lines` lines. */
export function longPolicy(lines: number): string {
  const sources = [...scenarioNames, "airline"].map((policy) => readFileSync(sourceOf(policy), "utf8"));
  let text = "";
  for (let copy = 0; text.split("\n").length <= lines; copy++) {
    text += copyOf(sources[copy % sources.length] as string, copy);
  }
  return text;
}
