import { clsx } from 'clsx';
import { Tabs as Radix, ToggleGroup } from 'radix-ui';
import type { ReactNode } from 'react';
import type { Choosing } from './Select.tsx';

/** A row of tabs above `children`, which is the chosen tab's content. `className` styles the row. */
export function Tabs<Value extends string>({
  value,
  options,
  onChange,
  className,
  children,
  ...rest
}: Choosing<Value> & { children: ReactNode }): ReactNode {
  return (
    <Radix.Root
      value={value}
      onValueChange={(next) => onChange(next as Value)}
      className="flex min-h-0 flex-1 flex-col"
    >
      <Radix.List
        className={clsx(
          'flex shrink-0 gap-x-0.5 overflow-x-auto lg:gap-x-2 [&:lang(zh)]:gap-x-2 shadow-[inset_0_-1px_var(--color-line)]',
          className,
        )}
        {...rest}
      >
        {options.map((option) => (
          <Radix.Trigger
            key={option.value}
            value={option.value}
            className="flex h-9 items-center gap-1.5 border-b-2 border-transparent px-1 whitespace-nowrap text-dim -outline-offset-2 hover:text-ink aria-selected:border-accent aria-selected:text-ink"
          >
            {option.label}
          </Radix.Trigger>
        ))}
      </Radix.List>
      <Radix.Content
        key={value}
        value={value}
        className="flex min-h-0 flex-1 flex-col overflow-y-auto -outline-offset-2"
      >
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}

/** A few choices side by side. Each has the role `radio`. */
export function Segmented<Value extends string>({
  value,
  options,
  onChange,
  className,
  ...rest
}: Choosing<Value>): ReactNode {
  return (
    <ToggleGroup.Root
      type="single"
      value={value}
      onValueChange={(next) => next && onChange(next as Value)}
      className={clsx('inline-flex shrink-0 rounded-lg bg-sidebar p-0.5', className)}
      {...rest}
    >
      {options.map((option) => (
        <ToggleGroup.Item
          key={option.value}
          value={option.value}
          className="flex h-6 items-center gap-1.5 rounded-md px-2.5 whitespace-nowrap text-dim hover:text-ink aria-checked:bg-card aria-checked:text-ink aria-checked:shadow-xs"
        >
          {option.label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
