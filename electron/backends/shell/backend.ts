import { posix } from 'node:path';
import type { BackendSpec, ShellState } from '#shared/backend.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Backend, Files, Job, JobOptions, Terminal, TerminalSize } from '../backend.ts';
import type { Transport } from '../transport.ts';
import { shellFiles } from './files.ts';
import { MissingFolder, uniqueId } from './lane.ts';
import { backendClosed, lanePool } from './pool.ts';
import { quote } from './quote.ts';
import { endScopeCommand } from './scripts.ts';
import { searchCommand } from './search.ts';
import { exportLines } from './state.ts';

/** A whole backend, made of one transport and the shell protocol. */
export function shellBackend(
  connect: () => Promise<Transport>,
  spec: BackendSpec,
  shell: ShellState | null,
): Backend {
  // Narrower than the spec's, so that closing one backend leaves another of the same conversation alone.
  const scope = `${spec.scope}/${uniqueId()}`;
  const pool = lanePool(transport, scope, spec.env);
  const terminals = new Set<Terminal>();
  let state = shell;
  let connection: Promise<Transport> | undefined;
  let temporaryFolder: string | undefined;
  let closing: Promise<void> | undefined;

  const cwd = (): string => state?.cwd ?? spec.workspace;

  async function transport(): Promise<Transport> {
    if (closing) throw backendClosed();
    connection ??= connect().catch((error: unknown) => {
      connection = undefined;
      throw error;
    });
    return connection;
  }

  /** Troupe's own commands run apart from the agent's directory and exports. */
  const startPlain = (command: string, onOutput: (chunk: Buffer) => void): Job =>
    pool.run({ command, cwd: '/', exports: {}, reports: false, hasInput: false, onOutput });

  async function ask(command: string): Promise<Buffer> {
    const chunks: Buffer[] = [];
    const end = await startPlain(command, (chunk) => chunks.push(chunk)).ended;
    if (end.kind === 'stopped') throw backendClosed();
    const output = Buffer.concat(chunks);
    if (end.code !== 0) throw new Error(output.toString().trim());
    return output;
  }

  async function farFiles(): Promise<Files> {
    const far = await transport();
    return far.files ?? shellFiles(ask, far);
  }

  function start(command: string, options: JobOptions): Job {
    const { workdir, mode } = options;
    const before = cwd();
    const job = pool.run({
      command,
      cwd: workdir ?? before,
      exports: state?.exports ?? {},
      reports: mode === 'foreground',
      hasInput: mode === 'background',
      onOutput: (chunk) => options.onOutput(chunk),
      onState: (after) => (state = workdir ? { ...after, cwd: before } : after),
    });
    const ended = job.ended.catch(async (error: unknown) => {
      if (!(error instanceof MissingFolder)) throw error;
      if (workdir) throw noSuchFolder(workdir);
      // The command is not run in the workspace instead: `rm -r *` was meant for somewhere else.
      state = { cwd: spec.workspace, exports: state?.exports ?? {} };
      await ask(`mkdir -p ${quote(spec.workspace)}`);
      throw new Refusal(
        `The shell's directory ${before} is gone, so the command was not run. The shell is now in ${spec.workspace}.`,
        `shell 的当前目录 ${before} 已不存在，命令未执行。shell 现位于 ${spec.workspace}。`,
      );
    });
    return { ...job, ended };
  }

  async function openTerminal(size: TerminalSize): Promise<Terminal> {
    const far = await transport();
    const mark = `${scope}/${uniqueId()}`;
    const script = [
      exportLines({ ...spec.env, ...state?.exports }),
      `export TROUPE_SCOPE=${quote(mark)}`,
      `cd ${quote(cwd())} || cd ${quote(spec.workspace)} || cd`,
      'exec "${SHELL:-sh}" -i',
    ];
    const opened = await far.openTerminal(script.join('\n'), size);
    const terminal: Terminal = {
      ...opened,
      async close() {
        if (!terminals.delete(terminal)) return;
        await endScopeOn(far, mark).finally(() => opened.close());
      },
    };
    terminals.add(terminal);
    if (!closing) return terminal;
    await terminal.close();
    throw backendClosed();
  }

  async function close(): Promise<void> {
    await pool.close();
    const far = await connection?.catch(() => undefined);
    if (!far) return;
    try {
      await Promise.all([...terminals].map((terminal) => terminal.close()));
      // Each lane has ended its own processes. This finds those of a lane that was itself killed.
      await endScopeOn(far, scope);
      if (temporaryFolder) await runAlone(far, `rm -rf ${quote(temporaryFolder)}`);
    } finally {
      await far.close?.();
    }
  }

  const files: Files = {
    stat: async (path) => (await farFiles()).stat(path),
    read: async (path, limit) => (await farFiles()).read(path, limit),
    write: async (path, content) => (await farFiles()).write(path, content),
    list: async (path) => (await farFiles()).list(path),
  };

  return {
    start,
    files,
    openTerminal,
    async resolve(path) {
      if (path !== '~' && !path.startsWith('~/')) return posix.resolve(cwd(), path);
      const home = state?.exports.HOME ?? (await pool.environment()).get('HOME') ?? '/';
      return posix.resolve(cwd(), home, `.${path.slice(1)}`);
    },
    search: async (query, onOutput) =>
      startPlain(searchCommand(query, await (await transport()).ripgrep?.()), onOutput),
    async writeTemporary(name, content) {
      temporaryFolder ??= (await ask('mktemp -d "${TMPDIR:-/tmp}/troupe-XXXXXX"')).toString().trim();
      const path = posix.join(temporaryFolder, `${uniqueId()}-${name}`);
      await files.write(path, content);
      return path;
    },
    async describe() {
      if ((await files.stat(cwd()))?.kind !== 'folder') throw noSuchFolder(cwd());
      const [user = '', os = ''] = (await ask('echo "$(id -un 2>/dev/null)"; uname -srm'))
        .toString()
        .split('\n');
      return { user, os, folder: cwd() };
    },
    shellState: () => state,
    close: () => (closing ??= close()),
  };
}

/** Runs a command on a channel of its own, for when the lanes may have closed. */
async function runAlone(transport: Transport, command: string): Promise<void> {
  const channel = await transport.exec(command);
  channel.stdout.resume();
  channel.stderr.resume();
  await channel.closed;
}

const endScopeOn = (transport: Transport, scope: string): Promise<void> =>
  transport.endScope?.(scope) ?? runAlone(transport, endScopeCommand(scope));

const noSuchFolder = (path: string): Refusal =>
  new Refusal(
    `The folder ${path} does not exist or cannot be entered. Make it, or choose another.`,
    `文件夹 ${path} 不存在或无法进入。请创建它，或另选一个。`,
  );
