import { create } from 'zustand';

export const usePalette = create(() => ({ open: false }));

export const togglePalette = (): void => usePalette.setState(({ open }) => ({ open: !open }));
