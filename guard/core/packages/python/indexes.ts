// The indexes that a Python manager may take any package from, by its options, variables and settings.
import { join, resolve } from "node:path";
import type { Option } from "../../../../stdlib/shell/options.ts";
import { type JsonObject, listOf, objectOf } from "../../json.ts";
import { foldersUp, folderWith } from "../../paths.ts";
import type { Environment } from "../../protocol.ts";
import { readIni, readText, readToml, stringsOf, tableAt } from "../files.ts";
import { isUnder } from "../http.ts";
import { readPyproject } from "./manifests.ts";

export const settingsNames = ["pip.conf", "uv.toml", "pdm.toml"];

/** What one place says: the index that replaces PyPI, and those that are searched beside it. */
interface Layer {
  readonly main?: unknown;
  readonly extra?: readonly unknown[];
}

export interface IndexContext {
  readonly manager: string;
  readonly options: readonly Pick<Option, "name" | "value">[];
  readonly environment: Environment;
  readonly cwd: string;
  readonly home: string;
  readonly virtualEnvironment: string | undefined;
  /** The inline metadata of the script that is run. */
  readonly script?: JsonObject | undefined;
}

function words(value: unknown): string[] {
  return stringsOf(value).flatMap((each) => each.match(/\S+/g) ?? []);
}

/** A folder of wheels is no index. */
function remoteLinks(value: unknown): string[] {
  return words(value).filter((link) => /^https?:|\$/.test(link));
}

function optionLayer({ options, manager }: IndexContext): Layer {
  const values = (...names: string[]): string[] =>
    options.flatMap(({ name, value }) => (names.includes(name) && value ? [value] : []));
  return {
    main: values("i", "index-url", "pypi-url", "default-index", "pypi-mirror").at(-1),
    extra: [
      ...values("extra-index-url", "index").filter((value) => manager !== "pipenv" || value !== "pypi"),
      ...remoteLinks(values("f", "find-links")),
      ...values("source").filter((value) => !/^pypi$/i.test(value)),
    ],
  };
}

function pipLayer(settings: JsonObject): Layer {
  const get = (key: string): unknown => settings[key] ?? settings[key.replaceAll("-", "_")];
  return {
    main: get("index-url"),
    extra: [...words(get("extra-index-url")), ...remoteLinks(get("find-links"))],
  };
}

function variableLayer(environment: Environment, prefix: string): Layer {
  const [main, old, extra, more, links] = [
    "DEFAULT_INDEX",
    "INDEX_URL",
    "EXTRA_INDEX_URL",
    "INDEX",
    "FIND_LINKS",
  ].map((name) => environment[`${prefix}_${name}`] || undefined);
  return { main: main ?? old, extra: [...words(extra), ...words(more), ...remoteLinks(links)] };
}

function configHome({ environment, home }: IndexContext): string {
  return environment.XDG_CONFIG_HOME || join(home, ".config");
}

function pipLayers(context: IndexContext): Layer[] {
  const { environment, home, virtualEnvironment } = context;
  const folders = [
    virtualEnvironment ?? [],
    join(configHome(context), "pip"),
    join(home, "Library/Application Support/pip"),
    join(home, ".pip"),
    "/etc",
    "/etc/xdg/pip",
  ];
  const named = environment.PIP_CONFIG_FILE;
  const files =
    named === "/dev/null"
      ? []
      : [...stringsOf(named), ...folders.flat().map((folder) => join(folder, "pip.conf"))];
  const sections = files.flatMap((file) => {
    // Python's dialect also has `key: value`, and values that go on in indented lines.
    const text = readText(file)
      .replace(/^\s*[#;].*/gm, "")
      .replace(/\s*\n[ \t]+(?![\w-]+\s*=|[\w-]+:\s)/g, " ")
      .replace(/^(\s*[\w-]+)\s*:/gm, "$1=");
    const { install, global } = readIni(file, text);
    return [install, global];
  });
  return [variableLayer(environment, "PIP"), ...sections.map(objectOf).map(pipLayer)];
}

function uvLayers(context: IndexContext): Layer[] {
  const { environment, options, cwd, script } = context;
  const named = options.findLast(({ name }) => name === "config-file")?.value ?? environment.UV_CONFIG_FILE;
  const tables = [
    tableAt(script, "tool", "uv"),
    ...(named ? [readToml(resolve(cwd, named))] : []),
    ...foldersUp(cwd).flatMap((folder) => [
      readToml(join(folder, "uv.toml")),
      tableAt(readPyproject(folder), "tool", "uv"),
    ]),
    ...[configHome(context), "/etc"].map((folder) => readToml(join(folder, "uv", "uv.toml"))),
  ];
  return [
    variableLayer(environment, "UV"),
    ...tables.flatMap((table) => {
      const general = listOf(table.index)
        .map(objectOf)
        .filter(({ explicit }) => !explicit);
      const listed = {
        main: general.find((index) => index.default)?.url,
        extra: general.filter((index) => !index.default).map(({ url }) => url),
      };
      return [listed, pipLayer(tableAt(table, "pip")), pipLayer(table)];
    }),
  ];
}

function nearest(name: string, cwd: string): JsonObject {
  return readToml(join(folderWith(name, cwd) ?? cwd, name));
}

function pdmLayers(context: IndexContext): Layer[] {
  const { environment, cwd } = context;
  const sources = listOf(tableAt(nearest("pyproject.toml", cwd), "tool", "pdm").source).map(objectOf);
  const settings = [nearest("pdm.toml", cwd), readToml(join(configHome(context), "pdm", "config.toml"))];
  return [
    {
      main: sources.find(({ name }) => name === "pypi")?.url,
      extra: sources.filter(({ name }) => name !== "pypi").map(({ url }) => url),
    },
    { main: environment.PDM_PYPI_URL },
    ...settings
      .map((each) => tableAt(each, "pypi"))
      .map(({ url, ...others }) => ({
        main: url,
        extra: Object.values(others).map((each) => objectOf(each).url),
      })),
  ];
}

function layersOf(context: IndexContext): Layer[] {
  const { manager, environment, cwd } = context;
  if (manager === "uv") return uvLayers(context);
  if (manager === "pdm") return pdmLayers(context);
  if (manager === "poetry") {
    const sources = listOf(tableAt(nearest("pyproject.toml", cwd), "tool", "poetry").source).map(objectOf);
    return [{ extra: sources.filter(({ priority }) => priority !== "explicit").map(({ url }) => url) }];
  }
  if (manager !== "pipenv") return pipLayers(context);
  const first = objectOf(listOf(nearest("Pipfile", cwd).source)[0]).url;
  return [{ main: environment.PIPENV_PYPI_MIRROR }, { main: first }, ...pipLayers(context)];
}

export class Indexes {
  readonly #pypiUrl: string;
  readonly #main: string | undefined;
  readonly #extra: readonly string[];

  constructor(context: IndexContext, pypiUrl: string) {
    const layers = [optionLayer(context), ...layersOf(context)];
    this.#pypiUrl = pypiUrl;
    [this.#main] = stringsOf(layers.map(({ main }) => main));
    this.#extra = stringsOf(layers.flatMap(({ extra = [] }) => extra));
  }

  /** Why a package cannot be looked up, if it may come from a private index. `own` is the index that it is tied to. */
  obstacle(own: string | undefined): string | undefined {
    const other = stringsOf(own === undefined ? [this.#main, ...this.#extra] : [own])
      .map((url) => url.replace(/^[\w-]+=/, ""))
      .find(
        (url) =>
          ![
            this.#pypiUrl,
            "https://pypi.org",
            "https://pypi.python.org",
            "https://files.pythonhosted.org",
          ].some((base) => isUnder(url, base)),
      );
    if (other === undefined) return undefined;
    return `it may come from another index, ${URL.parse(other)?.host || other}; if that mirrors PyPI, set \`pypiUrl\` to it`;
  }
}
