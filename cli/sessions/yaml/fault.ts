export type Path = readonly PropertyKey[];

/** A mistake at `path` in a YAML document. */
export class Fault extends Error {
  readonly path: Path;

  constructor(message: string, path: Path) {
    super(message);
    this.path = path;
  }
}
