import type { ArgumentsCamelCase, Argv, CommandModule } from "yargs";

export const exitStatus = {
  fine: 0,
  /** A policy error or a failed expectation. */
  failed: 1,
  /** Wrong usage or unreadable input. */
  unusable: 2,
} as const;

export type ExitStatus = (typeof exitStatus)[keyof typeof exitStatus];

export interface CommonOptions {
  readonly json: boolean;
}

export interface Command<Options> {
  /** In yargs' notation: `compile <policies..>`. */
  readonly usage: string;
  readonly summary: string;
  options(parser: Argv<CommonOptions>): Argv<Options>;
  /**
   * Every command's file loads at start-up, so this imports whatever is slow to load. It gives an
   * `ExitStatus`, or the status of a program that it ran.
   */
  run(options: ArgumentsCamelCase<Options>): Promise<number>;
}

export function defineCommand<Options>(command: Command<Options>): CommandModule<CommonOptions, Options> {
  return {
    command: command.usage,
    describe: command.summary,
    builder: command.options,
    handler: async (options): Promise<void> => {
      process.exitCode = await command.run(options);
    },
  };
}
