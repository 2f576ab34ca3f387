import { type Document, isScalar, parseDocument, visit } from "yaml";
import { Failure } from "../../runtime/evaluator/failure.ts";
import { TextCache } from "../text/cache.ts";
import { quote } from "../text/quote.ts";

const documents = new TextCache(convert, { entries: 256, characters: 4_000_000 });

/** The parser searches the document for each alias. */
const mostAliases = 1000;

/** Throws for what JSON cannot say in one way, and turns the numbers that it cannot hold into their text. */
function fitToJson(document: Document): void {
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
      const isWrittenWhole = /^[-+]?\d+$/.test(scalar.source ?? "");
      if (isWrittenWhole ? !Number.isSafeInteger(value) : !Number.isFinite(value))
        scalar.value = scalar.source;
    },
  });
}

function convert(text: string): string | Failure {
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
    fitToJson(document);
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
