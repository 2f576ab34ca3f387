// A process that opens one session, and makes on it the calls that its parent sends.
import pg from "pg";
import { openSession, type Policy } from "../../../runtime/index.ts";
import { postgresStore } from "../index.ts";

export async function main(policy: Policy): Promise<void> {
  const store = postgresStore(new pg.Pool({ connectionString: process.argv[2] }));
  const session = await openSession(policy, store, "shared");
  process.on("message", ([method, ...args]) =>
    session[method](...args).then(
      (result) => process.send({ result }),
      (error) => process.send({ error: `${error}` }),
    ),
  );
  process.send({});
}
