import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Host } from "../../../testing/host.ts";
import { sharedSandbox } from "../../../testing/scoped.ts";

const sandbox = await sharedSandbox({ ruleOn: ["supply_chain"] });
const { pypi, osv } = sandbox;
let folders = 0;

function judge(command: string, files: Record<string, string | Uint8Array> = {}) {
  const cwd = join(sandbox.project, `app-${folders++}`);
  for (const [name, content] of Object.entries({ README: "", ...files }))
    sandbox.write(join(cwd, name), content);
  return new Host(sandbox, { cwd }).bash(command);
}

for (const spec of ["sound@1.0", "evil-pkg@0.1", "fresh@1.0", "mended@1.0"]) pypi.publish(spec);
pypi.publish("sound@2.0rc1", 1);
pypi.publish("sound@1.1", 1, { yanked: true });
pypi.publish("fresh@2.0", 6);
pypi.publish("mended@1.1.0", 1);
pypi.publish("week-old@1.0", 7);
osv.advisories.push(
  { id: "MAL-2026-3", name: "evil-pkg", ecosystem: "PyPI", versions: ["0.1"] },
  { id: "PYSEC-2026-1", name: "mended", ecosystem: "PyPI", versions: ["1.0"], fixed: "1.1" },
);

test.for([
  ["pip install sound week-old mended", "pass"],
  ["pip install 'fresh<2' -e .", "pass"],
  ["pip list", "pass"],
  ["python -m pytest evil-pkg", "pass"],
  ["pip install fresh", "ask"],
  ["pip install --pre sound", "ask"],
  ["pip install unknown", "ask"],
  ["pip install git+https://code.example/a.git", "ask"],
  ["pip install sound --extra-index-url https://index.example/simple", "ask"],
  ["pip3 install -U Evil_Pkg", "deny"],
  ["python3 -m pip install 'evil.pkg[extra]==0.1'", "deny"],
  [".venv/bin/pip install --target out evil-pkg", "deny"],
  ["uv add evil-pkg", "deny"],
  ["conda run -n work pip install evil-pkg", "deny"],
  ["pip install $NAME", "ask"],
  ["export PIP_INDEX_URL=https://index.example; env A=1 pip install sound", "ask"],
  ["uv pip install sound evil-pkg", "deny"],
  ["uv run --with evil-pkg a.py", "deny"],
  ["uvx evil-pkg@0.1 --flag", "deny"],
  ["pipx run evil-pkg", "deny"],
])("%s: %s", async ([command, decision]) => {
  expect((await judge(command)).decision).toBe(decision);
});

test("requirements files are followed, however they were saved", async () => {
  const text = "# tools\nsound==1.0 \\\n  --hash=sha256:00\n\n-r more/extra.txt  # the rest\n";
  const extra = "Evil_Pkg >= 0.1 ; python_version > '3'";
  for (const save of [String, (each: string) => `\uFEFF${each.replaceAll("\n", "\r\n")}`]) {
    const files = { "requirements.txt": save(text), "more/extra.txt": save(extra) };
    const { reason } = await judge("pip install -r requirements.txt", files);
    expect(reason).toContain("evil-pkg@0.1 is known to be malicious");
    expect(reason).not.toContain("skipped");
  }
});

test("a constraints file narrows versions and installs nothing", async () => {
  expect(
    (await judge("pip install fresh -c limits.txt", { "limits.txt": "fresh<2\nevil-pkg\n" })).decision,
  ).toBe("pass");
});

test.for([
  ["is missing", {}, "does not exist"],
  ["is UTF-16", { "r.txt": Buffer.from("\uFEFFsound", "utf16le") }, "UTF-16"],
] as const)("a requirements file that %s asks, and says so", async ([, files, cause]) => {
  expect(await judge("pip install -r r.txt", files)).toMatchObject({
    decision: "ask",
    reason: expect.stringContaining(cause),
  });
});

test("uv sync installs the lockfile, and what was declared since", async () => {
  const lock =
    '[[package]]\nname = "fresh"\nversion = "1.0"\nsource = { registry = "https://pypi.org/simple" }\n';
  const declaring = (names: string) => ({
    "uv.lock": lock,
    "pyproject.toml": `[project]\ndependencies = [${names}]\n`,
  });
  expect((await judge("uv sync", declaring('"fresh"'))).decision).toBe("pass");
  expect((await judge("uv sync", declaring('"fresh'))).reason).toContain(
    "pyproject.toml:2 is not valid TOML",
  );
  expect((await judge("uv sync --upgrade", declaring('"fresh"'))).decision).toBe("ask");
  expect((await judge("uv sync", declaring('"fresh", "evil-pkg"'))).decision).toBe("deny");
});

test("an outage of PyPI asks, and malware is denied even then", async () => {
  pypi.publish("unseen@1.0");
  osv.advisories.push({ id: "MAL-2026-4", name: "unseen", ecosystem: "PyPI", versions: ["0.9"] });
  pypi.breakWith("error");
  onTestFinished(() => pypi.breakWith());
  expect((await judge("pip install unseen")).reason).toContain(
    "skipped for unseen: PyPI answered with status 503",
  );
  expect((await judge("pip install unseen==0.9")).decision).toBe("deny");
});

test("the cooldown and the switch hold from the next call", async () => {
  sandbox.configure({ ruleOn: ["supply_chain"], cooldownDays: 30 });
  expect((await judge("pip install week-old")).reason).toContain("cooldown of 30 days");
  sandbox.configure({ ruleOff: ["supply_chain"] });
  const asked = pypi.paths.length;
  expect((await judge("pip install evil-pkg never-asked")).decision).toBe("pass");
  expect(pypi.paths).toHaveLength(asked);
});
