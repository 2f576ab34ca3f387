import { createHash } from "node:crypto";
import { sendJson, serveOnLoopback } from "./loopback.ts";

function daysAgo(days: number): string {
  return new Date(Date.now() - days * 86_400_000 - 60_000).toISOString();
}

interface Release {
  readonly name: string;
  readonly version: string;
  readonly days: number;
  readonly fields: object;
  /** Its tarball or wheel, for a real manager to fetch. */
  readonly archive?: Buffer;
}

function shelf() {
  const releases: Release[] = [];
  /** Takes `name@version`. The last one published is the latest. */
  const publish = (spec: string, days = 400, fields: object = {}, archive?: Buffer): void => {
    const at = spec.lastIndexOf("@");
    releases.push({ name: spec.slice(0, at), version: spec.slice(at + 1), days, fields, archive });
  };
  return { publish, releasesOf: (name: string) => releases.filter((release) => release.name === name) };
}

function digestOf({ archive = Buffer.alloc(0) }: Release, algorithm: string, encoding: "hex" | "base64") {
  return createHash(algorithm).update(archive).digest(encoding);
}

/** Packuments, audits, and the tarballs that it was given. The abbreviated form has no dates. */
export async function mockNpmRegistry() {
  const { publish, releasesOf } = shelf();
  /** The range that `npm audit` reports, by name. */
  const vulnerable = new Map<string, string>();
  const logins: (string | undefined)[] = [];
  const server = await serveOnLoopback(({ url = "", headers }, _body, response) => {
    logins.push(headers.authorization);
    if (url === "/-/npm/v1/security/advisories/bulk") {
      const reports = [...vulnerable].map(([name, range], id) => [
        name,
        [{ id, title: "A hole", severity: "high", vulnerable_versions: range }],
      ]);
      return sendJson(response, Object.fromEntries(reports));
    }
    const [name = "", file] = decodeURIComponent(url.slice(1)).split("/-/");
    const releases = releasesOf(name);
    const archive = releases.find(({ version }) => file?.endsWith(`-${version}.tgz`))?.archive;
    if (archive) return response.end(archive);
    if (releases.length === 0 || file) return sendJson(response, { error: "Not found" }, 404);
    const manifestOf = (release: Release) => {
      const { version, fields } = release;
      const tarball = `http://${headers.host}/${name}/-/${name.split("/").at(-1)}-${version}.tgz`;
      const sums = release.archive && {
        shasum: digestOf(release, "sha1", "hex"),
        integrity: `sha512-${digestOf(release, "sha512", "base64")}`,
      };
      return { name, version, dist: { tarball, ...sums }, ...fields };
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
  return { ...server, publish, vulnerable, logins };
}

/** The JSON API that the guard reads, and the simple index and wheels that a manager does. */
export async function mockPyPi() {
  const { publish, releasesOf } = shelf();
  const logins: (string | undefined)[] = [];
  const filesOf = ({ days, fields }: Release) => [
    { upload_time_iso_8601: daysAgo(days), yanked: false, ...fields },
  ];
  const wheelOf = ({ name, version }: Release) => `${name.replaceAll("-", "_")}-${version}-py3-none-any.whl`;
  const linkTo = (release: Release) => {
    const { requires_python: python = "" }: { requires_python?: string } = release.fields;
    const target = `/files/${release.name}/${wheelOf(release)}#sha256=${digestOf(release, "sha256", "hex")}`;
    const demand = python && ` data-requires-python="${python.replaceAll(">", "&gt;")}"`;
    return `<a href="${target}"${demand}>${wheelOf(release)}</a>`;
  };
  const server = await serveOnLoopback(({ url = "", headers }, _body, response) => {
    logins.push(headers.authorization);
    const [, area, name = "", detail] = url.replace(/\/(json)?$/, "").split("/");
    const all = releasesOf(name);
    const release =
      detail === undefined ? all.at(-1) : all.find((each) => [each.version, wheelOf(each)].includes(detail));
    if (!release) return sendJson(response, { message: "Not Found" }, 404);
    if (area === "files") return response.end(release.archive);
    if (area === "simple") {
      return response
        .writeHead(200, { "content-type": "text/html" })
        .end(`<!DOCTYPE html>\n${all.map(linkTo).join("\n")}`);
    }
    return sendJson(response, {
      info: { version: release.version },
      urls: filesOf(release),
      releases: detail ? undefined : Object.fromEntries(all.map((each) => [each.version, filesOf(each)])),
    });
  });
  return { ...server, publish, logins };
}
