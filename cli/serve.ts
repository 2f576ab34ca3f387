import { defineCommand } from "../frame/command.ts";
import { InputError } from "../frame/errors.ts";
import { textOption } from "./options.ts";

const defaultPort = 10_089;

/** Where the server keeps what it knows, which `sasy approve` must be told too. */
export const storageOptions = {
  state: {
    ...textOption("The folder for the certificate, the key and the sessions"),
    default: ".sasy-server",
  },
  database: textOption("Keep sessions and bindings at this postgres:// URL, for several replicas"),
} as const;

function wholeNumber(name: string, describe: string, least: number, most: number) {
  const option = textOption(describe);
  const coerce = (value: string | string[]): number => {
    const text = option.coerce(value);
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InputError(`--${name} takes a whole number from ${least} to ${most}`);
  };
  return { ...option, coerce };
}

export const serveCommand = defineCommand({
  usage: "serve",
  summary: "Run the engine for agents that use the Python SDK",
  options: (parser) =>
    parser
      .usage(
        "$0 serve [options] [-- COMMAND…]\n\nRuns the engine for Python agents, alone or for the length of a command.",
      )
      .options({
        host: { ...textOption("The address to listen on"), default: "127.0.0.1" },
        port: {
          ...wholeNumber("port", "The port; 0 picks a free one", 0, 65_535),
          defaultDescription: `${defaultPort}`,
        },
        ...storageOptions,
        policy: textOption("The default policy. With it, an upload needs a key with the role admin"),
        functors: textOption("A module with the bodies of custom functors"),
        keys: textOption("A list of API keys, with their principals, tenants and roles"),
        cert: { ...textOption("A certificate of your own, in PEM"), implies: "key" },
        key: { ...textOption("Its private key"), implies: "cert" },
        "time-limit": {
          ...wholeNumber(
            "time-limit",
            "The milliseconds for which one check may hold the server",
            10,
            600_000,
          ),
          default: "2000",
        },
      }),
  async run(options) {
    const command = (options["--"] ?? []) as string[];
    const { functorsIn, functorsFile } = await import("../frame/functors.ts");
    const functors =
      options.policy === undefined ? options.functors : functorsFile(options.policy, options.functors);
    const findFunctor = functors === undefined ? () => undefined : await functorsIn(functors);
    // A command is told the port, so any will do for it.
    const ports =
      options.port !== undefined ? [options.port] : [defaultPort, ...(command.length > 0 ? [0] : [])];
    const { runServe } = await import("../server/serve.ts");
    return runServe({ ...options, command, ports, findFunctor, limitMilliseconds: options.timeLimit });
  },
});
