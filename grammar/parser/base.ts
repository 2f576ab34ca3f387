import type { IParserErrorMessageProvider, IToken, TokenType } from "chevrotain";
import { EmbeddedActionsParser } from "../chevrotain.ts";
import { syntaxLimits } from "../limits.ts";
import { Locator } from "../locator.ts";
import * as t from "../tokens.ts";
import type { Name, Span } from "../tree.ts";

/** An error's message is only what was expected. `diagnose` makes a problem out of it. */
const expectations: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => expected.LABEL ?? expected.name,
  buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription ?? "something else",
  buildEarlyExitMessage: ({ customUserDescription }) => customUserDescription ?? "a name",
  buildNotAllInputParsedMessage: () => "the end of the file",
};

export class TooDeep extends Error {}

/**
 * Chevrotain learns the grammar by running each rule once on dummy tokens. Whatever looks inside a token or
 * a result must therefore stand in `ACTION`, which that run skips.
 */
export class BaseParser extends EmbeddedActionsParser {
  protected locator = new Locator({ path: "", text: "" });
  protected depth = 0;

  constructor(validate: boolean) {
    super(t.vocabulary, { maxLookahead: 2, skipValidations: !validate, errorMessageProvider: expectations });
  }

  /** The next token, to be given to `spanFrom`. */
  protected mark(): IToken {
    return this.ACTION(() => this.LA(1));
  }

  protected spanFrom(first: IToken): Span {
    return this.ACTION(() => this.locator.of(first, this.LA(0)));
  }

  protected nameOf(token: IToken): Name {
    return this.ACTION(() => ({ text: token.image, span: this.locator.of(token) }));
  }

  /** INVARIANT: every cycle in the grammar passes through `descend` and `ascend`. */
  protected descend(): void {
    this.depth += 1;
    if (this.depth > syntaxLimits.nesting) throw new TooDeep();
  }

  protected ascend<T>(result: T): T {
    this.depth -= 1;
    return result;
  }

  /** `open a, b, … close`. A rule may use it once. */
  protected bracketed<T>(open: TokenType, close: TokenType, element: () => T): T[] {
    const elements: T[] = [];
    this.CONSUME9(open);
    this.MANY_SEP9({ SEP: t.Comma, DEF: () => elements.push(element()) });
    this.CONSUME9(close, { ERR_MSG: `\`,\` or ${close.LABEL}` });
    return elements;
  }

  /** `a, b, …` with at least one element. A rule may use it once. */
  protected separated<T>(separator: TokenType, expected: string, element: () => T): T[] {
    const elements: T[] = [];
    this.AT_LEAST_ONE_SEP9({ SEP: separator, ERR_MSG: expected, DEF: () => elements.push(element()) });
    return elements;
  }

  protected readonly name = this.RULE("name", (): Name => this.nameOf(this.CONSUME(t.Identifier)));
}
