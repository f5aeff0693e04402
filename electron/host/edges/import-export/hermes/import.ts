import { join, relative } from 'node:path';
import { freshColor, writeIdentity } from '#host/agents/profiles/identity.ts';
import { addMissingFiles } from '#host/agents/profiles/layout.ts';
import { admit } from '#host/agents/profiles/staging.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import type { ImportReport } from '#shared/api/import-export.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { phraseOf, Refusal } from '#shared/refusal.ts';
import { freeName, isDefaultUnused } from '../arrival.ts';
import { leaving, unlessUnreadable } from '../left-out.ts';
import { giveWay, withScratch } from '../slices.ts';
import { boardsIn, planBoard } from './boards.ts';
import { planConversations } from './conversations.ts';
import { planFiles } from './files.ts';
import { profilesIn, requireHermes } from './home.ts';
import { type AgentShare, type Plan, readLedger, writeLedger } from './plan.ts';
import { planSchedules } from './schedules.ts';
import { planSetup } from './setup.ts';
import { openSnapshot, type Snapshot } from './snapshot.ts';

/** Where it went last time, else under its own name, else under one that says where it is from. */
function namesHere(host: EdgesContext, wanted: string[]): Map<string, string> {
  const { profiles } = host;
  const earlier = new Map(profiles.names().map((name) => [readLedger(profiles.dir(name))?.from, name]));
  const names = new Map<string, string>();
  const choose = (from: string): string => {
    const spoken = [...names.values(), ...wanted.filter((other) => other !== from)];
    if (from === DEFAULT_PROFILE) return isDefaultUnused(host) ? from : freeName(host.home, 'hermes', spoken);
    return freeName(host.home, from, spoken) === from ? from : freeName(host.home, `${from}-hermes`, spoken);
  };
  for (const from of wanted) names.set(from, earlier.get(from) ?? choose(from));
  return names;
}

/** The ledger is there from the agent's first moment, so a second try finds the agent and does not make another. */
function makePlace(agent: AgentShare): void {
  const { host, scratch } = agent.plan;
  if (host.profiles.has(agent.name)) return writeLedger(host.profiles.dir(agent.name), agent);
  const staged = join(scratch, agent.name);
  addMissingFiles(staged);
  writeLedger(staged, agent);
  const { names, describe } = host.profiles;
  writeIdentity(staged, { color: freshColor(names().map((other) => describe(other).color)) });
  admit(host.home, staged, agent.name);
}

async function planAgent(agent: AgentShare): Promise<void> {
  const { plan, leave } = agent;
  const isNew = !plan.host.profiles.has(agent.name) || !readLedger(plan.host.profiles.dir(agent.name));
  if (isNew) plan.steps.push(() => makePlace(agent));
  const config = (await planSetup(agent)) ?? {};
  await planFiles(agent, config);
  await unlessUnreadable(leave, 'cron/jobs.json', () => planSchedules(agent, config));
  await unlessUnreadable(leave, 'state.db', () => planConversations(agent));
}

async function survey(plan: Plan): Promise<ImportReport> {
  const { host, root } = plan;
  const report: ImportReport = { source: root, agents: [], boards: [], paused: 0, leftOut: [] };
  for (const { from, dir } of profilesIn(root)) {
    const name = plan.names.get(from) ?? from;
    const ledger = host.profiles.has(name) ? readLedger(host.profiles.dir(name)) : undefined;
    const counts = {};
    const leave = leaving(report.leftOut, name);
    await planAgent({ plan, from, dir, name, counts, leave, taken: new Set(ledger?.taken) });
    if (!ledger || Object.keys(counts).length > 0) report.agents.push({ name, from, counts });
  }
  const planned = new Set<string>();
  for (const board of boardsIn(root)) {
    const share = { plan, counts: {}, leave: leaving(report.leftOut, null) };
    const paused = await unlessUnreadable(share.leave, relative(root, board.file), () =>
      planBoard(share, board, planned),
    );
    if (paused === undefined || Object.keys(share.counts).length === 0) continue;
    report.boards.push({ slug: board.slug, name: board.name, counts: share.counts });
    report.paused += paused;
  }
  return report;
}

async function apply({ host, steps, lastSteps }: Plan): Promise<void> {
  try {
    for (const step of [...steps, ...lastSteps]) {
      await giveWay(host);
      await step();
    }
  } catch (error) {
    const { en, zh } = phraseOf(error);
    throw new Refusal(
      `The import stopped part-way (${en.replace(/\.$/, '')}). What has arrived is kept, and importing again brings the rest.`,
      `导入中途停止（${zh}）。已导入的内容会保留，再次导入即可补全。`,
    );
  } finally {
    host.profiles.changed();
  }
}

export function importHermes(
  host: EdgesContext,
  folder: string | undefined,
  mode: 'preview' | 'apply',
): Promise<ImportReport> {
  const root = requireHermes(host.profiles, folder);
  return withScratch(host.home, async (scratch) => {
    const snapshots: Snapshot[] = [];
    const plan: Plan = {
      host,
      root,
      scratch,
      steps: [],
      lastSteps: [],
      names: namesHere(
        host,
        profilesIn(root).map(({ from }) => from),
      ),
      taskSessions: new Map(),
      taskTitles: new Map(),
      async open(file) {
        const snapshot = await openSnapshot(file, scratch);
        snapshots.push(snapshot);
        return snapshot;
      },
    };
    try {
      const report = await survey(plan);
      if (mode === 'apply') await apply(plan);
      return report;
    } finally {
      for (const snapshot of snapshots) snapshot.close();
    }
  });
}
