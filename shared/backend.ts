import type { TerminalSettings } from './settings.ts';

/** What a shell keeps between commands, and gets back when its run resumes. */
export interface ShellState {
  cwd: string;
  /** What the agent's commands exported or (null) unset, over the environment that the shell was given. */
  exports: Record<string, string | null>;
}

/** Where one conversation's commands run and its files are. */
export interface BackendSpec {
  /** With `${NAME}` expanded. */
  settings: TerminalSettings;
  /** Where the shell starts, and returns to when its directory is gone. */
  workspace: string;
  /** Added to the backend's allow-listed environment: the TROUPE_ variables and `env_passthrough`. */
  env: Record<string, string>;
  /**
   * Marks every process that the backend starts, so that they can be found and ended without trusting a pid.
   * It is the worker's own scope, a slash, and the session's id.
   */
  scope: string;
}
