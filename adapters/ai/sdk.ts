// Read from the namespace, since a named import that a version lacks would fail before the version is checked.
import * as sdk from "ai";
import { requireVersions } from "../core/versions.ts";

requireVersions("sasy/ai", "ai");

/** A copy, since bundlers reject a name that the installed version does not export. */
const exported: Readonly<Record<string, unknown>> = { ...sdk };

export const { wrapLanguageModel } = sdk;
export const isVersion6 = exported.registerTelemetry === undefined;
export const registerListeners = (exported.registerTelemetry ?? exported.registerTelemetryIntegration) as (
  listeners: object,
) => void;
