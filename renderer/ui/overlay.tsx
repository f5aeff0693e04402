import type { ReactElement, ReactNode } from 'react';
import { create } from 'zustand';
import { Button } from './Button.tsx';
import { Dialog, DialogActions } from './Dialog.tsx';

const useOverlays = create<{ open: { id: string; node: ReactElement }[] }>(() => ({ open: [] }));

/**
 * Shows a dialog from anywhere, such as a command or a menu item, until it calls `close`. One of the same component
 * and key is never stacked on it.
 */
export function showOverlay(render: (close: () => void) => ReactElement): void {
  const id = crypto.randomUUID();
  const close = (): void =>
    useOverlays.setState(({ open }) => ({ open: open.filter((each) => each.id !== id) }));
  const node = render(close);
  const { open } = useOverlays.getState();
  if (open.some((it) => it.node.type === node.type && it.node.key === node.key)) return;
  useOverlays.setState({ open: [...open, { id, node }] });
}

export function Overlays(): ReactNode {
  return useOverlays().open.map(({ id, node }) => <div key={id}>{node}</div>);
}

interface Question {
  title: string;
  description: string;
  /** The words on the button that says yes. */
  action: string;
  /** The words for no, where "Cancel" could be taken for yes. */
  decline?: string;
  danger?: boolean;
}

export const confirm = ({ title, description, action, decline, danger }: Question): Promise<boolean> =>
  new Promise((resolve) =>
    showOverlay((close) => {
      const answer = (yes: boolean): void => {
        close();
        resolve(yes);
      };
      return (
        <Dialog
          key={crypto.randomUUID()}
          title={title}
          description={description}
          onClose={() => answer(false)}
        >
          <DialogActions decline={decline}>
            <Button variant={danger ? 'danger' : 'primary'} onClick={() => answer(true)}>
              {action}
            </Button>
          </DialogActions>
        </Dialog>
      );
    }),
  );
