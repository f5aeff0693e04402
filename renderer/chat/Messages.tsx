import { CircleAlert, Pencil, Play, RotateCw, SquareKanban } from 'lucide-react';
import { createContext, type ReactNode, type Ref, use } from 'react';
import { isForAgent } from '#shared/mentions.ts';
import type { Message, Transcript as Stored, UserMessage } from '#shared/session.ts';
import { perform } from '../host.ts';
import { say } from '../i18n.ts';
import { InboxCard } from '../inbox/InboxCard.tsx';
import { useInbox } from '../inbox/store.ts';
import { navigate } from '../navigation.ts';
import type { LogHandle } from '../transcript/Log.tsx';
import { Transcript } from '../transcript/Transcript.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { addressOf } from './actions.ts';
import { BLANK, draftOf, type Picture, setDraft } from './drafts.ts';
import { EarlierReplies } from './EarlierReplies.tsx';
import { Guests, GuestSteps } from './Guests.tsx';
import { TasksAfter, WithMadeTasks } from './MadeTasks.tsx';
import { makeTask } from './make-task.ts';
import { useFound } from './place.ts';
import { t } from './strings.ts';
import { ChangesAfter, WithTurnChanges } from './TurnChanges.tsx';

/** The chat while it can be revised, and otherwise null: so a streaming reply renders no other message again. */
const Revisable = createContext<Stored | null>(null);

const retry = ({ session }: Stored): Promise<unknown> => perform('chat.retry', addressOf(session));

function edit({ session }: Stored, { id, text, images = [] }: UserMessage): void {
  const at = addressOf(session);
  const now = draftOf(at);
  const editing = { message: id, before: now.editing?.before ?? now };
  setDraft(at, { ...BLANK, text, images: images as Picture[], editing });
}

function Actions({ message }: { message: Message }): ReactNode {
  const chat = use(Revisable);
  if (!chat) return null;
  return (
    <>
      {message.role === 'user' ? (
        <IconButton icon={Pencil} label={t('edit')} onClick={() => edit(chat, message)} />
      ) : (
        message === chat.messages.at(-1) && (
          <IconButton icon={RotateCw} label={t('retry')} onClick={() => retry(chat)} />
        )
      )}
      <IconButton
        icon={SquareKanban}
        label={t('makeTask')}
        onClick={() => makeTask(chat.session, { message: message.id })}
      />
    </>
  );
}

function After({ message }: { message: Message }): ReactNode {
  return (
    <>
      <GuestSteps message={message} />
      <EarlierReplies message={message} chat={use(Revisable)} />
      <ChangesAfter message={message} />
      <TasksAfter message={message} />
    </>
  );
}

/** The way on from a turn that failed, or that ended before its answer was whole. */
function Unfinished({ chat }: { chat: Stored }): ReactNode {
  const { error, profile } = chat.session;
  const last = chat.messages.at(-1);
  if (!error) {
    const isUnanswered =
      last?.role === 'user'
        ? !last.compaction && isForAgent(last, profile)
        : Boolean(last?.calls.length || last?.stopped || last?.cutOff);
    return (
      isUnanswered && (
        <Button icon={Play} onClick={() => perform('chat.goOn', addressOf(chat.session))}>
          {t('goOn')}
        </Button>
      )
    );
  }
  return (
    <div role="alert" className="space-y-2 rounded-lg border bg-danger-soft p-3">
      <p className="flex items-center gap-2 font-semibold text-danger">
        <CircleAlert /> {t('turnFailed')}
      </p>
      <p className="wrap-anywhere">{say(error)}</p>
      <div className="flex gap-2">
        <Button icon={RotateCw} onClick={() => retry(chat)}>
          {t('retry')}
        </Button>
        <Button onClick={() => navigate({ screen: 'profile', profile, tab: 'model' })}>
          {t('settings')}
        </Button>
      </div>
    </div>
  );
}

/** A chat's transcript, with what waits for the person at its end. */
export function Messages({ transcript, ref }: { transcript: Stored; ref: Ref<LogHandle> }): ReactNode {
  const { id, profile, state, source } = transcript.session;
  const { hit } = useFound();
  const items = useInbox((inbox) => inbox.items).filter(
    (item) => item.profile === profile && item.session === id,
  );
  const revisable = state === 'idle' && source === 'chat' ? transcript : null;
  return (
    <Revisable value={revisable}>
      <WithTurnChanges transcript={transcript}>
        <WithMadeTasks transcript={transcript}>
          <Transcript
            ref={ref}
            transcript={transcript}
            focus={hit?.id === id ? hit : undefined}
            Actions={Actions}
            After={After}
          >
            <Guests profile={profile} session={id} />
            <div className="space-y-2 pt-2 text-sm empty:hidden">
              {items.map((item) => (
                <InboxCard key={item.id} item={item} />
              ))}
              {revisable && <Unfinished chat={revisable} />}
            </div>
          </Transcript>
        </WithMadeTasks>
      </WithTurnChanges>
    </Revisable>
  );
}
