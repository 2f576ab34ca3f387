import { ExpiringCache } from "../expiring.ts";
import type { Advisory, AdvisoryStub, Packument, Project } from "./answers.ts";

const minute = 60_000;

/** What the daemon remembers between installs. Every key starts with its server's URL. */
export class PackageCaches {
  /** Short, because an advisory may appear at any moment. */
  readonly affecting = new ExpiringCache<readonly AdvisoryStub[]>(5 * minute, 20_000);
  readonly fixes = new ExpiringCache<readonly string[]>(5 * minute, 1_000);
  readonly advisories = new ExpiringCache<Advisory>(60 * minute, 5_000);
  /** Short, because the newest version changes. */
  readonly packuments = new ExpiringCache<Packument>(minute, 200);
  readonly projects = new ExpiringCache<Project>(minute, 200);
  readonly publications = new ExpiringCache<number>(60 * minute, 50_000);
}
