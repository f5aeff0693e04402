import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';

interface MenuProps {
  /** A Button or IconButton. */
  trigger: ReactElement;
  align?: 'start' | 'end';
  children: ReactNode;
}

export function Menu({ trigger, align = 'end', children }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className="floating max-h-(--radix-dropdown-menu-content-available-height) max-w-96 min-w-44 overflow-y-auto p-1 outline-none"
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface MenuItemProps {
  icon?: LucideIcon;
  danger?: boolean;
  disabled?: boolean;
  onSelect: () => void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, danger, children, ...rest }: MenuItemProps): ReactNode {
  return (
    <DropdownMenu.Item className={clsx('choice', danger && 'text-danger')} {...rest}>
      {Icon && <Icon />}
      {children}
    </DropdownMenu.Item>
  );
}

export function MenuSeparator(): ReactNode {
  return <DropdownMenu.Separator className="my-1 border-t" />;
}
