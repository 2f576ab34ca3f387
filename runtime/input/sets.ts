export function isSameSet(a: readonly string[], b: readonly string[]): boolean {
  const { size } = new Set([...a, ...b]);
  return size === new Set(a).size && size === new Set(b).size;
}
