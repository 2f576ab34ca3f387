import { scenarios } from "../testing/scenarios.ts";
import { openAiAgents } from "./testing/framework.ts";

scenarios(openAiAgents);
