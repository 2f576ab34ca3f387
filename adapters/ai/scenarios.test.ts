import { scenarios } from "../testing/scenarios.ts";
import { vercelAi } from "./testing/framework.ts";

scenarios(vercelAi);
