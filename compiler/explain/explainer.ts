import type { Decision } from "../../runtime/decision.ts";
import type { Literal, Rule } from "../core/program.ts";
import { WorkLimitError } from "../interpreter/budget.ts";
import { locationOf, patternFor } from "../interpreter/decide.ts";
import type { Model } from "../interpreter/model.ts";
import type { Row } from "../interpreter/table.ts";
import type { Cell } from "../interpreter/values.ts";
import type { Condition } from "./conditions.ts";
import { diagnoseAbsence } from "./diagnosis.ts";
import type {
  ActionExplanation,
  Effect,
  Explanation,
  Finding,
  Miss,
  Path,
  RuleMiss,
  UntrustedValue,
} from "./explanation.ts";
import { failureBehind, failureOf } from "./failures.ts";
import { Misses, type Shortfall } from "./misses.ts";
import { cellOf, observe, type Values } from "./observations.ts";
import { selectsAction } from "./ordering.ts";
import { untrustedValueOf } from "./origin.ts";
import { Paths } from "./paths.ts";
import { Proofs, type Remarks } from "./proofs.ts";
import { nearnessFor } from "./relevance.ts";
import type { Subject } from "./subjects.ts";
import type { Fact } from "./support.ts";
import { showAction, showMessage, showRow } from "./wording.ts";

/** A rule may give a row for each message, or each pair. */
export const mostRows = 20;
/** For each rule. A proof along a flow may have a negation at every message, and the nearest matter most. */
const mostNegations = 50;
const mostCauses = 3;

/** What a row of the subject does, and its reason or transform. */
function effectOf(
  { role }: Subject,
  [, second, third]: readonly Cell[],
): { effect: Effect; message?: string } {
  const text = role === "deny" ? third : role === "transform" ? second : undefined;
  const effect = role !== "deny" ? role : second === "ask" ? "ask" : "block";
  return typeof text === "string" ? { effect, message: text } : { effect };
}

export class Explainer {
  readonly #model: Model;
  readonly #proofs: Proofs;
  readonly #paths: Paths;
  readonly #mentioned = new Set<string>();
  #negations = 0;
  #incomplete: string | undefined;

  constructor(model: Model) {
    this.#model = model;
    this.#proofs = new Proofs(model);
    this.#paths = new Paths(model);
  }

  /** `places` has each message's place among the events. */
  explain(
    subjects: readonly Subject[],
    decisions: readonly Decision[],
    places: ReadonlyMap<string, number>,
  ): Explanation {
    const actions = decisions.map((decision, index) => this.#explainAction(subjects, decision, index));
    const { current, messages } = this.#model.checkFacts;
    return {
      inputs: current,
      actions,
      steps: this.#proofs.steps,
      messages: [...messages.values()]
        .filter(({ id }) => this.#mentioned.has(id))
        .map((message) => ({
          id: message.id,
          index: places.get(message.id) as number,
          role: message.role,
          summary: showMessage(message),
        })),
      ...(this.#incomplete !== undefined && { incomplete: this.#incomplete }),
    };
  }

  #explainAction(subjects: readonly Subject[], decision: Decision, index: number): ActionExplanation {
    const action = this.#model.checkFacts.actions[index]?.value;
    const findings: Finding[] = [];
    const misses: RuleMiss[] = [];
    const search = action && new Misses(this.#model, action);
    for (const subject of subjects) {
      // Each further rule could spend the whole limit again.
      if (!search || this.#incomplete !== undefined) break;
      const written = this.#proofs.steps.length;
      try {
        const outcome = this.#explainRule(subject, index, search);
        findings.push(...outcome.findings);
        for (const miss of outcome.misses)
          misses.push({ ...miss, nearness: nearnessFor(action, subject.tools, miss.nearness) });
      } catch (error) {
        if (!(error instanceof WorkLimitError)) throw error;
        this.#proofs.steps.length = written;
        this.#incomplete = `at ${subject.source.file}:${subject.source.span.line}, ${error.message}`;
      }
    }
    misses.sort((a, b) => b.nearness - a.nearness);
    return { action: showAction(action), decision, findings, misses };
  }

  #explainRule(
    subject: Subject,
    index: number,
    search: Misses,
  ): Pick<ActionExplanation, "findings" | "misses"> {
    const { relation, rules, role } = subject;
    this.#model.budget.renew();
    this.#negations = 0;
    const pattern = role === "derive" ? relation.columns.map(() => undefined) : patternFor(relation, index);
    const rows = this.#model.derivedBy(rules).matching(pattern);
    const findings = rows.slice(0, mostRows).map((row) => this.#finding(subject, row));
    const constants = (rules[0] as Rule).head.map((term) => cellOf(term, new Map()));
    const misses = (rows.length > 0 ? [] : search.answer({ rules, pattern })).map((shortfall) => ({
      ...effectOf(subject, constants),
      ...this.#miss(shortfall),
    }));
    this.#proofs.write((condition, values) => this.#remarks(condition, values, search));
    return { findings, misses };
  }

  #finding(subject: Subject, row: Row): Finding {
    const { relation, source } = subject;
    const { effect, message = effect === "derive" ? showRow(relation, row.cells) : "" } = effectOf(
      subject,
      row.cells,
    );
    const failure = row.doubt && failureBehind(this.#model, row);
    const untrusted = untrustedValueOf(this.#model, { relation, row });
    return {
      effect: row.doubt ? "error" : effect,
      message: row.doubt?.message ?? message,
      rule: locationOf(source),
      ...this.#prove({ relation, row }, untrusted),
      ...(untrusted && { untrusted }),
      ...(failure && { failure: this.#miss(failure) }),
    };
  }

  /** What a condition that held does not show by itself: the sides of an inequality, or why a row is absent. */
  #remarks(condition: Condition, bindings: Values, search: Misses): Remarks {
    const { literals } = condition;
    const isTelling = (literal: Literal): boolean =>
      literal.kind === "compare"
        ? literal.operator !== "="
        : failureOf(this.#model, literal, bindings) !== undefined;
    if (literals.some(isTelling)) {
      return { notes: observe(this.#model, literals, bindings).notes, causes: [] };
    }
    const atom = literals.find((literal) => literal.kind === "atom");
    const isDerived = atom?.negated && !atom.relation.supplied && atom.relation.origin !== "lowering";
    if (!isDerived || selectsAction(condition) || ++this.#negations > mostNegations)
      return { notes: [], causes: [] };

    const pattern = atom.args.map((arg) => cellOf(arg, bindings));
    const [doubtful] = this.#model.rowsOf(atom.relation).matching(pattern);
    const failure = doubtful?.doubt && failureBehind(this.#model, doubtful);
    if (failure) return { notes: [], causes: [this.#miss(failure)] };
    if (doubtful) return { notes: doubtful.doubt ? [doubtful.doubt.message] : [], causes: [] };
    const { notes, messages = [], question } = diagnoseAbsence(this.#model, atom.relation, pattern);
    for (const id of messages) this.#mentioned.add(id);
    const causes = (question ? search.answer(question) : []).filter(({ nearness }) => nearness > 0);
    return { notes, causes: causes.slice(0, mostCauses).map((cause) => this.#miss(cause)) };
  }

  #miss({ cause, obstacle, ...miss }: Shortfall): Miss {
    for (const id of miss.messages) this.#mentioned.add(id);
    return {
      ...miss,
      ...(cause && { cause: this.#miss(cause) }),
      ...(obstacle && { obstacle: this.#prove(obstacle) }),
    };
  }

  #prove(fact: Fact, untrusted?: UntrustedValue): { proof: number; paths: Path[] } {
    const paths = untrusted ? this.#paths.from(untrusted.source?.message) : this.#paths.behind(fact);
    for (const { messages } of paths) for (const id of messages) this.#mentioned.add(id);
    return { proof: this.#proofs.placeOf(fact), paths };
  }
}
