import { type Document, isScalar, parseDocument, visit } from "yaml";
import { Failure } from "../../runtime/evaluator/failure.ts";
import { TextCache } from "../text/cache.ts";
import { quote } from "../text/quote.ts";

const bounds = { entries: 256, characters: 4_000_000 };
const documents = new TextCache((text) => convert(text, false), bounds);
const documentsWithDigits = new TextCache((text) => convert(text, true), bounds);

const plainDecimal = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;

/** The parser searches the document for each alias. */
const mostAliases = 1000;

/** Throws for what JSON cannot say in one way, and turns the numbers that it cannot hold into their text. */
function fitToJson(document: Document, keepsDigits: boolean): void {
  let aliases = 0;
  visit(document, {
    Alias() {
      if (++aliases > mostAliases) throw new Error(`it has more than ${mostAliases} aliases`);
    },
    // The parser's own test for repeated keys is quadratic.
    Map(_, map) {
      const names = new Set<string>();
      for (const { key } of map.items) {
        if (!isScalar(key)) throw new Error("a key is not plain text");
        const name = String(key.value);
        if (names.has(name)) throw new Error(`the key ${quote(name)} is repeated`);
        names.add(name);
      }
    },
    Scalar(_, scalar) {
      const { value } = scalar;
      if (typeof value !== "number") return;
      const written = scalar.source ?? "";
      const isWrittenWhole = /^(?:[-+]?\d+$|0[xo])/.test(written);
      const fits = isWrittenWhole ? Number.isSafeInteger(value) : Number.isFinite(value);
      if (!fits || (keepsDigits && !plainDecimal.test(written))) scalar.value = written;
    },
  });
}

function convert(text: string, keepsDigits: boolean): string | Failure {
  try {
    const document = parseDocument(text, {
      schema: "core",
      resolveKnownTags: false,
      merge: true,
      uniqueKeys: false,
      prettyErrors: false,
      logLevel: "error",
    });
    const [error] = document.errors;
    if (error?.code === "MULTIPLE_DOCS") throw new Error("it holds several documents");
    if (error) throw new Error(`it is not YAML at line ${text.slice(0, error.pos[0]).split("\n").length}`);
    fitToJson(document, keepsDigits);
    return JSON.stringify(document.toJS());
  } catch (error) {
    const [cause] = (error instanceof Error ? error.message : String(error)).split("\n", 1);
    return new Failure(`\`@yaml\` cannot read ${quote(text)}: ${cause}`);
  }
}

/** The JSON text of one YAML document. Dates stay text. */
export function yaml(text: string): string | Failure {
  return documents.get(text);
}

/** The same, but `00123`, `+4477` and `0x1f` stay as written, since they name an account or a phone. */
export function yamlWithDigits(text: string): string | Failure {
  return documentsWithDigits.get(text);
}
