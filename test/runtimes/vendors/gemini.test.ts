import { describe } from 'vitest';
import { findAdapter } from '#host/agents/adapters/locate.ts';
import { conformance } from './conformance.ts';
import { gemini } from './vendors.ts';

// Gemini is slow to start, so CI does not install it.
describe.skipIf(!findAdapter('gemini'))('where it is installed', () => {
  conformance(gemini);
});
