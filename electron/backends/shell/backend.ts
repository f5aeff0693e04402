import { posix } from 'node:path';
import type { BackendSpec, ShellState } from '#shared/backend.ts';
import { backendKind } from '#shared/backends.ts';
import { Refusal } from '#shared/refusal.ts';
import { quote } from '#shared/text.ts';
import type { Backend, Files, Job, JobOptions, Program, Terminal, TerminalSize } from '../backend.ts';
import type { Transport } from '../transport.ts';
import { endScopeOn, runAlone } from './commands.ts';
import { shellFiles } from './files.ts';
import { MissingFolder, uniqueId } from './lane.ts';
import { isInHome, pathsOn, quotePath } from './paths.ts';
import { backendClosed, lanePool } from './pool.ts';
import { programScript } from './scripts.ts';
import { searchCommand } from './search.ts';
import { exportLines } from './state.ts';

/** A whole backend, made of one transport and the shell protocol. */
export function shellBackend(
  connect: (spec: BackendSpec) => Promise<Transport>,
  spec: BackendSpec,
  shell: ShellState | null,
): Backend {
  // Narrower than the spec's, so that closing one backend leaves another of the same conversation alone.
  const scope = `${spec.scope}/${uniqueId()}`;
  const there = pathsOn(spec.settings.backend);
  const workspace = there(spec.workspace);
  const makeWorkspace = `mkdir -p ${quotePath(workspace)}`;
  const firstStep =
    backendKind(spec.settings.backend).files === 'remote' ? `${makeWorkspace} 2>/dev/null` : ':';
  const pool = lanePool(async (script) => (await used()).exec(`${firstStep}; ${script}`), scope, spec.env);
  const terminals = new Set<Terminal>();
  let state = shell;
  let connection: Promise<Transport> | undefined;
  let temporaryFolder: Promise<string> | undefined;
  let hasProcesses = false;
  let closing: Promise<void> | undefined;

  const cwd = (): string => state?.cwd ?? workspace;

  async function transport(): Promise<Transport> {
    if (closing) throw backendClosed();
    connection ??= connect({ ...spec, scope }).catch((error: unknown) => {
      connection = undefined;
      throw error;
    });
    return connection;
  }

  async function used(): Promise<Transport> {
    const remote = await transport();
    hasProcesses = true;
    return remote;
  }

  async function resolve(given: string): Promise<string> {
    const [from, path] = [cwd(), there(given)];
    if (!isInHome(from) && !isInHome(path)) return posix.resolve(from, path);
    const home = state?.exports.HOME ?? (await pool.environment()).get('HOME') ?? '/';
    return posix.resolve(...[from, path].map((part) => (isInHome(part) ? home + part.slice(1) : part)));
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

  async function remoteFiles(): Promise<Files> {
    const remote = await transport();
    return { ...shellFiles(ask, remote), ...(await remote.files?.()) };
  }

  function start(command: string, options: JobOptions): Job {
    const { mode } = options;
    const workdir = options.workdir && there(options.workdir);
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
      state = { cwd: workspace, exports: state?.exports ?? {} };
      await ask(makeWorkspace);
      throw new Refusal(
        `The shell's directory ${before} is gone, so the command was not run. The shell is now in ${workspace}.`,
        `shell 的当前目录 ${before} 已不存在，命令未执行。shell 现位于 ${workspace}。`,
      );
    });
    return { ...job, ended };
  }

  async function openTerminal(size: TerminalSize, command?: string): Promise<Terminal> {
    const remote = await used();
    const mark = `${scope}/${uniqueId()}`;
    const script = [
      exportLines({ ...spec.env, ...state?.exports }),
      `export TROUPE_SCOPE=${quote(mark)}`,
      firstStep,
      `cd ${quotePath(cwd())} || cd ${quotePath(workspace)} || cd`,
      command ?? 'exec "${SHELL:-$(command -v bash || echo sh)}" -i',
    ];
    const opened = await remote.openTerminal(script.join('\n'), size);
    const terminal: Terminal = {
      ...opened,
      async close() {
        if (!terminals.delete(terminal)) return;
        await sweep(remote, mark);
        await opened.close();
      },
    };
    terminals.add(terminal);
    if (!closing) return terminal;
    await terminal.close();
    throw backendClosed();
  }

  async function spawn(command: string, env: Record<string, string> = {}): Promise<Program> {
    const remote = await used();
    const mark = `${scope}/${uniqueId()}`;
    const channel = await remote.exec(
      `${firstStep}; cd ${quotePath(workspace)} || exit; ${programScript(mark, command)}`,
    );
    channel.stdin.on('error', () => {}).write(`${exportLines({ ...spec.env, ...env })}\n${mark}\n`);
    return { ...channel, end: () => sweep(remote, mark).then(() => channel.destroy()) };
  }

  const endDaemons = async (): Promise<void> => (await connection)?.endDaemons?.();

  async function close(): Promise<void> {
    await pool.close();
    const remote = await connection?.catch(() => undefined);
    if (!remote) return;
    await Promise.all([...terminals].map((terminal) => terminal.close()));
    await temporaryFolder?.then((folder) => runAlone(remote, `rm -rf ${quote(folder)}`)).catch(() => {});
    // Each lane has ended its own processes. This finds those of a lane that was itself killed.
    if (hasProcesses) await sweep(remote, scope);
    await remote.close?.();
  }

  const files: Files = {
    stat: async (path) => (await remoteFiles()).stat(there(path)),
    read: async (path, limit) => (await remoteFiles()).read(there(path), limit),
    write: async (path, content) => (await remoteFiles()).write(there(path), content),
    list: async (path) => (await remoteFiles()).list(there(path)),
  };

  return {
    start,
    spawn,
    files,
    openTerminal,
    resolve,
    prepare: async (onProgress) => (await transport()).prepare?.(onProgress),
    search: async (query, onOutput) =>
      startPlain(searchCommand(query, await (await transport()).ripgrep?.()), onOutput),
    async writeTemporary(name, content) {
      temporaryFolder ??= ask('mktemp -d "${TMPDIR:-/tmp}/troupe-XXXXXX"').then(
        (made) => made.toString().trim(),
        (error: unknown) => {
          temporaryFolder = undefined;
          throw error;
        },
      );
      const path = posix.join(await temporaryFolder, `${uniqueId()}-${name}`);
      await files.write(path, content);
      return path;
    },
    async describe() {
      const [user = '', os = ''] = (
        await ask('echo "$(id -un 2>/dev/null || id -u)" | tail -n 1; uname -srm')
      )
        .toString()
        .split('\n');
      const folder = await resolve('.');
      if ((await files.stat(folder))?.kind !== 'folder') throw noSuchFolder(folder);
      return { user, os, folder };
    },
    shellState: () => state,
    hasProcesses: async () =>
      (await pool.hasProcesses()) || ((await (await connection)?.hasDaemons?.()) ?? false),
    endProcesses: () => pool.endProcesses().then(endDaemons),
    endDaemons,
    resetShell: (folder) => void (state = { cwd: folder, exports: {} }),
    close: () => (closing ??= close()),
  };
}

/** Closing goes on when the remote side is out of reach: its lanes end by themselves, and the host checks after a task. */
const sweep = (transport: Transport, scope: string): Promise<void> =>
  endScopeOn(transport, scope).catch(() => {});

const noSuchFolder = (path: string): Refusal =>
  new Refusal(
    `The folder ${path} does not exist or cannot be entered. Make it, or choose another.`,
    `文件夹 ${path} 不存在或无法进入。请创建它，或另选一个。`,
  );
