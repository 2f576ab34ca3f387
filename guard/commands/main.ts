import { reportStrayErrors } from "../../frame/run.ts";
import { runCommands } from "./commands.ts";

reportStrayErrors();
await runCommands();
