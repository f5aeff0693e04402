// The sandbox of the local backend: one policy for a run's commands, checks and file tools.
import { type Phrase, Refusal } from './refusal.ts';

export type PathAccess = 'write' | 'read' | 'none';

/** What may be done at an absolute path with no links in it, and under it. */
export interface SandboxRule {
  path: string;
  access: PathAccess;
  /** The file or folder that is shown in the path's place. Only Linux can do that; macOS hides the path. */
  source?: string;
  /** On Linux, a folder that is mounted here and counts as the real one, because Troupe keeps the two in step. */
  mirror?: string;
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

export type SandboxProblem = SandboxStatus & { ok: false };

/** An entry of `terminal.writable` or `terminal.readable`, as it is written. */
export interface ListedPath {
  path: string;
  /** It lies among Troupe's own files, which no sandbox is given. */
  ignored: boolean;
}

/** An agent's sandbox, as the person is told of it. */
export interface AgentSandbox {
  /** The mode in force, which may come from the home's settings or from approvals being off. */
  mode: 'auto' | boolean;
  state: keyof typeof SANDBOX_STATES;
  status: SandboxStatus;
  writable: ListedPath[];
  readable: ListedPath[];
  /** The hidden paths that exist on this computer. */
  hidden: string[];
  network: boolean;
}

/** A path that an agent wanted and the sandbox keeps from it. */
export interface PathNeed {
  path: string;
  access: 'write' | 'read';
}

/** The rest of `path` under `folder`: empty for the same place, and null for one outside. */
export function under(folder: string, path: string): string | null {
  if (path === folder) return '';
  const prefix = folder.endsWith('/') ? folder : `${folder}/`;
  return path.startsWith(prefix) ? path.slice(prefix.length) : null;
}

export const isWithin = (folder: string, path: string): boolean => under(folder, path) !== null;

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

const CANNOT_START: Phrase = { en: 'The sandbox cannot start.', zh: '沙盒无法启动。' };

/** `lead`, then the cause and the line that mends it. */
export const describeProblem = ({ cause, fix }: SandboxProblem, lead = CANNOT_START): Phrase => ({
  en: `${lead.en} ${cause.en}${fix ? ` Mend it with: ${fix}` : ''}`,
  zh: `${lead.zh}${cause.zh}${fix ? `修复方法：${fix}` : ''}`,
});

export const onlyReads = (): Refusal =>
  new Refusal(
    'Inside an agent’s shell the troupe command only reads; use your own tools, or ask the person.',
    '在智能体的 shell 中，troupe 命令只能读取。请使用你自己的工具，或询问用户。',
  );

export const SANDBOX_STATES = {
  on: { en: 'Its commands run in a sandbox.', zh: '它的命令在沙盒中运行。' },
  off: {
    en: 'The sandbox is off, so its commands have all your rights.',
    zh: '沙盒已关闭，它的命令拥有你的全部权限。',
  },
  unguarded: {
    en: 'The sandbox is off because approvals are off, so its commands have all your rights.',
    zh: '审批已关闭，沙盒也随之关闭，它的命令拥有你的全部权限。',
  },
  failed: {
    en: 'The sandbox cannot start, so commands run with all your rights, and only approvals guard them.',
    zh: '沙盒无法启动，命令将以你的全部权限运行，仅靠审批把关。',
  },
  blocked: {
    en: 'The sandbox is required and cannot start, so the agent does not run.',
    zh: '沙盒是必需的，但无法启动，因此智能体不会运行。',
  },
  elsewhere: {
    en: 'It works on another backend, where this computer’s sandbox is not used.',
    zh: '它在其他运行环境中工作，不使用本机的沙盒。',
  },
} satisfies Record<string, Phrase>;

/** What every sandbox allows, whatever the person has listed. */
export const SANDBOX_LIMITS = {
  writes: {
    en: 'The folder that it works in, a temporary folder, and Troupe’s package caches.',
    zh: '它的工作文件夹、一个临时文件夹，以及 Troupe 的软件包缓存。',
  },
  hides: {
    en: 'Your keys and logins, other agents’ folders, and Troupe’s own settings and history. It can read your other files.',
    zh: '你的密钥和登录信息、其他智能体的文件夹，以及 Troupe 自身的设置和历史。你的其他文件它都能读取。',
  },
  online: {
    en: 'The internet and your local network, so it could send out what it can read.',
    zh: '互联网和你的本地网络，因此它可以把能读到的内容发送出去。',
  },
  offline: {
    en: 'Its commands have no network. Its model and web tools still do.',
    zh: '它的命令无法联网；模型和网页工具不受影响。',
  },
} satisfies Record<string, Phrase>;

export const describeIgnored = (path: string): Phrase => ({
  en: `${path} is ignored: it is among Troupe’s own files, which no sandbox is given.`,
  zh: `${path} 不会生效：它属于 Troupe 自身的文件，任何沙盒都无法获得。`,
});

/** For a run or a chat whose sandbox was wanted and could not start. */
export const RAN_UNSANDBOXED: Phrase = { en: 'Ran without the sandbox', zh: '曾在没有沙盒的情况下运行' };
