// Every feature that takes part in a run or a task's life, in the order in which it is asked.

import { mcpQuestionHook } from '#host/capabilities/mcp/questions.ts';
import { recallAtStart, recordRun } from '#host/capabilities/memory/external.ts';
import {
  memorySection,
  memorySnapshot,
  sharedMemoryNews,
  sharedMemorySection,
} from '#host/capabilities/memory/prompt.ts';
import { skillIndex, skillsSection } from '#host/capabilities/skills/tools.ts';
import { subagentHook, subagentsFirst } from '#host/capabilities/subagents/supervise.ts';
import { approvalFirst } from '#host/runs/approvals/gate.ts';
import { prepareBackend } from '#host/runs/approvals/prepare-backend.ts';
import { stopAtReportedCap } from '#host/runs/budgets/reported.ts';
import { budgetHook } from '#host/runs/budgets/reserve.ts';
import type { RunFeatures } from '#host/runs/context.ts';
import { breakLoops, limitSteps } from '#host/runs/lifecycle/loops.ts';
import { folderSection, notesSection, personaOf, personaSection } from '#host/runs/lifecycle/prefix.ts';
import { machineSection, tellOfTimePassed } from '#host/runs/lifecycle/situation.ts';
import { tellOfLostProcesses } from '#host/runs/processes/processes.ts';
import { recordingHook, workspaceFirst } from '#host/runs/recording/recording.ts';
import { acpRuntime } from '#host/runs/runtimes/acp.ts';
import { loopRuntime } from '#host/runs/runtimes/loop.ts';
import { keepMasksOut } from '#host/runs/tools/admit.ts';
import type { TaskFeatures } from '#host/work/context.ts';
import { describeTeam, leadParts } from '#host/work/goals/briefing.ts';
import { makeOwedReports } from '#host/work/goals/chat-reports.ts';
import { followPlans } from '#host/work/goals/plan.ts';
import { planFirst } from '#host/work/goals/wait.ts';
import { resumeFunded } from '#host/work/inbox/answers.ts';
import { returnParts } from '#host/work/merges/outcomes.ts';
import { nextMergeTry, workQueue } from '#host/work/merges/queue.ts';
import { maskProjectFirst } from '#host/work/projects/mask-env.ts';
import { stopOutdatedDevServers } from '#host/work/review/dev-servers.ts';
import { firingParts } from '#host/work/schedules/brief.ts';
import { followClock } from '#host/work/schedules/clock.ts';
import { fireSchedules } from '#host/work/schedules/fire.ts';
import { ownWorkHook, tellOfOwnWork } from '#host/work/schedules/own-work.ts';
import { postResults } from '#host/work/schedules/results.ts';
import { watchFolders } from '#host/work/schedules/watch.ts';
import { taskSection } from '#host/work/tasks/briefs/brief.ts';
import { failuresFirst } from '#host/work/tasks/completion.ts';
import { outageHook } from '#host/work/tasks/dispatch/outages.ts';
import { showAttachedImages } from '#host/work/tasks/handed.ts';
import { removeMergedWorktrees } from '#host/work/tasks/set-up/merged.ts';
import { tidyReserves } from '#host/work/tasks/set-up/reserves.ts';
import { undoParts } from '#host/work/tasks/undone-edits.ts';
import type { Host } from './host.ts';
import { toolSources } from './tools.ts';

export const features: RunFeatures<Host> & TaskFeatures<Host> = {
  runtimeOf: (profiles, profile) => (profiles.settings(profile).runtime.name ? acpRuntime : loopRuntime),
  tools: toolSources,
  modelGates: [
    limitSteps,
    breakLoops,
    stopAtReportedCap,
    recallAtStart,
    showAttachedImages,
    tellOfTimePassed,
    tellOfOwnWork,
  ],
  // The person is asked last, and so only about a call that would otherwise run.
  toolGates: [subagentsFirst, maskProjectFirst, keepMasksOut, prepareBackend, workspaceFirst, approvalFirst],
  // From the most stable to the least, so that an agent's sessions share as long a cached prefix as they can.
  promptSections: [
    personaSection,
    describeTeam,
    skillsSection,
    sharedMemorySection,
    memorySection,
    taskSection,
    machineSection,
    folderSection,
    notesSection,
  ],
  news: [sharedMemoryNews],
  snapshots: {
    persona: ({ profiles }, { profile }) => personaOf(profiles, profile),
    memory: memorySnapshot,
    skills: ({ profiles }, { profile }) => skillIndex(profiles, profile),
  },
  runHooks: [
    recordingHook,
    budgetHook,
    subagentHook,
    outageHook,
    ownWorkHook,
    mcpQuestionHook,
    { starting: tellOfLostProcesses },
    { ended: recordRun },
  ],

  briefParts: [firingParts, returnParts, undoParts, leadParts],
  completionGuards: [failuresFirst, planFirst],
  timedJobs: [nextMergeTry, followClock, watchFolders, fireSchedules, resumeFunded, tidyReserves],
  followUps: [
    stopOutdatedDevServers,
    workQueue,
    removeMergedWorktrees,
    postResults,
    makeOwedReports,
    followPlans,
  ],
};
