import { homedir } from "node:os";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { configuredPath, findBinary } from "./binary";

// By name and not by language, since VS Code gives skills and subagents languages of their own.
const FILES = ["**/*.{md,MD}", "**/*.json", "**/openai.yaml", "**/skillcomb.toml", "**/scripts/**"];

let client: LanguageClient | undefined;
let restarting: Promise<void> = Promise.resolve();

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand("skillcomb.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("skillcomb.path")) {
        await restart();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) {
    await running.dispose();
  }
}

function restart(): Promise<void> {
  restarting = restarting.then(deactivate, deactivate).then(start);
  return restarting;
}

async function start(): Promise<void> {
  const command = findBinary();
  if (command === undefined) {
    void explainHowToInstall();
    return;
  }
  // Outside the workspace, so that Windows cannot find a `git.exe` of the workspace's.
  const server = { command, args: ["server", "--stdio"], options: { cwd: homedir() } };
  const documentSelector = FILES.map((pattern) => ({ scheme: "file", pattern }));
  client = new LanguageClient("skillcomb", "skillcomb", server, { documentSelector });
  await client.start();
}

async function explainHowToInstall(): Promise<void> {
  const what = configuredPath() ? "skillcomb.path is not the absolute path of a program." : "skillcomb is not on PATH.";
  const advice = "Install it with `cargo install --locked --path .` in a checkout of skillcomb, or set skillcomb.path.";
  if (await vscode.window.showWarningMessage(`${what} ${advice}`, "Open the setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "skillcomb.path");
  }
}
