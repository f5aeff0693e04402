import type { Spending } from './api/usage.ts';
import type { Approval } from './approvals.ts';
import type { RunOutcome, Status } from './board.ts';
import type { Cap } from './budget.ts';
import type { MemoryProposal } from './memory.ts';
import { type Phrase, verbatim } from './refusal.ts';

/** What each kind of item holds besides its message. `phrase` is the message in each language, when Troupe wrote it. */
export interface ItemDetails {
  approval: { phrase: Phrase; approval: Approval };
  /**
   * An MCP server that asks may want a `page` opened, or a sign-in, which settles it. With `archivedParent`, Troupe
   * asks what to do about that task, and takes only the `STRANDED_ANSWERS`.
   */
  question: { phrase?: Phrase; page?: string; signIn?: string; archivedParent?: string };
  /**
   * With `project`, that project's set-up has failed, and has printed `output`. With `isOutage` it is of an
   * agent's model, and holds nothing up: the tasks go on trying. With `schedule`, that schedule cannot fire.
   */
  failure: { phrase?: Phrase; project?: string; output?: string; isOutage?: true; schedule?: string };
  /** With `isPlan` it is of a goal's plan, which approving starts. */
  review: { phrase?: Phrase; isPlan?: true };
  /** The work of `tasks` is `unmerged`, `held` in the queue, or `returned` more often than its agent may try. */
  merge: { phrase: Phrase; step: 'unmerged' | 'held' | 'returned'; tasks: string[]; output?: string };
  /** The cap is as it stood when the work met it. `models` marks the agent's models and prices as they stood. */
  budget: { phrase: Phrase; cap: Cap; models?: string };
  /** It holds nothing up, and so has no `task` or `session` of its own. */
  proposal: MemoryProposal & { phrase: Phrase };
}

export type InboxKind = keyof ItemDetails;

export const STRANDED_ANSWERS = {
  unlink: { en: 'Go on without it', zh: '不再等它，继续' },
  reopen: { en: 'Reopen it', zh: '重新打开它' },
  archive: { en: 'Archive this one too', zh: '把这个也归档' },
} satisfies Record<string, Phrase>;

/** The answers that Troupe adds to an MCP server's question. */
export const FORM_ANSWERS = {
  yes: { en: 'Yes', zh: '是' },
  no: { en: 'No', zh: '否' },
  done: { en: 'Done', zh: '已完成' },
  skip: { en: 'Leave empty', zh: '留空' },
  decline: { en: 'Decline', zh: '拒绝' },
} satisfies Record<string, Phrase>;

export interface ItemFields {
  id: string;
  task: string | null;
  profile: string | null;
  session: string | null;
  message: string;
  /** Answers that the agent suggests; any other is welcome too. */
  choices: string[];
  createdAt: number;
}

/** Something that waits for the person. */
export type InboxItem<Kind extends InboxKind = InboxKind> = {
  [Each in Kind]: ItemFields & { kind: Each; detail: ItemDetails[Each] };
}[Kind];

interface AboutTask {
  task: string;
  title: string;
  at: number;
}

/** What has happened since the person last looked. Tasks are newest first. */
export interface Digest {
  /** Null if they never have. */
  since: number | null;
  until: number;
  finished: (AboutTask & {
    assignee: string | null;
    summary: string | null;
    tokens: number;
    cost: number | null;
  })[];
  /** More than are listed, after a very busy time. */
  finishedCount: number;
  /** Tasks with runs that failed or met a rate limit: how many, and the last one's cause. */
  setbacks: (AboutTask & {
    status: Status;
    count: number;
    outcome: RunOutcome;
    error: string;
    phrase: Phrase;
  })[];
  missed: { schedule: string; name: string; count: number; at: number }[];
  spending: Spending;
}

/** `frees` is how many tasks wait on it. */
export type RankedItem = InboxItem & { frees: number };

export const wordsOf = ({ message, detail }: { message: string; detail: { phrase?: Phrase } }): Phrase =>
  detail.phrase ?? verbatim(message);

/** The choices that Troupe itself offers are stored in English. */
export const ownChoice = (choice: string): Phrase =>
  Object.values({ ...FORM_ANSWERS, ...STRANDED_ANSWERS }).find(({ en }) => en === choice) ?? verbatim(choice);

export const choiceWords = ({ phrase }: { phrase?: Phrase }, choice: string): Phrase =>
  phrase ? ownChoice(choice) : verbatim(choice);

/** The command that deals with an item. */
export function nextStep(item: InboxItem): string {
  switch (item.kind) {
    case 'approval': {
      const paths = item.detail.approval.needs
        ? `, allow those paths from now on with \`troupe inbox approve ${item.id} --paths\``
        : '';
      return `Allow it with \`troupe inbox approve ${item.id}\`${paths}, or refuse with \`troupe inbox deny ${item.id} [NOTE]\`.`;
    }
    case 'question':
      if (item.detail.signIn)
        return `Sign in with \`troupe -p ${item.profile} mcp login ${item.detail.signIn}\`.`;
      return `Answer with \`troupe inbox answer ${item.id} TEXT\`.`;
    case 'review':
      return `Approve with \`troupe inbox approve ${item.id}\`, or ask for changes with \`troupe inbox answer ${item.id} TEXT\`.`;
    case 'merge': {
      if (item.detail.step === 'held') return `Try again now with \`troupe inbox approve ${item.id}\`.`;
      const verb = item.detail.step === 'unmerged' ? 'Merge' : 'Try again';
      return `${verb} with \`troupe inbox approve ${item.id}\`, ask for changes with \`troupe inbox answer ${item.id} TEXT\`, or discard with \`troupe inbox deny ${item.id}\`.`;
    }
    case 'proposal':
      return `Accept it with \`troupe inbox approve ${item.id}\`, save other words with \`troupe inbox answer ${item.id} TEXT\`, or drop it with \`troupe inbox deny ${item.id}\`.`;
    case 'budget':
      return `Add ${item.detail.cap.unit === 'cost' ? 'dollars' : 'tokens'} with \`troupe inbox topup ${item.id} AMOUNT\`.`;
    case 'failure':
      return `Try again with \`troupe ${item.task ? `kanban unblock ${item.task}` : `inbox answer ${item.id} now`}\`.`;
  }
}
