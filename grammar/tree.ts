// The syntax tree of one policy file.

export interface SourceFile {
  /** The name shown in diagnostics. */
  readonly path: string;
  readonly text: string;
}

/** `start` and `end` are offsets into the file's text; `line` and `column` count from 1. */
export interface Span {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
  readonly line: number;
  readonly column: number;
}

interface Located {
  readonly span: Span;
}

export interface Name extends Located {
  readonly text: string;
}

export interface SyntaxTree {
  readonly file: SourceFile;
  readonly items: readonly Item[];
  /** Every comment, in source order. */
  readonly comments: readonly Comment[];
}

export interface Comment extends Located {
  /** With its delimiters, without the line ending. */
  readonly text: string;
}

export type Item =
  TypeDeclaration | RelationDeclaration | FunctorDeclaration | Directive | Include | Hint | Rule;

export interface Attribute {
  readonly name: Name;
  readonly type: Name;
}

export interface Branch {
  readonly name: Name;
  readonly fields: readonly Attribute[];
}

export type TypeDefinition =
  | { readonly kind: "subtype"; readonly base: Name }
  /** A union of one member is an alias. */
  | { readonly kind: "union"; readonly members: readonly Name[] }
  | { readonly kind: "record"; readonly fields: readonly Attribute[] }
  | { readonly kind: "adt"; readonly branches: readonly Branch[] };

export interface TypeDeclaration extends Located {
  readonly kind: "type";
  readonly name: Name;
  readonly definition: TypeDefinition;
}

export interface RelationDeclaration extends Located {
  readonly kind: "relation";
  readonly names: readonly Name[];
  readonly attributes: readonly Attribute[];
  readonly qualifiers: readonly Name[];
}

export interface FunctorDeclaration extends Located {
  readonly kind: "functor";
  readonly name: Name;
  readonly parameters: readonly { readonly name?: Name; readonly type: Name }[];
  readonly result: Name;
  readonly stateful: boolean;
}

export interface Directive extends Located {
  readonly kind: "directive";
  readonly directive: "input" | "output" | "printsize";
  readonly relations: readonly Name[];
  /** `(IO=stdout)` and the like, each value as written. */
  readonly options: readonly { readonly key: string; readonly value: string }[];
}

export interface Include extends Located {
  readonly kind: "include";
  readonly keyword: "#include" | ".include";
  readonly path: string;
  /** Written `<sasy/NAME.dl>`. */
  readonly library: boolean;
}

/** A `.plan` or `.pragma`, which changes nothing. */
export interface Hint extends Located {
  readonly kind: "hint";
  readonly text: string;
}

/** A `// @name: text` line. `name` is as written, known or not. */
export interface Annotation extends Located {
  readonly name: string;
  readonly text: string;
}

export interface Rule extends Located {
  readonly kind: "rule";
  readonly heads: readonly Atom[];
  /** Absent for a fact. */
  readonly body?: Condition;
  /** From the `//` lines directly above the rule. */
  readonly annotations: readonly Annotation[];
}

export interface Atom extends Located {
  readonly kind: "atom";
  readonly relation: Name;
  readonly args: readonly Expression[];
}

export type Comparison = "=" | "!=" | "<" | "<=" | ">" | ">=";

export type Condition =
  | Atom
  | (Located &
      (
        | { readonly kind: "and" | "or"; readonly parts: readonly Condition[] }
        | { readonly kind: "not"; readonly operand: Condition }
        | { readonly kind: "boolean"; readonly value: boolean }
        | {
            readonly kind: "comparison";
            readonly operator: Comparison;
            readonly left: Expression;
            readonly right: Expression;
          }
        | { readonly kind: "contains" | "match"; readonly left: Expression; readonly right: Expression }
      ));

export type UnaryOperator = "-" | "bnot" | "lnot";
export type BinaryOperator =
  | ("+" | "-" | "*" | "/" | "%" | "^")
  | ("band" | "bor" | "bxor" | "bshl" | "bshr" | "bshru" | "land" | "lor" | "lxor");
export type Intrinsic =
  | ("cat" | "strlen" | "substr" | "min" | "max" | "range")
  | ("to_string" | "to_number" | "to_unsigned" | "to_float");
export type Aggregator = "count" | "sum" | "min" | "max" | "mean";

export type Expression = Located &
  (
    | { readonly kind: "variable"; readonly name: string }
    | { readonly kind: "wildcard" | "nil" }
    | { readonly kind: "string"; readonly value: string }
    /** `text` is as written, with no sign; `value` may be past the exact range, which the checker reports. */
    | { readonly kind: "integer" | "unsigned" | "float"; readonly value: number; readonly text: string }
    | { readonly kind: "record"; readonly fields: readonly Expression[] }
    | { readonly kind: "branch"; readonly name: Name; readonly fields: readonly Expression[] }
    /** `owner.name`: of a record, or of JSON text. */
    | { readonly kind: "field"; readonly owner: Expression; readonly field: Name }
    /** `owner[index]`, of JSON text. `[_]` has no index. */
    | { readonly kind: "subscript"; readonly owner: Expression; readonly index?: Expression }
    | { readonly kind: "unary"; readonly operator: UnaryOperator; readonly operand: Expression }
    | {
        readonly kind: "binary";
        readonly operator: BinaryOperator;
        readonly left: Expression;
        readonly right: Expression;
      }
    | { readonly kind: "intrinsic"; readonly name: Intrinsic; readonly args: readonly Expression[] }
    | { readonly kind: "functor"; readonly name: Name; readonly args: readonly Expression[] }
    | { readonly kind: "cast"; readonly operand: Expression; readonly type: Name }
    | {
        readonly kind: "aggregate";
        readonly aggregator: Aggregator;
        readonly target?: Expression;
        readonly body: Condition;
      }
  );
