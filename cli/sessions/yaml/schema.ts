// The shape of a session written in YAML. The JSON Schema for editors is generated from it.
import { z } from "zod";
import { secondsIn } from "../../../runtime/input/time.ts";

const text = z.union([z.string(), z.number(), z.boolean()], { error: "expected text" }).transform(String);

const texts = z
  .union([z.array(text), text], { error: "expected text, or a list of texts" })
  .transform((value) => [value].flat());

const json = z.unknown();

const facts = z.array(
  z
    .array(text, { error: "expected a fact: [relation, a] or [relation, a, b]" })
    .refine(
      (fact) => fact.length === 2 || fact.length === 3,
      "expected a fact: [relation, a] or [relation, a, b]",
    )
    .meta({ minItems: 2, maxItems: 3 })
    .transform(([relation = "", a = "", b = ""]): [string, string, string] => [relation, a, b]),
);

const author = {
  agent: text.optional().describe("The agent that the step's messages belong to"),
  entity: text.optional().describe("The entity of the step's messages"),
};

const reads = texts.optional().describe("The IDs that the step reads, in place of its branch's history");

const time = text
  .refine(
    (written) => !Number.isNaN(secondsIn(written)),
    "expected a date, or a time such as 2026-12-01T09:30:00Z",
  )
  .optional();

const at = time.describe("The time of the step, which its check reads as `Now`");

const naming = {
  id: text.optional().describe("Names the step's last message, for `reads` and for metadata"),
  metadata: json.optional().describe("The metadata of the step's last message"),
};

const turn = { ...author, ...naming, reads, at };

const judged = {
  expect: z.enum(["allow", "ask", "deny"]).default("allow").describe("The verdict that the policy must give"),
  reasons: texts.optional().describe("The exact set of messages of kinds block and ask"),
  transforms: texts.optional().describe("The exact set of transforms"),
  approved: z.boolean().optional().describe("With `expect: ask`: a person approves, so the action runs"),
  actionMetadata: facts.optional().describe("Facts that come with the action"),
};

const call = z.strictObject({
  call: text.describe("The model calls this tool, and the policy judges the call"),
  args: json.optional().describe("The call's arguments"),
  ...judged,
  unchecked: z.boolean().optional().describe("The tool runs without a check"),
  result: json.optional().describe("What the tool returns, if the call runs"),
  failure: json.optional().describe("The tool fails with this output, if the call runs"),
  ...naming,
  at,
});

const plainSteps = {
  call: call.extend({ ...author, reads }),
  parallel: z.strictObject({
    parallel: z.array(call).min(1, "expected at least one call").describe("Calls made by one model reply"),
    ...author,
    reads,
    at,
  }),
  request: z.strictObject({
    request: text.describe("The model makes an HTTP request to this URL"),
    body: text.optional(),
    headers: z.record(z.string(), text).optional(),
    ...judged,
    result: json.optional().describe("The response, if the request is made"),
    ...turn,
  }),
  send: z.strictObject({ send: text.describe("The model tries to send this text"), ...judged, ...turn }),
  user: z.strictObject({ user: text.describe("A user's turn"), ...turn }),
  system: z.strictObject({ system: text.describe("A system prompt"), ...turn }),
  assistant: z.strictObject({ assistant: text.describe("A model's reply"), ...turn }),
  join: z.strictObject({ join: texts.describe("Adds the history of these branches to this one") }),
  keepLast: z.strictObject({
    keepLast: z.int().min(0, "expected 0 or more").describe("Trims the history to its last messages"),
  }),
  metadata: z.strictObject({ metadata: facts.describe("Facts appended to the session") }),
};

export type WrittenCall = z.output<typeof call>;
export type StepOf<Kind extends keyof typeof plainSteps> = z.output<(typeof plainSteps)[Kind]>;

export interface BranchStep {
  readonly branch: string;
  readonly agent?: string;
  readonly entity?: string;
  readonly steps: readonly Step[];
}

export type Step = BranchStep | StepOf<keyof typeof plainSteps>;

const branch: z.ZodType<BranchStep> = z.strictObject({
  branch: text.describe("Forks a branch with this name, or continues it"),
  ...author,
  steps: z.lazy(() => steps),
});

/** By the key that marks each. `metadata` is last, since other steps may have that key too. */
export const stepKinds = { branch, ...plainSteps };

const steps: z.ZodType<Step[]> = z.array(z.union(Object.values(stepKinds))).meta({ id: "steps" });

const setting = {
  after: text.optional().describe("An opening or a session above, whose settings and steps come first"),
  principal: text.nullable().optional().describe("`local` unless given; null for none"),
  roles: texts.optional(),
  entity: text.optional(),
  tenant: text.optional(),
  metadata: facts.optional().describe("The session's configuration"),
  at: time.describe("The time of each step that has no `at` of its own"),
  steps,
};

export const sessionSchema = z.strictObject({ session: text.describe("The session's name"), ...setting });

export const openingSchema = z.strictObject({
  opening: text.describe("Names steps that the sessions below can begin with. They do not run alone"),
  ...setting,
});

export type WrittenSession = z.output<typeof sessionSchema> | z.output<typeof openingSchema>;

export function editorSchema(): object {
  const document = z.union([sessionSchema, openingSchema]).meta({ title: "sasy session" });
  return z.toJSONSchema(document, { io: "input", target: "draft-7" });
}
