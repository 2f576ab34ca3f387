import type { Configuration } from "../configuration.ts";
import type { Environment } from "../protocol.ts";

/** As OSV spells them. */
export type Ecosystem = "npm" | "PyPI";

export interface Package {
  readonly ecosystem: Ecosystem;
  readonly name: string;
  readonly version: string;
  /** Where a lockfile says that it comes from. */
  readonly tarball?: string | undefined;
  /** It is on disk already, or comes inside another package, so its age decides nothing. */
  readonly ageless?: boolean;
}

/** A package whose version the registry has still to choose. */
export interface Wanted {
  readonly ecosystem: Ecosystem;
  readonly name: string;
  /** A range or tag. Empty for the latest version. */
  readonly range: string;
  readonly prerelease?: boolean;
}

export interface Skipped {
  readonly subject: string;
  readonly cause: string;
}

export type Finding = Package | Wanted | Skipped;

export interface Lookup {
  readonly configuration: Configuration;
  readonly environment: Environment;
  readonly home: string;
  /** Ends every look-up for one call. */
  readonly signal: AbortSignal;
}

export interface Registry {
  resolve(wanted: Wanted): Promise<string>;
  /** In milliseconds since 1970. */
  publishedAt(release: Package): Promise<number>;
  versionBefore(release: Package): Promise<string | undefined>;
}

export function labelOf({ name, version }: Package): string {
  return `${name}@${version}`;
}
