import { expect, test } from 'vitest';
import { mentionsIn } from '#shared/mentions.ts';

test.each([
  ['@bo and @Ada, then @bo.', ['bo', 'ada']],
  ['请@bo看一下', ['bo']],
  ['me@bo, @bo.example, @bo/tools, @bob, /x/@bo', []],
  ['`@bo` and\n```\n@ada\n```', []],
])('%j mentions %j', (text, agents) => expect(mentionsIn(text, ['ada', 'bo'])).toEqual(agents));
