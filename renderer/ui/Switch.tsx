import { Switch as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { useFieldControl } from './Field.tsx';

/** Name it with a `Field` or a `<label>` around it, or with `aria-label`. */
export interface ToggleProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
  'aria-label'?: string;
}

export function Switch({ onChange, ...rest }: ToggleProps): ReactNode {
  return (
    <Radix.Root
      className="h-5 w-9 shrink-0 rounded-full bg-dim/50 p-0.5 disabled:opacity-50 aria-checked:bg-accent"
      onCheckedChange={onChange}
      {...useFieldControl()}
      {...rest}
    >
      <Radix.Thumb className="block size-4 rounded-full bg-white transition-transform data-[state=checked]:translate-x-4" />
    </Radix.Root>
  );
}
