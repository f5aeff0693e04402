import type { Backend } from '#backends/backend.ts';
import type { HostFunctions } from '#shared/channel.ts';
import type { ToolResult } from '#shared/session.ts';
import type { TerminalSettings } from '#shared/settings.ts';
import type { SkillDelivery, SkillRequest } from '#shared/skill.ts';
import type { ArgsOf } from '#shared/tools/declare.ts';
import type { workerToolDeclarations } from '#shared/tools/index.ts';
import type { Background } from './background.ts';
import type { ResourceCache } from './resource-cache.ts';

export interface ToolContext {
  backend: Backend;
  background: Background;
  resources: ResourceCache;
  host: HostFunctions;
  session: string;
  settings: TerminalSettings;
  signal: AbortSignal;
  fetchSkill(request: SkillRequest): Promise<SkillDelivery>;
}

export type WorkerToolName = keyof typeof workerToolDeclarations;

export type Args<Name extends WorkerToolName> = ArgsOf<(typeof workerToolDeclarations)[Name]>;

/** A tool may throw: the error's message is then what the model is told. */
export type WorkerTools = {
  [Name in WorkerToolName]: (args: Args<Name>, context: ToolContext) => Promise<ToolResult>;
};
