import { Fragment, type ReactNode, useEffect, useEffectEvent } from 'react';
import { Dialog } from '../ui/Dialog.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { t } from './strings.ts';

const TAKES_KEYS = 'input:not([type=checkbox]), textarea, [role=dialog], [role=menu]';

/** Single keys, by `KeyboardEvent.key`, wherever the focus is but in a field or a dialog. */
export function useKeys(actions: Record<string, ((event: KeyboardEvent) => unknown) | undefined>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const act = actions[event.key];
    if (!act || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.composedPath().some((it) => it instanceof Element && it.matches(TAKES_KEYS))) return;
    event.preventDefault();
    act(event);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}

const KEYS = [
  [['j', 'k'], 'keyFile'],
  [['n', 'p'], 'keyChange'],
  [['↓', '↑'], 'keyLine'],
  [['c'], 'keyComment'],
  [['v'], 'keyViewed'],
  [['r'], 'requestChanges'],
  [['t'], 'filter'],
  [['/'], 'keyFind'],
  [['s'], 'keyLayout'],
  [['w'], 'keyWrap'],
  [['Esc'], 'keyBack'],
] as const;

function KeyList(): ReactNode {
  return (
    <dl className="grid grid-cols-[auto_1fr] items-center gap-x-4 gap-y-2">
      {KEYS.map(([keys, meaning]) => (
        <Fragment key={meaning}>
          <dt className="flex gap-1">
            {keys.map((key) => (
              <kbd
                key={key}
                className="min-w-6 rounded-md border bg-well px-1.5 text-center text-xs leading-5"
              >
                {key}
              </kbd>
            ))}
          </dt>
          <dd>{t(meaning)}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

export const showKeys = (): void =>
  showOverlay((close) => (
    <Dialog title={t('keysTitle')} onClose={close}>
      <KeyList />
    </Dialog>
  ));
