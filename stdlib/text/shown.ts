import { visibleLine } from "./visible.ts";

const shownLength = 120;

/** A value for a reason's message: cut short, on one line, and with nothing hidden in it. */
export function shown(text: string): string {
  const start = [...text.slice(0, 2 * shownLength)].slice(0, shownLength).join("");
  return `${visibleLine(start)}${start.length < text.length ? "…" : ""}`;
}
