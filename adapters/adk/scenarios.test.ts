import { scenarios } from "../testing/scenarios.ts";
import { adk } from "./testing/framework.ts";

scenarios(adk);
