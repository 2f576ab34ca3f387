import type { Content } from "./content.ts";

/** The result fits V8's small integers, which a `Map` holds without boxing. */
export function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return (product ^ (product >>> 15)) & 0x3fffffff;
}

/** Mixes in the length of `text` and about `samples` of its characters. */
export function mixText(hash: number, text: string | undefined, samples: number): number {
  if (text === undefined) return hash;
  let mixed = mix(hash, text.length);
  const step = Math.floor(text.length / samples) + 1;
  for (let at = text.length - 1; at >= 0; at -= step) mixed = mix(mixed, text.charCodeAt(at));
  return mixed;
}

/** Equal for any two that `sameWords` holds for. */
export function hashWords(content: Content, samples: number): number {
  let hash = mixText(content.role.length, content.contents, samples);
  hash = mixText(mixText(hash, content.key, samples), content.metadata, samples);
  hash = mixText(mixText(hash, content.agent, samples), content.entity, samples);
  for (const call of content.toolCalls) hash = mixText(mixText(hash, call.tool, samples), call.args, samples);
  return hash;
}
