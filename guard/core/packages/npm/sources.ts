// Which registry each npm package comes from, by the settings of the manager that installs it.
import { dirname, join } from "node:path";
import { type JsonObject, objectOf, stringOf } from "../../json.ts";
import { foldersUp } from "../../paths.ts";
import type { Environment } from "../../protocol.ts";
import { readIni, readText, readToml, readYaml, tableAt } from "../files.ts";
import { encodedLogin, isUnder } from "../http.ts";
import type { Finding, Lookup, Server } from "../model.ts";
import { projectAround } from "./project.ts";

export const settingsNames = [".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml"];
const publicRegistries = ["https://registry.npmjs.org", "https://registry.yarnpkg.com"] as const;

/** In the words of `.npmrc`: `registry`, `@scope:registry`, `//host/path/:_authToken`. */
type Settings = [key: string, value: unknown][];

function fromVariables(environment: Environment, prefix: string): Settings {
  return Object.entries(environment).flatMap(([name, value]): Settings => {
    const key = name.slice(prefix.length);
    return name.toLowerCase().startsWith(prefix)
      ? [[key.startsWith("//") ? key : key.toLowerCase(), value]]
      : [];
  });
}

export function loginKey(url: string, field: string): string {
  return `${url.replace(/^\w+:/, "").replace(/\/*$/, "/")}:${field}`;
}

function registryAt(scope: string, url: unknown, token?: unknown, login?: unknown): Settings {
  if (typeof url !== "string") return [];
  const encoded = stringOf(login)?.includes(":") ? undefined : login;
  return [
    [scope === "" ? "registry" : `@${scope.replace(/^@/, "")}:registry`, url],
    [loginKey(url, "_authToken"), token],
    [loginKey(url, encoded ? "_auth" : "login"), login],
  ];
}

function yarnSettings(folder: string): Settings {
  const modern = readYaml(join(folder, ".yarnrc.yml"));
  const scopes = [["", modern] as const, ...Object.entries(tableAt(modern, "npmScopes"))];
  const classic = readText(join(folder, ".yarnrc")).matchAll(/^"?((?:@\S+:)?registry)"?:?\s+"?([^"\s]+)/gm);
  return [
    ...scopes.flatMap(([scope, value]) => {
      const { npmRegistryServer: url } = objectOf(value);
      const { npmAuthToken, npmAuthIdent } = {
        ...objectOf(value),
        ...tableAt(modern, "npmRegistries", String(url)),
      };
      return registryAt(scope, url, npmAuthToken, npmAuthIdent);
    }),
    ...[...classic].map(([, key = "", url]): Settings[number] => [key, url]),
  ];
}

function bunSettings(file: string): Settings {
  const install = tableAt(readToml(file), "install");
  return [["", install.registry] as const, ...Object.entries(tableAt(install, "scopes"))].flatMap(
    ([scope, value]) => {
      const { url = value, token, username, password } = objectOf(value);
      return registryAt(
        scope,
        url,
        stringOf(token)?.replace(/^\$(\w+)$/, "$${$1}"),
        username && `${username}:${password}`,
      );
    },
  );
}

function pnpmSettings({ registry, registries }: JsonObject): Settings {
  return [["default", registry] as const, ...Object.entries(objectOf(registries))].flatMap(([scope, url]) =>
    registryAt(scope === "default" ? "" : scope, url),
  );
}

/** Strongest first, like those of npm, which they override. */
function ownSettings(manager: string, cwd: string, { environment, home }: Lookup): Settings {
  const folders = [...foldersUp(cwd), home];
  if (manager === "yarn") {
    const {
      YARN_NPM_REGISTRY_SERVER: modern,
      YARN_REGISTRY: classic,
      YARN_NPM_AUTH_TOKEN: token,
    } = environment;
    return [...registryAt("", modern ?? classic, token), ...folders.flatMap(yarnSettings)];
  }
  if (manager === "bun") {
    const files = [...folders.map((folder) => join(folder, "bunfig.toml")), join(home, ".bunfig.toml")];
    return [...fromVariables(environment, "bun_config_"), ...files.flatMap(bunSettings)];
  }
  if (manager !== "pnpm") return [];
  const user = join(environment.XDG_CONFIG_HOME || join(home, ".config"), "pnpm");
  const files = [...folders.map((folder) => join(folder, "pnpm-workspace.yaml")), join(user, "config.yaml")];
  return [
    ...fromVariables(environment, "pnpm_config_"),
    ...files.map(readYaml).flatMap(pnpmSettings),
    ...["rc", "auth.ini"].flatMap((name) => Object.entries(readIni(join(user, name)))),
  ];
}

/** Read from the files, since `npm config` hides passwords and knows no other manager's settings. */
export class NpmSources {
  /** The registry that stands for the public one. */
  readonly usual: Server;
  /** Where global packages live. */
  readonly prefix: string;
  readonly #environment: Environment;
  readonly #settings: Settings;

  constructor(manager: string, cwd: string, lookup: Lookup) {
    const { environment, home, configuration } = lookup;
    const { folder = cwd, root = cwd } = projectAround(cwd, manager) ?? {};
    this.#environment = environment;
    this.#settings = fromVariables(environment, "npm_config_");
    const add = (file: string): number => this.#settings.push(...Object.entries(readIni(file)));
    for (const each of new Set(manager === "npm" ? [root] : [folder, root])) add(join(each, ".npmrc"));
    add(this.#get("userconfig") ?? join(home, ".npmrc"));
    this.prefix = this.#get("prefix") ?? dirname(dirname(process.execPath));
    add(this.#get("globalconfig") ?? join(this.prefix, "etc", "npmrc"));
    const usual = configuration.npmRegistry ?? this.#get("registry") ?? publicRegistries[0];
    this.#settings.unshift(...ownSettings(manager, cwd, lookup));
    this.usual = this.#serverAt(usual);
  }

  isPublic(url: string): boolean {
    return [this.usual.url, ...publicRegistries].some((base) => isUnder(url, base) && isUnder(base, url));
  }

  hasPrivateScopes(): boolean {
    return this.#settings.some(([key]) => /^@.*:registry$/.test(key) && !this.isPublic(this.#get(key) ?? ""));
  }

  /** Why the guard cannot judge packages that have no registry of their own, if it cannot. */
  obstacle(): string | undefined {
    const url = this.#get("registry");
    if (url === undefined || this.isPublic(url)) return undefined;
    const host = URL.parse(url)?.host ?? "an unknown host";
    return `it comes from another registry, ${host}; if that mirrors the public one, set \`npmRegistry\` to it`;
  }

  /** The finding with its registry, or else why it cannot be looked up. */
  place(finding: Finding): Finding[] {
    if ("cause" in finding) return [finding];
    const scoped = this.#get(`${finding.name.split("/")[0]}:registry`);
    const isPrivate = scoped !== undefined && !this.isPublic(scoped);
    const registry = isPrivate ? this.#serverAt(scoped) : this.usual;
    const tarball = "version" in finding ? finding.tarball : undefined;
    const hosts = [registry.url, ...publicRegistries].map((url) => URL.parse(url)?.host);
    const host = URL.parse(tarball ?? "")?.host;
    const isElsewhere = host !== undefined && !hosts.includes(host);
    const cause = isElsewhere ? `it comes from ${host}, not from its registry` : !scoped && this.obstacle();
    if (!cause) return [{ ...finding, registry, isPrivate }];
    return finding.isIncidental ? [] : [{ subject: finding.name, cause }];
  }

  #get(key: string): string | undefined {
    const value = this.#settings.find(([name, each]) => name === key && stringOf(each))?.[1];
    return stringOf(value)?.replace(
      /\$\{(\w+)(?::?-([^}]*)|\?)?\}/g,
      (_, name, fallback = "") => this.#environment[name] || fallback,
    );
  }

  #serverAt(written: string): Server {
    const url = written.replace(/\/+$/, "");
    // A login holds for every path under its own.
    for (let base = url; base.includes("//"); base = base.slice(0, base.lastIndexOf("/"))) {
      const [token, encoded, login, user, password = ""] = [
        "_authToken",
        "_auth",
        "login",
        "username",
        "_password",
      ].map((field) => this.#get(loginKey(base, field)));
      const plain = login ?? (user && `${user}:${Buffer.from(password, "base64")}`);
      const basic = encoded ?? (plain && encodedLogin(plain));
      if (token || basic) return { url, authorization: token ? `Bearer ${token}` : `Basic ${basic}` };
    }
    return { url };
  }
}
