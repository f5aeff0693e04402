// The sandbox of the local backend: one policy for a run's commands, checks and file tools.
import { type Phrase, Refusal } from './refusal.ts';

export type PathAccess = 'write' | 'read' | 'none';

/** What may be done at an absolute path with no links in it, and under it. */
export interface SandboxRule {
  path: string;
  access: PathAccess;
  /** The file or folder that is shown in the path's place. Only Linux can do that; macOS hides the path. */
  source?: string;
  /** Made while the sandbox runs if nothing is there, so that the agent cannot make it: a file's text, or null for a folder. */
  placeholder?: string | null;
  /** The person has listed the path, so using it needs no approval. */
  listed?: true;
}

export interface SandboxPolicy {
  /** Whatever no rule covers can be read. The deepest rule wins, and of two for one path the later. */
  rules: SandboxRule[];
  network: boolean;
  /** Points temporary files and package caches at places that can be written. */
  env: Record<string, string>;
  /** The path of bubblewrap, or of macOS's sandbox-exec. */
  program: string;
  /** Backends with the same folder share one sandbox, in whichever process they are. It holds their pipes. */
  controlFolder: string;
}

/** Whether the sandbox can start on this computer. `fix` is a command that mends it. */
export type SandboxStatus = { ok: true; program: string } | { ok: false; cause: Phrase; fix: string | null };

/** A path that an agent wanted and the sandbox keeps from it. */
export interface PathNeed {
  path: string;
  access: 'write' | 'read';
}

export const isWithin = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);

/** Shallowest first, with only the last rule for each path. */
export const inForce = (rules: SandboxRule[]): SandboxRule[] =>
  [...new Map(rules.map((rule) => [rule.path, rule])).values()].sort((a, b) => a.path.length - b.path.length);

export function ruleFor(rules: SandboxRule[], path: string): SandboxRule {
  let found: SandboxRule = { path: '/', access: 'read' };
  for (const rule of rules)
    if (isWithin(rule.path, path) && rule.path.length >= found.path.length) found = rule;
  return found;
}

/** Whether the real file at `path` can be used in that way. One that is shown in its place does not count. */
export function permits({ rules }: Pick<SandboxPolicy, 'rules'>, { path, access }: PathNeed): boolean {
  const rule = ruleFor(rules, path);
  return !rule.source && (rule.access === 'write' || rule.access === access);
}

/** Whether `path` is in the sandbox's own stand-in for a folder, such as `/tmp`. */
export function isPrivate({ rules }: Pick<SandboxPolicy, 'rules'>, path: string): boolean {
  const { source, access } = ruleFor(rules, path);
  return source !== undefined && access === 'write';
}

export const describeProblem = ({ cause, fix }: SandboxStatus & { ok: false }): Phrase => ({
  en: `The sandbox cannot start. ${cause.en}${fix ? ` Mend it with: ${fix}` : ''}`,
  zh: `沙盒无法启动。${cause.zh}${fix ? `修复方法：${fix}` : ''}`,
});

export const onlyReads = (): Refusal =>
  new Refusal(
    'Inside an agent’s shell the troupe command only reads; use your own tools, or ask the person.',
    '在智能体的 shell 中，troupe 命令只能读取。请使用你自己的工具，或询问用户。',
  );
