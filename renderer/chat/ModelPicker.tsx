import { Command } from 'cmdk';
import { Check, ChevronDown } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { perform, useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import { Floating } from '../ui/Floating.tsx';
import { Loading } from '../ui/States.tsx';
import { changeDraft, useChatDraft } from './drafts.ts';
import type { Chat } from './place.ts';
import { t } from './strings.ts';

const usePicker = create(() => ({ open: false }));

export const showModelPicker = (open = true): void => usePicker.setState({ open });

/** Null is the agent's own model. */
export function chooseModel(chat: Chat, model: string | null): void {
  const { profile, session } = chat;
  if (session) void perform('chat.setModel', { profile, session, model });
  else changeDraft(chat, { model: model ?? undefined });
}

function Models({ chat, own, current }: { chat: Chat; own: string; current: string }): ReactNode {
  const [typed, setTyped] = useState('');
  const { data, error } = useHostQuery('chat.models', { profile: chat.profile });
  const known = [...new Set([own, current, ...(data ?? [])])];
  const wanted = typed.trim();
  const choose = (model: string): void => {
    showModelPicker(false);
    chooseModel(chat, model === own ? null : model);
  };
  return (
    <Command label={t('findModel')} shouldFilter={false} vimBindings={false}>
      <Command.Input
        value={typed}
        onValueChange={setTyped}
        placeholder={t('findModel')}
        className="control mb-1 h-8 w-full"
      />
      <Command.List label={t('chooseModel')} className="max-h-64 overflow-y-auto">
        {known
          .filter((model) => model.toLowerCase().includes(wanted.toLowerCase()))
          .map((model) => (
            <Command.Item key={model} value={model} className="choice" onSelect={() => choose(model)}>
              <span className="flex-1 truncate">{model}</span>
              {model === own && <span className="text-xs text-dim">{t('ownModel')}</span>}
              <Check className={model === current ? '' : 'invisible'} />
            </Command.Item>
          ))}
        {wanted && !known.includes(wanted) && (
          <Command.Item value={wanted} className="choice" onSelect={() => choose(wanted)}>
            <span className="truncate">{t('useModel', { model: wanted })}</span>
          </Command.Item>
        )}
      </Command.List>
      {error ? <p className="p-2 text-xs wrap-anywhere text-dim">{say(error)}</p> : !data && <Loading />}
    </Command>
  );
}

export function ModelPicker({
  chat,
  own,
  onClose,
}: {
  chat: Chat;
  own: string;
  onClose: () => void;
}): ReactNode {
  const { open } = usePicker();
  const { model: planned } = useChatDraft(chat);
  const current = chat.transcript?.session.model ?? planned ?? own;
  return (
    <Popover.Root open={open} onOpenChange={showModelPicker}>
      <Popover.Trigger
        aria-label={t('model', { model: current })}
        className="flex h-7 min-w-0 items-center gap-1 rounded-md px-1.5 text-xs text-dim hover:bg-hover"
      >
        <span className="truncate">{current}</span>
        <ChevronDown />
      </Popover.Trigger>
      <Floating
        aria-label={t('chooseModel')}
        side="top"
        className="w-80 p-1"
        onCloseAutoFocus={(event) => {
          event.preventDefault();
          onClose();
        }}
      >
        <Models chat={chat} own={own} current={current} />
      </Floating>
    </Popover.Root>
  );
}
