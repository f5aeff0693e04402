import { useEffect, useEffectEvent, useRef } from 'react';
import type { Grid } from '../layout.ts';
import { aim, drop, focusCard, pickUp, putBack, useHand } from './carry.ts';
import { ARROWS, cellAt, nextCard, nextPlace, type Spot, spotOf } from './steps.ts';

/**
 * On a card, arrows move the focus and Space picks the card up. Arrows then aim it, and Space or Enter drops it.
 * It listens on the window, as the focused card leaves the page when its list scrolls on.
 */
export function useCardKeys(grid: Grid): void {
  const aimed = useRef<Spot>(null);

  function browse(key: string, id: string): boolean {
    const spot = spotOf(grid, id);
    const task = spot && cellAt(grid, spot)?.tasks[spot.index];
    const arrow = ARROWS[key];
    if (!task) return false;
    if (arrow) focusCard(nextCard(grid, spot, arrow) ?? id);
    else if (key === ' ') {
      aimed.current = spot;
      pickUp(task, 'keyboard');
    } else return false;
    return true;
  }

  function carry(key: string, id: string): boolean {
    const home = spotOf(grid, id);
    const arrow = ARROWS[key];
    if (arrow && home) {
      const spot = nextPlace(grid, home, aimed.current ?? home, arrow);
      const cell = cellAt(grid, spot);
      aimed.current = spot;
      aim(cell ? { ...cell, gap: spot.index > home.index ? spot.index + 1 : spot.index } : null);
    } else if (key === ' ' || key === 'Enter') void drop();
    else if (key === 'Escape' || key === 'Tab') {
      putBack();
      focusCard(id);
    } else return false;
    return true;
  }

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { carried } = useHand.getState();
    if (event.ctrlKey || event.metaKey || event.altKey) {
      // A shortcut may open a dialog, whose keys must not drop the card.
      if (carried?.by === 'keyboard') putBack();
      return;
    }
    const focused = (event.target as HTMLElement).dataset.card;
    const used =
      carried?.by === 'keyboard' ? carry(event.key, carried.task.id) : focused && browse(event.key, focused);
    if (!used) return;
    event.preventDefault();
    event.stopPropagation();
  });

  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener('keydown', (event) => onKey(event), options);
    addEventListener('pointerdown', putBack, options);
    return () => {
      listening.abort();
      putBack();
    };
  }, []);
}
