// A locked file takes two descriptors, and a process may have only 1,024. So however many sessions are open,
// few hold their file: the one that has been idle longest lets go, and takes its file again when it is used.

export const mostFilesHeld = 128;

export interface Holder {
  letGo(): void;
}

let held = 0;
/** The one that has been idle longest first. */
const idle = new Set<Holder>();
const waiting: (() => void)[] = [];

export async function takePlace(): Promise<void> {
  const [oldest] = idle;
  if (held < mostFilesHeld) held++;
  else if (oldest === undefined) await new Promise<void>((resolve) => waiting.push(resolve));
  else {
    idle.delete(oldest);
    oldest.letGo();
  }
}

export function freePlace(): void {
  const next = waiting.shift();
  if (next) next();
  else held--;
}

export function markBusy(holder: Holder): void {
  idle.delete(holder);
}

export function markIdle(holder: Holder): void {
  if (waiting.length === 0) idle.add(holder);
  else {
    holder.letGo();
    freePlace();
  }
}
