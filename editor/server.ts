// `sasy lsp`: the language server.
import {
  CodeActionKind,
  createConnection,
  type TextDocumentIdentifier,
  type TextDocumentPositionParams,
  TextDocumentSyncKind,
  TextDocuments,
  TextEdit,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { formatPolicy, type Outline } from "../compiler/index.ts";
import { completionsAfter } from "./completion.ts";
import { diagnosticsIn, fixesIn } from "./diagnostics.ts";
import { assertRenameable, hoverAt, type Mention, mentionAt, renaming } from "./navigation.ts";
import { locationOf, pathOf, rangeOf } from "./places.ts";
import { type ToolSource, Workspace } from "./workspace.ts";

/** Keys that come faster than this are checked once. */
const quietMilliseconds = 30;

/** From here on the connection keeps the process alive, and ends it when the editor leaves. */
export function startLanguageServer(toolSource: ToolSource): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  const warned = new Set<string>();
  const workspace = new Workspace(toolSource, (message) => {
    if (warned.size < warned.add(message).size) connection.window.showWarningMessage(message);
  });
  const outlineOf = ({ uri }: TextDocumentIdentifier): Outline => workspace.policyOf(pathOf(uri)).outline;
  const mentionOf = ({ textDocument, position }: TextDocumentPositionParams): Mention | undefined =>
    mentionAt(outlineOf(textDocument), pathOf(textDocument.uri), position);

  const publish = setTimeout(() => {
    for (const document of documents.all()) {
      const { uri, version } = document;
      void connection.sendDiagnostics({
        uri,
        version,
        diagnostics: diagnosticsIn(pathOf(uri), outlineOf(document)),
      });
    }
  }, quietMilliseconds);
  const refresh = (): void => {
    workspace.refresh();
    publish.refresh();
  };

  documents.onDidChangeContent(({ document }) => {
    workspace.setText(pathOf(document.uri), document.getText());
    publish.refresh();
  });
  documents.onDidClose(({ document: { uri } }) => {
    workspace.setText(pathOf(uri), undefined);
    void connection.sendDiagnostics({ uri, diagnostics: [] });
    refresh();
  });
  documents.onDidSave(refresh);
  connection.onDidChangeWatchedFiles(refresh);

  connection.onInitialize(() => ({
    serverInfo: { name: "sasy" },
    capabilities: {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
      completionProvider: { triggerCharacters: [".", "@", "$", '"', "/"] },
      definitionProvider: true,
      documentFormattingProvider: true,
      hoverProvider: true,
      referencesProvider: true,
      renameProvider: { prepareProvider: true },
    },
  }));
  connection.onCodeAction(({ textDocument, range }) =>
    fixesIn(textDocument.uri, range, outlineOf(textDocument)),
  );
  connection.onHover(({ textDocument, position }) =>
    hoverAt(outlineOf(textDocument), pathOf(textDocument.uri), position),
  );
  connection.onDefinition((params) => {
    const symbol = mentionOf(params)?.symbol;
    // A library's relation is defined where it is declared, whatever rules the policy adds to it.
    return symbol?.definitions.slice(0, symbol.own ? undefined : 1).map(locationOf);
  });
  connection.onReferences((params) => {
    const { references = [], definitions: [first] = [] } = mentionOf(params)?.symbol ?? {};
    return references.filter((place) => params.context.includeDeclaration || place !== first).map(locationOf);
  });
  connection.onPrepareRename((params) => {
    const mention = mentionOf(params);
    if (mention) assertRenameable(mention.symbol);
    return mention && rangeOf(mention.place);
  });
  connection.onRenameRequest((params) => {
    const mention = mentionOf(params);
    return mention && renaming(outlineOf(params.textDocument), mention.symbol, params.newName);
  });
  connection.onCompletion(({ textDocument: { uri }, position }) => {
    const before = documents.get(uri)?.getText({ start: { line: 0, character: 0 }, end: position }) ?? "";
    return completionsAfter(before, workspace.policyOf(pathOf(uri)));
  });
  connection.onDocumentFormatting(({ textDocument: { uri } }) => {
    const document = documents.get(uri);
    const text = document?.getText() ?? "";
    const formatted = formatPolicy(text) ?? text;
    if (!document || formatted === text) return [];
    return [
      TextEdit.replace({ start: document.positionAt(0), end: document.positionAt(text.length) }, formatted),
    ];
  });

  documents.listen(connection);
  connection.listen();
}
