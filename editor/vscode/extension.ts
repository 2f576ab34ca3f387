// Starts, for each folder with an open policy, the language server of the sasy that the folder has installed.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { type ExtensionContext, type TextDocument, type WorkspaceFolder, window, workspace } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";

/** `undefined` for a folder that has no sasy, so that it is told only once. */
const clients = new Map<string, LanguageClient | undefined>();

function installedCommand(policy: string): string | undefined {
  try {
    const require = createRequire(policy);
    return join(dirname(require.resolve("sasy/package.json")), require("sasy/package.json").bin.sasy);
  } catch {
    return undefined;
  }
}

function clientFor(folder: WorkspaceFolder, module: string): LanguageClient {
  const tools = workspace.getConfiguration("sasy", folder).get<string>("tools");
  const args = ["lsp", ...(tools ? [`--tools=${tools}`] : [])];
  return new LanguageClient(
    "sasy",
    { module, args, transport: TransportKind.stdio, options: { cwd: folder.uri.fsPath } },
    {
      workspaceFolder: folder,
      documentSelector: [{ language: "sasy", pattern: { baseUri: folder.uri.toString(), pattern: "**/*" } }],
      synchronize: { fileEvents: workspace.createFileSystemWatcher("**/{*.dl,*tools*.json}") },
    },
  );
}

async function serve({ languageId, uri }: TextDocument): Promise<void> {
  const folder = workspace.getWorkspaceFolder(uri);
  if (languageId !== "sasy" || !folder || clients.has(folder.uri.fsPath)) return;
  const command = installedCommand(uri.fsPath);
  const client = command === undefined ? undefined : clientFor(folder, command);
  clients.set(folder.uri.fsPath, client);
  if (client) await client.start();
  else
    await window.showWarningMessage(
      `Install sasy in ${folder.name} and reload the window, to have policies checked.`,
    );
}

export function activate({ subscriptions }: ExtensionContext): void {
  subscriptions.push(workspace.onDidOpenTextDocument(serve));
  for (const document of workspace.textDocuments) void serve(document);
}

export async function deactivate(): Promise<void> {
  await Promise.all([...clients.values()].map((client) => client?.stop()));
}
