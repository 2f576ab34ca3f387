import type { Configuration } from "../configuration.ts";
import type { Environment } from "../protocol.ts";

/** As OSV spells them. */
export type Ecosystem = "npm" | "PyPI";

export interface Server {
  /** It may hold a password, so it is never shown. */
  readonly url: string;
  readonly authorization?: string | undefined;
}

interface Named {
  readonly ecosystem: Ecosystem;
  readonly name: string;
  /** The npm registry that serves it. */
  readonly registry?: Server;
  /** It is not the public package of that name, and only its own registry may hear of it. */
  readonly isPrivate?: boolean;
  /** The command is not expected to bring it. Malware still counts, but neither its age nor a failed look-up does. */
  readonly isIncidental?: boolean;
}

export interface Package extends Named {
  readonly version: string;
  /** Where a lockfile says that it comes from. */
  readonly tarball?: string | undefined;
  /** It is on disk already, or comes inside another package, so its age decides nothing. */
  readonly ageless?: boolean;
}

/** A package whose version the registry has still to choose. */
export interface Wanted extends Named {
  /** A range or tag. Empty for the latest version. */
  readonly range: string;
  readonly prerelease?: boolean;
  /** The version of Python that it must support, if that can be told. */
  readonly python?: () => Promise<string | undefined>;
  /** The version that is installed. If the registry chooses it, nothing is brought in. */
  readonly present?: string | undefined;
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
