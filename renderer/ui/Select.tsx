import { clsx } from 'clsx';
import { Check, ChevronDown } from 'lucide-react';
import { Select as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { useFieldControl } from './Field.tsx';
import { t } from './strings.ts';

export interface Option<Value extends string> {
  /** Never the empty string, which stands for no choice. */
  value: Value;
  label: ReactNode;
}

export interface Choosing<Value extends string> {
  value: Value;
  options: readonly Option<Value>[];
  onChange: (value: Value) => void;
  /** Needed outside a `Field`. */
  'aria-label'?: string;
  className?: string;
}

export function Select<Value extends string>({
  value,
  options,
  onChange,
  placeholder = t('choose'),
  className,
  ...rest
}: Choosing<Value> & { placeholder?: string; disabled?: boolean }): ReactNode {
  return (
    <Radix.Root value={value} onValueChange={(next) => onChange(next as Value)}>
      <Radix.Trigger
        className={clsx(
          'control flex h-8 min-w-0 items-center justify-between gap-2 data-placeholder:text-dim',
          className,
        )}
        {...useFieldControl()}
        {...rest}
      >
        <span className="truncate">
          <Radix.Value placeholder={placeholder} />
        </span>
        <ChevronDown className="text-dim" />
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          position="popper"
          sideOffset={4}
          className="floating max-h-[min(20rem,var(--radix-select-content-available-height))] min-w-(--radix-select-trigger-width)"
        >
          {/* Radix hides the scrollbar, which is the only sign that there is more. */}
          <Radix.Viewport className="p-1 [scrollbar-width:thin]!">
            {options.map((option) => (
              <Radix.Item key={option.value} value={option.value} className="choice justify-between">
                <Radix.ItemText>{option.label}</Radix.ItemText>
                <Radix.ItemIndicator>
                  <Check />
                </Radix.ItemIndicator>
              </Radix.Item>
            ))}
          </Radix.Viewport>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
