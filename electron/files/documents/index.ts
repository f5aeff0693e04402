// The converter's process. It touches no file: bytes come and go over its channel.
import { createBirpc } from 'birpc';
import { answerOf } from '#shared/refusal.ts';
import { conversions, type ConverterFunctions } from './conversions.ts';

const functions: ConverterFunctions = {
  convert: (name, args) => answerOf(() => Reflect.apply(conversions[name], undefined, args) as unknown),
};

createBirpc(functions, {
  post: (message: object) => process.send?.(message, () => {}),
  on: (receive) => process.on('message', receive),
});
process.on('disconnect', () => process.exit());
