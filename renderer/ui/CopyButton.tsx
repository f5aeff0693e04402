import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { desktop } from '../desktop.ts';
import { attempt } from '../host.ts';
import { IconButton } from './Button.tsx';
import { t } from './strings.ts';

export function CopyButton({ text, label = t('copy') }: { text: string; label?: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  const copy = async (): Promise<void> =>
    setCopied((await attempt(desktop.call('clipboard.write', { text }))) !== undefined);
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={copied ? t('copied') : label}
      onClick={copy}
      onBlur={() => setCopied(false)}
      onPointerLeave={() => setCopied(false)}
    />
  );
}
