// Runs a project's dev command in a task's workspace, under the task's own policy, so that the person can try its work.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { openBackend } from '#backends/index.ts';
import { unsealCommand } from '#host/agents/masking/commands.ts';
import { maskSecrets } from '#host/agents/masking/mask.ts';
import { withLock } from '#host/base/utils/lock.ts';
import { isLive, openRuns } from '#host/state/board/run-records.ts';
import { readTask, type TaskRow } from '#host/state/board/tasks.ts';
import { findProject } from '#host/state/projects/projects.ts';
import type { WorkContext } from '#host/work/context.ts';
import { worktreeEnv } from '#host/workspaces/leases/environment.ts';
import { confineTask } from '#host/workspaces/sandbox/confine.ts';
import { disarmRepositories } from '#host/workspaces/sandbox/disarm.ts';
import {
  backendSpec,
  type BackendTarget,
  workingFolder,
  workspaceBackendOf,
} from '#host/workspaces/targets/target.ts';
import { phraseOf, Refusal } from '#shared/refusal.ts';
import type { DevServer } from '#shared/review.ts';
import { answeringUrl } from './dev-address.ts';
import { removeDevFiles, watchDevFiles } from './dev-files.ts';

interface Started {
  server: DevServer;
  workspace: string;
  /** Ends all that the command started. */
  end(): Promise<void>;
}

export interface DevContext extends WorkContext {
  /** By task. One that has ended by itself stays, for its output. */
  devServers: Map<string, Started>;
}

/** Files that appear later than this may be the person's, even if no port has answered. */
const STARTING_MS = 10_000;
const KEPT_CHARACTERS = 16_000;
/** How often the port is tried, and how often clients hear of new output. */
const PACE_MS = 200;

export function devServerOf({ devServers, profiles }: DevContext, id: string): DevServer | null {
  const server = devServers.get(id)?.server;
  return server
    ? maskSecrets(profiles, { ...server, output: stripVTControlCharacters(server.output) })
    : null;
}

const isWorkedOn = ({ status, stage }: TaskRow): boolean =>
  stage === 'work' && (status === 'ready' || status === 'running');

async function targetFor(host: DevContext, card: TaskRow, projectRoot: string): Promise<BackendTarget> {
  const { id, workspace } = card;
  if (isWorkedOn(card)) {
    throw new Refusal(
      `Task ${id} is being worked on. Start the dev command once its work is handed in.`,
      `任务 ${id} 正在进行中。请等它提交成果后再启动开发命令。`,
    );
  }
  const backend = workspaceBackendOf(host, card);
  if (backend && (backend.settings.backend !== 'local' || !backend.settings.network)) {
    throw new Refusal(
      `Your browser could not reach a server of task ${id}: its agent works on another backend, or with the network off. Open a terminal in its workspace instead.`,
      `浏览器无法访问任务 ${id} 的服务：它的智能体使用其他后端，或已关闭网络。请改为在它的工作区中打开终端。`,
    );
  }
  if (!backend || workspace === null || !existsSync(workspace)) {
    throw new Refusal(
      `Task ${id} has no workspace to run in: it has not begun, or its agent or its folder has been removed.`,
      `任务 ${id} 没有可用的工作区：它尚未开始，或它的智能体或文件夹已被删除。`,
    );
  }
  const own = await worktreeEnv(host, workspace, projectRoot);
  const env = { ...own, PORT: own.TROUPE_PORT, BROWSER: 'none' };
  const folder = card.subfolder ? `${workspace}/${card.subfolder}` : undefined;
  return confineTask(host, card, { target: { ...backend, workspace, folder, work: id, env } });
}

/** From the start of a line, so that the cut leaves no part of a secret unmasked. */
const tailOf = (output: string): string =>
  output.length > KEPT_CHARACTERS ? output.slice(-KEPT_CHARACTERS).replace(/^.*\n?/, '') : output;

async function start(host: DevContext, id: string): Promise<void> {
  // A run that is only ending still takes its sandbox's folders away.
  for (const run of openRuns(host.board))
    if (run.task === id && !isLive(host.board, run.id)) await host.dispatch.jobs.get(run.id)?.done;
  const card = readTask(host.board, id);
  const project = findProject(host.board, card.project);
  if (!project?.dev) {
    throw new Refusal(
      `Task ${id} has no dev command. Give its project one in the project’s settings, or run: troupe project edit NAME --dev COMMAND`,
      `任务 ${id} 没有开发命令。请在它所属项目的设置中填写。`,
    );
  }
  const command = unsealCommand(host.profiles, project.dev);
  const target = await targetFor(host, card, project.path);
  const noteFiles = await watchDevFiles(host, card);
  let noting: Promise<void> | undefined;
  const hasStarted = (): Promise<void> => (noting ??= noteFiles().catch(host.fault));
  const startedAt = Date.now();
  const backend = openBackend(backendSpec(host.profiles, target), null);
  let ending: Promise<void> | undefined;
  const started: Started = {
    server: { state: 'starting', command: project.dev, output: '' },
    workspace: target.workspace,
    end: () => (ending ??= close()),
  };
  async function close(): Promise<void> {
    await backend.close();
    await disarmRepositories(host, target, startedAt);
    await hasStarted();
    await removeDevFiles(host, card).catch(host.fault);
  }
  let telling: NodeJS.Timeout | undefined;
  function tell(): void {
    clearTimeout(telling);
    telling = undefined;
    host.emit({ type: 'dev.changed', task: id });
  }
  function append(text: string): void {
    started.server.output = tailOf(started.server.output + text);
    telling ??= setTimeout(tell, PACE_MS);
  }
  const decoder = new TextDecoder();
  const job = backend.start(command, {
    mode: 'background',
    workdir: workingFolder(target),
    onOutput: (chunk) => append(decoder.decode(chunk, { stream: true })),
  });
  host.devServers.set(id, started);
  tell();

  async function untilAnswered(): Promise<void> {
    for (; ; await sleep(PACE_MS)) {
      const url = await answeringUrl(target.env?.PORT ?? '', stripVTControlCharacters(started.server.output));
      if (url || Date.now() - startedAt > STARTING_MS) await hasStarted();
      if (ending) return;
      if (!url) continue;
      started.server = { ...started.server, state: 'ready', url };
      return tell();
    }
  }
  async function untilEnded(): Promise<void> {
    const end = await job.ended.catch((error: unknown) => void append(phraseOf(error).en));
    await started.end();
    const { command, output } = started.server;
    started.server = { state: 'ended', command, output, exitCode: end?.kind === 'exited' ? end.code : null };
    tell();
  }
  Promise.all([untilAnswered(), untilEnded()]).catch(host.fault);
}

const isRunning = ({ devServers }: DevContext, id: string): boolean =>
  (devServers.get(id)?.server.state ?? 'ended') !== 'ended';

export const startDevServer = (host: DevContext, id: string): Promise<DevServer> =>
  withLock(`dev ${id}`, async () => {
    if (!isRunning(host, id)) await start(host, id);
    return devServerOf(host, id) as DevServer;
  });

/** Resolves to whether it was running. */
export const stopDevServer = (host: DevContext, id: string): Promise<boolean> =>
  withLock(`dev ${id}`, async () => {
    const wasRunning = isRunning(host, id);
    const started = host.devServers.get(id);
    host.devServers.delete(id);
    await started?.end();
    if (started) host.emit({ type: 'dev.changed', task: id });
    return wasRunning;
  });

/** An agent that goes back to work needs the port, and what a server wrote meanwhile would count as its work. */
export function stopOutdatedDevServers(host: DevContext): void {
  for (const [id, { workspace }] of host.devServers) {
    const card = readTask(host.board, id);
    if (isWorkedOn(card) || card.status === 'archived' || !existsSync(workspace))
      stopDevServer(host, id).catch(host.fault);
  }
}

export async function stopDevServers(host: DevContext): Promise<void> {
  await Promise.all(Array.from(host.devServers.keys(), (id) => stopDevServer(host, id).catch(host.fault)));
}
