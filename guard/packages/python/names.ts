import { compare, valid } from "@renovatebot/pep440";

export function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

/** `1.0` and `1.0.0` are the same version. */
export function isSameVersion(a: string, b: string): boolean {
  return a === b || (valid(a) !== null && valid(b) !== null && compare(a, b) === 0);
}

/** The version that a range such as `==1.2` allows, if it allows only one. */
export function pinnedVersion(range: string): string | undefined {
  return /(?:^|,)===?([^=*,]+)(?:,|$)/.exec(range)?.[1];
}
