// A call's arguments stand on four lines: the request, the check, the start and the result. In a file a long
// text is written once, with a number in `ext.texts`. Later lines have `null` in its place, and list the
// number and the place in `repeats`. A release that does not know `repeats` refuses the line.
import { listOf } from "../input/fields.ts";

const shortestText = 32_768;
/** A line may repeat only one of the texts that were numbered last, so a reader need not keep them all. */
const textsKept = 64;

type Holder = Record<string, unknown>;
/** A text's number, and then the keys that lead to its place in the line. */
type Place = [number: number, ...keys: string[]];

/** Shortens the lines of one session, or restores them. It must be given every line, in order. */
export class LongTexts {
  readonly #texts = new Map<number, string>();
  #lastNumber = 0;

  shorten(line: string): string {
    if (line.length < shortestText) return line;
    const event: Holder = JSON.parse(line);
    const numbered: Place[] = [];
    const repeats: Place[] = [];
    const visit = (holder: Holder, keys: string[]): void => {
      for (const [key, value] of Object.entries(holder)) {
        if (typeof value === "object" && value !== null) visit(value as Holder, [...keys, key]);
        if (typeof value !== "string" || value.length < shortestText) continue;
        const [number] = [...this.#texts].findLast(([, text]) => text === value) ?? [];
        if (number === undefined) numbered.push([++this.#lastNumber, ...keys, key]);
        else {
          repeats.push([number, ...keys, key]);
          holder[key] = null;
        }
      }
    };
    visit(event, []);
    for (const place of numbered) this.#keep(event, place);
    if (numbered.length > 0) event.ext = { ...(event.ext as Holder), texts: numbered };
    return JSON.stringify(repeats.length > 0 ? { ...event, repeats } : event);
  }

  /** Text that is not JSON is left for the line's reader to report. */
  restoreLine(line: string): string {
    if (!line.includes('"repeats"') && !line.includes('"texts"')) return line;
    let event: unknown;
    try {
      event = JSON.parse(line);
    } catch {
      return line;
    }
    const restored = this.restore(event);
    return restored === event ? line : JSON.stringify(restored);
  }

  /** The parsed line as it was before it was shortened. `event` is not changed. */
  restore<Event>(event: Event): Event {
    const { type, repeats, ext } = Object(event);
    if (type === "session") this.#texts.clear();
    if (repeats === undefined && !Array.isArray(ext?.texts)) return event;
    const { repeats: _, ext: __, ...fields } = event as Holder;
    const { texts = [], ...others } = ext ?? {};
    let restored: unknown = Object.keys(others).length > 0 ? { ...fields, ext: others } : fields;
    for (const [number, ...keys] of placesIn(repeats ?? [], "`repeats`")) {
      const text = this.#texts.get(number);
      if (text === undefined)
        throw new Error(`this line repeats text ${number}, which no line above it holds`);
      restored = withText(restored, keys, text);
    }
    for (const place of placesIn(texts, "`ext.texts`")) this.#keep(restored, place);
    return restored as Event;
  }

  #keep(event: unknown, [number, ...keys]: Place): void {
    const text = keys.reduce((holder, key) => Object(holder)[key], event);
    if (typeof text !== "string") throw new Error(`text ${number} is not where \`ext.texts\` says`);
    this.#texts.set(number, text);
    this.#lastNumber = Math.max(this.#lastNumber, number);
    if (this.#texts.size > textsKept) this.#texts.delete(this.#texts.keys().next().value as number);
  }
}

function placesIn(places: unknown, what: string): Place[] {
  return listOf(places, what, (place) => {
    if (Array.isArray(place) && typeof place[0] === "number") return place as Place;
    throw new TypeError(`each of ${what} must be a text's number and the keys of its place`);
  });
}

function withText(holder: unknown, [key, ...rest]: readonly string[], text: string): unknown {
  if (key === undefined && holder === null) return text;
  if (key === undefined || typeof holder !== "object" || holder === null || !Object.hasOwn(holder, key))
    throw new Error("`repeats` names a place that does not hold null");
  const value = withText((holder as Holder)[key], rest, text);
  return Array.isArray(holder) ? holder.with(Number(key), value) : { ...holder, [key]: value };
}
