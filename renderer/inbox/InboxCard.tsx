import { clsx } from 'clsx';
import {
  BookMarked,
  CircleAlert,
  ClipboardCheck,
  Coins,
  GitMerge,
  Hand,
  type LucideIcon,
  MessageCircleQuestion,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { RISKS } from '#shared/approvals.ts';
import { type InboxItem, type InboxKind, wordsOf } from '#shared/inbox.ts';
import { Decide } from '../approvals/Decide.tsx';
import { say } from '../i18n.ts';
import { DecideProposal } from '../memory/DecideProposal.tsx';
import { t as merges } from '../merges/strings.ts';
import { WithTitles } from '../task-titles.ts';
import { Markdown } from '../transcript/Markdown.tsx';
import { TopUp } from '../usage/TopUp.tsx';
import { AnswerQuestion, DecideMerge, GiveVerdict, RetryFailure } from './responses.tsx';
import { t } from './strings.ts';

interface Look<Kind extends InboxKind> {
  icon: LucideIcon;
  tone: 'attention' | 'danger';
  Response: (props: { item: InboxItem<Kind> }) => ReactNode;
}

const KINDS: { [Kind in InboxKind]: Look<Kind> } = {
  approval: { icon: Hand, tone: 'attention', Response: Decide },
  question: { icon: MessageCircleQuestion, tone: 'attention', Response: AnswerQuestion },
  review: { icon: ClipboardCheck, tone: 'attention', Response: GiveVerdict },
  merge: { icon: GitMerge, tone: 'attention', Response: DecideMerge },
  proposal: { icon: BookMarked, tone: 'attention', Response: DecideProposal },
  budget: { icon: Coins, tone: 'attention', Response: TopUp },
  failure: { icon: CircleAlert, tone: 'danger', Response: RetryFailure },
};

/** An agent's summary is Markdown. A question or a cause is shown letter for letter. */
function Words({ item }: { item: InboxItem }): ReactNode {
  const text = say(wordsOf(item));
  return (
    // Long words scroll, so that what settles the item stays in sight.
    <div tabIndex={0} className="max-h-[30vh] overflow-y-auto -outline-offset-2">
      {item.kind === 'review' ? (
        <Markdown text={text} />
      ) : (
        <p className="wrap-anywhere whitespace-pre-wrap">
          {item.kind === 'budget' ? <WithTitles text={text} /> : text}
        </p>
      )}
    </div>
  );
}

function Response<Kind extends InboxKind>({ item }: { item: InboxItem<Kind> }): ReactNode {
  const look: Look<Kind> = KINDS[item.kind];
  return <look.Response item={item} />;
}

/** Something that waits for the person, with the means to settle it in place. */
export function InboxCard({ item, wordsOnly }: { item: InboxItem; wordsOnly?: boolean }): ReactNode {
  const { icon: Icon, tone } = KINDS[item.kind];
  const approval = item.kind === 'approval' && item.detail.approval;
  const title =
    item.kind === 'merge'
      ? merges(`${item.detail.step}Item`)
      : t(item.kind === 'review' && item.detail.isPlan ? 'plan' : item.kind);
  return (
    <div
      role="group"
      aria-label={title}
      className={clsx(
        'space-y-2 rounded-lg border p-3',
        tone === 'danger' ? 'bg-danger-soft' : 'bg-attention-soft',
      )}
    >
      <p
        className={clsx(
          'flex items-center gap-2 font-semibold',
          tone === 'danger' ? 'text-danger' : 'text-attention',
        )}
      >
        <Icon /> {approval ? say(RISKS[approval.risks[0]]) : title}
      </p>
      {!approval && <Words item={item} />}
      {!wordsOnly && <Response key={item.id} item={item} />}
    </div>
  );
}
