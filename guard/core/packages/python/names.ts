import { compare, satisfies, valid } from "@renovatebot/pep440";

export function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

/** `1.0` and `1.0.0` are the same version. */
export function isSameVersion(a: string, b: string): boolean {
  return a === b || (valid(a) !== null && valid(b) !== null && compare(a, b) === 0);
}

/** The version that a range such as `==1.2` allows, if it allows only one. */
export function pinnedVersion(range: string): string | undefined {
  return range.includes("||") ? undefined : /(?:^|,)===?([^=*,]+)(?:,|$)/.exec(range)?.[1];
}

/** A range may have alternatives, joined by `||`. An empty one allows any version. */
export function fits(version: string, range: string): boolean {
  return range.split("||").some((each) => each === "" || satisfies(version, each, { prereleases: true }));
}

function poetryClause(clause: string): string {
  const [, operator = "", version = ""] = /^(\^|~=?|[<>=!]*)v?(.*)$/.exec(clause) ?? [];
  if (version === "*" || version === "latest") return "";
  if (operator !== "^" && operator !== "~") return (/^=?$/.test(operator) ? "==" : operator) + version;
  const parts = /^[\d.]*\d/.exec(version)?.[0].split(".").map(Number) ?? [0];
  const leading = operator === "^" ? parts.findIndex((part) => part > 0) : 1;
  const last = leading < 0 ? parts.length - 1 : Math.min(leading, parts.length - 1);
  return `>=${version},<${[...parts.slice(0, last), (parts[last] ?? 0) + 1].join(".")}`;
}

/** Poetry's `^1.2`, `~1.2`, `1.2` and `*` as a standard range, which stays as it is. */
export function standardRange(written: string): string {
  return written
    .replace(/(?<=[<>=!~^])\s+/g, "")
    .split(/\|\|?/)
    .map((each) => (each.match(/[^\s,]+/g) ?? []).map(poetryClause).filter(Boolean).join(","))
    .join("||");
}
