import { expect, test } from "vitest";
import { registrableDomain } from "./domains.ts";
import { countUrls, urlHost } from "./hosts.ts";

test.each([
  ["HTTPS:shop.test/x", "shop.test"],
  ["http:\\\\shop.test", "shop.test"],
  ["git+ssh://Me@Shop.Test.:2/x", "shop.test"],
  ["shop.test/?next=https://other.test", "shop.test"],
  ["localhost:80", "localhost"],
  ["0x7f.1", "127.0.0.1"],
  ["//shop.test", ""],
  ["http://a b/", ""],
])("the host of %j is %j", (url, host) => expect(urlHost(url)).toBe(host));

test.each([
  ["a.b.shop.co.jp:8080", "shop.co.jp"],
  ["get 'https://a.shop.org';ls", "shop.org"],
  ["https://shop.org;x.other.org", ""],
  ["https://shop.org;x@other.org>out", "other.org"],
  ["https://_a.me.pages.dev?x.y", "me.pages.dev"],
  ["https://-a.shop.org", "shop.org"],
  ["https://a.münchen.de", "xn--mnchen-3ya.de"],
  ...[
    "https://pages.dev",
    "localhost",
    "http://[::1]",
    "http://0x7f.1",
    "https://*.shop.org",
    "https://shop.org..",
    "https://a..org",
    "",
  ].map((text) => [text, ""]),
])("the registrable domain of %j is %j", (text, domain) => expect(registrableDomain(text)).toBe(domain));

test.each([
  ["a://b://c", 2],
  ["shop.\\\ntest", 1],
  ["a.b`c.d`e.f<g.h", 4],
  ["-oa.b --x=y=a.b --y=", 1],
  ["$X/a a/$X $ $(a)", 1],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: a shell variable
  ["${X}", 2],
  ["[::1]:80/x", 2],
  ["[abc] {a,b}", 0],
  ["a.b/[1-9]", 2],
  ["a.b.. a. .a a..b", 1],
  ["a.b@host host:8.0", 0],
])("%j has %d download targets", (command, count) => expect(countUrls(command)).toBe(count));

test("an international host too long for the DNS is no host, but padding hides none", () => {
  expect(urlHost(`https://${"é".repeat(5000)}.org`)).toBe("");
  expect(urlHost(`https://sh${"\u00ad%C2%AD".repeat(5000)}op.org/${"é".repeat(5000)}`)).toBe("shop.org");
});
