import type { ReactNode } from 'react';
import { Field } from './Field.tsx';
import { Select } from './Select.tsx';

interface ChoiceProps<Value> {
  label: string;
  hint?: string;
  inline?: boolean;
  value: Value;
  values: Value[];
  show: (value: Value) => ReactNode;
  onChange: (value: Value) => void;
}

/** A labelled select over any JSON values. One that was set elsewhere, such as on the command line, joins the usual ones. */
export function Choice<Value>({ value, values, show, onChange, ...field }: ChoiceProps<Value>): ReactNode {
  const options = [...new Set([...values, value])].map((it) => ({
    value: JSON.stringify(it),
    label: show(it),
  }));
  return (
    <Field {...field} className="min-w-0">
      <Select value={JSON.stringify(value)} options={options} onChange={(it) => onChange(JSON.parse(it))} />
    </Field>
  );
}
