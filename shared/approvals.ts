// What an agent may not do without the person's yes.
import { z } from 'zod';
import type { Phrase } from './refusal.ts';
import type { PathNeed } from './sandbox.ts';

/** Gravest first: an action with several risks is named after the first. */
export const RISKS = {
  download: { en: 'Runs a downloaded script', zh: '运行下载的脚本' },
  irreversible: { en: 'Destroys something that undo cannot restore', zh: '销毁无法通过撤销恢复的内容' },
  delete: { en: 'Deletes a folder with all that is in it', zh: '删除文件夹及其全部内容' },
  sudo: { en: 'Runs as the administrator', zh: '以管理员身份运行' },
  push: { en: 'Overwrites or deletes a remote branch', zh: '覆盖或删除远程分支' },
  sql: { en: 'Destroys data in a database', zh: '销毁数据库中的数据' },
  credentials: { en: 'Touches credentials', zh: '访问凭据' },
  troupe: {
    en: "Touches Troupe's own settings, keys or databases",
    zh: '访问 Troupe 自身的设置、密钥或数据库',
  },
  profile: { en: "Touches another agent's folder", zh: '访问其他智能体的文件夹' },
  discard: { en: 'Discards work in git', zh: '丢弃 git 中的改动' },
  service: { en: 'Deletes or publishes something in a service', zh: '在外部服务中删除或发布内容' },
  system: { en: 'Changes the system', zh: '更改系统' },
  outside: { en: 'Changes files outside its workspace', zh: '更改工作区之外的文件' },
  workspace: {
    en: 'Gives a task a folder outside its own workspace',
    zh: '让任务在其工作区之外的文件夹中工作',
  },
  unsandboxed: { en: 'Runs outside the sandbox', zh: '在沙盒之外运行' },
  mcp: { en: 'Uses a tool that may change things', zh: '使用可能更改数据的工具' },
  schedule: { en: 'Schedules work that goes on unattended', zh: '安排无人值守时也会运行的定时任务' },
  move: { en: "Moves this chat's shell to another machine", zh: '把此对话的终端切换到另一台机器' },
  host: { en: 'Trusts a new SSH host that has this key', zh: '信任持有此密钥的新 SSH 主机' },
  unclear: { en: 'Does something that cannot be read in advance', zh: '执行无法预先判断的操作' },
} satisfies Record<string, Phrase>;

export type Risk = keyof typeof RISKS;

/** All that a yes is bound to. If any of it differs, the person is asked again. */
const action = z.object({
  tool: z.string().default('terminal'),
  /** A command line, a program, a file's path, or an MCP tool's arguments. A rule without it covers any. */
  command: z.string().optional(),
  /** Left out where it makes no difference. */
  directory: z.string().optional(),
  /** Such as `local` or `ssh deploy@staging`. */
  backend: z.string().optional(),
  /** The paths at risk, with variables and links followed. */
  paths: z.array(z.string()).optional(),
  /** The yes holds only inside the sandbox. */
  inside: z.literal(true).optional(),
});

export type ApprovalScope = z.output<typeof action>;

export interface Approval extends ApprovalScope {
  command: string;
  risks: [Risk, ...Risk[]];
  /** Whether "always" is on offer. */
  repeatable: boolean;
  /** A yes lets it out of the sandbox. With neither this nor `inside`, no sandbox is involved. */
  outside?: true;
  /** The agent's own words on why it has to leave. */
  reason?: string;
  /** The paths that the person can allow for good instead, after which it runs inside. */
  needs?: PathNeed[];
  /** The project for which those paths can be allowed, in place of the agent. */
  project?: string;
  /** Set when the workspace is made for this task alone. A standing rule holds the name in place of the path. */
  passing?: PassingFolder;
}

/** Where a yes lets the action run. Nothing when no sandbox is involved. */
export function sandboxSide({ inside, outside }: Approval): Phrase | undefined {
  if (outside) return { en: 'Outside the sandbox, with all your rights', zh: '在沙盒之外，拥有你的全部权限' };
  return inside && { en: 'Inside the sandbox', zh: '在沙盒之内' };
}

export const describeNeed = ({ path, access }: PathNeed): Phrase =>
  access === 'write'
    ? { en: `Write in ${path}`, zh: `写入 ${path}` }
    : { en: `Read ${path}`, zh: `读取 ${path}` };

export const ALLOW_PATHS: Phrase = { en: 'Allow these paths from now on', zh: '今后允许这些路径' };

/** A rule's folder, with words in place of the name of a `PassingFolder`. */
export function describeFolder(directory: string): Phrase {
  const [name, repository, inner] = /^<(?:scratch|worktree of (.+))>(?:\/(.+))?$/.exec(directory) ?? [];
  if (!name) return { en: directory, zh: directory };
  const { en, zh } = repository
    ? { en: `any task’s worktree of ${repository}`, zh: `任一任务在 ${repository} 的工作树` }
    : { en: 'any task’s scratch folder', zh: '任一任务的临时文件夹' };
  return inner ? { en: `${inner} in ${en}`, zh: `${zh}中的 ${inner}` } : { en, zh };
}

export interface PassingFolder {
  path: string;
  name: string;
}

/** A pattern that the person wrote, in which `*` is any text, or an action that they allowed for good. */
const ruleMatcher = z.union([z.string().min(1), action]);

export type RuleMatcher = z.output<typeof ruleMatcher>;

export const approvalSettings = z.looseObject({
  mode: z.enum(['manual', 'off']).default('manual'),
  allow: z.array(ruleMatcher).default([]),
  /** Patterns that are refused without asking, whatever the mode. */
  deny: z.array(z.string().min(1)).default([]),
});

export const RULE_LISTS = ['allow', 'deny'] as const;

export interface AllowRule {
  id: string;
  list: (typeof RULE_LISTS)[number];
  rule: RuleMatcher;
}

/** Spells out the characters that could make a command look like another, on a terminal or in a page. */
export const visible = (text: string): string =>
  text.replaceAll(
    /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu,
    (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`,
  );
