import { BaseLlm, type LlmResponse } from "@google/adk";

export interface ScriptedCall {
  readonly name: string;
  readonly args: Record<string, unknown>;
}

/** Makes one call a turn, so the example needs no key. */
export class ScriptedModel extends BaseLlm {
  readonly #calls: ScriptedCall[];

  constructor(calls: readonly ScriptedCall[]) {
    super({ model: "scripted" });
    this.#calls = [...calls];
  }

  async *generateContentAsync(): AsyncGenerator<LlmResponse, void> {
    const functionCall = this.#calls.shift();
    yield { content: { role: "model", parts: [functionCall ? { functionCall } : { text: "Done" }] } };
  }

  connect(): never {
    throw new Error("the scripted model has no live mode");
  }
}
