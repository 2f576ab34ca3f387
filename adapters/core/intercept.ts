// Where a framework has no hook that every nested run inherits, a few of its methods are wrapped where they
// are defined. Each wrapper does nothing outside a protected run.

// biome-ignore lint/suspicious/noExplicitAny: any method
type Method = (...args: any[]) => unknown;
type Wrapper<Target, Key extends keyof Target> = (
  this: Target,
  original: Extract<Target[Key], Method>,
  ...args: Parameters<Extract<Target[Key], Method>>
) => ReturnType<Extract<Target[Key], Method>>;

const wrappers = new WeakSet<object>();

/** Wraps the method that `target` calls or, with `"base"`, the one that its overrides call. */
export function intercept<Target extends object, Key extends keyof Target>(
  target: Target,
  key: Key,
  wrapper: Wrapper<Target, Key>,
  which: "own" | "base" = "own",
): void {
  const holders: Record<Key, Method>[] = [];
  for (let holder = target; holder !== null; holder = Object.getPrototypeOf(holder)) {
    if (Object.hasOwn(holder, key)) holders.push(holder as Record<Key, Method>);
  }
  const holder = holders.at(which === "own" ? 0 : -1);
  const original = holder?.[key];
  if (holder === undefined || typeof original !== "function" || wrappers.has(original)) return;
  holder[key] = function (this: Target, ...args: unknown[]) {
    return (wrapper as Method).call(this, original.bind(this), ...args);
  };
  wrappers.add(holder[key]);
}

/** A copy that keeps a framework's hidden fields. */
export function copyOf<Value extends object>(value: Value, changes: PropertyDescriptorMap): Value {
  return Object.create(Object.getPrototypeOf(value), {
    ...Object.getOwnPropertyDescriptors(value),
    ...changes,
  });
}
