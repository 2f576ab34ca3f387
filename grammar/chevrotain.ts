// Chevrotain's entry point loads some 600 modules, which takes longer than compiling a policy.
// The package ships the same code as one file, but leaves it out of its export map.
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type * as Chevrotain from "chevrotain";

const entryPoint = pathToFileURL(createRequire(import.meta.url).resolve("chevrotain"));
const bundle: typeof Chevrotain = await import(new URL("../chevrotain.mjs", entryPoint).href);

export const { createToken, EmbeddedActionsParser, EOF, isRecognitionException, Lexer } = bundle;
