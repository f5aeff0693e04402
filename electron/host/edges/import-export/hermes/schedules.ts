// cron/jobs.json. Every schedule arrives paused, since Hermes may still be firing it.
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { readText } from '#host/base/files/text-file.ts';
import { findSchedule, saveSchedule } from '#host/state/schedules/schedules.ts';
import { readTiming } from '#host/work/schedules/timing.ts';
import type { ScheduleSettings } from '#shared/api/schedules.ts';
import { BLANK_SCHEDULE } from '#shared/schedule.ts';
import { paragraphs } from '#shared/text.ts';
import { unlessUnreadable } from '../left-out.ts';
import { type AgentShare, bring, count } from './plan.ts';
import { WHY } from './reasons.ts';
import { isOff, isUnset, listOf, recordOf, type Row, textOf } from './snapshot.ts';

const OPTIONS = ['model', 'provider', 'base_url', 'script', 'context_from'];

const nameOf = (job: Row): string => textOf(job.name) || textOf(job.id);

function timingText(job: Row): string {
  const { kind, expr, minutes, run_at: once } = recordOf(job.schedule);
  if (kind === 'interval' && minutes) return `every ${textOf(minutes)}m`;
  if (kind === 'once') return new Date(textOf(once)).toISOString();
  return textOf(expr) || textOf(job.schedule_display) || textOf(job.schedule);
}

function promptOf(job: Row): string {
  const skills = [...new Set([...listOf(job.skills), job.skill].map(textOf))].filter(Boolean);
  const use = skills.length > 0 ? `Use these skills: ${skills.join(', ')}.` : '';
  return paragraphs(textOf(job.prompt).trim(), use);
}

function planJob(agent: AgentShare, job: Row, config: Row): void {
  const name = nameOf(job);
  const key = `schedule:${textOf(job.id) || name}`;
  if (agent.taken.has(key)) return;
  if (job.no_agent || !promptOf(job)) return agent.leave(name, WHY.jobScript);
  if (job.state === 'completed') return agent.leave(name, WHY.jobOver);
  const schedule: ScheduleSettings = {
    ...BLANK_SCHEDULE,
    ...readTiming(timingText(job), textOf(config.timezone)),
    // The same id on a second try, should the first have ended between saving it and noting that.
    id: `c_${hash('sha1', `${agent.name} ${key}`).slice(0, 8)}`,
    profile: agent.name,
    name,
    prompt: promptOf(job),
    ifMissed: isOff(recordOf(config.cron).catch_up_missed) ? 'skip' : 'run',
    workspace: isUnset(job.workdir) ? null : `dir:${textOf(job.workdir)}`,
    paused: true,
    nextAt: null,
    createdAt: Date.parse(textOf(job.created_at)) || Date.now(),
  };
  const lost = OPTIONS.filter((option) => !isUnset(job[option]));
  if ((job.deliver ?? 'local') !== 'local') lost.push('deliver');
  if (recordOf(job.repeat).times && recordOf(job.schedule).kind !== 'once') lost.push('repeat');
  for (const option of lost) agent.leave(`${name}: ${option}`, WHY.job);
  if (!isUnset(job.enabled_toolsets)) agent.leave(`${name}: enabled_toolsets`, WHY.platformTools);
  count(agent, 'schedules');
  const { board } = agent.plan.host;
  bring(agent, [key], () => void (findSchedule(board, schedule.id) ?? saveSchedule(board, schedule)));
}

export async function planSchedules(agent: AgentShare, config: Row): Promise<void> {
  const stored: unknown = JSON.parse(readText(join(agent.dir, 'cron', 'jobs.json')) || '[]');
  for (const job of listOf(recordOf(stored).jobs ?? stored).map(recordOf)) {
    await unlessUnreadable(agent.leave, nameOf(job), () => planJob(agent, job, config));
  }
}
