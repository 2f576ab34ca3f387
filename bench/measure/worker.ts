// The process in which one measurement runs. It prints the result as JSON.
import { measureOrigin } from "../workloads/injection-cost.ts";
import { timeChecks } from "./checks.ts";
import { timeConversations } from "./conversations.ts";
import { weigh } from "./memory.ts";
import { timeNatural } from "./natural.ts";

const jobs = { measureOrigin, timeChecks, timeConversations, timeNatural, weigh };

export type Jobs = typeof jobs;

const [name, parameters = "[]"] = process.argv.slice(2);
console.log(JSON.stringify(await Reflect.apply(jobs[name as keyof Jobs], undefined, JSON.parse(parameters))));
