import type { TurnEnd } from '#shared/api/chat.ts';
import { nextStep } from '#shared/inbox.ts';
import { paragraphs } from '#shared/text.ts';
import type { Cli } from '../action.ts';
import { note } from '../output.ts';
import { questionText } from '../question.ts';
import { CUT_OFF } from '../transcript.ts';

export interface Address {
  profile: string;
  session: string;
}

export const resumeCommand = ({ profile, session }: Address): string =>
  `\`troupe -p ${profile} chat --resume ${session}\``;

/** Waits for the running turn, and throws if it fails. An interrupt stops it, even on another process's host. */
export async function endOfTurn(cli: Cli, address: Address): Promise<TurnEnd> {
  let stopped: Error | undefined;
  cli.onInterrupt(async () => {
    stopped = new Error(`Stopped; go on with ${resumeCommand(address)}.`);
    await cli.call('chat.stop', address);
    throw stopped;
  });
  const end = await cli.call('chat.wait', address);
  if (stopped) throw stopped;
  if (end.session.error) throw new Error(end.session.error.en);
  return end;
}

/** The reply, then the question that the turn is parked on and how to answer it. */
export const answerText = ({ reply, waitingOn }: TurnEnd): string =>
  paragraphs(reply.trim(), waitingOn && `${questionText(waitingOn)}\n${nextStep(waitingOn)}`);

/** Prints the running turn's answer whole, once it has ended. */
export async function printTurn(cli: Cli, address: Address): Promise<void> {
  const end = await endOfTurn(cli, address);
  cli.print({ session: address.session, reply: end.reply, waitingOn: end.waitingOn }, answerText(end));
  if (end.cutOff) note(CUT_OFF);
}
