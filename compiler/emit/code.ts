// The one way that text becomes code. A string put into a template comes out quoted, so policy text stays data.
import type { Span } from "../../grammar/tree.ts";
import { visibleJson, visibleLine } from "../../stdlib/text/visible.ts";

export class Code {
  readonly text: string;
  /** The declared names that it mentions, by which unused declarations are left out. */
  readonly uses: ReadonlySet<string>;

  /** INVARIANT: only this file calls it, and never with a policy's text. */
  constructor(text: string, uses: Iterable<string> = []) {
    this.text = text;
    this.uses = new Set(uses);
  }
}

/** A list is joined with commas. */
type Part = Code | string | number | null | readonly Part[];

export function code(template: TemplateStringsArray, ...parts: Part[]): Code {
  const pieces = parts.map(toCode);
  const text = template.map((fixed, place) => fixed + (pieces[place]?.text ?? "")).join("");
  return new Code(text, usesOf(pieces));
}

function toCode(part: Part): Code {
  if (part instanceof Code) return part;
  return typeof part === "object" && part !== null
    ? join(part.map(toCode), ", ")
    : new Code(visibleJson(part));
}

function usesOf(pieces: readonly Code[]): string[] {
  return pieces.flatMap(({ uses }) => [...uses]);
}

export function join(pieces: readonly Code[], separator: ", " | " | " | " || " | " && " | "\n"): Code {
  return new Code(pieces.map(({ text }) => text).join(separator), usesOf(pieces));
}

export function lines(...pieces: readonly (Code | false | undefined)[]): Code {
  return join(
    pieces.filter((piece) => piece instanceof Code).filter(({ text }) => text !== ""),
    "\n",
  );
}

export function indented(body: Code): Code {
  return new Code(body.text.replaceAll(/^(?=.)/gm, "  "), body.uses);
}

export function block(header: Code, body: Code): Code {
  return lines(code`${header} {`, indented(body), code`}`);
}

/** An array with one element a line. */
export function longArray(elements: readonly Code[]): Code {
  return elements.length === 0
    ? code`[]`
    : lines(
        code`[`,
        indented(
          join(
            elements.map((element) => code`${element},`),
            "\n",
          ),
        ),
        code`]`,
      );
}

/** Letters, digits and `_` only, whatever `hint` holds. */
export function word(hint: string): string {
  return hint.replaceAll(/\W+/g, "_").replace(/^(?=\d|$)/, "_");
}

/** A name that is declared somewhere in the module. */
export function reference(name: string): Code {
  return new Code(word(name), [name]);
}

/** A label or a property, which declares nothing. */
export function label(hint: string): Code {
  return new Code(word(hint));
}

/** The bar keeps a line of the policy from being read as a directive such as `@ts-ignore`. */
export function quotation({ file, start, end, column }: Span): Code {
  const margin = new RegExp(`^ {0,${column - 1}}`);
  const quoted = file.text
    .slice(start, end)
    .split(/\r\n?|\n/)
    .map((line) => `// | ${visibleLine(line.replace(margin, "").replaceAll("\t", "    "))}`.trimEnd());
  return new Code(quoted.join("\n"));
}

/** A comment of our own words, with names from the policy in it. */
export function remark(template: TemplateStringsArray, ...parts: (string | number)[]): Code {
  return new Code(
    `// ${template.map((fixed, place) => fixed + visibleLine(String(parts[place] ?? ""))).join("")}`,
  );
}
