import type { IOrAlt, IToken } from "chevrotain";
import { isRecognitionException } from "../chevrotain.ts";
import { diagnose } from "../diagnose/index.ts";
import { nextItem } from "../diagnose/recovery.ts";
import { syntaxLimits } from "../limits.ts";
import { Locator } from "../locator.ts";
import type { SyntaxProblem } from "../problem.ts";
import { sizeProblem } from "../size.ts";
import * as t from "../tokens.ts";
import type { Item, Name, Rule } from "../tree.ts";
import { TooDeep } from "./base.ts";
import { DeclarationParser } from "./declarations.ts";

export interface Items {
  readonly items: Item[];
  readonly problems: SyntaxProblem[];
  readonly skippedNames: Name[];
}

// Chevrotain has these, and leaves them out of its declarations.
interface Cursor {
  exportLexerState(): number;
  importLexerState(lastConsumed: number): void;
}

export class PolicyParser extends DeclarationParser {
  /** Chevrotain pads its own `input` with end markers. */
  private tokens: readonly IToken[] = [];

  private readonly rule = this.RULE("rule", (): Rule => {
    const first = this.mark();
    const heads = this.separated(t.Comma, "the name of a relation", () => this.SUBRULE(this.atom));
    const body = this.OR({
      DEF: [
        { GATE: () => heads.length === 1, ALT: () => void this.CONSUME(t.Stop) },
        {
          ALT: () => {
            this.CONSUME(t.If);
            const conditions = this.SUBRULE(this.body);
            this.CONSUME1(t.Stop, { ERR_MSG: "`,`, `;` or `.`" });
            return conditions;
          },
        },
      ],
      ERR_MSG: heads.length === 1 ? "`:-` or `.`" : "`:-`",
    });
    return { kind: "rule", heads, ...(body && { body }), annotations: [], span: this.spanFrom(first) };
  });

  private readonly kinds: IOrAlt<Item[]>[] = [
    { ALT: () => [this.SUBRULE(this.rule)] },
    { ALT: () => this.SUBRULE(this.relationDeclaration) },
    { ALT: () => [this.SUBRULE(this.typeDeclaration)] },
    { ALT: () => [this.SUBRULE(this.primitiveType)] },
    { ALT: () => [this.SUBRULE(this.functorDeclaration)] },
    { ALT: () => [this.SUBRULE(this.directive)] },
    { ALT: () => [this.SUBRULE(this.include)] },
    { ALT: () => [this.SUBRULE(this.hint)] },
  ];

  private readonly item = this.RULE("item", (): Item[] =>
    this.OR({ DEF: this.kinds, ERR_MSG: "a rule or a declaration" }),
  );

  // Chevrotain's own recovery invents and drops single tokens, which could change what a rule means.
  // An item with a fault is dropped whole instead.
  private readonly file = this.RULE("file", (found: Items): void => {
    this.ACTION(() => {
      while (this.position < this.tokens.length && found.problems.length <= syntaxLimits.problems) {
        this.readItem(found);
      }
    });
  });

  constructor(validate: boolean) {
    super(validate);
    this.performSelfAnalysis();
  }

  read(tokens: readonly IToken[], locator: Locator): Items {
    const found: Items = { items: [], problems: [], skippedNames: [] };
    this.load(tokens, locator);
    this.file(found);
    // One parser serves every file, and must not keep the last one alive.
    this.load([], new Locator({ path: "", text: "" }));
    return found;
  }

  private load(tokens: readonly IToken[], locator: Locator): void {
    this.tokens = tokens;
    this.input = [...tokens];
    this.locator = locator;
  }

  private get position(): number {
    return (this as unknown as Cursor).exportLexerState() + 1;
  }

  private readItem(found: Items): void {
    const start = this.position;
    const problems = this.tryItem(found.items);
    if (problems === undefined) return;
    found.problems.push(...problems);
    for (const token of this.tokens.slice(start, this.position)) {
      if (t.is(token, t.Identifier)) found.skippedNames.push(this.nameOf(token));
    }
  }

  /** Adds the next item, or skips it and gives its problems: none if the scanner has reported the cause. */
  private tryItem(items: Item[]): SyntaxProblem[] | undefined {
    const start = this.position;
    this.depth = 0;
    try {
      const read = this.SUBRULE(this.item);
      const oversized = read.flatMap((item) => (item.kind === "rule" ? (sizeProblem(item) ?? []) : []));
      if (oversized.length > 0) return oversized;
      for (const item of read) items.push(item);
      return undefined;
    } catch (error) {
      if (!(error instanceof TooDeep || (error instanceof Error && isRecognitionException(error))))
        throw error;
      const fault = { tokens: this.tokens, locator: this.locator, start, at: this.position };
      const span = this.locator.of(this.LA(0));
      const { problem, resume } =
        error instanceof TooDeep
          ? {
              problem: { code: "nesting_too_deep", span, details: { limit: syntaxLimits.nesting } } as const,
              resume: undefined,
            }
          : diagnose(fault, error.message);
      (this as unknown as Cursor).importLexerState(Math.max(resume ?? nextItem(fault), start + 1) - 1);
      return problem ? [problem] : [];
    }
  }
}
