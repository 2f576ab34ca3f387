import { type Caller, defaultTenant } from "../access/keys.ts";
import { limits } from "../limits.ts";
import { quote, Refusal } from "../refusal.ts";

/** What the SDK requires at the start of the ID of a message that cannot change. */
export const versionPrefix = "sasy:mv1:";

/** The session's name in the store. Tenants may use the same IDs. */
export function storedNameOf({ tenant }: Caller, id: string): string {
  if (id === "") {
    throw new Refusal("UNIMPLEMENTED", "this server has no tenant-wide session; use `sasy.session()`");
  }
  if (id.length > limits.sessionIdLength) {
    throw new Refusal(
      "RESOURCE_EXHAUSTED",
      `a session's ID may have at most ${limits.sessionIdLength} characters`,
    );
  }
  return tenant === defaultTenant && !id.includes("/") ? id : `${encodeURIComponent(tenant)}/${id}`;
}

export function checkOwner(name: string, owner: unknown, { principal }: Caller): void {
  if (owner === principal) return;
  throw new Refusal("PERMISSION_DENIED", `session ${quote(name)} belongs to another principal`);
}
