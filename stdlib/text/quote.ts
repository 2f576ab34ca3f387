const shownLength = 40;

/** A value for a failure's message: quoted, cut short, and in printable ASCII so that it hides nothing. */
export function quote(text: string): string {
  const shown = JSON.stringify(text.slice(0, shownLength)).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return text.length > shownLength ? `${shown}…` : shown;
}
