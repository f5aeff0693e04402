import { ensureRuntime } from './runtime.js';

console.log(ensureRuntime());
