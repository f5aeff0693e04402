import { clsx } from 'clsx';
import { createContext, type ReactNode, use, useId } from 'react';

interface FieldControl {
  id?: string;
  'aria-describedby'?: string;
  'aria-invalid'?: boolean;
}

const FieldContext = createContext<FieldControl>({});

/** The attributes that tie a control to the `Field` around it. */
export const useFieldControl = (): FieldControl => use(FieldContext);

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string | null;
  /** The label on the left and the control on the right, as in a list of settings. */
  inline?: boolean;
  className?: string;
  children: ReactNode;
}

/** Labels the one Input, Textarea, Select, Switch or Checkbox inside it. */
export function Field({ label, hint, error, inline, className, children }: FieldProps): ReactNode {
  const id = useId();
  const noteId = `${id}-note`;
  const heading = (
    <label htmlFor={id} className="block font-medium">
      {label}
    </label>
  );
  const note = (error || hint) && (
    <p
      id={noteId}
      role={error ? 'alert' : undefined}
      className={clsx('text-xs wrap-anywhere', error ? 'text-danger' : 'text-dim')}
    >
      {error || hint}
    </p>
  );
  return (
    <FieldContext
      value={{ id, 'aria-describedby': note ? noteId : undefined, 'aria-invalid': Boolean(error) }}
    >
      {inline ? (
        <div className={clsx('flex items-center gap-6', className)}>
          <div className="min-w-0 flex-1 space-y-0.5">
            {heading}
            {note}
          </div>
          <div className="flex shrink-0">{children}</div>
        </div>
      ) : (
        <div className={clsx('flex flex-col gap-1.5', className)}>
          {heading}
          {children}
          {note}
        </div>
      )}
    </FieldContext>
  );
}
