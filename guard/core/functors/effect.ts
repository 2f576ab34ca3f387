/** The `Effect` of stdlib/guard/effects.dl, which says what each branch means. */
export type Effect =
  | readonly [kind: "Reads" | "Alters" | "Deletes" | "RunsFile" | "Commits" | "Pushes", path: string]
  | readonly [kind: "Writes", path: string, lines: number]
  | readonly [kind: "WritesSetting", path: string, name: string]
  | readonly [kind: "Sets", name: string, program: string]
  | readonly [kind: "Runs", program: string, first: string, second: string]
  | readonly [kind: "Signals", process: string]
  | readonly [kind: "Connects" | "MayConnect" | "Fetches", host: string]
  | readonly [kind: "Downloads", path: string, host: string]
  | readonly [kind: "Scans", scanner: string, subject: "commits" | "files", path: string]
  | readonly [kind: "RunsDownload" | "WiresShell" | "ForcePushes" | "Posts" | "Unreadable"]
  | readonly [kind: "Exposes", path: string, how: Exposure]
  | readonly [kind: "Contacts", host: string, how: Contact]
  | readonly [kind: "RemovesTree", path: string]
  | readonly [kind: "ClimbsTo" | "StraysTo", path: string, from: string]
  | readonly [kind: "Discards" | "MayDiscard", folder: string, what: string, question: string]
  | readonly [kind: "Invokes", program: string, args: string]
  | readonly [kind: "Queries", statement: string, file: string]
  | readonly [kind: "RunsShell" | "AwaitsCommands", text: string]
  | readonly [kind: "Delegates", name: string]
  | readonly [kind: "ReadsWeb" | "OnlyDisplays" | "Suspected"];

export type Exposure = "names" | "matches" | "printed" | "contents";
export type Contact = "probe" | "login" | "transfer";

/** Adds the worst `Exposes` to each read, and the worst `Contacts` to each connection, that has none. */
export function qualified(effects: readonly Effect[]): Effect[] {
  const told = new Set(
    effects.flatMap(([kind, subject]) => (kind === "Exposes" || kind === "Contacts" ? kind + subject : [])),
  );
  return effects.flatMap((effect): Effect[] => {
    const [kind, subject = ""] = effect;
    if (kind === "Reads" && !told.has(`Exposes${subject}`)) return [effect, ["Exposes", subject, "contents"]];
    const connects = kind === "Connects" || kind === "MayConnect" || kind === "Fetches";
    return connects && !told.has(`Contacts${subject}`)
      ? [effect, ["Contacts", subject, "transfer"]]
      : [effect];
  });
}

/** The commands of one pipeline share a step, and later ones have higher steps. */
export type Act = readonly [step: number, effect: Effect];

export function lineCount(text: string): number {
  let count = text === "" || text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** `NAME=value`, `"NAME": value` and `setenv NAME value` outside comments, and the two keys that define hooks. */
const setting =
  /#.*|\b([A-Z][A-Z\d_]*|(?:https?|all)_proxy)"?[ \t]*[=:]|^(hooks|mcpServers):|\bset(?:env| -\w+) (\w+)/gm;
const mostSettings = 1000;

export function* writing(path: string, text: string, lines = lineCount(text)): Iterable<Effect> {
  yield ["Writes", path, lines];
  const names = new Set<string>();
  for (const [, variable, key, name = variable ?? key] of text.matchAll(setting)) {
    if (name !== undefined) names.add(name.toUpperCase());
  }
  // A long table of constants is data. Past the limit, "" stands for any name.
  for (const name of names.size > mostSettings ? [""] : names) yield ["WritesSetting", path, name];
}
