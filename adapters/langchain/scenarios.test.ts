import { scenarios } from "../testing/scenarios.ts";
import { langchain } from "./testing/framework.ts";

scenarios(langchain);
