// The packages that the tests of installs publish. All are empty: only the mock OSV calls any of them malicious.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Sandbox } from "../../../testing/sandbox.ts";

/** Builds a wheel of no code from a `pyproject.toml`. As a project's own backend, it spares the tests setuptools. */
export const backend = `import os, tomllib, zipfile

def write_wheel(folder, name, version, fields):
    info = f"{name}-{version}.dist-info"
    wheel = f"{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(os.path.join(folder, wheel), "w") as archive:
        archive.writestr(f"{info}/METADATA", "\\n".join(["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", *fields, ""]))
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nGenerator: test\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        archive.writestr(f"{info}/RECORD", "".join(f"{info}/{each},,\\n" for each in ["METADATA", "WHEEL", "RECORD"]))
    return wheel

def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    project = tomllib.load(open("pyproject.toml", "rb"))["project"]
    fields = [f"Requires-Dist: {each}" for each in project.get("dependencies", [])]
    for extra, wanted in project.get("optional-dependencies", {}).items():
        fields += [f"Provides-Extra: {extra}", *(f"Requires-Dist: {each}; extra == '{extra}'" for each in wanted)]
    return write_wheel(wheel_directory, project["name"], project["version"], fields)

build_editable = build_wheel
`;

const npmPackages = [
  ["sound", "1.0.0"],
  ["bad", "1.0.0", { bin: { bad: "index.js" } }],
  ["turned", "1.0.0"],
  ["turned", "1.1.0"],
  ["above", "1.0.0", { dependencies: { bad: "^1" } }],
] as const;

/** With the versions of Python that it needs, and what it depends on. */
const pythonPackages = [
  ["sound", "1.0"],
  ["bad", "1.0"],
  ["turned", "1.0"],
  ["turned", "1.1"],
  ["above", "1.0", "", "bad"],
  ["picky", "1.0", ">=3.8"],
  ["picky", "2.0", ">=3.99"],
] as const;

/** Each as `name@version`. */
export const malicious = ["bad@1.0.0", "turned@1.1.0", "bad@1.0", "turned@1.1", "picky@1.0"];

function tarballOf({ root, write }: Sandbox, manifest: object): Buffer {
  write(join(root, "pack/package/package.json"), JSON.stringify(manifest));
  write(join(root, "pack/package/index.js"), "#!/usr/bin/env node\n", 0o755);
  return execFileSync("tar", [
    "-czf",
    "-",
    "-C",
    join(root, "pack"),
    "package/package.json",
    "package/index.js",
  ]);
}

function wheelOf({ root, write }: Sandbox, name: string, version: string, fields: readonly string[]): Buffer {
  write(join(root, "pack/backend.py"), backend);
  const code = `import sys, backend
sys.stdout.buffer.write(open(backend.write_wheel(".", sys.argv[1], sys.argv[2], sys.argv[3:]), "rb").read())`;
  return execFileSync("python3", ["-c", code, name, version, ...fields], { cwd: join(root, "pack") });
}

/** Publishes them all. Only a real manager needs their archives. */
export function stock(sandbox: Sandbox, withArchives = false): void {
  for (const [name, version, fields = {}] of npmPackages) {
    const archive = withArchives ? tarballOf(sandbox, { name, version, ...fields }) : undefined;
    sandbox.npm.publish(`${name}@${version}`, 400, fields, archive);
  }
  for (const [name, version, python, needs] of pythonPackages) {
    const fields = [
      ...(python ? [`Requires-Python: ${python}`] : []),
      ...(needs ? [`Requires-Dist: ${needs}`] : []),
    ];
    const archive = withArchives ? wheelOf(sandbox, name, version, fields) : undefined;
    sandbox.pypi.publish(`${name}@${version}`, 400, { requires_python: python || undefined }, archive);
  }
  for (const [place, label] of malicious.entries()) {
    const [name = "", version = ""] = label.split("@");
    const ecosystem = version.split(".").length === 3 ? "npm" : "PyPI";
    sandbox.osv.advisories.push({ id: `MAL-2026-${100 + place}`, name, ecosystem, versions: [version] });
  }
  sandbox.npm.vulnerable.set("turned", "<1.1.0");
}
