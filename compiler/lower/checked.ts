/** INVARIANT: lowering runs only on a policy without errors, in which every look-up succeeds. */
export function checked<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Error("lowering met something that was not checked");
  return value;
}
