import { sendJson, serveOnLoopback } from "./loopback.ts";

function daysAgo(days: number): string {
  return new Date(Date.now() - days * 86_400_000 - 60_000).toISOString();
}

interface Release {
  readonly name: string;
  readonly version: string;
  readonly days: number;
  readonly fields: object;
}

function shelf() {
  const releases: Release[] = [];
  /** Takes `name@version`. The last one published is the latest. */
  const publish = (spec: string, days = 400, fields: object = {}): void => {
    const at = spec.lastIndexOf("@");
    releases.push({ name: spec.slice(0, at), version: spec.slice(at + 1), days, fields });
  };
  return { publish, releasesOf: (name: string) => releases.filter((release) => release.name === name) };
}

/** Packuments, and no tarballs. The abbreviated form has no dates. */
export async function mockNpmRegistry() {
  const { publish, releasesOf } = shelf();
  const server = await serveOnLoopback(({ url = "", headers }, _body, response) => {
    const name = decodeURIComponent(url.slice(1));
    const releases = releasesOf(name);
    if (releases.length === 0) return sendJson(response, { error: "Not found" }, 404);
    const manifestOf = ({ version, fields }: Release) => {
      const tarball = `http://${headers.host}/${name}/-/${name.split("/").at(-1)}-${version}.tgz`;
      return { name, version, dist: { tarball }, ...fields };
    };
    const isAbbreviated = headers.accept?.includes("application/vnd.npm.install-v1+json");
    return sendJson(response, {
      name,
      "dist-tags": { latest: releases.at(-1)?.version },
      versions: Object.fromEntries(releases.map((release) => [release.version, manifestOf(release)])),
      time: isAbbreviated
        ? undefined
        : Object.fromEntries(releases.map(({ version, days }) => [version, daysAgo(days)])),
    });
  });
  return { ...server, publish };
}

export async function mockPyPi() {
  const { publish, releasesOf } = shelf();
  const filesOf = ({ days, fields }: Release) => [
    { upload_time_iso_8601: daysAgo(days), yanked: false, ...fields },
  ];
  const server = await serveOnLoopback(({ url = "" }, _body, response) => {
    const [, name = "", version] = /^\/pypi\/([^/]+)(?:\/([^/]+))?\/json$/.exec(url) ?? [];
    const all = releasesOf(name);
    const release = version === undefined ? all.at(-1) : all.find((each) => each.version === version);
    if (!release) return sendJson(response, { message: "Not Found" }, 404);
    return sendJson(response, {
      info: { version: release.version },
      urls: filesOf(release),
      releases: version ? undefined : Object.fromEntries(all.map((each) => [each.version, filesOf(each)])),
    });
  });
  return { ...server, publish };
}
