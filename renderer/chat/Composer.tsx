import { ArrowUp, Paperclip, Pencil, Square } from 'lucide-react';
import {
  type ClipboardEvent,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useId,
  useRef,
  useState,
} from 'react';
import { toast } from 'sonner';
import type { Profile } from '#shared/profile.ts';
import { attempt, host, perform } from '../host.ts';
import { thinksWith } from '../runtimes/offers.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Textarea } from '../ui/Input.tsx';
import { attach } from './attach.ts';
import { Attachments } from './Attachments.tsx';
import { ContextMeter } from './ContextMeter.tsx';
import { changeDraft, draftOf, setDraft, useChatDraft } from './drafts.ts';
import { suggestAgents } from './mentions.ts';
import { ModelPicker } from './ModelPicker.tsx';
import { type Chat, isBusy } from './place.ts';
import { sendDraft } from './send.ts';
import { commandIn, type SlashCommand, suggestCommands } from './slash.ts';
import { t } from './strings.ts';
import { Suggestions } from './Suggestions.tsx';

function AttachButton({ chat }: { chat: Chat }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton icon={Paperclip} label={t('attach')} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        hidden
        multiple
        onChange={({ target }) => {
          void attach(chat, [...(target.files ?? [])]);
          target.value = '';
        }}
      />
    </>
  );
}

export function Composer({
  chat,
  agent,
  onSend,
}: {
  chat: Chat;
  agent: Profile;
  onSend: () => void;
}): ReactNode {
  const { profile, session, transcript } = chat;
  const { text, images, files, editing } = useChatDraft(chat);
  const field = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  const fieldId = useId();
  const [steps, setSteps] = useState(0);
  const [caret, setCaret] = useState(0);
  // Until its first message is stored a chat has no session, and a second would begin another.
  const [beginning, setBeginning] = useState(false);
  const focus = (): void => field.current?.focus();
  useEffect(focus, [session, editing?.message]);
  // Try again, Go on and a card's buttons go away once they are used, and would take the focus with them.
  useEffect(() => {
    if (document.activeElement === document.body) field.current?.focus();
  }, [transcript?.session]);
  const isTyping = text !== '';
  // Whatever goes wrong there, sending the message says.
  useEffect(
    () => void (isTyping && host.call('chat.prepare', { profile }).catch(() => {})),
    [isTyping, profile],
  );

  const commands = (editing ? [] : suggestCommands(chat, text)).map((command) => ({
    word: `/${command.name}`,
    about: t(command.about),
    complete: () => write(`/${command.name} `),
    pick: () => run(command),
  }));
  const agents = suggestAgents(profile, fieldId, text.slice(0, caret));
  const suggested = [...commands, ...agents];
  const active = suggested.at(steps % suggested.length);
  const canSend = !beginning && (text.trim() !== '' || images.length + files.length > 0);

  function write(next: string): void {
    setSteps(0);
    changeDraft(chat, { text: next });
  }

  function run(command: SlashCommand, taken = '', left = ''): void {
    const act = command.on(chat);
    if (!act) return void toast.error(t('notNow', { name: command.name }));
    write(left);
    const acting = Promise.resolve(act(taken));
    // What is refused comes back, unless something else has been typed since.
    acting.catch(() => draftOf(chat).text === left && write(text));
    void attempt(acting);
  }

  function submit(): void {
    if (active) return active.pick();
    const typed = editing ? undefined : commandIn(text);
    if (typed) return run(typed.command, typed.taken, typed.left);
    if (!canSend) return;
    setBeginning(!session);
    void sendDraft(chat).finally(() => setBeginning(false));
    onSend();
    focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (active && by) setSteps(steps + by);
    else if (active && event.key === 'Tab' && !event.shiftKey) active.complete();
    else if (agents.length > 0 && event.key === 'Escape') setCaret(0);
    else if (editing && event.key === 'Escape') setDraft(chat, editing.before);
    else return;
    event.preventDefault();
  }

  function onPaste(event: ClipboardEvent): void {
    const { files: pasted, types } = event.clipboardData;
    // A spreadsheet or a word processor offers a picture of the copied text too.
    if (pasted.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return;
    event.preventDefault();
    void attach(chat, [...pasted]);
  }

  const own = thinksWith(agent);
  return (
    <div className="relative rounded-lg border bg-card has-[textarea:focus]:border-dim">
      {active && (
        <Suggestions
          id={listId}
          label={t(agents.length > 0 ? 'agents' : 'commands')}
          suggestions={suggested}
          active={active}
        />
      )}
      {editing && (
        <div className="flex items-center gap-2 border-b py-0.5 pr-0.5 pl-3 text-xs text-attention">
          <Pencil />
          <span className="flex-1">{t('editing')}</span>
          <Button variant="ghost" onClick={() => setDraft(chat, editing.before)}>
            {t('cancel')}
          </Button>
        </div>
      )}
      <Attachments chat={chat} />
      <Textarea
        ref={field}
        id={fieldId}
        bare
        aria-label={t('message')}
        aria-controls={active && listId}
        aria-activedescendant={active && `${listId}-${active.word}`}
        placeholder={t(transcript?.session.state === 'running' ? 'placeholderRunning' : 'placeholder', {
          name: agent.displayName,
        })}
        className="px-3 pt-2.5 pb-1 text-base"
        value={text}
        onChange={({ target }) => {
          write(target.value);
          setCaret(target.selectionStart);
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
        onEnter={submit}
      />
      <div className="flex items-center gap-1 p-1.5">
        <AttachButton chat={chat} />
        {own && <ModelPicker chat={chat} own={own} onClose={focus} />}
        <span className="flex-1" />
        {transcript && <ContextMeter session={transcript.session} messages={transcript.messages} />}
        {session && isBusy(chat) && (
          <Button icon={Square} onClick={() => perform('chat.stop', { profile, session }).finally(focus)}>
            {t('stop')}
          </Button>
        )}
        <IconButton variant="primary" icon={ArrowUp} label={t('send')} disabled={!canSend} onClick={submit} />
      </div>
    </div>
  );
}
