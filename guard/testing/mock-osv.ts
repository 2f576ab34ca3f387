import { sendJson, serveOnLoopback } from "./loopback.ts";

export interface MockAdvisory {
  readonly id: string;
  readonly name: string;
  readonly ecosystem?: string;
  /** The versions that it affects. */
  readonly versions: readonly string[];
  readonly fixed?: string;
  readonly aliases?: readonly string[];
  readonly withdrawn?: string;
}

interface Query {
  readonly package: { readonly name: string; readonly ecosystem: string };
  readonly version?: string;
  readonly page_token?: string;
}

function recordOf({ id, name, ecosystem = "npm", versions, fixed, aliases, withdrawn }: MockAdvisory) {
  const events = [...(fixed ? [{ fixed }] : []), { introduced: "0" }];
  const affected = [{ package: { name, ecosystem }, versions, ranges: [{ type: "ECOSYSTEM", events }] }];
  return { id, modified: "2026-01-01T00:00:00Z", aliases, withdrawn, affected };
}

/** OSV's three endpoints. A page holds one advisory, after a first that holds only a token. */
export async function mockOsv() {
  const advisories: MockAdvisory[] = [];

  function pageOf({ package: { name, ecosystem }, version, page_token: token }: Query) {
    const hits = advisories
      .filter((each) => each.name === name && (each.ecosystem ?? "npm") === ecosystem && !each.withdrawn)
      .filter(({ versions }) => version === undefined || versions.includes(version));
    const page = Number(token ?? 0);
    return {
      vulns: page > 0 ? hits.slice(page - 1, page).map(recordOf) : undefined,
      next_page_token: page < hits.length ? String(page + 1) : undefined,
    };
  }

  const server = await serveOnLoopback(({ url = "" }, body, response) => {
    if (url === "/v1/query") return sendJson(response, pageOf(JSON.parse(body)));
    if (url === "/v1/querybatch") {
      const { queries }: { queries: Query[] } = JSON.parse(body);
      if (queries.length > 1_000) return sendJson(response, { message: "too many queries" }, 400);
      const results = queries.map(pageOf).map(({ vulns, next_page_token }) => {
        return { vulns: vulns?.map(({ id, modified }) => ({ id, modified })), next_page_token };
      });
      return sendJson(response, { results });
    }
    const advisory = advisories.find(({ id }) => url === `/v1/vulns/${id}`);
    return advisory ? sendJson(response, recordOf(advisory)) : sendJson(response, {}, 404);
  });
  return { ...server, advisories };
}
