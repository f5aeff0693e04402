import { clsx } from 'clsx';
import { type ComponentProps, type DOMAttributes, type KeyboardEvent, type ReactNode, useRef } from 'react';
import { useFieldControl } from './Field.tsx';

interface Submitting {
  /** Enter without Shift, and never the Enter that confirms an input method's candidate. */
  onEnter?: () => void;
}

/** Some input methods end the composition first and send its Enter just after. */
const COMPOSITION_ECHO_MS = 30;
const IME_KEY_CODE = 229;

function useEnter<Element>(
  onEnter: Submitting['onEnter'],
  onKeyDown: ((event: KeyboardEvent<Element>) => void) | undefined,
): Pick<DOMAttributes<Element>, 'onKeyDown' | 'onInput' | 'onCompositionEnd'> {
  const composedAt = useRef(-Infinity);
  return {
    onCompositionEnd(event) {
      composedAt.current = event.timeStamp;
    },
    onInput({ nativeEvent }) {
      // After more typing, an Enter is the person's own, however soon it comes.
      if (nativeEvent.inputType === 'insertText') composedAt.current = -Infinity;
    },
    onKeyDown(event) {
      if (event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE) return;
      const isEnter = event.key === 'Enter' && !event.shiftKey;
      if (isEnter && event.timeStamp - composedAt.current < COMPOSITION_ECHO_MS)
        return event.preventDefault();
      onKeyDown?.(event);
      if (!isEnter || !onEnter || event.defaultPrevented) return;
      event.preventDefault();
      onEnter();
    },
  };
}

export function Input({
  onEnter,
  onKeyDown,
  className,
  ...rest
}: ComponentProps<'input'> & Submitting): ReactNode {
  return (
    <input
      spellCheck={false}
      className={clsx('control h-8 w-full min-w-0', className)}
      {...useFieldControl()}
      {...useEnter(onEnter, onKeyDown)}
      {...rest}
    />
  );
}

interface TextareaProps extends ComponentProps<'textarea'>, Submitting {
  /** No box of its own, for use inside another. */
  bare?: boolean;
}

/** Grows with its text. An `onKeyDown` that prevents the default keeps `onEnter` from firing. */
export function Textarea({ onEnter, onKeyDown, bare, className, ...rest }: TextareaProps): ReactNode {
  return (
    <textarea
      className={clsx(
        'block field-sizing-content max-h-[40vh] w-full min-w-0 resize-none',
        bare ? 'outline-none' : 'control py-[5.7px]',
        className,
      )}
      {...useFieldControl()}
      {...useEnter(onEnter, onKeyDown)}
      {...rest}
    />
  );
}
