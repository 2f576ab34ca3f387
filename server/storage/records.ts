/** What the server keeps beside the session logs. A key is a path of plain names, such as `bindings/3fa9`. */
export interface Records {
  get(key: string): Promise<string | undefined>;
  /** Durably writes `next`, or deletes the record, if it still holds `expected`. */
  swap(key: string, expected: string | undefined, next: string | undefined): Promise<boolean>;
  /** The records under a path, at any depth. */
  list(path: string): Promise<string[]>;
  clear(path: string): Promise<void>;
}

function parse<Value>(text: string | undefined): Value | undefined {
  return text === undefined ? undefined : JSON.parse(text);
}

export async function readRecord<Value>(records: Records, key: string): Promise<Value | undefined> {
  return parse(await records.get(key));
}

/** Calls `change` again if another writer came between. */
export async function changeRecord<Value, Next extends Value | undefined = Value>(
  records: Records,
  key: string,
  change: (value: Value | undefined) => Next,
): Promise<Next> {
  for (;;) {
    const text = await records.get(key);
    const next = change(parse(text));
    const nextText = next === undefined ? undefined : JSON.stringify(next);
    if (nextText === text || (await records.swap(key, text, nextText))) return next;
  }
}
