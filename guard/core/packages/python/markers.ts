// Environment markers, such as `sys_platform == "win32" and python_version < "3.12"`.
import { fits } from "./names.ts";

const platforms: Readonly<Record<string, readonly string[]>> = {
  linux: ["linux", "Linux", "posix"],
  darwin: ["darwin", "Darwin", "posix"],
  win32: ["win32", "Windows", "nt"],
};

/** False only if the marker is known not to hold on this machine, with this version of Python. */
export function mayApply(marker: string | undefined, python: string | undefined): boolean {
  const [sys_platform, platform_system, os_name] = platforms[process.platform] ?? [];
  const known: Record<string, string | undefined> = {
    ...{ sys_platform, platform_system, os_name },
    python_version: python?.split(".", 2).join("."),
    python_full_version: python,
  };
  const tokens = marker?.match(/"[^"]*"|'[^']*'|[()]|[<>=!~]+|not\s+in\b|[\w.]+/g) ?? [];

  function comparison(): boolean {
    if (tokens[0] === "(") {
      tokens.shift();
      const inner = anyOf();
      tokens.shift();
      return inner;
    }
    const [name = "", operator = "", quoted = ""] = tokens.splice(0, 3);
    const [actual, value] = [Object.hasOwn(known, name) ? known[name] : undefined, quoted.slice(1, -1)];
    if (actual === undefined || !/^[<>=!~]/.test(operator)) return true;
    if (name.startsWith("python")) return fits(actual, operator + value);
    return operator === "==" ? actual === value : operator !== "!=" || actual !== value;
  }
  function joined(word: string, part: () => boolean): boolean[] {
    const values = [part()];
    while (tokens[0] === word && tokens.shift()) values.push(part());
    return values;
  }
  function anyOf(): boolean {
    return joined("or", () => joined("and", comparison).every(Boolean)).some(Boolean);
  }
  return anyOf();
}
