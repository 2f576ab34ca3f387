import type { Decision } from "../../runtime/decision.ts";
import type { Rule } from "../core/program.ts";
import { WorkLimitError } from "../interpreter/budget.ts";
import { locationOf, patternFor } from "../interpreter/decide.ts";
import type { Model } from "../interpreter/model.ts";
import type { Row } from "../interpreter/table.ts";
import type { Cell } from "../interpreter/values.ts";
import type { ActionExplanation, Effect, Explanation, Finding, Miss, Path, RuleMiss } from "./explanation.ts";
import { Misses, type Shortfall } from "./misses.ts";
import { cellOf } from "./observations.ts";
import { Paths } from "./paths.ts";
import { Proofs } from "./proofs.ts";
import type { Subject } from "./subjects.ts";
import type { Fact } from "./support.ts";
import { showAction, showMessage, showRow } from "./wording.ts";

/** A helper relation may have a row for each message, or each pair. */
const mostHelperRows = 10;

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
  #incomplete: string | undefined;

  constructor(model: Model) {
    this.#model = model;
    this.#proofs = new Proofs(model);
    this.#paths = new Paths(model);
  }

  explain(subjects: readonly Subject[], decisions: readonly Decision[]): Explanation {
    const actions = decisions.map((decision, index) => this.#explainAction(subjects, decision, index));
    const { current, messages } = this.#model.situation;
    return {
      inputs: current,
      actions,
      steps: this.#proofs.steps,
      messages: [...messages.values()]
        .filter(({ id }) => this.#mentioned.has(id))
        .map((message) => ({ id: message.id, role: message.role, summary: showMessage(message) })),
      ...(this.#incomplete !== undefined && { incomplete: this.#incomplete }),
    };
  }

  #explainAction(subjects: readonly Subject[], decision: Decision, index: number): ActionExplanation {
    const action = this.#model.situation.actions[index]?.value;
    const findings: Finding[] = [];
    const misses: RuleMiss[] = [];
    const search = action && new Misses(this.#model, action);
    for (const subject of subjects) {
      // Each further rule could spend the whole limit again.
      if (!search || this.#incomplete !== undefined) break;
      this.#model.budget.renew();
      try {
        const { relation, rules, role } = subject;
        const pattern =
          role === "derive" ? relation.columns.map(() => undefined) : patternFor(relation, index);
        const rows = this.#model.derivedBy(rules).matching(pattern);
        for (const row of role === "derive" ? rows.slice(0, mostHelperRows) : rows) {
          findings.push(this.#finding(subject, row));
        }
        const shortfall = rows.length === 0 && search.nearest(rules, pattern);
        const constants = (rules[0] as Rule).head.map((term) => cellOf(term, new Map()));
        if (shortfall) misses.push({ ...effectOf(subject, constants), ...this.#miss(shortfall) });
      } catch (error) {
        if (!(error instanceof WorkLimitError)) throw error;
        this.#incomplete = `at ${subject.source.file}:${subject.source.span.line}, ${error.message}`;
      }
    }
    misses.sort((a, b) => b.nearness - a.nearness);
    return { action: showAction(action), decision, findings, misses };
  }

  #finding(subject: Subject, row: Row): Finding {
    const { relation, source } = subject;
    const { effect, message = effect === "derive" ? showRow(relation, row.cells) : "" } = effectOf(
      subject,
      row.cells,
    );
    return {
      effect: row.doubt ? "error" : effect,
      message: row.doubt?.message ?? message,
      rule: locationOf(source),
      ...this.#prove({ relation, row }),
    };
  }

  #miss({ cause, obstacle, ...miss }: Shortfall): Miss {
    for (const id of miss.messages) this.#mentioned.add(id);
    return {
      ...miss,
      ...(cause && { cause: this.#miss(cause) }),
      ...(obstacle && { obstacle: this.#prove(obstacle) }),
    };
  }

  #prove(fact: Fact): { proof: number; paths: Path[] } {
    const paths = this.#paths.behind(fact);
    for (const { messages } of paths) for (const id of messages) this.#mentioned.add(id);
    return { proof: this.#proofs.prove(fact), paths };
  }
}
