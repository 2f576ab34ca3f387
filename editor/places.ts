// The compiler counts lines and columns from 1, and the protocol from 0. Both count UTF-16 code units.
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Location, Position, Range } from "vscode-languageserver";
import type { Place } from "../compiler/index.ts";

/** A buffer that was never saved goes by its URI. */
export function pathOf(uri: string): string {
  return uri.startsWith("file:") ? fileURLToPath(uri) : uri;
}

export function rangeOf({ line, column, length }: Place): Range {
  return {
    start: { line: line - 1, character: column - 1 },
    end: { line: line - 1, character: column - 1 + length },
  };
}

export function uriOf(path: string): string {
  return /^[a-z][\w+.-]+:/i.test(path) ? path : pathToFileURL(path).href;
}

export function locationOf(place: Place): Location {
  return { uri: uriOf(place.file), range: rangeOf(place) };
}

/** A cursor at either end of a name is on it. */
export function holds(place: Place, file: string, { line, character }: Position): boolean {
  const { start, end } = rangeOf(place);
  return (
    place.file === file && start.line === line && start.character <= character && character <= end.character
  );
}
