// The command that says whether a firing has anything to do. It runs where the agent's own would, and calls no model.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { finished, Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import type { Backend } from '#backends/backend.ts';
import { withBackend } from '#backends/index.ts';
import { decodeText } from '#files/text.ts';
import { unsealCommand } from '#host/agents/masking/commands.ts';
import { type Mask, secretMasker } from '#host/agents/masking/mask.ts';
import { findProject } from '#host/state/projects/projects.ts';
import { bodyOfEvent, type ScheduleEvent } from '#host/state/schedules/events.ts';
import type { WorkContext } from '#host/work/context.ts';
import { machineOf, onMachine } from '#host/workspaces/folders/machine.ts';
import { scheduleFolder } from '#host/workspaces/layout.ts';
import type { Placement } from '#host/workspaces/leases/place.ts';
import { confine } from '#host/workspaces/sandbox/confine.ts';
import { disarmRepositories } from '#host/workspaces/sandbox/disarm.ts';
import { requireNoPlantedLink } from '#host/workspaces/sandbox/links.ts';
import { inProject } from '#host/workspaces/targets/project-target.ts';
import { forSchedule } from '#host/workspaces/targets/schedule-target.ts';
import { backendSpec, type BackendTarget, filesAt } from '#host/workspaces/targets/target.ts';
import type { ScheduleSettings } from '#shared/api/schedules.ts';
import { Refusal } from '#shared/refusal.ts';
import { quote, shortened } from '#shared/text.ts';

const KEPT_BYTES = 256 * 1024;
const LONGEST_COMPLAINT = 500;

/** A worktree is made only for a firing that goes on, so the command runs in the repository's own checkout. */
async function targetFor(
  host: WorkContext,
  schedule: ScheduleSettings,
  place: Placement,
): Promise<BackendTarget> {
  const { id, profile } = schedule;
  const backend = { profile, settings: host.profiles.settings(profile).terminal };
  const given = place.repository ? join(place.repository, place.subfolder ?? '') : place.workspace;
  if (filesAt(backend) === 'remote') {
    return onMachine(machineOf(host, backend, id), async (machine) => {
      const own = await machine.ownFolder();
      await machine.run('mkdir', '-p', own);
      const workspace = place.workspaceKind === 'scratch' ? own : await machine.resolve(given as string);
      return { ...backend, workspace, work: id, env: { TROUPE_SCHEDULE_FOLDER: own } };
    });
  }
  const workspace = given ?? scheduleFolder(host.home, id);
  requireNoPlantedLink(host, workspace);
  if (!place.project) mkdirSync(workspace, { recursive: true });
  const project = findProject(host.board, place.project);
  const target = inProject(forSchedule(host.home, { ...backend, workspace, work: id }, schedule), project);
  return confine(host, target, () => ({ work: id, inputs: target.mounts?.map(({ path }) => path) ?? [] }));
}

/** The paths of the files, or the bodies of the deliveries, each followed by a line break. */
function* inputOf({ board }: WorkContext, events: ScheduleEvent[]): Generator<Buffer | string> {
  for (const { id, kind, name } of events) {
    if (kind === 'retry') continue;
    yield kind === 'delivery' ? bodyOfEvent(board, id) : name;
    yield '\n';
  }
}

/** Gathers the start of a stream, until it ends or `mark` and an exit code come. */
function gather(stream: Readable, mark: string): { text(mask: Mask): string; code: Promise<number | null> } {
  const end = new RegExp(`${mark}(\\d+)\n`);
  const { promise: code, resolve } = Promise.withResolvers<number | null>();
  let [start, tail] = [Buffer.alloc(0), ''];
  finished(stream, () => resolve(null));
  stream.on('data', (chunk: Buffer) => {
    if (start.length <= KEPT_BYTES) start = Buffer.concat([start, chunk]);
    tail = tail.slice(-2 * mark.length) + chunk.toString('latin1');
    const [, digits] = end.exec(tail) ?? [];
    if (digits) resolve(Number(digits));
  });
  function text(mask: Mask): string {
    const length = start.indexOf(mark);
    const isCut = length < 0 && start.length > KEPT_BYTES;
    const bytes = length < 0 ? start : start.subarray(0, length);
    const printed = mask(stripVTControlCharacters(decodeText(bytes, { isCut }).text).trim());
    // Its last line may end in half of a secret, which masking has missed.
    return isCut
      ? `${printed.slice(0, Math.max(printed.lastIndexOf('\n'), printed.length - 4096))}\n[The rest was cut.]`
      : printed;
  }
  return { text, code };
}

/** The command says itself when it is over, since what it leaves running would keep its output open. */
async function execute(
  backend: Backend,
  command: string,
  input: Readable,
  mask: Mask,
  signal: AbortSignal,
): Promise<{ code: number | null; stdout: string; stderr: string }> {
  const mark = randomUUID();
  const program = await backend.spawn(
    `(eval ${quote(command)}); code=$?; echo ${mark}$code; echo ${mark}$code >&2`,
  );
  const [stdout, stderr] = [gather(program.stdout, mark), gather(program.stderr, mark)];
  input.pipe(program.stdin);
  const stopped = signal.aborted ? Promise.resolve() : once(signal, 'abort');
  const code = await Promise.race([stderr.code.then(() => stdout.code), stopped.then(() => null)]);
  input.destroy();
  return { code, stdout: stdout.text(mask), stderr: stderr.text(mask) };
}

/** What it printed, or null when there is nothing to do. Any other end is a refusal. */
export async function runCondition(
  host: WorkContext,
  schedule: ScheduleSettings & { condition: string },
  place: Placement,
  events: ScheduleEvent[],
  signal: AbortSignal,
): Promise<string | null> {
  const { profiles } = host;
  const startedAt = Date.now();
  const command = unsealCommand(profiles, schedule.condition);
  const target = await targetFor(host, schedule, place);
  const seconds = profiles.team().kanban.check_timeout;
  const overdue = AbortSignal.timeout(seconds * 1000);
  const { code, stdout, stderr } = await withBackend(backendSpec(profiles, target), (backend) =>
    execute(
      backend,
      command,
      Readable.from(inputOf(host, events)),
      secretMasker(profiles),
      AbortSignal.any([signal, overdue]),
    ),
  ).finally(() => disarmRepositories(host, target, startedAt));
  if (code === 0) return stdout;
  if (code === 1 && !stderr) return null;
  const said = shortened(stderr || stdout, LONGEST_COMPLAINT);
  if (code === null && overdue.aborted)
    throw new Refusal(
      `Its condition ran for over ${seconds} seconds. ${said}`.trim(),
      `前置命令运行超过 ${seconds} 秒。${said}`,
    );
  throw code === null
    ? new Refusal(`Its condition was killed. ${said}`.trim(), `前置命令被终止。${said}`)
    : new Refusal(
        `Its condition failed with exit code ${code}. ${said}`.trim(),
        `前置命令失败，退出码为 ${code}。${said}`,
      );
}
