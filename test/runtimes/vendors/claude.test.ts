import { conformance } from './conformance.ts';
import { claude } from './vendors.ts';

conformance(claude);
