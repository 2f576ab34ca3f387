// The lock is the kernel's. So it has one holder, and it ends with that holder's process, however that ends.
import { once } from "node:events";
import { closeSync, constants, fstatSync, openSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export interface LockedFile {
  readonly descriptor: number;
  release(): void;
}

const appending = constants.O_RDWR | constants.O_APPEND;
/** Of macOS and the BSDs. Node passes it on, but has no name for it. */
const exclusiveLock = 0x20;
const ownerOnly = 0o600;

/** Repeats `attempt` until it gives the file, or gives nothing once the time is up. */
export async function lockWithin(
  milliseconds: number,
  attempt: () => Promise<LockedFile | undefined>,
): Promise<LockedFile | undefined> {
  const deadline = performance.now() + milliseconds;
  for (;;) {
    const file = await attempt();
    if (file !== undefined || !(performance.now() < deadline)) return file;
    await sleep(1 + 9 * Math.random());
  }
}

/** Opens `path` for appending, or gives nothing if another writer has it open. */
export async function tryLock(path: string, mayCreate = true): Promise<LockedFile | undefined> {
  const flags = mayCreate ? appending | constants.O_CREAT : appending;
  try {
    return ["linux", "android", "win32"].includes(process.platform)
      ? await lockByName(path, flags)
      : lockOnOpen(path, flags);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EADDRINUSE" || code === "EAGAIN") return undefined;
    throw error;
  }
}

function lockOnOpen(path: string, flags: number): LockedFile {
  const descriptor = openSync(path, flags | exclusiveLock | constants.O_NONBLOCK, ownerOnly);
  return { descriptor, release: () => closeSync(descriptor) };
}

/** Node has no `flock`, so this binds an abstract socket or a pipe that is named after the file's inode. */
async function lockByName(path: string, flags: number): Promise<LockedFile> {
  const descriptor = openSync(path, flags, ownerOnly);
  const server = createServer((socket) => socket.destroy()).unref();
  const release = (): void => {
    server.close();
    closeSync(descriptor);
  };
  try {
    const { dev, ino } = fstatSync(descriptor, { bigint: true });
    const name = `sasy-session-${dev}-${ino}`;
    // Node releases differ in whether they pad an abstract name, so it is given at its full length.
    const address = process.platform === "win32" ? `\\\\.\\pipe\\${name}` : `\0${name.padEnd(106, "-")}`;
    await once(server.listen({ path: address, exclusive: true }), "listening");
  } catch (error) {
    release();
    throw error;
  }
  return { descriptor, release };
}
