// The messages of the .proto files beside this one, as protobufjs decodes them. An unset field is null.

type Optional<Value> = Value | null | undefined;

export interface WireCall {
  readonly name?: Optional<string>;
  readonly arguments?: Optional<string>;
}

export interface Event {
  readonly text?: Optional<string>;
  readonly agent?: Optional<string>;
  readonly role?: Optional<number>;
  readonly id?: Optional<string>;
  readonly tools: readonly WireCall[];
  readonly derivedFrom?: Optional<WireCall>;
  readonly principal?: Optional<string>;
  readonly entity?: Optional<string>;
  readonly metadata?: Optional<string>;
}

export interface Edge {
  readonly source: string;
  readonly destination: string;
  readonly messageIndex: Optional<number>;
  readonly proximal: Optional<boolean>;
}

export interface Snapshot {
  readonly event: Optional<Event>;
  readonly baseId: Optional<string>;
  readonly dependencies: readonly Edge[];
  readonly reuseDependencies: boolean;
  readonly contentHash: Optional<Uint8Array>;
}

export interface SessionName {
  readonly sessionId: string;
}

export interface Snapshots extends SessionName {
  readonly snapshots: readonly Snapshot[];
}

export interface NamedEvents extends SessionName {
  readonly events: readonly Event[];
  readonly edges: readonly Edge[];
}

export interface SliceRequest extends SessionName {
  readonly eventId: string;
  readonly maxDepth: Optional<number>;
}

export interface Slice {
  readonly nodes: readonly Event[];
  readonly edges: readonly Edge[];
}

export interface Fact {
  readonly rel: string;
  readonly a: string;
  readonly b: string;
}

export interface NewFacts extends SessionName {
  readonly facts: readonly Fact[];
}

export interface Upload {
  readonly policySource: string;
  readonly functorSource: string;
  readonly scope: Optional<{
    readonly target: "session" | "default" | "force" | undefined;
    readonly session: Optional<SessionName>;
  }>;
  readonly policyMetadata: readonly Fact[];
  readonly bindContentHash: string;
  readonly bindProfileName: string;
}

export interface UploadReply {
  readonly accepted: boolean;
  readonly message: string;
  readonly errorOutput: string;
  readonly policyId?: string;
}

export interface Check extends SessionName {
  readonly fnName: string;
  readonly args: string;
  readonly inputNodeIds: readonly string[];
  readonly entity: string;
  readonly metadata: readonly Fact[];
}

export interface Verdict {
  readonly authorized: boolean;
  readonly transformIds?: readonly string[];
  readonly denialTrace?: {
    readonly actionDescription: string;
    readonly reasons: readonly { reasonType: number; details: string; sourceLocation: string | undefined }[];
    readonly suggestedFixes: readonly string[];
  };
}

export type Triple = readonly [relation: string, a: string, b: string];

export function triplesOf(facts: readonly Fact[]): Triple[] {
  return facts.map(({ rel, a, b }) => [rel, a, b]);
}
