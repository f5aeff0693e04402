import type { ReactNode } from 'react';

interface CheckboxProps {
  /** `some` is for a box that stands for others, of which only a part is ticked. */
  checked: boolean | 'some';
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

/** It takes its name from the `<label>` around it. */
export function Checkbox({ checked, disabled, onChange }: CheckboxProps): ReactNode {
  return (
    <input
      ref={(box) => void (box && (box.indeterminate = checked === 'some'))}
      type="checkbox"
      className="size-3.5 shrink-0 accent-accent"
      checked={checked === true}
      disabled={disabled}
      onChange={(event) => onChange(event.target.checked)}
    />
  );
}
