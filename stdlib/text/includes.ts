/** Past about this length of `part`, the engine's own search can take the product of the two lengths. */
const longestNative = 200;

/** `text.includes(part)` in linear time (Knuth, Morris and Pratt). */
export function includes(text: string, part: string): boolean {
  if (part.length <= longestNative) return text.includes(part);
  if (part.length > text.length) return false;
  const borders = new Int32Array(part.length + 1);
  const extend = (matched: number, unit: number): number => {
    let length = matched;
    while (length > 0 && part.charCodeAt(length) !== unit) length = borders[length] ?? 0;
    return part.charCodeAt(length) === unit ? length + 1 : 0;
  };
  for (let at = 1; at < part.length; at++) borders[at + 1] = extend(borders[at] ?? 0, part.charCodeAt(at));
  let matched = 0;
  for (let at = 0; at < text.length && matched < part.length; at++)
    matched = extend(matched, text.charCodeAt(at));
  return matched === part.length;
}
