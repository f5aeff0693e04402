// How the time, the budget and other news reach a model: in a tag after the message that they were stored with.
import type { Message } from './session.ts';
import { paragraphs } from './text.ts';

export const asHeard = (message: Message): Message =>
  message.role === 'user' && message.situation
    ? { ...message, text: paragraphs(message.text, `<now>${message.situation}</now>`) }
    : message;

export const withoutSituation = (text: string): string => text.replaceAll(/(^|\n\n)<now>.*?<\/now>/gs, '');
