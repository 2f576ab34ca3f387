// Runs in a compiler's thread.
import { parentPort } from "node:worker_threads";
import { compile, type Diagnostic, formatDiagnostic, type PolicyUses } from "../../compiler/index.ts";

export interface Job {
  readonly source: string;
  /** Only the operator's policy has a file, and only that may include others. */
  readonly file?: string;
}

export interface Compiled {
  /** Absent if the policy has errors. */
  readonly module?: { readonly code: string; readonly uses: PolicyUses };
  /** The errors and warnings, as `sasy compile` prints them. */
  readonly report: string;
}

const reportLength = 100_000;

function protocolWarnings({ reads, derives }: PolicyUses): string[] {
  const warnings = [
    {
      place: reads.ToolStarted,
      text:
        "this rule reads `ToolStarted`, but the Python SDK does not report the start of a call, so that is empty. " +
        "A budget counts results instead, and parallel calls can outrun it",
    },
    {
      place: reads.ToolFailed,
      text:
        "this rule reads `ToolFailed`, which here holds only the errors that LangChain and ADK give to the model. " +
        "Other clients of the Python SDK cannot report a failure, so should record a tool's error as its result",
    },
    {
      place: derives.AllowPassthrough,
      text: "`AllowPassthrough` has no effect on this server: only `IsAuthorized` allows a call",
    },
  ];
  return warnings.flatMap(({ place, text }) =>
    place ? `${place.file}:${place.line}: warning: ${text}\n` : [],
  );
}

/** Given a `Path`, the SDK drops each `#include <…>` without a word, and the library's names are then unknown. */
function droppedIncludeNote(diagnostics: readonly Diagnostic[], source: string): string[] {
  const missesLibrary = diagnostics.some(
    ({ code, message }) => code.startsWith("relation_un") && /`[A-Z][a-z]+_[A-Z]/.test(message),
  );
  if (!missesLibrary || /include\s*<sasy\//.test(source)) return [];
  return ["note: the Python SDK drops `#include <sasy/…>` from a Path; write `.include <sasy/…>` instead\n"];
}

function run({ source, file }: Job): Compiled {
  const { code, uses, diagnostics } = compile(source, { file, confined: !file, language: "commonjs" });
  const found = diagnostics.map((diagnostic) => `${formatDiagnostic(diagnostic).trimEnd()}\n`);
  const texts = uses
    ? [...found, ...protocolWarnings(uses)]
    : [...droppedIncludeNote(diagnostics, source), ...found];
  const report = texts.join("\n").slice(0, reportLength);
  return code && uses ? { module: { code, uses }, report } : { report };
}

// The first compilation is several times slower than the rest, and no client is waiting yet.
run({ source: 'IsAuthorized(idx) :- Actions(idx, $CallTool("warm up", _)).' });
parentPort?.on("message", (job: Job) => parentPort?.postMessage(run(job)));
