// Vitest runs it before each file that tests a framework. It fails a test that tried to connect, even if the error was swallowed.
import { afterEach, expect } from "vitest";
import { attempts } from "./no-network.ts";

afterEach(() => expect(attempts.splice(0)).toEqual([]));
