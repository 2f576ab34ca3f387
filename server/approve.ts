// `sasy approve`
import { existsSync } from "node:fs";
import { userInfo } from "node:os";
import { type ExitStatus, exitStatus } from "../frame/command.ts";
import { InputError } from "../frame/errors.ts";
import { jsonLine, print, printJson } from "../frame/output.ts";
import { type Question, Questions } from "./checks/questions.ts";
import { openStorage, type StorageOptions } from "./storage/storage.ts";

export interface ApproveOptions extends StorageOptions {
  readonly id?: string | undefined;
  readonly by?: string | undefined;
  readonly json: boolean;
}

const whereToLook = "give the same --state or --database as to `sasy serve`";

export async function runApprove(options: ApproveOptions): Promise<ExitStatus> {
  const { id, json, state, database } = options;
  if (database === undefined && !existsSync(state)) {
    throw new InputError(`there is no such folder; ${whereToLook}`, { file: state });
  }
  const storage = await openStorage(options);
  try {
    const questions = new Questions(storage.records);
    if (id === undefined) {
      const open = await questions.unanswered();
      if (json) printJson({ questions: open });
      else print(open.map(describe).join("\n\n") || "no call is waiting for approval");
      return exitStatus.fine;
    }
    const isWaiting = (await questions.unanswered()).some((question) => question.id === id);
    const approved = await questions.approve(id, options.by ?? userInfo().username);
    if (!approved) {
      const causes = "its approval was used, its session has ended, or it is kept elsewhere";
      throw new InputError(`no call is waiting under the ID \`${id}\`: ${causes}; ${whereToLook}`);
    }
    if (json) printJson({ approved });
    else
      print(
        `${isWaiting ? "approved once" : `already approved by ${approved.approvedBy}`}: ${describe(approved)}`,
      );
    return exitStatus.fine;
  } finally {
    await storage.close();
  }
}

/** A model wrote the call, so none of its text may pass for a line of ours. */
function describe({ id, call, reasons, askedAt }: Question): string {
  const oneLine = (text: string): string => (/[\n\r]/.test(text) ? jsonLine(text) : text);
  const lines = [
    `call     ${call.tool} ${call.args}`,
    ...reasons.map((reason) => `reason   ${reason}`),
    `session  ${call.session}, of ${call.principal}${call.entity && ` for ${call.entity}`}, at ${askedAt}`,
  ];
  return [id, ...lines.map((line) => `  ${oneLine(line)}`)].join("\n");
}
