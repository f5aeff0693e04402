import { Check, Minus } from 'lucide-react';
import { Checkbox as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { useFieldControl } from './Field.tsx';
import type { ToggleProps } from './Switch.tsx';

interface CheckboxProps extends Omit<ToggleProps, 'checked'> {
  /** `some` is for a box that stands for others, of which only a part is ticked. */
  checked: boolean | 'some';
}

export function Checkbox({ checked, onChange, ...rest }: CheckboxProps): ReactNode {
  const Mark = checked === 'some' ? Minus : Check;
  return (
    <Radix.Root
      className="grid size-4 shrink-0 place-items-center rounded border border-accent bg-accent text-on-accent disabled:opacity-50 data-[state=unchecked]:border-dim data-[state=unchecked]:bg-card"
      checked={checked === 'some' ? 'indeterminate' : checked}
      onCheckedChange={(next) => onChange(next === true)}
      {...useFieldControl()}
      {...rest}
    >
      <Radix.Indicator>
        <Mark className="size-3" strokeWidth={3} />
      </Radix.Indicator>
    </Radix.Root>
  );
}

export function LabelledCheckbox({ label, ...rest }: ToggleProps & { label: string }): ReactNode {
  return (
    <label className="flex items-center gap-2">
      <Checkbox {...rest} />
      {label}
    </label>
  );
}
