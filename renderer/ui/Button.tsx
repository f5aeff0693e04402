import { clsx } from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Tooltip } from './Tooltip.tsx';

const BASE =
  'inline-flex h-7 shrink-0 items-center justify-center gap-1.5 rounded-md whitespace-nowrap select-none disabled:opacity-50 aria-disabled:opacity-50';

const VARIANTS = {
  plain: 'border bg-card enabled:hover:bg-hover',
  primary: 'bg-accent font-medium text-on-accent enabled:hover:opacity-90',
  danger: 'bg-danger font-medium text-on-accent enabled:hover:opacity-90',
  ghost: 'text-dim enabled:hover:bg-hover enabled:hover:text-ink aria-pressed:bg-hover',
};

interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof VARIANTS;
  icon?: LucideIcon;
  /** Shows a spinner, and takes no clicks. It keeps the focus, which a disabled button would drop. */
  busy?: boolean;
}

export function Button({
  variant = 'plain',
  icon: Icon,
  busy,
  onClick,
  className,
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      className={clsx(BASE, VARIANTS[variant], 'px-2.5', className)}
      {...rest}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, 'busy' | 'children'> {
  icon: LucideIcon;
  /** Its tooltip and accessible name. */
  label: string;
}

export function IconButton({
  variant = 'ghost',
  icon: Icon,
  label,
  className,
  ...rest
}: IconButtonProps): ReactNode {
  return (
    <Tooltip text={label}>
      <button
        type="button"
        aria-label={label}
        className={clsx(BASE, VARIANTS[variant], 'w-7', className)}
        {...rest}
      >
        <Icon />
      </button>
    </Tooltip>
  );
}
