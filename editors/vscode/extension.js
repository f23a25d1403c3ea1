// Connects VS Code to `mindwire lsp`. All that is known about the language is in that server.

const vscode = require("vscode");
const { Connection } = require("./connection.js");

const LANGUAGE = "agentspeak";
const DOCUMENTS = ["file", "untitled"].map((scheme) => ({ language: LANGUAGE, scheme }));

/** @type {Connection | undefined} */
let server;

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const problems = vscode.languages.createDiagnosticCollection("mindwire");
  const log = vscode.window.createOutputChannel("Mindwire");
  const files = vscode.workspace.createFileSystemWatcher("**/*.{asl,body,mas2j,toml}");
  const filesChanged = () => server?.notify("workspace/didChangeWatchedFiles", { changes: [] });
  context.subscriptions.push(
    problems,
    log,
    files,
    files.onDidChange(filesChanged),
    files.onDidCreate(filesChanged),
    files.onDidDelete(filesChanged),
    vscode.workspace.onDidOpenTextDocument((document) => tell("didOpen", document)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => tell("didChange", document)),
    vscode.workspace.onDidCloseTextDocument((document) => tell("didClose", document)),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration("mindwire") && start(problems, log),
    ),
    ...providers(),
  );
  start(problems, log);
}

function deactivate() {
  server?.close();
}

/**
 * @param {vscode.DiagnosticCollection} problems
 * @param {vscode.OutputChannel} log
 */
function start(problems, log) {
  server?.close();
  problems.clear();
  /** @type {string[]} */
  const command = vscode.workspace.getConfiguration("mindwire").get("command", []);
  server = new Connection(command, {
    cwd: vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0].uri.fsPath : undefined,
    log: (text) => log.append(text),
    notice(method, params) {
      if (method !== "textDocument/publishDiagnostics") return;
      problems.set(vscode.Uri.parse(params.uri), params.diagnostics.map(diagnostic));
    },
    async lost(why) {
      problems.clear();
      const message = `Cannot use \`${command.join(" ")}\`: ${why}. The setting mindwire.command names the program.`;
      if (await vscode.window.showErrorMessage(message, "Try again")) start(problems, log);
    },
  });
  // The server reads messages in order, so nothing has to wait for this answer.
  server.request("initialize", { processId: process.pid, rootUri: null, capabilities: {} });
  server.notify("initialized", {});
  for (const document of vscode.workspace.textDocuments) tell("didOpen", document);
}

/**
 * @param {"didOpen" | "didChange" | "didClose"} what
 * @param {vscode.TextDocument} document
 */
function tell(what, document) {
  if (what !== "didClose" && !vscode.languages.match(DOCUMENTS, document)) return;
  const [uri, version] = [document.uri.toString(), document.version];
  const params = {
    didOpen: () => ({ textDocument: { uri, version, languageId: LANGUAGE, text: document.getText() } }),
    didChange: () => ({ textDocument: { uri, version }, contentChanges: [{ text: document.getText() }] }),
    didClose: () => ({ textDocument: { uri } }),
  };
  server?.notify(`textDocument/${what}`, params[what]());
}

/**
 * @param {string} what
 * @param {vscode.TextDocument} document
 * @param {vscode.Position} [at]
 */
async function ask(what, document, at) {
  const position = at && { line: at.line, character: at.character };
  return server?.request(`textDocument/${what}`, { textDocument: { uri: document.uri.toString() }, position });
}

/** @returns {vscode.Disposable[]} */
function providers() {
  return [
    vscode.languages.registerDefinitionProvider(DOCUMENTS, {
      provideDefinition: async (document, at) => (await ask("definition", document, at))?.map(location),
    }),
    vscode.languages.registerHoverProvider(DOCUMENTS, {
      async provideHover(document, at) {
        const hover = await ask("hover", document, at);
        return hover && new vscode.Hover(new vscode.MarkdownString(hover.contents.value), range(hover.range));
      },
    }),
    vscode.languages.registerCompletionItemProvider(
      DOCUMENTS,
      { provideCompletionItems: async (document, at) => (await ask("completion", document, at))?.map(completion) },
      ".",
      "!",
    ),
    vscode.languages.registerDocumentSymbolProvider(DOCUMENTS, {
      provideDocumentSymbols: async (document) => (await ask("documentSymbol", document))?.map(symbol),
    }),
  ];
}

// From the protocol's values to VS Code's. The protocol counts kinds and severities from 1, and VS Code from 0.

/** @param {any} value */
function range({ start, end }) {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** @param {any} value */
function location(value) {
  return new vscode.Location(vscode.Uri.parse(value.uri), range(value.range));
}

/** @param {any} value */
function diagnostic(value) {
  const made = new vscode.Diagnostic(range(value.range), value.message, value.severity - 1);
  return Object.assign(made, { source: value.source, code: value.code });
}

/** @param {any} value */
function completion({ label, kind, detail, documentation, textEdit }) {
  return Object.assign(new vscode.CompletionItem({ label, description: detail }, kind - 1), {
    documentation: documentation && new vscode.MarkdownString(documentation.value),
    range: range(textEdit.range),
  });
}

/**
 * @param {any} value
 * @returns {vscode.DocumentSymbol}
 */
function symbol({ name, detail = "", kind, range: whole, selectionRange, children = [] }) {
  const made = new vscode.DocumentSymbol(name, detail, kind - 1, range(whole), range(selectionRange));
  return Object.assign(made, { children: children.map(symbol) });
}

module.exports = { activate, deactivate };
