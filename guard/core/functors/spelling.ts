// Matches a program's arguments with a pattern. stdlib/guard/irreversible_commands.dl describes the patterns.
import { listOf, parseJson } from "../json.ts";
import { fits } from "./paths.ts";

function isOneOf(alternatives: string, arg: string): boolean {
  return alternatives.split("|").some((wanted) => {
    if (!wanted.startsWith("-")) return fits(wanted, arg.toLowerCase());
    if (/^-\w$/.test(wanted) && /^-[a-z]{1,4}$/i.test(arg)) return arg.includes(wanted.slice(1));
    const [name = "", value] = arg.toLowerCase().split("=");
    return (
      fits(wanted, wanted.includes("=") ? arg.toLowerCase() : name) && value !== "false" && value !== "none"
    );
  });
}

/** Any option may have taken the next word as its value, so that word can be passed over. */
function leadsWith(args: readonly string[], wanted: readonly string[]): boolean {
  let reached = new Set([0]);
  const withSkips = (places: Iterable<number>): Set<number> =>
    new Set([...places].flatMap((place) => (wanted[place] === "..." ? [place, place + 1] : place)));
  reached = withSkips(reached);
  for (const [at, arg] of args.entries()) {
    if (reached.has(wanted.length)) break;
    if (arg.startsWith("-")) continue;
    const mayBeValue = /^-[^=]*[^=-]$/.test(args[at - 1] ?? "");
    reached = withSkips(
      [...reached].flatMap((place) => [
        ...(mayBeValue || wanted[place] === "..." ? [place] : []),
        ...(isOneOf(wanted[place] ?? "", arg) ? [place + 1] : []),
      ]),
    );
  }
  return reached.has(wanted.length);
}

/** `json` is the list of arguments. */
export function spells(json: string, pattern: string): boolean {
  const given = listOf(parseJson(json)).map(String);
  // Before a value, `-h` names a host.
  const args = given.at(-1) === "-h" ? [...given, "--help"] : given;
  const has = (alternatives: string): boolean => args.some((arg) => isOneOf(alternatives, arg));
  const parts: readonly string[] = pattern.match(/\S+/g) ?? [];
  return (
    parts.every((part) =>
      part.startsWith("!") ? !has(part.slice(1)) : !part.startsWith("-") || has(part),
    ) &&
    leadsWith(
      args,
      parts.filter((part) => !/^[!-]/.test(part)),
    )
  );
}
