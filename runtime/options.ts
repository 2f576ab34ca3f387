// What a caller says about a session.
import type { CheckLimits } from "./evaluator/limits.ts";
import type { Policy } from "./evaluator/policy.ts";
import type { MetadataFact } from "./message.ts";

export interface Limits extends CheckLimits {
  /** The most UTF-16 code units in all the texts of one message or action. */
  readonly messageSize: number;
  /** How long one check may wait for the answers of `async` functors, in all. */
  readonly waitMilliseconds?: number;
}

/** Who a session acts for, and its configuration. */
export interface Identity {
  /** `"local"` unless given. `null` means none, and then every action is denied. */
  readonly principal?: string | null | undefined;
  readonly roles?: readonly string[] | undefined;
  readonly entity?: string | undefined;
  readonly tenant?: string | undefined;
  readonly metadata?: readonly MetadataFact[] | undefined;
}

/** Who a guest turns out to be. The tenant stays unless it is given. */
export interface SignIn extends Omit<Identity, "principal" | "metadata"> {
  readonly principal: string;
}

type SettingValue = string | number | boolean;

/** For each name, all of its `PolicyMetadata` rows: one value, or a list of values or of pairs. */
export type Settings = Readonly<
  Record<string, SettingValue | readonly (SettingValue | readonly [a: SettingValue, b: SettingValue])[]>
>;

/** The last argument of a functor that waits. The signal aborts when the check stops waiting. */
export interface Waiting {
  readonly signal: AbortSignal;
}

/** A policy's functors, each of which may also be `async`. */
export type GivenFunctors<Functors> = unknown extends Functors
  ? Functors
  : {
      readonly [Name in keyof Functors]: Functors[Name] extends (...args: infer Args) => infer Result
        ? (...args: [...Args, waiting: Waiting]) => Result | Promise<Result>
        : Functors[Name];
    };

/** `functors` is required exactly when the policy declares some. */
export type EvaluationOptions<Functors> = {
  readonly limits?: Partial<Limits> | undefined;
  /** Hears once of each fact that an action brings and no rule reads. `console.warn` unless given. */
  readonly onWarning?: ((message: string) => void) | undefined;
} & (Record<never, never> extends Functors
  ? { readonly functors?: GivenFunctors<Functors> | undefined }
  : { readonly functors: GivenFunctors<Functors> });

/** What can be given to a session at its start, and changed while it runs. */
export interface RolloutOptions {
  /** Decides each action beside the policy, and is not enforced. `null` means none. */
  readonly candidate?: Policy | null | undefined;
  /** Each replaces all the facts of its name that the session has. */
  readonly settings?: Settings | undefined;
}

/** Whatever is left out stays as it is. */
export interface Update extends RolloutOptions {
  readonly policy?: Policy | undefined;
  /** All the functors of the policy and the candidate. */
  readonly functors?: object | undefined;
}

/** The last parameter of a function, which may be left out when nothing in it is required. */
export type OptionsParameter<Options> =
  Record<never, never> extends Options ? [options?: Options] : [options: Options];
