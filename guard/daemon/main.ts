// The daemon of one state folder. It listens before it loads the rest, so that the hook that started it can wait.
import { chmodSync, ftruncateSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { fileURLToPath } from "node:url";
import { tryLock } from "../../platform/lock.ts";
import { stateFiles } from "../core/protocol.ts";
import { serve } from "./connection.ts";

const sweepMilliseconds = 5_000;
const idleExitMilliseconds = 60 * 60_000;

const [home = ""] = process.argv.slice(2);
process.umask(0o077);
process.chdir(home);
chmodSync(".", 0o700);

// The kernel's lock makes this the only daemon, so a socket that is there already is a dead one's.
const lock = await tryLock(stateFiles.daemonId);
if (!lock) process.exit(0);
ftruncateSync(lock.descriptor);
writeFileSync(lock.descriptor, `${process.pid}\n`);
rmSync(stateFiles.socket, { force: true });

function identityOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.ctimeMs}`;
}

let usedAt = Date.now();
const server = createServer((socket) =>
  serve(socket, async (request) => {
    usedAt = Date.now();
    if (request.command !== "stop") return (await service).answer(request);
    server.close();
    return { output: "" };
  }),
);
// All that was answered is on disk, so there is nothing to save.
server.on("close", () => process.exit(0));
server.listen(stateFiles.socket);
rmSync(stateFiles.startLock, { force: true });

const service = import("./service.ts").then(({ serviceIn }) => serviceIn(home));
service.catch((error: unknown) => {
  console.error(error);
  // The waiting hooks get the reason first. The next hook tries afresh.
  setTimeout(() => server.close(), 500);
});

// An upgrade replaces the program, and whoever deletes the state folder wants no daemon in it.
const foundations = [fileURLToPath(import.meta.url), `${home}/${stateFiles.socket}`];
const identities = foundations.map(identityOf).join();
setInterval(() => {
  const isReplaced = foundations.map(identityOf).join() !== identities;
  if (isReplaced || Date.now() - usedAt > idleExitMilliseconds) server.close();
  else void service.then((running) => running.sweep(), console.error);
}, sweepMilliseconds);
