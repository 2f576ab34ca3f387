import type { IToken } from "chevrotain";
import * as t from "../tokens.ts";
import type {
  Attribute,
  Branch,
  Directive,
  FunctorDeclaration,
  Hint,
  Include,
  Item,
  Name,
  TypeDeclaration,
  TypeDefinition,
} from "../tree.ts";
import { BodyParser } from "./bodies.ts";

function isDirective(word: string): word is Directive["directive"] {
  return word === "input" || word === "output" || word === "printsize";
}

export class DeclarationParser extends BodyParser {
  private readonly names = this.RULE("names", (): Name[] =>
    this.separated(t.Comma, "the name of a relation", () => this.SUBRULE(this.name)),
  );

  private readonly attribute = this.RULE("attribute", (): Attribute => {
    const name = this.nameOf(this.CONSUME(t.Word));
    this.CONSUME(t.Colon, { ERR_MSG: "`:` and a type" });
    return { name, type: this.SUBRULE(this.name) };
  });

  protected readonly relationDeclaration = this.RULE("relationDeclaration", (): Item[] => {
    const first = this.CONSUME(t.Decl);
    const names = this.SUBRULE(this.names);
    const attributes = this.bracketed(t.OpenParen, t.CloseParen, () => this.SUBRULE(this.attribute));
    const qualifiers: Name[] = [];
    this.MANY(() => qualifiers.push(this.nameOf(this.CONSUME(t.Qualifier))));
    // `.decl A(…) output` is an older way to write `.output A`.
    const directives = this.ACTION(() =>
      qualifiers.flatMap(({ text, span }): Item[] =>
        isDirective(text)
          ? [{ kind: "directive", directive: text, relations: names, options: [], span }]
          : [],
      ),
    );
    const declaration: Item = { kind: "relation", names, attributes, qualifiers, span: this.spanFrom(first) };
    return this.ACTION(() => [declaration, ...directives]);
  });

  protected readonly typeDeclaration = this.RULE("typeDeclaration", (): TypeDeclaration => {
    const first = this.CONSUME(t.Type);
    const name = this.SUBRULE(this.name);
    const definition = this.OPTION({ DEF: () => this.SUBRULE(this.typeDefinition), MAX_LOOKAHEAD: 1 });
    return this.declareType(first, name, definition);
  });

  protected readonly primitiveType = this.RULE("primitiveType", (): TypeDeclaration => {
    const first = this.CONSUME(t.PrimitiveType);
    return this.declareType(first, this.SUBRULE(this.name), undefined);
  });

  /** The older forms, `.type T`, `.symbol_type T` and `.number_type T`, have no definition. */
  private declareType(first: IToken, name: Name, definition: TypeDefinition | undefined): TypeDeclaration {
    const base = { text: first.image === ".number_type" ? "number" : "symbol", span: name.span };
    return {
      kind: "type",
      name,
      definition: definition ?? { kind: "subtype", base },
      span: this.spanFrom(first),
    };
  }

  private readonly typeDefinition = this.RULE(
    "typeDefinition",
    (): TypeDefinition =>
      this.OR([
        {
          ALT: (): TypeDefinition => {
            this.CONSUME(t.Subtype);
            return { kind: "subtype", base: this.SUBRULE(this.name) };
          },
        },
        {
          ALT: (): TypeDefinition => {
            this.CONSUME(t.Equals);
            return this.OR1<TypeDefinition>({
              DEF: [
                { ALT: () => ({ kind: "record", fields: this.SUBRULE(this.recordFields) }) },
                { ALT: () => ({ kind: "adt", branches: this.SUBRULE(this.branches) }) },
                { ALT: () => ({ kind: "union", members: this.SUBRULE(this.members) }) },
              ],
              ERR_MSG: "a type",
            });
          },
        },
      ]),
  );

  private readonly recordFields = this.RULE("recordFields", (): Attribute[] =>
    this.bracketed(t.OpenBracket, t.CloseBracket, () => this.SUBRULE(this.attribute)),
  );

  private readonly branches = this.RULE("branches", (): Branch[] =>
    this.separated(t.Pipe, "a branch", () => ({
      name: this.SUBRULE(this.name),
      fields: this.bracketed(t.OpenBrace, t.CloseBrace, () => this.SUBRULE(this.attribute)),
    })),
  );

  private readonly members = this.RULE("members", (): Name[] =>
    this.separated(t.Pipe, "a type", () => this.SUBRULE(this.name)),
  );

  protected readonly functorDeclaration = this.RULE("functorDeclaration", (): FunctorDeclaration => {
    const first = this.CONSUME(t.Functor);
    const name = this.nameOf(this.CONSUME(t.Word));
    const parameters = this.bracketed(t.OpenParen, t.CloseParen, () =>
      this.OR<FunctorDeclaration["parameters"][number]>({
        DEF: [
          { ALT: () => this.SUBRULE(this.attribute) },
          { ALT: () => ({ type: this.SUBRULE(this.name) }) },
        ],
        ERR_MSG: "a parameter",
      }),
    );
    this.CONSUME(t.Colon, { ERR_MSG: "`:` and the type of the result" });
    const result = this.SUBRULE1(this.name);
    const qualifier = this.OPTION({
      GATE: () => this.LA(1).image === "stateful",
      DEF: () => this.CONSUME(t.Qualifier),
    });
    return {
      kind: "functor",
      name,
      parameters,
      result,
      stateful: qualifier !== undefined,
      span: this.spanFrom(first),
    };
  });

  protected readonly directive = this.RULE("directive", (): Directive => {
    const first = this.CONSUME(t.InputOutput);
    const relations = this.SUBRULE(this.names);
    const options = this.OPTION(() =>
      this.bracketed(t.OpenParen, t.CloseParen, () => this.SUBRULE(this.setting)),
    );
    const directive = first.image.slice(1) as Directive["directive"];
    return { kind: "directive", directive, relations, options: options ?? [], span: this.spanFrom(first) };
  });

  private readonly setting = this.RULE("setting", (): Directive["options"][number] => {
    const key = this.CONSUME(t.Word).image;
    this.CONSUME(t.Equals);
    const value = this.OR({
      DEF: [t.Text, t.Word, t.Numeral].map((type) => ({ ALT: () => this.CONSUME1(type) })),
      ERR_MSG: "a value",
    });
    return { key, value: value.image };
  });

  protected readonly include = this.RULE("include", (): Include => {
    const token = this.CONSUME(t.Include);
    const { image } = token;
    return {
      kind: "include",
      keyword: image.startsWith("#") ? "#include" : ".include",
      path: image.slice(image.search(/["<]/) + 1, -1),
      library: image.endsWith(">"),
      span: this.spanFrom(token),
    };
  });

  protected readonly hint = this.RULE("hint", (): Hint => {
    const first = this.mark();
    this.OR([
      { ALT: () => this.SUBRULE(this.plan) },
      { ALT: () => this.SUBRULE(this.pragma) },
      { ALT: () => void this.CONSUME(t.Once) },
    ]);
    const span = this.spanFrom(first);
    return this.ACTION(() => ({ kind: "hint", text: span.file.text.slice(span.start, span.end), span }));
  });

  private readonly plan = this.RULE("plan", (): void => {
    this.CONSUME(t.Plan);
    this.separated(t.Comma, "a number", () => {
      this.CONSUME(t.Numeral);
      this.CONSUME(t.Colon);
      this.bracketed(t.OpenParen, t.CloseParen, () => this.CONSUME1(t.Numeral));
    });
  });

  private readonly pragma = this.RULE("pragma", (): void => {
    this.CONSUME(t.Pragma);
    this.CONSUME(t.Text);
    this.OPTION(() => this.CONSUME1(t.Text));
  });
}
