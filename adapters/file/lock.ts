// The lock is the kernel's. So it has one holder, and it ends with that holder's process, however that ends.
import { once } from "node:events";
import { closeSync, constants, fstatSync, openSync } from "node:fs";
import { createServer } from "node:net";

export interface LockedFile {
  readonly descriptor: number;
  release(): void;
}

const appending = constants.O_RDWR | constants.O_CREAT | constants.O_APPEND;
/** Of macOS and the BSDs. Node passes it on, but has no name for it. */
const exclusiveLock = 0x20;
const ownerOnly = 0o600;

/** Opens `path` for appending, or gives nothing if another writer has it open. */
export async function tryLock(path: string): Promise<LockedFile | undefined> {
  try {
    return ["linux", "android", "win32"].includes(process.platform)
      ? await lockByName(path)
      : lockOnOpen(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EADDRINUSE" || code === "EAGAIN") return undefined;
    throw error;
  }
}

function lockOnOpen(path: string): LockedFile {
  const descriptor = openSync(path, appending | exclusiveLock | constants.O_NONBLOCK, ownerOnly);
  return { descriptor, release: () => closeSync(descriptor) };
}

/** Node has no `flock`, so this binds an abstract socket or a pipe that is named after the file's inode. */
async function lockByName(path: string): Promise<LockedFile> {
  const descriptor = openSync(path, appending, ownerOnly);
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
