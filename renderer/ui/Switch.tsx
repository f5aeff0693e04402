import { Check } from 'lucide-react';
import { Checkbox as RadixCheckbox, Switch as RadixSwitch } from 'radix-ui';
import type { ReactNode } from 'react';
import { useFieldControl } from './Field.tsx';

/** Name it with a `Field` or a `<label>` around it, or with `aria-label`. */
interface ToggleProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
  'aria-label'?: string;
}

export function Switch({ onChange, ...rest }: ToggleProps): ReactNode {
  return (
    <RadixSwitch.Root
      className="h-5 w-9 shrink-0 rounded-full bg-dim/50 p-0.5 disabled:opacity-50 aria-checked:bg-accent"
      onCheckedChange={onChange}
      {...useFieldControl()}
      {...rest}
    >
      <RadixSwitch.Thumb className="block size-4 rounded-full bg-white transition-transform data-[state=checked]:translate-x-4" />
    </RadixSwitch.Root>
  );
}

export function Checkbox({ onChange, ...rest }: ToggleProps): ReactNode {
  return (
    <RadixCheckbox.Root
      className="grid size-4 shrink-0 place-items-center rounded border border-dim bg-card text-on-accent disabled:opacity-50 aria-checked:border-accent aria-checked:bg-accent"
      onCheckedChange={(checked) => onChange(checked === true)}
      {...useFieldControl()}
      {...rest}
    >
      <RadixCheckbox.Indicator>
        <Check className="size-3" strokeWidth={3} />
      </RadixCheckbox.Indicator>
    </RadixCheckbox.Root>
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
