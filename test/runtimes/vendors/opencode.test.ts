import { conformance } from './conformance.ts';
import { opencode } from './vendors.ts';

conformance(opencode);
