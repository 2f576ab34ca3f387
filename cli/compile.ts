import { defineCommand } from "../frame/command.ts";
import { checkingOptions, flag, textOption } from "./options.ts";

export const compileCommand = defineCommand({
  usage: "compile <policies..>",
  summary: "Write each policy's evaluator as a module",
  options: (parser) =>
    parser.positional("policies", { type: "string", array: true, demandOption: true }).options({
      output: { ...textOption("Write here and not to POLICY.ts; .js and .mjs get declarations"), alias: "o" },
      emit: { ...textOption("Write the policy in this language, and no module"), choices: ["souffle"] },
      check: flag("Write nothing, and fail if the module on disk is out of date"),
      plan: flag("Write nothing, and print how each rule is evaluated"),
      ...checkingOptions,
    }),
  run: async (options) => (await import("./compile/run.ts")).runCompile(options),
});
