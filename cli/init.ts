import { defineCommand } from "../frame/command.ts";

export const initCommand = defineCommand({
  usage: "init [folder]",
  summary: "Write a starter policy, its tests and a program that imports it",
  options: (parser) => parser.positional("folder", { type: "string", default: "." }),
  run: async (options) => (await import("./init/run.ts")).runInit(options),
});
