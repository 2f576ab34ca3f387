import { defineCommand } from "../frame/command.ts";
import { checkingOptions, flag, functorsOption, textOption } from "./options.ts";

export const testCommand = defineCommand({
  usage: "test [paths..]",
  summary: "Replay session files and compare each expectation",
  options: (parser) =>
    parser
      .positional("paths", {
        type: "string",
        array: true,
        describe:
          "A policy, session files and folders. With no policy, each policy.dl runs on the files beside it",
      })
      .options({
        functors: functorsOption,
        filter: { ...textOption("Run only the sessions whose name or file contains this text"), alias: "t" },
        update: { ...flag("Rewrite the expectations of JSON Lines files to what is decided"), alias: "u" },
        coverage: flag("List the rules that never fired and the conditions that never decided"),
        "coverage-threshold": textOption("Fail if a policy's coverage is under this percentage"),
        lcov: textOption("Write coverage to this file as lcov"),
        junit: textOption("Write the results to this file as JUnit XML"),
        ...checkingOptions,
      }),
  run: async (options) => (await import("./test/run.ts")).runTests(options),
});
