// Random bytes are drawn many at a time, because one draw costs more than the rest of `createSession`.
const pool = new Uint8Array(1024);
let drawn = pool.length;

const alphabet = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ";

/** Eight random letters, which set one session's IDs apart from every other's. */
export function newIdPrefix(): string {
  if (drawn === pool.length) {
    crypto.getRandomValues(pool);
    drawn = 0;
  }
  let prefix = "";
  while (prefix.length < 8) prefix += alphabet[(pool[drawn++] as number) % alphabet.length];
  return `${prefix}-`;
}
