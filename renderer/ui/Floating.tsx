import { clsx } from 'clsx';
import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';

/** What a `Popover.Root` opens. */
export function Floating({
  className,
  ...rest
}: Popover.PopoverContentProps & { 'aria-label': string }): ReactNode {
  return (
    <Popover.Portal>
      <Popover.Content
        align="start"
        sideOffset={4}
        collisionPadding={8}
        className={clsx('floating', className)}
        {...rest}
      />
    </Popover.Portal>
  );
}
