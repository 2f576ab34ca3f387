// What the guard reads of the answers of OSV, an npm registry and PyPI.
import { z } from "zod";

const nextPage = { next_page_token: z.string().nullish() };
const stubSchema = z.object({ id: z.string(), modified: z.string().optional() });
const rangeSchema = z.object({
  type: z.string().optional(),
  events: z.array(z.object({ fixed: z.string().optional() })).default([]),
});
const affectedSchema = z.object({
  package: z.object({ name: z.string(), ecosystem: z.string() }).optional(),
  ranges: z.array(rangeSchema).nullish(),
});
export const advisorySchema = stubSchema.extend({
  aliases: z.array(z.string()).nullish(),
  withdrawn: z.string().nullish(),
  affected: z.array(affectedSchema).nullish(),
});
export const batchSchema = z.object({
  results: z.array(z.object({ vulns: z.array(stubSchema).nullish(), ...nextPage })),
});
export const querySchema = z.object({ vulns: z.array(advisorySchema).nullish(), ...nextPage });

export type AdvisoryStub = z.infer<typeof stubSchema>;
export type Advisory = z.infer<typeof advisorySchema>;

/** Only what the registry itself writes. Nothing that a package says about itself is kept. */
export const packumentSchema = z.object({
  "dist-tags": z.record(z.string(), z.string()).default({}),
  time: z.record(z.string(), z.unknown()).default({}),
  versions: z
    .record(z.string(), z.object({ dist: z.object({ tarball: z.string().optional() }).optional() }))
    .default({}),
});

export type Packument = z.infer<typeof packumentSchema>;

const filesSchema = z.array(
  z.object({
    upload_time_iso_8601: z.string().nullish(),
    requires_python: z.string().nullish(),
    yanked: z.unknown().optional(),
  }),
);
export const projectSchema = z.object({
  info: z.object({ version: z.string().optional() }).optional(),
  urls: filesSchema.optional(),
  releases: z.record(z.string(), filesSchema).optional(),
});

export type Project = z.infer<typeof projectSchema>;
