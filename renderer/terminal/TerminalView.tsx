import { clsx } from 'clsx';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { TerminalInfo } from '#shared/api/terminals.ts';
import { type Emulator, mountEmulator } from './emulator.ts';
import { FindBar } from './FindBar.tsx';
import { t } from './strings.ts';

interface Props {
  terminal: TerminalInfo;
  /** One that is not in front keeps its size and goes on reading. */
  inFront: boolean;
  finding: boolean;
  setFinding: (finding: boolean) => void;
}

export function TerminalView({ terminal: { id, exitCode }, inFront, finding, setFinding }: Props): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const [emulator, setEmulator] = useState<Emulator>();
  useEffect(() => {
    if (!element.current) return undefined;
    const mounted = mountEmulator(element.current, id, () => setFinding(true));
    setEmulator(mounted);
    return () => mounted.dispose();
  }, [id, setFinding]);
  useEffect(() => {
    if (inFront && !finding) emulator?.focus();
  }, [emulator, inFront, finding]);

  return (
    <div inert={!inFront} className={clsx('absolute inset-0 flex flex-col', !inFront && 'invisible')}>
      <div
        ref={element}
        className="my-2 ml-4 min-h-0 flex-1 overflow-hidden [font-variant-ligatures:none] [&_.xterm-viewport]:bg-transparent!"
      />
      {exitCode !== null && (
        <p role="status" className="border-t px-4 py-1.5 text-xs text-attention">
          {t('exited', { code: exitCode })}
        </p>
      )}
      {inFront && finding && emulator && (
        <FindBar search={emulator.search} onClose={() => setFinding(false)} />
      )}
    </div>
  );
}
