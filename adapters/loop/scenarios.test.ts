import { scenarios } from "../testing/scenarios.ts";
import { ownLoop } from "./testing/framework.ts";

scenarios(ownLoop);
