import { bundle, EVERY_TARGET } from './bundle.js';

bundle(EVERY_TARGET);
