import type { SandboxPolicy } from './sandbox.ts';
import type { TerminalSettings } from './settings.ts';

/** What a shell keeps between commands, and gets back when its run resumes. */
export interface ShellState {
  cwd: string;
  /** What the agent's commands exported or (null) unset, over the environment that the shell was given. */
  exports: Record<string, string | null>;
}

/** A folder of this machine, which has the same path inside a container. */
export interface Mount {
  path: string;
  writable: boolean;
}

/** Where one conversation's commands run and its files are. */
export interface BackendSpec {
  /** With `${NAME}` expanded. */
  settings: TerminalSettings;
  /**
   * Where the shell starts, and returns to when its directory is gone. On a remote backend it may start with `~/`, and
   * is made at first use.
   */
  workspace: string;
  /** The folders of this machine that a mounted backend shows, the workspace among them. Others ignore it. */
  mounts: Mount[];
  /** The profile's secrets and the host's variables that the backend's row in `BACKENDS` names. */
  credentials: Record<string, string>;
  /**
   * Whose container or sandbox it is. Backends with the same owner share one, in whichever process they are, and one
   * that does not last goes a little after the last of them has closed. `folder` is the profile's.
   */
  owner: { home: string; profile: string; folder: string; work: string };
  /** Added to the backend's allow-listed environment: the TROUPE_ variables and `env_passthrough`. */
  env: Record<string, string>;
  /**
   * Marks every process that the backend starts, so that they can be found and ended without trusting a pid.
   * It is the worker's own scope, a slash, and the session's id.
   */
  scope: string;
  /** Only for the local backend. Without one, its commands have the person's own rights. */
  sandbox?: SandboxPolicy;
  /** It runs what the person has let out of a sandbox, so its daemons end as the sandbox's do. */
  isLetOut?: true;
}

/** The key of an SSH host that is not known yet. */
export interface HostKey {
  host: string;
  fingerprint: string;
  /** What trusting it adds to `file`. */
  line: string;
  file: string;
}
