type Maybe = string | null | undefined | false;

export const paragraphs = (...texts: Maybe[]): string => texts.filter(Boolean).join('\n\n');

/** Nothing when there are no items. */
export const listOf = (heading: string, items: string[]): Maybe =>
  items.length > 0 && `${heading}:\n${items.map((item) => `- ${item}`).join('\n')}`;
