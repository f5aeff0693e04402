// What each turn changed in the chat's folder, shown where the turn ends.
import { FileDiff, TriangleAlert } from 'lucide-react';
import { createContext, type ReactNode, use, useState } from 'react';
import type { Message, Transcript } from '#shared/session.ts';
import { GAPS, type TurnChanges } from '#shared/workspace.ts';
import { ChangeList, describeChanges, UndoButtons } from '../files/ChangeList.tsx';
import { useTurnChanges } from '../files/queries.ts';
import { t } from '../files/strings.ts';
import { say } from '../i18n.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';

interface Turns {
  profile: string;
  session: string;
  locked: boolean;
  /** By the id of the message that they follow. */
  after: Map<number | undefined, TurnChanges[]>;
  show: (turn: number) => void;
}

const ChatTurns = createContext<Turns | null>(null);

/** The last before the person speaks again. A turn whose own messages an edit has removed follows an earlier one. */
function lastMessageOf(messages: Message[], { turn }: TurnChanges): number | undefined {
  const next = messages.findIndex((it) => it.id > turn && it.role === 'user' && it.origin !== 'runtime');
  return messages.at(next < 0 ? -1 : Math.max(next - 1, 0))?.id;
}

export function WithTurnChanges({
  transcript,
  children,
}: {
  transcript: Transcript;
  children: ReactNode;
}): ReactNode {
  const { id: session, profile, state } = transcript.session;
  const { data: turns = [] } = useTurnChanges({ profile, session });
  const [shown, show] = useState<number>();
  const open = turns.find(({ turn }) => turn === shown);
  const after = Map.groupBy(turns, (turn) => lastMessageOf(transcript.messages, turn));
  const locked = state === 'running';
  return (
    <>
      <ChatTurns value={{ profile, session, locked, after, show }}>{children}</ChatTurns>
      {open && (
        <Dialog wide title={t('turnChanges')} description={open.folder} onClose={() => show(undefined)}>
          {open.gaps.map((gap) => (
            <p key={gap} className="text-xs text-attention">
              {say(GAPS[gap])}
            </p>
          ))}
          <ChangeList {...open} of={{ profile, session, turn: open.turn }} locked={locked} />
        </Dialog>
      )}
    </>
  );
}

export function ChangesAfter({ message }: { message: Message }): ReactNode {
  const turns = use(ChatTurns);
  if (!turns) return null;
  const { profile, session, locked, after, show } = turns;
  return after.get(message.id)?.map((changes) => (
    <div
      key={changes.turn}
      role="group"
      aria-label={t('turnChanges')}
      className="my-1 flex flex-wrap items-center gap-x-2 rounded-lg border p-1 text-sm"
    >
      <Button variant="ghost" icon={FileDiff} onClick={() => show(changes.turn)}>
        {describeChanges(changes.files)}
      </Button>
      {changes.gaps.length > 0 && (
        <span className="flex items-center gap-1.5 text-xs text-attention">
          <TriangleAlert /> {t('partlyRecorded')}
        </span>
      )}
      <UndoButtons {...changes} of={{ profile, session, turn: changes.turn }} locked={locked} />
    </div>
  ));
}
