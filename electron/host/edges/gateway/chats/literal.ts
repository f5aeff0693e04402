// Other people's words inside the Markdown of Troupe's own messages.
import { visible } from '#shared/approvals.ts';

/** For a title or a name, which is shown letter for letter. */
export const literal = (text: string): string => text.replaceAll(/[\\`*_~[\]<>|#]/g, String.raw`\$&`);

/** As code that nothing in it can close. */
export const asCode = (text: string): string =>
  `\`\`\`\n${visible(text).replaceAll(/`(?=`)/g, '`\u200B')}\n\`\`\``;
