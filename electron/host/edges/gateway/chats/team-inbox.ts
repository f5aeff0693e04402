// The switch that sends the whole team's Inbox to one paired user.
import type { BotId } from '#host/state/channels/bindings.ts';
import { clearInboxChat, inboxChat, setInboxChat } from '#host/state/channels/inbox-chat.ts';
import { readPairing } from '#host/state/channels/pairings.ts';
import type { Pairing } from '#shared/api/gateway.ts';
import { commandMark } from '#shared/gateway.ts';
import { Refusal } from '#shared/refusal.ts';
import type { GatewayContext } from '../gateway.ts';
import { followInbox, withdrawTeamOffers } from './offers.ts';
import { tell } from './outbox.ts';

export function switchInbox(host: GatewayContext, who: (BotId & { user: string }) | null): Pairing | null {
  const { db } = host;
  const pairing = who && readPairing(db, who);
  if (pairing?.code) {
    throw new Refusal(
      'That person is not paired yet. Approve their code first.',
      '对方尚未配对。请先批准其配对码。',
    );
  }
  const was = inboxChat(db);
  if (pairing ? pairing.inbox : !was) return pairing;

  withdrawTeamOffers(host);
  if (was)
    tell(host, was, { en: 'The team’s Inbox no longer comes here.', zh: '团队的收件箱不再发到这里。' });
  if (who) setInboxChat(db, who);
  else clearInboxChat(db);
  const to = inboxChat(db);
  if (to) {
    const mark = commandMark(to.platform);
    tell(host, to, {
      en: `The team’s Inbox now comes here: all that waits for you, and finished work. ${mark}status shows the team, and ${mark}goal gives it a goal.`,
      zh: `团队的收件箱现在会发到这里：所有等你处理的事，以及已完成的工作。${mark}status 可查看团队，${mark}goal 可下达目标。`,
    });
  }
  followInbox(host);
  return who && readPairing(db, who);
}
