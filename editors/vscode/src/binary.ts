import { accessSync, constants, statSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";

/** The path that the settings name. An untrusted workspace has no say in it. */
export function configuredPath(): string {
  const settings = vscode.workspace.getConfiguration("skillcomb");
  const value = vscode.workspace.isTrusted ? settings.get<string>("path") : settings.inspect<string>("path")?.globalValue;
  return value ?? "";
}

/** Relative paths are passed over, since they could lead to a file of the workspace. */
export function findBinary(): string | undefined {
  const name = process.platform === "win32" ? "skillcomb.exe" : "skillcomb";
  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, name));
  const configured = configuredPath();
  return (configured ? [configured] : onPath).find((file) => path.isAbsolute(file) && isProgram(file));
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
