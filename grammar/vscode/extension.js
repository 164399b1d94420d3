// Starts `rulewright lsp`, which does all the work.
const os = require("node:os");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start() {
  const [command, ...words] = vscode.workspace.getConfiguration("rulewright").get("command");
  // Not in the game's folder, where Windows would run a program that came with the game.
  const server = { command, args: [...words, "lsp"], options: { cwd: os.homedir() } };
  client = new LanguageClient("rulewright", "Rulewright", server, {
    documentSelector: [
      { scheme: "file", language: "rulewright" },
      { scheme: "untitled", language: "rulewright" },
      { scheme: "file", pattern: "**/*.{csv,tsv,yaml,yml}" },
    ],
  });
  try {
    await client.start();
  } catch {
    const wish = await vscode.window.showErrorMessage(
      "Rulewright did not start. Install it with its `editor` extra, or say where it is.",
      "Say where",
    );
    if (wish) vscode.commands.executeCommand("workbench.action.openSettings", "rulewright.command");
  }
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("rulewright.command")) stop().then(start);
    }),
  );
  start();
};

exports.deactivate = stop;
